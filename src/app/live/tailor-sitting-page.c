/* A live test, for its teacher: starting it, who is how far, the order as it forms, and the grades.
 */

#include <glib/gi18n.h>

#include "app/live/tailor-invitation.h"
#include "app/live/tailor-sitting-starter.h"
#include "app/live/tailor-sitting-tables.h"
#include "app/page/tailor-page.h"
#include "app/widgets/tailor-result-view.h"
#include "core/tailor-sentences.h"

#define TAILOR_TYPE_SITTING_PAGE (tailor_sitting_page_get_type ())
G_DECLARE_FINAL_TYPE (TailorSittingPage, tailor_sitting_page, TAILOR, SITTING_PAGE, TailorPage)

struct _TailorSittingPage
{
  TailorPage parent_instance;

  GtkWidget *content;
  GtkLabel *sentence;
  GtkLabel *trouble;
  GtkWidget *questions_button;
  TailorSittingStarter *starter;
  TailorInvitation *invitation;
  GtkLabel *cautions;
  GtkWidget *sitting;
  GtkToggleButton *class_view;
  GtkToggleButton *order_view;
  GtkToggleButton *question_view;
  GtkToggleButton *grade_view;
  GtkButton *pause_button;
  GtkWidget *end_button;
  TailorResultView *grades;
  TailorResultView *figures;
  TailorSittingTables *tables;

  GtkWidget *actions;
  GtkLabel *file_name;
  GtkButton *close_button;
  GtkWidget *stop_button;
  GtkWidget *export_button;
  GtkWidget *data_button;
  GtkWidget *new_button;

  TailorSittingModel *model; /* (nullable) */
  TailorLabels *names;       /* (nullable): of the open questions. */
  guint inhibition;          /* Keeps the computer awake while it serves. */
};

G_DEFINE_FINAL_TYPE (TailorSittingPage, tailor_sitting_page, TAILOR_TYPE_PAGE)

static TailorAnalysis *
get_analysis (TailorSittingPage *self, const TailorAnalysisSpec *spec)
{
  return tailor_session_add_analysis (tailor_page_get_session (TAILOR_PAGE (self)), spec);
}

static void
show_text (GtkLabel *label, const char *text)
{
  gtk_widget_set_visible (GTK_WIDGET (label), text != NULL && *text != '\0');
  gtk_label_set_text (label, text);
}

static char *
write_sentence (TailorSittingPage *self)
{
  const TailorSittingStatus *status = tailor_sitting_model_get_status (self->model);
  const TailorQuestions *questions = tailor_sitting_model_get_questions (self->model);

  if (tailor_sitting_model_get_path (self->model) != NULL)
    return status != NULL ? tailor_sitting_status_describe (status) : NULL;
  if (questions == NULL)
    return g_strdup (_ (
        "Open your questions first. Then start the test here, and examinees answer in a browser."));

  return g_strdup_printf (ngettext ("Give “%s”, which has %zu question. Examinees answer in a "
                                    "browser, each at their own pace.",
                                    "Give “%s”, which has %zu questions. Examinees answer in a "
                                    "browser, each at their own pace.",
                                    questions->n_questions),
                          questions->title, questions->n_questions);
}

static void
update_words (TailorSittingPage *self, const TailorSittingStatus *status)
{
  const GPtrArray *notes = tailor_sitting_model_get_notes (self->model);
  g_autofree char *sentence = write_sentence (self);
  g_autoptr (GString) cautions = g_string_new (NULL);

  for (guint i = 0;
       notes != NULL && gtk_toggle_button_get_active (self->class_view) && i < notes->len; i++)
    if (((const TailorNote *) notes->pdata[i])->severity == TAILOR_NOTE_WARNING)
      tailor_sentences_add (cautions, "%s", ((const TailorNote *) notes->pdata[i])->text);

  show_text (self->sentence, sentence);
  show_text (self->trouble, status != NULL ? status->trouble : NULL);
  show_text (self->cautions, cautions->str);
}

