/* Constraints on the items that are eligible: a blueprint, and a cap on exposure. They stand
 * outside the methods. A person's items are narrowed just before the method selects one, and that
 * choice is then accepted or refused.
 *
 * Under a blueprint each person has a shadow test, and under a cap its items are kept for them. So
 * nothing that others are asked can leave them unable to finish. Shadow tests are full rows of
 * bits, so a blueprint needs a dense run; a cap alone serves both shapes. */

#pragma once

#include "tailoring/tailor-method.h"
#include "tailoring/tailor-test-frame.h"

typedef struct _TailorConstraints TailorConstraints;

/* One person's turn to be given an item. */
typedef struct
{
  guint32 person;
  guint worker;           /* Threads may have turns at once, unless exposure is capped. */
  const guint64 *unasked; /* The row of items that they are offered and have not answered. */
  guint64 *eligible;
} TailorTurn;

/* It takes over the @frame (nullable). @max_exposure is 1 for no cap. @method is asked for its
 * forms and its gains, and with its run state must outlive the constraints. */
TailorConstraints *tailor_constraints_new (TailorTestFrame *frame,
                                           double max_exposure,
                                           const TailorMethodClass *klass,
                                           TailorMethod *method);
void tailor_constraints_free (TailorConstraints *self);

/* Forgets every person. */
void tailor_constraints_reset (TailorConstraints *self);
/* Returns: (transfer none): by person, whether their answers may still fall short of the blueprint,
 * and a further item could change that. It stays at its address. */
const guint8 *tailor_constraints_get_unfinished (const TailorConstraints *self);

/* Takes note that @person has begun their test, if they had not. */
void tailor_constraints_admit (TailorConstraints *self, gsize person);
/* Has the method choose for a person who is admitted, until the constraints accept, and fills their
 * eligible items on the way. Returns FALSE if their test ends, and else fills @question. */
gboolean
tailor_constraints_select (TailorConstraints *self, TailorTurn turn, TailorResponse *question);
/* Takes note of a @question that was put outside any turn, whatever the constraints say of it. */
void tailor_constraints_impose (TailorConstraints *self, const TailorResponse *question);

/* The persons who have begun, and whose answers so far do not meet the blueprint. */
gsize tailor_constraints_count_unmet (TailorConstraints *self);
/* The items that more persons hold than the cap allows, but for those that must be given. */
gsize tailor_constraints_count_over_cap (const TailorConstraints *self);
