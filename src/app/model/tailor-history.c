#include "app/model/tailor-history.h"

void
tailor_history_init (TailorHistory *self, TailorSession *session)
{
  *self = (TailorHistory){
    .session = session,
    .revisions = g_hash_table_new_full (NULL, NULL, NULL, g_free),
  };
}

void
tailor_history_clear (TailorHistory *self)
{
  g_clear_pointer (&self->revisions, g_hash_table_unref);
  g_clear_pointer (&self->previous, tailor_snapshot_unref);
  g_clear_object (&self->file);
}

void
tailor_history_note_work (TailorHistory *self, TailorAnalysis *analysis)
{
  self->revision++;
  if (tailor_analysis_holds_work (analysis))
    g_hash_table_insert (self->revisions, analysis,
                         g_memdup2 (&self->revision, sizeof self->revision));
  else
    g_hash_table_remove (self->revisions, analysis);
}

void
tailor_history_note_edit (TailorHistory *self)
{
  self->edited_revision = ++self->revision;
}

void
tailor_history_note_opened (TailorHistory *self, const TailorSnapshot *source)
{
  self->opened_revision = ++self->revision;
  g_clear_object (&self->file);
  if (source == NULL)
    return;

  g_set_object (&self->file, source->file);
  self->stamp = source->stamp;
}

void
tailor_history_note_clean (TailorHistory *self)
{
  self->saved_revision = self->revision;
}

void
tailor_history_note_unsaved (TailorHistory *self)
{
  const GPtrArray *analyses = tailor_session_get_analyses (self->session);

  tailor_history_note_edit (self);
  for (guint i = 0; i < analyses->len; i++)
    tailor_history_note_work (self, analyses->pdata[i]);
}

void
tailor_history_note_saved (TailorHistory *self,
                           const TailorSnapshot *snapshot,
                           guint64 revision,
                           GFile *file,
                           const TailorFileStamp *stamp)
{
  TailorSnapshot *previous = self->previous;

  if (snapshot == previous)
    {
      g_set_object (&previous->file, file);
      previous->stamp = *stamp;
      self->previous_unsaved = FALSE;
      self->previous_is_only_copy = FALSE;
      return;
    }

  /* The previous work has lost its place in that file. */
  if (previous != NULL && previous->file != NULL && g_file_equal (previous->file, file))
    {
      g_clear_object (&previous->file);
      self->previous_unsaved = TRUE;
    }

  if (revision < self->opened_revision)
    return;

  self->saved_revision = MAX (self->saved_revision, revision);
  g_set_object (&self->file, file);
  self->stamp = *stamp;
}

static gboolean
is_in_scope (TailorAnalysis *candidate, TailorScope scope, TailorAnalysis *analysis)
{
  switch (scope)
    {
    case TAILOR_SCOPE_NOTHING:
      return FALSE;
    case TAILOR_SCOPE_ANALYSIS:
      return candidate == analysis;
    case TAILOR_SCOPE_EVERYTHING:
      return TRUE;
    default:
      return !tailor_analysis_has_flag (candidate, TAILOR_ANALYSIS_OUTLASTS_DATA);
    }
}

gboolean
tailor_history_would_lose (const TailorHistory *self, TailorScope scope, TailorAnalysis *analysis)
{
  const GPtrArray *analyses = tailor_session_get_analyses (self->session);

  for (guint i = 0; i < analyses->len; i++)
    {
      const guint64 *revision = g_hash_table_lookup (self->revisions, analyses->pdata[i]);

      if (revision != NULL && *revision > self->saved_revision
          && is_in_scope (analyses->pdata[i], scope, analysis))
        return TRUE;
    }

  return scope >= TAILOR_SCOPE_DATA && self->edited_revision > self->saved_revision;
}

void
tailor_history_set_aside (TailorHistory *self,
                          TailorSnapshot *snapshot,
                          TailorScope scope,
                          TailorAnalysis *analysis)
{
  g_set_object (&snapshot->file, self->file);
  snapshot->stamp = self->stamp;

  g_clear_pointer (&self->previous, tailor_snapshot_unref);
  self->previous = snapshot;
  self->previous_unsaved = tailor_history_would_lose (self, TAILOR_SCOPE_EVERYTHING, NULL);
  self->previous_is_only_copy = tailor_history_would_lose (self, scope, analysis);
}