static void
update_buttons (TailorSittingPage *self, const TailorSittingStatus *status)
{
  const char *path = tailor_sitting_model_get_path (self->model);
  const gboolean serves = tailor_sitting_model_get_sitting (self->model) != NULL;
  const gboolean is_running = status != NULL && status->is_served && !status->has_ended;
  const gboolean has_answers = status != NULL && status->n_answers > 0;
  g_autofree char *name = path != NULL ? g_filename_display_basename (path) : NULL;
  g_autofree char *uri = path != NULL ? g_filename_to_uri (path, NULL, NULL) : NULL;

  gtk_widget_set_visible (self->questions_button,
                          path == NULL && tailor_sitting_model_get_questions (self->model) == NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->pause_button),
                          status != NULL && (is_running || status->has_ended));
  gtk_widget_set_visible (self->end_button, status != NULL && !status->has_ended);
  gtk_widget_set_visible (GTK_WIDGET (self->close_button), is_running);
  gtk_widget_set_visible (self->stop_button, serves && is_running);
  gtk_widget_set_visible (self->new_button, !serves || !is_running);
  gtk_widget_set_sensitive (self->export_button, has_answers);
  gtk_widget_set_sensitive (self->data_button, has_answers);
  gtk_widget_set_visible (self->actions, path != NULL);
  gtk_label_set_text (self->file_name, name);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (self->data_button), "s",
                                    uri != NULL ? uri : "");
  if (status == NULL)
    return;

  gtk_button_set_label (self->pause_button, status->has_ended   ? _ ("_Reopen")
                                            : status->is_paused ? _ ("_Resume")
                                                                : _ ("_Pause"));
  gtk_button_set_label (self->close_button,
                        status->is_closed ? _ ("_Open to Newcomers") : _ ("_Close to Newcomers"));
}

static void
update_views (TailorSittingPage *self, const TailorSittingStatus *status)
{
  static const char *const order[] = { "order", NULL };
  static const char *const structure[] = { "order", "fill", "supermatrix", NULL };
  const TailorResult *result = tailor_page_get_result (TAILOR_PAGE (self));
  const gboolean of_class = gtk_toggle_button_get_active (self->class_view);
  const gboolean of_questions = gtk_toggle_button_get_active (self->question_view);
  const gboolean has_figures =
      gtk_toggle_button_get_active (self->order_view) || (of_class && status->n_answers > 0);

  gtk_widget_set_visible (GTK_WIDGET (self->grades),
                          gtk_toggle_button_get_active (self->grade_view));
  gtk_widget_set_visible (GTK_WIDGET (self->figures), has_figures);
  gtk_widget_set_visible (GTK_WIDGET (self->tables), of_class || of_questions);
  tailor_result_view_choose (self->figures, of_class ? order : structure);
  tailor_result_view_set_result (self->figures, result);
  tailor_result_view_set_result (self->grades, result);
  if (of_class || of_questions)
    tailor_sitting_tables_show (self->tables, self->model, of_questions);
}

static void
keep_awake (TailorSittingPage *self, gboolean wanted)
{
  GtkApplication *application = GTK_APPLICATION (g_application_get_default ());

  if (wanted && self->inhibition == 0)
    self->inhibition = gtk_application_inhibit (
        application, NULL, GTK_APPLICATION_INHIBIT_SUSPEND | GTK_APPLICATION_INHIBIT_LOGOUT,
        _ ("A test is being given"));
  else if (!wanted && self->inhibition != 0)
    gtk_application_uninhibit (application, self->inhibition);
  self->inhibition = wanted ? self->inhibition : 0;
}

static void
update (TailorSittingPage *self)
{
  const TailorSittingStatus *status;
  const TailorSitting *sitting;
  gboolean is_new;

  if (self->model == NULL || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;

  status = tailor_sitting_model_get_status (self->model);
  sitting =
      status != NULL && !status->has_ended ? tailor_sitting_model_get_sitting (self->model) : NULL;
  is_new = tailor_sitting_model_get_path (self->model) == NULL;

  update_words (self, status);
  update_buttons (self, status);
  tailor_sitting_starter_show (
      self->starter, self->model,
      tailor_analysis_get_settings (get_analysis (self, &tailor_serve_analysis)));
  gtk_widget_set_visible (GTK_WIDGET (self->starter),
                          is_new || (status != NULL && !status->is_served && !status->has_ended));
  tailor_invitation_show (self->invitation, sitting, status != NULL ? status->code : NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->invitation),
                          sitting != NULL && !status->is_closed
                              && gtk_toggle_button_get_active (self->class_view));
  gtk_widget_set_visible (self->sitting, status != NULL);
  if (status != NULL)
    update_views (self, status);
}

/* The sidebar has the settings of the next sitting until there is one. */
static void
model_changed_cb (TailorSittingPage *self)
{
  const gboolean is_new = tailor_sitting_model_get_path (self->model) == NULL;

  tailor_page_set_analysis (
      TAILOR_PAGE (self),
      get_analysis (self, is_new ? &tailor_serve_analysis : &tailor_results_analysis));
  keep_awake (self, tailor_sitting_model_get_sitting (self->model) != NULL);
  update (self);
}

static void
control (TailorSittingPage *self, TailorControlKind kind)
{
  tailor_sitting_model_control (self->model, &(TailorControl){ kind });
}

