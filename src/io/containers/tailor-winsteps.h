/* A Winsteps file: control lines, the items' names, and a fixed-width line for each person. */

#pragma once

#include "io/containers/tailor-lines.h"
#include "io/tailor-grid.h"
#include "io/tailor-reading.h"

/* Fills the empty @grid with a header and the persons' ids and scored answers. */
gboolean
tailor_winsteps_read (TailorGrid *grid, TailorLines lines, TailorReading *reading, GError **error);
