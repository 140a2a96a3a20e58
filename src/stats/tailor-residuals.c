#include "stats/tailor-residuals.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

#include "stats/tailor-residuals-kernel.h"

/* A pair that fewer persons answered has no covariance. */
#define MIN_PAIRED 20
/* The curve of an item's regression is followed in at most this many strata. */
#define MAX_STRATA 20
/* The persons in each of the two outermost, where the curves of easy and hard items bend most. */
#define END_STRATUM 10
/* The prior precision of the curvature, which a short test hardly determines. */
#define CURVATURE_PRECISION 4
#define MAX_ROUNDS 50

/* Weighted sums over the persons who answered an item: of 1, their standing t, and its answer x. */
typedef struct
{
  float n, t, tt, x, xt;
} Sums;

static Sums
add_up (const float *weights, const float *t, const float *x, gsize first, gsize end)
{
  float n = 0, sum_t = 0, sum_tt = 0, sum_x = 0, sum_xt = 0;

#pragma omp simd reduction(+ : n, sum_t, sum_tt, sum_x, sum_xt)
  for (gsize i = first; i < end; i++)
    {
      n += weights[i];
      sum_t += weights[i] * t[i];
      sum_tt += weights[i] * t[i] * t[i];
      sum_x += weights[i] * x[i];
      sum_xt += weights[i] * x[i] * t[i];
    }

  return (Sums){ n, sum_t, sum_tt, sum_x, sum_xt };
}

/* Writes each of @n_words × 64 bits as 0 or 1. */
static void
unpack (const guint64 *bits, gsize n_words, float *values)
{
  static const float nibbles[16][4] = {
    { 0, 0, 0, 0 }, { 1, 0, 0, 0 }, { 0, 1, 0, 0 }, { 1, 1, 0, 0 }, { 0, 0, 1, 0 }, { 1, 0, 1, 0 },
    { 0, 1, 1, 0 }, { 1, 1, 1, 0 }, { 0, 0, 0, 1 }, { 1, 0, 0, 1 }, { 0, 1, 0, 1 }, { 1, 1, 0, 1 },
    { 0, 0, 1, 1 }, { 1, 0, 1, 1 }, { 0, 1, 1, 1 }, { 1, 1, 1, 1 },
  };

  for (gsize i = 0; i < 16 * n_words; i++)
    memcpy (values + 4 * i, nibbles[(bits[i / 16] >> (4 * (i % 16))) & 15], sizeof nibbles[0]);
}

/* The regressions of a run of items on the standing. */
typedef struct
{
  gsize n_strata;
  gsize borders[MAX_STRATA + 1]; /* The first person of each stratum, and the end. */

  gsize n_words;
  guint64 *answered; /* By item, a row of bits. */
  gsize *n_answered; /* By item. */
  float *slopes; /* By item: for a standard deviation of the standings of those who answered it. */
  /* By item and stratum: the mean residual from the line, times the root of the stratum's share. */
  float (*bends)[MAX_STRATA];
} Regressions;

/* The strata are equally wide in normal scores. */
static void
divide_persons (Regressions *self, gsize n_persons)
{
  const double reach = gsl_cdf_ugaussian_Qinv (fmin ((double) END_STRATUM / n_persons, 0.3));

  self->n_strata = CLAMP ((gsize) sqrt (n_persons / 3.0), 3, MAX_STRATA);
  self->borders[0] = 0;
  for (gsize s = 1; s < self->n_strata; s++)
    self->borders[s] =
        n_persons * gsl_cdf_ugaussian_P (reach * (2.0 * (s - 1) / (self->n_strata - 2) - 1));
  self->borders[self->n_strata] = n_persons;
}

/* Turns @row from the answers to @item into their residuals from a line in the standings @t, less
 * the mean of those in each stratum. Each is multiplied by its @roots, the square root of its
 * @weights, which are 0 for a missing answer. */
