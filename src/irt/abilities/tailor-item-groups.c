/* A group's test is the sum of its pairs' z over the root of their number. Half its square is about
 * the gain in log-likelihood. Against that stands the logarithm of the number of groups of its kind
 * that could have been found, so a named group needs the least evidence, and any set of items the
 * most. */

#include "irt/abilities/tailor-item-groups.h"

/* A larger set is left to a broad ability. */
#define LONGEST_PASSAGE 12
/* Beyond the price of the search: it keeps false groups to a few tests in a hundred. */
#define MARGIN 3.5
#define NAMED_MARGIN 1.5
/* Where fewer persons answered both items of a pair, one person's luck can pass for a passage. */
#define LEAST_PERSONS 40
/* A set is grown from each item whose best pair has this z. */
#define LEAST_SEED 2.5

/* A group while it grows. */
typedef struct
{
  const TailorDependence *dependence;
  guint32 *places;
  gsize n;
  double sum;
  double n_pairs;
  double n_persons; /* Who answered both items, summed over the pairs. */
} Growth;

static void
group_free (gpointer data)
{
  TailorItemGroup *self = data;

  g_array_unref (self->places);
  g_free (self->name);
  g_free (self);
}

static void
grow (Growth *self, guint32 place)
{
  const gsize row = place * self->dependence->width;
  const double *variances = self->dependence->variances;

  for (gsize k = 0; k < self->n; k++)
    {
      const double root = self->dependence->roots[row + self->places[k]];

      self->sum += self->dependence->z[row + self->places[k]];
      self->n_pairs += root > 0;
      self->n_persons += root * root / (variances[place] * variances[self->places[k]]);
    }
  self->places[self->n++] = place;
}

/* The test is one of the variance of the group's summed residuals, so in a small sample it is
 * skewed like a chi-square. The likelihood ratio for a variance that is too large by @excess allows
 * for it. */
static double
weigh (const Growth *self, double price)
{
  const double excess = 2 * self->sum / self->n / sqrt (self->n_persons / self->n_pairs);

  if (!(excess > 0))
    return -price;

  return self->sum * self->sum / self->n_pairs * (excess - log1p (excess)) / (excess * excess)
         - price;
}

/* Returns: (transfer none): the new group, which has no name. */
static TailorItemGroup *
add_group (GPtrArray *groups, const Growth *growth, double evidence)
{
  TailorItemGroup *group = g_new (TailorItemGroup, 1);

  *group = (TailorItemGroup){ g_array_new (FALSE, FALSE, sizeof (guint32)), NULL, evidence,
                              2 * growth->sum / growth->n };
  g_array_append_vals (group->places, growth->places, growth->n);
  g_ptr_array_add (groups, group);

  return group;
}

static int
compare_evidence (gconstpointer a, gconstpointer b)
{
  const double x = (*(TailorItemGroup *const *) a)->evidence,
               y = (*(TailorItemGroup *const *) b)->evidence;

  return (x < y) - (x > y);
}

static void
test_column (GPtrArray *groups,
             const TailorDependence *dependence,
             const TailorAttributes *attributes,
             gsize column)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  g_autofree const char **values = g_new (const char *, dependence->n);
  g_autofree guint32 *places = g_new (guint32, dependence->n);
  double price;

  for (gsize j = 0; j < dependence->n; j++)
    {
      values[j] = tailor_attributes_get (attributes, dependence->items[j], column);
      g_hash_table_add (seen, (gpointer) values[j]);
    }
  price =
      log (g_hash_table_size (seen) * tailor_attributes_get_n_columns (attributes)) + NAMED_MARGIN;

  for (gsize j = 0; j < dependence->n; j++)
    if (values[j][0] != '\0' && g_hash_table_remove (seen, values[j]))
      {
        Growth growth = { dependence, places };

        for (gsize k = j; k < dependence->n; k++)
          if (g_str_equal (values[k], values[j]))
            grow (&growth, k);
        if (growth.n < dependence->n && weigh (&growth, price) > 0)
          add_group (groups, &growth, weigh (&growth, price))->name =
              g_strdup_printf ("%s %s", tailor_attributes_get_name (attributes, column), values[j]);
      }
}

GPtrArray *
tailor_item_groups_test (const TailorDependence *dependence, const TailorAttributes *attributes)
{
  GPtrArray *groups = g_ptr_array_new_with_free_func (group_free);

  for (gsize column = 0; column < tailor_attributes_get_n_columns (attributes); column++)
    test_column (groups, dependence, attributes, column);
  g_ptr_array_sort (groups, compare_evidence);

  return groups;
}

/* The item outside @growth whose z with its members sum to the most. @sums has room for them. */
static guint32
find_closest (const Growth *growth, float *sums)
{
  const TailorDependence *dependence = growth->dependence;
  const guint32 last = growth->places[growth->n - 1];
  guint32 closest = 0;

  if (growth->n == 1)
    memset (sums, 0, dependence->n * sizeof (float));
  sums[last] = -INFINITY;
  for (gsize k = 0; k < dependence->n; k++)
    {
      sums[k] += dependence->z[last * dependence->width + k];
      closest = sums[k] > sums[closest] ? k : closest;
    }

  return closest;
}

/* Grows a group from @first and adds it at its best size: with @sums by the closest items, and
 * without by the next ones. One that is best at the greatest size may be part of something larger.
 */
static void
search_from (GPtrArray *groups, const TailorDependence *dependence, guint32 first, float *sums)
{
  const gsize n = dependence->n, limit = MIN (LONGEST_PASSAGE, n / 2) + 1;
  guint32 places[LONGEST_PASSAGE + 1];
  Growth growth = { dependence, places }, best = growth;
  double price = MARGIN + log (n * (sums != NULL ? 1 : limit / 2.0)), evidence = 0;

  grow (&growth, first);
  while (growth.n < limit && (sums != NULL || first + growth.n < n))
    {
      grow (&growth, sums != NULL ? find_closest (&growth, sums) : first + growth.n);
      if (sums != NULL && growth.n == 2 && growth.sum < LEAST_SEED)
        return;
      if (sums != NULL)
        price += log ((n + 1.0 - growth.n) / growth.n);
      if (weigh (&growth, price) > evidence)
        {
          evidence = weigh (&growth, price);
          best = growth;
        }
    }
  if (evidence > 0 && best.n < limit && best.n_persons >= LEAST_PERSONS * best.n_pairs)
    add_group (groups, &best, evidence);
}

GPtrArray *
tailor_item_groups_search (const TailorDependence *dependence)
{
  GPtrArray *groups = g_ptr_array_new_with_free_func (group_free);
  g_autofree float *sums = g_new (float, dependence->n);

  for (guint32 first = 0; first < dependence->n; first++)
    {
      search_from (groups, dependence, first, NULL);
      search_from (groups, dependence, first, sums);
    }
  g_ptr_array_sort (groups, compare_evidence);

  return groups;
}
