#include "core/tailor-error.h"

typedef struct
{
  TailorOffers *offers;
} TailorErrorPrivate;

static void
tailor_error_private_init (TailorErrorPrivate *self)
{
  self->offers = tailor_offers_new ();
}

/* @to has been initialised. */
static void
tailor_error_private_copy (const TailorErrorPrivate *from, TailorErrorPrivate *to)
{
  tailor_offers_extend (to->offers, from->offers);
}

static void
tailor_error_private_clear (TailorErrorPrivate *self)
{
  tailor_offers_free (self->offers);
}

G_DEFINE_EXTENDED_ERROR (TailorError, tailor_error)

void
tailor_error_offer (GError **error, const char *setting, const char *value)
{
  if (error != NULL)
    tailor_offers_add (tailor_error_get_private (*error)->offers, setting, value);
}

void
tailor_error_add_offers (GError **error, const TailorOffers *offers)
{
  if (error != NULL)
    tailor_offers_extend (tailor_error_get_private (*error)->offers, offers);
}

const TailorOffers *
tailor_error_get_offers (const GError *error)
{
  return error->domain == TAILOR_ERROR ? tailor_error_get_private (error)->offers : NULL;
}

char *
tailor_error_describe (const GError *error)
{
  return tailor_offers_describe (tailor_error_get_offers (error), error->message);
}
