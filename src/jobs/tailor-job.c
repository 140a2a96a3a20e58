#include "config.h"

#include "jobs/tailor-job.h"

#include <glib/gi18n.h>
#include <gsl/gsl_errno.h>
#include <locale.h>

#include "core/tailor-names.h"
#include "io/import/tailor-bank-agreement.h"
#include "io/import/tailor-import.h"
#include "io/tailor-file.h"
#include "irt/tailor-score-distribution.h"
#include "irt/tailor-simulation.h"
#include "tailor-registry.h"

#define DECLARE(name) extern const TailorJobClass tailor_##name##_job;
TAILOR_EACH_JOB (DECLARE)

#define ADDRESS(name) &tailor_##name##_job,
static const TailorJobClass *const jobs[] = { TAILOR_EACH_JOB (ADDRESS) NULL };

static const TailorSettingSpec seed_specs[] = {
  { "seed", TAILOR_SETTING_INTEGER, N_ ("Seed"), N_ ("The same seed gives the same random draws"),
    "1", 0, 0x1p53 - 1 },
  { NULL },
};

static const TailorSettingGroup seed_settings = { N_ ("Randomness"), seed_specs };

void
tailor_init (void)
{
  const char *translations = g_getenv ("TAILOR_LOCALEDIR");

  setlocale (LC_ALL, "");
  bindtextdomain (GETTEXT_PACKAGE, translations != NULL ? translations : LOCALEDIR);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);
  gsl_set_error_handler_off ();
}

const TailorJobClass *const *
tailor_job_list (void)
{
  return jobs;
}

const TailorJobClass *
tailor_job_find (const char *name)
{
  for (const TailorJobClass *const *job = jobs; *job != NULL; job++)
    if (g_str_equal ((*job)->name, name))
      return *job;

  return NULL;
}

TailorSettings *
tailor_job_new_settings (const TailorJobClass *job)
{
  TailorSettings *settings = tailor_settings_new ();

  if (job->declare != NULL)
    job->declare (settings);
  tailor_settings_add_group (settings, &seed_settings);

  return settings;
}

TailorRequest *
tailor_request_new (const TailorJobClass *job)
{
  TailorRequest *self = g_new0 (TailorRequest, 1);

  self->job = job;
  self->settings = tailor_job_new_settings (job);
  self->inputs = g_ptr_array_new_with_free_func ((GDestroyNotify) tailor_dataset_unref);

  return self;
}

TailorRequest *
tailor_request_copy (const TailorRequest *self)
{
  TailorRequest *copy = g_new0 (TailorRequest, 1);

  copy->job = self->job;
  copy->settings = tailor_settings_copy (self->settings);
  copy->inputs = g_ptr_array_new_with_free_func ((GDestroyNotify) tailor_dataset_unref);
  for (guint i = 0; i < self->inputs->len; i++)
    tailor_request_add_input (copy, tailor_request_get_input (self, i));
  copy->paths = g_strdupv (self->paths);
  copy->import = self->import != NULL ? tailor_settings_copy (self->import) : NULL;
  copy->bank = self->bank != NULL ? tailor_dataset_ref (self->bank) : NULL;

  return copy;
}

void
tailor_request_free (TailorRequest *self)
{
  tailor_settings_free (self->settings);
  g_ptr_array_unref (self->inputs);
  g_strfreev (self->paths);
  g_clear_pointer (&self->import, tailor_settings_free);
  g_clear_pointer (&self->bank, tailor_dataset_unref);
  g_clear_pointer (&self->previous, tailor_result_unref);
  g_free (self);
}

void
tailor_request_add_input (TailorRequest *self, const TailorDataset *dataset)
{
  g_ptr_array_add (self->inputs, tailor_dataset_ref (dataset));
}

const TailorDataset *
tailor_request_get_input (const TailorRequest *self, gsize index)
{
  return index < self->inputs->len ? self->inputs->pdata[index] : NULL;
}

