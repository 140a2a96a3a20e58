/* The values and the tables of an item analysis. */

#include <glib/gi18n.h>

#include "commands/data/tailor-inspect.h"
#include "core/tailor-statistics.h"
#include "data/tailor-steps.h"

static const char *const remarks[TAILOR_N_VERDICTS] = {
  [TAILOR_VERDICT_UNANSWERED] = N_ ("Not answered"),
  [TAILOR_VERDICT_FEW_ANSWERS] = N_ ("Few answers"),
  [TAILOR_VERDICT_ALL_RIGHT] = N_ ("Always right"),
  [TAILOR_VERDICT_ALL_WRONG] = N_ ("Always wrong"),
  [TAILOR_VERDICT_MISKEYED] = N_ ("Probably miskeyed"),
  [TAILOR_VERDICT_WEAK] = N_ ("Needs a look"),
};

static const TailorColumn set_column = { "linked_set", N_ ("Linked set"), TAILOR_COLUMN_NUMBER };

static void
add_values (TailorResult *result, const TailorAnswers *answers, const TailorItemAnalysis *analysis)
{
  const double n_cells = (double) answers->n_persons * answers->n_items;
  const gboolean has_points = answers->points != NULL;
  TailorMoments scores = { 0 };
  double n_errors = 0, n_pairs = 0;

  for (gsize i = 0; i < answers->n_persons; i++)
    {
      tailor_moments_add (&scores, analysis->person_right[i]);
      n_errors += analysis->person_errors[i];
      n_pairs += analysis->person_pairs[i];
    }

  const struct
  {
    TailorColumn column;
    double value;
    gboolean is_headline;
  } values[] = {
    { { "persons", N_ ("Persons"), TAILOR_COLUMN_NUMBER }, answers->n_persons, TRUE },
    { { "items", N_ ("Items"), TAILOR_COLUMN_NUMBER }, answers->n_items, TRUE },
    { { "share_missing", N_ ("Missing"), TAILOR_COLUMN_PERCENT, 1,
        N_ ("The share of cells with no answer") },
      1 - analysis->n_answers / n_cells,
      TRUE },
    { { "reliability", N_ ("Reliability"), TAILOR_COLUMN_NUMBER, 3,
        N_ ("Of the scores from the answers that each person gave; KR-20 or Cronbach’s alpha where "
            "none is missing") },
      analysis->model->reliability,
      TRUE },
    { { "loevinger_h", N_ ("Loevinger’s H"), TAILOR_COLUMN_NUMBER, 3,
        N_ ("1 for a perfect Guttman scale, 0 for unrelated items") },
      analysis->h,
      TRUE },
    { { "guttman_error_share", N_ ("Guttman errors"), TAILOR_COLUMN_PERCENT, 1,
        N_ ("Of the pairs of a right and a wrong answer by one person, the share where the harder "
            "item is the right one") },
      tailor_ratio (n_errors, n_pairs),
      TRUE },
    { { "guttman_errors", N_ ("Number of Guttman errors"), TAILOR_COLUMN_NUMBER }, n_errors },
    { { "mean_score", N_ ("Mean score"), TAILOR_COLUMN_NUMBER, 2 },
      tailor_moments_get_mean (&scores) },
    { { "score_sd", N_ ("Standard deviation of scores"), TAILOR_COLUMN_NUMBER, 2 },
      tailor_moments_get_sd (&scores) },
    { { "reliability_lower", N_ ("Reliability, lower limit"), TAILOR_COLUMN_NUMBER, 3 },
      analysis->model->reliability_lower },
    { { "reliability_upper", N_ ("Reliability, upper limit"), TAILOR_COLUMN_NUMBER, 3 },
      analysis->model->reliability_upper },
    { { "kr20", has_points ? N_ ("Cronbach’s alpha") : N_ ("KR-20"), TAILOR_COLUMN_NUMBER, 3 },
      analysis->kr20 },
    { { "kr20_answered",
        has_points ? N_ ("Alpha if everyone took every item")
                   : N_ ("KR-20 if everyone took every item"),
        TAILOR_COLUMN_NUMBER, 3,
        N_ ("What the whole test’s reliability would be, from each pair of items among those who "
            "answered both") },
      analysis->kr20_answered },
  };

  for (gsize v = 0; v < G_N_ELEMENTS (values); v++)
    if (values[v].is_headline)
      tailor_result_add_headline (result, &values[v].column, values[v].value);
    else
      tailor_result_add_value (result, &values[v].column, values[v].value);
}

