/* Item parameters as fixed-width text: BILOG-MG's .PAR file and the item file of Winsteps. */

#pragma once

#include "io/containers/tailor-lines.h"
#include "io/tailor-grid.h"

gboolean tailor_parameter_file_matches (TailorLines lines);
/* Fills the empty @grid with a header and a row for each item. */
gboolean tailor_parameter_file_read (TailorGrid *grid, TailorLines lines, GError **error);
