#include "cli/tailor-invocation.h"

#include <glib/gi18n.h>

#include "core/tailor-setting-value.h"
#include "io/import/tailor-import.h"
#include "io/tailor-table-writer.h"
#include "plot/tailor-export.h"

static const TailorChoice formats[] = {
  { "csv", NULL, TAILOR_TABLE_FORMAT_CSV },           { "tsv", NULL, TAILOR_TABLE_FORMAT_TSV },
  { "markdown", NULL, TAILOR_TABLE_FORMAT_MARKDOWN }, { "latex", NULL, TAILOR_TABLE_FORMAT_LATEX },
  { "text", NULL, TAILOR_TABLE_FORMAT_TEXT },         { NULL },
};

static const TailorSettingSpec general_specs[] = {
  { "json", TAILOR_SETTING_FLAG, N_ ("JSON"), N_ ("Print one JSON object in place of the report") },
  { "plot", TAILOR_SETTING_FILE, N_ ("Plot"), N_ ("Draw a figure as .png, .svg or .pdf") },
  { "figure", TAILOR_SETTING_TEXT, N_ ("Figure"),
    N_ ("The figure for --plot and --csv; unless set, the main one") },
  { "table", TAILOR_SETTING_TEXT, N_ ("Table"),
    N_ ("Print this table in place of the report, or write it with --csv") },
  { "table-format", TAILOR_SETTING_CHOICE, N_ ("Table format"), N_ ("How --table is printed"),
    "text", .choices = formats },
  { "csv", TAILOR_SETTING_FILE, N_ ("CSV"),
    N_ ("Write the numbers of --table or --figure; with neither, the main table") },
  { "report", TAILOR_SETTING_FILE, N_ ("Report"), N_ ("Write a PDF report") },
  { "save", TAILOR_SETTING_FILE, N_ ("Project"),
    N_ ("Save data, settings and results as a .tailor project") },
  { "threads", TAILOR_SETTING_INTEGER, N_ ("Threads"),
    N_ ("The most to use; unless set, one for each core"), NULL, 1, 1024 },
  { "help", TAILOR_SETTING_FLAG, N_ ("Help"), N_ ("Show these options") },
  { NULL },
};

static const TailorSettingGroup general_settings = { N_ ("Output"), general_specs };

/* For the jobs that do not declare it themselves. */
static const TailorSettingSpec overwrite_specs[] = {
  { "overwrite", TAILOR_SETTING_FLAG, N_ ("Overwrite"),
    N_ ("Replace files even if they hold more work than the result") },
  { NULL },
};

static const TailorSettingGroup overwrite_settings = { N_ ("Output"), overwrite_specs };

TailorSettings *
tailor_invocation_find_owner (const TailorInvocation *self, const char *name)
{
  TailorSettings *const owners[] = { self->request->settings, self->import, self->general };

  for (gsize i = 0; i < G_N_ELEMENTS (owners); i++)
    if (tailor_settings_find (owners[i], name) != NULL)
      return owners[i];

  return NULL;
}

gboolean
tailor_invocation_prints_table (const TailorInvocation *self)
{
  return tailor_settings_is_given (self->general, "table")
         && !tailor_settings_is_given (self->general, "csv")
         && !tailor_settings_get_flag (self->general, "json");
}

static gboolean
option_cb (const char *option, const char *value, gpointer user_data, GError **error)
{
  TailorInvocation *self = user_data;
  const char *name = g_str_equal (option, "-h") ? "help" : option + strlen ("--");

  for (const TailorOutput *output = self->request->job->outputs;
       output != NULL && output->name != NULL; output++)
    if (g_str_equal (output->name, name))
      {
        g_hash_table_insert (self->outputs, (gpointer) output, g_strdup (value));
        return TRUE;
      }

  return tailor_settings_set (tailor_invocation_find_owner (self, name), name,
                              value != NULL ? value : "true", error);
}

static void
add_option (GOptionGroup *group, const char *name, const char *help, const char *placeholder)
{
  const GOptionEntry entries[] = {
    { name, g_str_equal (name, "help") ? 'h' : 0,
      G_OPTION_FLAG_NOALIAS | (placeholder != NULL ? G_OPTION_FLAG_FILENAME : G_OPTION_FLAG_NO_ARG),
      G_OPTION_ARG_CALLBACK, option_cb, help, placeholder },
    G_OPTION_ENTRY_NULL,
  };

  g_option_group_add_entries (group, entries);
}

static void
describe (GString *help, const TailorSettings *settings, const TailorSettingSpec *spec)
{
  const char *fallback = tailor_settings_get_default (settings, spec->name);

  g_string_assign (help, _ (spec->help));
  if (spec->choices != NULL)
    {
      g_autofree char *choices = tailor_setting_list_choices (spec);

      g_string_append_printf (help, ": %s", choices);
    }
  if (fallback != NULL && spec->kind != TAILOR_SETTING_FLAG)
    g_string_append_printf (help, " [%s]", fallback);
}

static void
add_settings (GOptionGroup *group, const TailorSettings *settings, GStringChunk *strings)
{
  static const char *const placeholders[] = {
    [TAILOR_SETTING_INTEGER] = "N",        [TAILOR_SETTING_REAL] = "X",
    [TAILOR_SETTING_CHOICE] = N_ ("NAME"), [TAILOR_SETTING_TEXT] = N_ ("TEXT"),
    [TAILOR_SETTING_FILE] = N_ ("FILE"),
  };
  g_autoptr (GString) help = g_string_new (NULL);

  for (gsize i = 0; i < tailor_settings_get_n_specs (settings); i++)
    {
      const TailorSettingSpec *spec = tailor_settings_get_spec (settings, i, NULL);
      const char *placeholder =
          tailor_settings_is_list (settings, spec->name) ? N_ ("LIST") : placeholders[spec->kind];

      describe (help, settings, spec);
      add_option (group, spec->name, g_string_chunk_insert (strings, help->str),
                  spec->kind == TAILOR_SETTING_FLAG ? NULL : _ (placeholder));
    }
}

