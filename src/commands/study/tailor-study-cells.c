/* What can be asked of a study's design: its replications, and its cells' levels and names. */

#include <glib/gi18n.h>

#include "commands/study/tailor-study-design.h"

gsize
tailor_study_design_count_own (const TailorStudyDesign *self)
{
  return (self->n_replications + self->n_shards - self->shard) / self->n_shards;
}

gsize
tailor_study_design_get_replication (const TailorStudyDesign *self, gsize index)
{
  return self->shard + index * self->n_shards;
}

TailorSeed
tailor_study_design_get_seed (const TailorStudyDesign *self, gsize condition, gsize number)
{
  return (TailorSeed){ self->seed, self->conditions[condition].key, number };
}

TailorSeed
tailor_study_design_get_item_seed (const TailorStudyDesign *self, gsize condition, gsize number)
{
  return tailor_study_design_get_seed (self, condition, self->fixed_bank ? 0 : number);
}

void
tailor_study_design_draw (const TailorStudyDesign *self,
                          const TailorCohortSource *source,
                          gsize condition,
                          gsize number,
                          TailorReplication *replication,
                          TailorContext *context)
{
  const TailorSeed seed = tailor_study_design_get_seed (self, condition, number);
  const TailorSeed item_seed = tailor_study_design_get_item_seed (self, condition, number);
  TailorCohortSource of_condition = *source;

  of_condition.simulation = self->conditions[condition].simulation;
  tailor_replication_draw (replication, &of_condition, &seed, &item_seed, context);
}

gboolean
tailor_study_design_cells_agree (const TailorStudyDesign *self, gsize a, gsize b, guint64 factors)
{
  for (gsize f = 0; f < self->n_factors; f++)
    if ((factors & TAILOR_FACTOR_BIT (f)) && self->cells[a].levels[f] != self->cells[b].levels[f]
        && MIN (self->cells[a].levels[f], self->cells[b].levels[f]) >= 0)
      return FALSE;

  return TRUE;
}

guint64
tailor_study_design_get_varied (const TailorStudyDesign *self, gboolean of_examinees)
{
  guint64 factors = 0;

  for (gsize f = 0; f < self->n_factors; f++)
    if (self->factors[f].of_examinees == of_examinees && self->factors[f].n_levels > 1)
      factors |= TAILOR_FACTOR_BIT (f);

  return factors;
}

const char *
tailor_study_design_get_level (const TailorStudyDesign *self, gsize cell, gsize factor)
{
  const int level = self->cells[cell].levels[factor];

  return level >= 0 ? self->factors[factor].levels[level] : NULL;
}

const char *
tailor_study_design_get_method (const TailorStudyDesign *self, gsize cell)
{
  return tailor_settings_get_text (self->cells[cell].settings, "method");
}

char *
tailor_study_design_describe (const TailorStudyDesign *self, gsize cell, guint64 factors)
{
  const TailorSettings *settings = self->cells[cell].settings;
  GString *text = g_string_new (NULL);

  for (gsize f = 0; f < self->n_factors; f++)
    {
      const TailorSettingSpec *spec = self->factors[f].spec;

      if (!(factors & TAILOR_FACTOR_BIT (f)) || self->cells[cell].levels[f] < 0)
        continue;

      if (text->len > 0)
        g_string_append (text, ", ");
      if (self->factors[f].is_number)
        g_string_append_printf (text, "%s = %.10g", _ (spec->label),
                                tailor_settings_get_real (settings, spec->name));
      else if (spec->kind == TAILOR_SETTING_FLAG)
        g_string_append_printf (text, "%s = %s", _ (spec->label),
                                tailor_settings_get_flag (settings, spec->name) ? _ ("on")
                                                                                : _ ("off"));
      else
        g_string_append (text, _ (tailor_settings_get_chosen (settings, spec->name)->label));
    }

  return g_string_free (text, FALSE);
}

char *
tailor_study_design_describe_arm (const TailorStudyDesign *self, gsize cell)
{
  return tailor_study_design_describe (
      self, cell,
      tailor_study_design_get_varied (self, FALSE)
          | TAILOR_FACTOR_BIT (tailor_study_design_find_factor (self, "method")));
}

TailorMeasure
tailor_study_design_get_validity (const TailorStudyDesign *self)
{
  for (gsize c = 0; c < self->n_conditions; c++)
    if (self->conditions[c].simulation.n_items >= self->data.n_items)
      return TAILOR_MEASURE_PERSON_VALIDITY;

  return TAILOR_MEASURE_HELD_OUT_VALIDITY;
}

TailorMeasureSet
tailor_study_design_get_redefined (const TailorStudyDesign *self, gsize cell)
{
  const TailorSimulation *simulation = &self->conditions[cell / self->n_arms].simulation;
  const TailorMethodTraits traits = self->cells[cell].traits;
  TailorMeasureSet redefined = 0;

  /* A fixed form skipped the items that a person lacked, and was judged on whoever had some. */
  if ((self->data.has_gaps || simulation->missing > 0) && !(traits & TAILOR_METHOD_ADAPTS))
    return self->measures;

  /* The criterion was the share right, whatever the items. */
  if (self->data.has_gaps)
    redefined |= TAILOR_MEASURE_BIT (TAILOR_MEASURE_RESPONSES_PER_PERSON)
                 | TAILOR_MEASURE_BIT (TAILOR_MEASURE_PERSON_VALIDITY)
                 | TAILOR_MEASURE_BIT (TAILOR_MEASURE_HELD_OUT_VALIDITY)
                 | TAILOR_MEASURE_BIT (TAILOR_MEASURE_ITEM_VALIDITY);
  /* Standard scores were held against true abilities on another scale. */
  if (traits & TAILOR_METHOD_LEARNS_BANK
      && (simulation->ability.mean != 0 || simulation->ability.sd != 1))
    redefined |=
        TAILOR_MEASURE_BIT (TAILOR_MEASURE_BIAS) | TAILOR_MEASURE_BIT (TAILOR_MEASURE_RMSE);

  return redefined & self->measures;
}

/* The standard errors that --precision looks at took estimated items for exact ones. */
gboolean
tailor_study_design_stopped_otherwise (const TailorStudyDesign *self, gsize cell)
{
  const TailorSettings *settings = self->cells[cell].settings;
  const TailorMethodTraits traits = self->cells[cell].traits;
  const gsize n_items = self->conditions[cell / self->n_arms].simulation.n_items;
  const gboolean is_given_items =
      tailor_method_is_on_bank (settings)
      || (traits & TAILOR_METHOD_TAKES_TRUE_ITEMS && !tailor_study_design_is_real (self));

  return !is_given_items && !isnan (tailor_method_get_stop_rules (settings, n_items).precision);
}

gboolean
tailor_study_design_draws_items (const TailorStudyDesign *self)
{
  for (gsize c = 0; c < self->n_conditions; c++)
    if (self->conditions[c].simulation.n_items != self->data.n_items)
      return TRUE;

  return FALSE;
}

gssize
tailor_study_design_find_factor (const TailorStudyDesign *self, const char *name)
{
  for (gsize f = 0; f < self->n_factors; f++)
    if (g_str_equal (self->factors[f].spec->name, name))
      return (gssize) f;

  return -1;
}
