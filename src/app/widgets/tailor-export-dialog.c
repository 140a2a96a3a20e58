#include "app/widgets/tailor-export-dialog.h"

#include "app/tailor-settings-form.h"
#include "app/widgets/tailor-files.h"
#include "app/widgets/tailor-sharing.h"
#include "plot/tailor-export.h"

#include <glib/gi18n.h>
#include <math.h>

#define PREVIEW_PIXELS 1500 /* Along its longer side. */
/* The window keeps the choices of its last export under these keys. */
#define LAST_SETTINGS "tailor-export-settings"
#define LAST_FORMAT "tailor-export-format"

struct _TailorExportDialog
{
  AdwWindow parent_instance;

  GtkPicture *preview;
  GtkLabel *size;
  GtkBox *choices;
  GtkWidget *export_button;
  TailorSettingsForm *form;

  TailorFigure *figure;
  TailorSettings *settings;
  TailorFormat format;
  gboolean previewing; /* A worker is busy. */
  gboolean outdated;   /* The choices changed meanwhile. */
};

typedef struct
{
  TailorFigure *figure;
  TailorExportOptions options;
} Order;

enum
{
  PROP_FORMAT = 1,
};

G_DEFINE_FINAL_TYPE (TailorExportDialog, tailor_export_dialog, ADW_TYPE_WINDOW)

static void update_preview (TailorExportDialog *self);

static TailorExportOptions
get_options (TailorExportDialog *self)
{
  const TailorExportOptions options = tailor_export_options_read (self->settings);

  return tailor_export_options_complete (&options, self->figure);
}

static Order *
order_new (TailorExportDialog *self)
{
  const Order order = { tailor_figure_ref (self->figure), get_options (self) };

  return g_memdup2 (&order, sizeof order);
}

static void
order_free (gpointer order)
{
  tailor_figure_unref (((Order *) order)->figure);
  g_free (order);
}

static void
preview_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Order *order = data;
  cairo_surface_t *image = tailor_figure_render (order->figure, &order->options, NULL);

  g_task_return_pointer (task, image != NULL ? tailor_texture_new_for_surface (image) : NULL,
                         g_object_unref);
}

static void
previewed_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (TailorExportDialog) self = user_data;
  g_autoptr (GdkPaintable) texture = g_task_propagate_pointer (G_TASK (result), NULL);

  self->previewing = FALSE;
  if (!gtk_widget_get_realized (GTK_WIDGET (self)))
    return;

  gtk_picture_set_paintable (self->preview, texture);
  if (self->outdated)
    update_preview (self);
}

static void
update_preview (TailorExportDialog *self)
{
  g_autoptr (GTask) task = NULL;
  Order *order;

  self->outdated = self->previewing;
  if (self->previewing)
    return;

  self->previewing = TRUE;
  order = order_new (self);
  order->options.resolution =
      PREVIEW_PIXELS * TAILOR_MM_PER_INCH / fmax (order->options.width, order->options.height);
  task = g_task_new (NULL, NULL, previewed_cb, g_object_ref (self));
  g_task_set_source_tag (task, update_preview);
  g_task_set_task_data (task, order, order_free);
  g_task_run_in_thread (task, preview_in_thread);
}

static void
update_size (TailorExportDialog *self)
{
  const TailorExportOptions options = get_options (self);
  g_autoptr (GError) error = NULL;
  g_autofree char *text = NULL;
  double width, height;

  if (self->format != TAILOR_FORMAT_PNG)
    text = g_strdup_printf (_ ("%.0f × %.0f mm, sharp at any size"), options.width, options.height);
  else if (tailor_export_measure_image (&options, &width, &height, &error))
    text = g_strdup_printf (_ ("%.0f × %.0f mm, %.0f × %.0f pixels"), options.width, options.height,
                            width, height);
  gtk_label_set_label (self->size, error != NULL ? error->message : text);
  gtk_widget_set_css_classes (GTK_WIDGET (self->size),
                              (const char *[]){ error != NULL ? "error" : "dim-label", NULL });
  gtk_widget_set_sensitive (self->export_button, error == NULL);
}

static gboolean
export_in_thread (GFile *file, gconstpointer data, GError **error)
{
  const Order *order = data;

  return tailor_figure_export (order->figure, file, &order->options, NULL, error);
}

/* A name without a format gets the chosen one, unless that would replace a file unasked. */
static GFile *
complete_name (TailorExportDialog *self, GFile *file)
{
  g_autofree char *uri = g_file_get_uri (file);
  g_autofree char *longer = g_strconcat (uri, ".", tailor_format_get_suffix (self->format), NULL);
  g_autoptr (GFile) completed = g_file_new_for_uri (longer);

  if (tailor_export_check_file (file, NULL, NULL) || g_file_query_exists (completed, NULL))
    return g_object_ref (file);

  return g_steal_pointer (&completed);
}

static void
chosen_cb (GtkWidget *widget, GFile *file, gpointer data)
{
  if (file != NULL)
    tailor_export_dialog_save (TAILOR_EXPORT_DIALOG (widget), file);
}

