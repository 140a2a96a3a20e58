/* Printing a result, and writing the files that the command line asked for. */

#pragma once

#include "cli/tailor-invocation.h"

/* Finds, before any work is done, the files that could not or must not be written. */
gboolean tailor_outputs_check (const TailorInvocation *invocation, GError **error);

/* Prints even if a file cannot be written, so that a long run is not lost. */
gboolean tailor_outputs_write (const TailorInvocation *invocation,
                               const TailorResult *result,
                               GError **error);
