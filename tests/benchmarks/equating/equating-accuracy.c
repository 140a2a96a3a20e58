/* How far each method of equating errs, and how often the default's intervals cover the truth.
 *
 * Usage: equating-accuracy [REPLICATIONS [DESIGN [SETTINGS]]]. DESIGN is part of a design's name.
 * Every replication draws new items and persons. Errors are in points on Y. */

#include <stdio.h>
#include <stdlib.h>

#include "core/tailor-statistics.h"
#include "equating/tailor-equating-design.h"

/* The default's targets, which hold in the first N_TARGET_DESIGNS designs. Those get four times the
 * replications. */
#define MOST_ERROR 0.3
#define LEAST_COVERAGE 0.9
#define N_TARGET_DESIGNS 2
/* The worst error is sought among the scores that at least this share of X's group has. */
#define COMMON_SCORE 0.005

#define APART TAILOR_GROUPS_DIFFERENT, .gap = 0.5
#define USUAL APART, .n_common = 12, .harder = 0.3
#define EQUIVALENT TAILOR_GROUPS_EQUIVALENT, .harder = 0.3

static const TailorEquatingDesign designs[] = {
  { "different: no guessing", USUAL },
  { "different: with guessing", USUAL, .guessing = 0.2 },
  { "different: guessing and slips", USUAL, .guessing = 0.2, .slips = 0.08 },
  { "different: skewed groups", USUAL, .guessing = 0.2, .shape = TAILOR_SHAPE_SKEWED },
  { "different: Y's group wider", USUAL, .guessing = 0.2, .widening = 0.3 },
  { "different: passages", USUAL, .guessing = 0.2, .passages = 0.7 },
  { "different: passages in X only", USUAL, .guessing = 0.2, .passages = 1, .plain_y = TRUE },
  { "different: 25 and 60 items", USUAL, .guessing = 0.2, .n_x = 25, .n_y = 60 },
  { "different: X much harder", APART, .n_common = 12, .guessing = 0.2, .harder = 1 },
  { "different: 5 common items", APART, .n_common = 5, .guessing = 0.2, .harder = 0.3 },
  { "different: 3 of 12 drift", USUAL, .guessing = 0.2, .n_drifting = 3, .drift = 0.6 },
  { "different: all shift a little", USUAL, .guessing = 0.2, .scatter = 0.15 },
  { "different: 200 persons", USUAL, .guessing = 0.2, .n_persons = 200 },
  { "different: 50 persons", USUAL, .guessing = 0.2, .n_persons = 50 },
  { "different: a fifth missing", USUAL, .guessing = 0.2, .missing = 0.2 },
  { "equivalent: guessing", EQUIVALENT, .guessing = 0.2 },
  { "equivalent: two-humped, passages", EQUIVALENT, .passages = 0.7,
    .shape = TAILOR_SHAPE_TWO_HUMPED },
  { "equivalent: passages in X only", EQUIVALENT, .passages = 1, .plain_y = TRUE },
  { "equivalent: 200 persons", EQUIVALENT, .guessing = 0.2, .n_persons = 200 },
  { "equivalent: a fifth missing", EQUIVALENT, .guessing = 0.2, .missing = 0.2 },
  { "same persons", TAILOR_GROUPS_SAME, .harder = 0.3, .guessing = 0.2 },
  { "same persons: passages in X only", TAILOR_GROUPS_SAME, .passages = 1, .plain_y = TRUE },
};

static const char *const methods[] = {
  "irt_observed_score",     "irt_true_score",       "equipercentile", "linear",
  "chained_equipercentile", "frequency_estimation", "tucker",         "levine",
};

typedef struct
{
  TailorMoments squares[G_N_ELEMENTS (methods)];
  TailorMoments own_squares;
  TailorMoments bias;
  TailorMoments variance; /* As the standard errors have it. */
  TailorMoments worst;
  TailorMoments coverage;
  TailorMoments se_coverage;
  guint n_refused;
} Tally;

static const double *
get_column (const TailorResult *result, const char *name, const char *key)
{
  const TailorTable *table = tailor_result_find_table (result, name);
  const gssize column = tailor_table_find_column (table, key);

  return column >= 0 ? tailor_table_get_numbers (table, column) : NULL;
}

