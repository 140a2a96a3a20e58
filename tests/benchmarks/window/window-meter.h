/* Measures how a window feels, and prints it line by line against the limits. Beside each time on
 * the clock stands the CPU time, which other programs do not lengthen. */

#pragma once

#include "app/window/tailor-window.h"

/* From now on, it watches the main loop and the frames of @window. */
void meter_start (TailorWindow *window);
/* Watches the frames of the @dialog too. */
void meter_watch (GtkWindow *dialog);
/* Forgets what was measured. */
void meter_reset (void);
/* Prints a heading. */
void meter_begin (const char *title);
/* Prints the longest stall and the frames since the last line. */
void meter_report (const char *what, const char *page, gboolean frames_count);
/* Does that once the work has ended and its figures are drawn. Long work on a page is stopped. */
void meter_report_when_drawn (TailorWindow *window, const char *what, const char *page);
/* Has all of @window painted many times, and reports those frames. */
void meter_repaint (TailorWindow *window, const char *page);

/* Presses Stop, and waits for the work to end. The next line tells the slowest such wait. */
void meter_stop (TailorWindow *window);

/* Counts a miss unless @met. Returns the text to end a line with. */
const char *meter_judge (gboolean met);
/* Prints the verdict. Returns whether every limit was met. */
gboolean meter_finish (void);
