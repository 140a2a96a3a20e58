#include "tailoring/bayes/tailor-item-beliefs.h"

#include "core/tailor-statistics.h"
#include "irt/tailor-bank-sample.h"
#include "tailoring/bayes/tailor-snapshot.h"

/* The coordinates in which beliefs are normal. Each is a transformed parameter.
 *
 * STEEPNESS is asinh (slope / KNEE). So steep slopes are log-normal, and flat ones may change sign.
 *
 * HARDNESS is -intercept / √(1 + slope² / LOGIT_VARIANCE). That is about the logit of the share of
 * persons who do not know the answer, which is learned long before the slope is.
 *
 * LUCK is the logit of the guessing parameter. */
enum
{
  STEEPNESS,
  HARDNESS,
  LUCK,
  N_COORDINATES,
  N_HINTED = LUCK, /* A prior bank is heeded for the first two. */
};

#define KNEE 0.7
#define LOGIT_VARIANCE 2.9

/* The prior has the tails of Student's t, so that one miskeyed item does not widen it for all. */
#define DEGREES_OF_FREEDOM 8
/* A few answers a person cannot tell flat items from guessing. Until there are about this many, the
 * prior's means are held near what was assumed. */
#define TELLING_DEPTH 6
/* The prior's means take only a part of their step, as guessing and steepness would swing. */
#define MEAN_DAMPING 0.85
/* See belief_solve(). */
#define STEEPNESS_OVERFIT 0.43
#define LUCK_OVERFIT 2.5
#define MOST_OVERFITTED_GUESSING 0.1

/* A prior bank's hint is how far it puts an item from its other items. The item's prior moves by
 * the hint times a trust, which is learned like the slope of a regression. */
#define TRUST_SD 0.25
#define LOG_ODDS_OF_RIGHT_BANK 2.0 /* Before any answer, against a bank of other items. */
#define LONGEST_TRUST_STEP 0.3
/* Even a large sample explains only this share of the variance between items in a new cohort. */
#define MOST_RELIABLE 0.9
#define STEEPEST_HINT 6
#define WIDEST_HINTS 1.6 /* Times the deviation that is assumed between items. */

/* Many tests grow harder as they go on. So without a prior bank, an item's hint of hardness is its
 * place in the test, in standard deviations. The trust in that is normal about 0, with this
 * variance. */
#define ORDER_VARIANCE 0.2

typedef struct
{
  double mean[N_COORDINATES];
  TailorItemMatrix covariance;
  double weight[N_COORDINATES]; /* On the prior's precision: less for an item that lies far out. */
  double precision[N_COORDINATES]; /* Of its prior, with that weight. */
  double offset[N_COORDINATES];    /* Of the mean from its prior's. */
  double step[N_COORDINATES];
  double hint[N_COORDINATES];
  double reliability[N_COORDINATES]; /* The share of the prior's variance that the hint explains. */
  gboolean can_be_guessed;
  /* The natural parameters at the mean, and their derivatives by the coordinates. */
  double slope;
  double intercept;
  double guessing;
  TailorItemMatrix jacobian;
} Belief;

struct _TailorItemBeliefs
{
  gsize n_items;
  Belief *items;
  TailorBayesItem *published;
  gboolean has_bank;
  double assumed[N_COORDINATES]; /* The prior's mean before any answer. */
  double mean[N_COORDINATES];
  double variance[N_COORDINATES];
  double trust[N_COORDINATES];
};

/* What is assumed of a test before any answer, for each coordinate. */
typedef struct
{
  double mean;      /* Of the items' mean, … */
  double mean_sd;   /* … give or take this. */
  double sd;        /* Between items, … */
  double sd_weight; /* … held as firmly as if seen in this many. */
  double lowest;
  double highest;
  double longest_step;
  double halfway_sample; /* The persons whose answers tell half of what there is to know. */
} Assumption;

static const Assumption assumptions[N_COORDINATES] = {
  [STEEPNESS] = { 1.6, 0.22, 0.29, 6, -3, 3.3, 0.4, 60 }, /* A slope of 1.7. */
  [HARDNESS] = { 0, 0.7, 1.1, 4, -9, 9, 1.5, 4 },
  [LUCK] = { -3.1, 1.6, 0.35, 30, -7, 1, 0.7 }, /* Guessing of .04. */
};

static double
dot (const double *x, const double *y)
{
  return x[0] * y[0] + x[1] * y[1] + x[2] * y[2];
}

