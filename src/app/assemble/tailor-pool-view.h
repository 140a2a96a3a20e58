/* The items of the pool on a card, each with the forms that have it and buttons to pin and bar it.
 */

#pragma once

#include <adwaita.h>

#include "app/model/tailor-assemble-analysis.h"

#define TAILOR_TYPE_POOL_VIEW (tailor_pool_view_get_type ())
G_DECLARE_FINAL_TYPE (TailorPoolView, tailor_pool_view, TAILOR, POOL_VIEW, AdwBin)

/* Shows @analysis as it is now, and edits it from then on. */
void tailor_pool_view_sync (TailorPoolView *self, TailorAnalysis *analysis);
