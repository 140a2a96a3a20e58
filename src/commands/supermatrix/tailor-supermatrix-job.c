/* The `supermatrix` command. */

#include <glib/gi18n.h>
#include <math.h>

#include "commands/run/tailor-run.h"
#include "supermatrix/tailor-explanation.h"
#include "supermatrix/tailor-lesson.h"
#include "supermatrix/tailor-matrix-figure.h"
#include "supermatrix/tailor-matrix-numbers.h"
#include "supermatrix/tailor-matrix-words.h"

static const TailorSettingSpec specs[] = {
  { "stage", TAILOR_SETTING_CHOICE, N_ ("Stage"), N_ ("The step of the algebra to show"), "g",
    .choices = tailor_stage_choices },
  { "sort", TAILOR_SETTING_CHOICE, N_ ("Order"), N_ ("The order of the rows and columns"),
    "computed", .choices = tailor_sort_choices },
  { "replay", TAILOR_SETTING_FLAG, N_ ("Replay"),
    N_ ("Replay the file’s answers as a tailored test, instead of taking them as they are") },
  { "round", TAILOR_SETTING_INTEGER, N_ ("Round"),
    N_ ("The round of the run to show; unless set, the last"), NULL, 0, TAILOR_MAX_ITEMS },
  { "changes", TAILOR_SETTING_FLAG, N_ ("Changes"), N_ ("Mark what the round changed") },
  { "row", TAILOR_SETTING_TEXT, N_ ("Row"),
    N_ ("The row of a cell to explain: a label, or person:LABEL or item:LABEL") },
  { "column", TAILOR_SETTING_TEXT, N_ ("Column"), N_ ("The column of that cell") },
  { "example", TAILOR_SETTING_FLAG, N_ ("Worked example"),
    N_ ("Take the five persons and four items of the 1979 paper") },
  { NULL },
};

static const TailorSettingGroup supermatrix_settings = { N_ ("Supermatrix"), specs };

static const char *const side_keys[TAILOR_N_SIDES] = { "item", "person" };

static void
declare (TailorSettings *settings)
{
  tailor_settings_add_group (settings, &supermatrix_settings);
  tailor_job_find ("simulate")->declare (settings);
  /* The matrix shows TAILOR's counts, whichever method asked the questions. */
  tailor_settings_drop_condition (settings, "criterion");
  tailor_settings_drop_condition (settings, "route");
}

/* Settings that mean nothing without a run ask for one. */
static gboolean
asks_for_run (const TailorSettings *settings)
{
  return tailor_settings_get_flag (settings, "replay")
         || tailor_settings_get_flag (settings, "changes")
         || tailor_settings_is_given (settings, "round")
         || tailor_settings_is_given (settings, "method")
         || tailor_settings_is_given (settings, "length");
}

static TailorMatrixSource *
run_test (const TailorRequest *request,
          TailorResult *result,
          TailorContext *context,
          GError **error)
{
  const TailorDataset *input = tailor_request_get_input (request, 0);
  g_autoptr (TailorRequest) test =
      tailor_request_new (tailor_job_find (input != NULL ? "replay" : "simulate"));
  g_autoptr (TailorResult) outcome = NULL;
  const TailorRun *run;

  tailor_settings_merge (test->settings, request->settings);
  if (input != NULL)
    tailor_request_add_input (test, input);
  if (request->bank != NULL)
    test->bank = tailor_dataset_ref (request->bank);
  if ((outcome = tailor_request_run (test, context, error)) == NULL)
    return NULL;

  run = tailor_result_get_run (outcome);
  g_free (result->subject);
  result->subject = g_strdup (outcome->subject);

  return tailor_matrix_source_new_for_run (run->cohort, run->log);
}

static TailorMatrixSource *
find_source (const TailorRequest *request,
             TailorResult *result,
             TailorContext *context,
             GError **error)
{
  const TailorSettings *settings = request->settings;
  const TailorDataset *input = tailor_request_get_input (request, 0);
  TailorPassRule rule = tailor_rule_from_settings (settings);
  g_autoptr (TailorMatrixSource) example = NULL;

  if (!tailor_settings_get_flag (settings, "example"))
    return input == NULL || asks_for_run (settings)
               ? run_test (request, result, context, error)
               : tailor_matrix_source_new_for_answers (input->answers, rule);

  if (input != NULL || asks_for_run (settings))
    {
      g_set_error_literal (error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
                           _ ("The worked example is a single matrix of answers. It takes no file, "
                              "and no setting of a run."));
      return NULL;
    }

  example = tailor_lesson_new_source (TAILOR_ROUTE_SUPERMATRIX);
  if (!tailor_settings_is_given (settings, "route"))
    rule.route = example->rule.route;

  return tailor_matrix_source_new_for_answers (example->cohort->answers, rule);
}

