#include "app/model/tailor-document-private.h"

#include <glib/gi18n.h>

#include "app/model/tailor-session-store.h"

enum
{
  PROP_NAME = 1,
  PROP_UNSAVED,
  PROP_CAN_UNDO,
  PROP_SAVING,
  PROP_QUESTION,
  PROP_ERROR,
  PROP_RECOVERABLE,
  N_PROPERTIES,
};

enum
{
  NEWS,
  FILE_USED,
  PRESENT,
  STORE_VIEW,
  RESTORE_VIEW,
  CLOSED,
  N_SIGNALS,
};

static GParamSpec *properties[N_PROPERTIES];
static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE (TailorDocument, tailor_document, G_TYPE_OBJECT)

static void
notify (TailorDocument *self, guint property)
{
  g_object_notify_by_pspec (G_OBJECT (self), properties[property]);
}

static void
change_free (TailorChange *change)
{
  g_clear_pointer (&change->dataset, tailor_dataset_unref);
  g_clear_pointer (&change->request, tailor_request_free);
  g_clear_pointer (&change->snapshot, tailor_snapshot_unref);
  g_free (change->news);
  g_free (change);
}

/* Follows the history. */
static void
update (TailorDocument *self)
{
  const TailorDataset *dataset = tailor_session_get_dataset (self->session);

  g_clear_pointer (&self->name, g_free);
  if (self->history.file != NULL)
    self->name = tailor_file_dup_name (self->history.file);
  else if (dataset != NULL)
    self->name = g_strdup (dataset->name);

  if (self->autosave != NULL)
    tailor_autosave_schedule (self->autosave);
  notify (self, PROP_NAME);
  notify (self, PROP_UNSAVED);
  notify (self, PROP_CAN_UNDO);
}

static TailorSnapshot *
take_snapshot (TailorDocument *self)
{
  g_autoptr (GVariantDict) view = g_variant_dict_new (NULL);

  g_signal_emit (self, signals[STORE_VIEW], 0, view);

  return tailor_snapshot_new (tailor_session_to_project (self->session, g_variant_dict_end (view)),
                              self->name);
}

/* Questions */

static void
ask (TailorDocument *self, TailorDocumentQuestion question)
{
  if (self->question == question)
    return;

  self->question = question;
  notify (self, PROP_QUESTION);
}

/* Work that is all in files must not push unsaved work out. */
static gboolean
is_worth_setting_aside (TailorDocument *self, const TailorChange *change)
{
  if (change->is_final || change->scope == TAILOR_SCOPE_NOTHING)
    return FALSE;
  if (tailor_history_would_lose (&self->history, change->scope, change->analysis))
    return TRUE;
  if (self->history.previous_is_only_copy)
    return FALSE;

  return change->scope == TAILOR_SCOPE_ANALYSIS ? tailor_analysis_holds_work (change->analysis)
                                                : tailor_document_has_work (self);
}

static TailorDocumentQuestion
find_question (TailorDocument *self, const TailorChange *change)
{
  if (change->is_final && !change->may_drop_current && tailor_document_is_unsaved (self))
    return TAILOR_QUESTION_SAVE_CURRENT;
  if (self->history.previous_is_only_copy && !change->may_drop_previous
      && (change->ends_document || is_worth_setting_aside (self, change)))
    return TAILOR_QUESTION_SAVE_PREVIOUS;

  return TAILOR_QUESTION_NONE;
}

static void
carry_out (TailorDocument *self, TailorChange *change)
{
  /* Closing may drop the last other reference. */
  G_GNUC_UNUSED g_autoptr (TailorDocument) held = g_object_ref (self);
  const gboolean undoable = is_worth_setting_aside (self, change);

  g_object_freeze_notify (G_OBJECT (self));
  tailor_document_set_error (self, NULL);
  if (undoable)
    tailor_history_set_aside (&self->history, take_snapshot (self), change->scope,
                              change->analysis);
  change->apply (self, change);
  update (self);
  g_object_thaw_notify (G_OBJECT (self));

  if (change->news != NULL)
    g_signal_emit (self, signals[NEWS], 0, change->news, undoable);
  else if (change->undo_news != NULL && undoable)
    g_signal_emit (self, signals[NEWS], 0, change->undo_news, TRUE);
  change_free (change);
}

/* Asks the next question about the waiting change, or with none left carries it out. */
static void
proceed (TailorDocument *self)
{
  if (self->waiting == NULL || self->question == TAILOR_QUESTION_OVERWRITE)
    return;
  /* What is being saved may make a question needless. */
  if (self->being_saved != NULL && self->waiting->scope != TAILOR_SCOPE_NOTHING)
    return;

  ask (self, find_question (self, self->waiting));
  if (self->question == TAILOR_QUESTION_NONE && self->waiting != NULL)
    carry_out (self, g_steal_pointer (&self->waiting));
}

