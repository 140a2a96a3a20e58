/* Answers of persons to items. Two bit matrices say which are right and which wrong: that view is
 * all that TAILOR and the fast kernels read. Items with partial credit have their points too.
 *
 * The matrices are dense, or compact where few cells hold an answer: see tailor-compact-shape.h.
 * Whatever is not marked "dense only" serves both. To go through a person's answers:
 *
 *   for (TailorWalk at = tailor_answers_walk (answers, person); tailor_walk_next (&at);)
 *     sums[at.item] += tailor_walk_get_points (&at);
 *
 * To work on 64 items at a time, take their TailorAnswerRow. */

#pragma once

#include "data/tailor-attributes.h"
#include "data/tailor-raw-choices.h"

#define TAILOR_MAX_PERSONS 1000000
#define TAILOR_MAX_ITEMS 65000
/* Dense answers have at most so many cells, and compact ones so many answers. */
#define TAILOR_MAX_CELLS 200000000
#define TAILOR_MAX_COMPACT_ANSWERS 30000000

typedef enum
{
  TAILOR_WRONG = -1,
  TAILOR_MISSING = 0,
  TAILOR_RIGHT = 1,
} TailorAnswer;

typedef enum
{
  TAILOR_STORAGE_DENSE,
  TAILOR_STORAGE_COMPACT,
  TAILOR_STORAGE_BY_DENSITY, /* What tailor_storage_choose() says. */
} TailorStorage;

/* Reference counted. Fill it while you hold the only reference; shared answers do not change. */
typedef struct
{
  gsize n_persons;
  gsize n_items;
  gsize stride;              /* Words in a full row of bits, which has one for each item. */
  TailorCompactShape *shape; /* (owned): NULL where the answers are dense. */
  /* The kept words of all rows, end to end. Other arrays of n_words can be laid out alike. */
  gsize n_words;
  guint64 *right_words;
  guint64 *wrong_words;
  /* Dense only, and else NULL: the same words as n_persons rows of stride. They are the paper's S
   * and S-tilde. */
  guint64 *right;
  guint64 *wrong;
  /* Owned. Answers that a user can see have both; the engine's working copies have neither. */
  TailorLabels *person_labels;
  TailorLabels *item_labels;
  /* Both (owned) (nullable). */
  TailorAttributes *person_variables;
  TailorAttributes *item_attributes;
  /* Both (owned), and NULL where every item is worth one point. An answer is right if it has the
   * item's full points. */
  guint8 *full_points; /* By item. */
  guint8 *points;      /* By tailor_answers_find_cell(); 0 for a missing answer. */
  /* (owned) (nullable): by item, whether the file has its points the other way round. */
  guint8 *reversed;
  TailorRawChoices *choices; /* (owned) (nullable): what was chosen, where a key was applied. */
} TailorAnswers;

/* Both fail with TAILOR_ERROR_LIMIT: if a dense table of this size is past the limits above, and if
 * no storage holds so many answers. */
gboolean tailor_answers_check_size (gsize n_persons, gsize n_items, GError **error);
gboolean
tailor_answers_check_count (gsize n_persons, gsize n_items, gsize n_answers, GError **error);
/* Dense or compact: the better for a table with @n_answers. The environment variable TAILOR_STORAGE
 * ("dense" or "compact") decides instead wherever the limits allow, for tests. */
TailorStorage tailor_storage_choose (gsize n_persons, gsize n_items, gsize n_answers);

/* Every cell is missing, and there are no labels. The first is dense, and so is the second if
 * @shape is NULL. For a new shape see tailor-answers-builder.h. */
TailorAnswers *tailor_answers_new (gsize n_persons, gsize n_items);
TailorAnswers *
tailor_answers_new_shaped (gsize n_persons, gsize n_items, const TailorCompactShape *shape);
TailorAnswers *tailor_answers_ref (const TailorAnswers *self);
void tailor_answers_unref (TailorAnswers *self);

/* Gives the items these @full_points, each 1 or more. Right answers so far get them, others none.
 */
void tailor_answers_set_full_points (TailorAnswers *self, const guint8 *full_points);

/* Makes every cell missing. */
void tailor_answers_reset (TailorAnswers *self);
/* Makes every cell of @person missing. */
void tailor_answers_reset_person (TailorAnswers *self, gsize person);
/* Copies right and wrong from @other, which is of the same size. @self has the same shape, or is
 * dense. */
void tailor_answers_assign (TailorAnswers *self, const TailorAnswers *other);
/* Labels persons P1, P2, … and items I1, I2, … where they have no labels yet. */
void tailor_answers_ensure_labels (TailorAnswers *self);

/* A copy of the given rows and columns, which may repeat, with all that is known of them. NULL
 * stands for all persons or all items, and the count beside it is then ignored. It is compact if
 * @self is. */
