/* A person's belief over several abilities, by expectation propagation (Minka 2001). Each answer
 * is replaced by a site: the normal factor in its item's logit that moves the belief as the answer
 * itself would, given all the others. The belief is the prior times the sites. */

#pragma once

#include "core/tailor-kernel.h"
#include "irt/tailor-item.h"
#include "tailoring/whole-score/tailor-belief.h"

/* The factor is exp (@shift z - @precision z² / 2), where z is the item's slopes times the standard
 * abilities. Both are 0 until the site is fitted. */
typedef struct
{
  guint16 item;
  guint8 points;
  float precision;
  float shift;
} TailorSite;

/* One person's answers. It borrows its arrays. */
typedef struct
{
  const TailorItem *items;
  float origin; /* The mean and deviation of the first ability on the items' scale. */
  float unit;
  TailorSite *sites;
  gsize n_sites;
  gsize stride; /* From one of their sites to the next. */
} TailorSites;

/* Fills @belief from the @sites. */
typedef void TailorInferKernel (const TailorSites *sites, TailorBelief *belief);
TAILOR_KERNEL_DECLARE (TailorInferKernel, tailor_infer_belief);

/* Fits the last @n_fitted of the @sites anew, the last first, and keeps their @belief in step. */
typedef void TailorFitSitesKernel (const TailorSites *sites, gsize n_fitted, TailorBelief *belief);
TAILOR_KERNEL_DECLARE (TailorFitSitesKernel, tailor_fit_sites);
