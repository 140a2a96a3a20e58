/* The job `merge`: puts the shards of a study together. Its result is that of the unsharded study.
 * One shard is in memory at a time. */

#include <glib/gi18n.h>

#include "commands/study/tailor-study-file.h"
#include "commands/study/tailor-study-layout.h"
#include "commands/study/tailor-study-report.h"
#include "core/tailor-names.h"

/* Owns every member but the request. */
typedef struct
{
  const TailorRequest *request;
  TailorStudy *whole;
  TailorRequest *origin;
  GPtrArray *names; /* Of the file of each shard; NULL until it is found. */
  char *first_name;
} Merger;

static const TailorSettingSpec specs[] = {
  { "out", TAILOR_SETTING_FILE, N_ ("Project to write"), N_ ("Save the merged study here"),
    .file_use = TAILOR_FILE_WRITTEN },
  { "overwrite", TAILOR_SETTING_FLAG, N_ ("Overwrite"),
    N_ ("Write the file of --out, whatever it holds"), "false" },
  { NULL },
};

static const TailorSettingGroup group = { N_ ("Files"), specs };

static void
merge_declare (TailorSettings *settings)
{
  tailor_settings_add_group (settings, &tailor_study_layout_settings);
  tailor_settings_add_group (settings, &group);
}

static void
merger_clear (Merger *self)
{
  g_clear_pointer (&self->whole, tailor_study_free);
  g_clear_pointer (&self->origin, tailor_request_free);
  g_clear_pointer (&self->names, g_ptr_array_unref);
  g_free (self->first_name);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Merger, merger_clear)

static gboolean
begin (Merger *self, const TailorStudyFile *file, GError **error)
{
  const TailorStudyDesign *part = file->study->design;
  g_autoptr (TailorSettings) settings = tailor_settings_copy (part->settings);
  g_autoptr (TailorStudyDesign) design = NULL;
  const TailorDataset *input = tailor_request_get_input (file->origin, 0);
  TailorStudyData data = part->data;

  tailor_study_data_find_gaps (&data, input != NULL ? input->answers : NULL);
  tailor_settings_put (settings, "shard", NULL);
  tailor_settings_merge (settings, self->request->settings);
  if ((design = tailor_study_design_new (settings, &data, error)) == NULL
      || !tailor_study_layout_check (design, error)
      || (self->whole = tailor_study_new (design, error)) == NULL)
    return FALSE;

  self->origin = tailor_study_new_request (design, file->origin);
  self->first_name = g_strdup (file->name);
  self->names = g_ptr_array_new_with_free_func (g_free);
  g_ptr_array_set_size (self->names, (int) part->n_shards);

  return TRUE;
}

static gboolean
check_shard (const Merger *self, const TailorStudyFile *file, GError **error)
{
  const TailorStudyDesign *whole = self->whole->design, *part = file->study->design;

  if (part->fingerprint != whole->fingerprint || part->n_replications != whole->n_replications
      || part->n_shards != self->names->len)
    g_set_error (
        error, TAILOR_ERROR, TAILOR_ERROR_INPUT,
        _ ("“%s” is from another design than “%s”. Shards must share their settings, data, "
           "seed, replications and number of shards."),
        file->name, self->first_name);
  else if (self->names->pdata[part->shard - 1] != NULL)
    g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_INPUT,
                 _ ("Shard %zu is repeated, in “%s” and “%s”. Name each shard once."), part->shard,
                 (const char *) self->names->pdata[part->shard - 1], file->name);
  else if (file->study->n_units < tailor_study_count_due (file->study))
    g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_INPUT,
                 _ ("The shard “%s” is not finished. Continue it with “study --resume”."),
                 file->name);
  else
    return TRUE;

  return FALSE;
}

static gboolean
add_shard (Merger *self, const char *path, TailorContext *context, GError **error)
{
  g_autoptr (TailorStudyFile) file = tailor_study_file_load (path, context, error);

  if (file == NULL || (self->whole == NULL && !begin (self, file, error))
      || !check_shard (self, file, error))
    return FALSE;

  self->names->pdata[file->study->design->shard - 1] = g_strdup (file->name);
  self->whole->n_units += file->study->n_units;
  tailor_study_absorb (self->whole, file->study);

  return TRUE;
}

static gboolean
check_complete (const Merger *self, GError **error)
{
  g_autoptr (GPtrArray) missing = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *list = NULL;

  for (guint i = 0; i < self->names->len; i++)
    if (self->names->pdata[i] == NULL)
      g_ptr_array_add (missing, g_strdup_printf ("%u", i + 1));
  if (missing->len == 0)
    return TRUE;

  list = tailor_names_join (missing);
  g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_INPUT,
               ngettext ("Shard %s of %u is missing. Name its file too.",
                         "Shards %s of %u are missing. Name their files too.", missing->len),
               list, self->names->len);

  return FALSE;
}

static TailorResult *
merge_run (const TailorRequest *request, TailorContext *context, GError **error)
{
  g_auto (Merger) merger = { request };
  g_autoptr (TailorStudyMeans) means = NULL;
  g_autoptr (TailorResult) result = NULL;

  for (gsize i = 0; request->paths[i] != NULL; i++)
    if (!add_shard (&merger, request->paths[i], context, error))
      return NULL;
  if (!check_complete (&merger, error)
      || !tailor_study_file_check_out (request->settings, merger.whole->design, NULL, context,
                                       error))
    return NULL;

  means = tailor_study_means_new (merger.whole->design);
  tailor_study_means_update (means, merger.whole);
  result = tailor_study_report (merger.whole, means, merger.origin);

  return tailor_study_file_save_out (request->settings, merger.origin, result, error)
             ? g_steal_pointer (&result)
             : NULL;
}

const TailorJobClass tailor_merge_job = {
  .name = "merge",
  .title = N_ ("Monte Carlo study"),
  .summary = N_ ("Put the shards of a study together"),
  .operands = "FILE…",
  .min_inputs = 1,
  .max_inputs = G_MAXUINT,
  .declare = merge_declare,
  .run = merge_run,
  .outputs = tailor_study_outputs,
  .detail = &tailor_study_detail,
};
