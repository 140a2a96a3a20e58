#include "app/study/tailor-study-controls.h"

#include <glib/gi18n.h>

#include "app/widgets/tailor-style.h"
#include "commands/study/tailor-study-file.h"

struct _TailorStudyControls
{
  AdwBin parent_instance;

  GtkLabel *status;
  GtkWidget *continue_button;
  GtkWidget *more_box;
  GtkSpinButton *more;
  GtkDropDown *cell;
  GtkStringList *cells;
  GtkSpinButton *replication;
  GtkWidget *open_button;

  TailorPage *page;          /* (unowned) */
  TailorStudyDesign *listed; /* (nullable): the design whose cells are listed. */
};

G_DEFINE_FINAL_TYPE (TailorStudyControls, tailor_study_controls, ADW_TYPE_BIN)

static const TailorStudy *
get_study (TailorStudyControls *self)
{
  return self->page != NULL ? tailor_result_get_study (tailor_page_get_result (self->page)) : NULL;
}

static const TailorRequest *
get_origin (TailorStudyControls *self)
{
  return tailor_analysis_get_origin (tailor_page_get_analysis (self->page));
}

static void
list_cells (TailorStudyControls *self, const TailorStudyDesign *design)
{
  g_autoptr (TailorStudyDesign) before = g_steal_pointer (&self->listed);
  g_auto (GStrv) labels = NULL;

  self->listed = tailor_study_design_ref (design);
  if (before != NULL && before->fingerprint == design->fingerprint)
    return;

  labels = g_new0 (char *, design->n_cells + 1);
  for (gsize cell = 0; cell < design->n_cells; cell++)
    labels[cell] =
        tailor_study_design_describe (design, cell,
                                      tailor_study_design_get_varied (design, TRUE)
                                          | tailor_study_design_get_varied (design, FALSE));
  gtk_string_list_splice (self->cells, 0, g_list_model_get_n_items (G_LIST_MODEL (self->cells)),
                          (const char *const *) labels);
  gtk_widget_set_visible (GTK_WIDGET (self->cell), design->n_cells > 1);
  gtk_spin_button_set_value (self->more, design->n_replications);
}

static void
update_status (TailorStudyControls *self,
               const TailorStudy *study,
               gboolean busy,
               gboolean finished)
{
  const gsize n_due = tailor_study_design_count_own (study->design);
  g_autofree char *due = tailor_format_number (n_due, TAILOR_COLUMN_NUMBER, 0);
  g_autofree char *done = tailor_format_number (
      tailor_study_count_runs (study, study->design->n_cells - 1), TAILOR_COLUMN_NUMBER, 0);
  g_autofree char *text = NULL;

  if (busy)
    text = g_strdup_printf (
        ngettext ("Finished %s of %s replication", "Finished %s of %s replications", n_due), done,
        due);
  else if (!finished)
    text = g_strdup_printf (ngettext ("Stopped after %s of %s replication",
                                      "Stopped after %s of %s replications", n_due),
                            done, due);
  else
    text = g_strdup_printf (ngettext ("Finished %s replication", "Finished %s replications", n_due),
                            due);

  gtk_label_set_text (self->status, text);
}

static void
update (TailorStudyControls *self)
{
  const TailorStudy *study = get_study (self);
  gboolean busy, finished;
  gsize n_runs;

  if (study == NULL)
    return;

  busy = tailor_analysis_is_busy (tailor_page_get_analysis (self->page));
  finished = study->n_units == tailor_study_count_due (study);
  list_cells (self, study->design);
  update_status (self, study, busy, finished);
  gtk_widget_set_sensitive (GTK_WIDGET (self), tailor_study_has_data (study, get_origin (self)));
  gtk_widget_set_visible (self->continue_button, !busy && !finished);
  gtk_widget_set_visible (self->more_box, busy || finished);
  gtk_widget_set_sensitive (self->more_box, !busy);

  n_runs = tailor_study_count_runs (study, gtk_drop_down_get_selected (self->cell));
  gtk_spin_button_set_range (
      self->replication, 1,
      tailor_study_design_get_replication (study->design, MAX (n_runs, 1) - 1));
  gtk_widget_set_sensitive (self->open_button, n_runs > 0);
}

