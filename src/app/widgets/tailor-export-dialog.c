#include "app/widgets/tailor-export-dialog.h"

#include "app/model/tailor-refresher.h"
#include "app/widgets/tailor-files.h"
#include "app/widgets/tailor-settings-form.h"
#include "app/widgets/tailor-sharing.h"
#include "plot/tailor-export.h"

#include <glib/gi18n.h>
#include <math.h>

#define PREVIEW_SIDE 750 /* The longer one, on a screen that is not scaled. */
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
  TailorRefresher *previewer;
};

typedef struct
{
  TailorFigure *figure;
  TailorExportOptions options;
  TailorFormat format;
} Export;

enum
{
  PROP_FORMAT = 1,
};

G_DEFINE_FINAL_TYPE (TailorExportDialog, tailor_export_dialog, ADW_TYPE_WINDOW)

static TailorExportOptions
get_options (TailorExportDialog *self)
{
  const TailorExportOptions options = tailor_export_options_read (self->settings);

  return tailor_export_options_complete (&options, self->figure);
}

static Export *
export_new (TailorExportDialog *self)
{
  const Export export = { tailor_figure_ref (self->figure), get_options (self), self->format };

  return g_memdup2 (&export, sizeof export);
}

static void
export_free (gpointer export)
{
  tailor_figure_unref (((Export *) export)->figure);
  g_free (export);
}

static gpointer
preview_in_thread (gpointer input, TailorContext *context, GError **error)
{
  const Export *export = input;
  cairo_surface_t *image = tailor_figure_render (export->figure, &export->options, error);

  return image != NULL ? tailor_texture_new_for_surface (image) : NULL;
}

static gpointer
prepare_preview (gpointer self)
{
  Export *export = export_new (self);

  export->options.resolution = PREVIEW_SIDE * gtk_widget_get_scale_factor (self)
                               * TAILOR_MM_PER_INCH
                               / fmax (export->options.width, export->options.height);

  return export;
}

static void
show_preview (gpointer self, gpointer output)
{
  g_autoptr (GdkPaintable) texture = output;

  gtk_picture_set_paintable (TAILOR_EXPORT_DIALOG (self)->preview, texture);
}

static void
update_preview (TailorExportDialog *self)
{
  tailor_refresher_request (self->previewer);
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
  const Export *export = data;

  return tailor_figure_export_as (export->figure, file, export->format, &export->options, NULL,
                                  error);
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

/* The dialog may be kept alive for longer than its window. */
static void
tailor_export_dialog_unrealize (GtkWidget *widget)
{
  tailor_refresher_abandon (TAILOR_EXPORT_DIALOG (widget)->previewer);
  gtk_window_set_transient_for (GTK_WINDOW (widget), NULL);

  GTK_WIDGET_CLASS (tailor_export_dialog_parent_class)->unrealize (widget);
}

static void
tailor_export_dialog_finalize (GObject *object)
{
  TailorExportDialog *self = TAILOR_EXPORT_DIALOG (object);

  tailor_refresher_free (self->previewer);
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
  static const TailorRefresherClass previewer = {
    .work = { preview_in_thread, export_free, g_object_unref },
    .prepare = prepare_preview,
    .deliver = show_preview,
  };

  self->previewer = tailor_refresher_new (&previewer, self);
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
  Export *export = export_new (self);
  TailorFormat named;

  /* A suffix that the user typed decides. Without one, the name stays as it is. */
  if (tailor_export_check_file (file, &named, NULL))
    export->format = named;

  g_object_set_data_full (G_OBJECT (window), LAST_SETTINGS, tailor_settings_copy (self->settings),
                          (GDestroyNotify) tailor_settings_free);
  g_object_set_data (G_OBJECT (window), LAST_FORMAT, GINT_TO_POINTER (self->format));
  tailor_save_file (GTK_WIDGET (window), file, export_in_thread, export, export_free);
  gtk_window_destroy (GTK_WINDOW (self));
}
