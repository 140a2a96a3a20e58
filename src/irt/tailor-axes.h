/* The axes of a bank with several abilities.
 *
 * The abilities are independent and standard normal, so any rotation of them describes the same
 * test. Scores are reported on one direction, the composite: that in which the expected score on
 * the whole test rises fastest, on average over the population. */

#pragma once

#include "irt/tailor-bank.h"

/* Fills @composite, which has a place for each of the bank's abilities, with a unit vector. */
void tailor_bank_find_composite (const TailorBank *bank, double *composite);

/* Turns the axes so that the general ability is the composite and the further ones fall in order of
 * their weight in the test. It keeps the first @n_abilities, and averages each item's curve over
 * the others, which flattens it. With 1 this is the bank for whatever knows of one ability only.
 * Returns: (transfer full): @bank itself if it has one ability. */
TailorBank *tailor_bank_reduce (const TailorBank *bank, gsize n_abilities);
/* The same for a bank on whose scale the general ability has that @mean and @sd. */
TailorBank *
tailor_bank_reduce_on_scale (const TailorBank *bank, gsize n_abilities, double mean, double sd);

/* @item averaged over the further abilities, on the axes as they are. It borrows the thresholds. */
TailorItem tailor_item_average_further (const TailorItem *item);
