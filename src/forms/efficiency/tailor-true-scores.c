#include "forms/efficiency/tailor-true-scores-private.h"

#include <math.h>

#define MAX_FITS 7
/* A test whose floor is fitted above this may be a true/false test. */
#define HIGH_FLOOR 0.25
/* One whose floor is fitted between these may be a multiple-choice test. */
#define LEAST_CHOICE_FLOOR 0.05
#define MOST_CHOICE_FLOOR 0.35
#define SHORT_TEST 10
/* A fit with a smaller share is dropped. */
#define MIN_SHARE 0.02

/* Forms of one test: nearly the same floor, from free response to three choices, and no slips. */
static const Format alike = { .floor = { 0.35, -1.2, 0.15, 1.5 },
                              .usual_floor = 0.1,
                              .level_sd = 1,
                              .slope_sd = 0.4 };
/* Any floor up to true/false, and up to 15% of slips, whatever the other test has. */
static const Format unlike = { .floor = { 0.56, -1.5, 2.5 },
                               .ceiling = { 0.15, -2.5, 2.5 },
                               .usual_floor = 0.1,
                               .level_sd = 1.5,
                               .slope_sd = 0.6 };
/* A floor of one half. Under the format above, the prior would pull it down. */
static const Format true_false = { .floor = { 0.56, 2, 0.3 },
                                   .usual_floor = 0.49,
                                   .level_sd = 1,
                                   .slope_sd = 0.4 };
/* Likewise the floor of four or five choices, 0.22 give or take 0.03: in one test, and in both. */
static const Format choice = { .floor = { 0.56, -0.4, 0.2 },
                               .ceiling = { 0.15, -2.5, 2.5 },
                               .usual_floor = 0.2,
                               .level_sd = 1.5,
                               .slope_sd = 0.6 };
static const Format shared_choice = { .floor = { 0.56, -0.4, 0.1, 0.2 },
                                      .usual_floor = 0.2,
                                      .level_sd = 1.5,
                                      .slope_sd = 0.6 };

/* Logarithms of the prior odds against tests that are alike. Two distributions say little about
 * their floors, less than the approximation of the evidence supposes, so the odds lean to caution.
 */
#define ODDS_OF_UNLIKE 1.2
#define ODDS_OF_TRUE_FALSE 0.0
#define ODDS_OF_CHOICE 1.2
#define ODDS_OF_SHARED_CHOICE 2.5

/* A fit for each supposition about the tests' formats. */
struct _TailorTrueScores
{
  gsize n_fits;
  TailorTrueScoreFit *fits[MAX_FITS];
  double shares[MAX_FITS]; /* The posterior chance of each. */
  /* The curve is then the first fit's. The others serve only the replicates, with equal shares. */
  gboolean is_short;
};

/* Until settle_shares(), the fit's share holds the logarithm of its posterior odds. */
static const TailorTrueScoreFit *
add_fit (TailorTrueScores *self,
         const TailorScores *const *scores,
         const TailorAsymptotes *asymptotes,
         const Format *y,
         const Format *x,
         double log_odds)
{
  const Format *const formats[] = { y, x };
  TailorTrueScoreFit *fit = g_new0 (TailorTrueScoreFit, 1);

  self->shares[self->n_fits] =
      log_odds + tailor_true_score_fit_init (fit, scores, asymptotes, formats, self->fits[0]);
  self->fits[self->n_fits++] = fit;

  return fit;
}

/* Without the answers, or with a short test, too little is known of a floor to tell. */
static gboolean
may_be_choice (const TailorTrueScoreFit *open, TailorTestSide side)
{
  return MIN (open->tests[TAILOR_Y].n_items, open->tests[TAILOR_X].n_items) >= SHORT_TEST
         && isfinite (open->priors[side].asymptotes.guessing.error)
         && open->tests[side].floor > LEAST_CHOICE_FLOOR
         && open->tests[side].floor < MOST_CHOICE_FLOOR;
}

static void
add_unlike_fits (TailorTrueScores *self,
                 const TailorScores *const *scores,
                 const TailorAsymptotes *asymptotes)
{
  const TailorTrueScoreFit *open =
      add_fit (self, scores, asymptotes, &unlike, &unlike, ODDS_OF_UNLIKE);

  if (may_be_choice (open, TAILOR_Y))
    add_fit (self, scores, asymptotes, &choice, &unlike, ODDS_OF_CHOICE);
  if (may_be_choice (open, TAILOR_X))
    add_fit (self, scores, asymptotes, &unlike, &choice, ODDS_OF_CHOICE);
  if (may_be_choice (open, TAILOR_Y) || may_be_choice (open, TAILOR_X))
    add_fit (self, scores, asymptotes, &shared_choice, &shared_choice, ODDS_OF_SHARED_CHOICE);
  if (open->tests[TAILOR_Y].floor > HIGH_FLOOR)
    add_fit (self, scores, asymptotes, &true_false, &unlike, ODDS_OF_TRUE_FALSE);
  if (open->tests[TAILOR_X].floor > HIGH_FLOOR)
    add_fit (self, scores, asymptotes, &unlike, &true_false, ODDS_OF_TRUE_FALSE);
}

