/* The jobs `inspect` and `convert`, for every kind of dataset. */

#include <glib/gi18n.h>

#include "commands/data/tailor-inspect.h"
#include "io/tailor-writers.h"

#define ANY_KIND (TAILOR_DATASET_RESPONSES | TAILOR_DATASET_SCORES | TAILOR_DATASET_BANK)

static const TailorDetailClass dataset_detail = { (GDestroyNotify) tailor_dataset_unref };

static gboolean
has_dataset (const TailorResult *result)
{
  return result->detail != NULL;
}

static gboolean
write_clean (GOutputStream *stream, gconstpointer data, GCancellable *cancellable, GError **error)
{
  return tailor_dataset_write_csv (((const TailorResult *) data)->detail, stream, cancellable,
                                   error);
}

/* Returns: (transfer none) (nullable) */
static const TailorAnswers *
get_answers (const TailorResult *result)
{
  const TailorDataset *dataset = result->detail;

  return dataset != NULL ? dataset->answers : NULL;
}

static gboolean
has_answers (const TailorResult *result)
{
  return get_answers (result) != NULL;
}

static gboolean
write_with_variables (GOutputStream *stream,
                      gconstpointer data,
                      GCancellable *cancellable,
                      GError **error)
{
  return tailor_answers_write_csv_with_variables (get_answers (data), stream, cancellable, error);
}

static gboolean
has_named_items (const TailorResult *result)
{
  const TailorDataset *dataset = result->detail;

  return has_answers (result)
         || (dataset != NULL && dataset->bank != NULL && dataset->bank->labels != NULL);
}

static gboolean
write_item_info (GOutputStream *stream,
                 gconstpointer data,
                 GCancellable *cancellable,
                 GError **error)
{
  const TailorDataset *dataset = ((const TailorResult *) data)->detail;

  return dataset->answers != NULL
             ? tailor_answers_write_item_info (dataset->answers, stream, cancellable, error)
             : tailor_bank_write_item_info (dataset->bank, stream, cancellable, error);
}

static const TailorOutput outputs[] = {
  { "out", N_ ("Clean Data as CSV"), "data.csv", has_dataset, write_clean },
  { "out-with-variables", N_ ("Clean Data with Persons’ Variables as CSV"),
    "data-with-variables.csv", has_answers, write_with_variables },
  { "out-item-info", N_ ("Items’ Attributes as CSV"), "items.csv", has_named_items,
    write_item_info },
  { NULL },
};

static TailorResult *
run_convert (const TailorRequest *request, TailorContext *context, GError **error)
{
  TailorResult *result = tailor_request_new_result (request);

  result->detail = tailor_dataset_ref (tailor_request_get_input (request, 0));

  return result;
}

static gboolean
print_clean (const TailorResult *result, gboolean json, GOutputStream *stream, GError **error)
{
  return write_clean (stream, result, NULL, error);
}

static void
inspect_scores (TailorResult *result, const TailorDataset *dataset)
{
  double n = 0, sum = 0;

  for (gsize score = 0; score <= dataset->top_score; score++)
    {
      n += dataset->score_counts[score];
      sum += dataset->score_counts[score] * score;
    }

  result->sentence =
      g_strdup (_ ("This is a score table. It serves for comparing the efficiency of tests."));
  tailor_result_add_headline (
      result, &(TailorColumn){ "persons", N_ ("Persons"), TAILOR_COLUMN_NUMBER }, n);
  tailor_result_add_headline (
      result, &(TailorColumn){ "items", N_ ("Highest score listed"), TAILOR_COLUMN_NUMBER },
      dataset->top_score);
  tailor_result_add_headline (
      result, &(TailorColumn){ "mean_score", N_ ("Mean score"), TAILOR_COLUMN_NUMBER, 2 }, sum / n);
  tailor_inspect_add_scores (result, dataset->score_counts, dataset->top_score);
}

