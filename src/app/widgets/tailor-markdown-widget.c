#include "app/widgets/tailor-markdown-widget.h"

#include <glib/gi18n.h>

#define MAX_IMAGE_HEIGHT 220
/* GTK also measures a label at its least width, which is slow where that is one character. */
#define LEAST_CHARACTERS 24

typedef struct
{
  GtkBox *box;
  GString *markup; /* Of the label to come. */
  char marker[16]; /* Its bullet or number, if it starts an entry of a list. */
  gboolean is_strong;
  gboolean is_slanted;
  gboolean is_in_image;
} Setter;

static gboolean
link_activated_cb (GtkWidget *label, const char *address)
{
  return gtk_widget_activate_action (label, "markdown.follow", "s", address);
}

/* The lines of @label all start to the right of the @marker. */
static GtkWidget *
new_entry (const char *marker, GtkWidget *label)
{
  GtkWidget *entry = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);

  gtk_widget_set_hexpand (label, TRUE);
  gtk_box_append (GTK_BOX (entry), g_object_new (GTK_TYPE_LABEL, "label", marker, "width-chars", 2,
                                                 "xalign", 1.0, "yalign", 0.0, NULL));
  gtk_box_append (GTK_BOX (entry), label);

  return entry;
}

static void
end_label (Setter *self)
{
  if (*g_strchomp (self->markup->str) != '\0')
    {
      GtkWidget *label =
          g_object_new (GTK_TYPE_LABEL, "use-markup", TRUE, "label", self->markup->str, "xalign",
                        0.0, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "width-chars",
                        LEAST_CHARACTERS, "max-width-chars", 30, NULL);

      g_signal_connect (label, "activate-link", G_CALLBACK (link_activated_cb), NULL);
      gtk_box_append (self->box, *self->marker != '\0' ? new_entry (self->marker, label) : label);
      *self->marker = '\0';
    }
  g_string_truncate (self->markup, 0);
}

static void
add_picture (Setter *self, const TailorImage *image)
{
  g_autoptr (GdkTexture) texture = gdk_texture_new_from_bytes (image->bytes, NULL);

  end_label (self);
  if (texture == NULL)
    g_string_append (self->markup, _ ("(An image that only a browser can show)"));
  else
    gtk_box_append (
        self->box,
        g_object_new (ADW_TYPE_CLAMP, "orientation", GTK_ORIENTATION_VERTICAL, "maximum-size",
                      MAX_IMAGE_HEIGHT, "halign", GTK_ALIGN_START, "child",
                      g_object_new (GTK_TYPE_PICTURE, "paintable", texture, "content-fit",
                                    GTK_CONTENT_FIT_SCALE_DOWN, "height-request",
                                    MIN (gdk_texture_get_height (texture), MAX_IMAGE_HEIGHT), NULL),
                      NULL));
}

static void
add_text (Setter *self, const char *text, gboolean is_code)
{
  g_autofree char *span = g_markup_printf_escaped (
      is_code ? "<span weight='%s' style='%s'><tt>%s</tt></span>"
              : "<span weight='%s' style='%s'>%s</span>",
      self->is_strong ? "bold" : "normal", self->is_slanted ? "italic" : "normal", text);

  if (!self->is_in_image)
    g_string_append (self->markup, span);
}

/* Starts a link to @address, or with NULL ends it. */
static void
add_link (Setter *self, const char *address)
{
  g_autofree char *tag =
      address != NULL ? g_markup_printf_escaped ("<a href='%s'>", address) : g_strdup ("</a>");

  g_string_append (self->markup, tag);
}

static void
start_list_entry (Setter *self, cmark_node *entry)
{
  cmark_node *list = cmark_node_parent (entry);
  int number = cmark_node_get_list_start (list);

  for (cmark_node *earlier = cmark_node_previous (entry); earlier != NULL;
       earlier = cmark_node_previous (earlier))
    number++;
  if (cmark_node_get_list_type (list) == CMARK_ORDERED_LIST)
    g_snprintf (self->marker, sizeof self->marker, "%d.", number);
  else
    g_strlcpy (self->marker, "•", sizeof self->marker);
}

static void
set_node (Setter *self, cmark_node *node, gboolean enters, const TailorQuestions *questions)
{
  const cmark_node_type type = cmark_node_get_type (node);

  if (type == CMARK_NODE_CODE_BLOCK)
    {
      g_autofree char *lines = g_strdup (cmark_node_get_literal (node));

      add_text (self, g_strchomp (lines), TRUE);
    }
  else if (cmark_node_get_literal (node) != NULL)
    add_text (self, cmark_node_get_literal (node), type != CMARK_NODE_TEXT);
  else if (type == CMARK_NODE_SOFTBREAK || type == CMARK_NODE_LINEBREAK)
    g_string_append_c (self->markup,
                       type == CMARK_NODE_SOFTBREAK && questions == NULL ? ' ' : '\n');
  else if (type == CMARK_NODE_LINK)
    add_link (self, enters ? cmark_node_get_url (node) : NULL);
  else if (type == CMARK_NODE_STRONG || type == CMARK_NODE_HEADING)
    self->is_strong = enters;
  else if (type == CMARK_NODE_EMPH)
    self->is_slanted = enters;
  else if (type == CMARK_NODE_ITEM && enters)
    start_list_entry (self, node);
  else if (type == CMARK_NODE_IMAGE && enters && questions != NULL)
    add_picture (self, tailor_questions_find_image (questions, cmark_node_get_url (node)));

  if (type == CMARK_NODE_IMAGE)
    self->is_in_image = enters;
  if (type == CMARK_NODE_CODE_BLOCK
      || (!enters && (type == CMARK_NODE_PARAGRAPH || type == CMARK_NODE_HEADING)))
    end_label (self);
}

GtkWidget *
tailor_markdown_widget_new (cmark_node *tree, const TailorQuestions *questions)
{
  g_autoptr (cmark_iter) iter = cmark_iter_new (tree);
  g_autoptr (GString) markup = g_string_new (NULL);
  Setter setter = { g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing",
                                  6, "hexpand", TRUE, "valign", GTK_ALIGN_CENTER, NULL),
                    markup };
  cmark_event_type event;

  while ((event = cmark_iter_next (iter)) != CMARK_EVENT_DONE)
    set_node (&setter, cmark_iter_get_node (iter), event == CMARK_EVENT_ENTER, questions);

  return GTK_WIDGET (setter.box);
}
