/* Scrolling a list or a table whose adjustment counts rows. */

#pragma once

#include <gtk/gtk.h>

#define TAILOR_ROWS_PER_NOTCH 3

/* Follows a turn of @dy that @scroll reports. Returns whether that moved the @rows: at either end
 * the wheel is left to the page. */
static inline gboolean
tailor_row_wheel_turn (GtkAdjustment *rows,
                       GtkEventControllerScroll *scroll,
                       double dy,
                       int row_height)
{
  const double before = gtk_adjustment_get_value (rows);
  const double step = gtk_event_controller_scroll_get_unit (scroll) == GDK_SCROLL_UNIT_SURFACE
                          ? 2 * dy / MAX (row_height, 1)
                          : dy * TAILOR_ROWS_PER_NOTCH;

  gtk_adjustment_set_value (rows, before + step);

  return gtk_adjustment_get_value (rows) != before;
}
