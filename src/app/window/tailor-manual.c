#include "app/window/tailor-manual.h"

#include "app/widgets/tailor-markdown-widget.h"
#include "app/widgets/tailor-scroll-body.h"

#define TAILOR_TYPE_MANUAL (tailor_manual_get_type ())
G_DECLARE_FINAL_TYPE (TailorManual, tailor_manual, TAILOR, MANUAL, AdwWindow)

/* A table's cell of at most this many characters stays on one line. */
#define SHORT_CELL 16
/* One of more than this many widens its column. */
#define LONG_CELL 45
#define BYTES_PER_FRAME 700

struct _TailorManual
{
  AdwWindow parent_instance;

  GtkWidget *back_button;
  GtkScrolledWindow *scroller;
  AdwClamp *clamp;

  GPtrArray *history; /* Of addresses; the last is on show. */

  /* The page that is being built. */
  const char *rest; /* Of its text. */
  int n_table_lines;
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
  const gboolean is_short = g_utf8_strlen (markdown, -1) <= SHORT_CELL;
  GtkWidget *cell, *label;

  g_string_replace (text, "\\|", "|", 0);
  if (is_header && text->len > 0)
    g_string_append (g_string_prepend (text, "**"), "**");
  cell = new_text (text->str);
  label = gtk_widget_get_first_child (cell);
  g_object_set (cell, "valign", GTK_ALIGN_FILL, "hexpand", g_utf8_strlen (markdown, -1) > LONG_CELL,
                NULL);
  gtk_widget_add_css_class (cell, "cell");
  if (GTK_IS_LABEL (label))
    g_object_set (label, "wrap", !is_short, "width-chars", is_short ? -1 : SHORT_CELL, NULL);

  return cell;
}

static void
add_table_row (GtkGrid *table, const char *line, int row)
{
  g_auto (GStrv) cells = g_regex_split_simple ("(?<!\\\\)\\|", line, 0, 0);

  for (int column = 1; column + 1 < (int) g_strv_length (cells); column++)
    gtk_grid_attach (table, new_cell (g_strstrip (cells[column]), row == 0), column, row, 1, 1);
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

static void
add_block (TailorManual *self, GtkBox *page, const char *block)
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
  gtk_box_append (page, widget);
}

/* Adds the next block of the page, or the next line of a table, which CommonMark does not have.
 * Returns the length of its text. */
static gsize
add_piece (TailorManual *self, GtkBox *page)
{
  const gboolean is_of_table = *self->rest == '|';
  const char *end = strstr (self->rest, is_of_table ? "\n" : "\n\n");
  const gsize length = end != NULL ? (gsize) (end - self->rest) : strlen (self->rest);
  g_autofree char *piece = g_strndup (self->rest, length);

  if (is_of_table && self->n_table_lines == 0)
    gtk_box_append (page, gtk_grid_new ());

  /* A table's second line only underlines the first. The pictures are of the window, which the
   * reader has at hand. */
  if (is_of_table && self->n_table_lines != 1)
    add_table_row (GTK_GRID (gtk_widget_get_last_child (GTK_WIDGET (page))), piece,
                   self->n_table_lines);
  else if (!is_of_table && !g_str_has_prefix (piece, "!["))
    add_block (self, page, piece);

  self->rest += length;
  self->n_table_lines =
      is_of_table && g_str_has_prefix (self->rest, "\n|") ? self->n_table_lines + 1 : 0;
  self->rest += strspn (self->rest, "\n");

  return length;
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

  for (gsize n_bytes = 0; n_bytes < BYTES_PER_FRAME && *self->rest != '\0';)
    n_bytes += add_piece (self, GTK_BOX (page));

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
  self->n_table_lines = 0;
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
}

void
tailor_manual_present (GtkWindow *parent, const char *address)
{
  TailorManual *self = g_object_new (TAILOR_TYPE_MANUAL, "transient-for", parent, NULL);

  visit (self, g_strdup (address));
  gtk_window_present (GTK_WINDOW (self));
}
