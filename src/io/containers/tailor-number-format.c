#include "io/containers/tailor-number-format.h"

#include <math.h>

/* The Julian day, as GDate counts, of a workbook's day 0. */
#define EPOCH 693594
#define LAST_DAY 2958465
#define SECONDS_IN_DAY 86400
#define MAX_DECIMALS 15

/* What the first section of a format's code says. */
typedef struct
{
  GString *before; /* The text around the number. */
  GString *after;
  gboolean has_digits;
  int n_decimals;
  int n_optional;    /* Those of the decimals that are left out where they are 0. */
  int n_denominator; /* The places of a fraction's denominator. */
  gboolean is_grouped;
  gboolean is_percent;
  gboolean has_exponent;
  gboolean has_date;
  gboolean has_time;
} Format;

const char *
tailor_number_format_get_builtin (const char *id)
{
  static const char *const codes[] = {
    [1] = "0",      [2] = "0.00",      [3] = "#,##0",  [4] = "#,##0.00",   [9] = "0%",
    [10] = "0.00%", [11] = "0.00E+00", [12] = "# ?/?", [13] = "# ?\?/?\?", [14] = "d",
    [15] = "d",     [16] = "d",        [17] = "d",     [18] = "h",         [19] = "h",
    [20] = "h",     [21] = "h",        [22] = "d h",   [45] = "h",         [46] = "h",
    [47] = "h",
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
      else if (strchr ("0#?", *at) != NULL)
        {
          at = read_picture (self, at);
        }
      else
        {
          self->is_percent |= *at == '%';
          self->has_date |= strchr ("dDyY", *at) != NULL;
          self->has_time |= strchr ("hHsS", *at) != NULL;
          g_string_append_c (text, *at);
        }
    }
}

static char *
write_moment (const Format *format, double days)
{
  const gint64 seconds = llround ((format->has_date ? fmod (days, 1) : days) * SECONDS_IN_DAY);
  GString *text = g_string_new (NULL);
  GDate date;

  g_date_clear (&date, 1);
  g_date_set_julian (&date, EPOCH + (guint32) days);
  if (format->has_date)
    g_string_printf (text, "%d-%02d-%02d ", g_date_get_year (&date), g_date_get_month (&date),
                     g_date_get_day (&date));
  if (format->has_time)
    g_string_append_printf (text, "%d:%02d", (int) (seconds / 3600), (int) (seconds / 60 % 60));
  if (format->has_time && seconds % 60 != 0)
    g_string_append_printf (text, ":%02d", (int) (seconds % 60));

  return g_strchomp (g_string_free (text, FALSE));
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
tailor_number_format_apply (const char *code, double value)
{
  g_autoptr (GString) before = g_string_new (NULL);
  g_autoptr (GString) after = g_string_new (NULL);
  Format format = { before, after };
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  read_format (&format, code);
  if ((format.has_date || format.has_time) && !format.has_digits && value >= 0 && value <= LAST_DAY)
    return write_moment (&format, value);
  if (!format.has_digits || !(fabs (value) < 1e15 || (format.has_exponent && isfinite (value))))
    return g_strdup (g_ascii_formatd (digits, sizeof digits, "%.15g", value));

  g_string_prepend (before, value < 0 ? "-" : "");
  if (format.n_denominator > 0)
    append_fraction (before, &format, fabs (value));
  else
    append_decimal (before, &format, fabs (value) * (format.is_percent ? 100 : 1));

  return g_strconcat (before->str, after->str, NULL);
}
