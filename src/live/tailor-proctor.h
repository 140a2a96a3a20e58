/* The rules of a sitting: who may join, who is asked what, and which answers count. A proctor deals
 * with calls in batches, each of them one transaction of the file. One thread drives it. */

#pragma once

#include "io/sitting/tailor-sitting-file.h"
#include "live/tailor-call.h"
#include "live/tailor-sitting-status.h"

typedef struct _TailorProctor TailorProctor;

/* Takes over a claimed @file that holds a sitting. */
TailorProctor *tailor_proctor_new (TailorSittingFile *file, GError **error);
void tailor_proctor_free (TailorProctor *self);

/* Follows the teacher's controls and the clock, and decides the @n @calls, which may be none. It
 * does not finish them. When it returns, whatever they changed is on the disk or they are refused.
 */
void tailor_proctor_decide (TailorProctor *self, TailorCall *const *calls, gsize n);
/* Lets the method learn. This comes after the replies, so that they need not wait for it. */
void tailor_proctor_learn (TailorProctor *self);

/* Returns: (transfer full) (nullable): NULL if it would hardly differ from the last one returned.
 */
TailorSittingStatus *tailor_proctor_take_news (TailorProctor *self);
/* Returns: (transfer full): the status that stays once the server has gone. */
TailorSittingStatus *tailor_proctor_dup_last_status (const TailorProctor *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorProctor, tailor_proctor_free)
