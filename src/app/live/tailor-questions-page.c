/* The questions of a live test: a preview of each, and what needs a look. It follows their file. */

#include <glib/gi18n.h>

#include "app/live/tailor-question-view.h"
#include "app/model/tailor-sitting-model.h"
#include "app/page/tailor-page.h"
#include "app/widgets/tailor-files.h"
#include "app/widgets/tailor-note-list.h"
#include "app/widgets/tailor-result-view.h"
#include "commands/questions/tailor-questions-job.h"
#include "io/questions/tailor-question-file.h"

#define EXAMPLE_NAME "school-mathematics.csv"

#define TAILOR_TYPE_QUESTIONS_PAGE (tailor_questions_page_get_type ())
G_DECLARE_FINAL_TYPE (TailorQuestionsPage,
                      tailor_questions_page,
                      TAILOR,
                      QUESTIONS_PAGE,
                      TailorPage)

struct _TailorQuestionsPage
{
  TailorPage parent_instance;

  GtkStack *stack;
  GtkWidget *content;
  GtkWidget *source;
  GtkLabel *file_name;
  TailorResultView *summary;
  TailorNoteList *notes;
  TailorQuestionView *preview;
  TailorResultView *table;

  gsize selected;
  char *monitored_path;  /* (nullable) */
  GFileMonitor *monitor; /* (nullable) */
};

G_DEFINE_FINAL_TYPE (TailorQuestionsPage, tailor_questions_page, TAILOR_TYPE_PAGE)

static void
show_selected (TailorQuestionsPage *self)
{
  const TailorResult *result = tailor_page_get_result (TAILOR_PAGE (self));
  const TailorQuestions *questions = result != NULL ? result->detail : NULL;

  if (questions == NULL)
    return;

  self->selected = MIN (self->selected, questions->n_questions - 1);
  tailor_question_view_show (self->preview, questions, self->selected,
                             questions->questions[self->selected].key);
  tailor_result_view_select_row (self->table, TAILOR_QUESTION_TABLE, (gssize) self->selected);
}

static void
row_selected_cb (TailorQuestionsPage *self, const char *table, guint row)
{
  self->selected = row;
  show_selected (self);
}

static void
tailor_questions_page_show_result (TailorPage *page, const TailorResult *result)
{
  TailorQuestionsPage *self = TAILOR_QUESTIONS_PAGE (page);

  gtk_stack_set_visible_child_name (self->stack, result != NULL ? "questions" : "empty");
  gtk_label_set_text (self->file_name, result != NULL && result->subject != NULL
                                           ? result->subject
                                           : _ ("No file is open"));
  tailor_result_view_set_result (self->summary, result);
  tailor_result_view_set_result (self->table, result);
  tailor_note_list_show (self->notes, result, TAILOR_NOTES_WARNINGS | TAILOR_NOTES_PLAIN);
  show_selected (self);
}

/* Reads the file at once, since a sitting may be started without this page on show. */
static void
file_changed_cb (TailorQuestionsPage *self, GFile *file, GFile *other, GFileMonitorEvent event)
{
  TailorPage *page = TAILOR_PAGE (self);

  if (event == G_FILE_MONITOR_EVENT_CHANGES_DONE_HINT)
    tailor_analysis_start (tailor_page_get_analysis (page),
                           tailor_analysis_build_request (tailor_page_get_analysis (page), NULL));
}

static void
monitor_file (TailorQuestionsPage *self)
{
  const char *path = tailor_analysis_get_path (tailor_page_get_analysis (TAILOR_PAGE (self)));
  g_autoptr (GFile) file = path != NULL ? g_file_new_for_path (path) : NULL;

  if (g_strcmp0 (path, self->monitored_path) == 0)
    return;

  g_free (self->monitored_path);
  self->monitored_path = g_strdup (path);
  self->selected = 0;
  g_clear_object (&self->monitor);
  self->monitor = file != NULL ? g_file_monitor_file (file, G_FILE_MONITOR_NONE, NULL, NULL) : NULL;
  if (self->monitor != NULL)
    g_signal_connect_object (self->monitor, "changed", G_CALLBACK (file_changed_cb), self,
                             G_CONNECT_SWAPPED);
}

static void
file_chosen_cb (GtkWidget *self, GFile *file, gpointer unused)
{
  TailorAnalysis *analysis = tailor_page_get_analysis (TAILOR_PAGE (self));

  if (file == NULL)
    return;

  tailor_analysis_adopt_settings (analysis, &tailor_questions_job, NULL);
  tailor_analysis_set_path (analysis, g_file_peek_path (file));
}

static void
open_cb (TailorQuestionsPage *self)
{
  const TailorFileFilter filters[] = { { _ ("Questions"), "csv tsv xlsx txt gift xml" },
                                       { _ ("All Files") },
                                       { NULL } };

  tailor_choose_file (GTK_WIDGET (self),
                      &(TailorFileQuestion){ _ ("Open Questions"), NULL, filters }, file_chosen_cb,
                      NULL, NULL);
}

