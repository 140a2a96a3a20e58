#include "core/tailor-statistics.h"
#include "irt/calibration/tailor-calibration.h"
#include "tailor-testing.h"

static TailorCalibration *
calibrate (const TailorAnswers *answers, TailorCalibrationOptions options)
{
  g_autoptr (GError) error = NULL;
  TailorCalibration *calibration = tailor_calibrate (answers, &options, NULL, &error);

  g_assert_no_error (error);

  return calibration;
}

static void
assert_close_banks (const TailorBank *a, const TailorBank *b, double tolerance)
{
  for (gsize j = 0; j < a->n_items; j++)
    {
      g_assert_cmpfloat_with_epsilon (a->items[j].a, b->items[j].a, tolerance);
      g_assert_cmpfloat_with_epsilon (a->items[j].b, b->items[j].b, tolerance);
      g_assert_cmpfloat_with_epsilon (a->items[j].c, b->items[j].c, tolerance);
    }
}

/* The values are mirt's. */
static void
test_real_likelihoods (void)
{
  static const struct
  {
    const char *name;
    double log_likelihood;
  } tests[] = {
    { "lsat6", -2466.653 },     { "spm_ls", -2791.771 },  { "icar16", -12612.701 },
    { "psvtr", -8336.232 },     { "sat12", -9455.849 },   { "blot", -2355.565 },
    { "kb36_x", -33944.696 },   { "kb36_y", -33298.260 }, { "medical100", -126794.477 },
    { "psych101", -20031.007 },
  };

  for (gsize t = 0; t < G_N_ELEMENTS (tests); t++)
    {
      g_autofree char *path = g_strdup_printf ("data/responses/%s.csv", tests[t].name);
      g_autoptr (TailorDataset) dataset = tailor_test_load_shared (path, TAILOR_DATASET_RESPONSES);
      g_autoptr (TailorCalibration) calibration = NULL;

      if (dataset == NULL)
        return;
      calibration = calibrate (dataset->answers,
                               (TailorCalibrationOptions){ TAILOR_FIT_2PL, .no_prior = TRUE });
      g_assert_cmpfloat_with_epsilon (calibration->log_likelihood, tests[t].log_likelihood, 0.02);
    }
}

static void
test_priors_tame_real_items (gconstpointer path)
{
  g_autoptr (TailorDataset) dataset = tailor_test_load_shared (path, TAILOR_DATASET_RESPONSES);

  for (TailorFitModel model = TAILOR_FIT_AUTO; dataset != NULL && model <= TAILOR_FIT_3PL; model++)
    {
      g_autoptr (TailorCalibration) calibration =
          calibrate (dataset->answers, (TailorCalibrationOptions){ model });

      g_assert_true (calibration->converged);
      for (gsize j = 0; j < dataset->answers->n_items; j++)
        {
          g_assert_cmpfloat (fabs (calibration->bank->items[j].a), <, 11);
          g_assert_cmpfloat (fabs (calibration->bank->items[j].b), <, 10.01);
        }
    }
}

/* With guessing and a free shape of abilities, this test's likelihood has a long, flat ridge. The
 * weights make the sample as large as the study that it was drawn from. */
static void
test_settles_on_a_ridge (void)
{
  g_autoptr (TailorDataset) dataset =
      tailor_test_load_shared ("data/real/pisa2006-booklets.csv", TAILOR_DATASET_RESPONSES);
  static const double copies[] = { 1, 14 };

  for (gsize k = 0; dataset != NULL && k < G_N_ELEMENTS (copies); k++)
    {
      g_autofree double *weights = g_new (double, dataset->answers->n_persons);
      g_autoptr (TailorCalibration) calibration = NULL;

      for (gsize i = 0; i < dataset->answers->n_persons; i++)
        weights[i] = copies[k];
      calibration = calibrate (dataset->answers, (TailorCalibrationOptions){ .weights = weights });
      g_assert_cmpint (calibration->form, ==, TAILOR_POPULATION_SMOOTH);
      g_assert_true (calibration->converged);
      g_assert_cmpfloat (calibration->log_likelihood / copies[k], >, -64402);
    }
}

/* The likelihood and the posteriors, summed cell by cell. */
static void
test_sums_are_plain (gconstpointer assignments)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate (assignments, 1);
  const TailorAnswers *answers = cohort->answers;
  g_autoptr (TailorCalibration) calibration =
      calibrate (answers, (TailorCalibrationOptions){ .details = TRUE });
  double log_likelihood = 0;

  for (gsize i = 0; i < answers->n_persons; i++)
    {
      double total = 0, first = 0;

      for (int q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
        {
          double weight = calibration->populations[0].weights[q];

          for (gsize j = 0; j < answers->n_items; j++)
            {
              const double p = tailor_item_probability (&calibration->bank->items[j],
                                                        calibration->grid[q], NULL);

              weight *= ((const double[]){ 1 - p, 1, p })[tailor_answers_get (answers, i, j) + 1];
            }
          total += weight;
          first += weight * calibration->grid[q];
        }
      log_likelihood += log (total);
      if (!isnan (calibration->abilities[i]))
        g_assert_cmpfloat_with_epsilon (calibration->abilities[i], first / total, 1e-4);
    }
  g_assert_cmpfloat_with_epsilon (calibration->log_likelihood, log_likelihood, 0.01);
}

