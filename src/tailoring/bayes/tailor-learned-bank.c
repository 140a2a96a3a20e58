#include "tailoring/bayes/tailor-learned-bank.h"

#include "irt/tailor-axes.h"
#include "tailoring/tailor-test-plan.h"

/* In the joint order, items count as no flatter and no more guessable than this. */
#define FLATTEST 0.5
#define MOST_GUESSING 0.45
/* In a bank, a slope nearer to zero would give an absurd difficulty. */
#define LEAST_SLOPE 0.05

struct _TailorLearnedBank
{
  const TailorLearner *learner;
  const TailorRunState *state;
  const TailorBayesItem *learned;

  /* The items as they predict answers: one that is in doubt does so as a flatter one would. */
  TailorItem *blurred;
  GArray *numbers; /* Their further slopes and thresholds. */
  TailorWholeScore *whole_score;
  TailorLimitWord *limits;
};

TailorLearnedBank *
tailor_learned_bank_new (const TailorLearner *learner, const TailorRunState *state)
{
  TailorLearnedBank *self = g_new (TailorLearnedBank, 1);

  *self = (TailorLearnedBank){
    .learner = learner,
    .state = state,
    .learned = tailor_learner_get_items (learner),
    .blurred = g_new (TailorItem, state->n_items),
    .numbers = g_array_new (FALSE, FALSE, sizeof (double)),
    .whole_score = tailor_whole_score_new (state->n_items),
    .limits = tailor_vector_new0 (TailorLimitWord, state->stride),
  };

  return self;
}

void
tailor_learned_bank_free (TailorLearnedBank *self)
{
  g_free (self->blurred);
  g_array_unref (self->numbers);
  tailor_whole_score_free (self->whole_score);
  g_aligned_free (self->limits);
  g_free (self);
}

/* The @learned item with its logit multiplied by @factor. It borrows @room, which has a place for
 * each of its @n_further slopes and each of its points. */
static TailorItem
to_bank_item (const TailorBayesItem *learned, guint n_further, double factor, double *room)
{
  const double *terms = learned->terms;
  const double slope =
      copysign (MAX (fabs (terms[TAILOR_SLOPE]), LEAST_SLOPE), terms[TAILOR_SLOPE]);
  TailorItem item = { slope * factor, -terms[TAILOR_INTERCEPT] / slope, terms[TAILOR_GUESS], 1 };

  if (learned->offsets != NULL)
    {
      double *thresholds = room + n_further;

      for (guint k = 0; k < learned->full_points; k++)
        thresholds[k] = item.b - learned->offsets[k] / slope;
      item = tailor_item_with_thresholds (TAILOR_ITEM_GRADED, item.a, thresholds,
                                          learned->full_points);
    }
  for (guint d = 0; d < n_further; d++)
    room[d] = learned->further[d] * factor;
  item.n_further = n_further;
  item.further_slopes = n_further > 0 ? room : NULL;

  return item;
}

void
tailor_learned_bank_follow (TailorLearnedBank *self)
{
  const gsize n_items = self->state->n_items;
  const guint n_further = tailor_learner_get_n_abilities (self->learner) - 1;
  gsize place = 0;

  g_array_set_size (self->numbers,
                    n_items * n_further
                        + tailor_count_full_points (self->state->seen->full_points, n_items));
  for (gsize j = 0; j < n_items; j++)
    {
      const TailorBayesItem *learned = &self->learned[j];

      self->blurred[j] =
          to_bank_item (learned, n_further, 1 / sqrt ((double) tailor_bayes_item_blur (learned)),
                        &g_array_index (self->numbers, double, place));
      place += n_further + learned->full_points;
    }
  tailor_whole_score_load (self->whole_score, self->blurred, 0, 1, &self->state->rules);
}

const TailorWholeScore *
tailor_learned_bank_get_whole_score (const TailorLearnedBank *self)
{
  return self->whole_score;
}

const TailorLimitWord *
tailor_learned_bank_find_limits (TailorLearnedBank *self, double confidence)
{
  for (gsize w = 0; w < self->state->stride; w++)
    {
      const gsize n = MIN (64, self->state->n_items - 64 * w);
      TailorItem items[64];

      for (gsize j = 0; j < n; j++)
        items[j] = self->learned[64 * w + j].n_answers > 0
                       ? tailor_item_average_further (&self->blurred[64 * w + j])
                       : (TailorItem){ NAN, NAN, 0, 1 };
      tailor_limits_fill (&self->limits[w], items, n, confidence);
    }

  return self->limits;
}

double
tailor_learned_bank_place (const TailorLearnedBank *self, gsize index)
{
  const double *terms = self->learned[index].terms;
  const double logit = log (1 - 2 * MIN (terms[TAILOR_GUESS], MOST_GUESSING));

  return (logit - terms[TAILOR_INTERCEPT]) / MAX (terms[TAILOR_SLOPE], FLATTEST);
}

void
tailor_learned_bank_copy_to (const TailorLearnedBank *self, TailorBank *bank)
{
  const guint n_further = tailor_learner_get_n_abilities (self->learner) - 1;

  for (gsize j = 0; j < bank->n_items; j++)
    {
      double room[TAILOR_BAYES_FURTHER + TAILOR_MAX_CATEGORIES];
      const TailorItem item = self->learned[j].n_answers > 0
                                  ? to_bank_item (&self->learned[j], n_further, 1, room)
                                  : (TailorItem){ NAN, NAN, 0, 1 };

      tailor_bank_set_item (bank, j, &item);
    }
}
