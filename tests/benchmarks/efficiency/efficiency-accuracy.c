/* The accuracy of relative efficiency, through the job that users run. The argument names a study:
 * errors, halves, coverage, claims or speed. A second gives coverage and claims fewer resamples. It
 * fails where a figure misses its target. */

#include "core/tailor-statistics.h"
#include "io/import/tailor-import.h"
#include "irt/calibration/tailor-calibration.h"
#include "tailor-lord-design.h"

/* The estimator's priors were chosen on other seeds. */
#define FIRST_SEED 19730900
#define REPLICATIONS 50
#define SKIPPED 77

static const char *const populations[] = { "normal", "skewed", "skewed-left", "two-humped" };
static const char *const methods[] = { "scores", "items" };

static const char *n_resamples = "200";

static TailorResult *run (const TailorDataset *y,
                          const TailorDataset *x,
                          TailorContext *context,
                          const char *format,
                          ...) G_GNUC_PRINTF (4, 5);

static TailorResult *
run (const TailorDataset *y,
     const TailorDataset *x,
     TailorContext *context,
     const char *format,
     ...)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *assignments = NULL;
  TailorResult *result;
  va_list arguments;

  va_start (arguments, format);
  assignments = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  result = tailor_test_efficiency (y, x, assignments, context, &error);
  g_assert_no_error (error);

  return result;
}

/* Every other replication has guessing. */
static TailorLordDesign *
draw_design (const char *population, const char *rest, guint replication)
{
  g_autofree char *assignments = g_strdup_printf ("ability=%s guessing=%s %s", population,
                                                  replication % 2 ? "0.18" : "0", rest);

  return tailor_lord_design_new (assignments, FIRST_SEED + replication);
}

enum
{
  BY_SCORES,
  BY_ITEMS,
  BY_TABLES,
  BY_BARE_TABLES,
  BY_PLAIN_K,
  BY_QUICK,
  N_WAYS,
};

static void
add_errors (const TailorLordDesign *design, TailorMoments *errors, TailorContext *context)
{
  const TailorDataset *y = design->responses[TAILOR_Y];
  const TailorDataset *x = design->responses[TAILOR_X];
  double y_kr20, x_kr20;
  g_autoptr (TailorDataset) y_table = tailor_test_score_table (y, &y_kr20);
  g_autoptr (TailorDataset) x_table = tailor_test_score_table (x, &x_kr20);
  TailorResult *results[N_WAYS] = {
    run (y, x, context, "bootstrap=0 groups=same method=scores"),
    run (y, x, context, "bootstrap=0 groups=same method=items common-items=true"),
    run (y_table, x_table, context, "bootstrap=0 y-kr20=%.3f x-kr20=%.3f", y_kr20, x_kr20),
    run (y_table, x_table, context, "bootstrap=0 like-items=true"),
    run (y, x, context, "bootstrap=0 groups=same method=scores plain-k=true"),
    run (y, x, context, "bootstrap=0 groups=same method=quick"),
  };

  for (gsize way = 0; way < N_WAYS; way++)
    {
      tailor_moments_add (&errors[way], tailor_test_get_curve_error (results[way], design->truth));
      tailor_result_unref (results[way]);
    }
}

static int
study_errors (TailorContext *context)
{
  static const char *const difficulties[] = { "difficulty=normal", "difficulty=uniform" };
  gboolean met = TRUE;

  g_print ("RMS error of ln RE in the 1973 design, mean of %d replications\n%-31s scores  items   "
           "tables  bare    plain k quick\n",
           REPLICATIONS, "");
  for (gsize cell = 0; cell < 2 * G_N_ELEMENTS (populations); cell++)
    {
      const gboolean normal = cell / 2 == 0;
      TailorMoments errors[N_WAYS] = { 0 };

      for (guint r = 0; r < REPLICATIONS; r++)
        {
          g_autoptr (TailorLordDesign) design =
              draw_design (populations[cell / 2], difficulties[cell % 2], cell * REPLICATIONS + r);

          add_errors (design, errors, context);
        }

      g_print ("%-12s%-18s", populations[cell / 2], difficulties[cell % 2]);
      for (gsize way = 0; way < N_WAYS; way++)
        g_print ("  %.3f ", errors[way].mean);
      g_print ("\n");
      met &= errors[BY_SCORES].mean <= (normal ? 0.09 : 0.11)
             && errors[BY_ITEMS].mean <= (normal ? 0.06 : 0.07);
    }

  return !met;
}

