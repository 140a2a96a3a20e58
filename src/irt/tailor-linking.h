/* Putting two calibrations on one scale, through the items that they have in common (Kolen &
 * Brennan 2004, chapter 6).
 *
 * The banks @from and @to hold only the common items, in one order. Each item is usable, and has as
 * many categories in the one as in the other. */

#pragma once

#include "irt/tailor-bank.h"

typedef enum
{
  TAILOR_LINK_STOCKING_LORD, /* Matches the test characteristic curves. */
  TAILOR_LINK_HAEBARA,       /* Matches the curve of each category of each item. */
  TAILOR_LINK_MEAN_SIGMA,    /* Matches the mean and the deviation of the difficulties. */
  TAILOR_LINK_MEAN_MEAN,     /* Matches the mean slope and the mean difficulty. */
  TAILOR_N_LINK_METHODS,
} TailorLinkMethod;

/* An ability θ on one scale is slope · θ + intercept on the other: the field's A and B. */
typedef struct
{
  double slope;
  double intercept;
} TailorLink;

#define TAILOR_LINK_IDENTITY ((TailorLink){ 1, 0 })

/* Curves are matched at 41 equally weighted abilities from -4 to 4 on the scale of @to. Where each
 * bank has one slope for all its items, as under the Rasch model, they keep those slopes equal. */
TailorLink tailor_link_find (TailorLinkMethod method, const TailorBank *from, const TailorBank *to);
/* FALSE where the items fixed no scale, or a reversed one. */
gboolean tailor_link_is_sound (TailorLink self);

static inline double
tailor_link_convert (TailorLink self, double theta)
{
  return self.slope * theta + self.intercept;
}

/* Returns: (transfer full): @bank on the other scale. */
TailorBank *tailor_link_convert_bank (TailorLink self, const TailorBank *bank);

/* How much harder the item @to is than @from, which is on the same scale: the area between their
 * curves over their steepness, both in a standard normal population. A difference in b would also
 * count the errors that a, b and c make up for in each other. */
double tailor_link_measure_shift (const TailorItem *from, const TailorItem *to);
