#include "irt/tailor-deal.h"

guint8 *
tailor_deal_folds (const TailorSeed *seed, gsize n_persons, gsize n_folds)
{
  g_autofree guint32 *order = g_new (guint32, n_persons);
  guint8 *folds = g_new (guint8, n_persons);
  TailorRandom random;

  tailor_random_init (&random, seed, TAILOR_PURPOSE_FOLDS, 0);
  tailor_random_sample (&random, order, n_persons, n_persons);
  for (gsize k = 0; k < n_persons; k++)
    folds[order[k]] = k % n_folds;

  return folds;
}
