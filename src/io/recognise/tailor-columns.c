#include "io/recognise/tailor-columns.h"

#include <glib/gi18n.h>

#include "io/tailor-csv-writer.h"

#define ROWS_COMPARED 2000
#define MAX_PATTERN_BYTES 32

gsize
tailor_columns_find (const TailorFrame *frame, const char *list)
{
  for (gsize c = 0; c < frame->n_columns; c++)
    if (tailor_name_is (frame->columns[c].name, list))
      return c;

  return TAILOR_NO_COLUMN;
}

gsize
tailor_columns_resolve (const TailorFrame *frame, const char *reference)
{
  guint64 number = 0;

  g_ascii_string_to_unsigned (reference + (*reference == '#'), 10, 1, frame->n_columns, &number,
                              NULL);
  if (*reference == '#' && number > 0)
    return number - 1;

  for (gsize c = 0; c < frame->n_columns; c++)
    if (g_str_equal (tailor_csv_unguard (frame->columns[c].name), reference))
      return c;
  for (gsize c = 0; c < frame->n_columns; c++)
    if (g_ascii_strcasecmp (frame->columns[c].name, reference) == 0)
      return c;

  return number > 0 ? number - 1 : TAILOR_NO_COLUMN;
}

static gboolean
refuse_reference (const char *setting,
                  const char *reference,
                  TailorReading *reading,
                  GError **error)
{
  return tailor_reading_ask (reading, setting, error,
                             _ ("There is no column %s. Give a column’s name or its number."),
                             tailor_reading_quote (reading, reference));
}

gboolean
tailor_columns_choose (const TailorFrame *frame,
                       const char *setting,
                       gsize *column,
                       TailorReading *reading,
                       GError **error)
{
  const char *reference = tailor_reading_get (reading, setting);

  if (reference == NULL)
    return TRUE;

  *column = tailor_columns_resolve (frame, reference);

  return *column != TAILOR_NO_COLUMN || g_str_equal (reference, "none")
         || refuse_reference (setting, reference, reading, error);
}

/* Whether @name fits @pattern, in which a star stands for any text. Case does not matter. */
static gboolean
fits_pattern (const char *name, const char *pattern)
{
  const char *after_star = NULL, *resume = NULL;

  while (*name != '\0')
    if (*pattern == '*')
      {
        after_star = ++pattern;
        resume = name;
      }
    else if (g_ascii_tolower (*pattern) == g_ascii_tolower (*name))
      {
        pattern++;
        name++;
      }
    else if (after_star != NULL)
      {
        pattern = after_star;
        name = ++resume;
      }
    else
      return FALSE;

  return pattern[strspn (pattern, "*")] == '\0';
}

/* Returns whether any column fits. */
static gboolean
choose_by_pattern (const TailorFrame *frame, const char *pattern, guint8 *chosen)
{
  gboolean found = FALSE;

  for (gsize c = 0; c < frame->n_columns; c++)
    if (*frame->columns[c].name != '\0' && fits_pattern (frame->columns[c].name, pattern))
      found = chosen[c] = TRUE;

  return found;
}

gboolean
tailor_columns_choose_all (const TailorFrame *frame,
                           const char *setting,
                           guint8 *chosen,
                           TailorReading *reading,
                           GError **error)
{
  g_auto (GStrv) references = tailor_reading_get_list (reading, setting);

  for (gsize i = 0; references[i] != NULL; i++)
    {
      g_auto (GStrv) ends =
          g_strsplit (references[i], strchr (references[i], ':') != NULL ? ":" : "-", 2);
      gsize first = tailor_columns_resolve (frame, references[i]), last = first;

      if (first == TAILOR_NO_COLUMN && choose_by_pattern (frame, references[i], chosen))
        continue;
      if (first == TAILOR_NO_COLUMN && ends[1] != NULL)
        {
          first = tailor_columns_resolve (frame, ends[0]);
          last = tailor_columns_resolve (frame, ends[1]);
        }
      if (first == TAILOR_NO_COLUMN || last == TAILOR_NO_COLUMN)
        return refuse_reference (setting, references[i], reading, error);
      for (gsize c = MIN (first, last); c <= MAX (first, last); c++)
        chosen[c] = TRUE;
    }

  return TRUE;
}

char *
tailor_columns_dup_reference (const TailorFrame *frame, gsize column)
{
  const char *name = frame->columns[column].name;

  if (*name != '\0' && strpbrk (name, ":,\\") == NULL && g_utf8_validate (name, -1, NULL)
      && tailor_columns_resolve (frame, name) == column)
    return g_strdup (name);

  return g_strdup_printf ("#%zu", column + 1);
}

/* Returns: (transfer full) (nullable): a pattern that fits the @chosen columns and no others. It is
 * the start, or the end, of the name of column @first, cut beside a mark or a number. */
static char *
find_pattern (const TailorFrame *frame, const guint8 *chosen, gsize first)
{
  const char *name = frame->columns[first].name;
  g_autofree guint8 *fitting = g_new (guint8, frame->n_columns);

  for (gsize at = 1; at < MIN (strlen (name), MAX_PATTERN_BYTES); at++)
    for (guint at_end = 0; at_end < 2; at_end++)
      {
        const char *cut = at_end ? name + strlen (name) - at : name + at;
        const gboolean is_boundary = g_ascii_isalpha (cut[-1]) != g_ascii_isalpha (*cut)
                                     && g_ascii_isalnum (at_end ? cut[-1] : *cut);
        g_autofree char *pattern =
            at_end ? g_strconcat ("*", cut, NULL) : g_strdup_printf ("%.*s*", (int) at, name);

        if (!is_boundary || strpbrk (pattern, ",\\") != NULL
            || !g_utf8_validate (pattern, -1, NULL))
          continue;
        memset (fitting, FALSE, frame->n_columns);
        choose_by_pattern (frame, pattern, fitting);
        if (memcmp (fitting, chosen, frame->n_columns) == 0)
          return g_steal_pointer (&pattern);
      }

  return NULL;
}

