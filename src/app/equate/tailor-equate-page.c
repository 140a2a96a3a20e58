/* The Equate page: the two forms that the Efficiency page has too, and the conversion table. */

#include <glib/gi18n.h>

#include "app/form-pair/tailor-pair-files.h"
#include "app/form-pair/tailor-pair-questions.h"
#include "app/model/tailor-equate-analysis.h"
#include "app/widgets/tailor-result-view.h"

#define TAILOR_TYPE_EQUATE_PAGE (tailor_equate_page_get_type ())
G_DECLARE_FINAL_TYPE (TailorEquatePage, tailor_equate_page, TAILOR, EQUATE_PAGE, TailorPage)

/* The conversion table is what the user came for, so only one figure stands above it. */
static const struct
{
  TailorResultParts parts;
  const char *const *names;
} sections[] = {
  { TAILOR_RESULT_SENTENCE | TAILOR_RESULT_HEADLINES | TAILOR_RESULT_FIGURES,
    (const char *const[]){ "difference", NULL } },
  { TAILOR_RESULT_NOTES | TAILOR_RESULT_TABLES },
  { TAILOR_RESULT_FIGURES, (const char *const[]){ "methods", "scores", "anchor", NULL } },
};

struct _TailorEquatePage
{
  TailorPage parent_instance;

  GtkStack *stack;
  TailorResultView *views[G_N_ELEMENTS (sections)];
};

G_DEFINE_FINAL_TYPE (TailorEquatePage, tailor_equate_page, TAILOR_TYPE_PAGE)

/* The name of the stack's child that is due. */
static const char *
choose_child (TailorAnalysis *analysis)
{
  const TailorDataset *x = tailor_equate_analysis_get_form (analysis, TAILOR_X);
  const TailorDataset *y = tailor_equate_analysis_get_form (analysis, TAILOR_Y);

  if (x == NULL)
    return y == NULL ? "none" : "only-y";
  if (y == NULL)
    return "only-x";
  if (tailor_pair_find_question (tailor_analysis_get_settings (analysis), y, x)
      != TAILOR_PAIR_COMPLETE)
    return "questions";

  return tailor_analysis_get_result (analysis) != NULL || tailor_analysis_is_busy (analysis)
             ? "result"
             : "waiting";
}

static void
update (TailorEquatePage *self)
{
  gtk_stack_set_visible_child_name (self->stack,
                                    choose_child (tailor_page_get_analysis (TAILOR_PAGE (self))));
}

static GtkWidget *
new_form_chooser (TailorAnalysis *pair)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 12);

  for (TailorTestSide side = TAILOR_SIDES; side-- > 0;)
    {
      AdwPreferencesGroup *group =
          g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title",
                        side == TAILOR_X ? _ ("From Form X") : _ ("To Form Y"), NULL);

      if (side == TAILOR_X)
        adw_preferences_group_set_header_suffix (group, tailor_pair_files_new_swap_button ());
      adw_preferences_group_add (group, tailor_pair_files_new_row (pair, side, _ ("No file")));
      gtk_box_append (GTK_BOX (box), GTK_WIDGET (group));
    }

  return box;
}

static gboolean
tailor_equate_page_shows_setting (TailorPage *page, const char *name)
{
  return tailor_equate_analysis_uses (tailor_page_get_analysis (page), name);
}

static void
tailor_equate_page_show_result (TailorPage *page, const TailorResult *result)
{
  for (gsize i = 0; i < G_N_ELEMENTS (sections); i++)
    tailor_result_view_set_result (TAILOR_EQUATE_PAGE (page)->views[i], result);
}

static void
tailor_equate_page_constructed (GObject *object)
{
  TailorEquatePage *self = TAILOR_EQUATE_PAGE (object);
  TailorPage *page = TAILOR_PAGE (object);

  G_OBJECT_CLASS (tailor_equate_page_parent_class)->constructed (object);

  tailor_page_set_sidebar_header (page, new_form_chooser (tailor_page_get_pair (page)));
  tailor_pair_files_add_actions (page);
  gtk_stack_add_named (self->stack, tailor_pair_questions_new (tailor_page_get_pair (page)),
                       "questions");

  g_signal_connect (self, "analysis-notify", G_CALLBACK (update), NULL);
  update (self);
}

static void
tailor_equate_page_class_init (TailorEquatePageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  TailorPageClass *page_class = TAILOR_PAGE_CLASS (klass);

  G_OBJECT_CLASS (klass)->constructed = tailor_equate_page_constructed;

  page_class->name = "equate";
  page_class->title = N_ ("Equate");
  page_class->icon_name = "tailor-equate-symbolic";
  page_class->summary = N_ ("Convert scores on one form to their equivalents on another.");
  page_class->help = N_ (
      "Two forms of a test are never quite equally hard. The conversion table gives each score on "
      "form X the score on form Y that is as hard to reach, so that either form can be given.\n\n"
      "That takes the same persons, equivalent groups, or items that both groups answered. Common "
      "items that behave differently in the two forms are left out of the link.\n\n"
      "The forms are those of the Efficiency page. The export menu has the table, the linked item "
      "bank and both groups’ scores.");
  page_class->question = N_ ("What is a score on it worth on another form?");
  page_class->group = TAILOR_PAGE_GROUP_FORMS;
  page_class->number = 9;
  page_class->analysis = &tailor_equate_analysis;
  page_class->has_own_empty_state = TRUE;
  page_class->shows_setting = tailor_equate_page_shows_setting;
  page_class->show_result = tailor_equate_page_show_result;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               TAILOR_RESOURCE_PATH "/tailor-equate-page.ui");
  gtk_widget_class_bind_template_child (widget_class, TailorEquatePage, stack);
}

static void
tailor_equate_page_init (TailorEquatePage *self)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 12);

  gtk_widget_init_template (GTK_WIDGET (self));
  for (gsize i = 0; i < G_N_ELEMENTS (sections); i++)
    {
      self->views[i] = TAILOR_RESULT_VIEW (tailor_result_view_new (sections[i].parts));
      tailor_result_view_choose (self->views[i], sections[i].names);
      gtk_box_append (GTK_BOX (box), GTK_WIDGET (self->views[i]));
    }
  gtk_stack_add_named (self->stack, tailor_scrolled_page_new (box), "result");
}
