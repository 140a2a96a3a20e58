#include "app/model/tailor-sitting-model.h"

#include <glib/gi18n.h>

#include "app/model/tailor-refresher.h"
#include "io/questions/tailor-question-file.h"
#include "io/sitting/tailor-sitting-file.h"

#define POLL_MS 500
/* The results get at most this share of a core, so that the examinees come first. */
#define RESULTS_SHARE 0.2
#define MAX_TITLE_LENGTH 40

struct _TailorSittingModel
{
  GObject parent_instance;

  TailorDocument *document; /* (nullable): NULL once disposed of. */
  TailorAnalysis *results;  /* (unowned) */
  TailorRefresher *refresher;
  guint poll;
  gint64 next_refresh; /* The monotonic time before which polling starts none. */

  /* All (nullable). */
  char *path;
  TailorSitting *sitting;
  TailorSitting *stopped; /* The one before. It winds down by itself, which takes a moment. */
  TailorSittingStatus *status;
  GPtrArray *notes;
  gboolean is_starting;
};

/* What the file holds at one moment. It owns every member. */
typedef struct
{
  TailorRequest *request;
  TailorSittingStatus *status;
  TailorResult *result;
  gint64 microseconds;
} Reading;

static guint changed_signal;

G_DEFINE_FINAL_TYPE (TailorSittingModel, tailor_sitting_model, G_TYPE_OBJECT)

static gboolean
is_sitting (GFile *file)
{
  return tailor_sitting_file_matches (g_file_peek_path (file));
}

const TailorAnalysisSpec tailor_questions_analysis = {
  .name = "questions",
  .job = "questions",
  .flags =
      TAILOR_ANALYSIS_AUTOMATIC | TAILOR_ANALYSIS_DESCRIBES_DATA | TAILOR_ANALYSIS_OUTLASTS_DATA,
  .takes_file = tailor_file_holds_questions,
};

const TailorAnalysisSpec tailor_serve_analysis = {
  .name = "serve",
  .job = "serve",
  .flags = TAILOR_ANALYSIS_NEVER_RUNS | TAILOR_ANALYSIS_OUTLASTS_DATA,
};

const TailorAnalysisSpec tailor_results_analysis = {
  .name = "results",
  .job = "results",
  .flags =
      TAILOR_ANALYSIS_AUTOMATIC | TAILOR_ANALYSIS_DESCRIBES_DATA | TAILOR_ANALYSIS_OUTLASTS_DATA,
  .takes_file = is_sitting,
};

static TailorAnalysis *
get_analysis (TailorSittingModel *self, const TailorAnalysisSpec *spec)
{
  return tailor_session_add_analysis (tailor_document_get_session (self->document), spec);
}

/* Takes over @status (nullable). */
static void
set_status (TailorSittingModel *self, TailorSittingStatus *status)
{
  G_GNUC_UNUSED g_autoptr (TailorSittingStatus) before = self->status; /* Outlives the signal. */

  self->status = status;
  g_signal_emit (self, changed_signal, 0);
}

static void
reading_free (gpointer data)
{
  Reading *reading = data;

  tailor_request_free (reading->request);
  g_clear_pointer (&reading->status, tailor_sitting_status_unref);
  g_clear_pointer (&reading->result, tailor_result_unref);
  g_free (reading);
}

/* What is wrong with a file, the analysis's own run says. */
static gpointer
read_sitting (gpointer input, TailorContext *context, GError **error)
{
  const gint64 start = g_get_monotonic_time ();
  Reading *reading = g_new0 (Reading, 1);

  reading->request = tailor_request_copy (input);
  reading->status = tailor_sitting_status_load (reading->request->paths[0], NULL);
  reading->result = tailor_request_run (reading->request, context, NULL);
  reading->microseconds = g_get_monotonic_time () - start;

  return reading;
}

static gpointer
prepare_reading (gpointer owner)
{
  return tailor_analysis_build_request (TAILOR_SITTING_MODEL (owner)->results, NULL);
}

static void
deliver_reading (gpointer owner, gpointer output)
{
  TailorSittingModel *self = owner;
  Reading *reading = output;

  self->next_refresh = g_get_monotonic_time () + (gint64) (reading->microseconds / RESULTS_SHARE);
  if (reading->result != NULL)
    tailor_analysis_restore (self->results, reading->result, reading->request, 0);
  if (self->sitting == NULL && reading->status != NULL)
    set_status (self, g_steal_pointer (&reading->status));
  reading_free (reading);
}

