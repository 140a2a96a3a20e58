/* The job `serve`: gives a live test until it is ended or stopped. */

#include <glib/gi18n.h>

#include "commands/live/tailor-live-jobs.h"
#include "io/questions/tailor-question-file.h"
#include "io/sitting/tailor-sitting-file.h"
#include "io/tailor-file-guard.h"
#include "jobs/tailor-json.h"
#include "live/tailor-network.h"
#include "live/tailor-sitting.h"

#define WATCH_INTERVAL (G_USEC_PER_SEC / 50)
/* In modules. */
#define QR_MARGIN 4

static const TailorSettingSpec specs[] = {
  { "sitting", TAILOR_SETTING_FILE, N_ ("Sitting"),
    N_ ("The file that keeps the test; unless set, named like the questions with .sitting"),
    .file_use = TAILOR_FILE_CONTINUED },
  { "qr", TAILOR_SETTING_FLAG, N_ ("QR code"), N_ ("Draw the address as a QR code in the terminal"),
    "false" },
  { NULL },
};

static const TailorSettingGroup group = { N_ ("Sitting"), specs };

static void
declare (TailorSettings *settings)
{
  tailor_settings_add_group (settings, &group);
  tailor_sitting_declare_settings (settings);
}

/* Returns: (transfer full) */
static char *
name_sitting (const char *questions_path)
{
  const char *dot = strrchr (questions_path, '.');
  const gsize length = dot != NULL && strchr (dot, G_DIR_SEPARATOR) == NULL
                           ? (gsize) (dot - questions_path)
                           : strlen (questions_path);

  return g_strdup_printf ("%.*s" TAILOR_SITTING_SUFFIX, (int) length, questions_path);
}

static TailorSitting *
start (const TailorRequest *request, GPtrArray *notes, TailorContext *context, GError **error)
{
  const char *operand = request->paths[0];
  const char *given = tailor_settings_get_text (request->settings, "sitting");
  g_autofree char *path = given != NULL ? g_strdup (given) : name_sitting (operand);
  g_autoptr (GFile) file = g_file_new_for_path (operand);
  g_autoptr (TailorQuestions) questions = NULL;
  g_autoptr (TailorSettings) settings = tailor_settings_copy (request->settings);

  /* The bank is read with the import settings too. */
  tailor_settings_add_group (settings, &tailor_import_settings);
  if (request->import != NULL)
    tailor_settings_merge (settings, request->import);

  if (!tailor_sitting_file_matches (operand))
    {
      questions = tailor_questions_load (file, settings, notes, context, error);
      return questions != NULL ? tailor_sitting_start (path, questions, settings, notes, error)
                               : NULL;
    }
  if (given == NULL || tailor_paths_are_same_file (given, operand))
    return tailor_sitting_start (operand, NULL, settings, notes, error);

  g_set_error_literal (
      error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
      _ ("A sitting is continued in its own file. For a new one, give the questions."));

  return NULL;
}

static gboolean
is_dark (const guint8 *modules, gsize size, gssize row, gssize column)
{
  return (gsize) row < size && (gsize) column < size && modules[row * size + column];
}

/* Each character is two modules high. The colours are set, since a terminal may be light or dark.
 */
static void
append_qr_code (GString *text, const char *url)
{
  static const char *const halves[] = { " ", "▀", "▄", "█" };
  gsize size = 0;
  g_autofree guint8 *modules = tailor_qr_encode (url, &size);

  for (gssize row = -QR_MARGIN; modules != NULL && row < (gssize) size + QR_MARGIN; row += 2)
    {
      g_string_append (text, "\n\033[30;107m");
      for (gssize column = -QR_MARGIN; column < (gssize) size + QR_MARGIN; column++)
        g_string_append (text, halves[is_dark (modules, size, row, column)
                                      + 2 * is_dark (modules, size, row + 1, column)]);
      g_string_append (text, "\033[0m");
    }
}

static void
add_text (TailorResult *result, const char *key, const char *title, const char *text)
{
  tailor_result_add_text (result, &(const TailorColumn){ key, title, TAILOR_COLUMN_TEXT }, text);
}

static void
announce (const TailorRequest *request, TailorSitting *sitting, const GPtrArray *notes)
{
  g_autoptr (TailorSittingStatus) status = tailor_sitting_dup_status (sitting);
  g_autofree char *name = g_filename_display_name (tailor_sitting_get_path (sitting));
  TailorResult *result = tailor_request_new_result (request);
  GString *sentence = g_string_new (NULL);

  g_string_printf (sentence, _ ("Join at %s with the code %s. The answers are kept in “%s”."),
                   tailor_sitting_get_url (sitting), status->code, name);
  if (tailor_settings_get_flag (request->settings, "qr"))
    append_qr_code (sentence, tailor_sitting_get_join_url (sitting));
  result->sentence = g_string_free (sentence, FALSE);
  add_text (result, "url", N_ ("Address"), tailor_sitting_get_url (sitting));
  add_text (result, "code", N_ ("Code"), status->code);
  add_text (result, "sitting", N_ ("Sitting"), name);
  tailor_notes_extend (result->notes, notes);
  tailor_request_publish (request, result);
}

/* Tells the teacher when answers cannot be stored, and when they can again. */
static void
watch (TailorSitting *sitting, const TailorContext *context)
{
  gboolean had_trouble = FALSE;

  for (; !tailor_context_is_cancelled (context); g_usleep (WATCH_INTERVAL))
    {
      g_autoptr (TailorSittingStatus) status = tailor_sitting_dup_status (sitting);

      if (had_trouble != (status->trouble != NULL) || !status->is_served)
        {
          g_autofree char *news = tailor_sitting_status_describe (status);

          if (status->trouble != NULL)
            tailor_context_report (context, -1, status->trouble);
          tailor_context_report (context, -1, news);
        }
      if (!status->is_served)
        return;
      had_trouble = status->trouble != NULL;
    }
}

static TailorResult *
run_job (const TailorRequest *request, TailorContext *context, GError **error)
{
  g_autoptr (GPtrArray) notes = tailor_notes_new ();
  g_autoptr (TailorSitting) sitting = start (request, notes, context, error);

  if (sitting == NULL)
    return NULL;

  announce (request, sitting, notes);
  watch (sitting, context);

  return tailor_request_new_result (request);
}

static gboolean
print (const TailorResult *result, gboolean json, GOutputStream *stream, GError **error)
{
  g_autoptr (TailorJson) writer = NULL;

  if (!json)
    return g_output_stream_printf (stream, NULL, NULL, error, "%s\n", result->sentence);

  writer = tailor_json_new (stream);
  tailor_json_add_row (writer, result->values, 0);

  return tailor_json_finish (writer, error);
}

const TailorJobClass tailor_serve_job = {
  .name = "serve",
  .title = N_ ("Live test"),
  .summary = N_ ("Give a tailored test to people, in their browsers"),
  .operands = "QUESTIONS",
  .min_inputs = 1,
  .max_inputs = 1,
  .declare = declare,
  .run = run_job,
  .print = print,
  .is_service = TRUE,
};
