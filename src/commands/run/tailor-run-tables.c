#include "commands/run/tailor-run-tables.h"

#include <glib/gi18n.h>

#include "commands/run/tailor-run-decisions.h"
#include "core/tailor-statistics.h"
#include "simulation/tailor-full-score.h"

static TailorMethodTraits
get_traits (const TailorRun *run)
{
  return tailor_method_get_traits (tailor_log_get_settings (run->log));
}

const char *
tailor_run_get_score_title (const TailorRun *run)
{
  return _ (tailor_run_get_method (run)->style.score_title);
}

gboolean
tailor_run_is_split (const TailorRun *run)
{
  return tailor_cohort_is_unlinked (run->cohort)
         && !tailor_method_is_on_bank (tailor_log_get_settings (run->log));
}

static guint
get_score_digits (const TailorRun *run)
{
  return tailor_run_get_method (run)->style.score_digits;
}

static void
add_sets (TailorTable *table, TailorSets sets, const char *list_key)
{
  const gsize column = tailor_table_add_column (
      table, &(TailorColumn){ "set", N_ ("Linked set"), TAILOR_COLUMN_NUMBER, 0,
                              N_ ("Scores can be compared within a set only"), list_key });

  for (gsize row = 0; row < tailor_table_get_n_rows (table); row++)
    if (sets.set_of[row] != TAILOR_UNPLACED)
      tailor_table_set_number (table, row, column, sets.set_of[row] + 1);
}

/* A row for each label, with its score and its rank among its own kind in its linked set. */
static TailorTable *
new_ranking (const char *name,
             const char *title,
             const TailorColumn *label_column,
             TailorLabels *labels,
             const TailorColumn *score_column,
             const double *scores,
             TailorSets sets,
             const char *sets_key)
{
  const gsize n = tailor_labels_get_length (labels);
  TailorTable *table = tailor_table_new (name, title, TAILOR_JSON_LISTS, NULL);
  g_autofree double *ranks = g_new (double, n);

  tailor_table_add_rows (table, n);
  tailor_table_set_labels (table, tailor_table_add_column (table, label_column), labels);
  if (sets.set_of != NULL)
    add_sets (table, sets, sets_key);
  tailor_table_add_numbers (table, score_column, scores);
  tailor_sets_rank (sets, scores, n, ranks);
  tailor_table_add_numbers (
      table,
      &(TailorColumn){ "rank", sets.set_of != NULL ? N_ ("Rank in the set") : N_ ("Rank"),
                       TAILOR_COLUMN_NUMBER, 0,
                       N_ ("From 1 for the lowest score; ties share their mean") },
      ranks);

  return table;
}

static void
add_stops (TailorTable *table, const TailorOutcome *outcome)
{
  static const TailorChoice reasons[] = {
    { "settled", N_ ("All settled"), TAILOR_STOP_SETTLED },
    { "length", N_ ("Length"), TAILOR_STOP_LENGTH },
    { "precision", N_ ("Precision"), TAILOR_STOP_PRECISION },
    { "no-items", N_ ("No items left"), TAILOR_STOP_NO_ITEMS },
    { "decided", N_ ("Decision"), TAILOR_STOP_DECIDED },
    { NULL },
  };
  g_autoptr (TailorLabels) stops = tailor_labels_new ();

  for (gsize i = 0; i < outcome->seen->n_persons; i++)
    tailor_labels_append (stops, tailor_choices_find (reasons, outcome->estimates.stops[i])->name,
                          -1);
  tailor_table_set_labels (
      table,
      tailor_table_add_column (
          table, &(TailorColumn){ "stop", N_ ("Stopped by"), TAILOR_COLUMN_TEXT, 0,
                                  N_ ("No pair was open, the length or the precision was reached, "
                                      "the decision was sure enough, or no items were left"),
                                  "person_stops", reasons }),
      stops);
}

static void
add_full_scores (TailorTable *table, const TailorRun *run)
{
  g_autofree double *shares = g_new (double, run->cohort->answers->n_persons);

  tailor_full_score_get_shares (run->cohort->answers, shares);
  tailor_table_add_numbers (
      table,
      &(TailorColumn){ "full_score", N_ ("Full test"), TAILOR_COLUMN_PERCENT, 0,
                       N_ ("The share of the points that all the person’s answers earned") },
      shares);
  if (run->cohort->positions != NULL)
    tailor_table_add_numbers (
        table,
        &(TailorColumn){
            "full_ability", N_ ("Ability on all answers"), TAILOR_COLUMN_NUMBER, 2,
            N_ ("Under the Rasch model, which allows for the difficulty of the person’s items") },
        run->positions);
}

