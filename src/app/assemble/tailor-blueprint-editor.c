#include "app/assemble/tailor-blueprint-editor.h"

#include <glib/gi18n.h>

#include "app/widgets/tailor-files.h"
#include "app/widgets/tailor-style.h"
#include "core/tailor-names.h"
#include "io/recognise/tailor-blueprint-file.h"
#include "io/tailor-number.h"

/* A numeric attribute with more values than this is added up rather than counted. */
#define MOST_COUNTED_NUMBERS 12
/* Further rules hold, and have no row. */
#define MAX_ROWS 300

typedef enum
{
  RULE,
  LEAST,
  MOST,
  IN_POOL,
  IN_FORMS,
  REMOVE,
} Column;

struct _TailorBlueprintEditor
{
  AdwBin parent_instance;

  GtkGrid *grid; /* Its first row has the headings. */
  GtkLabel *hint;
  GtkWidget *add_button;
  GMenu *attributes;

  TailorAnalysis *analysis; /* (nullable) (unowned) */
  TailorDataset *source;    /* (nullable) */
  guint n_rows;
  gboolean updating;
};

G_DEFINE_FINAL_TYPE (TailorBlueprintEditor, tailor_blueprint_editor, ADW_TYPE_BIN)

static gpointer
get_cell (TailorBlueprintEditor *self, guint row, Column column)
{
  return gtk_grid_get_child_at (self->grid, column, row + 1);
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
limit_changed_cb (TailorBlueprintEditor *self, GtkEditable *entry)
{
  g_autoptr (TailorBlueprint) blueprint = NULL;
  TailorBlueprintRow *rule;
  int column, row;
  double limit;

  gtk_grid_query_child (self->grid, GTK_WIDGET (entry), &column, &row, NULL, NULL);
  limit = read_limit (entry, column);
  tailor_widget_set_css_class (GTK_WIDGET (entry), "error", isnan (limit));
  if (self->updating || isnan (limit))
    return;

  blueprint = tailor_assemble_analysis_dup_blueprint (self->analysis);
  rule = &g_array_index (blueprint->rows, TailorBlueprintRow, row - 1);
  *(column == LEAST ? &rule->least : &rule->most) = limit;
  tailor_assemble_analysis_set_blueprint (self->analysis, blueprint);
}

static void
add_row (TailorBlueprintEditor *self)
{
  const guint row = self->n_rows++;
  GtkWidget *remove =
      g_object_new (GTK_TYPE_BUTTON, "icon-name", "user-trash-symbolic", "hexpand", TRUE, "halign",
                    GTK_ALIGN_END, "tooltip-text", _ ("Remove Rule"), "has-frame", FALSE, NULL);

  gtk_grid_attach (self->grid,
                   g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_MIDDLE,
                                 "width-chars", 16, "max-width-chars", 30, NULL),
                   RULE, row + 1, 1, 1);
  for (Column column = LEAST; column <= MOST; column++)
    {
      GtkWidget *entry =
          g_object_new (GTK_TYPE_ENTRY, "name", column == LEAST ? "least" : "most", "width-chars",
                        5, "max-width-chars", 5, "xalign", 1.0, "placeholder-text", "–", NULL);

      gtk_grid_attach (self->grid, entry, column, row + 1, 1, 1);
      g_signal_connect_swapped (entry, "changed", G_CALLBACK (limit_changed_cb), self);
    }
  for (Column column = IN_POOL; column <= IN_FORMS; column++)
    gtk_grid_attach (self->grid,
                     g_object_new (GTK_TYPE_LABEL, "xalign", 1.0, "css-classes",
                                   (const char *[]){ "numeric", NULL }, NULL),
                     column, row + 1, 1, 1);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (remove), "u", row);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (remove), "blueprint.remove");
  gtk_grid_attach (self->grid, remove, REMOVE, row + 1, 1, 1);
}

