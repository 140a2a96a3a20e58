#include "app/window/tailor-manual.h"

#include "app/widgets/tailor-markdown-widget.h"
#include "app/widgets/tailor-scroll-body.h"

#define TAILOR_TYPE_MANUAL (tailor_manual_get_type ())
G_DECLARE_FINAL_TYPE (TailorManual, tailor_manual, TAILOR, MANUAL, AdwWindow)

/* A table's cell wraps, down to this many characters. */
#define NARROWEST_CELL 4
/* A column is as wide as its longest cell and this margin, but a cell counts for at most so many
 * characters. The columns then share the width in whole units. */
#define CELL_MARGIN 8
#define LONG_CELL 60
#define TABLE_UNITS 48
#define BYTES_PER_FRAME 400

struct _TailorManual
{
  AdwWindow parent_instance;

  GtkWidget *back_button;
  GtkScrolledWindow *scroller;
  AdwClamp *clamp;

  GPtrArray *history; /* Of addresses; the last is on show. */

  /* The page that is being built. */
  const char *rest;   /* Of its text. */
  GtkBox *table;      /* (nullable): the one that it is in, */
  GArray *spans;      /* with the units of each column, as int. */
  char *anchor;       /* (nullable): of the heading to scroll to. */
  GtkWidget *heading; /* (nullable): that heading, until it is at the top. */
};

G_DEFINE_FINAL_TYPE (TailorManual, tailor_manual, ADW_TYPE_WINDOW)

static GtkWidget *
new_text (const char *markdown)
{
  g_autoptr (cmark_node) tree =
      cmark_parse_document (markdown, strlen (markdown), CMARK_OPT_DEFAULT);

  return tailor_markdown_widget_new (tree, NULL);
}

static GtkWidget *
new_cell (const char *markdown, gboolean is_header)
{
  g_autoptr (GString) text = g_string_new (markdown);
  GtkWidget *cell, *label;

  g_string_replace (text, "\\|", "|", 0);
  if (is_header && text->len > 0)
    g_string_append (g_string_prepend (text, "**"), "**");
  cell = new_text (text->str);
  label = gtk_widget_get_first_child (cell);
  gtk_widget_set_valign (cell, GTK_ALIGN_FILL);
  gtk_widget_add_css_class (cell, "cell");
  if (GTK_IS_LABEL (label))
    gtk_label_set_width_chars (GTK_LABEL (label), NARROWEST_CELL);

  return cell;
}

/* Returns: (transfer full): the cells of the table's line that @text starts with. */
static GStrv
split_cells (const char *text)
{
  g_autofree char *line = g_strndup (text + 1, MAX (strcspn (text, "\n"), 2) - 2);
  GStrv cells = g_regex_split_simple ("(?<!\\\\)\\|", line, 0, 0);

  for (GStrv cell = cells; *cell != NULL; cell++)
    g_strstrip (*cell);

  return cells;
}

static const char *
skip_line (const char *text)
{
  text += strcspn (text, "\n");

  return text + (*text != '\0');
}

/* Those that show, without the addresses of links. */
static int
count_characters (const char *markdown)
{
  g_auto (GStrv) pieces = g_regex_split_simple ("\\]\\([^)]*\\)", markdown, 0, 0);
  g_autofree char *text = g_strjoinv (NULL, pieces);

  return g_utf8_strlen (text, -1);
}

/* Shares out the width among the columns of the table that the rest of the page starts with. */
static void
size_columns (TailorManual *self)
{
  int total = 0;

  g_array_set_size (self->spans, 0);
  for (const char *line = self->rest; *line == '|'; line = skip_line (line))
    {
      g_auto (GStrv) cells = split_cells (line);

      g_array_set_size (self->spans, MAX (self->spans->len, g_strv_length (cells)));
      for (guint c = 0; cells[c] != NULL; c++)
        {
          int *span = &g_array_index (self->spans, int, c);
          const int width = MIN (count_characters (cells[c]), LONG_CELL) + CELL_MARGIN;

          total += MAX (width - *span, 0);
          *span = MAX (*span, width);
        }
    }
  for (guint c = 0; c < self->spans->len; c++)
    g_array_index (self->spans, int, c) =
        (g_array_index (self->spans, int, c) * TABLE_UNITS - 1) / MAX (total, 1) + 1;
}

