#include "app/live/tailor-question-view.h"

#include <glib/gi18n.h>

#include "data/tailor-markdown.h"

#define MAX_IMAGE_HEIGHT 220

struct _TailorQuestionView
{
  GtkBox parent_instance;

  gboolean allows_rekeying;
  /* What is on show. */
  TailorQuestions *questions; /* (nullable) */
  gsize index;
  gint key;
};

/* Turns Markdown into labels and pictures. */
typedef struct
{
  GtkBox *box;
  GString *markup; /* Of the label to come. */
  gboolean is_strong;
  gboolean is_slanted;
  gboolean is_in_image;
} Setter;

static guint key_chosen_signal;

G_DEFINE_FINAL_TYPE (TailorQuestionView, tailor_question_view, GTK_TYPE_BOX)

static void
end_label (Setter *self)
{
  if (*g_strchomp (self->markup->str) != '\0')
    gtk_box_append (self->box, g_object_new (GTK_TYPE_LABEL, "use-markup", TRUE, "label", self->markup->str, "xalign", 0.0, "wrap", TRUE,
                                             "wrap-mode", PANGO_WRAP_WORD_CHAR, "max-width-chars", 30, NULL));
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
    gtk_box_append (self->box, g_object_new (ADW_TYPE_CLAMP, "orientation", GTK_ORIENTATION_VERTICAL, "maximum-size", MAX_IMAGE_HEIGHT,
                                             "halign", GTK_ALIGN_START, "child",
                                             g_object_new (GTK_TYPE_PICTURE, "paintable", texture, "content-fit", GTK_CONTENT_FIT_SCALE_DOWN,
                                                           "height-request", MIN (gdk_texture_get_height (texture), MAX_IMAGE_HEIGHT), NULL),
                                             NULL));
}

static void
add_text (Setter *self, const char *text, gboolean is_code)
{
  g_autofree char *span = g_markup_printf_escaped (is_code ? "<span weight='%s' style='%s'><tt>%s</tt></span>" : "<span weight='%s' style='%s'>%s</span>",
                                                   self->is_strong ? "bold" : "normal", self->is_slanted ? "italic" : "normal", text);

  if (!self->is_in_image)
    g_string_append (self->markup, span);
}

static void
start_list_entry (Setter *self, cmark_node *entry)
{
  cmark_node *list = cmark_node_parent (entry);
  int number = cmark_node_get_list_start (list);

  for (cmark_node *earlier = cmark_node_previous (entry); earlier != NULL; earlier = cmark_node_previous (earlier))
    number++;
  if (cmark_node_get_list_type (list) == CMARK_ORDERED_LIST)
    g_string_append_printf (self->markup, "  %d. ", number);
  else
    g_string_append (self->markup, "  • ");
}

static void
set_node (Setter *self, cmark_node *node, gboolean enters, const TailorQuestions *questions)
{
  const cmark_node_type type = cmark_node_get_type (node);

  if (cmark_node_get_literal (node) != NULL)
    add_text (self, cmark_node_get_literal (node), type != CMARK_NODE_TEXT);
  else if (type == CMARK_NODE_SOFTBREAK || type == CMARK_NODE_LINEBREAK)
    g_string_append_c (self->markup, '\n');
  else if (type == CMARK_NODE_STRONG || type == CMARK_NODE_HEADING)
    self->is_strong = enters;
  else if (type == CMARK_NODE_EMPH)
    self->is_slanted = enters;
  else if (type == CMARK_NODE_ITEM && enters)
    start_list_entry (self, node);
  else if (type == CMARK_NODE_IMAGE && enters)
    add_picture (self, tailor_questions_find_image (questions, cmark_node_get_url (node)));

  if (type == CMARK_NODE_IMAGE)
    self->is_in_image = enters;
  if (type == CMARK_NODE_CODE_BLOCK || (!enters && (type == CMARK_NODE_PARAGRAPH || type == CMARK_NODE_HEADING)))
    end_label (self);
}