/* Errors of estimate, in units of their standard errors, have a root mean square near 1. */
static void
test_errors_are_honest (gconstpointer assignments)
{
  double squares[2] = { 0 };
  gsize n = 0;

  for (guint64 seed = 0; n < 500; seed++)
    {
      g_autoptr (TailorCohort) cohort = tailor_test_simulate (assignments, seed);
      g_autoptr (TailorCalibration) calibration =
          calibrate (cohort->answers, (TailorCalibrationOptions){ TAILOR_FIT_2PL, .no_prior = TRUE,
                                                                  .details = TRUE });

      for (gsize j = 0; j < cohort->bank->n_items; j++, n++)
        {
          const TailorItem *item = &calibration->bank->items[j], *truth = &cohort->bank->items[j];

          squares[0] += pow ((item->a - truth->a) / calibration->errors[j].a, 2);
          squares[1] += pow ((item->b - truth->b) / calibration->errors[j].b, 2);
        }
    }
  g_assert_cmpfloat_with_epsilon (sqrt (squares[0] / n), 1, 0.12);
  g_assert_cmpfloat_with_epsilon (sqrt (squares[1] / n), 1, 0.12);
}

static void
test_choice (void)
{
  static const struct
  {
    const char *assignments;
    TailorFitModel model;
    TailorPopulationForm form;
    double lower_quartile;
  } cases[] = {
    { "model=2pl", TAILOR_FIT_2PL, TAILOR_POPULATION_NORMAL, -0.67 },
    { "model=3pl", TAILOR_FIT_3PL, TAILOR_POPULATION_NORMAL, -0.67 },
    { "model=2pl ability=skewed", TAILOR_FIT_2PL, TAILOR_POPULATION_SMOOTH, -0.73 },
    { "model=3pl ability=two-humped", TAILOR_FIT_3PL, TAILOR_POPULATION_SMOOTH, -0.87 },
  };

  for (gsize c = 0; c < G_N_ELEMENTS (cases); c++)
    {
      g_autofree char *assignments =
          g_strconcat ("persons=3000 items=50 ", cases[c].assignments, NULL);
      g_autoptr (TailorCohort) cohort = tailor_test_simulate (assignments, 2);
      g_autoptr (TailorCalibration) calibration =
          calibrate (cohort->answers, (TailorCalibrationOptions){ 0 });
      double gap = 0;

      g_assert_cmpint (calibration->model, ==, cases[c].model);
      g_assert_cmpint (calibration->form, ==, cases[c].form);
      g_assert_cmpfloat_with_epsilon (calibration->populations[0].mean, 0, 0.01);
      g_assert_cmpfloat_with_epsilon (calibration->populations[0].sd, 1, 0.01);
      g_assert_cmpfloat_with_epsilon (tailor_calibration_get_quantile (calibration, 0, 0.25),
                                      cases[c].lower_quartile, 0.06);
      for (gsize j = 0; j < 50; j++)
        gap += fabs (calibration->bank->items[j].b - cohort->bank->items[j].b) / 50;
      g_assert_cmpfloat (gap, <, 0.1);
    }
}

static void
test_rasch_scale (void)
{
  g_autoptr (TailorCohort) cohort =
      tailor_test_simulate ("model=rasch persons=4000 items=30 ability-sd=1.6", 3);
  g_autoptr (TailorCalibration) calibration =
      calibrate (cohort->answers, (TailorCalibrationOptions){ TAILOR_FIT_RASCH });

  g_assert_cmpfloat_with_epsilon (calibration->populations[0].sd, 1.6, 0.07);
  g_assert_cmpfloat (calibration->bank->items[0].a, ==, 1);
  assert_close_banks (calibration->bank, cohort->bank, 0.2);
}