/* x' M y */
static double
form (const double *x, const TailorItemMatrix *m, const double *y)
{
  return x[0] * dot (m->at[0], y) + x[1] * dot (m->at[1], y) + x[2] * dot (m->at[2], y);
}

static double
stretch (double slope)
{
  return sqrt (1 + slope * slope / LOGIT_VARIANCE);
}

static void
belief_derive (Belief *self)
{
  const double rise = expf (self->mean[STEEPNESS]);
  const double slope = KNEE * (rise - 1 / rise) / 2;
  const double by_steepness = KNEE * (rise + 1 / rise) / 2;
  const double factor = stretch (slope);

  self->slope = slope;
  self->intercept = -self->mean[HARDNESS] * factor;
  self->guessing = self->can_be_guessed / (1 + expf (-self->mean[LUCK]));
  self->jacobian = (TailorItemMatrix){ {
      { by_steepness, 0, 0 },
      { -self->mean[HARDNESS] * slope * by_steepness / (LOGIT_VARIANCE * factor), -factor, 0 },
      { 0, 0, self->guessing * (1 - self->guessing) },
  } };
}

TailorItemBeliefs *
tailor_item_beliefs_new (TailorBayesItem *items, gsize n_items)
{
  TailorItemBeliefs *self = g_new0 (TailorItemBeliefs, 1);

  self->n_items = n_items;
  self->published = items;
  self->items = g_new (Belief, n_items);

  return self;
}

void
tailor_item_beliefs_free (TailorItemBeliefs *self)
{
  g_free (self->items);
  g_free (self);
}

void
tailor_item_beliefs_save (TailorItemBeliefs *self, GByteArray *snapshot)
{
  tailor_snapshot_add (snapshot, self, sizeof *self);
  tailor_snapshot_add (snapshot, self->items, self->n_items * sizeof *self->items);
}

/* The coordinates of an item with this @slope and @intercept, but for LUCK. */
static void
locate (double slope, double intercept, double *at)
{
  const float ratio = slope / KNEE;

  at[STEEPNESS] = copysignf (logf (fabsf (ratio) + sqrtf (ratio * ratio + 1)), ratio);
  at[HARDNESS] = -intercept / stretch (slope);
}

static void
belief_publish (const Belief *self, TailorBayesItem *item)
{
  const double *slope = self->jacobian.at[0], *intercept = self->jacobian.at[1];

  item->terms[TAILOR_SLOPE] = self->slope;
  item->terms[TAILOR_INTERCEPT] = self->intercept;
  item->terms[TAILOR_GUESS] = self->guessing;
  item->slope_doubt = sqrt (self->covariance.at[STEEPNESS][STEEPNESS]);
  item->intercept_variance = form (intercept, &self->covariance, intercept);
  item->logit_variance = item->intercept_variance + form (slope, &self->covariance, slope);
}

/* The mean of the item's prior in coordinate @k. */
static double
get_centre (const TailorItemBeliefs *self, const Belief *item, guint k)
{
  return self->mean[k] + self->trust[k] * item->hint[k];
}

/* The variance of the item's prior: what its hint leaves open, as far as hints are trusted. */
static double
get_variance (const TailorItemBeliefs *self, const Belief *item, guint k)
{
  const double trust = CLAMP (self->trust[k], 0, 1);

  return self->variance[k] * (1 - item->reliability[k] * trust * trust);
}

/* Sets the items' hints, and moves the assumed means towards the bank's. A coordinate in which the
 * bank's items are all alike, such as the slope beside an author's difficulties, tells nothing. */
