/* Plain text on any cairo_t, in a theme's font. It measures the same on every kind of surface. */

#pragma once

#include "plot/tailor-theme.h"

typedef struct
{
  double scale; /* Of the theme's font size; 0 counts as 1. */
  gboolean bold;
  double max_width; /* Longer text is shortened with an ellipsis; 0 for no limit. */
  int max_lines;    /* More than 1 lets it wrap first. */
  /* The point of the text that is placed: 0 its left or top, 0.5 its middle, 1 the other end. */
  double x_anchor;
  double y_anchor;
  double angle;  /* In radians, clockwise. */
  gboolean halo; /* An outline in the paper's colour keeps it legible over lines. */
} TailorTextStyle;

/* Use one in a single thread. */
typedef struct _TailorText TailorText;

TailorText *tailor_text_new (const TailorTheme *theme);
void tailor_text_free (TailorText *self);

/* Returns the width before any turning. @height is (out) (optional). */
double tailor_text_measure (TailorText *self,
                            const char *text,
                            const TailorTextStyle *style,
                            double *height);
/* Draws with the source of @cr, and returns the height. */
double tailor_text_draw (TailorText *self,
                         cairo_t *cr,
                         const char *text,
                         const TailorTextStyle *style,
                         double x,
                         double y);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorText, tailor_text_free)
