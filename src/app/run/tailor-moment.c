#include "app/run/tailor-moment.h"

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

static gpointer
make_moment (gpointer input, TailorContext *context, GError **error)
{
  const TailorMomentQuery *query = input;
  const TailorRun *run = tailor_result_get_run (query->result);
  g_autofree char *provenance = tailor_result_get_provenance (query->result);
  TailorMoment *self = g_new0 (TailorMoment, 1);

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

static void
query_free (gpointer data)
{
  tailor_result_unref ((TailorResult *) ((TailorMomentQuery *) data)->result);
  g_free (data);
}

void
tailor_moment_make_async (TailorWorker *worker,
                          const TailorMomentQuery *query,
                          GAsyncReadyCallback callback,
                          gpointer user_data)
{
  static const TailorWork work = { make_moment, query_free, (GDestroyNotify) tailor_moment_free };
  TailorMomentQuery *copy = g_memdup2 (query, sizeof *query);

  copy->result = tailor_result_ref (query->result);
  tailor_worker_run_async (worker, &work, copy, callback, user_data);
}

void
tailor_moment_free (TailorMoment *self)
{
  tailor_figure_unref (self->order);
  tailor_figure_unref (self->ranks);
  tailor_figure_unref (self->fill);
  g_clear_pointer (&self->audit, tailor_table_unref);
  g_clear_pointer (&self->headlines, tailor_result_unref);
  g_free (self);
}
