/* What Ctrl+C and SIGTERM do to tailor-cli. */

#pragma once

#include <gio/gio.h>

/* Call it before any other thread starts. At first there is nothing to keep, so a signal ends the
 * program at once, with status 1.
 * Returns: (transfer none): what a signal cancels. It lasts as long as the program. */
GCancellable *tailor_interruption_watch (void);

/* From now on a signal only cancels, so that what is finished is kept and no file is left half
 * written. A second signal, or ten more seconds, ends the program. */
void tailor_interruption_allow_finishing (void);
