/* Further abilities are of three kinds, in this order.
 *
 * A GIVEN one stands for content areas, or comes from a prior bank. Its slopes are shrunk towards a
 * pattern, whose strength is learned.
 *
 * A FOUND one has slopes that are shrunk towards those of like items, and that have grown large.
 *
 * One ON TRIAL has faint slopes, random at first. While they are small, a step of scoring
 * multiplies them by the matrix of the items' residual covariances. So they turn towards its first
 * eigenvector, and grow if that stands out of the noise. They are never let fade away. */

#include "tailoring/bayes/tailor-further-abilities.h"

#include "irt/abilities/tailor-dimensions.h"
#include "tailoring/bayes/tailor-like-items.h"
#include "tailoring/bayes/tailor-snapshot.h"

#define FURTHER TAILOR_BAYES_FURTHER

/* Root mean squares of slopes: the least that is kept up, and the least that counts as found. */
#define FAINT 0.17
#define FOUND 0.24
#define N_ON_TRIAL 2
/* Nothing is tried until the answers could show slopes of this variance. */
#define HOPELESS 1.2

/* The slopes' prior variance is learned. It is assumed to be about the smallest that the answers
 * could show, up to MOST_ASSUMED. That value counts as much as a few items, and is a lower bound.
 */
#define VARIANCE_FACTOR 0.87
#define MOST_ASSUMED 0.22
#define ASSUMED_ITEMS 3
#define MOST_VARIANCE 1.0
/* The prior deviation of a further slope is in proportion to the general slope plus a margin, and
 * is the stated one for the test's typical slope, or for this one in a flatter test. */
#define TYPICAL_SLOPE 1.6
#define SLOPE_MARGIN 1.5

/* The chi-squares from which like items are heeded: to choose items, and to score. */
#define LIKE_TO_CHOOSE 0.33
#define LIKE_TO_SCORE 3.5

/* See get_echo(). */
#define STRICT_ROUNDS 20.0
#define LENIENT_BELOW 0.016

/* The slopes grow together and slowly, so steps are lengthened, and carry on in part. */
#define OVERRELAXATION 1.1
#define MOMENTUM 0.4
#define LONGEST_STEP 0.4
#define LONGEST_TURN 0.3

/* Before any answer, an area's own ability has this share of its items' general slopes: areas
 * correlate about .8. A prior bank's further slopes are taken at the other share. */
#define AREA_STRENGTH 0.35
#define BANK_STRENGTH 0.9
/* The prior precision of a strength, and the variance of slopes about their pattern. */
#define STRENGTH_PRECISION 16
#define PATTERN_VARIANCE 0.03
#define STRENGTH_DAMPING 0.7
#define LONGEST_STRENGTH_STEP 0.2

typedef struct
{
  double variance; /* Of the slopes' prior. */
  double doubt;    /* Their posterior variance, averaged over the answers. */
  /* Of a given ability, by area. A prior bank's items are all in area 0. */
  double strengths[TAILOR_BAYES_ABILITIES];
} Ability;

struct _TailorFurtherAbilities
{
  const TailorRunState *state;
  TailorBayesItem *items;
  gsize n_items;
  gsize n_wanted; /* All abilities, or TAILOR_DIMENSIONS_AUTO. */
  const TailorTestParts *areas;
  TailorRandom random;

  /* By item. */
  double (*moves)[FURTHER]; /* The latest steps of its slopes. */
  double *shares;           /* Its share of the information in all the answers. */
  double *sensitivities;    /* How fast its expected points rise with its logit. */
  TailorLikeItem *like_items;

  double typical_slope;
  guint n_given;
  guint n_supported;
  guint n_all;
  Ability abilities[FURTHER];
};

/* How well the answers so far can tell further abilities from noise. */
typedef struct
{
  double information; /* In all the answers, about the items' logits. */
  double overlap;     /* That in the other answers of a person who has answered an item. */
  double threshold;   /* The least variance of slopes that would stand out. */
} Noise;

