/* The import dialog's buttons for the remedies that a reading offers. They activate "import.set",
 * with a "(ss)" of a setting and its value, or "import.choose-file", with the setting's name. */

#pragma once

#include <gtk/gtk.h>

#include "core/tailor-settings.h"

/* Replaces the children of @box. An offer that needs typing gets no button: the form has its field.
 */
void tailor_import_offers_show (GtkFlowBox *box,
                                const TailorOffers *offers,
                                const TailorSettings *settings);
