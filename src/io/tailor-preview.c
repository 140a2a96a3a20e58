#include "io/tailor-preview.h"

#include "io/tailor-reading.h"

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
  g_free (self->problem);
  g_array_unref (self->columns);
  g_array_unref (self->codes);
  g_free (self);
}

static TailorRole *
role_at (const TailorPreview *self, gsize index)
{
  return &g_array_index (self->columns, TailorPreviewColumn, index).role;
}

/* Sets @name to the columns that have @role, such as "#2:#13,#15", or else to @fallback. */
static void
put_columns (const TailorPreview *self,
             TailorRole role,
             TailorSettings *settings,
             const char *name,
             const char *fallback)
{
  g_autoptr (GString) list = g_string_new (NULL);

  for (gsize c = 0; c < self->columns->len; c++)
    {
      const gboolean continues = c > 0 && *role_at (self, c - 1) == role;

      if (*role_at (self, c) != role)
        continue;
      if (!continues)
        g_string_append_printf (list, list->len > 0 ? ",#%zu" : "#%zu", c + 1);
      else if (c + 1 == self->columns->len || *role_at (self, c + 1) != role)
        g_string_append_printf (list, ":#%zu", c + 1);
    }

  tailor_settings_put (settings, name, list->len > 0 ? list->str : fallback);
}

void
tailor_preview_choose_role (TailorPreview *self,
                            gsize index,
                            TailorRole role,
                            TailorSettings *settings)
{
  const gboolean wide =
      self->layout == TAILOR_LAYOUT_WIDE || self->layout == TAILOR_LAYOUT_ITEMS_IN_ROWS;

  if (index >= self->columns->len)
    return;

  for (gsize c = 0; c < self->columns->len; c++)
    if (*role_at (self, c) == role && !(wide && role == TAILOR_ROLE_ITEM))
      *role_at (self, c) = TAILOR_ROLE_LEFT_OUT;
  *role_at (self, index) = role;

  put_columns (self, TAILOR_ROLE_ID, settings, "id-column", wide ? "none" : NULL);
  put_columns (self, TAILOR_ROLE_ITEM, settings, "item-columns", NULL);
  put_columns (self, TAILOR_ROLE_VALUE, settings, "value-column", NULL);
}

void
tailor_preview_choose_meaning (TailorPreview *self,
                               gsize index,
                               TailorMeaning meaning,
                               TailorSettings *settings)
{
  static const char *const names[] = {
    [TAILOR_MEANING_RIGHT] = "correct",
    [TAILOR_MEANING_WRONG] = "incorrect",
    [TAILOR_MEANING_MISSING] = "missing-codes",
  };

  if (index >= self->codes->len)
    return;

  g_array_index (self->codes, TailorPreviewCode, index).meaning = meaning;
  for (TailorMeaning listed = TAILOR_MEANING_RIGHT; listed <= TAILOR_MEANING_MISSING; listed++)
    {
      g_autoptr (GString) list = g_string_new (NULL);

      for (guint i = 0; i < self->codes->len; i++)
        {
          const TailorPreviewCode *code = &g_array_index (self->codes, TailorPreviewCode, i);

          if (code->meaning == listed && *code->text != '\0')
            tailor_list_append (list, code->text);
        }
      tailor_settings_put (settings, names[listed], list->len > 0 ? list->str : NULL);
    }
}
