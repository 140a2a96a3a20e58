/* The job `imply`: one pass of TAILOR's algebra over incomplete answers. */

#include <glib/gi18n.h>

#include "commands/run/tailor-examinees.h"
#include "data/tailor-steps.h"
#include "io/tailor-writers.h"
#include "jobs/tailor-job.h"
#include "jobs/tailor-json.h"
#include "jobs/tailor-print.h"
#include "supermatrix/tailor-matrix-figure.h"
#include "tailoring/tailor-run-size.h"
#include "tailoring/tailor/tailor-pass.h"

/* From this many persons on, X is billions of numbers. */
#define MANY_PERSONS 50000
/* A count of X and its comma, roughly. */
#define COUNT_BYTES 3

typedef struct
{
  TailorAnswers *answers;
  TailorPass *pass;
  GCancellable *cancellable; /* (nullable): the run's, as printing is most of the work. */
} Implication;

static void
implication_free (gpointer data)
{
  Implication *self = data;

  tailor_answers_unref (self->answers);
  tailor_pass_free (self->pass);
  g_clear_object (&self->cancellable);
  g_free (self);
}

static void
declare (TailorSettings *settings)
{
  tailor_settings_add_group (settings, &tailor_rule_settings);
}

static TailorTable *
new_scores_table (const char *name,
                  const char *title,
                  const TailorColumn *columns,
                  TailorLabels *labels,
                  const gint32 *scores)
{
  TailorTable *table = tailor_table_new (name, title, TAILOR_JSON_LISTS, columns);

  tailor_table_add_rows (table, tailor_labels_get_length (labels));
  tailor_table_set_labels (table, 0, labels);
  for (gsize row = 0; row < tailor_table_get_n_rows (table); row++)
    tailor_table_set_number (table, row, 1, scores[row]);

  return table;
}

static Implication *
implication_new (const TailorAnswers *answers, TailorPass *pass, const TailorContext *context)
{
  Implication *self = g_new (Implication, 1);

  *self = (Implication){ tailor_answers_ref (answers), pass };
  g_set_object (&self->cancellable, tailor_context_get_cancellable (context));

  return self;
}

static void
note_long_json (TailorResult *result, guint64 n_persons)
{
  g_autofree char *size = g_format_size (COUNT_BYTES * n_persons * n_persons);

  if (n_persons >= MANY_PERSONS)
    tailor_notes_add (result->notes, TAILOR_NOTE_INFO,
                      _ ("With --json, the counts for all pairs of persons come to about %s, "
                         "and may take minutes to print."),
                      size);
}

static TailorResult *
run (const TailorRequest *request, TailorContext *context, GError **error)
{
  static const TailorColumn persons[] = { { "person", N_ ("Person"), TAILOR_COLUMN_TEXT },
                                          { "score", N_ ("Net score"), TAILOR_COLUMN_NUMBER,
                                            .list_key = "person_scores" },
                                          { NULL } };
  static const TailorColumn items[] = { { "item", N_ ("Item"), TAILOR_COLUMN_TEXT },
                                        { "score", N_ ("Net score"), TAILOR_COLUMN_NUMBER,
                                          .list_key = "item_scores" },
                                        { NULL } };
  const TailorAnswers *on_file = tailor_request_get_input (request, 0)->answers;
  g_autoptr (TailorAnswers) dense = NULL;
  g_autoptr (TailorAnswers) answers = NULL;
  g_autoptr (TailorBooklets) design = NULL;
  TailorPass *pass;
  TailorResult *result;
  gsize n_observed, n_implied, n_open;

  if (!tailor_pairs_check (on_file, error))
    return NULL;

  dense = tailor_answers_convert (on_file, TAILOR_STORAGE_DENSE);
  answers = tailor_answers_split_steps (dense);
  pass = tailor_pass_new (answers, tailor_rule_from_settings (request->settings), context, error);
  if (pass == NULL)
    return NULL;

  design = tailor_booklets_find (answers);
  n_observed = tailor_answers_count (answers);
  n_implied = tailor_answers_count (tailor_pass_get_relations (pass)) - n_observed;
  n_open = answers->n_persons * answers->n_items - n_observed - n_implied;
  result = tailor_request_new_result (request);
  result->detail = implication_new (answers, pass, context);
  tailor_steps_add_note (on_file, result->notes);
  note_long_json (result, answers->n_persons);
  tailor_examinees_note_sets (
      result->notes, answers, design,
      _ ("No answer is implied across them, and net scores hold within a set only."));
  result->sentence =
      n_implied + n_open == 0
          ? g_strdup (_ ("Every pair was answered, so there is nothing to imply."))
          : g_strdup_printf (_ ("The answers imply %'zu of the %'zu that are missing."), n_implied,
                             n_implied + n_open);
  tailor_result_add_headline (
      result, &(TailorColumn){ "observed", N_ ("Observed"), TAILOR_COLUMN_NUMBER }, n_observed);
  tailor_result_add_headline (
      result, &(TailorColumn){ "implied", N_ ("Implied"), TAILOR_COLUMN_NUMBER }, n_implied);
  tailor_result_add_headline (
      result, &(TailorColumn){ "open", N_ ("Still open"), TAILOR_COLUMN_NUMBER }, n_open);
  tailor_result_add_table (result, new_scores_table ("persons", _ ("Persons"), persons,
                                                     answers->person_labels,
                                                     tailor_pass_get_person_scores (pass)));
  tailor_result_add_table (result,
                           new_scores_table ("items", _ ("Items"), items, answers->item_labels,
                                             tailor_pass_get_item_scores (pass)));
  tailor_result_add_figure (result, tailor_matrix_figure_new_for_answers (
                                        answers, tailor_rule_from_settings (request->settings)));

  return result;
}