TailorSeed
tailor_request_get_seed (const TailorRequest *self)
{
  return (TailorSeed){ .seed = tailor_settings_get_integer (self->settings, "seed") };
}

gboolean
tailor_job_check_operands (const TailorJobClass *job, guint n_operands, GError **error)
{
  if (n_operands >= job->min_inputs && n_operands <= job->max_inputs)
    return TRUE;

  if (n_operands < job->min_inputs)
    g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
                 ngettext ("“%s” needs %u file.", "“%s” needs %u files.", job->min_inputs),
                 job->name, job->min_inputs);
  else
    g_set_error (
        error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
        ngettext ("“%s” takes at most %u file.", "“%s” takes at most %u files.", job->max_inputs),
        job->name, job->max_inputs);

  return FALSE;
}

gboolean
tailor_request_load_bank (TailorRequest *self,
                          const TailorSettings *import,
                          TailorContext *context,
                          GError **error)
{
  g_autoptr (GFile) file = NULL;

  if (tailor_settings_find (self->settings, "bank") == NULL
      || !tailor_settings_is_given (self->settings, "bank") || self->bank != NULL)
    return TRUE;

  file = g_file_new_for_path (tailor_settings_get_text (self->settings, "bank"));
  self->bank = tailor_dataset_load (file, TAILOR_DATASET_BANK, import, context, error);

  return self->bank != NULL;
}

/* Returns: (transfer full) (nullable): the prior bank, where it has to say how ratings are read.
 * The job reads that bank by itself, and reports a file that cannot be read. */
static TailorDataset *
load_prior_for_ratings (const TailorRequest *self, TailorContext *context)
{
  const TailorDataset *input = tailor_request_get_input (self, 0);
  g_autoptr (GFile) file = NULL;
  g_autoptr (TailorDataset) prior = NULL;

  if (input->answers == NULL || input->answers->points == NULL
      || tailor_settings_find (self->settings, "prior-bank") == NULL
      || !tailor_settings_applies (self->settings, "prior-bank")
      || tailor_settings_get_text (self->settings, "prior-bank") == NULL)
    return NULL;

  file = g_file_new_for_path (tailor_settings_get_text (self->settings, "prior-bank"));
  prior = tailor_dataset_load (file, TAILOR_DATASET_BANK, NULL, context, NULL);

  /* A bank of right-or-wrong items may serve as a prior, but knows nothing of ratings. */
  return prior != NULL && tailor_bank_get_top_score (prior->bank) > prior->bank->n_items
             ? g_steal_pointer (&prior)
             : NULL;
}

/* Runs the job on answers whose points mean what those of @bank do: its own, or its prior one. */
static TailorResult *
run_with_bank (const TailorRequest *self,
               const TailorDataset *bank,
               TailorContext *context,
               GError **error)
{
  TailorRequest agreed = *self;
  g_auto (TailorBankAgreement) agreement = { 0 };
  g_autoptr (GPtrArray) inputs = g_ptr_array_new ();
  g_autoptr (GPtrArray) notes = tailor_notes_new ();
  TailorResult *result;

  if (!tailor_bank_agreement_reach (&agreement, tailor_request_get_input (self, 0), bank, notes,
                                    error))
    return NULL;

  g_ptr_array_add (inputs, agreement.responses);
  agreed.inputs = inputs;
  agreed.bank = self->bank != NULL ? agreement.bank : NULL;
  result = self->job->run (&agreed, context, error);
  if (result != NULL)
    tailor_notes_extend (result->notes, notes);

  return result;
}

