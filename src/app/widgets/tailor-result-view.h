/* A result as a page shows it. It does not scroll and has no margins: put it, with whatever else
 * the page has, into tailor_scrolled_page_new(). Use several, each with some of the parts, to put
 * other widgets between them.
 *
 * Signals:
 *   "point-activated" (const TailorFigure *figure, int tag, guint index)
 *   "row-selected" (const char *table, guint row)
 *   "row-activated" (const char *table, guint row) */

#pragma once

#include <adwaita.h>

#include "jobs/tailor-result.h"

#define TAILOR_TYPE_RESULT_VIEW (tailor_result_view_get_type ())
G_DECLARE_FINAL_TYPE (TailorResultView, tailor_result_view, TAILOR, RESULT_VIEW, AdwBin)

/* In the order in which they are shown. */
typedef enum
{
  TAILOR_RESULT_SENTENCE = 1 << 0, /* With the warnings that ask for a setting. */
  TAILOR_RESULT_HEADLINES = 1 << 1,
  TAILOR_RESULT_FIGURES = 1 << 2,
  TAILOR_RESULT_NOTES = 1 << 3,
  TAILOR_RESULT_TABLES = 1 << 4, /* With the values that are not headlines. */
  TAILOR_RESULT_ALL = (1 << 5) - 1,
} TailorResultParts;

GtkWidget *tailor_result_view_new (TailorResultParts parts);
/* One made from a template starts with all parts. */
void tailor_result_view_set_parts (TailorResultView *self, TailorResultParts parts);
/* From the next result on, shows only the figures and tables with these static @names, or with NULL
 * all. */
void tailor_result_view_choose (TailorResultView *self, const char *const *names);

/* Has its figures low enough for a drawer. Call it before the first result. */
void tailor_result_view_make_compact (TailorResultView *self);

/* Shows @result (nullable) in place, so that partial results do not flicker. After none, its
 * figures, notes and tables appear over the next few frames. */
void tailor_result_view_set_result (TailorResultView *self, const TailorResult *result);
/* Marks the path or point with this @label (nullable) in its figures. */
void tailor_result_view_highlight (TailorResultView *self, const char *label);
/* Selects @row of the table named @table whenever that is shown; -1 selects none. */
void tailor_result_view_select_row (TailorResultView *self, const char *table, gssize row);

/* Returns a scrolled window that holds @content with a page's margins. */
GtkWidget *tailor_scrolled_page_new (GtkWidget *content);
