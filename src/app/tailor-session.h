/* What the pages of one window share, and what a project stores. Main thread only.
 *
 * Signals:
 *   "data-changed" ()            another dataset was opened
 *   "source-changed" ()          that, or the user switched between it and simulated examinees
 *   "settings-changed::JOB" ()   a setting of that job changed
 *   "result-changed::PAGE" ()    that page has another result, partial ones included, or none
 *   "selection-changed" ()
 *   "position-changed" ()        at every frame of playback
 *   "round-changed" ()           only when the position's whole part changes
 *   "dirty-changed" ()
 * and, for the window alone, "replacing" (news), "error" (text) and "show-page" (name, request). */

#pragma once

#include "app/tailor-worker.h"

#define TAILOR_TYPE_SESSION (tailor_session_get_type ())
G_DECLARE_FINAL_TYPE (TailorSession, tailor_session, TAILOR, SESSION, GObject)

typedef enum
{
  TAILOR_SELECTION_NONE,
  TAILOR_SELECTION_PERSON,
  TAILOR_SELECTION_ITEM,
} TailorSelectionKind;

TailorSession *tailor_session_new (void);

/* Returns: (transfer none) (nullable): the responses that were opened last. */
const TailorDataset *tailor_session_get_dataset (TailorSession *self);
/* Keeps a reference to @dataset (nullable), and makes it the examinees. */
void tailor_session_set_dataset (TailorSession *self, const TailorDataset *dataset);
/* Returns: (transfer none): the dataset, or NULL while the user has chosen to simulate. */
const TailorDataset *tailor_session_get_examinees (TailorSession *self);
void tailor_session_set_simulated (TailorSession *self, gboolean simulated);

/* Returns: (transfer none): the live settings of @job, which last as long as the session. After
 * changing them call tailor_session_settings_changed(), so that the sidebar follows. */
TailorSettings *tailor_session_get_settings (TailorSession *self, const TailorJobClass *job);
void tailor_session_settings_changed (TailorSession *self, const TailorJobClass *job);
/* Makes the settings of @job those of @settings: its defaults, then every value given there. */
void tailor_session_adopt_settings (TailorSession *self,
                                    const TailorJobClass *job,
                                    const TailorSettings *settings);

/* Returns: (transfer none) (nullable): the result on the page named @page, such as "run". */
const TailorResult *tailor_session_get_result (TailorSession *self, const char *page);
/* Keeps a reference to @result (nullable). */
void tailor_session_set_result (TailorSession *self, const char *page, const TailorResult *result);

/* The person or item that every page marks. @index (out) (optional) is its place in the answers of
 * the run or dataset; check it against your own, which may be fewer. */
TailorSelectionKind tailor_session_get_selection (TailorSession *self, gsize *index);
void tailor_session_select (TailorSession *self, TailorSelectionKind kind, gsize index);

/* The round of the Run page's result that is on display, from 0 to its last. */
gsize tailor_session_get_round (TailorSession *self);
void tailor_session_set_round (TailorSession *self, gsize round);
/* The same with a fraction, for the movement from one round to the next. */
double tailor_session_get_position (TailorSession *self);
void tailor_session_set_position (TailorSession *self, double position);

/* Whether there is work that no project holds. New results set it. */
gboolean tailor_session_is_dirty (TailorSession *self);
void tailor_session_set_dirty (TailorSession *self, gboolean dirty);

/* Returns: (transfer none): the worker for reading files. The window shows its progress, and its
 * Stop button stops it. */
TailorWorker *tailor_session_get_file_worker (TailorSession *self);

/* Call it before a change that clears results. The window shows the news, which is plain text, with
 * a way back to them. */
void tailor_session_offer_undo (TailorSession *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
/* Shows @error above the page until it is dismissed. G_IO_ERROR_CANCELLED is passed over. */
void tailor_session_report (TailorSession *self, const GError *error);
/* Brings up the page named @page. With a @request (nullable) (transfer full), the page takes over
 * its settings and runs it. */
void tailor_session_show_page (TailorSession *self, const char *page, TailorRequest *request);
