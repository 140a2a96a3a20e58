/* The job `results`: the grades of a sitting, and its answers as a run. */

#include <glib/gi18n.h>

#include "commands/live/tailor-live-jobs.h"
#include "commands/live/tailor-results-views.h"
#include "commands/run/tailor-run-figures.h"
#include "core/tailor-names.h"
#include "core/tailor-sentences.h"
#include "core/tailor-statistics.h"
#include "io/sitting/tailor-sitting-file.h"
#include "io/tailor-writers.h"
#include "supermatrix/tailor-matrix-figure.h"

/* Below this, the errors are more than half as large as the spread of the grades. */
#define LEAST_RELIABILITY 0.75

static const TailorColumn headlines[] = {
  { "examinees", N_ ("Examinees"), TAILOR_COLUMN_NUMBER, 0, N_ ("Those who have answered") },
  { "mean_score", N_ ("Mean grade"), TAILOR_COLUMN_PERCENT },
  { "mean_asked", N_ ("Answers each"), TAILOR_COLUMN_NUMBER, 1 },
  { "reliability", N_ ("Reliability"), TAILOR_COLUMN_NUMBER, 2,
    N_ ("How well the grades stand for the results on all the questions; 1 is perfect") },
};

static const TailorColumn too_small = { "too_small_to_rank", N_ ("Too few to rank"),
                                        TAILOR_COLUMN_FLAG };
static const TailorColumn cut = { "cut", N_ ("Right answers for a pass"), TAILOR_COLUMN_NUMBER };

static void
summarise (TailorResult *result, const TailorGrades *grades)
{
  const gsize n_items = grades->answers->n_items;
  const double n_asked = tailor_ratio (tailor_answers_count (grades->answers), grades->n_graded);
  TailorMoments shares = { 0 }, margins = { 0 };
  GString *sentence = g_string_new (NULL);
  gsize n_passes = 0;

  for (gsize i = 0; i < grades->answers->n_persons; i++)
    {
      tailor_moments_add (&shares, grades->grades[i].share);
      tailor_moments_add (&margins, (grades->grades[i].upper - grades->grades[i].lower) / 2);
      n_passes += grades->grades[i].passes == 1;
    }

  if (grades->n_graded == 0)
    tailor_sentences_add (sentence, "%s", _ ("Nobody has answered yet."));
  else
    tailor_sentences_add (
        sentence,
        ngettext (
            "From %.0f answer each, the class is expected to get %.0f%% of all %zu questions "
            "right. A single grade is good to about %.0f percentage points either way.",
            "From %.0f answers each, the class is expected to get %.0f%% of all %zu questions "
            "right. A single grade is good to about %.0f percentage points either way.",
            lrint (n_asked)),
        n_asked, 100 * shares.mean, n_items, 100 * margins.mean);
  if (!isnan (grades->cut))
    tailor_sentences_add (sentence, ngettext ("%zu of %zu passes.", "%zu of %zu pass.", n_passes),
                          n_passes, grades->n_graded);
  if (grades->is_too_small)
    tailor_sentences_add (sentence, "%s", _ ("The class is too small to rank."));
  result->sentence = g_string_free (sentence, FALSE);

  tailor_result_add_headline (result, &headlines[0], grades->n_graded);
  tailor_result_add_headline (result, &headlines[1], tailor_moments_get_mean (&shares));
  tailor_result_add_headline (result, &headlines[2], n_asked);
  tailor_result_add_headline (result, &headlines[3], grades->reliability);
  tailor_result_add_value (result, &too_small, grades->is_too_small);
  if (!isnan (grades->cut))
    tailor_result_add_value (result, &cut, grades->cut);
}

/* Adds a note unless there are no @names. @format has a place for them. */
static void
note_names (TailorResult *result, TailorSeverity severity, const char *format, GPtrArray *names)
{
  g_autofree char *list = tailor_names_quote (names);

  if (names->len > 0)
    tailor_notes_add (result->notes, severity, format, list);
}

static void
note_persons (TailorResult *result, const TailorSittingStatus *status)
{
  g_autoptr (GPtrArray) unfinished = g_ptr_array_new ();
  g_autoptr (GPtrArray) absent = g_ptr_array_new ();

  for (gsize i = 0; i < status->n_examinees; i++)
    if (status->examinees[i].state != TAILOR_EXAMINEE_FINISHED)
      g_ptr_array_add (i < status->n_joined ? unfinished : absent,
                       (char *) status->examinees[i].name);

  note_names (result, TAILOR_NOTE_INFO,
              _ ("Not finished, and graded on the answers given, with no penalty: %s."),
              unfinished);
  note_names (result, TAILOR_NOTE_INFO, _ ("On the roster, but not joined: %s."), absent);
}

