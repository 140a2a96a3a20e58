/* Selected, converted and transposed copies of answers. */

#include "data/tailor-answers-builder.h"

#define NONE G_MAXUINT32

/* The rows and columns of a copy. NULL stands for all, in their order. */
typedef struct
{
  const guint32 *persons;
  gsize n_persons;
  const guint32 *items;
  gsize n_items;
} Selection;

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

static TailorAnswers *
select_dense (const TailorAnswers *self, const Selection *chosen)
{
  const guint32 *persons = chosen->persons, *items = chosen->items;
  TailorAnswers *copy = tailor_answers_new (chosen->n_persons, chosen->n_items);
  g_autofree Stretch *stretches = g_new (Stretch, copy->n_items);
  const gsize n_stretches = find_stretches (items, copy->n_items, stretches);

  if (self->points != NULL)
    {
      copy->full_points = select_bytes (self->full_points, items, copy->n_items);
      copy->points = g_new (guint8, copy->n_persons * copy->n_items + 1);
    }
  for (gsize i = 0; i < copy->n_persons; i++)
    {
      const gsize person = persons != NULL ? persons[i] : i;

      select_bits (tailor_answers_right_row (copy, i), tailor_answers_right_row (self, person),
                   stretches, n_stretches);
      select_bits (tailor_answers_wrong_row (copy, i), tailor_answers_wrong_row (self, person),
                   stretches, n_stretches);
      for (gsize j = 0; self->points != NULL && j < copy->n_items; j++)
        copy->points[i * copy->n_items + j] =
            self->points[person * self->n_items + (items != NULL ? items[j] : j)];
    }

  return copy;
}

/* Goes answer by answer, and so serves any storage on either side. */
static TailorAnswers *
select_by_answer (const TailorAnswers *self, const Selection *chosen, TailorStorage storage)
{
  g_autofree guint8 *full_points = select_bytes (self->full_points, chosen->items, chosen->n_items);
  TailorAnswersBuilder *builder =
      tailor_answers_builder_new (chosen->n_persons, chosen->n_items, full_points, 0);
  /* An item may be chosen more than once, so its new places form a chain. */
  g_autofree guint32 *first_place = g_new (guint32, self->n_items);
  g_autofree guint32 *next_place = g_new (guint32, chosen->n_items);

  for (gsize j = 0; j < self->n_items; j++)
    first_place[j] = NONE;
  for (gsize to = chosen->n_items; to-- > 0;)
    {
      const gsize from = chosen->items != NULL ? chosen->items[to] : to;

      next_place[to] = first_place[from];
      first_place[from] = to;
    }

  for (gsize i = 0; i < chosen->n_persons; i++)
    for (TailorWalk at =
             tailor_answers_walk (self, chosen->persons != NULL ? chosen->persons[i] : i);
         tailor_walk_next (&at);)
      for (guint32 to = first_place[at.item]; to != NONE; to = next_place[to])
        tailor_answers_builder_add (builder, i, to, tailor_walk_get_points (&at));

  return tailor_answers_builder_end (builder, storage);
}

static TailorStorage
get_storage (const TailorAnswers *self)
{
  return self->shape != NULL ? TAILOR_STORAGE_COMPACT : TAILOR_STORAGE_DENSE;
}

static TailorAnswers *
select_as (const TailorAnswers *self, const Selection *chosen, TailorStorage storage)
{
  const guint32 *persons = chosen->persons, *items = chosen->items;
  const gsize n_persons = chosen->n_persons, n_items = chosen->n_items;
  TailorAnswers *copy = self->shape == NULL && storage == TAILOR_STORAGE_DENSE
                            ? select_dense (self, chosen)
                            : select_by_answer (self, chosen, storage);

  copy->person_labels = tailor_labels_select (self->person_labels, persons, n_persons);
  copy->item_labels = tailor_labels_select (self->item_labels, items, n_items);
  copy->person_variables = tailor_attributes_select (self->person_variables, persons, n_persons);
  copy->item_attributes = tailor_attributes_select (self->item_attributes, items, n_items);
  copy->reversed = select_bytes (self->reversed, items, n_items);
  copy->choices = tailor_raw_choices_select (self->choices, persons, n_persons, items, n_items);

  return copy;
}

TailorAnswers *
tailor_answers_select (const TailorAnswers *self,
                       const guint32 *persons,
                       gsize n_persons,
                       const guint32 *items,
                       gsize n_items)
{
  const Selection chosen = { persons, persons != NULL ? n_persons : self->n_persons, items,
                             items != NULL ? n_items : self->n_items };

  return select_as (self, &chosen, get_storage (self));
}

TailorAnswers *
tailor_answers_convert (const TailorAnswers *self, TailorStorage storage)
{
  if (storage == TAILOR_STORAGE_BY_DENSITY)
    storage = tailor_storage_choose (self->n_persons, self->n_items, tailor_answers_count (self));
  if (storage == get_storage (self))
    return tailor_answers_ref (self);

  return select_as (self, &(Selection){ NULL, self->n_persons, NULL, self->n_items }, storage);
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

static TailorAnswers *
transpose_compact (const TailorAnswers *self)
{
  TailorAnswersBuilder *builder = tailor_answers_builder_new (self->n_items, self->n_persons, NULL,
                                                              tailor_answers_count (self));

  for (gsize i = 0; i < self->n_persons; i++)
    for (TailorWalk at = tailor_answers_walk (self, i); tailor_walk_next (&at);)
      tailor_answers_builder_add (builder, at.item, i, tailor_walk_is_right (&at));

  return tailor_answers_builder_end (builder, TAILOR_STORAGE_COMPACT);
}

TailorAnswers *
tailor_answers_transpose (const TailorAnswers *self)
{
  TailorAnswers *copy;

  if (self->shape != NULL)
    return transpose_compact (self);

  copy = tailor_answers_new (self->n_items, self->n_persons);
  transpose_bits (copy->right, self->right, self->n_persons, self->n_items);
  transpose_bits (copy->wrong, self->wrong, self->n_persons, self->n_items);

  return copy;
}
