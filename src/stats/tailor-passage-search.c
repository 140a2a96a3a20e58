#include "stats/tailor-passage-search.h"

#include <math.h>

/* Added to every price. It sets the rate of false alarms. */
#define SURCHARGE 3.0
/* In a large sample, slight misfit is beyond chance too. */
#define MIN_Q3 0.025
/* A set's Z must exceed this after allowing for its design effect. */
#define MIN_ROBUST_Z 3.8
/* The longest run of neighbours that is tried at once. Longer ones come about by merging. */
#define MAX_RUN 20
/* Sets are merged only while the mean z of the pairs between them is above this. */
#define MIN_LINK 0.8

/* Sums over the pairs within a set, or between two. */
typedef struct
{
  float z;
  float q3;
  float n; /* Pairs that enough persons answered. */
} Link;

typedef struct
{
  gsize size; /* 0 once it is merged into another. */
  Link inner;
  double gain; /* Of the best division of its items into sets. */
} Cluster;

typedef struct
{
  const TailorResiduals *residuals;
  gsize n_items;
  Link *links;       /* Between two clusters, each of which goes by its first item. */
  Cluster *clusters; /* By first item. */
  guint32 *cluster_of;
  guint32 *units;
} Search;

static void
add_link (Link *sum, const Link *link)
{
  *sum = (Link){ sum->z + link->z, sum->q3 + link->q3, sum->n + link->n };
}

/* Evidence less price, for a set of @size items that was one of exp (@log_choices) of that size.
 * The sizes share the chance of a false alarm in proportion to 1 / (size (size - 1)). */
static double
get_gain (const Link *inner, gsize size, double log_choices)
{
  if (!(inner->z > 0) || inner->q3 < MIN_Q3 * inner->n)
    return -INFINITY;

  return inner->z * inner->z / inner->n / 2 - log_choices - log (size * (size - 1.0)) - SURCHARGE;
}

/* The logarithm of the number of ways to choose @size of @n items. */
static double
count_choices (gsize n, gsize size)
{
  double sum = 0;

  for (gsize i = 0; i < size; i++)
    sum += log ((double) (n - i) / (i + 1));

  return sum;
}

/* Merges cluster @from into the earlier cluster @into. */
static void
merge (Search *self, guint32 into, guint32 from)
{
  const gsize n = self->n_items;
  Cluster *cluster = &self->clusters[into];

  cluster->size += self->clusters[from].size;
  cluster->gain += self->clusters[from].gain;
  add_link (&cluster->inner, &self->clusters[from].inner);
  add_link (&cluster->inner, &self->links[into * n + from]);
  self->clusters[from].size = 0;

  for (gsize k = 0; k < n; k++)
    {
      add_link (&self->links[into * n + k], &self->links[from * n + k]);
      self->links[k * n + into] = self->links[into * n + k];
      if (self->cluster_of[k] == from)
        self->cluster_of[k] = into;
    }
}

/* Makes one set of @cluster, if that gains more than the sets within it do. */
static void
consider (Search *self, guint32 cluster, double log_choices)
{
  Cluster *own = &self->clusters[cluster];
  const double gain = get_gain (&own->inner, own->size, log_choices);
  g_autofree guint32 *items = NULL;
  gsize size = 0;

  if (gain <= own->gain)
    return;

  items = g_new (guint32, own->size);
  for (guint32 j = 0; j < self->n_items; j++)
    if (self->cluster_of[j] == cluster)
      items[size++] = j;
  if (own->inner.z
      < MIN_ROBUST_Z
            * sqrt (own->inner.n
                    * tailor_residuals_get_design_effect (self->residuals, items, size)))
    return;

  own->gain = gain;
  for (gsize j = 0; j < size; j++)
    self->units[items[j]] = cluster;
}

/* Divides the items into the runs of neighbours with the greatest total gain, by dynamic
 * programming: best[end] is that total for the items before @end, whose last run begins at
 * starts[end]. */
