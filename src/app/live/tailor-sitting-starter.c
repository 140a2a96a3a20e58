#include "app/live/tailor-sitting-starter.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "live/tailor-network.h"

#define N_EARLIER 6

struct _TailorSittingStarter
{
  GtkBox parent_instance;

  GtkDropDown *network;
  GtkButton *start_button;
  GtkLabel *advice;
  GtkWidget *earlier;
  GtkListBox *earlier_list;

  GPtrArray *networks; /* (nullable): of TailorNetwork, as listed after this computer. */
  gboolean is_new;
  gboolean is_encrypted;
};

G_DEFINE_FINAL_TYPE (TailorSittingStarter, tailor_sitting_starter, GTK_TYPE_BOX)

static void
update (TailorSittingStarter *self)
{
  const char *advice = _ (
      "Nothing is offered to any network. Choose one for examinees on phones or other computers.");

  if (tailor_sitting_starter_get_address (self) != NULL)
    advice = self->is_encrypted ? _ ("Anyone on this network who has the code can join.")
                                : _ ("Anyone on this network who has the code can join. Traffic is "
                                     "not encrypted: others on the network could "
                                     "read the questions, names and answers. A certificate, in the "
                                     "settings, prevents that.");
  gtk_label_set_text (self->advice, advice);
  gtk_widget_set_visible (
      self->earlier,
      self->is_new && gtk_widget_get_first_child (GTK_WIDGET (self->earlier_list)) != NULL);
}

static void
list_networks (TailorSittingStarter *self)
{
  g_autofree char *chosen = g_strdup (tailor_sitting_starter_get_address (self));
  g_autoptr (GtkStringList) names =
      gtk_string_list_new ((const char *[]){ _ ("Only this computer"), NULL });
  guint selected = 0;

  g_clear_pointer (&self->networks, g_ptr_array_unref);
  self->networks = tailor_networks_list ();
  for (guint i = 0; i < self->networks->len; i++)
    {
      const TailorNetwork *network = self->networks->pdata[i];

      gtk_string_list_take (names, g_strdup_printf (_ ("Devices on the network %s (%s)"),
                                                    network->interface, network->address));
      selected = g_strcmp0 (network->address, chosen) == 0 ? i + 1 : selected;
    }
  gtk_drop_down_set_model (self->network, G_LIST_MODEL (names));
  gtk_drop_down_set_selected (self->network, selected);
}

static gint64
get_modified (const char *path)
{
  GStatBuf status;

  return g_stat (path, &status) == 0 ? status.st_mtime : 0;
}

static int
compare_newest_first (gconstpointer a, gconstpointer b)
{
  return (int) CLAMP (get_modified (*(char *const *) b) - get_modified (*(char *const *) a), -1, 1);
}

static GtkWidget *
new_earlier_row (const char *title, const char *path, const char *action, const char *icon_name)
{
  g_autofree char *markup = g_markup_escape_text (title, -1);
  g_autofree char *uri = g_filename_to_uri (path, NULL, NULL);
  GtkWidget *row =
      g_object_new (ADW_TYPE_ACTION_ROW, "title", markup, "title-lines", 1, "activatable", TRUE,
                    "action-target", g_variant_new_string (uri), "action-name", action, NULL);

  adw_action_row_add_suffix (ADW_ACTION_ROW (row), gtk_image_new_from_icon_name (icon_name));

  return row;
}

static void
list_earlier (TailorSittingStarter *self)
{
  g_autofree char *folder = tailor_sitting_model_dup_folder ();
  g_autoptr (GDir) entries = g_dir_open (folder, 0, NULL);
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  const char *name;
  GtkWidget *row;

  while ((row = gtk_widget_get_first_child (GTK_WIDGET (self->earlier_list))) != NULL)
    gtk_list_box_remove (self->earlier_list, row);
  while (entries != NULL && (name = g_dir_read_name (entries)) != NULL)
    if (g_str_has_suffix (name, TAILOR_SITTING_SUFFIX))
      g_ptr_array_add (paths, g_build_filename (folder, name, NULL));
  g_ptr_array_sort (paths, compare_newest_first);

  for (guint i = 0; i < MIN (paths->len, N_EARLIER); i++)
    {
      g_autofree char *title = g_filename_display_basename (paths->pdata[i]);

      *strrchr (title, '.') = '\0';
      gtk_list_box_append (
          self->earlier_list,
          new_earlier_row (title, paths->pdata[i], "win.open-uri", "go-next-symbolic"));
    }
  if (paths->len > 0)
    gtk_list_box_append (self->earlier_list, new_earlier_row (_ ("Show Their Folder"), folder,
                                                              "win.show-uri", "folder-symbolic"));
}

static void
tailor_sitting_starter_map (GtkWidget *widget)
{
  TailorSittingStarter *self = TAILOR_SITTING_STARTER (widget);

  list_networks (self);
  list_earlier (self);
  update (self);

  GTK_WIDGET_CLASS (tailor_sitting_starter_parent_class)->map (widget);
}

static void
tailor_sitting_starter_dispose (GObject *object)
{
  TailorSittingStarter *self = TAILOR_SITTING_STARTER (object);

  if (self->network != NULL)
    g_signal_handlers_disconnect_by_data (self->network, self);
  g_clear_pointer (&self->networks, g_ptr_array_unref);

  G_OBJECT_CLASS (tailor_sitting_starter_parent_class)->dispose (object);
}

static void
tailor_sitting_starter_class_init (TailorSittingStarterClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tailor_sitting_starter_dispose;
  widget_class->map = tailor_sitting_starter_map;
  gtk_widget_class_set_template_from_resource (widget_class,
                                               TAILOR_RESOURCE_PATH "/tailor-sitting-starter.ui");
  gtk_widget_class_bind_template_child (widget_class, TailorSittingStarter, network);
  gtk_widget_class_bind_template_child (widget_class, TailorSittingStarter, start_button);
  gtk_widget_class_bind_template_child (widget_class, TailorSittingStarter, advice);
  gtk_widget_class_bind_template_child (widget_class, TailorSittingStarter, earlier);
  gtk_widget_class_bind_template_child (widget_class, TailorSittingStarter, earlier_list);
  gtk_widget_class_bind_template_callback (widget_class, update);
}

static void
tailor_sitting_starter_init (TailorSittingStarter *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
tailor_sitting_starter_show (TailorSittingStarter *self,
                             TailorSittingModel *model,
                             const TailorSettings *settings)
{
  const gboolean was_new = self->is_new;

  self->is_new = tailor_sitting_model_get_path (model) == NULL;
  self->is_encrypted = tailor_settings_is_given (settings, "certificate");
  if (self->is_new && !was_new && gtk_widget_get_mapped (GTK_WIDGET (self)))
    list_earlier (self);
  gtk_button_set_label (self->start_button,
                        self->is_new ? _ ("_Start the Test") : _ ("_Continue the Test"));
  gtk_widget_set_visible (gtk_widget_get_first_child (GTK_WIDGET (self)),
                          !self->is_new || tailor_sitting_model_get_questions (model) != NULL);
  gtk_widget_set_sensitive (GTK_WIDGET (self), !tailor_sitting_model_is_starting (model));
  update (self);
}

const char *
tailor_sitting_starter_get_address (TailorSittingStarter *self)
{
  const guint selected = gtk_drop_down_get_selected (self->network);

  if (self->networks == NULL || selected == 0 || selected > self->networks->len)
    return NULL;

  return ((const TailorNetwork *) self->networks->pdata[selected - 1])->address;
}