/* Each row is a grid of its own, or GTK would lay out all the rows again for each new one. */
static GtkWidget *
new_table_row (TailorManual *self, gboolean is_header)
{
  g_auto (GStrv) cells = split_cells (self->rest);
  GtkWidget *row = g_object_new (GTK_TYPE_GRID, "column-homogeneous", TRUE, NULL);

  for (int c = 0, left = 0; cells[c] != NULL; left += g_array_index (self->spans, int, c++))
    gtk_grid_attach (GTK_GRID (row), new_cell (cells[c], is_header), left, 0,
                     g_array_index (self->spans, int, c), 1);

  return row;
}

/* CommonMark has no tables. The second line of one only underlines the first. */
static void
add_table_line (TailorManual *self, GtkBox *page)
{
  const gboolean is_header = self->table == NULL;

  if (is_header)
    {
      self->table = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));
      gtk_box_append (page, GTK_WIDGET (self->table));
      size_columns (self);
    }
  gtk_box_append (self->table, new_table_row (self, is_header));
  self->rest = skip_line (is_header ? skip_line (self->rest) : self->rest);
  if (*self->rest != '|')
    self->table = NULL;
}

/* Returns: (transfer full): what a link calls this @heading. */
static char *
dup_anchor (const char *heading)
{
  GString *anchor = g_string_new (NULL);

  for (const char *at = heading + strspn (heading, "# "); *at != '\0'; at++)
    if (g_ascii_isalnum (*at) || *at == ' ' || *at == '-')
      g_string_append_c (anchor, *at == ' ' ? '-' : g_ascii_tolower (*at));

  return g_string_free (anchor, FALSE);
}

static GtkWidget *
new_block (TailorManual *self, const char *block)
{
  const gsize level = strspn (block, "#");
  g_autofree char *anchor = level > 0 ? dup_anchor (block) : NULL;
  GtkWidget *widget = new_text (block);

  if (level > 0)
    gtk_widget_add_css_class (widget, level == 1 ? "title-1" : level == 2 ? "title-3" : "heading");
  if (g_str_has_prefix (block, "    "))
    gtk_widget_add_css_class (widget, "code");
  if (anchor != NULL && g_strcmp0 (anchor, self->anchor) == 0)
    self->heading = widget;

  return widget;
}

/* The pictures are left out. They are of the window, which the reader has at hand. */
static void
add_block (TailorManual *self, GtkBox *page)
{
  const char *end = strstr (self->rest, "\n\n");
  g_autofree char *block =
      g_strndup (self->rest, end != NULL ? (gsize) (end - self->rest) : strlen (self->rest));

  if (!g_str_has_prefix (block, "!["))
    gtk_box_append (page, new_block (self, block));
  self->rest += strlen (block);
}

/* Returns whether the heading that was asked for is at the top, or there is none. */
static gboolean
scroll_to_heading (TailorManual *self)
{
  GtkAdjustment *scroll = gtk_scrolled_window_get_vadjustment (self->scroller);
  graphene_rect_t bounds;

  if (self->heading == NULL)
    return TRUE;
  if (gtk_widget_get_height (self->heading) == 0
      || !gtk_widget_compute_bounds (self->heading, GTK_WIDGET (self->clamp), &bounds))
    return FALSE;

  gtk_adjustment_set_value (scroll, bounds.origin.y);

  return gtk_adjustment_get_value (scroll) == bounds.origin.y;
}

/* A page grows by some text in each frame, since laying out a long one takes a third of a second.
 */
