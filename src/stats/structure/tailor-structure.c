#include "stats/structure/tailor-structure.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

#include "stats/structure/tailor-eigen.h"
#include "stats/structure/tailor-parallel-analysis.h"
#include "stats/tailor-passage-search.h"

#define ANSWERS_PER_ITEM 8192
#define QUICK_ANSWERS_PER_ITEM 768
#define QUICK_ITEMS 64
/* Of too many items, runs of this many neighbours are kept, so that passages stay together. */
#define RUN 8
#define MAX_ROUNDS 4
#define DIGITS "0123456789"

/* An ability has this many items, or in a short test the next number and more than a quarter. */
#define ABILITY_ITEMS 8
#define FEWEST_ABILITY_ITEMS 4
/* A set matters if it raises the error variance of its items' sum by this share, which is its mean
 * Q3 times the number of an item's partners. */
#define MIN_INFLATION 0.15
/* A set also needs this mean Q3 if it is as large as an ability, or if there are several abilities:
 * those leave slight traces among their easy and their hard items. */
#define MIN_PLAIN_Q3 0.1
/* The chance that any named passage of independent items is called dependent, if their z
 * were normal. Its tail is somewhat longer. */
#define NAMED_FALSE_ALARMS 0.004
/* The same for a pair outside the sets, which also needs this Q3. */
#define PAIR_FALSE_ALARMS 0.001
#define MIN_PAIR_Q3 0.2

/* A unit is a set of items whose pairs say nothing about the abilities. As in the passage search,
 * each item holds the place of its unit's first. */
typedef struct
{
  TailorStructure *structure;
  float *covariances; /* The residuals' own, before the abilities were taken out. */
  guint32 *named;     /* The units that the user, or the items' names, gave. */
  guint32 *found;     /* Those of the latest search. */
  guint32 *units;     /* Those that the next fit leaves out. */
} Search;

static gboolean
is_ability_size (gsize size, gsize n_items)
{
  return size >= ABILITY_ITEMS || (size >= FEWEST_ABILITY_ITEMS && 4 * size > n_items);
}

static void
choose_items (TailorStructure *self, gsize n_all, gsize most)
{
  const gsize n_runs = most / RUN;

  self->n_items = n_all <= most ? n_all : n_runs * RUN;
  self->items = g_new (guint32, self->n_items);
  for (gsize j = 0; j < self->n_items; j++)
    self->items[j] = n_all <= most ? j : j / RUN * (n_all - RUN) / (n_runs - 1) + j % RUN;
}

static TailorResiduals *
find_residuals (TailorStructure *self,
                const TailorAnswers *answers,
                const TailorStructureOptions *options)
{
  g_autoptr (TailorStandings) standings = tailor_standings_new_sampled (
      answers, options->abilities, options->quick ? QUICK_ANSWERS_PER_ITEM : ANSWERS_PER_ITEM);

  if (self->n_items < answers->n_items)
    tailor_standings_keep_items (standings, self->items, self->n_items);
  self->n_persons = standings->n_persons;

  return tailor_residuals_new (standings, 0, self->n_items, NULL);
}

static gsize *
count_units (const guint32 *units, gsize n)
{
  gsize *sizes = g_new0 (gsize, n);

  for (gsize j = 0; j < n; j++)
    sizes[units[j]]++;

  return sizes;
}

/* Returns: (transfer full): each of @names up to the end of its first number, if more follows, and
 * else nothing. The items of a passage are often named so, as in R12Q1 and R12Q2, or 7a and 7b. */
static TailorLabels *
take_stems (const TailorLabels *names)
{
  TailorLabels *stems = tailor_labels_new ();

  for (gsize j = 0; j < tailor_labels_get_length (names); j++)
    {
      const char *name = tailor_labels_get (names, j);
      gsize length = strcspn (name, DIGITS);

      length += strspn (name + length, DIGITS);
      tailor_labels_append (stems, name, name[length] != '\0' ? (gssize) length : 0);
    }

  return stems;
}

/* A name that most items have, such as “none”, marks those that stand alone. A stem that many have
 * may name an ability, which must not be left out of the search. */
