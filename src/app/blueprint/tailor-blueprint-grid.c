#include "app/blueprint/tailor-blueprint-grid.h"

#include <glib/gi18n.h>

#include "app/widgets/tailor-style.h"
#include "io/tailor-number.h"

typedef enum
{
  RULE,
  LEAST,
  MOST,
  IN_POOL,
  IN_FORMS,
  REMOVE,
} Column;

/* The first row of the grid has the headings. */
struct _TailorBlueprintGrid
{
  GtkGrid parent_instance;

  GtkWidget *forms_heading;
  guint n_rows;
  gboolean updating;
};

static guint limit_changed_signal;

G_DEFINE_FINAL_TYPE (TailorBlueprintGrid, tailor_blueprint_grid, GTK_TYPE_GRID)

static gpointer
get_cell (TailorBlueprintGrid *self, guint row, Column column)
{
  return gtk_grid_get_child_at (GTK_GRID (self), column, row + 1);
}

/* An empty entry has no limit, and one that holds no number gives NAN. */
static double
read_limit (GtkEditable *entry, Column column)
{
  g_autofree char *text = g_strstrip (g_strdup (gtk_editable_get_text (entry)));

  if (*text == '\0')
    return column == LEAST ? -INFINITY : INFINITY;

  return tailor_number_parse (text);
}

static void
limit_changed_cb (TailorBlueprintGrid *self, GtkEditable *entry)
{
  int column, row;
  double limit;

  gtk_grid_query_child (GTK_GRID (self), GTK_WIDGET (entry), &column, &row, NULL, NULL);
  limit = read_limit (entry, column);
  tailor_widget_set_css_class (GTK_WIDGET (entry), "error", isnan (limit));
  if (!self->updating && !isnan (limit))
    g_signal_emit (self, limit_changed_signal, 0, row - 1, column == LEAST, limit);
}

static void
add_row (TailorBlueprintGrid *self, gboolean is_narrow)
{
  const guint row = self->n_rows++;
  GtkWidget *remove = g_object_new (GTK_TYPE_BUTTON, "icon-name", "user-trash-symbolic", "hexpand",
                                    !is_narrow, "halign", GTK_ALIGN_END, "tooltip-text",
                                    _ ("Remove Rule"), "has-frame", FALSE, NULL);
  GtkWidget *subject = g_object_new (
      GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "width-chars",
      is_narrow ? 6 : 16, "max-width-chars", is_narrow ? 6 : 30, "hexpand", is_narrow, "wrap",
      is_narrow, "wrap-mode", PANGO_WRAP_WORD_CHAR, "lines", is_narrow ? 3 : -1, NULL);

  gtk_grid_attach (GTK_GRID (self), subject, RULE, row + 1, 1, 1);
  for (Column column = LEAST; column <= MOST; column++)
    {
      GtkWidget *entry =
          g_object_new (GTK_TYPE_ENTRY, "name", column == LEAST ? "least" : "most", "width-chars",
                        is_narrow ? 4 : 5, "max-width-chars", is_narrow ? 4 : 5, "xalign", 1.0,
                        "placeholder-text", "–", NULL);

      gtk_grid_attach (GTK_GRID (self), entry, column, row + 1, 1, 1);
      g_signal_connect_swapped (entry, "changed", G_CALLBACK (limit_changed_cb), self);
    }
  for (Column column = IN_POOL; column <= IN_FORMS; column++)
    gtk_grid_attach (GTK_GRID (self),
                     g_object_new (GTK_TYPE_LABEL, "xalign", 1.0, "css-classes",
                                   (const char *[]){ "numeric", NULL }, NULL),
                     column, row + 1, 1, 1);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (remove), "u", row);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (remove), "blueprint.remove");
  gtk_grid_attach (GTK_GRID (self), remove, REMOVE, row + 1, 1, 1);
}

