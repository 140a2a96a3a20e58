#include "app/model/tailor-session-store.h"

/* The project's page for what the analyses share. The session's dataset is the project's first. */
#define SESSION_PAGE "window"

/* Those of every job, since an analysis may switch between two. */
static GVariant *
save_settings (TailorSession *self)
{
  g_auto (GVariantDict) jobs = G_VARIANT_DICT_INIT (NULL);

  for (const TailorJobClass *const *job = tailor_job_list (); *job != NULL; job++)
    {
      TailorAnalysis *analysis = tailor_session_find_analysis (self, *job);

      if (analysis != NULL)
        g_variant_dict_insert_value (
            &jobs, (*job)->name,
            tailor_settings_to_variant (tailor_analysis_find_settings (analysis, *job)));
    }

  return g_variant_dict_end (&jobs);
}

static void
save_data (TailorSession *self, TailorProject *project, GVariantDict *state)
{
  const TailorDataset *dataset = tailor_session_get_dataset (self);
  const TailorDataset *whole = tailor_session_get_whole (self);
  g_auto (GVariantBuilder) excluded = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("au"));

  g_variant_dict_insert (state, "has-dataset", "b", dataset != NULL);
  g_variant_dict_insert (state, "simulated", "b", tailor_session_get_examinees (self) == NULL);
  if (dataset == NULL)
    return;

  tailor_project_add_dataset (project, dataset);
  if (whole->answers->n_items == dataset->answers->n_items)
    return;

  for (guint32 item = 0; item < whole->answers->n_items; item++)
    if (tailor_session_is_excluded (self, item))
      g_variant_builder_add (&excluded, "u", item);
  g_variant_dict_insert (state, "whole", "u", project->datasets->len);
  g_variant_dict_insert (state, "excluded", "au", &excluded);
  tailor_project_add_dataset (project, whole);
}

static void
save_analysis (TailorAnalysis *analysis, TailorProject *project)
{
  g_autoptr (TailorRequest) draft = tailor_request_new (tailor_analysis_get_job (analysis));
  g_auto (GVariantDict) state = G_VARIANT_DICT_INIT (NULL);

  tailor_settings_merge (draft->settings, tailor_analysis_get_settings (analysis));
  for (guint32 slot = 0; slot < TAILOR_ANALYSIS_MAX_INPUTS; slot++)
    {
      if (tailor_analysis_get_input (analysis, slot) == NULL)
        continue;
      if (draft->inputs->len == 0)
        g_variant_dict_insert (&state, "first-slot", "u", slot);
      tailor_request_add_input (draft, tailor_analysis_get_input (analysis, slot));
    }

  g_variant_dict_insert (&state, "behind", "b", tailor_analysis_is_behind (analysis));
  g_variant_dict_insert (&state, "seconds", "d", tailor_analysis_get_seconds (analysis));
  tailor_project_add_page (project, tailor_analysis_get_spec (analysis)->name, draft,
                           tailor_analysis_get_origin (analysis),
                           tailor_analysis_get_result (analysis), g_variant_dict_end (&state));
}

TailorProject *
tailor_session_to_project (TailorSession *self, GVariant *view)
{
  const GPtrArray *analyses = tailor_session_get_analyses (self);
  const guint32 round = tailor_playback_get_round (tailor_session_get_playback (self));
  TailorProject *project = tailor_project_new ();
  g_auto (GVariantDict) state = G_VARIANT_DICT_INIT (NULL);
  gsize selected;
  const TailorSelectionKind selection = tailor_session_get_selection (self, &selected);

  save_data (self, project, &state);
  g_variant_dict_insert_value (&state, "settings", save_settings (self));
  g_variant_dict_insert (&state, "round", "u", round);
  g_variant_dict_insert (&state, "selection", "(uu)", selection, (guint32) selected);
  g_variant_dict_insert_value (&state, "view", view);
  tailor_project_add_page (project, SESSION_PAGE, NULL, NULL, NULL, g_variant_dict_end (&state));

  for (guint i = 0; i < analyses->len; i++)
    save_analysis (analyses->pdata[i], project);

  return project;
}

static void
load_data (TailorSession *self, const TailorProject *project, GVariantDict *state)
{
  const TailorDataset *first = project->datasets->len > 0 ? project->datasets->pdata[0] : NULL;
  g_autoptr (GVariant) excluded =
      g_variant_dict_lookup_value (state, "excluded", G_VARIANT_TYPE ("au"));
  gboolean has_dataset = TRUE;
  gboolean simulated = FALSE;
  guint32 whole;

  g_variant_dict_lookup (state, "has-dataset", "b", &has_dataset);
  g_variant_dict_lookup (state, "simulated", "b", &simulated);

  has_dataset = has_dataset && first != NULL && first->kind == TAILOR_DATASET_RESPONSES;
  tailor_session_set_dataset (self, has_dataset ? first : NULL);
  tailor_session_set_simulated (self, simulated);

  if (excluded != NULL && g_variant_dict_lookup (state, "whole", "u", &whole)
      && whole < project->datasets->len)
    {
      gsize n_items;
      const guint32 *items = g_variant_get_fixed_array (excluded, &n_items, sizeof *items);

      tailor_session_restore_exclusions (self, project->datasets->pdata[whole], items, n_items);
    }
}

