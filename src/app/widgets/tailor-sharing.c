#include "app/widgets/tailor-sharing.h"

#include "app/widgets/tailor-files.h"
#include "plot/tailor-export.h"

#include <glib/gi18n.h>

#define CLIPBOARD_RESOLUTION 200

typedef struct
{
  TailorTable *table;
  TailorTableFormat format;
} TableCopy;

GdkTexture *
tailor_texture_new_for_surface (cairo_surface_t *surface)
{
  int height = cairo_image_surface_get_height (surface);
  gsize stride = cairo_image_surface_get_stride (surface);
  g_autoptr (GBytes) bytes = NULL;

  cairo_surface_flush (surface);
  bytes = g_bytes_new_with_free_func (cairo_image_surface_get_data (surface), stride * height,
                                      (GDestroyNotify) cairo_surface_destroy, surface);

  return gdk_memory_texture_new (cairo_image_surface_get_width (surface), height,
                                 GDK_MEMORY_DEFAULT, bytes, stride);
}

static void
copied_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GtkWidget) window = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (GdkContentProvider) content = g_task_propagate_pointer (G_TASK (result), &error);

  if (content != NULL)
    gdk_clipboard_set_content (gtk_widget_get_clipboard (window), content);
  tailor_widget_report (window, _ ("Copied to the clipboard"), error);
}

/* @func returns a GdkContentProvider. */
static void
copy_in_thread (GtkWidget *widget, GTaskThreadFunc func, gpointer data, GDestroyNotify free_data)
{
  g_autoptr (GTask) task =
      g_task_new (NULL, NULL, copied_cb, g_object_ref (gtk_widget_get_root (widget)));

  g_task_set_source_tag (task, copy_in_thread);
  g_task_set_task_data (task, data, free_data);
  g_task_run_in_thread (task, func);
}

static void
provide_figure (GTask *task, gpointer source, gpointer figure, GCancellable *cancellable)
{
  GError *error = NULL;
  cairo_surface_t *image = tailor_figure_render (
      figure, &(TailorExportOptions){ .resolution = CLIPBOARD_RESOLUTION }, &error);
  g_autoptr (GdkTexture) texture = NULL;

  if (image == NULL)
    {
      g_task_return_error (task, error);
      return;
    }

  texture = tailor_texture_new_for_surface (image);
  g_task_return_pointer (task, gdk_content_provider_new_typed (GDK_TYPE_TEXTURE, texture),
                         g_object_unref);
}

void
tailor_copy_figure (GtkWidget *widget, const TailorFigure *figure)
{
  copy_in_thread (widget, provide_figure, tailor_figure_ref (figure),
                  (GDestroyNotify) tailor_figure_unref);
}

static void
provide_table (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const TableCopy *copy = data;
  g_autofree char *text = tailor_table_to_text (copy->table, copy->format);

  g_task_return_pointer (task, gdk_content_provider_new_typed (G_TYPE_STRING, text),
                         g_object_unref);
}

static void
table_copy_free (gpointer copy)
{
  tailor_table_unref (((TableCopy *) copy)->table);
  g_free (copy);
}

void
tailor_copy_table (GtkWidget *widget, const TailorTable *table, TailorTableFormat format)
{
  const TableCopy copy = { tailor_table_ref (table), format };

  copy_in_thread (widget, provide_table, g_memdup2 (&copy, sizeof copy), table_copy_free);
}

static gboolean
write_numbers (GOutputStream *stream,
               gconstpointer figure,
               GCancellable *cancellable,
               GError **error)
{
  g_autoptr (TailorTable) table = tailor_figure_to_table (figure);

  return tailor_table_write_csv (stream, table, cancellable, error);
}

static void
save_csv (GtkWidget *widget,
          const char *stem,
          TailorWriteFunc write,
          gpointer data,
          GDestroyNotify free_data)
{
  const TailorFileFilter filters[] = { { _ ("CSV files"), "csv" }, { NULL } };
  g_autofree char *name = g_strconcat (stem, ".csv", NULL);

  tailor_save_as (widget, &(TailorFileQuestion){ _ ("Save as CSV"), name, filters }, write, data,
                  free_data);
}

void
tailor_save_figure_numbers (GtkWidget *widget, const TailorFigure *figure)
{
  save_csv (widget, tailor_figure_get_name (figure), write_numbers, tailor_figure_ref (figure),
            (GDestroyNotify) tailor_figure_unref);
}

void
tailor_save_table (GtkWidget *widget, const TailorTable *table)
{
  save_csv (widget, tailor_table_get_name (table), tailor_table_write_csv, tailor_table_ref (table),
            (GDestroyNotify) tailor_table_unref);
}
