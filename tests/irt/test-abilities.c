#include "core/tailor-statistics.h"
#include "irt/abilities/tailor-abilities.h"
#include "irt/abilities/tailor-propagation.h"
#include "irt/tailor-axes.h"
#include "irt/tailor-posterior.h"
#include "tailor-testing.h"

static TailorAbilities *
learn (const TailorAnswers *answers, const TailorAbilitiesOptions *options, TailorContext *context)
{
  g_autoptr (TailorCalibration) one = tailor_calibrate (
      answers, &(TailorCalibrationOptions){ .rough = TRUE, .weights = options->weights }, NULL,
      NULL);

  return tailor_abilities_learn (answers, one, options, context, NULL);
}

/* The approximate posteriors and likelihood are close to sums over a fine grid, for every model. */
static void
test_against_a_grid (void)
{
  static const char *const models[] = { "2pl", "4pl", "grm", "gpcm partial-share=0.5",
                                        "gpcm categories=6 missing-share=0.85" };
  enum
  {
    SIDE = 31,
    N_POINTS = SIDE * SIDE,
    N = 100
  };
  double points[N_POINTS][2], weights[N_POINTS], posterior[N_POINTS], scores[N], errors[N];
  const TailorQuadrature grid = { N_POINTS, 2, points[0], weights };
  guint32 persons[N];

  for (int q = 0; q < N_POINTS; q++)
    {
      const int row = q / SIDE - SIDE / 2, column = q % SIDE - SIDE / 2;

      points[q][0] = 0.3 * row;
      points[q][1] = 0.3 * column;
      weights[q] = 0.09 * exp (-0.045 * (row * row + column * column)) / (2 * G_PI);
    }
  for (gsize m = 0; m < G_N_ELEMENTS (models); m++)
    {
      g_autofree char *design =
          g_strconcat ("persons=100 items=20 areas=2 missing-share=0.2 model=", models[m], NULL);
      g_autoptr (TailorCohort) cohort = tailor_test_simulate (design, m);
      g_autoptr (TailorBank) bank = tailor_bank_reduce (cohort->bank, 2);
      g_autoptr (TailorLikelihoods) likelihoods = tailor_likelihoods_new (bank, &grid);
      g_autoptr (TailorFactorModel) model = tailor_factor_model_new (bank);
      g_autoptr (TailorPropagation) propagation = NULL;
      double exact = 0, approximate, score_gaps = 0, error_gaps = 0;

      tailor_abilities_score (bank, cohort->answers, NULL, scores, errors, NULL);
      for (guint32 i = 0; i < N; i++)
        {
          double mean = 0, square = 0;

          persons[i] = i;
          exact += tailor_posterior_find (likelihoods, NULL, cohort->answers, i, posterior);
          for (int q = 0; q < N_POINTS; q++)
            {
              mean += posterior[q] * points[q][0];
              square += posterior[q] * points[q][0] * points[q][0];
            }
          if (isnan (scores[i])
              && tailor_answers_count_right (cohort->answers, i)
                         + tailor_answers_count_wrong (cohort->answers, i)
                     == 0)
            continue;
          score_gaps += fabs (scores[i] - mean) / N;
          error_gaps += fabs (errors[i] - sqrt (square - mean * mean)) / N;
        }
      propagation = tailor_propagation_new (cohort->answers, bank, persons, N, NULL, NULL);
      tailor_propagation_settle (propagation, model, 12, NULL);
      tailor_propagation_pass (propagation, model,
                               &(TailorPassOutputs){ .log_likelihood = &approximate }, NULL);

      g_test_message ("%s: %g %g %g", models[m], score_gaps, error_gaps, (approximate - exact) / N);
      g_assert_cmpfloat (score_gaps, <, 0.025);
      g_assert_cmpfloat (error_gaps, <, 0.025);
      g_assert_cmpfloat_with_epsilon (approximate / N, exact / N, 0.02);
    }
}

static void
test_number_found (void)
{
  static const struct
  {
    const char *design;
    gsize n_abilities;
  } cases[] = {
    { "model=2pl persons=1000 items=100 difficulty-sd=1.5", 1 },
    { "model=3pl persons=1500 items=40 missing-share=0.3", 1 },
    { "model=3pl persons=2000 items=200 missing-share=0.94", 1 },
    { "model=2pl persons=15 items=30", 1 },
    { "model=2pl persons=500 items=40 areas=2", 2 },
    { "model=3pl persons=1500 items=60 areas=3 missing-share=0.3", 3 },
    { "model=gpcm persons=500 items=30 areas=2 categories=6", 2 },
    { "model=2pl persons=1000 items=30 passage-length=5 passage-effect=0.8", 7 },
  };

  for (gsize c = 0; c < G_N_ELEMENTS (cases); c++)
    {
      g_autoptr (TailorCohort) cohort = tailor_test_simulate (cases[c].design, c);
      g_autoptr (TailorAbilities) found =
          learn (cohort->answers, &(TailorAbilitiesOptions){ 0 }, NULL);

      g_assert_cmpuint (found->n_abilities, ==, cases[c].n_abilities);
      g_assert_true (found->converged);
    }
}

