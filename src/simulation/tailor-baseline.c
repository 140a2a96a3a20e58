#include "simulation/tailor-baseline.h"

#include "core/tailor-statistics.h"

typedef struct
{
  const TailorAnswers *answers;
  const double *positions;
  const double *position_ranks;
  gsize n_positions;
  double length;
  const TailorSeed *seed;
  double *validities;
} FixedDraws;

/* Spearman's correlation of the share right on @form with the positions. Where nobody lacks an
 * answer, the scores are whole numbers and are ranked by counting. */
static double
form_validity (const FixedDraws *draws, const guint64 *form, gsize length, double *scores)
{
  const TailorAnswers *answers = draws->answers;
  g_autofree double *rank_of = g_new0 (double, length + 1);
  gboolean complete = draws->n_positions == answers->n_persons;
  double below = 0;

  for (gsize i = 0; i < answers->n_persons; i++)
    {
      gsize right = 0, wrong = 0;

      for (gsize w = 0; w < answers->stride; w++)
        {
          right += tailor_bits_count_word (tailor_answers_right_row (answers, i)[w] & form[w]);
          wrong += tailor_bits_count_word (tailor_answers_wrong_row (answers, i)[w] & form[w]);
        }
      scores[i] = right + wrong == length ? right : tailor_ratio (right * length, right + wrong);
      complete &= right + wrong == length;
      rank_of[right]++;
    }
  if (!complete)
    return tailor_spearman (draws->positions, scores, answers->n_persons);

  for (gsize score = 0; score <= length; score++)
    {
      below += rank_of[score];
      rank_of[score] = below - rank_of[score] / 2;
    }
  for (gsize i = 0; i < answers->n_persons; i++)
    scores[i] = rank_of[(gsize) scores[i]];

  return tailor_pearson (draws->position_ranks, scores, answers->n_persons);
}

static void
draw_fixed_tests (gsize first, gsize end, guint worker, gpointer user_data)
{
  const FixedDraws *draws = user_data;
  const TailorAnswers *answers = draws->answers;
  const gsize length = (gsize) draws->length;
  g_autofree guint32 *items = g_new (guint32, answers->n_items);
  g_autofree guint64 *form = g_new (guint64, answers->stride);
  g_autofree double *scores = g_new (double, answers->n_persons);

  for (gsize draw = first; draw < end; draw++)
    {
      TailorRandom random;

      tailor_random_init (&random, draws->seed, TAILOR_PURPOSE_FIXED_TEST, draw + 1);
      tailor_random_sample (&random, items, answers->n_items, length + 1);
      memset (form, 0, answers->stride * sizeof (guint64));
      for (gsize j = 0; j < length; j++)
        tailor_bits_set (form, items[j]);
      draws->validities[draw] = form_validity (draws, form, length, scores);
      if (draws->length > length)
        {
          tailor_bits_set (form, items[length]);
          draws->validities[draw] +=
              (draws->length - length)
              * (form_validity (draws, form, length + 1, scores) - draws->validities[draw]);
        }
    }
}

double
tailor_fixed_validity (const TailorAnswers *answers,
                       const double *positions,
                       double length,
                       guint n_draws,
                       const TailorSeed *seed,
                       TailorContext *context)
{
  g_autofree double *ranks = g_new (double, answers->n_persons);
  g_autofree double *validities = g_new0 (double, n_draws);
  FixedDraws draws = { answers,
                       positions,
                       ranks,
                       tailor_rank (positions, answers->n_persons, ranks),
                       CLAMP (length, 1, answers->n_items),
                       seed,
                       validities };
  TailorMoments moments = { 0 };

  if (isnan (length))
    return NAN;

  tailor_parallel_for (context, n_draws, 1 + 4096 / answers->n_persons, draw_fixed_tests, &draws);
  for (guint draw = 0; draw < n_draws; draw++)
    tailor_moments_add (&moments, validities[draw]);

  return tailor_moments_get_mean (&moments);
}
