#include "stats/dif/tailor-dif.h"

#include <gsl/gsl_cdf.h>

#include "core/tailor-statistics.h"
#include "stats/dif/tailor-matching.h"
#include "stats/tailor-discoveries.h"
#include "stats/tailor-levels.h"

#define MAX_ROUNDS 8
#define ITEMS_PER_TASK 4
/* A group was given an item if so many of its persons answered it, or half of a smaller group. */
#define MIN_GIVEN 5
/* False discovery rates. Together they bound the chance that a fair test has any item flagged. */
#define UNIFORM_FALSE_ALARMS 0.035
#define NONUNIFORM_FALSE_ALARMS 0.01
/* The bias from the groups' abilities is known only roughly, and differs along an item's curve.
 * This share of it counts as a further standard error. */
#define BIAS_DOUBT 0.25
/* The least effects that matter. The adjusted delta may fall a little short of class B's bound. */
#define MIN_ADJUSTED_DELTA 0.8
/* The change of delta over one standard deviation of the scores. */
#define MIN_DELTA_CHANGE 0.8

/* The two groups' answers to the items that both were given. It owns every member. */
typedef struct
{
  TailorAnswers *answers;
  guint8 *roles;
  guint32 *columns;     /* By item: its place in all the answers. */
  TailorItemDif *items; /* (unowned): by column. */
  TailorColumnReader *reader;
  TailorBooklets *design;
  guint64 *anchor;
  TailorMatching *matching;
  double *uniform_p; /* Both by item. */
  double *nonuniform_p;
} Comparison;

static void
clear_comparison (Comparison *self)
{
  g_clear_pointer (&self->matching, tailor_matching_free);
  g_clear_pointer (&self->reader, tailor_column_reader_free);
  g_clear_pointer (&self->design, tailor_booklets_free);
  g_clear_pointer (&self->answers, tailor_answers_unref);
  g_free (self->roles);
  g_free (self->columns);
  g_free (self->anchor);
  g_free (self->uniform_p);
  g_free (self->nonuniform_p);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Comparison, clear_comparison)

/* Where each group has booklets of its own, leaving out the items of only one makes them alike. */
static void
select_answers (Comparison *self, const TailorAnswers *answers, const TailorDifOptions *options)
{
  const TailorAnswers cells = tailor_answers_borrow_cells (answers);
  g_autofree guint32 *persons = g_new (guint32, answers->n_persons);
  gsize n_persons = 0, n_items = 0, sizes[2] = { 0 };

  self->roles = g_new (guint8, answers->n_persons);
  for (gsize i = 0; i < answers->n_persons; i++)
    if (options->groups[i] == options->reference || options->groups[i] == options->focal)
      {
        const TailorGroupRole role =
            options->groups[i] == options->focal ? TAILOR_FOCAL : TAILOR_REFERENCE;

        sizes[role]++;
        self->roles[n_persons] = role;
        persons[n_persons++] = i;
        for (TailorWalk at = tailor_answers_walk (answers, i); tailor_walk_next (&at);)
          self->items[at.item].n_answers[role]++;
      }

  self->columns = g_new (guint32, answers->n_items);
  for (gsize j = 0; j < answers->n_items; j++)
    if (self->items[j].n_answers[TAILOR_REFERENCE]
            >= MIN (MIN_GIVEN, sizes[TAILOR_REFERENCE] / 2 + 1)
        && self->items[j].n_answers[TAILOR_FOCAL] >= MIN (MIN_GIVEN, sizes[TAILOR_FOCAL] / 2 + 1))
      self->columns[n_items++] = j;
  if (n_items > 1)
    self->answers = tailor_answers_select (&cells, persons, n_persons, self->columns, n_items);
}

static void
classify_item (const Comparison *self, gsize j, const TailorItemColumn *column)
{
  TailorItemDif *item = &self->items[self->columns[j]];
  const TailorStrata strata = tailor_matching_count (self->matching, j, column, FALSE);
  const gsize fewest = MIN (item->n_answers[TAILOR_REFERENCE], item->n_answers[TAILOR_FOCAL]);

  item->mh = tailor_mantel_haenszel_test (&strata);
  item->ets = fewest >= TAILOR_DIF_MIN_PERSONS && 2 * item->mh.n_matched >= TAILOR_DIF_MIN_PERSONS
                  ? tailor_mantel_haenszel_classify (&item->mh)
                  : TAILOR_ETS_NONE;
  item->is_in_anchor = tailor_bits_get (self->anchor, j);
  g_free (strata.counts);
}

static void
classify_items (gsize first, gsize end, guint worker, gpointer user_data)
{
  const Comparison *self = user_data;
  g_auto (TailorItemColumn) column = { 0 };

  for (gsize j = first; j < end; j++)
    {
      tailor_column_reader_read (self->reader, j, &column);
      classify_item (self, j, &column);
    }
}

/* Returns: (transfer full): all items but those of class B or C, of which at most the worse half of
 * the test goes. */
static guint64 *
choose_anchor (const Comparison *self, gboolean *is_short)
{
  const gsize n = self->answers->n_items;
  guint64 *anchor = g_new0 (guint64, self->answers->stride);
  g_autofree double *keys = g_new (double, n);
  g_autofree guint32 *order = g_new (guint32, n);
  gsize n_suspect;

  for (gsize j = 0; j < n; j++)
    {
      const TailorItemDif *item = &self->items[self->columns[j]];

      keys[j] = item->ets >= TAILOR_ETS_B ? -fabs (item->mh.delta) : NAN;
    }
  n_suspect = tailor_order (keys, n, order);
  *is_short = n_suspect > n / 2;
  for (gsize place = MIN (n_suspect, n / 2); place < n; place++)
    tailor_bits_set (anchor, order[place]);

  return anchor;
}

