/* The window benchmark's parts for the pages that give a test. */

#pragma once

#include "app/window/tailor-window.h"

/* Opens a sheet of questions, and gives it to a large class while each view is on show in turn. */
void measure_sitting (TailorWindow *window);
