#include "stats/structure/tailor-structure.h"

#include <math.h>

#include "core/tailor-statistics.h"
#include "data/tailor-answers-by-item.h"
#include "data/tailor-density.h"
#include "stats/structure/tailor-eigen.h"
#include "stats/structure/tailor-parallel-analysis.h"
#include "stats/tailor-passage-search.h"

#define ANSWERS_PER_ITEM 8192
#define QUICK_ANSWERS_PER_ITEM 768
#define QUICK_ITEMS 64
/* Of too many items, runs of this many neighbours are kept, so that passages stay together. In
 * sparse answers only the best-answered items have pairs to speak of, so those are. */
#define RUN 8
#define MAX_ROUNDS 4

typedef struct
{
  TailorStructure *structure;
  float *covariances; /* The residuals' own, before the abilities were taken out. */
  guint32 *named;     /* The units that the user, or the items' names, gave. */
  guint32 *found;     /* Those of the latest search. */
  guint32 *units;     /* Those that the next fit leaves out. */
} Search;

static void
choose_best_answered (TailorStructure *self, const TailorAnswers *answers)
{
  g_autofree guint32 *counts = tailor_answers_count_by_item (answers);
  g_autofree double *keys = g_new (double, answers->n_items);
  g_autofree guint32 *order = g_new (guint32, answers->n_items);
  g_autofree guint8 *is_chosen = g_new0 (guint8, answers->n_items);

  for (gsize j = 0; j < answers->n_items; j++)
    keys[j] = -(double) counts[j];
  tailor_order (keys, answers->n_items, order);
  for (gsize k = 0; k < self->n_items; k++)
    is_chosen[order[k]] = TRUE;
  for (gsize j = 0, n = 0; j < answers->n_items; j++)
    if (is_chosen[j])
      self->items[n++] = j;
}

static void
choose_items (TailorStructure *self, const TailorAnswers *answers, gsize most)
{
  const gsize n_all = answers->n_items, n_runs = most / RUN;

  self->n_items = n_all <= most ? n_all : n_runs * RUN;
  self->items = g_new (guint32, self->n_items);
  if (n_all > most && tailor_answers_are_sparse (answers))
    choose_best_answered (self, answers);
  else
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
      if (tailor_is_ability_size (tailor_areas_get_size (areas, smallest), areas->n_items)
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
  g_autofree gsize *named_sizes = tailor_units_count (search->named, n);
  g_autofree gsize *found_sizes = tailor_units_count (search->found, n);
  gboolean changed = FALSE;

  for (gsize j = 0; j < n; j++)
    {
      const guint32 first = search->found[j];
      const gboolean joins = named_sizes[search->named[j]] == 1
                             && named_sizes[search->named[first]] == 1
                             && !tailor_is_ability_size (found_sizes[first], n);
      const guint32 unit = joins ? first : search->named[j];

      changed |= unit != search->units[j];
      search->units[j] = unit;
    }

  return changed;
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
  g_autofree guint32 *named = tailor_units_name (self->items, n, options->passages, names);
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
  self->sets = tailor_dependent_sets_list (self->residuals, named, found, self->areas->n_areas);
}

TailorStructure *
tailor_structure_find (const TailorAnswers *answers,
                       const TailorStructureOptions *options,
                       TailorContext *context)
{
  TailorStructure *self = g_new0 (TailorStructure, 1);

  choose_items (self, answers, options->quick ? QUICK_ITEMS : TAILOR_STRUCTURE_MAX_ITEMS);
  self->residuals = find_residuals (self, answers, options);
  self->limit = options->quick ? tailor_parallel_analysis_bound_limit (self->residuals)
                               : tailor_parallel_analysis_find_limit (self->residuals,
                                                                      &options->seed, context);
  self->contrast = g_new (float, self->n_items);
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
