#include "irt/calibration/tailor-expectation-kernel.h"

#include "core/tailor-vector-math.h"
#include "irt/calibration/tailor-steps-kernel.h"
#include "irt/tailor-posterior-vector.h"

#define ROW TAILOR_ROW_VECTORS
/* A row is worked on in quarters, of which most persons' posteriors touch two. */
#define N_PARTS 4
#define PART (ROW / N_PARTS)
/* A part this far below the peak of a log-posterior adds nothing that a float could hold. */
#define NEGLIGIBLE 17.0f
#define BATCH 16
/* A posterior is sharp if its variance is below this many squared steps of the grid. Its weights
 * beside a peak of 1 then sum to less than the next. */
#define SHARP_VARIANCE 0.2f
#define SHARP_TOTAL 2.05f
/* A narrow posterior is worked on in a window of this many vectors: 24 points or more. */
#define WINDOW ((24 + TAILOR_LANES - 1) / TAILOR_LANES)
#define WINDOW_POINTS (WINDOW * TAILOR_LANES)

/* Fills @logs with a row for each category of @item, and returns their number. */
static inline guint
tabulate_item (const TailorState *state, gsize item, float *logs)
{
  const double *terms = state->items[item];
  const double ceiling = tailor_state_get_ceiling (state, item);

  if (tailor_state_has_points (state, item))
    {
      TailorSteps steps;

      tailor_steps_init (&steps, state, item, terms);
      TAILOR_KERNEL (tailor_steps_tabulate) (&steps, logs);
      return steps.n_steps + 1;
    }

#pragma omp simd
  for (int q = 0; q < TAILOR_QUADRATURE_ROW; q++)
    {
      const TailorLogistic curve =
          tailor_item_terms_respond (terms, ceiling, tailor_quadrature_point (q));

      logs[q] = logf ((float) curve.wrong);
      logs[TAILOR_QUADRATURE_ROW + q] = logf ((float) curve.right);
    }

  return 2;
}

/* Each item multiplies the rows so far: a copy for each of its categories, and one for missing. */
void
TAILOR_KERNEL (tailor_tabulate) (const TailorBundle *bundle, const TailorState *state, float *table)
{
  TailorFloats *rows = (TailorFloats *) table + (gsize) bundle->first_row * ROW;
  TailorFloats logs[TAILOR_MAX_CATEGORIES * ROW];
  gsize size = ROW;

  memset (rows, 0, ROW * sizeof *rows);
  for (guint k = 0; k < bundle->n_items; k++)
    {
      const guint n_categories = tabulate_item (state, bundle->items[k], (float *) logs);

      if (bundle->radices[k] > n_categories)
        memcpy (rows + n_categories * size, rows, size * sizeof *rows);
      for (gsize category = n_categories; category-- > 0;)
        for (gsize r = 0; r < size; r += ROW)
          for (int v = 0; v < ROW; v++)
            rows[category * size + r + v] = rows[r + v] + logs[category * ROW + v];
      size *= bundle->radices[k];
    }
}

static inline void
sum_log_posterior (const TailorPosteriorJob *job, gsize pattern, TailorFloats *logs)
{
  const guint32 *starts = job->patterns->starts + pattern;
  const guint32 *rows = job->patterns->rows + starts[0];

  tailor_floats_sum_rows (job->table + (gsize) rows[0] * TAILOR_QUADRATURE_ROW, job->table,
                          TAILOR_QUADRATURE_ROW, rows + 1, starts[1] - starts[0] - 1, ROW, logs);
}

/* Adds @scale times the @n vectors of @posterior to each row of @pattern, from vector @first on. */
static inline void
scatter (const TailorPosteriorJob *job,
         gsize pattern,
         const TailorFloats *posterior,
         float scale,
         int first,
         int n)
{
  const guint32 *rows = job->patterns->rows;
  const gsize start = job->patterns->starts[pattern], end = job->patterns->starts[pattern + 1];
  TailorFloats *sums = (TailorFloats *) job->sums + first;
  TailorFloats share[ROW];

  for (int v = 0; v < n; v++)
    share[v] = posterior[v] * scale;
  for (gsize r = start; r < end; r++)
    {
      TailorFloats *row = sums + (gsize) rows[r] * ROW;

      for (int v = 0; v < n; v++)
        row[v] += share[v];
    }
}

/* The grid would round a sharp posterior to its nearest point, and hold the person there from one
 * iteration to the next. Such a posterior is nearly normal, and the parabola through its three
 * highest @logs gives its mean, variance and integral. So their @weights are replaced by three with
 * that mean, and with that variance or the least that they can have. The integral is the @total
 * times the exponential of the @peak. All three are (inout). */
