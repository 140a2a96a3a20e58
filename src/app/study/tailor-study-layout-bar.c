#include "app/study/tailor-study-layout-bar.h"

#include <glib/gi18n.h>

#include "app/widgets/tailor-style.h"
#include "commands/study/tailor-study-file.h"
#include "commands/study/tailor-study-layout.h"

struct _TailorStudyLayoutBar
{
  GtkBox parent_instance;

  GtkDropDown *choosers[TAILOR_N_ROLES];
  GtkStringList *choices; /* “Automatic”, and then the label of each varied setting. */
  GPtrArray *names;       /* The names of those settings; NULL for the first. */

  TailorPage *page; /* (unowned) */
  gboolean is_updating;
};

G_DEFINE_FINAL_TYPE (TailorStudyLayoutBar, tailor_study_layout_bar, GTK_TYPE_BOX)

static const char *
get_setting (TailorRole role)
{
  return tailor_study_layout_settings.specs[role].name;
}

static void
list_factors (TailorStudyLayoutBar *self, const TailorStudyDesign *design)
{
  gtk_string_list_splice (self->choices, 1, self->names->len - 1, NULL);
  g_ptr_array_set_size (self->names, 1);
  for (const TailorFactor *factor = design->factors; factor < design->factors + design->n_factors;
       factor++)
    if (factor->n_levels > 1)
      {
        gtk_string_list_append (self->choices, _ (factor->spec->label));
        g_ptr_array_add (self->names, (gpointer) factor->spec->name);
      }
}

/* Laying out anew runs the study again with nothing left to do, so it must be finished. */
static void
update (TailorStudyLayoutBar *self)
{
  const TailorResult *result = tailor_page_get_result (self->page);
  const TailorStudy *study = tailor_result_get_study (result);
  TailorAnalysis *analysis = tailor_page_get_analysis (self->page);

  if (study == NULL)
    return;

  gtk_widget_set_sensitive (
      GTK_WIDGET (self),
      !result->partial && tailor_study_has_data (study, tailor_analysis_get_origin (analysis)));
  if (tailor_analysis_is_busy (analysis))
    return;

  self->is_updating = TRUE;
  list_factors (self, study->design);
  for (TailorRole role = 0; role < TAILOR_N_ROLES; role++)
    {
      const char *name = tailor_settings_get_text (study->design->settings, get_setting (role));
      guint place = self->names->len - 1;

      while (place > 0 && g_strcmp0 (self->names->pdata[place], name) != 0)
        place--;
      gtk_drop_down_set_selected (self->choosers[role], place);
    }
  gtk_widget_set_visible (GTK_WIDGET (self), self->names->len > 1);
  self->is_updating = FALSE;
}

/* A setting that gets a role gives up the one that it had. */
static void
chosen_cb (TailorStudyLayoutBar *self, GParamSpec *pspec, GtkDropDown *changed)
{
  const TailorResult *result;
  TailorRequest *request;

  if (self->is_updating || self->page == NULL)
    return;

  result = tailor_page_get_result (self->page);
  request =
      tailor_study_new_request (tailor_result_get_study (result)->design,
                                tailor_analysis_get_origin (tailor_page_get_analysis (self->page)));
  for (TailorRole role = 0; role < TAILOR_N_ROLES; role++)
    {
      const guint place = gtk_drop_down_get_selected (self->choosers[role]);
      const gboolean yields =
          self->choosers[role] != changed && place == gtk_drop_down_get_selected (changed);

      tailor_settings_put (request->settings, get_setting (role),
                           yields ? NULL : self->names->pdata[place]);
    }

  request->previous = tailor_result_ref (result);
  tailor_document_run_request (tailor_page_get_document (self->page), request);
}

static void
tailor_study_layout_bar_dispose (GObject *object)
{
  TailorStudyLayoutBar *self = TAILOR_STUDY_LAYOUT_BAR (object);

  self->page = NULL;
  g_clear_object (&self->choices);
  g_clear_pointer (&self->names, g_ptr_array_unref);

  G_OBJECT_CLASS (tailor_study_layout_bar_parent_class)->dispose (object);
}

static void
tailor_study_layout_bar_class_init (TailorStudyLayoutBarClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = tailor_study_layout_bar_dispose;
}

static void
add_chooser (TailorStudyLayoutBar *self, TailorRole role)
{
  const TailorSettingSpec *spec = &tailor_study_layout_settings.specs[role];
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 3);
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", _ (spec->label), "xalign", 0.0, NULL);
  GtkDropDown *chooser = g_object_new (GTK_TYPE_DROP_DOWN, "model", self->choices, "tooltip-text",
                                       _ (spec->help), "hexpand", TRUE, NULL);

  tailor_drop_down_shorten (chooser);
  gtk_widget_add_css_class (label, "caption");
  gtk_label_set_mnemonic_widget (GTK_LABEL (label), GTK_WIDGET (chooser));
  gtk_box_append (GTK_BOX (box), label);
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (chooser));
  gtk_box_append (GTK_BOX (self), box);
  g_signal_connect_swapped (chooser, "notify::selected", G_CALLBACK (chosen_cb), self);
  self->choosers[role] = chooser;
}

static void
tailor_study_layout_bar_init (TailorStudyLayoutBar *self)
{
  self->choices = gtk_string_list_new ((const char *const[]){ _ ("Automatic"), NULL });
  self->names = g_ptr_array_new ();
  g_ptr_array_add (self->names, NULL);

  g_object_set (self, "spacing", 6, "homogeneous", TRUE, "visible", FALSE, NULL);
  for (TailorRole role = 0; role < TAILOR_N_ROLES; role++)
    add_chooser (self, role);
}

void
tailor_study_layout_bar_set_page (TailorStudyLayoutBar *self, TailorPage *page)
{
  g_return_if_fail (TAILOR_IS_STUDY_LAYOUT_BAR (self) && self->page == NULL);

  self->page = page;
  g_signal_connect_object (page, "analysis-notify::result", G_CALLBACK (update), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (page, "analysis-notify::busy", G_CALLBACK (update), self,
                           G_CONNECT_SWAPPED);
}
