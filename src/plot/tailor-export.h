/* Figures as PNG, SVG and PDF files, on white. */

#pragma once

#include "core/tailor-settings.h"
#include "plot/tailor-scene.h"

#define TAILOR_MM_PER_INCH 25.4

typedef enum
{
  TAILOR_FORMAT_PNG,
  TAILOR_FORMAT_SVG,
  TAILOR_FORMAT_PDF,
  TAILOR_N_FORMATS,
} TailorFormat;

/* Without the dot. */
const char *tailor_format_get_suffix (TailorFormat format);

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

/* Returns @options (nullable) with the defaults for @figure filled in. */
TailorExportOptions tailor_export_options_complete (const TailorExportOptions *options,
                                                    const TailorFigure *figure);

/* Finds the size in pixels for complete @options, or fails with TAILOR_ERROR_LIMIT. */
gboolean tailor_export_measure_image (const TailorExportOptions *options,
                                      double *width,
                                      double *height,
                                      GError **error);

/* Returns: (transfer full): the figure as an opaque ARGB32 image, or NULL if that would be too
 * large. */
cairo_surface_t *tailor_figure_render (const TailorFigure *figure,
                                       const TailorExportOptions *options,
                                       GError **error);

/* Finds the format from the suffix of @file, or fails with TAILOR_ERROR_USAGE. @format is (out)
 * (optional). */
gboolean tailor_export_check_file (GFile *file, TailorFormat *format, GError **error);

/* Replaces @file, whole or not at all. @options is (nullable). Safe in any thread. */
gboolean tailor_figure_export_as (const TailorFigure *figure,
                                  GFile *file,
                                  TailorFormat format,
                                  const TailorExportOptions *options,
                                  GCancellable *cancellable,
                                  GError **error);
