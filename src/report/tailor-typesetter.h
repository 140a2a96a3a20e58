/* Text, figures and tables that flow down numbered A4 pages of a PDF. */

#pragma once

#include "plot/tailor-figure.h"
#include "plot/tailor-surface.h"
#include "plot/tailor-text.h"

typedef enum
{
  TAILOR_PARAGRAPH_TITLE, /* Starts a page, and an entry of the outline. */
  TAILOR_PARAGRAPH_HEADING,
  TAILOR_PARAGRAPH_LEAD,
  TAILOR_PARAGRAPH_BODY,
  TAILOR_PARAGRAPH_ITEM, /* Of a list. */
  TAILOR_PARAGRAPH_ASIDE,
} TailorParagraph;

/* Lengths are in the units of a scene, 96 to the inch. */
typedef struct
{
  cairo_t *cr;
  TailorTheme theme;
  TailorText *text;
  const char *footer;
  int page;     /* From 1; 0 before the first. */
  double width; /* Of the column, whose left edge is at 0. */
  double y;     /* Where the next thing goes. */
} TailorTypesetter;

/* @sink and @footer must last until tailor_typesetter_finish(). */
void tailor_typesetter_init (TailorTypesetter *self, TailorSurfaceSink *sink, const char *footer);
gboolean tailor_typesetter_finish (TailorTypesetter *self, TailorSurfaceSink *sink, GError **error);

/* Turns the page unless @height still fits. Returns whether it did. */
gboolean tailor_typesetter_reserve (TailorTypesetter *self, double height);

void tailor_typesetter_add_text (TailorTypesetter *self, TailorParagraph kind, const char *text);
/* The first @n columns of the one row of @values, as large numbers over their titles. */
void tailor_typesetter_add_headlines (TailorTypesetter *self, const TailorTable *values, gsize n);
void tailor_typesetter_add_figure (TailorTypesetter *self, const TailorFigure *figure);
/* A long table is cut short, and says so. A wide one continues below, with its first column. */
void tailor_typesetter_add_table (TailorTypesetter *self, const TailorTable *table);
