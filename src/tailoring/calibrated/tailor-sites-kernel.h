/* A person's belief over several abilities, by expectation propagation (Minka 2001). Each answer
 * is replaced by a site: the normal factor in its item's logit that moves the belief as the answer
 * itself would, given all the others. The belief is the prior times the sites. */

#pragma once

#include "core/tailor-kernel.h"
#include "irt/tailor-item.h"
#include "tailoring/whole-score/tailor-belief.h"

/* The persons whose sites are fitted in one call. */
#define TAILOR_SITES_BATCH 32

/* The factor is exp (@shift z - @precision z² / 2), where z is the item's slopes times the standard
 * abilities. Both are 0 until the site is fitted. */
typedef struct
{
  guint16 item;
  guint8 points;
  float precision;
  float shift;
} TailorSite;

/* An item as the kernel reads it. Its slopes are on the standard abilities, and are padded like a
 * row of a belief. */
typedef struct
{
  float intercept; /* For a right-or-wrong item, whose logit is this plus z. */
  float c;
  float d;
  guint32 n_thresholds;
  float slopes[];
} TailorSiteItem;

/* It borrows its arrays. */
typedef struct
{
  const TailorItem *items;
  float origin;  /* The mean of the first ability on the items' scale, */
  float unit;    /* and its deviation. */
  guint8 *table; /* A TailorSiteItem for each item. */
  gsize item_size;
} TailorSiteBank;

/* The padding of a belief over @n_abilities that the kernel needs. */
static inline gsize
tailor_sites_get_padding (gsize n_abilities)
{
  return -n_abilities % 4;
}

static inline TailorSiteItem *
tailor_site_bank_get_item (const TailorSiteBank *self, gsize item)
{
  return (TailorSiteItem *) (self->table + item * self->item_size);
}

/* One person's answers and their belief, whose arrays are aligned to 16 bytes. It borrows all. */
typedef struct
{
  const TailorSiteBank *bank;
  TailorSite *sites;
  gsize n_sites;
  gsize n_fitted; /* The last so many are to be fitted anew. */
  TailorBelief belief;
} TailorPersonSites;

/* Fills the belief from the sites. */
typedef void TailorInferKernel (TailorPersonSites *person);
TAILOR_KERNEL_DECLARE (TailorInferKernel, tailor_infer_belief);

/* For each of at most a batch of @persons, fits sites anew, the last first, and keeps their belief
 * in step. */
typedef void TailorFitSitesKernel (const TailorPersonSites *persons, gsize n);
TAILOR_KERNEL_DECLARE (TailorFitSitesKernel, tailor_fit_sites);
