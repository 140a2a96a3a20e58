#include "app/model/tailor-analysis.h"

#include <glib/gi18n.h>
#include <math.h>

/* A result, the request that it came from and the time that it took. Both are owned and
 * (nullable). */
typedef struct
{
  TailorResult *result;
  TailorRequest *origin;
  double seconds;
} Outcome;

struct _TailorAnalysis
{
  GObject parent_instance;

  const TailorAnalysisSpec *spec;
  GHashTable *settings; /* From each of its jobs to its TailorSettings. */
  TailorDataset *dataset;
  gboolean simulated;
  TailorDataset *inputs[TAILOR_ANALYSIS_MAX_INPUTS];
  char *path;

  Outcome shown;
  GError *error;

  TailorWorker *worker;
  TailorRequest *running; /* (nullable): a copy of the request in progress. */
  gint64 started_at;
  gboolean continues;    /* It was handed the result before it. */
  gboolean is_tentative; /* It is given up if it is slow, and shows nothing until it is done. */
  Outcome fallback;      /* What to go back to if it fails. */

  gboolean outdated;
  gboolean stopped; /* The last run was, and nothing has changed since. */
  guint n_watchers;
  guint automatic_run;
};

enum
{
  PROP_RESULT = 1,
  PROP_SETTINGS,
  PROP_BUSY,
  PROP_ERROR,
  N_PROPERTIES,
};

static GParamSpec *properties[N_PROPERTIES];
static guint work_changed_signal;
static guint settings_edited_signal;

G_DEFINE_FINAL_TYPE (TailorAnalysis, tailor_analysis, G_TYPE_OBJECT)

const TailorAnalysisSpec tailor_run_analysis = {
  .name = "run",
  .job = "replay",
  .simulated_job = "simulate",
  .flags = TAILOR_ANALYSIS_CHOOSES_EXAMINEES | TAILOR_ANALYSIS_HAS_ROUNDS
           | TAILOR_ANALYSIS_FOLLOWS_IF_QUICK,
};

const TailorAnalysisSpec tailor_inspect_analysis = {
  .name = "inspect",
  .job = "inspect",
  .flags = TAILOR_ANALYSIS_AUTOMATIC | TAILOR_ANALYSIS_DESCRIBES_DATA,
};

static void
notify (TailorAnalysis *self, guint property)
{
  g_object_notify_by_pspec (G_OBJECT (self), properties[property]);
}

static void
outcome_set (Outcome *outcome,
             const TailorResult *result,
             const TailorRequest *origin,
             double seconds)
{
  Outcome old = *outcome;

  outcome->result = result != NULL ? tailor_result_ref (result) : NULL;
  outcome->origin = origin != NULL ? tailor_request_copy (origin) : NULL;
  outcome->seconds = seconds;
  g_clear_pointer (&old.result, tailor_result_unref);
  g_clear_pointer (&old.origin, tailor_request_free);
}

static void
show (TailorAnalysis *self, const TailorResult *result, const TailorRequest *origin, double seconds)
{
  const gboolean changed = result != self->shown.result;

  outcome_set (&self->shown, result, origin, seconds);
  if (!changed)
    return;

  g_signal_emit (self, work_changed_signal, 0);
  notify (self, PROP_RESULT);
}

/* The time of the result before counts too, if @result has all its work. */
static double
count_seconds (TailorAnalysis *self, const TailorResult *result)
{
  const double own = (double) (g_get_monotonic_time () - self->started_at) / G_USEC_PER_SEC;
  const TailorDetailClass *detail = result->job->detail;
  const TailorResult *before = self->fallback.result;

  if (self->continues && before != NULL && detail != NULL && detail->includes != NULL
      && result->detail != NULL && before->detail != NULL
      && detail->includes (result->detail, before->detail))
    return own + self->fallback.seconds;

  return own;
}

/* Shows a @result of the request in progress. */
static void
show_latest (TailorAnalysis *self, const TailorResult *result)
{
  show (self, result, self->running, count_seconds (self, result));
}

static void
partial_cb (TailorAnalysis *self, const TailorResult *partial)
{
  if (!self->is_tentative)
    show_latest (self, partial);
}