static void
regress (Regressions *self,
         gsize item,
         const float *t,
         const float *roots,
         const float *weights,
         float *row)
{
  Sums strata[MAX_STRATA], all = { 0 };
  float spread, slope, intercept;

  for (gsize s = 0; s < self->n_strata; s++)
    {
      const Sums own = add_up (weights, t, row, self->borders[s], self->borders[s + 1]);

      strata[s] = own;
      all = (Sums){ all.n + own.n, all.t + own.t, all.tt + own.tt, all.x + own.x, all.xt + own.xt };
    }
  spread = all.n * all.tt - all.t * all.t;
  slope = spread > 1e-3f * all.n * all.n ? (all.n * all.xt - all.x * all.t) / spread : 0;
  intercept = all.n > 0 ? (all.x - slope * all.t) / all.n : 0;
  self->slopes[item] = slope != 0 ? slope * sqrtf (spread) / all.n : 0;

  for (gsize s = 0; s < self->n_strata; s++)
    {
      const Sums *own = &strata[s];
      const float level = own->n > 0 ? (own->x - slope * own->t) / own->n : intercept;
      const gsize end = self->borders[s + 1];

      self->bends[item][s] = own->n > 0 ? (level - intercept) * sqrtf (own->n / all.n) : 0;
#pragma omp simd
      for (gsize i = self->borders[s]; i < end; i++)
        row[i] = roots[i] * (row[i] - level - slope * t[i]);
    }
}

/* Writes each person's points on @item into @row, which holds zeros. */
static void
copy_points (const TailorStandings *standings, gsize item, float *row)
{
  const TailorAnswers *by_item = standings->by_item;

  if (by_item->shape != NULL)
    for (TailorWalk at = tailor_answers_walk (by_item, item); tailor_walk_next (&at);)
      row[at.item] = standings->points != NULL ? standings->points[tailor_walk_get_cell (&at)]
                                               : tailor_walk_is_right (&at);
  else if (standings->points != NULL)
    for (gsize i = 0; i < standings->n_persons; i++)
      row[i] = standings->points[item * standings->n_persons + i];
  else
    unpack (tailor_answers_right_row (by_item, item), by_item->stride, row);
}

static void
regress_items (Regressions *self,
               TailorResiduals *residuals,
               const TailorStandings *standings,
               gsize first,
               const double *weights)
{
  const gsize length = residuals->row_length;
  g_autofree float *person_roots = g_new0 (float, length);
  g_autofree float *roots = g_new (float, length);
  g_autofree float *squares = g_new (float, length);

  for (gsize i = 0; i < standings->n_persons; i++)
    person_roots[i] = weights != NULL ? sqrt (weights[standings->persons[i]]) : 1;

  for (gsize j = 0; j < residuals->n_items; j++)
    {
      const TailorAnswerRow row = tailor_answers_get_row (standings->by_item, first + j);
      guint64 *answered = self->answered + j * self->n_words;

      for (gsize w = 0; w < row.n_words; w++)
        answered[tailor_answer_row_get_place (&row, w)] = row.right[w] | row.wrong[w];
      self->n_answered[j] = tailor_bits_count (answered, self->n_words);

      /* Neighbouring items have mostly been answered by the same persons. */
      if (j == 0
          || memcmp (answered, answered - self->n_words, self->n_words * sizeof *answered) != 0)
        {
          unpack (answered, self->n_words, roots);
#pragma omp simd
          for (gsize i = 0; i < length; i++)
            {
              roots[i] *= person_roots[i];
              squares[i] = roots[i] * roots[i];
            }
        }

      copy_points (standings, first + j, residuals->rows + j * length);
      regress (self, j, standings->scores, roots, squares, residuals->rows + j * length);
    }
}

/* For one item, with itself and each item before it: over the persons who answered both, their
 * number, and the sums of their residuals' products and of the squares of those. */
typedef struct
{
  gsize *counts;
  float *sums;
  float *squares;
} Products;

static void
multiply_rows (const TailorResiduals *self,
               const Regressions *regressions,
               gsize n_persons,
               gsize j,
               const Products *products)
{
  TailorResidualKernel *multiply =
      TAILOR_KERNEL_SELECT (tailor_multiply_residuals, tailor_isa_get ());
  const gsize n_words = regressions->n_words;

  multiply (self->rows + j * self->row_length, self->rows, j + 1, self->row_length, products->sums,
            products->squares);
  for (gsize k = 0; k < j; k++)
    products->counts[k] =
        regressions->n_answered[j] == n_persons
            ? regressions->n_answered[k]
            : tailor_bits_count_both (regressions->answered + j * n_words,
                                      regressions->answered + k * n_words, n_words);
}

/* The same from sparse answers, in which few persons share a pair. The residuals' item 0 is item
 * @first of the @standings. */
