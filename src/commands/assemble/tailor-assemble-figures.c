#include <glib/gi18n.h>

#include "commands/assemble/tailor-assemble.h"
#include "core/tailor-statistics.h"

typedef double Curve[TAILOR_FORM_CURVE_POINTS];

static const TailorColour colours[] = { TAILOR_COLOUR_BLUE, TAILOR_COLOUR_VERMILION,
                                        TAILOR_COLOUR_GREEN, TAILOR_COLOUR_PURPLE,
                                        TAILOR_COLOUR_AMBER };

/* Adds @layer as a line through @values. */
static void
add_curve (TailorFigure *figure, TailorLayer layer, const double *values)
{
  Curve abilities;

  for (gsize q = 0; q < TAILOR_FORM_CURVE_POINTS; q++)
    abilities[q] = tailor_form_curve_point (q);
  layer.n = TAILOR_FORM_CURVE_POINTS;
  layer.x = abilities;
  layer.y = values;
  tailor_figure_add_layer (figure, &layer);
}

/* More forms than colours share one colour, and one entry in the legend. */
static void
add_form_curve (TailorFigure *figure,
                const TailorAssembly *assembly,
                gsize form,
                const double *values)
{
  const gboolean is_crowded = assembly->n_forms > G_N_ELEMENTS (colours);
  g_autofree char *label =
      is_crowded ? g_strdup (_ ("Forms")) : g_strdup_printf (_ ("Form %zu"), form + 1);

  add_curve (figure, (TailorLayer){ TAILOR_LAYER_LINE, label, colours[is_crowded ? 0 : form] },
             values);
}

static TailorAxis
get_ability_axis (void)
{
  return (TailorAxis){ _ ("Ability"), TAILOR_AXIS_LINEAR, -3, 3 };
}

static TailorFigure *
build_efficiency (const TailorAssembleFindings *self)
{
  const TailorFormPlan *plan = self->plan;
  const GArray *reference = tailor_form_plan_get_reference (plan);
  TailorFigure *figure = tailor_figure_new (
      "efficiency",
      plan->old_form != NULL ? _ ("Efficiency relative to the old form")
                             : _ ("Efficiency relative to the whole test"),
      _ ("Lord’s curve for number-right scores. Above the line for its length, a form’s items are "
         "worth more than average ones."));
  Curve base, ratios;
  double length = 0;

  tailor_figure_add_panel (
      figure, &(TailorPanel){ .x = get_ability_axis (),
                              .y = { _ ("Relative efficiency"), TAILOR_AXIS_LOG, NAN, NAN } });
  for (gsize q = 0; q < TAILOR_FORM_CURVE_POINTS; q++)
    base[q] = tailor_form_get_information (plan->bank, reference, tailor_form_curve_point (q))
                  .number_right;

  for (gsize f = 0; f < self->assembly->n_forms; f++)
    length += (double) self->assembly->forms[f]->len / self->assembly->n_forms;
  /* Against a large bank, a line at 1 would flatten the curves. */
  if (plan->old_form != NULL || length > reference->len / 4.0)
    tailor_figure_add_layer (figure,
                             &(TailorLayer){ TAILOR_LAYER_RULE_Y, _ ("As good"), .value = 1 });
  if (fabs (length / reference->len - 1) > 0.1)
    tailor_figure_add_layer (
        figure, &(TailorLayer){ TAILOR_LAYER_RULE_Y, _ ("In proportion to its length"),
                                .dash = TAILOR_DASH_DOTTED, .value = length / reference->len });

  for (gsize f = 0; f < self->assembly->n_forms; f++)
    {
      for (gsize q = 0; q < TAILOR_FORM_CURVE_POINTS; q++)
        ratios[q] = tailor_ratio (tailor_form_get_information (plan->bank, self->assembly->forms[f],
                                                               tailor_form_curve_point (q))
                                      .number_right,
                                  base[q]);
      add_form_curve (figure, self->assembly, f, ratios);
    }

  for (gsize q = 0; q < TAILOR_FORM_CURVE_POINTS; q++)
    ratios[q] = exp (self->validation.log_efficiency[q]);
  if (isfinite (ratios[TAILOR_FORM_CURVE_POINTS / 2]))
    add_curve (figure,
               (TailorLayer){ TAILOR_LAYER_LINE, _ ("Cross-validated"), TAILOR_COLOUR_INK,
                              TAILOR_DASH_DASHED },
               ratios);

  return figure;
}

static void
fill_information (const TailorBank *bank, const GArray *form, double *values)
{
  for (gsize q = 0; q < TAILOR_FORM_CURVE_POINTS; q++)
    values[q] = tailor_form_get_information (bank, form, tailor_form_curve_point (q)).fisher;
}

static TailorFigure *
build_information (const TailorAssembleFindings *self)
{
  const TailorFormPlan *plan = self->plan;
  TailorFigure *figure = tailor_figure_new ("information", _ ("Information"),
                                            _ ("How precisely each form measures, by ability."));
  Curve values;

  tailor_figure_add_panel (
      figure, &(TailorPanel){ .x = get_ability_axis (),
                              .y = { _ ("Information"), TAILOR_AXIS_LINEAR, 0, NAN } });
  if (plan->aim == TAILOR_FORM_AIM_INFORMATION && !isnan (self->assembly->bound))
    {
      double bounds[TAILOR_MAX_LEVELS];

      for (gsize k = 0; k < plan->n_abilities; k++)
        bounds[k] = self->assembly->bound;
      tailor_figure_add_layer (figure,
                               &(TailorLayer){ TAILOR_LAYER_POINTS, _ ("Bound"), TAILOR_COLOUR_INK,
                                               .marker = TAILOR_MARKER_RING, .n = plan->n_abilities,
                                               .x = plan->abilities, .y = bounds });
    }
  if (plan->old_form != NULL)
    {
      fill_information (plan->bank, plan->old_form, values);
      add_curve (
          figure,
          (TailorLayer){ TAILOR_LAYER_LINE, _ ("Old form"), TAILOR_COLOUR_INK, TAILOR_DASH_DASHED },
          values);
    }
  for (gsize f = 0; f < self->assembly->n_forms; f++)
    {
      fill_information (plan->bank, self->assembly->forms[f], values);
      add_form_curve (figure, self->assembly, f, values);
    }

  return figure;
}

void
tailor_assemble_add_figures (TailorResult *result, const TailorAssembleFindings *findings)
{
  const gboolean leads_with_information = findings->plan->aim == TAILOR_FORM_AIM_INFORMATION;

  if (findings->plan->bank == NULL)
    return;

  if (leads_with_information)
    tailor_result_add_figure (result, build_information (findings));
  tailor_result_add_figure (result, build_efficiency (findings));
  if (!leads_with_information)
    tailor_result_add_figure (result, build_information (findings));
}
