#include "data/tailor-answers.h"

#include <glib/gi18n.h>
#include <math.h>

#include "core/tailor-error.h"
#include "core/tailor-statistics.h"

gboolean
tailor_answers_check_size (gsize n_persons, gsize n_items, GError **error)
{
  if (n_persons <= TAILOR_MAX_PERSONS && n_items <= TAILOR_MAX_ITEMS
      && n_persons * n_items <= TAILOR_MAX_CELLS)
    return TRUE;

  g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_LIMIT,
               _ ("%'zu persons by %zu items is too large. The limits are 1,000,000 persons, 5,000 "
                  "items and 200 million cells."),
               n_persons, n_items);

  return FALSE;
}

static gsize
matrix_bytes (const TailorAnswers *self)
{
  return self->n_persons * self->stride * sizeof (guint64);
}

TailorAnswers *
tailor_answers_new (gsize n_persons, gsize n_items)
{
  TailorAnswers *self = g_atomic_rc_box_new0 (TailorAnswers);

  self->n_persons = n_persons;
  self->n_items = n_items;
  self->stride = tailor_bits_words (n_items);
  self->right = g_new0 (guint64, 2 * n_persons * self->stride + 1);
  self->wrong = self->right + n_persons * self->stride;

  return self;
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

  g_free (self->right);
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
  self->points = g_new0 (guint8, self->n_persons * self->n_items);
  for (gsize i = 0; i < self->n_persons; i++)
    if (tailor_answers_count_right (self, i) > 0)
      for (gsize j = 0; j < self->n_items; j++)
        self->points[i * self->n_items + j] =
            tailor_answers_get (self, i, j) == TAILOR_RIGHT ? full_points[j] : 0;
}

void
tailor_answers_reset (TailorAnswers *self)
{
  memset (self->right, 0, 2 * matrix_bytes (self));
  if (self->points != NULL)
    memset (self->points, 0, self->n_persons * self->n_items);
}

void
tailor_answers_assign (TailorAnswers *self, const TailorAnswers *other)
{
  g_return_if_fail (self->n_persons == other->n_persons && self->n_items == other->n_items);

  memcpy (self->right, other->right, 2 * matrix_bytes (self));
}

void
tailor_answers_ensure_labels (TailorAnswers *self)
{
  if (self->person_labels == NULL)
    self->person_labels = tailor_labels_new_numbered ("P", self->n_persons);
  if (self->item_labels == NULL)
    self->item_labels = tailor_labels_new_numbered ("I", self->n_items);
}

/* Neighbouring items that stay neighbours, within one word of the old row and one of the new. */
typedef struct
{
  guint32 from;
  guint32 to;
  guint64 mask;
} Stretch;

/* @stretches has room for @n_items. Returns how many there are. */
static gsize
find_stretches (const guint32 *items, gsize n_items, Stretch *stretches)
{
  gsize n = 0;

  for (guint32 to = 0, last = 0; to < n_items; to++)
    {
      const guint32 from = items != NULL ? items[to] : to;

      if (to % 64 != 0 && from % 64 != 0 && from == last + 1)
        stretches[n - 1].mask = stretches[n - 1].mask << 1 | 1;
      else
        stretches[n++] = (Stretch){ from, to, 1 };
      last = from;
    }

  return n;
}

static void
select_bits (guint64 *restrict to, const guint64 *from, const Stretch *stretches, gsize n)
{
  for (const Stretch *stretch = stretches; stretch < stretches + n; stretch++)
    to[stretch->to / 64] |= (from[stretch->from / 64] >> stretch->from % 64 & stretch->mask)
                            << stretch->to % 64;
}

/* Returns: (transfer full) (nullable): those of @values (nullable) that belong to @items. */
static guint8 *
select_bytes (const guint8 *values, const guint32 *items, gsize n_items)
{
  guint8 *copy = values != NULL ? g_new (guint8, n_items) : NULL;

  for (gsize j = 0; j < n_items && values != NULL; j++)
    copy[j] = values[items != NULL ? items[j] : j];

  return copy;
}