static void
multiply_answers (const TailorResiduals *self,
                  const TailorStandings *standings,
                  gsize first,
                  gsize j,
                  const Products *products)
{
  for (gsize k = 0; k <= j; k++)
    {
      products->counts[k] = 0;
      products->sums[k] = products->squares[k] = 0;
    }
  for (TailorWalk person = tailor_answers_walk (standings->by_item, first + j);
       tailor_walk_next (&person);)
    for (TailorWalk at = tailor_answers_walk (standings->sorted, person.item);
         tailor_walk_next (&at) && at.item <= first + j;)
      if (at.item >= first)
        {
          const gsize k = at.item - first;
          const float product = self->rows[j * self->row_length + person.item]
                                * self->rows[k * self->row_length + person.item];

          products->counts[k]++;
          products->sums[k] += product;
          products->squares[k] += product * product;
        }
}

/* Fills in the pairs of item @j with those before it. The line's share of a covariance is the
 * product of the slopes. The error follows from the products themselves, so that a few persons who
 * fail two easy items prove little.
 */
static void
fill_pairs (TailorResiduals *self,
            const Regressions *regressions,
            gsize j,
            const Products *products)
{
  const float *sums = products->sums, *squares = products->squares;

  self->variances[j] = sums[j] / MAX (regressions->n_answered[j], 1);
  for (gsize k = 0; k < j; k++)
    {
      const gsize n = products->counts[k];
      const double product = self->variances[j] * self->variances[k];
      const gboolean known = n >= MIN_PAIRED && product > 1e-10;
      const gsize below = j * self->n_items + k, above = k * self->n_items + j;
      float curve = 0;

#pragma omp simd reduction(+ : curve)
      for (gsize s = 0; s < MAX_STRATA; s++)
        curve += regressions->bends[j][s] * regressions->bends[k][s];
      self->counts[below] = self->counts[above] = n;
      self->curves[below] = self->curves[above] = known ? curve : 0;
      self->covariances[below] = self->covariances[above] =
          known ? sums[k] / n + regressions->slopes[j] * regressions->slopes[k] : 0;
      self->errors[below] = self->errors[above] =
          known ? sqrt (fmax (squares[k], n * product)) / n : INFINITY;
    }
  self->errors[j * self->n_items + j] = INFINITY;
}

TailorResiduals *
tailor_residuals_new (const TailorStandings *standings,
                      gsize first,
                      gsize n_items,
                      const double *weights)
{
  const gsize n_words = standings->by_item->stride, length = 64 * n_words;
  TailorResiduals *self = g_new (TailorResiduals, 1);
  g_autofree guint64 *answered = g_new0 (guint64, n_items * n_words);
  g_autofree gsize *n_answered = g_new (gsize, n_items);
  g_autofree float *slopes = g_new (float, n_items);
  g_autofree float *sums = g_new (float, n_items);
  g_autofree float *squares = g_new (float, n_items);
  g_autofree gsize *counts = g_new (gsize, n_items);
  const Products products = { counts, sums, squares };
  g_autofree gpointer bends = g_new0 (float, n_items *MAX_STRATA);
  Regressions regressions = { .n_words = n_words,
                              .answered = answered,
                              .n_answered = n_answered,
                              .slopes = slopes,
                              .bends = bends };

  *self = (TailorResiduals){
    .n_items = n_items,
    .covariances = g_new0 (float, n_items *n_items),
    .errors = g_new (float, n_items *n_items),
    .variances = g_new (double, n_items),
    .counts = g_new0 (float, n_items *n_items),
    .max_loadings = g_new (double, n_items),
    .curves = g_new0 (float, n_items *n_items),
    .loadings = g_new0 (double, n_items),
    .rows = tailor_vector_new0 (float, n_items *length),
    .row_length = length,
  };
  divide_persons (&regressions, standings->n_persons);
  regress_items (&regressions, self, standings, first, weights);
  for (gsize j = 0; j < n_items; j++)
    {
      if (standings->sorted->shape != NULL)
        multiply_answers (self, standings, first, j, &products);
      else
        multiply_rows (self, &regressions, standings->n_persons, j, &products);
      fill_pairs (self, &regressions, j, &products);
      self->loadings[j] = slopes[j];
      self->max_loadings[j] = tailor_answers_get_full_points (standings->sorted, first + j) / 2.0;
    }

  return self;
}

