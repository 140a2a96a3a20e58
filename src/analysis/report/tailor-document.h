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
} TailorDocument;

/* @sink and @footer must last until tailor_document_finish(). */
void tailor_document_init (TailorDocument *self, TailorSurfaceSink *sink, const char *footer);
gboolean tailor_document_finish (TailorDocument *self, TailorSurfaceSink *sink, GError **error);

/* Turns the page unless @height still fits. Returns whether it did. */
gboolean tailor_document_reserve (TailorDocument *self, double height);

void tailor_document_add_text (TailorDocument *self, TailorParagraph kind, const char *text);
/* The first @n columns of the one row of @values, as large numbers over their titles. */
void tailor_document_add_headlines (TailorDocument *self, const TailorTable *values, gsize n);
void tailor_document_add_figure (TailorDocument *self, const TailorFigure *figure);
/* A long table is cut short, and says so. A wide one continues below, with its first column. */
void tailor_document_add_table (TailorDocument *self, const TailorTable *table);
