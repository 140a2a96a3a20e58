/* Points that are kept become categories: whole numbers from 0 to the item's full points. */

#include <glib/gi18n.h>

#include "data/tailor-answers.h"
#include "io/recognise/tailor-coding-private.h"

/* Points are counted in parts down to tenths. 0.33 is a third, to within this share of a part. */
#define MAX_PARTS 10
#define TOLERANCE 0.04

static gboolean
is_whole (double number)
{
  return fabs (number - round (number)) < TOLERANCE && (number == 0 || number > 0.5);
}

/* The fewest parts of a point that make all of the item's points whole, or 0 if there are none. */
static guint
find_parts (const Decision *item)
{
  const double full_marks = item->values->item->full_marks;

  for (guint parts = 1; parts <= MAX_PARTS && parts * full_marks <= G_MAXUINT8; parts++)
    {
      gboolean fits = is_whole (parts * full_marks);

      for (const Value *value = item->values; value < item->end; value++)
        fits &= value->is_missing || is_whole (parts * value->points);
      if (fits)
        return parts;
    }

  return 0;
}

/* How many different points of the item lie above 0 and below @points, plus one; or 0 for 0. */
static guint
rank_points (const Decision *item, double points)
{
  guint rank = 0;

  for (double reached = 0; reached < points; rank++)
    {
      double next = points;

      for (const Value *value = item->values; value < item->end; value++)
        if (value->points > reached)
          next = fmin (next, value->points);
      reached = next;
    }

  return rank;
}

static guint
get_category (const Decision *item, guint parts, double points)
{
  return parts > 0 ? lround (parts * points) : rank_points (item, points);
}

/* Returns whether the item's categories are its points as they stand. */
static gboolean
assign_categories (const Decision *item)
{
  TailorCoding *coding = item->values->item;
  const guint parts = find_parts (item);

  coding->full_points = get_category (item, parts, coding->full_marks);
  for (const Value *value = item->values; value < item->end; value++)
    if (!value->is_missing)
      {
        const guint category = get_category (item, parts, value->points);

        coding->points[value->code] = category;
        coding->answers[value->code] =
            category == coding->full_points ? TAILOR_RIGHT : TAILOR_WRONG;
      }

  return parts == 1;
}

static gboolean
has_empty_category (const Decision *item)
{
  const TailorCoding *coding = item->values->item;
  guint8 taken[G_MAXUINT8 + 1] = { 0 };

  for (const Value *value = item->values; value < item->end; value++)
    taken[coding->points[value->code]] |= !value->is_missing;

  return memchr (taken, 0, coding->full_points + 1) != NULL;
}

void
tailor_coding_keep_points (const Decision *self)
{
  g_autoptr (GPtrArray) in_steps = g_ptr_array_new ();
  g_autoptr (GPtrArray) with_gaps = g_ptr_array_new ();
  gsize n_with_points = 0, total = 0;

  for (Decision item = { 0 }; next_item (self, &item);)
    {
      const TailorCoding *coding = item.values->item;

      if (!assign_categories (&item))
        g_ptr_array_add (in_steps, (char *) coding->name);
      if (coding->full_points > 1 && has_empty_category (&item))
        g_ptr_array_add (with_gaps, (char *) coding->name);
      n_with_points += coding->full_points > 1;
      total += coding->full_points;
    }

  if (n_with_points > 0)
    tailor_reading_note (
        self->reading,
        ngettext ("The points were kept: %zu item is worth more than one, and the test %zu.",
                  "The points were kept: %zu items are worth more than one, and the test %zu.",
                  n_with_points),
        n_with_points, total);
  if (in_steps->len > 0)
    tailor_reading_warn (self->reading,
                         _ ("In %s, each step of the marks counts as one point, as if 0, 0.5 and 1 "
                            "were 0, 1 and 2. Total scores count these points."),
                         tailor_reading_quote_all (self->reading, in_steps));
  if (with_gaps->len > 0)
    tailor_reading_note (self->reading,
                         _ ("There are empty categories, points that nobody has, in %s. The other "
                            "points keep their worth."),
                         tailor_reading_quote_all (self->reading, with_gaps));
}
