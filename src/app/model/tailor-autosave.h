/* Keeps recovery files of a document's unsaved work. New files are whole before the old ones go, so
 * a crash at any moment leaves a copy. Main thread only. */

#pragma once

#include "app/model/tailor-recovery.h"

typedef struct _TailorAutosave TailorAutosave;

/* Static data. */
typedef struct
{
  /* Adds to @snapshots a reference to each TailorSnapshot of unsaved work, the oldest first. One
   * that was added the last time is not written again. */
  void (*collect) (gpointer owner, GPtrArray *snapshots);
  /* Called once for each spell of failures. */
  void (*warn) (gpointer owner, const GError *error);
} TailorAutosaveClass;

TailorAutosave *tailor_autosave_new (const TailorAutosaveClass *klass, gpointer owner);
/* Removes its files. */
void tailor_autosave_free (TailorAutosave *self);

/* Brings the files up to date after a second, or later for work that is slow to write. */
void tailor_autosave_schedule (TailorAutosave *self);
/* Keeps a file that was left behind, whose work has been recovered, until the next writing. */
void tailor_autosave_adopt (TailorAutosave *self, TailorRecovery *recovery);
