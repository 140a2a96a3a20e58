#pragma once

#include "app/model/tailor-refresher.h"
#include "app/widgets/tailor-figure-area.h"

typedef struct _TailorFigurePicture TailorFigurePicture;

struct _TailorFigureArea
{
  GtkWidget parent_instance;

  TailorFigure *figure;
  TailorZoom zoom;
  gboolean is_compact;
  TailorFigurePicture *picture; /* (nullable): what is on screen. */
  const TailorScene *scene;     /* (nullable): the picture's. */
  TailorRefresher *painter;

  GtkWidget *readout;
  gboolean pointing; /* With the pointer, or by the keyboard. */
  double pointer_x;
  double pointer_y;
  TailorHit hit; /* Its layer is NULL where there is none. */

  gboolean dragged;
  TailorZoom drag_zoom; /* As it was when the drag began. */
  double pinch_scale;
};

void tailor_figure_area_set_zoom (TailorFigureArea *self, const TailorZoom *zoom);
/* Moves the read-out to the point. A NAN @x hides it. */
void tailor_figure_area_point_at (TailorFigureArea *self, double x, double y);
/* Emits "point-activated" for the point that has the read-out. Returns whether there is one. */
gboolean tailor_figure_area_activate_hit (TailorFigureArea *self);

/* tailor-figure-area-input.c */
void tailor_figure_area_add_controllers (TailorFigureArea *self);
