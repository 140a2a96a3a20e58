/* What a result records of its settings is true, for every job, with and without files: its command
 * repeats it, the settings that it leaves out make no difference, and those that it shows do. */

#include "cli/tailor-invocation.h"
#include "io/tailor-table-writer.h"
#include "report/tailor-report.h"
#include "tailor-testing.h"

/* Those of them that a job has keep its runs short. */
#define SMALL "persons=40 items=8 replications=2 bootstrap=4"

/* A job with its files. */
typedef struct
{
  const TailorJobClass *job;
  guint n_files;
  gboolean has_bank;
} Scenario;

typedef void (*CheckFunc) (const Scenario *scenario, GRand *random);

static void
put_files (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (GString) answers = g_string_new ("id,sex,I1,I2,I3,I4,I5,I6,I7,I8");
  g_autoptr (GString) bank = g_string_new ("item,a,b\n");

  for (int i = 0; i < 60; i++)
    {
      g_string_append_printf (answers, "\nP%d,%c", i, "fm"[i % 2]);
      for (int j = 0; j < 8; j++)
        g_string_append (answers,
                         g_rand_int_range (random, -30, 30) + i > 10 + 5 * j ? ",1" : ",0");
    }
  for (int j = 0; j < 8; j++)
    g_string_append_printf (bank, "I%d,1.%d,%d\n", j + 1, j, j / 2 - 2);

  g_assert_true (g_file_set_contents ("answers.csv", answers->str, -1, NULL));
  g_assert_true (g_file_set_contents ("bank.csv", bank->str, -1, NULL));
}

/* Returns: (transfer full) (nullable): the result of a command line, as tailor-cli finds it. */
static TailorResult *
run_command (const char *command)
{
  g_autoptr (TailorInvocation) invocation = NULL;
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) words = NULL;

  g_assert_true (g_shell_parse_argv (command, NULL, &words, NULL));
  invocation =
      tailor_invocation_new (tailor_job_find (words[1]), (const char *const *) words + 1, &error);
  g_assert_no_error (error);

  return tailor_invocation_read_files (invocation, NULL, NULL)
             ? tailor_request_run (invocation->request, NULL, NULL)
             : NULL;
}

/* Times are left out, and so are the commands that some tables hold. */
static void
append_numbers (GString *text, const TailorTable *table)
{
  for (gsize c = 0; c < tailor_table_get_n_columns (table); c++)
    {
      const TailorColumn *column = tailor_table_get_column (table, c);

      if (column->kind != TAILOR_COLUMN_TEXT && strstr (column->key, "seconds") == NULL)
        for (gsize row = 0; row < tailor_table_get_n_rows (table); row++)
          g_string_append_printf (text, " %a", tailor_table_get_number (table, row, c));
    }
}

/* Returns: (transfer full): a digest of all that @result (nullable) says. */
static char *
digest (const TailorResult *result)
{
  g_autoptr (GString) text = NULL;

  if (result == NULL)
    return g_strdup ("refused");

  text = g_string_new (result->sentence);
  append_numbers (text, result->values);
  for (guint i = 0; i < result->tables->len; i++)
    append_numbers (text, result->tables->pdata[i]);
  for (guint i = 0; i < result->figures->len; i++)
    {
      g_autoptr (TailorTable) numbers = tailor_figure_to_table (result->figures->pdata[i]);

      append_numbers (text, numbers);
    }

  return g_compute_checksum_for_string (G_CHECKSUM_MD5, text->str, -1);
}

static gboolean
gives (const char *command, const TailorResult *expected)
{
  g_autoptr (TailorResult) result = run_command (command);
  g_autofree char *of_result = digest (result);
  g_autofree char *of_expected = digest (expected);

  return g_str_equal (of_result, of_expected);
}

static gboolean
can_be_drawn (const TailorSettingSpec *spec)
{
  return spec->kind != TAILOR_SETTING_TEXT && spec->kind != TAILOR_SETTING_FILE;
}

