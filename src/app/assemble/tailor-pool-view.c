#include "app/assemble/tailor-pool-view.h"

#include <glib/gi18n.h>

#include "app/widgets/tailor-style.h"
#include "core/tailor-bits.h"
#include "core/tailor-names.h"

/* A row shows so many attributes. */
#define MAX_ATTRIBUTES 4

/* The children of a row, in order. */
typedef enum
{
  PIN,
  BAR,
  NAME,
  FORMS,
  DETAILS,
} Part;

struct _TailorPoolView
{
  AdwBin parent_instance;

  GtkEditable *search;
  GtkToggleButton *chosen_only;
  GtkStringList *names;
  GtkFilterListModel *shown;

  TailorAnalysis *analysis; /* (nullable) (unowned) */
  TailorDataset *source;    /* (nullable) */
  guint64 *forms;           /* By item: a bit for each form that has it. */
  gboolean *pinned;
  gboolean *barred;
  GPtrArray *bound; /* Of GtkListItem (unowned): those that show an item now. */
};

G_DEFINE_FINAL_TYPE (TailorPoolView, tailor_pool_view, ADW_TYPE_BIN)

static gsize
get_item (gpointer name)
{
  return GPOINTER_TO_SIZE (g_object_get_data (name, "item"));
}

static gpointer
get_part (GtkListItem *row, Part part)
{
  GtkWidget *child = gtk_widget_get_first_child (gtk_list_item_get_child (row));

  while (part-- > 0)
    child = gtk_widget_get_next_sibling (child);

  return child;
}

static char *
describe_attributes (TailorPoolView *self, gsize item)
{
  const TailorAttributes *attributes =
      tailor_assemble_analysis_get_pool (self->analysis).attributes;
  GString *text = g_string_new (NULL);

  for (gsize c = 0; c < MIN (tailor_attributes_get_n_columns (attributes), MAX_ATTRIBUTES); c++)
    if (*tailor_attributes_get (attributes, item, c) != '\0')
      g_string_append_printf (text, "%s%s %s", text->len > 0 ? " · " : "",
                              tailor_attributes_get_name (attributes, c),
                              tailor_attributes_get (attributes, item, c));

  return g_string_free (text, FALSE);
}

static char *
describe_forms (TailorPoolView *self, gsize item)
{
  guint64 forms = self->forms[item];
  const guint n = tailor_bits_count_word (forms);

  if (n > 1)
    return g_strdup_printf (ngettext ("In %u form", "In %u forms", n), n);

  return n == 1 ? g_strdup_printf (_ ("Form %zu"), (gsize) tailor_bits_pop (&forms) + 1)
                : g_strdup ("");
}

static void
show_state (TailorPoolView *self, GtkListItem *row)
{
  const gsize item = get_item (gtk_list_item_get_item (row));
  g_autofree char *forms = describe_forms (self, item);

  gtk_label_set_text (get_part (row, FORMS), forms);
  tailor_widget_set_css_class (get_part (row, NAME), "dim-label", self->forms[item] == 0);
  gtk_toggle_button_set_active (get_part (row, PIN), self->pinned[item]);
  gtk_toggle_button_set_active (get_part (row, BAR), self->barred[item]);
}

static void
toggled_cb (GtkListItem *row, GtkToggleButton *button)
{
  TailorPoolView *self = g_object_get_data (G_OBJECT (row), "view");
  const gsize item = get_item (gtk_list_item_get_item (row));
  const gboolean pins = button == get_part (row, PIN);
  const gboolean active = gtk_toggle_button_get_active (button);

  if (active != (pins ? self->pinned : self->barred)[item])
    tailor_assemble_analysis_list_item (self->analysis, pins ? "pin" : "bar", item, active);
}

static void
add_button (GtkListItem *row, const char *name, const char *icon, const char *tooltip)
{
  GtkWidget *button = g_object_new (GTK_TYPE_TOGGLE_BUTTON, "name", name, "icon-name", icon,
                                    "tooltip-text", tooltip, "has-frame", FALSE, NULL);

  gtk_widget_add_css_class (button, name);
  g_signal_connect_swapped (button, "toggled", G_CALLBACK (toggled_cb), row);
  gtk_box_append (GTK_BOX (gtk_list_item_get_child (row)), button);
}

static void
setup_cb (TailorPoolView *self, GtkListItem *row)
{
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6));

  gtk_list_item_set_child (row, GTK_WIDGET (box));
  gtk_list_item_set_activatable (row, FALSE);
  g_object_set_data (G_OBJECT (row), "view", self);
  add_button (row, "pin", "view-pin-symbolic", _ ("Pin: every form has it"));
  add_button (row, "bar", "action-unavailable-symbolic", _ ("Bar: no form has it"));
  gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "width-chars", 10, "ellipsize",
                                     PANGO_ELLIPSIZE_MIDDLE, "margin-start", 6, NULL));
  gtk_box_append (box,
                  g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "width-chars", 12, "css-classes",
                                (const char *[]){ "accent", "caption-heading", NULL }, NULL));
  gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE, "ellipsize",
                                     PANGO_ELLIPSIZE_END, "max-width-chars", 1, "css-classes",
                                     (const char *[]){ "dim-label", "caption", NULL }, NULL));
}

