#include "app/run/tailor-run-frame.h"

#include "commands/run/tailor-run-figures.h"

/* At the end of a finished run, the headlines are the result's own. */
static TailorResult *
get_headlines (const TailorResult *result, gsize round)
{
  const TailorRun *run = tailor_result_get_run (result);
  g_autoptr (TailorTable) values = NULL;
  TailorResult *headlines;

  if (!result->partial && round >= tailor_log_get_n_rounds (run->log))
    return tailor_result_ref (result);

  values = tailor_run_round_values (run, round);
  headlines = tailor_result_new (result->job, result->settings);
  for (gsize i = 0; i < tailor_table_get_n_columns (values); i++)
    tailor_result_add_headline (headlines, tailor_table_get_column (values, i),
                                tailor_table_get_number (values, 0, i));

  return headlines;
}

gpointer
tailor_run_frame_make (gpointer input, TailorContext *context, GError **error)
{
  const TailorRunFrameQuery *query = input;
  const TailorRun *run = tailor_result_get_run (query->result);
  g_autofree char *provenance = tailor_result_get_provenance (query->result);
  TailorRunFrame *self = g_new0 (TailorRunFrame, 1);

  self->order = tailor_run_order_figure (run, query->position, query->selected);
  self->ranks = tailor_run_ranks_figure (run, query->position, query->selected);
  self->fill = tailor_run_fill_figure (run, query->position);
  tailor_figure_set_provenance (self->order, provenance);
  tailor_figure_set_provenance (self->ranks, provenance);
  tailor_figure_set_provenance (self->fill, provenance);

  if (query->with_numbers)
    {
      self->audit = tailor_run_audit_trail (run, query->audited, (gsize) query->position);
      self->headlines = get_headlines (query->result, (gsize) query->position);
    }

  return self;
}

void
tailor_run_frame_query_free (TailorRunFrameQuery *query)
{
  tailor_result_unref (query->result);
  g_free (query);
}

void
tailor_run_frame_free (TailorRunFrame *self)
{
  tailor_figure_unref (self->order);
  tailor_figure_unref (self->ranks);
  tailor_figure_unref (self->fill);
  g_clear_pointer (&self->audit, tailor_table_unref);
  g_clear_pointer (&self->headlines, tailor_result_unref);
  g_free (self);
}
