#include "project/tailor-project-file.h"

#include <glib/gi18n.h>
#include <zlib.h>

#include "core/tailor-error.h"
#include "io/sitting/tailor-sitting-file.h"
#include "io/tailor-file.h"
#include "project/format-1/tailor-format-1.h"

/* Arrays are stored as they lie in memory. */
G_STATIC_ASSERT (G_BYTE_ORDER == G_LITTLE_ENDIAN);

#define SIGNATURE "\x89TAILOR\n"
#define MAX_LENGTH (G_GUINT64_CONSTANT (4) << 30)
/* The most that is written or read in one piece, between looks at the cancellable. */
#define PIECE (1 << 20)

typedef struct
{
  char signature[8];
  guint64 format;
  guint64 length;
} Header;

static guint32
compute_checksum (const Header *header, const guint8 *contents)
{
  return crc32_z (crc32_z (0, (const guint8 *) header, sizeof *header), contents, header->length);
}

static gboolean
write_in_pieces (GOutputStream *stream,
                 const guint8 *data,
                 gsize size,
                 GCancellable *cancellable,
                 GError **error)
{
  for (gsize at = 0; at < size; at += PIECE)
    if (!g_output_stream_write_all (stream, data + at, MIN (PIECE, size - at), NULL, cancellable,
                                    error))
      return FALSE;

  return TRUE;
}

gboolean
tailor_project_file_write (GOutputStream *stream,
                           gconstpointer contents,
                           GCancellable *cancellable,
                           GError **error)
{
  const Header header = { SIGNATURE, TAILOR_PROJECT_FORMAT,
                          g_variant_get_size ((GVariant *) contents) };
  g_autofree guint8 *data = NULL;
  guint32 checksum;

  if (header.length >= MAX_LENGTH)
    {
      g_set_error_literal (
          error, TAILOR_ERROR, TAILOR_ERROR_LIMIT,
          _ ("A project holds at most 4 GiB. Export the largest results instead."));
      return FALSE;
    }
  if ((data = g_try_malloc (header.length + sizeof checksum)) == NULL)
    {
      g_set_error_literal (error, TAILOR_ERROR, TAILOR_ERROR_LIMIT,
                           _ ("There is not enough memory. Export the largest results instead."));
      return FALSE;
    }

  g_variant_store ((GVariant *) contents, data);
  checksum = compute_checksum (&header, data);
  memcpy (data + header.length, &checksum, sizeof checksum);

  return g_output_stream_write_all (stream, &header, sizeof header, NULL, cancellable, error)
         && write_in_pieces (stream, data, header.length + sizeof checksum, cancellable, error);
}

/* @format takes the file's name. */
static gpointer
refuse (GFile *file, TailorError code, const char *format, GError **error)
{
  g_autofree char *name = g_file_get_parse_name (file);

  g_set_error (error, TAILOR_ERROR, code, format, name);

  return NULL;
}

gpointer
tailor_project_file_damaged (GFile *file, GError **error)
{
  return refuse (file, TAILOR_ERROR_INPUT,
                 _ ("The project “%s” is damaged or incomplete. Restore it from a copy."), error);
}

gboolean
tailor_project_file_is_signed (GFile *file)
{
  g_autoptr (GInputStream) stream = NULL;
  char start[sizeof SIGNATURE] = "";

  /* Only SQLite may open a sitting: see tailor-server-lock.h. */
  return g_file_query_file_type (file, G_FILE_QUERY_INFO_NONE, NULL) == G_FILE_TYPE_REGULAR
         && !tailor_sitting_file_matches (g_file_peek_path (file))
         && (stream = (GInputStream *) g_file_read (file, NULL, NULL)) != NULL
         && g_input_stream_read_all (stream, start, sizeof start - 1, NULL, NULL, NULL)
         && g_str_equal (start, SIGNATURE);
}

static gboolean
read_header (GFile *file,
             GInputStream *stream,
             Header *header,
             GCancellable *cancellable,
             GError **error)
{
  gsize size;

  if (!g_input_stream_read_all (stream, header, sizeof *header, &size, cancellable, error))
    return FALSE;

  if (memcmp (header->signature, SIGNATURE, sizeof header->signature) != 0)
    refuse (file, TAILOR_ERROR_INPUT,
            _ ("“%s” is not a Tailor project, or its beginning is damaged."), error);
  else if (size < sizeof *header || header->format == 0)
    tailor_project_file_damaged (file, error);
  else if (header->format > TAILOR_PROJECT_FORMAT)
    refuse (
        file, TAILOR_ERROR_UNSUPPORTED,
        _ ("The project “%s” was saved by a newer version of Tailor. Update Tailor to open it."),
        error);
  else if (header->length >= MAX_LENGTH)
    refuse (file, TAILOR_ERROR_LIMIT,
            _ ("The project “%s” is larger than the limit of 4 GiB, or is damaged."), error);
  else
    return TRUE;

  return FALSE;
}

GVariant *
tailor_project_file_read (GFile *file, const char *type, GCancellable *cancellable, GError **error)
{
  g_autoptr (GInputStream) stream = tailor_file_open (file, cancellable, error);
  g_autofree guint8 *data = NULL;
  g_autoptr (GBytes) bytes = NULL;
  g_autoptr (GVariant) contents = NULL;
  GVariant *converted;
  Header header = { 0 };
  gsize size = 0, n_read = 0, capacity;
  guint32 checksum;

  if (stream == NULL || !read_header (file, stream, &header, cancellable, error))
    return NULL;

  /* One byte more than is due shows whether anything follows the checksum. */
  capacity = header.length + sizeof checksum + 1;
  if ((data = g_try_malloc (capacity)) == NULL)
    return refuse (file, TAILOR_ERROR_LIMIT,
                   _ ("There is not enough memory to open the project “%s”."), error);
  do
    {
      if (!g_input_stream_read_all (stream, data + size, MIN (PIECE, capacity - size), &n_read,
                                    cancellable, error))
        return NULL;
      size += n_read;
    }
  while (size < capacity && n_read > 0);

  if (size != capacity - 1)
    return tailor_project_file_damaged (file, error);

  checksum = compute_checksum (&header, data);
  if (memcmp (&checksum, data + header.length, sizeof checksum) != 0)
    return tailor_project_file_damaged (file, error);

  bytes = g_bytes_new_take (g_steal_pointer (&data), header.length);
  contents = g_variant_ref_sink (g_variant_new_from_bytes (G_VARIANT_TYPE (type), bytes, FALSE));
  if (header.format == TAILOR_PROJECT_FORMAT)
    return g_steal_pointer (&contents);

  converted = tailor_format_1_convert (contents);

  return converted != NULL ? converted : tailor_project_file_damaged (file, error);
}
