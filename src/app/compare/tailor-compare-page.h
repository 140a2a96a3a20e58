/* The chosen methods, side by side on the same examinees. */

#pragma once

#include "app/tailor-page.h"

#define TAILOR_TYPE_COMPARE_PAGE (tailor_compare_page_get_type ())
G_DECLARE_FINAL_TYPE (TailorComparePage, tailor_compare_page, TAILOR, COMPARE_PAGE, TailorPage)
