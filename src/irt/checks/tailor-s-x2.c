#include "irt/checks/tailor-s-x2.h"

#include "irt/calibration/tailor-routing.h"
#include "irt/tailor-score-distribution.h"

#define N_POINTS TAILOR_QUADRATURE_POINTS
/* Cells are merged until each expects this many persons. */
#define MIN_EXPECTED 1

/* The persons at one total score or at several neighbouring ones, by category. */
typedef struct
{
  double n;
  double *observed;
  double *expected;
} Row;

typedef struct
{
  const TailorScoredSample *sample;
  TailorScoreGroupFunc func;
  gpointer user_data;
  const TailorContext *context;
  TailorSX2 *results;

  /* Of the booklet in hand. */
  gsize n_items;
  guint32 *items;
  gsize top;
  gsize *first_cells; /* By place in @items: where its categories start in a row of @counts. */
  guint32 *counts;    /* A row for each total score. */
  double *abilities;  /* By total score: the mean of its persons'. */
} Work;

static guint
count_categories (const Work *self, gsize place)
{
  return tailor_item_get_n_categories (&self->sample->bank->items[self->items[place]]);
}

/* Joins neighbouring categories until each cell expects enough, and what is left to the last. Adds
 * the row's χ² to @statistic, and returns its number of cells. */
static guint
add_cells (const Row *row, guint n_categories, double *statistic)
{
  double observed = 0, expected = 0, rest = row->n;
  guint n_cells = 0;

  for (guint k = 0; k < n_categories; k++)
    {
      observed += row->observed[k];
      expected += row->expected[k];
      rest -= row->expected[k];
      if (k + 1 == n_categories || (expected >= MIN_EXPECTED && rest >= MIN_EXPECTED))
        {
          *statistic += (observed - expected) * (observed - expected) / expected;
          observed = expected = 0;
          n_cells++;
        }
    }

  return n_cells;
}

/* Adds row @from to row @into, and takes it out of the @n_rows. */
static void
merge_rows (Row *rows, gsize *n_rows, guint n_categories, gsize from, gsize into)
{
  rows[into].n += rows[from].n;
  for (guint k = 0; k < n_categories; k++)
    {
      rows[into].observed[k] += rows[from].observed[k];
      rows[into].expected[k] += rows[from].expected[k];
    }
  --*n_rows;
  memmove (rows + from, rows + from + 1, (*n_rows - from) * sizeof *rows);
}

/* A row of one person joins the next. Then each row that cannot fill two cells, from the lowest up,
 * joins its smaller neighbour. For right-or-wrong items this gives the cells that mirt uses. */
static void
add_table (Row *rows, gsize n_rows, guint n_categories, TailorSX2 *result)
{
  for (gsize r = 0; r < n_rows && n_rows > 1; r++)
    if (rows[r].n == 1)
      merge_rows (rows, &n_rows, n_categories, r, r + 1 < n_rows ? r + 1 : r - 1);

  for (gsize r = 0; r < n_rows && n_rows > 1;)
    {
      double unused = 0;

      if (add_cells (&rows[r], n_categories, &unused) > 1)
        r++;
      else if (r > 0 && (r + 1 == n_rows || rows[r - 1].n <= rows[r + 1].n))
        merge_rows (rows, &n_rows, n_categories, r, r - 1);
      else
        merge_rows (rows, &n_rows, n_categories, r, r + 1);
    }

  for (gsize r = 0; r < n_rows; r++)
    result->n_free_cells += add_cells (&rows[r], n_categories, &result->statistic) - 1;
}

/* Fills @row for the item at @place and this @total. @others has the joint chances of ability and
 * of each score on the other items. Returns FALSE if nobody is there, or the model allows nobody.
 */
