#include "app/data/tailor-data-page.h"

#include <glib/gi18n.h>

#include "app/data/tailor-importer.h"
#include "app/widgets/tailor-result-view.h"
#include "commands/data/tailor-inspect.h"
#include "core/tailor-variant.h"
#include "io/import/tailor-import.h"

#define EXAMPLE_PATH TAILOR_RESOURCE_PATH "/data/examples/sat12.csv"
/* The table of `calibrate` that has a row for each item. */
#define PARAMETER_TABLE "items"

struct _TailorDataPage
{
  TailorPage parent_instance;

  GtkWidget *content;
  GtkToggleButton *analysis;
  GtkToggleButton *calibration;
  TailorResultView *overview;
  TailorResultView *tables;
  GtkLabel *hint;
  GtkWidget *sidebar;
  AdwActionRow *file_row;
  GtkWidget *options_row;
  GtkWidget *excluded_group;
  GtkListBox *excluded_list;

  TailorDataset *whole; /* (nullable): the session's dataset before any item was excluded here. */
  gboolean *excluded;   /* For each of its items. */
  gboolean publishing;
};

G_DEFINE_FINAL_TYPE (TailorDataPage, tailor_data_page, TAILOR_TYPE_PAGE)

static TailorSession *
get_session (TailorDataPage *self)
{
  return tailor_page_get_session (TAILOR_PAGE (self));
}

/* The selected item's place in the session's dataset, or -1. */
static gssize
get_selected_item (TailorDataPage *self)
{
  const TailorDataset *dataset = tailor_session_get_dataset (get_session (self));
  gsize index;

  return dataset != NULL
                 && tailor_session_get_selection (get_session (self), &index)
                        == TAILOR_SELECTION_ITEM
                 && index < dataset->answers->n_items
             ? (gssize) index
             : -1;
}

static void
update_selection (TailorDataPage *self)
{
  const TailorDataset *dataset = tailor_session_get_dataset (get_session (self));
  const gssize item = get_selected_item (self);
  g_autofree char *hint =
      item >= 0 ? g_strdup_printf (_ ("“%s” is selected."),
                                   tailor_labels_get (dataset->answers->item_labels, item))
                : NULL;

  gtk_label_set_text (
      self->hint, hint != NULL ? hint : _ ("Select an item to exclude it from every analysis."));
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "data.exclude",
                                 item >= 0 && dataset->answers->n_items > 1);
  tailor_result_view_select_row (self->tables,
                                 gtk_toggle_button_get_active (self->calibration)
                                     ? PARAMETER_TABLE
                                     : TAILOR_INSPECT_ITEM_TABLE,
                                 item);
}

static void
set_excluded (TailorDataPage *self, gsize item, gboolean excluded)
{
  g_autoptr (TailorDataset) dataset = NULL;

  tailor_session_offer_undo (get_session (self),
                             excluded ? _ ("Excluded “%s”") : _ ("Restored “%s”"),
                             tailor_labels_get (self->whole->answers->item_labels, item));
  self->excluded[item] = excluded;
  dataset = tailor_dataset_exclude_items (self->whole, self->excluded);

  self->publishing = TRUE;
  tailor_session_set_dataset (get_session (self), dataset);
  self->publishing = FALSE;
}

static void
restore_clicked_cb (TailorDataPage *self, GObject *button)
{
  set_excluded (self, GPOINTER_TO_SIZE (g_object_get_data (button, "item")), FALSE);
}

static GtkWidget *
new_excluded_row (TailorDataPage *self, gsize item)
{
  GtkWidget *row =
      g_object_new (ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "focusable", FALSE, NULL);
  GtkWidget *button =
      g_object_new (GTK_TYPE_BUTTON, "label", _ ("Restore"), "valign", GTK_ALIGN_CENTER, NULL);

  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (row),
                                 tailor_labels_get (self->whole->answers->item_labels, item));
  g_object_set_data (G_OBJECT (button), "item", GSIZE_TO_POINTER (item));
  g_signal_connect_object (button, "clicked", G_CALLBACK (restore_clicked_cb), self,
                           G_CONNECT_SWAPPED);
  adw_action_row_add_suffix (ADW_ACTION_ROW (row), button);

  return row;
}

static void
update_sidebar (TailorDataPage *self)
{
  GtkListBoxRow *row;

  while ((row = gtk_list_box_get_row_at_index (self->excluded_list, 0)) != NULL)
    gtk_list_box_remove (self->excluded_list, GTK_WIDGET (row));
  for (gsize j = 0; self->whole != NULL && j < self->whole->answers->n_items; j++)
    if (self->excluded[j])
      gtk_list_box_append (self->excluded_list, new_excluded_row (self, j));

  gtk_widget_set_visible (self->excluded_group,
                          gtk_list_box_get_row_at_index (self->excluded_list, 0) != NULL);
  gtk_widget_set_visible (self->options_row, self->whole != NULL && self->whole->path != NULL);
  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (self->file_row),
                                 self->whole != NULL ? self->whole->name : _ ("No file is open"));
}

