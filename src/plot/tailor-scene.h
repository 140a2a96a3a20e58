/* A figure laid out at one size and in one theme. It is the one drawing path: the screen, every
 * export and the report draw a scene. It does not change, so any thread may use it. */

#pragma once

#include "plot/tailor-figure.h"

/* The part of one panel that is shown, in shares of its axes from their low ends. All zero shows
 * everything. */
typedef struct
{
  gsize panel;
  double x_from;
  double x_to;
  double y_from;
  double y_to;
} TailorZoom;

typedef struct
{
  double width;
  double height;
  TailorTheme theme;
  gboolean title;
  gboolean caption; /* The provenance, in small print. */
  TailorZoom zoom;
} TailorSceneOptions;

gboolean tailor_scene_options_equal (const TailorSceneOptions *a, const TailorSceneOptions *b);

/* The point that is nearest the pointer. */
typedef struct
{
  gsize panel;
  const TailorLayer *layer; /* Owned by the scene. */
  gsize index;              /* Of the point, or of the path. */
  gsize step;               /* Along a path; else the same as the index. */
  double x;                 /* Where it is drawn. */
  double y;
} TailorHit;

typedef struct _TailorScene TailorScene;

TailorScene *tailor_scene_new (const TailorFigure *figure, const TailorSceneOptions *options);
void tailor_scene_free (TailorScene *self);

/* Draws from (0, 0), with no background. */
void tailor_scene_draw (const TailorScene *self, cairo_t *cr);

/* Finds the panel whose plotting area holds the point or lies nearest. FALSE if there is none. */
gboolean tailor_scene_find_panel (const TailorScene *self, double x, double y, gsize *panel);
cairo_rectangle_t tailor_scene_get_area (const TailorScene *self, gsize panel);

/* Returns FALSE if nothing is near. */
gboolean tailor_scene_pick (const TailorScene *self, double x, double y, TailorHit *hit);
/* Returns: (transfer full): the read-out for @hit, as lines of plain text. The first names it. */
char *tailor_scene_describe (const TailorScene *self, const TailorHit *hit);
/* Marks @hit over what tailor_scene_draw() drew. */
void tailor_scene_draw_hit (const TailorScene *self, cairo_t *cr, const TailorHit *hit);

gboolean tailor_zoom_is_active (const TailorZoom *self);
/* Magnifies by @factor about a point given in shares of what is shown now. */
void tailor_zoom_magnify (TailorZoom *self, double factor, double x, double y);
/* Moves by shares of what is shown now, and stops at the edges. */
void tailor_zoom_pan (TailorZoom *self, double dx, double dy);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorScene, tailor_scene_free)
