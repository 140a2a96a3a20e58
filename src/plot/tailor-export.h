/* Figures as PNG, SVG and PDF files, on white. */

#pragma once

#include "core/tailor-settings.h"
#include "plot/tailor-figure.h"

typedef enum
{
  TAILOR_FORMAT_PNG,
  TAILOR_FORMAT_SVG,
  TAILOR_FORMAT_PDF,
} TailorFormat;

/* Fields left zero take their defaults. */
typedef struct
{
  double width;      /* In millimetres. */
  double height;     /* In millimetres; by default the figure's aspect decides. */
  double resolution; /* In dots per inch. */
  gboolean greyscale;
  gboolean bare; /* Without title and caption, for a journal that sets its own. */
} TailorExportOptions;

/* plot-width, plot-height, plot-resolution, plot-greyscale and plot-bare. */
extern const TailorSettingGroup tailor_export_settings;

TailorExportOptions tailor_export_options_read (const TailorSettings *settings);

/* Finds the format from the suffix of @file, or fails with TAILOR_ERROR_USAGE. @format is (out)
 * (optional). */
gboolean tailor_export_check_file (GFile *file, TailorFormat *format, GError **error);

/* Replaces @file, whole or not at all. @options is (nullable). Safe in any thread. */
gboolean tailor_figure_export (const TailorFigure *figure,
                               GFile *file,
                               const TailorExportOptions *options,
                               GCancellable *cancellable,
                               GError **error);
