/* The two tests of a pair, which Lord calls Y and X. */

#pragma once

#include <glib.h>

/* Whatever comes in pairs is indexed so. */
typedef enum
{
  TAILOR_Y,
  TAILOR_X,
  TAILOR_SIDES,
} TailorTestSide;

/* The letter by which a test goes in every language. */
static inline const char *
tailor_side_get_name (TailorTestSide side)
{
  return side == TAILOR_Y ? "Y" : "X";
}

static inline TailorTestSide
tailor_side_get_other (TailorTestSide side)
{
  return side == TAILOR_Y ? TAILOR_X : TAILOR_Y;
}
