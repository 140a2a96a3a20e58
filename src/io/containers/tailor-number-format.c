#include "io/containers/tailor-number-format.h"

#include <math.h>

/* A workbook counts days, and this one is 1 January 1970. */
#define UNIX_EPOCH 25569
#define DAYS_TO_1904 1462
/* Spreadsheets count a 29 February 1900, which never was. */
#define FALSE_LEAP_DAY 60
#define LAST_DAY 2958465
#define SECONDS_IN_DAY 86400
#define MAX_DECIMALS 15
/* The letters of a year, a month or minute, a day, an hour and a second. */
#define FIELDS "ymdhs"
#define GENERAL "General"
#define HALF_DAY "am/pm"

/* What the first section of a format's code says. */
typedef struct
{
  GString *before; /* The text around the number. */
  GString *after;
  gboolean has_digits;
  gboolean is_general; /* With as many digits as the number needs. */
  int n_decimals;
  int n_optional;    /* Those of the decimals that are left out where they are 0. */
  int n_denominator; /* The places of a fraction's denominator. */
  gboolean is_grouped;
  gboolean is_percent;
  gboolean has_exponent;
  gboolean is_moment; /* A date or a time. */
} Format;

const char *
tailor_number_format_get_builtin (const char *id)
{
  static const char *const codes[] = {
    [1] = "0",           [2] = "0.00",        [3] = "#,##0",
    [4] = "#,##0.00",    [9] = "0%",          [10] = "0.00%",
    [11] = "0.00E+00",   [12] = "# ?/?",      [13] = "# ?\?/?\?",
    [14] = "yyyy-mm-dd", [15] = "d-mmm-yy",   [16] = "d-mmm",
    [17] = "mmm-yy",     [18] = "h:mm AM/PM", [19] = "h:mm:ss AM/PM",
    [20] = "h:mm",       [21] = "h:mm:ss",    [22] = "yyyy-mm-dd h:mm",
    [37] = "#,##0",      [38] = "#,##0",      [39] = "#,##0.00",
    [40] = "#,##0.00",   [45] = "mm:ss",      [46] = "[h]:mm:ss",
    [47] = "mm:ss",
  };
  const guint64 number = g_ascii_strtoull (id, NULL, 10);

  return number < G_N_ELEMENTS (codes) && codes[number] != NULL ? codes[number] : "";
}

/* @at is a digit's place. Returns the last character of the number's picture. */
static const char *
read_picture (Format *self, const char *at)
{
  const gsize n_whole = strspn (at, "0#?,");
  const char *end = at + n_whole;
  const char *slash = end + strspn (end, "\\ ?#");

  self->has_digits = TRUE;
  self->is_grouped = memchr (at, ',', n_whole) != NULL;
  if (*slash == '/')
    {
      self->n_denominator = (int) CLAMP (strspn (slash + 1, "?#0123456789"), 1, 3);
      return slash + strspn (slash + 1, "?#0123456789");
    }
  if (*end == '.')
    {
      self->n_decimals = (int) MIN (strspn (end + 1, "0#?"), MAX_DECIMALS);
      self->n_optional = MAX (self->n_decimals - (int) strspn (end + 1, "0"), 0);
      end += 1 + strspn (end + 1, "0#?");
    }
  self->has_exponent = g_ascii_toupper (*end) == 'E';

  return self->has_exponent ? end + strspn (end + 1, "+-0") : end - 1;
}

static void
read_format (Format *self, const char *code)
{
  for (const char *at = code; *at != '\0' && *at != ';'; at++)
    {
      GString *text = self->has_digits ? self->after : self->before;

      if (*at == '"' || *at == '[')
        {
          const gsize length = strcspn (at + 1, *at == '"' ? "\"" : "]");

          /* In brackets stand colours, conditions, and currencies such as [$€-407]. */
          if (*at == '"')
            g_string_append_len (text, at + 1, (gssize) length);
          else if (at[1] == '$')
            g_string_append_len (text, at + 2, (gssize) strcspn (at + 2, "-]"));
          at += length + (at[length + 1] != '\0');
        }
      else if (strchr ("\\_*", *at) != NULL && at[1] != '\0')
        {
          g_string_append_len (text, at + 1, *at == '\\');
          at++;
        }
      else if (g_ascii_strncasecmp (at, GENERAL, strlen (GENERAL)) == 0)
        {
          self->has_digits = self->is_general = TRUE;
          at += strlen (GENERAL) - 1;
        }
      else if (strchr ("0#?", *at) != NULL)
        {
          at = read_picture (self, at);
        }
      else
        {
          self->is_percent |= *at == '%';
          self->is_moment |= strchr (FIELDS, g_ascii_tolower (*at)) != NULL;
          g_string_append_c (text, *at);
        }
    }
}

/* Returns the conversion of g_date_time_format() for a field of @n times @letter. */
static const char *
get_conversion (char letter, gsize n, gboolean is_minute, gboolean has_half_days)
{
  static const char *const months[] = { "%-m", "%m", "%b", "%B" };
  static const char *const days[] = { "%-d", "%d", "%a", "%A" };

  switch (letter)
    {
    case 'y':
      return n > 2 ? "%Y" : "%y";
    case 'm':
      return is_minute && n <= 2 ? (n > 1 ? "%M" : "%-M") : months[MIN (n, 4) - 1];
    case 'd':
      return days[MIN (n, 4) - 1];
    case 'h':
      return has_half_days ? (n > 1 ? "%I" : "%-I") : (n > 1 ? "%H" : "%-H");
    default:
      return n > 1 ? "%S" : "%-S";
    }
}