TailorAnswers *tailor_answers_select (const TailorAnswers *self,
                                      const guint32 *persons,
                                      gsize n_persons,
                                      const guint32 *items,
                                      gsize n_items);
/* Returns: (transfer full): the same answers, with all that is known of them, in this @storage:
 * @self itself if it has it. Before asking for dense ones, see tailor_answers_check_size(). */
TailorAnswers *tailor_answers_convert (const TailorAnswers *self, TailorStorage storage);
/* A copy whose rows are the items, for work on columns. It has the two bit matrices only, and is
 * compact if @self is. See also tailor-answers-by-item.h. */
TailorAnswers *tailor_answers_transpose (const TailorAnswers *self);

/* The number of cells that are not missing. */
gsize tailor_answers_count (const TailorAnswers *self);

/* For each person, the share of their answers that are @answer; NAN for one who gave none. With
 * partial credit it is the share of the points that they earned, or lost. */
void tailor_answers_get_shares (const TailorAnswers *self, TailorAnswer answer, double *shares);

/* Returns a floating "a{sv}": see docs/project-format.md. */
GVariant *tailor_answers_to_variant (const TailorAnswers *self);
TailorAnswers *tailor_answers_new_from_variant (GVariant *variant, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorAnswers, tailor_answers_unref)

/* Rows */

/* The kept words of one person. Word w of them stands for word tailor_answer_row_get_place (w) of a
 * full row, and so for the items from 64 times that place. */
typedef struct
{
  gsize first; /* Where they begin among the words of all rows. */
  gsize n_words;
  guint64 *right;
  guint64 *wrong;
  const guint32 *places; /* NULL in a dense row. */
} TailorAnswerRow;

static inline TailorAnswerRow
tailor_answers_get_row (const TailorAnswers *self, gsize person)
{
  const TailorCompactShape *shape = self->shape;
  const gsize first = shape != NULL ? shape->starts[person] : person * self->stride;

  return (TailorAnswerRow){
    .first = first,
    .n_words = shape != NULL ? shape->starts[person + 1] - first : self->stride,
    .right = self->right_words + first,
    .wrong = self->wrong_words + first,
    .places = shape != NULL ? shape->places + first : NULL,
  };
}

static inline gsize
tailor_answer_row_get_place (const TailorAnswerRow *row, gsize w)
{
  return row->places != NULL ? row->places[w] : w;
}

/* Dense only: a full row of bits. */
static inline guint64 *
tailor_answers_right_row (const TailorAnswers *self, gsize person)
{
  g_assert (self->shape == NULL);

  return self->right + person * self->stride;
}

static inline guint64 *
tailor_answers_wrong_row (const TailorAnswers *self, gsize person)
{
  g_assert (self->shape == NULL);

  return self->wrong + person * self->stride;
}

static inline gsize
tailor_answers_count_right (const TailorAnswers *self, gsize person)
{
  const TailorAnswerRow row = tailor_answers_get_row (self, person);

  return tailor_bits_count (row.right, row.n_words);
}

static inline gsize
tailor_answers_count_wrong (const TailorAnswers *self, gsize person)
{
  const TailorAnswerRow row = tailor_answers_get_row (self, person);

  return tailor_bits_count (row.wrong, row.n_words);
}

static inline gsize
tailor_answers_count_answered (const TailorAnswers *self, gsize person)
{
  return tailor_answers_count_right (self, person) + tailor_answers_count_wrong (self, person);
}

/* Where the points of @person begin. Those of person n_persons give the length of all points. */
static inline gsize
tailor_answers_get_first_cell (const TailorAnswers *self, gsize person)
{
  return self->shape != NULL ? self->shape->ranks[self->shape->starts[person]]
                             : person * self->n_items;
}

/* A person's total score. */
static inline gsize
tailor_answers_sum_points (const TailorAnswers *self, gsize person)
{
  const gsize end = tailor_answers_get_first_cell (self, person + 1);
  gsize sum = 0;

  if (self->points == NULL)
    return tailor_answers_count_right (self, person);
  for (gsize cell = tailor_answers_get_first_cell (self, person); cell < end; cell++)
    sum += self->points[cell];

  return sum;
}

/* Walks */

/* A walk along a person's items, in rising order. */
typedef struct
{
  gsize item;
  gsize word; /* The index of the item's word among those of all rows. Its bit is item % 64. */

  /*< private >*/
  const TailorAnswers *answers;
  const guint64 *walked[2]; /* It visits the bits that either has. */
  const guint32 *places;    /* (nullable): those of all words. */
  gsize first_word;
  gsize end_word;
  gsize first_item; /* That of the present word. */
  gsize first_cell; /* That of a dense row. */
  guint64 ahead;    /* What is left of the present word. */
} TailorWalk;