static const TailorRefresherClass reading_class = {
  { read_sitting, (GDestroyNotify) tailor_request_free, reading_free, .is_heavy = TRUE },
  prepare_reading,
  deliver_reading,
};

static void
follow_own_server (TailorSittingModel *self)
{
  g_autoptr (TailorSittingStatus) status = tailor_sitting_dup_status (self->sitting);

  if (status == self->status)
    return;

  if (self->status == NULL || status->n_answers != self->status->n_answers
      || status->n_joined != self->status->n_joined
      || status->n_finished != self->status->n_finished)
    tailor_refresher_outdate (self->refresher);
  if (!status->is_served)
    g_clear_pointer (&self->sitting, tailor_sitting_free);
  set_status (self, g_steal_pointer (&status));
}

static gboolean
poll_cb (gpointer user_data)
{
  TailorSittingModel *self = user_data;

  if (self->sitting != NULL)
    follow_own_server (self);
  else if (self->status != NULL && self->status->is_served
           && !tailor_refresher_is_busy (self->refresher))
    tailor_refresher_outdate (self->refresher);
  if (g_get_monotonic_time () >= self->next_refresh)
    tailor_refresher_resume (self->refresher);

  return G_SOURCE_CONTINUE;
}

/* A sitting that is served here is not left for another. */
static void
follow_path (TailorSittingModel *self)
{
  const char *path = tailor_analysis_get_path (self->results);

  if (g_strcmp0 (path, self->path) == 0)
    return;
  if (self->sitting != NULL)
    {
      tailor_analysis_set_path (self->results, self->path);
      tailor_document_set_error (
          self->document,
          _ ("A test is being given from this window. Open the other sitting in a new window."));
      return;
    }

  g_free (self->path);
  self->path = g_strdup (path);
  tailor_refresher_abandon (self->refresher);
  tailor_refresher_request (self->refresher);
  g_clear_handle_id (&self->poll, g_source_remove);
  if (path != NULL)
    self->poll = g_timeout_add (POLL_MS, poll_cb, self);
  set_status (self, NULL);
}

static void
tailor_sitting_model_dispose (GObject *object)
{
  TailorSittingModel *self = TAILOR_SITTING_MODEL (object);

  if (self->document != NULL)
    g_signal_handlers_disconnect_by_data (self->results, self);
  g_clear_handle_id (&self->poll, g_source_remove);
  g_clear_pointer (&self->refresher, tailor_refresher_free);
  g_clear_pointer (&self->sitting, tailor_sitting_free);
  g_clear_pointer (&self->stopped, tailor_sitting_free);
  g_clear_pointer (&self->status, tailor_sitting_status_unref);
  g_clear_pointer (&self->notes, g_ptr_array_unref);
  g_clear_pointer (&self->path, g_free);
  g_clear_object (&self->document);

  G_OBJECT_CLASS (tailor_sitting_model_parent_class)->dispose (object);
}

static void
tailor_sitting_model_class_init (TailorSittingModelClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = tailor_sitting_model_dispose;
  changed_signal = g_signal_new ("changed", TAILOR_TYPE_SITTING_MODEL, G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 0);
}

static void
tailor_sitting_model_init (TailorSittingModel *self)
{
  self->refresher = tailor_refresher_new (&reading_class, self);
}

TailorSittingModel *
tailor_sitting_model_new (TailorDocument *document)
{
  TailorSittingModel *self = g_object_new (TAILOR_TYPE_SITTING_MODEL, NULL);

  self->document = g_object_ref (document);
  self->results = get_analysis (self, &tailor_results_analysis);
  g_signal_connect_swapped (self->results, "notify::settings", G_CALLBACK (follow_path), self);

  return self;
}

char *
tailor_sitting_model_dup_folder (void)
{
  return g_build_filename (g_get_user_data_dir (), "tailor", "sittings", NULL);
}

const TailorQuestions *
tailor_sitting_model_get_questions (TailorSittingModel *self)
{
  const TailorResult *result =
      tailor_analysis_get_result (get_analysis (self, &tailor_questions_analysis));

  return result != NULL ? result->detail : NULL;
}

