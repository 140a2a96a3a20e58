#include "app/blueprint/tailor-blueprint-editor.h"

#include <glib/gi18n.h>

#include "app/blueprint/tailor-blueprint-grid.h"
#include "app/widgets/tailor-files.h"
#include "app/widgets/tailor-style.h"
#include "commands/form-pair/tailor-item-list.h"
#include "core/tailor-names.h"
#include "io/recognise/tailor-blueprint-file.h"

/* A numeric attribute with more values than this is added up rather than counted. */
#define MOST_COUNTED_NUMBERS 12

/* What the items are for whose names the user is asked. */
typedef enum
{
  NAMING_GIVEN,
  NAMING_BARRED,
  NAMING_ENEMIES,
} Naming;

struct _TailorBlueprintEditor
{
  AdwBin parent_instance;

  TailorBlueprintGrid *grid;
  GtkLabel *hint;
  GtkWidget *add_button;
  GMenu *attribute_menu;
  GtkEntry *names;

  TailorBlueprint *blueprint;
  Naming naming;
  /* All (nullable). */
  TailorLabels *labels;
  TailorAttributes *attributes;
  TailorSettings *import;
  GPtrArray *forms;
};

static guint edited_signal;

G_DEFINE_FINAL_TYPE (TailorBlueprintEditor, tailor_blueprint_editor, ADW_TYPE_BIN)

static TailorItemPool
get_pool (TailorBlueprintEditor *self)
{
  return (TailorItemPool){ self->labels, self->attributes };
}

static void
show_hint (TailorBlueprintEditor *self)
{
  const guint n_sets = self->blueprint->enemies->len;
  g_autofree char *enemies = g_strdup_printf (
      ngettext ("%u set of enemies is kept apart.", "%u sets of enemies are kept apart.", n_sets),
      n_sets);
  g_autofree char *sets = tailor_blueprint_write_enemies (self->blueprint);
  g_autofree char *some_sets = tailor_name_abridge (sets, 300);
  const char *hint =
      tailor_attributes_get_n_columns (self->attributes) > 0
          ? _ ("Add rules to set how many items of each kind a test must have.")
          : _ (
              "Add items to give, to leave out or to keep apart. Rules by topic need a file of the "
              "items’ attributes: choose it under Import Options on the Overview.");

  gtk_label_set_text (self->hint, n_sets > 0 ? enemies : hint);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->hint), n_sets > 0 ? some_sets : NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->hint), n_sets > 0 || self->blueprint->rows->len == 0);
}

static void
update (TailorBlueprintEditor *self)
{
  const TailorItemPool pool = get_pool (self);
  GtkWidget *widget = GTK_WIDGET (self);

  tailor_blueprint_grid_show (self->grid, self->blueprint, &pool, self->forms);
  gtk_widget_set_sensitive (self->add_button, self->labels != NULL);
  gtk_widget_action_set_enabled (widget, "blueprint.open", self->labels != NULL);
  gtk_widget_action_set_enabled (widget, "blueprint.save", self->blueprint->rows->len > 0);
  gtk_widget_action_set_enabled (widget, "blueprint.forget-enemies",
                                 self->blueprint->enemies->len > 0);
  show_hint (self);
}

static void
finish_edit (TailorBlueprintEditor *self)
{
  update (self);
  g_signal_emit (self, edited_signal, 0);
}

static void
list_attributes (TailorBlueprintEditor *self, const TailorAttributes *attributes)
{
  g_menu_remove_all (self->attribute_menu);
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
      g_menu_append_item (self->attribute_menu, item);
    }
}

static void
forget_pool (TailorBlueprintEditor *self)
{
  g_clear_pointer (&self->labels, tailor_labels_unref);
  g_clear_pointer (&self->attributes, tailor_attributes_unref);
  g_clear_pointer (&self->import, tailor_settings_free);
}

void
tailor_blueprint_editor_set_pool (TailorBlueprintEditor *self,
                                  TailorItemPool pool,
                                  const TailorSettings *import)
{
  TailorLabels *labels;
  TailorAttributes *attributes;

  if (pool.labels == self->labels && pool.attributes == self->attributes)
    return;

  labels = pool.labels != NULL ? tailor_labels_ref ((TailorLabels *) pool.labels) : NULL;
  attributes = pool.attributes != NULL ? tailor_attributes_ref (pool.attributes) : NULL;
  forget_pool (self);
  self->labels = labels;
  self->attributes = attributes;
  self->import = import != NULL ? tailor_settings_copy (import) : NULL;
  if (self->forms != NULL)
    {
      g_ptr_array_unref (self->forms);
      self->forms = g_ptr_array_new ();
    }
  list_attributes (self, attributes);
  update (self);
}

void
tailor_blueprint_editor_set_blueprint (TailorBlueprintEditor *self, TailorBlueprint *blueprint)
{
  tailor_blueprint_free (self->blueprint);
  self->blueprint = blueprint;
  update (self);
}

