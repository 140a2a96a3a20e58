/* Spreads the building of widgets over frames. A page's form, figures, notes and table take some
 * ten milliseconds each to make and lay out, which is too much for one frame. Main thread only. */

#pragma once

#include <gtk/gtk.h>

typedef void (*TailorPacedFunc) (GtkWidget *widget);

/* Has @func called for @widget in its turn, with a frame between any two such calls. It is dropped
 * if the widget is off the screen by then. Asking again before the call changes nothing. */
void tailor_pacer_add (GtkWidget *widget, TailorPacedFunc func);
gboolean tailor_pacer_is_busy (void);
