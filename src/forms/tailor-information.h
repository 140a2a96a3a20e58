/* What a test made of a bank's items tells about ability (Lord 1973, section 2). */

#pragma once

#include "irt/tailor-bank.h"

typedef struct
{
  double true_score;   /* The expected number right, Σ P. */
  double variance;     /* Of the number right, Σ PQ. */
  double number_right; /* Formula 7: (Σ P')² / Σ PQ. */
  double fisher;       /* Σ P'² / PQ, which the best weighting of the items would reach. */
} TailorInformation;

/* The test of @items, or of the whole bank where @items is NULL, at @theta. Items without usable
 * parameters are passed over. Where no answer is in doubt, both kinds of information are 0. */
TailorInformation
tailor_information_at (const TailorBank *bank, const guint32 *items, gsize n_items, double theta);
/* The same at each of @n @thetas, into @information. */
void tailor_information_along (const TailorBank *bank,
                               const guint32 *items,
                               gsize n_items,
                               const double *thetas,
                               gsize n,
                               TailorInformation *information);
