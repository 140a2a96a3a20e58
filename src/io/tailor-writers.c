#include "io/tailor-writers.h"

#include "data/tailor-density.h"
#include "io/tailor-csv-writer.h"
#include "irt/tailor-keying.h"

/* Sparse answers to more items than this are written with a row for each answer. */
#define MAX_SPARSE_COLUMNS 5000

/* The start of the header, and of another row: a label, and the @attributes (nullable) beside it.
 */
static void
add_headings (TailorCsvWriter *writer, const char *heading, const TailorAttributes *attributes)
{
  tailor_csv_writer_add_label (writer, heading);
  for (gsize c = 0; c < tailor_attributes_get_n_columns (attributes); c++)
    tailor_csv_writer_add_label (writer, tailor_attributes_get_name (attributes, c));
}

static void
add_labels (TailorCsvWriter *writer,
            const TailorLabels *labels,
            const TailorAttributes *attributes,
            gsize row)
{
  tailor_csv_writer_add_label (writer, tailor_labels_get (labels, row));
  for (gsize c = 0; c < tailor_attributes_get_n_columns (attributes); c++)
    tailor_csv_writer_add_label (writer, tailor_attributes_get (attributes, row, c));
}

static void
write_wide (TailorCsvWriter *writer,
            const TailorAnswers *answers,
            const TailorAttributes *variables)
{
  for (gsize j = 0; j < answers->n_items; j++)
    tailor_csv_writer_add_label (writer, tailor_labels_get (answers->item_labels, j));
  for (gsize i = 0; tailor_csv_writer_end_row (writer) && i < answers->n_persons; i++)
    {
      gsize n_written = 0;

      add_labels (writer, answers->person_labels, variables, i);
      for (TailorWalk at = tailor_answers_walk (answers, i); tailor_walk_next (&at);
           n_written = at.item + 1)
        {
          if (at.item > n_written)
            tailor_csv_writer_skip (writer, at.item - n_written);
          tailor_csv_writer_add_number (writer, tailor_walk_get_points (&at));
        }
      tailor_csv_writer_skip (writer, answers->n_items - n_written);
    }
}

static gboolean
add_long_row (TailorCsvWriter *writer,
              const TailorAnswers *answers,
              const TailorAttributes *variables,
              gsize person,
              gsize item)
{
  add_labels (writer, answers->person_labels, variables, person);
  tailor_csv_writer_add_label (writer, tailor_labels_get (answers->item_labels, item));
  if (tailor_answers_get (answers, person, item) == TAILOR_MISSING)
    tailor_csv_writer_skip (writer, 1);
  else
    tailor_csv_writer_add_number (writer, tailor_answers_get_points (answers, person, item));

  return tailor_csv_writer_end_row (writer);
}

/* The first person has a row for every item, and every person has a row at least. So all persons
 * and items are read back, in their order. */
static void
write_long (TailorCsvWriter *writer,
            const TailorAnswers *answers,
            const TailorAttributes *variables)
{
  gboolean goes_on = TRUE;

  tailor_csv_writer_add_header (writer, "item", "resp", NULL);
  for (gsize j = 0; j < answers->n_items; j++)
    add_long_row (writer, answers, variables, 0, j);
  for (gsize i = 1; goes_on && i < answers->n_persons; i++)
    {
      if (tailor_answers_count_answered (answers, i) == 0)
        goes_on = add_long_row (writer, answers, variables, i, 0);
      for (TailorWalk at = tailor_answers_walk (answers, i); tailor_walk_next (&at);)
        goes_on = add_long_row (writer, answers, variables, i, at.item);
    }
}

static gboolean
write_answers (const TailorAnswers *answers,
               const TailorAttributes *variables,
               GOutputStream *stream,
               GCancellable *cancellable,
               GError **error)
{
  g_autoptr (TailorCsvWriter) writer = tailor_csv_writer_new (stream, ',', cancellable);

  add_headings (writer, "id", variables);
  if (!tailor_answers_check_size (answers->n_persons, answers->n_items, NULL)
      || (answers->n_items > MAX_SPARSE_COLUMNS && tailor_answers_are_sparse (answers)))
    write_long (writer, answers, variables);
  else
    write_wide (writer, answers, variables);

  return tailor_csv_writer_finish (writer, error);
}

gboolean
tailor_answers_write_csv (const TailorAnswers *answers,
                          GOutputStream *stream,
                          GCancellable *cancellable,
                          GError **error)
{
  return write_answers (answers, NULL, stream, cancellable, error);
}

gboolean
tailor_answers_write_csv_with_variables (const TailorAnswers *answers,
                                         GOutputStream *stream,
                                         GCancellable *cancellable,
                                         GError **error)
{
  return write_answers (answers, answers->person_variables, stream, cancellable, error);
}

static gboolean
write_item_info (const TailorLabels *labels,
                 const TailorAttributes *attributes,
                 GOutputStream *stream,
                 GCancellable *cancellable,
                 GError **error)
{
  g_autoptr (TailorCsvWriter) writer = tailor_csv_writer_new (stream, ',', cancellable);

  add_headings (writer, "item", attributes);
  for (gsize j = 0; tailor_csv_writer_end_row (writer) && j < tailor_labels_get_length (labels);
       j++)
    add_labels (writer, labels, attributes, j);

  return tailor_csv_writer_finish (writer, error);
}