/* Classifies the items, again and again with a purer anchor, until that stays as it is. */
static void
purify (Comparison *self, guint n_rounds, gboolean *anchor_is_short, TailorContext *context)
{
  self->anchor = choose_anchor (self, anchor_is_short);
  for (guint round = 1;; round++)
    {
      g_autofree guint64 *next = NULL;

      g_clear_pointer (&self->matching, tailor_matching_free);
      self->matching = tailor_matching_new (self->answers, self->design, self->roles, self->anchor);
      tailor_parallel_for (context, self->answers->n_items, ITEMS_PER_TASK, classify_items, self);
      if (round == n_rounds || tailor_context_is_cancelled (context))
        return;

      next = choose_anchor (self, anchor_is_short);
      if (memcmp (next, self->anchor, self->answers->stride * sizeof *next) == 0)
        return;
      memcpy (self->anchor, next, self->answers->stride * sizeof *next);
    }
}

/* Matched on the other items, the groups still differ by the mismatch, which the item's slope turns
 * into log odds. That is taken off, as in SIBTEST's regression correction (Shealy & Stout 1993). */
static void
regress_item (const Comparison *self, gsize j, const TailorItemColumn *column)
{
  TailorItemDif *item = &self->items[self->columns[j]];
  const TailorStrata with = tailor_matching_count (self->matching, j, column, FALSE);
  const TailorStrata without = tailor_matching_count (self->matching, j, column, TRUE);
  const TailorMantelHaenszel rest = tailor_mantel_haenszel_test (&without);
  const double bias = TAILOR_DELTA_SCALE * tailor_logistic_dif_find_slope (&without)
                      * tailor_matching_get_mismatch (self->matching);
  const double error = hypot (rest.delta_error, BIAS_DOUBT * bias);
  const double trend = item->mh.trend * rest.delta_error / error;

  item->logistic = tailor_logistic_dif_test (&with);
  item->adjusted_delta = rest.delta - bias;
  self->uniform_p[j] = self->nonuniform_p[j] = NAN;
  if (item->ets != TAILOR_ETS_NONE && !isnan (item->adjusted_delta))
    {
      self->uniform_p[j] =
          fmax (item->mh.p, 2 * gsl_cdf_ugaussian_Q (fabs (item->adjusted_delta) / error));
      /* Guessing bends an item's curve, which the regression takes for a difference in slope if
       * the groups lie on different parts of it. The trend over the strata does not. */
      self->nonuniform_p[j] = gsl_cdf_chisq_Q (fmin (item->logistic.nonuniform, trend * trend), 1);
    }
  g_free (with.counts);
  g_free (without.counts);
}

static void
regress_items (gsize first, gsize end, guint worker, gpointer user_data)
{
  const Comparison *self = user_data;
  g_auto (TailorItemColumn) column = { 0 };

  for (gsize j = first; j < end; j++)
    {
      tailor_column_reader_read (self->reader, j, &column);
      regress_item (self, j, &column);
    }
}

static void
flag_items (const Comparison *self, gsize n_comparisons)
{
  const gsize n = self->answers->n_items;
  const double uniform_bound =
      tailor_discoveries_find_bound (self->uniform_p, n, UNIFORM_FALSE_ALARMS / n_comparisons);
  const double nonuniform_bound = tailor_discoveries_find_bound (
      self->nonuniform_p, n, NONUNIFORM_FALSE_ALARMS / n_comparisons);

  for (gsize j = 0; j < n; j++)
    {
      TailorItemDif *item = &self->items[self->columns[j]];

      item->is_uniform =
          item->ets >= TAILOR_ETS_B && self->uniform_p[j] <= uniform_bound
          && copysign (1, item->mh.delta) * item->adjusted_delta >= MIN_ADJUSTED_DELTA;
      item->is_nonuniform = self->nonuniform_p[j] <= nonuniform_bound
                            && fabs (item->mh.trend) * item->mh.delta_error >= MIN_DELTA_CHANGE;
    }
}

TailorDif *
tailor_dif_find (const TailorAnswers *answers,
                 const TailorDifOptions *options,
                 TailorContext *context)
{
  TailorDif *self = g_new0 (TailorDif, 1);
  g_auto (Comparison) comparison = { .items = g_new (TailorItemDif, answers->n_items) };

  self->items = comparison.items;
  for (gsize j = 0; j < answers->n_items; j++)
    self->items[j] = (TailorItemDif){ .mh = { NAN, NAN, NAN, NAN, NAN, NAN, NAN },
                                      .logistic = { NAN, NAN, NAN },
                                      .adjusted_delta = NAN };
  select_answers (&comparison, answers, options);
  if (comparison.answers == NULL)
    return self;

  comparison.reader = tailor_column_reader_new (comparison.answers);
  comparison.design = tailor_booklets_find (comparison.answers);
  comparison.uniform_p = g_new0 (double, answers->n_items);
  comparison.nonuniform_p = g_new0 (double, answers->n_items);
  self->design = comparison.design->kind;
  self->n_shared = comparison.answers->n_items;

  purify (&comparison, options->purify ? MAX_ROUNDS : 1, &self->anchor_is_short, context);
  tailor_parallel_for (context, self->n_shared, ITEMS_PER_TASK, regress_items, &comparison);
  flag_items (&comparison, options->n_comparisons);

  return self;
}

void
tailor_dif_free (TailorDif *self)
{
  g_free (self->items);
  g_free (self);
}
