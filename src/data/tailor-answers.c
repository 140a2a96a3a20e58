#include "data/tailor-answers.h"

#include <glib/gi18n.h>
#include <math.h>

#include "core/tailor-error.h"
#include "core/tailor-statistics.h"
#include "data/tailor-density.h"

static gboolean
fits_dense (gsize n_persons, gsize n_items)
{
  return n_persons * n_items <= TAILOR_MAX_CELLS;
}

static gboolean
check_sides (gsize n_persons, gsize n_items, GError **error)
{
  if (n_persons <= TAILOR_MAX_PERSONS && n_items <= TAILOR_MAX_ITEMS)
    return TRUE;

  g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_LIMIT,
               _ ("%'zu persons by %'zu items is too large. The limits are 1,000,000 persons and "
                  "65,000 items."),
               n_persons, n_items);

  return FALSE;
}

gboolean
tailor_answers_check_size (gsize n_persons, gsize n_items, GError **error)
{
  if (!check_sides (n_persons, n_items, error))
    return FALSE;
  if (fits_dense (n_persons, n_items))
    return TRUE;

  g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_LIMIT,
               _ ("%'zu persons by %'zu items is too large for work that needs every cell. The "
                  "limit is 200 million cells."),
               n_persons, n_items);

  return FALSE;
}

gboolean
tailor_answers_check_count (gsize n_persons, gsize n_items, gsize n_answers, GError **error)
{
  if (!check_sides (n_persons, n_items, error))
    return FALSE;
  if (fits_dense (n_persons, n_items) || n_answers <= TAILOR_MAX_COMPACT_ANSWERS)
    return TRUE;

  g_set_error (
      error, TAILOR_ERROR, TAILOR_ERROR_LIMIT,
      _ ("%'zu answers of %'zu persons to %'zu items are too many. The limit is 200 million "
         "answers, or 30 million where persons times items exceed 200 million."),
      n_answers, n_persons, n_items);

  return FALSE;
}

TailorStorage
tailor_storage_choose (gsize n_persons, gsize n_items, gsize n_answers)
{
  const char *forced = g_getenv ("TAILOR_STORAGE");
  gboolean is_compact = tailor_is_sparse (n_persons, n_items, n_answers);

  if (forced != NULL)
    is_compact = g_str_equal (forced, "compact") && n_answers <= TAILOR_MAX_COMPACT_ANSWERS;

  return is_compact || !fits_dense (n_persons, n_items) ? TAILOR_STORAGE_COMPACT
                                                        : TAILOR_STORAGE_DENSE;
}

static gsize
count_cells (const TailorAnswers *self)
{
  return tailor_answers_get_first_cell (self, self->n_persons);
}

TailorAnswers *
tailor_answers_new_shaped (gsize n_persons, gsize n_items, const TailorCompactShape *shape)
{
  TailorAnswers *self = g_atomic_rc_box_new0 (TailorAnswers);

  self->n_persons = n_persons;
  self->n_items = n_items;
  self->stride = tailor_bits_words (n_items);
  self->shape = tailor_compact_shape_ref (shape);
  self->n_words = shape != NULL ? shape->n_words : n_persons * self->stride;
  self->right_words = g_new0 (guint64, 2 * self->n_words + 1);
  self->wrong_words = self->right_words + self->n_words;
  if (shape == NULL)
    {
      self->right = self->right_words;
      self->wrong = self->wrong_words;
    }

  return self;
}

TailorAnswers *
tailor_answers_new (gsize n_persons, gsize n_items)
{
  return tailor_answers_new_shaped (n_persons, n_items, NULL);
}

TailorAnswers *
tailor_answers_ref (const TailorAnswers *self)
{
  return g_atomic_rc_box_acquire ((TailorAnswers *) self);
}

