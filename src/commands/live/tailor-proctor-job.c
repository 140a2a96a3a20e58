/* The job `proctor`: applies the teacher's controls to a sitting, and says how it stands. */

#include <glib/gi18n.h>

#include "commands/live/tailor-live-jobs.h"
#include "live/tailor-sitting.h"

/* In the order of TailorControlKind. */
static const TailorSettingSpec specs[] = {
  { "close", TAILOR_SETTING_FLAG, N_ ("Close"), N_ ("Let nobody else join"), "false" },
  { "open", TAILOR_SETTING_FLAG, N_ ("Open"), N_ ("Let newcomers join again"), "false" },
  { "pause", TAILOR_SETTING_FLAG, N_ ("Pause"), N_ ("Hide the questions and stop the clock"),
    "false" },
  { "resume", TAILOR_SETTING_FLAG, N_ ("Resume"), N_ ("Go on after a pause, or after the end"),
    "false" },
  { "end", TAILOR_SETTING_FLAG, N_ ("End"), N_ ("End everybody’s test, and stop the server"),
    "false" },
  { "readmit", TAILOR_SETTING_TEXT, N_ ("Readmit"),
    N_ ("Give the examinee of this name a personal code, to go on with on another device") },
  { "withdraw", TAILOR_SETTING_TEXT, N_ ("Withdraw"),
    N_ ("Ask the question of this name no more, and do not count its answers") },
  { "restore", TAILOR_SETTING_TEXT, N_ ("Restore"), N_ ("Take a withdrawn question back in") },
  { "rekey", TAILOR_SETTING_TEXT, N_ ("Rekey"),
    N_ ("Change a key, as in Q7=C, with the letter that the choice has in the file of questions") },
  { NULL },
};

static const TailorSettingGroup group = { N_ ("Controls"), specs };

static const TailorColumn columns[] = {
  { "name", N_ ("Name"), TAILOR_COLUMN_TEXT },
  { "state", N_ ("State"), TAILOR_COLUMN_TEXT, .wording = tailor_examinee_states },
  { "asked", N_ ("Answers"), TAILOR_COLUMN_NUMBER },
  { "seconds_on_question", N_ ("Seconds on this question"), TAILOR_COLUMN_NUMBER },
  { "personal_code", N_ ("Personal code"), TAILOR_COLUMN_TEXT },
  { NULL },
};

static void
declare (TailorSettings *settings)
{
  tailor_settings_add_group (settings, &group);
}

/* Parts "Q7=C" into the question's name, which @strings keeps, and the key. */
static gboolean
parse_rekeying (TailorControl *control, GStringChunk *strings, GError **error)
{
  const char *sign = strrchr (control->name, '=');

  if (sign == NULL || !g_ascii_isalpha (sign[1]) || sign[2] != '\0')
    {
      g_set_error_literal (error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
                           _ ("Give the question’s name and the letter of its right choice."));
      tailor_error_offer (error, "rekey", "Q7=C");
      return FALSE;
    }

  control->key = g_ascii_toupper (sign[1]) - 'A';
  control->name = g_string_chunk_insert_len (strings, control->name, sign - control->name);

  return TRUE;
}

static gboolean
apply_controls (const char *path, const TailorSettings *settings, GError **error)
{
  g_autoptr (GStringChunk) strings = g_string_chunk_new (64);
  TailorControl controls[G_N_ELEMENTS (specs)];
  gsize n = 0;

  for (TailorControlKind kind = 0; specs[kind].name != NULL; kind++)
    {
      const char *text = tailor_settings_get_text (settings, specs[kind].name);

      if (specs[kind].kind == TAILOR_SETTING_FLAG
              ? !tailor_settings_get_flag (settings, specs[kind].name)
              : text == NULL)
        continue;

      controls[n] = (TailorControl){ kind, text };
      if (kind == TAILOR_CONTROL_REKEY && !parse_rekeying (&controls[n], strings, error))
        return FALSE;
      n++;
    }

  return n == 0 || tailor_sitting_control (path, controls, n, error);
}

static TailorTable *
list_examinees (const TailorSittingStatus *status)
{
  TailorTable *table = tailor_table_new ("persons", _ ("Examinees"), TAILOR_JSON_OBJECTS, columns);

  tailor_table_add_rows (table, status->n_examinees);
  for (gsize i = 0; i < status->n_examinees; i++)
    {
      const TailorExamineeStatus *examinee = &status->examinees[i];

      tailor_table_set_text (table, i, 0, examinee->name);
      tailor_table_set_text (table, i, 1,
                             tailor_choices_find (tailor_examinee_states, examinee->state)->name);
      tailor_table_set_number (table, i, 2, examinee->n_answers);
      tailor_table_set_number (table, i, 3, examinee->seconds_on_question);
      if (examinee->personal_code != NULL)
        tailor_table_set_text (table, i, 4, examinee->personal_code);
    }

  return table;
}

static void
add_flag (TailorResult *result, const char *key, const char *title, gboolean value)
{
  tailor_result_add_value (result, &(const TailorColumn){ key, title, TAILOR_COLUMN_FLAG }, value);
}

static TailorResult *
run_job (const TailorRequest *request, TailorContext *context, GError **error)
{
  g_autoptr (TailorSittingStatus) status = NULL;
  TailorResult *result;

  if (!apply_controls (request->paths[0], request->settings, error)
      || (status = tailor_sitting_status_load (request->paths[0], error)) == NULL)
    return NULL;

  result = tailor_request_new_result (request);
  result->subject = g_strdup (status->questions->title);
  result->sentence = tailor_sitting_status_describe (status);
  tailor_result_add_text (result, &(const TailorColumn){ "code", N_ ("Code"), TAILOR_COLUMN_TEXT },
                          status->code);
  add_flag (result, "served", N_ ("Being served"), status->is_served);
  add_flag (result, "closed", N_ ("Closed to newcomers"), status->is_closed);
  add_flag (result, "paused", N_ ("Paused"), status->is_paused);
  add_flag (result, "ended", N_ ("Ended"), status->has_ended);
  tailor_result_add_table (result, list_examinees (status));

  /* A long table is not printed. */
  for (gsize i = 0; i < status->n_examinees; i++)
    if (status->examinees[i].state == TAILOR_EXAMINEE_READMITTED)
      tailor_notes_add (result->notes, TAILOR_NOTE_INFO,
                        _ ("“%s” can go on by joining with the personal code %s."),
                        status->examinees[i].name, status->examinees[i].personal_code);

  return result;
}

const TailorJobClass tailor_proctor_job = {
  .name = "proctor",
  .title = N_ ("State of a live test"),
  .summary = N_ ("See who is taking a live test; pause or end it, readmit, withdraw or rekey"),
  .operands = "SITTING",
  .min_inputs = 1,
  .max_inputs = 1,
  .declare = declare,
  .run = run_job,
};
