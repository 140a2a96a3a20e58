/* Puts the responses of a run into the rounds of its log, which holds them by rising person. */

#pragma once

#include "tailoring/tailor-engine.h"
#include "tailoring/tailor-log.h"

typedef struct _TailorLogKeeper TailorLogKeeper;

/* @engine must outlive it. */
TailorLogKeeper *tailor_log_keeper_new (TailorEngine *engine, gboolean is_one_by_one);
void tailor_log_keeper_free (TailorLogKeeper *self);

/* Forgets the responses of a round that was never closed. */
void tailor_log_keeper_reset (TailorLogKeeper *self);
/* Notes @n @responses that the engine has just recorded and learned from. Where persons come one by
 * one, it also notes where each of them now stands. */
void tailor_log_keeper_note (TailorLogKeeper *self, const TailorResponse *responses, gsize n);
/* Adds a round to @log, with the noted responses and everyone's scores. If the run is cancelled
 * meanwhile, it adds none and returns FALSE. */
gboolean tailor_log_keeper_close_round (TailorLogKeeper *self, TailorLog *log, guint64 n_filled);
