/* Between what a window shows and a TailorProject. */

#include "app/tailor-window-private.h"

#include <glib/gi18n.h>

#include "commands/run/tailor-run.h"

/* The project's page for what the session holds. The session's dataset is the project's first. */
#define SESSION_PAGE "window"

struct _TailorShelvedWork
{
  TailorProject *project;
  GFile *file; /* (nullable) */
  gboolean dirty;
};

/* Those of every job, since a page may switch between two. */
static GVariant *
save_settings (TailorSession *session)
{
  g_auto (GVariantDict) jobs = G_VARIANT_DICT_INIT (NULL);

  for (const TailorJobClass *const *job = tailor_job_list (); *job != NULL; job++)
    g_variant_dict_insert_value (
        &jobs, (*job)->name,
        tailor_settings_to_variant (tailor_session_get_settings (session, *job)));

  return g_variant_dict_end (&jobs);
}

static void
load_settings (TailorSession *session, GVariantDict *state)
{
  g_autoptr (GVariant) jobs =
      g_variant_dict_lookup_value (state, "settings", G_VARIANT_TYPE_VARDICT);

  for (const TailorJobClass *const *job = tailor_job_list (); *job != NULL; job++)
    {
      g_autoptr (TailorSettings) settings = tailor_job_new_settings (*job);
      g_autoptr (GVariant) values =
          jobs != NULL ? g_variant_lookup_value (jobs, (*job)->name, NULL) : NULL;

      if (values != NULL)
        tailor_settings_load_variant (settings, values, NULL);
      tailor_session_adopt_settings (session, *job, settings);
    }
}

static GVariant *
save_session (TailorWindow *self)
{
  g_auto (GVariantDict) state = G_VARIANT_DICT_INIT (NULL);
  gsize selected;
  const TailorSelectionKind selection = tailor_session_get_selection (self->session, &selected);

  g_variant_dict_insert (&state, "has-dataset", "b",
                         tailor_session_get_dataset (self->session) != NULL);
  g_variant_dict_insert (&state, "simulated", "b",
                         tailor_session_get_examinees (self->session) == NULL);
  g_variant_dict_insert_value (&state, "settings", save_settings (self->session));
  g_variant_dict_insert (&state, "page", "s", adw_view_stack_get_visible_child_name (self->views));
  g_variant_dict_insert (&state, "round", "u", (guint32) tailor_session_get_round (self->session));
  g_variant_dict_insert (&state, "selection", "(uu)", selection, (guint32) selected);

  return g_variant_dict_end (&state);
}

static void
gather_page (TailorProject *project, TailorPage *page)
{
  const TailorPageClass *klass = TAILOR_PAGE_GET_CLASS (page);
  g_autoptr (TailorRequest) draft =
      klass->follows == NULL ? tailor_request_new (tailor_page_get_job (page)) : NULL;
  GVariant *own_state = klass->save_state != NULL ? klass->save_state (page, draft) : NULL;
  g_auto (GVariantDict) state = G_VARIANT_DICT_INIT (NULL);

  if (own_state != NULL)
    g_variant_dict_insert_value (&state, "page", own_state);

  if (draft == NULL)
    {
      tailor_project_add_page (project, klass->name, NULL, NULL, NULL, g_variant_dict_end (&state));
      return;
    }

  g_variant_dict_insert (&state, "behind", "b", tailor_page_is_behind (page));
  tailor_settings_merge (draft->settings, tailor_page_get_settings (page));
  tailor_project_add_page (project, klass->name, draft, tailor_page_get_origin (page),
                           tailor_page_get_result (page), g_variant_dict_end (&state));
}

TailorProject *
tailor_window_gather_project (TailorWindow *self)
{
  TailorProject *project = tailor_project_new ();

  if (tailor_session_get_dataset (self->session) != NULL)
    tailor_project_add_dataset (project, tailor_session_get_dataset (self->session));
  tailor_project_add_page (project, SESSION_PAGE, NULL, NULL, NULL, save_session (self));
  for (guint i = 0; i < self->pages->len; i++)
    gather_page (project, self->pages->pdata[i]);

  return project;
}

/* The command line names a page after its job. */
static const TailorProjectPage *
find_stored_page (const TailorProject *project, TailorPage *page)
{
  const TailorProjectPage *stored =
      tailor_project_find_page (project, TAILOR_PAGE_GET_CLASS (page)->name);

  if (stored != NULL || TAILOR_PAGE_GET_CLASS (page)->follows != NULL)
    return stored;

  return tailor_project_find_result (project, tailor_page_get_job (page));
}