/* Only where there are several. @sets has one for each row of @table. */
static void
add_set_column (TailorTable *table, const TailorBooklets *design, const guint32 *sets)
{
  gsize column;

  if (design->n_linked_sets <= 1)
    return;

  column = tailor_table_add_column (table, &set_column);
  for (gsize row = 0; row < tailor_table_get_n_rows (table); row++)
    if (sets[row] != TAILOR_UNPLACED)
      tailor_table_set_number (table, row, column, sets[row] + 1);
}

static void
add_adjusted_items (TailorTable *table, const TailorItemAnalysis *analysis)
{
  static const TailorColumn answered = { "answered", N_ ("Answered"), TAILOR_COLUMN_NUMBER };
  static const TailorColumn adjusted = {
    "adjusted_right", N_ ("Right, adjusted"), TAILOR_COLUMN_PERCENT, 1,
    N_ ("The share that would be right if all linked persons had answered the item")
  };
  gsize column;

  tailor_table_add_numbers (table, &answered, analysis->item_answered);
  column = tailor_table_add_column (table, &adjusted);
  for (gsize j = 0; j < tailor_table_get_n_rows (table); j++)
    tailor_table_set_number (
        table, j, column,
        CLAMP (analysis->model->easiness[j] / tailor_answers_get_full_points (analysis->answers, j),
               0, 1));
  add_set_column (table, analysis->design, analysis->design->set_of_item);
}

static void
add_adjusted_persons (TailorTable *table,
                      const TailorAnswers *answers,
                      const TailorItemAnalysis *analysis)
{
  static const TailorColumn adjusted = {
    "adjusted_score", N_ ("Adjusted score"), TAILOR_COLUMN_PERCENT, 1,
    N_ ("The share of all linked items that the person is expected to get right")
  };
  const TailorBooklets *design = analysis->design;
  g_autofree double *mean_easiness = g_new0 (double, design->n_linked_sets);
  g_autofree double *mean_full = g_new0 (double, design->n_linked_sets);
  const gsize column = tailor_table_add_column (table, &adjusted);

  for (gsize j = 0; j < answers->n_items; j++)
    {
      const guint32 set = design->set_of_item[j];

      if (set == TAILOR_UNPLACED)
        continue;
      mean_easiness[set] += analysis->model->easiness[j] / design->set_sizes[set].n_items;
      mean_full[set] +=
          (double) tailor_answers_get_full_points (answers, j) / design->set_sizes[set].n_items;
    }

  for (gsize i = 0; i < answers->n_persons; i++)
    if (design->set_of_person[i] != TAILOR_UNPLACED)
      {
        const double score =
            mean_easiness[design->set_of_person[i]]
            + tailor_score_model_get_level (analysis->model, i, analysis->person_answered[i]);

        tailor_table_set_number (table, i, column,
                                 CLAMP (score / mean_full[design->set_of_person[i]], 0, 1));
      }
  add_set_column (table, design, design->set_of_person);
}

static TailorTable *
make_item_table (const TailorAnswers *answers,
                 const TailorItemAnalysis *analysis,
                 const TailorItemVerdict *verdicts)
{
  static const TailorColumn alpha = { "alpha_without", N_ ("Alpha without"), TAILOR_COLUMN_NUMBER,
                                      3, N_ ("The test’s reliability without the item") };
  const TailorColumn columns[] = {
    { "item", N_ ("Item"), TAILOR_COLUMN_TEXT },
    { "proportion_right", answers->points != NULL ? N_ ("Points") : N_ ("Right"),
      TAILOR_COLUMN_PERCENT, 1,
      N_ ("The share of its full points, among those who answered the item") },
    { "item_rest", N_ ("Item–rest r"), TAILOR_COLUMN_NUMBER, 2,
      N_ ("The correlation with the score from the other answers") },
    { "loevinger_h", N_ ("H"), TAILOR_COLUMN_NUMBER, 2,
      N_ ("Loevinger’s H over the pairs that the item is in") },
    { "share_missing", N_ ("Missing"), TAILOR_COLUMN_PERCENT, 1 },
    { "remark", N_ ("Remark"), TAILOR_COLUMN_TEXT },
    { NULL },
  };
  TailorTable *table =
      tailor_table_new (TAILOR_INSPECT_ITEM_TABLE, _ ("Items"), TAILOR_JSON_OBJECTS, columns);

  tailor_table_add_rows (table, answers->n_items);
  tailor_table_set_labels (table, 0, answers->item_labels);
  tailor_table_set_numbers (table, 1, analysis->item_share);
  tailor_table_set_numbers (table, 2, analysis->item_rest);
  tailor_table_set_numbers (table, 3, analysis->item_h);
  for (gsize j = 0; j < answers->n_items; j++)
    {
      tailor_table_set_number (table, j, 4, 1 - analysis->item_answered[j] / answers->n_persons);
      if (verdicts[j] != TAILOR_VERDICT_SOUND)
        tailor_table_set_text (table, j, 5, _ (remarks[verdicts[j]]));
    }
  if (analysis->design->kind != TAILOR_DESIGN_COMPLETE)
    add_adjusted_items (table, analysis);
  tailor_table_add_numbers (table, &alpha, analysis->item_alpha);
  tailor_attributes_add_to_table (answers->item_attributes, table);

  return table;
}

