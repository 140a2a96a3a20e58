#include "app/page/tailor-page-frame.h"

#include <glib/gi18n.h>

#include "app/widgets/tailor-offer-view.h"
#include "app/widgets/tailor-style.h"

struct _TailorPageFrame
{
  AdwBin parent_instance;

  GtkWidget *error_bar;
  GtkImage *error_icon;
  GtkLabel *error_label;
  AdwBin *offers;
  GtkStack *stack;
  AdwStatusPage *empty;
  GtkButton *empty_button;
  GtkWidget *spinner;
  GtkWidget *waiting;
  AdwStatusPage *refusal;

  TailorPage *page; /* (nullable) (unowned) */
};

G_DEFINE_FINAL_TYPE (TailorPageFrame, tailor_page_frame, ADW_TYPE_BIN)

/* A page that runs by itself must be on screen to do so. */
static void
update_stack (TailorPageFrame *self)
{
  TailorAnalysis *analysis = tailor_page_get_analysis (self->page);
  const gboolean has_data =
      tailor_session_get_dataset (tailor_page_get_session (self->page)) != NULL;
  const gboolean has_result = tailor_analysis_get_result (analysis) != NULL;
  const gboolean busy = tailor_analysis_is_busy (analysis);
  GtkWidget *child = busy ? self->waiting : GTK_WIDGET (self->empty);

  if (has_result || TAILOR_PAGE_GET_CLASS (self->page)->has_own_empty_state
      || (has_data && tailor_analysis_has_flag (analysis, TAILOR_ANALYSIS_AUTOMATIC)))
    child = GTK_WIDGET (self->page);

  gtk_stack_set_visible_child (self->stack, child);
  gtk_widget_set_visible (self->spinner,
                          busy && !has_result
                              && !TAILOR_PAGE_GET_CLASS (self->page)->has_own_empty_state);
}

/* Where the data do not suit a page that ran by itself, the user has done nothing wrong. So the
 * reason fills the empty page, and is not shown as an error. Returns whether it does. */
static gboolean
show_refusal (TailorPageFrame *self, const GError *error)
{
  const TailorPageClass *klass = TAILOR_PAGE_GET_CLASS (self->page);
  const gboolean is_shown = g_error_matches (error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED)
                            && klass->is_about_answers
                            && tailor_page_get_result (self->page) == NULL
                            && !tailor_offers_apply_to (tailor_error_get_offers (error),
                                                        tailor_page_get_settings (self->page));
  g_autofree char *reason = is_shown ? g_markup_escape_text (error->message, -1) : NULL;

  g_object_set (self->refusal, "visible", is_shown, "icon-name", klass->icon_name, "title",
                _ (klass->title), "description", reason, NULL);

  return is_shown;
}

/* An error that offers a way on is shown as a question. */
static void
update_error (TailorPageFrame *self)
{
  const GError *error = tailor_analysis_get_error (tailor_page_get_analysis (self->page));
  GtkWidget *offers = NULL;

  gtk_widget_set_visible (self->error_bar, !show_refusal (self, error) && error != NULL);
  if (!gtk_widget_get_visible (self->error_bar))
    return;

  offers = tailor_offer_view_new (tailor_error_get_offers (error),
                                  tailor_page_get_settings (self->page));
  adw_bin_set_child (self->offers, offers);
  gtk_widget_set_visible (GTK_WIDGET (self->offers), offers != NULL);
  gtk_label_set_text (self->error_label, error->message);
  gtk_image_set_from_icon_name (self->error_icon, offers != NULL ? "dialog-question-symbolic"
                                                                 : "dialog-warning-symbolic");
  tailor_widget_set_css_class (self->error_bar, "asking", offers != NULL);
}

static void
dismiss_cb (TailorPageFrame *self)
{
  tailor_analysis_dismiss_error (tailor_page_get_analysis (self->page));
}

static void
take_offer_cb (GtkWidget *widget, const char *action, GVariant *values)
{
  tailor_page_take_offer (TAILOR_PAGE_FRAME (widget)->page, values);
}

static void
tailor_page_frame_class_init (TailorPageFrameClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_install_action (widget_class, "page.take-offer", "a{ss}", take_offer_cb);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               TAILOR_RESOURCE_PATH "/tailor-page-frame.ui");
  gtk_widget_class_bind_template_child (widget_class, TailorPageFrame, error_bar);
  gtk_widget_class_bind_template_child (widget_class, TailorPageFrame, error_icon);
  gtk_widget_class_bind_template_child (widget_class, TailorPageFrame, error_label);
  gtk_widget_class_bind_template_child (widget_class, TailorPageFrame, offers);
  gtk_widget_class_bind_template_child (widget_class, TailorPageFrame, stack);
  gtk_widget_class_bind_template_child (widget_class, TailorPageFrame, empty);
  gtk_widget_class_bind_template_child (widget_class, TailorPageFrame, empty_button);
  gtk_widget_class_bind_template_child (widget_class, TailorPageFrame, spinner);
  gtk_widget_class_bind_template_child (widget_class, TailorPageFrame, waiting);
  gtk_widget_class_bind_template_child (widget_class, TailorPageFrame, refusal);
  gtk_widget_class_bind_template_callback (widget_class, dismiss_cb);
}

static void
tailor_page_frame_init (TailorPageFrame *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

static void
describe_empty_state (TailorPageFrame *self, const TailorPageClass *klass)
{
  g_autofree char *summary = g_markup_escape_text (_ (klass->summary), -1);
  /* A page that runs by itself can only be waiting for data. */
  const gboolean automatic = klass->analysis->flags & TAILOR_ANALYSIS_AUTOMATIC;

  adw_status_page_set_icon_name (self->empty, klass->icon_name);
  adw_status_page_set_title (self->empty, _ (klass->title));
  adw_status_page_set_description (self->empty, summary);
  gtk_button_set_label (self->empty_button, automatic ? _ ("_Open Response Data…") : _ ("_Run"));
  gtk_actionable_set_action_name (GTK_ACTIONABLE (self->empty_button),
                                  automatic ? "win.open" : "win.run");
}

GtkWidget *
tailor_page_frame_new (TailorPage *page)
{
  TailorPageFrame *self = g_object_new (TAILOR_TYPE_PAGE_FRAME, NULL);

  self->page = page;
  gtk_stack_add_child (self->stack, GTK_WIDGET (page));
  describe_empty_state (self, TAILOR_PAGE_GET_CLASS (page));

  g_signal_connect_object (page, "analysis-notify", G_CALLBACK (update_stack), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (page, "analysis-notify::error", G_CALLBACK (update_error), self,
                           G_CONNECT_SWAPPED);
  update_stack (self);

  return GTK_WIDGET (self);
}
