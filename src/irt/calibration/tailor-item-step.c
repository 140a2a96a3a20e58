#include "irt/calibration/tailor-item-step.h"

#include <string.h>

/* A precision that only keeps a matrix regular. */
#define FLAT 1e-6

/* What is believed of a term before any item is seen. */
typedef struct
{
  double centre;
  double centre_sd;
  double spread;
  double spread_items; /* The number of items that the belief in that spread is worth. */
} Belief;

static const Belief beliefs[TAILOR_N_TERMS] = {
  [TAILOR_SLOPE] = { 1.3, 0.7, 0.5, 4 },
  [TAILOR_GUESS] = { 0.15, 0.1, 0.04, 2 },
};

static const int learned_terms[] = { TAILOR_SLOPE, TAILOR_GUESS };

void
tailor_item_prior_start (TailorState *state, TailorFitModel model)
{
  for (gsize k = 0; k < G_N_ELEMENTS (learned_terms); k++)
    {
      state->centres[learned_terms[k]] = beliefs[learned_terms[k]].centre;
      state->log_spreads[learned_terms[k]] = log (beliefs[learned_terms[k]].spread);
    }
  if (model != TAILOR_FIT_3PL)
    state->centres[TAILOR_GUESS] = 0;
}

TailorItemPrior
tailor_item_prior_get (const TailorState *state, TailorFitModel model, gboolean no_prior)
{
  const double slope = state->centres[TAILOR_SLOPE];
  TailorItemPrior prior = { { slope, 0, state->centres[TAILOR_GUESS] }, { FLAT, FLAT, FLAT } };

  if (!no_prior)
    {
      prior.precisions[TAILOR_SLOPE] = exp (-2 * state->log_spreads[TAILOR_SLOPE]);
      /* For an item of the usual slope, a deviation of at least 2 in difficulty. */
      prior.precisions[TAILOR_INTERCEPT] = 1 / (4 * (1 + slope * slope));
      prior.precisions[TAILOR_GUESS] = exp (-2 * state->log_spreads[TAILOR_GUESS]);
    }
  if (model == TAILOR_FIT_RASCH)
    prior.precisions[TAILOR_SLOPE] = TAILOR_PINNED;

  if (model != TAILOR_FIT_3PL)
    prior.precisions[TAILOR_GUESS] = INFINITY;

  return prior;
}

double
tailor_item_prior_get_anchor (int term, gboolean no_prior)
{
  return no_prior ? 1e-3 : 1 / (beliefs[term].centre_sd * beliefs[term].centre_sd);
}

void
tailor_item_confine (double *item)
{
  const double slope = fabs (item[TAILOR_SLOPE]);

  if (slope > TAILOR_MAX_SLOPE)
    {
      item[TAILOR_SLOPE] = copysign (TAILOR_MAX_SLOPE, item[TAILOR_SLOPE]);
      item[TAILOR_INTERCEPT] *= TAILOR_MAX_SLOPE / slope;
    }
  item[TAILOR_GUESS] = CLAMP (item[TAILOR_GUESS], 0, TAILOR_MAX_GUESS);
}

typedef struct
{
  double change[TAILOR_N_TERMS];
  TailorItemMatrix inverse;
} Step;

static void
solve (Step *step,
       const double *item,
       const TailorItemScore *score,
       const TailorItemPrior *prior,
       int n_terms)
{
  step->inverse = tailor_item_matrix_invert (&score->information, prior->precisions);
  memset (step->change, 0, sizeof step->change);
  for (int l = 0; l < n_terms; l++)
    for (int k = 0; k < n_terms; k++)
      step->change[k] +=
          step->inverse.at[k][l]
          * (score->gradient[l] - prior->precisions[l] * (item[l] - prior->centres[l]));
}

/* A term that would leave its range is pinned to the limit, and the others are solved again. */
static void
solve_within_limits (Step *step,
                     const double *item,
                     const TailorItemScore *score,
                     const TailorItemPrior *prior,
                     int n_terms)
{
  static const double lowest[] = { -TAILOR_MAX_SLOPE, -INFINITY, 0 };
  static const double highest[] = { TAILOR_MAX_SLOPE, INFINITY, TAILOR_MAX_GUESS };
  TailorItemPrior pinned = *prior;

  solve (step, item, score, prior, n_terms);
  for (int k = n_terms; k-- > 0;)
    {
      const double value = item[k] + step->change[k];

      if (value >= lowest[k] && value <= highest[k])
        continue;
      pinned.centres[k] = CLAMP (value, lowest[k], highest[k]);
      pinned.precisions[k] = TAILOR_PINNED * fmax (1, 1e-6 * score->information.at[k][k]);
      solve (step, item, score, &pinned, n_terms);
    }
}

static TailorItemPrior
get_own_prior (const TailorItemPrior *prior,
               const TailorState *state,
               const gint8 *kinds,
               gsize item)
{
  TailorItemPrior own = *prior;

  if (kinds != NULL)
    own.centres[TAILOR_GUESS] += kinds[item] * state->guess_contrast;

  return own;
}

/* As move_centres(). The contrast is shrunk by the share of it that chance could explain, which
 * leaves none of one that lies within two standard errors. */
