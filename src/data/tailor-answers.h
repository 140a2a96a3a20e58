/* Answers of persons to items, as two bit matrices. */

#pragma once

#include "core/tailor-bits.h"
#include "core/tailor-labels.h"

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
} TailorAnswers;

/* Fails with TAILOR_ERROR_LIMIT past the limits above. */
gboolean tailor_answers_check_size (gsize n_persons, gsize n_items, GError **error);

/* Every cell is missing, and there are no labels. */
TailorAnswers *tailor_answers_new (gsize n_persons, gsize n_items);
TailorAnswers *tailor_answers_ref (const TailorAnswers *self);
void tailor_answers_unref (TailorAnswers *self);

/* Makes every cell missing. */
void tailor_answers_reset (TailorAnswers *self);
/* Copies the cells of @other, which is of the same size. */
void tailor_answers_assign (TailorAnswers *self, const TailorAnswers *other);
/* Labels persons P1, P2, … and items I1, I2, … where they have no labels yet. */
void tailor_answers_ensure_labels (TailorAnswers *self);

/* A copy of the given rows and columns, which may repeat, with their labels. NULL stands for all
 * persons or all items, and the count beside it is then ignored. */
TailorAnswers *tailor_answers_select (const TailorAnswers *self,
                                      const guint32 *persons,
                                      gsize n_persons,
                                      const guint32 *items,
                                      gsize n_items);
/* A copy whose rows are the items, for work on columns. Right stays right; labels are left out. */
TailorAnswers *tailor_answers_transpose (const TailorAnswers *self);

/* The number of cells that are not missing. */
gsize tailor_answers_count (const TailorAnswers *self);

/* For each person, the share of their answers that are @answer; NAN for one who gave none. */
void tailor_answers_get_shares (const TailorAnswers *self, TailorAnswer answer, double *shares);

/* A floating variant, with the labels if there are any. */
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

/* Threads may set cells of different persons at once. */
static inline void
tailor_answers_set (TailorAnswers *self, gsize person, gsize item, TailorAnswer answer)
{
  const gsize word = person * self->stride + item / 64;
  const guint64 bit = G_GUINT64_CONSTANT (1) << (item % 64);

  self->right[word] = (self->right[word] & ~bit) | (answer == TAILOR_RIGHT ? bit : 0);
  self->wrong[word] = (self->wrong[word] & ~bit) | (answer == TAILOR_WRONG ? bit : 0);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorAnswers, tailor_answers_unref)
