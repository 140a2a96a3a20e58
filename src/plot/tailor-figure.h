/* A figure, declared as panels of layers. It says what is shown and never how large or in which
 * theme. Reference counted; fill it while you hold the only reference. Everything passed in is
 * copied, and all text is plain and translated already. Fields left zero are good defaults:
 *
 *   figure = tailor_figure_new ("fill", _ ("Percent of fill"), description);
 *   tailor_figure_add_panel (figure, &(TailorPanel){ .x = { _ ("Responses per person") },
 *                                                    .y = { _ ("Filled"), TAILOR_AXIS_PERCENT } });
 *   tailor_figure_add_layer (figure, &(TailorLayer){ TAILOR_LAYER_LINE, _ ("TAILOR"), .n = n,
 *                                                    .x = responses, .y = fill });
 *
 * The values of these enumerations are stored in projects: add to their ends only. */

#pragma once

#include "core/tailor-table.h"
#include "plot/tailor-theme.h"

typedef enum
{
  TAILOR_AXIS_LINEAR,
  TAILOR_AXIS_LOG,
  TAILOR_AXIS_RATIO,      /* Logarithmic, and symmetric about 1. */
  TAILOR_AXIS_PERCENT,    /* Shares from 0 to 1, shown as percentages. */
  TAILOR_AXIS_WHOLE,      /* Ticks at whole numbers only. */
  TAILOR_AXIS_CATEGORIES, /* Category i lies at i; on a y axis the first is at the top. */
  TAILOR_N_AXIS_SCALES,
} TailorAxisScale;

typedef struct
{
  const char *title; /* (nullable) */
  TailorAxisScale scale;
  /* An end that is NAN follows the data; so do both where they are equal. */
  double minimum;
  double maximum;
  TailorLabels *categories; /* (nullable) */
  /* Takes one range with every other panel's axis that says so. */
  gboolean shared;
} TailorAxis;

/* Returns: (transfer none) (nullable): the name of the category nearest @value. */
const char *tailor_axis_get_category (const TailorAxis *self, double value);

typedef struct
{
  const char *title; /* (nullable) */
  TailorAxis x;
  TailorAxis y;
  double weight; /* Its share of the width, or of the height if stacked; 0 counts as 1. */
} TailorPanel;

typedef enum
{
  TAILOR_LAYER_LINE,      /* Through x, y; NAN breaks it. May have markers and error bars. */
  TAILOR_LAYER_STEPS,     /* Each y holds until the next x. */
  TAILOR_LAYER_POINTS,    /* At x, y. May have error bars and labels. Any number of them. */
  TAILOR_LAYER_BAND,      /* From lower to upper, over x; NAN breaks it. */
  TAILOR_LAYER_BARS,      /* From 0 to y at x. Several such layers stand side by side. */
  TAILOR_LAYER_HISTOGRAM, /* Bars that touch, centred on evenly spaced x. Several overlap. */
  TAILOR_LAYER_RULE_X,    /* An upright line at x = value. */
  TAILOR_LAYER_RULE_Y,    /* A level line at y = value. */
  TAILOR_LAYER_DIAGONAL,  /* The line y = x + value. */
  TAILOR_LAYER_TEXT,      /* The labels, centred on x, y. */
  TAILOR_LAYER_PATHS,     /* Many thin lines over the same rising x, marked and named at the end. */
  TAILOR_N_LAYER_KINDS,
} TailorLayerKind;

typedef enum
{
  TAILOR_DASH_SOLID,
  TAILOR_DASH_DASHED,
  TAILOR_DASH_DOTTED,
  TAILOR_DASH_DASH_DOT,
  TAILOR_DASH_LONG,
  TAILOR_N_DASHES,
} TailorDash;

typedef enum
{
  TAILOR_MARKER_NONE, /* Points then get circles. */
  TAILOR_MARKER_CIRCLE,
  TAILOR_MARKER_SQUARE,
  TAILOR_MARKER_TRIANGLE,
  TAILOR_MARKER_DIAMOND,
  TAILOR_MARKER_CROSS,
  TAILOR_MARKER_RING,
  TAILOR_N_MARKERS,
} TailorMarker;

typedef enum
{
  TAILOR_EMPHASIS_NORMAL,
  TAILOR_EMPHASIS_FAINT,
  TAILOR_EMPHASIS_STRONG, /* For what the user has selected. */
  TAILOR_N_EMPHASES,
} TailorEmphasis;

/* Layers are painted in the order in which they were added. Rules and diagonals are always grey,
 * and carry their label beside them. Other labels go into the legend, where layers with the same
 * label share an entry. Series that differ only by colour get dashes and markers in greyscale. */
