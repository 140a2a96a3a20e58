/* Where opening data leads: what the test is like, what needs a look, and what to do next. */

#include <glib/gi18n.h>

#include "app/checks/tailor-checks-card.h"
#include "app/data/tailor-data-panel.h"
#include "app/page/tailor-page.h"
#include "app/widgets/tailor-note-list.h"
#include "app/widgets/tailor-result-view.h"
#include "app/widgets/tailor-tiles.h"
#include "commands/data/tailor-inspect.h"
#include "io/import/tailor-import.h"

#define EXAMPLE_PATH TAILOR_RESOURCE_PATH "/data/examples/sat12.csv"
#define STEP_WIDTH 290

#define TAILOR_TYPE_OVERVIEW_PAGE (tailor_overview_page_get_type ())
G_DECLARE_FINAL_TYPE (TailorOverviewPage, tailor_overview_page, TAILOR, OVERVIEW_PAGE, TailorPage)

struct _TailorOverviewPage
{
  TailorPage parent_instance;

  GtkWidget *content;
  TailorResultView *summary;
  TailorNoteList *warnings;
  GtkWidget *steps;
  TailorResultView *shape;
  TailorNoteList *notes;
};

G_DEFINE_FINAL_TYPE (TailorOverviewPage, tailor_overview_page, TAILOR_TYPE_PAGE)

static GtkWidget *
new_label (const char *text, const char *css_class)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "wrap", TRUE,
                                   "width-chars", 20, "max-width-chars", 20, "hexpand", TRUE, NULL);

  gtk_widget_add_css_class (label, css_class);

  return label;
}

/* A card that leads to the page of @klass. */
static GtkWidget *
new_step (const TailorPageClass *klass)
{
  GtkBox *words = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "valign",
                                GTK_ALIGN_CENTER, NULL);
  GtkBox *line = g_object_new (GTK_TYPE_BOX, "spacing", 12, NULL);
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "child", line, "width-request", STEP_WIDTH,
                                    "tooltip-text", _ (klass->summary), NULL);

  gtk_box_append (words, new_label (_ (klass->question), "question"));
  gtk_box_append (words, new_label (_ (klass->title), "name"));
  gtk_box_append (line, gtk_image_new_from_icon_name (klass->icon_name));
  gtk_box_append (line, GTK_WIDGET (words));
  gtk_box_append (line, gtk_image_new_from_icon_name ("go-next-symbolic"));

  gtk_widget_set_css_classes (button, (const char *[]){ "card", "step", NULL });
  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ (klass->question), -1);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "s", klass->name);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "win.next-step");

  return button;
}

static gboolean
tailor_overview_page_shows_setting (TailorPage *page, const char *name)
{
  return FALSE;
}

static void
tailor_overview_page_show_result (TailorPage *page, const TailorResult *result)
{
  TailorOverviewPage *self = TAILOR_OVERVIEW_PAGE (page);

  gtk_widget_set_visible (self->content, result != NULL);
  tailor_result_view_set_result (self->summary, result);
  tailor_result_view_set_result (self->shape, result);
  tailor_note_list_show (self->warnings, result, TAILOR_NOTES_WARNINGS);
  tailor_note_list_show (self->notes, result, TAILOR_NOTES_PLAIN);
}

