#include "irt/calibration/tailor-categories.h"

/* Returns: (transfer full): for each item and number of points, whether somebody has them. */
static guint8 *
find_taken (const TailorAnswers *answers)
{
  guint8 *taken = g_new0 (guint8, answers->n_items * TAILOR_MAX_CATEGORIES);

  for (gsize i = 0; i < answers->n_persons; i++)
    for (TailorWalk at = tailor_answers_walk (answers, i); tailor_walk_next (&at);)
      taken[at.item * TAILOR_MAX_CATEGORIES + tailor_walk_get_points (&at)] = TRUE;

  return taken;
}

/* An item that everyone answered alike gets a neighbouring category too, so that the priors can
 * place it as they do a right-or-wrong one. */
static void
add_categories (GByteArray *points, guint8 *taken, guint full_points)
{
  guint n_taken = 0, highest = 0;

  for (guint x = 0; x <= full_points; x++)
    if (taken[x])
      {
        n_taken++;
        highest = x;
      }
  if (n_taken < 2)
    taken[highest] = taken[highest > 0 ? highest - 1 : 1] = TRUE;

  for (guint x = 0; x <= full_points; x++)
    if (taken[x])
      g_byte_array_append (points, &(guint8){ x }, 1);
}

TailorCategories *
tailor_categories_find (const TailorAnswers *answers, const TailorBank *anchors)
{
  g_autoptr (TailorCategories) self = NULL;
  g_autofree guint8 *taken = NULL;
  GByteArray *points;

  if (answers->points == NULL)
    return NULL;

  self = g_atomic_rc_box_new0 (TailorCategories);
  self->n_items = answers->n_items;
  self->first = g_new0 (guint32, answers->n_items + 1);
  self->full_points = g_memdup2 (answers->full_points, answers->n_items);
  taken = find_taken (answers);
  points = g_byte_array_new ();
  for (gsize j = 0; j < answers->n_items; j++)
    {
      if (anchors != NULL && tailor_item_is_usable (&anchors->items[j]))
        {
          self->full_points[j] = tailor_item_get_n_categories (&anchors->items[j]) - 1;
          memset (taken + j * TAILOR_MAX_CATEGORIES, TRUE, TAILOR_MAX_CATEGORIES);
        }
      if (self->full_points[j] > 1)
        add_categories (points, taken + j * TAILOR_MAX_CATEGORIES, self->full_points[j]);
      self->first[j + 1] = points->len;
    }
  self->points = g_byte_array_free (points, FALSE);

  return tailor_categories_count_all (self) > 0 ? g_steal_pointer (&self) : NULL;
}

TailorCategories *
tailor_categories_ref (const TailorCategories *self)
{
  return self != NULL ? g_atomic_rc_box_acquire ((TailorCategories *) self) : NULL;
}

static void
categories_clear (gpointer data)
{
  TailorCategories *self = data;

  g_free (self->first);
  g_free (self->points);
  g_free (self->full_points);
}

void
tailor_categories_unref (TailorCategories *self)
{
  if (self != NULL)
    g_atomic_rc_box_release_full (self, categories_clear);
}