TailorFurtherAbilities *
tailor_further_abilities_new (TailorBayesItem *items,
                              const TailorRunState *state,
                              gsize n_abilities)
{
  TailorFurtherAbilities *self = g_new0 (TailorFurtherAbilities, 1);

  self->state = state;
  self->items = items;
  self->n_items = state->n_items;
  self->n_wanted = MIN (n_abilities, TAILOR_BAYES_ABILITIES);
  self->moves = g_malloc_n (self->n_items, sizeof *self->moves);
  self->like_items = g_new (TailorLikeItem, self->n_items);
  self->shares = g_new (double, self->n_items);
  self->sensitivities = g_new (double, self->n_items);

  return self;
}

void
tailor_further_abilities_free (TailorFurtherAbilities *self)
{
  g_free (self->moves);
  g_free (self->like_items);
  g_free (self->shares);
  g_free (self->sensitivities);
  g_free (self);
}

void
tailor_further_abilities_save (TailorFurtherAbilities *self, GByteArray *snapshot)
{
  tailor_snapshot_add (snapshot, self, sizeof *self);
  tailor_snapshot_add (snapshot, self->moves, self->n_items * sizeof *self->moves);
}

static gboolean
has_areas (const TailorFurtherAbilities *self)
{
  return self->areas->n_groups > 0;
}

/* The strength of given ability @d in @area before any answer. The cosines are orthogonal
 * contrasts, so every pair of areas is alike. */
static double
get_usual_strength (const TailorFurtherAbilities *self, guint d, gsize area)
{
  if (!has_areas (self))
    return BANK_STRENGTH;

  return AREA_STRENGTH * sqrt (2.0 / self->n_given)
         * cos (G_PI * (d + 1) * (area + 0.5) / self->areas->n_groups);
}

/* The prior mean of item @j's slope on given ability @d is a strength times what this returns. The
 * strength is that of @area (out). */
static double
get_pattern (const TailorFurtherAbilities *self, gsize j, guint d, gsize *area)
{
  *area = 0;
  if (!has_areas (self))
    return tailor_item_get_slope (&self->state->prior_bank->items[j], d + 1);
  if (self->areas->of_item[j] == TAILOR_NO_GROUP)
    return 0;

  *area = self->areas->of_item[j];

  return self->items[j].terms[TAILOR_SLOPE];
}

/* The prior mean of item @j's slope on ability @d. Unless that is a given one, it must be the
 * latest that predict_slopes() was called for. */
static double
get_centre (const TailorFurtherAbilities *self, gsize j, guint d)
{
  gsize area;
  double pattern;

  if (d >= self->n_given)
    return self->like_items[j].predicted;

  pattern = get_pattern (self, j, d, &area);

  return pattern * self->abilities[d].strengths[area];
}

/* Puts abilities on trial, or gives them up, so that there are @n_all. */
static void
set_number (TailorFurtherAbilities *self, guint n_all)
{
  for (guint d = MIN (n_all, self->n_all); d < MAX (n_all, self->n_all); d++)
    {
      self->abilities[d] = (Ability){ MOST_ASSUMED, MOST_ASSUMED };
      for (gsize j = 0; j < self->n_items; j++)
        {
          self->items[j].further[d] = d < n_all ? FAINT * tailor_random_normal (&self->random) : 0;
          self->moves[j][d] = 0;
        }
    }
  self->n_all = n_all;
}

void
tailor_further_abilities_reset (TailorFurtherAbilities *self, const TailorTestParts *areas)
{
  const TailorBank *bank = self->state->prior_bank;
  const gboolean is_automatic = self->n_wanted == TAILOR_DIMENSIONS_AUTO;
  const gsize n_named = areas->n_groups > 0 ? areas->n_groups
                        : bank != NULL      ? tailor_bank_get_n_abilities (bank)
                                            : 1;

  self->areas = areas;
  tailor_random_init (&self->random, &self->state->seed, TAILOR_PURPOSE_SELECTION, 1);
  self->n_all = self->n_given =
      MIN (n_named, is_automatic ? TAILOR_BAYES_ABILITIES : self->n_wanted) - 1;
  for (guint d = 0; d < self->n_given; d++)
    {
      self->abilities[d] = (Ability){ PATTERN_VARIANCE, PATTERN_VARIANCE };
      for (gsize area = 0; area < MAX (areas->n_groups, 1); area++)
        self->abilities[d].strengths[area] = get_usual_strength (self, d, area);
      for (gsize j = 0; j < self->n_items; j++)
        {
          self->items[j].further[d] = get_centre (self, j, d);
          self->moves[j][d] = 0;
        }
    }
  if (!is_automatic)
    set_number (self, self->n_wanted - 1);
  self->n_supported = self->n_all;
}