void
tailor_document_propose (TailorDocument *self, const TailorChange *change)
{
  g_clear_pointer (&self->waiting, change_free);
  self->waiting = g_memdup2 (change, sizeof *change);
  if (self->autosave != NULL)
    proceed (self);
}

/* Saving */

static void
saved_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (TailorDocument) self = user_data;
  g_autoptr (TailorSnapshot) snapshot = g_steal_pointer (&self->being_saved);
  g_autoptr (GError) error = NULL;
  g_autofree TailorFileStamp *stamp = tailor_worker_run_finish (self->saver, result, &error);

  notify (self, PROP_SAVING);
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_WRONG_ETAG))
    ask (self, TAILOR_QUESTION_OVERWRITE);
  else if (error != NULL)
    {
      tailor_document_cancel (self);
      tailor_document_report (self, error);
    }
  else
    {
      tailor_history_note_saved (&self->history, snapshot, self->revision_being_saved,
                                 self->destination, stamp);
      update (self);
      g_signal_emit (self, signals[FILE_USED], 0, self->destination);
      g_signal_emit (self, signals[NEWS], 0, _ ("Project saved"), FALSE);
      proceed (self);
    }
}

static void
start_saving (TailorDocument *self, GFile *file, const TailorFileStamp *expected)
{
  const gboolean previous = self->question == TAILOR_QUESTION_SAVE_PREVIOUS;

  /* Results that went on arriving would raise the same question again and again. */
  if (self->waiting != NULL && self->waiting->is_final)
    tailor_session_abandon_work (self->session);

  self->being_saved =
      previous ? tailor_snapshot_ref (self->history.previous) : take_snapshot (self);
  self->revision_being_saved = self->history.revision;
  g_set_object (&self->destination, file);
  tailor_snapshot_save_async (self->being_saved, file, previous ? NULL : expected, self->saver,
                              saved_cb, g_object_ref (self));
  ask (self, TAILOR_QUESTION_NONE);
  notify (self, PROP_SAVING);
}

void
tailor_document_save (TailorDocument *self, GFile *file)
{
  gboolean is_own;

  g_return_if_fail (TAILOR_IS_DOCUMENT (self) && self->being_saved == NULL);

  is_own = self->history.file != NULL && g_file_equal (file, self->history.file);
  start_saving (self, file, is_own ? &self->history.stamp : NULL);
}

void
tailor_document_agree (TailorDocument *self)
{
  g_return_if_fail (self->question != TAILOR_QUESTION_NONE);

  if (self->question == TAILOR_QUESTION_OVERWRITE)
    start_saving (self, self->destination, NULL);
  else if (self->question == TAILOR_QUESTION_SAVE_CURRENT)
    self->waiting->may_drop_current = TRUE;
  else
    self->waiting->may_drop_previous = TRUE;
  proceed (self);
}

void
tailor_document_cancel (TailorDocument *self)
{
  g_clear_pointer (&self->waiting, change_free);
  ask (self, TAILOR_QUESTION_NONE);
}

/* Other work */

void
tailor_document_show_snapshot (TailorDocument *self,
                               const TailorSnapshot *snapshot,
                               gboolean unsaved)
{
  g_autoptr (GVariant) view = tailor_project_dup_view (snapshot->project);

  tailor_session_load_project (self->session, snapshot->project);
  tailor_history_note_opened (&self->history, snapshot);
  tailor_history_note_clean (&self->history);
  if (unsaved)
    tailor_history_note_unsaved (&self->history);
  g_signal_emit (self, signals[RESTORE_VIEW], 0, view);
}

void
tailor_document_offer_recoverable (TailorDocument *self)
{
  TailorRecovery *next = tailor_recovery_find ();

  g_clear_pointer (&self->recoverable, tailor_recovery_unref);
  self->recoverable = next;
  notify (self, PROP_RECOVERABLE);
}

void
tailor_document_undo (TailorDocument *self)
{
  g_autoptr (TailorSnapshot) previous = NULL;
  const gboolean unsaved = self->history.previous_unsaved;

  g_return_if_fail (tailor_document_can_undo (self));

  previous = tailor_snapshot_ref (self->history.previous);
  g_object_freeze_notify (G_OBJECT (self));
  tailor_document_cancel (self);
  tailor_history_set_aside (&self->history, take_snapshot (self), TAILOR_SCOPE_EVERYTHING, NULL);
  tailor_document_show_snapshot (self, previous, unsaved);
  update (self);
  g_object_thaw_notify (G_OBJECT (self));
}

