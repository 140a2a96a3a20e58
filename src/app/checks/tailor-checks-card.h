/* For the overview: a card that leads to the Checks page. It runs the checks while its parent is on
 * screen, unless the file is very large, and shows itself only if they find something. */

#pragma once

#include <adwaita.h>

#include "app/model/tailor-session.h"

#define TAILOR_TYPE_CHECKS_CARD (tailor_checks_card_get_type ())
G_DECLARE_FINAL_TYPE (TailorChecksCard, tailor_checks_card, TAILOR, CHECKS_CARD, GtkButton)

/* The card and the page show one result. */
extern const TailorAnalysisSpec tailor_checks_analysis;

/* Keeps a reference to @session, and follows the mapping of @parent, which it is to be put in. */
GtkWidget *tailor_checks_card_new (TailorSession *session, GtkWidget *parent);