static void
test_weights_repeat_persons (void)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("model=3pl persons=900 items=30", 4);
  g_autoptr (TailorCalibration) start = calibrate (
      cohort->answers, (TailorCalibrationOptions){ TAILOR_FIT_3PL, TAILOR_POPULATION_NORMAL });
  g_autoptr (TailorCalibration) weighted = NULL;
  g_autoptr (TailorCalibration) repeated = NULL;
  g_autoptr (TailorAnswers) copies = NULL;
  double weights[900];
  guint32 persons[900];
  gsize n = 0;

  for (gsize i = 0; i < 900; i++)
    {
      weights[i] = i % 3;
      for (gsize k = 0; k < i % 3; k++)
        persons[n++] = i;
    }
  copies = tailor_answers_select (cohort->answers, persons, n, NULL, 0);
  weighted =
      calibrate (cohort->answers, (TailorCalibrationOptions){ .weights = weights, .start = start });
  repeated =
      calibrate (copies, (TailorCalibrationOptions){ TAILOR_FIT_3PL, TAILOR_POPULATION_NORMAL });

  g_assert_cmpuint (weighted->n_persons, ==, 600);
  assert_close_banks (weighted->bank, repeated->bank, 0.01);
}

/* Two groups share items 10 to 29. The second is abler, and item 15 is made hard for it. */
static void
test_linking (void)
{
  g_autoptr (TailorCohort) first = tailor_test_simulate ("model=2pl persons=3000 items=40", 5);
  g_autoptr (TailorCohort) second =
      tailor_test_simulate ("model=2pl persons=3000 items=40 ability-mean=0.7 ability-sd=1.2", 5);
  g_autoptr (TailorAnswers) answers = tailor_answers_new (3000, 40);
  g_autoptr (TailorCalibration) calibration = NULL;
  g_autofree TailorDrift *drifts = NULL;
  guint8 groups[3000];
  const TailorCalibrationOptions options = { .groups = groups, .n_groups = 2 };

  second->bank->items[15].b += 0.6;
  tailor_cohort_draw_persons (second, &(TailorSeed){ 6 }, NULL);
  for (gsize i = 0; i < 3000; i++)
    {
      groups[i] = i % 2;
      for (gsize j = 10 * (i % 2); j < 30 + 10 * (i % 2); j++)
        tailor_answers_set (answers, i, j,
                            tailor_answers_get ((i % 2 ? second : first)->answers, i, j));
    }
  calibration = calibrate (answers, options);
  drifts = tailor_calibration_find_drift (calibration, answers, &options, NULL);

  g_assert_cmpfloat_with_epsilon (calibration->populations[1].mean, 0.7, 0.12);
  g_assert_cmpfloat_with_epsilon (calibration->populations[1].sd, 1.2, 0.1);
  g_assert_cmpfloat_with_epsilon (drifts[15].difficulties[1] - drifts[15].difficulties[0], 0.6,
                                  0.2);
  for (gsize j = 0; j < 40; j++)
    {
      g_assert_cmpint (drifts[j].drifts, ==, j == 15);
      g_assert_cmpint (!isnan (drifts[j].z), ==, j >= 10 && j < 30);
    }
}

/* The second group all passed item 0, or all failed it. Everybody did the same on item 1. */
static void
test_drift_to_an_extreme (gconstpointer data)
{
  const TailorAnswer answer = GPOINTER_TO_INT (data);
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("model=2pl persons=600 items=12", 5);
  g_autoptr (TailorCalibration) calibration = NULL;
  g_autofree TailorDrift *drifts = NULL;
  guint8 groups[600];
  const TailorCalibrationOptions options = { .groups = groups, .n_groups = 2 };

  for (gsize i = 0; i < 600; i++)
    {
      groups[i] = i % 2;
      if (groups[i] == 1)
        tailor_answers_set (cohort->answers, i, 0, answer);
      tailor_answers_set (cohort->answers, i, 1, answer);
    }
  calibration = calibrate (cohort->answers, options);
  drifts = tailor_calibration_find_drift (calibration, cohort->answers, &options, NULL);

  g_assert_true (drifts[0].drifts);
  g_assert_cmpint (drifts[0].z < 0, ==, answer == TAILOR_RIGHT);
  g_assert_true (isnan (drifts[1].z));
  for (gsize j = 2; j < 12; j++)
    g_assert_cmpfloat (fabs (drifts[j].z), <, fabs (drifts[0].z) / 2);
}

