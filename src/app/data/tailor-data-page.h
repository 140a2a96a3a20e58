/* What was read and what was left out; item analysis; calibration; excluding items. */

#pragma once

#include "app/tailor-page.h"

#define TAILOR_TYPE_DATA_PAGE (tailor_data_page_get_type ())
G_DECLARE_FINAL_TYPE (TailorDataPage, tailor_data_page, TAILOR, DATA_PAGE, TailorPage)