static void
bind_cb (TailorPoolView *self, GtkListItem *row)
{
  const char *name = gtk_string_object_get_string (gtk_list_item_get_item (row));
  g_autofree char *details = describe_attributes (self, get_item (gtk_list_item_get_item (row)));
  g_autofree char *line = tailor_name_abridge (details, 200);
  g_autofree char *pin = g_strdup_printf (_ ("Pin %s"), name);
  g_autofree char *bar = g_strdup_printf (_ ("Bar %s"), name);

  gtk_label_set_text (get_part (row, NAME), name);
  gtk_label_set_text (get_part (row, DETAILS), line);
  gtk_accessible_update_property (get_part (row, PIN), GTK_ACCESSIBLE_PROPERTY_LABEL, pin, -1);
  gtk_accessible_update_property (get_part (row, BAR), GTK_ACCESSIBLE_PROPERTY_LABEL, bar, -1);
  g_ptr_array_add (self->bound, row);
  show_state (self, row);
}

static void
unbind_cb (TailorPoolView *self, GtkListItem *row)
{
  g_ptr_array_remove_fast (self->bound, row);
}

/* A barred item counts as chosen here, or its row would vanish at the click. */
static gboolean
matches (gpointer name, gpointer user_data)
{
  TailorPoolView *self = user_data;
  const char *words = gtk_editable_get_text (self->search);
  const gsize item = get_item (name);
  g_autofree char *details = NULL;

  if (gtk_toggle_button_get_active (self->chosen_only) && self->forms[item] == 0
      && !self->barred[item])
    return FALSE;
  if (*words == '\0' || strcasestr (gtk_string_object_get_string (name), words) != NULL)
    return TRUE;

  details = describe_attributes (self, item);

  return strcasestr (details, words) != NULL;
}

static void
refilter (TailorPoolView *self)
{
  gtk_filter_changed (gtk_filter_list_model_get_filter (self->shown), GTK_FILTER_CHANGE_DIFFERENT);
}

static void
tailor_pool_view_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), TAILOR_TYPE_POOL_VIEW);

  G_OBJECT_CLASS (tailor_pool_view_parent_class)->dispose (object);
}

static void
clear_marks (TailorPoolView *self)
{
  g_free (self->forms);
  g_free (self->pinned);
  g_free (self->barred);
}

static void
tailor_pool_view_finalize (GObject *object)
{
  TailorPoolView *self = TAILOR_POOL_VIEW (object);

  tailor_set_dataset (&self->source, NULL);
  clear_marks (self);
  g_ptr_array_unref (self->bound);

  G_OBJECT_CLASS (tailor_pool_view_parent_class)->finalize (object);
}

static void
tailor_pool_view_class_init (TailorPoolViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tailor_pool_view_dispose;
  G_OBJECT_CLASS (klass)->finalize = tailor_pool_view_finalize;

  gtk_widget_class_set_css_name (widget_class, "pool");
  gtk_widget_class_set_template_from_resource (widget_class,
                                               TAILOR_RESOURCE_PATH "/tailor-pool-view.ui");
  gtk_widget_class_bind_template_child (widget_class, TailorPoolView, search);
  gtk_widget_class_bind_template_child (widget_class, TailorPoolView, chosen_only);
  gtk_widget_class_bind_template_child (widget_class, TailorPoolView, names);
  gtk_widget_class_bind_template_child (widget_class, TailorPoolView, shown);
  gtk_widget_class_bind_template_callback (widget_class, setup_cb);
  gtk_widget_class_bind_template_callback (widget_class, bind_cb);
  gtk_widget_class_bind_template_callback (widget_class, unbind_cb);
  gtk_widget_class_bind_template_callback (widget_class, refilter);
}

static void
tailor_pool_view_init (TailorPoolView *self)
{
  g_autoptr (GtkFilter) filter = GTK_FILTER (gtk_custom_filter_new (matches, self, NULL));

  self->bound = g_ptr_array_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_filter_list_model_set_filter (self->shown, filter);
}

static void
mark_items (TailorPoolView *self, gsize n_items)
{
  clear_marks (self);
  self->pinned = tailor_assemble_analysis_mark_listed (self->analysis, "pin");
  self->barred = tailor_assemble_analysis_mark_listed (self->analysis, "bar");
  self->forms = g_new0 (guint64, n_items);
  for (gsize f = 0; f < MIN (tailor_assemble_analysis_count_forms (self->analysis), 64); f++)
    {
      g_autofree gboolean *given = tailor_assemble_analysis_mark_form (self->analysis, f);

      for (gsize j = 0; j < n_items; j++)
        if (given[j])
          tailor_bits_set (&self->forms[j], f);
    }
}

static void
list_items (TailorPoolView *self, const TailorLabels *labels, gsize n_items)
{
  gtk_string_list_splice (self->names, 0, g_list_model_get_n_items (G_LIST_MODEL (self->names)),
                          NULL);
  for (gsize j = 0; j < n_items; j++)
    {
      g_autoptr (GObject) name = NULL;

      gtk_string_list_append (self->names, tailor_labels_get (labels, j));
      name = g_list_model_get_item (G_LIST_MODEL (self->names), j);
      g_object_set_data (name, "item", GSIZE_TO_POINTER (j));
    }
}

void
tailor_pool_view_sync (TailorPoolView *self, TailorAnalysis *analysis)
{
  const TailorLabels *labels = tailor_assemble_analysis_get_pool (analysis).labels;
  const gsize n_items = labels != NULL ? tailor_labels_get_length (labels) : 0;
  const gboolean is_new =
      tailor_set_dataset (&self->source, tailor_assemble_analysis_get_source (analysis));

  self->analysis = analysis;
  if (is_new)
    gtk_filter_list_model_set_model (self->shown, NULL);
  mark_items (self, n_items);
  if (is_new)
    {
      list_items (self, labels, n_items);
      gtk_filter_list_model_set_model (self->shown, G_LIST_MODEL (self->names));
    }
  else if (gtk_toggle_button_get_active (self->chosen_only))
    refilter (self);

  for (guint i = 0; i < self->bound->len; i++)
    show_state (self, self->bound->pdata[i]);
}
