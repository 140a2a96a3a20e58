#include "app/study/tailor-study-keeper.h"

#include <glib/gi18n.h>

#include "app/study/tailor-recovery.h"
#include "commands/study/tailor-study.h"

#define CHECKPOINT_SECONDS 10

struct _TailorStudyKeeper
{
  AdwBin parent_instance;

  GtkLabel *label;

  TailorPage *page; /* (unowned) */
  TailorWorker *worker;
  guint timer;
  gboolean warned;
  TailorRecovery *current; /* (nullable): the checkpoint of the study on the page. */
  guint64 fingerprint;     /* Of that study, which had n_units when it was last seen. */
  gsize n_units;
  TailorRecovery *offered; /* (nullable) */
};

G_DEFINE_FINAL_TYPE (TailorStudyKeeper, tailor_study_keeper, ADW_TYPE_BIN)

typedef struct
{
  TailorRecovery *recovery;
  TailorProject *project;
} Checkpoint;

static void
checkpoint_free (gpointer data)
{
  Checkpoint *checkpoint = data;

  tailor_recovery_unref (checkpoint->recovery);
  tailor_project_free (checkpoint->project);
  g_free (checkpoint);
}

static gpointer
save_work (gpointer input, TailorContext *context, GError **error)
{
  Checkpoint *checkpoint = input;

  return tailor_project_save (checkpoint->project, tailor_recovery_get_file (checkpoint->recovery),
                              tailor_context_get_cancellable (context), error)
             ? checkpoint
             : NULL;
}

static gpointer
load_work (gpointer input, TailorContext *context, GError **error)
{
  return tailor_project_load (input, tailor_context_get_cancellable (context), error);
}

/* Once for each spell of failures. */
static void
warn (TailorStudyKeeper *self, GError **error)
{
  if (*error != NULL && !self->warned && self->page != NULL)
    {
      g_prefix_error (error, "%s ", _ ("The study has no checkpoint, so save it soon."));
      tailor_session_report (tailor_page_get_session (self->page), *error);
    }
  self->warned = *error != NULL;
}

static void
saved_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (TailorStudyKeeper) self = user_data;
  g_autoptr (GError) error = NULL;

  tailor_worker_run_finish (TAILOR_WORKER (source), result, &error);
  if (!g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    warn (self, &error);
}

static gboolean
due_cb (gpointer user_data)
{
  TailorStudyKeeper *self = user_data;

  if (tailor_worker_is_busy (self->worker))
    return G_SOURCE_CONTINUE;

  self->timer = 0;
  tailor_study_keeper_checkpoint (self);

  return G_SOURCE_REMOVE;
}

/* Takes over @recovery (nullable). */
static void
offer (TailorStudyKeeper *self, TailorRecovery *recovery, const char *text)
{
  g_clear_pointer (&self->offered, tailor_recovery_unref);
  self->offered = recovery;
  gtk_label_set_text (self->label, text);
  gtk_widget_set_visible (GTK_WIDGET (self), recovery != NULL);
}

static void
offer_left_behind (TailorStudyKeeper *self)
{
  offer (self, tailor_recovery_find (),
         _ ("Tailor ended unexpectedly while a study was unsaved. It can be recovered."));
}

static void
result_changed_cb (TailorStudyKeeper *self)
{
  const TailorStudy *study = tailor_result_get_study (tailor_page_get_result (self->page));

  /* Continuing a study never takes units away. */
  if (self->current != NULL
      && (study == NULL || study->design->fingerprint != self->fingerprint
          || study->n_units < self->n_units))
    offer (self, g_steal_pointer (&self->current),
           _ ("The study before this one was not saved. It can still be recovered."));
  if (study == NULL)
    return;

  self->fingerprint = study->design->fingerprint;
  self->n_units = study->n_units;
  if (self->timer == 0)
    self->timer = g_timeout_add_seconds (CHECKPOINT_SECONDS, due_cb, self);
}

/* A save that fails makes the study unsaved again. */
static void
dirty_changed_cb (TailorStudyKeeper *self, TailorSession *session)
{
  if (tailor_session_is_dirty (session))
    result_changed_cb (self);
  else
    g_clear_pointer (&self->current, tailor_recovery_unref);
}

