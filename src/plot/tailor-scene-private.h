/* What the parts of the renderer share. */

#pragma once

#include "plot/tailor-scale.h"
#include "plot/tailor-scene.h"

#define TAILOR_SMALL_SCALE 0.85 /* The size of labels among the data. */

/* The labelled layers, one for each label and kind, in rows above the panels. */
typedef struct
{
  GPtrArray *layers;
  cairo_rectangle_t box;
} TailorLegend;

/* How the ends of a panel's lines and paths are named. */
typedef enum
{
  TAILOR_ENDS_NONE,
  TAILOR_ENDS_LIST,    /* All of them, spread out in one column. */
  TAILOR_ENDS_COLUMNS, /* A column for each layer: the names that fit, or a histogram. */
} TailorEnds;

/* A panel, laid out. */
typedef struct
{
  const TailorPanel *panel;
  TailorLayer *layers; /* The figure's, with the styles that the theme calls for. */
  gsize n_layers;
  gboolean has_data;
  gboolean zoomed;
  gboolean names_lines; /* Its lines are labelled directly, and not in a legend. */
  gboolean repeats_x_title;
  gboolean repeats_y_title;
  gboolean repeats_y_labels;
  TailorEnds ends;
  double ends_width;
  TailorTextStyle title_style;
  double title_height;
  cairo_rectangle_t cell;
  cairo_rectangle_t area;
  TailorScale x;
  TailorScale y;
  TailorLegend legend;
} TailorPanelFrame;

struct _TailorScene
{
  TailorFigure *figure;
  TailorSceneOptions options;
  double em; /* The font size. */
  cairo_rectangle_t body;
  TailorLegend legend;
  TailorPanelFrame *frames;
  gsize n_frames;
};

/* A coarse map of where a panel has ink, by which labels find room. */
typedef struct
{
  cairo_rectangle_t area;
  int n_columns;
  int n_rows;
  guint8 *cells;
} TailorRoom;

/* The state of laying out or drawing, which belongs to one thread. */
typedef struct
{
  const TailorScene *scene;
  const TailorTheme *theme;
  TailorText *text;
  cairo_t *cr;                   /* NULL while laying out. */
  const TailorPanelFrame *frame; /* The one being drawn. */
  TailorRoom room;
} TailorCanvas;

static inline void
tailor_canvas_set_colour (const TailorCanvas *self, TailorColour colour, double alpha)
{
  tailor_theme_set_source (self->theme, self->cr, colour, alpha);
}

static inline gboolean
tailor_layer_is_rule (const TailorLayer *self)
{
  return self->kind >= TAILOR_LAYER_RULE_X && self->kind <= TAILOR_LAYER_DIAGONAL;
}

static inline gboolean
tailor_layer_is_curve (const TailorLayer *self)
{
  return self->kind == TAILOR_LAYER_LINE || self->kind == TAILOR_LAYER_STEPS;
}

static inline gboolean
tailor_layer_is_bars (const TailorLayer *self)
{
  return self->kind == TAILOR_LAYER_BARS || self->kind == TAILOR_LAYER_HISTOGRAM;
}

/* Too many paths to mark or name each. */
static inline gboolean
tailor_layer_is_crowd (const TailorLayer *self)
{
  return self->n_paths > 300;
}

/* False for NAN. */
static inline gboolean
tailor_panel_frame_contains (const TailorPanelFrame *self, double x, double y)
{
  return x >= self->area.x - 0.5 && x <= self->area.x + self->area.width + 0.5
         && y >= self->area.y - 0.5 && y <= self->area.y + self->area.height + 0.5;
}

/* tailor-frames.c: styles and ranges. */
void tailor_scene_build_frames (TailorScene *self);
/* The least distance between neighbouring x of a layer of bars. */
double tailor_layer_get_pitch (const TailorLayer *self);

/* tailor-layout.c */
void tailor_scene_lay_out (TailorScene *self, const TailorCanvas *canvas);

/* tailor-axes.c */
void tailor_draw_grid (const TailorCanvas *canvas);
void tailor_draw_axes (const TailorCanvas *canvas);

/* tailor-legend.c */
void tailor_legend_collect (TailorLegend *self, const TailorPanelFrame *frames, gsize n_frames);
gboolean tailor_legend_is_ambiguous (const TailorLegend *self);
/* Returns the height that it needs at its box's width; draws it if the canvas has a cairo_t. */
double tailor_legend_flow (const TailorLegend *self, const TailorCanvas *canvas);

/* tailor-pen.c */
void tailor_pen_set_line (const TailorCanvas *canvas, TailorDash dash, double width);
/* Sets the colour, width and dashes of a layer's line. */
void tailor_pen_set_curve (const TailorCanvas *canvas, const TailorLayer *layer);
/* The opacity of a band's or bar's inside. */
double tailor_pen_get_fill (const TailorCanvas *canvas, const TailorLayer *layer);
/* Where a line of width 1 near @place is sharp. */
double tailor_pen_snap (const TailorCanvas *canvas, double place);
void tailor_pen_trace_marker (cairo_t *cr, TailorMarker marker, double x, double y, double radius);
void tailor_pen_draw_marker (const TailorCanvas *canvas,
                             const TailorLayer *layer,
                             double x,
                             double y,
                             double radius,
                             double alpha);

/* tailor-layers.c */
void tailor_draw_layer (TailorCanvas *canvas, const TailorLayer *layer);
/* The left edge and the width of a layer's bars, relative to their x. */
void tailor_panel_frame_get_bar (const TailorPanelFrame *self,
                                 const TailorLayer *layer,
                                 double *offset,
                                 double *width);
/* The ends of a rule within the area, as x and y twice. FALSE if it lies outside. */
gboolean tailor_panel_frame_get_rule (const TailorPanelFrame *self,
                                      const TailorLayer *layer,
                                      double ends[4]);
void tailor_panel_frame_trace_path (const TailorPanelFrame *self,
                                    cairo_t *cr,
                                    const TailorLayer *layer,
                                    gsize path);

/* tailor-density.c: layers too large to draw mark by mark. */
void
tailor_draw_point_density (const TailorCanvas *canvas, const TailorLayer *layer, double radius);
void tailor_draw_path_density (const TailorCanvas *canvas, const TailorLayer *layer);

/* tailor-ends.c */
void tailor_panel_frame_plan_ends (TailorPanelFrame *self, const TailorCanvas *canvas);
void tailor_draw_ends (const TailorCanvas *canvas);

/* tailor-notes.c: labels among the data. */
void tailor_room_init (TailorRoom *self, const cairo_rectangle_t *area);
void tailor_room_take_line (TailorRoom *self, double x0, double y0, double x1, double y1);
void tailor_room_take_box (TailorRoom *self, const cairo_rectangle_t *box);
void tailor_draw_notes (TailorCanvas *canvas);
