#include "commands/run/tailor-run-outputs.h"

#include <glib/gi18n.h>

#include "commands/run/tailor-run.h"
#include "io/tailor-csv-writer.h"
#include "io/tailor-writers.h"

static gboolean
write_responses (const TailorRun *run,
                 gboolean with_estimates,
                 GOutputStream *stream,
                 GCancellable *cancellable,
                 GError **error)
{
  const TailorAnswers *answers = run->cohort->answers;
  g_autoptr (TailorCsvWriter) writer = tailor_csv_writer_new (stream, ',', cancellable);
  gboolean going = TRUE;

  tailor_csv_writer_add_header (writer, "round", "person", "item", "response",
                                with_estimates ? "estimate" : NULL, "se", NULL);
  for (gsize r = 1; r <= tailor_log_get_n_rounds (run->log); r++)
    {
      const TailorRound *round = tailor_log_get_round (run->log, r);

      for (gsize n = 0; n < round->n_responses && going; n++)
        {
          tailor_csv_writer_add_number (writer, r);
          tailor_csv_writer_add_label (
              writer, tailor_labels_get (answers->person_labels, round->responses[n].person));
          tailor_csv_writer_add_label (
              writer, tailor_labels_get (answers->item_labels, round->responses[n].item));
          tailor_csv_writer_add_number (writer, round->responses[n].points);
          if (with_estimates)
            {
              const TailorStanding after = tailor_round_get_standing (round, n);

              tailor_csv_writer_add_number (writer, after.score);
              tailor_csv_writer_add_number (writer, after.error);
            }
          going = tailor_csv_writer_end_row (writer);
        }
    }

  return tailor_csv_writer_finish (writer, error);
}

static gboolean
write_log (GOutputStream *stream, gconstpointer result, GCancellable *cancellable, GError **error)
{
  return write_responses (tailor_result_get_run (result), FALSE, stream, cancellable, error);
}

static gboolean
write_full_log (GOutputStream *stream,
                gconstpointer result,
                GCancellable *cancellable,
                GError **error)
{
  return write_responses (tailor_result_get_run (result), TRUE, stream, cancellable, error);
}

static gboolean
is_simulated (const TailorResult *result)
{
  return tailor_result_get_run (result)->cohort->abilities != NULL;
}

static gboolean
write_answers (GOutputStream *stream,
               gconstpointer result,
               GCancellable *cancellable,
               GError **error)
{
  return tailor_answers_write_csv (tailor_result_get_run (result)->cohort->answers, stream,
                                   cancellable, error);
}

/* An errorless item's slope is left empty. */
static gboolean
write_truth (GOutputStream *stream, gconstpointer result, GCancellable *cancellable, GError **error)
{
  const TailorRun *run = tailor_result_get_run (result);
  const TailorAnswers *answers = run->cohort->answers;
  g_autoptr (TailorCsvWriter) writer = tailor_csv_writer_new (stream, ',', cancellable);

  tailor_csv_writer_add_header (writer, "kind", "id", "position", "a", "b", "c", "d", NULL);
  for (gsize k = 0; k < answers->n_persons + answers->n_items; k++)
    {
      const gboolean is_person = k < answers->n_persons;
      const TailorItem item = is_person ? (TailorItem){ NAN, NAN, NAN, NAN }
                                        : run->cohort->bank->items[k - answers->n_persons];
      const double numbers[] = { run->positions[k], item.a, item.b, item.c, item.d };

      tailor_csv_writer_add_label (writer, is_person ? "person" : "item");
      tailor_csv_writer_add_label (
          writer, is_person ? tailor_labels_get (answers->person_labels, k)
                            : tailor_labels_get (answers->item_labels, k - answers->n_persons));
      for (gsize n = 0; n < G_N_ELEMENTS (numbers); n++)
        tailor_csv_writer_add_number (writer, numbers[n]);
      if (!tailor_csv_writer_end_row (writer))
        break;
    }

  return tailor_csv_writer_finish (writer, error);
}

/* Also where a finished run should have one and has none, so that writing it can say why. */
static gboolean
has_learned_bank (const TailorResult *result)
{
  const TailorRun *run = tailor_result_get_run (result);

  return run->final_scores != NULL
         && tailor_run_get_method (run)->traits & TAILOR_METHOD_LEARNS_BANK;
}

static gboolean
write_learned_bank (GOutputStream *stream,
                    gconstpointer result,
                    GCancellable *cancellable,
                    GError **error)
{
  const TailorBank *bank = tailor_result_get_run (result)->learned_bank;

  if (bank != NULL)
    return tailor_bank_write_csv (bank, stream, cancellable, error);

  g_set_error_literal (error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED,
                       _ ("The answers of this run fall into sets of items that nothing links, so "
                          "they give no bank on one scale."));

  return FALSE;
}

const TailorOutput tailor_run_outputs[] = {
  { "log", N_ ("Log of responses"), "log.csv", NULL, write_log },
  { "full-log", N_ ("Log with the estimate and its error after each answer"), "full-log.csv", NULL,
    write_full_log },
  { "save-answers", N_ ("Simulated answers"), "answers.csv", is_simulated, write_answers },
  { "save-truth", N_ ("True abilities and item parameters"), "truth.csv", is_simulated,
    write_truth },
  { "save-bank", N_ ("Learned item bank"), "bank.csv", has_learned_bank, write_learned_bank },
  { NULL },
};
