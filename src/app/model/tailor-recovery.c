#include "app/model/tailor-recovery.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sys/file.h>

#define LOCK_SUFFIX ".lock"
#define MAX_NAME_LENGTH 1024

struct _TailorRecovery
{
  GFile *file;
  char *name;
  char *lock_path;
  int lock;
  gboolean own;
};

/* The folder is called after the first kind of work that it held, which may still lie there. */
static char *
get_folder (void)
{
  return g_build_filename (g_get_user_state_dir (), "tailor", "studies", NULL);
}

/* Returns NULL, with errno set, if the lock of the file called @file_name cannot be had. */
static TailorRecovery *
acquire (const char *folder, const char *file_name)
{
  g_autofree char *path = g_build_filename (folder, file_name, NULL);
  g_autofree char *lock_path = g_strconcat (path, LOCK_SUFFIX, NULL);
  const int lock = open (lock_path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  char name[MAX_NAME_LENGTH];
  gssize length;
  TailorRecovery *self;

  if (lock < 0)
    return NULL;
  if (flock (lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    {
      close (lock);
      return NULL;
    }

  length = read (lock, name, sizeof name);
  self = g_atomic_rc_box_new0 (TailorRecovery);
  self->file = g_file_new_for_path (path);
  self->name = length > 0 ? g_utf8_make_valid (name, length) : g_strdup ("");
  self->lock_path = g_steal_pointer (&lock_path);
  self->lock = lock;

  return self;
}

/* Files are named after the time, so that they sort by age. */
TailorRecovery *
tailor_recovery_write (const TailorSnapshot *snapshot, GCancellable *cancellable, GError **error)
{
  g_autofree char *folder = get_folder ();
  g_autofree char *unique = g_uuid_string_random ();
  g_autofree char *file_name =
      g_strdup_printf ("%" G_GINT64_FORMAT "-%s" TAILOR_PROJECT_SUFFIX, g_get_real_time (), unique);
  const char *name = snapshot->name != NULL ? snapshot->name : "";
  g_autoptr (TailorRecovery) self = NULL;

  if (g_mkdir_with_parents (folder, 0700) == 0)
    self = acquire (folder, file_name);
  if (self != NULL)
    self->own = TRUE;
  if (self == NULL || write (self->lock, name, strlen (name)) < 0)
    {
      const int code = errno;

      g_set_error (error, G_IO_ERROR, g_io_error_from_errno (code),
                   _ ("Could not write in “%s”: %s."), folder, g_strerror (code));
      return NULL;
    }

  if (!tailor_project_save (snapshot->project, self->file, cancellable, error))
    return NULL;

  return g_steal_pointer (&self);
}

TailorRecovery *
tailor_recovery_find (void)
{
  g_autofree char *folder = get_folder ();
  g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);
  g_autofree char *oldest = NULL;
  TailorRecovery *found = NULL;
  const char *file_name;

  while (listing != NULL && (file_name = g_dir_read_name (listing)) != NULL)
    {
      TailorRecovery *older;

      if (!g_str_has_suffix (file_name, TAILOR_PROJECT_SUFFIX)
          || (oldest != NULL && strcmp (file_name, oldest) > 0))
        continue;

      older = acquire (folder, file_name);
      if (older == NULL)
        continue;

      /* Its owner may have removed it since the folder was listed. */
      if (!g_file_query_exists (older->file, NULL))
        {
          older->own = TRUE;
          tailor_recovery_unref (older);
          continue;
        }

      g_clear_pointer (&found, tailor_recovery_unref);
      g_free (oldest);
      found = older;
      oldest = g_strdup (file_name);
    }

  return found;
}

TailorRecovery *
tailor_recovery_ref (TailorRecovery *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
recovery_clear (gpointer data)
{
  TailorRecovery *self = data;

  if (self->own)
    {
      g_file_delete (self->file, NULL, NULL);
      g_unlink (self->lock_path);
    }

  close (self->lock);
  g_free (self->lock_path);
  g_free (self->name);
  g_object_unref (self->file);
}

void
tailor_recovery_unref (TailorRecovery *self)
{
  g_atomic_rc_box_release_full (self, recovery_clear);
}

void
tailor_recovery_adopt (TailorRecovery *self)
{
  self->own = TRUE;
}

GFile *
tailor_recovery_get_file (TailorRecovery *self)
{
  return self->file;
}

const char *
tailor_recovery_get_name (TailorRecovery *self)
{
  return self->name;
}