/* What the user is typing stays as it is spelled. */
static void
show_limit (TailorBlueprintEditor *self, guint row, Column column, double limit, const char *rule)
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
show_row (TailorBlueprintEditor *self,
          guint index,
          const TailorBlueprintRow *row,
          const GPtrArray *forms)
{
  const TailorItemPool pool = tailor_assemble_analysis_get_pool (self->analysis);
  g_autoptr (TailorBlueprint) alone = tailor_blueprint_new ();
  g_autoptr (TailorRules) rules = tailor_rules_new (tailor_labels_get_length (pool.labels));
  g_autoptr (GPtrArray) notes = tailor_notes_new ();
  g_autofree char *written = g_strdup_printf ("%s = %s", row->attribute, row->value);
  g_autofree char *in_pool = NULL;
  g_autofree char *in_forms = NULL;
  const TailorRule *rule = NULL;
  const char *subject = written;

  /* With these limits, any row that names something gives exactly one rule. */
  tailor_blueprint_add_row (alone, row->attribute, row->value, 1, INFINITY);
  if (tailor_blueprint_apply (alone, &pool, rules, notes, NULL))
    {
      rule = tailor_rules_get (rules, 0);
      subject = rule->subject;
      in_pool = g_strdup_printf ("%g", tailor_rule_total (rule, NULL));
      in_forms = describe_totals (rule, forms);
    }

  gtk_label_set_text (get_cell (self, index, RULE), subject);
  show_limit (self, index, LEAST, row->least, subject);
  show_limit (self, index, MOST, row->most, subject);
  gtk_label_set_text (get_cell (self, index, IN_POOL), rule != NULL ? in_pool : "?");
  tailor_widget_set_css_class (get_cell (self, index, IN_POOL), "error",
                               rule == NULL || tailor_rule_total (rule, NULL) < row->least);
  gtk_label_set_text (get_cell (self, index, IN_FORMS), rule != NULL ? in_forms : "");
}

static void
show_hint (TailorBlueprintEditor *self, const TailorBlueprint *blueprint, gboolean has_attributes)
{
  g_autofree char *enemies =
      g_strdup_printf (ngettext ("%u set of enemies is kept apart.",
                                 "%u sets of enemies are kept apart.", blueprint->enemies->len),
                       blueprint->enemies->len);
  const char *hint =
      has_attributes ? _ ("Add rules to set how many items of each kind a form must have.")
                     : _ ("Rules go by the items’ attributes, such as a topic. These items have "
                          "none: open the answers with a file of attributes.");

  gtk_label_set_text (self->hint, blueprint->enemies->len > 0 ? enemies : hint);
  gtk_widget_set_visible (GTK_WIDGET (self->hint),
                          blueprint->enemies->len > 0 || self->n_rows == 0);
}

static void
list_attributes (TailorBlueprintEditor *self, const TailorAttributes *attributes)
{
  g_menu_remove_all (self->attributes);
  for (gsize c = 0; c < tailor_attributes_get_n_columns (attributes); c++)
    {
      const char *name = tailor_attributes_get_name (attributes, c);
      g_autofree char *abridged = tailor_name_abridge (name, 40);
      g_autoptr (GString) label = g_string_new (abridged);
      g_autoptr (GMenuItem) item = NULL;

      /* A single underscore would mark a mnemonic. */
      g_string_replace (label, "_", "__", 0);
      item = g_menu_item_new (label->str, NULL);
      g_menu_item_set_action_and_target (item, "blueprint.add", "s", name);
      g_menu_append_item (self->attributes, item);
    }
  gtk_widget_set_sensitive (self->add_button, tailor_attributes_get_n_columns (attributes) > 0);
}

