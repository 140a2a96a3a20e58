/* The accuracy of relative efficiency for tests that are unlike each other, through the job that
 * users run. It fails where a curve errs by more than .15 in ln RE, or a band covers under .88. */

#include "core/tailor-statistics.h"
#include "tailor-unlike-tests.h"

#define MAX_ERROR 0.15
#define MIN_COVERAGE 0.88

/* Forty items of slope 1.4 and standard normal difficulties, unless a design says otherwise. */
#define PLAIN 40, 1.4, 0, 1

static const struct
{
  const char *name;
  TailorUnlikeDesign design;
} designs[] = {
  { "alike", { { { PLAIN }, { PLAIN } }, 1000 } },
  { "multiple-choice", { { { PLAIN, .guessing = 0.25 }, { PLAIN } }, 1000 } },
  { "true-false", { { { PLAIN, .guessing = 0.5 }, { PLAIN } }, 1000 } },
  { "slopes", { { { 40, 2, 0, 1 }, { 40, 1, 0, 1 } }, 1000 } },
  { "slopes-200", { { { 40, 2, 0, 1 }, { 40, 1, 0, 1 } }, 200 } },
  { "easy-hard", { { { 40, 1.4, -1, 0.8 }, { 40, 1.4, 1, 0.8 } }, 1000 } },
  { "wide-peaked", { { { 40, 1.4, 0, 1.8 }, { 40, 1.4, 0, 0.2 } }, 1000 } },
  { "slips", { { { PLAIN, .slips = 0.1 }, { PLAIN } }, 1000 } },
  { "slips-both",
    { { { 40, 1.4, -0.7, 1, .slips = 0.1 }, { 40, 1.4, 0.3, 1, .slips = 0.1 } }, 1000 } },
  { "passages", { { { PLAIN, 0, 0, 5, 8, 0.8 }, { PLAIN } }, 1000 } },
  { "weak-passages", { { { PLAIN, 0, 0, 5, 8, 0.45 }, { PLAIN } }, 1000 } },
  { "skewed-choice", { { { 30, 1.7, 0.3, 0.8, 0.2 }, { 50, 1.1, -0.2, 1.2 } }, 1000, 0.25 } },
  { "guessed-easy-hard", { { { 30, 1.5, -0.9, 0.6, 0.2 }, { 30, 1.5, 0.7, 0.6, 0.2 } }, 1000 } },
  { "five-choices", { { { 35, 1.2, -0.3, 0.9, 0.2 }, { 25, 1.6, 0.2, 1 } }, 1000, -0.15 } },
  { "long-true-false", { { { 70, 1.2, 0.2, 1.1, 0.5 }, { 30, 1.3, 0, 0.9 } }, 1000, 0.15 } },
  { "choice-and-slips", { { { 45, 1.7, 0, 1, 0.25, 0.08 }, { 45, 1.2, 0, 1.3, 0.25 } }, 1000 } },
  { "mixed-passages",
    { { { 48, 1.3, 0, 1, 0.2, 0, 4, 10, 0.7 }, { 32, 1.5, 0.2, 0.9, 0, 0, 4, 3, 0.9 } }, 1000 } },
};

static int n_replications = 40;
static int n_resamples = 200;
/* The priors were chosen on seeds below 1,000. */
static int first_seed = 19731200;
static char *only_method;
static gboolean separate;
static gboolean one_file;

static const GOptionEntry entries[] = {
  { "replications", 0, 0, G_OPTION_ARG_INT, &n_replications, "Of each design", "N" },
  { "bootstrap", 0, 0, G_OPTION_ARG_INT, &n_resamples, "For each band; 0 for none", "N" },
  { "seed", 0, 0, G_OPTION_ARG_INT, &first_seed, "Of the first replication", "N" },
  { "method", 0, 0, G_OPTION_ARG_STRING, &only_method, "Try only this one", "NAME" },
  { "separate", 0, 0, G_OPTION_ARG_NONE, &separate, "Give the tests to equivalent groups" },
  { "one-file", 0, 0, G_OPTION_ARG_NONE, &one_file, "Take both tests from one file" },
  { NULL },
};

