#include "config.h"

#include "app/tailor-application.h"

#include <glib/gi18n.h>

#include "app/window/tailor-window.h"

struct _TailorApplication
{
  AdwApplication parent_instance;

  GSettings *preferences;
};

G_DEFINE_FINAL_TYPE (TailorApplication, tailor_application, ADW_TYPE_APPLICATION)

static TailorWindow *
new_window (TailorApplication *self)
{
  return tailor_window_new (GTK_APPLICATION (self), self->preferences);
}

static void
new_window_cb (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  gtk_window_present (GTK_WINDOW (new_window (user_data)));
}

/* Each window asks about its own unsaved work. */
static void
quit_cb (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  g_autoptr (GList) windows = g_list_copy (gtk_application_get_windows (user_data));

  for (const GList *link = windows; link != NULL; link = link->next)
    gtk_window_close (link->data);
}

static void
about_cb (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource (TAILOR_RESOURCE_PATH "/tailor-about.ui");
  GObject *about = gtk_builder_get_object (builder, "about");

  g_object_set (about, "application-icon", APP_ID, "version", PACKAGE_VERSION, "transient-for",
                gtk_application_get_active_window (user_data), NULL);
  gtk_window_present (GTK_WINDOW (about));
}

static void
tailor_application_activate (GApplication *application)
{
  GtkWindow *window = gtk_application_get_active_window (GTK_APPLICATION (application));

  if (window != NULL)
    gtk_window_present (window);
  else
    g_action_group_activate_action (G_ACTION_GROUP (application), "new-window", NULL);
}

/* Each file gets a window of its own, so that no work is replaced from outside. */
static void
tailor_application_open (GApplication *application, GFile **files, int n_files, const char *hint)
{
  GtkWindow *active = gtk_application_get_active_window (GTK_APPLICATION (application));

  for (int i = 0; i < n_files; i++)
    {
      TailorWindow *window =
          i == 0 && active != NULL && tailor_window_is_fresh (TAILOR_WINDOW (active))
              ? TAILOR_WINDOW (active)
              : new_window (TAILOR_APPLICATION (application));

      gtk_window_present (GTK_WINDOW (window));
      tailor_window_open_file (window, files[i]);
    }
}

static int
tailor_application_handle_local_options (GApplication *application, GVariantDict *options)
{
  if (!g_variant_dict_contains (options, "version"))
    return -1;

  g_print ("tailor %s\n", PACKAGE_VERSION);

  return EXIT_SUCCESS;
}

static void
set_accelerators (GtkApplication *application)
{
  static const struct
  {
    const char *action;
    const char *keys[3];
  } accelerators[] = {
    { "app.new-window", { "<Control>n" } },
    { "app.quit", { "<Control>q" } },
    { "window.close", { "<Control>w" } },
    { "win.open", { "<Control>o" } },
    { "win.save", { "<Control>s" } },
    { "win.save-as", { "<Control><Shift>s" } },
    { "win.export-figure('')", { "<Control>e" } },
    { "win.export-report", { "<Control>p" } },
    { "win.copy-command", { "<Control><Shift>c" } },
    { "win.run", { "<Control>Return", "<Control>r" } },
    { "win.stop", { "<Control>period" } },
    { "win.sidebar", { "F9" } },
    { "win.show-help-overlay", { "<Control>question" } },
    { "win.help", { "F1" } },
    { "win.start-page", { "<Alt>Home" } },
    { "win.play", { "<Control>space" } },
    { "win.step(-1)", { "<Alt>Left" } },
    { "win.step(1)", { "<Alt>Right" } },
  };
  const GPtrArray *pages = tailor_page_list_classes ();

  for (gsize i = 0; i < G_N_ELEMENTS (accelerators); i++)
    gtk_application_set_accels_for_action (application, accelerators[i].action,
                                           accelerators[i].keys);

  for (guint i = 0; i < pages->len; i++)
    {
      const TailorPageClass *page = pages->pdata[i];
      g_autofree char *action = g_strconcat ("win.page::", page->name, NULL);
      g_autofree char *key = g_strdup_printf ("<Alt>%d", page->number);

      if (page->number > 0)
        gtk_application_set_accels_for_action (application, action, (const char *[]){ key, NULL });
    }
}

static void
tailor_application_startup (GApplication *application)
{
  static const GActionEntry actions[] = { { "new-window", new_window_cb },
                                          { "quit", quit_cb },
                                          { "about", about_cb } };
  TailorApplication *self = TAILOR_APPLICATION (application);
  GSettingsSchemaSource *source = g_settings_schema_source_get_default ();
  g_autoptr (GSettingsSchema) schema =
      source != NULL ? g_settings_schema_source_lookup (source, APP_ID, TRUE) : NULL;
  g_autoptr (GtkCssProvider) style = NULL;

  G_APPLICATION_CLASS (tailor_application_parent_class)->startup (application);

  if (schema != NULL)
    self->preferences = g_settings_new_full (schema, NULL, NULL);

  style = gtk_css_provider_new ();
  gtk_css_provider_load_from_resource (style, TAILOR_RESOURCE_PATH "/ui/style.css");
  gtk_style_context_add_provider_for_display (gdk_display_get_default (),
                                              GTK_STYLE_PROVIDER (style),
                                              GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
  gtk_window_set_default_icon_name (APP_ID);

  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
  set_accelerators (GTK_APPLICATION (self));
}

static void
tailor_application_dispose (GObject *object)
{
  g_clear_object (&TAILOR_APPLICATION (object)->preferences);

  G_OBJECT_CLASS (tailor_application_parent_class)->dispose (object);
}

static void
tailor_application_class_init (TailorApplicationClass *klass)
{
  GApplicationClass *application_class = G_APPLICATION_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tailor_application_dispose;
  application_class->startup = tailor_application_startup;
  application_class->activate = tailor_application_activate;
  application_class->open = tailor_application_open;
  application_class->handle_local_options = tailor_application_handle_local_options;
}

static void
tailor_application_init (TailorApplication *self)
{
  g_application_set_option_context_parameter_string (G_APPLICATION (self), _ ("[FILE…]"));
  g_application_add_main_option (G_APPLICATION (self), "version", 0, G_OPTION_FLAG_NONE,
                                 G_OPTION_ARG_NONE, _ ("Print the version and exit"), NULL);
}

TailorApplication *
tailor_application_new (GApplicationFlags flags)
{
  g_set_application_name (_ ("Tailor"));

  return g_object_new (TAILOR_TYPE_APPLICATION, "application-id", APP_ID, "flags",
                       flags | G_APPLICATION_HANDLES_OPEN, NULL);
}

GSettings *
tailor_application_get_preferences (TailorApplication *self)
{
  g_return_val_if_fail (TAILOR_IS_APPLICATION (self), NULL);

  return self->preferences;
}