void
tailor_blueprint_editor_sync (TailorBlueprintEditor *self, TailorAnalysis *analysis)
{
  const TailorItemPool pool = tailor_assemble_analysis_get_pool (analysis);
  g_autoptr (TailorBlueprint) blueprint = tailor_assemble_analysis_dup_blueprint (analysis);
  g_autoptr (GPtrArray) forms = g_ptr_array_new_with_free_func (g_free);
  const guint n_rows = pool.labels != NULL ? MIN (blueprint->rows->len, MAX_ROWS) : 0;

  self->analysis = analysis;
  if (tailor_set_dataset (&self->source, tailor_assemble_analysis_get_source (analysis)))
    list_attributes (self, pool.attributes);
  for (gsize f = 0; f < tailor_assemble_analysis_count_forms (analysis); f++)
    g_ptr_array_add (forms, tailor_assemble_analysis_mark_form (analysis, f));

  self->updating = TRUE;
  while (self->n_rows > n_rows)
    gtk_grid_remove_row (self->grid, self->n_rows--);
  while (self->n_rows < n_rows)
    add_row (self);
  for (guint row = 0; row < n_rows; row++)
    show_row (self, row, &g_array_index (blueprint->rows, TailorBlueprintRow, row), forms);
  self->updating = FALSE;

  gtk_widget_set_visible (GTK_WIDGET (self->grid), n_rows > 0);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "blueprint.save", n_rows > 0);
  show_hint (self, blueprint, tailor_attributes_get_n_columns (pool.attributes) > 0);
}

static void
add_missing_row (TailorBlueprint *blueprint, const char *attribute, const char *value)
{
  for (guint i = 0; i < blueprint->rows->len; i++)
    {
      const TailorBlueprintRow *row = &g_array_index (blueprint->rows, TailorBlueprintRow, i);

      if (g_str_equal (row->attribute, attribute) && g_str_equal (row->value, value))
        return;
    }
  if (blueprint->rows->len < MAX_ROWS)
    tailor_blueprint_add_row (blueprint, attribute, value, -INFINITY, INFINITY);
}

static int
compare_values (gconstpointer a, gconstpointer b)
{
  g_autofree char *key_a = g_utf8_collate_key_for_filename (a, -1);
  g_autofree char *key_b = g_utf8_collate_key_for_filename (b, -1);

  return strcmp (key_a, key_b);
}

/* Adds a row without limits for each value of the attribute, or one for its sum. */
static void
add_cb (GtkWidget *widget, const char *action, GVariant *target)
{
  TailorAnalysis *analysis = TAILOR_BLUEPRINT_EDITOR (widget)->analysis;
  const TailorItemPool pool = tailor_assemble_analysis_get_pool (analysis);
  const char *attribute = g_variant_get_string (target, NULL);
  const gssize column = tailor_item_pool_find_attribute (&pool, attribute);
  g_autoptr (TailorBlueprint) blueprint = tailor_assemble_analysis_dup_blueprint (analysis);
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GList) values = NULL;

  g_return_if_fail (column >= 0);

  for (gsize j = 0; j < tailor_labels_get_length (pool.labels); j++)
    g_hash_table_add (seen, (char *) tailor_attributes_get (pool.attributes, j, column));
  g_hash_table_remove (seen, "");

  if (!isnan (tailor_item_pool_sum (&pool, column))
      && g_hash_table_size (seen) > MOST_COUNTED_NUMBERS)
    add_missing_row (blueprint, attribute, TAILOR_BLUEPRINT_SUM);
  else
    values = g_list_sort (g_hash_table_get_keys (seen), compare_values);
  for (const GList *value = values; value != NULL; value = value->next)
    add_missing_row (blueprint, attribute, value->data);
  tailor_assemble_analysis_set_blueprint (analysis, blueprint);
}

static void
remove_cb (GtkWidget *widget, const char *action, GVariant *row)
{
  TailorAnalysis *analysis = TAILOR_BLUEPRINT_EDITOR (widget)->analysis;
  g_autoptr (TailorBlueprint) blueprint = tailor_assemble_analysis_dup_blueprint (analysis);

  g_array_remove_index (blueprint->rows, g_variant_get_uint32 (row));
  tailor_assemble_analysis_set_blueprint (analysis, blueprint);
}