static void
pause_cb (TailorSittingPage *self)
{
  const TailorSittingStatus *status = tailor_sitting_model_get_status (self->model);

  control (self,
           status->is_paused || status->has_ended ? TAILOR_CONTROL_RESUME : TAILOR_CONTROL_PAUSE);
}

static void
close_cb (TailorSittingPage *self)
{
  control (self, tailor_sitting_model_get_status (self->model)->is_closed ? TAILOR_CONTROL_OPEN
                                                                          : TAILOR_CONTROL_CLOSE);
}

static void
end_cb (TailorSittingPage *self)
{
  control (self, TAILOR_CONTROL_END);
  gtk_toggle_button_set_active (self->grade_view, TRUE);
}

static void
stop_cb (TailorSittingPage *self)
{
  tailor_sitting_model_stop_serving (self->model);
}

static void
new_cb (TailorSittingPage *self)
{
  tailor_sitting_model_stop_serving (self->model);
  tailor_analysis_set_path (get_analysis (self, &tailor_results_analysis), NULL);
  gtk_toggle_button_set_active (self->class_view, TRUE);
}

static void
tailor_sitting_page_run (TailorPage *page)
{
  TailorSittingPage *self = TAILOR_SITTING_PAGE (page);

  if (!gtk_widget_get_visible (GTK_WIDGET (self->starter)))
    return;

  gtk_toggle_button_set_active (self->class_view, TRUE);
  tailor_sitting_model_serve (self->model, tailor_sitting_starter_get_address (self->starter));
}

static const char *
tailor_sitting_page_object_to_closing (TailorPage *page)
{
  TailorSittingModel *model = TAILOR_SITTING_PAGE (page)->model;

  if (tailor_sitting_model_get_sitting (model) == NULL
      || tailor_sitting_model_get_status (model)->has_ended)
    return NULL;

  return _ ("A test is being given from this window. End it, or stop serving for now, before you "
            "close the window.");
}

/* These are chosen elsewhere. */
static const char *const hidden_settings[] = { "sitting", "qr",       "errorless", "listen",
                                               "sheet",   "encoding", "seed",      NULL };

static TailorItemPool
tailor_sitting_page_get_pool (TailorPage *page)
{
  const TailorSittingPage *self = TAILOR_SITTING_PAGE (page);
  const TailorQuestions *questions = tailor_sitting_model_get_questions (self->model);

  return (TailorItemPool){ self->names, questions != NULL ? questions->attributes : NULL };
}

/* The sidebar follows, with the counts beside its blueprint. */
static void
questions_changed_cb (TailorSittingPage *self)
{
  const TailorQuestions *questions = tailor_sitting_model_get_questions (self->model);
  G_GNUC_UNUSED g_autoptr (TailorLabels) before = self->names; /* Outlives the notice. */

  self->names = questions != NULL ? tailor_questions_dup_names (questions) : NULL;
  g_object_notify (G_OBJECT (get_analysis (self, &tailor_serve_analysis)), "settings");
}

static void
tailor_sitting_page_show_result (TailorPage *page, const TailorResult *result)
{
  update (TAILOR_SITTING_PAGE (page));
}

