/* Tests that mix formats of item, such as a true/false section among open questions.
 *
 * One normal prior would draw every item's guessing to that of the majority. So each item's
 * evidence is found for every value of guessing, and a mixture of formats is set against a single
 * prior. Formats usually come in sections, which a Markov chain over the items' order allows for.
 */

#pragma once

#include "irt/calibration/tailor-expectation.h"

/* @expectation was last run on @state, a 3PL with priors. Returns: (transfer full) (nullable): a
 * copy of @state in which each item has its chances of being of each format, and terms to suit
 * them; or NULL if one prior explains the items as well. With a state, @log_factor (out) gets the
 * logarithm of the Bayes factor for the formats. */
TailorState *tailor_formats_find (const TailorState *state,
                                  const TailorExpectation *expectation,
                                  double *log_factor);

/* The format that @item most likely has. @state has formats. */
TailorItemFormat tailor_formats_get_likeliest (const TailorState *state, gsize item);
