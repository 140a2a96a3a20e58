#include "io/recognise/tailor-variables.h"

#include <glib/gi18n.h>

#include "io/tailor-csv-writer.h"

#define MAX_VARIABLES 200
#define MAX_VARIABLES_IN_SERIES 16

void
tailor_variables_find (const TailorFrame *frame, const TailorReading *reading, guint8 *wanted)
{
  g_autoptr (GHashTable) sizes = g_hash_table_new (g_str_hash, g_str_equal);
  g_auto (GStrv) stems = g_new0 (char *, frame->n_columns + 1);
  gsize n = 0;

  for (gsize c = 0; c < frame->n_columns; c++)
    {
      stems[c] = tailor_name_dup_stem (frame->columns[c].name);
      g_hash_table_insert (
          sizes, stems[c],
          GSIZE_TO_POINTER (GPOINTER_TO_SIZE (g_hash_table_lookup (sizes, stems[c])) + 1));
    }

  for (gsize c = 0; c < frame->n_columns; c++)
    {
      const gboolean holds_something =
          frame->counts[TAILOR_CODE_EMPTY * frame->n_columns + c] < frame->n_rows;
      /* R and pandas write their row numbers first, without a name. */
      const gboolean numbers_rows = c == 0 && frame->header >= 0 && *frame->columns[c].name == '\0';

      wanted[c] =
          tailor_columns_get_role (reading, c) == TAILOR_ROLE_LEFT_OUT && holds_something
          && !numbers_rows
          && GPOINTER_TO_SIZE (g_hash_table_lookup (sizes, stems[c])) <= MAX_VARIABLES_IN_SERIES
          && n < MAX_VARIABLES;
      n += wanted[c];
    }
}

/* Fewer words mean "unknown" here than among answers: None or 9 can be a group. */
static gboolean
is_unknown (const char *text)
{
  static const char *const marks[] = { "NA",  ".",    "NaN",    "nan",  "NULL",
                                       "N/A", "#N/A", "#NULL!", "<NA>", NULL };

  return strchr ("N.n#<", *text) != NULL && g_strv_contains (marks, text);
}

gboolean
tailor_variables_append (TailorLabels *values, const char *text)
{
  g_autofree char *mended = g_utf8_validate (text, -1, NULL) ? NULL : g_utf8_make_valid (text, -1);

  tailor_labels_append (
      values, is_unknown (text) ? "" : tailor_csv_unguard (mended != NULL ? mended : text), -1);

  return mended == NULL;
}

void
tailor_variables_note_encoding (const GPtrArray *names, TailorReading *reading)
{
  TailorNote *note;

  if (names->len == 0)
    return;

  note = tailor_reading_note (reading,
                              _ ("Some letters in %s are not UTF-8 text, and were replaced. To "
                                 "keep them, choose the file’s encoding."),
                              tailor_reading_quote_all (reading, names));
  tailor_offers_add (note->offers, "encoding", "Windows-1252");
}

/* A column of few values keeps the grid's codes, at a byte for each row. Returns whether it is
 * UTF-8. */
static gboolean
add_column (TailorAttributes *variables,
            const char *name,
            const TailorFrame *frame,
            gsize column,
            const guint32 *rows,
            gsize n)
{
  g_autoptr (TailorLabels) texts = tailor_labels_new ();
  gboolean valid = TRUE;
  guint8 *codes;

  if (frame->columns[column].has_spilled)
    {
      for (gsize i = 0; i < n; i++)
        valid &= tailor_variables_append (
            texts, tailor_frame_get_text (frame, rows != NULL ? rows[i] : i, column));
      tailor_attributes_add (variables, name, texts);
      return valid;
    }

  for (guint code = 0; code < TAILOR_CODE_SPILLED; code++)
    valid &=
        tailor_variables_append (texts, frame->counts[code * frame->n_columns + column] > 0
                                            ? tailor_grid_get_code_text (frame->grid, column, code)
                                            : "");
  codes = g_new (guint8, n);
  for (gsize i = 0; i < n; i++)
    codes[i] = tailor_frame_get_code (frame, rows != NULL ? rows[i] : i, column);
  tailor_attributes_add_coded (variables, name, texts, codes);

  return valid;
}

TailorAttributes *
tailor_variables_read (const TailorFrame *frame,
                       const guint8 *wanted,
                       const guint32 *rows,
                       gsize n,
                       TailorRole role,
                       TailorReading *reading)
{
  g_autoptr (TailorAttributes) variables = tailor_attributes_new (n);
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) mended = g_ptr_array_new ();

  for (gsize c = 0; c < frame->n_columns; c++)
    if (wanted[c])
      {
        const char *heading = tailor_csv_unguard (frame->columns[c].name);
        char *name =
            *heading != '\0' ? g_utf8_make_valid (heading, -1) : g_strdup_printf ("#%zu", c + 1);

        g_ptr_array_add (names, name);
        if (!add_column (variables, name, frame, c, rows, n))
          g_ptr_array_add (mended, name);
        tailor_columns_set_role (reading, c, role);
      }
  if (names->len == 0)
    return NULL;

  tailor_reading_note (
      reading,
      role == TAILOR_ROLE_VARIABLE
          ? ngettext (
              "%u column was left out of the items, and kept as a variable of the persons: %s.",
              "%u columns were left out of the items, and kept as variables of the persons: %s.",
              names->len)
          : ngettext ("%u column was kept as an attribute of the items: %s.",
                      "%u columns were kept as attributes of the items: %s.", names->len),
      names->len, tailor_reading_quote_all (reading, names));
  tailor_variables_note_encoding (mended, reading);

  return g_steal_pointer (&variables);
}
