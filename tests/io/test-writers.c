#include <glib/gstdio.h>
#include <math.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/tailor-random.h"
#include "io/tailor-file.h"
#include "io/tailor-number.h"
#include "io/tailor-table-writer.h"
#include "tailor-testing.h"

static void
test_number_examples (void)
{
  static const struct
  {
    double value;
    const char *text;
  } cases[] = {
    { 0, "0" },
    { -0.0, "0" },
    { -42, "-42" },
    { 0.1, "0.1" },
    { -0.000125, "-0.000125" },
    { 1234.5, "1234.5" },
    { 1e-7, "1e-07" },
    { 1e300, "1e+300" },
    { 0.1 + 0.2, "0.30000000000000004" },
    { NAN, "" },
    { INFINITY, "" },
  };
  char text[TAILOR_NUMBER_SIZE];

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_assert_cmpuint (tailor_number_serialize (text, cases[i].value), ==, strlen (cases[i].text));
      g_assert_cmpstr (text, ==, cases[i].text);
    }

  g_assert_cmpfloat (tailor_number_parse ("0,435"), ==, 0.435);
  g_assert_true (isnan (tailor_number_parse ("1,234.5")) && isnan (tailor_number_parse ("0x10"))
                 && isnan (tailor_number_parse ("1e999")));
}

static void
test_number_round_trip (void)
{
  char text[TAILOR_NUMBER_SIZE];
  TailorRandom random;

  tailor_random_init (&random, &(TailorSeed){ 1 }, TAILOR_PURPOSE_TEST, 0);
  for (int i = 0; i < 100000; i++)
    {
      const double power = pow (10, i % 28 - 9);
      const double value = i < 56 ? nextafter (power, i < 28 ? 0 : INFINITY)
                                  : tailor_random_normal (&random) * power;

      tailor_number_serialize (text, value);
      g_assert_cmpfloat (g_ascii_strtod (text, NULL), ==, value);
    }
}

static void
test_table_formats (void)
{
  static const TailorColumn columns[] = {
    { "item", "Item", TAILOR_COLUMN_TEXT },
    { "p", "Right", TAILOR_COLUMN_PERCENT, 1 },
    { "b", "b", TAILOR_COLUMN_NUMBER, 2 },
    { NULL },
  };
  static const char *const expected[] = {
    [TAILOR_TABLE_FORMAT_CSV] = "item,p,b\n'=1+1,0.125,-1.5\n\"<题>,&\",,-0.001\n",
    [TAILOR_TABLE_FORMAT_TSV] = "Item\tRight\tb\n'=1+1\t0.125\t-1.5\n<题>,&\t\t-0.001\n",
    [TAILOR_TABLE_FORMAT_MARKDOWN] =
        "| Item      | Right |     b |\n|:----------|------:|------:|\n| =1+1      | 12.5% | -1.50 "
        "|\n| \\<题\\>,\\& |     – |  0.00 |\n",
    [TAILOR_TABLE_FORMAT_LATEX] =
        "\\begin{tabular}{lrr}\n\\toprule\nItem                           &  Right &       b "
        "\\\\\n\\midrule\n"
        "=1+1                           & 12.5\\% & $-$1.50 \\\\\n"
        "\\textless{}题\\textgreater{},\\& &      – &    0.00 \\\\\n\\bottomrule\n\\end{tabular}\n",
    [TAILOR_TABLE_FORMAT_TEXT] =
        "Item    Right      b\n=1+1    12.5%  -1.50\n<题>,&      –   0.00\n",
  };
  g_autoptr (TailorTable) table = tailor_table_new ("t", "T", TAILOR_JSON_NONE, columns);

  tailor_table_add_rows (table, 2);
  tailor_table_set_text (table, 0, 0, "=1+1");
  tailor_table_set_text (table, 1, 0, "<题>,&");
  tailor_table_set_number (table, 0, 1, 0.125);
  tailor_table_set_numbers (table, 2, (const double[]){ -1.5, -0.001 });
  for (TailorTableFormat format = 0; format < G_N_ELEMENTS (expected); format++)
    {
      g_autofree char *text = tailor_table_to_text (table, format);

      g_assert_cmpstr (text, ==, expected[format]);
    }
}

