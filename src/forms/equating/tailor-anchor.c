#include "forms/equating/tailor-anchor.h"

#include <glib/gi18n.h>

#include "core/tailor-statistics.h"

/* Given parameters have no standard errors. Such an item drifts if its shift is an outlier by its
 * robust z, and of a size that matters. */
#define OUTLIER 2.7
#define LEAST_SHIFT 0.3
/* The standard deviation of a normal distribution, in median absolute deviations. */
#define DEVIATION_PER_MAD 1.4826
/* With fewer items, nothing tells which of them are the outliers. */
#define FEWEST_TO_JUDGE 4
/* In root mean square shifts of the linking items. */
#define FAR_FROM_REST 4.5
/* Items that scatter by this much are hardly more alike than unrelated ones. */
#define MAX_SCATTER 0.5

static TailorAnchorItem *
get_item (const TailorAnchor *self, guint index)
{
  return &g_array_index (self->items, TailorAnchorItem, index);
}

static double
get_shift (const TailorAnchorItem *item)
{
  return item->difficulties[TAILOR_Y] - item->difficulties[TAILOR_X];
}

TailorAnchor *
tailor_anchor_new (const TailorFormPair *pair)
{
  TailorAnchor *self = g_new0 (TailorAnchor, 1);

  self->items = g_array_new (FALSE, FALSE, sizeof (TailorAnchorItem));
  self->scatter = NAN;
  for (guint c = 0; c < pair->common->len; c++)
    {
      const guint32 *items = g_array_index (pair->common, TailorIndexPair, c);
      const TailorAnchorItem item = { { items[0], items[1] }, { NAN, NAN }, NAN, .linking = TRUE };

      g_array_append_val (self->items, item);
    }

  return self;
}

void
tailor_anchor_free (TailorAnchor *self)
{
  g_array_unref (self->items);
  g_free (self);
}

void
tailor_anchor_unlink (TailorAnchor *self, TailorFormPair *pair, guint index)
{
  get_item (self, index)->linking = FALSE;
  g_array_set_size (pair->common, 0);
  for (guint c = 0; c < self->items->len; c++)
    if (get_item (self, c)->linking)
      g_array_append_vals (pair->common, get_item (self, c)->items, 1);
}

/* Sums over items, each weighted by the inverse of the sampling variance of its shift. */
typedef struct
{
  double n;
  double chi_square;
  double weights;
  double squared_weights;
} Heterogeneity;

/* Of the linking items, and those that drift by less than @limit. */
static Heterogeneity
sum_items (const TailorAnchor *self, double limit)
{
  Heterogeneity sums = { 0 };

  for (guint c = 0; c < self->items->len; c++)
    {
      const TailorAnchorItem *item = get_item (self, c);
      const double weight = pow (item->z / get_shift (item), 2);

      if (!isfinite (weight) || (!item->linking && fabs (get_shift (item)) >= limit))
        continue;

      sums.n++;
      sums.chi_square += item->z * item->z;
      sums.weights += weight;
      sums.squared_weights += weight * weight;
    }

  return sums;
}

/* The scatter is the between-items deviation of DerSimonian & Laird (1986). Where all items shift a
 * little, those that were unlinked are only the tails of that scatter, and it would be understated
 * without them. So they count unless they stand far from the rest. */
static void
find_scatter (TailorAnchor *self, double unit)
{
  const Heterogeneity linking = sum_items (self, 0);
  const Heterogeneity all =
      sum_items (self, FAR_FROM_REST * sqrt (linking.chi_square / linking.weights));
  const double excess = all.chi_square - (all.n - 1);

  self->scatter =
      sqrt (fmax (excess / (all.weights - all.squared_weights / all.weights), 0)) / unit;
  self->n_effective =
      linking.n > 0 ? linking.weights * linking.weights / linking.squared_weights : 1;
}

static void
measure_by_answers (TailorAnchor *self,
                    const TailorFormPair *pair,
                    const TailorLinkedForms *linked,
                    TailorContext *context)
{
  const TailorCalibrationOptions options = tailor_form_pair_get_options (pair, linked->model);
  const TailorLink rescaling = tailor_linked_forms_get_rescaling (linked);
  g_autofree TailorDrift *drifts =
      tailor_calibration_find_drift (linked->concurrent, pair->pool, &options, context);

  if (drifts == NULL)
    return;

  for (guint c = 0; c < self->items->len; c++)
    {
      TailorAnchorItem *item = get_item (self, c);
      const TailorDrift *drift = &drifts[pair->forms[TAILOR_Y].columns[item->items[TAILOR_Y]]];

      if (!item->linking)
        continue;

      item->difficulties[TAILOR_X] = tailor_link_convert (rescaling, drift->difficulties[0]);
      item->difficulties[TAILOR_Y] = tailor_link_convert (rescaling, drift->difficulties[1]);
      item->z = drift->z;
      item->drifts = drift->drifts;
    }
  find_scatter (self, linked->populations[TAILOR_Y].sd);
}

