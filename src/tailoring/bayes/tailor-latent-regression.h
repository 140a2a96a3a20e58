/* The prior of ability where the design tells something about it, as when older pupils get harder
 * booklets. A person at the place x on the design's axis has the prior N(slope x, 1 - slope²), and
 * the slope is learned from the items that persons at different places share.
 *
 * It serves only to put the items on one scale, and never enters a person's own score. In adaptive
 * data the items on file were chosen by the person's answers, so their place would give away
 * answers that were not asked, and count twice those that were. */

#pragma once

#include "tailoring/bayes/tailor-transcripts.h"
#include "tailoring/tailor-run-state.h"

typedef struct
{
  gsize n_items;
  float *places; /* By person: see tailor-design-axis.h. */
  double slope;
  double slope_variance; /* The error variance of the slope. */

  /* To be filled before each step: by person, the moments of their posteriors, and by item, the
   * derivative of the log likelihood by its difficulty. */
  float *means;
  float *variances;
  double *item_gradients;
  /* By item: how much harder the latest step made it. */
  double *shifts;
  /* By item: how far it would follow a unit step of the slope. */
  double *moves;
} TailorLatentRegression;

/* Call it before anyone has answered. Returns: (transfer full) (nullable): NULL where the design
 * has no axis, so that the standard normal prior serves everyone. */
TailorLatentRegression *tailor_latent_regression_new (const TailorRunState *state);
void tailor_latent_regression_free (TailorLatentRegression *self);
/* Adds all that lasts from step to step to @snapshot. */
void tailor_latent_regression_save (TailorLatentRegression *self, GByteArray *snapshot);

double tailor_latent_regression_get_mean (const TailorLatentRegression *self, gsize person);
double tailor_latent_regression_get_variance (const TailorLatentRegression *self);

/* Improves the slope from the @transcripts (by person) of @n @persons who have answered, and sets
 * the shifts, which the items must then take. The scale is being divided by @unit at the same time.
 */
void tailor_latent_regression_step (TailorLatentRegression *self,
                                    const TailorTranscript *transcripts,
                                    const guint32 *persons,
                                    gsize n,
                                    double unit);
