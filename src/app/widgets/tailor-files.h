/* Asking for a file, and saving off the main thread. @widget is any widget of the window that asks;
 * news and errors go to its "win.toast" and "win.error". All text is translated already.
 *
 * A file is written under exactly the name that the user chose. In a sandbox, the file portal
 * grants no other, and a file with a suffix added would be lost without an error. */

#pragma once

#include <gtk/gtk.h>

#include "io/tailor-file-guard.h"
#include "io/tailor-file.h"

/* A window that has files open, which no output may replace. */
#define TAILOR_TYPE_FILE_HOLDER (tailor_file_holder_get_type ())
G_DECLARE_INTERFACE (TailorFileHolder, tailor_file_holder, TAILOR, FILE_HOLDER, GtkWindow)

struct _TailorFileHolderInterface
{
  GTypeInterface parent_interface;

  /* Adds its data files, keys and banks to @guard, and perhaps its project. */
  void (*guard_files) (TailorFileHolder *self, TailorFileGuard *guard, gboolean with_project);
};

typedef struct
{
  const char *name;
  const char *suffixes; /* Such as "csv tsv"; NULL for all files. */
} TailorFileFilter;

typedef struct
{
  const char *title;
  const char *name;                /* The name to suggest for saving; NULL to open a file. */
  const TailorFileFilter *filters; /* (nullable): ends with a NULL name. */
} TailorFileQuestion;

/* @file is NULL if the user cancelled. */
typedef void (*TailorFileChosenFunc) (GtkWidget *widget, GFile *file, gpointer data);
/* Called on another thread. */
typedef gboolean (*TailorSaveFunc) (GFile *file, gconstpointer data, GError **error);

/* @callback is not called if the window closes first. @free_data (nullable) always is. */
void tailor_choose_file (GtkWidget *widget,
                         const TailorFileQuestion *question,
                         TailorFileChosenFunc callback,
                         gpointer data,
                         GDestroyNotify free_data);

/* Fails if any window has @file open. Open projects count only @with_projects. */
gboolean tailor_check_output (GFile *file, gboolean with_projects, GError **error);

/* Runs @save in a worker, unless @file is open or a project, and says how it went. The
 * application outlasts it. Takes over @data. */
void tailor_save_file (GtkWidget *widget,
                       GFile *file,
                       TailorSaveFunc save,
                       gpointer data,
                       GDestroyNotify free_data);
/* Asks for a file, and replaces it in the same way with what @write writes. Takes over @data. */
void tailor_save_as (GtkWidget *widget,
                     const TailorFileQuestion *question,
                     TailorWriteFunc write,
                     gpointer data,
                     GDestroyNotify free_data);

/* Shows @error (nullable) in the window of @widget, or if there is none, @news. */
void tailor_widget_report (GtkWidget *widget, const char *news, const GError *error);
