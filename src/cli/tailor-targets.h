/* Where a command's files come from and go to: the meaning of “-”, and what must not be written. */

#pragma once

#include "cli/tailor-invocation.h"

/* Puts the path of standard input or output in place of each “-”. Fails with TAILOR_ERROR_USAGE if
 * two want the same stream, or one needs a real file. */
gboolean tailor_targets_resolve_dashes (TailorInvocation *invocation, GError **error);

/* Finds, before any work is done, the files that could not or must not be written. */
gboolean tailor_targets_check (const TailorInvocation *invocation, GError **error);

/* Whether the user has allowed work that is stored in files to be replaced. */
gboolean tailor_targets_may_overwrite (const TailorInvocation *invocation);