static gboolean
read_options (const TailorSettings *settings,
              const TailorMatrixSource *source,
              TailorMatrixOptions *options,
              GError **error)
{
  const gsize n_rounds = tailor_matrix_source_get_n_rounds (source);

  *options = (TailorMatrixOptions){
    tailor_settings_is_given (settings, "round")
        ? (gsize) tailor_settings_get_integer (settings, "round")
        : n_rounds,
    tailor_settings_get_choice (settings, "stage"),
    tailor_settings_get_choice (settings, "sort"),
    tailor_settings_get_flag (settings, "changes"),
  };
  if (options->round <= n_rounds)
    return TRUE;

  g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
               _ ("There is no round %zu: the run ends with round %zu."), options->round, n_rounds);

  return FALSE;
}

static gboolean
find_element (const TailorSupermatrix *matrix,
              const char *text,
              TailorElement *found,
              GError **error)
{
  guint n_found = 0;

  for (TailorSide side = 0; side < TAILOR_N_SIDES; side++)
    {
      const gsize length = strlen (side_keys[side]);
      const gboolean prefixed = g_str_has_prefix (text, side_keys[side]) && text[length] == ':';

      for (TailorElement element = { side }; element.index < matrix->n[side]; element.index++)
        if (g_str_equal (tailor_supermatrix_get_label (matrix, element),
                         prefixed ? text + length + 1 : text))
          {
            *found = element;
            n_found++;
            break;
          }
    }

  if (n_found != 1)
    g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
                 n_found == 0 ? _ ("No person or item is called “%s”.")
                              : _ ("Both a person and an item are called “%s”. Put “person:” or "
                                   "“item:” in front."),
                 text);

  return n_found == 1;
}

static void
add_evidence (TailorResult *result,
              const char *name,
              const TailorEvidence *evidence,
              const TailorSupermatrix *matrix)
{
  const TailorColumn columns[] = {
    { side_keys[evidence->side], evidence->side == TAILOR_SIDE_ITEMS ? N_ ("Item") : N_ ("Person"),
      TAILOR_COLUMN_TEXT },
    { NULL },
  };
  TailorTable *table = tailor_table_new (name, evidence->heading, TAILOR_JSON_OBJECTS, columns);

  tailor_table_add_rows (table, evidence->indices->len);
  for (guint i = 0; i < evidence->indices->len; i++)
    tailor_table_set_text (
        table, i, 0, tailor_supermatrix_get_label (matrix, tailor_evidence_get (evidence, i)));
  tailor_result_add_table (result, table);
}

static gboolean
explain (TailorResult *result, const TailorSupermatrix *matrix, GError **error)
{
  g_autoptr (TailorExplanation) explanation = NULL;
  TailorCell cell;

  if (!find_element (matrix, tailor_settings_get_text (result->settings, "row"), &cell.row, error)
      || !find_element (matrix, tailor_settings_get_text (result->settings, "column"), &cell.column,
                        error))
    return FALSE;

  explanation = tailor_explanation_new (matrix, &cell);
  result->sentence = g_strdup (explanation->verdict);
  tailor_result_add_headline (result,
                              &(TailorColumn){ "cell.value", N_ ("Value"), TAILOR_COLUMN_NUMBER },
                              explanation->value.value);
  tailor_result_add_headline (result,
                              &(TailorColumn){ "cell.wins", N_ ("Wins"), TAILOR_COLUMN_NUMBER },
                              explanation->wins.indices->len);
  tailor_result_add_headline (result,
                              &(TailorColumn){ "cell.losses", N_ ("Losses"), TAILOR_COLUMN_NUMBER },
                              explanation->losses.indices->len);
  tailor_result_add_headline (result, &(TailorColumn){ "cell.z", "z", TAILOR_COLUMN_NUMBER, 2 },
                              explanation->z);
  tailor_result_add_headline (
      result, &(TailorColumn){ "cell.criterion", N_ ("Criterion"), TAILOR_COLUMN_NUMBER, 2 },
      explanation->criterion);
  add_evidence (result, "wins", &explanation->wins, matrix);
  add_evidence (result, "losses", &explanation->losses, matrix);

  return TRUE;
}

