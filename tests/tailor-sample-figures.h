/* Seeded figures of every kind, for tests and benchmarks. All (transfer full). */

#pragma once

#include "plot/tailor-export.h"
#include "plot/tailor-scene.h"

/* Paths of persons and items that settle into an order, beside a scatter of their ranks. */
TailorFigure *tailor_sample_order (gsize n_persons, gsize n_items, gsize n_rounds);
/* Two curves and a band on a ratio axis. */
TailorFigure *tailor_sample_curves (gsize n);
/* Four panels: grouped bars, histograms, steps on a logarithmic axis, and labelled points. */
TailorFigure *tailor_sample_panels (void);

/* Exports in the format that the suffix of @file names. */
gboolean tailor_sample_export (const TailorFigure *figure,
                               GFile *file,
                               const TailorExportOptions *options,
                               GCancellable *cancellable,
                               GError **error);

/* Draws @figure on a clear image, and asserts that cairo met no error. */
cairo_surface_t *tailor_sample_render (const TailorFigure *figure,
                                       const TailorSceneOptions *options);