static void
take_hints (TailorItemBeliefs *self, const TailorBank *bank)
{
  g_autofree float *sizes = g_new (float, self->n_items);
  TailorMoments moments[N_HINTED] = { 0 };
  double reliabilities[N_HINTED] = { 0 };

  tailor_bank_get_sample_sizes (bank, sizes);
  for (gsize j = 0; j < self->n_items; j++)
    {
      const TailorItem *known = &bank->items[j];
      const double slope = CLAMP (known->a, -STEEPEST_HINT, STEEPEST_HINT);
      Belief *item = &self->items[j];

      if (!tailor_item_is_usable (known))
        continue;
      locate (slope, -slope * known->b, item->hint);
      for (guint k = 0; k < N_HINTED; k++)
        {
          item->hint[k] = CLAMP (item->hint[k], assumptions[k].lowest, assumptions[k].highest);
          item->reliability[k] = MOST_RELIABLE / (1 + assumptions[k].halfway_sample / sizes[j]);
          tailor_moments_add (&moments[k], item->hint[k]);
          reliabilities[k] += item->reliability[k] / self->n_items;
        }
    }

  for (guint k = 0; k < N_HINTED; k++)
    {
      const double sd = tailor_moments_get_sd (&moments[k]);
      const gboolean tells = sd > 1e-3;
      /* Hints that spread more widely than items do are on a scale of their own. */
      const double unit = tells ? MAX (sd / (WIDEST_HINTS * assumptions[k].sd), 1) : 1;

      if (tells && unit == 1)
        self->assumed[k] += reliabilities[k] * (moments[k].mean - self->assumed[k]);
      for (Belief *item = self->items; item < self->items + self->n_items; item++)
        if (tells && item->reliability[k] > 0)
          item->hint[k] = (item->hint[k] - moments[k].mean) / unit;
        else
          item->hint[k] = item->reliability[k] = 0;
    }
}

void
tailor_item_beliefs_reset (TailorItemBeliefs *self, const TailorBank *prior_bank)
{
  memset (self->items, 0, self->n_items * sizeof (Belief));
  for (guint k = 0; k < N_COORDINATES; k++)
    {
      self->assumed[k] = assumptions[k].mean;
      self->variance[k] = assumptions[k].sd * assumptions[k].sd;
      self->trust[k] = prior_bank != NULL;
    }
  self->has_bank = prior_bank != NULL;
  if (self->has_bank)
    take_hints (self, prior_bank);
  else
    for (gsize j = 0; j < self->n_items; j++)
      self->items[j].hint[HARDNESS] = sqrt (12) * ((j + 0.5) / self->n_items - 0.5);
  memcpy (self->mean, self->assumed, sizeof self->mean);

  for (gsize j = 0; j < self->n_items; j++)
    {
      Belief *item = &self->items[j];

      item->can_be_guessed = self->published[j].full_points == 1;
      for (guint k = 0; k < N_COORDINATES; k++)
        {
          item->mean[k] = get_centre (self, item, k);
          item->covariance.at[k][k] = get_variance (self, item, k);
          item->weight[k] = 1;
        }
      belief_derive (item);
      belief_publish (item, &self->published[j]);
    }
}

/* The information in @evidence, by the coordinates. */
static TailorItemMatrix
belief_inform (const Belief *self, const TailorBayesEvidence *evidence, double *gradient)
{
  TailorItemMatrix natural, columns, information;

  /* The diagonal is raised a little, as sums in single precision may fall short of definite. */
  for (guint r = 0; r < 3; r++)
    for (guint c = 0; c < 3; c++)
      {
        natural.at[r][c] = tailor_bayes_get_information (evidence, r, c) * (r == c ? 1.0001 : 1);
        columns.at[c][r] = self->jacobian.at[r][c];
      }

  for (guint r = 0; r < 3; r++)
    {
      gradient[r] = dot (columns.at[r], (double[]){ evidence->gradient[0], evidence->gradient[1],
                                                    evidence->gradient[2] });
      for (guint c = r; c < 3; c++)
        information.at[r][c] = information.at[c][r] = form (columns.at[r], &natural, columns.at[c]);
    }

  return information;
}

/* Sets the covariance, and the step that the item would take if the @prior stayed.
 *
 * With few answers the joint mode fits an item's hardness to their noise, and then finds it too
 * steep and too free of guessing. Integrating hardness out by Laplace's method adds the gradient of
 * -½ ln (its curvature), which is approximated here for answers near the item's middle. The term
 * for guessing is capped, and less for a flat item: in an easy or a flat test it would feed on
 * itself. */