static void
set_whole (TailorDataPage *self, const TailorDataset *dataset)
{
  g_clear_pointer (&self->whole, tailor_dataset_unref);
  g_clear_pointer (&self->excluded, g_free);
  if (dataset == NULL)
    return;

  self->whole = tailor_dataset_ref (dataset);
  self->excluded = g_new0 (gboolean, dataset->answers->n_items);
}

static void
data_changed_cb (TailorDataPage *self)
{
  if (!self->publishing)
    set_whole (self, tailor_session_get_dataset (get_session (self)));
  update_sidebar (self);
  update_selection (self);
}

static void
exclude_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TailorDataPage *self = TAILOR_DATA_PAGE (widget);
  gsize item = 0;

  for (gssize n_before = get_selected_item (self); n_before > 0 || self->excluded[item]; item++)
    n_before -= !self->excluded[item];

  set_excluded (self, item, TRUE);
}

static void
imported_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (TailorDataset) dataset = tailor_import_finish (result, NULL);
  TailorSession *session = get_session (TAILOR_DATA_PAGE (source));

  if (dataset == NULL)
    return;

  tailor_session_offer_undo (session, _ ("Opened “%s”"), dataset->name);
  tailor_session_set_dataset (session, dataset);
}

static void
options_activated_cb (TailorDataPage *self)
{
  tailor_import_again_async (GTK_WIDGET (self), tailor_session_get_dataset (get_session (self)),
                             imported_cb, NULL);
}

static void
view_toggled_cb (TailorDataPage *self)
{
  tailor_session_settings_changed (get_session (self), tailor_page_get_job (TAILOR_PAGE (self)));
}

static void
row_selected_cb (TailorDataPage *self, const char *table, guint row)
{
  if (g_str_equal (table, TAILOR_INSPECT_ITEM_TABLE) || g_str_equal (table, PARAMETER_TABLE))
    tailor_session_select (get_session (self), TAILOR_SELECTION_ITEM, row);
}

static void
point_activated_cb (TailorDataPage *self, const char *figure, int tag, guint index)
{
  if (!gtk_toggle_button_get_active (self->calibration)
      && g_str_equal (figure, TAILOR_INSPECT_ITEM_FIGURE))
    tailor_session_select (get_session (self), TAILOR_SELECTION_ITEM, index);
}

static const TailorJobClass *
tailor_data_page_get_job (TailorPage *page)
{
  GtkToggleButton *calibration = TAILOR_DATA_PAGE (page)->calibration;

  return tailor_job_find (
      calibration != NULL && gtk_toggle_button_get_active (calibration) ? "calibrate" : "inspect");
}

static void
tailor_data_page_show_result (TailorPage *page, const TailorResult *result)
{
  TailorDataPage *self = TAILOR_DATA_PAGE (page);

  tailor_result_view_set_result (self->overview, result);
  tailor_result_view_set_result (self->tables, result);
  update_selection (self);
}

