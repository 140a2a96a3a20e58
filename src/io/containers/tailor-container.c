#include "io/containers/tailor-container.h"

#include <glib/gi18n.h>

#include "io/containers/tailor-delimited.h"
#include "io/containers/tailor-fixed-width.h"
#include "io/containers/tailor-statistical.h"
#include "io/containers/tailor-workbook.h"
#include "io/tailor-file.h"

#define HEAD_SIZE (1 << 18)
/* The head of a text grows until it holds so many line ends, or is this large. */
#define HEAD_LINES 32
#define MAX_HEAD_SIZE (1 << 24)
/* For the kinds that are read from memory: all but delimited text. */
#define MAX_LOADED_BYTES ((gsize) 1 << 31)

#define SIGNATURE(text) text, sizeof (text) - 1

struct _TailorContainer
{
  TailorWorkbook *workbook; /* One of these two. */
  TailorGrid *grid;
};

typedef struct
{
  const char *bytes;
  gsize length;
  const char *text;
} Signature;

/* UTF-32LE comes before UTF-16LE, whose mark starts it. */
static const Signature byte_order_marks[] = {
  { SIGNATURE ("\xef\xbb\xbf"), "UTF-8" },    { SIGNATURE ("\xff\xfe\0\0"), "UTF-32LE" },
  { SIGNATURE ("\0\0\xfe\xff"), "UTF-32BE" }, { SIGNATURE ("\xff\xfe"), "UTF-16LE" },
  { SIGNATURE ("\xfe\xff"), "UTF-16BE" },     { NULL },
};

static const Signature workbooks[] = { { SIGNATURE ("PK\3\4") }, { NULL } };

#define COMPRESSED N_ ("This is a compressed file, or R data. Unpack it, or export it as CSV.")
#define MARKUP N_ ("This is a document, not a table. Export the data as CSV.")

static const Signature unsupported[] = {
  { SIGNATURE ("\xd0\xcf\x11\xe0"), N_ ("This is an old Excel file, or one with a password. Save "
                                        "it as .xlsx or CSV, with no password.") },
  { SIGNATURE ("\x1f\x8b"), COMPRESSED },
  { SIGNATURE ("\xfd"
               "7zXZ"),
    COMPRESSED },
  { SIGNATURE ("BZh9"), COMPRESSED },
  { SIGNATURE ("RDX"
               "3\n"),
    COMPRESSED },
  { SIGNATURE ("%PDF-"), MARKUP },
  { SIGNATURE ("<?xml"), MARKUP },
  { SIGNATURE ("<!DOCTYPE"), MARKUP },
  { SIGNATURE ("<html"), MARKUP },
  { SIGNATURE ("\x89TAILOR\n"),
    N_ ("This is a Tailor project, not a table. Open it in the window.") },
  { NULL },
};

static const Signature *
find_signature (const Signature *signatures, GBufferedInputStream *stream)
{
  gsize size;
  const char *head = g_buffered_input_stream_peek_buffer (stream, &size);

  for (; signatures->bytes != NULL; signatures++)
    if (size >= signatures->length && memcmp (head, signatures->bytes, signatures->length) == 0)
      return signatures;

  return NULL;
}

static gboolean
fill_buffer (GBufferedInputStream *stream, TailorContext *context, GError **error)
{
  gssize n = 1;

  while (n > 0
         && g_buffered_input_stream_get_available (stream)
                < g_buffered_input_stream_get_buffer_size (stream))
    n = g_buffered_input_stream_fill (stream, -1, tailor_context_get_cancellable (context), error);

  return n >= 0;
}

/* Returns: (transfer full): @stream with its head in a buffer. */
static GBufferedInputStream *
buffer_head (GInputStream *stream, TailorContext *context, GError **error)
{
  g_autoptr (GBufferedInputStream) buffered =
      G_BUFFERED_INPUT_STREAM (g_buffered_input_stream_new_sized (stream, HEAD_SIZE));

  return fill_buffer (buffered, context, error) ? g_steal_pointer (&buffered) : NULL;
}

/* The separator is told from the first lines. With tens of thousands of items, the usual head holds
 * hardly one. */
static gboolean
buffer_first_lines (GBufferedInputStream *stream, TailorContext *context, GError **error)
{
  for (gsize wanted = 2 * HEAD_SIZE; wanted <= MAX_HEAD_SIZE; wanted *= 2)
    {
      gsize size, n_lines = 0;
      const char *head = g_buffered_input_stream_peek_buffer (stream, &size);

      for (gsize i = 0; i < size && n_lines < HEAD_LINES; i++)
        n_lines += head[i] == '\n' || head[i] == '\r';
      if (n_lines == HEAD_LINES)
        break;
      g_buffered_input_stream_set_buffer_size (stream, wanted);
      if (!fill_buffer (stream, context, error))
        return FALSE;
      if (g_buffered_input_stream_get_available (stream) < wanted)
        break;
    }

  return TRUE;
}

