#include "simulation/tailor-full-score.h"

#include "core/tailor-statistics.h"
#include "irt/calibration/tailor-calibration.h"
#include "irt/tailor-posterior.h"

/* Posteriors are summed over this many abilities, out to this many standard deviations. */
#define N_POINTS 41
#define REACH 4.0
#define PERSON_BLOCK 512

typedef struct
{
  const TailorQuadrature *quadrature;
  const TailorLikelihoods *likelihoods;
  const TailorAnswers *answers;
  double *scores;
} Scoring;

static void
score_block (gsize first, gsize end, guint worker, gpointer user_data)
{
  const Scoring *self = user_data;
  double posterior[N_POINTS];

  for (gsize i = first; i < end; i++)
    if (!isnan (self->scores[i]))
      {
        tailor_posterior_find (self->likelihoods, NULL, self->answers, i, posterior);
        self->scores[i] = tailor_posterior_measure (self->quadrature, posterior).mean;
      }
}

/* Fills @scores with each person's posterior mean, given Rasch items of these @difficulties. */
static void
score_persons (const TailorAnswers *answers,
               const double *difficulties,
               const TailorDistribution *population,
               double *scores,
               TailorContext *context)
{
  g_autoptr (TailorBank) bank = tailor_bank_new (answers->n_items);
  double abilities[N_POINTS], weights[N_POINTS];
  const TailorQuadrature quadrature = { N_POINTS, 1, abilities, weights };
  g_autoptr (TailorLikelihoods) likelihoods = NULL;

  for (gsize q = 0; q < N_POINTS; q++)
    {
      const double z = REACH * (2.0 * q / (N_POINTS - 1) - 1);

      abilities[q] = population->mean + population->sd * z;
      weights[q] = exp (-z * z / 2);
    }
  for (gsize j = 0; j < answers->n_items; j++)
    bank->items[j].b = difficulties[j];
  likelihoods = tailor_likelihoods_new (bank, &quadrature);

  /* This marks the persons without an answer. */
  tailor_answers_get_shares (answers, TAILOR_RIGHT, scores);
  tailor_parallel_for (context, answers->n_persons, PERSON_BLOCK, score_block,
                       &(Scoring){ &quadrature, likelihoods, answers, scores });
}

/* One normal distribution that spans those of all groups. */
static TailorDistribution
pool_populations (const TailorCalibration *calibration)
{
  TailorMoments means = { 0 };
  double within = 0;

  for (gsize g = 0; g < calibration->n_groups; g++)
    {
      tailor_moments_add (&means, calibration->populations[g].mean);
      within += pow (calibration->populations[g].sd, 2);
    }

  return (TailorDistribution){ TAILOR_SHAPE_NORMAL, means.mean,
                               sqrt ((within + means.squares) / calibration->n_groups) };
}

TailorCohort *
tailor_full_score_new_cohort (const TailorAnswers *answers, TailorContext *context)
{
  const TailorCalibrationOptions options = { .model = TAILOR_FIT_RASCH,
                                             .form = TAILOR_POPULATION_NORMAL };
  TailorCohort *cohort = tailor_cohort_new_real (answers);
  g_autoptr (TailorCalibration) calibration = NULL;
  double *difficulties;

  /* Answers that cannot be calibrated hardly vary, and their shares will do. */
  tailor_cohort_find_design (cohort);
  if (cohort->design == NULL
      || (calibration = tailor_calibrate (answers, &options, context, NULL)) == NULL)
    return cohort;

  cohort->population = pool_populations (calibration);
  cohort->positions = g_new (double, answers->n_persons + answers->n_items);
  difficulties = cohort->positions + answers->n_persons;
  for (gsize j = 0; j < answers->n_items; j++)
    difficulties[j] = calibration->bank->items[j].b;
  score_persons (answers, difficulties, &cohort->population, cohort->positions, context);

  return cohort;
}

/* Fills @scores with the posterior means of @persons, given the items that are not @asked. */
static void
score_rest (const TailorCohort *whole,
            const TailorAnswers *sample,
            const guint32 *persons,
            const guint32 *asked,
            double *scores,
            TailorContext *context)
{
  const TailorAnswers *all = whole->answers;
  g_autofree guint64 *is_asked = g_new0 (guint64, all->stride);
  g_autofree guint32 *items = g_new (guint32, all->n_items);
  g_autofree double *difficulties = g_new (double, all->n_items);
  g_autoptr (TailorAnswers) rest = NULL;
  gsize n_items = 0;

  for (gsize j = 0; j < sample->n_items; j++)
    tailor_bits_set (is_asked, asked[j]);
  for (guint32 j = 0; j < all->n_items; j++)
    if (!tailor_bits_get (is_asked, j))
      {
        items[n_items] = j;
        difficulties[n_items++] = whole->positions[all->n_persons + j];
      }

  rest = tailor_answers_select (all, persons, sample->n_persons, items, n_items);
  score_persons (rest, difficulties, &whole->population, scores, context);
}

double *
tailor_full_score_hold_out (const TailorCohort *whole,
                            const TailorAnswers *sample,
                            const guint32 *persons,
                            const guint32 *asked,
                            TailorContext *context)
{
  double *scores = g_new0 (double, sample->n_persons);

  if (whole->positions != NULL)
    score_rest (whole, sample, persons, asked, scores, context);

  for (gsize i = 0; i < sample->n_persons; i++)
    {
      const gsize asked_right = tailor_answers_count_right (sample, i);
      const gsize asked_wrong = tailor_answers_count_wrong (sample, i);
      const gsize right = tailor_answers_count_right (whole->answers, persons[i]) - asked_right;
      const gsize wrong = tailor_answers_count_wrong (whole->answers, persons[i]) - asked_wrong;

      if (asked_right + asked_wrong == 0)
        scores[i] = NAN;
      else if (whole->positions == NULL)
        scores[i] = tailor_ratio (right, right + wrong);
    }

  return scores;
}
