#include "assembly/tailor-blueprint.h"

#include <glib/gi18n.h>

#include "core/tailor-names.h"

static const TailorSettingSpec specs[] = {
  { "blueprint", TAILOR_SETTING_FILE, N_ ("Blueprint"),
    N_ ("A table of attribute, value, min and max that every test must meet") },
  { "enemies", TAILOR_SETTING_FILE, N_ ("Enemies"),
    N_ ("A table of pairs of items that may not be in one test") },
  { "rules", TAILOR_SETTING_TEXT, N_ ("Rules"),
    N_ ("Rows of a blueprint, such as topic,algebra,5,8;seconds,sum,,1800") },
  { "enemy-sets", TAILOR_SETTING_TEXT, N_ ("Sets of enemies"),
    N_ ("Rows of enemies, such as Q1,Q7;Q2,Q9") },
  { NULL },
};

const TailorSettingGroup tailor_blueprint_settings = { N_ ("Blueprint"), specs };

static void
clear_row (gpointer data)
{
  TailorBlueprintRow *row = data;

  g_free (row->attribute);
  g_free (row->value);
}

TailorBlueprint *
tailor_blueprint_new (void)
{
  TailorBlueprint *self = g_new (TailorBlueprint, 1);

  self->rows = g_array_new (FALSE, FALSE, sizeof (TailorBlueprintRow));
  g_array_set_clear_func (self->rows, clear_row);
  self->enemies = g_ptr_array_new_with_free_func ((GDestroyNotify) g_strfreev);

  return self;
}

TailorBlueprint *
tailor_blueprint_copy (const TailorBlueprint *self)
{
  TailorBlueprint *copy = tailor_blueprint_new ();

  for (guint i = 0; i < self->rows->len; i++)
    {
      const TailorBlueprintRow *row = &g_array_index (self->rows, TailorBlueprintRow, i);

      tailor_blueprint_add_row (copy, row->attribute, row->value, row->least, row->most);
    }
  for (guint i = 0; i < self->enemies->len; i++)
    g_ptr_array_add (copy->enemies, g_strdupv (self->enemies->pdata[i]));

  return copy;
}

void
tailor_blueprint_free (TailorBlueprint *self)
{
  g_array_unref (self->rows);
  g_ptr_array_unref (self->enemies);
  g_free (self);
}

void
tailor_blueprint_add_row (TailorBlueprint *self,
                          const char *attribute,
                          const char *value,
                          double least,
                          double most)
{
  const TailorBlueprintRow row = { g_strdup (attribute), g_strdup (value), least, most };

  g_array_append_val (self->rows, row);
}

/* Returns: (transfer full): the cells of the row at *@text, which moves on to the next row. */
static GStrv
take_cells (const char **text)
{
  g_autoptr (GStrvBuilder) cells = g_strv_builder_new ();
  const char *c = *text;

  for (gboolean more = TRUE; more; c += *c != '\0')
    {
      g_autoptr (GString) cell = g_string_new (NULL);
      g_autofree char *valid = NULL;

      for (; *c != '\0' && *c != ',' && *c != ';'; c++)
        {
          c += c[0] == '\\' && c[1] != '\0';
          g_string_append_c (cell, *c);
        }
      valid = g_utf8_make_valid (cell->str, -1);
      g_strv_builder_add (cells, g_strstrip (valid));
      more = *c == ',';
    }
  *text = c;

  return g_strv_builder_end (cells);
}

static gboolean
refuse_row (GStrv cells, const char *format, GError **error)
{
  g_autofree char *row = g_strjoinv (",", cells);
  g_autofree char *quoted = tailor_name_quote (row);

  g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE, format, quoted);

  return FALSE;
}

/* An empty @text gives @none, and one that is no number NAN. */
static double
parse_limit (const char *text, double none)
{
  char *end;
  const double limit = g_ascii_strtod (text, &end);

  if (*text == '\0')
    return none;

  return *end == '\0' && isfinite (limit) ? limit : NAN;
}