static void
tailor_sitting_page_constructed (GObject *object)
{
  TailorSittingPage *self = TAILOR_SITTING_PAGE (object);
  TailorPage *page = TAILOR_PAGE (object);

  G_OBJECT_CLASS (tailor_sitting_page_parent_class)->constructed (object);

  self->model = tailor_sitting_model_new (tailor_page_get_document (page));
  tailor_page_set_sidebar_header (page, self->actions);
  g_signal_connect_object (self->model, "changed", G_CALLBACK (model_changed_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (get_analysis (self, &tailor_questions_analysis), "notify::result",
                           G_CALLBACK (questions_changed_cb), self, G_CONNECT_SWAPPED);
  g_signal_connect (self, "analysis-notify::settings", G_CALLBACK (update), NULL);
  g_signal_connect_after (self, "map", G_CALLBACK (update), NULL);
}

static void
tailor_sitting_page_dispose (GObject *object)
{
  TailorSittingPage *self = TAILOR_SITTING_PAGE (object);

  if (self->model != NULL)
    g_object_run_dispose (G_OBJECT (self->model));
  g_clear_object (&self->model);
  g_clear_pointer (&self->names, tailor_labels_unref);
  if (self->inhibition != 0)
    keep_awake (self, FALSE);

  G_OBJECT_CLASS (tailor_sitting_page_parent_class)->dispose (object);
}

static void
describe_page (TailorPageClass *klass)
{
  klass->name = "sitting";
  klass->title = N_ ("Sitting");
  klass->icon_name = "tailor-sitting-symbolic";
  klass->summary = N_ ("Give a tailored test to a class, and watch the order form.");
  klass->help = N_ ("Examinees open the address in a browser, and join with the code and their "
                    "name. Each gets the questions that tell most "
                    "about them. They can join late, and nobody waits for anybody.\n\n"
                    "Every answer is saved at once. If this computer stops, open the sitting again "
                    "and continue it.\n\n"
                    "A grade is the share of all the questions that the examinee would be expected "
                    "to get right. Grades change a little "
                    "as others answer, because the questions become better known.");
  klass->group = TAILOR_PAGE_GROUP_LIVE;
  klass->analysis = &tailor_serve_analysis;
  klass->has_own_empty_state = TRUE;
  klass->hidden_settings = hidden_settings;
  klass->show_result = tailor_sitting_page_show_result;
  klass->get_pool = tailor_sitting_page_get_pool;
  klass->run = tailor_sitting_page_run;
  klass->object_to_closing = tailor_sitting_page_object_to_closing;
}

static void
tailor_sitting_page_class_init (TailorSittingPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->constructed = tailor_sitting_page_constructed;
  G_OBJECT_CLASS (klass)->dispose = tailor_sitting_page_dispose;
  describe_page (TAILOR_PAGE_CLASS (klass));

  g_type_ensure (TAILOR_TYPE_INVITATION);
  g_type_ensure (TAILOR_TYPE_RESULT_VIEW);
  g_type_ensure (TAILOR_TYPE_SITTING_STARTER);
  g_type_ensure (TAILOR_TYPE_SITTING_TABLES);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               TAILOR_RESOURCE_PATH "/tailor-sitting-page.ui");
  gtk_widget_class_bind_template_child (widget_class, TailorSittingPage, content);
  gtk_widget_class_bind_template_child (widget_class, TailorSittingPage, sentence);
  gtk_widget_class_bind_template_child (widget_class, TailorSittingPage, trouble);
  gtk_widget_class_bind_template_child (widget_class, TailorSittingPage, questions_button);
  gtk_widget_class_bind_template_child (widget_class, TailorSittingPage, starter);
  gtk_widget_class_bind_template_child (widget_class, TailorSittingPage, invitation);
  gtk_widget_class_bind_template_child (widget_class, TailorSittingPage, cautions);
  gtk_widget_class_bind_template_child (widget_class, TailorSittingPage, sitting);
  gtk_widget_class_bind_template_child (widget_class, TailorSittingPage, class_view);
  gtk_widget_class_bind_template_child (widget_class, TailorSittingPage, order_view);
  gtk_widget_class_bind_template_child (widget_class, TailorSittingPage, question_view);
  gtk_widget_class_bind_template_child (widget_class, TailorSittingPage, grade_view);
  gtk_widget_class_bind_template_child (widget_class, TailorSittingPage, pause_button);
  gtk_widget_class_bind_template_child (widget_class, TailorSittingPage, end_button);
  gtk_widget_class_bind_template_child (widget_class, TailorSittingPage, grades);
  gtk_widget_class_bind_template_child (widget_class, TailorSittingPage, figures);
  gtk_widget_class_bind_template_child (widget_class, TailorSittingPage, tables);
  gtk_widget_class_bind_template_child (widget_class, TailorSittingPage, actions);
  gtk_widget_class_bind_template_child (widget_class, TailorSittingPage, file_name);
  gtk_widget_class_bind_template_child (widget_class, TailorSittingPage, close_button);
  gtk_widget_class_bind_template_child (widget_class, TailorSittingPage, stop_button);
  gtk_widget_class_bind_template_child (widget_class, TailorSittingPage, export_button);
  gtk_widget_class_bind_template_child (widget_class, TailorSittingPage, data_button);
  gtk_widget_class_bind_template_child (widget_class, TailorSittingPage, new_button);
  gtk_widget_class_bind_template_callback (widget_class, close_cb);
  gtk_widget_class_bind_template_callback (widget_class, end_cb);
  gtk_widget_class_bind_template_callback (widget_class, new_cb);
  gtk_widget_class_bind_template_callback (widget_class, pause_cb);
  gtk_widget_class_bind_template_callback (widget_class, stop_cb);
  gtk_widget_class_bind_template_callback (widget_class, update);
}

static void
tailor_sitting_page_init (TailorSittingPage *self)
{
  static const char *const grades[] = { "grades", "persons", NULL };

  gtk_widget_init_template (GTK_WIDGET (self));
  tailor_result_view_set_parts (self->figures, TAILOR_RESULT_FIGURES);
  tailor_result_view_choose (self->grades, grades);
  adw_bin_set_child (ADW_BIN (self), tailor_scrolled_page_new (self->content));
}
