#include "core/tailor-table.h"

#include <glib/gi18n.h>
#include <math.h>

#include "core/tailor-variant.h"

#define MAX_DIGITS 15
/* A table may be stored without its last member, the wording. */
#define PLAIN_TYPE "(ssuua(ssuumsmsay))"
#define WORDED_TYPE "(ssuua(ssuumsmsay)aa{ss})"

typedef struct
{
  TailorColumn spec;
  GArray *cells; /* Doubles, or strings in the table's chunk; empty where there are labels. */
  TailorLabels *labels; /* (nullable) */
  GArray *wording;      /* Of TailorChoice, which the spec points into. */
} Column;

struct _TailorTable
{
  GStringChunk *strings;
  const char *name;
  const char *title;
  TailorJsonLayout layout;
  GArray *columns;
  gsize n_rows;
};

static const char *
keep (TailorTable *self, const char *text)
{
  return text != NULL ? g_string_chunk_insert_const (self->strings, text) : NULL;
}

static Column *
column_at (const TailorTable *self, gsize column)
{
  g_assert (column < self->columns->len);

  return &g_array_index (self->columns, Column, column);
}

static void
column_clear (gpointer data)
{
  Column *column = data;

  g_array_unref (column->cells);
  g_array_unref (column->wording);
  g_clear_pointer (&column->labels, tailor_labels_unref);
}

static void
column_grow (Column *column, gsize n_rows)
{
  const gsize first = column->cells->len;

  g_assert (column->labels == NULL);

  g_array_set_size (column->cells, n_rows);
  for (gsize row = first; row < n_rows; row++)
    if (column->spec.kind == TAILOR_COLUMN_TEXT)
      g_array_index (column->cells, const char *, row) = "";
    else
      g_array_index (column->cells, double, row) = NAN;
}

TailorTable *
tailor_table_new (const char *name,
                  const char *title,
                  TailorJsonLayout layout,
                  const TailorColumn *columns)
{
  TailorTable *self = g_atomic_rc_box_new0 (TailorTable);

  self->strings = g_string_chunk_new (1024);
  self->name = keep (self, name);
  self->title = keep (self, title);
  self->layout = layout;
  self->columns = g_array_new (FALSE, FALSE, sizeof (Column));
  g_array_set_clear_func (self->columns, column_clear);
  for (; columns != NULL && columns->key != NULL; columns++)
    tailor_table_add_column (self, columns);

  return self;
}

TailorTable *
tailor_table_ref (const TailorTable *self)
{
  return g_atomic_rc_box_acquire ((TailorTable *) self);
}

static void
table_clear (gpointer data)
{
  TailorTable *self = data;

  g_array_unref (self->columns);
  g_string_chunk_free (self->strings);
}

void
tailor_table_unref (TailorTable *self)
{
  g_atomic_rc_box_release_full (self, table_clear);
}

/* gettext answers the empty string with the catalogue's header. */
static const char *
translate (const char *text)
{
  return text != NULL && *text != '\0' ? _ (text) : text;
}

static void
add_wording (TailorTable *self, Column *column, const char *name, const char *label)
{
  const TailorChoice entry = { keep (self, name), keep (self, translate (label)) };

  g_array_append_val (column->wording, entry);
  column->spec.wording = &g_array_index (column->wording, TailorChoice, 0);
}

gsize
tailor_table_add_column (TailorTable *self, const TailorColumn *column)
{
  Column added = {
    .spec = { keep (self, column->key), keep (self, translate (column->title)), column->kind,
              column->digits, keep (self, translate (column->help)),
              keep (self, column->list_key) },
    .cells = g_array_new (FALSE, FALSE,
                          column->kind == TAILOR_COLUMN_TEXT ? sizeof (char *) : sizeof (double)),
    .wording = g_array_new (TRUE, FALSE, sizeof (TailorChoice)),
  };

  for (const TailorChoice *entry = column->wording; entry != NULL && entry->name != NULL; entry++)
    add_wording (self, &added, entry->name, entry->label);

  column_grow (&added, self->n_rows);
  g_array_append_val (self->columns, added);

  return self->columns->len - 1;
}

