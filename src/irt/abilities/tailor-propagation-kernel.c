#include "irt/abilities/tailor-propagation-kernel.h"

#include "core/tailor-vector-math.h"
#include "irt/abilities/tailor-evidence-vector.h"
#include "irt/abilities/tailor-site-vector.h"

/* A site moves this share of the way to its new value, since all move at once. */
#define DAMPING 0.85f
/* Lucky guesses have sites of negative precision. However many there are, a posterior keeps this
 * share of the prior's precision. */
#define LEAST_PRECISION 0.8f
/* The limits of tailor-site-vector.h. */
#define WIDEST 2.0f
#define NARROWEST 0.1f

/* Of a posterior mean in one pass. */
#define LONGEST_MOVE 1.5f
#define SHORT_MOVE 0.03f
#define BATCH 16

#define INLINE static inline __attribute__ ((always_inline))

/* The answers to one item, while their sites are renewed. */
typedef struct
{
  const TailorFactorItem *item;
  TailorFloats *precision;
  TailorFloats *shift;
  TailorInts codes;
  TailorCavity cavity;
  TailorEvidence evidence;
  /* By the item's terms. The slopes' places first hold each ability's covariance with the logit. */
  TailorFloats gradient[TAILOR_MAX_FACTOR_TERMS];
} Answer;

/* The persons of one vector of a squad. Matrices are square, with @n rows. */
typedef struct
{
  const TailorPass *pass;
  TailorSquad *squad;
  gsize vector;
  int n;
  TailorFloats weight;
  TailorFloats root_of_weight;
  TailorFloats log_likelihood;
  TailorFloats shift[TAILOR_MAX_FACTORS]; /* The precision times the mean. */
  TailorFloats mean[TAILOR_MAX_FACTORS];
  TailorFloats noise[TAILOR_MAX_FACTORS]; /* A draw from the posterior, less its mean. */
  TailorFloats *root; /* The precision, and then the inverse of its Cholesky factor. */
  TailorFloats *covariance;
  TailorFloats *totals;
  Answer *answers; /* Room for a batch. */
} Persons;

static inline TailorInts
load_codes (const guint8 *codes)
{
#if defined(__AVX512F__)
  return (TailorInts) _mm512_cvtepu8_epi32 (_mm_loadu_si128 ((const __m128i *) codes));
#elif defined(__AVX2__)
  return (TailorInts) _mm256_cvtepu8_epi32 (_mm_loadl_epi64 ((const __m128i *) codes));
#else
  return (TailorInts){ codes[0], codes[1], codes[2], codes[3] };
#endif
}

static inline TailorFloats
take_log (TailorFloats x)
{
  float values[TAILOR_LANES];

  memcpy (values, &x, sizeof x);
#pragma omp simd
  for (int lane = 0; lane < TAILOR_LANES; lane++)
    values[lane] = logf (values[lane]);

  return tailor_floats_load_unaligned (values);
}

/* A copy of an item's loads. Any store of a vector might change the item itself, for all that the
 * compiler knows. */
typedef struct
{
  gsize abilities[TAILOR_MAX_FACTORS];
  float slopes[TAILOR_MAX_FACTORS];
} Loads;

INLINE void
copy_loads (const TailorFactorItem *item, Loads *loads, int n_loads)
{
#pragma GCC unroll 8
  for (int k = 0; k < n_loads; k++)
    {
      loads->abilities[k] = k == 0 ? 0 : item->abilities[k];
      loads->slopes[k] = item->slopes[k];
    }
}

INLINE void
add_site (Persons *self, const TailorFactorItem *item, const TailorSites *sites, int n_loads)
{
  const TailorFloats precision = tailor_floats_load (sites->precisions, self->vector);
  const TailorFloats shift = tailor_floats_load (sites->shifts, self->vector);
  TailorFloats *root = self->root;
  const gsize n = self->n;
  Loads loads;

  copy_loads (item, &loads, n_loads);
#pragma GCC unroll 8
  for (int k = 0; k < n_loads; k++)
    {
      TailorFloats *row = root + loads.abilities[k] * n;
      const TailorFloats scaled = precision * loads.slopes[k];

      self->shift[loads.abilities[k]] += shift * loads.slopes[k];
#pragma GCC unroll 8
      for (int l = 0; l <= k; l++)
        row[loads.abilities[l]] += scaled * loads.slopes[l];
    }
}