/* The sidebar is set to the study on show, whatever has been typed there since. */
static void
run_with_more (TailorStudyControls *self, gsize n_more)
{
  const TailorStudyDesign *design = get_study (self)->design;
  TailorDocument *document = tailor_page_get_document (self->page);
  g_autoptr (TailorRequest) request = tailor_study_new_request (design, get_origin (self));
  g_autofree char *total = g_strdup_printf ("%zu", design->n_replications + n_more);
  g_autoptr (GError) error = NULL;

  if (!tailor_settings_set (request->settings, "replications", total, &error))
    {
      tailor_document_report (document, error);
      return;
    }

  request->previous = tailor_result_ref (tailor_page_get_result (self->page));
  tailor_document_run_request (document, g_steal_pointer (&request));
}

static void
continue_cb (TailorStudyControls *self)
{
  run_with_more (self, 0);
}

static void
add_cb (TailorStudyControls *self)
{
  gtk_spin_button_update (self->more);
  run_with_more (self, gtk_spin_button_get_value_as_int (self->more));
}

static void
tailor_study_controls_dispose (GObject *object)
{
  TailorStudyControls *self = TAILOR_STUDY_CONTROLS (object);

  self->page = NULL;
  g_clear_pointer (&self->listed, tailor_study_design_unref);

  G_OBJECT_CLASS (tailor_study_controls_parent_class)->dispose (object);
}

static void
tailor_study_controls_class_init (TailorStudyControlsClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tailor_study_controls_dispose;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               TAILOR_RESOURCE_PATH "/tailor-study-controls.ui");
  gtk_widget_class_bind_template_child (widget_class, TailorStudyControls, status);
  gtk_widget_class_bind_template_child (widget_class, TailorStudyControls, continue_button);
  gtk_widget_class_bind_template_child (widget_class, TailorStudyControls, more_box);
  gtk_widget_class_bind_template_child (widget_class, TailorStudyControls, more);
  gtk_widget_class_bind_template_child (widget_class, TailorStudyControls, cell);
  gtk_widget_class_bind_template_child (widget_class, TailorStudyControls, cells);
  gtk_widget_class_bind_template_child (widget_class, TailorStudyControls, replication);
  gtk_widget_class_bind_template_child (widget_class, TailorStudyControls, open_button);
  gtk_widget_class_bind_template_callback (widget_class, update);
  gtk_widget_class_bind_template_callback (widget_class, continue_cb);
  gtk_widget_class_bind_template_callback (widget_class, add_cb);
  gtk_widget_class_bind_template_callback (widget_class, tailor_study_controls_open);
}

static void
tailor_study_controls_init (TailorStudyControls *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));

  tailor_drop_down_shorten (self->cell);
}

void
tailor_study_controls_set_page (TailorStudyControls *self, TailorPage *page)
{
  g_return_if_fail (TAILOR_IS_STUDY_CONTROLS (self) && self->page == NULL);

  self->page = page;
  g_signal_connect_object (page, "analysis-notify", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
}

void
tailor_study_controls_select_cell (TailorStudyControls *self, guint cell)
{
  g_return_if_fail (TAILOR_IS_STUDY_CONTROLS (self));

  if (cell < g_list_model_get_n_items (G_LIST_MODEL (self->cells)))
    gtk_drop_down_set_selected (self->cell, cell);
}

void
tailor_study_controls_open (TailorStudyControls *self)
{
  g_return_if_fail (TAILOR_IS_STUDY_CONTROLS (self));

  if (get_study (self) == NULL || !gtk_widget_is_sensitive (self->open_button))
    return;

  gtk_spin_button_update (self->replication);
  tailor_document_run_request (
      tailor_page_get_document (self->page),
      tailor_study_new_run_request (self->listed, get_origin (self),
                                    gtk_drop_down_get_selected (self->cell),
                                    gtk_spin_button_get_value_as_int (self->replication)));
}
