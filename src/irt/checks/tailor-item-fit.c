#include "irt/checks/tailor-item-fit.h"

#include <gsl/gsl_cdf.h>

#include "core/tailor-statistics.h"
#include "data/tailor-answers-by-item.h"

/* Answers are first sorted into so many bins of ability, which hold equally many persons. */
#define N_BINS 40
/* A group's points have at least this variance, so that they are near enough to normal. */
#define MIN_VARIANCE 4
/* The chance that any item of a sound test is beyond chance. */
#define FALSE_ALARMS 0.02
/* Total scores serve for an item if they cover this share of those who answered it, and as many of
 * those who were offered it. */
#define MIN_COVERED 0.9
/* The items' squared z for their mean points average about 1 in a fresh sample, and less than this
 * in the one that they were fitted to. */
#define OWN_SAMPLE_SQUARES 0.15

typedef struct
{
  const TailorScoredSample *sample;
  double borders[N_BINS - 1];
  TailorFitSums (*bins)[N_BINS]; /* By item. */
} Binning;

static void
place_borders (Binning *self)
{
  const gsize n_persons = self->sample->answers->n_persons;
  g_autofree guint32 *order = g_new (guint32, n_persons);
  const gsize n = tailor_order (self->sample->abilities, n_persons, order);

  for (gsize b = 0; b + 1 < N_BINS && n > 0; b++)
    self->borders[b] = self->sample->abilities[order[(b + 1) * n / N_BINS]];
}

static gsize
find_bin (const Binning *self, double ability)
{
  gsize bin = 0;

  for (gsize b = 0; b + 1 < N_BINS; b++)
    bin += ability > self->borders[b];

  return bin;
}

static void
add_score_group (gsize item, const TailorFitSums *sums, gpointer user_data)
{
  Binning *self = user_data;

  tailor_fit_sums_add (&self->bins[item][find_bin (self, sums->ability / sums->n)], sums);
}

static TailorFitSums
sum_bins (const TailorFitSums *bins)
{
  TailorFitSums total = { 0 };

  for (gsize b = 0; b < N_BINS; b++)
    tailor_fit_sums_add (&total, &bins[b]);

  return total;
}

/* Returns: (transfer full): the items that total scores do not serve, as a row of bits. Who omits
 * an item, or is spared it, may depend on their other answers, which biases its table by totals. */
static guint64 *
find_uncovered (const Binning *self, const TailorSX2 *tests)
{
  const TailorAnswers *answers = self->sample->answers;
  g_autofree guint32 *n_answers = tailor_answers_count_by_item (answers);
  guint64 *uncovered = g_new0 (guint64, answers->stride);

  for (gsize j = 0; j < answers->n_items; j++)
    if (tailor_bits_get (self->sample->usable, j)
        && sum_bins (self->bins[j]).n < MIN_COVERED * MAX (n_answers[j], tests[j].n_offered))
      tailor_bits_set (uncovered, j);

  return uncovered;
}

typedef struct
{
  guint32 n;
  guint32 points;
} Tally;

/* Bins the answers to the @wanted items anew, by the abilities that were drawn (as in Chalmers & Ng
 * 2017). That holds in any design, and has somewhat less power. */
