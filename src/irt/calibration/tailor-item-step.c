#include "irt/calibration/tailor-item-step.h"

#include <gsl/gsl_linalg.h>

/* A precision that only keeps a matrix regular. */
#define FLAT 1e-6
/* The spread that is expected of guessing grows by this share of its centre, up to a centre of 0.2.
 */
#define SPREAD_PER_GUESSING 0.3
/* The contrast between kinds of item is dropped where it lies within this many standard errors. */
#define SLOPE_CONTRAST_ERRORS 1.0
#define GUESS_CONTRAST_ERRORS 2.0

/* What is believed of a term before any item is seen. */
typedef struct
{
  TailorBelief centre;
  double spread;
  double spread_items; /* The number of items that the belief in that spread is worth. */
  double longest_step; /* Of a centre, in one iteration. */
} Assumption;

static const Assumption assumptions[TAILOR_N_TERMS] = {
  [TAILOR_SLOPE] = { .centre = { 1.3, 0.7 },
                     .spread = 0.5,
                     .spread_items = 4,
                     .longest_step = 0.5 },
  [TAILOR_GUESS] = { .centre = { 0.15, 0.1 },
                     .spread = 0.04,
                     .spread_items = 2,
                     .longest_step = 0.1 },
};

static const int learned_terms[] = { TAILOR_SLOPE, TAILOR_GUESS };

TailorBelief
tailor_format_get_belief (TailorItemFormat format)
{
  static const TailorBelief beliefs[TAILOR_N_FORMATS] = {
    [TAILOR_FORMAT_OPEN] = { 0, 0.02 },
    [TAILOR_FORMAT_CHOICE] = { 0.22, 0.05 },
    [TAILOR_FORMAT_TRUE_FALSE] = { 0.48, 0.04 },
  };

  return beliefs[format];
}

TailorBelief
tailor_centre_get_belief (const TailorState *state, int centre)
{
  TailorBelief belief = assumptions[tailor_centre_get_term (centre)].centre;

  if (centre > 0 && state->formats != NULL)
    belief = tailor_format_get_belief (centre - 1);
  if (state->no_prior)
    belief.sd = 30;

  return belief;
}

static double *
get_centre (const TailorState *state, int centre)
{
  return centre == 0 ? &state->shared->slope_centre : &state->shared->guess_centres[centre - 1];
}

static int
count_centres (const TailorState *state)
{
  if (state->model != TAILOR_FIT_3PL)
    return 1;

  return state->formats != NULL ? TAILOR_N_CENTRES : 2;
}

static int
count_terms (const TailorState *state)
{
  return state->model == TAILOR_FIT_3PL ? 3 : 2;
}

/* Those of @item's terms that are its own to move. */
static int
count_free_terms (const TailorState *state, gsize item)
{
  if (tailor_state_is_anchor (state, item))
    return 0;

  return tailor_state_has_points (state, item) ? 2 : count_terms (state);
}

void
tailor_item_prior_start (TailorState *state)
{
  for (int c = 0; c < count_centres (state); c++)
    *get_centre (state, c) = tailor_centre_get_belief (state, c).mean;
  for (gsize k = 0; k < G_N_ELEMENTS (learned_terms); k++)
    state->shared->log_spreads[learned_terms[k]] = log (assumptions[learned_terms[k]].spread);
}

/* The precisions of an item whose format is certain. */
typedef struct
{
  double of[TAILOR_N_TERMS];
} Precisions;

static Precisions
get_precisions (const TailorState *state)
{
  const TailorSharedTerms *shared = state->shared;
  Precisions precisions = { { FLAT, FLAT, FLAT } };

  if (!state->no_prior)
    {
      precisions.of[TAILOR_SLOPE] = exp (-2 * shared->log_spreads[TAILOR_SLOPE]);
      /* For an item of the usual slope, a deviation of at least 2 in difficulty. */
      precisions.of[TAILOR_INTERCEPT] = 1 / (4 * (1 + shared->slope_centre * shared->slope_centre));
      precisions.of[TAILOR_GUESS] = exp (-2 * shared->log_spreads[TAILOR_GUESS]);
    }
  if (state->model == TAILOR_FIT_RASCH)
    precisions.of[TAILOR_SLOPE] = TAILOR_PINNED;
  if (state->model != TAILOR_FIT_3PL)
    precisions.of[TAILOR_GUESS] = INFINITY;

  return precisions;
}