/* Returns: (transfer full): a path that is not taken, named after @title and the time. */
static char *
make_path (const char *title)
{
  g_autoptr (GDateTime) now = g_date_time_new_now_local ();
  g_autofree char *moment = g_date_time_format (now, "%F %H.%M");
  g_autofree char *folder = tailor_sitting_model_dup_folder ();
  g_autofree char *stem =
      g_utf8_substring (title, 0, MIN (g_utf8_strlen (title, -1), MAX_TITLE_LENGTH));
  char *path = g_strdup_printf ("%s/%s %s" TAILOR_SITTING_SUFFIX, folder,
                                g_strdelimit (stem, "/", '-'), moment);

  g_mkdir_with_parents (folder, 0700);
  for (guint n = 2; g_file_test (path, G_FILE_TEST_EXISTS); n++)
    {
      g_free (path);
      path = g_strdup_printf ("%s/%s %s (%u)" TAILOR_SITTING_SUFFIX, folder, stem, moment, n);
    }

  return path;
}

static void
started_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (TailorSittingModel) self = user_data;
  g_autoptr (GPtrArray) notes = tailor_notes_new ();
  g_autoptr (GError) error = NULL;
  g_autoptr (TailorSitting) sitting = tailor_sitting_start_finish (result, notes, &error);

  self->is_starting = FALSE;
  if (self->document == NULL)
    return;
  if (sitting == NULL)
    {
      tailor_document_report (self->document, error);
      g_signal_emit (self, changed_signal, 0);
      return;
    }

  if (g_strcmp0 (self->path, tailor_sitting_get_path (sitting)) != 0)
    {
      g_autoptr (GFile) file = g_file_new_for_path (tailor_sitting_get_path (sitting));

      tailor_document_hand_over_file (self->document, self->results, file);
    }
  g_clear_pointer (&self->notes, g_ptr_array_unref);
  self->notes = g_steal_pointer (&notes);
  self->sitting = g_steal_pointer (&sitting);
  follow_own_server (self);
}

void
tailor_sitting_model_serve (TailorSittingModel *self, const char *address)
{
  static const char *const of_server[] = { "port", "certificate", "private-key", "host-name" };
  const TailorSettings *chosen =
      tailor_analysis_get_settings (get_analysis (self, &tailor_serve_analysis));
  const TailorQuestions *questions =
      self->path == NULL ? tailor_sitting_model_get_questions (self) : NULL;
  g_autoptr (TailorSettings) settings = tailor_settings_new ();
  g_autofree char *path = NULL;

  if (self->sitting != NULL || self->is_starting || (self->path == NULL && questions == NULL))
    return;

  /* A sitting that is continued has its own settings, but for those of the server. */
  tailor_sitting_declare_settings (settings);
  if (questions != NULL)
    tailor_settings_merge (settings, chosen);
  for (gsize i = 0; i < G_N_ELEMENTS (of_server); i++)
    if (tailor_settings_is_given (chosen, of_server[i]))
      tailor_settings_put (settings, of_server[i], tailor_settings_get_text (chosen, of_server[i]));
  tailor_settings_put (settings, "listen", address);

  path = questions != NULL ? make_path (questions->title) : g_strdup (self->path);
  g_clear_pointer (&self->stopped, tailor_sitting_free);
  self->is_starting = TRUE;
  tailor_document_set_error (self->document, NULL);
  tailor_sitting_start_async (path, questions, settings, started_cb, g_object_ref (self));
  g_signal_emit (self, changed_signal, 0);
}

void
tailor_sitting_model_stop_serving (TailorSittingModel *self)
{
  if (self->sitting == NULL)
    return;

  tailor_sitting_stop (self->sitting);
  self->stopped = g_steal_pointer (&self->sitting);
  tailor_refresher_request (self->refresher);
  g_signal_emit (self, changed_signal, 0);
}

static void
controlled_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (TailorSittingModel) self = user_data;
  g_autoptr (GError) error = NULL;
  const gboolean is_done = tailor_sitting_control_finish (result, &error);

  if (self->document == NULL)
    return;

  if (!is_done)
    tailor_document_report (self->document, error);
  tailor_refresher_request (self->refresher);
}

void
tailor_sitting_model_control (TailorSittingModel *self, const TailorControl *control)
{
  g_return_if_fail (self->path != NULL);

  tailor_sitting_control_async (self->path, control, controlled_cb, g_object_ref (self));
}

const char *
tailor_sitting_model_get_path (TailorSittingModel *self)
{
  return self->path;
}

const TailorSitting *
tailor_sitting_model_get_sitting (TailorSittingModel *self)
{
  return self->sitting;
}

const TailorSittingStatus *
tailor_sitting_model_get_status (TailorSittingModel *self)
{
  return self->status;
}

const GPtrArray *
tailor_sitting_model_get_notes (TailorSittingModel *self)
{
  return self->sitting != NULL ? self->notes : NULL;
}

gboolean
tailor_sitting_model_is_starting (TailorSittingModel *self)
{
  return self->is_starting;
}