typedef enum
{
  ITEM_COUNTS,
  PERSON_COUNTS,
  WINS,
  LOSSES,
  RELATIONS,
  N_MATRICES,
} Matrix;

static void
get_row (const Implication *self, Matrix matrix, gsize row, guint32 *values, guint32 *spare)
{
  if (matrix == ITEM_COUNTS)
    tailor_pass_get_item_counts (self->pass, row, values);
  else if (matrix == PERSON_COUNTS)
    tailor_pass_get_person_counts (self->pass, row, values, NULL);
  else if (matrix != RELATIONS)
    tailor_pass_get_evidence (self->pass, row, matrix == WINS ? values : spare,
                              matrix == WINS ? spare : values);
  else
    for (gsize j = 0; j < self->answers->n_items; j++)
      values[j] = tailor_answers_get (tailor_pass_get_relations (self->pass), row, j);
}

/* The matrices are computed a row at a time as they are written. */
static gboolean
print (const TailorResult *result, gboolean as_json, GOutputStream *stream, GError **error)
{
  static const char *const keys[N_MATRICES] = { "item_counts", "person_counts", "wins", "losses",
                                                "relations" };
  const Implication *self = result->detail;
  const gsize n_persons = self->answers->n_persons, n_items = self->answers->n_items;
  g_autoptr (TailorJson) json = NULL;
  g_autofree guint32 *values = NULL;

  if (!as_json)
    return tailor_result_print (result, FALSE, stream, error);

  json = tailor_json_new (stream);
  values = g_new (guint32, MAX (n_persons, n_items) + n_items);
  for (Matrix matrix = 0; matrix < N_MATRICES; matrix++)
    {
      const gsize n_columns = matrix == PERSON_COUNTS ? n_persons : n_items;

      tailor_json_open (json, keys[matrix], '[');
      for (gsize row = 0;
           row < (matrix == ITEM_COUNTS ? n_items : n_persons) && !tailor_json_has_failed (json);
           row++)
        {
          if (g_cancellable_set_error_if_cancelled (self->cancellable, error))
            return FALSE;
          get_row (self, matrix, row, values, values + n_columns);
          tailor_json_add_integers (json, (const gint32 *) values, n_columns);
        }
      tailor_json_close (json, ']');
    }
  tailor_json_add_result (json, result);

  return tailor_json_finish (json, error);
}

static gboolean
has_relations (const TailorResult *result)
{
  return result->detail != NULL;
}

static gboolean
write_relations (GOutputStream *stream,
                 gconstpointer data,
                 GCancellable *cancellable,
                 GError **error)
{
  const Implication *self = ((const TailorResult *) data)->detail;
  g_autoptr (TailorAnswers) filled = tailor_answers_select (self->answers, NULL, 0, NULL, 0);

  tailor_answers_assign (filled, tailor_pass_get_relations (self->pass));

  return tailor_answers_write_csv (filled, stream, cancellable, error);
}

const TailorJobClass tailor_imply_job = {
  .name = "imply",
  .title = N_ ("Implied answers"),
  .summary = N_ ("Find the answers that incomplete answers imply"),
  .operands = "FILE",
  .min_inputs = 1,
  .max_inputs = 1,
  .input_kinds = TAILOR_DATASET_RESPONSES,
  .declare = declare,
  .run = run,
  .is_all_or_nothing = TRUE,
  .print = print,
  .outputs = (const TailorOutput[]){ { "save-answers", N_ ("Observed and implied answers"),
                                       "implied.csv", has_relations, write_relations },
                                     { NULL } },
  .detail = &(const TailorDetailClass){ implication_free },
};
