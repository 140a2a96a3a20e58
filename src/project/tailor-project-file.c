#include "project/tailor-project-file.h"

#include <glib/gi18n.h>
#include <zlib.h>

#include "core/tailor-error.h"
#include "project/format-1/tailor-format-1.h"

/* Arrays are stored as they lie in memory. */
G_STATIC_ASSERT (G_BYTE_ORDER == G_LITTLE_ENDIAN);

#define SIGNATURE "\x89TAILOR\n"
#define MAX_LENGTH (G_GUINT64_CONSTANT (4) << 30)
/* The most that is serialised, or read, in one piece. */
#define PIECE (1 << 20)

typedef struct
{
  char signature[8];
  guint64 format;
  guint64 length;
} Header;

/* After the first failure, nothing more is written. */
typedef struct
{
  GOutputStream *stream;
  GCancellable *cancellable;
  GError *error;
  guint64 position;
  guint32 checksum;
} Writer;

static void put_value (Writer *self, GVariant *value);

static void
put_bytes (Writer *self, gconstpointer data, gsize size)
{
  if (self->error != NULL || size == 0)
    return;

  self->position += size;
  self->checksum = crc32_z (self->checksum, data, size);
  g_output_stream_write_all (self->stream, data, size, NULL, self->cancellable, &self->error);
}

static gboolean
type_holds (GVariant *value, const char *codes)
{
  return strpbrk (g_variant_get_type_string (value), codes) != NULL;
}

static gboolean
has_fixed_size (GVariant *value)
{
  return !type_holds (value, "asogvm");
}

static void
align_for (Writer *self, GVariant *value)
{
  const gsize alignment = type_holds (value, "xtdv")  ? 8
                          : type_holds (value, "iuh") ? 4
                          : type_holds (value, "nq")  ? 2
                                                      : 1;

  put_bytes (self, &(guint64){ 0 }, -self->position % alignment);
}

/* An array's members are followed by where each ends; a tuple's by the same in reverse, without
 * its last member and those of a fixed size. */
static void
put_members (Writer *self, GVariant *value)
{
  const gboolean is_array = g_variant_classify (value) == G_VARIANT_CLASS_ARRAY;
  const gsize n = g_variant_n_children (value);
  const guint64 start = self->position;
  g_autofree guint64 *ends = g_new (guint64, n);
  gsize n_ends = 0;

  for (gsize i = 0; i < n; i++)
    {
      g_autoptr (GVariant) member = g_variant_get_child_value (value, i);

      put_value (self, member);
      if (is_array || (i + 1 < n && !has_fixed_size (member)))
        ends[n_ends++] = self->position - start;
    }

  for (gsize i = 0; i < n_ends; i++)
    put_bytes (self, &ends[is_array ? i : n_ends - 1 - i], sizeof (guint32));
}

/* GLib serialises a container into one buffer, which would double the memory of a large study. So
 * large containers are framed here, as the GVariant specification lays down; between PIECE and
 * MAX_LENGTH, every framing offset has four bytes. */
static void
put_value (Writer *self, GVariant *value)
{
  const char *type = g_variant_get_type_string (value);
  const gsize size = g_variant_get_size (value);

  align_for (self, value);
  if (size < PIECE)
    {
      g_autofree gpointer piece = g_malloc (size + 1);

      g_variant_store (value, piece);
      put_bytes (self, piece, size);
    }
  else if (type[0] == 'v' || type[0] == 'm')
    {
      g_autoptr (GVariant) child = g_variant_get_child_value (value, 0);
      const char *child_type = g_variant_get_type_string (child);

      put_value (self, child);
      put_bytes (self, "", type[0] == 'v' || !has_fixed_size (child));
      put_bytes (self, child_type, type[0] == 'v' ? strlen (child_type) : 0);
    }
  else if (g_variant_is_container (value) && strpbrk (type + 1, "asogvm") != NULL)
    put_members (self, value);
  else
    put_bytes (self, g_variant_get_data (value), size);
}

gboolean
tailor_project_file_write (GOutputStream *stream,
                           gconstpointer contents,
                           GCancellable *cancellable,
                           GError **error)
{
  const Header header = { SIGNATURE, TAILOR_PROJECT_FORMAT,
                          g_variant_get_size ((GVariant *) contents) };
  Writer writer = { stream, cancellable };

  if (header.length >= MAX_LENGTH)
    {
      g_set_error_literal (
          error, TAILOR_ERROR, TAILOR_ERROR_LIMIT,
          _ ("A project holds at most 4 GiB. Export the largest results instead."));
      return FALSE;
    }

  put_bytes (&writer, &header, sizeof header);
  put_value (&writer, (GVariant *) contents);
  put_bytes (&writer, &(guint32){ writer.checksum }, sizeof writer.checksum);
  if (writer.error == NULL)
    return TRUE;

  g_propagate_error (error, writer.error);

  return FALSE;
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

  return g_file_query_file_type (file, G_FILE_QUERY_INFO_NONE, NULL) == G_FILE_TYPE_REGULAR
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
  g_autoptr (GInputStream) stream = (GInputStream *) g_file_read (file, cancellable, error);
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
    if (!g_input_stream_read_all (stream, data + size, MIN (PIECE, capacity - size), &n_read,
                                  cancellable, error))
      return NULL;
  while ((size += n_read) < capacity && n_read > 0);

  if (size != capacity - 1)
    return tailor_project_file_damaged (file, error);

  checksum = crc32_z (crc32_z (0, (const guint8 *) &header, sizeof header), data, header.length);
  if (memcmp (&checksum, data + header.length, sizeof checksum) != 0)
    return tailor_project_file_damaged (file, error);

  bytes = g_bytes_new_take (g_steal_pointer (&data), header.length);
  contents = g_variant_ref_sink (g_variant_new_from_bytes (G_VARIANT_TYPE (type), bytes, FALSE));
  if (header.format == TAILOR_PROJECT_FORMAT)
    return g_steal_pointer (&contents);

  converted = tailor_format_1_convert (contents);

  return converted != NULL ? converted : tailor_project_file_damaged (file, error);
}
