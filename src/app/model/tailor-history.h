/* The books that a document keeps on its session: which work is unsaved, which file it belongs to,
 * and the previous work that a change replaced. */

#pragma once

#include "app/model/tailor-session.h"
#include "app/model/tailor-snapshot.h"

/* What a change takes off the screen. */
typedef enum
{
  TAILOR_SCOPE_NOTHING,
  TAILOR_SCOPE_ANALYSIS, /* The result and inputs of one analysis. */
  TAILOR_SCOPE_RESULTS,  /* The results that came from the data. */
  TAILOR_SCOPE_DATA,     /* Those, and the data with what was done to them. */
  TAILOR_SCOPE_EVERYTHING,
} TailorScope;

/* Owns every member but the session. Work is unsaved if it changed after the revision that was
 * saved, so a result that arrives during saving stays unsaved. */
typedef struct
{
  TailorSession *session;
  guint64 revision;
  guint64 saved_revision;
  guint64 opened_revision; /* At which other work, of another file, came on show. */
  guint64 edited_revision; /* Of the last change to data or settings that counts as work. */
  GHashTable *revisions;   /* From each TailorAnalysis that holds work to its last change. */

  GFile *file; /* (nullable): where Save writes. */
  TailorFileStamp stamp;

  TailorSnapshot *previous;       /* (nullable) */
  gboolean previous_unsaved;      /* It differs from its file. */
  gboolean previous_is_only_copy; /* It has work that is neither in a file nor on show. */
} TailorHistory;

void tailor_history_init (TailorHistory *self, TailorSession *session);
void tailor_history_clear (TailorHistory *self);

void tailor_history_note_work (TailorHistory *self, TailorAnalysis *analysis);
void tailor_history_note_edit (TailorHistory *self);
/* Other work has come on show, which belongs to the file of @source (nullable). */
void tailor_history_note_opened (TailorHistory *self, const TailorSnapshot *source);
/* What the session holds now is all in its file. */
void tailor_history_note_clean (TailorHistory *self);
/* None of it is. */
void tailor_history_note_unsaved (TailorHistory *self);
/* @snapshot, which is the previous work or was taken at @revision, has been written to @file. */
void tailor_history_note_saved (TailorHistory *self,
                                const TailorSnapshot *snapshot,
                                guint64 revision,
                                GFile *file,
                                const TailorFileStamp *stamp);

/* Whether a change of @scope would take unsaved work off the screen. @analysis is for
 * TAILOR_SCOPE_ANALYSIS. */
gboolean
tailor_history_would_lose (const TailorHistory *self, TailorScope scope, TailorAnalysis *analysis);
/* Makes @snapshot (transfer full) of the session the previous work, before such a change. */
void tailor_history_set_aside (TailorHistory *self,
                               TailorSnapshot *snapshot,
                               TailorScope scope,
                               TailorAnalysis *analysis);
