#include "app/tailor-session.h"

struct _TailorSession
{
  GObject parent_instance;

  TailorDataset *dataset;
  gboolean simulated;
  GHashTable *settings; /* From job to TailorSettings. */
  GHashTable *results;  /* From a page's name to TailorResult. */
  TailorSelectionKind selection;
  gsize selected;
  double position;
  gboolean dirty;
  TailorWorker *file_worker;
};

enum
{
  DATA_CHANGED,
  SOURCE_CHANGED,
  SETTINGS_CHANGED,
  RESULT_CHANGED,
  SELECTION_CHANGED,
  POSITION_CHANGED,
  ROUND_CHANGED,
  DIRTY_CHANGED,
  REPLACING,
  ERROR,
  SHOW_PAGE,
  N_SIGNALS,
};

static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE (TailorSession, tailor_session, G_TYPE_OBJECT)

static void
tailor_session_finalize (GObject *object)
{
  TailorSession *self = TAILOR_SESSION (object);

  tailor_worker_abandon (self->file_worker);
  g_object_unref (self->file_worker);
  g_clear_pointer (&self->dataset, tailor_dataset_unref);
  g_hash_table_unref (self->settings);
  g_hash_table_unref (self->results);

  G_OBJECT_CLASS (tailor_session_parent_class)->finalize (object);
}

static void
tailor_session_class_init (TailorSessionClass *klass)
{
  static const struct
  {
    const char *name;
    guint n_parameters;
  } declarations[N_SIGNALS] = {
    [DATA_CHANGED] = { "data-changed" },
    [SOURCE_CHANGED] = { "source-changed" },
    [SETTINGS_CHANGED] = { "settings-changed" },
    [RESULT_CHANGED] = { "result-changed" },
    [SELECTION_CHANGED] = { "selection-changed" },
    [POSITION_CHANGED] = { "position-changed" },
    [ROUND_CHANGED] = { "round-changed" },
    [DIRTY_CHANGED] = { "dirty-changed" },
    [REPLACING] = { "replacing", 1 },
    [ERROR] = { "error", 1 },
    [SHOW_PAGE] = { "show-page", 2 },
  };

  G_OBJECT_CLASS (klass)->finalize = tailor_session_finalize;

  for (gsize i = 0; i < N_SIGNALS; i++)
    signals[i] = g_signal_new (
        declarations[i].name, TAILOR_TYPE_SESSION, G_SIGNAL_RUN_LAST | G_SIGNAL_DETAILED, 0, NULL,
        NULL, NULL, G_TYPE_NONE, declarations[i].n_parameters, G_TYPE_STRING, G_TYPE_POINTER);
}

static void
tailor_session_init (TailorSession *self)
{
  self->settings = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) tailor_settings_free);
  self->results =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) tailor_result_unref);
  self->file_worker = tailor_worker_new ();
}

TailorSession *
tailor_session_new (void)
{
  return g_object_new (TAILOR_TYPE_SESSION, NULL);
}

const TailorDataset *
tailor_session_get_dataset (TailorSession *self)
{
  g_return_val_if_fail (TAILOR_IS_SESSION (self), NULL);

  return self->dataset;
}

void
tailor_session_set_dataset (TailorSession *self, const TailorDataset *dataset)
{
  g_autoptr (TailorDataset) old = NULL;

  g_return_if_fail (TAILOR_IS_SESSION (self));

  old = self->dataset;
  self->dataset = dataset != NULL ? tailor_dataset_ref (dataset) : NULL;
  self->simulated = FALSE;

  tailor_session_select (self, TAILOR_SELECTION_NONE, 0);
  g_signal_emit (self, signals[DATA_CHANGED], 0);
  g_signal_emit (self, signals[SOURCE_CHANGED], 0);
}

const TailorDataset *
tailor_session_get_examinees (TailorSession *self)
{
  g_return_val_if_fail (TAILOR_IS_SESSION (self), NULL);

  return self->simulated ? NULL : self->dataset;
}

void
tailor_session_set_simulated (TailorSession *self, gboolean simulated)
{
  g_return_if_fail (TAILOR_IS_SESSION (self));

  if (self->simulated == simulated)
    return;

  self->simulated = simulated;
  g_signal_emit (self, signals[SOURCE_CHANGED], 0);
}

TailorSettings *
tailor_session_get_settings (TailorSession *self, const TailorJobClass *job)
{
  g_return_val_if_fail (TAILOR_IS_SESSION (self) && job != NULL, NULL);

  if (!g_hash_table_contains (self->settings, job))
    g_hash_table_insert (self->settings, (gpointer) job, tailor_job_new_settings (job));

  return g_hash_table_lookup (self->settings, job);
}

