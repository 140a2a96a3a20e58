/* The order of a short form's items where what they tell does not simply add up. */

#pragma once

#include "core/tailor-context.h"
#include "irt/tailor-bank.h"

/* Fills @form with @length items of @bank, which is on the standard scale. Each is the one that,
 * after those before it, most lowers the error variance of the standing on the whole test, on
 * average over a normal population. An item's information is multiplied by its entry in @shares
 * (nullable). If @context is cancelled, the form means nothing. */
void tailor_form_order_for_standing (const TailorBank *bank,
                                     const double *shares,
                                     gsize length,
                                     guint32 *form,
                                     const TailorContext *context);

/* The same for a decision. Each item is the one that most lowers the error variance of the points
 * on the whole test, among the persons whom a short form may put on the wrong side of the standing
 * @cut. */
void tailor_form_order_for_decision (const TailorBank *bank,
                                     double cut,
                                     const double *shares,
                                     gsize length,
                                     guint32 *form,
                                     const TailorContext *context);
