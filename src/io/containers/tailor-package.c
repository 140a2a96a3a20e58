#include "io/containers/tailor-package.h"

#include <glib/gi18n.h>
#include <gsf/gsf.h>
#include <zlib.h>

#include "io/tailor-reading.h"

#define CHUNK_SIZE (1 << 16)
/* Real sheets pack about 15 to 1; one of nothing but equal cells reaches some 300 to 1. */
#define MAX_COMPRESSION 200
#define ALWAYS_UNPACKED_BYTES (16 << 20)
#define MAX_ELEMENT_BYTES (1 << 20)
#define MAX_DEPTH 64
/* A member's entry in a zip archive's directory: how it starts, and where its CRC-32 stands. */
#define ENTRY_SIGNATURE "PK\1\2"
#define ENTRY_CHECKSUM 16

struct _TailorPackage
{
  GBytes *bytes;
  GsfInfile *archive;
  TailorContext *context;
  GHashTable *checksums; /* The set of the members' CRC-32s. */
};

static const char *
local_name (const char *name)
{
  const char *colon = strchr (name, ':');

  return colon != NULL ? colon + 1 : name;
}

const char *
tailor_xml_get (const TailorXmlAttributes *self, const char *name)
{
  for (gsize i = 0; self->names[i] != NULL; i++)
    if (g_str_equal (local_name (self->names[i]), name))
      return self->values[i];

  return "";
}

gboolean
tailor_xml_get_flag (const TailorXmlAttributes *self, const char *name)
{
  const char *value = tailor_xml_get (self, name);

  return g_str_equal (value, "1") || g_str_equal (value, "true");
}

static gboolean
is_escape (const char *text)
{
  return text[0] == '_' && text[1] == 'x' && strspn (text + 2, "0123456789ABCDEFabcdef") == 4
         && text[6] == '_';
}

/* Only what XML cannot hold is escaped, and an underscore that would start an escape. A code that
 * is no character by itself stays as it is written. */
void
tailor_xml_unescape (GString *text)
{
  const char *from = text->str;
  char *to = text->str;

  while (*from != '\0')
    {
      const gunichar character = is_escape (from) ? g_ascii_strtoull (from + 2, NULL, 16) : 0;

      if (character != 0 && g_unichar_validate (character))
        {
          to += g_unichar_to_utf8 (character, to);
          from += strlen ("_x000D_");
        }
      else
        *to++ = *from++;
    }
  g_string_truncate (text, to - text->str);
}

gboolean
tailor_package_refuse_damaged (GError **error)
{
  return tailor_input_error (
      error, _ ("The workbook is damaged or cut short. Save it again, as .xlsx or CSV."));
}

static void
start_cb (GMarkupParseContext *context,
          const char *name,
          const char **names,
          const char **values,
          gpointer user_data,
          GError **error)
{
  TailorPart *self = user_data;
  const char *element = local_name (name);

  self->bytes_in_element = 0;
  self->phonetic |= g_str_equal (element, "rPh");
  self->collecting = !self->phonetic && (g_str_equal (element, "v") || g_str_equal (element, "t"));
  if (++self->depth > MAX_DEPTH
      || (self->start != NULL
          && !self->start (self, element, &(TailorXmlAttributes){ names, values })))
    tailor_package_refuse_damaged (error);
}

static void
end_cb (GMarkupParseContext *context, const char *name, gpointer user_data, GError **error)
{
  TailorPart *self = user_data;
  const char *element = local_name (name);

  self->depth--;
  self->collecting = FALSE;
  self->phonetic &= !g_str_equal (element, "rPh");
  if (self->end != NULL && !self->end (self, element))
    tailor_package_refuse_damaged (error);
}

static void
text_cb (GMarkupParseContext *context,
         const char *text,
         gsize length,
         gpointer user_data,
         GError **error)
{
  TailorPart *self = user_data;

  if (self->collecting && self->text->len < MAX_ELEMENT_BYTES)
    g_string_append_len (self->text, text, length);
}

/* Returns: (transfer full) (nullable) */
static GsfInput *
open_member (const TailorPackage *self, const char *path)
{
  g_auto (GStrv) steps = g_strsplit (path, "/", -1);
  GsfInput *input = g_object_ref (GSF_INPUT (self->archive));

  for (gsize i = 0; steps[i] != NULL && input != NULL; i++)
    if (*steps[i] != '\0')
      {
        GsfInput *child = gsf_infile_child_by_name (GSF_INFILE (input), steps[i]);

        g_object_unref (input);
        input = child;
      }

  return input;
}