static void
test_named_areas (void)
{
  g_autoptr (TailorCohort) cohort =
      tailor_test_simulate ("model=2pl persons=300 items=45 areas=3 tell-areas=true", 3);
  g_autoptr (TailorAbilities) found =
      learn (cohort->answers,
             &(TailorAbilitiesOptions){ .areas = cohort->answers->item_attributes }, NULL);

  g_assert_cmpuint (found->n_abilities, ==, 4);
  for (gsize k = 1; k < 4; k++)
    for (gsize j = 0; j < 45; j++)
      g_assert_cmpint (tailor_item_get_slope (&found->learned->items[j], k) != 0, ==,
                       found->names[k][strlen ("area ")] == (char) ('1' + j / 15));
}

/* A weight of 0 is the same as no answers, at any number of threads. */
static void
test_weights_and_threads (void)
{
  g_autoptr (TailorCohort) cohort =
      tailor_test_simulate ("model=2pl persons=2400 items=20 areas=2", 4);
  g_autoptr (TailorContext) context = tailor_context_new (3, NULL);
  g_autofree double *weights = g_new (double, 2400);
  g_autoptr (TailorAbilities) alone = NULL, shared = NULL;

  for (gsize i = 0; i < 2400; i++)
    weights[i] = i % 2;
  alone = learn (cohort->answers, &(TailorAbilitiesOptions){ 3, weights, .rough = TRUE }, NULL);
  for (gsize i = 0; i < 2400; i += 2)
    tailor_answers_set (cohort->answers, i, i % 20, TAILOR_RIGHT);
  shared = learn (cohort->answers, &(TailorAbilitiesOptions){ 3, weights, .rough = TRUE }, context);

  g_assert_cmpuint (alone->n_abilities, ==, 3);
  for (gsize j = 0; j < 20; j++)
    for (gsize k = 0; k < 2; k++)
      g_assert_cmpfloat_with_epsilon (tailor_item_get_slope (&alone->bank->items[j], k),
                                      tailor_item_get_slope (&shared->bank->items[j], k), 0.01);
}

/* Errorless answers, copied and constant items and an item without answers give a sound bank. */
static void
test_odd_answers (void)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("persons=200 items=20", 5);

  for (gsize i = 0; i < 200; i++)
    {
      tailor_answers_set (cohort->answers, i, 0, TAILOR_RIGHT);
      tailor_answers_set (cohort->answers, i, 1, TAILOR_MISSING);
      for (gsize j = 2; j < 5; j++)
        tailor_answers_set (cohort->answers, i, j, i % 2 ? TAILOR_RIGHT : TAILOR_WRONG);
    }
  for (gsize n = 0; n <= 8; n += 4)
    {
      g_autoptr (TailorAbilities) found =
          learn (cohort->answers, &(TailorAbilitiesOptions){ n, .rough = TRUE }, NULL);
      double scores[200], errors[200];

      g_assert_false (tailor_item_is_usable (&found->bank->items[1]));
      for (gsize j = 2; j < 20; j++)
        g_assert_true (tailor_item_is_usable (&found->bank->items[j])
                       && tailor_item_is_valid (&found->bank->items[j]));
      tailor_abilities_score (found->bank, cohort->answers, NULL, scores, errors, NULL);
      g_assert_cmpfloat (tailor_spearman (scores, cohort->abilities, 200), >, 0.8);
    }
}

/* Steep items with guessing and slips give posteriors with several peaks. */
static void
test_posteriors_stay_put (void)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate (
      "model=4pl persons=1500 items=60 ability=skewed discrimination=3 guessing=0.3", 6);
  g_autoptr (TailorAbilities) found =
      learn (cohort->answers, &(TailorAbilitiesOptions){ 2, .rough = TRUE }, NULL);
  g_autofree double *scores = g_new (double, 1500), *errors = g_new (double, 1500);

  tailor_abilities_score (found->bank, cohort->answers, NULL, scores, errors, NULL);
  for (gsize i = 0; i < 1500; i++)
    g_assert_cmpfloat_with_epsilon (scores[i], MIN (cohort->abilities[i], 3), 1.8);
}

/* A few items that say much about each other make each other's steps overshoot. */
static void
test_short_and_sharp (void)
{
  g_autoptr (TailorCohort) cohort =
      tailor_test_simulate ("model=gpcm persons=2000 items=6 areas=2 categories=5", 101);
  g_autoptr (TailorAbilities) found =
      learn (cohort->answers, &(TailorAbilitiesOptions){ .rough = TRUE }, NULL);

  for (gsize j = 0; j < 6; j++)
    g_assert_cmpfloat_with_epsilon (found->bank->items[j].a / cohort->bank->items[j].a, 1, 0.3);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/Tailor/Abilities/against-a-grid", test_against_a_grid);
  g_test_add_func ("/Tailor/Abilities/number-found", test_number_found);
  g_test_add_func ("/Tailor/Abilities/named-areas", test_named_areas);
  g_test_add_func ("/Tailor/Abilities/weights-and-threads", test_weights_and_threads);
  g_test_add_func ("/Tailor/Abilities/odd-answers", test_odd_answers);
  g_test_add_func ("/Tailor/Abilities/posteriors-stay-put", test_posteriors_stay_put);
  g_test_add_func ("/Tailor/Abilities/short-and-sharp", test_short_and_sharp);

  return g_test_run ();
}
