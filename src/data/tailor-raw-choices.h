/* Which option each person chose on the items that were scored against a key. A cell takes half a
 * byte, and a selection of persons or items shares the cells of its source. */

#pragma once

#include "core/tailor-labels.h"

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
  guint8 *cells; /* Reference counted. An even column has the lower half of its byte. */
  gsize stride;
  guint32 *rows; /* (nullable): each person's row of @cells. */
} TailorRawChoices;

/* Every cell has slot 0, and no item has options. */
TailorRawChoices *tailor_raw_choices_new (gsize n_persons, gsize n_items);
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

/* Returns a floating variant: see docs/project-format.md. */
GVariant *tailor_raw_choices_to_variant (const TailorRawChoices *self);
/* Returns NULL unless @variant is sound, and of this size. */
TailorRawChoices *
tailor_raw_choices_new_from_variant (GVariant *variant, gsize n_persons, gsize n_items);

/* A person's slots. Whoever fills them may write whole groups of eight items. */
static inline guint8 *
tailor_raw_choices_get_row (const TailorRawChoices *self, gsize person)
{
  return self->cells + (self->rows != NULL ? self->rows[person] : person) * self->stride;
}

static inline void
tailor_raw_choices_set_slot (TailorRawChoices *self, gsize person, gsize item, guint slot)
{
  guint8 *pair = tailor_raw_choices_get_row (self, person) + item / 2;
  const guint shift = 4 * (item % 2);

  *pair = (*pair & (0xf0 >> shift)) | slot << shift;
}

/* The place among the item's labels of what @person chose, or TAILOR_NO_OPTION. */
static inline int
tailor_raw_choices_get (const TailorRawChoices *self, gsize person, gsize item)
{
  const TailorItemOptions *options = &self->items[item];
  const guint pair = tailor_raw_choices_get_row (self, person)[options->column / 2];

  return options->of_slot[pair >> 4 * (options->column % 2) & 0xf];
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorRawChoices, tailor_raw_choices_free)