gboolean
tailor_answers_write_item_info (const TailorAnswers *answers,
                                GOutputStream *stream,
                                GCancellable *cancellable,
                                GError **error)
{
  return write_item_info (answers->item_labels, answers->item_attributes, stream, cancellable,
                          error);
}

gboolean
tailor_bank_write_item_info (const TailorBank *bank,
                             GOutputStream *stream,
                             GCancellable *cancellable,
                             GError **error)
{
  g_return_val_if_fail (bank->labels != NULL, FALSE);

  return write_item_info (bank->labels, bank->attributes, stream, cancellable, error);
}

static void
add_bank_header (TailorCsvWriter *writer,
                 guint n_further,
                 guint n_thresholds,
                 const TailorAttributes *attributes)
{
  static const char *const names[] = { "item", "a", "b", "c", "d", "scaling" };

  for (gsize c = 0; c < G_N_ELEMENTS (names); c++)
    tailor_csv_writer_add_label (writer, names[c]);
  for (guint k = 1; k <= n_further; k++)
    {
      g_autofree char *name = g_strdup_printf ("a%u", k + 1);

      tailor_csv_writer_add_label (writer, name);
    }
  if (n_thresholds > 0)
    tailor_csv_writer_add_label (writer, "model");
  for (guint k = 1; k <= n_thresholds; k++)
    {
      g_autofree char *name = g_strdup_printf ("b%u", k);

      tailor_csv_writer_add_label (writer, name);
    }
  for (const char *const *name = tailor_calibration_attributes; *name != NULL; name++)
    if (tailor_attributes_find (attributes, *name) != NULL)
      tailor_csv_writer_add_label (writer, *name);
  tailor_csv_writer_end_row (writer);
}

static void
add_thresholds (TailorCsvWriter *writer, const TailorItem *item, guint n_columns)
{
  static const char *const models[] = { [TAILOR_ITEM_LOGISTIC] = "logistic",
                                        [TAILOR_ITEM_PARTIAL_CREDIT] = "gpcm",
                                        [TAILOR_ITEM_GRADED] = "grm" };

  tailor_csv_writer_add_label (writer, models[item->model]);
  for (guint k = 0; k < n_columns; k++)
    tailor_csv_writer_add_number (writer, k < item->n_thresholds ? item->thresholds[k] : NAN);
}

gboolean
tailor_bank_write_csv (const TailorBank *bank,
                       GOutputStream *stream,
                       GCancellable *cancellable,
                       GError **error)
{
  g_autoptr (TailorCsvWriter) writer = tailor_csv_writer_new (stream, ',', cancellable);
  g_autoptr (TailorLabels) labels = bank->labels != NULL
                                        ? tailor_labels_ref (bank->labels)
                                        : tailor_labels_new_numbered ("I", bank->n_items);
  const guint n_further = tailor_bank_get_n_abilities (bank) - 1;
  guint n_thresholds = 0;

  for (gsize j = 0; j < bank->n_items; j++)
    n_thresholds = MAX (n_thresholds, bank->items[j].n_thresholds);
  add_bank_header (writer, n_further, n_thresholds, bank->attributes);
  for (gsize j = 0; j < bank->n_items; j++)
    {
      const TailorItem *item = &bank->items[j];

      tailor_csv_writer_add_label (writer, tailor_labels_get (labels, j));
      if (isinf (item->a))
        tailor_csv_writer_add_label (writer, "Inf");
      else
        tailor_csv_writer_add_number (writer, item->a);
      tailor_csv_writer_add_number (writer, item->b);
      tailor_csv_writer_add_number (writer, item->c);
      tailor_csv_writer_add_number (writer, item->d);
      tailor_csv_writer_add_number (writer, 1);
      for (guint k = 1; k <= n_further; k++)
        tailor_csv_writer_add_number (writer, tailor_item_get_slope (item, k));
      if (n_thresholds > 0)
        add_thresholds (writer, item, n_thresholds);
      for (const char *const *name = tailor_calibration_attributes; *name != NULL; name++)
        {
          const TailorLabels *values = tailor_attributes_find (bank->attributes, *name);

          if (values != NULL)
            tailor_csv_writer_add_label (writer, tailor_labels_get (values, j));
        }
      tailor_csv_writer_end_row (writer);
    }

  return tailor_csv_writer_finish (writer, error);
}

gboolean
tailor_dataset_write_csv (const TailorDataset *dataset,
                          GOutputStream *stream,
                          GCancellable *cancellable,
                          GError **error)
{
  g_autoptr (TailorCsvWriter) writer = NULL;

  if (dataset->kind == TAILOR_DATASET_RESPONSES)
    return tailor_answers_write_csv (dataset->answers, stream, cancellable, error);
  if (dataset->kind == TAILOR_DATASET_BANK)
    return tailor_bank_write_csv (dataset->bank, stream, cancellable, error);

  writer = tailor_csv_writer_new (stream, ',', cancellable);
  tailor_csv_writer_add_header (writer, "score", "count", NULL);
  for (gsize score = 0; score <= dataset->top_score; score++)
    {
      tailor_csv_writer_add_number (writer, score);
      tailor_csv_writer_add_number (writer, dataset->score_counts[score]);
      tailor_csv_writer_end_row (writer);
    }

  return tailor_csv_writer_finish (writer, error);
}