static int
study_halves (TailorContext *context)
{
  const char *shared = g_getenv ("TAILOR_SHARED");
  g_autoptr (GFile) file = g_file_new_build_filename (shared != NULL ? shared : ".", "data",
                                                      "responses", "medical100.csv", NULL);
  g_autoptr (TailorDataset) test =
      tailor_dataset_load (file, TAILOR_DATASET_RESPONSES, NULL, context, NULL);
  TailorMoments means[G_N_ELEMENTS (methods)] = { 0 };
  TailorMoments gaps = { 0 };
  gboolean met = TRUE;

  if (test == NULL)
    return SKIPPED;

  for (guint r = 0; r < REPLICATIONS; r++)
    for (gsize m = 0; m < G_N_ELEMENTS (methods); m++)
      {
        g_autoptr (TailorResult) result =
            run (test, NULL, context, "bootstrap=0 x=random method=%s seed=%u", methods[m],
                 FIRST_SEED + r);

        tailor_moments_add (&means[m], tailor_result_get_value (result, "mean_re"));
        tailor_moments_add (&gaps, pow (tailor_result_get_value (result, "disagreement"), 2));
      }

  g_print ("medical100 against %d random halves\n", REPLICATIONS);
  for (gsize m = 0; m < G_N_ELEMENTS (methods); m++)
    {
      g_print ("mean RE by %s: %.3f\n", methods[m], means[m].mean);
      met &= means[m].mean >= 1.9 && means[m].mean <= 2.15;
    }
  g_print ("RMS difference in ln RE, split by split: %.3f\n", sqrt (gaps.mean));

  return !met || sqrt (gaps.mean) > 0.1;
}

static int
study_coverage (TailorContext *context)
{
  static const char *const sizes[] = { "persons=1805", "persons=300", "items=30" };
  gboolean met = TRUE;

  g_print ("Coverage of the pointwise band, %d replications over all populations\n%-13s scores  "
           "items   bare\n",
           2 * REPLICATIONS, "");
  for (gsize s = 0; s < G_N_ELEMENTS (sizes); s++)
    {
      TailorMoments covered[3] = { 0 };

      for (guint r = 0; r < 2 * REPLICATIONS; r++)
        {
          g_autoptr (TailorLordDesign) design =
              draw_design (populations[r / 2 % G_N_ELEMENTS (populations)], sizes[s], r);
          double kr20;
          g_autoptr (TailorDataset) y =
              tailor_test_score_table (design->responses[TAILOR_Y], &kr20);
          g_autoptr (TailorDataset) x =
              tailor_test_score_table (design->responses[TAILOR_X], &kr20);

          for (gsize m = 0; m < G_N_ELEMENTS (covered); m++)
            {
              g_autoptr (TailorResult) result =
                  m < G_N_ELEMENTS (methods)
                      ? run (design->responses[TAILOR_Y], design->responses[TAILOR_X], context,
                             "groups=same common-items=true method=%s bootstrap=%s", methods[m],
                             n_resamples)
                      : run (y, x, context, "like-items=true bootstrap=%s", n_resamples);

              tailor_moments_add (&covered[m], tailor_test_get_coverage (result, design->truth));
            }
        }

      g_print ("%-13s %.3f   %.3f   %.3f\n", sizes[s], covered[0].mean, covered[1].mean,
               covered[2].mean);
      met &= covered[0].mean >= 0.9 && covered[1].mean >= 0.9;
    }

  return !met;
}

