#include <glib/gi18n.h>

#include "commands/score/tailor-score.h"

static const TailorColumn pass_column = { "pass", N_ ("Pass"), TAILOR_COLUMN_FLAG,
                                          .list_key = "person_decisions" };

/* Adds the columns of @abilities and @errors, each with a value for each row, on both scales. */
static void
add_estimates (TailorTable *table,
               const TailorScoring *scoring,
               const double *abilities,
               const double *errors)
{
  const gboolean is_whole = scoring->scale.kind == TAILOR_SCALE_STANINE || scoring->scale.sd >= 10;
  const gsize scaled = tailor_table_add_column (
      table, &(TailorColumn){ "scaled", N_ ("Scaled score"), TAILOR_COLUMN_NUMBER, is_whole ? 0 : 2,
                              .list_key = "person_scaled_scores" });
  const gsize scaled_error = tailor_table_add_column (
      table,
      &(TailorColumn){ "scaled_error", N_ ("Its error"), TAILOR_COLUMN_NUMBER, is_whole ? 1 : 2,
                       N_ ("The standard error, in points of the scale") });

  for (gsize row = 0; row < tailor_table_get_n_rows (table); row++)
    {
      tailor_table_set_number (table, row, scaled,
                               tailor_scoring_to_scale (scoring, abilities[row]));
      tailor_table_set_number (table, row, scaled_error,
                               tailor_scoring_get_unit (scoring) * errors[row]);
    }
  tailor_table_add_numbers (table,
                            &(TailorColumn){ "ability", N_ ("Ability"), TAILOR_COLUMN_NUMBER, 3,
                                             .list_key = "person_scores" },
                            abilities);
  tailor_table_add_numbers (table,
                            &(TailorColumn){ "error", N_ ("Standard error"), TAILOR_COLUMN_NUMBER,
                                             3, .list_key = "person_errors" },
                            errors);
}

static gsize
add_percentile_column (TailorTable *table)
{
  return tailor_table_add_column (
      table, &(TailorColumn){ "percentile", N_ ("Percentile"), TAILOR_COLUMN_NUMBER, 1,
                              N_ ("The share of the reference population that scores lower, with "
                                  "half of those who score the same"),
                              "person_percentiles" });
}

static TailorTable *
tabulate_persons (const TailorScoring *scoring)
{
  static const TailorColumn columns[] = {
    { "name", N_ ("Person"), TAILOR_COLUMN_TEXT },
    { "raw_score", N_ ("Raw score"), TAILOR_COLUMN_NUMBER, .list_key = "person_raw_scores" },
    { NULL },
  };
  const TailorAnswers *answers = scoring->answers;
  TailorTable *table = tailor_table_new ("persons", _ ("Persons"), TAILOR_JSON_LISTS, columns);
  gsize column;

  tailor_table_add_rows (table, answers->n_persons);
  tailor_table_set_labels (table, 0, answers->person_labels);
  tailor_table_set_numbers (table, 1, scoring->raw_scores);
  if (!isnan (scoring->cut))
    {
      column = tailor_table_add_column (table, &pass_column);
      for (gsize i = 0; i < answers->n_persons; i++)
        tailor_table_set_number (table, i, column, tailor_scoring_decide (scoring, i));
    }
  add_estimates (table, scoring, scoring->abilities, scoring->errors);
  column = add_percentile_column (table);
  for (gsize i = 0; i < answers->n_persons; i++)
    tailor_table_set_number (
        table, i, column,
        tailor_conversion_find_percentile (scoring->conversion, scoring->abilities[i]));
  if (scoring->n_complete < scoring->n_scored)
    {
      tailor_table_add_numbers (
          table, &(TailorColumn){ "n_answers", N_ ("Answers"), TAILOR_COLUMN_NUMBER },
          scoring->n_answers);
      tailor_table_add_numbers (
          table,
          &(TailorColumn){
              "whole_score", N_ ("Whole score"), TAILOR_COLUMN_NUMBER, 1,
              N_ ("The raw score, plus the points to be expected on the items without an answer"),
              "person_whole_scores" },
          scoring->whole_scores);
    }
  tailor_attributes_add_to_table (answers->person_variables, table);

  return table;
}

static void
add_group_columns (TailorTable *table, const TailorScoring *scoring)
{
  double below = 0;
  gsize column;

  tailor_table_add_numbers (
      table,
      &(TailorColumn){ "n_persons", N_ ("Persons"), TAILOR_COLUMN_NUMBER, 0,
                       N_ ("Those who have this score and answered every item") },
      scoring->counts);
  column = tailor_table_add_column (
      table, &(TailorColumn){ "group_percentile", N_ ("Percentile here"), TAILOR_COLUMN_NUMBER, 1,
                              N_ ("Among the persons who answered every item") });
  for (gsize score = 0; score <= scoring->conversion->top_score; below += scoring->counts[score++])
    tailor_table_set_number (table, score, column,
                             100 * (below + scoring->counts[score] / 2) / scoring->n_complete);
}

static TailorTable *
tabulate_conversion (const TailorScoring *scoring)
{
  static const TailorColumn columns[] = { { "score", N_ ("Raw score"), TAILOR_COLUMN_NUMBER },
                                          { NULL } };
  const TailorConversion *conversion = scoring->conversion;
  TailorTable *table =
      tailor_table_new ("conversion", _ ("Conversion table"), TAILOR_JSON_OBJECTS, columns);

  if (!isnan (scoring->cut))
    tailor_table_add_column (table, &pass_column);
  tailor_table_add_rows (table, conversion->top_score + 1);
  for (gsize score = 0; score <= conversion->top_score; score++)
    {
      tailor_table_set_number (table, score, 0, score);
      if (!isnan (scoring->cut))
        tailor_table_set_number (table, score, 1, score >= scoring->cut);
    }
  add_estimates (table, scoring, conversion->abilities, conversion->errors);
  tailor_table_set_numbers (table, add_percentile_column (table), conversion->percentiles);
  if (scoring->n_complete > 0)
    add_group_columns (table, scoring);

  return table;
}

void
tailor_score_add_tables (TailorResult *result, const TailorScoring *scoring)
{
  tailor_result_add_table (result, tabulate_persons (scoring));
  tailor_result_add_table (result, tabulate_conversion (scoring));
}
