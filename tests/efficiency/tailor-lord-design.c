#include "tailor-lord-design.h"

#include "core/tailor-statistics.h"
#include "forms/efficiency/tailor-subset.h"
#include "forms/tailor-information.h"
#include "forms/tailor-scores.h"

#define POPULATION 20000

/* Takes over @answers. */
TailorDataset *
tailor_test_responses (TailorAnswers *answers)
{
  TailorDataset *dataset = tailor_dataset_new (TAILOR_DATASET_RESPONSES, "responses");

  dataset->answers = answers;

  return dataset;
}

static void
find_truth (TailorLordDesign *self, guint32 *const *items, gsize n_items)
{
  g_autofree double *abilities = g_new (double, POPULATION);
  g_autofree guint32 *order = g_new (guint32, POPULATION);
  TailorRandom random;

  tailor_random_init (&random, &(TailorSeed){ 0 }, TAILOR_PURPOSE_TEST, 0);
  for (gsize i = 0; i < POPULATION; i++)
    abilities[i] = tailor_distribution_draw (&self->cohort->simulation.ability, &random);
  tailor_order (abilities, POPULATION, order);

  for (gsize i = 0; i < TAILOR_PERCENTILES; i++)
    {
      const double theta = abilities[order[(i + 1) * POPULATION / 100]];

      self->truth[i] = log (
          tailor_information_at (self->cohort->bank, items[TAILOR_Y], n_items, theta).number_right
          / tailor_information_at (self->cohort->bank, items[TAILOR_X], n_items, theta)
                .number_right);
    }
}

TailorLordDesign *
tailor_lord_design_new (const char *assignments, guint64 seed)
{
  g_autofree char *all = g_strconcat (
      "model=3pl persons=1805 items=90 discrimination=1.53 difficulty-sd=1.2 guessing=0.18 ",
      assignments, NULL);
  TailorLordDesign *self = g_new0 (TailorLordDesign, 1);
  guint32 *items[TAILOR_SIDES];
  TailorMoments difficulty = { 0 };
  const TailorBank *bank;

  self->cohort = tailor_test_simulate (g_strstrip (all), seed);
  bank = self->cohort->bank;
  for (gsize j = 0; j < bank->n_items; j++)
    tailor_moments_add (&difficulty, bank->items[j].b);

  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    {
      const TailorSubset subset = { side == TAILOR_Y ? TAILOR_SUBSET_EVEN : TAILOR_SUBSET_NEAREST,
                                    bank->n_items / 2, difficulty.mean };

      items[side] = tailor_subset_choose (&subset, bank->n_items, bank, &(TailorSeed){ 0 });
      self->responses[side] = tailor_test_responses (
          tailor_answers_select (self->cohort->answers, NULL, 0, items[side], subset.n_items));
    }
  find_truth (self, items, bank->n_items / 2);
  g_free (items[TAILOR_Y]);
  g_free (items[TAILOR_X]);

  return self;
}

void
tailor_lord_design_free (TailorLordDesign *self)
{
  tailor_cohort_unref (self->cohort);
  tailor_dataset_unref (self->responses[TAILOR_Y]);
  tailor_dataset_unref (self->responses[TAILOR_X]);
  g_free (self);
}

TailorDataset *
tailor_test_score_table (const TailorDataset *responses, double *kr20)
{
  const TailorAnswers *answers = responses->answers;
  TailorDataset *table = tailor_dataset_new (TAILOR_DATASET_SCORES, "scores");
  g_autoptr (TailorScores) scores = tailor_scores_new (answers->n_items);
  g_autofree guint32 *items = g_new (guint32, answers->n_items);
  g_autofree double *weights = g_new (double, answers->n_persons);

  for (gsize j = 0; j < answers->n_items; j++)
    items[j] = j;
  for (gsize i = 0; i < answers->n_persons; i++)
    weights[i] = 1;
  tailor_scores_add_answers (scores, answers, items, weights);

  *kr20 = tailor_scores_get_kr20 (scores);
  table->top_score = answers->n_items;
  table->score_counts = g_steal_pointer (&scores->counts);

  return table;
}

TailorResult *
tailor_test_efficiency (const TailorDataset *y,
                        const TailorDataset *x,
                        const char *assignments,
                        TailorContext *context,
                        GError **error)
{
  g_autoptr (TailorRequest) request = tailor_request_new (tailor_job_find ("efficiency"));

  tailor_test_set (request->settings, assignments);
  if (y != NULL)
    tailor_request_add_input (request, y);
  if (x != NULL)
    tailor_request_add_input (request, x);

  return tailor_request_run (request, context, error);
}

void
tailor_test_get_logs (const TailorResult *result, const char *key, double *logs)
{
  const TailorTable *curve = tailor_result_find_table (result, "curve");
  const gssize column = tailor_table_find_column (curve, key);

  g_assert_cmpint (column, >=, 0);
  for (gsize i = 0; i < TAILOR_PERCENTILES; i++)
    logs[i] = log (tailor_table_get_number (curve, i, column));
}

double
tailor_test_get_curve_error (const TailorResult *result, const double *truth)
{
  double logs[TAILOR_PERCENTILES];

  tailor_test_get_logs (result, "re", logs);

  return tailor_curve_distance (logs, truth);
}

double
tailor_test_get_coverage (const TailorResult *result, const double *truth)
{
  double lower[TAILOR_PERCENTILES], upper[TAILOR_PERCENTILES], inside[TAILOR_PERCENTILES];

  tailor_test_get_logs (result, "lower", lower);
  tailor_test_get_logs (result, "upper", upper);
  for (gsize i = 0; i < TAILOR_PERCENTILES; i++)
    inside[i] = isnan (lower[i]) ? NAN : (double) (lower[i] <= truth[i] && truth[i] <= upper[i]);

  return tailor_curve_central_mean (inside);
}