static void
export_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TailorExportDialog *self = TAILOR_EXPORT_DIALOG (widget);
  const TailorFileFilter filters[] = { { _ ("PNG, SVG and PDF files"), "png svg pdf" }, { NULL } };
  g_autofree char *name = g_strconcat (tailor_figure_get_name (self->figure), ".",
                                       tailor_format_get_suffix (self->format), NULL);

  if (tailor_settings_form_check (self->form))
    tailor_choose_file (widget, &(TailorFileQuestion){ _ ("Export Figure"), name, filters },
                        chosen_cb, NULL, NULL);
}

static void
tailor_export_dialog_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  g_value_set_int (value, TAILOR_EXPORT_DIALOG (object)->format);
}

static void
tailor_export_dialog_set_property (GObject *object,
                                   guint id,
                                   const GValue *value,
                                   GParamSpec *pspec)
{
  TailorExportDialog *self = TAILOR_EXPORT_DIALOG (object);

  self->format = g_value_get_int (value);
  update_size (self);
}

/* A preview in the making may keep the dialog alive for longer than its window. */
static void
tailor_export_dialog_unrealize (GtkWidget *widget)
{
  gtk_window_set_transient_for (GTK_WINDOW (widget), NULL);

  GTK_WIDGET_CLASS (tailor_export_dialog_parent_class)->unrealize (widget);
}

static void
tailor_export_dialog_finalize (GObject *object)
{
  TailorExportDialog *self = TAILOR_EXPORT_DIALOG (object);

  g_clear_pointer (&self->figure, tailor_figure_unref);
  tailor_settings_free (self->settings);

  G_OBJECT_CLASS (tailor_export_dialog_parent_class)->finalize (object);
}

static void
tailor_export_dialog_class_init (TailorExportDialogClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->get_property = tailor_export_dialog_get_property;
  object_class->set_property = tailor_export_dialog_set_property;
  object_class->finalize = tailor_export_dialog_finalize;
  widget_class->unrealize = tailor_export_dialog_unrealize;
  g_object_class_install_property (object_class, PROP_FORMAT,
                                   g_param_spec_int ("format", NULL, NULL, 0, TAILOR_N_FORMATS - 1,
                                                     TAILOR_FORMAT_PNG,
                                                     G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));

  gtk_widget_class_install_property_action (widget_class, "export.format", "format");
  gtk_widget_class_install_action (widget_class, "export.save", NULL, export_cb);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               TAILOR_RESOURCE_PATH "/tailor-export-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, TailorExportDialog, preview);
  gtk_widget_class_bind_template_child (widget_class, TailorExportDialog, size);
  gtk_widget_class_bind_template_child (widget_class, TailorExportDialog, choices);
  gtk_widget_class_bind_template_child (widget_class, TailorExportDialog, export_button);
}

static void
tailor_export_dialog_init (TailorExportDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->settings = tailor_settings_new ();
  tailor_settings_add_group (self->settings, &tailor_export_settings);
  self->form = TAILOR_SETTINGS_FORM (tailor_settings_form_new (self->settings, NULL));
  gtk_box_append (self->choices, GTK_WIDGET (self->form));
  g_signal_connect_swapped (self->form, "changed", G_CALLBACK (update_size), self);
  g_signal_connect_swapped (self->form, "changed", G_CALLBACK (update_preview), self);
}

TailorExportDialog *
tailor_export_dialog_present (GtkWidget *widget, const TailorFigure *figure)
{
  GObject *window = G_OBJECT (gtk_widget_get_root (widget));
  TailorExportDialog *self =
      g_object_new (TAILOR_TYPE_EXPORT_DIALOG, "transient-for", window, NULL);
  const TailorSettings *last = g_object_get_data (window, LAST_SETTINGS);

  self->figure = tailor_figure_ref (figure);
  if (last != NULL)
    tailor_settings_merge (self->settings, last);
  tailor_settings_form_sync (self->form);
  g_object_set (self, "format", GPOINTER_TO_INT (g_object_get_data (window, LAST_FORMAT)), NULL);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->preview),
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  tailor_figure_get_title (figure), -1);
  update_preview (self);
  gtk_window_present (GTK_WINDOW (self));

  return self;
}

void
tailor_export_dialog_save (TailorExportDialog *self, GFile *file)
{
  GtkWindow *window = gtk_window_get_transient_for (GTK_WINDOW (self));
  g_autoptr (GFile) completed = complete_name (self, file);

  g_object_set_data_full (G_OBJECT (window), LAST_SETTINGS, tailor_settings_copy (self->settings),
                          (GDestroyNotify) tailor_settings_free);
  g_object_set_data (G_OBJECT (window), LAST_FORMAT, GINT_TO_POINTER (self->format));
  tailor_save_file (GTK_WIDGET (window), completed, export_in_thread, order_new (self), order_free);
  gtk_window_destroy (GTK_WINDOW (self));
}
