/* The items and the groups of both forms on one scale of ability, which is Y's: that of its bank,
 * or the one on which its persons have a mean of 0 and, but for the Rasch model, a deviation of 1.
 */

#pragma once

#include "forms/tailor-form-pair.h"
#include "irt/tailor-linking.h"

/* Beside the values of TailorLinkMethod, which link separate calibrations. */
#define TAILOR_LINKING_CONCURRENT TAILOR_N_LINK_METHODS /* One calibration of all answers. */
#define TAILOR_LINKING_NONE (TAILOR_N_LINK_METHODS + 1) /* The scales are one already. */
typedef int TailorLinking;

/* It owns every member. */
typedef struct
{
  TailorLinking linking;
  TailorFitModel model;
  TailorLink link; /* From the scale that X would have by itself. */
  TailorBank *banks[TAILOR_SIDES];
  /* Each group, as shares at these abilities. A bank's is standard normal on its own scale. */
  double abilities[TAILOR_SIDES][TAILOR_QUADRATURE_POINTS];
  TailorPopulation populations[TAILOR_SIDES];

  /* Both (nullable): the calibration of the pool, or else of each form that has answers. */
  TailorCalibration *concurrent;
  TailorCalibration *separate[TAILOR_SIDES];
} TailorLinkedForms;

/* @pair is pooled, and has no score table. For concurrent linking both forms have answers. Fails if
 * a calibration does, or the common items fix no scale. */
TailorLinkedForms *tailor_linked_forms_new (const TailorFormPair *pair,
                                            TailorLinking linking,
                                            TailorFitModel model,
                                            TailorContext *context,
                                            GError **error);
/* The same again with @weights for the persons of the pool. Returns NULL where that fails. */
TailorLinkedForms *tailor_linked_forms_resample (const TailorLinkedForms *self,
                                                 const TailorFormPair *pair,
                                                 const double *weights,
                                                 TailorContext *context);
void tailor_linked_forms_free (TailorLinkedForms *self);

/* From the scale of the concurrent calibration to Y's. */
TailorLink tailor_linked_forms_get_rescaling (const TailorLinkedForms *self);
/* The link that @method finds between separate calibrations with two or more common items. */
TailorLink tailor_linked_forms_find_link (const TailorLinkedForms *self,
                                          const TailorFormPair *pair,
                                          TailorLinkMethod method);
/* It borrows from @self. */
TailorQuadrature tailor_linked_forms_get_group (const TailorLinkedForms *self, TailorTestSide side);
/* Returns: (transfer full): Y's items, and then those of X that are not common. One whose label Y
 * has too gets " (X)" after it. */
TailorBank *tailor_linked_forms_join (const TailorLinkedForms *self, const TailorFormPair *pair);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorLinkedForms, tailor_linked_forms_free)
