#include "commands/item/tailor-item-figures.h"

#include <glib/gi18n.h>

#include "core/tailor-statistics.h"

#define N_POINTS 61
/* The curve reaches this many standard deviations to either side. */
#define REACH 3.2
/* A band with fewer persons is not shown. */
#define FEW_PERSONS 3
/* Without a figure beside it, the curve is wide and low, so that it fits under a page. */
#define ASPECT_ALONE 3.4

/* Those who answered an item, by band of ability. */
typedef struct
{
  double counts[TAILOR_N_BANDS];
  double abilities[TAILOR_N_BANDS]; /* NAN for a band that is not shown. */
  double points[TAILOR_N_BANDS];    /* Their mean. */
  double (*shares)[TAILOR_N_BANDS]; /* (owned): for each option. */
} Bands;

static void
fill_bands (Bands *self, const TailorItemContext *context, gsize item, gsize n_options)
{
  const TailorAnswers *answers = context->analysis->answers;

  *self = (Bands){ .shares = g_malloc0_n (n_options, sizeof *self->shares) };
  for (gsize k = 0; k < context->n_placements; k++)
    {
      const TailorPlacement *placement = &context->placements[k];
      const int option = tailor_item_get_option (answers, placement->person, item);
      const float points = tailor_answers_get_points (answers, placement->person, item);

      for (gsize b = 0; b < TAILOR_N_BANDS
                        && tailor_answers_get (answers, placement->person, item) != TAILOR_MISSING;
           b++)
        {
          self->counts[b] += placement->shares[b];
          self->abilities[b] += placement->moments[b];
          self->points[b] += placement->shares[b] * points;
          if (option != TAILOR_NO_OPTION)
            self->shares[option][b] += placement->shares[b];
        }
    }

  for (gsize b = 0; b < TAILOR_N_BANDS; b++)
    {
      const double n = self->counts[b] >= FEW_PERSONS ? self->counts[b] : NAN;

      self->abilities[b] /= n;
      self->points[b] /= n;
      for (gsize option = 0; option < n_options; option++)
        self->shares[option][b] /= n;
    }
}

static TailorAxis
make_ability_axis (const TailorCalibration *calibration)
{
  const TailorPopulation *all = &calibration->populations[TAILOR_ALL_GROUPS];

  return (TailorAxis){ _ ("Ability"), TAILOR_AXIS_LINEAR, all->mean - REACH * all->sd,
                       all->mean + REACH * all->sd };
}

/* A mean's error bar reaches the curve 95 times in 100, if the curve is right. */
static void
draw_curve (TailorFigure *figure,
            const TailorCalibration *calibration,
            const TailorItem *item,
            const Bands *bands)
{
  const double full = tailor_item_get_n_categories (item) - 1;
  const TailorAxis ability = make_ability_axis (calibration);
  double thetas[N_POINTS], means[N_POINTS], lower[TAILOR_N_BANDS], upper[TAILOR_N_BANDS];

  for (gsize q = 0; q < N_POINTS; q++)
    {
      thetas[q] = ability.minimum + (ability.maximum - ability.minimum) * q / (N_POINTS - 1);
      means[q] = tailor_item_expect_points (item, thetas[q]).mean;
    }
  for (gsize b = 0; b < TAILOR_N_BANDS; b++)
    {
      const double margin =
          isnan (bands->abilities[b])
              ? NAN
              : TAILOR_Z_95
                    * sqrt (tailor_item_expect_points (item, bands->abilities[b]).variance
                            / bands->counts[b]);

      lower[b] = CLAMP (bands->points[b] - margin, 0, full);
      upper[b] = CLAMP (bands->points[b] + margin, 0, full);
    }

  tailor_figure_add_panel (
      figure,
      &(TailorPanel){ .x = ability,
                      .y = { full > 1 ? _ ("Points") : _ ("Right"),
                             full > 1 ? TAILOR_AXIS_LINEAR : TAILOR_AXIS_PERCENT, 0, full } });
  tailor_figure_add_layer (figure, &(TailorLayer){ TAILOR_LAYER_LINE, _ ("Fitted"), .n = N_POINTS,
                                                   .x = thetas, .y = means });
  tailor_figure_add_layer (figure,
                           &(TailorLayer){ TAILOR_LAYER_POINTS, _ ("Observed"), TAILOR_COLOUR_INK,
                                           .n = TAILOR_N_BANDS, .x = bands->abilities,
                                           .y = bands->points, .lower = lower, .upper = upper });
}

static void
draw_options (TailorFigure *figure,
              const TailorCalibration *calibration,
              const GArray *options,
              gboolean has_choices,
              const Bands *bands)
{
  tailor_figure_add_panel (
      figure, &(TailorPanel){ .x = make_ability_axis (calibration),
                              .y = { _ ("Share of persons"), TAILOR_AXIS_PERCENT, 0, 1 } });
  for (guint k = 0; k < options->len; k++)
    {
      const TailorOption *option = &g_array_index (options, TailorOption, k);
      const gboolean is_key = has_choices && option->is_right;
      g_autofree char *label =
          is_key ? g_strdup_printf (_ ("%s (key)"), option->label) : g_strdup (option->label);

      if (option->n > 0)
        tailor_figure_add_layer (
            figure,
            &(TailorLayer){ TAILOR_LAYER_LINE, label, k % TAILOR_N_SERIES_COLOURS,
                            k / TAILOR_N_SERIES_COLOURS % TAILOR_N_DASHES,
                            TAILOR_MARKER_CIRCLE + k % (TAILOR_N_MARKERS - 1),
                            is_key ? TAILOR_EMPHASIS_STRONG : TAILOR_EMPHASIS_NORMAL,
                            .n = TAILOR_N_BANDS, .x = bands->abilities, .y = bands->shares[k] });
    }
}

void
tailor_item_add_figures (TailorResult *result,
                         const TailorItemContext *context,
                         gsize item,
                         const GArray *options)
{
  const TailorCalibration *calibration = context->calibration;
  const gboolean has_choices = tailor_item_has_choices (context->analysis->answers, item);
  TailorFigure *curve = tailor_figure_new (
      "curve", _ ("Fitted curve and observed answers"),
      _ ("The item’s fitted curve, and the mean of the answers in each band of ability."));
  TailorFigure *shares;
  Bands bands;

  if (calibration == NULL || !tailor_item_is_usable (&calibration->bank->items[item]))
    {
      tailor_figure_set_empty_reason (curve, calibration == NULL
                                                 ? context->failure
                                                 : _ ("No curve could be fitted to this item."));
      tailor_result_add_figure (result, curve);
      return;
    }

  fill_bands (&bands, context, item, options->len);
  draw_curve (curve, calibration, &calibration->bank->items[item], &bands);
  if (options->len <= 2)
    tailor_figure_set_aspect (curve, ASPECT_ALONE);
  tailor_result_add_figure (result, curve);
  if (options->len > 2)
    {
      shares = tailor_figure_new (
          "options", has_choices ? _ ("Choices by ability") : _ ("Points by ability"),
          _ ("The share of persons who gave each answer, in each band of ability."));
      draw_options (shares, calibration, options, has_choices, &bands);
      tailor_result_add_figure (result, shares);
    }
  g_free (bands.shares);
}