/* Constant numbers of loads let the compiler unroll the loops over them. */
#define WITH_LOADS(n_loads, function, ...)                                                         \
  ((n_loads) == 1   ? function (__VA_ARGS__, 1)                                                    \
   : (n_loads) == 2 ? function (__VA_ARGS__, 2)                                                    \
   : (n_loads) == 3 ? function (__VA_ARGS__, 3)                                                    \
   : (n_loads) == 4 ? function (__VA_ARGS__, 4)                                                    \
   : (n_loads) == 5 ? function (__VA_ARGS__, 5)                                                    \
   : (n_loads) == 6 ? function (__VA_ARGS__, 6)                                                    \
                    : function (__VA_ARGS__, n_loads))

static void
multiply_sites (Persons *self)
{
  const TailorPropagation *propagation = self->pass->propagation;
  const TailorFloats zero = { 0 };
  const int n = self->n;

  for (int k = 0; k < n; k++)
    {
      self->shift[k] = zero;
      for (int l = 0; l <= k; l++)
        self->root[k * n + l] = zero + (float) (k == l);
    }
  self->root[0] = tailor_floats_load (self->squad->prior_precisions, self->vector);
  self->shift[0] = self->root[0] * tailor_floats_load (self->squad->prior_means, self->vector);

  for (gsize e = self->squad->first_entry; e < self->squad->end_entry; e++)
    {
      const TailorFactorItem *item = &self->pass->model->items[propagation->items[e]];

      WITH_LOADS (item->n_loads, add_site, self, item, &propagation->sites[e]);
    }
}

/* Factors the precision as L L', with the inverses of L's diagonal in its place; then inverts L. */
static void
invert_root (Persons *self)
{
  TailorFloats *root = self->root;
  TailorFloats least =
      LEAST_PRECISION * tailor_floats_load (self->squad->prior_precisions, self->vector);
  const int n = self->n;

  for (int k = 0; k < n; k++)
    for (int l = 0; l <= k; l++)
      {
        TailorFloats rest = root[k * n + l];

        for (int m = 0; m < l; m++)
          rest -= root[k * n + m] * root[l * n + m];
        if (l < k)
          root[k * n + l] = rest * root[l * n + l];
        else
          {
            root[k * n + k] =
                1 / tailor_floats_sqrt (tailor_floats_choose (rest > least, rest, least));
            least = (TailorFloats){ 0 } + LEAST_PRECISION;
          }
      }

  for (int k = 1; k < n; k++)
    for (int l = 0; l < k; l++)
      {
        TailorFloats sum = { 0 };

        for (int m = l; m < k; m++)
          sum += root[k * n + m] * root[m * n + l];
        root[k * n + l] = -sum * root[k * n + k];
      }
}

/* The move to the sites' mean is a Newton step, which overshoots where guessing makes the posterior
 * flat. So its length is limited, and more so if it turns back on the last one. */
static void
move_mean (Persons *self, const TailorFloats *gradient)
{
  const TailorFloats zero = { 0 };
  TailorFloats move[TAILOR_MAX_FACTORS], square = zero + 1e-12f, last_square = zero, along = zero,
                                         limit, share;

  for (int k = 0; k < self->n; k++)
    {
      const TailorFloats last = tailor_floats_load (self->squad->moves[k], self->vector);

      move[k] = zero;
      for (int l = 0; l < self->n; l++)
        move[k] += self->covariance[k * self->n + l] * gradient[l];
      square += move[k] * move[k];
      last_square += last * last;
      along += last * move[k];
    }
  limit = tailor_floats_choose (along < 0, 0.25f * last_square + SHORT_MOVE * SHORT_MOVE,
                                zero + LONGEST_MOVE * LONGEST_MOVE);
  share = tailor_floats_sqrt (tailor_floats_clamp (limit / square, 0, 1));
  for (int k = 0; k < self->n; k++)
    {
      self->mean[k] += share * move[k];
      ((TailorFloats *) self->squad->moves[k])[self->vector] = share * move[k];
      ((TailorFloats *) self->squad->means[k])[self->vector] = self->mean[k];
    }
}

