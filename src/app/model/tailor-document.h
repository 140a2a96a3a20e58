/* All that one window works on, without a widget: the session on show, the work that it replaced,
 * the project's file, and recovery after a crash. Whatever would drop unsaved work goes through
 * here, and waits while "question" is set. Main thread only.
 *
 * Read-only properties: "name", "unsaved", "can-undo", "saving", "question", "error" (text) and
 * "recoverable" (the name of work that a crash left behind).
 *
 * Signals:
 *   "news" (const char *text, gboolean undoable)
 *   "file-used" (GFile *)         it was opened or saved
 *   "present" (TailorAnalysis *)  this should come on screen; NULL for the new data
 *   "store-view" (GVariantDict *) add how the work is shown, for a project
 *   "restore-view" (GVariant *)   and take it back (nullable), once the session has notified
 *   "closed" () */

#pragma once

#include "app/model/tailor-session.h"
#include "io/tailor-file-guard.h"

#define TAILOR_TYPE_DOCUMENT (tailor_document_get_type ())
G_DECLARE_FINAL_TYPE (TailorDocument, tailor_document, TAILOR, DOCUMENT, GObject)

typedef enum
{
  TAILOR_QUESTION_NONE,
  TAILOR_QUESTION_SAVE_CURRENT,  /* The work on show is about to go. */
  TAILOR_QUESTION_SAVE_PREVIOUS, /* The work that undoing would bring back is about to go. */
  TAILOR_QUESTION_OVERWRITE,     /* The project has changed since it was opened or saved here. */
} TailorDocumentQuestion;

TailorDocument *tailor_document_new (void);

/* Both (transfer none). The reader is the worker for reading files. */
TailorSession *tailor_document_get_session (TailorDocument *self);
TailorWorker *tailor_document_get_reader (TailorDocument *self);
/* All (transfer none) (nullable). A name is that of the project, or else of the data. */
GFile *tailor_document_get_file (TailorDocument *self);
const char *tailor_document_get_name (TailorDocument *self);
const char *tailor_document_get_previous_name (TailorDocument *self);
const char *tailor_document_get_error (TailorDocument *self);
const char *tailor_document_get_recoverable (TailorDocument *self);
/* Whether it has data or a result. */
gboolean tailor_document_has_work (TailorDocument *self);
/* Whether the session holds work that is in no file. */
gboolean tailor_document_is_unsaved (TailorDocument *self);
gboolean tailor_document_is_saving (TailorDocument *self);
/* Whether any analysis is at work, or a file is being read or saved. */
gboolean tailor_document_is_busy (TailorDocument *self);
/* Adds to @guard each data file, key and bank that its work was read from, and perhaps its project.
 */
void
tailor_document_guard_files (TailorDocument *self, TailorFileGuard *guard, gboolean with_project);

/* Makes @message (nullable) the error on show. */
void tailor_document_set_error (TailorDocument *self, const char *message);
/* The same for @error, unless it is G_IO_ERROR_CANCELLED. */
void tailor_document_report (TailorDocument *self, const GError *error);

/* Changes. What they replace becomes the previous work, if it is worth keeping. */

/* Responses become the session's data. Other kinds go to the analysis that takes them. */
void tailor_document_open_dataset (TailorDocument *self, const TailorDataset *dataset);
/* Hands the native @file to @analysis, which reads such files itself, and presents that. */
void tailor_document_hand_over_file (TailorDocument *self, TailorAnalysis *analysis, GFile *file);
/* Opens responses that come with the program, and so need no saving. */
void tailor_document_open_example (TailorDocument *self, const TailorDataset *dataset);
/* Takes the open file as it was read with other choices. */
void tailor_document_revise_dataset (TailorDocument *self, const TailorDataset *dataset);
/* @item is a place in the session's whole dataset. The reader makes the new dataset first. */
void tailor_document_exclude_item (TailorDocument *self, gsize item, gboolean excluded);
/* If @file cannot be read, the error is shown and nothing else changes. */
void tailor_document_open_project (TailorDocument *self, GFile *file);
/* Runs @analysis as it is set. */
void tailor_document_run (TailorDocument *self, TailorAnalysis *analysis);
/* Presents the analysis of @request (transfer full), sets it to that and runs it. */
void tailor_document_run_request (TailorDocument *self, TailorRequest *request);
/* Runs @analysis with no inputs and with its defaults, except for "preset". */
void
tailor_document_run_example (TailorDocument *self, TailorAnalysis *analysis, const char *preset);
/* Swaps the work on show with the previous, so that neither is lost. */
void tailor_document_undo (TailorDocument *self);
gboolean tailor_document_can_undo (TailorDocument *self);
/* Opens the recoverable work, or removes it. */
void tailor_document_recover (TailorDocument *self);
void tailor_document_discard_recoverable (TailorDocument *self);
/* Emits "closed" once no unsaved work is left. */
void tailor_document_close (TailorDocument *self);
/* Ends its work and removes its recovery files, without a question. It takes no more changes. */
void tailor_document_shut_down (TailorDocument *self);

/* Saves the work that the question is about, or without a question the work on show. A change that
 * waited then goes on. */
void tailor_document_save (TailorDocument *self, GFile *file);

TailorDocumentQuestion tailor_document_get_question (TailorDocument *self);
/* Answers that the work may go, or the project be overwritten. */
void tailor_document_agree (TailorDocument *self);
/* Drops the question, and any change that waited for it. */
void tailor_document_cancel (TailorDocument *self);