static void
find_runs (Search *self)
{
  const gsize n = self->n_items;
  const double log_choices = log (n);
  g_autofree double *best = g_new0 (double, n + 1);
  g_autofree guint32 *starts = g_new0 (guint32, n + 1);
  g_autofree Link *runs = g_new0 (Link, n); /* From each item up to the latest. */

  for (gsize last = 0; last < n; last++)
    {
      Link to_last = { 0 };

      best[last + 1] = best[last];
      starts[last + 1] = last;
      for (gsize size = 2; size <= MIN (last + 1, MAX_RUN); size++)
        {
          const gsize first = last + 1 - size;
          double total;

          add_link (&to_last, &self->links[last * n + first]);
          add_link (&runs[first], &to_last);
          total = best[first] + get_gain (&runs[first], size, log_choices);
          if (total > best[last + 1])
            {
              best[last + 1] = total;
              starts[last + 1] = first;
            }
        }
    }

  for (gsize end = n; end > 0; end = starts[end])
    {
      for (gsize j = starts[end] + 1; j < end; j++)
        merge (self, starts[end], j);
      consider (self, starts[end], log_choices);
    }
}

/* Returns the cluster whose pairs with @cluster have the highest mean z, if that is above *@mean,
 * which it then raises. Otherwise returns @cluster. */
static guint32
find_closest (const Search *self, guint32 cluster, float *mean)
{
  const Link *links = self->links + cluster * self->n_items;
  guint32 closest = cluster;

  for (guint32 k = 0; k < self->n_items; k++)
    if (links[k].z > *mean * links[k].n && k != cluster && self->clusters[k].size > 0
        && links[k].z / links[k].n > *mean)
      {
        *mean = links[k].z / links[k].n;
        closest = k;
      }

  return closest;
}

/* Average linkage: goes from @start to ever closer neighbours, and merges the last two. Returns
 * FALSE if
 * @start is linked to none. */
static gboolean
merge_closest (Search *self, guint32 start)
{
  float mean = MIN_LINK;
  guint32 previous = start, current = start, next, into;

  while ((next = find_closest (self, current, &mean)) != current)
    {
      previous = current;
      current = next;
    }
  if (current == previous)
    return FALSE;

  into = MIN (previous, current);
  merge (self, into, MAX (previous, current));
  consider (self, into, count_choices (self->n_items, self->clusters[into].size));

  return TRUE;
}

static gsize
search_once (const TailorResiduals *residuals, guint32 *units)
{
  const gsize n = residuals->n_items;
  g_autofree Link *links = g_new0 (Link, n * n);
  g_autofree Cluster *clusters = g_new0 (Cluster, n);
  g_autofree guint32 *cluster_of = g_new (guint32, n);
  g_autofree gboolean *has_others = g_new0 (gboolean, n);
  Search search = { residuals, n, links, clusters, cluster_of, units };
  gsize n_sets = 0;

  for (gsize j = 0; j < n; j++)
    {
      clusters[j].size = 1;
      cluster_of[j] = units[j] = j;
      for (gsize k = 0; k < j; k++)
        if (isfinite (residuals->errors[j * n + k]))
          links[j * n + k] = links[k * n + j] =
              (Link){ tailor_residuals_get_z (residuals, j, k),
                      tailor_residuals_get_q3 (residuals, j, k), 1 };
    }

  find_runs (&search);
  for (guint32 j = 0; j < n; j++)
    while (clusters[j].size > 0 && merge_closest (&search, j))
      continue;

  for (gsize j = 0; j < n; j++)
    if (units[j] != j && !has_others[units[j]])
      {
        has_others[units[j]] = TRUE;
        n_sets++;
      }

  return n_sets;
}

/* Dependent items inflate their own loadings, and so hide some of their dependence. The search is
 * repeated with loadings from which the sets that it found are left out. */
gsize
tailor_search_passages (TailorResiduals *residuals, guint32 *units)
{
  gsize n_sets = 0;

  tailor_residuals_fit (residuals, NULL);
  for (guint round = 0; round < 3; round++)
    {
      const gsize n_before = n_sets;

      n_sets = search_once (residuals, units);
      if (n_sets == 0 && n_before == 0)
        break;
      tailor_residuals_fit (residuals, units);
    }

  return n_sets;
}
