#include "app/groups/tailor-group-chooser.h"

#include <glib/gi18n.h>

#include "commands/dif/tailor-dif-report.h"

struct _TailorGroupChooser
{
  AdwPreferencesGroup parent_instance;

  AdwComboRow *variable;
  AdwComboRow *reference;
  AdwComboRow *focal; /* Its first entry stands for all other groups. */

  TailorAnalysis *analysis;
  gboolean updating;
};

G_DEFINE_FINAL_TYPE (TailorGroupChooser, tailor_group_chooser, ADW_TYPE_PREFERENCES_GROUP)

/* Returns: (transfer none) (nullable) */
static const char *
get_text_value (const TailorResult *result, const char *key)
{
  const gssize column = tailor_table_find_column (result->values, key);

  return column >= 0 ? tailor_table_get_text (result->values, 0, column) : NULL;
}

/* Lists the @names, and selects @chosen (nullable), or else the first. */
static void
fill_row (AdwComboRow *row, const GPtrArray *names, const char *chosen)
{
  GtkStringList *list = GTK_STRING_LIST (adw_combo_row_get_model (row));
  guint selected = 0;

  gtk_string_list_splice (list, 0, g_list_model_get_n_items (G_LIST_MODEL (list)), NULL);
  for (guint i = 0; i < names->len; i++)
    {
      gtk_string_list_append (list, names->pdata[i]);
      selected = g_strcmp0 (names->pdata[i], chosen) == 0 ? i : selected;
    }
  adw_combo_row_set_selected (row, selected);
}

static void
fill_variables (TailorGroupChooser *self, const TailorAnswers *answers, const char *chosen)
{
  g_auto (GStrv) variables = tailor_person_groups_list_variables (answers);
  g_autoptr (GPtrArray) names = g_ptr_array_new ();

  for (gsize i = 0; variables[i] != NULL; i++)
    g_ptr_array_add (names, variables[i]);
  if (!g_strv_contains ((const char *const *) variables, chosen))
    g_ptr_array_add (names, (char *) chosen);
  fill_row (self->variable, names, chosen);
}

static void
fill_groups (TailorGroupChooser *self, const TailorResult *result)
{
  const TailorTable *groups = tailor_result_find_table (result, TAILOR_DIF_GROUP_TABLE);
  const char *reference = get_text_value (result, "reference");
  g_autoptr (GPtrArray) all = g_ptr_array_new ();
  g_autoptr (GPtrArray) others = g_ptr_array_new ();

  g_ptr_array_add (others, _ ("All others"));
  for (gsize g = 0; g < tailor_table_get_n_rows (groups); g++)
    {
      g_ptr_array_add (all, (char *) tailor_table_get_text (groups, g, 0));
      if (g_strcmp0 (all->pdata[g], reference) != 0)
        g_ptr_array_add (others, all->pdata[g]);
    }
  fill_row (self->reference, all, reference);
  fill_row (self->focal, others, get_text_value (result, "focal"));
  gtk_widget_set_visible (GTK_WIDGET (self->focal), all->len > 2);
}

static void
result_changed_cb (TailorGroupChooser *self)
{
  const TailorResult *result = tailor_analysis_get_result (self->analysis);
  const TailorRequest *origin = tailor_analysis_get_origin (self->analysis);
  const TailorDataset *dataset = origin != NULL ? tailor_request_get_input (origin, 0) : NULL;
  const gboolean has_choices = result != NULL && dataset != NULL
                               && get_text_value (result, "variable") != NULL
                               && tailor_result_find_table (result, TAILOR_DIF_GROUP_TABLE) != NULL;

  gtk_widget_set_visible (GTK_WIDGET (self), has_choices);
  if (!has_choices)
    return;

  self->updating = TRUE;
  fill_variables (self, dataset->answers, get_text_value (result, "variable"));
  fill_groups (self, result);
  self->updating = FALSE;
}

static const char *
get_selected (AdwComboRow *row)
{
  return gtk_string_object_get_string (adw_combo_row_get_selected_item (row));
}

/* A choice undoes those below it, which may not suit it. */
static void
row_changed_cb (AdwComboRow *row, GParamSpec *pspec, TailorGroupChooser *self)
{
  TailorSettings *settings;

  if (self->updating || adw_combo_row_get_selected_item (row) == NULL)
    return;

  settings = tailor_analysis_get_settings (self->analysis);
  tailor_settings_put (settings, "group-column", get_selected (self->variable));
  tailor_settings_put (settings, "reference",
                       row != self->variable ? get_selected (self->reference) : NULL);
  tailor_settings_put (
      settings, "focal",
      row == self->focal && adw_combo_row_get_selected (row) > 0 ? get_selected (row) : NULL);
  tailor_analysis_settings_changed (self->analysis);
}

static AdwComboRow *
add_row (TailorGroupChooser *self, const char *name, const char *title)
{
  g_autoptr (GtkStringList) list = gtk_string_list_new (NULL);
  AdwComboRow *row =
      g_object_new (ADW_TYPE_COMBO_ROW, "name", name, "title", title, "model", list, NULL);

  g_signal_connect (row, "notify::selected", G_CALLBACK (row_changed_cb), self);
  adw_preferences_group_add (ADW_PREFERENCES_GROUP (self), GTK_WIDGET (row));

  return row;
}

static void
tailor_group_chooser_dispose (GObject *object)
{
  TailorGroupChooser *self = TAILOR_GROUP_CHOOSER (object);

  self->updating = TRUE;
  G_OBJECT_CLASS (tailor_group_chooser_parent_class)->dispose (object);

  g_clear_object (&self->analysis);
}

static void
tailor_group_chooser_class_init (TailorGroupChooserClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = tailor_group_chooser_dispose;
}

static void
tailor_group_chooser_init (TailorGroupChooser *self)
{
  adw_preferences_group_set_title (ADW_PREFERENCES_GROUP (self), _ ("Groups"));
  self->variable = add_row (self, "group-column", _ ("Variable"));
  self->reference = add_row (self, "reference", _ ("Reference group"));
  self->focal = add_row (self, "focal", _ ("Focal group"));
}

GtkWidget *
tailor_group_chooser_new (TailorAnalysis *analysis)
{
  TailorGroupChooser *self = g_object_new (TAILOR_TYPE_GROUP_CHOOSER, NULL);

  self->analysis = g_object_ref (analysis);
  g_signal_connect_object (analysis, "notify::result", G_CALLBACK (result_changed_cb), self,
                           G_CONNECT_SWAPPED);
  result_changed_cb (self);

  return GTK_WIDGET (self);
}