/* The object and its state */

static void
work_changed_cb (TailorDocument *self, TailorAnalysis *analysis)
{
  tailor_history_note_work (&self->history, analysis);
  if (!tailor_analysis_has_flag (analysis, TAILOR_ANALYSIS_DESCRIBES_DATA))
    update (self);
}

/* Settings alone are worth asking about only where a project holds older ones. */
static void
settings_edited_cb (TailorDocument *self)
{
  if (self->history.file != NULL)
    tailor_history_note_edit (&self->history);
  update (self);
}

static void
collect_unsaved (gpointer owner, GPtrArray *snapshots)
{
  TailorDocument *self = owner;

  if (self->history.previous_is_only_copy)
    g_ptr_array_add (snapshots, tailor_snapshot_ref (self->history.previous));
  if (tailor_document_is_unsaved (self))
    g_ptr_array_add (snapshots, take_snapshot (self));
}

static void
warn_of_autosave (gpointer owner, const GError *error)
{
  g_autofree char *message = g_strjoin (
      " ", _ ("This work would not survive a crash, so save it soon."), error->message, NULL);

  tailor_document_set_error (owner, message);
}

static void
tailor_document_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  TailorDocument *self = TAILOR_DOCUMENT (object);

  if (id == PROP_NAME)
    g_value_set_string (value, self->name);
  else if (id == PROP_UNSAVED)
    g_value_set_boolean (value, tailor_document_is_unsaved (self));
  else if (id == PROP_CAN_UNDO)
    g_value_set_boolean (value, tailor_document_can_undo (self));
  else if (id == PROP_SAVING)
    g_value_set_boolean (value, tailor_document_is_saving (self));
  else if (id == PROP_QUESTION)
    g_value_set_uint (value, self->question);
  else if (id == PROP_ERROR)
    g_value_set_string (value, self->error);
  else
    g_value_set_string (value, tailor_document_get_recoverable (self));
}

void
tailor_document_shut_down (TailorDocument *self)
{
  tailor_worker_abandon (self->reader);
  tailor_session_abandon_work (self->session);
  g_clear_pointer (&self->autosave, tailor_autosave_free);
  g_clear_pointer (&self->recoverable, tailor_recovery_unref);
  g_clear_pointer (&self->waiting, change_free);
}

static void
tailor_document_finalize (GObject *object)
{
  TailorDocument *self = TAILOR_DOCUMENT (object);

  g_signal_handlers_disconnect_by_data (self->session, self);
  tailor_document_shut_down (self);
  tailor_history_clear (&self->history);
  g_object_unref (self->session);
  g_object_unref (self->reader);
  g_object_unref (self->saver);
  g_clear_object (&self->destination);
  g_free (self->name);
  g_free (self->error);

  G_OBJECT_CLASS (tailor_document_parent_class)->finalize (object);
}

static guint
add_signal (const char *name, guint n_parameters, GType first, GType second)
{
  return g_signal_new (name, TAILOR_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                       G_TYPE_NONE, n_parameters, first, second);
}

static void
tailor_document_class_init (TailorDocumentClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  const GParamFlags flags = G_PARAM_READABLE | G_PARAM_STATIC_STRINGS;

  object_class->get_property = tailor_document_get_property;
  object_class->finalize = tailor_document_finalize;

  properties[PROP_NAME] = g_param_spec_string ("name", NULL, NULL, NULL, flags);
  properties[PROP_UNSAVED] = g_param_spec_boolean ("unsaved", NULL, NULL, FALSE, flags);
  properties[PROP_CAN_UNDO] = g_param_spec_boolean ("can-undo", NULL, NULL, FALSE, flags);
  properties[PROP_SAVING] = g_param_spec_boolean ("saving", NULL, NULL, FALSE, flags);
  properties[PROP_QUESTION] =
      g_param_spec_uint ("question", NULL, NULL, 0, TAILOR_QUESTION_OVERWRITE, 0, flags);
  properties[PROP_ERROR] = g_param_spec_string ("error", NULL, NULL, NULL, flags);
  properties[PROP_RECOVERABLE] = g_param_spec_string ("recoverable", NULL, NULL, NULL, flags);
  g_object_class_install_properties (object_class, N_PROPERTIES, properties);

  signals[NEWS] = add_signal ("news", 2, G_TYPE_STRING, G_TYPE_BOOLEAN);
  signals[FILE_USED] = add_signal ("file-used", 1, G_TYPE_FILE, G_TYPE_NONE);
  signals[PRESENT] = add_signal ("present", 1, TAILOR_TYPE_ANALYSIS, G_TYPE_NONE);
  signals[STORE_VIEW] = add_signal ("store-view", 1, G_TYPE_VARIANT_DICT, G_TYPE_NONE);
  signals[RESTORE_VIEW] = add_signal ("restore-view", 1, G_TYPE_VARIANT, G_TYPE_NONE);
  signals[CLOSED] = add_signal ("closed", 0, G_TYPE_NONE, G_TYPE_NONE);
}

