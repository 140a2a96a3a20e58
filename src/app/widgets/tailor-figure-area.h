/* The picture of a figure. A worker draws it, so no figure can stall the window, and the picture
 * before stays until the new one is ready.
 *
 * Signals: "point-activated" (int tag, guint index) and "zoom-changed" (). */

#pragma once

#include <gtk/gtk.h>

#include "plot/tailor-scene.h"

#define TAILOR_TYPE_FIGURE_AREA (tailor_figure_area_get_type ())
G_DECLARE_FINAL_TYPE (TailorFigureArea, tailor_figure_area, TAILOR, FIGURE_AREA, GtkWidget)

/* Keeps a reference to @figure (nullable). */
void tailor_figure_area_set_figure (TailorFigureArea *self, const TailorFigure *figure);
/* As tailor_figure_view_set_compact(). */
void tailor_figure_area_set_compact (TailorFigureArea *self, gboolean compact);
/* Returns: (transfer none) (nullable) */
const TailorFigure *tailor_figure_area_get_figure (TailorFigureArea *self);
/* Returns: (transfer none) (nullable): what is on screen, if that is up to date. */
const TailorScene *tailor_figure_area_get_scene (TailorFigureArea *self);

/* Zooms about the pointer, or else the middle of a panel. A @factor of 0 shows everything. */
void tailor_figure_area_magnify (TailorFigureArea *self, double factor);
gboolean tailor_figure_area_is_zoomed (TailorFigureArea *self);