static void
find_posterior (Persons *self)
{
  TailorFloats gradient[TAILOR_MAX_FACTORS];
  const int n = self->n;

  multiply_sites (self);
  for (int k = 0; k < n; k++)
    self->mean[k] = tailor_floats_load (self->squad->means[k], self->vector);
  for (int k = 0; k < n; k++)
    {
      gradient[k] = self->shift[k];
      for (int l = 0; l < n; l++)
        gradient[k] -= self->root[MAX (k, l) * n + MIN (k, l)] * self->mean[l];
    }

  invert_root (self);
  for (int k = 0; k < n; k++)
    for (int l = 0; l <= k; l++)
      {
        TailorFloats sum = { 0 };

        for (int m = k; m < n; m++)
          sum += self->root[m * n + k] * self->root[m * n + l];
        self->covariance[k * n + l] = self->covariance[l * n + k] = sum;
      }
  move_mean (self, gradient);
  ((TailorFloats *) self->squad->variances)[self->vector] = self->covariance[0];
}

/* Only the noise's covariance matters, so random signs serve in place of normal numbers. */
static void
draw_noise (Persons *self)
{
  const gsize squad = self->squad - self->pass->propagation->squads;
  const TailorFloats one = (TailorFloats){ 0 } + 1;
  TailorRandom random;

  tailor_random_init (&random, &(TailorSeed){ 0 }, TAILOR_PURPOSE_IMPUTATION, squad);
  for (int m = 0; m < self->n; m++)
    {
      const guint32 bits = tailor_random_bits (&random) >> (self->vector * TAILOR_LANES);
      const TailorFloats sign = tailor_floats_choose (tailor_ints_from_bits (bits), one, -one);

      self->noise[m] = (TailorFloats){ 0 };
      for (int k = 0; k <= m; k++)
        self->noise[k] += self->root[m * self->n + k] * sign;
    }
}

static void
add_moments (Persons *self)
{
  const TailorFloats precision = tailor_floats_load (self->squad->prior_precisions, self->vector);
  const TailorFloats gap =
      self->mean[0] - tailor_floats_load (self->squad->prior_means, self->vector);
  TailorFloats *sums = self->totals + TAILOR_TOTAL_MOMENTS, *products = sums + self->n;

  self->totals[TAILOR_TOTAL_PERSONS] += self->weight;
  sums[0] += self->weight * precision * gap;
  products[0] += self->weight * precision * (gap * self->mean[0] + self->covariance[0]);
  for (int k = 1; k < self->n; k++)
    {
      sums[k] += self->weight * self->mean[k];
      for (int l = 0; l <= k; l++)
        products[k * self->n + l] +=
            self->weight * (self->mean[k] * self->mean[l] + self->covariance[k * self->n + l]);
    }
}

/* The logarithm of the integral of the prior times the sites. */
static TailorFloats
integrate_sites (const Persons *self)
{
  const TailorFloats precision = tailor_floats_load (self->squad->prior_precisions, self->vector);
  const TailorFloats mean = tailor_floats_load (self->squad->prior_means, self->vector);
  TailorFloats sum = 0.5f * (take_log (precision) - precision * mean * mean);

  for (int k = 0; k < self->n; k++)
    sum += 0.5f * self->mean[k] * self->shift[k] + take_log (self->root[k * self->n + k]);

  return sum;
}

INLINE void
add_gradient (TailorFloats *sums, const TailorFloats *gradient, TailorFloats weight, int n_terms)
{
  TailorFloats *products = sums + n_terms;

#pragma GCC unroll 8
  for (int k = 0; k < n_terms; k++)
    {
      const TailorFloats weighted = weight * gradient[k];

      sums[k] += weighted;
#pragma GCC unroll 8
      for (int l = 0; l <= k; l++)
        *products++ += weighted * gradient[l];
    }
}

G_GNUC_NO_INLINE static void
add_any_gradient (TailorFloats *sums,
                  const TailorFloats *gradient,
                  TailorFloats weight,
                  int n_terms)
{
  add_gradient (sums, gradient, weight, n_terms);
}

INLINE void
find_cavity (const Persons *self, Answer *answer, int n_loads)
{
  const TailorSiteVector site = { *answer->precision, *answer->shift };
  const TailorFloats *covariance = self->covariance;
  const gsize n = self->n;
  TailorFloats mean = { 0 }, variance = { 0 };
  Loads loads;

  copy_loads (answer->item, &loads, n_loads);
#pragma GCC unroll 8
  for (int k = 0; k < n_loads; k++)
    {
      const TailorFloats *row = covariance + loads.abilities[k] * n;
      TailorFloats lean = row[0] * loads.slopes[0];

#pragma GCC unroll 8
      for (int l = 1; l < n_loads; l++)
        lean += row[loads.abilities[l]] * loads.slopes[l];
      mean += loads.slopes[k] * self->mean[loads.abilities[k]];
      variance += loads.slopes[k] * lean;
      answer->gradient[k] = lean;
    }

  answer->cavity = tailor_cavity_find (site, mean, variance, WIDEST);
}

