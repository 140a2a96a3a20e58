#include "tailoring/bayes/tailor-item-beliefs.h"

#include "irt/tailor-item-terms.h"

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
};

#define KNEE 0.7
#define LOGIT_VARIANCE 2.9

/* The prior has the tails of Student's t, so that one miskeyed item does not widen it for all. */
#define DEGREES_OF_FREEDOM 8
/* A few answers a person cannot tell flat items from guessing. Until there are about this many, the
 * prior's means are held near what was assumed. */
#define TELLING_DEPTH 6
/* See belief_solve(). */
#define STEEPNESS_OVERFIT 0.5
#define LUCK_OVERFIT 1.0

typedef struct
{
  double mean[N_COORDINATES];
  TailorItemMatrix covariance;
  double weight[N_COORDINATES]; /* On the prior's precision: less for an item that lies far out. */
  double step[N_COORDINATES];
  gboolean answered;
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
  double mean[N_COORDINATES];
  double variance[N_COORDINATES];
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
} Assumption;

static const Assumption assumptions[N_COORDINATES] = {
  [STEEPNESS] = { 1.7, 0.3, 0.33, 6, -3, 3.3, 0.4 }, /* A slope of 1.85. */
  [HARDNESS] = { 0, 0.7, 1.2, 4, -9, 9, 1.5 },
  [LUCK] = { -2.9, 1, 0.35, 30, -7, 1, 0.7 }, /* Guessing of .05. */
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
  self->guessing = 1 / (1 + expf (-self->mean[LUCK]));
  self->jacobian = (TailorItemMatrix){ {
      { by_steepness, 0, 0 },
      { -self->mean[HARDNESS] * slope * by_steepness / (LOGIT_VARIANCE * factor), -factor, 0 },
      { 0, 0, self->guessing * (1 - self->guessing) },
  } };
}

