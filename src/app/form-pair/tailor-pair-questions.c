#include "app/form-pair/tailor-pair-questions.h"

#include <glib/gi18n.h>

struct _TailorPairQuestions
{
  AdwBin parent_instance;

  GtkStack *stack;
  AdwStatusPage *common_question;

  TailorAnalysis *pair;
};

G_DEFINE_FINAL_TYPE (TailorPairQuestions, tailor_pair_questions, ADW_TYPE_BIN)

static void
describe_common_items (TailorPairQuestions *self, gsize n)
{
  g_autofree char *text = g_strdup_printf (
      ngettext (
          "%zu item label is in both files. Two files may use one label for different items.",
          "%zu item labels are in both files. Two files may use one label for different items.", n),
      n);

  adw_status_page_set_description (self->common_question, text);
}

static void
update (TailorPairQuestions *self)
{
  const gboolean common =
      tailor_test_pair_get_question (self->pair) == TAILOR_PAIR_ASK_COMMON_ITEMS;

  if (common)
    describe_common_items (self, tailor_test_pair_count_shared_items (self->pair));
  gtk_stack_set_visible_child_name (self->stack, common ? "common" : "groups");
}

/* The target is a setting and its value, such as "groups=same". */
static void
answer_cb (GtkWidget *widget, const char *action, GVariant *target)
{
  TailorAnalysis *pair = TAILOR_PAIR_QUESTIONS (widget)->pair;
  g_auto (GStrv) words = g_strsplit (g_variant_get_string (target, NULL), "=", 2);

  tailor_settings_put (tailor_analysis_get_settings (pair), words[0], words[1]);
  tailor_analysis_settings_changed (pair);
}

static void
tailor_pair_questions_dispose (GObject *object)
{
  TailorPairQuestions *self = TAILOR_PAIR_QUESTIONS (object);

  if (self->pair != NULL)
    g_signal_handlers_disconnect_by_data (self->pair, self);
  g_clear_object (&self->pair);

  G_OBJECT_CLASS (tailor_pair_questions_parent_class)->dispose (object);
}

static void
tailor_pair_questions_class_init (TailorPairQuestionsClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tailor_pair_questions_dispose;

  gtk_widget_class_install_action (widget_class, "pair.answer", "s", answer_cb);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               TAILOR_RESOURCE_PATH "/tailor-pair-questions.ui");
  gtk_widget_class_bind_template_child (widget_class, TailorPairQuestions, stack);
  gtk_widget_class_bind_template_child (widget_class, TailorPairQuestions, common_question);
}

static void
tailor_pair_questions_init (TailorPairQuestions *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
tailor_pair_questions_new (TailorAnalysis *pair)
{
  TailorPairQuestions *self = g_object_new (TAILOR_TYPE_PAIR_QUESTIONS, NULL);

  self->pair = g_object_ref (pair);
  g_signal_connect_swapped (pair, "notify::settings", G_CALLBACK (update), self);
  update (self);

  return GTK_WIDGET (self);
}
