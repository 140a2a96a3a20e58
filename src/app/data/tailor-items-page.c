/* How each item behaves, by classical statistics or by a fitted model, and excluding items. */

#include <glib/gi18n.h>

#include "app/data/tailor-data-panel.h"
#include "app/page/tailor-page.h"
#include "app/page/tailor-selection-link.h"
#include "app/widgets/tailor-result-view.h"
#include "commands/data/tailor-inspect.h"

#define TAILOR_TYPE_ITEMS_PAGE (tailor_items_page_get_type ())
G_DECLARE_FINAL_TYPE (TailorItemsPage, tailor_items_page, TAILOR, ITEMS_PAGE, TailorPage)

struct _TailorItemsPage
{
  TailorPage parent_instance;

  GtkWidget *content;
  GtkToggleButton *statistics;
  GtkToggleButton *calibration;
  GtkLabel *sentence;
  GtkWidget *item_analysis;
  TailorResultView *figure;
  TailorResultView *tables;
  TailorResultView *parameters;

  TailorAnalysis *calibrating; /* (unowned) */
};

G_DEFINE_FINAL_TYPE (TailorItemsPage, tailor_items_page, TAILOR_TYPE_PAGE)

static const TailorAnalysisSpec calibration_analysis = {
  .name = "calibrate",
  .job = "calibrate",
  .flags = TAILOR_ANALYSIS_AUTOMATIC | TAILOR_ANALYSIS_DESCRIBES_DATA,
};

static TailorSession *
get_session (TailorItemsPage *self)
{
  return tailor_page_get_session (TAILOR_PAGE (self));
}

static gboolean
shows_calibration (TailorItemsPage *self)
{
  return tailor_page_get_analysis (TAILOR_PAGE (self)) == self->calibrating;
}

static void
view_toggled_cb (TailorItemsPage *self)
{
  TailorAnalysis *inspecting =
      tailor_session_add_analysis (get_session (self), &tailor_inspect_analysis);

  tailor_page_set_analysis (TAILOR_PAGE (self), gtk_toggle_button_get_active (self->calibration)
                                                    ? self->calibrating
                                                    : inspecting);
}

/* Neither job draws anything at random that would matter. */
static const char *const hidden_settings[] = { "seed", NULL };

static void
describe_remarks (TailorItemsPage *self, const TailorTable *items)
{
  const gssize remark = tailor_table_find_column (items, "remark");
  g_autofree char *text = NULL;
  gsize n = 0;

  for (gsize j = 0; remark >= 0 && j < tailor_table_get_n_rows (items); j++)
    if (tailor_table_get_text (items, j, remark)[0] != '\0')
      n++;

  if (n > 0)
    text = g_strdup_printf (ngettext ("%zu item needs a look. Select it to see why.",
                                      "%zu items need a look. Select one to see why.", n),
                            n);
  gtk_label_set_text (
      self->sentence,
      n > 0 ? text : _ ("These answers cast doubt on no item. Select one to see it alone."));
}

static void
tailor_items_page_show_result (TailorPage *page, const TailorResult *result)
{
  TailorItemsPage *self = TAILOR_ITEMS_PAGE (page);
  const gboolean calibration = shows_calibration (self);
  const TailorTable *items = result != NULL && !calibration
                                 ? tailor_result_find_table (result, TAILOR_INSPECT_ITEM_TABLE)
                                 : NULL;

  if (items != NULL)
    describe_remarks (self, items);
  gtk_widget_set_visible (GTK_WIDGET (self->sentence), items != NULL);
  gtk_widget_set_visible (self->item_analysis, !calibration);
  gtk_widget_set_visible (GTK_WIDGET (self->parameters), calibration);
  tailor_result_view_set_result (self->figure, calibration ? NULL : result);
  tailor_result_view_set_result (self->tables, calibration ? NULL : result);
  tailor_result_view_set_result (self->parameters, calibration ? result : NULL);
}

static void
tailor_items_page_store_view (TailorPage *page, GVariantDict *view)
{
  g_variant_dict_insert (view, "calibration", "b", shows_calibration (TAILOR_ITEMS_PAGE (page)));
}