static inline void
resolve_sharp (const float *logs, int n_points, float *weights, float *peak, float *total)
{
  float variance, mean, spread;
  int top = 0;

  if (*total > SHARP_TOTAL)
    return;
  while (top < n_points - 1 && logs[top] < *peak)
    top++;
  if (top == 0 || top == n_points - 1)
    return;
  variance = 1 / ((*peak - logs[top - 1]) + (*peak - logs[top + 1]));
  if (variance > SHARP_VARIANCE)
    return;

  mean = variance * (logs[top + 1] - logs[top - 1]) / 2;
  spread = fmaxf (mean * mean + variance, fabsf (mean));
  *peak += mean * mean / (2 * variance);
  *total = sqrtf (2 * (float) G_PI * variance);
  memset (weights, 0, n_points * sizeof *weights);
  weights[top - 1] = *total * (spread - mean) / 2;
  weights[top] = *total * (1 - spread);
  weights[top + 1] = *total * (spread + mean) / 2;
}

typedef struct
{
  TailorFloats logs[ROW];
  TailorFloats weights[ROW];
  float peak;
  gboolean low; /* Whether the first part matters, and whether the last does. */
  gboolean high;
} Posterior;

/* Fills the weights of @self from its logs, and returns their sum. */
static inline float
weigh (Posterior *self)
{
  const int last = ROW - PART;
  const float low = tailor_floats_peak (self->logs, PART);
  const float middle = tailor_floats_peak (self->logs + PART, 2 * PART);
  const float high = tailor_floats_peak (self->logs + last, PART);
  TailorFloats total;

  self->peak = MAX (middle, MAX (low, high));
  self->low = low > self->peak - NEGLIGIBLE;
  self->high = high > self->peak - NEGLIGIBLE;

  total = tailor_floats_weigh (self->logs + PART, self->peak, 2 * PART, self->weights + PART);
  if (self->low)
    total += tailor_floats_weigh (self->logs, self->peak, PART, self->weights);
  else
    memset (self->weights, 0, PART * sizeof total);
  if (self->high)
    total += tailor_floats_weigh (self->logs + last, self->peak, PART, self->weights + last);
  else
    memset (self->weights + last, 0, PART * sizeof total);

  return tailor_floats_sum (total);
}

/* Each stage runs over the whole batch, so that one pattern's long chain of dependent steps
 * overlaps with the next one's. */
static double
add_batch (const TailorPosteriorJob *job, gsize first, int n)
{
  const float *weights = job->patterns->weights + first;
  Posterior posteriors[BATCH];
  float totals[BATCH];
  double log_likelihood = 0;

  for (int i = 0; i < n; i++)
    sum_log_posterior (job, first + i, posteriors[i].logs);
  for (int i = 0; i < BATCH; i++)
    totals[i] = i < n ? weigh (&posteriors[i]) : 1;
  for (int i = 0; i < n && job->moments != NULL; i++)
    tailor_floats_measure_with_logs (posteriors[i].weights, posteriors[i].logs,
                                     &job->moments[first + i]);
  for (int i = 0; i < n && job->may_be_sharp; i++)
    {
      Posterior *own = &posteriors[i];
      float *row = (float *) own->weights;

      resolve_sharp ((const float *) own->logs, TAILOR_QUADRATURE_POINTS, row, &own->peak,
                     &totals[i]);
      own->low |= row[PART * TAILOR_LANES - 1] > 0;
      own->high |= row[(gsize) (ROW - PART) * TAILOR_LANES] > 0;
    }
  for (int i = 0; i < n; i++)
    {
      const TailorFloats *values = posteriors[i].weights;
      const float scale = weights[i] / totals[i];

      if (posteriors[i].high)
        scatter (job, first + i, values + ROW - PART, scale, ROW - PART, PART);
      if (posteriors[i].low)
        scatter (job, first + i, values, scale, 0, 3 * PART);
      else
        scatter (job, first + i, values + PART, scale, PART, 2 * PART);
    }

#pragma omp simd
  for (int i = 0; i < BATCH; i++)
    totals[i] = logf (totals[i]);
  for (int i = 0; i < n; i++)
    log_likelihood += weights[i] * ((double) posteriors[i].peak + totals[i]);

  return log_likelihood;
}

/* Whether a log-posterior with one @peak is negligible outside the window that starts at vector
 * @start, and has these @logs. */
static inline gboolean
fits_window (const float *logs, int start, float peak)
{
  return (start == 0 || logs[0] < peak - NEGLIGIBLE) && logs[WINDOW_POINTS - 1] < peak - NEGLIGIBLE;
}

