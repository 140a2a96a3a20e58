/* The item model: how the chance of each answer depends on ability.
 *
 * An answer is a category, from 0 to the item's full points. Slopes are in the logistic metric
 * (D = 1). An item depends on a person only through θ, the one ability that it measures, and
 * tailor_item_project() alone knows how θ follows from a person's abilities. */

#pragma once

#include <math.h>

#include "core/tailor-random.h"
#include "irt/tailor-quadrature.h"

/* Points are stored in a byte. */
#define TAILOR_MAX_CATEGORIES 256
/* Logits are cut off here, so that no chance is 0 and every answer has a logarithm. */
#define TAILOR_MAX_LOGIT 30
/* Averaged over normal noise of variance v, a logistic curve is close to that of the logit over
 * sqrt (1 + v times this) (MacKay 1992). */
#define TAILOR_LOGIT_BLUR (G_PI / 8)
/* The general ability and the further ones together. */
#define TAILOR_MAX_ABILITIES 128

typedef enum
{
  /* Right or wrong: P(right) = c + (d - c) / (1 + exp (-a (θ - b))). */
  TAILOR_ITEM_LOGISTIC,
  /* Generalised partial credit (Muraki 1992): the log odds of k points against k - 1 are
   * a (θ - threshold k). The thresholds may be in any order. */
  TAILOR_ITEM_PARTIAL_CREDIT,
  /* Graded response (Samejima 1969): the log odds of k points or more against fewer are
   * a (θ - threshold k). The thresholds rise, or fall if a is negative. */
  TAILOR_ITEM_GRADED,
} TailorItemModel;

/* { a, b, c, d } is a logistic item. An errorless item has an infinite slope. An item that has no
 * usable parameters, such as one that nobody answered, has NAN for a and b. */
typedef struct
{
  double a;
  double b; /* With thresholds, their mean. */
  double c; /* With thresholds, c is 0 and d is 1. */
  double d;
  TailorItemModel model;
  guint n_thresholds;           /* 0 for a logistic item, else its full points. */
  const double *thresholds;     /* Borrowed, usually from the item's bank. */
  guint n_further;              /* The abilities after the first that it has a slope on. */
  const double *further_slopes; /* Borrowed too. */
} TailorItem;

/* An item of a @model with thresholds, which it borrows. */
TailorItem tailor_item_with_thresholds (TailorItemModel model,
                                        double a,
                                        const double *thresholds,
                                        guint n_thresholds);
/* Whether the model is known, the thresholds suit it in number and order, and further slopes are
 * finite. */
gboolean tailor_item_is_valid (const TailorItem *self);

static inline gboolean
tailor_item_is_usable (const TailorItem *self)
{
  return !isnan (self->a) && !isnan (self->b);
}

static inline guint
tailor_item_get_n_categories (const TailorItem *self)
{
  return MAX (self->n_thresholds, 1) + 1;
}

/* The slope on any @ability, of which 0 is the general one. */
static inline double
tailor_item_get_slope (const TailorItem *self, gsize ability)
{
  if (ability == 0)
    return self->a;

  return ability <= self->n_further ? self->further_slopes[ability - 1] : 0;
}

/* The θ of a person with @abilities, which are independent. The first is the general one, and each
 * further one adds its product with the item's further slope to the logit a (θ - b). */
static inline double
tailor_item_project (const TailorItem *self, const double *abilities)
{
  double shift = 0;

  for (guint k = 0; k < self->n_further; k++)
    shift += self->further_slopes[k] * abilities[k + 1];

  return shift != 0 ? abilities[0] + shift / self->a : abilities[0];
}

/* The logistic response function at one logit. Each chance is accurate even where it is tiny. */
typedef struct
{
  double rise; /* 1 / (1 + exp (-logit)). */
  double fall; /* 1 - rise. */
  double right;
  double wrong;
  double change; /* The derivative of @right by the logit. */
} TailorLogistic;

static inline TailorLogistic
tailor_logistic (double logit, double c, double d)
{
  const double floored = logit < -TAILOR_MAX_LOGIT ? -TAILOR_MAX_LOGIT : logit;
  const double odds = exp (floored > TAILOR_MAX_LOGIT ? -TAILOR_MAX_LOGIT : -floored);
  const double rise = 1 / (1 + odds), fall = odds * rise;

  return (TailorLogistic){
    .rise = rise,
    .fall = fall,
    .right = c + (d - c) * rise,
    .wrong = (1 - d) + (d - c) * fall,
    .change = (d - c) * rise * fall,
  };
}

/* The chance of a right answer to a logistic item. @slope (out) (optional) gets its derivative by
 * @theta. */
static inline double
tailor_item_probability (const TailorItem *self, double theta, double *slope)
{
  const TailorLogistic curve = tailor_logistic (self->a * (theta - self->b), self->c, self->d);

  if (slope != NULL)
    *slope = isinf (self->a) ? 0 : self->a * curve.change;

  return curve.right;
}

/* A category's chance P at one ability, with its derivatives by θ as shares of P. */
typedef struct
{
  double chance;
  double score;     /* P' / P. */
  double curvature; /* P'' / P. */
} TailorCategory;

/* Fills one of @categories for each of the item's. Returns Fisher's information, Σ P'² / P. */
double tailor_item_evaluate (const TailorItem *self, double theta, TailorCategory *categories);

/* The same for a logistic item, inline for the sake of loops over many. An errorless item is a step
 * function, which is flat on both sides. */
static inline double
tailor_item_evaluate_logistic (const TailorItem *self, double theta, TailorCategory *categories)
{
  const TailorLogistic curve = tailor_logistic (self->a * (theta - self->b), self->c, self->d);
  const double a = isinf (self->a) ? 0 : self->a;
  const double weight = a * curve.change / (curve.right * curve.wrong);
  const double if_wrong = -weight * curve.right, if_right = weight * curve.wrong;
  const double bend = a * (curve.fall - curve.rise);

  categories[0] = (TailorCategory){ curve.wrong, if_wrong, if_wrong * bend };
  categories[1] = (TailorCategory){ curve.right, if_right, if_right * bend };

  return weight * a * curve.change;
}

double tailor_item_information (const TailorItem *self, double theta);

/* The points that persons of one ability earn on an item. */
typedef struct
{
  double mean;
  double slope; /* The derivative of the mean by θ. */
  double variance;
  double information; /* Fisher's. It is slope² / variance unless the item is graded. */
} TailorItemPoints;

TailorItemPoints tailor_item_expect_points (const TailorItem *self, double theta);

/* Fills @chances with a row for each category, and in it a value for each point of @quadrature.
 * Abilities that the quadrature lacks are 0. */
void
tailor_item_tabulate (const TailorItem *self, const TailorQuadrature *quadrature, double *chances);

/* Fills @gradient with the derivatives of ln P(@category) by the parameters: a, b, c and d for a
 * logistic item, else a and each threshold. The slope is finite. */
void
tailor_item_differentiate (const TailorItem *self, double theta, guint category, double *gradient);

/* A random answer by a person with @abilities. It takes one number from @random. */
guint tailor_item_draw (const TailorItem *self, const double *abilities, TailorRandom *random);

/* The ability at which a logistic item is passed half the time, or NAN where there is none. For
 * other items, the mean of the thresholds. */
double tailor_item_position (const TailorItem *self);