/* A matrix of residual covariances is noise of a known variance, which its entries' numbers of
 * answers set, plus a term for each ability. The term shows in the first eigenvector once it is as
 * large as the noise (Baik, Ben Arous & Péché 2005). Sets the items' shares too. */
static Noise
measure_noise (TailorFurtherAbilities *self,
               const TailorBayesEvidence *evidence,
               const TailorCrowd *crowd)
{
  Noise noise = { .information = DBL_EPSILON };
  double typical = 0; /* The information about the item of a typical answer. */

  for (gsize j = 0; j < self->n_items; j++)
    {
      self->shares[j] = tailor_bayes_get_information (&evidence[j], 1, 1);
      noise.information += self->shares[j];
    }
  self->typical_slope = 0;
  for (gsize j = 0; j < self->n_items; j++)
    {
      self->shares[j] /= noise.information;
      self->typical_slope += self->shares[j] * fabs (self->items[j].terms[TAILOR_SLOPE]);
      typical += self->shares[j] * self->shares[j] * noise.information;
    }
  self->typical_slope = MAX (self->typical_slope, TYPICAL_SLOPE);
  noise.overlap = noise.information / MAX (crowd->n_persons, 1) * (1 - 1 / MAX (crowd->depth, 1));
  noise.threshold = 1 / sqrt (noise.overlap * typical + DBL_EPSILON);

  return noise;
}

/* The other items' slopes were fitted to the same answers as an item's own, so part of its gradient
 * is the echo of its own slope. Taking that off (the Onsager term of approximate message passing)
 * keeps noise from growing into an ability. Returns the echo as a precision, for an item with all
 * the information. To choose items, little of it is taken off while the answers are few and, by
 * @n_rounds, the test is young: only then can an area still be lost. */
static double
get_echo (const Ability *ability,
          double doubt,
          const Noise *noise,
          double n_rounds,
          TailorStepPurpose purpose)
{
  const double age = n_rounds / STRICT_ROUNDS;
  const double strictness =
      purpose == TAILOR_STEP_TO_SCORE ? 1 : MIN (age * age + LENIENT_BELOW / noise->threshold, 1);

  return strictness * noise->information * noise->overlap * doubt * doubt * ability->doubt;
}

/* Newton's step for the strengths of given ability @d, with every item's own step eliminated. */
static void
step_strengths (TailorFurtherAbilities *self, const TailorBayesEvidence *evidence, guint d)
{
  const gsize n_areas = MAX (self->areas->n_groups, 1);
  Ability *ability = &self->abilities[d];
  double gradients[TAILOR_BAYES_ABILITIES] = { 0 }, curvatures[TAILOR_BAYES_ABILITIES] = { 0 };

  for (gsize j = 0; j < self->n_items; j++)
    {
      const double information = evidence[j].further[d].information;
      const double offset = self->items[j].further[d] - get_centre (self, j, d);
      gsize area;
      const double pattern = get_pattern (self, j, d, &area);
      const double pull = pattern / (1 + information * ability->variance);

      gradients[area] += pull * (evidence[j].further[d].gradient + information * offset);
      curvatures[area] += pull * pattern * information;
    }

  for (gsize area = 0; area < n_areas; area++)
    {
      const double precision = STRENGTH_PRECISION * self->n_given;
      const double excess = ability->strengths[area] - get_usual_strength (self, d, area);
      const double step = STRENGTH_DAMPING * (gradients[area] - precision * excess)
                          / (curvatures[area] + precision);

      ability->strengths[area] += CLAMP (step, -LONGEST_STRENGTH_STEP, LONGEST_STRENGTH_STEP);
    }
}

/* The precision of item @j's prior, as a share of that of a typical item. */
static double
get_firmness (const TailorFurtherAbilities *self, gsize j)
{
  const double unit = (self->typical_slope + SLOPE_MARGIN)
                      / (fabs (self->items[j].terms[TAILOR_SLOPE]) + SLOPE_MARGIN);

  return unit * unit;
}