static void
loaded_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (TailorStudyKeeper) self = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (TailorProject) project =
      tailor_worker_run_finish (TAILOR_WORKER (source), result, &error);
  const TailorProjectPage *stored =
      project != NULL ? tailor_project_find_result (project, &tailor_study_job) : NULL;
  TailorRecovery *recovered;

  if (self->page == NULL || self->offered == NULL)
    return;

  gtk_widget_set_sensitive (GTK_WIDGET (self), TRUE);
  if (error != NULL)
    tailor_session_report (tailor_page_get_session (self->page), error);
  if (stored == NULL)
    return;

  recovered = g_steal_pointer (&self->offered);
  tailor_recovery_adopt (recovered);
  offer_left_behind (self);
  tailor_session_adopt_settings (tailor_page_get_session (self->page), &tailor_study_job,
                                 stored->result->settings);
  tailor_page_restore (self->page, stored->result, stored->origin);
  g_clear_pointer (&self->current, tailor_recovery_unref);
  self->current = recovered;
}

static void
recover_cb (TailorStudyKeeper *self)
{
  static const TailorWork work = { load_work, g_object_unref,
                                   (GDestroyNotify) tailor_project_free };

  gtk_widget_set_sensitive (GTK_WIDGET (self), FALSE);
  tailor_worker_run_async (self->worker, &work,
                           g_object_ref (tailor_recovery_get_file (self->offered)), loaded_cb,
                           g_object_ref (self));
}

static void
discard_cb (TailorStudyKeeper *self)
{
  tailor_recovery_adopt (self->offered);
  offer_left_behind (self);
}

static gboolean
announce_cb (gpointer user_data)
{
  TailorStudyKeeper *self = user_data;

  if (self->page != NULL)
    tailor_session_show_page (tailor_page_get_session (self->page), "study", NULL);

  return G_SOURCE_REMOVE;
}

static void
tailor_study_keeper_dispose (GObject *object)
{
  TailorStudyKeeper *self = TAILOR_STUDY_KEEPER (object);

  g_clear_handle_id (&self->timer, g_source_remove);
  if (self->worker != NULL)
    tailor_worker_abandon (self->worker);
  g_clear_object (&self->worker);
  g_clear_weak_pointer (&self->page);
  g_clear_pointer (&self->current, tailor_recovery_unref);
  g_clear_pointer (&self->offered, tailor_recovery_unref);
  gtk_widget_dispose_template (GTK_WIDGET (self), TAILOR_TYPE_STUDY_KEEPER);

  G_OBJECT_CLASS (tailor_study_keeper_parent_class)->dispose (object);
}

static void
tailor_study_keeper_class_init (TailorStudyKeeperClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tailor_study_keeper_dispose;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               TAILOR_RESOURCE_PATH "/tailor-study-keeper.ui");
  gtk_widget_class_bind_template_child (widget_class, TailorStudyKeeper, label);
  gtk_widget_class_bind_template_callback (widget_class, recover_cb);
  gtk_widget_class_bind_template_callback (widget_class, discard_cb);
}

static void
tailor_study_keeper_init (TailorStudyKeeper *self)
{
  self->worker = tailor_worker_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
tailor_study_keeper_set_page (TailorStudyKeeper *self, TailorPage *page)
{
  TailorSession *session = tailor_page_get_session (page);

  g_return_if_fail (TAILOR_IS_STUDY_KEEPER (self) && self->page == NULL);

  g_set_weak_pointer (&self->page, page);
  g_signal_connect_object (session, "result-changed::study", G_CALLBACK (result_changed_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "dirty-changed", G_CALLBACK (dirty_changed_cb), self,
                           G_CONNECT_SWAPPED);

  offer_left_behind (self);
  if (self->offered != NULL)
    g_idle_add_full (G_PRIORITY_DEFAULT, announce_cb, g_object_ref (self), g_object_unref);
}

void
tailor_study_keeper_checkpoint (TailorStudyKeeper *self)
{
  static const TailorWork work = { save_work, checkpoint_free };
  g_autoptr (GError) error = NULL;
  const TailorRequest *origin;
  Checkpoint *checkpoint;

  g_return_if_fail (TAILOR_IS_STUDY_KEEPER (self));

  if (self->page == NULL || tailor_page_get_result (self->page) == NULL
      || !tailor_session_is_dirty (tailor_page_get_session (self->page)))
    return;
  if (self->current == NULL && (self->current = tailor_recovery_new (&error)) == NULL)
    {
      warn (self, &error);
      return;
    }

  origin = tailor_page_get_origin (self->page);
  checkpoint = g_new (Checkpoint, 1);
  *checkpoint = (Checkpoint){ tailor_recovery_ref (self->current), tailor_project_new () };
  tailor_project_add_page (checkpoint->project, "study", origin, origin,
                           tailor_page_get_result (self->page), NULL);
  tailor_worker_run_async (self->worker, &work, checkpoint, saved_cb, g_object_ref (self));
}
