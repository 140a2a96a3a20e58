#include "io/recognise/tailor-bank-rows.h"

#include "data/tailor-answers.h"
#include "io/recognise/tailor-bank-columns.h"

#define MAX_PARAMETERS 64
#define MAX_ROWS (MAX_PARAMETERS * TAILOR_MAX_ITEMS)

/* A table that is filled cell by cell. */
typedef struct
{
  GStringChunk *texts;
  GPtrArray *parameters; /* The columns' names. */
  GPtrArray *items;      /* The rows: each an array of the item's name and its values. */
  GHashTable *by_name;   /* An item's name → its row. */
} Pivot;

static void
pivot_clear (Pivot *self)
{
  g_string_chunk_free (self->texts);
  g_ptr_array_unref (self->parameters);
  g_ptr_array_unref (self->items);
  g_hash_table_unref (self->by_name);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Pivot, pivot_clear)

/* Returns FALSE if the cell is taken already, or is past the limits. */
static gboolean
pivot_set (Pivot *self, const char *item, const char *parameter, const char *value)
{
  const char **row = g_hash_table_lookup (self->by_name, item);
  guint column;

  /* mirt lists the mean and variance of the abilities like one more item. */
  if (g_str_equal (item, "GroupPars") || g_str_equal (item, "GROUP"))
    return TRUE;

  if (!g_ptr_array_find_with_equal_func (self->parameters, parameter, g_str_equal, &column))
    {
      column = self->parameters->len;
      g_ptr_array_add (self->parameters, g_string_chunk_insert (self->texts, parameter));
    }
  if (row == NULL)
    {
      row = g_new0 (const char *, MAX_PARAMETERS + 1);
      row[0] = g_string_chunk_insert (self->texts, item);
      g_ptr_array_add (self->items, row);
      g_hash_table_insert (self->by_name, (char *) row[0], row);
    }
  if (column == MAX_PARAMETERS || self->items->len > TAILOR_MAX_ITEMS || row[column + 1] != NULL)
    return FALSE;
  row[column + 1] = value;

  return TRUE;
}

/* @label joins an item and a parameter with a full stop: Q1.a1 in mirt, Dffclt.Q1 in ltm. */
static gboolean
pivot_set_joined (Pivot *self, const char *label, const char *value)
{
  g_autofree char *copy = g_strdup (label);
  char *first = strchr (copy, '.'), *last = strrchr (copy, '.');

  if (first == NULL)
    return FALSE;

  *first = '\0';
  if (tailor_name_is (copy, "dffclt dscrmn gussng"))
    return pivot_set (self, first + 1, copy, value);

  *first = '.';
  *last = '\0';

  return pivot_set (self, copy, last + 1, value);
}

/* TAM labels the steps of partial credit items Q1_Cat1, Q1_Cat2 and so on. */
static gboolean
pivot_set_step (Pivot *self, const char *label, const char *value)
{
  const char *mark = g_strrstr (label, "_Cat");
  g_autofree char *item = mark != NULL ? g_strndup (label, mark - label) : NULL;
  g_autofree char *step =
      mark != NULL ? g_strconcat ("deltaj", mark + strlen ("_Cat"), NULL) : NULL;

  return mark != NULL && pivot_set (self, item, step, value);
}

/* Returns: (transfer full) (nullable): NULL unless at least one column is a known parameter. */
static TailorGrid *
pivot_to_grid (const Pivot *self)
{
  g_autoptr (TailorGrid) grid = tailor_grid_new ();
  gboolean has_parameter = FALSE;

  grid->has_header = TRUE;
  tailor_grid_add_string (grid, "item");
  for (guint c = 0; c < self->parameters->len; c++)
    {
      has_parameter |= tailor_bank_name_is_parameter (self->parameters->pdata[c])
                       || g_str_equal (self->parameters->pdata[c], "deltaj1");
      tailor_grid_add_string (grid, self->parameters->pdata[c]);
    }
  tailor_grid_end_row (grid);
  for (guint j = 0; j < self->items->len; j++)
    {
      const char *const *row = self->items->pdata[j];

      for (guint c = 0; c <= self->parameters->len; c++)
        tailor_grid_add_string (grid, row[c] != NULL ? row[c] : "");
      tailor_grid_end_row (grid);
    }

  return has_parameter ? g_steal_pointer (&grid) : NULL;
}

/* Whether each row is named after a parameter, so that the columns are items. Persons called a, b
 * and c have no negative fractions. */
static gboolean
is_transposed (const TailorFrame *frame, gsize labels)
{
  TailorBankColumns found;

  if (frame->n_rows > MAX_PARAMETERS)
    return FALSE;
  for (gsize i = 0; i < frame->n_rows; i++)
    if (!tailor_bank_name_is_parameter (tailor_frame_get_text (frame, i, labels)))
      return FALSE;
  /* The rows are items called a, b and c if the columns hold difficulties. */
  tailor_bank_columns_find (&found, frame, NULL);
  if (found.columns[TAILOR_BANK_LOCATION] != TAILOR_NO_COLUMN && !found.is_unnamed)
    return FALSE;

  for (gsize c = 0; c < frame->n_columns; c++)
    if (frame->columns[c].has_fractions && tailor_bank_survey (frame, c).least < 0)
      return TRUE;

  return FALSE;
}

