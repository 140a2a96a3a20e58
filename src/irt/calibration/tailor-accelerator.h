/* Anderson (1965) acceleration of an iteration x → g(x): the next point is the mixture of the last
 * few images whose residuals g(x) - x best cancel. */

#pragma once

#include <glib.h>

typedef struct _TailorAccelerator TailorAccelerator;

/* For vectors of @n values. */
TailorAccelerator *tailor_accelerator_new (gsize n);
void tailor_accelerator_free (TailorAccelerator *self);

void tailor_accelerator_forget (TailorAccelerator *self);
/* Replaces @point, whose image is @image, by the next point to try. Residuals are compared by their
 * squares times @weights. Returns whether that point is anything but the image. */
gboolean tailor_accelerator_advance (TailorAccelerator *self,
                                     double *point,
                                     const double *image,
                                     const double *weights);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorAccelerator, tailor_accelerator_free)
