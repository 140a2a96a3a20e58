/* Printing a result, and writing the files that the command line asked for. */

#pragma once

#include "cli/tailor-invocation.h"

/* Settles where each output goes, and refuses before any work is done what could not or must not be
 * written. */
gboolean tailor_outputs_prepare (TailorInvocation *invocation, GError **error);

/* Goes on after a file that cannot be written, so that a long run is not lost. A result that was
 * stopped early replaces no file, and what it lacks is passed over with a note. */
gboolean tailor_outputs_write (const TailorInvocation *invocation,
                               const TailorResult *result,
                               GError **error);