/* Returns the first vector of a window that holds the posterior of @pattern, or -1. */
static inline int
find_window (const TailorPosteriorJob *job, gsize pattern)
{
  TailorFloats row[ROW];
  const float *logs = (const float *) row;
  int top = 0, start;
  float peak;

  sum_log_posterior (job, pattern, row);
  peak = tailor_floats_peak (row, ROW);
  while (top < TAILOR_QUADRATURE_POINTS - 1 && logs[top] < peak)
    top++;
  start = CLAMP ((top - (WINDOW_POINTS - TAILOR_LANES) / 2) / TAILOR_LANES, 0, ROW - WINDOW);

  return fits_window (logs + (gsize) start * TAILOR_LANES, start, peak) ? start : -1;
}

/* As add_batch(), within the window from vector @start. Neighbouring patterns have like scores, so
 * one window serves nearly all; one that it does not hold is added on the whole grid. */
static double
add_narrow_batch (const TailorPosteriorJob *job, gsize first, int n, int start)
{
  const TailorPatterns *patterns = job->patterns;
  const float *table = job->table + (gsize) start * TAILOR_LANES;
  const int n_points = MIN (WINDOW_POINTS, TAILOR_QUADRATURE_POINTS - start * TAILOR_LANES);
  TailorFloats logs[BATCH][WINDOW], values[BATCH][WINDOW];
  float peaks[BATCH], totals[BATCH];
  gboolean fits[BATCH];
  double log_likelihood = 0;

  for (int i = 0; i < n; i++)
    {
      const guint32 *starts = patterns->starts + first + i;
      const guint32 *rows = patterns->rows + starts[0];

      tailor_floats_sum_rows (table + (gsize) rows[0] * TAILOR_QUADRATURE_ROW, table,
                              TAILOR_QUADRATURE_ROW, rows + 1, starts[1] - starts[0] - 1, WINDOW,
                              logs[i]);
    }
  for (int i = 0; i < BATCH; i++)
    totals[i] = 1;
  for (int i = 0; i < n; i++)
    {
      peaks[i] = tailor_floats_peak (logs[i], WINDOW);
      fits[i] = fits_window ((const float *) logs[i], start, peaks[i]);
      totals[i] = tailor_floats_sum (tailor_floats_weigh (logs[i], peaks[i], WINDOW, values[i]));
    }
  for (int i = 0; i < n && job->may_be_sharp; i++)
    resolve_sharp ((const float *) logs[i], n_points, (float *) values[i], &peaks[i], &totals[i]);
  for (int i = 0; i < n; i++)
    if (fits[i])
      scatter (job, first + i, values[i], patterns->weights[first + i] / totals[i], start, WINDOW);

#pragma omp simd
  for (int i = 0; i < BATCH; i++)
    totals[i] = logf (totals[i]);
  for (int i = 0; i < n; i++)
    log_likelihood += fits[i] ? patterns->weights[first + i] * ((double) peaks[i] + totals[i])
                              : add_batch (job, first + i, 1);

  return log_likelihood;
}

double
TAILOR_KERNEL (tailor_add_posteriors) (const TailorPosteriorJob *job, gsize first, gsize end)
{
  double log_likelihood = 0;

  for (; first < end; first += BATCH)
    {
      const int n = MIN (BATCH, end - first);
      const int start =
          job->may_be_narrow && job->moments == NULL ? find_window (job, first + n / 2) : -1;

      log_likelihood +=
          start >= 0 ? add_narrow_batch (job, first, n, start) : add_batch (job, first, n);
    }

  return log_likelihood;
}

/* Undoes the tabulation from the last item to the first: each copy of the rows is summed for its
 * category, and added to the first copy. */
void
TAILOR_KERNEL (tailor_fold) (const TailorPatterns *patterns,
                             const TailorBundle *bundle,
                             float *sums,
                             float *counts)
{
  TailorFloats *rows = (TailorFloats *) sums + (gsize) bundle->first_row * ROW;
  gsize size = (gsize) bundle->n_rows * ROW;

  for (guint k = bundle->n_items; k-- > 0;)
    {
      const gsize item = bundle->items[k];
      const guint n_categories = MAX (tailor_categories_count (patterns->categories, item), 2);
      TailorFloats *own =
          (TailorFloats *) counts + tailor_patterns_get_first_count (patterns, item) * ROW;

      size /= bundle->radices[k];
      for (gsize digit = 0; digit < bundle->radices[k]; digit++)
        {
          TailorFloats totals[ROW] = { 0 };

          for (gsize r = 0; r < size; r += ROW)
            for (int v = 0; v < ROW; v++)
              {
                totals[v] += rows[digit * size + r + v];
                if (digit > 0)
                  rows[r + v] += rows[digit * size + r + v];
              }
          if (digit < n_categories)
            memcpy (own + digit * ROW, totals, sizeof totals);
        }
    }

  memset (rows, 0, (gsize) bundle->n_rows * ROW * sizeof *rows);
}