/* Two forms with the same item parameters, answered independently by one group or by two. */
static void
draw_twins (guint replication, gboolean same, TailorDataset **twins)
{
  g_autoptr (TailorLordDesign) design =
      draw_design (populations[replication / 2 % G_N_ELEMENTS (populations)],
                   "items=60 persons=2000", replication);
  TailorCohort *cohort = design->cohort;
  const gsize n_items = cohort->bank->n_items / 2;
  const gsize n_persons = cohort->answers->n_persons / 2;
  g_autofree guint32 *numbers = g_new (guint32, 2 * n_persons);

  for (gsize i = 0; i < 2 * n_persons; i++)
    numbers[i] = i;
  memcpy (cohort->bank->items + n_items, cohort->bank->items, n_items * sizeof (TailorItem));
  tailor_cohort_draw_persons (cohort, &(TailorSeed){ FIRST_SEED, 1, replication }, NULL);

  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    twins[side] = tailor_test_responses (
        tailor_answers_select (cohort->answers, numbers + (same ? 0 : side * n_persons), n_persons,
                               numbers + side * n_items, n_items));
}

static int
study_claims (TailorContext *context)
{
  static const char *const groups[] = { "same", "equivalent" };
  const guint n_samples = 4 * REPLICATIONS;
  gboolean met = TRUE;

  g_print ("Share of %u samples in which the sentence claims that identical forms differ\n%-11s "
           "scores  items\n",
           n_samples, "");
  for (gsize g = 0; g < G_N_ELEMENTS (groups); g++)
    {
      TailorMoments claims[G_N_ELEMENTS (methods)] = { 0 };

      for (guint r = 0; r < n_samples; r++)
        {
          TailorDataset *twins[TAILOR_SIDES];

          draw_twins (r, g == 0, twins);
          for (gsize m = 0; m < G_N_ELEMENTS (methods); m++)
            {
              g_autoptr (TailorResult) result =
                  run (twins[TAILOR_Y], twins[TAILOR_X], context,
                       "groups=%s method=%s bootstrap=%s", groups[g], methods[m], n_resamples);

              tailor_moments_add (&claims[m], tailor_result_get_value (result, "differs"));
            }
          tailor_dataset_unref (twins[TAILOR_Y]);
          tailor_dataset_unref (twins[TAILOR_X]);
        }

      g_print ("%-11s %.3f   %.3f\n", groups[g], claims[0].mean, claims[1].mean);
      met &= claims[0].mean <= 0.07 && claims[1].mean <= 0.07;
    }

  return !met;
}

static int
study_speed (TailorContext *context)
{
  static const char *const jobs[] = { "method=scores bootstrap=0", "method=scores",
                                      "method=items" };
  g_autoptr (TailorLordDesign) design = draw_design ("normal", "", 1);
  g_autoptr (TailorDataset) test =
      tailor_test_responses (tailor_answers_ref (design->cohort->answers));
  g_autoptr (GTimer) timer = g_timer_new ();
  double best[G_N_ELEMENTS (jobs) + 1];

  g_print ("Milliseconds at 1,805 x 90, odd against even items, best of 5\n");
  for (gsize j = 0; j < G_N_ELEMENTS (best); j++)
    {
      best[j] = INFINITY;
      for (guint r = 0; r < 5; r++)
        {
          g_timer_start (timer);
          if (j < G_N_ELEMENTS (jobs))
            tailor_result_unref (run (test, NULL, context, "y=odd x=even %s", jobs[j]));
          else
            tailor_calibration_free (tailor_calibrate (test->answers, NULL, context, NULL));
          best[j] = fmin (best[j], 1000 * g_timer_elapsed (timer, NULL));
        }
      g_print ("%-26s %.1f\n", j < G_N_ELEMENTS (jobs) ? jobs[j] : "one calibration", best[j]);
    }

  return best[0] > best[G_N_ELEMENTS (jobs)];
}

int
main (int argc, char **argv)
{
  static const struct
  {
    const char *name;
    int (*run) (TailorContext *context);
  } studies[] = {
    { "errors", study_errors }, { "halves", study_halves }, { "coverage", study_coverage },
    { "claims", study_claims }, { "speed", study_speed },
  };
  g_autoptr (TailorContext) context = tailor_context_new (0, NULL);

  if (argc == 3)
    n_resamples = argv[2];
  for (gsize s = 0; s < G_N_ELEMENTS (studies); s++)
    if (argc >= 2 && g_str_equal (argv[1], studies[s].name))
      return studies[s].run (context);

  g_printerr ("Usage: %s errors|halves|coverage|claims|speed [RESAMPLES]\n", argv[0]);

  return 2;
}
