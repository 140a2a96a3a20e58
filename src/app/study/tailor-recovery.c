#include "app/study/tailor-recovery.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sys/file.h>

#define LOCK_SUFFIX ".lock"

struct _TailorRecovery
{
  GFile *file;
  char *lock_path;
  int lock;
  gboolean own;
};

static char *
get_folder (void)
{
  return g_build_filename (g_get_user_state_dir (), "tailor", "studies", NULL);
}

/* Returns NULL, with errno set, if the lock of the file called @name cannot be had. */
static TailorRecovery *
acquire (const char *folder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  g_autofree char *lock_path = g_strconcat (path, LOCK_SUFFIX, NULL);
  const int lock = open (lock_path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  TailorRecovery *self;

  if (lock < 0)
    return NULL;
  if (flock (lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    {
      close (lock);
      return NULL;
    }

  self = g_atomic_rc_box_new (TailorRecovery);
  *self = (TailorRecovery){ g_file_new_for_path (path), g_steal_pointer (&lock_path), lock };

  return self;
}

TailorRecovery *
tailor_recovery_new (GError **error)
{
  g_autofree char *folder = get_folder ();
  g_autofree char *unique = g_uuid_string_random ();
  g_autofree char *name = g_strconcat (unique, TAILOR_PROJECT_SUFFIX, NULL);
  TailorRecovery *self = g_mkdir_with_parents (folder, 0700) == 0 ? acquire (folder, name) : NULL;
  const int code = errno;

  if (self != NULL)
    self->own = TRUE;
  else
    g_set_error (error, G_IO_ERROR, g_io_error_from_errno (code),
                 _ ("Could not write in “%s”: %s."), folder, g_strerror (code));

  return self;
}

TailorRecovery *
tailor_recovery_find (void)
{
  g_autofree char *folder = get_folder ();
  g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);
  TailorRecovery *found = NULL;
  const char *name;

  while (found == NULL && listing != NULL && (name = g_dir_read_name (listing)) != NULL)
    if (g_str_has_suffix (name, TAILOR_PROJECT_SUFFIX))
      found = acquire (folder, name);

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
