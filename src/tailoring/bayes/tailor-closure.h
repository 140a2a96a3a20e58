/* The transitive closure of answers. Every chain between two elements alternates between persons
 * and items, so it is enough to keep the order among the items: a person passes the items under
 * those they passed, and fails the items over those they failed. */

#pragma once

#include "core/tailor-context.h"
#include "data/tailor-answers.h"

typedef struct
{
  gsize n_items;
  gsize stride;
  guint64 *under; /* For each item, a row of the items known to be easier. */
  guint64 *over;  /* And of those known to be harder. */
} TailorClosure;

/* One person's answers, observed or implied. */
typedef struct
{
  guint64 right[(TAILOR_MAX_ITEMS + 63) / 64];
  guint64 wrong[(TAILOR_MAX_ITEMS + 63) / 64];
} TailorKnown;

TailorClosure *tailor_closure_new (gsize n_items);
void tailor_closure_free (TailorClosure *self);
void tailor_closure_reset (TailorClosure *self);

/* Adds to @known what follows from @answer to @item, but not that answer itself. */
void tailor_closure_imply (const TailorClosure *self,
                           gsize item,
                           TailorAnswer answer,
                           TailorKnown *known);
/* Takes in a person's @answer to @item, which @known, all that is known of them, leaves open. */
void
tailor_closure_add (TailorClosure *self, gsize item, TailorAnswer answer, const TailorKnown *known);

/* Fills @relations with @seen, which must not contradict itself, and all that follows from it. */
void
tailor_closure_relate (const TailorAnswers *seen, TailorAnswers *relations, TailorContext *context);

static inline void
tailor_known_clear (TailorKnown *self, gsize stride)
{
  for (gsize w = 0; w < stride; w++)
    self->right[w] = self->wrong[w] = 0;
}

static inline guint64 *
tailor_known_row (TailorKnown *self, TailorAnswer answer)
{
  return answer == TAILOR_RIGHT ? self->right : self->wrong;
}

/* Puts the answers that @person was @seen to give in the place of what was implied. */
static inline void
tailor_known_overrule (TailorKnown *self, const TailorAnswers *seen, gsize person)
{
  const guint64 *right = tailor_answers_right_row (seen, person);
  const guint64 *wrong = tailor_answers_wrong_row (seen, person);

  for (gsize w = 0; w < seen->stride; w++)
    {
      self->right[w] = (self->right[w] & ~wrong[w]) | right[w];
      self->wrong[w] = (self->wrong[w] & ~right[w]) | wrong[w];
    }
}

/* Copies @self into the rows of @person in @relations. */
void tailor_known_store (const TailorKnown *self, TailorAnswers *relations, gsize person);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorClosure, tailor_closure_free)