static void
test_odd_items_and_persons (void)
{
  static const TailorItemStatus statuses[] = { TAILOR_ITEM_UNANSWERED, TAILOR_ITEM_ALL_RIGHT,
                                               TAILOR_ITEM_ALL_WRONG, TAILOR_ITEM_NEGATIVE,
                                               TAILOR_ITEM_SOUND };
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("model=2pl persons=400 items=20", 7);

  for (gsize i = 0; i < 400; i++)
    {
      tailor_answers_set (cohort->answers, i, 0, TAILOR_MISSING);
      tailor_answers_set (cohort->answers, i, 1, TAILOR_RIGHT);
      tailor_answers_set (cohort->answers, i, 2, TAILOR_WRONG);
      tailor_answers_set (cohort->answers, i, 3, -tailor_answers_get (cohort->answers, i, 3));
    }
  cohort->answers->right[0] = cohort->answers->wrong[0] = 0;

  for (gboolean no_prior = FALSE; no_prior <= TRUE; no_prior++)
    {
      g_autoptr (TailorCalibration) calibration = calibrate (
          cohort->answers, (TailorCalibrationOptions){ .no_prior = no_prior, .details = TRUE });
      const TailorItem *items = calibration->bank->items;

      g_assert_cmpmem (calibration->statuses, sizeof statuses, statuses, sizeof statuses);
      g_assert_false (tailor_item_is_usable (&items[0]));
      g_assert_true (no_prior ? isnan (items[1].b) : items[1].b < -2 && items[1].a > 0);
      g_assert_true (no_prior ? isnan (items[2].b) : items[2].b > 2 && items[2].a > 0);
      g_assert_cmpfloat (calibration->errors[4].a, <, 1);
      g_assert_cmpuint (calibration->n_persons, ==, 399);
      g_assert_true (isnan (calibration->abilities[0]));
    }
}

static void
test_too_little (void)
{
  static const char *const cases[] = { "101", "1 0 1", "11 11", ".. ..", "10 10 10", "11 10" };

  for (gsize c = 0; c < G_N_ELEMENTS (cases); c++)
    {
      g_autoptr (TailorAnswers) answers = tailor_test_answers (cases[c]);
      g_autoptr (GError) error = NULL;

      g_assert_null (tailor_calibrate (answers, NULL, NULL, &error));
      g_assert_error (error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED);
    }
}

static void
test_threads_and_cancelling (void)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (TailorContext) context = tailor_context_new (3, cancellable);
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("model=3pl persons=9000 items=30", 8);
  g_autoptr (TailorCalibration) alone = tailor_calibrate (cohort->answers, NULL, NULL, NULL);
  g_autoptr (TailorCalibration) shared = tailor_calibrate (cohort->answers, NULL, context, NULL);
  g_autoptr (GError) error = NULL;

  g_assert_cmpmem (alone->bank->items, 30 * sizeof (TailorItem), shared->bank->items,
                   30 * sizeof (TailorItem));

  g_cancellable_cancel (cancellable);
  g_assert_null (tailor_calibrate (cohort->answers, NULL, context, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_init ();
  g_test_add_func ("/Tailor/Calibration/real-likelihoods", test_real_likelihoods);
  g_test_add_data_func ("/Tailor/Calibration/priors/orev", "data/responses/orev.csv",
                        test_priors_tame_real_items);
  g_test_add_data_func ("/Tailor/Calibration/priors/trog", "data/responses/trog.csv",
                        test_priors_tame_real_items);
  g_test_add_data_func ("/Tailor/Calibration/sums/complete", "model=3pl persons=400 items=70",
                        test_sums_are_plain);
  g_test_add_data_func ("/Tailor/Calibration/sums/missing",
                        "model=2pl persons=400 items=70 missing-share=0.7 ability=skewed",
                        test_sums_are_plain);
  g_test_add_data_func ("/Tailor/Calibration/sums/merged",
                        "model=2pl persons=3000 items=6 missing-share=0.2", test_sums_are_plain);
  g_test_add_data_func ("/Tailor/Calibration/errors/short", "model=2pl persons=1000 items=8",
                        test_errors_are_honest);
  g_test_add_data_func ("/Tailor/Calibration/errors/long",
                        "model=2pl persons=800 items=30 missing-share=0.2", test_errors_are_honest);
  g_test_add_func ("/Tailor/Calibration/settles-on-a-ridge", test_settles_on_a_ridge);
  g_test_add_func ("/Tailor/Calibration/choice", test_choice);
  g_test_add_func ("/Tailor/Calibration/rasch-scale", test_rasch_scale);
  g_test_add_func ("/Tailor/Calibration/weights-repeat-persons", test_weights_repeat_persons);
  g_test_add_func ("/Tailor/Calibration/linking", test_linking);
  g_test_add_data_func ("/Tailor/Calibration/drift/all-right", GINT_TO_POINTER (TAILOR_RIGHT),
                        test_drift_to_an_extreme);
  g_test_add_data_func ("/Tailor/Calibration/drift/all-wrong", GINT_TO_POINTER (TAILOR_WRONG),
                        test_drift_to_an_extreme);
  g_test_add_func ("/Tailor/Calibration/odd-items-and-persons", test_odd_items_and_persons);
  g_test_add_func ("/Tailor/Calibration/too-little", test_too_little);
  g_test_add_func ("/Tailor/Calibration/threads-and-cancelling", test_threads_and_cancelling);

  return g_test_run ();
}
