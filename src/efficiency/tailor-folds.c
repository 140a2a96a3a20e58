#include "efficiency/tailor-folds.h"

static void
clear_fold (gpointer data)
{
  TailorFold *fold = data;

  g_free (fold->weights);
  for (TailorSide side = 0; side < TAILOR_SIDES; side++)
    g_free (fold->items[side]);
}

GArray *
tailor_folds_new (const TailorComparison *comparison, const double *weights, gsize n_folds)
{
  const gsize n = comparison->n_persons;
  const gsize count = tailor_comparison_is_data_chosen (comparison) ? n_folds : 1;
  g_autofree guint32 *places = g_new0 (guint32, n + 1);
  g_autofree double *others = g_new (double, n + 1);
  GArray *folds = g_array_new (FALSE, FALSE, sizeof (TailorFold));
  TailorRandom random;

  g_array_set_clear_func (folds, clear_fold);
  tailor_random_init (&random, &comparison->seed, TAILOR_PURPOSE_FOLDS, 0);
  if (count > 1)
    tailor_random_sample (&random, places, n, n);

  for (gsize f = 0; f < count; f++)
    {
      TailorFold fold = { g_new (double, n + 1) };

      for (gsize i = 0; i < n; i++)
        {
          fold.weights[i] = places[i] % count == f ? weights[i] : 0;
          others[i] = weights[i] - fold.weights[i];
        }
      for (TailorSide side = 0; side < TAILOR_SIDES; side++)
        fold.items[side] = tailor_form_choose (&comparison->forms[side], others, &comparison->seed);
      g_array_append_val (folds, fold);
    }

  return folds;
}