/* An item of doubtful format gets the mean and variance of the mixture of the formats' priors. */
static inline TailorItemPrior
get_prior (const TailorState *state, const Precisions *precisions, gsize item)
{
  const TailorSharedTerms *shared = state->shared;
  TailorItemPrior prior = {
    .centres = { shared->slope_centre, -shared->slope_centre * state->targets[item],
                 shared->guess_centres[0] },
    .precisions = { precisions->of[0], precisions->of[1], precisions->of[2] },
    .loadings = { 1, 1 },
  };

  if (state->formats != NULL)
    {
      double mean = 0, square = 0;

      for (int f = 0; f < TAILOR_N_FORMATS; f++)
        {
          const double share = state->formats[item].shares[f];

          prior.loadings[1 + f] = share;
          mean += share * shared->guess_centres[f];
          square += share * shared->guess_centres[f] * shared->guess_centres[f];
        }
      prior.centres[TAILOR_GUESS] = mean;
      prior.precisions[TAILOR_GUESS] =
          1 / (1 / precisions->of[TAILOR_GUESS] + square - mean * mean);
    }
  for (int k = 0; k < TAILOR_N_TERMS; k++)
    prior.centres[k] += state->kinds[item] * shared->contrasts[k];
  if (!tailor_state_has_free_asymptotes (state, item))
    prior.precisions[TAILOR_GUESS] = INFINITY;
  if (tailor_state_is_anchor (state, item))
    prior.precisions[TAILOR_SLOPE] = prior.precisions[TAILOR_INTERCEPT] = TAILOR_PINNED;

  return prior;
}

