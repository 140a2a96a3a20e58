/* g_file_replace() is not enough here: it writes a new file in place, and truncates an old one that
 * has hard links or lies in a read-only folder, so a failure there leaves half a file. */

#include "io/tailor-file.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <gio/gunixoutputstream.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <unistd.h>

#define MAX_LINKS 40

typedef struct
{
  TailorWriteFunc func;
  gconstpointer data;
  GCancellable *cancellable;
} Content;

/* Passes on the success of a system call, or its errno. */
static gboolean
check (gboolean success, GError **error)
{
  const int code = errno;

  if (!success)
    g_set_error (error, G_IO_ERROR, g_io_error_from_errno (code), "%s.", g_strerror (code));

  return success;
}

static gboolean
write_content (int fd, const Content *content, GError **error)
{
  g_autoptr (GOutputStream) stream = g_unix_output_stream_new (fd, FALSE);
  g_autoptr (GOutputStream) buffered = g_buffered_output_stream_new_sized (stream, 1 << 16);
  gboolean is_written;

  /* A figure that is slow to paint finds the cancellable there. */
  if (content->cancellable != NULL)
    g_cancellable_push_current (content->cancellable);
  is_written = content->func (buffered, content->data, content->cancellable, error);
  if (content->cancellable != NULL)
    g_cancellable_pop_current (content->cancellable);

  return is_written && !g_cancellable_set_error_if_cancelled (content->cancellable, error)
         && g_output_stream_close (buffered, content->cancellable, error);
}

char *
tailor_path_follow_links (const char *path)
{
  char *target = g_strdup (path);

  for (guint i = 0; i < MAX_LINKS; i++)
    {
      g_autofree char *link = g_file_read_link (target, NULL);
      g_autofree char *folder = g_path_get_dirname (target);

      if (link == NULL)
        break;
      g_free (target);
      target = g_path_is_absolute (link) ? g_strdup (link) : g_build_filename (folder, link, NULL);
    }

  return target;
}

GInputStream *
tailor_file_open (GFile *file, GCancellable *cancellable, GError **error)
{
  if (g_strcmp0 (g_file_peek_path (file), TAILOR_STANDARD_INPUT) != 0)
    return (GInputStream *) g_file_read (file, cancellable, error);

  /* A socket, or a file that another user opened, cannot be opened again by its path. A key is read
   * once for each sheet of a workbook, so the input is rewound where that is possible. */
  lseek (STDIN_FILENO, 0, SEEK_SET);

  return g_unix_input_stream_new (STDIN_FILENO, FALSE);
}

/* The group and then the owner are kept where the user may set them. */
static void
copy_access (int fd, const struct stat *old)
{
  const gboolean same_group =
      fchown (fd, old->st_uid, old->st_gid) == 0 || fchown (fd, -1, old->st_gid) == 0;

  fchmod (fd, old->st_mode & (same_group ? 0777 : 0707));
}

static gboolean
name_draft (int fd, const char *draft, GError **error)
{
  g_autofree char *self = g_strdup_printf ("/proc/self/fd/%d", fd);

  return check (linkat (AT_FDCWD, self, AT_FDCWD, draft, AT_SYMLINK_FOLLOW) == 0, error);
}

/* Makes a new name in @folder last through a power cut. The file is in place by now, so a file
 * system that cannot do this is no reason to fail. */
static void
sync_folder (const char *folder)
{
  const int fd = open (folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

  if (fd < 0)
    return;

  fsync (fd);
  close (fd);
}

/* Writes a draft beside @path and renames it. Where the file system allows, the draft has no name
 * until it is whole, so that even a killed process leaves nothing behind. */
static gboolean
replace (const char *path, const struct stat *old, const Content *content, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *unique = g_uuid_string_random ();
  g_autofree char *draft = g_strconcat (folder, "/.tailor-", unique, NULL);
  const int mode = old != NULL ? 0600 : 0666;
  int fd = open (folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
  const gboolean unnamed = fd >= 0;
  gboolean done;

  if (!unnamed)
    fd = open (draft, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode);
  if (fd < 0 && errno == EACCES)
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_PERMISSION_DENIED,
                           _ ("Its folder is read-only. Choose another folder."));
      return FALSE;
    }
  if (!check (fd >= 0, error))
    return FALSE;

  if (old != NULL)
    copy_access (fd, old);
  done = write_content (fd, content, error) && check (fsync (fd) == 0, error)
         && (!unnamed || name_draft (fd, draft, error));
  done = check (close (fd) == 0, done ? error : NULL) && done;
  done = done && check (g_rename (draft, path) == 0, error);
  if (done)
    sync_folder (folder);
  else
    g_unlink (draft);

  return done;
}

static gboolean
write_path (const char *path, const Content *content, GError **error)
{
  g_autofree char *target = tailor_path_follow_links (path);
  struct stat old, standard;
  gboolean done;
  int fd;

  if (stat (path, &old) != 0)
    return check (errno == ENOENT, error) && replace (target, NULL, content, error);

  /* /dev/stdout may lead to a file that the shell has open, perhaps for appending. */
  for (fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++)
    if (fstat (fd, &standard) == 0 && standard.st_dev == old.st_dev
        && standard.st_ino == old.st_ino)
      return write_content (fd, content, error);

  if (S_ISREG (old.st_mode))
    return check (g_access (path, W_OK) == 0, error) && replace (target, &old, content, error);

  fd = open (path, O_WRONLY | O_CLOEXEC);
  if (!check (fd >= 0, error))
    return FALSE;
  done = write_content (fd, content, error);
  close (fd);

  return done;
}

gboolean
tailor_file_write (GFile *file,
                   TailorWriteFunc func,
                   gconstpointer data,
                   GCancellable *cancellable,
                   GError **error)
{
  g_autofree char *name = g_file_get_parse_name (file);
  g_autofree char *path = g_file_get_path (file);

  if (path == NULL)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                         _ ("Choose a folder on this computer, or one that is mounted."));
  else if (write_path (path, &(Content){ func, data, cancellable }, error))
    return TRUE;

  g_prefix_error (error, _ ("Could not write “%s”: "), name);

  return FALSE;
}