static inline void
weigh_answer (Answer *answer)
{
  const TailorFactorItem *item = answer->item;
  const TailorInts points = answer->codes - 1;
  const TailorFloats zero = { 0 };
  TailorFloats *by_steps = answer->gradient + item->n_loads;

  if (item->model == TAILOR_ITEM_GRADED)
    answer->evidence = tailor_evidence_graded (answer->cavity.mean, answer->cavity.variance,
                                               item->intercepts, item->n_steps, points, by_steps);
  else if (item->model == TAILOR_ITEM_PARTIAL_CREDIT)
    {
      answer->evidence =
          tailor_evidence_partial_credit (answer->cavity.mean, answer->cavity.variance,
                                          item->intercepts, item->n_steps, points, by_steps);
      /* Only rounding can make it negative. */
      answer->evidence.curvature = tailor_floats_clamp (answer->evidence.curvature, 0, 1e6f);
    }
  else
    {
      answer->evidence = tailor_evidence_logistic (answer->cavity.mean + item->intercepts[0],
                                                   answer->cavity.variance, zero + item->guess,
                                                   zero + item->ceiling, points > 0, &by_steps[1]);
      by_steps[0] = answer->evidence.slope;
    }
}

/* The logarithm of the factor that makes the site give the cavity the same chance as the answer
 * does. */
static inline TailorFloats
scale_site (const Answer *answer)
{
  const TailorFloats mean = answer->cavity.mean, precision = *answer->precision,
                     shift = *answer->shift;
  const TailorFloats exponent =
      mean * (2 * shift - precision * mean) + shift * shift * answer->cavity.variance;

  return take_log (answer->evidence.chance * tailor_floats_sqrt (answer->cavity.widening))
         - 0.5f * exponent / answer->cavity.widening;
}

static inline void
find_residual (const Persons *self, const Answer *answer, TailorResiduals *residuals)
{
  const TailorFloats root =
      tailor_floats_choose (answer->codes > 0, self->root_of_weight, (TailorFloats){ 0 });
  const TailorFloats curvature = answer->evidence.curvature;
  TailorFloats residual = answer->evidence.slope;

  for (int k = 0; k < answer->item->n_loads; k++)
    residual -= curvature * answer->item->slopes[k] * self->noise[answer->item->abilities[k]];
  ((TailorFloats *) residuals->values)[self->vector] = root * residual;
  ((TailorFloats *) residuals->variances)[self->vector] =
      root * root * tailor_floats_clamp (0.5f * (residual * residual + curvature), 0, 1e6f);
}

/* A slope changes the answer's chance through the cavity's mean and through its variance. */
INLINE void
add_to_sums (Persons *self, Answer *answer, int n_loads)
{
  const TailorFactorItem *item = answer->item;
  const TailorFloats slope = answer->evidence.slope;
  const TailorFloats by_lean =
      slope * answer->cavity.pull
      + answer->cavity.widening * (slope * slope - answer->evidence.curvature);
  const TailorFloats weight =
      tailor_floats_choose (answer->codes > 0, self->weight, (TailorFloats){ 0 });
  TailorFloats *sums = self->totals + self->pass->places[item - self->pass->model->items];
  TailorFloats gradient[TAILOR_MAX_FACTORS + 2];

#pragma GCC unroll 8
  for (int k = 0; k < n_loads; k++)
    gradient[k] = slope * self->mean[item->abilities[k]] + by_lean * answer->gradient[k];
  gradient[n_loads] = answer->gradient[n_loads];
  gradient[n_loads + 1] = answer->gradient[n_loads + 1];

  if (item->n_steps + item->guesses == 1)
    add_gradient (sums, gradient, weight, n_loads + 1);
  else if (item->n_steps + item->guesses == 2)
    add_gradient (sums, gradient, weight, n_loads + 2);
  else
    {
#pragma GCC unroll 8
      for (int k = 0; k < n_loads; k++)
        answer->gradient[k] = gradient[k];
      add_any_gradient (sums, answer->gradient, weight, n_loads + item->n_steps);
    }
}

