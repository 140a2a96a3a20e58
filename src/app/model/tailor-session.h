/* The work on show in a document: its data, its analyses, the selection and the playback. This is
 * what a project stores. Main thread only.
 *
 * Read-only properties: "dataset", "examinees" and "selection". A change is complete before the
 * session, its analyses or its playback notify, so no listener depends on another.
 *
 * Signals for its owner, which come before the notifications:
 *   "work-changed" (TailorAnalysis *)  see the analysis
 *   "settings-edited" () */

#pragma once

#include "app/model/tailor-analysis.h"
#include "app/model/tailor-playback.h"

#define TAILOR_TYPE_SESSION (tailor_session_get_type ())
G_DECLARE_FINAL_TYPE (TailorSession, tailor_session, TAILOR, SESSION, GObject)

/* The values are stored in projects. */
typedef enum
{
  TAILOR_SELECTION_NONE,
  TAILOR_SELECTION_PERSON,
  TAILOR_SELECTION_ITEM,
} TailorSelectionKind;

TailorSession *tailor_session_new (void);

/* Holds back all notifications from the one call to the other. */
void tailor_session_freeze (TailorSession *self);
void tailor_session_thaw (TailorSession *self);

/* Returns: (transfer none): the analysis of @spec, which is added unless it is there. */
TailorAnalysis *tailor_session_add_analysis (TailorSession *self, const TailorAnalysisSpec *spec);
/* Returns: (transfer none): every TailorAnalysis, in the order in which they were added. */
const GPtrArray *tailor_session_get_analyses (TailorSession *self);
/* Returns: (transfer none) (nullable): the analysis that runs @job. */
TailorAnalysis *tailor_session_find_analysis (TailorSession *self, const TailorJobClass *job);
/* Returns: (transfer none) */
TailorPlayback *tailor_session_get_playback (TailorSession *self);
/* Drops all work in progress, and keeps what it has published. */
void tailor_session_abandon_work (TailorSession *self);

/* Returns: (transfer none) (nullable): the open responses, without the excluded items. */
const TailorDataset *tailor_session_get_dataset (TailorSession *self);
/* Opens @dataset (nullable), and makes it the examinees. */
void tailor_session_set_dataset (TailorSession *self, const TailorDataset *dataset);
/* Returns: (transfer none): the dataset, or NULL while the user has chosen to simulate. */
const TailorDataset *tailor_session_get_examinees (TailorSession *self);
void tailor_session_set_simulated (TailorSession *self, gboolean simulated);

/* Returns: (transfer none) (nullable): the responses as they were opened, with all their items. */
const TailorDataset *tailor_session_get_whole (TailorSession *self);
/* In these three, @item is a place in the whole. */
gboolean tailor_session_is_excluded (TailorSession *self, gsize item);
/* @dataset is the whole without the items that are then excluded. */
void tailor_session_set_excluded (TailorSession *self,
                                  gsize item,
                                  gboolean excluded,
                                  const TailorDataset *dataset);
/* Returns the @item that is at @place in the dataset. */
gsize tailor_session_find_in_whole (TailorSession *self, gsize place);
/* Says that the dataset is @whole without the @n_items listed in @items. Nothing changes unless
 * that adds up. */
void tailor_session_restore_exclusions (TailorSession *self,
                                        const TailorDataset *whole,
                                        const guint32 *items,
                                        gsize n_items);

/* The person or item that every page marks. @index (out) (optional) is its place in the answers of
 * the run or dataset; check it against your own, which may be fewer. */
TailorSelectionKind tailor_session_get_selection (TailorSession *self, gsize *index);
/* That place, if the selection is of @kind and lies within @answers; otherwise -1. */
gssize tailor_session_get_selected (TailorSession *self,
                                    TailorSelectionKind kind,
                                    const TailorAnswers *answers);
void tailor_session_select (TailorSession *self, TailorSelectionKind kind, gsize index);