static void
belief_solve (Belief *self, const TailorBayesEvidence *evidence, const TailorItemBeliefs *prior)
{
  double gradient[3], fitted;
  const TailorItemMatrix information = belief_inform (self, evidence, gradient);

  for (guint k = 0; k < 3; k++)
    {
      self->precision[k] = self->weight[k] / get_variance (prior, self, k);
      self->offset[k] = self->mean[k] - get_centre (prior, self, k);
      gradient[k] -= self->precision[k] * self->offset[k];
    }
  self->covariance = tailor_item_matrix_invert (&information, self->precision);

  fitted = 1 - self->covariance.at[HARDNESS][HARDNESS] * self->precision[HARDNESS];
  gradient[STEEPNESS] -= STEEPNESS_OVERFIT * fitted * self->slope * self->jacobian.at[0][STEEPNESS]
                         / (LOGIT_VARIANCE + self->slope * self->slope);
  gradient[LUCK] += LUCK_OVERFIT * fitted * MIN (self->guessing, MOST_OVERFITTED_GUESSING)
                    * self->slope * self->slope / (1 + self->slope * self->slope);
  for (guint k = 0; k < 3; k++)
    self->step[k] = dot (self->covariance.at[k], gradient);
}

/* The share of @step that may be taken. */
static double
damping (const double *step)
{
  double share = 1;

  for (guint k = 0; k < N_COORDINATES; k++)
    if (share * fabs (step[k]) > assumptions[k].longest_step)
      share = assumptions[k].longest_step / fabs (step[k]);

  return share;
}

/* Newton's step for the prior's mean, with every item's own step eliminated. */
static void
solve_mean (const TailorItemBeliefs *self, double depth, double *step)
{
  const double firmness = 1 + pow (TELLING_DEPTH / MAX (depth, 1), 4);
  TailorItemMatrix curvature = { 0 };
  double gradient[3], anchors[3];

  for (guint k = 0; k < 3; k++)
    {
      anchors[k] = firmness / (assumptions[k].mean_sd * assumptions[k].mean_sd);
      gradient[k] = (self->assumed[k] - self->mean[k]) * anchors[k];
    }

  for (gsize j = 0; j < self->n_items; j++)
    for (guint r = 0; r < 3; r++)
      {
        const Belief *item = &self->items[j];
        const double pull = item->precision[r];

        gradient[r] += pull * (item->offset[r] + item->step[r]);
        curvature.at[r][r] += pull;
        for (guint c = 0; c < 3; c++)
          curvature.at[r][c] -= pull * item->covariance.at[r][c] * item->precision[c];
      }

  curvature = tailor_item_matrix_invert (&curvature, anchors);
  for (guint k = 0; k < 3; k++)
    step[k] = dot (curvature.at[k], gradient);
}

/* What the answers say of a trust t: their log-likelihood is pull t - curvature t² / 2. */
typedef struct
{
  double pull;
  double curvature;
} TrustEvidence;

/* For the hints of coordinate @k, with every item's own step eliminated, once the prior's mean has
 * moved by @shift. */
static TrustEvidence
weigh_hints (const TailorItemBeliefs *self, guint k, double shift)
{
  double gradient = 0, curvature = 0;

  for (const Belief *item = self->items; item < self->items + self->n_items; item++)
    {
      const double pull = item->precision[k] * item->hint[k];
      const double determined = 1 - item->covariance.at[k][k] * item->precision[k];

      gradient += pull * (item->offset[k] + item->step[k] - determined * shift);
      curvature += pull * determined * item->hint[k];
    }

  return (TrustEvidence){ gradient + curvature * self->trust[k], curvature };
}

/* The way to the posterior mean of the trust in the items' order. */
static double
solve_order (const TailorItemBeliefs *self, double shift)
{
  const TrustEvidence evidence = weigh_hints (self, HARDNESS, shift);

  return evidence.pull / (evidence.curvature + 1 / ORDER_VARIANCE) - self->trust[HARDNESS];
}

/* Fills @steps with the way to the trusts' posterior means. Each trust is normal about 1 if the
 * bank describes these items, and about 0 if it does not. */
static void
solve_trusts (const TailorItemBeliefs *self, const double *shift, double *steps)
{
  const double firmness = 1 / (TRUST_SD * TRUST_SD);
  TrustEvidence evidence[N_HINTED];
  double log_odds = LOG_ODDS_OF_RIGHT_BANK, chance;

  for (guint k = 0; k < N_HINTED; k++)
    {
      evidence[k] = weigh_hints (self, k, shift[k]);
      log_odds += firmness * (evidence[k].pull - evidence[k].curvature / 2)
                  / (evidence[k].curvature + firmness);
    }
  chance = 1 / (1 + exp (-log_odds));

  for (guint k = 0; k < N_HINTED; k++)
    {
      const double trust =
          (evidence[k].pull + firmness * chance) / (evidence[k].curvature + firmness);

      steps[k] = CLAMP (trust - self->trust[k], -LONGEST_TRUST_STEP, LONGEST_TRUST_STEP);
    }
}