TailorItemPrior
tailor_item_prior_get (const TailorState *state, gsize item)
{
  const Precisions precisions = get_precisions (state);

  return get_prior (state, &precisions, item);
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

static inline TailorItemStep
solve (const double *item, const TailorItemScore *score, const TailorItemPrior *prior, int n_terms)
{
  TailorItemStep step = { .inverse =
                              tailor_item_matrix_invert (&score->information, prior->precisions) };

  for (int l = 0; l < n_terms; l++)
    {
      const double gradient =
          score->gradient[l] - prior->precisions[l] * (item[l] - prior->centres[l]);

      for (int k = 0; k < n_terms; k++)
        step.change[k] += step.inverse.at[k][l] * gradient;
    }

  return step;
}

/* A term that would leave its range is pinned to the limit, and the others are solved again. */
static TailorItemStep
solve_within_limits (const double *item,
                     const TailorItemScore *score,
                     const TailorItemPrior *prior,
                     int n_terms)
{
  static const double lowest[] = { -TAILOR_MAX_SLOPE, -INFINITY, 0 };
  static const double highest[] = { TAILOR_MAX_SLOPE, INFINITY, TAILOR_MAX_GUESS };
  TailorItemPrior pinned = *prior;
  TailorItemStep step = solve (item, score, prior, n_terms);

  for (int k = n_terms; k-- > 0;)
    {
      const double value = item[k] + step.change[k];

      if (value >= lowest[k] && value <= highest[k])
        continue;
      pinned.centres[k] = CLAMP (value, lowest[k], highest[k]);
      pinned.precisions[k] = TAILOR_PINNED * fmax (1, 1e-6 * score->information.at[k][k]);
      step = solve (item, score, &pinned, n_terms);
    }

  return step;
}

TailorItemStep
tailor_item_solve (const TailorState *state, gsize item, const TailorItemScore *score)
{
  const TailorItemPrior prior = tailor_item_prior_get (state, item);

  return solve_within_limits (state->items[item], score, &prior, count_free_terms (state, item));
}

/* Scoring trusts a quadratic, so a long step is shortened. The item's logits are about @leverage
 * times its terms. */
static void
move_with_leverage (double *item, const double *change, double leverage)
{
  const double reach = MAX (1 / leverage, fabs (item[TAILOR_SLOPE]) / 2);
  const double longest[TAILOR_N_TERMS] = { 0.7 * reach, 1.5 * reach, 0.15 };
  double length = 1;

  for (int k = 0; k < TAILOR_N_TERMS; k++)
    length = MAX (length, fabs (change[k]) / longest[k]);
  for (int k = 0; k < TAILOR_N_TERMS; k++)
    item[k] += change[k] / length;
  tailor_item_confine (item);
}

void
tailor_item_move (double *item, const double *change)
{
  move_with_leverage (item, change, 1);
}

/* Under partial credit the terms count once for each point between two categories. */
static double
get_leverage (const TailorState *state, gsize item)
{
  const guint n = tailor_categories_count (state->categories, item);
  const guint8 *points = n > 0 ? state->categories->points + state->categories->first[item] : NULL;

  if (n == 0 || state->points_model == TAILOR_ITEM_GRADED)
    return 1;

  return (points[n - 1] - points[0]) / sqrt (n - 1);
}

/* As move_centres(). A contrast is shrunk by the share of it that chance could explain. */
static void
move_contrasts (TailorState *state, const Precisions *precisions, const TailorItemScore *scores)
{
  const int n_terms = count_terms (state);
  double pulls[TAILOR_N_TERMS] = { 0 }, stiffnesses[TAILOR_N_TERMS] = { 1, 1, 1 };

  for (gsize j = 0; j < state->n_items; j++)
    {
      TailorItemPrior prior;
      TailorItemStep step;

      if (state->kinds[j] == 0)
        continue;

      prior = get_prior (state, precisions, j);
      step = solve_within_limits (state->items[j], &scores[j], &prior, count_free_terms (state, j));
      for (int k = 0; k < count_free_terms (state, j); k++)
        {
          const double precision = prior.precisions[k];

          pulls[k] += state->kinds[j] * precision
                      * (state->items[j][k] + step.change[k] - prior.centres[k]);
          stiffnesses[k] += precision * (1 - step.inverse.at[k][k] * precision);
        }
    }

  for (int t = 0; t < n_terms - 1; t++)
    {
      const int k = learned_terms[t];
      const double longest = assumptions[k].longest_step;
      const double errors = k == TAILOR_SLOPE ? SLOPE_CONTRAST_ERRORS : GUESS_CONTRAST_ERRORS;
      const double estimate =
          state->shared->contrasts[k] + CLAMP (pulls[k] / stiffnesses[k], -longest, longest);
      const double squared_z = estimate * estimate * stiffnesses[k];

      state->shared->contrasts[k] =
          squared_z > errors * errors ? estimate * (1 - errors * errors / squared_z) : 0;
    }
}

/* Moves the centres to where they will be once the items have followed them: Newton's step with the
 * items' own steps eliminated. Updating them from the items in turn would crawl wherever the prior
 * is tight. */
static void
move_centres (TailorState *state, const Precisions *precisions, const TailorItemScore *scores)
{
  const int n = count_centres (state);
  double pulls[TAILOR_N_CENTRES], stiffness[TAILOR_N_CENTRES][TAILOR_N_CENTRES] = { 0 };
  gsl_matrix_view matrix = gsl_matrix_view_array_with_tda (stiffness[0], n, n, TAILOR_N_CENTRES);
  gsl_vector_view moves = gsl_vector_view_array (pulls, n);

  for (int c = 0; c < n; c++)
    {
      const TailorBelief belief = tailor_centre_get_belief (state, c);

      stiffness[c][c] = 1 / (belief.sd * belief.sd);
      pulls[c] = stiffness[c][c] * (belief.mean - *get_centre (state, c));
    }

  for (gsize j = 0; j < state->n_items; j++)
    {
      const TailorItemPrior prior = get_prior (state, precisions, j);
      const int n_terms = count_free_terms (state, j);
      const TailorItemStep step =
          solve_within_limits (state->items[j], &scores[j], &prior, n_terms);

      for (int c = 0; c < n && tailor_centre_get_term (c) < n_terms; c++)
        {
          const int k = tailor_centre_get_term (c);
          const double weight = prior.loadings[c] * prior.precisions[k];

          pulls[c] += weight * (state->items[j][k] - prior.centres[k] + step.change[k]);
          for (int e = 0; e <= c; e++)
            {
              const int l = tailor_centre_get_term (e);

              stiffness[c][e] += weight * prior.loadings[e]
                                 * ((k == l) - step.inverse.at[k][l] * prior.precisions[l]);
            }
        }
    }

  if (gsl_linalg_cholesky_decomp1 (&matrix.matrix) != GSL_SUCCESS
      || gsl_linalg_cholesky_svx (&matrix.matrix, &moves.vector) != GSL_SUCCESS)
    return;
  for (int c = 0; c < n; c++)
    {
      const double longest = assumptions[tailor_centre_get_term (c)].longest_step;
      double *centre = get_centre (state, c);

      *centre += CLAMP (pulls[c], -longest, longest);
      if (tailor_centre_get_term (c) == TAILOR_GUESS)
        *centre = fmax (*centre, 0);
    }
}

/* Items that can be guessed differ more in that than items that cannot. */
static double
get_expected_spread (const TailorState *state, int term)
{
  if (term != TAILOR_GUESS || state->formats != NULL)
    return assumptions[term].spread;

  return assumptions[term].spread
         + SPREAD_PER_GUESSING * fmin (state->shared->guess_centres[0], 0.2);
}

/* A spread is re-estimated as in MacKay (1992): the squared distances from the centre, over the
 * number of terms that the data determine. An item of doubtful format counts for less. */
double
tailor_item_step (TailorState *state, const TailorItemScore *scores)
{
  const int n_terms = count_terms (state);
  const gboolean learns_spreads = !state->no_prior && state->model != TAILOR_FIT_RASCH;
  const Precisions precisions = get_precisions (state);
  double squares[TAILOR_N_TERMS] = { 0 }, counts[TAILOR_N_TERMS] = { 0 }, n_effective = 0;

  if (learns_spreads)
    move_contrasts (state, &precisions, scores);
  if (state->model == TAILOR_FIT_RASCH ? state->anchors == NULL : !state->no_prior)
    move_centres (state, &precisions, scores);

  for (gsize j = 0; j < state->n_items; j++)
    {
      const TailorItemPrior prior = get_prior (state, &precisions, j);
      const TailorItemMatrix inverse =
          tailor_item_matrix_invert (&scores[j].information, prior.precisions);
      const int n_free = count_free_terms (state, j);
      double *item = state->items[j];

      if (n_free == 0)
        continue;
      move_with_leverage (item, solve_within_limits (item, &scores[j], &prior, n_free).change,
                          get_leverage (state, j));
      for (int k = 0; k < n_free; k++)
        {
          const double determined = MAX (1 - prior.precisions[k] * inverse.at[k][k], 0);
          const double weight = prior.precisions[k] / precisions.of[k];
          const double distance = weight * (item[k] - prior.centres[k]);

          squares[k] += distance * distance;
          counts[k] += weight * determined;
          n_effective += determined;
        }
    }

  for (int t = 0; learns_spreads && t < n_terms - 1; t++)
    {
      const int k = learned_terms[t];
      const Assumption *assumed = &assumptions[k];
      const double prior_squares = assumed->spread_items * pow (get_expected_spread (state, k), 2);

      state->shared->log_spreads[k] =
          log ((squares[k] + prior_squares) / (counts[k] + assumed->spread_items)) / 2;
    }

  return n_effective;
}