/* Takes over @error (nullable). */
static void
set_error (TailorAnalysis *self, GError *error)
{
  if (error == self->error)
    return;

  g_clear_error (&self->error);
  self->error = error;
  notify (self, PROP_ERROR);
}

static void
end_run (TailorAnalysis *self)
{
  if (self->running == NULL)
    return;

  g_clear_pointer (&self->running, tailor_request_free);
  outcome_set (&self->fallback, NULL, NULL, 0);
  notify (self, PROP_BUSY);
}

static void queue_automatic_run (TailorAnalysis *self);

static void
run_done_cb (GObject *source, GAsyncResult *task, gpointer user_data)
{
  g_autoptr (TailorAnalysis) self = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (TailorResult) result = tailor_worker_run_finish (self->worker, task, &error);

  /* The work was abandoned, or another has taken its place. */
  if (self->running == NULL || tailor_worker_is_busy (self->worker))
    return;

  self->stopped =
      result != NULL ? result->partial : g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_object_freeze_notify (G_OBJECT (self));
  if (self->stopped && self->is_tentative)
    self->outdated = TRUE;
  else if (result != NULL)
    show_latest (self, result);
  else if (!self->stopped)
    {
      show (self, self->fallback.result, self->fallback.origin, self->fallback.seconds);
      set_error (self, g_steal_pointer (&error));
    }
  end_run (self);
  queue_automatic_run (self);
  g_object_thaw_notify (G_OBJECT (self));
}

static void
mark_up_to_date (TailorAnalysis *self)
{
  self->outdated = FALSE;
  self->stopped = FALSE;
  g_clear_handle_id (&self->automatic_run, g_source_remove);
}

/* Takes over @request. */
static void
start (TailorAnalysis *self, TailorRequest *request, gboolean is_tentative)
{
  outcome_set (&self->fallback, self->shown.result, self->shown.origin, self->shown.seconds);
  g_clear_pointer (&self->running, tailor_request_free);
  self->running = tailor_request_copy (request);
  self->started_at = g_get_monotonic_time ();
  self->continues = request->previous != NULL;
  self->is_tentative = is_tentative;
  mark_up_to_date (self);
  tailor_worker_run_request_async (self->worker, request,
                                   is_tentative ? TAILOR_QUICK_SECONDS : INFINITY, run_done_cb,
                                   g_object_ref (self));

  set_error (self, NULL);
  notify (self, PROP_BUSY);
}

/* A request that cannot be built waits for data or for an answer, which its page asks for. */
static gboolean
automatic_run_cb (gpointer user_data)
{
  TailorAnalysis *self = user_data;
  TailorRequest *request = tailor_analysis_build_request (self, NULL);

  mark_up_to_date (self);
  if (request != NULL)
    start (self, request, !tailor_analysis_has_flag (self, TAILOR_ANALYSIS_AUTOMATIC));

  return G_SOURCE_REMOVE;
}

/* Following must not end work that the user asked for, or replace what would be missed. */
static gboolean
may_follow (TailorAnalysis *self)
{
  return tailor_analysis_has_flag (self, TAILOR_ANALYSIS_FOLLOWS_IF_QUICK) && !self->stopped
         && (self->running == NULL || self->is_tentative) && self->shown.result != NULL
         && !self->shown.result->partial && self->shown.seconds < TAILOR_COSTLY_SECONDS;
}

static void
queue_automatic_run (TailorAnalysis *self)
{
  if (self->n_watchers == 0
      || !(tailor_analysis_has_flag (self, TAILOR_ANALYSIS_AUTOMATIC) || may_follow (self)))
    g_clear_handle_id (&self->automatic_run, g_source_remove);
  else if (self->outdated && self->automatic_run == 0)
    self->automatic_run = g_idle_add_full (G_PRIORITY_DEFAULT, automatic_run_cb, self, NULL);
}

static void
mark_outdated (TailorAnalysis *self)
{
  self->outdated = TRUE;
  self->stopped = FALSE;
  queue_automatic_run (self);
}

