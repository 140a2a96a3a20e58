#include "project/tailor-stored-work.h"

#include <glib/gi18n.h>

#include "io/sitting/tailor-sitting-file.h"
#include "project/tailor-project-file.h"
#include "project/tailor-project.h"

static gboolean
may_replace (const TailorProject *project, const TailorJobClass *job, const TailorResult *result)
{
  const TailorResult *stored;

  if (project->pages->len != 1)
    return FALSE;

  stored = ((const TailorProjectPage *) project->pages->pdata[0])->result;
  if (stored == NULL)
    return TRUE;
  if (stored->detail == NULL || stored->job->detail->includes == NULL)
    return result == NULL || !result->partial || stored->partial;
  if (job->detail != stored->job->detail)
    return FALSE;

  return result == NULL || job->detail->includes (result->detail, stored->detail);
}

gboolean
tailor_stored_work_check (GFile *file,
                          const TailorJobClass *job,
                          const TailorResult *result,
                          GError **error)
{
  g_autoptr (TailorProject) project = NULL;
  g_autofree char *name = NULL;

  if (tailor_sitting_file_matches (g_file_peek_path (file)))
    {
      name = g_file_get_parse_name (file);
      g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_INPUT,
                   _ ("“%s” is a sitting, whose answers would be lost, so it is not written over. "
                      "Choose another name."),
                   name);
      return FALSE;
    }
  if (!tailor_project_file_is_signed (file))
    return TRUE;

  /* A project that cannot be opened, perhaps of a newer version, may hold anything. */
  project = job != NULL ? tailor_project_load (file, NULL, NULL) : NULL;
  if (project != NULL && may_replace (project, job, result))
    return TRUE;

  name = g_file_get_parse_name (file);
  g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_INPUT,
               _ ("The project “%s” holds work that would be lost, so it is not written over. "
                  "Choose another name, or overwrite it."),
               name);
  tailor_error_offer (error, "overwrite", NULL);

  return FALSE;
}