gsize
tailor_table_add_rows (TailorTable *self, gsize n)
{
  self->n_rows += n;
  for (guint c = 0; c < self->columns->len; c++)
    column_grow (column_at (self, c), self->n_rows);

  return self->n_rows - n;
}

void
tailor_table_set_number (TailorTable *self, gsize row, gsize column, double value)
{
  g_return_if_fail (row < self->n_rows
                    && column_at (self, column)->spec.kind != TAILOR_COLUMN_TEXT);

  g_array_index (column_at (self, column)->cells, double, row) = value;
}

void
tailor_table_set_text (TailorTable *self, gsize row, gsize column, const char *text)
{
  g_return_if_fail (row < column_at (self, column)->cells->len
                    && column_at (self, column)->spec.kind == TAILOR_COLUMN_TEXT);

  g_array_index (column_at (self, column)->cells, const char *, row) =
      keep (self, text != NULL ? text : "");
}

void
tailor_table_set_numbers (TailorTable *self, gsize column, const double *values)
{
  g_return_if_fail (column_at (self, column)->spec.kind != TAILOR_COLUMN_TEXT);

  if (self->n_rows > 0)
    memcpy (column_at (self, column)->cells->data, values, self->n_rows * sizeof (double));
}

void
tailor_table_add_numbers (TailorTable *self, const TailorColumn *column, const double *values)
{
  tailor_table_set_numbers (self, tailor_table_add_column (self, column), values);
}

void
tailor_table_set_labels (TailorTable *self, gsize column, TailorLabels *labels)
{
  Column *target = column_at (self, column);

  g_return_if_fail (target->spec.kind == TAILOR_COLUMN_TEXT && target->labels == NULL);
  g_return_if_fail (tailor_labels_get_length (labels) == self->n_rows);

  g_array_unref (target->cells);
  target->cells = g_array_new (FALSE, FALSE, sizeof (char *));
  target->labels = tailor_labels_ref (labels);
}

const char *
tailor_table_get_name (const TailorTable *self)
{
  return self->name;
}

const char *
tailor_table_get_title (const TailorTable *self)
{
  return self->title;
}

TailorJsonLayout
tailor_table_get_layout (const TailorTable *self)
{
  return self->layout;
}

gsize
tailor_table_get_n_rows (const TailorTable *self)
{
  return self->n_rows;
}

gsize
tailor_table_get_n_columns (const TailorTable *self)
{
  return self->columns->len;
}

const TailorColumn *
tailor_table_get_column (const TailorTable *self, gsize column)
{
  return &column_at (self, column)->spec;
}

gssize
tailor_table_find_column (const TailorTable *self, const char *key)
{
  for (guint c = 0; c < self->columns->len; c++)
    if (g_str_equal (column_at (self, c)->spec.key, key))
      return c;

  return -1;
}

const double *
tailor_table_get_numbers (const TailorTable *self, gsize column)
{
  g_return_val_if_fail (column_at (self, column)->spec.kind != TAILOR_COLUMN_TEXT, NULL);

  return (const double *) column_at (self, column)->cells->data;
}

double
tailor_table_get_number (const TailorTable *self, gsize row, gsize column)
{
  g_return_val_if_fail (row < self->n_rows, NAN);

  return tailor_table_get_numbers (self, column)[row];
}

const char *
tailor_table_get_text (const TailorTable *self, gsize row, gsize column)
{
  const Column *source = column_at (self, column);

  g_return_val_if_fail (row < self->n_rows && source->spec.kind == TAILOR_COLUMN_TEXT, "");

  return source->labels != NULL ? tailor_labels_get (source->labels, row)
                                : g_array_index (source->cells, const char *, row);
}

