#include "irt/calibration/tailor-routing.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_linalg.h>

#include "core/tailor-statistics.h"
#include "irt/tailor-item.h"

/* The most persons of a booklet that are looked at. */
#define SAMPLE_SIZE 512
/* A smaller booklet may seem routed by chance, so it joins one other at most. */
#define LEAST_BRIDGE 20
/* A cut is sharp if fewer than this share of the expected persons lie on its wrong side, */
#define SHARP_SHARE 0.5
/* and so few have no more than this chance. More is allowed for the usual rule, which is the number
 * right on all shared items, and more again once routing has been found. */
#define SHARP_CHANCE 0.002
#define USUAL_CHANCE 0.06
#define SUSPECT_CHANCE 0.2
/* Weights are fitted for at most this many shared items. */
#define MOST_WEIGHTS 64
/* With fewer persons on a side for each weight, logistic regression would find a sharp cut where
 * there is none. */
#define PERSONS_PER_WEIGHT 8
#define REGRESSION_STEPS 6
/* A rule for stopping looks at this many of the latest answers at most. */
#define LONGEST_RULE 12

/* A sample of one booklet's persons. */
typedef struct
{
  const guint64 *items;
  gsize n_persons;
  guint32 persons[SAMPLE_SIZE];
  guint16 *n_right; /* By item. */
} Sample;

typedef struct
{
  const TailorAnswers *answers;
  const Sample *sides[2];
  const guint32 *items; /* Those that both were offered. */
  gsize n_items;
  gboolean is_suspect; /* Other booklets were routed. */
} Pair;

static double
get_share (const Pair *self, int side, gsize k)
{
  return (double) self->sides[side]->n_right[self->items[k]] / self->sides[side]->n_persons;
}

/* Whether person @i of the sample on @side has shared item @k right. */
static gboolean
is_right (const Pair *self, int side, gsize i, gsize k)
{
  return tailor_answers_get (self->answers, self->sides[side]->persons[i], self->items[k])
         == TAILOR_RIGHT;
}

/* Whether everyone on @side gave the same answers to some items, and nobody on the other side gave
 * just those. So it is with the steps of an adaptive test, and with a rule for stopping. */
static gboolean
has_password (const Pair *self, int side)
{
  const Sample *own = self->sides[side], *other = self->sides[!side];

  for (gsize i = 0; i < other->n_persons; i++)
    {
      gboolean matches = TRUE;

      for (gsize k = 0; k < self->n_items && matches; k++)
        {
          const gsize n_right = own->n_right[self->items[k]];

          matches = n_right != (is_right (self, !side, i, k) ? 0 : own->n_persons);
        }
      if (matches)
        return FALSE;
    }

  return TRUE;
}

/* Whether a cut in the scores by @weights, which are higher on the second side, divides the sides
 * much better than it would two normal distributions with their means and spreads. */
static gboolean
is_cut_sharply (const Pair *self, const double *weights, double chance)
{
  const gsize n_first = self->sides[0]->n_persons, n = n_first + self->sides[1]->n_persons;
  double scores[2 * SAMPLE_SIZE] = { 0 }, cut = NAN, expected = 0;
  guint32 order[2 * SAMPLE_SIZE];
  TailorMoments moments[2] = { 0 };
  gsize n_astray = n_first, fewest = n;

  for (gsize i = 0; i < n; i++)
    {
      const int side = i >= n_first;
      const gsize person = self->sides[side]->persons[i - side * n_first];

      for (gsize k = 0; k < self->n_items; k++)
        scores[i] += weights[k] * tailor_answers_get_points (self->answers, person, self->items[k]);
      tailor_moments_add (&moments[side], scores[i]);
    }

  tailor_order (scores, n, order);
  for (gsize r = 0; r + 1 < n; r++)
    {
      n_astray = order[r] < n_first ? n_astray - 1 : n_astray + 1;
      if (scores[order[r]] < scores[order[r + 1]] && n_astray < fewest)
        {
          fewest = n_astray;
          cut = (scores[order[r]] + scores[order[r + 1]]) / 2;
        }
    }

  for (int side = 0; side < 2; side++)
    {
      const double margin = side == 0 ? cut - moments[0].mean : moments[1].mean - cut;

      expected +=
          moments[side].n * gsl_cdf_ugaussian_Q (margin / tailor_moments_get_sd (&moments[side]));
    }

  return fewest < SHARP_SHARE * expected
         && gsl_cdf_poisson_P (fewest, expected) < (self->is_suspect ? SUSPECT_CHANCE : chance);
}

/* One step of Newton's method for the logistic regression of the side on the answers, which finds
 * a rule that weights the items or uses only some. The last of @weights is the intercept. From
 * zeros, the step gives Fisher's linear discriminant. */
static gboolean
improve_weights (const Pair *self, double *weights)
{
  const gsize n = self->n_items + 1;
  double information[(MOST_WEIGHTS + 1) * (MOST_WEIGHTS + 1)], gradient[MOST_WEIGHTS + 1] = { 0 };
  gsl_matrix_view matrix = gsl_matrix_view_array (information, n, n);
  gsl_vector_view step = gsl_vector_view_array (gradient, n);

  gsl_matrix_set_identity (&matrix.matrix);
  gsl_matrix_scale (&matrix.matrix, 0.05); /* Keeps it regular. */
  for (int side = 0; side < 2; side++)
    for (gsize i = 0; i < self->sides[side]->n_persons; i++)
      {
        gsize passed[MOST_WEIGHTS + 1], n_passed = 0;
        double logit = 0;
        TailorLogistic curve;

        for (gsize k = 0; k < n; k++)
          if (k == self->n_items || is_right (self, side, i, k))
            {
              passed[n_passed++] = k;
              logit += weights[k];
            }
        curve = tailor_logistic (logit, 0, 1);
        for (gsize k = 0; k < n_passed; k++)
          {
            gradient[passed[k]] += side - curve.right;
            for (gsize l = 0; l <= k; l++)
              information[passed[k] * n + passed[l]] += curve.change;
          }
      }

  if (gsl_linalg_cholesky_decomp1 (&matrix.matrix) != GSL_SUCCESS
      || gsl_linalg_cholesky_svx (&matrix.matrix, &step.vector) != GSL_SUCCESS)
    return FALSE;
  for (gsize k = 0; k < n; k++)
    weights[k] += gradient[k];

  return TRUE;
}

