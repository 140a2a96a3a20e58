#include "io/tailor-file-guard.h"

#include <glib/gi18n.h>
#include <stdint.h>
#include <sys/stat.h>

#include "io/tailor-file.h"

struct _TailorFileGuard
{
  GPtrArray *inputs; /* Both of paths. */
  GPtrArray *outputs;
};

/* Returns: (transfer full) (nullable): a text that is the same for all paths to one file. A file
 * that exists is known by its device and inode, and one that does not by those of its folder and by
 * its name. Whatever is not a regular file has none. */
static char *
identify (const char *path)
{
  g_autofree char *name = NULL;
  struct stat status;

  if (stat (path, &status) != 0)
    {
      g_autofree char *target = tailor_path_follow_links (path);
      g_autofree char *folder = g_path_get_dirname (target);

      if (stat (folder, &status) != 0)
        return NULL;
      name = g_path_get_basename (target);
    }
  else if (!S_ISREG (status.st_mode))
    return NULL;

  return g_strdup_printf ("%ju/%ju/%s", (uintmax_t) status.st_dev, (uintmax_t) status.st_ino,
                          name != NULL ? name : "");
}

gboolean
tailor_paths_are_same_file (const char *a, const char *b)
{
  g_autofree char *of_a = identify (a);
  g_autofree char *of_b = identify (b);

  return of_a != NULL && g_strcmp0 (of_a, of_b) == 0;
}

static gboolean
holds_file (GPtrArray *paths, const char *path)
{
  return g_ptr_array_find_with_equal_func (paths, path, (GEqualFunc) tailor_paths_are_same_file,
                                           NULL);
}

TailorFileGuard *
tailor_file_guard_new (void)
{
  TailorFileGuard *self = g_new (TailorFileGuard, 1);

  self->inputs = g_ptr_array_new_with_free_func (g_free);
  self->outputs = g_ptr_array_new_with_free_func (g_free);

  return self;
}

void
tailor_file_guard_free (TailorFileGuard *self)
{
  g_ptr_array_unref (self->inputs);
  g_ptr_array_unref (self->outputs);
  g_free (self);
}

/* Returns: (transfer none) (nullable): the path in setting @index, if it names a file for @use. */
static const char *
get_path (const TailorSettings *settings, gsize index, TailorFileUse use)
{
  const TailorSettingSpec *spec = tailor_settings_get_spec (settings, index, NULL);

  return spec->kind == TAILOR_SETTING_FILE && spec->file_use == use
             ? tailor_settings_get_text (settings, spec->name)
             : NULL;
}

void
tailor_file_guard_add_input (TailorFileGuard *self, const char *path)
{
  if (path != NULL)
    g_ptr_array_add (self->inputs, g_strdup (path));
}

void
tailor_file_guard_add_settings (TailorFileGuard *self,
                                const TailorSettings *settings,
                                TailorFileUse use)
{
  for (gsize i = 0; settings != NULL && i < tailor_settings_get_n_specs (settings); i++)
    tailor_file_guard_add_input (self, get_path (settings, i, use));
}

void
tailor_file_guard_add_dataset (TailorFileGuard *self, const TailorDataset *dataset)
{
  if (dataset == NULL)
    return;

  tailor_file_guard_add_input (self, dataset->path);
  tailor_file_guard_add_settings (self, dataset->import, TAILOR_FILE_READ);
}

gboolean
tailor_file_guard_add_output (TailorFileGuard *self, const char *path, GError **error)
{
  g_autofree char *name = NULL;

  if (path == NULL)
    return TRUE;

  name = g_filename_display_name (path);
  if (holds_file (self->inputs, path))
    {
      g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
                   _ ("“%s” is one of the files that are read, so it is not written over. Choose "
                      "another name."),
                   name);
      return FALSE;
    }
  if (holds_file (self->outputs, path))
    {
      g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
                   _ ("“%s” is named for two outputs, and one would replace the other. Give each "
                      "its own name."),
                   name);
      return FALSE;
    }

  g_ptr_array_add (self->outputs, g_strdup (path));

  return TRUE;
}

gboolean
tailor_file_guard_add_outputs (TailorFileGuard *self,
                               const TailorSettings *settings,
                               GError **error)
{
  for (gsize i = 0; i < tailor_settings_get_n_specs (settings); i++)
    if (!tailor_file_guard_add_output (self, get_path (settings, i, TAILOR_FILE_WRITTEN), error))
      return FALSE;

  return TRUE;
}