static GtkWidget *
new_text (const char *markdown, const TailorQuestions *questions)
{
  g_autoptr (cmark_node) tree = tailor_markdown_parse (markdown, questions);
  g_autoptr (cmark_iter) iter = cmark_iter_new (tree);
  g_autoptr (GString) markup = g_string_new (NULL);
  Setter setter = { g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 6, "hexpand", TRUE, "valign", GTK_ALIGN_CENTER, NULL), markup };
  cmark_event_type event;

  while ((event = cmark_iter_next (iter)) != CMARK_EVENT_DONE)
    set_node (&setter, cmark_iter_get_node (iter), event == CMARK_EVENT_ENTER, questions);

  return GTK_WIDGET (setter.box);
}

static GtkWidget *
new_choice (TailorQuestionView *self, guint place)
{
  const TailorQuestion *question = &self->questions->questions[self->index];
  const gboolean is_key = (gint) place == self->key;
  const char letter[] = { (char) ('A' + place), '\0' };
  GtkBox *row = g_object_new (GTK_TYPE_BOX, "spacing", 12, "css-classes", (const char *[]){ "choice", is_key ? "key" : NULL, NULL }, NULL);

  gtk_box_append (row, g_object_new (GTK_TYPE_LABEL, "label", letter, "css-classes", (const char *[]){ "dim-label", NULL }, NULL));
  gtk_box_append (row, new_text (question->choices[place], self->questions));
  if (is_key)
    gtk_box_append (row, g_object_new (GTK_TYPE_LABEL, "label", _ ("Key"), "css-classes", (const char *[]){ "success", "caption-heading", NULL }, NULL));
  else if (self->allows_rekeying)
    gtk_box_append (row, g_object_new (GTK_TYPE_BUTTON, "label", _ ("Make Key"), "has-frame", FALSE, "valign", GTK_ALIGN_CENTER,
                                       "action-target", g_variant_new_uint32 (place), "action-name", "question.rekey", NULL));

  return GTK_WIDGET (row);
}

static void
rekey_cb (GtkWidget *self, const char *action, GVariant *place)
{
  g_signal_emit (self, key_chosen_signal, 0, g_variant_get_uint32 (place));
}

static void
tailor_question_view_finalize (GObject *object)
{
  g_clear_pointer (&TAILOR_QUESTION_VIEW (object)->questions, tailor_questions_unref);

  G_OBJECT_CLASS (tailor_question_view_parent_class)->finalize (object);
}

static void
tailor_question_view_class_init (TailorQuestionViewClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tailor_question_view_finalize;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "question");
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "question.rekey", "u", rekey_cb);
  key_chosen_signal = g_signal_new ("key-chosen", TAILOR_TYPE_QUESTION_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void
tailor_question_view_init (TailorQuestionView *self)
{
  g_object_set (self, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 6, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self), "card");
}

void
tailor_question_view_allow_rekeying (TailorQuestionView *self)
{
  self->allows_rekeying = TRUE;
}

void
tailor_question_view_show (TailorQuestionView *self, const TailorQuestions *questions, gsize index, gint key)
{
  g_autoptr (TailorQuestions) before = NULL;
  g_autofree char *heading = NULL;
  GtkWidget *child;

  gtk_widget_set_visible (GTK_WIDGET (self), questions != NULL);
  if (questions == NULL || (questions == self->questions && index == self->index && key == self->key))
    return;

  before = self->questions;
  self->questions = tailor_questions_ref (questions);
  self->index = index;
  self->key = key;
  while ((child = gtk_widget_get_first_child (GTK_WIDGET (self))) != NULL)
    gtk_box_remove (GTK_BOX (self), child);

  heading = g_strdup_printf (questions->questions[index].keeps_order ? _ ("%s · choices in this order") : _ ("%s · choices shuffled for each examinee"),
                             questions->questions[index].name);
  gtk_box_append (GTK_BOX (self), g_object_new (GTK_TYPE_LABEL, "label", heading, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "css-classes",
                                                (const char *[]){ "caption", "dim-label", NULL }, NULL));
  child = new_text (questions->questions[index].text, questions);
  gtk_widget_add_css_class (child, "stem");
  gtk_box_append (GTK_BOX (self), child);
  for (guint k = 0; k < questions->questions[index].n_choices; k++)
    gtk_box_append (GTK_BOX (self), new_choice (self, k));
}
