/* Exports a figure: a preview, with its format, size, resolution and colours. */

#pragma once

#include <adwaita.h>

#include "plot/tailor-figure.h"

#define TAILOR_TYPE_EXPORT_DIALOG (tailor_export_dialog_get_type ())
G_DECLARE_FINAL_TYPE (TailorExportDialog, tailor_export_dialog, TAILOR, EXPORT_DIALOG, AdwWindow)

/* Opens one over the window of @widget. Returns: (transfer none) */
TailorExportDialog *tailor_export_dialog_present (GtkWidget *widget, const TailorFigure *figure);

/* Closes it, and writes @file in a worker, as when the user has chosen that. */
void tailor_export_dialog_save (TailorExportDialog *self, GFile *file);