/* A project from the command line has no view, but may have a calibration. */
static void
tailor_items_page_restore_view (TailorPage *page, GVariantDict *view)
{
  TailorItemsPage *self = TAILOR_ITEMS_PAGE (page);
  gboolean calibration = tailor_analysis_get_result (self->calibrating) != NULL;

  g_variant_dict_lookup (view, "calibration", "b", &calibration);
  gtk_toggle_button_set_active (calibration ? self->calibration : self->statistics, TRUE);
}

static void
tailor_items_page_constructed (GObject *object)
{
  static const TailorSelectionPlaces in_item_analysis = { TAILOR_INSPECT_ITEM_TABLE,
                                                          .names_items = TRUE };
  static const TailorSelectionPlaces in_calibration = { "items", .names_items = TRUE };
  TailorItemsPage *self = TAILOR_ITEMS_PAGE (object);
  TailorPage *page = TAILOR_PAGE (object);

  G_OBJECT_CLASS (tailor_items_page_parent_class)->constructed (object);

  self->calibrating = tailor_session_add_analysis (get_session (self), &calibration_analysis);
  tailor_page_set_sidebar_header (page, tailor_data_panel_new (tailor_page_get_document (page)));
  tailor_selection_link (get_session (self), self->figure, &in_item_analysis);
  tailor_selection_link (get_session (self), self->tables, &in_item_analysis);
  tailor_selection_link (get_session (self), self->parameters, &in_calibration);
  tailor_items_page_show_result (page, NULL);
}

static void
describe_page (TailorPageClass *klass)
{
  klass->name = "items";
  klass->title = N_ ("Items");
  klass->icon_name = "tailor-data-symbolic";
  klass->summary =
      N_ ("See how hard each item is, how well it tells persons apart, and its parameters.");
  klass->help =
      N_ ("An item with a negative item–rest correlation is probably miskeyed. Select an item, "
          "here or on any page, to see it "
          "alone or to exclude it from every analysis.\n\n"
          "Calibration fits an item response model. Its item bank is in the export menu.");
  klass->question = N_ ("Which items work, and which do not?");
  klass->opens_item = TRUE;
  klass->group = TAILOR_PAGE_GROUP_DATA;
  klass->is_about_answers = TRUE;
  klass->number = 7;
  klass->analysis = &tailor_inspect_analysis;
  klass->hidden_settings = hidden_settings;
  klass->show_result = tailor_items_page_show_result;
  klass->store_view = tailor_items_page_store_view;
  klass->restore_view = tailor_items_page_restore_view;
}

static void
tailor_items_page_class_init (TailorItemsPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->constructed = tailor_items_page_constructed;
  describe_page (TAILOR_PAGE_CLASS (klass));

  g_type_ensure (TAILOR_TYPE_RESULT_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               TAILOR_RESOURCE_PATH "/tailor-items-page.ui");
  gtk_widget_class_bind_template_child (widget_class, TailorItemsPage, content);
  gtk_widget_class_bind_template_child (widget_class, TailorItemsPage, statistics);
  gtk_widget_class_bind_template_child (widget_class, TailorItemsPage, calibration);
  gtk_widget_class_bind_template_child (widget_class, TailorItemsPage, sentence);
  gtk_widget_class_bind_template_child (widget_class, TailorItemsPage, item_analysis);
  gtk_widget_class_bind_template_child (widget_class, TailorItemsPage, parameters);
  gtk_widget_class_bind_template_child (widget_class, TailorItemsPage, tables);
  gtk_widget_class_bind_template_child (widget_class, TailorItemsPage, figure);
  gtk_widget_class_bind_template_callback (widget_class, view_toggled_cb);
}

/* What the item analysis says of the whole test is on the overview. */
static void
tailor_items_page_init (TailorItemsPage *self)
{
  static const char *const item_figure[] = { TAILOR_INSPECT_ITEM_FIGURE, NULL };

  gtk_widget_init_template (GTK_WIDGET (self));
  tailor_result_view_set_parts (self->figure, TAILOR_RESULT_FIGURES);
  tailor_result_view_choose (self->figure, item_figure);
  tailor_result_view_set_parts (self->tables, TAILOR_RESULT_TABLES);
  adw_bin_set_child (ADW_BIN (self), tailor_scrolled_page_new (self->content));
}