static void
tailor_document_init (TailorDocument *self)
{
  static const TailorAutosaveClass autosave = { collect_unsaved, warn_of_autosave };

  self->session = tailor_session_new ();
  self->reader = tailor_worker_new ();
  self->saver = tailor_worker_new ();
  self->autosave = tailor_autosave_new (&autosave, self);
  self->recoverable = tailor_recovery_find ();
  tailor_history_init (&self->history, self->session);

  g_signal_connect_swapped (self->session, "work-changed", G_CALLBACK (work_changed_cb), self);
  g_signal_connect_swapped (self->session, "settings-edited", G_CALLBACK (settings_edited_cb),
                            self);
}

TailorDocument *
tailor_document_new (void)
{
  return g_object_new (TAILOR_TYPE_DOCUMENT, NULL);
}

TailorSession *
tailor_document_get_session (TailorDocument *self)
{
  g_return_val_if_fail (TAILOR_IS_DOCUMENT (self), NULL);

  return self->session;
}

TailorWorker *
tailor_document_get_reader (TailorDocument *self)
{
  return self->reader;
}

GFile *
tailor_document_get_file (TailorDocument *self)
{
  return self->history.file;
}

const char *
tailor_document_get_name (TailorDocument *self)
{
  return self->name;
}

const char *
tailor_document_get_previous_name (TailorDocument *self)
{
  return self->history.previous != NULL ? self->history.previous->name : NULL;
}

const char *
tailor_document_get_error (TailorDocument *self)
{
  return self->error;
}

const char *
tailor_document_get_recoverable (TailorDocument *self)
{
  return self->recoverable != NULL ? tailor_recovery_get_name (self->recoverable) : NULL;
}

TailorDocumentQuestion
tailor_document_get_question (TailorDocument *self)
{
  return self->question;
}

static gboolean
any_analysis (TailorDocument *self, gboolean (*test) (TailorAnalysis *))
{
  const GPtrArray *analyses = tailor_session_get_analyses (self->session);

  for (guint i = 0; i < analyses->len; i++)
    if (test (analyses->pdata[i]))
      return TRUE;

  return FALSE;
}

gboolean
tailor_document_has_work (TailorDocument *self)
{
  return tailor_session_get_dataset (self->session) != NULL || self->history.file != NULL
         || any_analysis (self, tailor_analysis_holds_work);
}

gboolean
tailor_document_is_unsaved (TailorDocument *self)
{
  return tailor_history_would_lose (&self->history, TAILOR_SCOPE_EVERYTHING, NULL);
}

gboolean
tailor_document_is_saving (TailorDocument *self)
{
  return self->being_saved != NULL;
}

gboolean
tailor_document_is_busy (TailorDocument *self)
{
  return self->being_saved != NULL || tailor_worker_is_busy (self->reader)
         || any_analysis (self, tailor_analysis_is_busy);
}

gboolean
tailor_document_can_undo (TailorDocument *self)
{
  return self->history.previous != NULL && self->being_saved == NULL;
}

static void
guard_file (TailorFileGuard *guard, GFile *file)
{
  if (file != NULL)
    tailor_file_guard_add_input (guard, g_file_peek_path (file));
}

void
tailor_document_guard_files (TailorDocument *self, TailorFileGuard *guard, gboolean with_project)
{
  g_autoptr (TailorSnapshot) current = take_snapshot (self);

  tailor_project_guard_sources (current->project, guard);
  if (self->history.previous != NULL)
    tailor_project_guard_sources (self->history.previous->project, guard);
  if (with_project)
    guard_file (guard, self->history.file);
}

void
tailor_document_set_error (TailorDocument *self, const char *message)
{
  if (g_strcmp0 (message, self->error) == 0)
    return;

  g_free (self->error);
  self->error = g_strdup (message);
  notify (self, PROP_ERROR);
}

void
tailor_document_report (TailorDocument *self, const GError *error)
{
  if (!g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    tailor_document_set_error (self, error->message);
}
