/* The engine of a tailored test: a method, under the stop rules and the constraints.
 *
 * A driver adds persons, has items selected for some of them, and records their answers whenever
 * those come. The runner is the driver that replays answers on file in rounds. A driver may as well
 * take the persons one by one, or serve people who join late and answer at their own pace:
 *
 *   person = tailor_engine_add_persons (engine, 1, NULL);
 *   if (tailor_engine_select (engine, &person, 1, &question) == 1)
 *     … later, with question.answer filled in:
 *     tailor_engine_record (engine, &question, 1);
 *     tailor_engine_learn (engine);
 *
 * One thread drives an engine. Once its context is cancelled, any call may leave its work half
 * done, and only tailor_engine_start() or tailor_engine_free() may follow. */

#pragma once

#include "tailoring/tailor-method.h"
#include "tailoring/tailor-test-plan.h"

typedef struct _TailorEngine TailorEngine;

/* Allocates everything, so that runs allocate nothing. @settings are those of
 * tailor_method_declare_settings(). @context (nullable) must outlive the engine. Its rows are
 * dense, and it fails with TAILOR_ERROR_LIMIT if they would be too large. */
TailorEngine *tailor_engine_new (const TailorSettings *settings,
                                 gsize max_persons,
                                 gsize n_items,
                                 TailorContext *context,
                                 GError **error);
/* An engine for the persons who gave @answers, with its @plan set. Its rows are compact if theirs
 * are, the method can work on such, and there is no blueprint; every run must then be offered these
 * very answers. Fails with TAILOR_ERROR_LIMIT where dense rows are needed and would be too large.
 */
TailorEngine *tailor_engine_new_for_answers (const TailorSettings *settings,
                                             const TailorAnswers *answers,
                                             const TailorTestPlan *plan,
                                             TailorContext *context,
                                             GError **error);
void tailor_engine_free (TailorEngine *self);

/* Returns: (transfer none): it stays at its address, and follows the run. */
const TailorRunState *tailor_engine_get_state (const TailorEngine *self);

/* Has the following runs keep to @plan, which it keeps a reference to. Fails with
 * TAILOR_ERROR_USAGE, and names the rules that conflict, if no test can meet its blueprint; the
 * engine then needs another plan before it starts. Without any plan, each item is worth one point
 * and no blueprint holds. */
gboolean tailor_engine_set_plan (TailorEngine *self, const TailorTestPlan *plan, GError **error);
/* Gives the following runs this lowest passing raw score, in place of the plan's. */
void tailor_engine_set_cut (TailorEngine *self, double cut);
/* Has the following runs planned for this @length, though they may go on past it. */
void tailor_engine_aim_at (TailorEngine *self, gsize length);
/* Offers a method's prepare() what is @calibrated (nullable) already. It must outlive the runs. */
void tailor_engine_set_calibrated (TailorEngine *self, const TailorPrecalibration *calibrated);

/* Begins a run with no persons. A method that has prepare() needs a @precalibration, which must
 * outlive the run. */
void tailor_engine_start (TailorEngine *self,
                          const TailorSeed *seed,
                          const TailorPrecalibration *precalibration);
/* Tells a run that has just begun that its persons and items fall into the unlinked sets of
 * @design, which must outlive it. */
void tailor_engine_keep_sets_apart (TailorEngine *self, const TailorBooklets *design);
/* Adds @n persons, and returns the number of the first. Each can be asked every item or, with
 * @offered (nullable), those that have an answer in the row of that number. Which answer it is, the
 * engine does not look at. */
guint32 tailor_engine_add_persons (TailorEngine *self, gsize n, const TailorAnswers *offered);

/* For a driver that has everyone at hand: fills @batch with the persons who are to be asked
 * together next. Returns FALSE once the @round is over. Nobody is asked twice in a round. */
gboolean
tailor_engine_plan_batch (TailorEngine *self, const TailorRoundProgress *round, TailorBatch *batch);

/* Selects the next item for each of the @n different @persons whose test goes on. Fills @questions,
 * which has room for @n, and returns their number. The driver keeps a question until it is
 * answered, and selects no other for that person meanwhile. */
gsize tailor_engine_select (TailorEngine *self,
                            const guint32 *persons,
                            gsize n,
                            TailorResponse *questions);
/* Takes note that these @n @questions were put, though this engine did not select them: as when a
 * sitting is rebuilt from its file. */
void tailor_engine_put (TailorEngine *self, const TailorResponse *questions, gsize n);
/* Takes in the answers to @n questions of different persons, in any order and at any time after
 * they were selected or put. Nobody answers an item twice. An answer's points count only where it
 * is wrong, on an item that is worth several. */
void tailor_engine_record (TailorEngine *self, const TailorResponse *responses, gsize n);
/* Lets the method learn from what was recorded, if it finds that due. Cheap when it does not. */
void tailor_engine_learn (TailorEngine *self);

/* The cells that are observed or implied. It changes no result. */
guint64 tailor_engine_count_filled (TailorEngine *self);
/* Fills @scores with where everyone stands. It changes no result. */
void tailor_engine_observe (TailorEngine *self, TailorRoundScores *scores);
/* The same for one person, if the method can say. */
TailorStanding tailor_engine_observe_person (TailorEngine *self, gsize person);
/* The persons who have begun and whose answers so far do not meet the blueprint. */
gsize tailor_engine_count_unmet (TailorEngine *self);
/* The items that went to more persons than the cap allows, because the blueprint needed them. */
gsize tailor_engine_count_over_cap (const TailorEngine *self);
/* Makes the most of the answers so far. The run may go on afterwards. A person's stop is that of a
 * test that has ended, so it means nothing while select still gives them items.
 * Returns: (transfer none): it lasts until the next such call. */
const TailorEstimates *tailor_engine_estimate (TailorEngine *self);
/* The same, for a caller who reads only the persons' scores, errors and decisions. */
const TailorEstimates *tailor_engine_estimate_scores (TailorEngine *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorEngine, tailor_engine_free)
