/* Answers of persons to items. Two bit matrices say which are right and which wrong: that view is
 * all that TAILOR and the fast kernels read. Items with partial credit have their points too. */

#pragma once

#include "core/tailor-bits.h"
#include "data/tailor-attributes.h"
#include "data/tailor-raw-choices.h"

#define TAILOR_MAX_PERSONS 1000000
#define TAILOR_MAX_ITEMS 5000
#define TAILOR_MAX_CELLS 200000000

typedef enum
{
  TAILOR_WRONG = -1,
  TAILOR_MISSING = 0,
  TAILOR_RIGHT = 1,
} TailorAnswer;

/* Reference counted. Fill it while you hold the only reference; shared answers do not change. */
typedef struct
{
  gsize n_persons;
  gsize n_items;
  gsize stride;   /* Words in a person's row. */
  guint64 *right; /* The paper's S: n_persons rows. */
  guint64 *wrong; /* The paper's S-tilde. */
  /* Owned. Answers that a user can see have both; the engine's working copies have neither. */
  TailorLabels *person_labels;
  TailorLabels *item_labels;
  /* Both (owned) (nullable). */
  TailorAttributes *person_variables;
  TailorAttributes *item_attributes;
  /* Both (owned), and NULL where every item is worth one point. An answer is right if it has the
   * item's full points. */
  guint8 *full_points; /* By item. */
  guint8 *points;      /* n_persons rows of n_items; 0 for a missing answer. */
  /* (owned) (nullable): by item, whether the file has its points the other way round. */
  guint8 *reversed;
  TailorRawChoices *choices; /* (owned) (nullable): what was chosen, where a key was applied. */
} TailorAnswers;

/* Fails with TAILOR_ERROR_LIMIT past the limits above. */
gboolean tailor_answers_check_size (gsize n_persons, gsize n_items, GError **error);

/* Every cell is missing, and there are no labels. */
TailorAnswers *tailor_answers_new (gsize n_persons, gsize n_items);
TailorAnswers *tailor_answers_ref (const TailorAnswers *self);
void tailor_answers_unref (TailorAnswers *self);

/* Gives the items these @full_points, each 1 or more. Right answers so far get them, others none.
 */
void tailor_answers_set_full_points (TailorAnswers *self, const guint8 *full_points);

/* Makes every cell missing. */
void tailor_answers_reset (TailorAnswers *self);
/* Copies the cells of @other, which is of the same size. Neither has partial credit. */
void tailor_answers_assign (TailorAnswers *self, const TailorAnswers *other);
/* Labels persons P1, P2, … and items I1, I2, … where they have no labels yet. */
void tailor_answers_ensure_labels (TailorAnswers *self);

/* A copy of the given rows and columns, which may repeat, with all that is known of them. NULL
 * stands for all persons or all items, and the count beside it is then ignored. */
TailorAnswers *tailor_answers_select (const TailorAnswers *self,
                                      const guint32 *persons,
                                      gsize n_persons,
                                      const guint32 *items,
                                      gsize n_items);
/* A copy whose rows are the items, for work on columns. It has the two bit matrices only. */
TailorAnswers *tailor_answers_transpose (const TailorAnswers *self);

/* The number of cells that are not missing. */
gsize tailor_answers_count (const TailorAnswers *self);

/* For each person, the share of their answers that are @answer; NAN for one who gave none. With
 * partial credit it is the share of the points that they earned, or lost. */
void tailor_answers_get_shares (const TailorAnswers *self, TailorAnswer answer, double *shares);

/* Returns a floating "a{sv}": see docs/project-format.md. */
GVariant *tailor_answers_to_variant (const TailorAnswers *self);
TailorAnswers *tailor_answers_new_from_variant (GVariant *variant, GError **error);

static inline guint64 *
tailor_answers_right_row (const TailorAnswers *self, gsize person)
{
  return self->right + person * self->stride;
}

static inline guint64 *
tailor_answers_wrong_row (const TailorAnswers *self, gsize person)
{
  return self->wrong + person * self->stride;
}

static inline gsize
tailor_answers_count_right (const TailorAnswers *self, gsize person)
{
  return tailor_bits_count (tailor_answers_right_row (self, person), self->stride);
}

static inline gsize
tailor_answers_count_wrong (const TailorAnswers *self, gsize person)
{
  return tailor_bits_count (tailor_answers_wrong_row (self, person), self->stride);
}

static inline TailorAnswer
tailor_answers_get (const TailorAnswers *self, gsize person, gsize item)
{
  return tailor_bits_get (tailor_answers_right_row (self, person), item)
         - tailor_bits_get (tailor_answers_wrong_row (self, person), item);
}

static inline guint
tailor_answers_get_full_points (const TailorAnswers *self, gsize item)
{
  return self->full_points != NULL ? self->full_points[item] : 1;
}

/* The category of an answer, from 0 to the item's full points. A missing answer has 0. */
static inline guint
tailor_answers_get_points (const TailorAnswers *self, gsize person, gsize item)
{
  return self->points != NULL ? self->points[person * self->n_items + item]
                              : tailor_bits_get (tailor_answers_right_row (self, person), item);
}

/* A person's total score. */
static inline gsize
tailor_answers_sum_points (const TailorAnswers *self, gsize person)
{
  gsize sum = 0;

  if (self->points == NULL)
    return tailor_answers_count_right (self, person);
  for (gsize j = 0; j < self->n_items; j++)
    sum += self->points[person * self->n_items + j];

  return sum;
}

/* For answers without partial credit. Threads may set cells of different persons at once. */
static inline void
tailor_answers_set (TailorAnswers *self, gsize person, gsize item, TailorAnswer answer)
{
  const gsize word = person * self->stride + item / 64;
  const guint64 bit = G_GUINT64_CONSTANT (1) << (item % 64);

  self->right[word] = (self->right[word] & ~bit) | (answer == TAILOR_RIGHT ? bit : 0);
  self->wrong[word] = (self->wrong[word] & ~bit) | (answer == TAILOR_WRONG ? bit : 0);
}

/* For any answers: @points is at most the item's full points. */
static inline void
tailor_answers_set_points (TailorAnswers *self, gsize person, gsize item, guint points)
{
  const gboolean is_right = points == tailor_answers_get_full_points (self, item);

  tailor_answers_set (self, person, item, is_right ? TAILOR_RIGHT : TAILOR_WRONG);
  if (self->points != NULL)
    self->points[person * self->n_items + item] = points;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorAnswers, tailor_answers_unref)
