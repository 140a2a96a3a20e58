/* The tables that the R packages equate and plink give for Kolen & Brennan's examples. */

#include <glib/gstdio.h>

#include "cli/tailor-invocation.h"
#include "tailor-testing.h"

#define TOLERANCE 0.005
#define BANKS                                                                                      \
  "peers/equating/kb36_x-3pl.csv peers/equating/kb36_y-3pl.csv --bank-scaling 1.7 --common-items "
#define BOOKS_IRT                                                                                  \
  BANKS "--leave-out C27 --link mean-sigma --quadrature peers/equating/kb36-quadrature.csv "

/* Returns: (transfer full) (nullable): the result for @arguments, run among the shared data. */
static TailorResult *
equate (const char *arguments)
{
  g_autofree char *folder = tailor_test_shared_path ("data");
  g_autofree char *command = g_strconcat ("equate --bootstrap 0 ", arguments, NULL);
  g_autoptr (TailorInvocation) invocation = NULL;
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) words = NULL;
  TailorResult *result;

  if (folder == NULL)
    return NULL;

  g_assert_no_errno (g_chdir (folder));
  g_assert_true (g_shell_parse_argv (command, NULL, &words, NULL));
  invocation =
      tailor_invocation_new (tailor_job_find ("equate"), (const char *const *) words, &error);
  g_assert_no_error (error);
  g_assert_true (tailor_invocation_read_files (invocation, NULL, &error));
  result = tailor_request_run (invocation->request, NULL, &error);
  g_assert_no_error (error);

  return result;
}

/* Returns: (transfer full): the lines of a peer's table, from its header on. */
static GStrv
read_lines (const char *name)
{
  g_autofree char *path = g_build_filename ("peers", "equating", name, NULL);
  g_autofree char *text = NULL;

  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));

  return g_strsplit (g_strchomp (text), "\n", -1);
}

static void
assert_cell (const TailorTable *table, gsize row, const char *key, const char *line, gsize column)
{
  g_auto (GStrv) cells = g_strsplit (line, ",", -1);

  g_assert_cmpfloat_with_epsilon (
      tailor_table_get_number (table, row, tailor_table_find_column (table, key)),
      g_ascii_strtod (cells[column], NULL), TOLERANCE);
}

/* @methods are Tailor's keys for the columns of the peer's table, from @first_column on. */
static void
check_methods (const char *arguments, const char *name, gsize first_column, const char *methods)
{
  g_autoptr (TailorResult) result = equate (arguments);
  g_auto (GStrv) keys = g_strsplit (methods, " ", -1);
  g_auto (GStrv) lines = NULL;
  const TailorTable *table;

  if (result == NULL)
    return;

  lines = read_lines (name);
  table = tailor_result_find_table (result, "methods");
  g_assert_cmpuint (g_strv_length (lines), ==, tailor_table_get_n_rows (table) + 1);
  for (gsize row = 0; lines[row + 1] != NULL; row++)
    for (gsize k = 0; keys[k] != NULL; k++)
      assert_cell (table, row, keys[k], lines[row + 1], first_column + k);
}

static void
test_anchor_scores (void)
{
  check_methods ("responses/kb36_x.csv responses/kb36_y.csv --groups different --common-items "
                 "--smoothing none",
                 "kb36-observed.csv", 1,
                 "tucker levine levine_true_score chained_linear braun_holland "
                 "frequency_estimation chained_equipercentile");
}

static void
test_equivalent_groups (void)
{
  check_methods ("scores/actmath_x.csv scores/actmath_y.csv --smoothing none", "actmath.csv", 1,
                 "linear equipercentile");
}

static void
test_irt (void)
{
  check_methods (BOOKS_IRT "--lowest 0", "kb36-irt.csv", 2, "irt_true_score irt_observed_score");
  check_methods (BOOKS_IRT, "kb36-irt-iowa.csv", 1, "irt_true_score irt_observed_score");
}

/* The peer lists the four methods in the reverse order, first with all items. */
static void
test_links (void)
{
  for (gsize block = 0; block < 2; block++)
    {
      g_autoptr (TailorResult) result = equate (block == 0 ? BANKS : BANKS "--leave-out C27");
      g_auto (GStrv) lines = NULL;

      if (result == NULL)
        return;

      lines = read_lines ("kb36-links.csv");
      for (gsize row = 0; row < 4; row++)
        {
          const char *line = lines[4 * block + 4 - row];

          assert_cell (tailor_result_find_table (result, "links"), row, "a", line, 2);
          assert_cell (tailor_result_find_table (result, "links"), row, "b", line, 3);
        }
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_init ();
  g_test_add_func ("/Tailor/Equating/Peers/anchor-scores", test_anchor_scores);
  g_test_add_func ("/Tailor/Equating/Peers/equivalent-groups", test_equivalent_groups);
  g_test_add_func ("/Tailor/Equating/Peers/irt", test_irt);
  g_test_add_func ("/Tailor/Equating/Peers/links", test_links);

  return g_test_run ();
}