/* Visits the items of @person that have a bit in @words, which are laid out like those of @self. */
static inline TailorWalk
tailor_answers_walk_bits (const TailorAnswers *self, gsize person, const guint64 *words)
{
  const TailorAnswerRow row = tailor_answers_get_row (self, person);

  return (TailorWalk){
    .word = row.first - 1,
    .answers = self,
    .walked = { words, words },
    .places = self->shape != NULL ? self->shape->places : NULL,
    .first_word = row.first,
    .end_word = row.first + row.n_words,
    .first_cell = person * self->n_items,
  };
}

/* Visits the items that @person answered. */
static inline TailorWalk
tailor_answers_walk (const TailorAnswers *self, gsize person)
{
  TailorWalk walk = tailor_answers_walk_bits (self, person, self->right_words);

  walk.walked[1] = self->wrong_words;

  return walk;
}

/* Goes to the next item. Returns FALSE if there is none, which ends the walk. */
static inline gboolean
tailor_walk_next (TailorWalk *self)
{
  while (self->ahead == 0)
    {
      if (++self->word == self->end_word)
        return FALSE;
      self->ahead = self->walked[0][self->word] | self->walked[1][self->word];
      self->first_item =
          64 * (self->places != NULL ? self->places[self->word] : self->word - self->first_word);
    }
  self->item = self->first_item + tailor_bits_pop (&self->ahead);

  return TRUE;
}

static inline gboolean
tailor_walk_is_right (const TailorWalk *self)
{
  return (self->answers->right_words[self->word] >> (self->item % 64)) & 1;
}

/* What tailor_answers_find_cell() gives for the present item, without a search. */
static inline gsize
tailor_walk_get_cell (const TailorWalk *self)
{
  return self->places != NULL
             ? tailor_compact_shape_get_cell (self->answers->shape, self->word, self->item % 64)
             : self->first_cell + self->item;
}

static inline guint
tailor_walk_get_points (const TailorWalk *self)
{
  return self->answers->points != NULL ? self->answers->points[tailor_walk_get_cell (self)]
                                       : (guint) tailor_walk_is_right (self);
}

/* Single cells. In compact answers each call searches the person's row. */

/* The index of the word that has bit @item % 64 for this cell, and the index of the cell's points.
 * TAILOR_NOT_KEPT where compact answers have no room for it. */
static inline gsize
tailor_answers_find_word (const TailorAnswers *self, gsize person, gsize item)
{
  return G_LIKELY (self->shape == NULL)
             ? person * self->stride + item / 64
             : tailor_compact_shape_find_word (self->shape, person, item);
}

static inline gsize
tailor_answers_find_cell (const TailorAnswers *self, gsize person, gsize item)
{
  return G_LIKELY (self->shape == NULL)
             ? person * self->n_items + item
             : tailor_compact_shape_find_cell (self->shape, person, item);
}

static inline TailorAnswer
tailor_answers_get (const TailorAnswers *self, gsize person, gsize item)
{
  const gsize word = tailor_answers_find_word (self, person, item);

  if (self->shape != NULL && word == TAILOR_NOT_KEPT)
    return TAILOR_MISSING;

  return tailor_bits_get (&self->right_words[word], item % 64)
         - tailor_bits_get (&self->wrong_words[word], item % 64);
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
  const gsize index = self->points != NULL ? tailor_answers_find_cell (self, person, item)
                                           : tailor_answers_find_word (self, person, item);

  if (self->shape != NULL && index == TAILOR_NOT_KEPT)
    return 0;

  return self->points != NULL ? self->points[index]
                              : tailor_bits_get (&self->right_words[index], item % 64);
}

/* For answers without partial credit. Compact ones must have room for the cell, unless it is to be
 * missing. Threads may set cells of different persons at once. */
static inline void
tailor_answers_set (TailorAnswers *self, gsize person, gsize item, TailorAnswer answer)
{
  const gsize word = tailor_answers_find_word (self, person, item);
  const guint64 bit = G_GUINT64_CONSTANT (1) << (item % 64);

  if (self->shape != NULL && word == TAILOR_NOT_KEPT)
    {
      g_assert (answer == TAILOR_MISSING);
      return;
    }

  self->right_words[word] = (self->right_words[word] & ~bit) | (answer == TAILOR_RIGHT ? bit : 0);
  self->wrong_words[word] = (self->wrong_words[word] & ~bit) | (answer == TAILOR_WRONG ? bit : 0);
}

/* For any answers: @points is at most the item's full points. */
static inline void
tailor_answers_set_points (TailorAnswers *self, gsize person, gsize item, guint points)
{
  const gboolean is_right = points == tailor_answers_get_full_points (self, item);

  tailor_answers_set (self, person, item, is_right ? TAILOR_RIGHT : TAILOR_WRONG);
  if (self->points != NULL)
    self->points[tailor_answers_find_cell (self, person, item)] = points;
}