static void
add_result (Tally *tally, const TailorEquatingSample *sample, const TailorResult *result)
{
  const double *equivalents = get_column (result, "conversion", "equivalent");
  const double *errors = get_column (result, "conversion", "se");
  const double *upper = get_column (result, "conversion", "upper");
  double bias = 0, variance = 0, worst = 0, covered = 0, covered_by_se = 0;

  for (gsize m = 0; m < G_N_ELEMENTS (methods); m++)
    if (get_column (result, "methods", methods[m]) != NULL)
      tailor_moments_add (
          &tally->squares[m],
          tailor_equating_sample_judge (sample, get_column (result, "methods", methods[m])));

  for (gsize x = 0; x <= sample->expected->n_items; x++)
    {
      const double share = sample->expected->counts[x];
      const double miss = fabs (equivalents[x] - sample->truth[x]);

      bias += share * (equivalents[x] - sample->truth[x]);
      variance += share * errors[x] * errors[x];
      worst = fmax (worst, share >= COMMON_SCORE ? miss : 0);
      covered += share * (miss <= upper[x] - equivalents[x]);
      covered_by_se += share * (miss <= 1.96 * errors[x]);
    }
  tailor_moments_add (&tally->own_squares, tailor_equating_sample_judge (sample, equivalents));
  tailor_moments_add (&tally->bias, bias);
  tailor_moments_add (&tally->variance, variance);
  tailor_moments_add (&tally->worst, worst);
  tailor_moments_add (&tally->coverage, isnan (errors[0]) ? NAN : covered);
  tailor_moments_add (&tally->se_coverage, isnan (errors[0]) ? NAN : covered_by_se);
}

static Tally
study (const TailorEquatingDesign *design, guint n_replications, const char *assignments)
{
  g_autoptr (TailorContext) context = tailor_context_new (0, NULL);
  Tally tally = { 0 };

  for (guint r = 0; r < n_replications; r++)
    {
      g_autoptr (TailorEquatingSample) sample = tailor_equating_sample_new (design, r + 1);
      g_autoptr (TailorRequest) request = tailor_equating_sample_request (sample, assignments);
      g_autoptr (TailorResult) result = tailor_request_run (request, context, NULL);

      if (result != NULL)
        add_result (&tally, sample, result);
      tally.n_refused += result == NULL;
    }

  return tally;
}

int
main (int argc, char **argv)
{
  const guint n_replications = argc > 1 ? strtoul (argv[1], NULL, 10) : 30;
  gboolean met = TRUE;

  tailor_init ();
  printf ("design, default's RMSE, bias, SE, worst, coverage, coverage by SE alone, refused");
  for (gsize m = 0; m < G_N_ELEMENTS (methods); m++)
    printf (", %s", methods[m]);

  for (gsize d = 0; d < G_N_ELEMENTS (designs); d++)
    if (argc <= 2 || strstr (designs[d].name, argv[2]) != NULL)
      {
        const Tally tally = study (&designs[d], n_replications * (d < N_TARGET_DESIGNS ? 4 : 1),
                                   argc > 3 ? argv[3] : "bootstrap=40");
        const double error = sqrt (tailor_moments_get_mean (&tally.own_squares));
        const double coverage = tailor_moments_get_mean (&tally.coverage);

        printf ("\n%-33s %5.2f %5.2f %5.2f %5.2f %5.2f %5.2f %2u  ", designs[d].name, error,
                tailor_moments_get_mean (&tally.bias),
                sqrt (tailor_moments_get_mean (&tally.variance)),
                tailor_moments_get_mean (&tally.worst), coverage,
                tailor_moments_get_mean (&tally.se_coverage), tally.n_refused);
        for (gsize m = 0; m < G_N_ELEMENTS (methods); m++)
          printf (" %5.2f", sqrt (tailor_moments_get_mean (&tally.squares[m])));
        fflush (stdout);
        if (d < N_TARGET_DESIGNS && (!(error <= MOST_ERROR) || coverage < LEAST_COVERAGE))
          met = FALSE;
      }
  printf ("\n");

  return met ? EXIT_SUCCESS : EXIT_FAILURE;
}
