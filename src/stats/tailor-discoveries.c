#include "stats/tailor-discoveries.h"

#include "core/tailor-statistics.h"

double
tailor_discoveries_find_bound (const double *p, gsize n, double rate)
{
  g_autofree guint32 *order = g_new (guint32, n);
  const gsize n_tests = tailor_order (p, n, order);

  for (gsize rank = n_tests; rank > 0; rank--)
    if (p[order[rank - 1]] <= rate * rank / n_tests)
      return p[order[rank - 1]];

  return -1;
}