static void
test_flags_are_words (void)
{
  static const TailorColumn columns[] = { { "passed", "Passed", TAILOR_COLUMN_FLAG }, { NULL } };
  g_autoptr (TailorTable) table = tailor_table_new ("t", "T", TAILOR_JSON_NONE, columns);

  tailor_table_add_rows (table, 2);
  tailor_table_set_numbers (table, 0, (const double[]){ 1, 0 });
  for (TailorTableFormat format = TAILOR_TABLE_FORMAT_MARKDOWN; format <= TAILOR_TABLE_FORMAT_TEXT;
       format++)
    {
      g_autofree char *text = tailor_table_to_text (table, format);

      g_assert_true (g_pattern_match_simple ("* yes* no*", text));
    }
}

/* Writes @data; then fails if that is "fail", or ends the process if it is "die". */
static gboolean
write_text (GOutputStream *stream, gconstpointer data, GCancellable *cancellable, GError **error)
{
  if (!g_output_stream_write_all (stream, data, strlen (data), NULL, NULL, error)
      || !g_output_stream_flush (stream, NULL, error))
    return FALSE;
  if (g_str_equal (data, "die"))
    _exit (0);
  if (g_str_equal (data, "fail"))
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NO_SPACE, "Full");

  return !g_str_equal (data, "fail");
}

static gboolean
save (const char *path, const char *text)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GError) error = NULL;
  const gboolean saved = tailor_file_write (file, write_text, text, NULL, &error);

  g_assert_true (saved || strstr (error->message, path) != NULL);

  return saved;
}

static void
assert_holds (const char *path, const char *expected)
{
  g_autofree char *text = NULL;

  g_file_get_contents (path, &text, NULL, NULL);
  g_assert_cmpstr (text, ==, expected);
}

/* So that no draft was left behind. */
static void
assert_n_files (guint expected)
{
  g_autoptr (GDir) listing = g_dir_open (".", 0, NULL);
  guint n = 0;

  while (g_dir_read_name (listing) != NULL)
    n++;
  g_assert_cmpuint (n, ==, expected);
}

static void
test_failed_write (void)
{
  pid_t child;

  g_assert_false (save ("a", "fail"));
  assert_holds ("a", NULL);

  g_assert_true (save ("a", "old"));
  g_assert_no_errno (link ("a", "twin"));
  g_assert_false (save ("a", "fail"));
  if ((child = fork ()) == 0)
    save ("a", "die");
  g_assert_cmpint (waitpid (child, NULL, 0), ==, child);
  assert_holds ("a", "old");
  assert_holds ("twin", "old");

  g_assert_false (save ("/dev/full", "new"));
  g_assert_false (save ("absent/a", "new"));
  assert_n_files (2);
}

static void
test_links_and_modes (void)
{
  struct stat status;

  g_assert_no_errno (symlink ("target", "link"));
  g_assert_true (save ("link", "old"));
  g_assert_no_errno (g_chmod ("target", 0640));
  g_assert_true (save ("link", "new"));

  assert_holds ("target", "new");
  g_assert_true (g_file_test ("link", G_FILE_TEST_IS_SYMLINK));
  g_assert_no_errno (stat ("target", &status));
  g_assert_cmpint (status.st_mode & 0777, ==, 0640);
  assert_n_files (2);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/Tailor/Number/examples", test_number_examples);
  g_test_add_func ("/Tailor/Number/round-trip", test_number_round_trip);
  g_test_add_func ("/Tailor/TableWriter/formats", test_table_formats);
  g_test_add_func ("/Tailor/TableWriter/flags-are-words", test_flags_are_words);
  tailor_test_add_in_folder ("/Tailor/File/failed-write", test_failed_write);
  tailor_test_add_in_folder ("/Tailor/File/links-and-modes", test_links_and_modes);

  return g_test_run ();
}
