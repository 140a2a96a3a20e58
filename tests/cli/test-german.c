/* tailor-cli where the decimal mark is a comma. Meson runs this through tests/in-german. */

#include <json-glib/json-glib.h>

#include "tailor-testing.h"

#define ENGLISH "C"
#define GERMAN "de_DE.UTF-8"
#define SIMULATE "simulate --model 3pl --guessing 0.15 --persons 200 --items 20"

/* Returns: (transfer full): what it printed, or its messages if @status is that of a failure. */
static char *
call (const char *locale, const char *arguments, const char *more, int status)
{
  g_autofree char *program = g_shell_quote (g_getenv ("TAILOR_CLI"));
  g_autofree char *line =
      g_strdup_printf ("env LC_ALL=%s %s %s %s", locale, program, arguments, more);
  g_autofree char *output = NULL;
  g_autofree char *messages = NULL;
  int outcome;

  g_assert_true (g_spawn_command_line_sync (line, &output, &messages, &outcome, NULL));
  g_assert_true (WIFEXITED (outcome));
  g_assert_cmpstr (WEXITSTATUS (outcome) == status ? NULL : messages, ==, NULL);

  return status == 0 ? g_steal_pointer (&output) : g_steal_pointer (&messages);
}

/* Returns: (transfer full): the JSON, less its prose and timing, followed by the main table. */
static char *
get_numbers (const char *locale, const char *arguments)
{
  static const char *const varying[] = { "sentence", "notes", "cpu_seconds" };
  g_autofree char *output = call (locale, arguments, "--json --csv table.csv", 0);
  g_autoptr (JsonNode) root = json_from_string (output, NULL);
  g_autofree char *json = NULL;
  g_autofree char *csv = NULL;

  g_assert_nonnull (root);
  for (gsize i = 0; i < G_N_ELEMENTS (varying); i++)
    json_object_remove_member (json_node_get_object (root), varying[i]);
  json = json_to_string (root, FALSE);
  g_assert_true (g_file_get_contents ("table.csv", &csv, NULL, NULL));

  return g_strconcat (json, csv, NULL);
}

static void
test_numbers_are_as_in_english (void)
{
  static const char *const commands[] = {
    SIMULATE " --save-answers answers.csv",
    "replay answers.csv --criterion 1.5",
    "calibrate answers.csv",
    "efficiency answers.csv --y odd --x even",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      g_autofree char *english = get_numbers (ENGLISH, commands[i]);
      g_autofree char *german = get_numbers (GERMAN, commands[i]);

      g_assert_nonnull (strstr (german, "0."));
      g_assert_cmpstr (german, ==, english);
    }
}

static void
test_report (void)
{
  g_autofree char *report = call (GERMAN, SIMULATE, "", 0);

  g_assert_true (g_regex_match_simple ("Validität +0,\\d{3}\n", report, 0, 0));
  g_assert_null (strstr (report, " 0."));
}

static void
test_option_with_comma (void)
{
  g_autofree char *message = call (GERMAN, "simulate --model 3pl --guessing 0,15", "", 2);

  g_assert_nonnull (strstr (message, "Dezimalpunkt"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_test_add_in_folder ("/Tailor/German/numbers", test_numbers_are_as_in_english);
  g_test_add_func ("/Tailor/German/report", test_report);
  g_test_add_func ("/Tailor/German/option-with-comma", test_option_with_comma);

  return g_test_run ();
}