static GBytes *
load_all (GBufferedInputStream *stream, goffset expected, TailorContext *context, GError **error)
{
  g_autofree char *data = NULL;
  gsize size = 0, room = 0;

  for (gssize n = 1; n > 0; size += n)
    {
      if (size == room)
        {
          char *grown = NULL;

          room = MAX (2 * room, HEAD_SIZE);
          if (MAX (room, (gsize) expected) <= MAX_LOADED_BYTES)
            grown = g_try_realloc (data, room);
          if (grown == NULL)
            {
              g_set_error_literal (error, TAILOR_ERROR, TAILOR_ERROR_LIMIT,
                                   _ ("The file is too large: the limit for this kind of file is 2 "
                                      "GB. Export it as CSV."));
              return NULL;
            }
          data = grown;
        }
      n = g_input_stream_read (G_INPUT_STREAM (stream), data + size,
                               MIN (room - size, 16 * HEAD_SIZE),
                               tailor_context_get_cancellable (context), error);
      if (n < 0)
        return NULL;
    }

  data = g_realloc (data, size);

  return g_bytes_new_take (g_steal_pointer (&data), size);
}

/* Returns: (transfer full): @stream, past any byte-order mark and converted if it is not UTF-8. */
static GBufferedInputStream *
decode (GBufferedInputStream *stream, TailorReading *reading, GError **error)
{
  const Signature *mark = find_signature (byte_order_marks, stream);
  const char *encoding = mark != NULL ? mark->text : tailor_reading_get (reading, "encoding");
  g_autoptr (GCharsetConverter) converter = NULL;
  g_autoptr (GInputStream) converted = NULL;

  if (mark != NULL)
    g_input_stream_skip (G_INPUT_STREAM (stream), mark->length, NULL, NULL);
  if (encoding == NULL || g_ascii_strcasecmp (encoding, "UTF-8") == 0)
    return g_object_ref (stream);

  converter = g_charset_converter_new ("UTF-8", encoding, NULL);
  if (converter == NULL)
    {
      tailor_reading_ask (reading, "encoding", error,
                          _ ("There is no encoding called %s. Give one such as Windows-1252."),
                          tailor_reading_quote (reading, encoding));
      return NULL;
    }
  converted = g_converter_input_stream_new (G_INPUT_STREAM (stream), G_CONVERTER (converter));

  return buffer_head (converted, reading->context, error);
}

GBytes *
tailor_container_decode (GBytes *bytes, TailorReading *reading, GError **error)
{
  g_autoptr (GInputStream) stream = g_memory_input_stream_new_from_bytes (bytes);
  g_autoptr (GBufferedInputStream) raw = buffer_head (stream, reading->context, error);
  g_autoptr (GBufferedInputStream) text = raw != NULL ? decode (raw, reading, error) : NULL;

  return text != NULL ? load_all (text, g_bytes_get_size (bytes), reading->context, error) : NULL;
}

static gboolean
is_binary (const char *head, gsize size)
{
  gsize n_controls = 0;

  size = MIN (size, 4096);
  for (gsize i = 0; i < size; i++)
    n_controls += (guint8) head[i] < '\t' || (head[i] > '\r' && head[i] < '\x1a');

  return memchr (head, '\0', size) != NULL || n_controls > size / 50;
}

/* An object with a name in it, or an array of objects, arrays, strings or numbers. A header such as
 * [id],[Q1] is neither. */
static gboolean
is_json (const char *head, gsize size)
{
  g_autofree char *start = g_strndup (head, MIN (size, 256));

  return start != NULL
         && g_regex_match_simple ("^\\s*(\\{\\s*\"|\\[\\s*([[{\"]|[-.\\d]+\\s*,))", start,
                                  G_REGEX_RAW, 0);
}