gboolean
tailor_blueprint_parse_rows (TailorBlueprint *self, const char *text, GError **error)
{
  while (text != NULL && *text != '\0')
    {
      g_auto (GStrv) cells = take_cells (&text);
      const gboolean is_whole = g_strv_length (cells) == 4;
      const double least = is_whole ? parse_limit (cells[2], -INFINITY) : NAN;
      const double most = is_whole ? parse_limit (cells[3], INFINITY) : NAN;

      if (cells[1] == NULL && *cells[0] == '\0')
        continue;
      if (isnan (least) || isnan (most))
        return refuse_row (cells,
                           _ ("%s is no rule. A rule is an attribute, a value, the least and the "
                              "most, as in “topic,algebra,5,8”."),
                           error);
      tailor_blueprint_add_row (self, cells[0], cells[1], least, most);
    }

  return TRUE;
}

gboolean
tailor_blueprint_parse_enemies (TailorBlueprint *self, const char *text, GError **error)
{
  while (text != NULL && *text != '\0')
    {
      g_auto (GStrv) cells = take_cells (&text);

      if (cells[1] != NULL)
        g_ptr_array_add (self->enemies, g_steal_pointer (&cells));
      else if (*cells[0] != '\0')
        return refuse_row (cells, _ ("%s has no enemy. Name two items or more, as in “Q1,Q7”."),
                           error);
    }

  return TRUE;
}

static void
append_row (GString *text, const char *const *cells)
{
  if (text->len > 0)
    g_string_append_c (text, ';');
  for (gsize i = 0; cells[i] != NULL; i++)
    {
      if (i > 0)
        g_string_append_c (text, ',');
      for (const char *c = cells[i]; *c != '\0'; c++)
        g_string_append_printf (text, strchr (",;\\", *c) != NULL ? "\\%c" : "%c", *c);
    }
}

static const char *
write_limit (char *buffer, double limit)
{
  return isfinite (limit) ? g_ascii_formatd (buffer, G_ASCII_DTOSTR_BUF_SIZE, "%.15g", limit) : "";
}

char *
tailor_blueprint_write_rows (const TailorBlueprint *self)
{
  GString *text = g_string_new (NULL);

  for (gsize i = 0; i < self->rows->len; i++)
    {
      const TailorBlueprintRow *row = &g_array_index (self->rows, TailorBlueprintRow, i);
      char least[G_ASCII_DTOSTR_BUF_SIZE], most[G_ASCII_DTOSTR_BUF_SIZE];

      append_row (text,
                  (const char *[]){ row->attribute, row->value, write_limit (least, row->least),
                                    write_limit (most, row->most), NULL });
    }

  return g_string_free (text, FALSE);
}

char *
tailor_blueprint_write_enemies (const TailorBlueprint *self)
{
  GString *text = g_string_new (NULL);

  for (gsize i = 0; i < self->enemies->len; i++)
    append_row (text, self->enemies->pdata[i]);

  return g_string_free (text, FALSE);
}

gboolean
tailor_blueprint_parse (TailorBlueprint *self, const TailorSettings *settings, GError **error)
{
  return tailor_blueprint_parse_rows (self, tailor_settings_get_text (settings, "rules"), error)
         && tailor_blueprint_parse_enemies (self, tailor_settings_get_text (settings, "enemy-sets"),
                                            error);
}

void
tailor_blueprint_put (const TailorBlueprint *self, TailorSettings *settings)
{
  g_autofree char *rows = tailor_blueprint_write_rows (self);
  g_autofree char *enemies = tailor_blueprint_write_enemies (self);

  tailor_settings_put (settings, "rules", self->rows->len > 0 ? rows : NULL);
  tailor_settings_put (settings, "enemy-sets", self->enemies->len > 0 ? enemies : NULL);
}