/* A row for each parameter, with the item and the parameter in two columns or in the row's label;
 * one row, with a column for each; or a column for each item. */
static TailorGrid *
gather_parameters (const TailorFrame *frame, gsize labels)
{
  const gsize item = tailor_columns_find (frame, "item");
  const gsize parameter = tailor_columns_find (frame, "name parameter param");
  const gsize value = tailor_columns_find (frame, "value par est estimate x");
  const gsize steps = tailor_columns_find (frame, "xsi");
  const gboolean has_both = item != TAILOR_NO_COLUMN && parameter != TAILOR_NO_COLUMN;
  g_auto (Pivot) pivot = { g_string_chunk_new (4096), g_ptr_array_new (),
                           g_ptr_array_new_with_free_func (g_free),
                           g_hash_table_new (g_str_hash, g_str_equal) };
  gboolean fits = TRUE;

  if (steps != TAILOR_NO_COLUMN)
    for (gsize i = 0; i < frame->n_rows && fits; i++)
      fits = pivot_set_step (&pivot, tailor_frame_get_text (frame, i, labels),
                             tailor_frame_get_text (frame, i, steps));
  else if (value != TAILOR_NO_COLUMN)
    for (gsize i = 0; i < frame->n_rows && fits; i++)
      {
        const char *text = tailor_frame_get_text (frame, i, value);

        fits = has_both ? pivot_set (&pivot, tailor_frame_get_text (frame, i, item),
                                     tailor_frame_get_text (frame, i, parameter), text)
                        : pivot_set_joined (&pivot, tailor_frame_get_text (frame, i, labels), text);
      }
  else if (tailor_name_is (tailor_frame_get_text (frame, 0, labels), "par"))
    for (gsize c = 0; c < frame->n_columns && fits; c++)
      fits =
          c == labels
          || pivot_set_joined (&pivot, frame->columns[c].name, tailor_frame_get_text (frame, 0, c));
  else if (is_transposed (frame, labels))
    for (gsize c = 0; c < frame->n_columns; c++)
      for (gsize i = 0; i < frame->n_rows && c != labels && fits; i++)
        fits = pivot_set (&pivot, frame->columns[c].name, tailor_frame_get_text (frame, i, labels),
                          tailor_frame_get_text (frame, i, c));

  return fits ? pivot_to_grid (&pivot) : NULL;
}

/* Returns the length of the item's name in the label of a row of estimates, which is “par” or
 * “Q1.par”, perhaps with a number that R added to tell the rows apart. Returns -1 for other rows.
 */
static gssize
measure_estimate_label (const char *label)
{
  g_autofree char *lower = g_ascii_strdown (label, -1);
  const char *word = g_strrstr (lower, "par");

  if (word == NULL || (word > lower && word[-1] != '.')
      || word[3 + strspn (word + 3, ".0123456789")] != '\0')
    return -1;

  return word > lower ? word - lower - 1 : 0;
}

/* mirt follows each row of estimates with rows called SE, or CI_2.5 and CI_97.5. They become empty
 * rows, so that messages still count the file's rows. */
static TailorGrid *
gather_estimates (const TailorFrame *frame, gsize labels)
{
  g_autoptr (TailorGrid) grid = NULL;

  if (measure_estimate_label (tailor_frame_get_text (frame, 0, labels)) < 0)
    return NULL;

  grid = tailor_grid_new ();
  grid->has_header = TRUE;
  grid->row_shift = frame->grid->row_shift + frame->header;
  tailor_grid_add_string (grid, "item");
  for (gsize c = 0; c < frame->n_columns; c++)
    if (c != labels)
      tailor_grid_add_string (grid, frame->columns[c].name);
  tailor_grid_end_row (grid);

  for (gsize i = 0; i < frame->n_rows; i++)
    {
      const char *label = tailor_frame_get_text (frame, i, labels);
      const gssize length = measure_estimate_label (label);

      if (length < 0 && !tailor_name_has (label, "se ci"))
        return NULL;
      if (length >= 0 && !g_str_has_prefix (label, "GroupPars"))
        {
          g_autofree char *name = g_strndup (label, length);

          tailor_grid_add_string (grid, name);
          for (gsize c = 0; c < frame->n_columns; c++)
            if (c != labels)
              tailor_grid_add_string (grid, tailor_frame_get_text (frame, i, c));
        }
      tailor_grid_end_row (grid);
    }

  return g_steal_pointer (&grid);
}

TailorGrid *
tailor_bank_rows_gather (const TailorFrame *frame)
{
  gsize labels = 0;
  TailorGrid *grid;

  if (frame->header < 0 || frame->n_columns < 2 || frame->n_rows > MAX_ROWS)
    return NULL;

  /* R's column of row names has no name, and comes first unless it was moved. */
  for (gsize c = frame->n_columns; c-- > 0;)
    if (*frame->columns[c].name == '\0' && frame->columns[c].has_text)
      labels = c;
  grid = gather_parameters (frame, labels);

  return grid != NULL ? grid : gather_estimates (frame, labels);
}
