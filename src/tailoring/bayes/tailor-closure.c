#include "tailoring/bayes/tailor-closure.h"

#include <string.h>

TailorClosure *
tailor_closure_new (gsize n_items)
{
  TailorClosure *self = g_new (TailorClosure, 1);
  const gsize stride = tailor_bits_words (n_items);

  *self = (TailorClosure){ n_items, stride, g_new0 (guint64, n_items * stride),
                           g_new0 (guint64, n_items * stride) };

  return self;
}

void
tailor_closure_free (TailorClosure *self)
{
  g_free (self->under);
  g_free (self->over);
  g_free (self);
}

void
tailor_closure_reset (TailorClosure *self)
{
  memset (self->under, 0, self->n_items * self->stride * sizeof (guint64));
  memset (self->over, 0, self->n_items * self->stride * sizeof (guint64));
}

static void
merge_row (guint64 *restrict into, const guint64 *restrict row, gsize stride)
{
#pragma omp simd
  for (gsize w = 0; w < stride; w++)
    into[w] |= row[w];
}

/* Merges @row into the rows of @matrix that @which marks. */
static void
merge_into_rows (guint64 *matrix, const guint64 *which, const guint64 *row, gsize stride)
{
  for (gsize w = 0; w < stride; w++)
    for (guint64 word = which[w]; word != 0;)
      merge_row (matrix + (64 * w + tailor_bits_pop (&word)) * stride, row, stride);
}

void
tailor_closure_imply (const TailorClosure *self,
                      gsize item,
                      TailorAnswer answer,
                      TailorKnown *known)
{
  const guint64 *matrix = answer == TAILOR_RIGHT ? self->under : self->over;

  merge_row (tailor_known_row (known, answer), matrix + item * self->stride, self->stride);
}

/* Told for a right answer: the item, and all under it, go under every item that the person fails.
 */
void
tailor_closure_add (TailorClosure *self, gsize item, TailorAnswer answer, const TailorKnown *known)
{
  const gsize stride = self->stride;
  guint64 *under = answer == TAILOR_RIGHT ? self->under : self->over;
  guint64 *over = answer == TAILOR_RIGHT ? self->over : self->under;
  const guint64 *failed = answer == TAILOR_RIGHT ? known->wrong : known->right;
  TailorKnown news;
  guint64 any = 0;

  for (gsize w = 0; w < stride; w++)
    {
      news.right[w] = under[item * stride + w];
      any |= news.wrong[w] = failed[w] & ~over[item * stride + w];
    }
  if (any == 0)
    return;

  tailor_bits_set (news.right, item);
  merge_into_rows (under, news.wrong, news.right, stride);
  merge_into_rows (over, news.right, news.wrong, stride);
}

void
tailor_known_store (const TailorKnown *self, TailorAnswers *relations, gsize person)
{
  memcpy (tailor_answers_right_row (relations, person), self->right,
          relations->stride * sizeof (guint64));
  memcpy (tailor_answers_wrong_row (relations, person), self->wrong,
          relations->stride * sizeof (guint64));
}

/* Takes in the answers of @person, and leaves all that is known of them in @known. */
static void
add_person (TailorClosure *self, const TailorAnswers *seen, gsize person, TailorKnown *known)
{
  tailor_known_clear (known, self->stride);
  for (gsize w = 0; w < self->stride; w++)
    {
      guint64 word =
          tailor_answers_right_row (seen, person)[w] | tailor_answers_wrong_row (seen, person)[w];

      while ((word &= ~(known->right[w] | known->wrong[w])) != 0)
        {
          const gsize item = 64 * w + tailor_bits_pop (&word);
          const TailorAnswer answer = tailor_answers_get (seen, person, item);

          tailor_closure_add (self, item, answer, known);
          tailor_closure_imply (self, item, answer, known);
          tailor_bits_set (tailor_known_row (known, answer), item);
        }
    }
}

/* The first pass completes the order among the items; the second adds nothing to it. */
void
tailor_closure_relate (const TailorAnswers *seen, TailorAnswers *relations, TailorContext *context)
{
  g_autoptr (TailorClosure) closure = tailor_closure_new (seen->n_items);
  TailorKnown known;

  for (guint pass = 0; pass < 2; pass++)
    for (gsize i = 0; i < seen->n_persons && !tailor_context_is_cancelled (context); i++)
      {
        add_person (closure, seen, i, &known);
        tailor_known_store (&known, relations, i);
      }
}
