#include "stats/dif/tailor-matching.h"

#include "core/tailor-statistics.h"
#include "stats/tailor-imputed-scores.h"
#include "stats/tailor-levels.h"

/* A lower reliability is too poorly known to divide by. */
#define MIN_RELIABILITY 0.3
/* With more strata than this for each answer, sorting the answers is quicker than visiting all. */
#define STRATA_PER_ANSWER 4

struct _TailorMatching
{
  const TailorAnswers *answers;
  const TailorBooklets *design;
  const guint8 *roles;
  const guint64 *anchor;

  double *easiness; /* By item. */
  guint margin; /* The most points of an item: so many strata lie beyond each end of a booklet's. */
  double scale; /* The length of a usual test, as a share of the scattered pool; else 1. */
  gsize *zeros; /* By booklet: the stratum of a score of 0. */
  GArray *levels;  /* Of double, by stratum. */
  guint32 *strata; /* By person; TAILOR_UNPLACED without an answer in the anchor. */
  double mismatch;
};

/* Returns: (transfer full): the anchor's items in @booklet. A scattered design counts as one
 * booklet.
 */
static guint64 *
list_offered (const TailorMatching *self, gsize booklet)
{
  const TailorBooklets *design = self->design;
  guint64 *offered = g_memdup2 (self->anchor, design->stride * sizeof (guint64));

  for (gsize w = 0; design->n_booklets > 0 && w < design->stride; w++)
    offered[w] &= design->booklet_items[booklet * design->stride + w];

  return offered;
}

static void
add_strata (TailorMatching *self, gsize booklet, const guint64 *offered)
{
  double top = 0, mean = 0;

  for (gsize w = 0; w < self->answers->stride; w++)
    for (guint64 word = offered[w]; word != 0;)
      {
        const gsize j = 64 * w + tailor_bits_pop (&word);

        top += self->scale * tailor_answers_get_full_points (self->answers, j);
        mean += self->scale * self->easiness[j];
      }

  self->zeros[booklet] = self->levels->len + self->margin;
  for (long score = -(long) self->margin; score <= lround (top) + 1 + self->margin; score++)
    {
      const double level = (score - mean) / MAX (top, 1);

      g_array_append_val (self->levels, level);
    }
}

/* Puts @person, whose level is @level, in a stratum. Returns the variance of that level's error, or
 * NAN with fewer than two answers. */
static double
place_person (TailorMatching *self, const GPtrArray *imputers, gsize person, double level)
{
  const guint32 booklet =
      self->design->n_booklets > 0 ? self->design->booklet_of_person[person] : 0;
  const TailorImputedScore own =
      booklet != TAILOR_UNPLACED ? tailor_imputer_score (imputers->pdata[booklet], person, level)
                                 : (TailorImputedScore){ 0 };
  const double n = own.n_answered;

  self->strata[person] =
      n > 0 ? self->zeros[booklet] + lround (self->scale * own.score) : TAILOR_UNPLACED;

  return n > 1 ? own.squares * n / (n - 1) / (own.full_points * own.full_points) : NAN;
}

static void
place_persons (TailorMatching *self, const GPtrArray *imputers, const double *levels)
{
  TailorMoments groups[2] = { { 0 } }, errors = { 0 };
  double variance, reliability;

  for (gsize i = 0; i < self->answers->n_persons; i++)
    {
      const double error = place_person (self, imputers, i, levels[i]);

      tailor_moments_add (&errors, error);
      tailor_moments_add (&groups[self->roles[i]], isnan (error) ? NAN : levels[i]);
    }

  variance = (groups[TAILOR_REFERENCE].squares + groups[TAILOR_FOCAL].squares) / errors.n;
  reliability = fmax (1 - errors.mean / variance, MIN_RELIABILITY);
  self->mismatch =
      (groups[TAILOR_FOCAL].mean - groups[TAILOR_REFERENCE].mean) * (1 - reliability) / reliability;
}

