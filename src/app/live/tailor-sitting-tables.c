#include "app/live/tailor-sitting-tables.h"

#include <glib/gi18n.h>

#include "app/live/tailor-question-view.h"
#include "app/widgets/tailor-table-view.h"
#include "core/tailor-statistics.h"
#include "data/tailor-markdown.h"

struct _TailorSittingTables
{
  GtkBox parent_instance;

  GtkWidget *examinee_box;
  TailorTableView *examinees;
  GtkLabel *readmit_hint;
  GtkWidget *readmit_button;
  GtkWidget *question_box;
  TailorTableView *items;
  GtkButton *withdraw_button;
  TailorQuestionView *preview;

  /* All (nullable). */
  TailorSittingModel *model;
  TailorSittingStatus *status; /* The one on show. */
  TailorLabels *texts;         /* Of its questions, each on one line. */
};

G_DEFINE_FINAL_TYPE (TailorSittingTables, tailor_sitting_tables, GTK_TYPE_BOX)

static TailorTable *
make_examinee_table (const TailorSittingStatus *status)
{
  static const TailorColumn columns[] = {
    { "name", N_ ("Name"), TAILOR_COLUMN_TEXT },
    { "state", N_ ("State"), TAILOR_COLUMN_TEXT },
    { "asked", N_ ("Answered"), TAILOR_COLUMN_NUMBER },
    { "minutes", N_ ("Minutes on this question"), TAILOR_COLUMN_NUMBER, 1 },
    { NULL },
  };
  TailorTable *table = tailor_table_new ("examinees", _ ("Examinees"), TAILOR_JSON_NONE, columns);

  tailor_table_add_rows (table, status->n_examinees);
  for (gsize i = 0; i < status->n_examinees; i++)
    {
      const TailorExamineeStatus *examinee = &status->examinees[i];

      tailor_table_set_text (table, i, 0, examinee->name);
      tailor_table_set_text (
          table, i, 1,
          _ (tailor_choices_find (tailor_examinee_states, (int) examinee->state)->label));
      tailor_table_set_number (table, i, 2, examinee->n_answers);
      tailor_table_set_number (table, i, 3, examinee->seconds_on_question / 60);
    }

  return table;
}

static TailorTable *
make_question_table (TailorSittingTables *self)
{
  static const TailorColumn columns[] = {
    { "item", N_ ("Item"), TAILOR_COLUMN_TEXT },
    { "answers", N_ ("Answers"), TAILOR_COLUMN_NUMBER },
    { "share_right", N_ ("Right"), TAILOR_COLUMN_PERCENT, 0,
      N_ ("Of those who were asked it. In a tailored test, the harder questions go to the "
          "abler.") },
    { "remark", N_ ("Remark"), TAILOR_COLUMN_TEXT },
    { "question", N_ ("Question"), TAILOR_COLUMN_TEXT },
    { NULL },
  };
  const TailorQuestions *questions = self->status->questions;
  TailorTable *table = tailor_table_new ("questions", _ ("Questions"), TAILOR_JSON_NONE, columns);

  if (self->texts == NULL)
    self->texts = tailor_labels_new ();
  for (gsize j = tailor_labels_get_length (self->texts); j < questions->n_questions; j++)
    {
      g_autofree char *line = tailor_markdown_to_line (questions->questions[j].text, questions);

      tailor_labels_append (self->texts, line, -1);
    }

  tailor_table_add_rows (table, questions->n_questions);
  tailor_table_set_labels (table, 4, self->texts);
  for (gsize j = 0; j < questions->n_questions; j++)
    {
      const TailorQuestionStatus *item = &self->status->items[j];

      tailor_table_set_text (table, j, 0, questions->questions[j].name);
      tailor_table_set_number (table, j, 1, item->n_answers);
      tailor_table_set_number (table, j, 2, tailor_ratio (item->n_right, item->n_answers));
      if (item->is_withdrawn || (gint) item->key != questions->questions[j].key)
        tailor_table_set_text (table, j, 3,
                               item->is_withdrawn ? _ ("Withdrawn") : _ ("Key changed"));
    }

  return table;
}

/* Returns: (transfer none) (nullable) */
static const TailorExamineeStatus *
get_examinee (TailorSittingTables *self)
{
  const gssize row = tailor_table_view_get_selected (self->examinees);

  return row >= 0 && (gsize) row < self->status->n_joined ? &self->status->examinees[row] : NULL;
}

static gsize
get_question (TailorSittingTables *self)
{
  return MIN ((gsize) MAX (tailor_table_view_get_selected (self->items), 0),
              self->status->questions->n_questions - 1);
}