static void
tailor_data_page_open_example (TailorPage *page)
{
  g_autoptr (GBytes) bytes =
      g_resources_lookup_data (EXAMPLE_PATH, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
  g_autoptr (TailorDataset) dataset =
      tailor_import (&(TailorSource){ .bytes = bytes, .name = "sat12.csv" },
                     TAILOR_DATASET_RESPONSES, NULL, NULL, NULL, NULL);
  TailorRequest *request = tailor_request_new (tailor_job_find ("replay"));

  tailor_notes_add (dataset->notes, TAILOR_NOTE_INFO, "%s",
                    _ ("This grade 12 science test is from Wood and others (2003), "
                       "through the R package mirt, under the GNU GPL."));
  tailor_session_set_dataset (tailor_page_get_session (page), dataset);
  tailor_request_add_input (request, dataset);
  tailor_session_show_page (tailor_page_get_session (page), "run", request);
}

/* The project holds the dataset without the excluded items, so those are kept here. */
static GVariant *
tailor_data_page_save_state (TailorPage *page, TailorRequest *draft)
{
  TailorDataPage *self = TAILOR_DATA_PAGE (page);
  const gboolean any = gtk_widget_get_visible (self->excluded_group);

  return g_variant_new (
      "(bmv@ay)", gtk_toggle_button_get_active (self->calibration),
      any ? tailor_dataset_to_variant (self->whole) : NULL,
      tailor_variant_new_bytes (self->excluded,
                                any ? self->whole->answers->n_items * sizeof (gboolean) : 0));
}

static void
load_exclusions (TailorDataPage *self, GVariant *stored, GVariant *marks)
{
  g_autoptr (TailorDataset) whole = tailor_dataset_new_from_variant (stored, NULL);
  const gsize n = whole != NULL && whole->answers != NULL ? whole->answers->n_items : 0;
  gconstpointer bytes = tailor_variant_peek_bytes (marks, n, sizeof (gboolean));
  g_autofree gboolean *excluded = bytes != NULL ? g_memdup2 (bytes, n * sizeof (gboolean)) : NULL;
  gsize n_kept = 0;

  for (gsize j = 0; excluded != NULL && j < n; j++)
    n_kept += !excluded[j];
  if (self->whole == NULL || n_kept != self->whole->answers->n_items)
    return;

  set_whole (self, whole);
  memcpy (self->excluded, excluded, n * sizeof (gboolean));
  update_sidebar (self);
}

static void
tailor_data_page_load_state (TailorPage *page, GVariant *state, const TailorRequest *draft)
{
  TailorDataPage *self = TAILOR_DATA_PAGE (page);
  g_autoptr (GVariant) whole = NULL;
  g_autoptr (GVariant) marks = NULL;
  gboolean calibrating;

  if (!tailor_variant_check (state, "(bmvay)", NULL))
    return;

  g_variant_get (state, "(bmv@ay)", &calibrating, &whole, &marks);
  gtk_toggle_button_set_active (calibrating ? self->calibration : self->analysis, TRUE);
  if (whole != NULL)
    load_exclusions (self, whole, marks);
}

static void
tailor_data_page_constructed (GObject *object)
{
  TailorDataPage *self = TAILOR_DATA_PAGE (object);

  G_OBJECT_CLASS (tailor_data_page_parent_class)->constructed (object);

  tailor_page_set_sidebar_header (TAILOR_PAGE (self), self->sidebar);
  g_signal_connect_object (get_session (self), "data-changed", G_CALLBACK (data_changed_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (get_session (self), "selection-changed", G_CALLBACK (update_selection),
                           self, G_CONNECT_SWAPPED);
  data_changed_cb (self);
}

static void
tailor_data_page_dispose (GObject *object)
{
  set_whole (TAILOR_DATA_PAGE (object), NULL);
  gtk_widget_dispose_template (GTK_WIDGET (object), TAILOR_TYPE_DATA_PAGE);

  G_OBJECT_CLASS (tailor_data_page_parent_class)->dispose (object);
}

static void
tailor_data_page_class_init (TailorDataPageClass *klass)
{
  static const char *const hidden[] = { "seed", NULL };
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  TailorPageClass *page_class = TAILOR_PAGE_CLASS (klass);

  G_OBJECT_CLASS (klass)->constructed = tailor_data_page_constructed;
  G_OBJECT_CLASS (klass)->dispose = tailor_data_page_dispose;

  page_class->name = "data";
  page_class->title = N_ ("Data");
  page_class->icon_name = "tailor-data-symbolic";
  page_class->summary =
      N_ ("Open a response file to see what was read, how its items behave, and their parameters.");
  page_class->help =
      N_ ("The notes say what was read and what was left out. Import Options changes that.\n\n"
          "KR-20 is the reliability of the number-right score. Loevinger’s H and the Guttman "
          "errors say how near the answers come to the scale that TAILOR assumes, on which whoever "
          "passes an item passes every easier one.\n\n"
          "An item with a negative item–rest correlation is probably miskeyed. Select it in the "
          "table to exclude it from every analysis.\n\n"
          "Calibration fits an item response model. Its item bank is in the export menu.");
  page_class->flags = TAILOR_PAGE_AUTOMATIC;
  page_class->hidden_settings = hidden;
  page_class->get_job = tailor_data_page_get_job;
  page_class->show_result = tailor_data_page_show_result;
  page_class->open_example = tailor_data_page_open_example;
  page_class->save_state = tailor_data_page_save_state;
  page_class->load_state = tailor_data_page_load_state;

  g_type_ensure (TAILOR_TYPE_RESULT_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               TAILOR_RESOURCE_PATH "/tailor-data-page.ui");
  gtk_widget_class_bind_template_child (widget_class, TailorDataPage, content);
  gtk_widget_class_bind_template_child (widget_class, TailorDataPage, analysis);
  gtk_widget_class_bind_template_child (widget_class, TailorDataPage, calibration);
  gtk_widget_class_bind_template_child (widget_class, TailorDataPage, overview);
  gtk_widget_class_bind_template_child (widget_class, TailorDataPage, tables);
  gtk_widget_class_bind_template_child (widget_class, TailorDataPage, hint);
  gtk_widget_class_bind_template_child (widget_class, TailorDataPage, sidebar);
  gtk_widget_class_bind_template_child (widget_class, TailorDataPage, file_row);
  gtk_widget_class_bind_template_child (widget_class, TailorDataPage, options_row);
  gtk_widget_class_bind_template_child (widget_class, TailorDataPage, excluded_group);
  gtk_widget_class_bind_template_child (widget_class, TailorDataPage, excluded_list);
  gtk_widget_class_bind_template_callback (widget_class, options_activated_cb);
  gtk_widget_class_bind_template_callback (widget_class, point_activated_cb);
  gtk_widget_class_bind_template_callback (widget_class, row_selected_cb);
  gtk_widget_class_bind_template_callback (widget_class, view_toggled_cb);
  gtk_widget_class_install_action (widget_class, "data.exclude", NULL, exclude_cb);
}

static void
tailor_data_page_init (TailorDataPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  tailor_result_view_set_parts (self->overview, TAILOR_RESULT_ALL & ~TAILOR_RESULT_TABLES);
  tailor_result_view_set_parts (self->tables, TAILOR_RESULT_TABLES);
  adw_bin_set_child (ADW_BIN (self), tailor_scrolled_page_new (self->content));
}