/* The file takes the place of the rules, or of the enemies, once it has been read whole. */
static void
file_chosen_cb (GtkWidget *widget, GFile *file, gpointer is_of_enemies)
{
  TailorBlueprintEditor *self = TAILOR_BLUEPRINT_EDITOR (widget);
  g_autoptr (TailorBlueprint) blueprint = tailor_assemble_analysis_dup_blueprint (self->analysis);
  g_autoptr (GError) error = NULL;

  if (file == NULL || self->source == NULL || g_file_peek_path (file) == NULL)
    return;

  if (is_of_enemies != NULL)
    {
      g_ptr_array_set_size (blueprint->enemies, 0);
      tailor_blueprint_read_enemies (blueprint, g_file_peek_path (file),
                                     tailor_assemble_analysis_get_pool (self->analysis).labels,
                                     self->source->import, &error);
    }
  else
    {
      g_array_set_size (blueprint->rows, 0);
      tailor_blueprint_read_rows (blueprint, g_file_peek_path (file), self->source->import, &error);
    }

  if (error != NULL)
    tailor_widget_report (widget, NULL, error);
  else
    tailor_assemble_analysis_set_blueprint (self->analysis, blueprint);
}

static void
open_cb (GtkWidget *widget, const char *action, GVariant *kind)
{
  const gboolean is_of_enemies = g_str_equal (g_variant_get_string (kind, NULL), "enemies");
  const TailorFileQuestion question = { is_of_enemies ? _ ("Open Enemies") : _ ("Open Blueprint") };

  tailor_choose_file (widget, &question, file_chosen_cb, GINT_TO_POINTER (is_of_enemies), NULL);
}

static gboolean
write_rows (GOutputStream *stream,
            gconstpointer blueprint,
            GCancellable *cancellable,
            GError **error)
{
  return tailor_blueprint_write_csv (blueprint, stream, cancellable, error);
}

static void
save_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  tailor_save_as (
      widget, &(TailorFileQuestion){ _ ("Save Blueprint"), "blueprint.csv" }, write_rows,
      tailor_assemble_analysis_dup_blueprint (TAILOR_BLUEPRINT_EDITOR (widget)->analysis),
      (GDestroyNotify) tailor_blueprint_free);
}

static void
tailor_blueprint_editor_dispose (GObject *object)
{
  tailor_set_dataset (&TAILOR_BLUEPRINT_EDITOR (object)->source, NULL);
  gtk_widget_dispose_template (GTK_WIDGET (object), TAILOR_TYPE_BLUEPRINT_EDITOR);

  G_OBJECT_CLASS (tailor_blueprint_editor_parent_class)->dispose (object);
}

static void
tailor_blueprint_editor_class_init (TailorBlueprintEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tailor_blueprint_editor_dispose;

  gtk_widget_class_set_css_name (widget_class, "blueprint");
  gtk_widget_class_install_action (widget_class, "blueprint.add", "s", add_cb);
  gtk_widget_class_install_action (widget_class, "blueprint.remove", "u", remove_cb);
  gtk_widget_class_install_action (widget_class, "blueprint.open", "s", open_cb);
  gtk_widget_class_install_action (widget_class, "blueprint.save", NULL, save_cb);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               TAILOR_RESOURCE_PATH "/tailor-blueprint-editor.ui");
  gtk_widget_class_bind_template_child (widget_class, TailorBlueprintEditor, grid);
  gtk_widget_class_bind_template_child (widget_class, TailorBlueprintEditor, hint);
  gtk_widget_class_bind_template_child (widget_class, TailorBlueprintEditor, add_button);
  gtk_widget_class_bind_template_child (widget_class, TailorBlueprintEditor, attributes);
}

static void
tailor_blueprint_editor_init (TailorBlueprintEditor *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