/* What the user is typing stays as it is spelled. */
static void
show_limit (TailorBlueprintGrid *self, guint row, Column column, double limit, const char *rule)
{
  GtkEditable *entry = get_cell (self, row, column);
  g_autofree char *label =
      g_strdup_printf ("%s, %s", rule, column == LEAST ? _ ("At least") : _ ("At most"));
  g_autofree char *text = isfinite (limit) ? g_strdup_printf ("%.10g", limit) : g_strdup ("");
  const gboolean is_typing = gtk_widget_get_focus_child (GTK_WIDGET (entry)) != NULL;

  gtk_accessible_update_property (GTK_ACCESSIBLE (entry), GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
  if (read_limit (entry, column) != limit && !(is_typing && isnan (read_limit (entry, column))))
    gtk_editable_set_text (entry, text);
}

/* Returns: (transfer full): the total of @rule in the @forms, which are marks by item, as one
 * number or a range. */
static char *
describe_totals (const TailorRule *rule, const GPtrArray *forms)
{
  double lowest = INFINITY, highest = -INFINITY;

  for (guint f = 0; f < forms->len; f++)
    {
      lowest = fmin (lowest, tailor_rule_total (rule, forms->pdata[f]));
      highest = fmax (highest, tailor_rule_total (rule, forms->pdata[f]));
    }
  if (lowest < highest)
    return g_strdup_printf ("%g–%g", lowest, highest);

  return forms->len > 0 ? g_strdup_printf ("%g", lowest) : g_strdup ("");
}

static void
show_row (TailorBlueprintGrid *self,
          guint index,
          const TailorBlueprintRow *row,
          const TailorItemPool *pool,
          const GPtrArray *forms)
{
  g_autoptr (TailorBlueprint) alone = tailor_blueprint_new ();
  g_autoptr (TailorRules) rules = tailor_rules_new (tailor_labels_get_length (pool->labels));
  g_autoptr (GPtrArray) notes = tailor_notes_new ();
  g_autofree char *written = g_strdup_printf ("%s = %s", row->attribute, row->value);
  g_autofree char *in_pool = NULL;
  g_autofree char *in_forms = NULL;
  const TailorRule *rule = NULL;
  const char *subject = written;

  /* With these limits, any row that names something gives exactly one rule. */
  tailor_blueprint_add_row (alone, row->attribute, row->value, 1, INFINITY);
  if (tailor_blueprint_apply (alone, pool, rules, notes, NULL))
    {
      rule = tailor_rules_get (rules, 0);
      subject = rule->subject;
      in_pool = g_strdup_printf ("%g", tailor_rule_total (rule, NULL));
      in_forms = forms != NULL ? describe_totals (rule, forms) : NULL;
    }

  gtk_label_set_text (get_cell (self, index, RULE), subject);
  tailor_widget_set_hint (get_cell (self, index, RULE), subject);
  show_limit (self, index, LEAST, row->least, subject);
  show_limit (self, index, MOST, row->most, subject);
  gtk_label_set_text (get_cell (self, index, IN_POOL), rule != NULL ? in_pool : "?");
  tailor_widget_set_css_class (get_cell (self, index, IN_POOL), "error",
                               rule == NULL || tailor_rule_total (rule, NULL) < row->least);
  gtk_label_set_text (get_cell (self, index, IN_FORMS), in_forms != NULL ? in_forms : "");
  gtk_widget_set_visible (get_cell (self, index, IN_FORMS), forms != NULL);
}

void
tailor_blueprint_grid_show (TailorBlueprintGrid *self,
                            const TailorBlueprint *blueprint,
                            const TailorItemPool *pool,
                            const GPtrArray *forms)
{
  const guint n_rows =
      pool->labels != NULL ? MIN (blueprint->rows->len, TAILOR_BLUEPRINT_GRID_MAX_ROWS) : 0;

  self->updating = TRUE;
  while (self->n_rows > n_rows)
    gtk_grid_remove_row (GTK_GRID (self), self->n_rows--);
  while (self->n_rows < n_rows)
    add_row (self, forms == NULL);
  for (guint row = 0; row < n_rows; row++)
    show_row (self, row, &g_array_index (blueprint->rows, TailorBlueprintRow, row), pool, forms);
  self->updating = FALSE;

  gtk_grid_set_column_spacing (GTK_GRID (self), forms != NULL ? 18 : 4);
  tailor_widget_set_css_class (GTK_WIDGET (self), "narrow", forms == NULL);
  gtk_widget_set_visible (self->forms_heading, forms != NULL);
  gtk_widget_set_visible (GTK_WIDGET (self), n_rows > 0);
}

static void
tailor_blueprint_grid_class_init (TailorBlueprintGridClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  limit_changed_signal =
      g_signal_new ("limit-changed", TAILOR_TYPE_BLUEPRINT_GRID, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                    NULL, G_TYPE_NONE, 3, G_TYPE_UINT, G_TYPE_BOOLEAN, G_TYPE_DOUBLE);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               TAILOR_RESOURCE_PATH "/tailor-blueprint-grid.ui");
}

static void
tailor_blueprint_grid_init (TailorBlueprintGrid *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->forms_heading = gtk_grid_get_child_at (GTK_GRID (self), IN_FORMS, 0);
}
