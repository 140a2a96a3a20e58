#include "irt/tailor-item.h"

/* What a model has to say. The rest of this file follows from it. */
typedef struct
{
  void (*evaluate) (const TailorItem *self, double theta, TailorCategory *categories);
  void (*differentiate) (const TailorItem *self, double theta, guint category, double *gradient);
} Model;

static void
logistic_evaluate (const TailorItem *self, double theta, TailorCategory *categories)
{
  tailor_item_evaluate_logistic (self, theta, categories);
}

static void
logistic_differentiate (const TailorItem *self, double theta, guint category, double *gradient)
{
  const TailorLogistic curve = tailor_logistic (self->a * (theta - self->b), self->c, self->d);
  const double by_right = category == 1 ? 1 / curve.right : -1 / curve.wrong;

  gradient[0] = by_right * curve.change * (theta - self->b);
  gradient[1] = by_right * curve.change * -self->a;
  gradient[2] = by_right * curve.fall;
  gradient[3] = by_right * curve.rise;
}

/* The logit of step @k, from 1 to the full points. */
static double
get_step_logit (const TailorItem *self, double theta, guint k)
{
  return self->a * (theta - self->thresholds[k - 1]);
}

/* Adds to @gradient the share of step @k, where @by_logit is the derivative by its logit. */
static void
add_step_gradient (const TailorItem *self, double theta, guint k, double by_logit, double *gradient)
{
  gradient[0] += by_logit * (theta - self->thresholds[k - 1]);
  gradient[k] = by_logit * -self->a;
}

/* The chances are in proportion to the exponentials of the summed logits. That is an exponential
 * family in a θ, so the derivatives follow from the mean and variance of the points. */
static void
partial_credit_evaluate (const TailorItem *self, double theta, TailorCategory *categories)
{
  const guint n = self->n_thresholds + 1;
  double logs[TAILOR_MAX_CATEGORIES];
  double peak = 0, total = 0, mean = 0, variance = 0;

  logs[0] = 0;
  for (guint k = 1; k < n; k++)
    {
      logs[k] = logs[k - 1] + get_step_logit (self, theta, k);
      peak = MAX (peak, logs[k]);
    }
  for (guint k = 0; k < n; k++)
    {
      categories[k].chance = exp (logs[k] - peak) + DBL_MIN;
      total += categories[k].chance;
    }
  for (guint k = 0; k < n; k++)
    {
      categories[k].chance /= total;
      mean += k * categories[k].chance;
    }
  for (guint k = 0; k < n; k++)
    variance += (k - mean) * (k - mean) * categories[k].chance;
  for (guint k = 0; k < n; k++)
    {
      categories[k].score = self->a * (k - mean);
      categories[k].curvature = self->a * self->a * ((k - mean) * (k - mean) - variance);
    }
}

/* By the logit of a step: whether the answer took that step, less the chance of taking it. */
static void
partial_credit_differentiate (const TailorItem *self,
                              double theta,
                              guint category,
                              double *gradient)
{
  TailorCategory categories[TAILOR_MAX_CATEGORIES];
  double at_least = 0;

  partial_credit_evaluate (self, theta, categories);
  gradient[0] = 0;
  for (guint k = self->n_thresholds; k > 0; k--)
    {
      at_least += categories[k].chance;
      add_step_gradient (self, theta, k, (category >= k) - at_least, gradient);
    }
}

/* The curve of @k points or more, for any @k. */
static TailorLogistic
get_boundary (const TailorItem *self, double theta, guint k)
{
  if (k == 0)
    return (TailorLogistic){ .rise = 1 };
  if (k > self->n_thresholds)
    return (TailorLogistic){ .fall = 1 };

  return tailor_logistic (get_step_logit (self, theta, k), 0, 1);
}

/* The chance of category @k is the difference of the boundaries F and G below and above it. It is
 * computed as F (1 - G) times this factor, which loses no digits where both are near 0 or 1. */
static double
get_width_factor (const TailorItem *self, guint k)
{
  if (k == 0 || k == self->n_thresholds)
    return 1;

  return -expm1 (-self->a * (self->thresholds[k] - self->thresholds[k - 1]));
}

static void
graded_evaluate (const TailorItem *self, double theta, TailorCategory *categories)
{
  TailorLogistic below = get_boundary (self, theta, 0);

  for (guint k = 0; k <= self->n_thresholds; k++)
    {
      const TailorLogistic above = get_boundary (self, theta, k + 1);
      const double score = self->a * (below.fall - above.rise);

      categories[k] = (TailorCategory){
        .chance = below.rise * above.fall * get_width_factor (self, k),
        .score = score,
        .curvature = score * score - self->a * self->a * (below.change + above.change),
      };
      below = above;
    }
}

