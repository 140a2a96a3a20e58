/* The teacher's side of a live test: it starts or continues a sitting, passes on the controls, and
 * keeps the status and the results up to date. The sitting is the file of the results' analysis,
 * and may be served here, by another program, or not at all. Main thread only.
 *
 * Signal: "changed" () */

#pragma once

#include "app/model/tailor-document.h"
#include "live/tailor-sitting.h"

#define TAILOR_TYPE_PROCTOR (tailor_proctor_get_type ())
G_DECLARE_FINAL_TYPE (TailorProctor, tailor_proctor, TAILOR, PROCTOR, GObject)

extern const TailorAnalysisSpec tailor_questions_analysis;
/* The settings of the next sitting. */
extern const TailorAnalysisSpec tailor_serve_analysis;
extern const TailorAnalysisSpec tailor_results_analysis;

/* Errors go to @document. Disposing of it stops the server. */
TailorProctor *tailor_proctor_new (TailorDocument *document);

/* Returns: (transfer full): the folder in which new sittings are kept. */
char *tailor_proctor_dup_folder (void);
/* Returns: (transfer none) (nullable): the questions that are open. */
const TailorQuestions *tailor_proctor_get_questions (TailorProctor *self);

/* Serves the open sitting or, without one, a new sitting of the open questions. @address (nullable)
 * is that of a network; NULL is this computer alone. */
void tailor_proctor_serve (TailorProctor *self, const char *address);
/* The sitting stays open, and can be continued. */
void tailor_proctor_stop_serving (TailorProctor *self);
void tailor_proctor_control (TailorProctor *self, const TailorControl *control);

/* All (transfer none) (nullable). The sitting is there while it is served here, and the notes are
 * those of its start. */
const char *tailor_proctor_get_path (TailorProctor *self);
const TailorSitting *tailor_proctor_get_sitting (TailorProctor *self);
const TailorSittingStatus *tailor_proctor_get_status (TailorProctor *self);
const GPtrArray *tailor_proctor_get_notes (TailorProctor *self);
gboolean tailor_proctor_is_starting (TailorProctor *self);
