#include "app/efficiency/tailor-tick-list.h"

#include <glib/gi18n.h>

#include "commands/form-pair/tailor-item-list.h"

struct _TailorTickList
{
  AdwPreferencesRow parent_instance;

  GtkLabel *count;
  GtkStringList *names;

  TailorSettings *settings;
  const char *name;
  TailorLabels *labels;
  gboolean *ticked;
  GPtrArray *bound; /* Of GtkListItem (unowned): those that show an item now. */
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE (TailorTickList, tailor_tick_list, ADW_TYPE_PREFERENCES_ROW)

static void
show_tick (TailorTickList *self, GtkListItem *row)
{
  gtk_check_button_set_active (GTK_CHECK_BUTTON (gtk_list_item_get_child (row)),
                               self->ticked[gtk_list_item_get_position (row)]);
}

/* Brings the boxes and the count up to date with the ticks. */
static void
show_ticks (TailorTickList *self)
{
  const gsize n = tailor_labels_get_length (self->labels);
  g_autofree char *count = NULL;
  gsize n_ticked = 0;

  for (guint i = 0; i < self->bound->len; i++)
    show_tick (self, self->bound->pdata[i]);
  for (gsize j = 0; j < n; j++)
    n_ticked += self->ticked[j];
  count = g_strdup_printf (_ ("%zu of %zu"), n_ticked, n);
  gtk_label_set_text (self->count, count);
}

static void
store (TailorTickList *self)
{
  g_autofree char *text = tailor_item_list_write (self->labels, self->ticked);

  /* An empty text would unset the setting. */
  tailor_settings_put (self->settings, self->name, text[0] != '\0' ? text : ",");
  show_ticks (self);
  g_signal_emit (self, changed_signal, 0);
}

static void
toggled_cb (GtkListItem *row, GtkCheckButton *box)
{
  TailorTickList *self = g_object_get_data (G_OBJECT (row), "list");
  const guint item = gtk_list_item_get_position (row);

  if (self->ticked[item] == gtk_check_button_get_active (box))
    return;

  self->ticked[item] = !self->ticked[item];
  store (self);
}

static void
setup_cb (TailorTickList *self, GtkListItem *row)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "margin-start", 4, "ellipsize",
                                   PANGO_ELLIPSIZE_MIDDLE, NULL);
  GtkWidget *box = g_object_new (GTK_TYPE_CHECK_BUTTON, "child", label, NULL);

  gtk_list_item_set_child (row, box);
  gtk_list_item_set_activatable (row, FALSE);
  g_object_set_data (G_OBJECT (row), "list", self);
  g_signal_connect_swapped (box, "toggled", G_CALLBACK (toggled_cb), row);
}

static void
bind_cb (TailorTickList *self, GtkListItem *row)
{
  GtkCheckButton *box = GTK_CHECK_BUTTON (gtk_list_item_get_child (row));
  const char *label = gtk_string_object_get_string (gtk_list_item_get_item (row));

  gtk_label_set_text (GTK_LABEL (gtk_check_button_get_child (box)), label);
  gtk_accessible_update_property (GTK_ACCESSIBLE (box), GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
  g_ptr_array_add (self->bound, row);
  show_tick (self, row);
}

static void
unbind_cb (TailorTickList *self, GtkListItem *row)
{
  g_ptr_array_remove_fast (self->bound, row);
}

static void
tick_all_cb (GtkWidget *widget, const char *action, GVariant *ticked)
{
  TailorTickList *self = TAILOR_TICK_LIST (widget);

  for (gsize j = 0; j < tailor_labels_get_length (self->labels); j++)
    self->ticked[j] = g_variant_get_boolean (ticked);
  store (self);
}

static void
tailor_tick_list_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), TAILOR_TYPE_TICK_LIST);

  G_OBJECT_CLASS (tailor_tick_list_parent_class)->dispose (object);
}

static void
tailor_tick_list_finalize (GObject *object)
{
  TailorTickList *self = TAILOR_TICK_LIST (object);

  tailor_labels_unref (self->labels);
  g_free (self->ticked);
  g_ptr_array_unref (self->bound);

  G_OBJECT_CLASS (tailor_tick_list_parent_class)->finalize (object);
}

static void
tailor_tick_list_class_init (TailorTickListClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tailor_tick_list_dispose;
  G_OBJECT_CLASS (klass)->finalize = tailor_tick_list_finalize;
  changed_signal = g_signal_new ("changed", TAILOR_TYPE_TICK_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);

  gtk_widget_class_install_action (widget_class, "list.tick-all", "b", tick_all_cb);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               TAILOR_RESOURCE_PATH "/tailor-tick-list.ui");
  gtk_widget_class_bind_template_child (widget_class, TailorTickList, count);
  gtk_widget_class_bind_template_child (widget_class, TailorTickList, names);
  gtk_widget_class_bind_template_callback (widget_class, setup_cb);
  gtk_widget_class_bind_template_callback (widget_class, bind_cb);
  gtk_widget_class_bind_template_callback (widget_class, unbind_cb);
}

static void
tailor_tick_list_init (TailorTickList *self)
{
  self->labels = tailor_labels_new ();
  self->bound = g_ptr_array_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
}

TailorTickList *
tailor_tick_list_new (TailorSettings *settings, const char *name)
{
  TailorTickList *self = g_object_new (TAILOR_TYPE_TICK_LIST, "name", name, NULL);

  self->settings = settings;
  self->name = name;

  return self;
}

static gboolean
shows_labels (TailorTickList *self, const TailorLabels *labels)
{
  if (tailor_labels_get_length (labels) != tailor_labels_get_length (self->labels))
    return FALSE;

  for (gsize j = 0; j < tailor_labels_get_length (labels); j++)
    if (!g_str_equal (tailor_labels_get (labels, j), tailor_labels_get (self->labels, j)))
      return FALSE;

  return TRUE;
}

static void
set_labels (TailorTickList *self, TailorLabels *labels)
{
  const gsize n = tailor_labels_get_length (labels);
  g_autofree const char **names = g_new0 (const char *, n + 1);

  gtk_string_list_splice (self->names, 0, tailor_labels_get_length (self->labels), NULL);
  tailor_labels_unref (self->labels);
  self->labels = tailor_labels_ref (labels);
  g_free (self->ticked);
  self->ticked = g_new0 (gboolean, n);

  for (gsize j = 0; j < n; j++)
    names[j] = tailor_labels_get (labels, j);
  gtk_string_list_splice (self->names, 0, 0, names);
}

void
tailor_tick_list_sync (TailorTickList *self, TailorLabels *labels)
{
  const char *text;
  g_autoptr (GArray) items = NULL;

  g_return_if_fail (TAILOR_IS_TICK_LIST (self) && labels != NULL);

  if (!shows_labels (self, labels))
    set_labels (self, labels);

  text = tailor_settings_get_text (self->settings, self->name);
  if (text != NULL)
    items = tailor_item_list_parse (text, labels, self->name, NULL);
  for (gsize j = 0; j < tailor_labels_get_length (labels); j++)
    self->ticked[j] = FALSE;
  for (guint i = 0; items != NULL && i < items->len; i++)
    self->ticked[g_array_index (items, guint32, i)] = TRUE;

  show_ticks (self);
}
