/* Which option each person chose on the items that were scored against a key. A cell takes half a
 * byte, and a selection of persons or items shares the cells of its source. */

#pragma once

#include "core/tailor-labels.h"
#include "data/tailor-compact-shape.h"

/* A cell holds one of this many slots. Each stands for one option of its item, or for no answer. */
#define TAILOR_N_SLOTS 16
#define TAILOR_MAX_OPTIONS (TAILOR_N_SLOTS - 1)
#define TAILOR_NO_OPTION (-1)

typedef struct
{
  TailorLabels *labels; /* (owned): the options in order. NULL for an item without raw choices. */
  guint32 keys;         /* A bit for each option that is right. */

  /*< private >*/
  guint32 column;
  gint8 of_slot[TAILOR_N_SLOTS];
} TailorItemOptions;

/* Fill it before any selection is made. */
typedef struct
{
  gsize n_persons;
  gsize n_items;
  TailorItemOptions *items;

  /*< private >*/
  guint8 *cells;             /* Reference counted. An even cell has the lower half of its byte. */
  gsize stride;              /* The bytes of a dense row. */
  TailorCompactShape *shape; /* (owned) (nullable): that of @cells, where they are compact. */
  guint32 *rows;             /* (nullable): each person's row of @cells. */
} TailorRawChoices;

/* Every cell has slot 0, and no item has options. With a @shape (nullable), only the cells that it
 * has room for can be set, and the others have no option. */
TailorRawChoices *tailor_raw_choices_new (gsize n_persons, gsize n_items);
TailorRawChoices *
tailor_raw_choices_new_shaped (gsize n_persons, gsize n_items, const TailorCompactShape *shape);
void tailor_raw_choices_free (TailorRawChoices *self);

/* Takes over @labels. @of_slot gives each slot its option, or TAILOR_NO_OPTION. */
void tailor_raw_choices_set_options (TailorRawChoices *self,
                                     gsize item,
                                     TailorLabels *labels,
                                     guint32 keys,
                                     const gint8 *of_slot);

/* The arguments are those of tailor_answers_select(). Returns NULL for a NULL @self. */
TailorRawChoices *tailor_raw_choices_select (const TailorRawChoices *self,
                                             const guint32 *persons,
                                             gsize n_persons,
                                             const guint32 *items,
                                             gsize n_items);

/* Returns a floating variant with the cells of @shape (nullable: all): see docs/project-format.md.
 */
GVariant *tailor_raw_choices_to_variant (const TailorRawChoices *self,
                                         const TailorCompactShape *shape);
/* Returns NULL unless @variant is sound, and of this size and @shape (nullable). */
TailorRawChoices *tailor_raw_choices_new_from_variant (GVariant *variant,
                                                       gsize n_persons,
                                                       gsize n_items,
                                                       const TailorCompactShape *shape);

/* Dense only: a person's slots. Whoever fills them may write whole groups of eight items. */
static inline guint8 *
tailor_raw_choices_get_row (const TailorRawChoices *self, gsize person)
{
  g_assert (self->shape == NULL);

  return self->cells + (self->rows != NULL ? self->rows[person] : person) * self->stride;
}

/* The index of a half byte among the cells, or TAILOR_NOT_KEPT. */
static inline gsize
tailor_raw_choices_find_cell (const TailorRawChoices *self, gsize person, gsize item)
{
  const gsize row = self->rows != NULL ? self->rows[person] : person;
  const gsize column = self->items[item].column;

  return self->shape != NULL ? tailor_compact_shape_find_cell (self->shape, row, column)
                             : 2 * row * self->stride + column;
}

/* Only one thread may fill compact cells. */
static inline void
tailor_raw_choices_set_cell (TailorRawChoices *self, gsize cell, guint slot)
{
  guint8 *pair = self->cells + cell / 2;
  const guint shift = 4 * (cell % 2);

  *pair = (*pair & (0xf0 >> shift)) | slot << shift;
}

static inline void
tailor_raw_choices_set_slot (TailorRawChoices *self, gsize person, gsize item, guint slot)
{
  const gsize cell = tailor_raw_choices_find_cell (self, person, item);

  if (cell != TAILOR_NOT_KEPT)
    tailor_raw_choices_set_cell (self, cell, slot);
}

/* The place among the item's labels of what @person chose, or TAILOR_NO_OPTION. */
static inline int
tailor_raw_choices_get (const TailorRawChoices *self, gsize person, gsize item)
{
  const gsize cell = tailor_raw_choices_find_cell (self, person, item);

  if (cell == TAILOR_NOT_KEPT)
    return TAILOR_NO_OPTION;

  return self->items[item].of_slot[self->cells[cell / 2] >> 4 * (cell % 2) & 0xf];
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorRawChoices, tailor_raw_choices_free)
