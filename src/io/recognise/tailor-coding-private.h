/* The steps of tailor_coding_decide(). Each settles some of the values that are still open. */

#pragma once

#include <math.h>

#include "io/recognise/tailor-coding.h"

/* The most different codes that are shown or named. */
#define MAX_PREVIEW_CODES 60
/* The points of a value that is right, whatever the item's full marks turn out to be. */
#define FULL_MARKS INFINITY

/* Why a value is left open, and so what the user is asked. The graver doubts come later. */
typedef enum
{
  DOUBT_NONE,
  DOUBT_CODE,    /* It is no known code. */
  DOUBT_STRAY,   /* It is a number that lies apart from its item's points. */
  DOUBT_LABEL,   /* Its value label is not understood. */
  DOUBT_CHOICES, /* Its item seems to hold raw choices. */
} Doubt;

/* One code of one item. */
typedef struct
{
  TailorCoding *item;
  const char *text;
  const char *label; /* (nullable): the value label. */
  TailorCellValue cell;
  guint8 code;
  guint32 count;

  gboolean is_missing;
  double points; /* NAN while it is open, and for a missing answer. */
  Doubt doubt;
  TailorMeaning meaning; /* What the points come to, once they are judged. */
} Value;

/* The values of some items. An item's values lie together, its numbers in rising order. */
typedef struct
{
  const TailorFrame *frame;
  TailorReading *reading;
  Value *values;
  Value *end;
} Decision;

static inline gboolean
is_open (const Value *value)
{
  return !value->is_missing && isnan (value->points);
}

/* Whether @value waits for a later step: it is open, and no step has put it to the user. */
static inline gboolean
is_pending (const Value *value)
{
  return is_open (value) && value->doubt == DOUBT_NONE;
}

/* Moves @item, which starts as { 0 }, to the next item of @all. Returns FALSE after the last. */
static inline gboolean
next_item (const Decision *all, Decision *item)
{
  Value *first = item->end != NULL ? item->end : all->values;

  *item = (Decision){ all->frame, all->reading, first, first };
  while (item->end < all->end && item->end->item == first->item)
    item->end++;

  return first < all->end;
}

/* How many pending cells hold a number from @low to @high. */
static inline gsize
count_pending (const Decision *self, double low, double high)
{
  gsize n = 0;

  for (const Value *value = self->values; value < self->end; value++)
    if (is_pending (value) && value->cell.number >= low && value->cell.number <= high)
      n += value->count;

  return n;
}

static inline gboolean
keeps_points (const Decision *self)
{
  return tailor_settings_get_choice (self->reading->settings, "partial-credit")
         == TAILOR_PARTIAL_CREDIT_KEEP;
}

static inline void
add_text_once (GPtrArray *texts, const char *text)
{
  if (texts->len <= MAX_PREVIEW_CODES
      && !g_ptr_array_find_with_equal_func (texts, text, (GEqualFunc) tailor_cell_equal, NULL))
    g_ptr_array_add (texts, (char *) text);
}

/* tailor-coding-labels.c: follows the value labels of one @item. With @only_missing, the user or a
 * key says what is right. */
void tailor_coding_apply_labels (const Decision *item, gboolean only_missing);

/* tailor-coding-keys.c: scores the items that have keys. Fails if the key does not fit them. */
gboolean tailor_coding_apply_keys (const Decision *self, GError **error);

/* tailor-coding-points.c: reads customary codes such as 99 as missing; and reads the other numbers
 * as points, finding each item's full marks. */
void tailor_coding_apply_missing_codes (const Decision *self);
void tailor_coding_apply_points (const Decision *self);
/* Whether @number is among those that code books give to kinds of missing answer: 6 to 9, 77, 98.
 */
gboolean tailor_coding_could_be_missing_code (double number);

/* tailor-coding-categories.c: turns the settled points into whole ones, and tells of them. */
void tailor_coding_keep_points (const Decision *self);

/* tailor-coding-questions.c: fills the preview's codes. */
void tailor_coding_show_codes (const Decision *self);
/* Fails with the gravest question, if any value has no meaning yet. */
gboolean tailor_coding_check_settled (const Decision *self, GError **error);