static TailorGrid *
read_text (GBufferedInputStream *raw, goffset size, TailorReading *reading, GError **error)
{
  g_autoptr (GBufferedInputStream) stream = decode (raw, reading, error);
  g_autoptr (GBytes) bytes = NULL;
  TailorSeparator separator = tailor_settings_get_choice (reading->settings, "separator");
  const char *head;
  gsize n;

  if (stream == NULL || !buffer_first_lines (stream, reading->context, error))
    return NULL;

  head = g_buffered_input_stream_peek_buffer (stream, &n);
  if (is_binary (head, n))
    {
      tailor_input_error (
          error, _ ("The file is binary, and not of a kind that Tailor reads: text, Excel (.xlsx), "
                    "SPSS, Stata or SAS. If it is UTF-16 text, give its encoding."));
      tailor_error_offer (error, "encoding", NULL);
      return NULL;
    }
  if (is_json (head, n))
    {
      tailor_input_error (error, _ ("This is JSON, which Tailor does not read. Export it as CSV, "
                                    "with a row for each person or for each answer."));
      return NULL;
    }

  if (tailor_reading_get (reading, "answer-positions") != NULL
      || tailor_fixed_width_is_declared (head, n))
    separator = TAILOR_SEPARATOR_NONE;
  if (separator == TAILOR_SEPARATOR_AUTO)
    separator = tailor_delimited_find_separator (head, n);
  if (separator == TAILOR_SEPARATOR_AUTO)
    separator =
        tailor_fixed_width_matches (head, n) ? TAILOR_SEPARATOR_NONE : TAILOR_SEPARATOR_SPACES;
  if (separator != TAILOR_SEPARATOR_NONE)
    return tailor_delimited_read (stream, size, separator, reading, error);

  bytes = load_all (stream, size, reading->context, error);

  return bytes != NULL ? tailor_fixed_width_read (bytes, reading, error) : NULL;
}

static gboolean
read_stream (TailorContainer *self,
             GBufferedInputStream *stream,
             goffset size,
             TailorReading *reading,
             GError **error)
{
  gsize n;
  const char *head = g_buffered_input_stream_peek_buffer (stream, &n);
  const TailorStatisticalFormat *format = tailor_statistical_find_format (head, n);
  const Signature *refused = find_signature (unsupported, stream);
  g_autoptr (GBytes) bytes = NULL;

  if (refused != NULL)
    return tailor_input_error (error, "%s", _ (refused->text));

  if (format == NULL && find_signature (workbooks, stream) == NULL)
    self->grid = read_text (stream, size, reading, error);
  else if ((bytes = load_all (stream, size, reading->context, error)) == NULL)
    return FALSE;
  else if (format != NULL)
    self->grid = tailor_statistical_read (format, bytes, reading, error);
  else
    self->workbook = tailor_workbook_open (bytes, reading->context, error);

  return self->grid != NULL || self->workbook != NULL;
}

TailorContainer *
tailor_container_open (GInputStream *stream, goffset size, TailorReading *reading, GError **error)
{
  g_autoptr (TailorContainer) self = g_new0 (TailorContainer, 1);
  g_autoptr (GBufferedInputStream) buffered = buffer_head (stream, reading->context, error);
  g_autoptr (GError) failure = NULL;

  if (buffered == NULL)
    return NULL;
  if (read_stream (self, buffered, size, reading, &failure))
    return g_steal_pointer (&self);

  if (g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_INVALID_DATA)
      || g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT))
    tailor_reading_ask (reading, "encoding", error,
                        _ ("The text is not valid in this encoding, or is cut short. Choose "
                           "another encoding."));
  else
    g_propagate_error (error, g_steal_pointer (&failure));

  return NULL;
}

TailorContainer *
tailor_container_open_file (GFile *file, TailorReading *reading, GError **error)
{
  GCancellable *cancellable = tailor_context_get_cancellable (reading->context);
  g_autoptr (GError) failure = NULL;
  g_autoptr (GInputStream) stream = tailor_file_open (file, cancellable, &failure);
  g_autoptr (GFileInfo) info = NULL;

  if (g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_NOT_FOUND))
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _ ("There is no such file."));
  else if (g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_IS_DIRECTORY))
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_IS_DIRECTORY,
                         _ ("This is a folder, not a file."));
  else if (failure != NULL)
    g_propagate_error (error, g_steal_pointer (&failure));
  if (stream == NULL)
    return NULL;

  info = g_file_query_info (file, G_FILE_ATTRIBUTE_STANDARD_SIZE, G_FILE_QUERY_INFO_NONE,
                            cancellable, NULL);

  return tailor_container_open (
      stream,
      info != NULL ? g_file_info_get_attribute_uint64 (info, G_FILE_ATTRIBUTE_STANDARD_SIZE) : 0,
      reading, error);
}

void
tailor_container_free (TailorContainer *self)
{
  g_clear_pointer (&self->workbook, tailor_workbook_free);
  g_clear_pointer (&self->grid, tailor_grid_free);
  g_free (self);
}

const char *const *
tailor_container_get_sheets (const TailorContainer *self)
{
  return self->workbook != NULL ? tailor_workbook_get_sheets (self->workbook) : NULL;
}

TailorGrid *
tailor_container_take_grid (TailorContainer *self,
                            gsize sheet,
                            TailorReading *reading,
                            GError **error)
{
  return self->workbook != NULL ? tailor_workbook_read_sheet (self->workbook, sheet, reading, error)
                                : g_steal_pointer (&self->grid);
}