/* GOption would drop the value of --flag=false unseen, so those are taken out beforehand. */
static GStrv
take_flags_with_values (TailorInvocation *self, const char *const *arguments, GError **error)
{
  g_autoptr (GStrvBuilder) rest = g_strv_builder_new ();

  for (gsize i = 0; arguments[i] != NULL; i++)
    {
      g_auto (GStrv) parts = g_strsplit (
          g_str_has_prefix (arguments[i], "--") ? arguments[i] + strlen ("--") : "", "=", 2);
      TailorSettings *owner =
          g_strv_length (parts) == 2 ? tailor_invocation_find_owner (self, parts[0]) : NULL;

      if (owner == NULL || tailor_settings_find (owner, parts[0])->kind != TAILOR_SETTING_FLAG)
        g_strv_builder_add (rest, arguments[i]);
      else if (!tailor_settings_set (owner, parts[0], parts[1], error))
        return NULL;
    }

  return g_strv_builder_end (rest);
}

static char *
describe_usage (const TailorJobClass *job)
{
  GString *usage = g_string_new (job->name);

  if (job->operands != NULL)
    g_string_append_printf (usage, " %s", job->operands);
  g_string_replace (usage, "FILE", _ ("FILE"), 0);

  return g_string_free (usage, FALSE);
}

static gboolean
parse (TailorInvocation *self, const char *const *arguments, GError **error)
{
  const TailorJobClass *job = self->request->job;
  g_autofree char *usage = describe_usage (job);
  g_autoptr (GStringChunk) strings = g_string_chunk_new (4096);
  g_autoptr (GOptionContext) context = g_option_context_new (usage);
  g_autoptr (GError) failure = NULL;
  g_auto (GStrv) rest = take_flags_with_values (self, arguments, error);
  GOptionGroup *group;

  if (rest == NULL)
    return FALSE;

  group = g_option_group_new (job->name, NULL, NULL, self, NULL);
  add_settings (group, self->request->settings, strings);
  for (const TailorOutput *output = job->outputs; output != NULL && output->name != NULL; output++)
    add_option (group, output->name, _ (output->label), _ ("FILE"));
  add_settings (group, self->general, strings);
  add_settings (group, self->import, strings);
  g_option_group_add_entries (
      group, (const GOptionEntry[]){
                 { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->operands },
                 G_OPTION_ENTRY_NULL });
  g_option_context_set_main_group (context, group);
  g_option_context_set_summary (context, _ (job->summary));
  g_option_context_set_help_enabled (context, FALSE);

  if (!g_option_context_parse_strv (context, &rest, &failure))
    {
      g_set_error_literal (error, TAILOR_ERROR, TAILOR_ERROR_USAGE, failure->message);
      tailor_error_add_offers (error, tailor_error_get_offers (failure));
      return FALSE;
    }
  if (self->operands == NULL)
    self->operands = g_new0 (char *, 1);
  if (tailor_settings_get_flag (self->general, "help"))
    self->help = g_option_context_get_help (context, TRUE, NULL);

  return self->help != NULL
         || tailor_job_check_operands (job, g_strv_length (self->operands), error);
}

TailorInvocation *
tailor_invocation_new (const TailorJobClass *job, const char *const *arguments, GError **error)
{
  g_autoptr (TailorInvocation) self = g_new0 (TailorInvocation, 1);

  self->request = tailor_request_new (job);
  self->import = tailor_settings_new ();
  self->general = tailor_settings_new ();
  self->outputs = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  if (job->input_kinds != 0 || tailor_settings_find (self->request->settings, "bank") != NULL)
    tailor_settings_add_group (self->import, &tailor_import_settings);
  tailor_settings_add_group (self->general, &general_settings);
  if (tailor_settings_find (self->request->settings, "overwrite") == NULL)
    tailor_settings_add_group (self->general, &overwrite_settings);
  tailor_settings_add_group (self->general, &tailor_export_settings);

  return parse (self, arguments, error) ? g_steal_pointer (&self) : NULL;
}

gboolean
tailor_invocation_read_files (TailorInvocation *self, TailorContext *context, GError **error)
{
  TailorRequest *request = self->request;

  if (request->job->input_kinds == 0)
    {
      request->paths = g_strdupv (self->operands);
      request->import = tailor_settings_copy (self->import);
    }

  for (gsize i = 0; request->paths == NULL && self->operands[i] != NULL; i++)
    {
      g_autoptr (GFile) file = g_file_new_for_path (self->operands[i]);
      g_autoptr (TailorDataset) dataset =
          tailor_dataset_load (file, request->job->input_kinds, self->import, context, error);

      if (dataset == NULL)
        return FALSE;
      /* As typed, so that exports don't carry the user's home folder. */
      g_free (dataset->path);
      dataset->path = g_strdup (self->operands[i]);
      tailor_request_add_input (request, dataset);
    }

  return tailor_request_load_bank (request, self->import, context, error);
}

void
tailor_invocation_free (TailorInvocation *self)
{
  tailor_request_free (self->request);
  tailor_settings_free (self->import);
  tailor_settings_free (self->general);
  g_hash_table_unref (self->outputs);
  g_strfreev (self->operands);
  g_free (self->help);
  g_free (self);
}