TailorItemBeliefs *
tailor_item_beliefs_new (gsize n_items)
{
  TailorItemBeliefs *self = g_new0 (TailorItemBeliefs, 1);

  self->n_items = n_items;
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
tailor_item_beliefs_reset (TailorItemBeliefs *self)
{
  Belief belief = { 0 };

  for (guint k = 0; k < N_COORDINATES; k++)
    {
      self->mean[k] = belief.mean[k] = assumptions[k].mean;
      self->variance[k] = belief.covariance.at[k][k] = assumptions[k].sd * assumptions[k].sd;
      belief.weight[k] = 1;
    }
  belief_derive (&belief);
  for (gsize j = 0; j < self->n_items; j++)
    self->items[j] = belief;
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
        natural.at[r][c] = evidence->information[MIN (r, c)][MAX (r, c)] * (r == c ? 1.0001 : 1);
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

/* Sets the covariance, and the step that the item would take if the prior's @centre stayed.
 *
 * With few answers the joint mode fits an item's hardness to their noise, and then finds it too
 * steep and too free of guessing. Integrating hardness out by Laplace's method adds the gradient of
 * -½ ln (its curvature), which is approximated here for answers near the item's middle. */
static void
belief_solve (Belief *self,
              const TailorBayesEvidence *evidence,
              const double *centre,
              const double *precision)
{
  double gradient[3], own_precision[3], fitted;
  const TailorItemMatrix information = belief_inform (self, evidence, gradient);

  for (guint k = 0; k < 3; k++)
    {
      own_precision[k] = self->weight[k] * precision[k];
      gradient[k] -= own_precision[k] * (self->mean[k] - centre[k]);
    }
  self->covariance = tailor_item_matrix_invert (&information, own_precision);
  self->answered = evidence->gradient[3] > 0;

  fitted =
      1 - self->covariance.at[HARDNESS][HARDNESS] * self->weight[HARDNESS] * precision[HARDNESS];
  gradient[STEEPNESS] -= STEEPNESS_OVERFIT * fitted * self->slope * self->jacobian.at[0][STEEPNESS]
                         / (LOGIT_VARIANCE + self->slope * self->slope);
  gradient[LUCK] += LUCK_OVERFIT * fitted * self->guessing;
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
solve_mean (const TailorItemBeliefs *self, const double *precision, double depth, double *step)
{
  const double firmness = 1 + pow (TELLING_DEPTH / MAX (depth, 1), 4);
  TailorItemMatrix curvature = { 0 };
  double gradient[3], anchors[3];

  for (guint k = 0; k < 3; k++)
    {
      anchors[k] = firmness / (assumptions[k].mean_sd * assumptions[k].mean_sd);
      gradient[k] = (assumptions[k].mean - self->mean[k]) * anchors[k];
    }

  for (gsize j = 0; j < self->n_items; j++)
    for (guint r = 0; r < 3; r++)
      {
        const Belief *item = &self->items[j];
        const double pull = item->weight[r] * precision[r];

        gradient[r] += pull * (item->mean[r] + item->step[r] - self->mean[r]);
        curvature.at[r][r] += pull;
        for (guint c = 0; c < 3; c++)
          curvature.at[r][c] -= pull * item->covariance.at[r][c] * item->weight[c] * precision[c];
      }

  curvature = tailor_item_matrix_invert (&curvature, anchors);
  for (guint k = 0; k < 3; k++)
    step[k] = dot (curvature.at[k], gradient);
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
          const double deviation = item->mean[k] - self->mean[k];
          const double doubt = item->covariance.at[k][k] / self->variance[k];

          squares += item->weight[k] * deviation * deviation;
          determined += MAX (1 - item->weight[k] * doubt, 0);
          item->weight[k] =
              (DEGREES_OF_FREEDOM + 1)
              / (DEGREES_OF_FREEDOM + deviation * deviation / self->variance[k] + doubt);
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
  const double growth = (crowd->sd - 1) * slope;

  at[STEEPNESS] += growth / sqrt (KNEE * KNEE + slope * slope);
  at[HARDNESS] = (at[HARDNESS] * stretch (slope) - slope * crowd->mean) / stretch (slope + growth);
  for (guint k = 0; k < 3; k++)
    at[k] = CLAMP (at[k], assumptions[k].lowest, assumptions[k].highest);
}

/* Takes the item's own step, and follows the prior's mean by @shift. */
static void
belief_move (Belief *self, const double *precision, const double *shift, const TailorCrowd *crowd)
{
  const double share = damping (self->step);
  double pull[3];

  for (guint k = 0; k < 3; k++)
    pull[k] = self->weight[k] * precision[k] * shift[k];
  for (guint k = 0; k < 3; k++)
    self->mean[k] += share * self->step[k] + dot (self->covariance.at[k], pull);
  rescale (self->mean, self->slope, crowd);
  belief_derive (self);
}

void
tailor_item_beliefs_update (TailorItemBeliefs *self,
                            const TailorBayesEvidence *evidence,
                            const TailorCrowd *crowd)
{
  double precision[3], shift[3], share;

  for (guint k = 0; k < 3; k++)
    precision[k] = 1 / self->variance[k];
  for (gsize j = 0; j < self->n_items; j++)
    belief_solve (&self->items[j], &evidence[j], self->mean, precision);

  solve_mean (self, precision, crowd->depth, shift);
  share = damping (shift);
  for (guint k = 0; k < 3; k++)
    shift[k] *= share;
  for (gsize j = 0; j < self->n_items; j++)
    belief_move (&self->items[j], precision, shift, crowd);

  for (guint k = 0; k < 3; k++)
    self->mean[k] += shift[k];
  rescale (self->mean, KNEE * sinh (self->mean[STEEPNESS]), crowd);
  update_variances (self);
}

void
tailor_item_beliefs_shift (TailorItemBeliefs *self, const double *shifts)
{
  for (gsize j = 0; j < self->n_items; j++)
    {
      Belief *item = &self->items[j];

      rescale (item->mean, item->slope, &(TailorCrowd){ .mean = -shifts[j], .sd = 1 });
      belief_derive (item);
    }
}

void
tailor_item_beliefs_get (const TailorItemBeliefs *self, gsize index, TailorBayesItem *item)
{
  const Belief *belief = &self->items[index];
  const double *slope = belief->jacobian.at[0];
  const double *intercept = belief->jacobian.at[1];

  *item = (TailorBayesItem){
    .terms = { belief->slope, belief->intercept, belief->guessing },
    .slope_doubt = sqrt (belief->covariance.at[STEEPNESS][STEEPNESS]),
    .logit_variance =
        form (intercept, &belief->covariance, intercept) + form (slope, &belief->covariance, slope),
    .answered = belief->answered,
  };
}
