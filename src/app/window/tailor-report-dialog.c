#include "app/window/tailor-report-dialog.h"

#include <glib/gi18n.h>

#include "app/widgets/tailor-files.h"
#include "report/tailor-report.h"

#define TAILOR_TYPE_REPORT_DIALOG (tailor_report_dialog_get_type ())
G_DECLARE_FINAL_TYPE (TailorReportDialog, tailor_report_dialog, TAILOR, REPORT_DIALOG, AdwWindow)

/* A result, or else the request that would give it. It owns whichever it has. */
typedef struct
{
  TailorResult *result;
  TailorRequest *request;
  GtkCheckButton *tick; /* (unowned): only while the dialog is open. */
} Section;

/* What a worker writes. It owns every member. */
typedef struct
{
  char *title;
  gboolean is_brief;
  GArray *sections;
} Order;

struct _TailorReportDialog
{
  AdwWindow parent_instance;

  GtkWidget *export_button;
  GtkEditable *title_row;
  GtkSwitch *details;
  AdwPreferencesGroup *sections;

  GArray *offered; /* (nullable): of Section. */
};

G_DEFINE_FINAL_TYPE (TailorReportDialog, tailor_report_dialog, ADW_TYPE_WINDOW)

static void
section_clear (gpointer data)
{
  Section *section = data;

  g_clear_pointer (&section->result, tailor_result_unref);
  g_clear_pointer (&section->request, tailor_request_free);
}

static void
order_free (gpointer data)
{
  Order *order = data;

  g_free (order->title);
  g_array_unref (order->sections);
  g_free (order);
}

static gboolean
write_order (GOutputStream *stream, gconstpointer data, GCancellable *cancellable, GError **error)
{
  const Order *order = data;
  g_autoptr (TailorContext) context = tailor_context_new (0, cancellable);
  g_autofree const TailorResult **results = g_new (const TailorResult *, order->sections->len);

  for (guint i = 0; i < order->sections->len; i++)
    {
      Section *section = &g_array_index (order->sections, Section, i);

      if (section->result == NULL)
        section->result = tailor_request_run (section->request, context, error);
      if (section->result == NULL)
        {
          g_prefix_error (error, "%s: ", _ (section->request->job->title));
          return FALSE;
        }
      results[i] = section->result;
    }

  return tailor_report_write (
      stream, &(TailorReport){ order->title, results, order->sections->len, order->is_brief },
      cancellable, error);
}

static void
export_cb (TailorReportDialog *self)
{
  const TailorFileFilter filters[] = { { _ ("PDF Documents"), "pdf" }, { NULL } };
  GtkWidget *parent = GTK_WIDGET (gtk_window_get_transient_for (GTK_WINDOW (self)));
  Order *order = g_new (Order, 1);

  *order = (Order){ g_strdup (gtk_editable_get_text (self->title_row)),
                    !gtk_switch_get_active (self->details), g_steal_pointer (&self->offered) };
  for (guint i = order->sections->len; i-- > 0;)
    if (!gtk_check_button_get_active (g_array_index (order->sections, Section, i).tick))
      g_array_remove_index (order->sections, i);

  gtk_window_destroy (GTK_WINDOW (self));
  tailor_save_as (parent, &(TailorFileQuestion){ _ ("Export Report"), _ ("report.pdf"), filters },
                  write_order, order, order_free);
}

static void
update_button (TailorReportDialog *self)
{
  gboolean has_section = FALSE;

  for (guint i = 0; i < self->offered->len; i++)
    has_section |= gtk_check_button_get_active (g_array_index (self->offered, Section, i).tick);
  gtk_widget_set_sensitive (self->export_button, has_section);
}

/* Ticked at first are the results that the user has seen, but for questions, whose keys are secret.
 */
static void
offer (TailorReportDialog *self, TailorAnalysis *analysis)
{
  const TailorResult *result = tailor_analysis_get_result (analysis);
  const gboolean describes_data =
      tailor_analysis_has_flag (analysis, TAILOR_ANALYSIS_DESCRIBES_DATA);
  Section section = { .request = describes_data && tailor_analysis_is_behind (analysis)
                                     ? tailor_analysis_build_request (analysis, NULL)
                                     : NULL };
  g_autofree char *finding = NULL;
  GtkWidget *row;

  if (section.request == NULL && result == NULL)
    return;

  section.result = section.request == NULL ? tailor_result_ref (result) : NULL;
  section.tick = g_object_new (GTK_TYPE_CHECK_BUTTON, "active",
                               result != NULL && !g_str_equal (result->job->name, "questions"),
                               "valign", GTK_ALIGN_CENTER, NULL);
  finding = g_markup_escape_text (section.result == NULL ? _ ("Will be worked out for the report")
                                  : result->sentence != NULL ? result->sentence
                                                             : "",
                                  -1);
  row = g_object_new (ADW_TYPE_ACTION_ROW, "title",
                      _ ((section.result != NULL ? result->job : section.request->job)->title),
                      "subtitle", finding, "subtitle-lines", 2, "activatable-widget", section.tick,
                      NULL);
  adw_action_row_add_prefix (ADW_ACTION_ROW (row), GTK_WIDGET (section.tick));
  adw_preferences_group_add (self->sections, row);
  g_signal_connect_swapped (section.tick, "toggled", G_CALLBACK (update_button), self);
  g_array_append_val (self->offered, section);
}

static void
tailor_report_dialog_dispose (GObject *object)
{
  g_clear_pointer (&TAILOR_REPORT_DIALOG (object)->offered, g_array_unref);

  G_OBJECT_CLASS (tailor_report_dialog_parent_class)->dispose (object);
}

static void
tailor_report_dialog_class_init (TailorReportDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tailor_report_dialog_dispose;
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               TAILOR_RESOURCE_PATH "/tailor-report-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, TailorReportDialog, export_button);
  gtk_widget_class_bind_template_child (widget_class, TailorReportDialog, title_row);
  gtk_widget_class_bind_template_child (widget_class, TailorReportDialog, details);
  gtk_widget_class_bind_template_child (widget_class, TailorReportDialog, sections);
  gtk_widget_class_bind_template_callback (widget_class, export_cb);
}

static void
tailor_report_dialog_init (TailorReportDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->offered = g_array_new (FALSE, FALSE, sizeof (Section));
  g_array_set_clear_func (self->offered, section_clear);
}

void
tailor_report_dialog_present (GtkWindow *parent, TailorSession *session)
{
  TailorReportDialog *self =
      g_object_new (TAILOR_TYPE_REPORT_DIALOG, "transient-for", parent, NULL);
  const GPtrArray *analyses = tailor_session_get_analyses (session);

  for (guint i = 0; i < analyses->len; i++)
    offer (self, analyses->pdata[i]);
  update_button (self);
  gtk_window_present (GTK_WINDOW (self));
}