static void
note_questions (TailorResult *result, const TailorSittingStatus *status)
{
  g_autoptr (GPtrArray) withdrawn = g_ptr_array_new ();
  g_autoptr (GPtrArray) rekeyed = g_ptr_array_new ();

  for (gsize j = 0; j < status->questions->n_questions; j++)
    {
      const TailorQuestion *question = &status->questions->questions[j];

      if (status->items[j].is_withdrawn || (gint) status->items[j].key != question->key)
        g_ptr_array_add (status->items[j].is_withdrawn ? withdrawn : rekeyed, question->name);
    }

  note_names (result, TAILOR_NOTE_INFO, _ ("Withdrawn, and no part of the grades: %s."), withdrawn);
  note_names (result, TAILOR_NOTE_INFO, _ ("Scored with a corrected key: %s."), rekeyed);
}

static void
note_ranking (TailorResult *result, const TailorGrades *grades)
{
  if (grades->is_too_small)
    tailor_notes_add (result->notes, TAILOR_NOTE_WARNING,
                      _ ("Fewer than %d examinees show too little of how hard the questions are, "
                         "so those who got different questions are not ranked. Go by the "
                         "intervals."),
                      TAILOR_LEAST_RANKED);
  else if (grades->reliability < LEAST_RELIABILITY)
    tailor_notes_add (result->notes, TAILOR_NOTE_WARNING, "%s",
                      _ ("The grades differ little for their errors, so the ranks are rough. Go "
                         "by the intervals."));
}

/* Takes the log, the scores and the bank from @grades. */
static void
add_run (TailorResult *result, TailorGrades *grades)
{
  g_autoptr (TailorCohort) cohort = tailor_cohort_new_real (grades->answers);
  const gsize last = tailor_log_get_n_rounds (grades->log);
  TailorRun *run = tailor_run_new (cohort);

  run->log = g_steal_pointer (&grades->log);
  run->final_scores = g_steal_pointer (&grades->final_scores);
  run->learned_bank = g_steal_pointer (&grades->learned_bank);
  run->is_unjudged = TRUE;
  result->detail = run;

  tailor_result_add_figure (result, tailor_run_order_figure (run, last, -1));
  tailor_result_add_figure (result, tailor_run_fill_figure (run, last));
  tailor_result_add_figure (result, tailor_matrix_figure_new_for_run (run->cohort, run->log));
}

static TailorResult *
run_job (const TailorRequest *request, TailorContext *context, GError **error)
{
  g_autoptr (TailorSittingRecord) record =
      tailor_sitting_file_load (request->paths[0], NULL, error);
  g_autoptr (TailorGrades) grades =
      record != NULL ? tailor_grades_new (record, context, error) : NULL;
  g_autoptr (TailorSittingStatus) status = NULL;
  TailorResult *result;

  if (grades == NULL)
    return NULL;

  status = tailor_sitting_status_new (record, FALSE, NULL);
  result = tailor_request_new_result (request);
  result->subject = g_strdup (record->questions->title);
  summarise (result, grades);
  note_ranking (result, grades);
  note_persons (result, status);
  note_questions (result, status);
  tailor_result_add_table (result, tailor_results_persons_table (grades, status));
  tailor_result_add_table (result, tailor_results_items_table (grades, status));
  tailor_result_add_table (result, tailor_results_answers_table (record));
  tailor_result_add_figure (result, tailor_results_grades_figure (grades));
  if (grades->log != NULL)
    add_run (result, grades);

  return result;
}

static gboolean
has_bank (const TailorResult *result)
{
  const TailorRun *run = tailor_result_get_run (result);

  return run != NULL && run->learned_bank != NULL;
}

static gboolean
write_bank (GOutputStream *stream, gconstpointer result, GCancellable *cancellable, GError **error)
{
  return tailor_bank_write_csv (tailor_result_get_run (result)->learned_bank, stream, cancellable,
                                error);
}

static const TailorOutput outputs[] = {
  { "save-bank", N_ ("Learned item bank"), "bank.csv", has_bank, write_bank },
  { NULL },
};

const TailorJobClass tailor_results_job = {
  .name = "results",
  .title = N_ ("Results of a live test"),
  .summary = N_ ("Grade a live test, finished or still running"),
  .operands = "SITTING",
  .min_inputs = 1,
  .max_inputs = 1,
  .run = run_job,
  .outputs = outputs,
  .detail = &tailor_run_detail,
};