static void
graded_differentiate (const TailorItem *self, double theta, guint category, double *gradient)
{
  const TailorLogistic below = get_boundary (self, theta, category);
  const TailorLogistic above = get_boundary (self, theta, category + 1);
  const double chance = below.rise * above.fall * get_width_factor (self, category);

  for (guint k = 0; k <= self->n_thresholds; k++)
    gradient[k] = 0;
  if (category > 0)
    add_step_gradient (self, theta, category, below.change / chance, gradient);
  if (category < self->n_thresholds)
    add_step_gradient (self, theta, category + 1, -above.change / chance, gradient);
}

static const Model models[] = {
  [TAILOR_ITEM_LOGISTIC] = { logistic_evaluate, logistic_differentiate },
  [TAILOR_ITEM_PARTIAL_CREDIT] = { partial_credit_evaluate, partial_credit_differentiate },
  [TAILOR_ITEM_GRADED] = { graded_evaluate, graded_differentiate },
};

TailorItem
tailor_item_with_thresholds (TailorItemModel model,
                             double a,
                             const double *thresholds,
                             guint n_thresholds)
{
  TailorItem self = {
    .a = a, .d = 1, .model = model, .n_thresholds = n_thresholds, .thresholds = thresholds
  };

  for (guint k = 0; k < n_thresholds; k++)
    self.b += thresholds[k] / n_thresholds;

  return self;
}

gboolean
tailor_item_is_valid (const TailorItem *self)
{
  if (self->n_further >= TAILOR_MAX_ABILITIES || (self->n_further > 0 && self->a == 0))
    return FALSE;
  for (guint k = 0; k < self->n_further; k++)
    if (!isfinite (self->further_slopes[k]))
      return FALSE;

  if (self->model == TAILOR_ITEM_LOGISTIC)
    return self->n_thresholds == 0;
  if ((gsize) self->model >= G_N_ELEMENTS (models) || self->n_thresholds == 0
      || self->n_thresholds >= TAILOR_MAX_CATEGORIES)
    return FALSE;
  if (!tailor_item_is_usable (self))
    return TRUE;

  for (guint k = 1; self->model == TAILOR_ITEM_GRADED && k < self->n_thresholds; k++)
    if (!(get_width_factor (self, k) > 0))
      return FALSE;

  return isfinite (self->a) && isfinite (self->b);
}

double
tailor_item_evaluate (const TailorItem *self, double theta, TailorCategory *categories)
{
  double information = 0;

  models[self->model].evaluate (self, theta, categories);
  for (guint k = 0; k < tailor_item_get_n_categories (self); k++)
    information += categories[k].chance * categories[k].score * categories[k].score;

  return information;
}

/* An item without parameters tells nothing. */
double
tailor_item_information (const TailorItem *self, double theta)
{
  TailorCategory categories[TAILOR_MAX_CATEGORIES];
  const double information = tailor_item_evaluate (self, theta, categories);

  return isnan (information) ? 0 : information;
}

TailorItemPoints
tailor_item_expect_points (const TailorItem *self, double theta)
{
  const guint n = tailor_item_get_n_categories (self);
  TailorCategory categories[TAILOR_MAX_CATEGORIES];
  TailorItemPoints points = { .information = tailor_item_evaluate (self, theta, categories) };

  for (guint k = 1; k < n; k++)
    {
      points.mean += k * categories[k].chance;
      points.slope += k * categories[k].chance * categories[k].score;
    }
  for (guint k = 0; k < n; k++)
    points.variance += (k - points.mean) * (k - points.mean) * categories[k].chance;

  return points;
}

void
tailor_item_tabulate (const TailorItem *self, const TailorQuadrature *quadrature, double *chances)
{
  TailorCategory categories[TAILOR_MAX_CATEGORIES];
  TailorItem seen = *self;

  seen.n_further = MIN (self->n_further, quadrature->n_abilities - 1);
  for (gsize q = 0; q < quadrature->n_points; q++)
    {
      const double *abilities = tailor_quadrature_get_abilities (quadrature, q);

      models[self->model].evaluate (self, tailor_item_project (&seen, abilities), categories);
      for (guint k = 0; k < tailor_item_get_n_categories (self); k++)
        chances[k * quadrature->n_points + q] = categories[k].chance;
    }
}

void
tailor_item_differentiate (const TailorItem *self, double theta, guint category, double *gradient)
{
  models[self->model].differentiate (self, theta, category, gradient);
}

/* Small numbers give high categories, so a logistic item is passed if the number is below P. */
guint
tailor_item_draw (const TailorItem *self, const double *abilities, TailorRandom *random)
{
  TailorCategory categories[TAILOR_MAX_CATEGORIES];
  guint category = tailor_item_get_n_categories (self) - 1;
  double left = tailor_random_uniform (random);

  models[self->model].evaluate (self, tailor_item_project (self, abilities), categories);
  for (; category > 0 && left >= categories[category].chance; category--)
    left -= categories[category].chance;

  return category;
}

double
tailor_item_position (const TailorItem *self)
{
  if (self->c >= 0.5 || self->d <= 0.5 || self->a == 0)
    return NAN;
  if (self->c + self->d == 1)
    return self->b;

  return self->b + log ((0.5 - self->c) / (self->d - 0.5)) / self->a;
}
