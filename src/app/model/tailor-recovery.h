/* A project in the user's state folder that holds unsaved work, in case the program is killed. A
 * lock beside it tells a file that is in use from one that was left behind, and holds the work's
 * name. Reference counted: the file goes with the last reference, unless it was left behind and
 * nobody has dealt with it. */

#pragma once

#include "app/model/tailor-snapshot.h"

typedef struct _TailorRecovery TailorRecovery;

/* Writes @snapshot to a new file. Safe in any thread. */
TailorRecovery *
tailor_recovery_write (const TailorSnapshot *snapshot, GCancellable *cancellable, GError **error);
/* Returns: (transfer full) (nullable): the oldest file that was left behind. Others do not find it
 * while it is held. */
TailorRecovery *tailor_recovery_find (void);
TailorRecovery *tailor_recovery_ref (TailorRecovery *self);
void tailor_recovery_unref (TailorRecovery *self);

/* Makes a file that was left behind the caller's own, which goes with the last reference. */
void tailor_recovery_adopt (TailorRecovery *self);
/* Both (transfer none). The name is empty for work that had none. */
GFile *tailor_recovery_get_file (TailorRecovery *self);
const char *tailor_recovery_get_name (TailorRecovery *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorRecovery, tailor_recovery_unref)