static guint32 *
name_units (const TailorStructure *self, const TailorLabels *passages, const TailorLabels *names)
{
  g_autoptr (TailorLabels) stems = passages == NULL && names != NULL ? take_stems (names) : NULL;
  const TailorLabels *keys = passages != NULL ? passages : stems;
  g_autoptr (GHashTable) firsts = g_hash_table_new (g_str_hash, g_str_equal);
  guint32 *units = g_new (guint32, self->n_items);
  g_autofree gsize *sizes = NULL;

  for (guint32 j = 0; j < self->n_items; j++)
    {
      const char *key = keys != NULL ? tailor_labels_get (keys, self->items[j]) : "";
      const guint32 *first = g_hash_table_lookup (firsts, key);

      units[j] = first != NULL ? *first : j;
      if (first == NULL && key[0] != '\0')
        g_hash_table_insert (firsts, (gpointer) key, &units[j]);
    }
  sizes = count_units (units, self->n_items);
  for (guint32 j = 0; j < self->n_items; j++)
    if (2 * sizes[units[j]] > self->n_items
        || (stems != NULL && is_ability_size (sizes[units[j]], self->n_items)))
      units[j] = j;

  return units;
}

/* The highest correlation between the areas of @split, which @eigenvalue called for. Areas are cut
 * where chance has helped to part them, so it is raised for that. Noise that ends at the limit L
 * lifts a true eigenvalue t to t + L² / 4t (Féral & Péché 2007), and only t is counted. */
static double
estimate_closest (const TailorAreas *split, double eigenvalue, double limit)
{
  const double true_share = (1 + sqrt (1 - pow (limit / eigenvalue, 2))) / 2;

  return 1 - true_share * (1 - tailor_areas_get_closest (split));
}

/* Adds areas while parallel analysis allows for more, and each is distinct from the others. */
static void
add_areas (TailorStructure *self, const TailorPairs *pairs)
{
  self->close_correlation = NAN;
  while (self->areas->n_areas < TAILOR_MAX_AREAS
         && self->eigenvalues[self->areas->n_areas - 1] > self->limit)
    {
      g_autoptr (TailorAreas) split = tailor_areas_split (self->areas, pairs);
      const double closest =
          estimate_closest (split, self->eigenvalues[self->areas->n_areas - 1], self->limit);

      if (tailor_areas_get_size (split, split->n_areas - 1) == 0)
        return;
      if (closest > TAILOR_STRUCTURE_MAX_CORRELATION)
        {
          self->close_correlation = closest;
          return;
        }
      tailor_areas_free (self->areas);
      self->areas = g_steal_pointer (&split);
    }
}

/* An area that is too small for an ability is left to the passage search. */
static void
dissolve_small_areas (TailorAreas *areas, const TailorPairs *pairs)
{
  while (areas->n_areas > 1)
    {
      guint smallest = 0;

      for (guint a = 1; a < areas->n_areas; a++)
        if (tailor_areas_get_size (areas, a) < tailor_areas_get_size (areas, smallest))
          smallest = a;
      if (is_ability_size (tailor_areas_get_size (areas, smallest), areas->n_items)
          && tailor_areas_get_closest (areas) <= TAILOR_STRUCTURE_MAX_CORRELATION)
        return;
      tailor_areas_dissolve (areas, pairs, smallest);
    }
}

static void
find_abilities (const Search *search)
{
  TailorStructure *self = search->structure;
  TailorResiduals *residuals = self->residuals;
  const gsize n = self->n_items;
  g_autofree float *linear = g_new (float, n *n);
  g_autofree float *weights = g_new (float, n *n);
  g_autofree float *z = g_new (float, n *n);
  const TailorPairs pairs = { n, linear, weights };

  memcpy (residuals->covariances, search->covariances, n * n * sizeof (float));
  tailor_residuals_fit (residuals, search->units);
  tailor_residuals_get_linear (residuals, linear);
  tailor_residuals_get_weights (residuals, search->units, weights);

  g_clear_pointer (&self->areas, tailor_areas_free);
  self->areas = tailor_areas_new (n, residuals->loadings);
  tailor_areas_get_misfit (self->areas, &pairs, z);
  tailor_eigen_find_top (z, n, TAILOR_MAX_AREAS, self->eigenvalues, self->contrast);
  add_areas (self, &pairs);
  dissolve_small_areas (self->areas, &pairs);
}

/* Raises the covariances between areas to what they would be if all abilities were one, so that the
 * passage search sees only what the abilities leave. */