static gboolean
grow_cb (GtkWidget *page, GdkFrameClock *clock, gpointer user_data)
{
  TailorManual *self = user_data;

  if (scroll_to_heading (self))
    self->heading = NULL;
  if (*self->rest == '\0')
    return G_SOURCE_REMOVE;

  for (const char *start = self->rest; self->rest - start < BYTES_PER_FRAME && *self->rest != '\0';)
    {
      (*self->rest == '|' ? add_table_line : add_block) (self, GTK_BOX (page));
      self->rest += strspn (self->rest, "\n");
    }

  return G_SOURCE_CONTINUE;
}

/* @markdown is static, and @anchor (nullable). */
static void
show_page (TailorManual *self, const char *markdown, const char *anchor)
{
  GtkWidget *page = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing",
                                  12, "css-classes", (const char *[]){ "manual", NULL }, NULL);

  g_free (self->anchor);
  self->anchor = g_strdup (anchor);
  self->rest = markdown;
  self->table = NULL;
  self->heading = NULL;
  gtk_widget_add_tick_callback (page, grow_cb, self, NULL);
  adw_clamp_set_child (self->clamp, page);
  gtk_adjustment_set_value (gtk_scrolled_window_get_vadjustment (self->scroller), 0);
}

/* Takes over @address, and does nothing unless that is of one of its pages. */
static void
visit (TailorManual *self, char *address)
{
  g_auto (GStrv) parts = g_strsplit (address, "#", 2);
  g_autofree char *path = g_strconcat (TAILOR_RESOURCE_PATH "/docs/", parts[0], NULL);
  g_autoptr (GBytes) page = g_resources_lookup_data (path, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);

  if (page == NULL)
    {
      g_free (address);
      return;
    }

  g_ptr_array_add (self->history, address);
  gtk_widget_set_sensitive (self->back_button, self->history->len > 1);
  show_page (self, g_bytes_get_data (page, NULL), parts[1]);
}

static void
follow_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TailorManual *self = TAILOR_MANUAL (widget);
  const char *address = g_variant_get_string (parameter, NULL);
  const char *present = self->history->pdata[self->history->len - 1];

  if (g_uri_peek_scheme (address) != NULL)
    gtk_widget_activate_action (GTK_WIDGET (gtk_window_get_transient_for (GTK_WINDOW (self))),
                                "win.show-uri", "s", address);
  else
    visit (self, g_strdup_printf ("%.*s%s", *address == '#' ? (int) strcspn (present, "#") : 0,
                                  present, address));
}

static void
back_cb (TailorManual *self)
{
  g_ptr_array_remove_index (self->history, self->history->len - 1);
  visit (self, g_ptr_array_steal_index (self->history, self->history->len - 1));
}

static void
tailor_manual_dispose (GObject *object)
{
  g_clear_pointer (&TAILOR_MANUAL (object)->history, g_ptr_array_unref);
  g_clear_pointer (&TAILOR_MANUAL (object)->anchor, g_free);
  g_clear_pointer (&TAILOR_MANUAL (object)->spans, g_array_unref);

  G_OBJECT_CLASS (tailor_manual_parent_class)->dispose (object);
}

static void
tailor_manual_class_init (TailorManualClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tailor_manual_dispose;
  gtk_widget_class_install_action (widget_class, "markdown.follow", "s", follow_cb);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
  g_type_ensure (TAILOR_TYPE_SCROLL_BODY);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               TAILOR_RESOURCE_PATH "/tailor-manual.ui");
  gtk_widget_class_bind_template_child (widget_class, TailorManual, back_button);
  gtk_widget_class_bind_template_child (widget_class, TailorManual, scroller);
  gtk_widget_class_bind_template_child (widget_class, TailorManual, clamp);
  gtk_widget_class_bind_template_callback (widget_class, back_cb);
}

static void
tailor_manual_init (TailorManual *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->history = g_ptr_array_new_with_free_func (g_free);
  self->spans = g_array_new (FALSE, TRUE, sizeof (int));
}

void
tailor_manual_present (GtkWindow *parent, const char *address)
{
  TailorManual *self = g_object_new (TAILOR_TYPE_MANUAL, "transient-for", parent, NULL);

  visit (self, g_strdup (address));
  gtk_window_present (GTK_WINDOW (self));
}