static void
measure_by_parameters (TailorAnchor *self, const TailorLinkedForms *linked)
{
  g_autofree double *shifts = g_new (double, self->items->len);
  TailorMoments moments = { 0 };
  double centre, spread;

  for (guint c = 0; c < self->items->len; c++)
    if (get_item (self, c)->linking)
      {
        TailorAnchorItem *item = get_item (self, c);
        const TailorItem *x = &linked->banks[TAILOR_X]->items[item->items[TAILOR_X]];
        const TailorItem *y = &linked->banks[TAILOR_Y]->items[item->items[TAILOR_Y]];
        const double shift = tailor_link_measure_shift (x, y);

        item->difficulties[TAILOR_Y] = y->b;
        item->difficulties[TAILOR_X] = y->b - shift;
        shifts[moments.n] = shift;
        tailor_moments_add (&moments, shift);
      }

  centre = tailor_median (shifts, moments.n);
  for (gsize i = 0; i < moments.n; i++)
    shifts[i] = fabs (shifts[i] - centre);
  spread = fmax (DEVIATION_PER_MAD * tailor_median (shifts, moments.n), 0.01);
  self->n_effective = moments.n;
  self->scatter = tailor_moments_get_sd (&moments) / linked->populations[TAILOR_Y].sd;

  for (guint c = 0; c < self->items->len; c++)
    if (get_item (self, c)->linking)
      {
        TailorAnchorItem *item = get_item (self, c);

        item->z = (get_shift (item) - centre) / spread;
        item->drifts = moments.n >= FEWEST_TO_JUDGE && fabs (item->z) > OUTLIER
                       && fabs (get_shift (item) - centre) > LEAST_SHIFT;
      }
}

gboolean
tailor_anchor_measure (TailorAnchor *self,
                       const TailorFormPair *pair,
                       const TailorLinkedForms *linked,
                       TailorContext *context,
                       GError **error)
{
  if (linked->concurrent == NULL)
    measure_by_parameters (self, linked);
  else
    measure_by_answers (self, pair, linked, context);

  return tailor_context_check (context, error);
}

gboolean
tailor_anchor_unlink_drifting (TailorAnchor *self, TailorFormPair *pair)
{
  double worst = 0;

  for (guint c = 0; c < self->items->len; c++)
    {
      const TailorAnchorItem *item = get_item (self, c);

      if (item->linking && item->drifts && fabs (item->z) > fabs (worst))
        worst = item->z;
    }

  for (guint c = 0; c < self->items->len; c++)
    {
      const TailorAnchorItem *item = get_item (self, c);

      if (item->linking && item->drifts && item->z / worst > 0.5)
        tailor_anchor_unlink (self, pair, c);
    }

  return worst != 0;
}

gboolean
tailor_anchor_check (const TailorAnchor *self, const TailorFormPair *pair, GError **error)
{
  const guint n_linking = pair->common->len;
  guint n_drifting = 0;

  for (guint c = 0; c < self->items->len; c++)
    n_drifting += get_item (self, c)->drifts && !get_item (self, c)->linking;

  if (n_drifting > 0 && (n_linking < TAILOR_MIN_COMMON_ITEMS || n_linking <= n_drifting))
    g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED,
                 _ ("The forms are too badly linked to equate: %u of the %u common items behave "
                    "differently in the two groups. Give a list of the items that are really the "
                    "same, and were neither changed nor disclosed."),
                 n_drifting, n_drifting + n_linking);
  else if (self->scatter > MAX_SCATTER)
    g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED,
                 _ ("The forms are too badly linked to equate: the difficulties of the common "
                    "items differ between them by about %.1f standard deviations of ability. Give "
                    "a list of the items that are really the same."),
                 self->scatter);
  else
    return TRUE;

  tailor_error_offer (error, "common-list", NULL);

  return FALSE;
}
