/* Measures how a window feels, and prints it line by line against the limits. Beside each time on
 * the clock stands the CPU time, which other programs do not lengthen. */

#pragma once

#include "app/window/tailor-window.h"

/* From now on, it watches the main loop and the frames of @window. */
void meter_start (TailorWindow *window);
/* Forgets what was measured. */
void meter_reset (void);
/* Prints a heading. */
void meter_begin (const char *title);
/* Prints the longest stall and the frames since the last line. */
void meter_report (const char *what, const char *page, gboolean frames_count);

/* Presses Stop, and waits for the work to end. The next line tells the slowest such wait. */
void meter_stop (TailorWindow *window);

/* Counts a miss unless @met. Returns the text to end a line with. */
const char *meter_judge (gboolean met);
/* Prints the verdict. Returns whether every limit was met. */
gboolean meter_finish (void);
