#include "app/widgets/tailor-table-header.h"

#include "app/widgets/tailor-style.h"

#define MAX_CHARACTERS 44
#define MAX_TITLE_LENGTH 14
#define N_MEASURED 200

typedef struct
{
  GtkWidget *button;
  GtkImage *arrow;
  GtkSizeGroup *widths; /* The button and its cells. */
  gboolean is_text;
  guint n_characters;
} Column;

struct _TailorTableHeader
{
  GtkBox parent_instance;

  Column columns[TAILOR_TABLE_MAX_COLUMNS];
  gsize n_columns;
  gssize sorted; /* A column, or -1. */
  gboolean descending;
};

static guint sort_signal;

G_DEFINE_FINAL_TYPE (TailorTableHeader, tailor_table_header, GTK_TYPE_BOX)

static void
show_arrow (const Column *column, GtkAccessibleSort sort)
{
  gtk_widget_set_visible (GTK_WIDGET (column->arrow), sort != GTK_ACCESSIBLE_SORT_NONE);
  gtk_image_set_from_icon_name (column->arrow, sort == GTK_ACCESSIBLE_SORT_DESCENDING
                                                   ? "pan-down-symbolic"
                                                   : "pan-up-symbolic");
  gtk_accessible_update_property (GTK_ACCESSIBLE (column->button), GTK_ACCESSIBLE_PROPERTY_SORT,
                                  sort, -1);
}

static void
clicked_cb (TailorTableHeader *self, GtkWidget *button)
{
  gssize index = 0;

  while (self->columns[index].button != button)
    index++;

  if (self->sorted >= 0)
    show_arrow (&self->columns[self->sorted], GTK_ACCESSIBLE_SORT_NONE);
  self->descending = index == self->sorted && !self->descending;
  self->sorted = index;
  show_arrow (&self->columns[index],
              self->descending ? GTK_ACCESSIBLE_SORT_DESCENDING : GTK_ACCESSIBLE_SORT_ASCENDING);
  g_signal_emit (self, sort_signal, 0, (guint) index, self->descending);
}

/* Returns: (transfer full): a long @title on two lines, broken at the space nearest its middle. */
static char *
break_title (const char *title)
{
  char *broken = g_strdup (title);
  const char *middle = broken + strlen (title) / 2;
  char *best = NULL;

  for (char *space = strchr (broken, ' '); space != NULL; space = strchr (space + 1, ' '))
    if (best == NULL || ABS (space - middle) < ABS (best - middle))
      best = space;
  if (best != NULL && g_utf8_strlen (title, -1) > MAX_TITLE_LENGTH)
    *best = '\n';

  return broken;
}

/* A cell or a title. Every one expands, so that each row shares out its spare width alike. */
static void
join_column (const Column *column, GtkWidget *widget, GtkBox *row)
{
  gtk_widget_set_hexpand (widget, TRUE);
  gtk_widget_add_css_class (widget, column->is_text ? "text" : "number");
  gtk_size_group_add_widget (column->widths, widget);
  gtk_box_append (row, widget);
}

static void
add_column (TailorTableHeader *self, const TailorColumn *spec)
{
  Column *column = &self->columns[self->n_columns++];
  const gboolean is_text = spec->kind == TAILOR_COLUMN_TEXT;
  g_autofree char *title = break_title (spec->title);
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", title, "justify",
                                   is_text ? GTK_JUSTIFY_LEFT : GTK_JUSTIFY_RIGHT, NULL);
  GtkBox *content = g_object_new (GTK_TYPE_BOX, "valign", GTK_ALIGN_END, "halign",
                                  is_text ? GTK_ALIGN_START : GTK_ALIGN_END, NULL);

  *column = (Column){
    .button = g_object_new (GTK_TYPE_BUTTON, "child", content, "has-frame", FALSE, NULL),
    .arrow = g_object_new (GTK_TYPE_IMAGE, "visible", FALSE, "valign", GTK_ALIGN_END, NULL),
    .widths = gtk_size_group_new (GTK_SIZE_GROUP_HORIZONTAL),
    .is_text = is_text,
  };
  tailor_widget_set_hint (column->button, spec->help);
  gtk_box_append (content, label);
  gtk_box_insert_child_after (content, GTK_WIDGET (column->arrow), is_text ? label : NULL);
  gtk_accessible_update_property (GTK_ACCESSIBLE (column->button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  spec->title, -1);
  g_signal_connect_swapped (column->button, "clicked", G_CALLBACK (clicked_cb), self);
  join_column (column, column->button, GTK_BOX (self));
}

static void
tailor_table_header_dispose (GObject *object)
{
  tailor_table_header_set_columns (TAILOR_TABLE_HEADER (object), NULL);

  G_OBJECT_CLASS (tailor_table_header_parent_class)->dispose (object);
}

static void
tailor_table_header_class_init (TailorTableHeaderClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = tailor_table_header_dispose;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "titles");
  sort_signal = g_signal_new ("sort", TAILOR_TYPE_TABLE_HEADER, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                              NULL, G_TYPE_NONE, 2, G_TYPE_UINT, G_TYPE_BOOLEAN);
}

static void
tailor_table_header_init (TailorTableHeader *self)
{
  self->sorted = -1;
}

void
tailor_table_header_set_columns (TailorTableHeader *self, const TailorTable *table)
{
  const gsize n = table != NULL ? tailor_table_get_n_columns (table) : 0;

  for (gsize c = 0; c < self->n_columns; c++)
    {
      gtk_box_remove (GTK_BOX (self), self->columns[c].button);
      g_object_unref (self->columns[c].widths);
    }
  self->n_columns = 0;
  self->sorted = -1;

  for (gsize c = 0; c < MIN (n, TAILOR_TABLE_MAX_COLUMNS); c++)
    add_column (self, tailor_table_get_column (table, c));
}

/* The widths come from a sample of the rows that includes the last. */
void
tailor_table_header_fit (TailorTableHeader *self, const TailorTable *table)
{
  for (gsize c = 0; c < self->n_columns; c++)
    {
      const gsize n = tailor_table_get_n_rows (table);
      Column *column = &self->columns[c];

      for (gsize i = 0; i < n; i += 1 + n / N_MEASURED)
        {
          g_autofree char *text = tailor_table_format (table, n - 1 - i, c);
          guint width = column->is_text ? 2 : 1;

          for (const char *p = text; *p != '\0' && width < MAX_CHARACTERS; p = g_utf8_next_char (p))
            width += g_unichar_iswide (g_utf8_get_char (p)) ? 2 : 1;
          column->n_characters = MAX (column->n_characters, width);
        }
    }
}

GtkWidget *
tailor_table_header_new_cells (TailorTableHeader *self)
{
  GtkWidget *cells = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);

  for (gsize c = 0; c < self->n_columns; c++)
    join_column (&self->columns[c],
                 g_object_new (GTK_TYPE_INSCRIPTION, "xalign", self->columns[c].is_text ? 0.0 : 1.0,
                               "text-overflow", GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_END, NULL),
                 GTK_BOX (cells));

  return cells;
}

void
tailor_table_header_fill_cell (TailorTableHeader *self,
                               gsize column,
                               GtkInscription *cell,
                               const char *text)
{
  const guint n_characters = self->columns[column].n_characters;

  gtk_inscription_set_text (cell, text);
  gtk_inscription_set_min_chars (cell, n_characters);
  gtk_inscription_set_nat_chars (cell, n_characters);
  if (self->columns[column].is_text)
    tailor_widget_set_hint (GTK_WIDGET (cell),
                            text != NULL && strlen (text) > n_characters ? text : NULL);
}