/* libgsf neither checks these nor hands them out, and a damaged member often unpacks to sound XML
 * with other digits in it. */
static GHashTable *
list_checksums (GBytes *bytes)
{
  GHashTable *checksums = g_hash_table_new (NULL, NULL);
  const guint8 *at = g_bytes_get_data (bytes, NULL);
  const guint8 *end = at + g_bytes_get_size (bytes);

  for (; (at = memmem (at, end - at, ENTRY_SIGNATURE, strlen (ENTRY_SIGNATURE))) != NULL; at++)
    if ((gsize) (end - at) >= ENTRY_CHECKSUM + sizeof (guint32))
      g_hash_table_add (checksums, GUINT_TO_POINTER (GSF_LE_GET_GUINT32 (at + ENTRY_CHECKSUM)));

  return checksums;
}

static gboolean
feed (const TailorPackage *package,
      TailorPart *self,
      GsfInput *input,
      GMarkupParseContext *markup,
      GError **error)
{
  const gsf_off_t size = gsf_input_size (input);
  guint32 checksum = 0;

  if (size > ALWAYS_UNPACKED_BYTES
      && (gsize) size / MAX_COMPRESSION > g_bytes_get_size (package->bytes))
    {
      g_set_error_literal (error, TAILOR_ERROR, TAILOR_ERROR_LIMIT,
                           _ ("The workbook is over-compressed: it would unpack to over 200 times "
                              "its size. If it is sound, save it as CSV."));
      return FALSE;
    }

  for (gsf_off_t done = 0; done < size; done += CHUNK_SIZE)
    {
      const gsize n = MIN (size - done, CHUNK_SIZE);
      const char *data = (const char *) gsf_input_read (input, n, NULL);
      const gsize mark = data != NULL && done == 0 && n >= 3 && data[0] == '\xef' ? 3 : 0;

      self->bytes_in_element += n;
      if (data == NULL || self->bytes_in_element > MAX_ELEMENT_BYTES
          || !g_markup_parse_context_parse (markup, data + mark, n - mark, NULL))
        return tailor_package_refuse_damaged (error);
      checksum = crc32_z (checksum, (const guint8 *) data, n);
      if (!tailor_context_check (package->context, error)
          || (self->grid != NULL && !tailor_grid_check (self->grid, error)))
        return FALSE;
      if (self->grid != NULL)
        tailor_context_report (package->context, (double) done / size, NULL);
    }

  return (g_hash_table_contains (package->checksums, GUINT_TO_POINTER (checksum))
          && g_markup_parse_context_end_parse (markup, NULL))
         || tailor_package_refuse_damaged (error);
}

gboolean
tailor_package_has_part (const TailorPackage *self, const char *path)
{
  g_autoptr (GObject) input = (GObject *) open_member (self, path);

  return input != NULL;
}

gboolean
tailor_package_read_part (const TailorPackage *self,
                          const char *path,
                          TailorPart *part,
                          GError **error)
{
  static const GMarkupParser parser = { start_cb, end_cb, text_cb };
  g_autoptr (GMarkupParseContext) markup =
      g_markup_parse_context_new (&parser, G_MARKUP_TREAT_CDATA_AS_TEXT, part, NULL);
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GObject) input = (GObject *) open_member (self, path);
  gboolean done;

  if (input == NULL)
    return tailor_package_refuse_damaged (error);

  part->text = text;
  done = feed (self, part, GSF_INPUT (input), markup, error);
  part->text = NULL;

  return done;
}

/* This takes as long as many a whole command, so it waits for the first workbook. */
static gpointer
start_gsf (gpointer unused)
{
  gsf_init ();

  return NULL;
}

TailorPackage *
tailor_package_open (GBytes *bytes, TailorContext *context, GError **error)
{
  static GOnce gsf_started = G_ONCE_INIT;
  g_autoptr (TailorPackage) self = g_new0 (TailorPackage, 1);
  g_autoptr (GObject) memory = NULL;

  g_once (&gsf_started, start_gsf, NULL);
  memory = G_OBJECT (
      gsf_input_memory_new (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), FALSE));
  self->bytes = g_bytes_ref (bytes);
  self->context = context;
  self->checksums = list_checksums (bytes);
  self->archive = gsf_infile_zip_new (GSF_INPUT (memory), NULL);

  return self->archive != NULL || tailor_package_refuse_damaged (error) ? g_steal_pointer (&self)
                                                                        : NULL;
}

void
tailor_package_free (TailorPackage *self)
{
  g_clear_object (&self->archive);
  g_bytes_unref (self->bytes);
  g_hash_table_unref (self->checksums);
  g_free (self);
}
