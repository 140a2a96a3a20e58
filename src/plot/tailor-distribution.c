#include "plot/tailor-distribution.h"

#define MOST_SINGLE_SCORES 201
#define MOST_BINS 60

void
tailor_figure_add_distribution (TailorFigure *figure, const TailorLayer *layer)
{
  const gsize width = layer->n <= MOST_SINGLE_SCORES ? 1 : (layer->n - 1) / MOST_BINS + 1;
  const gsize n_bins = (layer->n + width - 1) / width;
  g_autofree double *middles = g_new (double, n_bins), *amounts = g_new0 (double, n_bins);
  TailorLayer binned = *layer;

  for (gsize bin = 0; bin < n_bins; bin++)
    middles[bin] = bin * width + (width - 1) / 2.0;
  for (gsize score = 0; score < layer->n; score++)
    amounts[score / width] += layer->y[score];

  binned.n = n_bins;
  binned.x = middles;
  binned.y = amounts;
  tailor_figure_add_layer (figure, &binned);
}
