/* The engine's error domain. A message names the cause, the place and the remedy. */

#pragma once

#include <gio/gio.h>

#include "core/tailor-offers.h"

#define TAILOR_ERROR (tailor_error_quark ())

/* Cancelled work fails with G_IO_ERROR_CANCELLED instead. */
typedef enum
{
  TAILOR_ERROR_USAGE,       /* A setting is unknown, out of range or at odds with another. */
  TAILOR_ERROR_INPUT,       /* A file is damaged or does not hold what is needed. */
  TAILOR_ERROR_AMBIGUOUS,   /* The input can be read in several ways; a setting decides. */
  TAILOR_ERROR_LIMIT,       /* The input is past a documented limit. */
  TAILOR_ERROR_UNSUPPORTED, /* The data are sound, but cannot support this analysis. */
} TailorError;

GQuark tailor_error_quark (void);

/* Adds a remedy to the TAILOR_ERROR that was just set in @error (nullable). @value is (nullable).
 */
void tailor_error_offer (GError **error, const char *setting, const char *value);
/* The same for each of @offers (nullable). */
void tailor_error_add_offers (GError **error, const TailorOffers *offers);
/* Returns: (transfer none) (nullable): the remedies of @error, which may be of any domain. */
const TailorOffers *tailor_error_get_offers (const GError *error);
/* Returns: (transfer full): the message and then the offers as options, for the command line. */
char *tailor_error_describe (const GError *error);