/* The one place where numbers are rounded for people. */
static char *
format_number (double value, TailorColumnKind kind, guint digits, TailorNotation notation)
{
  const gboolean is_percent = kind == TAILOR_COLUMN_PERCENT;
  double shown = is_percent ? 100 * value : value;

  if (!isfinite (value))
    return g_strdup ("–");
  if (kind == TAILOR_COLUMN_FLAG)
    return g_strdup (value != 0 ? _ ("yes") : _ ("no"));

  /* What rounds to zero loses its sign. */
  if (fabs (shown) <= 0.5 * pow (10, -(double) digits))
    shown = 0;

  if (notation == TAILOR_NOTATION_PLAIN)
    {
      char format[16], text[G_ASCII_DTOSTR_BUF_SIZE];

      g_snprintf (format, sizeof format, "%%.%uf", digits);
      g_ascii_formatd (text, sizeof text, format, shown);
      return g_strconcat (text, is_percent ? "%" : "", NULL);
    }
  if (is_percent)
    /* Translators: a percentage, such as 48.9%. */
    return g_strdup_printf (_ ("%.*f%%"), (int) digits, shown);

  /* Whole numbers are grouped from five digits on, so that years and seeds read as usual. */
  return g_strdup_printf (fabs (shown) >= 10000 ? "%'.*f" : "%.*f", (int) digits, shown);
}

char *
tailor_format_number (double value, TailorColumnKind kind, guint digits)
{
  return format_number (value, kind, digits, TAILOR_NOTATION_LOCAL);
}

static const char *
find_wording (const TailorColumn *spec, const char *name, const char *otherwise)
{
  for (const TailorChoice *entry = spec->wording; entry != NULL && entry->name != NULL; entry++)
    if (g_str_equal (entry->name, name))
      return entry->label;

  return otherwise;
}

char *
tailor_table_format_in (const TailorTable *self, gsize row, gsize column, TailorNotation notation)
{
  const TailorColumn *spec = tailor_table_get_column (self, column);

  if (spec->kind == TAILOR_COLUMN_TEXT)
    {
      const char *text = tailor_table_get_text (self, row, column);

      return g_strdup (find_wording (spec, text, text));
    }
  if (isnan (tailor_table_get_number (self, row, column)))
    return g_strdup (find_wording (spec, "", "–"));
  /* A flag may have words of its own for "true" and "false", such as Pass and Fail. */
  if (spec->kind == TAILOR_COLUMN_FLAG && find_wording (spec, "true", NULL) != NULL)
    return g_strdup (find_wording (
        spec, tailor_table_get_number (self, row, column) != 0 ? "true" : "false", "–"));

  return format_number (tailor_table_get_number (self, row, column), spec->kind, spec->digits,
                        notation);
}

char *
tailor_table_format (const TailorTable *self, gsize row, gsize column)
{
  return tailor_table_format_in (self, row, column, TAILOR_NOTATION_LOCAL);
}

static GVariant *
cells_to_variant (const TailorTable *self, gsize column)
{
  g_autoptr (TailorLabels) texts = NULL;

  if (column_at (self, column)->spec.kind != TAILOR_COLUMN_TEXT)
    return tailor_variant_new_bytes (tailor_table_get_numbers (self, column),
                                     self->n_rows * sizeof (double));

  texts = tailor_labels_new ();
  for (gsize row = 0; row < self->n_rows; row++)
    tailor_labels_append (texts, tailor_table_get_text (self, row, column), -1);

  return tailor_labels_to_variant (texts);
}

static GVariant *
wording_to_variant (const TailorTable *self)
{
  GVariantBuilder columns;

  g_variant_builder_init (&columns, G_VARIANT_TYPE ("aa{ss}"));
  for (guint c = 0; c < self->columns->len; c++)
    {
      g_variant_builder_open (&columns, G_VARIANT_TYPE ("a{ss}"));
      for (const TailorChoice *entry = column_at (self, c)->spec.wording;
           entry != NULL && entry->name != NULL; entry++)
        g_variant_builder_add (&columns, "{ss}", entry->name, entry->label);
      g_variant_builder_close (&columns);
    }

  return g_variant_builder_end (&columns);
}