/* Unless the method gives nobody one. */
static void
add_whole_scores (TailorTable *table, const TailorOutcome *outcome)
{
  gboolean is_given = FALSE;

  for (gsize i = 0; i < outcome->seen->n_persons && !is_given; i++)
    is_given = !isnan (outcome->estimates.whole_scores[i]);
  if (!is_given)
    return;

  tailor_table_add_numbers (
      table,
      &(TailorColumn){
          "whole_score", N_ ("Expected whole score"), TAILOR_COLUMN_NUMBER, 1,
          N_ ("The points earned, and those expected on the items that were not asked"),
          "person_whole_scores" },
      outcome->estimates.whole_scores);
  tailor_table_add_numbers (table,
                            &(TailorColumn){ "whole_se", N_ ("SE"), TAILOR_COLUMN_NUMBER, 1,
                                             N_ ("The standard error of the expected whole score"),
                                             "person_whole_errors" },
                            outcome->estimates.whole_errors);
}

TailorTable *
tailor_run_persons_table (const TailorRun *run,
                          const TailorOutcome *outcome,
                          const TailorWholeTest *whole)
{
  const gsize n = outcome->seen->n_persons;
  TailorTable *table = new_ranking (
      "persons", _ ("Persons"),
      &(TailorColumn){ "person", N_ ("Person"), TAILOR_COLUMN_TEXT, .list_key = "person_labels" },
      run->cohort->answers->person_labels,
      &(TailorColumn){ "score", N_ ("Score"), TAILOR_COLUMN_NUMBER, get_score_digits (run),
                       N_ ("Higher is abler"), "person_scores" },
      run->final_scores,
      tailor_run_is_split (run) ? tailor_sets_of_persons (run->cohort) : (TailorSets){ 0 },
      "person_sets");
  g_autofree double *values = g_new (double, n);

  if (get_traits (run) & TAILOR_METHOD_ESTIMATES_ABILITY)
    {
      tailor_table_add_numbers (table,
                                &(TailorColumn){ "se", N_ ("Standard error"), TAILOR_COLUMN_NUMBER,
                                                 2, NULL, "person_errors" },
                                outcome->estimates.person_errors);
      for (gsize i = 0; i < n; i++)
        values[i] = outcome->estimates.extreme[i];
      tailor_table_add_numbers (
          table,
          &(TailorColumn){ "extreme", N_ ("Extreme"), TAILOR_COLUMN_FLAG, 0,
                           N_ ("All answers were alike, so that the score is only a bound"),
                           "person_extreme" },
          values);
    }
  add_whole_scores (table, outcome);
  if (whole != NULL)
    tailor_run_add_decision_columns (table, outcome, whole);
  for (gsize i = 0; i < n; i++)
    values[i] = outcome->n_asked[i];
  tailor_table_add_numbers (
      table,
      &(TailorColumn){ "asked", N_ ("Asked"), TAILOR_COLUMN_NUMBER, 0, NULL, "person_lengths" },
      values);
  for (gsize i = 0; i < n; i++)
    values[i] = tailor_answers_count_right (outcome->seen, i);
  tailor_table_add_numbers (
      table, &(TailorColumn){ "right", N_ ("Answered right"), TAILOR_COLUMN_NUMBER }, values);
  if (run->cohort->answers->full_points != NULL)
    {
      for (gsize i = 0; i < n; i++)
        values[i] = tailor_full_score_count (outcome->seen, i).earned;
      tailor_table_add_numbers (table,
                                &(TailorColumn){ "points", N_ ("Points"), TAILOR_COLUMN_NUMBER,
                                                 .list_key = "person_points" },
                                values);
    }
  add_stops (table, outcome);

  if (run->cohort->abilities != NULL)
    tailor_table_add_numbers (table,
                              &(TailorColumn){ "true_ability", N_ ("True ability"),
                                               TAILOR_COLUMN_NUMBER, 2, NULL, "true_abilities" },
                              run->positions);
  else
    add_full_scores (table, run);
  tailor_attributes_add_to_table (run->cohort->answers->person_variables, table);

  return table;
}

static void
add_parameters (TailorTable *table, const TailorBank *bank)
{
  static const TailorColumn columns[] = {
    { "a", "a", TAILOR_COLUMN_NUMBER, 2, N_ ("The learned slope, with D = 1"), "item_a" },
    { "b", "b", TAILOR_COLUMN_NUMBER, 2, N_ ("The learned difficulty"), "item_b" },
    { "c", "c", TAILOR_COLUMN_NUMBER, 2, N_ ("The learned chance of guessing"), "item_c" },
  };

  for (gsize k = 0; k < G_N_ELEMENTS (columns); k++)
    {
      const gsize column = tailor_table_add_column (table, &columns[k]);

      for (gsize j = 0; j < bank->n_items; j++)
        tailor_table_set_number (
            table, j, column,
            ((const double[]){ bank->items[j].a, bank->items[j].b, bank->items[j].c })[k]);
    }
}