/* Finds the prior means of the slopes on ability @d, which is not a given one. */
static void
predict_slopes (TailorFurtherAbilities *self,
                const TailorBayesEvidence *evidence,
                guint d,
                double echo,
                TailorStepPurpose purpose)
{
  for (gsize j = 0; j < self->n_items; j++)
    {
      const double information = evidence[j].further[d].information;
      const double pull = evidence[j].further[d].gradient
                          + (information - echo * self->shares[j]) * self->items[j].further[d];
      const double share =
          1 / (1 + information * self->abilities[d].variance / get_firmness (self, j));

      self->like_items[j] =
          (TailorLikeItem){ share * pull, share * information, self->items[j].terms[TAILOR_SLOPE] };
    }
  /* Of those on trial only the first is helped, or noise would have too many chances. */
  if (d <= self->n_supported)
    tailor_like_items_predict (self->like_items, self->n_items,
                               purpose == TAILOR_STEP_TO_SCORE ? LIKE_TO_SCORE : LIKE_TO_CHOOSE);
}

/* Steps the slopes on ability @d, and moves to the scale on which the cohort has the deviation 1
 * rather than @sd. Their prior variance is found as in tailor-item-beliefs.c. */
static void
step_slopes (TailorFurtherAbilities *self,
             const TailorBayesEvidence *evidence,
             guint d,
             double echo,
             double least_variance,
             double sd)
{
  Ability *ability = &self->abilities[d];
  double determined = ASSUMED_ITEMS, squares = ASSUMED_ITEMS * least_variance;

  ability->doubt = 0;
  for (gsize j = 0; j < self->n_items; j++)
    {
      TailorBayesItem *item = &self->items[j];
      const double firmness = get_firmness (self, j);
      const double precision = firmness / ability->variance, centre = get_centre (self, j, d);
      const double penalty = precision + echo * self->shares[j];
      const double information = evidence[j].further[d].information;
      const double doubt = 1 / (information + precision);
      const double step = (evidence[j].further[d].gradient - penalty * (item->further[d] - centre))
                          / (information + penalty);
      const double move = OVERRELAXATION * step + MOMENTUM * self->moves[j][d];

      self->moves[j][d] = CLAMP (move, -LONGEST_STEP, LONGEST_STEP);
      item->further[d] = sd * (item->further[d] + self->moves[j][d]);
      if (d < self->n_supported)
        item->logit_variance += doubt;

      squares += firmness * (item->further[d] - centre) * (item->further[d] - centre);
      determined += information * doubt;
      ability->doubt += self->shares[j] * doubt;
    }
  ability->variance = CLAMP (squares / determined, least_variance, MOST_VARIANCE);
}

static void
rotate (double *x, double *y, double cosine, double sine)
{
  const double old = *x;

  *x = cosine * old + sine * *y;
  *y = cosine * *y - sine * old;
}

static void
find_sensitivities (TailorFurtherAbilities *self)
{
  for (gsize j = 0; j < self->n_items; j++)
    {
      const TailorBayesItem *item = &self->items[j];
      double variance = item->terms[TAILOR_SLOPE] * item->terms[TAILOR_SLOPE], flattening;

      for (guint d = 0; d < self->n_all; d++)
        variance += item->further[d] * item->further[d];
      flattening = 1 / sqrt (1 + TAILOR_LOGIT_BLUR * variance);
      self->sensitivities[j] = flattening * item->full_points
                               * tailor_logistic (flattening * item->terms[TAILOR_INTERCEPT],
                                                  item->terms[TAILOR_GUESS], 1)
                                     .change;
    }
}

/* Turns the general ability and ability @d, until the whole score no longer rises with the latter.
 * No chance of any answer changes. */
