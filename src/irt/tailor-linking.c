#include "irt/tailor-linking.h"

#include "core/tailor-statistics.h"

#define N_POINTS 41
#define MAX_STEPS 200
#define TOLERANCE 1e-9

static double
get_point (int index)
{
  return -4 + 8.0 * index / (N_POINTS - 1);
}

typedef struct
{
  TailorMoments slopes;
  TailorMoments difficulties; /* Every threshold counts as one. */
} Summary;

static Summary
summarise (const TailorBank *bank)
{
  Summary summary = { 0 };

  for (gsize j = 0; j < bank->n_items; j++)
    {
      const TailorItem *item = &bank->items[j];

      tailor_moments_add (&summary.slopes, item->a);
      if (item->n_thresholds == 0)
        tailor_moments_add (&summary.difficulties, item->b);
      for (guint k = 0; k < item->n_thresholds; k++)
        tailor_moments_add (&summary.difficulties, item->thresholds[k]);
    }

  return summary;
}

/* A sum of squared gaps between curves, with the normal equations for a Gauss-Newton step. The
 * unknown is the reverse link, because the abilities of the one scale are looked up on the other.
 */
typedef struct
{
  double squares;
  double by_slope, by_intercept;
  double slope_slope, slope_intercept, intercept_intercept;
} Criterion;

/* The @gap at @theta closes by @steepness for each unit that the looked-up ability rises. */
static void
add_gap (Criterion *self, double theta, double gap, double steepness)
{
  self->squares += gap * gap;
  self->by_slope += gap * steepness * theta;
  self->by_intercept += gap * steepness;
  self->slope_slope += steepness * steepness * theta * theta;
  self->slope_intercept += steepness * steepness * theta;
  self->intercept_intercept += steepness * steepness;
}

static Criterion
evaluate (TailorLinkMethod method, const TailorBank *from, const TailorBank *to, TailorLink reverse)
{
  Criterion criterion = { 0 };
  TailorCategory own[TAILOR_MAX_CATEGORIES], target[TAILOR_MAX_CATEGORIES];

  for (int q = 0; q < N_POINTS; q++)
    {
      const double theta = get_point (q);
      double test_gap = 0, test_steepness = 0;

      for (gsize j = 0; j < to->n_items; j++)
        {
          tailor_item_evaluate (&from->items[j], tailor_link_convert (reverse, theta), own);
          tailor_item_evaluate (&to->items[j], theta, target);
          for (guint k = 0; k < tailor_item_get_n_categories (&to->items[j]); k++)
            {
              const double gap = target[k].chance - own[k].chance;
              const double steepness = own[k].chance * own[k].score;

              test_gap += k * gap;
              test_steepness += k * steepness;
              if (method == TAILOR_LINK_HAEBARA)
                add_gap (&criterion, theta, gap, steepness);
            }
        }
      if (method == TAILOR_LINK_STOCKING_LORD)
        add_gap (&criterion, theta, test_gap, test_steepness);
    }

  return criterion;
}

static TailorLink
find_step (const Criterion *at, gboolean fixed_slope)
{
  const double determinant =
      at->slope_slope * at->intercept_intercept - at->slope_intercept * at->slope_intercept;

  if (fixed_slope)
    return (TailorLink){ 0, at->by_intercept / at->intercept_intercept };

  return (TailorLink){
    (at->intercept_intercept * at->by_slope - at->slope_intercept * at->by_intercept) / determinant,
    (at->slope_slope * at->by_intercept - at->slope_intercept * at->by_slope) / determinant,
  };
}

static TailorLink
invert (TailorLink link)
{
  return (TailorLink){ 1 / link.slope, -link.intercept / link.slope };
}

/* A step that does not lower the criterion is halved until it does. */
static TailorLink
match_curves (TailorLinkMethod method,
              const TailorBank *from,
              const TailorBank *to,
              TailorLink start,
              gboolean fixed_slope)
{
  TailorLink reverse = invert (start);
  Criterion criterion = evaluate (method, from, to, reverse);
  TailorLink step = find_step (&criterion, fixed_slope);

  for (int n = 0; n < MAX_STEPS && hypot (step.slope, step.intercept) > TOLERANCE; n++)
    {
      const TailorLink tried = { reverse.slope + step.slope, reverse.intercept + step.intercept };
      const Criterion there = evaluate (method, from, to, tried);

      if (there.squares < criterion.squares)
        {
          reverse = tried;
          criterion = there;
          step = find_step (&criterion, fixed_slope);
        }
      else
        step = (TailorLink){ step.slope / 2, step.intercept / 2 };
    }

  return invert (reverse);
}

TailorLink
tailor_link_find (TailorLinkMethod method, const TailorBank *from, const TailorBank *to)
{
  const Summary own = summarise (from), target = summarise (to);
  const double slope = method == TAILOR_LINK_MEAN_SIGMA
                           ? sqrt (target.difficulties.squares / own.difficulties.squares)
                           : own.slopes.mean / target.slopes.mean;
  const TailorLink link = { slope, target.difficulties.mean - slope * own.difficulties.mean };

  if (method == TAILOR_LINK_MEAN_SIGMA || method == TAILOR_LINK_MEAN_MEAN
      || !tailor_link_is_sound (link))
    return link;

  return match_curves (method, from, to, link, own.slopes.squares + target.slopes.squares < 1e-12);
}

gboolean
tailor_link_is_sound (TailorLink self)
{
  return self.slope > 0 && isfinite (self.slope) && isfinite (self.intercept);
}

TailorBank *
tailor_link_convert_bank (TailorLink self, const TailorBank *bank)
{
  TailorBank *converted = tailor_bank_new (bank->n_items);

  converted->labels = tailor_labels_select (bank->labels, NULL, 0);
  converted->attributes = tailor_attributes_select (bank->attributes, NULL, 0);
  for (gsize j = 0; j < bank->n_items; j++)
    {
      TailorItem item = bank->items[j];
      double thresholds[TAILOR_MAX_CATEGORIES];

      item.a /= self.slope;
      item.b = tailor_link_convert (self, item.b);
      for (guint k = 0; k < item.n_thresholds; k++)
        thresholds[k] = tailor_link_convert (self, item.thresholds[k]);
      if (item.n_thresholds > 0)
        item.thresholds = thresholds;
      tailor_bank_set_item (converted, j, &item);
    }

  return converted;
}

double
tailor_link_measure_shift (const TailorItem *from, const TailorItem *to)
{
  double area = 0, steepness = 0;

  for (int q = 0; q < N_POINTS; q++)
    {
      const double theta = get_point (q), density = exp (-theta * theta / 2);
      const TailorItemPoints own = tailor_item_expect_points (from, theta);
      const TailorItemPoints target = tailor_item_expect_points (to, theta);

      area += density * (own.mean - target.mean);
      steepness += density * (fabs (own.slope) + fabs (target.slope)) / 2;
    }

  return steepness > 0 ? area / steepness : 0;
}
