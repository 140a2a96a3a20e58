/* A figure on a card, with its title, read-outs, zoom, and buttons to copy and export it.
 *
 * Signal: "point-activated" (int tag, guint index): a point or path was clicked. @tag is its
 * layer's, and @index its place there.
 *
 * Actions: figure.copy, figure.export, figure.save-numbers, figure.zoom-in, figure.zoom-out and
 * figure.zoom-reset. */

#pragma once

#include <adwaita.h>

#include "plot/tailor-figure.h"

#define TAILOR_TYPE_FIGURE_VIEW (tailor_figure_view_get_type ())
G_DECLARE_FINAL_TYPE (TailorFigureView, tailor_figure_view, TAILOR, FIGURE_VIEW, AdwBin)

GtkWidget *tailor_figure_view_new (void);

/* Keeps a reference to @figure (nullable). It costs next to nothing, so call it for every frame of
 * an animation: a worker draws the latest figure while the one before stays on screen. The zoom is
 * kept as long as the figure's name is the same. */
void tailor_figure_view_set_figure (TailorFigureView *self, const TailorFigure *figure);
/* A compact figure is low enough for a drawer, at any width. */
void tailor_figure_view_set_compact (TailorFigureView *self, gboolean compact);
/* Returns: (transfer none) (nullable) */
const TailorFigure *tailor_figure_view_get_figure (TailorFigureView *self);
