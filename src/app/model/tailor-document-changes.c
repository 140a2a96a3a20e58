/* What the user can do to a document. Each change is proposed, and applied once no unsaved work is
 * in its way. */

#include "app/model/tailor-document-private.h"
#include "io/import/tailor-import.h"

#include <glib/gi18n.h>

/* Data */

static void
apply_responses (TailorDocument *self, TailorChange *change)
{
  tailor_history_note_opened (&self->history, NULL);
  self->history.edited_revision = 0;
  tailor_session_set_dataset (self->session, change->dataset);
  g_signal_emit_by_name (self, "present", NULL);
}

/* Pasted answers are in no file. */
static void
apply_pasted_responses (TailorDocument *self, TailorChange *change)
{
  apply_responses (self, change);
  tailor_history_note_edit (&self->history);
}

static void
apply_input (TailorDocument *self, TailorChange *change)
{
  tailor_analysis_get_spec (change->analysis)->take_dataset (change->analysis, change->dataset);
  g_signal_emit_by_name (self, "present", change->analysis);
}

static TailorAnalysis *
find_taker (TailorDocument *self)
{
  const GPtrArray *analyses = tailor_session_get_analyses (self->session);

  for (guint i = 0; i < analyses->len; i++)
    if (tailor_analysis_get_spec (analyses->pdata[i])->take_dataset != NULL)
      return analyses->pdata[i];

  g_return_val_if_reached (NULL);
}

void
tailor_document_open_dataset (TailorDocument *self, const TailorDataset *dataset)
{
  TailorChange change = {
    .apply = dataset->path != NULL ? apply_responses : apply_pasted_responses,
    .scope = TAILOR_SCOPE_DATA,
    .news = g_strdup_printf (_ ("Opened “%s”"), dataset->name),
    .dataset = tailor_dataset_ref (dataset),
  };

  if (dataset->kind != TAILOR_DATASET_RESPONSES)
    {
      change.apply = apply_input;
      change.analysis = find_taker (self);
      /* A file that waits for its partner is joined, not replaced. */
      change.scope = tailor_analysis_get_result (change.analysis) != NULL ? TAILOR_SCOPE_ANALYSIS
                                                                          : TAILOR_SCOPE_NOTHING;
    }
  tailor_document_propose (self, &change);
}

void
tailor_document_hand_over_file (TailorDocument *self, TailorAnalysis *analysis, GFile *file)
{
  tailor_document_set_error (self, NULL);
  tailor_analysis_adopt_settings (analysis, tailor_analysis_get_job (analysis), NULL);
  tailor_analysis_set_path (analysis, g_file_peek_path (file));
  g_signal_emit_by_name (self, "file-used", file);
  g_signal_emit_by_name (self, "present", analysis);
}

void
tailor_document_open_example (TailorDocument *self, const TailorDataset *dataset)
{
  tailor_document_propose (self, &(TailorChange){
                                     .apply = apply_responses,
                                     .scope = TAILOR_SCOPE_DATA,
                                     .undo_news = _ ("Opened the example"),
                                     .dataset = tailor_dataset_ref (dataset),
                                 });
}

static void
apply_revision (TailorDocument *self, TailorChange *change)
{
  tailor_history_note_edit (&self->history);
  tailor_session_set_dataset (self->session, change->dataset);
}

void
tailor_document_revise_dataset (TailorDocument *self, const TailorDataset *dataset)
{
  tailor_document_propose (self, &(TailorChange){
                                     .apply = apply_revision,
                                     .scope = TAILOR_SCOPE_RESULTS,
                                     .news = g_strdup_printf (_ ("Opened “%s”"), dataset->name),
                                     .dataset = tailor_dataset_ref (dataset),
                                 });
}

/* An item to exclude or restore. It owns every member. */
typedef struct
{
  TailorDataset *before; /* The session's dataset. */
  TailorDataset *whole;
  gboolean *marks; /* By item of the whole: whether it will be excluded. */
  gsize item;
  TailorDataset *after; /* (nullable): until it is made. */
} Exclusion;