const TailorBlueprint *
tailor_blueprint_editor_get_blueprint (TailorBlueprintEditor *self)
{
  return self->blueprint;
}

void
tailor_blueprint_editor_set_forms (TailorBlueprintEditor *self, GPtrArray *forms)
{
  g_clear_pointer (&self->forms, g_ptr_array_unref);
  self->forms = g_ptr_array_ref (forms);
  update (self);
}

static void
limit_changed_cb (TailorBlueprintEditor *self, guint index, gboolean is_least, double limit)
{
  TailorBlueprintRow *row = &g_array_index (self->blueprint->rows, TailorBlueprintRow, index);

  *(is_least ? &row->least : &row->most) = limit;
  finish_edit (self);
}

/* Returns: (transfer none): the row for @attribute and @value, which is added without limits unless
 * it is there. */
static TailorBlueprintRow *
ensure_row (TailorBlueprint *blueprint, const char *attribute, const char *value)
{
  for (guint i = 0; i < blueprint->rows->len; i++)
    {
      TailorBlueprintRow *row = &g_array_index (blueprint->rows, TailorBlueprintRow, i);

      if (g_str_equal (row->attribute, attribute) && g_str_equal (row->value, value))
        return row;
    }
  tailor_blueprint_add_row (blueprint, attribute, value, -INFINITY, INFINITY);

  return &g_array_index (blueprint->rows, TailorBlueprintRow, blueprint->rows->len - 1);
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
  TailorBlueprintEditor *self = TAILOR_BLUEPRINT_EDITOR (widget);
  const TailorItemPool pool = get_pool (self);
  const char *attribute = g_variant_get_string (target, NULL);
  const gssize column = tailor_item_pool_find_attribute (&pool, attribute);
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GList) values = NULL;

  g_return_if_fail (column >= 0);

  for (gsize j = 0; j < tailor_labels_get_length (pool.labels); j++)
    g_hash_table_add (seen, (char *) tailor_attributes_get (pool.attributes, j, column));
  g_hash_table_remove (seen, "");

  if (!isnan (tailor_item_pool_sum (&pool, column))
      && g_hash_table_size (seen) > MOST_COUNTED_NUMBERS)
    ensure_row (self->blueprint, attribute, TAILOR_BLUEPRINT_SUM);
  else
    values = g_list_sort (g_hash_table_get_keys (seen), compare_values);
  for (const GList *value = values;
       value != NULL && self->blueprint->rows->len < TAILOR_BLUEPRINT_GRID_MAX_ROWS;
       value = value->next)
    ensure_row (self->blueprint, attribute, value->data);
  finish_edit (self);
}

static void
name_cb (GtkWidget *widget, const char *action, GVariant *target)
{
  TailorBlueprintEditor *self = TAILOR_BLUEPRINT_EDITOR (widget);
  const char *kind = g_variant_get_string (target, NULL);
  g_autofree char *example = g_strdup_printf (
      _ ("Items, such as %s, %s"), tailor_labels_get (self->labels, 0),
      tailor_labels_get (self->labels, tailor_labels_get_length (self->labels) - 1));

  self->naming = g_str_equal (kind, "given")    ? NAMING_GIVEN
                 : g_str_equal (kind, "barred") ? NAMING_BARRED
                                                : NAMING_ENEMIES;
  gtk_entry_set_placeholder_text (self->names, example);
  gtk_widget_set_visible (GTK_WIDGET (self->names), TRUE);
  gtk_widget_grab_focus (GTK_WIDGET (self->names));
}

static void
add_named_items (TailorBlueprintEditor *self, const GArray *items)
{
  g_autoptr (GStrvBuilder) enemies = g_strv_builder_new ();

  for (guint k = 0; k < items->len; k++)
    {
      const char *name = tailor_labels_get (self->labels, g_array_index (items, guint32, k));
      TailorBlueprintRow *row;

      g_strv_builder_add (enemies, name);
      if (self->naming == NAMING_ENEMIES)
        continue;

      row = ensure_row (self->blueprint, TAILOR_BLUEPRINT_ITEM, name);
      row->least = self->naming == NAMING_GIVEN ? 1 : -INFINITY;
      row->most = self->naming == NAMING_GIVEN ? INFINITY : 0;
    }
  if (self->naming == NAMING_ENEMIES && items->len > 1)
    g_ptr_array_add (self->blueprint->enemies, g_strv_builder_end (enemies));
}