static void
tailor_analysis_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  TailorAnalysis *self = TAILOR_ANALYSIS (object);

  if (id == PROP_RESULT)
    g_value_set_pointer (value, self->shown.result);
  else if (id == PROP_SETTINGS)
    g_value_set_pointer (value, tailor_analysis_get_settings (self));
  else if (id == PROP_BUSY)
    g_value_set_boolean (value, tailor_analysis_is_busy (self));
  else
    g_value_set_boxed (value, self->error);
}

static void
tailor_analysis_finalize (GObject *object)
{
  TailorAnalysis *self = TAILOR_ANALYSIS (object);

  mark_up_to_date (self);
  g_object_unref (self->worker);
  g_hash_table_unref (self->settings);
  g_clear_pointer (&self->dataset, tailor_dataset_unref);
  for (gsize slot = 0; slot < TAILOR_ANALYSIS_MAX_INPUTS; slot++)
    g_clear_pointer (&self->inputs[slot], tailor_dataset_unref);
  outcome_set (&self->shown, NULL, NULL, 0);
  g_clear_error (&self->error);
  g_free (self->path);

  G_OBJECT_CLASS (tailor_analysis_parent_class)->finalize (object);
}

static void
tailor_analysis_class_init (TailorAnalysisClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  const GParamFlags flags = G_PARAM_READABLE | G_PARAM_STATIC_STRINGS;

  object_class->get_property = tailor_analysis_get_property;
  object_class->finalize = tailor_analysis_finalize;

  properties[PROP_RESULT] = g_param_spec_pointer ("result", NULL, NULL, flags);
  properties[PROP_SETTINGS] = g_param_spec_pointer ("settings", NULL, NULL, flags);
  properties[PROP_BUSY] = g_param_spec_boolean ("busy", NULL, NULL, FALSE, flags);
  properties[PROP_ERROR] = g_param_spec_boxed ("error", NULL, NULL, G_TYPE_ERROR, flags);
  g_object_class_install_properties (object_class, N_PROPERTIES, properties);

  work_changed_signal = g_signal_new ("work-changed", TAILOR_TYPE_ANALYSIS, G_SIGNAL_RUN_LAST, 0,
                                      NULL, NULL, NULL, G_TYPE_NONE, 0);
  settings_edited_signal = g_signal_new ("settings-edited", TAILOR_TYPE_ANALYSIS, G_SIGNAL_RUN_LAST,
                                         0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
tailor_analysis_init (TailorAnalysis *self)
{
  self->settings = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) tailor_settings_free);
  self->worker = tailor_worker_new ();
  g_signal_connect_object (self->worker, "partial", G_CALLBACK (partial_cb), self,
                           G_CONNECT_SWAPPED);
}

static void
add_job (TailorAnalysis *self, const char *name)
{
  const TailorJobClass *job = tailor_job_find (name);

  g_hash_table_insert (self->settings, (gpointer) job, tailor_job_new_settings (job));
}

TailorAnalysis *
tailor_analysis_new (const TailorAnalysisSpec *spec)
{
  TailorAnalysis *self = g_object_new (TAILOR_TYPE_ANALYSIS, NULL);

  self->spec = spec;
  add_job (self, spec->job);
  if (spec->simulated_job != NULL)
    add_job (self, spec->simulated_job);
  tailor_analysis_settings_changed (self);

  return self;
}

const TailorAnalysisSpec *
tailor_analysis_get_spec (TailorAnalysis *self)
{
  return self->spec;
}

gboolean
tailor_analysis_has_flag (TailorAnalysis *self, TailorAnalysisFlags flag)
{
  return (self->spec->flags & flag) != 0;
}

static const TailorDataset *
get_examinees (TailorAnalysis *self)
{
  return self->simulated ? NULL : self->dataset;
}

const TailorJobClass *
tailor_analysis_get_job (TailorAnalysis *self)
{
  const gboolean simulates = self->spec->simulated_job != NULL && get_examinees (self) == NULL;

  return tailor_job_find (simulates ? self->spec->simulated_job : self->spec->job);
}

TailorSettings *
tailor_analysis_get_settings (TailorAnalysis *self)
{
  return tailor_analysis_find_settings (self, tailor_analysis_get_job (self));
}