TailorResult *
tailor_request_run (const TailorRequest *self, TailorContext *context, GError **error)
{
  TailorRequest complete = *self;
  g_autoptr (TailorSettings) settings = tailor_settings_copy (self->settings);
  g_autoptr (TailorDataset) bank = NULL;
  g_autoptr (TailorDataset) prior = NULL;
  TailorResult *result;

  if (!tailor_job_check_operands (
          self->job, self->paths != NULL ? g_strv_length (self->paths) : self->inputs->len, error))
    return NULL;

  for (guint i = 0; i < self->inputs->len; i++)
    if (!(tailor_request_get_input (self, i)->kind & self->job->input_kinds))
      {
        g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_INPUT,
                     _ ("“%s” does not hold what this analysis needs. Open a file of answers."),
                     tailor_request_get_input (self, i)->name);
        return NULL;
      }

  tailor_settings_record_reads (settings);
  complete.settings = settings;
  if (!tailor_request_load_bank (&complete, NULL, context, error))
    return NULL;
  if (self->bank == NULL)
    bank = complete.bank;

  if (complete.bank == NULL && self->inputs->len == 1)
    prior = load_prior_for_ratings (self, context);
  result = (complete.bank != NULL || prior != NULL) && self->inputs->len == 1
               ? run_with_bank (&complete, prior != NULL ? prior : complete.bank, context, error)
               : self->job->run (&complete, context, error);
  if (result != NULL)
    tailor_result_drop_unused_settings (result);

  return result;
}

static void
append_operand (GString *command, const char *path)
{
  g_string_append (command, path[0] == '-' ? " ./" : " ");
  tailor_command_append_word (command, g_str_equal (path, TAILOR_STANDARD_INPUT) ? "-" : path);
}

/* Returns: (transfer full): the command up to the job's own options. */
static char *
build_command_head (const TailorRequest *self)
{
  g_autoptr (TailorSettings) import = tailor_settings_new ();
  GString *command = g_string_new ("tailor-cli ");

  g_string_append (command, self->job->name);
  for (gsize i = 0; self->paths != NULL && self->paths[i] != NULL; i++)
    append_operand (command, self->paths[i]);

  tailor_settings_add_group (import, &tailor_import_settings);
  if (self->bank != NULL && self->bank->import != NULL)
    {
      /* Beside answers, a bank's other choices would be applied to those too. */
      if (self->inputs->len == 0)
        tailor_settings_merge (import, self->bank->import);
      else
        tailor_settings_put (import, "bank-scaling",
                             tailor_settings_get_text (self->bank->import, "bank-scaling"));
    }
  for (guint i = 0; i < self->inputs->len; i++)
    {
      const TailorDataset *input = tailor_request_get_input (self, i);

      append_operand (command, input->path != NULL ? input->path : input->name);
      if (input->import != NULL)
        tailor_settings_merge (import, input->import);
    }
  tailor_settings_append_options (import, command);

  return g_string_free (command, FALSE);
}

/* Real answers take the place of a simulation, and a bank that of its items. */
static void
mark_replaced_settings (const TailorRequest *self, TailorSettings *settings)
{
  const gboolean real = self->inputs->len > 0;

  if (!real && self->bank == NULL)
    return;

  for (gsize i = 0; i < tailor_settings_get_n_specs (settings); i++)
    if (tailor_simulation_setting_is_replaced (settings, i, real))
      tailor_settings_mark_unused (settings, tailor_settings_get_spec (settings, i, NULL)->name);
}

TailorResult *
tailor_request_new_result (const TailorRequest *self)
{
  TailorResult *result = tailor_result_new (self->job, self->settings);
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  g_autofree char *head = build_command_head (self);

  for (guint i = 0; i < self->inputs->len; i++)
    g_ptr_array_add (names, tailor_request_get_input (self, i)->name);
  result->subject = names->len > 0 ? tailor_names_join (names) : NULL;
  mark_replaced_settings (self, result->settings);
  tailor_result_set_command (result, head);

  return result;
}

void
tailor_request_publish (const TailorRequest *self, TailorResult *partial)
{
  partial->partial = TRUE;
  if (self->publish != NULL)
    self->publish (partial, self->publish_data);
  else
    tailor_result_unref (partial);
}