static void
add_totals (TailorResult *result, const TailorSupermatrix *matrix)
{
  static const TailorColumn columns[] = {
    { "round", N_ ("Round"), TAILOR_COLUMN_NUMBER },
    { "observed", N_ ("Observed"), TAILOR_COLUMN_NUMBER },
    { "contradicted", N_ ("Contradicted"), TAILOR_COLUMN_NUMBER },
    { "implied", N_ ("Implied"), TAILOR_COLUMN_NUMBER },
    { "wrongly_implied", N_ ("Wrongly implied"), TAILOR_COLUMN_NUMBER },
    { "open", N_ ("Open pairs"), TAILOR_COLUMN_NUMBER },
  };
  const TailorMatrixTotals *totals = &matrix->totals;
  const gboolean is_run = matrix->now->source->log != NULL;
  const double values[] = {
    is_run ? matrix->options.round : NAN, totals->observed, totals->contradicted, totals->implied,
    is_run ? totals->mistaken : NAN,      totals->open
  };

  for (gsize i = 0; i < G_N_ELEMENTS (columns); i++)
    tailor_result_add_value (result, &columns[i], values[i]);
}

static void
add_order (TailorResult *result, const TailorSupermatrix *matrix)
{
  const gboolean own_order = matrix->now->source->own_order;
  const TailorColumn columns[] = {
    { "id", N_ ("Label"), TAILOR_COLUMN_TEXT },
    { "kind", N_ ("Kind"), TAILOR_COLUMN_TEXT },
    { "score", own_order ? N_ ("Score") : N_ ("Net score"), TAILOR_COLUMN_NUMBER,
      own_order ? 2 : 0 },
    { NULL },
  };
  TailorTable *table =
      tailor_table_new ("order", _ ("Rows and columns"), TAILOR_JSON_OBJECTS, columns);

  tailor_table_add_rows (table, tailor_supermatrix_get_size (matrix));
  for (gsize row = 0; row < tailor_supermatrix_get_size (matrix); row++)
    {
      const TailorElement element = tailor_supermatrix_get_element (matrix, row);

      tailor_table_set_text (table, row, 0, tailor_supermatrix_get_label (matrix, element));
      tailor_table_set_text (table, row, 1, side_keys[element.side]);
      tailor_table_set_number (table, row, 2, matrix->now->scores[element.side][element.index]);
    }
  tailor_result_add_table (result, table);
}

static TailorResult *
run (const TailorRequest *request, TailorContext *context, GError **error)
{
  const gboolean has_cell = tailor_settings_is_given (request->settings, "row");
  g_autoptr (TailorResult) result = tailor_request_new_result (request);
  g_autoptr (TailorMatrixSource) source = NULL;
  TailorMatrixOptions options;

  if (has_cell != tailor_settings_is_given (request->settings, "column"))
    {
      g_set_error_literal (error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
                           _ ("To explain a cell, give both its row and its column."));
      tailor_error_offer (error, has_cell ? "column" : "row", NULL);
      return NULL;
    }
  if ((source = find_source (request, result, context, error)) == NULL
      || !read_options (request->settings, source, &options, error)
      || (result->detail = tailor_supermatrix_new (source, &options, NULL, context, error)) == NULL)
    return NULL;

  if (!has_cell)
    result->sentence = tailor_matrix_make_sentence (result->detail);
  else if (!explain (result, result->detail, error))
    return NULL;
  add_totals (result, result->detail);
  add_order (result, result->detail);
  tailor_result_add_figure (result, tailor_matrix_figure_new (result->detail, NULL));

  return g_steal_pointer (&result);
}

static gboolean
has_matrix (const TailorResult *result)
{
  return result->detail != NULL;
}

static gboolean
write_matrix (GOutputStream *stream, gconstpointer data, GCancellable *cancellable, GError **error)
{
  const TailorResult *result = data;

  return tailor_matrix_write_csv (result->detail, stream, cancellable, error);
}

static const TailorOutput outputs[] = {
  { "matrix", N_ ("The whole supermatrix as CSV"), "supermatrix.csv", has_matrix, write_matrix },
  { NULL },
};

static const TailorDetailClass detail_class = { (GDestroyNotify) tailor_supermatrix_unref };

const TailorJobClass tailor_supermatrix_job = {
  .name = "supermatrix",
  .title = N_ ("Supermatrix"),
  .summary = N_ ("Draw the supermatrix at any stage and round, or explain a cell"),
  .operands = "[FILE]",
  .max_inputs = 1,
  .input_kinds = TAILOR_DATASET_RESPONSES,
  .declare = declare,
  .run = run,
  .is_all_or_nothing = TRUE,
  .outputs = outputs,
  .detail = &detail_class,
};
