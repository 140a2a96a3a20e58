#include "simulation/tailor-baseline-kernel.h"

typedef guint16 Turns __attribute__ ((vector_size (TAILOR_VECTOR_BYTES), may_alias));
#define N_LANES (TAILOR_VECTOR_BYTES / sizeof (guint16))

void
TAILOR_KERNEL (tailor_score_form) (const TailorAnswers *answers,
                                   const guint64 *form,
                                   guint16 *scores)
{
  const gsize n_persons = answers->n_persons, stride = answers->stride;

  memset (scores, 0, n_persons * sizeof (guint16));
  for (gsize w = 0; w < stride; w++)
    {
      const guint64 *right = answers->right + w, items = form[w];

      for (gsize i = 0; items != 0 && i < n_persons; i++)
        scores[i] += tailor_bits_count_word (right[i * stride] & items);
    }
}

/* The greatest turn that at most @limit of the @n_vectors of @own come before. It is found one bit
 * after another, with no branch that depends on the turns. */
static guint16
find_end (const Turns *own, gsize n_vectors, gsize limit, guint n_bits)
{
  guint16 end = 0;

  for (guint bit = n_bits; bit-- > 0;)
    {
      const guint16 tried = end | 1U << bit;
      Turns before = { 0 };
      guint16 count = 0;

      for (gsize v = 0; v < n_vectors; v++)
        before -= (Turns) (own[v] < tried);
      for (gsize lane = 0; lane < N_LANES; lane++)
        count += before[lane];
      end = count <= limit ? tried : end;
    }

  return end;
}

void
TAILOR_KERNEL (tailor_take_earliest) (const TailorAnswers *answers,
                                      const guint16 *turns,
                                      gsize limit,
                                      TailorAnswers *forms)
{
  Turns *vectors = tailor_vector_new0 (Turns, answers->n_items / N_LANES + 2);
  guint16 *own = (guint16 *) vectors;

  for (gsize i = 0; i < answers->n_persons; i++)
    {
      gsize n = 0;
      guint16 end = G_MAXUINT16;

      for (TailorWalk at = tailor_answers_walk (answers, i); tailor_walk_next (&at);)
        own[n++] = turns[at.item];
      memset (own + n, 0xff, sizeof (Turns));
      if (n > limit)
        end = find_end (vectors, (n + N_LANES - 1) / N_LANES, limit,
                        g_bit_storage (answers->n_items));

      n = 0;
      for (TailorWalk at = tailor_answers_walk (answers, i); tailor_walk_next (&at);)
        {
          const guint64 bit = (guint64) (own[n++] < end) << (at.item % 64);

          forms->right_words[at.word] |= answers->right_words[at.word] & bit;
          forms->wrong_words[at.word] |= answers->wrong_words[at.word] & bit;
        }
    }
  g_aligned_free (vectors);
}