static gboolean
fill_row (const Work *self, gsize place, gsize total, const double *others, Row *row)
{
  const guint n_categories = count_categories (self, place);
  const guint32 *counts =
      self->counts + total * self->first_cells[self->n_items] + self->first_cells[place];
  double chance = 0;

  row->n = 0;
  for (guint k = 0; k < n_categories; k++)
    {
      row->observed[k] = counts[k];
      row->n += counts[k];
    }
  for (guint k = 0; k < n_categories && row->n > 0; k++)
    {
      const double *chances =
          tailor_likelihoods_get_row (self->sample->likelihoods, self->items[place], k);
      const gsize n_points = k <= total ? N_POINTS : 0;
      double joint = 0;

#pragma omp simd reduction(+ : joint)
      for (gsize q = 0; q < n_points; q++)
        joint += others[(total - k) * N_POINTS + q] * chances[q];
      row->expected[k] = joint;
      chance += joint;
    }
  for (guint k = 0; k < n_categories && chance > 0; k++)
    row->expected[k] = row->expected[k] / chance * row->n;

  return chance > 0;
}

static TailorFitSums
sum_row (const Row *row, guint n_categories, double ability)
{
  TailorFitSums sums = { row->n, row->n * ability };

  for (guint k = 1; k < n_categories; k++)
    {
      sums.observed += k * row->observed[k];
      sums.expected += k * row->expected[k];
    }
  for (guint k = 0; k < n_categories; k++)
    sums.variance += (k - sums.expected / row->n) * (k - sums.expected / row->n) * row->expected[k];

  return sums;
}

/* The lowest and the highest total leave the item no choice, and are no part of its table. */
static void
test_item (const Work *self, gsize place, const double *others)
{
  const guint n_categories = count_categories (self, place);
  g_autofree double *cells = g_new (double, 2 * (self->top + 1) * n_categories);
  g_autofree Row *rows = g_new (Row, self->top + 1);
  gsize n_rows = 0;

  for (gsize total = 0; total <= self->top; total++)
    {
      Row row = { 0, cells + 2 * total * n_categories, cells + (2 * total + 1) * n_categories };
      TailorFitSums sums;

      if (!fill_row (self, place, total, others, &row))
        continue;
      sums = sum_row (&row, n_categories, self->abilities[total]);
      self->func (self->items[place], &sums, self->user_data);
      if (total > 0 && total < self->top)
        rows[n_rows++] = row;
    }
  add_table (rows, n_rows, n_categories, &self->results[self->items[place]]);
}

/* Adds the items at places @first to @end to @rows, which reach to @top. Returns their new top. */
static gsize
add_items (const Work *self, gsize first, gsize end, double *rows, gsize top)
{
  for (gsize place = first; place < end; place++)
    {
      const guint n_categories = count_categories (self, place);

      tailor_score_distribution_add_item (
          rows, top, tailor_likelihoods_get_row (self->sample->likelihoods, self->items[place], 0),
          n_categories, N_POINTS);
      top += n_categories - 1;
    }

  return top;
}

/* Tests the items at places @first to @end. @others, which it uses up, has the distribution of the
 * score on all the rest, up to @top. Each half of the range gets the other half added to that, so
 * an item is added about log₂ n times in all, and not once for each of the n others. */
static void
test_items (const Work *self, gsize first, gsize end, double *others, gsize top)
{
  const gsize middle = (first + end) / 2;
  double *copy;

  if (tailor_context_is_cancelled (self->context))
    return;
  if (end - first == 1)
    {
      test_item (self, first, others);
      return;
    }

  copy = g_memdup2 (others, (self->top + 1) * N_POINTS * sizeof *others);
  test_items (self, first, middle, copy, add_items (self, middle, end, copy, top));
  g_free (copy);
  test_items (self, middle, end, others, add_items (self, first, middle, others, top));
}

