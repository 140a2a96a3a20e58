/* Answers recoded for calibration: for each person, the rows of a table that add up to their
 * log-posterior. The table has a row for each population's prior, and then those of the bundles. */

#pragma once

#include "irt/calibration/tailor-bundles.h"
#include "irt/calibration/tailor-grouping.h"

#define TAILOR_NO_PATTERN G_MAXUINT32
/* With fewer persons, a population's shape cannot be seen. */
#define TAILOR_SHAPE_PERSONS 100

typedef struct
{
  gsize n_items;
  const TailorGrouping *grouping;
  TailorCategories *categories; /* (owned) (nullable) */
  gsize *population_sizes;
  gsize n_persons;    /* Those with an answer and a weight. */
  double mean_length; /* Their mean number of answers. */
  /* Sound, unanswered or constant. Items that are to be left out are in no bundle. */
  TailorItemStatus *statuses;
  gsize n_sound;

  TailorBundles *bundles;

  /* By population, and then by share right. In a short test, like patterns are merged. */
  gsize n_patterns;
  /* Pattern p has the table's rows from rows[starts[p]] up to rows[starts[p + 1]]. The first is its
   * population's. A bundle that it left out altogether has none. */
  guint32 *rows;
  guint32 *starts;
  float *weights;
  guint32 *pattern_of; /* By person. */
} TailorPatterns;

/* Borrows @grouping. @categories is (nullable), and so is @weights, which is by person. Items that
 * everyone answered alike are left out unless @with_constants. Incomplete if @context is cancelled.
 */
TailorPatterns *tailor_patterns_new (const TailorAnswers *answers,
                                     const TailorGrouping *grouping,
                                     const TailorCategories *categories,
                                     const double *weights,
                                     gboolean with_constants,
                                     TailorContext *context);
void tailor_patterns_free (TailorPatterns *self);

/* Expected counts are kept as rows: two for each item, and then one for each category. These give
 * the first row of an @item's answers, and the number of all rows. */
static inline gsize
tailor_patterns_get_first_count (const TailorPatterns *self, gsize item)
{
  return tailor_categories_count (self->categories, item) > 0
             ? 2 * self->n_items + self->categories->first[item]
             : 2 * item;
}

static inline gsize
tailor_patterns_get_n_counts (const TailorPatterns *self)
{
  return 2 * self->n_items + tailor_categories_count_all (self->categories);
}

/* The steps between categories in the items that a person answered, on average. */
static inline double
tailor_patterns_get_mean_steps (const TailorPatterns *self)
{
  return self->mean_length
         * (1 + (double) tailor_categories_count_all (self->categories) / self->n_items);
}

/* Whether the test is so long that posteriors may fall between the points of the grid. */
static inline gboolean
tailor_patterns_are_long (const TailorPatterns *self)
{
  return tailor_patterns_get_mean_steps (self) >= 200;
}

/* Whether @population gets an estimated shape where any does. A small booklet's stays normal: it is
 * known only through its own persons, and a shape would undo its shrinking. */
static inline gboolean
tailor_patterns_can_shape (const TailorPatterns *self, gsize population)
{
  return !tailor_grouping_is_by_booklet (self->grouping)
         || self->population_sizes[population] >= TAILOR_SHAPE_PERSONS;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorPatterns, tailor_patterns_free)
