#include "app/tailor-page.h"

#include <glib/gi18n.h>

/* A result and the request that it came from. Both are owned and (nullable). */
typedef struct
{
  TailorResult *result;
  TailorRequest *request;
} Outcome;

typedef struct
{
  TailorSession *session;
  TailorWorker *worker;
  GtkWidget *sidebar_header;
  TailorRequest *started; /* A copy of the latest request. */
  Outcome settled;        /* What it came to; until then, what to go back to if it fails. */
  gboolean outdated;
  guint automatic_run;
} TailorPagePrivate;

enum
{
  PROP_SESSION = 1,
};

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (TailorPage, tailor_page, ADW_TYPE_BIN)

static const char *
get_result_name (TailorPage *self)
{
  const TailorPageClass *klass = TAILOR_PAGE_GET_CLASS (self);

  return klass->follows != NULL ? klass->follows : klass->name;
}

static void
outcome_set (Outcome *outcome, const TailorResult *result, const TailorRequest *request)
{
  const Outcome old = *outcome;

  outcome->result = result != NULL ? tailor_result_ref (result) : NULL;
  outcome->request = request != NULL ? tailor_request_copy (request) : NULL;
  if (old.result != NULL)
    tailor_result_unref (old.result);
  if (old.request != NULL)
    tailor_request_free (old.request);
}

static TailorRequest *
build_request (TailorPage *self, GError **error)
{
  g_autoptr (TailorRequest) request = tailor_request_new (tailor_page_get_job (self));

  tailor_settings_merge (request->settings, tailor_page_get_settings (self));
  if (!TAILOR_PAGE_GET_CLASS (self)->prepare (self, request, error))
    return NULL;

  return g_steal_pointer (&request);
}

static void
mark_up_to_date (TailorPage *self)
{
  TailorPagePrivate *priv = tailor_page_get_instance_private (self);

  priv->outdated = FALSE;
  g_clear_handle_id (&priv->automatic_run, g_source_remove);
}

static gboolean
automatic_run_cb (gpointer user_data)
{
  TailorPage *self = user_data;
  TailorRequest *request = build_request (self, NULL);

  mark_up_to_date (self);
  if (request != NULL)
    tailor_page_run_request (self, request);

  return G_SOURCE_REMOVE;
}

static void
queue_automatic_run (TailorPage *self)
{
  TailorPagePrivate *priv = tailor_page_get_instance_private (self);

  if ((TAILOR_PAGE_GET_CLASS (self)->flags & TAILOR_PAGE_AUTOMATIC) && priv->outdated
      && priv->automatic_run == 0 && gtk_widget_get_mapped (GTK_WIDGET (self)))
    priv->automatic_run = g_idle_add_full (G_PRIORITY_DEFAULT, automatic_run_cb, self, NULL);
}

static void
mark_outdated (TailorPage *self)
{
  TailorPagePrivate *priv = tailor_page_get_instance_private (self);

  priv->outdated = TRUE;
  queue_automatic_run (self);
}

static void
settings_changed_cb (TailorPage *self, TailorSession *session)
{
  const TailorJobClass *job = tailor_page_get_job (self);

  if (job != NULL
      && g_signal_get_invocation_hint (session)->detail == g_quark_try_string (job->name))
    mark_outdated (self);
}

static void
data_changed_cb (TailorPage *self)
{
  const TailorPageClass *klass = TAILOR_PAGE_GET_CLASS (self);

  if (klass->follows == NULL && !(klass->flags & TAILOR_PAGE_KEEPS_RESULT))
    tailor_page_restore (self, NULL, NULL);
}

static void
result_changed_cb (TailorPage *self)
{
  TAILOR_PAGE_GET_CLASS (self)->show_result (self, tailor_page_get_result (self));
}

static void
partial_cb (TailorPage *self, const TailorResult *result)
{
  tailor_session_set_result (tailor_page_get_session (self), get_result_name (self), result);
}