static void
update_buttons (TailorSittingTables *self)
{
  const TailorExamineeStatus *examinee = get_examinee (self);
  const TailorQuestionStatus *item = &self->status->items[get_question (self)];
  g_autofree char *hint = NULL;

  if (examinee != NULL && examinee->personal_code != NULL)
    hint = g_strdup_printf (_ ("“%s” goes on by joining with this name and the personal code %s."),
                            examinee->name, examinee->personal_code);
  gtk_label_set_text (
      self->readmit_hint,
      hint != NULL ? hint : _ ("Readmit an examinee who has to go on with another device."));
  gtk_widget_set_sensitive (self->readmit_button, examinee != NULL && !self->status->has_ended);

  gtk_button_set_label (self->withdraw_button, item->is_withdrawn ? _ ("_Restore the Question")
                                                                  : _ ("_Withdraw the Question"));
  if (gtk_widget_get_visible (self->question_box))
    tailor_question_view_show (self->preview, self->status->questions, get_question (self),
                               (gint) item->key);
}

static void
readmit_cb (TailorSittingTables *self)
{
  tailor_sitting_model_control (
      self->model, &(TailorControl){ TAILOR_CONTROL_READMIT, get_examinee (self)->name });
}

static void
control_question (TailorSittingTables *self, TailorControlKind kind, guint key)
{
  tailor_sitting_model_control (
      self->model,
      &(TailorControl){ kind, self->status->questions->questions[get_question (self)].name, key });
}

static void
withdraw_cb (TailorSittingTables *self)
{
  control_question (self,
                    self->status->items[get_question (self)].is_withdrawn ? TAILOR_CONTROL_RESTORE
                                                                          : TAILOR_CONTROL_WITHDRAW,
                    0);
}

static void
key_chosen_cb (TailorSittingTables *self, guint key)
{
  control_question (self, TAILOR_CONTROL_REKEY, key);
}

static void
tailor_sitting_tables_dispose (GObject *object)
{
  TailorSittingTables *self = TAILOR_SITTING_TABLES (object);

  G_OBJECT_CLASS (tailor_sitting_tables_parent_class)->dispose (object);

  g_clear_object (&self->model);
  g_clear_pointer (&self->status, tailor_sitting_status_unref);
  g_clear_pointer (&self->texts, tailor_labels_unref);
}

static void
tailor_sitting_tables_class_init (TailorSittingTablesClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tailor_sitting_tables_dispose;
  g_type_ensure (TAILOR_TYPE_QUESTION_VIEW);
  g_type_ensure (TAILOR_TYPE_TABLE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               TAILOR_RESOURCE_PATH "/tailor-sitting-tables.ui");
  gtk_widget_class_bind_template_child (widget_class, TailorSittingTables, examinee_box);
  gtk_widget_class_bind_template_child (widget_class, TailorSittingTables, examinees);
  gtk_widget_class_bind_template_child (widget_class, TailorSittingTables, readmit_hint);
  gtk_widget_class_bind_template_child (widget_class, TailorSittingTables, readmit_button);
  gtk_widget_class_bind_template_child (widget_class, TailorSittingTables, question_box);
  gtk_widget_class_bind_template_child (widget_class, TailorSittingTables, items);
  gtk_widget_class_bind_template_child (widget_class, TailorSittingTables, withdraw_button);
  gtk_widget_class_bind_template_child (widget_class, TailorSittingTables, preview);
  gtk_widget_class_bind_template_callback (widget_class, key_chosen_cb);
  gtk_widget_class_bind_template_callback (widget_class, readmit_cb);
  gtk_widget_class_bind_template_callback (widget_class, update_buttons);
  gtk_widget_class_bind_template_callback (widget_class, withdraw_cb);
}

static void
tailor_sitting_tables_init (TailorSittingTables *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  tailor_question_view_allow_rekeying (self->preview);
}

void
tailor_sitting_tables_show (TailorSittingTables *self,
                            TailorSittingModel *model,
                            gboolean of_questions)
{
  g_autoptr (TailorSittingStatus) before = self->status;
  g_autoptr (TailorTable) table = NULL;

  g_set_object (&self->model, model);
  self->status = tailor_sitting_status_ref (tailor_sitting_model_get_status (model));
  if (before != NULL && before->questions != self->status->questions)
    g_clear_pointer (&self->texts, tailor_labels_unref);

  table = of_questions ? make_question_table (self) : make_examinee_table (self->status);
  tailor_table_view_set_table (of_questions ? self->items : self->examinees, table);
  if (of_questions && tailor_table_view_get_selected (self->items) < 0)
    tailor_table_view_select (self->items, 0);
  gtk_widget_set_visible (self->examinee_box, !of_questions && self->status->n_examinees > 0);
  gtk_widget_set_visible (self->question_box, of_questions);
  update_buttons (self);
}
