/* The remedies of a note or an error, as controls: a button for each offer with a value, and fields
 * for those whose value the user supplies. Taking one activates page.take-offer with an "a{ss}" of
 * settings and their values. */

#pragma once

#include <adwaita.h>

#include "core/tailor-settings.h"

#define TAILOR_TYPE_OFFER_VIEW (tailor_offer_view_get_type ())
G_DECLARE_FINAL_TYPE (TailorOfferView, tailor_offer_view, TAILOR, OFFER_VIEW, GtkBox)

/* Whether any of @offers (nullable) is for one of @settings. Others concern the reading of a file.
 */
gboolean tailor_offers_apply_to (const TailorOffers *offers, const TailorSettings *settings);
/* Copies @settings. Returns NULL unless some offers apply to them. */
GtkWidget *tailor_offer_view_new (const TailorOffers *offers, const TailorSettings *settings);