static void
run_done_cb (GObject *source, GAsyncResult *outcome, gpointer user_data)
{
  g_autoptr (TailorPage) self = user_data;
  TailorPagePrivate *priv = tailor_page_get_instance_private (self);
  g_autoptr (GError) error = NULL;
  g_autoptr (TailorResult) result =
      tailor_worker_run_finish (TAILOR_WORKER (source), outcome, &error);

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  if (result != NULL)
    outcome_set (&priv->settled, result, priv->started);
  tailor_session_set_result (priv->session, get_result_name (self), priv->settled.result);
  if (error != NULL)
    tailor_session_report (priv->session, error);
}

static const TailorJobClass *
tailor_page_real_get_job (TailorPage *self)
{
  return tailor_job_find (TAILOR_PAGE_GET_CLASS (self)->name);
}

static gboolean
tailor_page_real_prepare (TailorPage *self, TailorRequest *request, GError **error)
{
  TailorSession *session = tailor_page_get_session (self);
  const gboolean needed = request->job->min_inputs > 0;
  const TailorDataset *dataset =
      needed ? tailor_session_get_dataset (session) : tailor_session_get_examinees (session);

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

static void
tailor_page_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (tailor_page_parent_class)->map (widget);

  queue_automatic_run (TAILOR_PAGE (widget));
}