void
tailor_session_settings_changed (TailorSession *self, const TailorJobClass *job)
{
  g_return_if_fail (TAILOR_IS_SESSION (self));

  g_signal_emit (self, signals[SETTINGS_CHANGED], g_quark_from_static_string (job->name));
}

void
tailor_session_adopt_settings (TailorSession *self,
                               const TailorJobClass *job,
                               const TailorSettings *settings)
{
  TailorSettings *own = tailor_session_get_settings (self, job);

  g_return_if_fail (own != settings);

  for (gsize i = 0; i < tailor_settings_get_n_specs (own); i++)
    tailor_settings_put (own, tailor_settings_get_spec (own, i, NULL)->name, NULL);
  tailor_settings_merge (own, settings);

  tailor_session_settings_changed (self, job);
}

const TailorResult *
tailor_session_get_result (TailorSession *self, const char *page)
{
  g_return_val_if_fail (TAILOR_IS_SESSION (self), NULL);

  return g_hash_table_lookup (self->results, page);
}

void
tailor_session_set_result (TailorSession *self, const char *page, const TailorResult *result)
{
  const TailorResult *current = tailor_session_get_result (self, page);
  g_autoptr (TailorResult) old = NULL;

  if (current == result)
    return;

  /* Whoever still shows the old result may use it until it is told of the new one. */
  old = current != NULL ? tailor_result_ref (current) : NULL;
  if (result != NULL)
    g_hash_table_insert (self->results, g_strdup (page), tailor_result_ref (result));
  else
    g_hash_table_remove (self->results, page);

  g_signal_emit (self, signals[RESULT_CHANGED], g_quark_from_string (page));
  if (result != NULL)
    tailor_session_set_dirty (self, TRUE);
}

TailorSelectionKind
tailor_session_get_selection (TailorSession *self, gsize *index)
{
  g_return_val_if_fail (TAILOR_IS_SESSION (self), TAILOR_SELECTION_NONE);

  if (index != NULL)
    *index = self->selected;

  return self->selection;
}

void
tailor_session_select (TailorSession *self, TailorSelectionKind kind, gsize index)
{
  g_return_if_fail (TAILOR_IS_SESSION (self));

  if (self->selection == kind && self->selected == index)
    return;

  self->selection = kind;
  self->selected = index;
  g_signal_emit (self, signals[SELECTION_CHANGED], 0);
}

gsize
tailor_session_get_round (TailorSession *self)
{
  return (gsize) tailor_session_get_position (self);
}

void
tailor_session_set_round (TailorSession *self, gsize round)
{
  tailor_session_set_position (self, (double) round);
}

double
tailor_session_get_position (TailorSession *self)
{
  g_return_val_if_fail (TAILOR_IS_SESSION (self), 0);

  return self->position;
}

void
tailor_session_set_position (TailorSession *self, double position)
{
  const gsize round = tailor_session_get_round (self);

  self->position = position;
  g_signal_emit (self, signals[POSITION_CHANGED], 0);
  if (tailor_session_get_round (self) != round)
    g_signal_emit (self, signals[ROUND_CHANGED], 0);
}

gboolean
tailor_session_is_dirty (TailorSession *self)
{
  g_return_val_if_fail (TAILOR_IS_SESSION (self), FALSE);

  return self->dirty;
}

void
tailor_session_set_dirty (TailorSession *self, gboolean dirty)
{
  if (tailor_session_is_dirty (self) == dirty)
    return;

  self->dirty = dirty;
  g_signal_emit (self, signals[DIRTY_CHANGED], 0);
}

TailorWorker *
tailor_session_get_file_worker (TailorSession *self)
{
  g_return_val_if_fail (TAILOR_IS_SESSION (self), NULL);

  return self->file_worker;
}

void
tailor_session_offer_undo (TailorSession *self, const char *format, ...)
{
  g_autofree char *text = NULL;
  va_list arguments;

  va_start (arguments, format);
  text = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  g_signal_emit (self, signals[REPLACING], 0, text);
}

void
tailor_session_report (TailorSession *self, const GError *error)
{
  if (!g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    g_signal_emit (self, signals[ERROR], 0, error->message);
}

void
tailor_session_show_page (TailorSession *self, const char *page, TailorRequest *request)
{
  g_signal_emit (self, signals[SHOW_PAGE], 0, page, request);
}