void
tailor_columns_offer (const TailorFrame *frame, const guint8 *chosen, TailorOffers *offers)
{
  const guint8 *first = memchr (chosen, TRUE, frame->n_columns);
  g_autofree char *pattern = first != NULL ? find_pattern (frame, chosen, first - chosen) : NULL;
  g_autoptr (GString) list = g_string_new (pattern);

  for (gsize c = 0; c < frame->n_columns && pattern == NULL; c++)
    {
      const gboolean starts = chosen[c] && (c == 0 || !chosen[c - 1]);
      const gboolean ends = chosen[c] && (c + 1 == frame->n_columns || !chosen[c + 1]);
      g_autofree char *reference = starts || ends ? tailor_columns_dup_reference (frame, c) : NULL;

      if (starts)
        g_string_append_printf (list, list->len > 0 ? ",%s" : "%s", reference);
      else if (ends)
        g_string_append_printf (list, ":%s", reference);
    }

  tailor_offers_add (offers, "item-columns", list->len > 0 ? list->str : NULL);
}

void
tailor_columns_predict (const TailorFrame *frame,
                        gsize source,
                        gsize target,
                        TailorPrediction *total)
{
  guint8 predicted[TAILOR_N_CODES] = { TAILOR_CODE_EMPTY };
  gsize counts[TAILOR_N_CODES] = { 0 }, n = 0, commonest = 0;

  for (gsize i = 0; i < MIN (frame->n_rows, ROWS_COMPARED); i++)
    {
      const guint8 from = tailor_frame_get_code (frame, i, source),
                   to = tailor_frame_get_code (frame, i, target);

      if (from == TAILOR_CODE_EMPTY || from == TAILOR_CODE_SPILLED || to == TAILOR_CODE_EMPTY)
        continue;
      if (predicted[from] == TAILOR_CODE_EMPTY)
        {
          predicted[from] = to;
          continue;
        }
      n++;
      counts[to]++;
      commonest = MAX (commonest, counts[to]);
      total->n_errors += predicted[from] != to;
    }

  total->n_cells += n;
  total->n_errors_by_chance += n - commonest;
}

void
tailor_columns_set_role (TailorReading *reading, gsize column, TailorRole role)
{
  if (column != TAILOR_NO_COLUMN)
    g_array_index (reading->preview->columns, TailorPreviewColumn, column).role = role;
}

TailorRole
tailor_columns_get_role (const TailorReading *reading, gsize column)
{
  return column != TAILOR_NO_COLUMN
             ? g_array_index (reading->preview->columns, TailorPreviewColumn, column).role
             : TAILOR_ROLE_LEFT_OUT;
}

void
tailor_columns_note_left_out (const TailorFrame *frame, TailorReading *reading)
{
  tailor_columns_note_left_out_except (frame, NULL, reading);
}

void
tailor_columns_note_left_out_except (const TailorFrame *frame,
                                     const guint8 *passed_over,
                                     TailorReading *reading)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);

  for (gsize c = 0; c < frame->n_columns; c++)
    if (tailor_columns_get_role (reading, c) == TAILOR_ROLE_LEFT_OUT
        && (passed_over == NULL || !passed_over[c])
        && (frame->columns[c].n_filled > 0
            || (*frame->columns[c].name != '\0' && frame->grid->n_items == 0)))
      g_ptr_array_add (names, *frame->columns[c].name != '\0' ? g_strdup (frame->columns[c].name)
                                                              : g_strdup_printf ("#%zu", c + 1));

  if (names->len > 0)
    tailor_reading_note (
        reading,
        ngettext ("%u column was left out: %s.", "%u columns were left out: %s.", names->len),
        names->len, tailor_reading_quote_all (reading, names));
}

gboolean
tailor_columns_add_label (TailorLabels *labels,
                          const char *text,
                          const char *prefix,
                          TailorReading *reading,
                          GError **error)
{
  g_autofree char *numbered = NULL;

  if (!g_utf8_validate (text, -1, NULL))
    return tailor_reading_ask_among (
        reading, tailor_reading_list_offers (reading, "encoding", "Windows-1252", NULL), error,
        _ ("The label %s is not UTF-8 text, and the file does not name its encoding. Choose one: "
           "Windows-1252 is the usual one for Western European text."),
        tailor_reading_quote (reading, text));

  if (*text == '\0')
    text = numbered = g_strdup_printf ("%s%zu", prefix, tailor_labels_get_length (labels) + 1);
  tailor_labels_append (labels, tailor_csv_unguard (text), -1);

  return TRUE;
}

TailorLabels *
tailor_columns_read_labels (const TailorFrame *frame,
                            gsize column,
                            const char *prefix,
                            TailorReading *reading,
                            GError **error)
{
  g_autoptr (TailorLabels) labels = NULL;

  if (column == TAILOR_NO_COLUMN)
    return tailor_labels_new_numbered (prefix, frame->n_rows);

  labels = tailor_labels_new ();
  for (gsize i = 0; i < frame->n_rows; i++)
    if (!tailor_columns_add_label (labels, tailor_frame_get_text (frame, i, column), prefix,
                                   reading, error))
      return NULL;

  return g_steal_pointer (&labels);
}