/* An item's curve on the grid, as in TailorLogistic. */
typedef struct
{
  double right[TAILOR_QUADRATURE_ROW];
  double wrong[TAILOR_QUADRATURE_ROW];
  double change[TAILOR_QUADRATURE_ROW];
  double fall[TAILOR_QUADRATURE_ROW];
} Trace;

static inline void
trace_item (const double *item, double ceiling, Trace *restrict trace)
{
#pragma omp simd
  for (int q = 0; q < TAILOR_QUADRATURE_ROW; q++)
    {
      const TailorLogistic curve =
          tailor_item_terms_respond (item, ceiling, tailor_quadrature_point (q));

      trace->right[q] = curve.right;
      trace->wrong[q] = curve.wrong;
      trace->change[q] = curve.change;
      trace->fall[q] = curve.fall;
    }
}

/* With P' the derivatives of the chance P by the terms, r right answers of n give the gradient
 * (r - n P) P' / PQ and the information n P' P' / PQ. */
static inline void
score_trace (const Trace *trace, const TailorItemCounts *counts, TailorItemScore *score)
{
  /* Sums for the slope a, the intercept d and the guessing g, and for their pairs. */
  double a = 0, d = 0, g = 0, aa = 0, ad = 0, ag = 0, dd = 0, dg = 0, gg = 0;

#pragma omp simd reduction(+ : a, d, g, aa, ad, ag, dd, dg, gg)
  for (int q = 0; q < TAILOR_QUADRATURE_ROW; q++)
    {
      const double by_d = trace->change[q], by_g = trace->fall[q];
      const double by_a = by_d * tailor_quadrature_point (q);
      const double precision = 1 / (trace->right[q] * trace->wrong[q]);
      const double residual =
          (counts->right[q] * trace->wrong[q] - counts->wrong[q] * trace->right[q]) * precision;
      const double weight = (counts->right[q] + counts->wrong[q]) * precision;

      a += residual * by_a;
      d += residual * by_d;
      g += residual * by_g;
      aa += weight * by_a * by_a;
      ad += weight * by_a * by_d;
      ag += weight * by_a * by_g;
      dd += weight * by_d * by_d;
      dg += weight * by_d * by_g;
      gg += weight * by_g * by_g;
    }

  *score = (TailorItemScore){
    .gradient = { a, d, g },
    .information.at = { { aa, ad, ag }, { ad, dd, dg }, { ag, dg, gg } },
  };
}

void
TAILOR_KERNEL (tailor_score_item) (const double *item,
                                   double ceiling,
                                   const TailorItemCounts *counts,
                                   TailorItemScore *score)
{
  Trace trace;

  trace_item (item, ceiling, &trace);
  score_trace (&trace, counts, score);
}

double
TAILOR_KERNEL (tailor_weigh_item) (const double *item,
                                   double ceiling,
                                   const TailorItemCounts *counts,
                                   TailorItemScore *score)
{
  double sum = 0;
  Trace trace;

  trace_item (item, ceiling, &trace);
  score_trace (&trace, counts, score);
#pragma omp simd reduction(+ : sum)
  for (int q = 0; q < TAILOR_QUADRATURE_ROW; q++)
    sum += counts->right[q] * logf ((float) trace.right[q])
           + counts->wrong[q] * logf ((float) trace.wrong[q]);

  return sum;
}

/* As score_trace(), where s stands for the slip. */
void
TAILOR_KERNEL (tailor_score_slip) (const double *item,
                                   double ceiling,
                                   const TailorItemCounts *counts,
                                   TailorSlipScore *score)
{
  double s = 0, ss = 0, sa = 0, sd = 0, sg = 0;
  Trace trace;

  trace_item (item, ceiling, &trace);
#pragma omp simd reduction(+ : s, ss, sa, sd, sg)
  for (int q = 0; q < TAILOR_QUADRATURE_ROW; q++)
    {
      const double n = counts->right[q] + counts->wrong[q];
      const double by_s = trace.fall[q] - 1;
      const double weight = by_s / (trace.right[q] * trace.wrong[q]);

      s += weight * (counts->right[q] * trace.wrong[q] - counts->wrong[q] * trace.right[q]);
      ss += n * weight * by_s;
      sa += n * weight * trace.change[q] * tailor_quadrature_point (q);
      sd += n * weight * trace.change[q];
      sg += n * weight * trace.fall[q];
    }

  *score = (TailorSlipScore){ s, ss, { sa, sd, sg } };
}