/* @stored (nullable) has the settings of each job. */
static void
load_settings (TailorAnalysis *analysis, GVariant *stored)
{
  for (const TailorJobClass *const *job = tailor_job_list (); *job != NULL; job++)
    {
      g_autoptr (TailorSettings) settings = NULL;
      g_autoptr (GVariant) values = NULL;

      if (tailor_analysis_find_settings (analysis, *job) == NULL)
        continue;

      settings = tailor_job_new_settings (*job);
      values = stored != NULL ? g_variant_lookup_value (stored, (*job)->name, NULL) : NULL;
      if (values != NULL)
        tailor_settings_load_variant (settings, values, NULL);
      tailor_analysis_adopt_settings (analysis, *job, settings);
    }
}

/* Returns: (nullable): the page that is set to one of the jobs of @analysis, whatever its name: the
 * command line names a page after its job. */
static const TailorProjectPage *
find_stored_page (const TailorProject *project, TailorAnalysis *analysis)
{
  for (guint i = 0; i < project->pages->len; i++)
    {
      const TailorProjectPage *page = project->pages->pdata[i];
      const TailorJobClass *job = page->draft != NULL ? page->draft->job : NULL;

      /* A result may be of another job than its page is set to. */
      if (page->result != NULL)
        job = page->result->job;
      if (tailor_analysis_find_settings (analysis, job) != NULL)
        return page;
    }

  return NULL;
}

static void
load_inputs (TailorAnalysis *analysis, const TailorRequest *draft, GVariantDict *state)
{
  guint32 first = 0;

  g_variant_dict_lookup (state, "first-slot", "u", &first);
  for (guint32 slot = 0; slot < TAILOR_ANALYSIS_MAX_INPUTS; slot++)
    tailor_analysis_set_input (
        analysis, slot, slot >= first ? tailor_request_get_input (draft, slot - first) : NULL);
}

static void
load_analysis (TailorSession *self,
               TailorAnalysis *analysis,
               const TailorProject *project,
               GVariant *settings)
{
  static const TailorProjectPage blank = { NULL };
  const TailorAnalysisSpec *spec = tailor_analysis_get_spec (analysis);
  const TailorProjectPage *found = find_stored_page (project, analysis);
  const TailorProjectPage *stored = found != NULL ? found : &blank;
  g_autoptr (GVariantDict) state = g_variant_dict_new (stored->state);
  gboolean behind = FALSE;
  double seconds = 0;

  g_variant_dict_lookup (state, "behind", "b", &behind);
  g_variant_dict_lookup (state, "seconds", "d", &seconds);

  if (spec->start_over != NULL && stored->draft != NULL)
    load_inputs (analysis, stored->draft, state);
  else if (spec->start_over != NULL)
    spec->start_over (analysis, tailor_session_get_dataset (self));

  load_settings (analysis, settings);
  if (stored->draft != NULL && tailor_analysis_find_settings (analysis, stored->draft->job) != NULL)
    tailor_analysis_adopt_settings (analysis, stored->draft->job, stored->draft->settings);

  tailor_analysis_restore (analysis, stored->result, stored->origin,
                           seconds > 0 ? MIN (seconds, G_MAXINT) : 0);
  if (behind)
    tailor_analysis_settings_changed (analysis);
}

static GVariantDict *
open_session_state (const TailorProject *project)
{
  const TailorProjectPage *page = tailor_project_find_page (project, SESSION_PAGE);

  return g_variant_dict_new (page != NULL ? page->state : NULL);
}

void
tailor_session_load_project (TailorSession *self, const TailorProject *project)
{
  const GPtrArray *analyses = tailor_session_get_analyses (self);
  g_autoptr (GVariantDict) state = open_session_state (project);
  g_autoptr (GVariant) settings =
      g_variant_dict_lookup_value (state, "settings", G_VARIANT_TYPE_VARDICT);
  guint32 round = G_MAXUINT32;
  guint32 selection = TAILOR_SELECTION_NONE;
  guint32 selected = 0;

  g_variant_dict_lookup (state, "round", "u", &round);
  g_variant_dict_lookup (state, "selection", "(uu)", &selection, &selected);

  tailor_session_freeze (self);
  load_data (self, project, state);
  /* Stored analyses come last, so that what they share with a blank partner is theirs. */
  for (gboolean stored = FALSE; stored <= TRUE; stored++)
    for (guint i = 0; i < analyses->len; i++)
      if ((find_stored_page (project, analyses->pdata[i]) != NULL) == stored)
        load_analysis (self, analyses->pdata[i], project, settings);
  tailor_playback_seek (tailor_session_get_playback (self), round);
  tailor_session_select (
      self, selection <= TAILOR_SELECTION_ITEM ? selection : TAILOR_SELECTION_NONE, selected);
  tailor_session_thaw (self);
}

GVariant *
tailor_project_dup_view (const TailorProject *project)
{
  g_autoptr (GVariantDict) state = open_session_state (project);

  return g_variant_dict_lookup_value (state, "view", G_VARIANT_TYPE_VARDICT);
}

void
tailor_project_guard_sources (const TailorProject *project, TailorFileGuard *guard)
{
  for (guint i = 0; i < project->datasets->len; i++)
    tailor_file_guard_add_dataset (guard, project->datasets->pdata[i]);

  for (guint i = 0; i < project->pages->len; i++)
    {
      const TailorProjectPage *page = project->pages->pdata[i];

      if (page->draft != NULL)
        tailor_file_guard_add_settings (guard, page->draft->settings, TAILOR_FILE_READ);
      if (page->origin != NULL)
        tailor_file_guard_add_settings (guard, page->origin->settings, TAILOR_FILE_READ);
    }
}