static void
names_entered_cb (TailorBlueprintEditor *self)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GArray) items = NULL;

  if (self->labels == NULL)
    return;

  items = tailor_item_list_parse (gtk_editable_get_text (GTK_EDITABLE (self->names)), self->labels,
                                  "rules", &error);
  tailor_widget_set_css_class (GTK_WIDGET (self->names), "error", items == NULL);
  if (items == NULL)
    {
      tailor_widget_report (GTK_WIDGET (self), error->message, NULL);
      return;
    }

  add_named_items (self, items);
  gtk_editable_set_text (GTK_EDITABLE (self->names), "");
  gtk_widget_grab_focus (self->add_button);
  gtk_widget_set_visible (GTK_WIDGET (self->names), FALSE);
  finish_edit (self);
}

static void
remove_cb (GtkWidget *widget, const char *action, GVariant *row)
{
  TailorBlueprintEditor *self = TAILOR_BLUEPRINT_EDITOR (widget);

  g_array_remove_index (self->blueprint->rows, g_variant_get_uint32 (row));
  finish_edit (self);
}

static void
forget_enemies_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TailorBlueprintEditor *self = TAILOR_BLUEPRINT_EDITOR (widget);

  g_ptr_array_set_size (self->blueprint->enemies, 0);
  finish_edit (self);
}

/* The file takes the place of the rules, or of the enemies, once it has been read whole. */
static void
file_chosen_cb (GtkWidget *widget, GFile *file, gpointer is_of_enemies)
{
  TailorBlueprintEditor *self = TAILOR_BLUEPRINT_EDITOR (widget);
  g_autoptr (TailorBlueprint) blueprint = tailor_blueprint_copy (self->blueprint);
  g_autoptr (GError) error = NULL;

  if (file == NULL || self->labels == NULL || g_file_peek_path (file) == NULL)
    return;

  if (is_of_enemies != NULL)
    {
      g_ptr_array_set_size (blueprint->enemies, 0);
      tailor_blueprint_read_enemies (blueprint, g_file_peek_path (file), self->labels, self->import,
                                     &error);
    }
  else
    {
      g_array_set_size (blueprint->rows, 0);
      tailor_blueprint_read_rows (blueprint, g_file_peek_path (file), self->import, &error);
    }

  if (error != NULL)
    {
      tailor_widget_report (widget, NULL, error);
      return;
    }

  tailor_blueprint_editor_set_blueprint (self, g_steal_pointer (&blueprint));
  finish_edit (self);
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
  tailor_save_as (widget, &(TailorFileQuestion){ _ ("Save Blueprint"), "blueprint.csv" },
                  write_rows, tailor_blueprint_copy (TAILOR_BLUEPRINT_EDITOR (widget)->blueprint),
                  (GDestroyNotify) tailor_blueprint_free);
}

static void
tailor_blueprint_editor_finalize (GObject *object)
{
  TailorBlueprintEditor *self = TAILOR_BLUEPRINT_EDITOR (object);

  forget_pool (self);
  tailor_blueprint_free (self->blueprint);
  g_clear_pointer (&self->forms, g_ptr_array_unref);

  G_OBJECT_CLASS (tailor_blueprint_editor_parent_class)->finalize (object);
}

static void
tailor_blueprint_editor_class_init (TailorBlueprintEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = tailor_blueprint_editor_finalize;
  edited_signal = g_signal_new ("edited", TAILOR_TYPE_BLUEPRINT_EDITOR, G_SIGNAL_RUN_LAST, 0, NULL,
                                NULL, NULL, G_TYPE_NONE, 0);

  gtk_widget_class_set_css_name (widget_class, "blueprint");
  gtk_widget_class_install_action (widget_class, "blueprint.add", "s", add_cb);
  gtk_widget_class_install_action (widget_class, "blueprint.name", "s", name_cb);
  gtk_widget_class_install_action (widget_class, "blueprint.forget-enemies", NULL,
                                   forget_enemies_cb);
  gtk_widget_class_install_action (widget_class, "blueprint.remove", "u", remove_cb);
  gtk_widget_class_install_action (widget_class, "blueprint.open", "s", open_cb);
  gtk_widget_class_install_action (widget_class, "blueprint.save", NULL, save_cb);
  g_type_ensure (TAILOR_TYPE_BLUEPRINT_GRID);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               TAILOR_RESOURCE_PATH "/tailor-blueprint-editor.ui");
  gtk_widget_class_bind_template_child (widget_class, TailorBlueprintEditor, grid);
  gtk_widget_class_bind_template_child (widget_class, TailorBlueprintEditor, hint);
  gtk_widget_class_bind_template_child (widget_class, TailorBlueprintEditor, add_button);
  gtk_widget_class_bind_template_child (widget_class, TailorBlueprintEditor, attribute_menu);
  gtk_widget_class_bind_template_child (widget_class, TailorBlueprintEditor, names);
  gtk_widget_class_bind_template_callback (widget_class, limit_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, names_entered_cb);
}

static void
tailor_blueprint_editor_init (TailorBlueprintEditor *self)
{
  self->blueprint = tailor_blueprint_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
  update (self);
}
