#include "app/window/tailor-opening.h"

#include <glib/gi18n.h>

#include "app/data/tailor-importer.h"
#include "app/widgets/tailor-files.h"
#include "app/window/tailor-start-page.h"
#include "project/tailor-project.h"

#define ANY_DATASET (TAILOR_DATASET_RESPONSES | TAILOR_DATASET_SCORES | TAILOR_DATASET_BANK)

static void
imported_cb (GObject *parent, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (TailorDocument) document = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (TailorDataset) dataset = tailor_import_finish (result, &error);

  if (dataset == NULL)
    {
      tailor_document_report (document, error);
      return;
    }

  if (dataset->path != NULL)
    {
      g_autoptr (GFile) file = g_file_new_for_path (dataset->path);

      tailor_start_page_remember (file);
    }
  tailor_document_open_dataset (document, dataset);
}

void
tailor_open_as_data (GtkWidget *parent, TailorDocument *document, GFile *file)
{
  tailor_import_file_async (parent, tailor_document_get_reader (document), file, ANY_DATASET,
                            imported_cb, g_object_ref (document));
}

/* A file whose kind is to be found. It owns every member. */
typedef struct
{
  GFile *file;
  GPtrArray *specs; /* Of the session's analyses. */
} Glance;

typedef struct
{
  gboolean is_project;
  const TailorAnalysisSpec *taker; /* (nullable) */
} FileKind;

/* What waits for that. It owns every member. */
typedef struct
{
  GtkWidget *parent;
  TailorDocument *document;
  GFile *file;
} Opening;

static void
glance_free (gpointer data)
{
  Glance *glance = data;

  g_object_unref (glance->file);
  g_ptr_array_unref (glance->specs);
  g_free (glance);
}

static gpointer
find_kind (gpointer input, TailorContext *context, GError **error)
{
  const Glance *glance = input;
  FileKind kind = { tailor_project_is_file (glance->file) };
  const guint n_candidates =
      !kind.is_project && g_file_is_native (glance->file) ? glance->specs->len : 0;

  for (guint i = 0; i < n_candidates && kind.taker == NULL; i++)
    {
      const TailorAnalysisSpec *spec = glance->specs->pdata[i];

      if (spec->takes_file != NULL && spec->takes_file (glance->file))
        kind.taker = spec;
    }

  return tailor_context_check (context, error) ? g_memdup2 (&kind, sizeof kind) : NULL;
}

static void
kind_found_cb (GObject *reader, GAsyncResult *result, gpointer user_data)
{
  g_autofree Opening *opening = user_data;
  g_autoptr (GtkWidget) parent = opening->parent;
  g_autoptr (TailorDocument) document = opening->document;
  g_autoptr (GFile) file = opening->file;
  g_autofree FileKind *kind = tailor_worker_run_finish (TAILOR_WORKER (reader), result, NULL);

  if (kind == NULL)
    return;

  if (kind->is_project)
    tailor_document_open_project (document, file);
  else if (kind->taker == NULL)
    tailor_open_as_data (parent, document, file);
  else
    tailor_document_hand_over_file (
        document, tailor_session_add_analysis (tailor_document_get_session (document), kind->taker),
        file);
}

void
tailor_open_file (GtkWidget *parent, TailorDocument *document, GFile *file)
{
  static const TailorWork work = { find_kind, glance_free, g_free };
  const GPtrArray *analyses = tailor_session_get_analyses (tailor_document_get_session (document));
  const Glance glance = { g_object_ref (file), g_ptr_array_new () };
  const Opening opening = { g_object_ref (parent), g_object_ref (document), g_object_ref (file) };

  for (guint i = 0; i < analyses->len; i++)
    g_ptr_array_add (glance.specs, (gpointer) tailor_analysis_get_spec (analyses->pdata[i]));
  tailor_worker_run_async (tailor_document_get_reader (document), &work,
                           g_memdup2 (&glance, sizeof glance), kind_found_cb,
                           g_memdup2 (&opening, sizeof opening));
}

static void
file_chosen_cb (GtkWidget *parent, GFile *file, gpointer document)
{
  if (file != NULL)
    tailor_open_file (parent, document, file);
}

void
tailor_open_chosen_file (GtkWidget *parent, TailorDocument *document)
{
  const TailorFileFilter filters[] = {
    { _ ("All Files") },
    { _ ("Text Tables"), "csv tsv txt dat" },
    { _ ("Spreadsheets"), "xlsx" },
    { _ ("SPSS, Stata and SAS"), "sav zsav por dta sas7bdat xpt" },
    { _ ("Tailor Projects"), "tailor" },
    { _ ("Sittings"), "sitting" },
    { NULL },
  };

  tailor_choose_file (parent, &(TailorFileQuestion){ _ ("Open Data or a Project"), NULL, filters },
                      file_chosen_cb, g_object_ref (document), g_object_unref);
}

/* @user_data is a GTask that only carries the parent and the document. */
static void
pasted_cb (GObject *clipboard, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  GtkWidget *parent = g_task_get_source_object (task);
  TailorDocument *document = g_task_get_task_data (task);
  const GValue *value = gdk_clipboard_read_value_finish (GDK_CLIPBOARD (clipboard), result, NULL);

  g_task_return_boolean (task, TRUE);
  if (!gtk_widget_get_realized (parent))
    return;

  if (value == NULL)
    tailor_widget_report (parent, _ ("Copy some cells from a spreadsheet first"), NULL);
  else if (G_VALUE_HOLDS (value, G_TYPE_FILE))
    tailor_open_file (parent, document, g_value_get_object (value));
  else
    tailor_import_text_async (parent, tailor_document_get_reader (document),
                              g_value_get_string (value), ANY_DATASET, imported_cb,
                              g_object_ref (document));
}

void
tailor_open_clipboard (GtkWidget *parent, TailorDocument *document)
{
  GdkClipboard *clipboard = gtk_widget_get_clipboard (parent);
  const gboolean has_file =
      gdk_content_formats_contain_gtype (gdk_clipboard_get_formats (clipboard), G_TYPE_FILE);
  GTask *task = g_task_new (parent, NULL, NULL, NULL);

  g_task_set_task_data (task, g_object_ref (document), g_object_unref);
  gdk_clipboard_read_value_async (clipboard, has_file ? G_TYPE_FILE : G_TYPE_STRING,
                                  G_PRIORITY_DEFAULT, NULL, pasted_cb, task);
}

static gboolean
dropped_cb (GtkEventController *target, const GValue *value, double x, double y, gpointer document)
{
  tailor_open_file (gtk_event_controller_get_widget (target), document, g_value_get_object (value));

  return TRUE;
}

void
tailor_open_drops (GtkWidget *parent, TailorDocument *document)
{
  GtkDropTarget *target = gtk_drop_target_new (G_TYPE_FILE, GDK_ACTION_COPY);

  g_signal_connect (target, "drop", G_CALLBACK (dropped_cb), document);
  gtk_widget_add_controller (parent, GTK_EVENT_CONTROLLER (target));
}
