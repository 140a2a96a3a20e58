/* The teacher's side of a live test: it starts or continues a sitting, passes on the controls, and
 * keeps the status and the results up to date. The sitting is the file of the results' analysis,
 * and may be served here, by another program, or not at all. Main thread only.
 *
 * Signal: "changed" () */

#pragma once

#include "app/model/tailor-document.h"
#include "live/tailor-sitting.h"

#define TAILOR_TYPE_SITTING_MODEL (tailor_sitting_model_get_type ())
G_DECLARE_FINAL_TYPE (TailorSittingModel, tailor_sitting_model, TAILOR, SITTING_MODEL, GObject)

extern const TailorAnalysisSpec tailor_questions_analysis;
/* The settings of the next sitting. */
extern const TailorAnalysisSpec tailor_serve_analysis;
extern const TailorAnalysisSpec tailor_results_analysis;

/* Errors go to @document. Disposing of it stops the server. */
TailorSittingModel *tailor_sitting_model_new (TailorDocument *document);

/* Returns: (transfer full): the folder in which new sittings are kept. */
char *tailor_sitting_model_dup_folder (void);
/* Returns: (transfer none) (nullable): the questions that are open. */
const TailorQuestions *tailor_sitting_model_get_questions (TailorSittingModel *self);

/* Serves the open sitting or, without one, a new sitting of the open questions. @address (nullable)
 * is that of a network; NULL is this computer alone. */
void tailor_sitting_model_serve (TailorSittingModel *self, const char *address);
/* The sitting stays open, and can be continued. */
void tailor_sitting_model_stop_serving (TailorSittingModel *self);
void tailor_sitting_model_control (TailorSittingModel *self, const TailorControl *control);

/* All (transfer none) (nullable). The sitting is there while it is served here, and the notes are
 * those of its start. */
const char *tailor_sitting_model_get_path (TailorSittingModel *self);
const TailorSitting *tailor_sitting_model_get_sitting (TailorSittingModel *self);
const TailorSittingStatus *tailor_sitting_model_get_status (TailorSittingModel *self);
const GPtrArray *tailor_sitting_model_get_notes (TailorSittingModel *self);
gboolean tailor_sitting_model_is_starting (TailorSittingModel *self);