static void
take_out_abilities (TailorStructure *self)
{
  const TailorAreas *areas = self->areas;
  const gsize n = self->n_items;

  for (gsize j = 0; j < n; j++)
    for (gsize k = 0; k < n; k++)
      self->residuals->covariances[j * n + k] +=
          areas->loadings[j] * areas->loadings[k]
          * (1 - areas->correlations[areas->area_of_item[j]][areas->area_of_item[k]]);
}

/* The units become the named passages, and the small sets that were found among the other items.
 * Returns whether that changed them. */
static gboolean
update_units (const Search *search)
{
  const gsize n = search->structure->n_items;
  g_autofree gsize *named_sizes = count_units (search->named, n);
  g_autofree gsize *found_sizes = count_units (search->found, n);
  gboolean changed = FALSE;

  for (gsize j = 0; j < n; j++)
    {
      const guint32 first = search->found[j];
      const gboolean joins = named_sizes[search->named[j]] == 1
                             && named_sizes[search->named[first]] == 1
                             && !is_ability_size (found_sizes[first], n);
      const guint32 unit = joins ? first : search->named[j];

      changed |= unit != search->units[j];
      search->units[j] = unit;
    }

  return changed;
}

static TailorDependentSet
measure_set (const TailorResiduals *residuals, const guint32 *units, guint32 unit)
{
  TailorDependentSet set = { g_array_new (FALSE, FALSE, sizeof (guint32)) };
  double n_pairs = 0;

  for (guint32 j = unit; j < residuals->n_items; j++)
    if (units[j] == unit)
      {
        for (guint p = 0; p < set.places->len; p++)
          {
            const guint32 k = g_array_index (set.places, guint32, p);

            n_pairs += isfinite (residuals->errors[j * residuals->n_items + k]) ? 1 : 0;
            set.q3 += tailor_residuals_get_q3 (residuals, j, k);
            set.z += tailor_residuals_get_z (residuals, j, k);
          }
        g_array_append_val (set.places, j);
      }
  set.q3 /= MAX (n_pairs, 1);
  set.z /= sqrt (MAX (n_pairs, 1));

  return set;
}

static double
get_inflation (const TailorDependentSet *set)
{
  return set->q3 * (set->places->len - 1);
}

static void
list_named_sets (const Search *search)
{
  TailorStructure *self = search->structure;
  g_autofree gsize *sizes = count_units (search->named, self->n_items);

  for (guint32 unit = 0; unit < self->n_items; unit++)
    if (sizes[unit] > 1)
      {
        const TailorDependentSet set = measure_set (self->residuals, search->named, unit);

        g_array_append_val (self->sets, set);
      }

  for (guint s = 0; s < self->sets->len; s++)
    {
      TailorDependentSet *set = &g_array_index (self->sets, TailorDependentSet, s);

      set->is_named = TRUE;
      set->matters = get_inflation (set) >= MIN_INFLATION
                     && set->z > gsl_cdf_ugaussian_Qinv (NAMED_FALSE_ALARMS / self->sets->len);
    }
}

/* Whether the items of the @unit that was found all belong to one named passage that matters. */
static gboolean
is_listed (const Search *search, guint32 unit)
{
  const GArray *sets = search->structure->sets;

  for (gsize j = unit; j < search->structure->n_items; j++)
    if (search->found[j] == unit && search->named[j] != search->named[unit])
      return FALSE;
  for (guint s = 0; s < sets->len; s++)
    {
      const TailorDependentSet *set = &g_array_index (sets, TailorDependentSet, s);

      if (set->is_named && g_array_index (set->places, guint32, 0) == search->named[unit])
        return set->matters;
    }

  return FALSE;
}

static void
list_found_sets (const Search *search)
{
  TailorStructure *self = search->structure;
  g_autofree gsize *sizes = count_units (search->found, self->n_items);

  for (guint32 unit = 0; unit < self->n_items; unit++)
    if (sizes[unit] > 1 && !is_listed (search, unit))
      {
        TailorDependentSet set = measure_set (self->residuals, search->found, unit);
        const gboolean may_be_trace =
            is_ability_size (sizes[unit], self->n_items) || self->areas->n_areas > 1;

        set.matters =
            get_inflation (&set) >= MIN_INFLATION && (set.q3 >= MIN_PLAIN_Q3 || !may_be_trace);
        if (set.matters)
          g_array_append_val (self->sets, set);
        else
          g_array_unref (set.places);
      }
}

