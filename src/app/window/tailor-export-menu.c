#include "app/window/tailor-export-menu.h"

#include <glib/gi18n.h>

#include "app/widgets/tailor-export-dialog.h"
#include "app/widgets/tailor-files.h"
#include "app/widgets/tailor-sharing.h"

/* The figure that the page has on display, and then the other figures of its result. */
static GPtrArray *
list_figures (TailorPage *page)
{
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

void
tailor_export_figure_of (TailorPage *page, const char *name)
{
  g_autoptr (GPtrArray) figures = list_figures (page);

  for (guint i = 0; i < figures->len; i++)
    if (name[0] == '\0' || g_str_equal (name, tailor_figure_get_name (figures->pdata[i])))
      {
        tailor_export_dialog_present (GTK_WIDGET (page), figures->pdata[i]);
        return;
      }
}

void
tailor_export_table_of (TailorPage *page, const char *name)
{
  const TailorResult *result = tailor_page_get_result (page);
  const TailorTable *table = result != NULL ? tailor_result_find_table (result, name) : NULL;

  if (table != NULL)
    tailor_save_table (GTK_WIDGET (page), table);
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

void
tailor_export_output_of (TailorPage *page, const char *name)
{
  const TailorResult *result = tailor_page_get_result (page);

  if (result == NULL)
    return;

  for (const TailorOutput *output = next_output (result, result->job->outputs); output != NULL;
       output = next_output (result, output + 1))
    if (g_str_equal (output->name, name))
      tailor_save_as (GTK_WIDGET (page),
                      &(TailorFileQuestion){ _ (output->label), output->file_name }, output->write,
                      tailor_result_ref (result), (GDestroyNotify) tailor_result_unref);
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
tailor_export_menu_new (TailorPage *page)
{
  const TailorResult *result = tailor_page_get_result (page);
  g_autoptr (GPtrArray) figures = list_figures (page);
  GMenu *menu = g_menu_new ();
  GMenu *section = append_section (menu, _ ("Export a Figure"));

  for (guint i = 0; i < figures->len; i++)
    append_item (section, tailor_figure_get_title (figures->pdata[i]), "win.export-figure",
                 tailor_figure_get_name (figures->pdata[i]));

  if (result != NULL)
    append_files (append_section (menu, _ ("Save as a File")), result);

  section = append_section (menu, NULL);
  g_menu_append (section, _ ("PDF _Report…"), "win.export-report");
  g_menu_append (section, _ ("_Copy Command"), "win.copy-command");

  return G_MENU_MODEL (menu);
}