/* Numbers are drawn from the part of their range that is near to zero. */
static void
append_random_option (GString *command, const TailorSettingSpec *spec, GRand *random)
{
  const double least = MAX (spec->minimum, -2);
  gint32 n_choices = 0;

  g_string_append_printf (command, " --%s=", spec->name);
  switch (spec->kind)
    {
    case TAILOR_SETTING_FLAG:
      g_string_append (command, g_rand_boolean (random) ? "true" : "false");
      break;
    case TAILOR_SETTING_CHOICE:
      while (spec->choices[n_choices].name != NULL)
        n_choices++;
      g_string_append (command, spec->choices[g_rand_int_range (random, 0, n_choices)].name);
      break;
    case TAILOR_SETTING_INTEGER:
      g_string_append_printf (command, "%.0f",
                              g_rand_double_range (random, least, MIN (spec->maximum, least + 8)));
      break;
    default:
      g_string_append_printf (command, "%g",
                              g_rand_double_range (random, least, MIN (spec->maximum, least + 4)));
    }
}

/* Returns: (transfer full): a command in which about @share of the settings are drawn at random. A
 * preset would make the run a long one. */
static GString *
draw_command (const Scenario *scenario, double share, GRand *random)
{
  g_autoptr (TailorSettings) settings = tailor_job_new_settings (scenario->job);
  g_auto (GStrv) small = g_strsplit_set (SMALL, " =", -1);
  GString *command = g_string_new ("tailor-cli ");

  g_string_append (command, scenario->job->name);
  for (guint i = 0; i < scenario->n_files; i++)
    g_string_append (command, " answers.csv");
  if (scenario->has_bank)
    g_string_append (command, " --bank bank.csv --bank-scaling 1.7");
  if (scenario->n_files > 1 && tailor_settings_find (settings, "groups") != NULL)
    g_string_append (command, " --groups equivalent --common-items=false");
  for (gsize i = 0; small[i] != NULL; i += 2)
    if (tailor_settings_find (settings, small[i]) != NULL)
      g_string_append_printf (command, " --%s %s", small[i], small[i + 1]);

  for (gsize i = 0; i < tailor_settings_get_n_specs (settings); i++)
    {
      const TailorSettingSpec *spec = tailor_settings_get_spec (settings, i, NULL);
      const double chance = spec->kind == TAILOR_SETTING_CHOICE ? 3 * share : share;

      if (can_be_drawn (spec) && !g_str_equal (spec->name, "preset")
          && g_rand_double (random) < chance)
        append_random_option (command, spec, random);
    }

  return command;
}

/* A wild value may be refused although it would not be used. */
static void
check_unused_settings (const char *command, const TailorResult *result, GRand *random)
{
  g_autoptr (GString) changed = g_string_new (command);
  g_autoptr (TailorResult) other = NULL;
  g_autofree char *of_result = digest (result);
  g_autofree char *of_other = NULL;

  for (gsize i = 0; i < tailor_settings_get_n_specs (result->settings); i++)
    {
      const TailorSettingSpec *spec = tailor_settings_get_spec (result->settings, i, NULL);

      if (can_be_drawn (spec) && !tailor_settings_applies (result->settings, spec->name))
        append_random_option (changed, spec, random);
    }

  other = run_command (changed->str);
  of_other = digest (other);
  if (other != NULL && !g_str_equal (of_result, of_other))
    {
      g_test_message ("“%s” differs from “%s”", changed->str, command);
      g_test_fail ();
    }
}

static void
check_records (const Scenario *scenario, GRand *random)
{
  guint n_results = 0;

  for (guint trial = 0; trial < (g_test_thorough () ? 150 : 5); trial++)
    {
      g_autoptr (GString) command = draw_command (scenario, trial == 0 ? 0 : 0.15, random);
      g_autoptr (TailorResult) result = run_command (command->str);

      if (result == NULL)
        continue;

      n_results++;
      check_unused_settings (command->str, result, random);
      if (!gives (result->command, result))
        {
          g_test_message ("“%s” differs from “%s”", result->command, command->str);
          g_test_fail ();
        }
    }

  if (n_results == 0)
    g_test_fail_printf ("%s with %u files never ran", scenario->job->name, scenario->n_files);
}

