/* Near one standing, the points on the items follow a linear factor model. An answer tells of the
 * whole score through the factors, and is itself a part of it. */

#include "tailoring/calibrated/tailor-form-order.h"

#include "assembly/tailor-score-structure.h"

/* Wrong decisions fall on persons within about this many deviations of the cut. */
#define BAND 0.4
#define N_LEVELS 3
/* Keeps the variance of an item that everybody passes above zero. */
#define LEAST_VARIANCE 1e-9

/* What the form so far leaves unknown of the persons at one standing. */
typedef struct
{
  TailorScoreStructure *structure; /* (owned) */
  double covariances[TAILOR_MAX_FACTORS][TAILOR_MAX_FACTORS];
  double rest[TAILOR_MAX_FACTORS]; /* The loadings of the points on the items not taken. */
} Level;

/* Fills @covariances with those of the factors with the points on @item. Returns their variance. */
static double
relate_item (const Level *self, gsize item, double *covariances)
{
  const double *loadings = self->structure->loadings[item];
  double variance = self->structure->uniquenesses[item] + LEAST_VARIANCE;

  for (gsize k = 0; k < self->structure->n_factors; k++)
    {
      covariances[k] = 0;
      for (gsize l = 0; l < self->structure->n_factors; l++)
        covariances[k] += self->covariances[k][l] * loadings[l];
      variance += covariances[k] * loadings[k];
    }

  return variance;
}

/* The variance of the whole score that the answer to @item would remove. */
static double
weigh_item (const Level *self, gsize item)
{
  double covariances[TAILOR_MAX_FACTORS], with_whole = self->structure->uniquenesses[item];
  const double variance = relate_item (self, item, covariances);

  for (gsize k = 0; k < self->structure->n_factors; k++)
    with_whole += covariances[k] * self->rest[k];

  return with_whole * with_whole / variance;
}

static void
take_item (Level *self, gsize item, double share)
{
  double covariances[TAILOR_MAX_FACTORS];
  const double variance = relate_item (self, item, covariances);

  for (gsize k = 0; k < self->structure->n_factors; k++)
    {
      self->rest[k] -= share * self->structure->loadings[item][k];
      for (gsize l = 0; l < self->structure->n_factors; l++)
        self->covariances[k][l] -= share * covariances[k] * covariances[l] / variance;
    }
}

static void
level_init (Level *self, const TailorBank *bank, double standing)
{
  *self = (Level){ tailor_score_structure_imply (bank, standing) };
  for (gsize k = 0; k < self->structure->n_factors; k++)
    {
      self->covariances[k][k] = 1;
      for (gsize j = 0; j < bank->n_items; j++)
        self->rest[k] += self->structure->loadings[j][k];
    }
}

/* The persons at risk are normal, as the product of the band about the cut and the population.
 * Three points of Gauss and Hermite stand for them. */
void
tailor_form_order_for_decision (const TailorBank *bank,
                                double cut,
                                const double *shares,
                                gsize length,
                                guint32 *form,
                                const TailorContext *context)
{
  static const double weights[N_LEVELS] = { 1, 4, 1 };
  const double shrinkage = 1 / (1 + BAND * BAND);
  g_autofree gboolean *is_taken = g_new0 (gboolean, bank->n_items);
  Level levels[N_LEVELS];

  for (int q = 0; q < N_LEVELS; q++)
    level_init (&levels[q], bank, shrinkage * cut + (q - 1) * BAND * sqrt (3 * shrinkage));

  for (gsize k = 0; k < length && !tailor_context_is_cancelled (context); k++)
    {
      double most = -1;

      for (gsize j = 0; j < bank->n_items; j++)
        {
          double gain = 0;

          if (is_taken[j])
            continue;
          for (int q = 0; q < N_LEVELS; q++)
            gain += weights[q] * (shares != NULL ? shares[j] : 1) * weigh_item (&levels[q], j);
          if (most < 0 || gain > most)
            {
              most = gain;
              form[k] = j;
            }
        }
      is_taken[form[k]] = TRUE;
      for (int q = 0; q < N_LEVELS; q++)
        take_item (&levels[q], form[k], shares != NULL ? shares[form[k]] : 1);
    }

  for (int q = 0; q < N_LEVELS; q++)
    tailor_score_structure_free (levels[q].structure);
}