static void
count_person (Work *self, gsize person, guint8 *categories, guint32 *n_at_total)
{
  const TailorScoredSample *sample = self->sample;
  TailorRandom random;
  guint32 *counts;
  gsize total = 0;

  /* The streams at the persons' own positions drew their abilities. */
  tailor_random_init (&random, &sample->seed, TAILOR_PURPOSE_IMPUTATION,
                      TAILOR_MAX_PERSONS + person);
  for (gsize place = 0; place < self->n_items; place++)
    {
      const gsize j = self->items[place];

      categories[place] = tailor_answers_get (sample->answers, person, j) != TAILOR_MISSING
                              ? tailor_scored_sample_get_category (sample, person, j)
                              : tailor_item_draw (&sample->bank->items[j],
                                                  &sample->grid[sample->draws[person]], &random);
      total += categories[place];
    }

  counts = self->counts + total * self->first_cells[self->n_items];
  for (gsize place = 0; place < self->n_items; place++)
    counts[self->first_cells[place] + categories[place]] +=
        tailor_answers_get (sample->answers, person, self->items[place]) != TAILOR_MISSING;
  self->abilities[total] +=
      (sample->abilities[person] - self->abilities[total]) / ++n_at_total[total];
}

static void
list_items (Work *self, const guint64 *offered)
{
  self->n_items = 0;
  for (gsize j = 0; j < self->sample->bank->n_items; j++)
    if (tailor_bits_get (offered, j) && tailor_bits_get (self->sample->usable, j))
      self->items[self->n_items++] = j;
  for (gsize place = 0; place < self->n_items; place++)
    self->first_cells[place + 1] = self->first_cells[place] + count_categories (self, place);
  self->top = self->first_cells[self->n_items] - self->n_items;
}

static void
test_booklet (Work *self, const TailorBooklets *design, guint32 booklet)
{
  const TailorScoredSample *sample = self->sample;
  g_autofree guint32 *counts = g_new0 (guint32, (self->top + 1) * self->first_cells[self->n_items]);
  g_autofree double *abilities = g_new0 (double, self->top + 1);
  g_autofree guint32 *n_at_total = g_new0 (guint32, self->top + 1);
  g_autofree guint8 *categories = g_new (guint8, self->n_items);
  g_autofree double *others = g_new0 (double, (self->top + 1) * N_POINTS);
  gsize n_persons = 0;

  self->counts = counts;
  self->abilities = abilities;
  for (gsize i = 0; i < sample->answers->n_persons; i++)
    if (design->booklet_of_person[i] == booklet && !isnan (sample->abilities[i])
        && !tailor_context_is_cancelled (self->context))
      {
        if (n_persons++ == 0)
          memcpy (others, tailor_scored_sample_get_prior (sample, i), N_POINTS * sizeof *others);
        count_person (self, i, categories, n_at_total);
      }
  for (gsize place = 0; place < self->n_items; place++)
    self->results[self->items[place]].n_offered += n_persons;
  test_items (self, 0, self->n_items, others, 0);
  self->counts = NULL;
  self->abilities = NULL;
}

static gboolean
is_routed (const guint32 *families, gsize n_booklets, gsize booklet)
{
  for (gsize other = 0; other < n_booklets; other++)
    if (other != booklet && families[other] == families[booklet])
      return TRUE;

  return FALSE;
}

TailorSX2 *
tailor_s_x2_find (const TailorScoredSample *sample,
                  TailorScoreGroupFunc func,
                  gpointer user_data,
                  TailorContext *context)
{
  const gsize n_items = sample->bank->n_items;
  g_autoptr (TailorBooklets) design = tailor_booklets_find (sample->answers);
  g_autofree guint32 *families =
      design->n_booklets > 1 ? tailor_routing_find_families (sample->answers, design) : NULL;
  g_autofree guint32 *items = g_new (guint32, n_items);
  g_autofree gsize *first_cells = g_new0 (gsize, n_items + 1);
  Work work = { sample,
                func,
                user_data,
                context,
                g_new0 (TailorSX2, n_items),
                .items = items,
                .first_cells = first_cells };

  for (guint32 booklet = 0; booklet < design->n_booklets; booklet++)
    {
      list_items (&work, design->booklet_items + booklet * design->stride);
      if (work.n_items > 1 && work.top <= TAILOR_S_X2_MAX_SCORE
          && !is_routed (families, design->n_booklets, booklet))
        test_booklet (&work, design, booklet);
    }

  return work.results;
}
