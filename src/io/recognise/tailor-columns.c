#include "io/recognise/tailor-columns.h"

#include <glib/gi18n.h>

#include "io/tailor-csv-writer.h"

gsize
tailor_columns_find (const TailorFrame *frame, const char *list)
{
  for (gsize c = 0; c < frame->n_columns; c++)
    if (tailor_name_is (frame->columns[c].name, list))
      return c;

  return TAILOR_NO_COLUMN;
}

static gsize
resolve (const TailorFrame *frame, const char *reference)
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

  *column = resolve (frame, reference);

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
      gsize first = resolve (frame, references[i]), last = first;

      if (first == TAILOR_NO_COLUMN && choose_by_pattern (frame, references[i], chosen))
        continue;
      if (first == TAILOR_NO_COLUMN && ends[1] != NULL)
        {
          first = resolve (frame, ends[0]);
          last = resolve (frame, ends[1]);
        }
      if (first == TAILOR_NO_COLUMN || last == TAILOR_NO_COLUMN)
        return refuse_reference (setting, references[i], reading, error);
      for (gsize c = MIN (first, last); c <= MAX (first, last); c++)
        chosen[c] = TRUE;
    }

  return TRUE;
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
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);

  for (gsize c = 0; c < frame->n_columns; c++)
    if (tailor_columns_get_role (reading, c) == TAILOR_ROLE_LEFT_OUT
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
