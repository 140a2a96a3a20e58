#include "irt/scores/tailor-person-scores.h"

#include "irt/tailor-posterior.h"

#define PERSON_BLOCK 256

typedef struct
{
  const TailorConversion *conversion;
  const TailorAnswers *answers;
  const TailorCalibration *calibration;
  TailorAbilityEstimator estimator;
  const TailorLikelihoods *likelihoods;
  double *abilities;
  double *errors;
} Scoring;

static TailorAbility
score_person (const Scoring *self, gsize person)
{
  const TailorPopulation *prior = self->calibration != NULL
                                      ? tailor_calibration_get_prior (self->calibration, person)
                                      : &self->conversion->population;
  const TailorScorer scorer = { self->estimator, self->conversion->bank->items, self->answers,
                                prior->mean, prior->sd };
  double posterior[TAILOR_QUADRATURE_POINTS];
  const TailorPosteriorMoments moments = tailor_posterior_estimate (
      self->likelihoods, prior->weights, self->answers, person, posterior);

  return self->estimator == TAILOR_ABILITY_EAP
             ? (TailorAbility){ moments.mean, sqrtf (moments.variance) }
             : tailor_scorer_solve (&scorer, person, moments.mean);
}

static void
score_block (gsize first, gsize end, guint worker, gpointer user_data)
{
  const Scoring *self = user_data;

  for (gsize i = first; i < end; i++)
    {
      const TailorAbility ability = tailor_answers_count_answered (self->answers, i) > 0
                                        ? score_person (self, i)
                                        : (TailorAbility){ NAN, NAN };

      self->abilities[i] = ability.theta;
      self->errors[i] = ability.bounded ? NAN : ability.error;
    }
}

void
tailor_person_scores_find (const TailorConversion *conversion,
                           const TailorAnswers *answers,
                           const TailorCalibration *calibration,
                           TailorAbilityEstimator estimator,
                           double *abilities,
                           double *errors,
                           TailorContext *context)
{
  const TailorQuadrature quadrature = { TAILOR_QUADRATURE_POINTS, 1, conversion->grid,
                                        conversion->population.weights };
  g_autoptr (TailorLikelihoods) likelihoods =
      tailor_likelihoods_new (conversion->bank, &quadrature);

  tailor_parallel_for (
      context, answers->n_persons, PERSON_BLOCK, score_block,
      &(Scoring){ conversion, answers, calibration, estimator, likelihoods, abilities, errors });
}
