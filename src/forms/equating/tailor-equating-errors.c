#include "forms/equating/tailor-equating-errors.h"

#include "core/tailor-statistics.h"

typedef struct
{
  const TailorEquating *equating;
  TailorEquatingMethod method;
  const TailorLinkedForms *bag; /* (nullable) */
  TailorContext *context;
  GPtrArray *conversions; /* By resample; NULL where it failed. */
  gint n_done;            /* (atomic) */
} Bootstrap;

static void
convert_block (gsize first, gsize end, guint worker, gpointer user_data)
{
  Bootstrap *self = user_data;
  g_autoptr (TailorContext) serial = tailor_context_new_serial (self->context);

  for (gsize r = first; r < end; r++)
    {
      TailorRandom random;

      tailor_random_init (&random, &self->equating->options.seed, TAILOR_PURPOSE_BOOTSTRAP, r);
      self->conversions->pdata[r] = tailor_equating_convert_resample (self->equating, self->method,
                                                                      self->bag, &random, serial);
      tailor_context_report (self->context,
                             (g_atomic_int_add (&self->n_done, 1) + 1.0) / self->conversions->len,
                             NULL);
    }
}

/* Returns: (transfer full) (nullable): see tailor_form_pair_get_bag_share(). */
static TailorLinkedForms *
link_bag (const TailorEquating *equating, TailorContext *context)
{
  const double share = tailor_form_pair_get_bag_share (equating->pair);
  g_autofree double *weights = NULL;

  if (share == 1)
    return NULL;

  weights = tailor_form_pair_new_weights (equating->pair, share);

  return tailor_linked_forms_resample (equating->linked, equating->pair, weights, context);
}

double *
tailor_equating_find_errors (const TailorEquating *equating,
                             TailorEquatingMethod method,
                             gsize n_resamples,
                             TailorContext *context)
{
  const gsize n_scores = equating->forms[TAILOR_X].top + 1;
  g_autoptr (TailorLinkedForms) bag =
      tailor_equating_method_is_irt (method) ? link_bag (equating, context) : NULL;
  g_autoptr (GPtrArray) conversions = g_ptr_array_new_with_free_func (g_free);
  g_autofree TailorMoments *moments = g_new0 (TailorMoments, n_scores);
  double *errors;

  g_ptr_array_set_size (conversions, (gint) n_resamples);
  tailor_parallel_for (context, n_resamples, 1, convert_block,
                       &(Bootstrap){ equating, method, bag, context, conversions });

  for (gsize r = 0; r < n_resamples; r++)
    {
      const double *conversion = conversions->pdata[r];

      for (gsize x = 0; conversion != NULL && x < n_scores; x++)
        tailor_moments_add (&moments[x], conversion[x]);
    }
  if (tailor_context_is_cancelled (context) || moments[0].n < MAX (n_resamples / 2, 2))
    return NULL;

  errors = g_new (double, n_scores);
  for (gsize x = 0; x < n_scores; x++)
    errors[x] = tailor_moments_get_sd (&moments[x]);

  return errors;
}

double
tailor_equating_get_link_error (const TailorEquating *equating, TailorEquatingMethod method)
{
  const TailorLinkedForms *linked = equating->linked;
  const gboolean rests_on_anchor = tailor_equating_method_is_irt (method)
                                       ? linked->linking != TAILOR_LINKING_NONE
                                       : tailor_equating_method_uses_anchor_scores (method);
  g_autoptr (TailorScores) scores = tailor_equating_get_scores (equating, TAILOR_Y);

  if (!rests_on_anchor || isnan (equating->anchor->scatter))
    return 0;

  return equating->anchor->scatter
         * sqrt (tailor_scores_get_moments (scores).variance / equating->anchor->n_effective);
}