static void
bin_by_draws (Binning *self, const guint64 *wanted, const TailorContext *context)
{
  const TailorScoredSample *sample = self->sample;
  const gsize n_items = sample->bank->n_items;
  /* By point of the grid and item. */
  g_autofree Tally *tallies = g_new0 (Tally, n_items * TAILOR_QUADRATURE_POINTS);
  gsize bin_of_point[TAILOR_QUADRATURE_POINTS];

  for (gsize i = 0; i < sample->answers->n_persons && !tailor_context_is_cancelled (context); i++)
    for (TailorWalk at = tailor_answers_walk (sample->answers, i); tailor_walk_next (&at);)
      {
        Tally *tally = &tallies[sample->draws[i] * n_items + at.item];

        tally->n++;
        tally->points += tailor_item_read_walk (&sample->bank->items[at.item], &at);
      }
  for (gsize q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
    bin_of_point[q] = find_bin (self, sample->grid[q]);

  for (gsize j = 0; j < n_items && !tailor_context_is_cancelled (context); j++)
    {
      if (!tailor_bits_get (wanted, j))
        continue;

      memset (self->bins[j], 0, sizeof self->bins[j]);
      for (gsize q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
        {
          const Tally own = tallies[q * n_items + j];
          TailorItemPoints model;

          if (own.n == 0)
            continue;
          model = tailor_item_expect_points (&sample->bank->items[j], sample->grid[q]);
          tailor_fit_sums_add (&self->bins[j][bin_of_point[q]],
                               &(TailorFitSums){ own.n, own.n * sample->grid[q], own.points,
                                                 own.n * model.mean, own.n * model.variance });
        }
    }
}

static gboolean
was_fitted_here (const Binning *self)
{
  TailorMoments squares = { 0 };

  if (self->sample->calibration != NULL)
    return TRUE;

  for (gsize j = 0; j < self->sample->bank->n_items; j++)
    {
      const TailorFitSums total = sum_bins (self->bins[j]);

      tailor_moments_add (&squares,
                          tailor_ratio (pow (total.observed - total.expected, 2), total.variance));
    }

  return tailor_moments_get_mean (&squares) < OWN_SAMPLE_SQUARES;
}

/* A slope that the item shares with the next one, as in the Rasch model, is not its own. */
static guint
count_parameters (const TailorBank *bank, gsize j)
{
  const TailorItem *item = &bank->items[j];

  return tailor_item_get_n_categories (item) - 1 + (item->c > 0)
         + (item->a != bank->items[(j + 1) % bank->n_items].a);
}

/* Joins the bins into groups of about equal size. What is left at the top joins the last. */
static void
form_groups (TailorItemFit *self, const TailorFitSums *bins)
{
  const double size = 0.95 * sum_bins (bins).n / TAILOR_MAX_FIT_GROUPS;
  TailorFitSums group = { 0 };

  for (gsize b = 0; b < N_BINS; b++)
    {
      tailor_fit_sums_add (&group, &bins[b]);
      if (group.n >= size && group.variance >= MIN_VARIANCE
          && self->n_groups < TAILOR_MAX_FIT_GROUPS)
        {
          self->groups[self->n_groups++] = group;
          group = (TailorFitSums){ 0 };
        }
    }
  if (self->n_groups > 0)
    tailor_fit_sums_add (&self->groups[self->n_groups - 1], &group);
}

/* A fitted curve passes through the mean at least, so that takes one degree of freedom. */
static void
test_groups (TailorItemFit *self, gboolean is_own_sample)
{
  const double df = (double) self->n_groups - (is_own_sample ? 1 : 0);
  double statistic = 0, squares = 0, n = 0;

  self->groups_p = self->distance = NAN;
  if (df < 1)
    return;

  for (gsize g = 0; g < self->n_groups; g++)
    {
      const TailorFitSums *group = &self->groups[g];
      const double square = pow (group->observed - group->expected, 2);

      statistic += square / group->variance;
      squares += (square - group->variance * df / self->n_groups) / group->n;
      n += group->n;
    }
  self->groups_p = gsl_cdf_chisq_Q (statistic, df);
  self->distance = sqrt (MAX (squares, 0) / n);
}

TailorItemFit *
tailor_item_fit_find (const TailorScoredSample *sample,
                      gboolean *is_own_sample,
                      TailorContext *context)
{
  const TailorBank *bank = sample->bank;
  TailorItemFit *fits = g_new0 (TailorItemFit, bank->n_items);
  g_autofree gpointer bins = g_new0 (TailorFitSums, bank->n_items * N_BINS);
  g_autofree TailorSX2 *tests = NULL;
  g_autofree guint64 *uncovered = NULL;
  Binning binning = { sample, .bins = bins };

  place_borders (&binning);
  tests = tailor_s_x2_find (sample, add_score_group, &binning, context);
  uncovered = find_uncovered (&binning, tests);
  if (tailor_bits_count (uncovered, sample->answers->stride) > 0)
    bin_by_draws (&binning, uncovered, context);
  *is_own_sample = was_fitted_here (&binning);

  for (gsize j = 0; j < bank->n_items && !tailor_context_is_cancelled (context); j++)
    {
      TailorItemFit *fit = &fits[j];
      const double df = tests[j].n_free_cells - (*is_own_sample ? count_parameters (bank, j) : 0);
      const guint full_points = tailor_item_get_n_categories (&bank->items[j]) - 1;

      fit->s_x2 = df > 0 ? tests[j].statistic : NAN;
      fit->df = df > 0 ? df : NAN;
      fit->p = df > 0 ? gsl_cdf_chisq_Q (fit->s_x2, df) : NAN;
      form_groups (fit, binning.bins[j]);
      test_groups (fit, *is_own_sample);
      fit->misfits = fit->groups_p < FALSE_ALARMS / bank->n_items
                     && fit->distance >= TAILOR_MIN_MISFIT * sqrt (full_points);
    }

  return fits;
}