GVariant *
tailor_table_to_variant (const TailorTable *self)
{
  GVariantBuilder columns;

  g_variant_builder_init (&columns, G_VARIANT_TYPE ("a(ssuumsmsay)"));
  for (guint c = 0; c < self->columns->len; c++)
    {
      const TailorColumn *spec = tailor_table_get_column (self, c);

      g_variant_builder_add (&columns, "(ssuumsms@ay)", spec->key, spec->title, spec->kind,
                             spec->digits, spec->help, spec->list_key, cells_to_variant (self, c));
    }

  return g_variant_new ("(ssuua(ssuumsmsay)@aa{ss})", self->name, self->title, self->layout,
                        (guint32) self->n_rows, &columns, wording_to_variant (self));
}

/* The cells are checked against the number of rows before any memory is spent on those. */
static gboolean
read_column (TailorTable *self, GVariant *variant, gsize n_rows)
{
  g_autoptr (GVariant) cells = NULL;
  g_autoptr (TailorLabels) texts = NULL;
  gconstpointer numbers = NULL;
  TailorColumn spec = { NULL };
  guint32 kind;
  gsize column;

  g_variant_get (variant, "(&s&suum&sm&s@ay)", &spec.key, &spec.title, &kind, &spec.digits,
                 &spec.help, &spec.list_key, &cells);
  if (kind > TAILOR_COLUMN_FLAG || spec.digits > MAX_DIGITS)
    return FALSE;

  spec.kind = kind;
  if (kind == TAILOR_COLUMN_TEXT)
    texts = tailor_labels_new_from_variant (cells, n_rows, NULL);
  else
    numbers = tailor_variant_peek_bytes (cells, n_rows, sizeof (double));
  if (texts == NULL && numbers == NULL)
    return FALSE;

  self->n_rows = n_rows;
  column = tailor_table_add_column (self, &spec);
  if (texts != NULL)
    tailor_table_set_labels (self, column, texts);
  else
    tailor_table_set_numbers (self, column, numbers);

  return TRUE;
}

static void
read_wording (TailorTable *self, GVariant *columns)
{
  for (gsize c = 0; c < MIN (self->columns->len, g_variant_n_children (columns)); c++)
    {
      g_autoptr (GVariantIter) entries = NULL;
      const char *name, *label;

      g_variant_get_child (columns, c, "a{ss}", &entries);
      while (g_variant_iter_next (entries, "{&s&s}", &name, &label))
        add_wording (self, column_at (self, c), name, label);
    }
}

TailorTable *
tailor_table_new_from_variant (GVariant *variant, GError **error)
{
  g_autoptr (TailorTable) self = NULL;
  g_autoptr (GVariant) columns = NULL;
  g_autoptr (GVariant) wording = NULL;
  const char *name, *title;
  guint32 layout, n_rows;

  if (g_variant_is_of_type (variant, G_VARIANT_TYPE (WORDED_TYPE)))
    g_variant_get (variant, "(&s&suu@a*@a*)", &name, &title, &layout, &n_rows, &columns, &wording);
  else if (tailor_variant_check (variant, PLAIN_TYPE, error))
    g_variant_get (variant, "(&s&suu@a*)", &name, &title, &layout, &n_rows, &columns);
  else
    return NULL;

  if (layout > TAILOR_JSON_NONE)
    return tailor_variant_damaged (error);

  self = tailor_table_new (name, title, layout, NULL);
  for (gsize c = 0; c < g_variant_n_children (columns); c++)
    {
      g_autoptr (GVariant) column = g_variant_get_child_value (columns, c);

      if (!read_column (self, column, n_rows))
        return tailor_variant_damaged (error);
    }
  if (wording != NULL)
    read_wording (self, wording);

  return g_steal_pointer (&self);
}