static gboolean
makes_a_difference (const char *command,
                    const TailorResult *result,
                    const TailorSettingSpec *spec,
                    GRand *random)
{
  for (guint trial = 0; trial < 12; trial++)
    {
      g_autoptr (GString) changed = g_string_new (command);

      append_random_option (changed, spec, random);
      if (!gives (changed->str, result))
        return TRUE;
    }

  return FALSE;
}

/* Other settings, such as a limit that is not reached, may rightly apply and yet do nothing. */
static gboolean
always_matters (const TailorSettingGroup *group)
{
  return g_str_has_prefix (group->title, "Simulat");
}

static void
check_shown_settings (const Scenario *scenario, GRand *random)
{
  g_autoptr (GString) command = draw_command (scenario, 0, random);
  g_autoptr (TailorResult) result = run_command (command->str);

  for (gsize i = 0; result != NULL && i < tailor_settings_get_n_specs (result->settings); i++)
    {
      const TailorSettingGroup *group;
      const TailorSettingSpec *spec = tailor_settings_get_spec (result->settings, i, &group);

      if (always_matters (group) && can_be_drawn (spec)
          && tailor_settings_applies (result->settings, spec->name)
          && tailor_settings_get_text (result->settings, spec->name) != NULL
          && !makes_a_difference (command->str, result, spec, random))
        {
          g_test_message ("“%s” shows --%s, which does nothing", command->str, spec->name);
          g_test_fail ();
        }
    }
}

/* A job that reads its operands itself, such as projects, has no scenario with files. */
static void
check_each_scenario (CheckFunc check)
{
  put_files ();
  for (const TailorJobClass *const *job = tailor_job_list (); *job != NULL; job++)
    {
      g_autoptr (TailorSettings) settings = tailor_job_new_settings (*job);
      g_autoptr (GRand) random = g_rand_new_with_seed (g_str_hash ((*job)->name));
      const guint most =
          (*job)->input_kinds & TAILOR_DATASET_RESPONSES ? MIN ((*job)->max_inputs, 2) : 0;

      for (guint n_files = (*job)->min_inputs; n_files <= most; n_files++)
        {
          /* Without files, a job that takes a bank and simulates no persons has nothing to work on.
           */
          if (n_files > 0 || tailor_settings_find (settings, "bank") == NULL
              || tailor_settings_find (settings, "persons") != NULL)
            check (&(Scenario){ *job, n_files, FALSE }, random);
          if (tailor_settings_find (settings, "bank") != NULL)
            check (&(Scenario){ *job, n_files, TRUE }, random);
        }
    }
}

static void
test_records (void)
{
  check_each_scenario (check_records);
}

static void
test_shown_settings (void)
{
  check_each_scenario (check_shown_settings);
}

static void
test_report_of_efficiency (void)
{
  g_autoptr (TailorResult) result = NULL;
  g_autoptr (TailorResult) loaded = NULL;
  g_autoptr (GVariant) stored = NULL;
  g_autoptr (TailorTable) settings = NULL;
  g_autofree char *text = NULL;

  put_files ();
  result = run_command (
      "tailor-cli efficiency answers.csv --x-difficulty 0.5 --persons 1000 --bootstrap 0");
  g_assert_cmpstr (result->command, ==,
                   "tailor-cli efficiency answers.csv --bootstrap 0 --x-difficulty 0.5 --seed 1");
  g_assert_cmpstr (tailor_figure_get_provenance (result->figures->pdata[0]), ==, result->command);

  stored = g_variant_ref_sink (tailor_result_to_variant (result));
  loaded = tailor_job_load_result (stored, NULL);
  settings = tailor_report_list_settings (loaded);
  text = tailor_table_to_text (settings, TAILOR_TABLE_FORMAT_CSV);
  g_assert_nonnull (strstr (text, "\nDifficulty,0.5,Test X\n"));
  g_assert_null (strstr (text, "\nPersons,"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_init ();
  tailor_test_add_in_folder ("/Tailor/Records/random-settings", test_records);
  tailor_test_add_in_folder ("/Tailor/Records/shown-settings", test_shown_settings);
  tailor_test_add_in_folder ("/Tailor/Records/report-of-efficiency", test_report_of_efficiency);

  return g_test_run ();
}