void
tailor_residuals_free (TailorResiduals *self)
{
  g_free (self->covariances);
  g_free (self->errors);
  g_free (self->variances);
  g_free (self->counts);
  g_free (self->max_loadings);
  g_free (self->curves);
  g_free (self->loadings);
  g_aligned_free (self->rows);
  g_free (self);
}

/* Gives item @j its best loading, the others being as they are. Returns how far it moved. */
static double
fit_loading (TailorResiduals *self, const float *weights, gsize j)
{
  const gsize n = self->n_items;
  const double before = self->loadings[j];
  double products = 0, squares = 0;

#pragma omp simd reduction(+ : products, squares)
  for (gsize k = 0; k < n; k++)
    {
      const double weighted = weights[j * n + k] * self->loadings[k];

      products +=
          weighted * (self->covariances[j * n + k] - self->curvature * self->curves[j * n + k]);
      squares += weighted * self->loadings[k];
    }
  if (squares > 0)
    self->loadings[j] = CLAMP (products / squares, -self->max_loadings[j], self->max_loadings[j]);

  return fabs (self->loadings[j] - before);
}

static void
fit_curvature (TailorResiduals *self, const float *weights)
{
  const gsize n = self->n_items;
  double products = 0, squares = CURVATURE_PRECISION;

  for (gsize j = 0; j < n; j++)
    {
#pragma omp simd reduction(+ : products, squares)
      for (gsize k = 0; k < j; k++)
        {
          const double weighted = weights[j * n + k] * self->curves[j * n + k];

          products +=
              weighted * (self->covariances[j * n + k] - self->loadings[j] * self->loadings[k]);
          squares += weighted * self->curves[j * n + k];
        }
    }
  self->curvature = products / squares;
}

void
tailor_residuals_get_weights (const TailorResiduals *self, const guint32 *units, float *weights)
{
  const gsize n = self->n_items;

  for (gsize j = 0; j < n; j++)
    for (gsize k = 0; k < n; k++)
      weights[j * n + k] = units == NULL || units[j] != units[k]
                               ? 1 / (self->errors[j * n + k] * self->errors[j * n + k])
                               : 0;
}

/* Weighted least squares, one value at a time, from the slopes on the standing. */
void
tailor_residuals_fit (TailorResiduals *self, const guint32 *units)
{
  const gsize n = self->n_items;
  g_autofree float *weights = g_new (float, n *n);
  double change = INFINITY;

  tailor_residuals_get_weights (self, units, weights);
  for (guint round = 0; round < MAX_ROUNDS && change > 2e-4; round++)
    {
      change = 0;
      for (gsize j = 0; j < n; j++)
        change = fmax (change, fit_loading (self, weights, j));
      fit_curvature (self, weights);
    }
}

void
tailor_residuals_get_linear (const TailorResiduals *self, float *covariances)
{
  for (gsize pair = 0; pair < self->n_items * self->n_items; pair++)
    covariances[pair] = self->covariances[pair] - self->curvature * self->curves[pair];
}

double
tailor_residuals_get_q3 (const TailorResiduals *self, gsize j, gsize k)
{
  if (isinf (self->errors[j * self->n_items + k]))
    return 0;

  return tailor_residuals_get_covariance (self, j, k)
         / sqrt (self->variances[j] * self->variances[k]);
}

/* A person's sum of products over the pairs is half of (Σ r)² - Σ r². */
double
tailor_residuals_get_design_effect (const TailorResiduals *self,
                                    const guint32 *items,
                                    gsize n_items)
{
  double together = 0, apart = 0;

  for (gsize first = 0; first < self->row_length; first += 64)
    {
      float sums[64] = { 0 }, squares[64] = { 0 }, fourths[64] = { 0 };

      for (gsize j = 0; j < n_items; j++)
        {
          const float *row = self->rows + items[j] * self->row_length + first;

#pragma omp simd
          for (gsize i = 0; i < 64; i++)
            {
              sums[i] += row[i];
              squares[i] += row[i] * row[i];
              fourths[i] += row[i] * row[i] * (row[i] * row[i]);
            }
        }
#pragma omp simd reduction(+ : together, apart)
      for (gsize i = 0; i < 64; i++)
        {
          const float products = (sums[i] * sums[i] - squares[i]) / 2;

          together += products * products;
          apart += (squares[i] * squares[i] - fourths[i]) / 2;
        }
    }

  return apart > 0 ? together / apart : 1;
}
