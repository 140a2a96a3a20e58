/* Numbers in files, which never depend on the locale. */

#pragma once

#include <glib.h>

#define TAILOR_NUMBER_SIZE 40

/* Writes @value and a NUL into @buffer, of TAILOR_NUMBER_SIZE bytes, and returns the length. The
 * text is valid JSON and reads back as the same double. A value that is not finite gives "". */
gsize tailor_number_serialize (char *buffer, double value);

/* Reads the whole of @text as a decimal number, with a point or a comma as its decimal mark and
 * either sign for minus. Returns NAN for anything else. */
double tailor_number_parse (const char *text);
