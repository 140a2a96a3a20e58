/* The remedies that go with a note or an error: settings that the user can change. The text itself
 * names no option. The command line prints the offers after it, and the window shows controls. */

#pragma once

#include <glib.h>

typedef struct
{
  char *setting; /* The name of a setting, which is its option without the dashes. */
  char *value;   /* (nullable): NULL where the user must supply it, and for a flag. */
} TailorOffer;

/* A list of offers, the likeliest first. Each is a remedy by itself. */
typedef struct _TailorOffers TailorOffers;

TailorOffers *tailor_offers_new (void);
void tailor_offers_free (TailorOffers *self);

/* Copies @setting and @value (nullable). */
void tailor_offers_add (TailorOffers *self, const char *setting, const char *value);
/* Adds a copy of each of @others (nullable). */
void tailor_offers_extend (TailorOffers *self, const TailorOffers *others);
/* @self is (nullable). */
gsize tailor_offers_get_length (const TailorOffers *self);
/* Returns: (transfer none) */
const TailorOffer *tailor_offers_get (const TailorOffers *self, gsize index);

/* Returns: (transfer full): @text, and then the offers (nullable) as options in brackets, such as
 * “Choose one. (--layout long, --layout wide)”. */
char *tailor_offers_describe (const TailorOffers *self, const char *text);

#define TAILOR_OFFERS_TYPE "a(sms)"

/* Returns a floating variant of TAILOR_OFFERS_TYPE. */
GVariant *tailor_offers_to_variant (const TailorOffers *self);
/* Adds the offers in such a @variant. */
void tailor_offers_load_variant (TailorOffers *self, GVariant *variant);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorOffers, tailor_offers_free)