static void
settle_shares (TailorTrueScores *self)
{
  const gsize n_tried = self->n_fits;
  gsize best = 0;
  double best_odds, total = 0;

  for (gsize f = 0; f < n_tried; f++)
    best = self->shares[f] > self->shares[best] ? f : best;
  best_odds = self->shares[best];

  self->n_fits = 0;
  for (gsize f = 0; f < n_tried; f++)
    {
      const double share = f == best ? 1 : exp (self->shares[f] - best_odds);

      if (share >= MIN_SHARE)
        {
          total += share;
          self->shares[self->n_fits] = share;
          self->fits[self->n_fits++] = self->fits[f];
        }
      else
        g_free (self->fits[f]);
    }

  for (gsize f = 0; f < self->n_fits; f++)
    self->shares[f] /= total;
}

TailorTrueScores *
tailor_true_scores_fit (const TailorScores *y,
                        const TailorScores *x,
                        const TailorAsymptotes *asymptotes,
                        gboolean same_format)
{
  const TailorScores *const scores[] = { y, x };
  TailorTrueScores *self = g_new0 (TailorTrueScores, 1);

  add_fit (self, scores, asymptotes, &alike, &alike, 0);
  if (!same_format)
    add_unlike_fits (self, scores, asymptotes);

  /* The flaws of the error model would pass for evidence in a short test, and give wild curves. */
  self->is_short = MIN (y->n_items, x->n_items) < SHORT_TEST;
  if (self->is_short)
    memset (self->shares, 0, sizeof self->shares);
  settle_shares (self);

  return self;
}

static gsize
draw_fit (const TailorTrueScores *self, TailorRandom *random)
{
  double place = tailor_random_uniform (random);
  gsize f = 0;

  while (f + 1 < self->n_fits && place >= self->shares[f])
    place -= self->shares[f++];

  return f;
}

TailorTrueScores *
tailor_true_scores_refit (const TailorTrueScores *self,
                          const TailorScores *y,
                          const TailorScores *x,
                          double overlap,
                          TailorRandom *random)
{
  const TailorScores *const scores[] = { y, x };
  TailorTrueScores *copy = g_memdup2 (self, sizeof *self);

  if (random != NULL)
    *copy = (TailorTrueScores){ 1, { self->fits[draw_fit (self, random)] }, { 1 } };
  for (gsize f = 0; f < copy->n_fits; f++)
    {
      copy->fits[f] = g_memdup2 (copy->fits[f], sizeof (TailorTrueScoreFit));
      tailor_true_score_fit_update (copy->fits[f], scores, overlap, random);
    }

  return copy;
}

void
tailor_true_scores_free (TailorTrueScores *self)
{
  for (gsize f = 0; self != NULL && f < self->n_fits; f++)
    g_free (self->fits[f]);
  g_free (self);
}

void
tailor_true_scores_get_curve (const TailorTrueScores *self,
                              gboolean plain,
                              TailorEfficiencyCurve *curve)
{
  const gsize n_blended = self->is_short ? 1 : self->n_fits;
  double total = 0;

  for (gsize f = 0; f < n_blended; f++)
    {
      TailorEfficiencyCurve own;

      tailor_true_score_fit_get_curve (self->fits[f], plain, &own);
      total += self->shares[f];
      tailor_curve_blend (curve, &own, self->shares[f] / total);
    }
}

double
tailor_true_scores_get_log_slope (const TailorTrueScores *self, TailorTestSide side)
{
  double mean = 0;

  for (gsize f = 0; f < self->n_fits; f++)
    mean += self->shares[f]
            * tailor_true_score_fit_average (self->fits[f], self->fits[f]->tests[side].log_slope);

  return mean;
}

double
tailor_true_scores_get_earned (const TailorTrueScores *self, TailorTestSide side)
{
  double mean = 0;

  for (gsize f = 0; f < self->n_fits; f++)
    {
      const Test *test = &self->fits[f]->tests[side];

      mean += self->shares[f]
              * (1 - test->floor / tailor_true_score_fit_average (self->fits[f], test->zeta));
    }

  return mean;
}

double
tailor_true_scores_get_fitted (const TailorTrueScores *self, TailorTestSide side, gsize score)
{
  double mean = 0;

  for (gsize f = 0; f < self->n_fits; f++)
    mean += self->shares[f] * tailor_true_score_fit_get_share (self->fits[f], side, score);

  return mean;
}