static gboolean
is_cut_by_fitted_weights (const Pair *self)
{
  const gsize n_persons = MIN (self->sides[0]->n_persons, self->sides[1]->n_persons);
  const int n_steps = n_persons >= PERSONS_PER_WEIGHT * self->n_items ? REGRESSION_STEPS : 1;
  double weights[MOST_WEIGHTS + 1] = { 0 };

  for (int step = 0; step < n_steps; step++)
    if (!improve_weights (self, weights))
      return FALSE;

  return is_cut_sharply (self, weights, SHARP_CHANCE);
}

/* Whether the number right on the last @n of the items divides the sides. It is higher on the
 * second side if @sign is 1, and on the first if it is -1. */
static gboolean
is_cut_by_number_right (const Pair *self, gsize n, double sign)
{
  g_autofree double *weights = g_new (double, n);
  Pair last = *self;

  last.items += self->n_items - n;
  last.n_items = n;
  for (gsize k = 0; k < n; k++)
    weights[k] = sign;

  return is_cut_sharply (&last, weights, n == self->n_items ? USUAL_CHANCE : SHARP_CHANCE);
}

static gboolean
is_routed (const Pair *self)
{
  double gap = 0, error_variance = 0;

  if (has_password (self, 0) || has_password (self, 1))
    return TRUE;

  /* A cut in the scores leaves the means well apart. */
  for (gsize k = 0; k < self->n_items; k++)
    {
      const double share = (get_share (self, 0, k) + get_share (self, 1, k)) / 2;

      gap += get_share (self, 1, k) - get_share (self, 0, k);
      error_variance += share * (1 - share);
    }
  if (gap * gap <= error_variance / 2)
    return FALSE;

  if (is_cut_by_number_right (self, self->n_items, copysign (1, gap)))
    return TRUE;
  for (gsize n = 2; n <= LONGEST_RULE && n < self->n_items; n++)
    if (is_cut_by_number_right (self, n, copysign (1, gap)))
      return TRUE;

  return self->n_items <= MOST_WEIGHTS && is_cut_by_fitted_weights (self);
}

/* Takes persons at even steps through each booklet, as the file may be sorted by score. */
static void
draw_samples (Sample *samples, const TailorAnswers *answers, const TailorBooklets *booklets)
{
  g_autofree gsize *n_seen = g_new0 (gsize, booklets->n_booklets);

  for (gsize i = 0; i < answers->n_persons; i++)
    {
      const guint32 b = booklets->booklet_of_person[i];

      if (b == TAILOR_UNPLACED
          || n_seen[b]++ * SAMPLE_SIZE
                 < samples[b].n_persons * booklets->booklet_sizes[b].n_persons)
        continue;

      samples[b].persons[samples[b].n_persons++] = i;
      for (TailorWalk at = tailor_answers_walk (answers, i); tailor_walk_next (&at);)
        samples[b].n_right[at.item] += tailor_walk_is_right (&at);
    }
}

/* Lists the items of both samples in @items, and returns their number. */
static gsize
list_shared_items (const Sample *first, const Sample *second, gsize stride, guint32 *items)
{
  gsize n = 0;

  for (gsize w = 0; w < stride; w++)
    for (guint64 word = first->items[w] & second->items[w]; word != 0;)
      items[n++] = 64 * w + tailor_bits_pop (&word);

  return n;
}

guint32 *
tailor_routing_find_families (const TailorAnswers *answers, const TailorBooklets *booklets)
{
  const gsize n = booklets->n_booklets;
  g_autofree Sample *samples = g_new0 (Sample, n);
  g_autofree guint16 *n_right = g_new0 (guint16, n * answers->n_items);
  g_autofree guint32 *items = g_new (guint32, answers->n_items);
  g_autofree double *sizes = g_new (double, n);
  g_autofree guint32 *order = g_new (guint32, n);
  guint32 *families = g_new (guint32, n);
  gboolean found = FALSE;

  for (gsize b = 0; b < n; b++)
    {
      samples[b].items = booklets->booklet_items + b * booklets->stride;
      samples[b].n_right = n_right + b * answers->n_items;
      sizes[b] = -(double) booklets->booklet_sizes[b].n_persons;
      families[b] = b;
    }
  draw_samples (samples, answers, booklets);

  /* Each booklet is tried against the larger ones, the largest first. */
  tailor_order (sizes, n, order);
  for (gsize r = 1; r < n; r++)
    for (gsize s = 0; s < r; s++)
      {
        const Sample *smaller = &samples[order[r]], *larger = &samples[order[s]];
        const guint32 from = families[order[r]], to = families[order[s]];
        Pair pair = { answers, { smaller, larger }, items, .is_suspect = found };

        if (from == to)
          continue;
        pair.n_items = list_shared_items (smaller, larger, answers->stride, items);
        if (!is_routed (&pair))
          continue;

        for (gsize b = 0; b < n; b++)
          families[b] = families[b] == from ? to : families[b];
        if (smaller->n_persons < LEAST_BRIDGE)
          break;
        found = TRUE;
      }

  return families;
}