static void
add_full_difficulties (TailorTable *table, const TailorRun *run)
{
  const TailorAnswers *answers = run->cohort->answers;
  g_autoptr (TailorCohort) plain = tailor_cohort_new_real (answers);
  g_autofree double *shares = g_new (double, answers->n_persons + answers->n_items);

  tailor_cohort_get_positions (plain, shares);
  tailor_table_add_numbers (
      table,
      &(TailorColumn){
          "share_wrong", answers->points != NULL ? N_ ("Points lost") : N_ ("Failed by"),
          TAILOR_COLUMN_PERCENT, 0, N_ ("The share of the points that all its answers lost") },
      shares + answers->n_persons);
  if (run->cohort->positions != NULL)
    tailor_table_add_numbers (
        table,
        &(TailorColumn){
            "full_difficulty", N_ ("Difficulty on all answers"), TAILOR_COLUMN_NUMBER, 2,
            N_ ("Under the Rasch model, which allows for the ability of those who answered it") },
        run->positions + run->cohort->answers->n_persons);
}

TailorTable *
tailor_run_items_table (const TailorRun *run, const TailorOutcome *outcome)
{
  const gsize n_persons = outcome->seen->n_persons, n = outcome->seen->n_items;
  TailorTable *table = new_ranking (
      "items", _ ("Items"),
      &(TailorColumn){ "item", N_ ("Item"), TAILOR_COLUMN_TEXT, .list_key = "item_labels" },
      run->cohort->answers->item_labels,
      &(TailorColumn){ "score", N_ ("Score"), TAILOR_COLUMN_NUMBER, get_score_digits (run),
                       N_ ("Higher is harder"), "item_scores" },
      run->final_scores + n_persons,
      tailor_run_is_split (run) ? tailor_sets_of_items (run->cohort) : (TailorSets){ 0 },
      "item_sets");
  g_autofree double *exposure = g_new (double, n);

  tailor_outcome_get_exposure (outcome, exposure);
  tailor_table_add_numbers (table,
                            &(TailorColumn){ "exposure", N_ ("Exposure"), TAILOR_COLUMN_PERCENT, 0,
                                             N_ ("The share of persons who were asked it"),
                                             "item_exposure" },
                            exposure);
  if (run->learned_bank != NULL)
    add_parameters (table, run->learned_bank);

  if (run->cohort->abilities != NULL)
    tailor_table_add_numbers (
        table,
        &(TailorColumn){ "true_position", N_ ("True position"), TAILOR_COLUMN_NUMBER, 2,
                         N_ ("The ability at which it is passed half the time"), "true_positions" },
        run->positions + n_persons);
  else
    add_full_difficulties (table, run);
  tailor_attributes_add_to_table (run->cohort->answers->item_attributes, table);

  return table;
}

TailorTable *
tailor_run_fill_table (const TailorRun *run)
{
  const TailorColumn columns[] = { *tailor_measure_column (TAILOR_MEASURE_RESPONSES_PER_PERSON,
                                                           FALSE),
                                   *tailor_measure_column (TAILOR_MEASURE_FILL, FALSE),
                                   { NULL } };
  const TailorAnswers *answers = run->cohort->answers;
  TailorTable *table = tailor_table_new ("fill", _ ("Fill by round"), TAILOR_JSON_ARRAYS, columns);

  tailor_table_add_rows (table, tailor_log_get_n_rounds (run->log) + 1);
  for (gsize r = 0; r < tailor_table_get_n_rows (table); r++)
    {
      const TailorRound *round = tailor_log_get_round (run->log, r);

      tailor_table_set_number (table, r, 0,
                               (double) round->n_responses_so_far / answers->n_persons);
      tailor_table_set_number (
          table, r, 1, (double) round->scores.n_filled / (answers->n_persons * answers->n_items));
    }

  return table;
}