/* A strong pair can be lost in a larger set that does not matter as a whole. */
static void
list_strong_pairs (TailorStructure *self)
{
  const gsize n = self->n_items;
  const double min_z = gsl_cdf_ugaussian_Qinv (PAIR_FALSE_ALARMS / (n * n / 2.0));
  g_autofree gboolean *is_in_set = g_new0 (gboolean, n);

  for (guint s = 0; s < self->sets->len; s++)
    {
      const TailorDependentSet *set = &g_array_index (self->sets, TailorDependentSet, s);

      for (guint p = 0; p < set->places->len && set->matters; p++)
        is_in_set[g_array_index (set->places, guint32, p)] = TRUE;
    }

  for (guint32 j = 0; j < n; j++)
    for (guint32 k = j + 1; k < n; k++)
      {
        TailorDependentSet pair = { NULL, tailor_residuals_get_q3 (self->residuals, j, k),
                                    tailor_residuals_get_z (self->residuals, j, k),
                                    .matters = TRUE };

        if (pair.z < min_z || pair.q3 < MIN_PAIR_Q3 || (is_in_set[j] && is_in_set[k]))
          continue;
        pair.places = g_array_new (FALSE, FALSE, sizeof (guint32));
        g_array_append_val (pair.places, j);
        g_array_append_val (pair.places, k);
        g_array_append_val (self->sets, pair);
        is_in_set[j] = is_in_set[k] = TRUE;
      }
}

static void
clear_set (gpointer set)
{
  g_array_unref (((TailorDependentSet *) set)->places);
}

static int
compare_sets (gconstpointer a, gconstpointer b)
{
  return (get_inflation (a) < get_inflation (b)) - (get_inflation (a) > get_inflation (b));
}

/* Passages can pass for abilities, and abilities for passages. So each is looked for with the other
 * allowed for, in turn, until neither changes. */
static void
search_in_turns (TailorStructure *self,
                 const TailorLabels *names,
                 const TailorStructureOptions *options,
                 TailorContext *context)
{
  const gsize n = self->n_items;
  g_autofree float *covariances = g_memdup2 (self->residuals->covariances, n * n * sizeof (float));
  g_autofree guint32 *named = name_units (self, options->passages, names);
  g_autofree guint32 *found = g_new (guint32, n);
  g_autofree guint32 *units = g_memdup2 (named, n * sizeof *named);
  const Search search = { self, covariances, named, found, units };
  gboolean changed = TRUE;

  for (guint round = 0; round < (options->quick ? 2 : MAX_ROUNDS) && changed; round++)
    {
      find_abilities (&search);
      take_out_abilities (self);
      tailor_search_passages (self->residuals, found);
      changed = update_units (&search) && !tailor_context_is_cancelled (context);
    }

  tailor_residuals_fit (self->residuals, units);
  list_named_sets (&search);
  list_found_sets (&search);
  list_strong_pairs (self);
  g_array_sort (self->sets, compare_sets);
}

TailorStructure *
tailor_structure_find (const TailorAnswers *answers,
                       const TailorStructureOptions *options,
                       TailorContext *context)
{
  TailorStructure *self = g_new0 (TailorStructure, 1);

  choose_items (self, answers->n_items, options->quick ? QUICK_ITEMS : TAILOR_STRUCTURE_MAX_ITEMS);
  self->residuals = find_residuals (self, answers, options);
  self->limit = options->quick ? tailor_parallel_analysis_bound_limit (self->residuals)
                               : tailor_parallel_analysis_find_limit (self->residuals,
                                                                      &options->seed, context);
  self->contrast = g_new (float, self->n_items);
  self->sets = g_array_new (FALSE, FALSE, sizeof (TailorDependentSet));
  g_array_set_clear_func (self->sets, clear_set);
  search_in_turns (self, answers->item_labels, options, context);

  return self;
}

void
tailor_structure_free (TailorStructure *self)
{
  g_free (self->items);
  g_free (self->contrast);
  tailor_areas_free (self->areas);
  tailor_residuals_free (self->residuals);
  g_array_unref (self->sets);
  g_free (self);
}
