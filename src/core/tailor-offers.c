#include "core/tailor-offers.h"

#include "core/tailor-settings.h"

struct _TailorOffers
{
  GArray *offers; /* Of TailorOffer. */
};

static void
offer_clear (gpointer data)
{
  TailorOffer *offer = data;

  g_free (offer->setting);
  g_free (offer->value);
}

TailorOffers *
tailor_offers_new (void)
{
  TailorOffers *self = g_new (TailorOffers, 1);

  self->offers = g_array_new (FALSE, FALSE, sizeof (TailorOffer));
  g_array_set_clear_func (self->offers, offer_clear);

  return self;
}

void
tailor_offers_free (TailorOffers *self)
{
  g_array_unref (self->offers);
  g_free (self);
}

void
tailor_offers_add (TailorOffers *self, const char *setting, const char *value)
{
  const TailorOffer offer = { g_strdup (setting),
                              value != NULL ? g_utf8_make_valid (value, -1) : NULL };

  g_array_append_val (self->offers, offer);
}

void
tailor_offers_extend (TailorOffers *self, const TailorOffers *others)
{
  for (gsize i = 0; i < tailor_offers_get_length (others); i++)
    {
      const TailorOffer *offer = tailor_offers_get (others, i);

      tailor_offers_add (self, offer->setting, offer->value);
    }
}

gsize
tailor_offers_get_length (const TailorOffers *self)
{
  return self != NULL ? self->offers->len : 0;
}

const TailorOffer *
tailor_offers_get (const TailorOffers *self, gsize index)
{
  g_return_val_if_fail (index < self->offers->len, NULL);

  return &g_array_index (self->offers, TailorOffer, index);
}

char *
tailor_offers_describe (const TailorOffers *self, const char *text)
{
  const gsize n = tailor_offers_get_length (self);
  GString *description = g_string_new (text);

  for (gsize i = 0; i < n; i++)
    {
      const TailorOffer *offer = tailor_offers_get (self, i);

      g_string_append_printf (description, "%s--%s", i == 0 ? " (" : ", ", offer->setting);
      if (offer->value != NULL)
        tailor_command_append_value (description, offer->value);
    }
  if (n > 0)
    g_string_append_c (description, ')');

  return g_string_free (description, FALSE);
}

GVariant *
tailor_offers_to_variant (const TailorOffers *self)
{
  GVariantBuilder builder;

  g_variant_builder_init (&builder, G_VARIANT_TYPE (TAILOR_OFFERS_TYPE));
  for (gsize i = 0; i < tailor_offers_get_length (self); i++)
    {
      const TailorOffer *offer = tailor_offers_get (self, i);

      g_variant_builder_add (&builder, "(sms)", offer->setting, offer->value);
    }

  return g_variant_builder_end (&builder);
}

void
tailor_offers_load_variant (TailorOffers *self, GVariant *variant)
{
  const char *setting, *value;
  GVariantIter iter;

  g_variant_iter_init (&iter, variant);
  while (g_variant_iter_next (&iter, "(&sm&s)", &setting, &value))
    tailor_offers_add (self, setting, value);
}
