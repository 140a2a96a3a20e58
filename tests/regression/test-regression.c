/* Seeded commands go on giving their recorded results: see cases.txt. Logs and whole numbers must
 * be the same exactly. The commands run on the portable kernels, which every CPU has. */

#include <glib/gstdio.h>
#include <json-glib/json-glib.h>

#include "tailor-testing.h"

/* Kernels sum in single precision, so a change in the order of a sum shows in the fifth digit. */
#define TOLERANCE 5e-4

static void compare_nodes (JsonNode *expected, JsonNode *actual, const char *path);

/* Wording and time may change from run to run. */
static gboolean
is_pinned (const char *key)
{
  static const char *const free_keys[] = { "sentence", "notes", "settings", NULL };

  return !g_strv_contains (free_keys, key) && strstr (key, "seconds") == NULL;
}

/* Keys may be added, but none is taken away. */
static void
compare_objects (JsonObject *expected, JsonObject *actual, const char *path)
{
  JsonObjectIter iter;
  const char *key;
  JsonNode *member;

  json_object_iter_init (&iter, expected);
  while (json_object_iter_next (&iter, &key, &member))
    if (is_pinned (key))
      {
        g_autofree char *member_path = g_strconcat (path, ".", key, NULL);

        compare_nodes (member, json_object_get_member (actual, key), member_path);
      }
}

static void
compare_arrays (JsonArray *expected, JsonArray *actual, const char *path)
{
  for (guint i = 0; i < json_array_get_length (expected); i++)
    {
      g_autofree char *element_path = g_strdup_printf ("%s[%u]", path, i);

      compare_nodes (json_array_get_element (expected, i), json_array_get_element (actual, i),
                     element_path);
    }
}

static gboolean
is_number (JsonNode *node)
{
  const GType type = json_node_get_value_type (node);

  return type == G_TYPE_DOUBLE || type == G_TYPE_INT64;
}

static gboolean
values_agree (JsonNode *expected, JsonNode *actual)
{
  if (json_node_get_value_type (expected) != G_TYPE_DOUBLE || !is_number (actual))
    return json_node_equal (expected, actual);

  return fabs (json_node_get_double (actual) - json_node_get_double (expected))
         <= TOLERANCE * fmax (1, fabs (json_node_get_double (expected)));
}

/* @actual is (nullable). Only the first difference is reported. */
static void
compare_nodes (JsonNode *expected, JsonNode *actual, const char *path)
{
  if (g_test_failed ())
    return;

  if (actual == NULL)
    g_test_fail_printf ("%s is missing", path);
  else if (JSON_NODE_HOLDS_OBJECT (expected) && JSON_NODE_HOLDS_OBJECT (actual))
    compare_objects (json_node_get_object (expected), json_node_get_object (actual), path);
  else if (JSON_NODE_HOLDS_ARRAY (expected) && JSON_NODE_HOLDS_ARRAY (actual)
           && json_array_get_length (json_node_get_array (expected))
                  == json_array_get_length (json_node_get_array (actual)))
    compare_arrays (json_node_get_array (expected), json_node_get_array (actual), path);
  else if (!values_agree (expected, actual))
    {
      g_autofree char *expected_text = json_to_string (expected, FALSE);
      g_autofree char *actual_text = json_to_string (actual, FALSE);

      g_test_fail_printf ("%s is %.60s, not %.60s", path, actual_text, expected_text);
    }
}

static char *
read_file (const char *path)
{
  char *text;

  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));

  return text;
}

static char *
read_expected (const char *name, const char *suffix)
{
  g_autofree char *path = g_strconcat ("expected/", name, suffix, NULL);

  return read_file (path);
}

/* @data is a line of cases.txt. */
static void
test_case (gconstpointer data)
{
  g_auto (GStrv) words = g_strsplit (data, " ", -1);
  g_autofree char *folder = g_dir_make_tmp ("tailor-test-XXXXXX", NULL);
  g_autofree char *log_path = g_build_filename (folder, "log.csv", NULL);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_autofree char *expected_text = read_expected (words[0], ".json");
  g_autoptr (JsonNode) expected = json_from_string (expected_text, NULL);
  g_autoptr (JsonNode) actual = NULL;
  g_auto (GStrv) command = NULL;
  g_autofree char *output = NULL;
  int status;

  g_strv_builder_add (builder, g_getenv ("TAILOR_CLI"));
  for (gsize i = 1; words[i] != NULL; i++)
    g_strv_builder_add (builder, g_str_equal (words[i], "LOG") ? log_path : words[i]);
  g_strv_builder_add (builder, "--json");
  command = g_strv_builder_end (builder);
  g_assert_true (g_spawn_sync (NULL, command, NULL, G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &output,
                               NULL, &status, NULL));
  g_assert_cmpint (status, ==, 0);

  actual = json_from_string (output, NULL);
  compare_nodes (expected, actual, words[0]);

  if (g_strv_contains ((const char *const *) words, "LOG"))
    {
      g_autofree char *expected_log = read_expected (words[0], ".csv");
      g_autofree char *log = read_file (log_path);

      if (!g_str_equal (log, expected_log))
        g_test_fail_printf ("The log differs from expected/%s.csv", words[0]);
      g_assert_no_errno (g_remove (log_path));
    }
  g_assert_no_errno (g_rmdir (folder));
}

int
main (int argc, char **argv)
{
  g_autofree char *folder = NULL;
  g_autofree char *text = NULL;
  g_auto (GStrv) lines = NULL;

  g_test_init (&argc, &argv, NULL);
  g_setenv ("TAILOR_ISA", "portable", TRUE);
  folder = g_test_build_filename (G_TEST_DIST, "regression", NULL);
  g_assert_no_errno (g_chdir (folder));

  text = read_file ("cases.txt");
  lines = g_strsplit (text, "\n", -1);
  for (gsize i = 0; lines[i] != NULL; i++)
    if (g_ascii_isalpha (lines[i][0]))
      {
        g_autofree char *name = g_strndup (lines[i], strcspn (lines[i], " "));
        g_autofree char *path = g_strconcat ("/Tailor/Regression/", name, NULL);

        g_test_add_data_func (path, lines[i], test_case);
      }

  return g_test_run ();
}
