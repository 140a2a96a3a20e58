/* The data files of SPSS, Stata and SAS, through ReadStat. */

#pragma once

#include "io/tailor-grid.h"
#include "io/tailor-reading.h"

typedef struct _TailorStatisticalFormat TailorStatisticalFormat;

/* Returns: (transfer none) (nullable): the format whose signature starts @head. */
const TailorStatisticalFormat *tailor_statistical_find_format (const char *head, gsize size);

/* Values that the file declares missing become empty cells. The grid gets the variables' labels,
 * the values' labels and the column that weights the cases. */
TailorGrid *tailor_statistical_read (const TailorStatisticalFormat *format,
                                     GBytes *bytes,
                                     TailorReading *reading,
                                     GError **error);
