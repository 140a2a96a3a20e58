#include "app/efficiency/tailor-tick-list.h"

#include <glib/gi18n.h>

#include "app/widgets/tailor-row-list.h"
#include "commands/form-pair/tailor-item-list.h"

struct _TailorTickList
{
  AdwPreferencesRow parent_instance;

  GtkLabel *count;
  TailorRowList *list;

  TailorSettings *settings;
  const char *name;
  TailorLabels *labels;
  gboolean *ticked;
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE (TailorTickList, tailor_tick_list, ADW_TYPE_PREFERENCES_ROW)

/* Brings the boxes and the count up to date with the ticks. */
static void
show_ticks (TailorTickList *self)
{
  const gsize n = tailor_labels_get_length (self->labels);
  g_autofree char *count = NULL;
  gsize n_ticked = 0;

  tailor_row_list_show (self->list, n);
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
toggled_cb (TailorTickList *self, GtkCheckButton *box)
{
  const gsize item = tailor_row_list_get_place (self->list, GTK_WIDGET (box));

  if (self->ticked[item] == gtk_check_button_get_active (box))
    return;

  self->ticked[item] = !self->ticked[item];
  store (self);
}

static GtkWidget *
make_row (gpointer self)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "margin-start", 4, "ellipsize",
                                   PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", 20, NULL);
  GtkWidget *box = g_object_new (GTK_TYPE_CHECK_BUTTON, "child", label, NULL);

  g_signal_connect_swapped (box, "toggled", G_CALLBACK (toggled_cb), self);

  return box;
}

static void
fill_row (gpointer owner, GtkWidget *row, gsize item)
{
  const TailorTickList *self = owner;
  const char *label = tailor_labels_get (self->labels, item);

  gtk_label_set_text (GTK_LABEL (gtk_check_button_get_child (GTK_CHECK_BUTTON (row))), label);
  gtk_accessible_update_property (GTK_ACCESSIBLE (row), GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
  gtk_check_button_set_active (GTK_CHECK_BUTTON (row), self->ticked[item]);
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
tailor_tick_list_finalize (GObject *object)
{
  TailorTickList *self = TAILOR_TICK_LIST (object);

  tailor_labels_unref (self->labels);
  g_free (self->ticked);

  G_OBJECT_CLASS (tailor_tick_list_parent_class)->finalize (object);
}

static void
tailor_tick_list_class_init (TailorTickListClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = tailor_tick_list_finalize;
  changed_signal = g_signal_new ("changed", TAILOR_TYPE_TICK_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);

  gtk_widget_class_install_action (widget_class, "list.tick-all", "b", tick_all_cb);
  g_type_ensure (TAILOR_TYPE_ROW_LIST);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               TAILOR_RESOURCE_PATH "/tailor-tick-list.ui");
  gtk_widget_class_bind_template_child (widget_class, TailorTickList, count);
  gtk_widget_class_bind_template_child (widget_class, TailorTickList, list);
}

static void
tailor_tick_list_init (TailorTickList *self)
{
  static const TailorRowKind rows = { 8, make_row, fill_row };

  self->labels = tailor_labels_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
  tailor_row_list_set_kind (self->list, &rows, self);
}

TailorTickList *
tailor_tick_list_new (TailorSettings *settings, const char *name)
{
  TailorTickList *self = g_object_new (TAILOR_TYPE_TICK_LIST, "name", name, NULL);

  self->settings = settings;
  self->name = name;

  return self;
}

void
tailor_tick_list_sync (TailorTickList *self, TailorLabels *labels)
{
  G_GNUC_UNUSED g_autoptr (TailorLabels) before = self->labels; /* It may be @labels. */
  const char *text = tailor_settings_get_text (self->settings, self->name);
  g_autoptr (GArray) items =
      text != NULL ? tailor_item_list_parse (text, labels, self->name, NULL) : NULL;

  self->labels = tailor_labels_ref (labels);
  g_free (self->ticked);
  self->ticked = g_new0 (gboolean, tailor_labels_get_length (labels));
  for (guint i = 0; items != NULL && i < items->len; i++)
    self->ticked[g_array_index (items, guint32, i)] = TRUE;
  show_ticks (self);
}
