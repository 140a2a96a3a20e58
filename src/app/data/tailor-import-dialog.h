/* A preview of how a table is read, with every choice open to correction. */

#pragma once

#include <adwaita.h>

#include "app/data/tailor-import-work.h"

#define TAILOR_TYPE_IMPORT_DIALOG (tailor_import_dialog_get_type ())
G_DECLARE_FINAL_TYPE (TailorImportDialog, tailor_import_dialog, TAILOR, IMPORT_DIALOG, AdwWindow)

/* Shows the dialog over the widget that is the source of @task, and in the end returns the dataset
 * there, or G_IO_ERROR_CANCELLED. Takes over @work, which need not have run yet. */
void tailor_import_dialog_show (GTask *task, TailorImportWork *work);
