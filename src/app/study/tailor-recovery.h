/* A file in the user's state folder that holds an unsaved study, in case the program is killed. A
 * lock beside it tells a file that is in use from one that was left behind. Reference counted: the
 * file goes with the last reference, unless it was left behind and nobody has dealt with it. */

#pragma once

#include "project/tailor-project.h"

typedef struct _TailorRecovery TailorRecovery;

TailorRecovery *tailor_recovery_new (GError **error);
/* Returns: (transfer full) (nullable): a file that was left behind. Others do not find it now. */
TailorRecovery *tailor_recovery_find (void);
TailorRecovery *tailor_recovery_ref (TailorRecovery *self);
void tailor_recovery_unref (TailorRecovery *self);

/* Makes a file that was left behind the caller's own, which goes with the last reference. */
void tailor_recovery_adopt (TailorRecovery *self);
/* Returns: (transfer none) */
GFile *tailor_recovery_get_file (TailorRecovery *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorRecovery, tailor_recovery_unref)