TailorMatching *
tailor_matching_new (const TailorAnswers *answers,
                     const TailorBooklets *design,
                     const guint8 *roles,
                     const guint64 *anchor)
{
  const gsize n_booklets = MAX (design->n_booklets, 1);
  TailorMatching *self = g_new (TailorMatching, 1);
  g_autofree double *levels = g_new (double, answers->n_persons);
  g_autoptr (GPtrArray) imputers =
      g_ptr_array_new_with_free_func ((GDestroyNotify) tailor_imputer_free);

  *self = (TailorMatching){ answers,
                            design,
                            roles,
                            anchor,
                            .easiness = g_new (double, answers->n_items),
                            .scale = 1,
                            .zeros = g_new (gsize, n_booklets),
                            .levels = g_array_new (FALSE, FALSE, sizeof (double)),
                            .strata = g_new (guint32, answers->n_persons) };
  if (design->n_booklets == 0)
    self->scale = (double) tailor_answers_count (answers) / answers->n_persons / answers->n_items;
  for (gsize j = 0; j < answers->n_items; j++)
    self->margin = MAX (self->margin, tailor_answers_get_full_points (answers, j));

  tailor_levels_fit (answers, anchor, levels, self->easiness);
  for (gsize booklet = 0; booklet < n_booklets; booklet++)
    {
      g_autofree guint64 *offered = list_offered (self, booklet);

      add_strata (self, booklet, offered);
      g_ptr_array_add (imputers, tailor_imputer_new (answers, self->easiness, offered));
    }
  place_persons (self, imputers, levels);

  return self;
}

void
tailor_matching_free (TailorMatching *self)
{
  g_free (self->easiness);
  g_free (self->zeros);
  g_array_unref (self->levels);
  g_free (self->strata);
  g_free (self);
}

/* The stratum of answer @k in @column, or TAILOR_UNPLACED. Its points are added so many @times to
 * the score on the anchor. */
static guint32
get_stratum (const TailorMatching *self, const TailorItemColumn *column, gsize k, gssize times)
{
  const guint32 stratum = self->strata[column->persons[k]];

  return stratum != TAILOR_UNPLACED ? stratum + times * column->points[k] : stratum;
}

/* Counts into the strata that the @column has somebody in. Their levels follow the counts, in one
 * block of memory. */
static TailorStrata
count_occupied (const TailorMatching *self,
                const TailorItemColumn *column,
                guint n_categories,
                gssize times)
{
  TailorStrata strata = { .n_categories = n_categories,
                          .counts = g_new0 (double, (2 * n_categories + 1) * column->n + 1) };
  double *levels = strata.counts + 2 * column->n * n_categories;
  g_autofree double *keys = g_new (double, column->n);
  g_autofree guint32 *order = g_new (guint32, column->n);

  for (gsize k = 0; k < column->n; k++)
    keys[k] = get_stratum (self, column, k, times);
  tailor_order (keys, column->n, order);
  for (gsize rank = 0; rank < column->n && keys[order[rank]] != TAILOR_UNPLACED; rank++)
    {
      const gsize k = order[rank];

      if (rank == 0 || keys[k] != keys[order[rank - 1]])
        levels[strata.n_strata++] = g_array_index (self->levels, double, (gsize) keys[k]);
      tailor_strata_get_counts (&strata, strata.n_strata - 1,
                                self->roles[column->persons[k]])[column->points[k]]++;
    }
  strata.levels = levels;

  return strata;
}

TailorStrata
tailor_matching_count (const TailorMatching *self,
                       gsize item,
                       const TailorItemColumn *column,
                       gboolean leave_out)
{
  const guint n_categories = tailor_answers_get_full_points (self->answers, item) + 1;
  const gssize times = (leave_out ? 0 : 1) - tailor_bits_get (self->anchor, item);
  TailorStrata strata = { self->levels->len, n_categories,
                          &g_array_index (self->levels, double, 0) };

  /* A very long test, or one of many booklets, has far more strata than an item has answers. */
  if (strata.n_strata > STRATA_PER_ANSWER * column->n)
    return count_occupied (self, column, n_categories, times);

  strata.counts = g_new0 (double, 2 * strata.n_strata * n_categories);
  for (gsize k = 0; k < column->n; k++)
    {
      const guint32 stratum = get_stratum (self, column, k, times);

      if (stratum != TAILOR_UNPLACED)
        tailor_strata_get_counts (&strata, stratum,
                                  self->roles[column->persons[k]])[column->points[k]]++;
    }

  return strata;
}

double
tailor_matching_get_mismatch (const TailorMatching *self)
{
  return self->mismatch;
}