static void
exclusion_clear (gpointer data)
{
  Exclusion *exclusion = data;

  tailor_dataset_unref (exclusion->before);
  tailor_dataset_unref (exclusion->whole);
  g_free (exclusion->marks);
  g_clear_pointer (&exclusion->after, tailor_dataset_unref);
}

static void
exclusion_unref (gpointer exclusion)
{
  g_atomic_rc_box_release_full (exclusion, exclusion_clear);
}

static gpointer
exclude_in_thread (gpointer input, TailorContext *context, GError **error)
{
  Exclusion *exclusion = input;

  exclusion->after = tailor_dataset_exclude_items (exclusion->whole, exclusion->marks);

  return g_atomic_rc_box_acquire (exclusion);
}

static void
apply_exclusion (TailorDocument *self, TailorChange *change)
{
  tailor_history_note_edit (&self->history);
  tailor_session_set_excluded (self->session, change->item, change->excluded, change->dataset);
}

static void
propose_exclusion (TailorDocument *self, const Exclusion *exclusion)
{
  const char *label = tailor_labels_get (exclusion->whole->answers->item_labels, exclusion->item);
  const gboolean excluded = exclusion->marks[exclusion->item];

  tailor_document_propose (
      self,
      &(TailorChange){
          .apply = apply_exclusion,
          .scope = TAILOR_SCOPE_RESULTS,
          .news = g_strdup_printf (excluded ? _ ("Excluded “%s”") : _ ("Restored “%s”"), label),
          .dataset = tailor_dataset_ref (exclusion->after),
          .item = exclusion->item,
          .excluded = excluded,
      });
}

/* Undoing may have brought other data meanwhile. */
static void
excluded_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (TailorDocument) self = user_data;
  Exclusion *exclusion = tailor_worker_run_finish (self->reader, result, NULL);

  if (exclusion != NULL && exclusion->before == tailor_session_get_dataset (self->session))
    propose_exclusion (self, exclusion);
  g_clear_pointer (&exclusion, exclusion_unref);
}

void
tailor_document_exclude_item (TailorDocument *self, gsize item, gboolean excluded)
{
  static const TailorWork work = { exclude_in_thread, exclusion_unref, exclusion_unref };
  const TailorDataset *whole = tailor_session_get_whole (self->session);
  Exclusion *exclusion = g_atomic_rc_box_new (Exclusion);

  *exclusion =
      (Exclusion){ tailor_dataset_ref (tailor_session_get_dataset (self->session)),
                   tailor_dataset_ref (whole), g_new (gboolean, whole->answers->n_items), item };
  for (gsize j = 0; j < whole->answers->n_items; j++)
    exclusion->marks[j] = j == item ? excluded : tailor_session_is_excluded (self->session, j);
  tailor_worker_run_async (self->reader, &work, exclusion, excluded_cb, g_object_ref (self));
}

/* Runs */

static void
apply_run (TailorDocument *self, TailorChange *change)
{
  tailor_analysis_start (change->analysis, g_steal_pointer (&change->request));
}

static void
apply_request (TailorDocument *self, TailorChange *change)
{
  const TailorRequest *request = change->request;

  tailor_session_freeze (self->session);
  if (tailor_analysis_has_flag (change->analysis, TAILOR_ANALYSIS_CHOOSES_EXAMINEES))
    tailor_session_set_simulated (self->session, request->inputs->len == 0);
  tailor_analysis_adopt_settings (change->analysis, request->job, request->settings);
  apply_run (self, change);
  tailor_session_thaw (self->session);
  g_signal_emit_by_name (self, "present", change->analysis);
}

/* Replacing a quick result is what running again is for. */
static void
propose_run (TailorDocument *self, TailorChange *change)
{
  const gboolean costly = tailor_analysis_get_seconds (change->analysis) >= TAILOR_COSTLY_SECONDS;

  if (costly && tailor_history_would_lose (&self->history, TAILOR_SCOPE_ANALYSIS, change->analysis))
    change->scope = TAILOR_SCOPE_ANALYSIS;
  change->undo_news = _ ("Replaced an unsaved result");
  tailor_document_propose (self, change);
}

