/* Text, figures and tables that flow down numbered A4 pages of a PDF. */

#pragma once

#include "plot/tailor-figure.h"
#include "plot/tailor-surface.h"
#include "plot/tailor-text.h"

typedef enum
{
  TAILOR_PARAGRAPH_COVER, /* The document's title. */
  TAILOR_PARAGRAPH_TITLE, /* Starts a page, and an entry of the outline. */
  TAILOR_PARAGRAPH_HEADING,
  TAILOR_PARAGRAPH_LEAD,
  TAILOR_PARAGRAPH_BODY,
  TAILOR_PARAGRAPH_ITEM,    /* Of a list. */
  TAILOR_PARAGRAPH_WARNING, /* An item that is marked as one. */
  TAILOR_PARAGRAPH_ASIDE,
} TailorParagraph;

/* Lengths are in the units of a scene, 96 to the inch. */
typedef struct
{
  cairo_t *cr;
  TailorTheme theme;
  TailorText *text;
  const char *footer;
  int page;       /* From 1; 0 before the first. */
  double width;   /* Of the column, whose left edge is at 0. */
  double y;       /* Where the next thing goes. */
  gboolean draws; /* Until then it only finds where things go. */
} TailorTypesetter;

/* @sink and @footer must last until tailor_typesetter_finish(). */
void tailor_typesetter_init (TailorTypesetter *self, TailorSurfaceSink *sink, const char *footer);
/* Ends the pass that draws nothing, and begins again at the first page. */
void tailor_typesetter_start_drawing (TailorTypesetter *self);
gboolean tailor_typesetter_finish (TailorTypesetter *self, TailorSurfaceSink *sink, GError **error);

/* Turns the page unless @height still fits. Returns whether it did. */
gboolean tailor_typesetter_reserve (TailorTypesetter *self, double height);

/* Both draw in @colour, if anything is drawn yet. Placing returns the height of @text. */
double tailor_typesetter_place_text (TailorTypesetter *self,
                                     const char *text,
                                     const TailorTextStyle *style,
                                     TailorColour colour,
                                     double x,
                                     double y);
void tailor_typesetter_place_rule (TailorTypesetter *self,
                                   TailorColour colour,
                                   double x,
                                   double width,
                                   double thickness);

void tailor_typesetter_add_text (TailorTypesetter *self, TailorParagraph kind, const char *text);
void tailor_typesetter_add_contents_line (TailorTypesetter *self, const char *heading, int page);
/* The first @n columns of the one row of @values, as large numbers over their titles. */
void tailor_typesetter_add_headlines (TailorTypesetter *self, const TailorTable *values, gsize n);
void tailor_typesetter_add_figure (TailorTypesetter *self, const TailorFigure *figure);
/* A very long table is only named. A wide one continues below, with the columns that tell its rows
 * apart. */
void tailor_typesetter_add_table (TailorTypesetter *self, const TailorTable *table);
