/* The Efficiency page: two tests, the questions that their data leave open, and the curve. */

#include <glib/gi18n.h>

#include "app/data/tailor-importer.h"
#include "app/efficiency/tailor-test-chooser.h"
#include "app/page/tailor-page.h"
#include "app/widgets/tailor-files.h"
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
  AdwStatusPage *common_question;

  TailorResultView *view;
  TailorTestChooser *chooser; /* The base class keeps it alive. */
  TailorTestSide opening;     /* The test for which a file is being opened. */
};

G_DEFINE_FINAL_TYPE (TailorEfficiencyPage, tailor_efficiency_page, TAILOR_TYPE_PAGE)

static void
describe_common_items (TailorEfficiencyPage *self, gsize n)
{
  g_autofree char *text = g_strdup_printf (
      ngettext (
          "%zu item label is in both files. Two files may use one label for different items.",
          "%zu item labels are in both files. Two files may use one label for different items.", n),
      n);

  adw_status_page_set_description (self->common_question, text);
}

static void
update (TailorEfficiencyPage *self)
{
  /* The stack's page for each question. */
  static const char *const children[] = {
    [TAILOR_PAIR_COMPLETE] = "result",
    [TAILOR_PAIR_ASK_Y] = "first",
    [TAILOR_PAIR_ASK_X] = "second",
    [TAILOR_PAIR_ASK_GROUPS] = "groups",
    [TAILOR_PAIR_ASK_COMMON_ITEMS] = "common",
  };
  TailorAnalysis *pair = tailor_page_get_analysis (TAILOR_PAGE (self));
  const TailorPairQuestion question = tailor_test_pair_get_question (pair);
  const gboolean waiting = question == TAILOR_PAIR_COMPLETE
                           && tailor_analysis_get_result (pair) == NULL
                           && !tailor_analysis_is_busy (pair);

  if (question == TAILOR_PAIR_ASK_COMMON_ITEMS)
    describe_common_items (self, tailor_test_pair_count_shared_items (pair));
  gtk_stack_set_visible_child_name (self->stack, waiting ? "waiting" : children[question]);
}

static void
imported_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (TailorEfficiencyPage) self = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (TailorDataset) dataset = tailor_import_finish (result, &error);

  if (dataset != NULL)
    tailor_test_pair_open (tailor_page_get_analysis (TAILOR_PAGE (self)), self->opening, dataset);
  else
    tailor_document_report (tailor_page_get_document (TAILOR_PAGE (self)), error);
}

static void
file_chosen_cb (GtkWidget *widget, GFile *file, gpointer side)
{
  TailorPage *page = TAILOR_PAGE (widget);

  if (file == NULL)
    return;

  TAILOR_EFFICIENCY_PAGE (page)->opening = GPOINTER_TO_INT (side);
  tailor_import_file_async (widget, tailor_document_get_reader (tailor_page_get_document (page)),
                            file,
                            tailor_analysis_get_job (tailor_page_get_analysis (page))->input_kinds,
                            imported_cb, g_object_ref (page));
}

static TailorTestSide
get_side (GVariant *target)
{
  return g_variant_get_int32 (target) == TAILOR_Y ? TAILOR_Y : TAILOR_X;
}

static void
open_cb (GSimpleAction *action, GVariant *target, gpointer user_data)
{
  const TailorTestSide side = get_side (target);
  const TailorFileQuestion question = { side == TAILOR_Y ? _ ("Open a File for Test Y")
                                                         : _ ("Open a File for Test X") };

  tailor_choose_file (user_data, &question, file_chosen_cb, GINT_TO_POINTER (side), NULL);
}

static void
close_cb (GSimpleAction *action, GVariant *target, gpointer user_data)
{
  tailor_test_pair_close (tailor_page_get_analysis (user_data), get_side (target));
}

static void
swap_cb (GSimpleAction *action, GVariant *target, gpointer user_data)
{
  tailor_test_pair_swap (tailor_page_get_analysis (user_data));
}

/* The target is a setting and its value, such as "groups=same". */
static void
answer_cb (GSimpleAction *action, GVariant *target, gpointer user_data)
{
  g_auto (GStrv) words = g_strsplit (g_variant_get_string (target, NULL), "=", 2);

  tailor_settings_put (tailor_page_get_settings (user_data), words[0], words[1]);
  tailor_analysis_settings_changed (tailor_page_get_analysis (user_data));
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
  static const GActionEntry entries[] = {
    { "open", open_cb, "i" },
    { "close", close_cb, "i" },
    { "swap", swap_cb },
    { "answer", answer_cb, "s" },
  };
  TailorEfficiencyPage *self = TAILOR_EFFICIENCY_PAGE (object);
  TailorPage *page = TAILOR_PAGE (object);
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();

  G_OBJECT_CLASS (tailor_efficiency_page_parent_class)->constructed (object);

  self->chooser = tailor_test_chooser_new (tailor_page_get_analysis (page));
  tailor_page_set_sidebar_header (page, GTK_WIDGET (self->chooser));

  g_action_map_add_action_entries (G_ACTION_MAP (actions), entries, G_N_ELEMENTS (entries), self);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "chooser", G_ACTION_GROUP (actions));
  gtk_widget_insert_action_group (GTK_WIDGET (self->chooser), "chooser", G_ACTION_GROUP (actions));

  g_signal_connect (self, "analysis-notify", G_CALLBACK (update), NULL);
}

static void
tailor_efficiency_page_dispose (GObject *object)
{
  TailorEfficiencyPage *self = TAILOR_EFFICIENCY_PAGE (object);

  adw_bin_set_child (ADW_BIN (self), NULL);
  gtk_widget_dispose_template (GTK_WIDGET (self), TAILOR_TYPE_EFFICIENCY_PAGE);

  G_OBJECT_CLASS (tailor_efficiency_page_parent_class)->dispose (object);
}

static void
tailor_efficiency_page_class_init (TailorEfficiencyPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  TailorPageClass *page_class = TAILOR_PAGE_CLASS (klass);

  G_OBJECT_CLASS (klass)->constructed = tailor_efficiency_page_constructed;
  G_OBJECT_CLASS (klass)->dispose = tailor_efficiency_page_dispose;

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
  gtk_widget_class_bind_template_child (widget_class, TailorEfficiencyPage, common_question);
}

static void
tailor_efficiency_page_init (TailorEfficiencyPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->view = TAILOR_RESULT_VIEW (tailor_result_view_new (TAILOR_RESULT_ALL));
  adw_bin_set_child (self->result_bin, tailor_scrolled_page_new (GTK_WIDGET (self->view)));
}