TailorSettings *
tailor_analysis_find_settings (TailorAnalysis *self, const TailorJobClass *job)
{
  g_return_val_if_fail (TAILOR_IS_ANALYSIS (self), NULL);

  return g_hash_table_lookup (self->settings, job);
}

void
tailor_analysis_settings_changed (TailorAnalysis *self)
{
  g_return_if_fail (TAILOR_IS_ANALYSIS (self));

  if (self->spec->complete_settings != NULL)
    self->spec->complete_settings (self);
  mark_outdated (self);
  g_signal_emit (self, settings_edited_signal, 0);
  notify (self, PROP_SETTINGS);
}

void
tailor_analysis_adopt_settings (TailorAnalysis *self,
                                const TailorJobClass *job,
                                const TailorSettings *settings)
{
  TailorSettings *own = tailor_analysis_find_settings (self, job);

  g_return_if_fail (own != NULL && own != settings);

  for (gsize i = 0; i < tailor_settings_get_n_specs (own); i++)
    tailor_settings_put (own, tailor_settings_get_spec (own, i, NULL)->name, NULL);
  if (settings != NULL)
    tailor_settings_merge (own, settings);

  tailor_analysis_settings_changed (self);
}

void
tailor_analysis_set_data (TailorAnalysis *self, const TailorDataset *dataset, gboolean simulated)
{
  const gboolean is_new = tailor_set_dataset (&self->dataset, dataset);

  /* Examinees that were changed on its own page count as a setting. */
  if (!is_new && simulated != self->simulated && self->n_watchers > 0
      && tailor_analysis_has_flag (self, TAILOR_ANALYSIS_CHOOSES_EXAMINEES))
    mark_outdated (self);
  self->simulated = simulated;

  g_object_freeze_notify (G_OBJECT (self));
  if (is_new && !tailor_analysis_has_flag (self, TAILOR_ANALYSIS_OUTLASTS_DATA))
    tailor_analysis_restore (self, NULL, NULL, 0);
  if (is_new && self->spec->start_over != NULL)
    self->spec->start_over (self, dataset);
  notify (self, PROP_SETTINGS);
  g_object_thaw_notify (G_OBJECT (self));
}

static gboolean
add_path (TailorAnalysis *self, TailorRequest *request, GError **error)
{
  if (self->path == NULL)
    {
      g_set_error_literal (error, TAILOR_ERROR, TAILOR_ERROR_USAGE, _ ("Open a file first."));
      return FALSE;
    }
  request->paths = g_strdupv ((char *[]){ self->path, NULL });

  return TRUE;
}

gboolean
tailor_analysis_add_data (TailorAnalysis *self, TailorRequest *request, GError **error)
{
  const gboolean needed = request->job->min_inputs > 0;
  const TailorDataset *dataset = needed ? self->dataset : get_examinees (self);

  if (needed && request->job->input_kinds == 0)
    return add_path (self, request, error);
  if (needed && dataset == NULL)
    {
      g_set_error_literal (error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
                           _ ("This page needs real answers. Open a response file first."));
      return FALSE;
    }

  if (dataset != NULL && request->job->max_inputs > 0)
    tailor_request_add_input (request, dataset);

  return TRUE;
}

const TailorDataset *
tailor_analysis_get_input (TailorAnalysis *self, gsize slot)
{
  g_return_val_if_fail (slot < TAILOR_ANALYSIS_MAX_INPUTS, NULL);

  return self->inputs[slot];
}

void
tailor_analysis_set_input (TailorAnalysis *self, gsize slot, const TailorDataset *dataset)
{
  g_return_if_fail (slot < TAILOR_ANALYSIS_MAX_INPUTS);

  tailor_set_dataset (&self->inputs[slot], dataset);

  g_object_freeze_notify (G_OBJECT (self));
  tailor_analysis_restore (self, NULL, NULL, 0);
  g_signal_emit (self, work_changed_signal, 0);
  notify (self, PROP_SETTINGS);
  g_object_thaw_notify (G_OBJECT (self));
}

const char *
tailor_analysis_get_path (TailorAnalysis *self)
{
  return self->path;
}