static void
inspect_bank (TailorResult *result, const TailorBank *bank)
{
  static const TailorColumn columns[] = {
    { "item", N_ ("Item"), TAILOR_COLUMN_TEXT }, { "a", "a", TAILOR_COLUMN_NUMBER, 3 },
    { "b", "b", TAILOR_COLUMN_NUMBER, 3 },       { "c", "c", TAILOR_COLUMN_NUMBER, 3 },
    { "d", "d", TAILOR_COLUMN_NUMBER, 3 },       { NULL },
  };
  TailorTable *table = tailor_table_new ("parameters", _ ("Item parameters, with D = 1"),
                                         TAILOR_JSON_OBJECTS, columns);

  tailor_table_add_rows (table, bank->n_items);
  tailor_table_set_labels (table, 0, bank->labels);
  for (gsize j = 0; j < bank->n_items; j++)
    {
      const double values[] = { bank->items[j].a, bank->items[j].b, bank->items[j].c,
                                bank->items[j].d };

      for (gsize p = 0; p < G_N_ELEMENTS (values); p++)
        tailor_table_set_number (table, j, p + 1, values[p]);
    }
  for (gsize k = 1; k < tailor_bank_get_n_abilities (bank); k++)
    {
      g_autofree char *name = g_strdup_printf ("a%zu", k + 1);
      const gsize column =
          tailor_table_add_column (table, &(TailorColumn){ name, name, TAILOR_COLUMN_NUMBER, 3 });

      for (gsize j = 0; j < bank->n_items; j++)
        tailor_table_set_number (table, j, column, tailor_item_get_slope (&bank->items[j], k));
    }

  result->sentence = g_strdup (_ ("This is an item bank. It serves for adaptive tests and for "
                                  "comparing the efficiency of tests."));
  tailor_result_add_value (result,
                           &(TailorColumn){ "persons", N_ ("Persons"), TAILOR_COLUMN_NUMBER }, NAN);
  tailor_result_add_value (result, &(TailorColumn){ "items", N_ ("Items"), TAILOR_COLUMN_NUMBER },
                           bank->n_items);
  tailor_result_add_table (result, table);
}

static TailorResult *
run_inspect (const TailorRequest *request, TailorContext *context, GError **error)
{
  g_autoptr (TailorResult) result = run_convert (request, context, error);
  const TailorDataset *dataset = result->detail;

  tailor_notes_extend (result->notes, dataset->notes);
  if (dataset->kind == TAILOR_DATASET_RESPONSES)
    return tailor_inspect_responses (result, dataset->answers, context, error)
               ? g_steal_pointer (&result)
               : NULL;

  if (dataset->kind == TAILOR_DATASET_SCORES)
    inspect_scores (result, dataset);
  else
    inspect_bank (result, dataset->bank);
  tailor_result_add_value (result, &(TailorColumn){ "kr20", N_ ("KR-20"), TAILOR_COLUMN_NUMBER, 3 },
                           NAN);

  return g_steal_pointer (&result);
}

const TailorJobClass tailor_inspect_job = {
  .name = "inspect",
  .title = N_ ("Item analysis"),
  .summary = N_ ("Show what a file holds, with an item analysis"),
  .operands = "FILE",
  .min_inputs = 1,
  .max_inputs = 1,
  .input_kinds = ANY_KIND,
  .run = run_inspect,
  .is_all_or_nothing = TRUE,
  .outputs = outputs,
  .detail = &dataset_detail,
};

const TailorJobClass tailor_convert_job = {
  .name = "convert",
  .title = N_ ("Converted data"),
  .summary = N_ ("Print a file’s responses, score table or item bank as clean CSV"),
  .operands = "FILE",
  .min_inputs = 1,
  .max_inputs = 1,
  .input_kinds = ANY_KIND,
  .run = run_convert,
  .is_all_or_nothing = TRUE,
  .print = print_clean,
  .outputs = outputs,
  .detail = &dataset_detail,
};