static GBytes *
dup_example (void)
{
  return g_resources_lookup_data (TAILOR_RESOURCE_PATH "/data/examples/" EXAMPLE_NAME,
                                  G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
}

static gboolean
write_example (GOutputStream *stream,
               gconstpointer bytes,
               GCancellable *cancellable,
               GError **error)
{
  /* Spreadsheets take a file for UTF-8 only by this mark. */
  return g_output_stream_printf (stream, NULL, cancellable, error, "\ufeff%s",
                                 (const char *) g_bytes_get_data ((GBytes *) bytes, NULL));
}

static void
save_example_cb (TailorQuestionsPage *self)
{
  tailor_save_as (GTK_WIDGET (self), &(TailorFileQuestion){ _ ("Save the Example"), EXAMPLE_NAME },
                  write_example, dup_example (), (GDestroyNotify) g_bytes_unref);
}

static void
tailor_questions_page_open_example (TailorPage *page)
{
  g_autoptr (TailorRequest) request = tailor_request_new (&tailor_questions_job);
  g_autoptr (GPtrArray) notes = tailor_notes_new ();
  g_autoptr (GBytes) bytes = dup_example ();
  g_autoptr (TailorQuestions) questions =
      tailor_questions_parse (bytes, "School mathematics", NULL, NULL, notes, NULL, NULL);
  g_autoptr (TailorResult) result = tailor_questions_describe (request, questions, notes);

  g_clear_pointer (&result->command, g_free);
  tailor_analysis_set_path (tailor_page_get_analysis (page), NULL);
  tailor_analysis_restore (tailor_page_get_analysis (page), result, NULL, 0);
}

static const char *const hidden_settings[] = { "seed", NULL };

static void
tailor_questions_page_constructed (GObject *object)
{
  TailorPage *page = TAILOR_PAGE (object);

  G_OBJECT_CLASS (tailor_questions_page_parent_class)->constructed (object);

  tailor_page_set_sidebar_header (page, TAILOR_QUESTIONS_PAGE (page)->source);
  g_signal_connect (page, "analysis-notify::settings", G_CALLBACK (monitor_file), NULL);
  tailor_questions_page_show_result (page, NULL);
}

static void
tailor_questions_page_dispose (GObject *object)
{
  TailorQuestionsPage *self = TAILOR_QUESTIONS_PAGE (object);

  g_clear_object (&self->monitor);
  g_clear_pointer (&self->monitored_path, g_free);

  G_OBJECT_CLASS (tailor_questions_page_parent_class)->dispose (object);
}

static void
describe_page (TailorPageClass *klass)
{
  klass->name = "questions";
  klass->title = N_ ("Questions");
  klass->icon_name = "tailor-questions-symbolic";
  klass->summary = N_ ("Open your questions, and see each as examinees will.");
  klass->help = N_ ("A sheet of questions has the columns “question”, “A”, “B” and so on, and "
                    "“key”. A column “difficulty” with easy, medium or hard "
                    "helps the test to adapt from the first answer. Further columns, such as a "
                    "content area, can be used in a blueprint.\n\n"
                    "Aiken, GIFT and Moodle XML are read too. Texts may use Markdown, and show "
                    "images from the same folder.\n\n"
                    "This page follows the file: save a correction, and it appears here.");
  klass->group = TAILOR_PAGE_GROUP_LIVE;
  klass->analysis = &tailor_questions_analysis;
  klass->has_own_empty_state = TRUE;
  klass->hidden_settings = hidden_settings;
  klass->show_result = tailor_questions_page_show_result;
  klass->open_example = tailor_questions_page_open_example;
}

static void
tailor_questions_page_class_init (TailorQuestionsPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->constructed = tailor_questions_page_constructed;
  G_OBJECT_CLASS (klass)->dispose = tailor_questions_page_dispose;
  describe_page (TAILOR_PAGE_CLASS (klass));

  g_type_ensure (TAILOR_TYPE_NOTE_LIST);
  g_type_ensure (TAILOR_TYPE_QUESTION_VIEW);
  g_type_ensure (TAILOR_TYPE_RESULT_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               TAILOR_RESOURCE_PATH "/tailor-questions-page.ui");
  gtk_widget_class_bind_template_child (widget_class, TailorQuestionsPage, stack);
  gtk_widget_class_bind_template_child (widget_class, TailorQuestionsPage, content);
  gtk_widget_class_bind_template_child (widget_class, TailorQuestionsPage, source);
  gtk_widget_class_bind_template_child (widget_class, TailorQuestionsPage, file_name);
  gtk_widget_class_bind_template_child (widget_class, TailorQuestionsPage, summary);
  gtk_widget_class_bind_template_child (widget_class, TailorQuestionsPage, notes);
  gtk_widget_class_bind_template_child (widget_class, TailorQuestionsPage, preview);
  gtk_widget_class_bind_template_child (widget_class, TailorQuestionsPage, table);
  gtk_widget_class_bind_template_callback (widget_class, open_cb);
  gtk_widget_class_bind_template_callback (widget_class, row_selected_cb);
  gtk_widget_class_bind_template_callback (widget_class, save_example_cb);
}

static void
tailor_questions_page_init (TailorQuestionsPage *self)
{
  static const char *const table[] = { TAILOR_QUESTION_TABLE, NULL };

  gtk_widget_init_template (GTK_WIDGET (self));
  tailor_result_view_choose (self->table, table);
  tailor_result_view_set_parts (self->summary, TAILOR_RESULT_SENTENCE);
  tailor_result_view_set_parts (self->table, TAILOR_RESULT_TABLES);
  gtk_stack_add_named (self->stack, tailor_scrolled_page_new (self->content), "questions");
}
