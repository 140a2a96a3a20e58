#include "io/tailor-preview.h"

static void
column_clear (gpointer data)
{
  TailorPreviewColumn *column = data;

  g_free (column->name);
  for (gsize row = 0; row < TAILOR_PREVIEW_ROWS; row++)
    g_free (column->cells[row]);
}

static void
code_clear (gpointer data)
{
  g_free (((TailorPreviewCode *) data)->text);
}

TailorPreview *
tailor_preview_new (void)
{
  TailorPreview *self = g_new0 (TailorPreview, 1);

  self->columns = g_array_new (FALSE, TRUE, sizeof (TailorPreviewColumn));
  g_array_set_clear_func (self->columns, column_clear);
  self->codes = g_array_new (FALSE, TRUE, sizeof (TailorPreviewCode));
  g_array_set_clear_func (self->codes, code_clear);

  return self;
}

void
tailor_preview_free (TailorPreview *self)
{
  g_strfreev (self->sheets);
  g_array_unref (self->columns);
  g_array_unref (self->codes);
  g_free (self);
}