static void
answers_clear (gpointer data)
{
  TailorAnswers *self = data;

  g_clear_pointer (&self->shape, tailor_compact_shape_unref);
  g_free (self->right_words);
  g_clear_pointer (&self->person_labels, tailor_labels_unref);
  g_clear_pointer (&self->item_labels, tailor_labels_unref);
  g_clear_pointer (&self->person_variables, tailor_attributes_unref);
  g_clear_pointer (&self->item_attributes, tailor_attributes_unref);
  g_free (self->full_points);
  g_free (self->points);
  g_free (self->reversed);
  g_clear_pointer (&self->choices, tailor_raw_choices_free);
}

void
tailor_answers_unref (TailorAnswers *self)
{
  g_atomic_rc_box_release_full (self, answers_clear);
}

void
tailor_answers_set_full_points (TailorAnswers *self, const guint8 *full_points)
{
  g_return_if_fail (self->points == NULL);

  self->full_points = g_memdup2 (full_points, self->n_items);
  self->points = g_new0 (guint8, count_cells (self) + 1);
  for (gsize i = 0; i < self->n_persons; i++)
    for (TailorWalk at = tailor_answers_walk_bits (self, i, self->right_words);
         tailor_walk_next (&at);)
      self->points[tailor_walk_get_cell (&at)] = full_points[at.item];
}

void
tailor_answers_reset (TailorAnswers *self)
{
  memset (self->right_words, 0, 2 * self->n_words * sizeof (guint64));
  if (self->points != NULL)
    memset (self->points, 0, count_cells (self));
}

void
tailor_answers_reset_person (TailorAnswers *self, gsize person)
{
  const TailorAnswerRow row = tailor_answers_get_row (self, person);
  const gsize first = tailor_answers_get_first_cell (self, person);

  memset (row.right, 0, row.n_words * sizeof (guint64));
  memset (row.wrong, 0, row.n_words * sizeof (guint64));
  if (self->points != NULL)
    memset (self->points + first, 0, tailor_answers_get_first_cell (self, person + 1) - first);
}

void
tailor_answers_assign (TailorAnswers *self, const TailorAnswers *other)
{
  g_return_if_fail (self->n_persons == other->n_persons && self->n_items == other->n_items);

  if (self->shape == other->shape)
    {
      memcpy (self->right_words, other->right_words, 2 * self->n_words * sizeof (guint64));
      return;
    }

  memset (self->right_words, 0, 2 * self->n_words * sizeof (guint64));
  for (gsize i = 0; i < self->n_persons; i++)
    {
      const TailorAnswerRow row = tailor_answers_get_row (other, i);

      for (gsize w = 0; w < row.n_words; w++)
        {
          tailor_answers_right_row (self, i)[tailor_answer_row_get_place (&row, w)] = row.right[w];
          tailor_answers_wrong_row (self, i)[tailor_answer_row_get_place (&row, w)] = row.wrong[w];
        }
    }
}

void
tailor_answers_ensure_labels (TailorAnswers *self)
{
  if (self->person_labels == NULL)
    self->person_labels = tailor_labels_new_numbered ("P", self->n_persons);
  if (self->item_labels == NULL)
    self->item_labels = tailor_labels_new_numbered ("I", self->n_items);
}

gsize
tailor_answers_count (const TailorAnswers *self)
{
  gsize n = 0;

  for (gsize w = 0; w < self->n_words; w++)
    n += tailor_bits_count_word (self->right_words[w] | self->wrong_words[w]);

  return n;
}

void
tailor_answers_get_shares (const TailorAnswers *self, TailorAnswer answer, double *shares)
{
  for (gsize i = 0; i < self->n_persons; i++)
    {
      const double earned = tailor_answers_sum_points (self, i);
      gsize possible = tailor_answers_count_answered (self, i);

      for (TailorWalk at = tailor_answers_walk (self, i);
           self->points != NULL && tailor_walk_next (&at);)
        possible += self->full_points[at.item] - 1;
      shares[i] = tailor_ratio (answer == TAILOR_RIGHT ? earned : possible - earned, possible);
    }
}
