#include "forms/efficiency/tailor-efficiency-folds.h"

#include "irt/tailor-deal.h"

static void
clear_fold (gpointer data)
{
  TailorEfficiencyFold *fold = data;

  g_free (fold->weights);
  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    g_free (fold->items[side]);
}

static void
add_fold (GArray *folds,
          const TailorEfficiencyProblem *problem,
          TailorEfficiencyFold fold,
          const double *others)
{
  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    fold.items[side] = tailor_efficiency_problem_choose (problem, side, others);
  g_array_append_val (folds, fold);
}

static void
deal (GArray *folds,
      const TailorEfficiencyProblem *problem,
      const double *weights,
      guint32 n_folds,
      const TailorContext *context)
{
  const gsize n = problem->pair->n_persons;
  g_autofree guint8 *places = tailor_deal_folds (&problem->seed, n, n_folds);
  g_autofree double *others = g_new (double, n);

  for (guint32 f = 0; f < n_folds && !tailor_context_is_cancelled (context); f++)
    {
      double *own = g_new (double, n);

#pragma omp simd
      for (gsize i = 0; i < n; i++)
        {
          own[i] = weights[i] * (places[i] == f);
          others[i] = weights[i] - own[i];
        }
      add_fold (folds, problem, (TailorEfficiencyFold){ own }, others);
    }
}

GArray *
tailor_efficiency_folds_new (const TailorEfficiencyProblem *problem,
                             const double *weights,
                             gsize n_folds,
                             const TailorContext *context)
{
  GArray *folds = g_array_new (FALSE, FALSE, sizeof (TailorEfficiencyFold));

  g_array_set_clear_func (folds, clear_fold);
  if (tailor_efficiency_problem_is_data_chosen (problem))
    deal (folds, problem, weights, n_folds, context);
  else
    add_fold (folds, problem,
              (TailorEfficiencyFold){
                  g_memdup2 (weights, (problem->pair->n_persons + 1) * sizeof (double)) },
              weights);

  return folds;
}