static void
tailor_page_constructed (GObject *object)
{
  TailorPage *self = TAILOR_PAGE (object);
  TailorPagePrivate *priv = tailor_page_get_instance_private (self);
  g_autofree char *result_changed = g_strconcat ("result-changed::", get_result_name (self), NULL);

  G_OBJECT_CLASS (tailor_page_parent_class)->constructed (object);

  g_signal_connect_object (priv->session, result_changed, G_CALLBACK (result_changed_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (priv->session, "data-changed", G_CALLBACK (data_changed_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (priv->session, "settings-changed", G_CALLBACK (settings_changed_cb),
                           self, G_CONNECT_SWAPPED);
}

static void
tailor_page_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  TailorPagePrivate *priv = tailor_page_get_instance_private (TAILOR_PAGE (object));

  g_assert (id == PROP_SESSION);

  priv->session = g_value_dup_object (value);
}

static void
tailor_page_dispose (GObject *object)
{
  TailorPage *self = TAILOR_PAGE (object);
  TailorPagePrivate *priv = tailor_page_get_instance_private (self);

  g_signal_handlers_disconnect_by_data (priv->session, self);
  g_signal_handlers_disconnect_by_data (priv->worker, self);
  tailor_worker_abandon (priv->worker);
  mark_up_to_date (self);
  g_clear_object (&priv->sidebar_header);

  G_OBJECT_CLASS (tailor_page_parent_class)->dispose (object);
}

static void
tailor_page_finalize (GObject *object)
{
  TailorPagePrivate *priv = tailor_page_get_instance_private (TAILOR_PAGE (object));

  outcome_set (&priv->settled, NULL, NULL);
  g_clear_pointer (&priv->started, tailor_request_free);
  g_object_unref (priv->worker);
  g_object_unref (priv->session);

  G_OBJECT_CLASS (tailor_page_parent_class)->finalize (object);
}

static void
tailor_page_class_init (TailorPageClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->constructed = tailor_page_constructed;
  object_class->set_property = tailor_page_set_property;
  object_class->dispose = tailor_page_dispose;
  object_class->finalize = tailor_page_finalize;
  GTK_WIDGET_CLASS (klass)->map = tailor_page_map;
  klass->get_job = tailor_page_real_get_job;
  klass->prepare = tailor_page_real_prepare;

  g_object_class_install_property (
      object_class, PROP_SESSION,
      g_param_spec_object ("session", NULL, NULL, TAILOR_TYPE_SESSION,
                           G_PARAM_WRITABLE | G_PARAM_CONSTRUCT_ONLY | G_PARAM_STATIC_STRINGS));
}

static void
tailor_page_init (TailorPage *self)
{
  TailorPagePrivate *priv = tailor_page_get_instance_private (self);

  priv->worker = tailor_worker_new ();
  g_signal_connect_swapped (priv->worker, "partial", G_CALLBACK (partial_cb), self);
}

TailorSession *
tailor_page_get_session (TailorPage *self)
{
  g_return_val_if_fail (TAILOR_IS_PAGE (self), NULL);

  return ((TailorPagePrivate *) tailor_page_get_instance_private (self))->session;
}

const TailorJobClass *
tailor_page_get_job (TailorPage *self)
{
  g_return_val_if_fail (TAILOR_IS_PAGE (self), NULL);

  return TAILOR_PAGE_GET_CLASS (self)->get_job (self);
}

TailorSettings *
tailor_page_get_settings (TailorPage *self)
{
  return tailor_session_get_settings (tailor_page_get_session (self), tailor_page_get_job (self));
}

const TailorResult *
tailor_page_get_result (TailorPage *self)
{
  return tailor_session_get_result (tailor_page_get_session (self), get_result_name (self));
}

TailorWorker *
tailor_page_get_worker (TailorPage *self)
{
  g_return_val_if_fail (TAILOR_IS_PAGE (self), NULL);

  return ((TailorPagePrivate *) tailor_page_get_instance_private (self))->worker;
}

void
tailor_page_set_sidebar_header (TailorPage *self, GtkWidget *widget)
{
  TailorPagePrivate *priv = tailor_page_get_instance_private (self);

  g_return_if_fail (priv->sidebar_header == NULL);

  priv->sidebar_header = g_object_ref_sink (widget);
}

GtkWidget *
tailor_page_get_sidebar_header (TailorPage *self)
{
  return ((TailorPagePrivate *) tailor_page_get_instance_private (self))->sidebar_header;
}

void
tailor_page_run (TailorPage *self)
{
  g_autoptr (GError) error = NULL;
  TailorRequest *request = build_request (self, &error);

  if (request != NULL)
    tailor_page_run_request (self, request);
  else
    tailor_session_report (tailor_page_get_session (self), error);
}

void
tailor_page_run_request (TailorPage *self, TailorRequest *request)
{
  TailorPagePrivate *priv = tailor_page_get_instance_private (self);

  outcome_set (&priv->settled, tailor_page_get_result (self), tailor_page_get_origin (self));
  g_clear_pointer (&priv->started, tailor_request_free);
  priv->started = tailor_request_copy (request);

  mark_up_to_date (self);
  tailor_worker_run_request_async (priv->worker, request, run_done_cb, g_object_ref (self));
}

void
tailor_page_run_preset (TailorPage *self, const char *preset)
{
  TailorRequest *request = tailor_request_new (tailor_page_get_job (self));

  tailor_settings_put (request->settings, "preset", preset);
  tailor_session_adopt_settings (tailor_page_get_session (self), request->job, request->settings);
  tailor_page_run_request (self, request);
}

void
tailor_page_restore (TailorPage *self, const TailorResult *result, const TailorRequest *origin)
{
  TailorPagePrivate *priv = tailor_page_get_instance_private (self);

  tailor_worker_abandon (priv->worker);
  mark_up_to_date (self);
  outcome_set (&priv->settled, result, origin);
  tailor_session_set_result (priv->session, get_result_name (self), result);
  if (result == NULL)
    mark_outdated (self);
}

gboolean
tailor_page_is_behind (TailorPage *self)
{
  TailorPagePrivate *priv = tailor_page_get_instance_private (self);

  return (TAILOR_PAGE_GET_CLASS (self)->flags & TAILOR_PAGE_AUTOMATIC)
         && (priv->outdated || tailor_worker_is_busy (priv->worker));
}

const TailorRequest *
tailor_page_get_origin (TailorPage *self)
{
  TailorPagePrivate *priv = tailor_page_get_instance_private (self);

  return tailor_page_get_result (self) == priv->settled.result ? priv->settled.request
                                                               : priv->started;
}