TailorTable *
tailor_run_round_values (const TailorRun *run, gsize round)
{
  const TailorAnswers *answers = run->cohort->answers;
  const gsize n = answers->n_persons + answers->n_items,
              shown = MIN (round, tailor_log_get_n_rounds (run->log));
  const gboolean real = run->cohort->abilities == NULL;
  const TailorRound *now = tailor_log_get_round (run->log, shown);
  TailorTable *table = tailor_table_new ("round", _ ("This round"), TAILOR_JSON_OBJECTS, NULL);
  g_autofree double *scores = g_new (double, n);
  g_autofree double *judged = g_new (double, n);
  gsize n_judged = 0;

  tailor_cohort_get_judged_positions (run->cohort, judged);
  for (gsize i = 0; i < answers->n_persons; i++)
    n_judged += !isnan (judged[i]);
  tailor_run_get_scores (run, shown, scores);
  tailor_table_add_rows (table, 1);
  tailor_table_add_numbers (table,
                            tailor_measure_column (TAILOR_MEASURE_RESPONSES_PER_PERSON, real),
                            &(double){ tailor_ratio (now->n_responses_so_far, n_judged) });
  tailor_table_add_numbers (
      table, tailor_measure_column (TAILOR_MEASURE_SHARE_ASKED, real),
      &(double){ (double) now->n_responses_so_far / tailor_answers_count (answers) });
  tailor_table_add_numbers (
      table, tailor_measure_column (TAILOR_MEASURE_FILL, real),
      &(double){ (double) now->scores.n_filled / (answers->n_persons * answers->n_items) });
  if (!real)
    tailor_table_add_numbers (table, tailor_measure_column (TAILOR_MEASURE_TAU_B, real),
                              &(double){ tailor_tau_b (run->positions, scores, n) });
  tailor_table_add_numbers (
      table, tailor_measure_column (TAILOR_MEASURE_PERSON_VALIDITY, real),
      &(double){ run->is_unjudged ? NAN
                                  : tailor_sets_correlate (tailor_sets_of_persons (run->cohort),
                                                           judged, scores, answers->n_persons) });

  return table;
}

static char *
describe_answer (const TailorAnswers *answers, const TailorResponse *response)
{
  const guint full_points = tailor_answers_get_full_points (answers, response->item);

  if (full_points > 1)
    /* Translators: the points that an answer earned, such as “1 of 2”. */
    return g_strdup_printf (C_ ("points", "%u of %u"), response->points, full_points);

  return g_strdup (response->answer == TAILOR_RIGHT ? C_ ("answer", "right")
                                                    : C_ ("answer", "wrong"));
}

TailorTable *
tailor_run_audit_trail (const TailorRun *run, gsize person, gsize round)
{
  const TailorAnswers *answers = run->cohort->answers;
  const guint digits = get_score_digits (run);
  const gboolean has_errors = (get_traits (run) & TAILOR_METHOD_ESTIMATES_ABILITY) != 0;
  const TailorColumn columns[] = {
    { "round", N_ ("Round"), TAILOR_COLUMN_NUMBER },
    { "item", N_ ("Item"), TAILOR_COLUMN_TEXT },
    { "answer", N_ ("Answer"), TAILOR_COLUMN_TEXT },
    { "item_score", N_ ("Item’s score"), TAILOR_COLUMN_NUMBER, digits, N_ ("When it was chosen") },
    { "score_before", N_ ("Before"), TAILOR_COLUMN_NUMBER, digits,
      N_ ("The person’s score before the answer") },
    { "score_after", N_ ("After"), TAILOR_COLUMN_NUMBER, digits,
      N_ ("The person’s score after the answer") },
    { has_errors ? "se" : NULL, N_ ("SE"), TAILOR_COLUMN_NUMBER, 2, N_ ("Standard error") },
    { NULL },
  };
  g_autofree char *title =
      g_strdup_printf (_ ("Audit trail of %s"), tailor_labels_get (answers->person_labels, person));
  TailorTable *table = tailor_table_new ("audit", title, TAILOR_JSON_OBJECTS, columns);

  for (gsize r = 1; r <= MIN (round, tailor_log_get_n_rounds (run->log)); r++)
    {
      const TailorRoundScores *before = &tailor_log_get_round (run->log, r - 1)->scores;
      const TailorRound *now = tailor_log_get_round (run->log, r);
      const TailorResponse *last = tailor_round_find (now, person), *response = last;
      double score = before->person_scores[person];

      /* One who arrives alone gives all their answers within one round. */
      while (last != NULL && response > now->responses && response[-1].person == person)
        response--;
      for (; last != NULL && response <= last; response++)
        {
          const TailorStanding after = tailor_round_get_standing (now, response - now->responses);
          const gsize row = tailor_table_add_rows (table, 1);
          g_autofree char *answer = describe_answer (answers, response);

          tailor_table_set_number (table, row, 0, r);
          tailor_table_set_text (table, row, 1,
                                 tailor_labels_get (answers->item_labels, response->item));
          tailor_table_set_text (table, row, 2, answer);
          tailor_table_set_number (table, row, 3, before->item_scores[response->item]);
          tailor_table_set_number (table, row, 4, score);
          tailor_table_set_number (table, row, 5, after.score);
          if (has_errors)
            tailor_table_set_number (table, row, 6, after.error);
          score = after.score;
        }
    }

  return table;
}
