/* Holds what a viewport scrolls up and down. A viewport asks how wide its child would be at a given
 * height, and a column of text answers by laying itself out at a dozen widths. This gives the same
 * width at any height. */

#pragma once

#include <adwaita.h>

#define TAILOR_TYPE_SCROLL_BODY (tailor_scroll_body_get_type ())
G_DECLARE_FINAL_TYPE (TailorScrollBody, tailor_scroll_body, TAILOR, SCROLL_BODY, AdwBin)