/* Each variance is the items' squared deviations over the number of items' worth that the answers
 * have determined (MacKay 1992a). Weights give the prior the tails of Student's t. */
static void
update_variances (TailorItemBeliefs *self)
{
  for (guint k = 0; k < N_COORDINATES; k++)
    {
      double determined = assumptions[k].sd_weight;
      double squares = determined * assumptions[k].sd * assumptions[k].sd;

      for (gsize j = 0; j < self->n_items; j++)
        {
          Belief *item = &self->items[j];
          const double deviation = item->mean[k] - get_centre (self, item, k);
          const double precision = 1 / get_variance (self, item, k);
          const double distance = deviation * deviation * precision;
          /* By the prior that the covariance was found with, as the trust has moved since. */
          const double doubt = item->covariance.at[k][k] * item->precision[k] / item->weight[k];

          squares += item->weight[k] * distance * self->variance[k];
          determined += MAX (1 - item->weight[k] * doubt, 0);
          item->weight[k] = (DEGREES_OF_FREEDOM + 1) / (DEGREES_OF_FREEDOM + distance + doubt);
        }
      self->variance[k] = squares / determined;
    }
}

/* Moves the coordinates @at, whose slope is @slope, to the scale of @crowd, to first order. Only
 * the persons' prior fixes the scale, so the items' own steps would take long to find it (parameter
 * expansion; Liu, Rubin & Wu 1998). */
static void
rescale (double *at, double slope, const TailorCrowd *crowd)
{
  const double growth = (crowd->sd[0] - 1) * slope;

  at[STEEPNESS] += growth / sqrt (KNEE * KNEE + slope * slope);
  at[HARDNESS] =
      (at[HARDNESS] * stretch (slope) - slope * crowd->mean[0]) / stretch (slope + growth);
  for (guint k = 0; k < 3; k++)
    at[k] = CLAMP (at[k], assumptions[k].lowest, assumptions[k].highest);
}

/* Takes the item's own step, and follows its prior's mean by @shift. */
static void
belief_move (Belief *self, const double *shift, const TailorCrowd *crowd)
{
  const double share = damping (self->step);
  double pull[3];

  for (guint k = 0; k < 3; k++)
    pull[k] = self->precision[k] * shift[k];
  for (guint k = 0; k < 3; k++)
    self->mean[k] += share * self->step[k] + dot (self->covariance.at[k], pull);
  rescale (self->mean, self->slope, crowd);
  belief_derive (self);
}

/* Takes over what others have changed in the @item since it was published. */
static void
belief_follow (Belief *self, const TailorBayesItem *item)
{
  if (item->terms[TAILOR_SLOPE] == self->slope && item->terms[TAILOR_INTERCEPT] == self->intercept)
    return;

  locate (item->terms[TAILOR_SLOPE], item->terms[TAILOR_INTERCEPT], self->mean);
  belief_derive (self);
}

void
tailor_item_beliefs_update (TailorItemBeliefs *self,
                            const TailorBayesEvidence *evidence,
                            const TailorCrowd *crowd)
{
  double shift[3], trust_steps[3] = { 0 }, share;

  for (gsize j = 0; j < self->n_items; j++)
    {
      belief_follow (&self->items[j], &self->published[j]);
      belief_solve (&self->items[j], &evidence[j], self);
    }

  solve_mean (self, crowd->depth, shift);
  share = MEAN_DAMPING * damping (shift);
  for (guint k = 0; k < 3; k++)
    shift[k] *= share;
  if (self->has_bank)
    solve_trusts (self, shift, trust_steps);
  else
    trust_steps[HARDNESS] = solve_order (self, shift[HARDNESS]);
  for (gsize j = 0; j < self->n_items; j++)
    {
      Belief *item = &self->items[j];
      double own_shift[3];

      for (guint k = 0; k < 3; k++)
        own_shift[k] = shift[k] + trust_steps[k] * item->hint[k];
      belief_move (item, own_shift, crowd);
      belief_publish (item, &self->published[j]);
    }

  for (guint k = 0; k < 3; k++)
    {
      self->mean[k] += shift[k];
      self->trust[k] += trust_steps[k];
    }
  rescale (self->mean, KNEE * sinh (self->mean[STEEPNESS]), crowd);
  update_variances (self);
}