/* An "m" means minutes after hours or before seconds, and otherwise months. "[h]" counts hours
 * beyond a day. */
static char *
write_moment (const char *code, double days)
{
  const gint64 seconds = llround (days * SECONDS_IN_DAY);
  g_autoptr (GDateTime) moment = g_date_time_new_from_unix_utc (
      seconds + (gint64) ((days < FALSE_LEAP_DAY) - UNIX_EPOCH) * SECONDS_IN_DAY);
  g_autofree char *lower = g_ascii_strdown (code, -1);
  const gboolean has_half_days = strstr (lower, HALF_DAY) != NULL;
  GString *text = g_string_new (NULL);
  char last_field = '\0';

  for (gsize at = 0, n; lower[at] != '\0' && lower[at] != ';'; at += n)
    {
      const char letter = lower[at];

      n = 1;
      if (letter == '"' || letter == '[')
        {
          const gsize length = strcspn (lower + at + 1, letter == '"' ? "\"" : "]");

          if (letter == '"')
            g_string_append_len (text, code + at + 1, (gssize) length);
          else if (lower[at + 1] == 'h')
            {
              g_string_append_printf (text, "%" G_GINT64_FORMAT, seconds / 3600);
              last_field = 'h';
            }
          n += length + (lower[at + length + 1] != '\0');
        }
      else if (strchr ("\\_*", letter) != NULL && lower[at + 1] != '\0')
        {
          g_string_append_len (text, code + at + 1, letter == '\\');
          n = 2;
        }
      else if (g_str_has_prefix (lower + at, HALF_DAY))
        {
          g_string_append (text, g_date_time_get_hour (moment) < 12 ? "AM" : "PM");
          n = strlen (HALF_DAY);
        }
      else if (strchr (FIELDS, letter) != NULL)
        {
          g_autofree char *field = NULL;
          char next_field;

          n = strspn (lower + at, (const char[]){ letter, '\0' });
          next_field = lower[at + n + strcspn (lower + at + n, FIELDS)];
          field = g_date_time_format (
              moment,
              get_conversion (letter, n, last_field == 'h' || next_field == 's', has_half_days));
          g_string_append (text, field);
          last_field = letter;
        }
      else
        g_string_append_c (text, code[at]);
    }

  return g_string_free (text, FALSE);
}

/* The nearest fraction whose denominator fits its places. */
static void
append_fraction (GString *text, const Format *format, double value)
{
  const double whole = floor (value), part = value - whole;
  double best = 1;

  for (int denominator = 2; denominator < pow (10, format->n_denominator); denominator++)
    if (fabs (round (part * denominator) / denominator - part)
        < fabs (round (part * best) / best - part) - 1e-12)
      best = denominator;

  if (best == 1 || whole > 0)
    g_string_append_printf (text, best == 1 ? "%.0f" : "%.0f ", best == 1 ? round (value) : whole);
  if (best > 1)
    g_string_append_printf (text, "%.0f/%.0f", round (part * best), best);
}

static void
append_decimal (GString *text, const Format *format, double value)
{
  g_autofree char *conversion =
      g_strdup_printf (format->has_exponent ? "%%.%dE" : "%%.%df", format->n_decimals);
  const gsize start = text->len;
  char digits[G_ASCII_DTOSTR_BUF_SIZE + MAX_DECIMALS];

  /* A spreadsheet rounds a half up. */
  g_string_append (
      text, g_ascii_formatd (digits, sizeof digits, conversion, nextafter (value, 2 * value)));
  for (int k = 0;
       k < format->n_optional && !format->has_exponent && text->str[text->len - 1] == '0'; k++)
    g_string_truncate (text, text->len - 1);
  g_string_truncate (text, text->len - (text->str[text->len - 1] == '.'));

  for (gsize n = strspn (digits, G_CSET_DIGITS); format->is_grouped && n > 3; n -= 3)
    g_string_insert_c (text, (gssize) (start + n - 3), ',');
}

char *
tailor_number_format_apply (const char *code, double value, gboolean counts_from_1904)
{
  g_autoptr (GString) before = g_string_new (NULL);
  g_autoptr (GString) after = g_string_new (NULL);
  Format format = { before, after };
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  read_format (&format, code);
  /* A code with "[h" shows a duration, which has no first day. */
  if (format.is_moment && !format.has_digits && value >= 0 && value < LAST_DAY - DAYS_TO_1904)
    return write_moment (
        code, value + (counts_from_1904 && strstr (code, "[h") == NULL ? DAYS_TO_1904 : 0));
  if (!format.has_digits || !(fabs (value) < 1e15 || (format.has_exponent && isfinite (value))))
    return g_strdup (g_ascii_formatd (digits, sizeof digits, "%.15g", value));

  g_string_prepend (before, value < 0 ? "-" : "");
  if (format.is_general)
    g_string_append (before, g_ascii_formatd (digits, sizeof digits, "%.15g", fabs (value)));
  else if (format.n_denominator > 0)
    append_fraction (before, &format, fabs (value));
  else
    append_decimal (before, &format, fabs (value) * (format.is_percent ? 100 : 1));

  return g_strconcat (before->str, after->str, NULL);
}
