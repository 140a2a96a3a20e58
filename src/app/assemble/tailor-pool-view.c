#include "app/assemble/tailor-pool-view.h"

#include <glib/gi18n.h>

#include "app/widgets/tailor-row-list.h"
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
  TailorRowList *list;

  TailorAnalysis *analysis; /* (nullable) (unowned) */
  TailorDataset *source;    /* (nullable) */
  TailorItemPool pool;      /* Of the source. */
  guint64 *forms;           /* By item: a bit for each form that has it. */
  gboolean *pinned;
  gboolean *barred;
  GArray *shown; /* Of guint32: the items that the search and the filter let through. */
};

G_DEFINE_FINAL_TYPE (TailorPoolView, tailor_pool_view, ADW_TYPE_BIN)

static gpointer
get_part (GtkWidget *row, Part part)
{
  GtkWidget *child = gtk_widget_get_first_child (row);

  while (part-- > 0)
    child = gtk_widget_get_next_sibling (child);

  return child;
}

static char *
describe_attributes (TailorPoolView *self, gsize item)
{
  const TailorAttributes *attributes = self->pool.attributes;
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
toggled_cb (TailorPoolView *self, GtkWidget *button)
{
  const gsize item =
      g_array_index (self->shown, guint32, tailor_row_list_get_place (self->list, button));
  const gboolean pins = button == get_part (gtk_widget_get_parent (button), PIN);
  const gboolean active = gtk_toggle_button_get_active (GTK_TOGGLE_BUTTON (button));

  if (active != (pins ? self->pinned : self->barred)[item])
    tailor_assemble_analysis_list_item (self->analysis, pins ? "pin" : "bar", item, active);
}

static void
add_button (TailorPoolView *self,
            GtkBox *row,
            const char *name,
            const char *icon,
            const char *tooltip)
{
  GtkWidget *button = g_object_new (GTK_TYPE_TOGGLE_BUTTON, "name", name, "icon-name", icon,
                                    "tooltip-text", tooltip, "has-frame", FALSE, NULL);

  gtk_widget_add_css_class (button, name);
  g_signal_connect_swapped (button, "toggled", G_CALLBACK (toggled_cb), self);
  gtk_box_append (row, button);
}

static GtkWidget *
make_row (gpointer self)
{
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6));

  add_button (self, box, "pin", "view-pin-symbolic", _ ("Pin: every form has it"));
  add_button (self, box, "bar", "action-unavailable-symbolic", _ ("Bar: no form has it"));
  gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "width-chars", 10, "ellipsize",
                                     PANGO_ELLIPSIZE_MIDDLE, "margin-start", 6, NULL));
  gtk_box_append (box,
                  g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "width-chars", 12, "css-classes",
                                (const char *[]){ "accent", "caption-heading", NULL }, NULL));
  gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE, "ellipsize",
                                     PANGO_ELLIPSIZE_END, "max-width-chars", 1, "css-classes",
                                     (const char *[]){ "dim-label", "caption", NULL }, NULL));

  return GTK_WIDGET (box);
}

static void
fill_row (gpointer owner, GtkWidget *row, gsize place)
{
  TailorPoolView *self = owner;
  const gsize item = g_array_index (self->shown, guint32, place);
  const char *name = tailor_labels_get (self->pool.labels, item);
  g_autofree char *forms = describe_forms (self, item);
  g_autofree char *details = describe_attributes (self, item);
  g_autofree char *line = tailor_name_abridge (details, 200);
  g_autofree char *pin = g_strdup_printf (_ ("Pin %s"), name);
  g_autofree char *bar = g_strdup_printf (_ ("Bar %s"), name);

  gtk_label_set_text (get_part (row, NAME), name);
  gtk_label_set_text (get_part (row, FORMS), forms);
  gtk_label_set_text (get_part (row, DETAILS), line);
  tailor_widget_set_css_class (get_part (row, NAME), "dim-label", self->forms[item] == 0);
  gtk_toggle_button_set_active (get_part (row, PIN), self->pinned[item]);
  gtk_toggle_button_set_active (get_part (row, BAR), self->barred[item]);
  gtk_accessible_update_property (get_part (row, PIN), GTK_ACCESSIBLE_PROPERTY_LABEL, pin, -1);
  gtk_accessible_update_property (get_part (row, BAR), GTK_ACCESSIBLE_PROPERTY_LABEL, bar, -1);
}

/* A barred item counts as chosen here, or its row would vanish at the click. */
static gboolean
matches (TailorPoolView *self, gsize item)
{
  const char *words = gtk_editable_get_text (self->search);
  g_autofree char *details = NULL;

  if (gtk_toggle_button_get_active (self->chosen_only) && self->forms[item] == 0
      && !self->barred[item])
    return FALSE;
  if (*words == '\0' || strcasestr (tailor_labels_get (self->pool.labels, item), words) != NULL)
    return TRUE;

  details = describe_attributes (self, item);

  return strcasestr (details, words) != NULL;
}

static void
refilter (TailorPoolView *self)
{
  const gsize n_items =
      self->pool.labels != NULL ? tailor_labels_get_length (self->pool.labels) : 0;

  g_array_set_size (self->shown, 0);
  for (guint32 item = 0; item < n_items; item++)
    if (matches (self, item))
      g_array_append_val (self->shown, item);
  tailor_row_list_show (self->list, self->shown->len);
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
  g_array_unref (self->shown);

  G_OBJECT_CLASS (tailor_pool_view_parent_class)->finalize (object);
}

static void
tailor_pool_view_class_init (TailorPoolViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = tailor_pool_view_finalize;

  gtk_widget_class_set_css_name (widget_class, "pool");
  g_type_ensure (TAILOR_TYPE_ROW_LIST);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               TAILOR_RESOURCE_PATH "/tailor-pool-view.ui");
  gtk_widget_class_bind_template_child (widget_class, TailorPoolView, search);
  gtk_widget_class_bind_template_child (widget_class, TailorPoolView, chosen_only);
  gtk_widget_class_bind_template_child (widget_class, TailorPoolView, list);
  gtk_widget_class_bind_template_callback (widget_class, refilter);
}

static void
tailor_pool_view_init (TailorPoolView *self)
{
  static const TailorRowKind rows = { 10, make_row, fill_row };

  self->shown = g_array_new (FALSE, FALSE, sizeof (guint32));
  gtk_widget_init_template (GTK_WIDGET (self));
  tailor_row_list_set_kind (self->list, &rows, self);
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

void
tailor_pool_view_sync (TailorPoolView *self, TailorAnalysis *analysis)
{
  self->analysis = analysis;
  tailor_set_dataset (&self->source, tailor_assemble_analysis_get_source (analysis));
  self->pool = tailor_assemble_analysis_get_pool (analysis);
  mark_items (self, self->pool.labels != NULL ? tailor_labels_get_length (self->pool.labels) : 0);
  refilter (self);
}
