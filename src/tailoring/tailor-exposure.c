#include "tailoring/tailor-exposure.h"

#include <glib/gi18n.h>
#include <math.h>

/* Keeps a product such as 0.29 × 100 from missing a whole number. */
#define ROUNDING 1e-9

gboolean
tailor_exposure_check (double share, gsize n_items, gsize length, GError **error)
{
  if (share * n_items + ROUNDING >= length)
    return TRUE;

  g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
               _ ("Under this exposure cap the items run out before the tests end. Raise the "
                  "cap to at least %.3f, or shorten the tests."),
               ceil (1000.0 * length / n_items) / 1000);

  return FALSE;
}

TailorExposure *
tailor_exposure_new (double share, gsize max_persons, gsize n_items)
{
  TailorExposure *self = g_new0 (TailorExposure, 1);

  self->share = share;
  self->n_items = n_items;
  self->final_limit = MAX ((gsize) (share * max_persons + ROUNDING), 1);
  self->loads = g_new0 (guint32, n_items);
  self->closed = g_new0 (guint64, tailor_bits_words (n_items));
  self->spent = g_new0 (guint64, tailor_bits_words (n_items));

  return self;
}

void
tailor_exposure_free (TailorExposure *self)
{
  g_free (self->loads);
  g_free (self->closed);
  g_free (self->spent);
  g_free (self);
}

static void
judge_item (TailorExposure *self, gsize item)
{
  tailor_bits_clear (self->closed, item);
  tailor_bits_clear (self->spent, item);
  if (self->loads[item] >= self->limit)
    tailor_bits_set (self->closed, item);
  if (self->loads[item] >= self->final_limit)
    tailor_bits_set (self->spent, item);
}

void
tailor_exposure_reset (TailorExposure *self)
{
  memset (self->loads, 0, self->n_items * sizeof (guint32));
  memset (self->closed, 0, tailor_bits_words (self->n_items) * sizeof (guint64));
  memset (self->spent, 0, tailor_bits_words (self->n_items) * sizeof (guint64));
  self->limit = 0;
}

void
tailor_exposure_set_n_begun (TailorExposure *self, gsize n_persons)
{
  const guint32 limit = CLAMP (ceil (self->share * n_persons - ROUNDING), 1, self->final_limit);

  if (limit == self->limit)
    return;

  /* The limit only rises, which can open an item and never closes one. */
  self->limit = limit;
  for (gsize w = 0; w < tailor_bits_words (self->n_items); w++)
    for (guint64 closed = self->closed[w]; closed != 0;)
      judge_item (self, 64 * w + tailor_bits_pop (&closed));
}

void
tailor_exposure_add (TailorExposure *self, gsize item)
{
  self->loads[item]++;
  judge_item (self, item);
}

void
tailor_exposure_move (TailorExposure *self, const guint64 *before, const guint64 *after)
{
  for (gsize w = 0; w < tailor_bits_words (self->n_items); w++)
    for (guint64 changed = before[w] ^ after[w]; changed != 0;)
      {
        const gsize item = 64 * w + tailor_bits_pop (&changed);

        self->loads[item] += tailor_bits_get (after, item) ? 1 : -1;
        judge_item (self, item);
      }
}
