/* Projects in format 1, which release 1.0.0 wrote. They are converted to the current format as they
 * are read, so nothing outside this folder knows their types. */

#pragma once

#include <glib.h>

/* Returns: (transfer full) (nullable): the @contents of a format 1 file in the current format, or
 * NULL if they make no sense. */
GVariant *tailor_format_1_convert (GVariant *contents);

/* Returns: (transfer full): @contents, whose parts are converted already, with the window's state
 * in the current format. */
GVariant *tailor_format_1_convert_window (GVariant *contents);

/* A kind of part whose type has changed. Every such part is boxed in a "v", and no two kinds have
 * the same type. */
typedef struct
{
  const char *type; /* In format 1. */
  /* Returns a floating variant in the current format, or NULL if @part makes no sense. The parts
   * boxed inside @part are converted already. */
  GVariant *(*convert) (GVariant *part);
} TailorFormat1Part;