static void
move_contrast (TailorState *state,
               const TailorItemPrior *prior,
               const TailorItemScore *scores,
               const gint8 *kinds,
               gsize n_items)
{
  const double precision = prior->precisions[TAILOR_GUESS];
  double pull = 0, stiffness = 1, estimate;

  for (gsize j = 0; j < n_items; j++)
    {
      const TailorItemPrior own = get_own_prior (prior, state, kinds, j);
      Step step;

      solve_within_limits (&step, state->items[j], &scores[j], &own, TAILOR_N_TERMS);
      pull +=
          kinds[j] * precision
          * (state->items[j][TAILOR_GUESS] - own.centres[TAILOR_GUESS] + step.change[TAILOR_GUESS]);
      stiffness += kinds[j] * kinds[j] * precision
                   * (1 - step.inverse.at[TAILOR_GUESS][TAILOR_GUESS] * precision);
    }

  estimate = state->guess_contrast + CLAMP (pull / stiffness, -0.1, 0.1);
  state->guess_contrast = estimate * fmax (1 - 4 / (estimate * estimate * stiffness), 0);
}

/* Moves the centres to where they will be once the items have followed them. Updating them from the
 * items in turn would crawl wherever the prior is tight. */
static void
move_centres (TailorItemPrior *prior,
              const TailorState *state,
              const TailorItemScore *scores,
              const gint8 *kinds,
              gsize n_items,
              int n_terms,
              gboolean no_prior)
{
  const int n_learned = n_terms - 1;
  double pull[2] = { 0 }, stiffness[2][2] = { { 1, 0 }, { 0, 1 } };
  double determinant, slope, guess;

  for (int k = 0; k < n_learned; k++)
    {
      const int term = learned_terms[k];

      stiffness[k][k] = tailor_item_prior_get_anchor (term, no_prior);
      pull[k] = stiffness[k][k] * (beliefs[term].centre - prior->centres[term]);
    }

  for (gsize j = 0; j < n_items; j++)
    {
      const TailorItemPrior own = get_own_prior (prior, state, kinds, j);
      Step step;

      solve_within_limits (&step, state->items[j], &scores[j], &own, n_terms);
      for (int k = 0; k < n_learned; k++)
        {
          const int term = learned_terms[k];
          const double precision = prior->precisions[term];

          pull[k] += precision * (state->items[j][term] - own.centres[term] + step.change[term]);
          for (int l = 0; l < n_learned; l++)
            stiffness[k][l] +=
                precision
                * ((k == l)
                   - step.inverse.at[term][learned_terms[l]] * prior->precisions[learned_terms[l]]);
        }
    }

  determinant = stiffness[0][0] * stiffness[1][1] - stiffness[0][1] * stiffness[1][0];
  slope = (stiffness[1][1] * pull[0] - stiffness[0][1] * pull[1]) / determinant;
  guess = (stiffness[0][0] * pull[1] - stiffness[1][0] * pull[0]) / determinant;
  prior->centres[TAILOR_SLOPE] += CLAMP (slope, -0.5, 0.5);
  prior->centres[TAILOR_GUESS] += CLAMP (guess, -fmin (prior->centres[TAILOR_GUESS], 0.1), 0.1);
}

/* Scoring trusts a quadratic, so a long step is shortened. */
static void
take_step (double *item, const double *change)
{
  const double reach = fmax (1, fabs (item[TAILOR_SLOPE]) / 2);
  const double length = fmax (fmax (fabs (change[TAILOR_SLOPE]) / (0.7 * reach),
                                    fabs (change[TAILOR_INTERCEPT]) / (1.5 * reach)),
                              fabs (change[TAILOR_GUESS]) / 0.15);

  for (int k = 0; k < TAILOR_N_TERMS; k++)
    item[k] += change[k] / fmax (length, 1);
  tailor_item_confine (item);
}

/* A spread is re-estimated as in MacKay (1992): the squared distances from the centre, over the
 * number of terms that the data determine. */
double
tailor_item_step (TailorState *state,
                  const TailorItemScore *scores,
                  const gint8 *kinds,
                  gsize n_items,
                  TailorFitModel model,
                  gboolean no_prior)
{
  const int n_terms = model == TAILOR_FIT_3PL ? 3 : 2;
  TailorItemPrior prior = tailor_item_prior_get (state, model, no_prior);
  double squares[TAILOR_N_TERMS] = { 0 }, determined[TAILOR_N_TERMS] = { 0 };

  if (!no_prior && model == TAILOR_FIT_3PL && kinds != NULL)
    move_contrast (state, &prior, scores, kinds, n_items);
  else
    state->guess_contrast = 0;
  if (!no_prior || model == TAILOR_FIT_RASCH)
    move_centres (&prior, state, scores, kinds, n_items, n_terms, no_prior);
  memcpy (state->centres, prior.centres, sizeof prior.centres);

  for (gsize j = 0; j < n_items; j++)
    {
      const TailorItemPrior own = get_own_prior (&prior, state, kinds, j);
      double *item = state->items[j];
      TailorItemMatrix inverse;
      Step step;

      solve_within_limits (&step, item, &scores[j], &own, n_terms);
      take_step (item, step.change);
      inverse = tailor_item_matrix_invert (&scores[j].information, prior.precisions);
      for (int k = 0; k < n_terms; k++)
        {
          squares[k] += (item[k] - own.centres[k]) * (item[k] - own.centres[k]);
          determined[k] += fmax (1 - prior.precisions[k] * inverse.at[k][k], 0);
        }
    }

  for (int k = 0; !no_prior && model != TAILOR_FIT_RASCH && k < n_terms - 1; k++)
    {
      const int term = learned_terms[k];
      const Belief *belief = &beliefs[term];
      const double prior_squares = belief->spread_items * belief->spread * belief->spread;

      state->log_spreads[term] =
          log ((squares[term] + prior_squares) / (determined[term] + belief->spread_items)) / 2;
    }

  return determined[TAILOR_SLOPE] + determined[TAILOR_INTERCEPT] + determined[TAILOR_GUESS];
}
