#include "tailoring/calibrated/tailor-implication.h"

#include <stdatomic.h>
#include <string.h>

#define PERSON_BLOCK 1024
/* Halvings in the search for the logit at which an item's full points have some chance. */
#define N_HALVINGS 14

/* The logit a (θ - b) at which a partial credit item's full points have @chance. */
static double
find_full_credit (const TailorItem *item, double chance)
{
  double logit = 0;

  for (int k = 1; k <= N_HALVINGS; k++)
    {
      double odds = 1, total = 1;

      /* The odds of each lower category against the top one. */
      for (guint step = item->n_thresholds; step-- > 0;)
        total += odds *= exp (item->a * (item->thresholds[step] - item->b) - logit);
      logit += ldexp (total * chance > 1 ? TAILOR_MAX_LOGIT : -TAILOR_MAX_LOGIT, -k);
    }

  return logit;
}

/* The middle of the curve of a right answer, which is one with full points. */
static double
find_middle (const TailorItem *item)
{
  if (item->model == TAILOR_ITEM_PARTIAL_CREDIT && item->a != 0)
    return item->b + find_full_credit (item, 0.5) / item->a;

  return item->model == TAILOR_ITEM_GRADED ? item->thresholds[item->n_thresholds - 1] : item->b;
}

/* The bound on t |t| / s, as in TailorLimitWord, at which @item is passed with @chance. */
static float
limit_for (const TailorItem *item, double middle, double chance)
{
  double logit;

  /* A uniform distribution ends √3 deviations from its mean. */
  if (isinf (item->a))
    return chance > 0.5 ? 3 : -3;
  if (chance <= item->c || chance >= item->d)
    return chance <= item->c ? -INFINITY : INFINITY;

  if (item->model == TAILOR_ITEM_PARTIAL_CREDIT)
    logit = find_full_credit (item, chance) - item->a * (middle - item->b);
  else
    logit = log ((chance - item->c) / (item->d - chance));

  return TAILOR_LOGIT_BLUR * logit * fabs (logit);
}

void
tailor_limits_fill (TailorLimitWord *limits,
                    const TailorItem *items,
                    gsize n_items,
                    double confidence)
{
  /* Zeros imply nothing. */
  memset (limits, 0, tailor_bits_words (n_items) * sizeof *limits);
  for (gsize j = 0; j < n_items; j++)
    {
      const TailorItem *item = &items[j];
      TailorLimitWord *word = &limits[j / 64];
      double middle;

      if (!tailor_item_is_usable (item))
        continue;
      middle = find_middle (item);
      word->sign[j % 64] = item->a < 0 ? -1 : 1;
      word->b[j % 64] = middle;
      word->blur[j % 64] = 1 / (TAILOR_LOGIT_BLUR * item->a * item->a + 1e-20);
      word->right[j % 64] = limit_for (item, middle, confidence + 1e-9);
      word->wrong[j % 64] = limit_for (item, middle, 1 - confidence - 1e-9);
    }
}

gsize
tailor_implication_find_row (const TailorImplication *self,
                             TailorImplyKernel *imply,
                             gsize person,
                             guint64 *right,
                             guint64 *wrong)
{
  const TailorAnswers *seen = self->seen;
  const gsize fold = self->folds != NULL ? self->folds[person] : 0;
  const guint64 *linked;
  guint64 any = 0;
  gsize n_filled;

  for (gsize w = 0; w < seen->stride; w++)
    {
      right[w] = tailor_answers_right_row (seen, person)[w];
      wrong[w] = tailor_answers_wrong_row (seen, person)[w];
      any |= right[w] | wrong[w];
    }
  if (any == 0)
    return 0;

  n_filled = imply (self->limits + fold * seen->stride, seen->n_items, self->thetas[person],
                    self->sds[person], right, wrong);
  if (self->unlinked->n_sets == 0 || self->unlinked->of_person[person] >= self->unlinked->n_sets)
    return n_filled;

  linked = self->unlinked->items + self->unlinked->of_person[person] * seen->stride;
  for (gsize w = 0; w < seen->stride; w++)
    {
      n_filled -= tailor_bits_count_word ((right[w] | wrong[w]) & ~linked[w]);
      right[w] &= linked[w];
      wrong[w] &= linked[w];
    }

  return n_filled;
}

typedef struct
{
  const TailorImplication *implication;
  TailorAnswers *relations;
  _Atomic guint64 n_filled;
} Search;

static void
find_block (gsize first, gsize end, guint worker, gpointer user_data)
{
  Search *search = user_data;
  const TailorAnswers *relations = search->relations;
  TailorImplyKernel *imply = TAILOR_KERNEL_SELECT (tailor_imply_answers, tailor_isa_get ());
  guint64 right[TAILOR_MAX_ITEMS / 64 + 1], wrong[TAILOR_MAX_ITEMS / 64 + 1];
  guint64 n_filled = 0;

  for (gsize i = first; i < end; i++)
    n_filled += tailor_implication_find_row (
        search->implication, imply, i,
        relations != NULL ? tailor_answers_right_row (relations, i) : right,
        relations != NULL ? tailor_answers_wrong_row (relations, i) : wrong);
  search->n_filled += n_filled;
}

guint64
tailor_implication_find (const TailorImplication *self,
                         TailorAnswers *relations,
                         TailorContext *context)
{
  Search search = { self, relations, 0 };

  tailor_parallel_for (context, self->seen->n_persons, PERSON_BLOCK, find_block, &search);

  return search.n_filled;
}