void
tailor_document_run (TailorDocument *self, TailorAnalysis *analysis)
{
  g_autoptr (GError) error = NULL;
  TailorRequest *request = tailor_analysis_build_request (analysis, &error);

  if (request != NULL)
    propose_run (self,
                 &(TailorChange){ .apply = apply_run, .analysis = analysis, .request = request });
  else
    tailor_document_report (self, error);
}

void
tailor_document_run_request (TailorDocument *self, TailorRequest *request)
{
  TailorChange change = {
    .apply = apply_request,
    .analysis = tailor_session_find_analysis (self->session, request->job),
    .request = request,
  };

  /* Continuing a result loses none of it. */
  if (request->previous != NULL)
    tailor_document_propose (self, &change);
  else
    propose_run (self, &change);
}

static void
apply_example (TailorDocument *self, TailorChange *change)
{
  const TailorAnalysisSpec *spec = tailor_analysis_get_spec (change->analysis);

  /* Save must not put the example in the place of a project's own result. */
  if (tailor_analysis_holds_work (change->analysis))
    tailor_history_note_opened (&self->history, NULL);
  if (spec->start_over != NULL)
    spec->start_over (change->analysis, NULL);
  apply_request (self, change);
}

void
tailor_document_run_example (TailorDocument *self, TailorAnalysis *analysis, const char *preset)
{
  TailorRequest *request = tailor_request_new (tailor_analysis_get_job (analysis));

  tailor_settings_put (request->settings, "preset", preset);
  tailor_document_propose (self, &(TailorChange){
                                     .apply = apply_example,
                                     .scope = TAILOR_SCOPE_ANALYSIS,
                                     .undo_news = _ ("Opened the example"),
                                     .analysis = analysis,
                                     .request = request,
                                 });
}

/* Projects */

static void
apply_project (TailorDocument *self, TailorChange *change)
{
  tailor_document_show_snapshot (self, change->snapshot, FALSE);
  g_signal_emit_by_name (self, "file-used", change->snapshot->file);
}

static void
apply_recovery (TailorDocument *self, TailorChange *change)
{
  g_clear_object (&change->snapshot->file);
  tailor_document_show_snapshot (self, change->snapshot, TRUE);
  tailor_autosave_adopt (self->autosave, self->recoverable);
  tailor_document_offer_recoverable (self);
}

static void
loaded_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (TailorDocument) self = user_data;
  g_autoptr (GError) error = NULL;
  TailorChange change = {
    .apply = apply_project,
    .scope = TAILOR_SCOPE_EVERYTHING,
    .is_final = TRUE,
    .snapshot = tailor_worker_run_finish (self->reader, result, &error),
  };

  if (change.snapshot == NULL)
    {
      tailor_document_report (self, error);
      return;
    }

  if (self->recoverable != NULL
      && g_file_equal (change.snapshot->file, tailor_recovery_get_file (self->recoverable)))
    {
      change.apply = apply_recovery;
      change.is_final = FALSE;
      change.news = g_strdup (_ ("Recovered the work"));
    }
  tailor_document_propose (self, &change);
}

void
tailor_document_open_project (TailorDocument *self, GFile *file)
{
  g_return_if_fail (TAILOR_IS_DOCUMENT (self) && G_IS_FILE (file));

  tailor_snapshot_load_async (file, self->reader, loaded_cb, g_object_ref (self));
}

void
tailor_document_recover (TailorDocument *self)
{
  g_return_if_fail (self->recoverable != NULL);

  tailor_document_open_project (self, tailor_recovery_get_file (self->recoverable));
}

void
tailor_document_discard_recoverable (TailorDocument *self)
{
  g_return_if_fail (self->recoverable != NULL);

  if (self->waiting != NULL && self->waiting->apply == apply_recovery)
    tailor_document_cancel (self);
  tailor_recovery_adopt (self->recoverable);
  tailor_document_offer_recoverable (self);
}

static void
apply_closing (TailorDocument *self, TailorChange *change)
{
  g_signal_emit_by_name (self, "closed");
}

void
tailor_document_close (TailorDocument *self)
{
  tailor_document_propose (self, &(TailorChange){
                                     .apply = apply_closing,
                                     .scope = TAILOR_SCOPE_EVERYTHING,
                                     .is_final = TRUE,
                                     .ends_document = TRUE,
                                 });
}