typedef struct
{
  TailorLayerKind kind;
  const char *label; /* (nullable) */
  TailorColour colour;
  TailorDash dash;
  TailorMarker marker;
  TailorEmphasis emphasis;
  double value; /* Of a rule or diagonal. */
  gsize n;
  const double *x;     /* (nullable): NULL stands for 0, 1, 2, … */
  const double *y;     /* (nullable) */
  const double *lower; /* (nullable): with upper, a band or error bars. */
  const double *upper;
  /* (nullable): one for each point or path; shared, not copied. They show in read-outs, and in the
   * figure where there is room. */
  TailorLabels *labels;
  gsize n_paths;
  const float *paths; /* Path p at x[i] is paths[i * n_paths + p]. */
  int tag;            /* Yours: handed back when a point of this layer is clicked. */
} TailorLayer;

/* Whether its enumerations are in range and it has the arrays that its kind needs. */
gboolean tailor_layer_is_valid (const TailorLayer *self);

typedef enum
{
  TAILOR_ARRANGE_ROW, /* Side by side; many panels wrap into a grid. */
  TAILOR_ARRANGE_STACK,
  TAILOR_N_ARRANGEMENTS,
} TailorArrangement;

/* For a figure that paints itself. Its functions are called from any thread. */
typedef struct
{
  /* Paints the body, without title or caption, from (0, 0) to (@width, @height). */
  void (*paint) (gconstpointer data,
                 cairo_t *cr,
                 double width,
                 double height,
                 const TailorTheme *theme);
  TailorTable *(*to_table) (gconstpointer data); /* (nullable) */
  GDestroyNotify free;                           /* (nullable) */
} TailorPainter;

typedef struct _TailorFigure TailorFigure;

/* @name is what --figure takes. @description (nullable) says what it shows, for screen readers. */
TailorFigure *tailor_figure_new (const char *name, const char *title, const char *description);
/* Takes @data. @painter is static. Such a figure is not stored in projects. */
TailorFigure *tailor_figure_new_painted (const char *name,
                                         const char *title,
                                         const char *description,
                                         const TailorPainter *painter,
                                         gpointer data);
TailorFigure *tailor_figure_ref (const TailorFigure *self);
void tailor_figure_unref (TailorFigure *self);

void tailor_figure_add_panel (TailorFigure *self, const TailorPanel *panel);
/* Adds to the panel that was added last. */
void tailor_figure_add_layer (TailorFigure *self, const TailorLayer *layer);
void tailor_figure_set_arrangement (TailorFigure *self, TailorArrangement arrangement);
/* Makes the panels a table with so many columns at every size, filled row by row. */
void tailor_figure_set_n_columns (TailorFigure *self, guint n_columns);
/* The width over the height that suits it best, where the panels' own would not. */
void tailor_figure_set_aspect (TailorFigure *self, double aspect);
/* The seed and settings that it came from. */
void tailor_figure_set_provenance (TailorFigure *self, const char *text);
/* A sentence that is shown in place of the panels, to say why there is nothing to draw. */
void tailor_figure_set_empty_reason (TailorFigure *self, const char *text);

/* All (transfer none). Description, provenance and reason may be NULL. */
const char *tailor_figure_get_name (const TailorFigure *self);
const char *tailor_figure_get_title (const TailorFigure *self);
const char *tailor_figure_get_description (const TailorFigure *self);
const char *tailor_figure_get_provenance (const TailorFigure *self);
const char *tailor_figure_get_empty_reason (const TailorFigure *self);
TailorArrangement tailor_figure_get_arrangement (const TailorFigure *self);
/* 0 where the arrangement decides. */
guint tailor_figure_get_n_columns (const TailorFigure *self);
double tailor_figure_get_aspect (const TailorFigure *self);
gsize tailor_figure_get_n_panels (const TailorFigure *self);
const TailorPanel *tailor_figure_get_panel (const TailorFigure *self, gsize panel);
/* Returns the layers of @panel. In them x is never NULL, nor is any array that their kind needs. */
const TailorLayer *tailor_figure_get_layers (const TailorFigure *self, gsize panel, gsize *n);
/* Returns NULL unless the figure paints itself. @data is (out) (optional). */
const TailorPainter *tailor_figure_get_painter (const TailorFigure *self, gconstpointer *data);

/* Returns: (transfer full): its numbers, a row for each point. */
TailorTable *tailor_figure_to_table (const TailorFigure *self);

/* Returns a floating variant, or NULL for a figure that paints itself. */
GVariant *tailor_figure_to_variant (const TailorFigure *self);
TailorFigure *tailor_figure_new_from_variant (GVariant *variant, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorFigure, tailor_figure_unref)
