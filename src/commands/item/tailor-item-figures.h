/* An item's answers by ability. Each person is spread over the bands of ability by their posterior,
 * so an item that fits shows no gap from its curve however short the test is. */

#pragma once

#include "commands/item/tailor-item-context.h"
#include "jobs/tailor-result.h"
#include "stats/tailor-item-options.h"

/* Adds the figure "curve" and, unless it would only mirror that, "options". @options has each
 * TailorOption of @item. */
void tailor_item_add_figures (TailorResult *result,
                              const TailorItemContext *context,
                              gsize item,
                              const GArray *options);
