#include "tailoring/bayes/tailor-ties.h"

#include "core/tailor-statistics.h"

#define MOST_ANSWERS 4
#define N_GROUPS ((MOST_ANSWERS + 1) * (MOST_ANSWERS + 1))

/* Ordering the persons within groups spreads their ranks by the share R = Σ (share of persons)³ of
 * the ranks' variance. That raises the correlation with the true ranks only if the scores within
 * groups have more than R / 4 of the scores' variance. While items have few answers, those
 * differences are less sound than they seem, so more is asked: up to the second share of R, and
 * half of that at so many answers to an item. */
#define LEAST_SHARE 0.25
#define DOUBTFUL_SHARE 1.0
#define HALFWAY_ANSWERS 12.0

static gsize
get_group (const TailorRunState *state, gsize person)
{
  return state->n_asked[person] * (MOST_ANSWERS + 1)
         + tailor_answers_count_right (state->seen, person);
}

static double
sum_squares (const TailorMoments *moments)
{
  return moments->n > 1 ? pow (tailor_moments_get_sd (moments), 2) * (moments->n - 1) : 0;
}

void
tailor_tie_close_scores (const TailorRunState *state, double *scores)
{
  const double answers_per_item = (double) state->n_responses / state->n_items;
  const double share = LEAST_SHARE + DOUBTFUL_SHARE / (1 + answers_per_item / HALFWAY_ANSWERS);
  TailorMoments groups[N_GROUPS] = { 0 }, all = { 0 };
  double within = 0, rank_share = 0;

  for (gsize i = 0; i < state->n_persons; i++)
    {
      if (state->n_asked[i] > MOST_ANSWERS || state->seen->points != NULL)
        return;
      if (state->n_asked[i] == 0)
        continue;
      tailor_moments_add (&groups[get_group (state, i)], scores[i]);
      tailor_moments_add (&all, scores[i]);
    }

  for (gsize g = 0; g < N_GROUPS && all.n > 0; g++)
    {
      within += sum_squares (&groups[g]);
      rank_share += pow ((double) groups[g].n / all.n, 3);
    }
  if (within >= share * rank_share * sum_squares (&all))
    return;

  for (gsize i = 0; i < state->n_persons; i++)
    scores[i] = groups[get_group (state, i)].mean;
}
