#include "tailoring/tailor-constraints.h"

#include <glib/gi18n.h>

#include "tailoring/tailor-method.h"

/* Keeps a product such as 0.29 × 100 from falling just short of a whole number. */
#define ROUNDING 1e-9

struct _TailorConstraints
{
  gsize n_items;
  gsize max_exposures; /* The persons who may see one item. */
  guint32 *exposures;  /* By item. */
  guint64 *withdrawn;  /* A row of bits. */
};

gboolean
tailor_constraints_are_set (const TailorSettings *settings)
{
  return (tailor_method_get_traits (settings) & TAILOR_METHOD_CAPS_EXPOSURE)
         && tailor_settings_get_real (settings, "max-exposure") < 1;
}

TailorConstraints *
tailor_constraints_new (const TailorSettings *settings,
                        gsize max_persons,
                        gsize n_items,
                        GError **error)
{
  const double share = tailor_settings_get_real (settings, "max-exposure");
  const gsize given_length = tailor_settings_get_integer (settings, "length");
  const gsize length = CLAMP (given_length, 1, n_items);
  TailorConstraints *self;

  if (share * n_items + ROUNDING < length)
    {
      g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
                   _ ("Under this exposure cap the items run out before the tests end. Raise the "
                      "cap to at least %.3f, or shorten the tests."),
                   ceil (1000.0 * length / n_items) / 1000);
      return NULL;
    }

  self = g_new (TailorConstraints, 1);
  self->n_items = n_items;
  self->max_exposures = MAX ((gsize) (share * max_persons + ROUNDING), 1);
  self->exposures = g_new0 (guint32, n_items);
  self->withdrawn = g_new0 (guint64, tailor_bits_words (n_items));

  return self;
}

void
tailor_constraints_free (TailorConstraints *self)
{
  g_free (self->exposures);
  g_free (self->withdrawn);
  g_free (self);
}

void
tailor_constraints_reset (TailorConstraints *self)
{
  memset (self->exposures, 0, self->n_items * sizeof (guint32));
  memset (self->withdrawn, 0, tailor_bits_words (self->n_items) * sizeof (guint64));
}

void
tailor_constraints_narrow (const TailorConstraints *self,
                           const TailorRunState *state,
                           gsize person,
                           guint64 *items)
{
  for (gsize w = 0; w < state->stride; w++)
    items[w] &= ~self->withdrawn[w];
}

void
tailor_constraints_count (TailorConstraints *self, const TailorResponse *question)
{
  if (++self->exposures[question->item] == self->max_exposures)
    tailor_bits_set (self->withdrawn, question->item);
}
