#include "tailoring/calibrated/tailor-implication.h"

#include <stdatomic.h>
#include <string.h>

#define PERSON_BLOCK 1024
/* In compact answers, the cells that are counted: so many words in all, or so many of each person.
 */
#define WORDS_COUNTED (1 << 18)
#define LEAST_SLICE 4
#define MAX_WORDS (TAILOR_MAX_ITEMS / 64 + 1)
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

static gboolean
has_answered (const TailorAnswerRow *row)
{
  for (gsize w = 0; w < row->n_words; w++)
    if ((row->right[w] | row->wrong[w]) != 0)
      return TRUE;

  return FALSE;
}

/* Adds the implied answers of @person to @row, whose places count from the word @first. */
static void
imply (const TailorImplication *self, gsize person, const TailorAnswerRow *row, gsize first)
{
  const TailorAnswers *seen = self->seen;
  const gsize fold = self->folds != NULL ? self->folds[person] : 0;
  const guint64 *linked;

  TAILOR_KERNEL_SELECT (tailor_imply_answers, tailor_isa_get ())
  (self->limits + fold * seen->stride + first, seen->n_items - 64 * first, self->thetas[person],
   self->sds[person], row);
  if (self->unlinked->n_sets == 0 || self->unlinked->of_person[person] >= self->unlinked->n_sets)
    return;

  linked = self->unlinked->items + self->unlinked->of_person[person] * seen->stride + first;
  for (gsize w = 0; w < row->n_words; w++)
    {
      row->right[w] &= linked[tailor_answer_row_get_place (row, w)];
      row->wrong[w] &= linked[tailor_answer_row_get_place (row, w)];
    }
}

void
tailor_implication_find_row (const TailorImplication *self,
                             gsize person,
                             guint64 *right,
                             guint64 *wrong)
{
  const TailorAnswerRow seen = tailor_answers_get_row (self->seen, person);

  for (gsize w = 0; w < seen.n_words; w++)
    {
      right[w] = seen.right[w];
      wrong[w] = seen.wrong[w];
    }
  if (has_answered (&seen))
    imply (self, person, &(TailorAnswerRow){ 0, seen.n_words, right, wrong, seen.places }, 0);
}

/* The answers of @person that are implied, and not observed, in the words of items from @first to
 * before @end. */
static gsize
count_implied (const TailorImplication *self, gsize person, gsize first, gsize end)
{
  const TailorAnswerRow seen = tailor_answers_get_row (self->seen, person);
  guint64 right[MAX_WORDS], wrong[MAX_WORDS];
  gsize n_observed = 0, n_filled = 0;

  if (!has_answered (&seen))
    return 0;

  for (gsize w = 0; w < end - first; w++)
    right[w] = wrong[w] = 0;
  for (gsize w = 0; w < seen.n_words; w++)
    {
      const gsize place = tailor_answer_row_get_place (&seen, w);

      if (place >= first && place < end)
        n_observed += tailor_bits_count_word (right[place - first] = seen.right[w] | seen.wrong[w]);
    }
  imply (self, person, &(TailorAnswerRow){ 0, end - first, right, wrong }, first);
  for (gsize w = 0; w < end - first; w++)
    n_filled += tailor_bits_count_word (right[w] | wrong[w]);

  return n_filled - MIN (n_observed, n_filled);
}

gsize
tailor_implication_count_person (const TailorImplication *self, gsize person)
{
  return tailor_answers_count_answered (self->seen, person)
         + count_implied (self, person, 0, self->seen->stride);
}

typedef struct
{
  const TailorImplication *implication;
  TailorAnswers *relations;
  gsize n_slices; /* Into which the items are cut, for one to be counted. */
  _Atomic guint64 n_filled;
} Search;

/* The persons take the slices by the multiples of the golden ratio, which keep step with no order
 * of a file. */
static gsize
count_by_slice (const Search *search, gsize person)
{
  const TailorAnswers *seen = search->implication->seen;
  const gsize n = search->n_slices, slice = (guint64) (guint32) (person * 0x9e3779b9u) * n >> 32;

  return tailor_answers_count_answered (seen, person)
         + n
               * count_implied (search->implication, person, slice * seen->stride / n,
                                (slice + 1) * seen->stride / n);
}

static gsize
find_person (const Search *search, gsize person)
{
  const TailorAnswers *seen = search->implication->seen;
  guint64 right[MAX_WORDS], wrong[MAX_WORDS];
  TailorAnswerRow row = { 0, seen->stride, right, wrong };
  gsize n_filled = 0;

  if (search->relations != NULL)
    row = tailor_answers_get_row (search->relations, person);
  if (search->relations != NULL || seen->shape == NULL)
    tailor_implication_find_row (search->implication, person, row.right, row.wrong);
  if (seen->shape != NULL)
    return count_by_slice (search, person);

  for (gsize w = 0; w < row.n_words; w++)
    n_filled += tailor_bits_count_word (row.right[w] | row.wrong[w]);

  return n_filled;
}

static void
find_block (gsize first, gsize end, guint worker, gpointer user_data)
{
  Search *search = user_data;
  guint64 n_filled = 0;

  for (gsize i = first; i < end; i++)
    n_filled += find_person (search, i);
  search->n_filled += n_filled;
}

guint64
tailor_implication_find (const TailorImplication *self,
                         TailorAnswers *relations,
                         TailorContext *context)
{
  const TailorAnswers *seen = self->seen;
  const gsize slice = MAX (WORDS_COUNTED / MAX (seen->n_persons, 1), LEAST_SLICE);
  Search search = { self, relations, (seen->stride + slice - 1) / slice, 0 };

  g_assert (relations == NULL || relations->n_words == seen->n_words);

  tailor_parallel_for (context, seen->n_persons, PERSON_BLOCK, find_block, &search);

  return MIN (search.n_filled, seen->n_persons * seen->n_items);
}
