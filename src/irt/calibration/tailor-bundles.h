/* Neighbouring items form a bundle, and a person's answers to a bundle become one code. A
 * log-likelihood is then a sum of one table row for each bundle instead of one for each item. */

#pragma once

#include "irt/calibration/tailor-categories.h"

/* A code's digits are the items' categories, such as 0 for wrong and 1 for right, and then perhaps
 * one more for missing. The first item's is the lowest. */
typedef struct
{
  guint n_items;
  guint16 items[8];
  guint16 radices[8];
  guint first_row; /* In the table of all bundles. */
  guint n_rows;
} TailorBundle;

typedef struct _TailorBundlePlace TailorBundlePlace;

/* Owns every member. */
typedef struct
{
  TailorBundle *list;
  gsize n;
  gsize end_row;   /* Where their rows end in the table. */
  gsize most_rows; /* That the persons can have between them. */

  /*< private >*/
  TailorBundlePlace *places; /* By item. */
  guint8 *digits;            /* (nullable): for each item and number of points. */
} TailorBundles;

/* Bundles the items that are marked in @is_wanted, for the @n_persons who have an answer and a
 * weight. @weights and @categories are (nullable). Their rows begin at @first_row of the table. */
TailorBundles *tailor_bundles_new (const TailorAnswers *answers,
                                   const double *weights,
                                   gsize n_persons,
                                   const TailorCategories *categories,
                                   const guint8 *is_wanted,
                                   gsize first_row);
void tailor_bundles_free (TailorBundles *self);

/* Fills @rows with one for each bundle in which one of those persons has an answer. Returns their
 * number. */
gsize tailor_bundles_encode (const TailorBundles *self,
                             const TailorAnswers *answers,
                             gsize person,
                             guint32 *rows);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorBundles, tailor_bundles_free)
