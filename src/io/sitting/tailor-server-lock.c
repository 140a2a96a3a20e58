#include "io/sitting/tailor-server-lock.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* A server locks the first byte, which SQLite never does. The lock belongs to its descriptor, so it
 * holds against the same process too, and ends with a kill. */
static const struct flock locked = { .l_type = F_WRLCK, .l_whence = SEEK_SET, .l_len = 1 };
static const struct flock unlocked = { .l_type = F_UNLCK, .l_whence = SEEK_SET, .l_len = 1 };

static GMutex mutex;
static guint n_open_sittings;
static GSList *spares; /* Descriptors that hold no lock, and wait to be closed. */

void
tailor_server_lock_enter (void)
{
  g_mutex_lock (&mutex);
  n_open_sittings++;
  g_mutex_unlock (&mutex);
}

void
tailor_server_lock_leave (void)
{
  g_mutex_lock (&mutex);
  n_open_sittings--;
  for (; n_open_sittings == 0 && spares != NULL; spares = g_slist_delete_link (spares, spares))
    close (GPOINTER_TO_INT (spares->data));
  g_mutex_unlock (&mutex);
}

int
tailor_server_lock_take (const char *path)
{
  /* The file will hold the keys and the examinees' names, so it is its owner's alone. */
  const int lock = open (path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  int reason;

  if (lock < 0 || fcntl (lock, F_OFD_SETLK, &locked) == 0)
    return lock;

  reason = errno;
  tailor_server_lock_release (lock);
  errno = reason;

  return -1;
}

void
tailor_server_lock_release (int lock)
{
  fcntl (lock, F_OFD_SETLK, &unlocked);
  g_mutex_lock (&mutex);
  spares = g_slist_prepend (spares, GINT_TO_POINTER (lock));
  g_mutex_unlock (&mutex);
}

/* Returns a spare descriptor of @path, or -1. One is reused, since a window that serves a sitting
 * looks at it again and again. */
static int
get_spare (const char *path)
{
  struct stat wanted, found;
  int descriptor;

  if (stat (path, &wanted) != 0)
    return -1;

  for (const GSList *spare = spares; spare != NULL; spare = spare->next)
    if (fstat (GPOINTER_TO_INT (spare->data), &found) == 0 && found.st_dev == wanted.st_dev
        && found.st_ino == wanted.st_ino)
      return GPOINTER_TO_INT (spare->data);

  descriptor = open (path, O_RDONLY | O_CLOEXEC);
  if (descriptor >= 0)
    spares = g_slist_prepend (spares, GINT_TO_POINTER (descriptor));

  return descriptor;
}

gboolean
tailor_server_lock_is_taken (const char *path)
{
  struct flock obstacle = locked;
  int descriptor;

  g_mutex_lock (&mutex);
  descriptor = get_spare (path);
  g_mutex_unlock (&mutex);

  return descriptor >= 0 && fcntl (descriptor, F_OFD_GETLK, &obstacle) == 0
         && obstacle.l_type != F_UNLCK;
}
