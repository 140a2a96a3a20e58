#include "io/tailor-csv-writer.h"

#include <math.h>

#include "io/tailor-number.h"

#define BUFFER_SIZE (1 << 16)

struct _TailorCsvWriter
{
  GOutputStream *stream;
  GCancellable *cancellable;
  GError *error;
  char separator;
  gboolean in_row;
  gsize length;
  char buffer[BUFFER_SIZE];
};

TailorCsvWriter *
tailor_csv_writer_new (GOutputStream *stream, char separator, GCancellable *cancellable)
{
  TailorCsvWriter *self = g_new0 (TailorCsvWriter, 1);

  self->stream = stream;
  self->cancellable = cancellable;
  self->separator = separator;

  return self;
}

void
tailor_csv_writer_free (TailorCsvWriter *self)
{
  g_clear_error (&self->error);
  g_free (self);
}

static void
flush (TailorCsvWriter *self)
{
  if (self->error == NULL
      && !g_cancellable_set_error_if_cancelled (self->cancellable, &self->error))
    g_output_stream_write_all (self->stream, self->buffer, self->length, NULL, self->cancellable,
                               &self->error);
  self->length = 0;
}

static inline void
put (TailorCsvWriter *self, char byte)
{
  if (G_UNLIKELY (self->length == BUFFER_SIZE))
    flush (self);
  self->buffer[self->length++] = byte;
}

static inline void
begin_cell (TailorCsvWriter *self)
{
  if (self->in_row)
    put (self, self->separator);
  self->in_row = TRUE;
}

/* Apostrophes before a formula count too, so that guarding can be undone exactly. */
static gboolean
needs_guard (const char *text)
{
  const char *start = text;

  while (*start == '\'' || g_ascii_isspace (*start))
    start++;

  return (*start == '=' || *start == '+' || *start == '-' || *start == '@')
         && isnan (tailor_number_parse (text));
}

const char *
tailor_csv_unguard (const char *text)
{
  return text[0] == '\'' && needs_guard (text + 1) ? text + 1 : text;
}

void
tailor_csv_writer_add_label (TailorCsvWriter *self, const char *text)
{
  const gboolean quoted =
      text[strcspn (text, self->separator == '\t' ? "\"\t\r\n" : "\",;|\t\r\n")] != '\0';

  begin_cell (self);
  if (quoted)
    put (self, '"');
  if (needs_guard (text))
    put (self, '\'');
  for (; *text != '\0'; text++)
    {
      if (*text == '"')
        put (self, '"');
      put (self, *text);
    }
  if (quoted)
    put (self, '"');
}

void
tailor_csv_writer_add_number (TailorCsvWriter *self, double value)
{
  begin_cell (self);
  if (value == 0 || value == 1)
    {
      put (self, '0' + (int) value);
      return;
    }

  if (self->length + TAILOR_NUMBER_SIZE > BUFFER_SIZE)
    flush (self);
  self->length += tailor_number_serialize (self->buffer + self->length, value);
}

void
tailor_csv_writer_skip (TailorCsvWriter *self, gsize n)
{
  while (n > 0)
    {
      const gsize run = MIN (n, BUFFER_SIZE - self->length);

      memset (self->buffer + self->length, self->separator, run);
      self->length += run;
      n -= run;
      if (n > 0)
        flush (self);
    }
}

gboolean
tailor_csv_writer_end_row (TailorCsvWriter *self)
{
  put (self, '\n');
  self->in_row = FALSE;

  return self->error == NULL;
}

void
tailor_csv_writer_add_header (TailorCsvWriter *self, ...)
{
  va_list labels;

  va_start (labels, self);
  for (const char *label; (label = va_arg (labels, const char *)) != NULL;)
    tailor_csv_writer_add_label (self, label);
  va_end (labels);
  tailor_csv_writer_end_row (self);
}

gboolean
tailor_csv_writer_finish (TailorCsvWriter *self, GError **error)
{
  flush (self);
  if (self->error == NULL)
    return TRUE;

  g_propagate_error (error, g_steal_pointer (&self->error));

  return FALSE;
}
