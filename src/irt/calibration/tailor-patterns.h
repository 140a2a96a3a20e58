/* Answers recoded for calibration.
 *
 * Neighbouring items form a bundle, and a person's answers to a bundle become one code. A
 * log-likelihood is then a sum of one table row for each bundle instead of one for each item. The
 * table begins with a row for each population, so the prior is one more row of that sum. */

#pragma once

#include "irt/calibration/tailor-categories.h"
#include "irt/calibration/tailor-grouping.h"

#define TAILOR_NO_PATTERN G_MAXUINT32
#define TAILOR_MAX_ROWS G_MAXUINT16

/* A code's digits are the items' categories, such as 0 for wrong and 1 for right, and then one more
 * for missing. The first item's is the lowest. */
typedef struct
{
  guint n_items;
  guint16 items[8];
  guint16 radices[8];    /* An item's categories, and one more if someone left it out. */
  gboolean can_be_empty; /* Each of its items was left out by someone. */
  guint first_row;       /* In the table of all bundles. */
  guint n_rows;
} TailorBundle;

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

  TailorBundle *bundles;
  gsize n_bundles;
  gsize n_rows;

  /* By population, and then by share right. In a short test, like patterns are merged. */
  gsize n_patterns;
  /* Pattern p has the table's rows from rows[starts[p]] up to rows[starts[p + 1]]. The first is its
   * population's. A bundle that it left out altogether has none. */
  guint16 *rows;
  guint32 *starts;
  float *weights;
  guint32 *pattern_of; /* By person. */
} TailorPatterns;

/* Borrows @grouping. @categories is (nullable), and so is @weights, which is by person. Items that
 * everyone answered alike are left out unless @with_constants. Incomplete if @context is cancelled,
 * or if it has more than TAILOR_MAX_ROWS. */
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

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorPatterns, tailor_patterns_free)