/* Returns whether the page now has a result of its own. */
static gboolean
apply_page (const TailorProject *project, TailorPage *page)
{
  static const TailorProjectPage blank = { NULL };
  const TailorPageClass *klass = TAILOR_PAGE_GET_CLASS (page);
  const TailorProjectPage *found = find_stored_page (project, page);
  const TailorProjectPage *stored = found != NULL ? found : &blank;
  g_autoptr (GVariantDict) state = g_variant_dict_new (stored->state);
  g_autoptr (GVariant) own_state = g_variant_dict_lookup_value (state, "page", NULL);
  TailorSession *session = tailor_page_get_session (page);
  gboolean behind;

  if (own_state != NULL && klass->load_state != NULL)
    klass->load_state (page, own_state, stored->draft);
  if (stored->draft != NULL)
    tailor_session_adopt_settings (session, stored->draft->job, stored->draft->settings);
  if (klass->follows == NULL)
    tailor_page_restore (page, stored->result, stored->origin);
  if (g_variant_dict_lookup (state, "behind", "b", &behind) && behind)
    tailor_session_settings_changed (session, tailor_page_get_job (page));

  return stored->result != NULL;
}

static void
apply_dataset (TailorWindow *self, const TailorProject *project, GVariantDict *state)
{
  const TailorDataset *first = project->datasets->len > 0 ? project->datasets->pdata[0] : NULL;
  gboolean has_dataset = TRUE;
  gboolean simulated = FALSE;

  g_variant_dict_lookup (state, "has-dataset", "b", &has_dataset);
  g_variant_dict_lookup (state, "simulated", "b", &simulated);

  has_dataset = has_dataset && first != NULL && first->kind == TAILOR_DATASET_RESPONSES;
  tailor_session_set_dataset (self->session, has_dataset ? first : NULL);
  tailor_session_set_simulated (self->session, simulated);
}

static void
apply_view (TailorWindow *self, GVariantDict *state, const char *page)
{
  const TailorResult *result = tailor_session_get_result (self->session, "run");
  const TailorRun *run = result != NULL ? tailor_result_get_run (result) : NULL;
  guint32 round = G_MAXUINT32;
  guint32 selection, selected;
  const char *stored_page;

  g_variant_dict_lookup (state, "round", "u", &round);
  if (run != NULL)
    tailor_session_set_round (self->session, MIN (round, tailor_log_get_n_rounds (run->log)));

  if (g_variant_dict_lookup (state, "selection", "(uu)", &selection, &selected)
      && selection <= TAILOR_SELECTION_ITEM)
    tailor_session_select (self->session, selection, selected);

  if (g_variant_dict_lookup (state, "page", "&s", &stored_page)
      && tailor_window_get_page (self, stored_page) != NULL)
    page = stored_page;
  tailor_window_show_page (self, page);
}

void
tailor_window_apply_project (TailorWindow *self, const TailorProject *project)
{
  const TailorProjectPage *session = tailor_project_find_page (project, SESSION_PAGE);
  g_autoptr (GVariantDict) state = g_variant_dict_new (session != NULL ? session->state : NULL);
  const char *page_with_result = "run";

  apply_dataset (self, project, state);
  load_settings (self->session, state);
  for (guint i = 0; i < self->pages->len; i++)
    if (apply_page (project, self->pages->pdata[i]))
      page_with_result = TAILOR_PAGE_GET_CLASS (self->pages->pdata[i])->name;
  apply_view (self, state, page_with_result);
}

void
tailor_shelved_work_free (TailorShelvedWork *self)
{
  tailor_project_free (self->project);
  g_clear_object (&self->file);
  g_free (self);
}

static void
shelve (TailorWindow *self)
{
  g_clear_pointer (&self->previous, tailor_shelved_work_free);
  self->previous = g_new (TailorShelvedWork, 1);
  *self->previous = (TailorShelvedWork){ tailor_window_gather_project (self), NULL,
                                         tailor_session_is_dirty (self->session) };
  g_set_object (&self->previous->file, self->project_file);
}

gboolean
tailor_window_has_unsaved_previous (TailorWindow *self)
{
  return self->previous != NULL && self->previous->dirty;
}

/* What comes back with merely opening a file must not push unsaved work off the shelf. */
static gboolean
is_worth_shelving (TailorWindow *self)
{
  for (guint i = 0; i < self->pages->len; i++)
    if (self->pages->pdata[i] != tailor_window_get_page (self, "data")
        && tailor_page_get_result (self->pages->pdata[i]) != NULL)
      return TRUE;

  return !tailor_window_has_unsaved_previous (self)
         && (self->project_file != NULL || tailor_session_get_dataset (self->session) != NULL);
}

void
tailor_window_offer_undo (TailorWindow *self, const char *news)
{
  tailor_window_toast (self, news);
  if (!is_worth_shelving (self))
    return;

  shelve (self);
  adw_toast_set_button_label (self->toast, _ ("_Undo"));
  adw_toast_set_action_name (self->toast, "win.undo");
}

void
tailor_window_leave_project (TailorWindow *self)
{
  g_clear_object (&self->project_file);
  self->saving_current = FALSE;
}

void
tailor_window_undo (TailorWindow *self)
{
  TailorShelvedWork *previous = g_steal_pointer (&self->previous);

  shelve (self);
  tailor_window_leave_project (self);
  tailor_window_apply_project (self, previous->project);
  self->project_file = g_steal_pointer (&previous->file);
  tailor_session_set_dirty (self->session, previous->dirty);
  tailor_shelved_work_free (previous);
  tailor_window_update (self);
}
