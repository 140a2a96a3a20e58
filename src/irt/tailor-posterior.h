/* What a person's answers to known items say of their ability, on a quadrature. */

#pragma once

#include "data/tailor-answers.h"
#include "irt/tailor-bank.h"

/* A posterior whose variance is below this many squared steps of its grid is too narrow for it. */
#define TAILOR_NARROW 0.35f

typedef struct
{
  float mean;
  float variance;
} TailorPosteriorMoments;

/* The category of an answer with these @points. A logistic item sees only whether it @is_right. */
static inline guint
tailor_item_categorise (const TailorItem *item, guint points, gboolean is_right)
{
  return item->model == TAILOR_ITEM_LOGISTIC ? (guint) is_right : MIN (points, item->n_thresholds);
}

/* That of the answer which a walk is @at. */
static inline guint
tailor_item_read_walk (const TailorItem *item, const TailorWalk *at)
{
  return tailor_item_categorise (item, tailor_walk_get_points (at), tailor_walk_is_right (at));
}

/* That of @person's answer to item @index, which is not missing. */
static inline guint
tailor_item_read_answer (const TailorItem *item,
                         const TailorAnswers *answers,
                         gsize person,
                         gsize index)
{
  return tailor_item_categorise (item, tailor_answers_get_points (answers, person, index),
                                 tailor_answers_get (answers, person, index) == TAILOR_RIGHT);
}

/* The chance of each answer to each item of a bank, at each point of a quadrature. Immutable. */
typedef struct _TailorLikelihoods TailorLikelihoods;

/* Keeps a reference to @bank. The arrays of @quadrature must outlive it. */
TailorLikelihoods *tailor_likelihoods_new (const TailorBank *bank,
                                           const TailorQuadrature *quadrature);
void tailor_likelihoods_free (TailorLikelihoods *self);
/* Returns: (transfer none): the chance of @category at each point; 1 if the item is not usable. */
const double *
tailor_likelihoods_get_row (const TailorLikelihoods *self, gsize item, guint category);

/* Fills @posterior with a share for each point, given @person's answers and a @prior (nullable: the
 * quadrature's weights). Returns the logarithm of the answers' marginal likelihood. */
double tailor_posterior_find (const TailorLikelihoods *likelihoods,
                              const double *prior,
                              const TailorAnswers *answers,
                              gsize person,
                              double *posterior);

/* The same on a quadrature of one ability, but it returns the mean (EAP) and variance. They hold
 * however long the test is. */
TailorPosteriorMoments tailor_posterior_estimate (const TailorLikelihoods *likelihoods,
                                                  const double *prior,
                                                  const TailorAnswers *answers,
                                                  gsize person,
                                                  double *posterior);

/* The mean and variance of @posterior, on a @quadrature of one ability. */
TailorPosteriorMoments tailor_posterior_measure (const TailorQuadrature *quadrature,
                                                 const double *posterior);

/* Corrects the @moments of a posterior that is too narrow for its grid. Such a posterior is nearly
 * normal, so they follow from the parabola through its @logs at three neighbouring @points, the
 * middle one at its peak. */
void tailor_posterior_sharpen (const double *points,
                               const double *logs,
                               TailorPosteriorMoments *moments);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorLikelihoods, tailor_likelihoods_free)