static void
aim_at_whole_score (TailorFurtherAbilities *self, guint d)
{
  double general = 0, further = 0, angle, cosine, sine;

  for (gsize j = 0; j < self->n_items; j++)
    {
      general += self->sensitivities[j] * self->items[j].terms[TAILOR_SLOPE];
      further += self->sensitivities[j] * self->items[j].further[d];
    }
  angle = atan2 (further, fabs (general));
  angle = CLAMP (angle, -LONGEST_TURN, LONGEST_TURN);
  cosine = cos (angle);
  sine = sin (angle);

  for (gsize j = 0; j < self->n_items; j++)
    rotate (&self->items[j].terms[TAILOR_SLOPE], &self->items[j].further[d], cosine, sine);
  for (gsize area = 0; area < self->areas->n_groups && d < self->n_given; area++)
    self->abilities[d].strengths[area] -= angle;
}

/* The mean product of the slopes on two abilities, over the answers. */
static double
multiply (const TailorFurtherAbilities *self, guint d, guint e)
{
  double sum = 0;

  for (gsize j = 0; j < self->n_items; j++)
    sum += self->shares[j] * self->items[j].further[d] * self->items[j].further[e];

  return sum;
}

/* Jacobi's rotation: it makes the slopes on abilities @d and @e orthogonal, and the first the
 * larger.
 */
static void
separate (TailorFurtherAbilities *self, guint d, guint e)
{
  const double angle =
      atan2 (2 * multiply (self, d, e), multiply (self, d, d) - multiply (self, e, e)) / 2;
  const double cosine = cos (angle), sine = sin (angle);

  for (gsize j = 0; j < self->n_items; j++)
    {
      rotate (&self->items[j].further[d], &self->items[j].further[e], cosine, sine);
      rotate (&self->moves[j][d], &self->moves[j][e], cosine, sine);
    }
  if (fabs (sine) > fabs (cosine))
    {
      const Ability first = self->abilities[d];

      self->abilities[d] = self->abilities[e];
      self->abilities[e] = first;
    }
}

/* Keeps the slopes from fading, and returns the number of abilities that are given or found. */
static guint
judge_abilities (TailorFurtherAbilities *self)
{
  guint n_supported = self->n_given;

  for (guint d = self->n_given; d < self->n_all; d++)
    {
      const double size = sqrt (multiply (self, d, d));

      if (size > FOUND * self->typical_slope / TYPICAL_SLOPE && n_supported == d)
        n_supported++;
      for (gsize j = 0; j < self->n_items && size < FAINT; j++)
        {
          const double slope = self->items[j].further[d] * FAINT / (size + DBL_EPSILON);

          self->items[j].further[d] = CLAMP (slope, -1, 1);
        }
    }

  return n_supported;
}

void
tailor_further_abilities_update (TailorFurtherAbilities *self,
                                 const TailorBayesEvidence *evidence,
                                 const TailorCrowd *crowd,
                                 TailorStepPurpose purpose)
{
  const Noise noise = measure_noise (self, evidence, crowd);
  const double assumed = MIN (VARIANCE_FACTOR * noise.threshold, MOST_ASSUMED);
  const double n_rounds = (double) self->state->n_responses / self->state->max_persons;
  guint n_supported;

  for (guint d = 0; d < self->n_all; d++)
    {
      const double echo =
          get_echo (&self->abilities[d], crowd->doubt[d + 1], &noise, n_rounds, purpose);

      if (d < self->n_given)
        step_strengths (self, evidence, d);
      else
        predict_slopes (self, evidence, d, echo, purpose);
      step_slopes (self, evidence, d, echo, d < self->n_given ? PATTERN_VARIANCE : assumed,
                   crowd->sd[d + 1]);
    }

  if (self->n_all > 0)
    find_sensitivities (self);
  for (guint d = 0; d < self->n_all; d++)
    aim_at_whole_score (self, d);
  for (guint d = self->n_given; d < self->n_all; d++)
    for (guint e = d + 1; e < self->n_all; e++)
      separate (self, d, e);

  n_supported = judge_abilities (self);
  if (self->n_wanted == TAILOR_DIMENSIONS_AUTO)
    {
      self->n_supported = n_supported;
      set_number (self, MIN (n_supported + (noise.threshold < HOPELESS ? N_ON_TRIAL : 0), FURTHER));
    }
}

guint
tailor_further_abilities_count_supported (const TailorFurtherAbilities *self)
{
  return self->n_supported;
}

guint
tailor_further_abilities_count_all (const TailorFurtherAbilities *self)
{
  return self->n_all;
}
