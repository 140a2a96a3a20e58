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

  cohort->population = (TailorDistribution){ TAILOR_SHAPE_NORMAL, calibration->populations[0].mean,
                                             calibration->populations[0].sd };
  cohort->positions = g_new (double, answers->n_persons + answers->n_items);
  difficulties = cohort->positions + answers->n_persons;
  for (gsize j = 0; j < answers->n_items; j++)
    difficulties[j] = calibration->bank->items[j].b;
  score_persons (answers, difficulties, &cohort->population, cohort->positions, context);

  return cohort;
}

/* Fills @scores with the posterior means of @persons, given the @items that are held out. */
static void
score_held_out (const TailorCohort *whole,
                const guint32 *persons,
                gsize n_persons,
                const guint32 *items,
                gsize n_items,
                double *scores,
                TailorContext *context)
{
  g_autoptr (TailorAnswers) held_out =
      tailor_answers_select (whole->answers, persons, n_persons, items, n_items);
  g_autofree double *difficulties = g_new (double, n_items);

  for (gsize j = 0; j < n_items; j++)
    difficulties[j] = whole->positions[whole->answers->n_persons + items[j]];
  score_persons (held_out, difficulties, &whole->population, scores, context);
}

double *
tailor_full_score_hold_out (const TailorCohort *whole,
                            const TailorAnswers *sample,
                            const guint32 *persons,
                            const guint32 *items,
                            TailorContext *context)
{
  double *scores = g_new0 (double, sample->n_persons);

  if (whole->positions != NULL)
    score_held_out (whole, persons, sample->n_persons, items + sample->n_items,
                    whole->answers->n_items - sample->n_items, scores, context);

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