static TailorTable *
make_person_table (const TailorAnswers *answers, const TailorItemAnalysis *analysis)
{
  static const TailorColumn columns[] = {
    { "person", N_ ("Person"), TAILOR_COLUMN_TEXT },
    { "score", N_ ("Score"), TAILOR_COLUMN_NUMBER },
    { "answered", N_ ("Answered"), TAILOR_COLUMN_NUMBER },
    { "guttman_errors", N_ ("Guttman errors"), TAILOR_COLUMN_NUMBER, 0,
      N_ ("Pairs of an easier item failed and a harder one passed") },
    { "guttman_error_share", N_ ("Error share"), TAILOR_COLUMN_PERCENT, 1,
      N_ ("The errors, of the most that this score allows") },
    { NULL },
  };
  TailorTable *table =
      tailor_table_new ("person_statistics", _ ("Persons"), TAILOR_JSON_NONE, columns);

  tailor_table_add_rows (table, answers->n_persons);
  tailor_table_set_labels (table, 0, answers->person_labels);
  tailor_table_set_numbers (table, 1, analysis->person_right);
  tailor_table_set_numbers (table, 2, analysis->person_answered);
  tailor_table_set_numbers (table, 3, analysis->person_errors);
  for (gsize i = 0; i < answers->n_persons; i++)
    tailor_table_set_number (table, i, 4,
                             tailor_ratio (analysis->person_errors[i], analysis->person_pairs[i]));
  if (analysis->design->kind != TAILOR_DESIGN_COMPLETE)
    add_adjusted_persons (table, answers, analysis);
  tailor_attributes_add_to_table (answers->person_variables, table);

  return table;
}

/* The distribution of the scores, up to the most that anybody could have got. */
static void
add_scores (TailorResult *result, const TailorAnswers *answers, const TailorItemAnalysis *analysis)
{
  g_autoptr (TailorSteps) steps = tailor_steps_new (answers);
  const gsize full_score = steps != NULL ? steps->n_steps : answers->n_items;
  g_autofree double *counts = g_new0 (double, full_score + 1);
  gsize top_score = analysis->design->kind == TAILOR_DESIGN_COMPLETE ? full_score : 0;

  for (gsize i = 0; i < answers->n_persons; i++)
    {
      counts[(gsize) analysis->person_right[i]]++;
      top_score = MAX (top_score, (gsize) analysis->person_possible[i]);
    }
  tailor_inspect_add_scores (result, counts, top_score);
}

gboolean
tailor_inspect_responses (TailorResult *result,
                          const TailorAnswers *answers,
                          TailorContext *context,
                          GError **error)
{
  g_autoptr (TailorItemAnalysis) analysis = tailor_item_analysis_new (answers, context, error);
  g_autofree TailorItemVerdict *verdicts = NULL;

  if (analysis == NULL)
    return FALSE;

  verdicts = tailor_judge_items (analysis);
  add_values (result, answers, analysis);
  tailor_inspect_add_words (result, answers, analysis, verdicts);
  tailor_result_add_table (result, make_item_table (answers, analysis, verdicts));
  tailor_result_add_table (result, make_person_table (answers, analysis));
  add_scores (result, answers, analysis);
  tailor_inspect_add_item_figure (result, answers, analysis, verdicts);
  tailor_inspect_add_design (result, answers, analysis);

  return TRUE;
}