static void
tailor_overview_page_open_example (TailorPage *page)
{
  g_autoptr (GBytes) bytes =
      g_resources_lookup_data (EXAMPLE_PATH, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
  g_autoptr (TailorDataset) dataset =
      tailor_import (&(TailorSource){ .bytes = bytes, .name = "sat12.csv" },
                     TAILOR_DATASET_RESPONSES, NULL, NULL, NULL, NULL);

  tailor_notes_add (dataset->notes, TAILOR_NOTE_INFO, "%s",
                    _ ("This grade 12 science test is from Wood and others (2003), "
                       "through the R package mirt, under the GNU GPL."));
  tailor_document_open_example (tailor_page_get_document (page), dataset);
}

static void
tailor_overview_page_constructed (GObject *object)
{
  TailorPage *page = TAILOR_PAGE (object);
  TailorOverviewPage *self = TAILOR_OVERVIEW_PAGE (object);
  const GPtrArray *classes = tailor_page_list_classes ();

  G_OBJECT_CLASS (tailor_overview_page_parent_class)->constructed (object);

  tailor_page_set_sidebar_header (page, tailor_data_panel_new (tailor_page_get_document (page)));
  gtk_box_insert_child_after (
      GTK_BOX (self->content),
      tailor_checks_card_new (tailor_page_get_session (page), GTK_WIDGET (page)),
      GTK_WIDGET (self->warnings));
  for (guint i = 0; i < classes->len; i++)
    if (((const TailorPageClass *) classes->pdata[i])->question != NULL)
      gtk_widget_set_parent (new_step (classes->pdata[i]), self->steps);
  tailor_overview_page_show_result (page, NULL);
}

static void
describe_page (TailorPageClass *klass)
{
  klass->name = "overview";
  klass->title = N_ ("Overview");
  klass->icon_name = "tailor-overview-symbolic";
  klass->summary = N_ ("Open a response file to see what the test is like, and what needs a look.");
  klass->help =
      N_ ("The notes say what was read and what was left out. Import Options changes that.\n\n"
          "Reliability says how much of the differences between scores would be found again with "
          "another test of the same kind. Loevinger’s H and the Guttman errors say how near the "
          "answers come to the scale that TAILOR assumes, on which whoever passes an item passes "
          "every easier one.\n\n"
          "Where persons were offered different items, the design shows who was offered what. "
          "Sets of items that no person links cannot be put on one scale.");
  klass->group = TAILOR_PAGE_GROUP_DATA;
  klass->is_about_answers = TRUE;
  klass->number = 6;
  klass->analysis = &tailor_inspect_analysis;
  klass->shows_setting = tailor_overview_page_shows_setting;
  klass->show_result = tailor_overview_page_show_result;
  klass->open_example = tailor_overview_page_open_example;
}

static void
tailor_overview_page_class_init (TailorOverviewPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->constructed = tailor_overview_page_constructed;
  describe_page (TAILOR_PAGE_CLASS (klass));

  g_type_ensure (TAILOR_TYPE_NOTE_LIST);
  g_type_ensure (TAILOR_TYPE_RESULT_VIEW);
  g_type_ensure (TAILOR_TYPE_TILES);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               TAILOR_RESOURCE_PATH "/tailor-overview-page.ui");
  gtk_widget_class_bind_template_child (widget_class, TailorOverviewPage, content);
  gtk_widget_class_bind_template_child (widget_class, TailorOverviewPage, summary);
  gtk_widget_class_bind_template_child (widget_class, TailorOverviewPage, warnings);
  gtk_widget_class_bind_template_child (widget_class, TailorOverviewPage, steps);
  gtk_widget_class_bind_template_child (widget_class, TailorOverviewPage, shape);
  gtk_widget_class_bind_template_child (widget_class, TailorOverviewPage, notes);
}

static void
tailor_overview_page_init (TailorOverviewPage *self)
{
  static const char *const shape[] = {
    "scores", TAILOR_INSPECT_DESIGN_FIGURE, TAILOR_INSPECT_BOOKLET_TABLE, TAILOR_INSPECT_SET_TABLE,
    NULL,
  };

  gtk_widget_init_template (GTK_WIDGET (self));
  tailor_result_view_set_parts (self->summary, TAILOR_RESULT_SENTENCE | TAILOR_RESULT_HEADLINES);
  tailor_result_view_set_parts (self->shape, TAILOR_RESULT_FIGURES | TAILOR_RESULT_TABLES);
  tailor_result_view_choose (self->shape, shape);
  tailor_note_list_set_title (self->warnings, _ ("Needs a Look"));
  tailor_note_list_set_title (self->notes, _ ("Notes"));
  adw_bin_set_child (ADW_BIN (self), tailor_scrolled_page_new (self->content));
}
