#include "config.h"

#include "app/window/tailor-start-page.h"

#define N_RECENT_FILES 4

struct _TailorStartPage
{
  AdwBin parent_instance;

  GtkImage *icon;
  GtkWidget *recent_group;
  GtkListBox *recent_list;
};

G_DEFINE_FINAL_TYPE (TailorStartPage, tailor_start_page, ADW_TYPE_BIN)

static int
compare_newest_first (gconstpointer a, gconstpointer b)
{
  return g_date_time_compare (gtk_recent_info_get_modified ((GtkRecentInfo *) b),
                              gtk_recent_info_get_modified ((GtkRecentInfo *) a));
}

static GtkWidget *
create_recent_row (GtkRecentInfo *info)
{
  g_autofree char *place = gtk_recent_info_get_uri_display (info);
  g_autofree char *folder = g_path_get_dirname (place != NULL ? place : "");
  g_autofree char *title = g_markup_escape_text (gtk_recent_info_get_display_name (info), -1);
  g_autofree char *subtitle = g_markup_escape_text (folder, -1);
  GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "title", title, "subtitle", subtitle,
                                 "title-lines", 1, "subtitle-lines", 1, "activatable", TRUE, NULL);

  gtk_actionable_set_action_target (GTK_ACTIONABLE (row), "s", gtk_recent_info_get_uri (info));
  gtk_actionable_set_action_name (GTK_ACTIONABLE (row), "win.open-uri");

  return row;
}

static void
list_recent_files (TailorStartPage *self)
{
  GList *items = g_list_sort (gtk_recent_manager_get_items (gtk_recent_manager_get_default ()),
                              compare_newest_first);
  GtkWidget *row;
  gsize n_listed = 0;

  while ((row = gtk_widget_get_first_child (GTK_WIDGET (self->recent_list))) != NULL)
    gtk_list_box_remove (self->recent_list, row);

  for (const GList *link = items; link != NULL && n_listed < N_RECENT_FILES; link = link->next)
    if (gtk_recent_info_has_application (link->data, APP_ID) && gtk_recent_info_exists (link->data))
      {
        gtk_list_box_append (self->recent_list, create_recent_row (link->data));
        n_listed++;
      }

  gtk_widget_set_visible (self->recent_group, n_listed > 0);
  g_list_free_full (items, (GDestroyNotify) gtk_recent_info_unref);
}

static void
tailor_start_page_map (GtkWidget *widget)
{
  list_recent_files (TAILOR_START_PAGE (widget));

  GTK_WIDGET_CLASS (tailor_start_page_parent_class)->map (widget);
}

static void
tailor_start_page_class_init (TailorStartPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->map = tailor_start_page_map;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               TAILOR_RESOURCE_PATH "/tailor-start-page.ui");
  gtk_widget_class_bind_template_child (widget_class, TailorStartPage, icon);
  gtk_widget_class_bind_template_child (widget_class, TailorStartPage, recent_group);
  gtk_widget_class_bind_template_child (widget_class, TailorStartPage, recent_list);
}

static void
tailor_start_page_init (TailorStartPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_image_set_from_icon_name (self->icon, APP_ID);
}

void
tailor_start_page_remember (GFile *file)
{
  g_autofree char *uri = g_file_get_uri (file);
  g_autofree char *type = g_content_type_guess (uri, NULL, 0, NULL);
  const GtkRecentData data = { .mime_type = type, .app_name = APP_ID, .app_exec = "tailor %u" };

  gtk_recent_manager_add_full (gtk_recent_manager_get_default (), uri, &data);
}
