/* Stored logs rebuild the relations of every round, in format 2 and from format 1. */

#include "commands/run/tailor-run.h"
#include "project/tailor-project.h"
#include "tailor-testing.h"
#include "tailoring/tailor-runner.h"

/* Returns: (transfer full): a checksum of the relations in every round, each of which has as many
 * cells as the run counted at the time. */
static char *
digest_relations (const TailorLog *log)
{
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_MD5);

  for (gsize r = 0; r <= tailor_log_get_n_rounds (log); r++)
    {
      g_autoptr (TailorAnswers) seen = tailor_log_rebuild_seen (log, r);
      g_autoptr (TailorAnswers) relations = tailor_log_rebuild_relations (log, r, seen, NULL);
      const gssize size = seen->n_persons * seen->stride * sizeof (guint64);

      g_assert_cmpuint (tailor_answers_count (relations), ==,
                        tailor_log_get_round (log, r)->scores.n_filled);
      g_checksum_update (checksum, (const guchar *) relations->right, size);
      g_checksum_update (checksum, (const guchar *) relations->wrong, size);
    }

  return g_strdup (g_checksum_get_string (checksum));
}

/* Returns: (transfer full) (nullable): the log in the bytes of @stored, which is consumed. */
static TailorLog *
read_log (GVariant *stored, gsize n_persons, gsize n_items, GError **error)
{
  g_autoptr (GVariant) written = g_variant_ref_sink (stored);
  g_autoptr (GBytes) bytes = g_variant_get_data_as_bytes (written);
  g_autoptr (GVariant) read =
      g_variant_ref_sink (g_variant_new_from_bytes (G_VARIANT_TYPE_VARDICT, bytes, FALSE));

  return tailor_log_new_from_variant (read, n_persons, n_items, error);
}

static void
assert_survives_storing (const TailorLog *log)
{
  g_autoptr (TailorLog) copy =
      read_log (tailor_log_to_variant (log), tailor_log_get_n_persons (log),
                tailor_log_get_n_items (log), NULL);
  g_autofree char *before = digest_relations (log);
  g_autofree char *after = digest_relations (copy);

  g_assert_cmpstr (after, ==, before);
}

static void
test_round_trip (gconstpointer name)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("model=2pl persons=90 items=70", 1);
  g_autofree char *assignments = g_strconcat ("length=9 method=", name, NULL);
  g_autoptr (TailorResult) result = tailor_test_run_job ("replay", cohort->answers, assignments);
  const TailorLog *log = tailor_result_get_run (result)->log;
  g_autoptr (GError) error = NULL;

  assert_survives_storing (log);
  g_assert_null (read_log (tailor_log_to_variant (log), 89, 70, &error));
  g_assert_error (error, TAILOR_ERROR, TAILOR_ERROR_INPUT);
}

/* The state of two persons and one item, with these members. */
static gboolean
is_fit (const char *members)
{
  g_autoptr (GVariant) state = g_variant_parse (G_VARIANT_TYPE_VARDICT, members, NULL, NULL, NULL);

  return tailor_method_find ("cat")->check_state (state, 2, 1);
}

#define DEVIATIONS "'person-deviations': <@ay [0, 0, 0, 0, 0, 0, 0, 0]>"
#define LIMITS "'item-limits': <@a(ddddd) [(1, 0, 1, 1, -1)]>"

static void
test_damaged_state (void)
{
  g_assert_true (is_fit ("{" DEVIATIONS ", " LIMITS "}"));
  g_assert_true (is_fit ("{" DEVIATIONS ", " LIMITS ", 'person-folds': <@ay [0, 0]>}"));
  g_assert_false (is_fit ("{" DEVIATIONS ", " LIMITS ", 'person-folds': <@ay [0, 1]>}"));
  g_assert_false (is_fit ("{" DEVIATIONS ", " LIMITS ", 'person-folds': <@ay [0]>}"));
  g_assert_false (is_fit ("{" DEVIATIONS ", 'item-limits': <@ad [1]>}"));
  g_assert_false (is_fit ("{'person-deviations': <@ay [0, 0, 0, 0]>, " LIMITS "}"));
}

typedef struct
{
  const char *name;
  /* (nullable): the relations that release 1.0.0 finds, for the runs whose course depends on a
   * calibration or on standard errors. The others are run afresh. */
  const char *digest;
} Sample;

static const Sample samples[] = {
  { "tailor" },
  { "fixed" },
  { "bayes", "2ef053da90718a3dd92bcacf65143dc3" },
  { "bayes-errorless", "aadd8364948c315a78656e782d0868f3" },
  { "cat-simulated" },
  { "cat-bank" },
  { "cat", "dbfade01b7bacdbea187e46f1971a8f7" },
  { "short", "0693620ee2753430dd9e6a6d5a92a8fc" },
};

static void
test_format_1 (gconstpointer data)
{
  const Sample *sample = data;
  g_autofree char *name = g_strconcat (sample->name, TAILOR_PROJECT_SUFFIX, NULL);
  g_autoptr (GFile) file =
      g_file_new_for_path (g_test_get_filename (G_TEST_DIST, "project", "format-1", name, NULL));
  g_autoptr (TailorProject) project = tailor_project_load (file, NULL, NULL);
  const TailorProjectPage *page = project->pages->pdata[0];
  const TailorLog *log = tailor_result_get_run (page->result)->log;
  g_autofree char *stored = digest_relations (log);
  g_autofree char *expected = g_strdup (sample->digest);

  if (expected == NULL)
    {
      g_autoptr (TailorResult) fresh = tailor_request_run (page->origin, NULL, NULL);

      expected = digest_relations (tailor_result_get_run (fresh)->log);
    }
  g_assert_cmpstr (stored, ==, expected);
  assert_survives_storing (log);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_init ();
  for (const TailorMethodClass *const *klass = tailor_method_list (); *klass != NULL; klass++)
    {
      g_autofree char *path = g_strconcat ("/Tailor/LogStore/round-trip/", (*klass)->name, NULL);

      g_test_add_data_func (path, (*klass)->name, test_round_trip);
    }
  for (gsize k = 0; k < G_N_ELEMENTS (samples); k++)
    {
      g_autofree char *path = g_strconcat ("/Tailor/LogStore/format-1/", samples[k].name, NULL);

      g_test_add_data_func (path, &samples[k], test_format_1);
    }
  g_test_add_func ("/Tailor/LogStore/damaged-state", test_damaged_state);

  return g_test_run ();
}
