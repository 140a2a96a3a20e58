#include "app/window/tailor-manual.h"

#include "app/widgets/tailor-markdown-widget.h"

#define TAILOR_TYPE_MANUAL (tailor_manual_get_type ())
G_DECLARE_FINAL_TYPE (TailorManual, tailor_manual, TAILOR, MANUAL, AdwWindow)

/* A table's cell of at most this many characters stays on one line. */
#define SHORT_CELL 16
/* One of more than this many widens its column. */
#define LONG_CELL 45

struct _TailorManual
{
  AdwWindow parent_instance;

  GtkWidget *back_button;
  GtkScrolledWindow *scroller;
  AdwClamp *clamp;

  GPtrArray *history; /* Of addresses; the last is on show. */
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
  if (label != NULL)
    g_object_set (label, "wrap", !is_short, "width-chars", is_short ? -1 : SHORT_CELL, NULL);

  return cell;
}

/* CommonMark has no tables. Their second line only underlines the first. */
static GtkWidget *
new_table (const char *markdown)
{
  g_auto (GStrv) lines = g_strsplit (markdown, "\n", -1);
  GtkGrid *grid = GTK_GRID (gtk_grid_new ());

  for (int row = 0; lines[row] != NULL; row++)
    {
      g_auto (GStrv) cells = g_regex_split_simple ("(?<!\\\\)\\|", lines[row], 0, 0);

      for (int column = 1; row != 1 && column + 1 < (int) g_strv_length (cells); column++)
        gtk_grid_attach (grid, new_cell (g_strstrip (cells[column]), row == 0), column, row, 1, 1);
    }

  return GTK_WIDGET (grid);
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

/* Scrolls once @heading has its place. */
static gboolean
scroll_cb (GtkWidget *heading, GdkFrameClock *clock, gpointer user_data)
{
  const TailorManual *self = user_data;
  graphene_rect_t bounds;

  if (gtk_widget_get_height (heading) == 0
      || !gtk_widget_compute_bounds (heading, GTK_WIDGET (self->clamp), &bounds))
    return G_SOURCE_CONTINUE;
  gtk_adjustment_set_value (gtk_scrolled_window_get_vadjustment (self->scroller), bounds.origin.y);

  return G_SOURCE_REMOVE;
}

static void
show_page (TailorManual *self, const char *markdown, const char *anchor)
{
  g_auto (GStrv) blocks = g_strsplit (markdown, "\n\n", -1);
  GtkBox *page = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 12,
                               "css-classes", (const char *[]){ "manual", NULL }, NULL);

  for (char **block = blocks; *block != NULL; block++)
    {
      const gsize level = strspn (*block, "#");
      g_autofree char *own_anchor = level > 0 ? dup_anchor (*block) : NULL;
      GtkWidget *widget;

      /* The pictures are of the window, which the reader has at hand. */
      if (g_str_has_prefix (*block, "!["))
        continue;

      widget = **block == '|' ? new_table (*block) : new_text (*block);
      if (level > 0)
        gtk_widget_add_css_class (widget, level == 1   ? "title-1"
                                          : level == 2 ? "title-3"
                                                       : "heading");
      if (g_str_has_prefix (*block, "    "))
        gtk_widget_add_css_class (widget, "code");
      if (anchor != NULL && g_strcmp0 (anchor, own_anchor) == 0)
        gtk_widget_add_tick_callback (widget, scroll_cb, self, NULL);
      gtk_box_append (page, widget);
    }
  adw_clamp_set_child (self->clamp, GTK_WIDGET (page));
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
  gtk_widget_dispose_template (GTK_WIDGET (object), TAILOR_TYPE_MANUAL);

  G_OBJECT_CLASS (tailor_manual_parent_class)->dispose (object);
}

static void
tailor_manual_class_init (TailorManualClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tailor_manual_dispose;
  gtk_widget_class_install_action (widget_class, "markdown.follow", "s", follow_cb);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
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