static void
select_points (TailorAnswers *copy,
               const TailorAnswers *self,
               const guint32 *persons,
               const guint32 *items)
{
  copy->full_points = select_bytes (self->full_points, items, copy->n_items);
  copy->points = g_new (guint8, copy->n_persons * copy->n_items);
  for (gsize i = 0; i < copy->n_persons; i++)
    for (gsize j = 0; j < copy->n_items; j++)
      copy->points[i * copy->n_items + j] = tailor_answers_get_points (
          self, persons != NULL ? persons[i] : i, items != NULL ? items[j] : j);
}

TailorAnswers *
tailor_answers_select (const TailorAnswers *self,
                       const guint32 *persons,
                       gsize n_persons,
                       const guint32 *items,
                       gsize n_items)
{
  TailorAnswers *copy = tailor_answers_new (persons != NULL ? n_persons : self->n_persons,
                                            items != NULL ? n_items : self->n_items);
  g_autofree Stretch *stretches = g_new (Stretch, copy->n_items);
  const gsize n_stretches = find_stretches (items, copy->n_items, stretches);

  for (gsize i = 0; i < copy->n_persons; i++)
    {
      const gsize person = persons != NULL ? persons[i] : i;

      select_bits (tailor_answers_right_row (copy, i), tailor_answers_right_row (self, person),
                   stretches, n_stretches);
      select_bits (tailor_answers_wrong_row (copy, i), tailor_answers_wrong_row (self, person),
                   stretches, n_stretches);
    }
  copy->person_labels = tailor_labels_select (self->person_labels, persons, n_persons);
  copy->item_labels = tailor_labels_select (self->item_labels, items, n_items);
  copy->person_variables = tailor_attributes_select (self->person_variables, persons, n_persons);
  copy->item_attributes = tailor_attributes_select (self->item_attributes, items, n_items);
  copy->reversed = select_bytes (self->reversed, items, copy->n_items);
  copy->choices = tailor_raw_choices_select (self->choices, persons, n_persons, items, n_items);
  if (self->points != NULL)
    select_points (copy, self, persons, items);

  return copy;
}

/* Swaps ever smaller off-diagonal squares. */
static void
transpose_square (guint64 rows[64])
{
  guint64 mask = 0xffffffff;

  for (guint width = 32; width > 0; width /= 2, mask ^= mask << width)
    for (guint base = 0; base < 64; base += 2 * width)
      for (guint i = base; i < base + width; i++)
        {
          const guint64 swap = ((rows[i] >> width) ^ rows[i + width]) & mask;

          rows[i] ^= swap << width;
          rows[i + width] ^= swap;
        }
}

static void
transpose_bits (guint64 *to, const guint64 *from, gsize n_rows, gsize n_columns)
{
  const gsize from_stride = tailor_bits_words (n_columns);
  const gsize to_stride = tailor_bits_words (n_rows);

  for (gsize down = 0; down < to_stride; down++)
    for (gsize across = 0; across < from_stride; across++)
      {
        guint64 square[64] = { 0 };

        for (gsize i = 0; i < MIN (64, n_rows - 64 * down); i++)
          square[i] = from[(64 * down + i) * from_stride + across];
        transpose_square (square);
        for (gsize j = 0; j < MIN (64, n_columns - 64 * across); j++)
          to[(64 * across + j) * to_stride + down] = square[j];
      }
}

TailorAnswers *
tailor_answers_transpose (const TailorAnswers *self)
{
  TailorAnswers *copy = tailor_answers_new (self->n_items, self->n_persons);

  transpose_bits (copy->right, self->right, self->n_persons, self->n_items);
  transpose_bits (copy->wrong, self->wrong, self->n_persons, self->n_items);

  return copy;
}

gsize
tailor_answers_count (const TailorAnswers *self)
{
  return tailor_bits_count (self->right, 2 * self->n_persons * self->stride);
}

void
tailor_answers_get_shares (const TailorAnswers *self, TailorAnswer answer, double *shares)
{
  for (gsize i = 0; i < self->n_persons; i++)
    {
      const double earned = tailor_answers_sum_points (self, i);
      double possible = tailor_answers_count_right (self, i) + tailor_answers_count_wrong (self, i);

      for (gsize j = 0; j < self->n_items && self->points != NULL; j++)
        possible +=
            tailor_answers_get (self, i, j) != TAILOR_MISSING ? self->full_points[j] - 1 : 0;
      shares[i] = tailor_ratio (answer == TAILOR_RIGHT ? earned : possible - earned, possible);
    }
}
