#include "app/live/tailor-question-view.h"

#include <glib/gi18n.h>

#include "app/widgets/tailor-markdown-widget.h"

struct _TailorQuestionView
{
  GtkBox parent_instance;

  gboolean allows_rekeying;
  /* What is on show. */
  TailorQuestions *questions; /* (nullable) */
  gsize index;
  gint key;
};

static guint key_chosen_signal;

G_DEFINE_FINAL_TYPE (TailorQuestionView, tailor_question_view, GTK_TYPE_BOX)

static GtkWidget *
new_text (const char *markdown, const TailorQuestions *questions)
{
  g_autoptr (cmark_node) tree = tailor_markdown_parse (markdown, questions);

  return tailor_markdown_widget_new (tree, questions);
}

static GtkWidget *
new_choice (TailorQuestionView *self, guint place)
{
  const TailorQuestion *question = &self->questions->questions[self->index];
  const gboolean is_key = (gint) place == self->key;
  const char letter[] = { (char) ('A' + place), '\0' };
  GtkBox *row = g_object_new (GTK_TYPE_BOX, "spacing", 12, "css-classes",
                              (const char *[]){ "choice", is_key ? "key" : NULL, NULL }, NULL);

  gtk_box_append (row, g_object_new (GTK_TYPE_LABEL, "label", letter, "css-classes",
                                     (const char *[]){ "dim-label", NULL }, NULL));
  gtk_box_append (row, new_text (question->choices[place], self->questions));
  if (is_key)
    gtk_box_append (row,
                    g_object_new (GTK_TYPE_LABEL, "label", _ ("Key"), "css-classes",
                                  (const char *[]){ "success", "caption-heading", NULL }, NULL));
  else if (self->allows_rekeying)
    gtk_box_append (row, g_object_new (GTK_TYPE_BUTTON, "label", _ ("Make Key"), "has-frame", FALSE,
                                       "valign", GTK_ALIGN_CENTER, "action-target",
                                       g_variant_new_uint32 (place), "action-name",
                                       "question.rekey", NULL));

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
  key_chosen_signal = g_signal_new ("key-chosen", TAILOR_TYPE_QUESTION_VIEW, G_SIGNAL_RUN_LAST, 0,
                                    NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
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
tailor_question_view_show (TailorQuestionView *self,
                           const TailorQuestions *questions,
                           gsize index,
                           gint key)
{
  g_autoptr (TailorQuestions) before = NULL;
  g_autofree char *heading = NULL;
  GtkWidget *child;

  gtk_widget_set_visible (GTK_WIDGET (self), questions != NULL);
  if (questions == NULL
      || (questions == self->questions && index == self->index && key == self->key))
    return;

  before = self->questions;
  self->questions = tailor_questions_ref (questions);
  self->index = index;
  self->key = key;
  while ((child = gtk_widget_get_first_child (GTK_WIDGET (self))) != NULL)
    gtk_box_remove (GTK_BOX (self), child);

  heading = g_strdup_printf (questions->questions[index].keeps_order
                                 ? _ ("%s · choices in this order")
                                 : _ ("%s · choices shuffled for each examinee"),
                             questions->questions[index].name);
  gtk_box_append (GTK_BOX (self),
                  g_object_new (GTK_TYPE_LABEL, "label", heading, "xalign", 0.0, "ellipsize",
                                PANGO_ELLIPSIZE_MIDDLE, "css-classes",
                                (const char *[]){ "caption", "dim-label", NULL }, NULL));
  child = new_text (questions->questions[index].text, questions);
  gtk_widget_add_css_class (child, "stem");
  gtk_box_append (GTK_BOX (self), child);
  for (guint k = 0; k < questions->questions[index].n_choices; k++)
    gtk_box_append (GTK_BOX (self), new_choice (self, k));
}
