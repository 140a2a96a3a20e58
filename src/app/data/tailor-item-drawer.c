#include "app/data/tailor-item-drawer.h"

#include "app/model/tailor-refresher.h"
#include "app/widgets/tailor-result-view.h"

struct _TailorItemDrawer
{
  GtkBox parent_instance;

  GtkToggleButton *expander;
  GtkWidget *spinner;
  GtkLabel *sentence;
  GtkWidget *exclude_button;
  AdwBin *body;
  TailorResultView *figures;
  TailorResultView *numbers;

  TailorDocument *document;
  TailorRefresher *refresher;
  TailorResult *result; /* (nullable): the latest, whose work the next one reuses. */
  gboolean is_wanted;
};

G_DEFINE_FINAL_TYPE (TailorItemDrawer, tailor_item_drawer, GTK_TYPE_BOX)

static TailorSession *
get_session (TailorItemDrawer *self)
{
  return tailor_document_get_session (self->document);
}

/* The selected item's place in the session's dataset, or -1. */
static gssize
get_item (TailorItemDrawer *self)
{
  const TailorDataset *dataset = tailor_session_get_dataset (get_session (self));

  return dataset != NULL ? tailor_session_get_selected (get_session (self), TAILOR_SELECTION_ITEM,
                                                        dataset->answers)
                         : -1;
}

static void
update (TailorItemDrawer *self)
{
  const gboolean is_open = gtk_toggle_button_get_active (self->expander);

  gtk_button_set_icon_name (GTK_BUTTON (self->expander),
                            is_open ? "pan-down-symbolic" : "pan-up-symbolic");
  gtk_widget_set_visible (GTK_WIDGET (self->body), is_open);
  gtk_widget_set_visible (GTK_WIDGET (self), self->is_wanted && get_item (self) >= 0);
  if (gtk_widget_get_visible (GTK_WIDGET (self)))
    {
      gtk_widget_set_sensitive (self->exclude_button,
                                tailor_session_get_dataset (get_session (self))->answers->n_items
                                    > 1);
      tailor_refresher_resume (self->refresher);
    }
}

/* Takes over @result (nullable). Without it and a @sentence (nullable), the drawer is at work. */
static void
show (TailorItemDrawer *self, TailorResult *result, const char *sentence)
{
  g_clear_pointer (&self->result, tailor_result_unref);
  self->result = result;
  gtk_label_set_text (self->sentence, sentence);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->sentence), sentence);
  gtk_widget_set_visible (self->spinner, result == NULL && sentence == NULL);
  tailor_result_view_set_result (self->figures, result);
  tailor_result_view_set_result (self->numbers, result);
}

static gpointer
prepare (gpointer owner)
{
  TailorItemDrawer *self = owner;
  const TailorDataset *dataset = tailor_session_get_dataset (get_session (self));
  TailorRequest *request;

  if (get_item (self) < 0)
    return NULL;

  request = tailor_request_new (tailor_job_find ("item"));
  tailor_request_add_input (request, dataset);
  tailor_settings_put (request->settings, "item",
                       tailor_labels_get (dataset->answers->item_labels, get_item (self)));
  /* The first item takes a calibration, so its name stands in meanwhile. */
  if (self->result == NULL)
    gtk_label_set_text (self->sentence, tailor_settings_get_text (request->settings, "item"));
  gtk_widget_set_visible (self->spinner, self->result == NULL);
  request->previous = self->result != NULL ? tailor_result_ref (self->result) : NULL;

  return request;
}

static void
deliver (gpointer self, gpointer result)
{
  show (self, result, ((const TailorResult *) result)->sentence);
}

static void
fail (gpointer self, const GError *error)
{
  show (self, NULL, error->message);
}

static void
selection_changed_cb (TailorItemDrawer *self)
{
  tailor_refresher_outdate (self->refresher);
  update (self);
}

static void
dataset_changed_cb (TailorItemDrawer *self)
{
  tailor_refresher_abandon (self->refresher);
  show (self, NULL, NULL);
  selection_changed_cb (self);
}

static void
exclude_cb (TailorItemDrawer *self)
{
  tailor_document_exclude_item (
      self->document, tailor_session_find_in_whole (get_session (self), get_item (self)), TRUE);
}

static void
close_cb (TailorItemDrawer *self)
{
  tailor_session_select (get_session (self), TAILOR_SELECTION_NONE, 0);
}

static void
tailor_item_drawer_dispose (GObject *object)
{
  TailorItemDrawer *self = TAILOR_ITEM_DRAWER (object);

  if (self->document != NULL)
    g_signal_handlers_disconnect_by_data (get_session (self), self);
  g_clear_pointer (&self->refresher, tailor_refresher_free);
  g_clear_pointer (&self->result, tailor_result_unref);
  g_clear_object (&self->document);

  G_OBJECT_CLASS (tailor_item_drawer_parent_class)->dispose (object);
}

static void
tailor_item_drawer_class_init (TailorItemDrawerClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tailor_item_drawer_dispose;
  gtk_widget_class_set_css_name (widget_class, "drawer");
  gtk_widget_class_set_template_from_resource (widget_class,
                                               TAILOR_RESOURCE_PATH "/tailor-item-drawer.ui");
  gtk_widget_class_bind_template_child (widget_class, TailorItemDrawer, expander);
  gtk_widget_class_bind_template_child (widget_class, TailorItemDrawer, spinner);
  gtk_widget_class_bind_template_child (widget_class, TailorItemDrawer, sentence);
  gtk_widget_class_bind_template_child (widget_class, TailorItemDrawer, exclude_button);
  gtk_widget_class_bind_template_child (widget_class, TailorItemDrawer, body);
  gtk_widget_class_bind_template_callback (widget_class, close_cb);
  gtk_widget_class_bind_template_callback (widget_class, exclude_cb);
  gtk_widget_class_bind_template_callback (widget_class, update);
}

/* The figures come first, so that a low window has them in view. */
static void
tailor_item_drawer_init (TailorItemDrawer *self)
{
  static const TailorRefresherClass job = { TAILOR_JOB_WORK, prepare, deliver, fail };
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 12);

  gtk_widget_init_template (GTK_WIDGET (self));
  self->figures = TAILOR_RESULT_VIEW (tailor_result_view_new (TAILOR_RESULT_FIGURES));
  self->numbers = TAILOR_RESULT_VIEW (tailor_result_view_new (
      TAILOR_RESULT_HEADLINES | TAILOR_RESULT_NOTES | TAILOR_RESULT_TABLES));
  tailor_result_view_make_compact (self->figures);
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (self->figures));
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (self->numbers));
  adw_bin_set_child (self->body, tailor_scrolled_page_new (box));
  gtk_widget_set_margin_top (box, 3);
  self->refresher = tailor_refresher_new (&job, self);
}

GtkWidget *
tailor_item_drawer_new (TailorDocument *document)
{
  TailorItemDrawer *self = g_object_new (TAILOR_TYPE_ITEM_DRAWER, NULL);

  self->document = g_object_ref (document);
  g_signal_connect_swapped (get_session (self), "notify::selection",
                            G_CALLBACK (selection_changed_cb), self);
  g_signal_connect_swapped (get_session (self), "notify::dataset", G_CALLBACK (dataset_changed_cb),
                            self);
  update (self);

  return GTK_WIDGET (self);
}

void
tailor_item_drawer_suit_page (TailorItemDrawer *self, gboolean is_wanted, gboolean opens)
{
  self->is_wanted = is_wanted;
  gtk_toggle_button_set_active (self->expander, opens);
  update (self);
}