static inline void
renew_site (const Answer *answer)
{
  const TailorFloats zero = { 0 };
  const TailorSiteVector site = tailor_cavity_fit_site (&answer->cavity, answer->evidence.slope,
                                                        answer->evidence.curvature, NARROWEST);
  const TailorFloats share = tailor_floats_choose (answer->codes > 0, zero + DAMPING, zero);

  *answer->precision += share * (site.precision - *answer->precision);
  *answer->shift += share * (site.shift - *answer->shift);
}

/* Each stage runs over all @n entries from @first before the next begins, so that the processor
 * overlaps their divisions. */
static void
renew_sites (Persons *self, gsize first, gsize n)
{
  const TailorPropagation *propagation = self->pass->propagation;
  const TailorPassOutputs *outputs = &self->pass->outputs;
  Answer *answers = self->answers;

  for (gsize k = 0; k < n; k++)
    {
      Answer *answer = &answers[k];

      answer->item = &self->pass->model->items[propagation->items[first + k]];
      answer->precision = (TailorFloats *) propagation->sites[first + k].precisions + self->vector;
      answer->shift = (TailorFloats *) propagation->sites[first + k].shifts + self->vector;
      answer->codes = load_codes (propagation->codes[first + k] + self->vector * TAILOR_LANES);
      WITH_LOADS (answer->item->n_loads, find_cavity, self, answer);
    }
  for (gsize k = 0; k < n; k++)
    weigh_answer (&answers[k]);
  for (gsize k = 0; outputs->log_likelihood != NULL && k < n; k++)
    self->log_likelihood +=
        tailor_floats_choose (answers[k].codes > 0, scale_site (&answers[k]), (TailorFloats){ 0 });
  for (gsize k = 0; outputs->residuals != NULL && k < n; k++)
    find_residual (self, &answers[k], &outputs->residuals[first + k]);
  for (gsize k = 0; outputs->sums != NULL && k < n; k++)
    WITH_LOADS (answers[k].item->n_loads, add_to_sums, self, &answers[k]);
  for (gsize k = 0; k < n; k++)
    renew_site (&answers[k]);
}

void
TAILOR_KERNEL (tailor_propagate) (const TailorPass *pass, gsize first, gsize end, double *totals)
{
  const TailorPropagation *propagation = pass->propagation;
  const gsize n = pass->model->n_abilities, n_totals = pass->places[pass->model->n_items];
  TailorFloats *memory = tailor_vector_new0 (TailorFloats, 2 * n * n + n_totals);
  Persons self = { .pass = pass,
                   .answers = g_aligned_alloc (BATCH, sizeof (Answer), 64),
                   .n = n,
                   .root = memory,
                   .covariance = memory + n * n,
                   .totals = memory + 2 * n * n };
  double log_likelihood = 0;

  for (self.squad = propagation->squads + first; self.squad < propagation->squads + end;
       self.squad++)
    for (self.vector = 0; self.vector < TAILOR_SQUAD / TAILOR_LANES; self.vector++)
      {
        self.weight = tailor_floats_load (self.squad->weights, self.vector);
        self.root_of_weight = tailor_floats_sqrt (self.weight);
        find_posterior (&self);
        if (pass->outputs.sums != NULL)
          add_moments (&self);
        if (pass->outputs.residuals != NULL)
          draw_noise (&self);
        if (pass->outputs.log_likelihood != NULL)
          self.log_likelihood = integrate_sites (&self);

        for (gsize e = self.squad->first_entry; e < self.squad->end_entry; e += BATCH)
          renew_sites (&self, e, MIN (BATCH, self.squad->end_entry - e));
        log_likelihood += tailor_floats_sum (self.weight * self.log_likelihood);
      }

  for (gsize k = 0; k < n_totals; k++)
    totals[k] = tailor_floats_sum (self.totals[k]);
  totals[TAILOR_TOTAL_LOG_LIKELIHOOD] = log_likelihood;
  g_aligned_free (self.answers);
  g_aligned_free (memory);
}

void
TAILOR_KERNEL (tailor_cross) (const float *rows, gsize n_rows, gsize width, float *products)
{
  for (gsize j = 0; j < width; j += 8)
    for (gsize v = 0; v * TAILOR_LANES < j + 8; v++)
      {
        TailorFloats sums[8] = { 0 };

        for (const float *row = rows; row < rows + n_rows * width; row += width)
          for (int k = 0; k < 8; k++)
            sums[k] += row[j + k] * tailor_floats_load (row, v);
        for (int k = 0; k < 8; k++)
          ((TailorFloats *) (products + (j + k) * width))[v] += sums[k];
      }
}
