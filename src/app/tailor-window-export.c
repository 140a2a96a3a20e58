/* The export menu, which follows from what the result on show holds. Its actions name a figure,
 * table or output, and find it in the result that is on show when they are chosen. */

#include "app/tailor-window-private.h"

#include <glib/gi18n.h>

#include "app/widgets/tailor-export-dialog.h"
#include "app/widgets/tailor-files.h"
#include "app/widgets/tailor-sharing.h"
#include "report/tailor-report.h"

static const TailorResult *
get_result (GtkWidget *window)
{
  TailorPage *page = tailor_window_get_visible_page (TAILOR_WINDOW (window));

  return page != NULL ? tailor_page_get_result (page) : NULL;
}

/* The figure that the page has on display, and then the other figures of its result. */
static GPtrArray *
list_figures (TailorWindow *self)
{
  TailorPage *page = tailor_window_get_visible_page (self);
  const TailorPageClass *klass = TAILOR_PAGE_GET_CLASS (page);
  const TailorResult *result = tailor_page_get_result (page);
  TailorFigure *shown = klass->dup_figure != NULL ? klass->dup_figure (page) : NULL;
  GPtrArray *figures = g_ptr_array_new_with_free_func ((GDestroyNotify) tailor_figure_unref);

  if (shown != NULL)
    g_ptr_array_add (figures, shown);
  for (guint i = 0; result != NULL && i < result->figures->len; i++)
    if (shown == NULL
        || !g_str_equal (tailor_figure_get_name (shown),
                         tailor_figure_get_name (result->figures->pdata[i])))
      g_ptr_array_add (figures, tailor_figure_ref (result->figures->pdata[i]));

  return figures;
}

/* An empty name stands for the first figure. */
static void
export_figure_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  const char *name = g_variant_get_string (parameter, NULL);
  g_autoptr (GPtrArray) figures = list_figures (TAILOR_WINDOW (widget));

  for (guint i = 0; i < figures->len; i++)
    if (name[0] == '\0' || g_str_equal (name, tailor_figure_get_name (figures->pdata[i])))
      {
        tailor_export_dialog_present (widget, figures->pdata[i]);
        return;
      }
}

static void
export_table_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  const TailorResult *result = get_result (widget);
  const TailorTable *table =
      result != NULL ? tailor_result_find_table (result, g_variant_get_string (parameter, NULL))
                     : NULL;

  if (table != NULL)
    tailor_save_table (widget, table);
}

/* Returns the first output that @result has, from @output on; NULL after the last. */
static const TailorOutput *
next_output (const TailorResult *result, const TailorOutput *output)
{
  for (; output != NULL && output->name != NULL; output++)
    if (output->available == NULL || output->available (result))
      return output;

  return NULL;
}

static void
export_output_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  const TailorResult *result = get_result (widget);

  if (result == NULL)
    return;

  for (const TailorOutput *output = next_output (result, result->job->outputs); output != NULL;
       output = next_output (result, output + 1))
    if (g_str_equal (output->name, g_variant_get_string (parameter, NULL)))
      tailor_save_as (widget, &(TailorFileQuestion){ _ (output->label), output->file_name },
                      output->write, tailor_result_ref (result),
                      (GDestroyNotify) tailor_result_unref);
}

static void
export_report_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TailorWindow *self = TAILOR_WINDOW (widget);
  const TailorFileFilter filters[] = { { _ ("PDF Documents"), "pdf" }, { NULL } };
  GPtrArray *results = g_ptr_array_new_with_free_func ((GDestroyNotify) tailor_result_unref);

  for (guint i = 0; i < self->pages->len; i++)
    {
      const TailorResult *result = tailor_page_get_result (self->pages->pdata[i]);

      if (result != NULL && !g_ptr_array_find (results, result, NULL))
        g_ptr_array_add (results, tailor_result_ref (result));
    }

  tailor_save_as (widget, &(TailorFileQuestion){ _ ("Export Report"), _ ("report.pdf"), filters },
                  tailor_report_write, results, (GDestroyNotify) g_ptr_array_unref);
}

static void
copy_command_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  gdk_clipboard_set_text (gtk_widget_get_clipboard (widget), get_result (widget)->command);
  tailor_window_toast (TAILOR_WINDOW (widget), _ ("Command copied"));
}

void
tailor_window_install_export_actions (GtkWidgetClass *widget_class)
{
  gtk_widget_class_install_action (widget_class, "win.export-figure", "s", export_figure_cb);
  gtk_widget_class_install_action (widget_class, "win.export-table", "s", export_table_cb);
  gtk_widget_class_install_action (widget_class, "win.export-output", "s", export_output_cb);
  gtk_widget_class_install_action (widget_class, "win.export-report", NULL, export_report_cb);
  gtk_widget_class_install_action (widget_class, "win.copy-command", NULL, copy_command_cb);
}

static void
append_item (GMenu *section, const char *title, const char *action, const char *name)
{
  g_autoptr (GString) label = g_string_new (title);
  g_autoptr (GMenuItem) item = NULL;

  /* A title may hold a file's name, whose underscores are no mnemonics. */
  g_string_replace (label, "_", "__", 0);
  item = g_menu_item_new (label->str, NULL);
  g_menu_item_set_action_and_target (item, action, "s", name);
  g_menu_append_item (section, item);
}

/* Returns: (transfer none) */
static GMenu *
append_section (GMenu *menu, const char *title)
{
  GMenu *section = g_menu_new ();

  g_menu_append_section (menu, title, G_MENU_MODEL (section));
  g_object_unref (section);

  return section;
}

static void
append_files (GMenu *section, const TailorResult *result)
{
  for (guint i = 0; i < result->tables->len; i++)
    append_item (section, tailor_table_get_title (result->tables->pdata[i]), "win.export-table",
                 tailor_table_get_name (result->tables->pdata[i]));
  for (const TailorOutput *output = next_output (result, result->job->outputs); output != NULL;
       output = next_output (result, output + 1))
    append_item (section, _ (output->label), "win.export-output", output->name);
}

GMenuModel *
tailor_window_create_export_menu (TailorWindow *self)
{
  const TailorResult *result = get_result (GTK_WIDGET (self));
  g_autoptr (GPtrArray) figures = list_figures (self);
  GMenu *menu = g_menu_new ();
  GMenu *section = append_section (menu, _ ("Export a Figure"));

  for (guint i = 0; i < figures->len; i++)
    append_item (section, tailor_figure_get_title (figures->pdata[i]), "win.export-figure",
                 tailor_figure_get_name (figures->pdata[i]));

  if (result != NULL)
    append_files (append_section (menu, _ ("Save as a File")), result);

  section = append_section (menu, NULL);
  g_menu_append (section, _ ("PDF _Report of All Pages…"), "win.export-report");
  g_menu_append (section, _ ("_Copy Command"), "win.copy-command");

  return G_MENU_MODEL (menu);
}