void
tailor_analysis_set_path (TailorAnalysis *self, const char *path)
{
  char *copy = g_strdup (path);

  g_free (self->path);
  self->path = copy;

  g_object_freeze_notify (G_OBJECT (self));
  tailor_analysis_restore (self, NULL, NULL, 0);
  notify (self, PROP_SETTINGS);
  g_object_thaw_notify (G_OBJECT (self));
}

TailorRequest *
tailor_analysis_build_request (TailorAnalysis *self, GError **error)
{
  g_autoptr (TailorRequest) request = tailor_request_new (tailor_analysis_get_job (self));
  gboolean prepared;

  tailor_settings_merge (request->settings, tailor_analysis_get_settings (self));
  if (self->spec->prepare != NULL)
    prepared = self->spec->prepare (self, request, error);
  else
    prepared = tailor_analysis_add_data (self, request, error);

  return prepared ? g_steal_pointer (&request) : NULL;
}

void
tailor_analysis_start (TailorAnalysis *self, TailorRequest *request)
{
  start (self, request, FALSE);
}

void
tailor_analysis_abandon (TailorAnalysis *self)
{
  g_return_if_fail (TAILOR_IS_ANALYSIS (self));

  /* An analysis that runs by itself has not caught up. */
  self->outdated |= self->running != NULL;
  g_clear_handle_id (&self->automatic_run, g_source_remove);
  tailor_worker_abandon (self->worker);
  end_run (self);
}

void
tailor_analysis_restore (TailorAnalysis *self,
                         const TailorResult *result,
                         const TailorRequest *origin,
                         double seconds)
{
  g_object_freeze_notify (G_OBJECT (self));
  tailor_analysis_abandon (self);
  set_error (self, NULL);
  show (self, result, origin, seconds);
  if (result != NULL)
    mark_up_to_date (self);
  else
    mark_outdated (self);
  g_object_thaw_notify (G_OBJECT (self));
}

void
tailor_analysis_dismiss_error (TailorAnalysis *self)
{
  set_error (self, NULL);
}

void
tailor_analysis_watch (TailorAnalysis *self, gboolean watching)
{
  g_return_if_fail (watching || self->n_watchers > 0);

  if (watching)
    self->n_watchers++;
  else
    self->n_watchers--;
  queue_automatic_run (self);
}

const TailorResult *
tailor_analysis_get_result (TailorAnalysis *self)
{
  return self->shown.result;
}

const TailorRequest *
tailor_analysis_get_origin (TailorAnalysis *self)
{
  return self->shown.origin;
}

const GError *
tailor_analysis_get_error (TailorAnalysis *self)
{
  return self->error;
}

double
tailor_analysis_get_seconds (TailorAnalysis *self)
{
  return self->shown.seconds;
}

TailorWorker *
tailor_analysis_get_worker (TailorAnalysis *self)
{
  return self->worker;
}

gboolean
tailor_analysis_is_busy (TailorAnalysis *self)
{
  return self->running != NULL;
}

gboolean
tailor_analysis_is_behind (TailorAnalysis *self)
{
  return tailor_analysis_has_flag (self, TAILOR_ANALYSIS_AUTOMATIC)
         && (self->outdated || self->stopped || self->running != NULL);
}

gboolean
tailor_analysis_waits_for_run (TailorAnalysis *self)
{
  return !tailor_analysis_has_flag (self, TAILOR_ANALYSIS_AUTOMATIC | TAILOR_ANALYSIS_NEVER_RUNS)
         || self->stopped;
}

gboolean
tailor_analysis_is_held_back (TailorAnalysis *self)
{
  return tailor_analysis_has_flag (self, TAILOR_ANALYSIS_FOLLOWS_IF_QUICK) && self->outdated
         && self->shown.result != NULL && self->running == NULL && !may_follow (self);
}

gboolean
tailor_analysis_holds_work (TailorAnalysis *self)
{
  for (gsize slot = 0; slot < TAILOR_ANALYSIS_MAX_INPUTS; slot++)
    if (self->inputs[slot] != NULL && self->inputs[slot] != self->dataset)
      return TRUE;

  return self->shown.result != NULL
         && !tailor_analysis_has_flag (self, TAILOR_ANALYSIS_DESCRIBES_DATA);
}
