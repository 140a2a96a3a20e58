/* A workbook's numbers as its sheets show them: 50% is stored as 0.5, and a date as a count of
 * days. */

#pragma once

#include <glib.h>

/* Returns: (transfer none): the code of the number format with an @id that workbooks need not
 * declare. */
const char *tailor_number_format_get_builtin (const char *id);

/* Returns: (transfer full): @value by the format @code, with a decimal point. It keeps decimals,
 * thousands, per cents, powers of ten, fractions, dates, times and any text around them. Days count
 * from 1900, unless the workbook @counts_from_1904. */
char *tailor_number_format_apply (const char *code, double value, gboolean counts_from_1904);