static TailorResult *
run (const TailorUnlikeTests *tests, const char *method, TailorContext *context)
{
  const gsize n_y = tests->responses[TAILOR_Y]->answers->n_items;
  g_autofree char *assignments = NULL;
  g_autoptr (GError) error = NULL;
  TailorResult *result;

  if (one_file)
    {
      assignments = g_strdup_printf ("method=%s bootstrap=%d y-list=1:%zu x-list=%zu:%zu", method,
                                     n_resamples, n_y, n_y + 1, tests->both->answers->n_items);
      result = tailor_test_efficiency (tests->both, NULL, assignments, context, &error);
    }
  else
    {
      assignments = g_strdup_printf ("method=%s bootstrap=%d groups=%s", method, n_resamples,
                                     separate ? "equivalent" : "same");
      result = tailor_test_efficiency (tests->responses[TAILOR_Y], tests->responses[TAILOR_X],
                                       assignments, context, &error);
    }
  g_assert_no_error (error);

  return result;
}

/* Prints a row, and returns whether it meets the targets. */
static gboolean
study (gsize index, const char *method, TailorContext *context)
{
  static const gsize shown[] = { 9, 49, 89 };
  TailorUnlikeDesign design = designs[index].design;
  TailorMoments errors = { 0 }, coverage = { 0 }, widths = { 0 };
  TailorMoments biases[G_N_ELEMENTS (shown)] = { 0 };

  design.separate = separate;
  for (int r = 0; r < n_replications; r++)
    {
      g_autoptr (TailorUnlikeTests) tests = tailor_unlike_tests_new (&design, first_seed + r);
      g_autoptr (TailorResult) result = run (tests, method, context);
      double curve[TAILOR_PERCENTILES], upper[TAILOR_PERCENTILES];

      tailor_test_get_logs (result, "re", curve);
      tailor_test_get_logs (result, "upper", upper);
      tailor_moments_add (&errors, tailor_curve_distance (curve, tests->truth));
      tailor_moments_add (&widths, tailor_curve_distance (curve, upper));
      tailor_moments_add (&coverage, tailor_test_get_coverage (result, tests->truth));
      for (gsize s = 0; s < G_N_ELEMENTS (shown); s++)
        tailor_moments_add (&biases[s], curve[shown[s]] - tests->truth[shown[s]]);
    }

  g_print ("%-17s %-7s %.3f  %+.2f %+.2f %+.2f  %.3f     %.2f\n", designs[index].name, method,
           errors.mean, biases[0].mean, biases[1].mean, biases[2].mean,
           tailor_moments_get_mean (&coverage), tailor_moments_get_mean (&widths));

  return errors.mean <= MAX_ERROR && (n_resamples == 0 || coverage.mean >= MIN_COVERAGE);
}

int
main (int argc, char **argv)
{
  static const char *const methods[] = { "auto", "scores", "items" };
  g_autoptr (GOptionContext) options = g_option_context_new ("[DESIGN...]");
  g_autoptr (TailorContext) context = tailor_context_new (0, NULL);
  g_autoptr (GError) error = NULL;
  gboolean met = TRUE;

  g_option_context_add_main_entries (options, entries, NULL);
  if (!g_option_context_parse (options, &argc, &argv, &error))
    {
      g_printerr ("%s\n", error->message);
      return 2;
    }

  g_print ("design            method  error  bias at 10, 50, 90 coverage  half-width\n");
  for (gsize d = 0; d < G_N_ELEMENTS (designs); d++)
    for (gsize m = 0; m < G_N_ELEMENTS (methods); m++)
      if ((argc == 1 || g_strv_contains ((const char *const *) argv + 1, designs[d].name))
          && (only_method == NULL || g_str_equal (only_method, methods[m])))
        met &= study (d, methods[m], context);

  return !met;
}
