/* The Efficiency page: two tests, the questions that their data leave open, and the curve. */

#include <glib/gi18n.h>

#include "app/efficiency/tailor-test-chooser.h"
#include "app/form-pair/tailor-pair-files.h"
#include "app/form-pair/tailor-pair-questions.h"
#include "app/widgets/tailor-result-view.h"

#define TAILOR_TYPE_EFFICIENCY_PAGE (tailor_efficiency_page_get_type ())
G_DECLARE_FINAL_TYPE (TailorEfficiencyPage,
                      tailor_efficiency_page,
                      TAILOR,
                      EFFICIENCY_PAGE,
                      TailorPage)

struct _TailorEfficiencyPage
{
  TailorPage parent_instance;

  GtkStack *stack;
  AdwBin *result_bin;

  TailorResultView *view;
  TailorTestChooser *chooser; /* The base class keeps it alive. */
};

G_DEFINE_FINAL_TYPE (TailorEfficiencyPage, tailor_efficiency_page, TAILOR_TYPE_PAGE)

static void
update (TailorEfficiencyPage *self)
{
  /* The stack's page for each question. */
  static const char *const children[] = {
    [TAILOR_PAIR_COMPLETE] = "result",
    [TAILOR_PAIR_ASK_Y] = "first",
    [TAILOR_PAIR_ASK_X] = "second",
    [TAILOR_PAIR_ASK_GROUPS] = "questions",
    [TAILOR_PAIR_ASK_COMMON_ITEMS] = "questions",
  };
  TailorAnalysis *pair = tailor_page_get_analysis (TAILOR_PAGE (self));
  const TailorPairQuestion question = tailor_test_pair_get_question (pair);
  const gboolean waiting = question == TAILOR_PAIR_COMPLETE
                           && tailor_analysis_get_result (pair) == NULL
                           && !tailor_analysis_is_busy (pair);

  gtk_stack_set_visible_child_name (self->stack, waiting ? "waiting" : children[question]);
}

static gboolean
tailor_efficiency_page_shows_setting (TailorPage *page, const char *name)
{
  return !tailor_test_chooser_has_setting (TAILOR_EFFICIENCY_PAGE (page)->chooser, name)
         && tailor_test_pair_uses (tailor_page_get_analysis (page), name);
}

static void
tailor_efficiency_page_show_result (TailorPage *page, const TailorResult *result)
{
  tailor_result_view_set_result (TAILOR_EFFICIENCY_PAGE (page)->view, result);
}

static void
tailor_efficiency_page_open_example (TailorPage *page)
{
  tailor_document_run_example (tailor_page_get_document (page), tailor_page_get_analysis (page),
                               "lord-1973");
}

static void
tailor_efficiency_page_constructed (GObject *object)
{
  TailorEfficiencyPage *self = TAILOR_EFFICIENCY_PAGE (object);
  TailorPage *page = TAILOR_PAGE (object);

  G_OBJECT_CLASS (tailor_efficiency_page_parent_class)->constructed (object);

  self->chooser = tailor_test_chooser_new (tailor_page_get_analysis (page));
  tailor_page_set_sidebar_header (page, GTK_WIDGET (self->chooser));
  tailor_pair_files_add_actions (page);
  gtk_stack_add_named (self->stack, tailor_pair_questions_new (tailor_page_get_analysis (page)),
                       "questions");

  g_signal_connect (self, "analysis-notify", G_CALLBACK (update), NULL);
}

static void
tailor_efficiency_page_class_init (TailorEfficiencyPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  TailorPageClass *page_class = TAILOR_PAGE_CLASS (klass);

  G_OBJECT_CLASS (klass)->constructed = tailor_efficiency_page_constructed;

  page_class->name = "efficiency";
  page_class->title = N_ ("Efficiency");
  page_class->icon_name = "tailor-efficiency-symbolic";
  page_class->summary = N_ ("Find which of two tests measures better, and for whom.");
  page_class->help = N_ (
      "A relative efficiency of 2 means that test X would have to be twice as long to measure as "
      "well as test Y at that level of ability. Below 1, X is the better test.\n\n"
      "Compare two parts of one test, or open a second file for X: responses, a score table or an "
      "item bank. Choose “Ticked items” to build a short form and watch the curve follow.\n\n"
      "The solid line is Lord’s formula 16, which needs only the two score distributions. The "
      "dashed line comes from calibrated items. The sentence claims a difference only where the "
      "wider, simultaneous band excludes 1.");
  page_class->question = N_ ("Which part of it measures better, and for whom?");
  page_class->group = TAILOR_PAGE_GROUP_FORMS;
  page_class->number = 4;
  page_class->analysis = &tailor_efficiency_analysis;
  page_class->has_own_empty_state = TRUE;
  page_class->shows_setting = tailor_efficiency_page_shows_setting;
  page_class->show_result = tailor_efficiency_page_show_result;
  page_class->open_example = tailor_efficiency_page_open_example;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               TAILOR_RESOURCE_PATH "/tailor-efficiency-page.ui");
  gtk_widget_class_bind_template_child (widget_class, TailorEfficiencyPage, stack);
  gtk_widget_class_bind_template_child (widget_class, TailorEfficiencyPage, result_bin);
}

static void
tailor_efficiency_page_init (TailorEfficiencyPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->view = TAILOR_RESULT_VIEW (tailor_result_view_new (TAILOR_RESULT_ALL));
  adw_bin_set_child (self->result_bin, tailor_scrolled_page_new (GTK_WIDGET (self->view)));
}
