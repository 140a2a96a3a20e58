#include "commands/check/tailor-check.h"

#include "core/tailor-names.h"
#include "core/tailor-statistics.h"
#include "stats/tailor-item-verdicts.h"
#include "stats/tailor-passages.h"

/* Every pair of 100 items. */
#define MAX_PAIRS 4950
/* With a smaller share of the cells answered, scores compare persons worse than the model does. */
#define NEARLY_COMPLETE 0.95
/* An item that is passed less often than this may be one that nearly everybody guesses, and so may
 * one whose guessing is above the next. */
#define GUESSED_SHARE 0.35
#define TRUE_FALSE_GUESSING 0.4
/* Even on such an item the ablest tenth gain this share over the others, unless it is at fault. */
#define ABLEST_GAIN 0.07
#define MAX_NAME 24

static TailorStructure *
find_structure (const TailorScoredSample *sample, TailorContext *context)
{
  const TailorAnswers *answers = sample->answers;
  g_autofree double *draws = NULL;

  if (tailor_answers_count (answers) < NEARLY_COMPLETE * answers->n_persons * answers->n_items)
    draws = g_new (double, answers->n_persons);
  for (gsize i = 0; draws != NULL && i < answers->n_persons; i++)
    draws[i] = sample->grid[sample->draws[i]];

  return tailor_structure_find (
      answers,
      &(TailorStructureOptions){ draws, tailor_passages_find_names (answers->item_attributes),
                                 sample->seed },
      context);
}

static void
choose_pairs (TailorCheck *self)
{
  const TailorResiduals *residuals = self->structure->residuals;
  const gsize n = residuals->n_items;
  g_autofree double *keys = g_new (double, n *n);
  g_autofree guint32 *order = g_new (guint32, n * n);

  for (gsize j = 0; j < n; j++)
    for (gsize k = 0; k < n; k++)
      keys[j * n + k] = j < k && residuals->counts[j * n + k] > 1
                            ? -tailor_residuals_get_z (residuals, j, k)
                            : NAN;
  self->n_pairs = tailor_order (keys, n * n, order);
  self->n_pairs = MIN (self->n_pairs, MAX_PAIRS);

  self->pairs = g_new (TailorItemPair, self->n_pairs);
  self->pair_cells = g_new (gsize, self->n_pairs);
  for (gsize p = 0; p < self->n_pairs; p++)
    {
      self->pair_cells[p] = order[p];
      self->pairs[p] = (TailorItemPair){ self->structure->items[order[p] / n],
                                         self->structure->items[order[p] % n] };
    }
}

/* Whether an item on which abler persons do hardly better could just be very hard. */
static gboolean
may_be_guessed (const TailorItem *item, const TailorItemAnalysis *analysis, gsize j)
{
  double gain, z;

  if (!(item->c > 0) || (analysis->item_share[j] > GUESSED_SHARE && item->c < TRUE_FALSE_GUESSING))
    return FALSE;

  z = tailor_item_analysis_compare_ablest (analysis, j, &gain);

  return !(gain + 1.5 * gain / z < ABLEST_GAIN);
}

/* A curve that is flat or falls fits such an item well, so the item analysis judges those. */
static TailorConcern
judge_item (const TailorCheck *self,
            const TailorItemAnalysis *analysis,
            TailorItemVerdict verdict,
            gsize j)
{
  const TailorItem *item = &self->sample->bank->items[j];

  if (verdict == TAILOR_VERDICT_MISKEYED)
    return TAILOR_CONCERN_REVERSED;
  if (self->fits[j].misfits)
    return TAILOR_CONCERN_MISFIT;
  if (verdict == TAILOR_VERDICT_WEAK)
    return may_be_guessed (item, analysis, j) ? TAILOR_CONCERN_GUESSED : TAILOR_CONCERN_FLAT;

  return verdict == TAILOR_VERDICT_SOUND && tailor_item_is_usable (item) ? TAILOR_CONCERN_NONE
                                                                         : TAILOR_CONCERN_UNCHECKED;
}

TailorCheck *
tailor_check_new (TailorScoredSample *sample, TailorContext *context, GError **error)
{
  g_autoptr (TailorCheck) self = g_new0 (TailorCheck, 1);
  g_autoptr (TailorItemAnalysis) analysis = NULL;
  g_autofree TailorItemVerdict *verdicts = NULL;

  self->answers = sample->answers;
  self->sample = sample;
  if (!tailor_context_check (context, error)
      || (analysis = tailor_item_analysis_new (self->answers, context, error)) == NULL)
    return NULL;

  self->structure = find_structure (sample, context);
  self->fits = tailor_item_fit_find (sample, &self->is_own_sample, context);
  choose_pairs (self);
  self->mean_squares = tailor_mean_squares_find (sample, self->pairs, self->n_pairs, context);
  self->persons = tailor_person_fit_find (sample, context);
  if (!tailor_context_check (context, error))
    return NULL;

  verdicts = tailor_judge_items (analysis);
  self->concerns = g_new (TailorConcern, self->answers->n_items);
  for (gsize j = 0; j < self->answers->n_items; j++)
    self->concerns[j] = judge_item (self, analysis, verdicts[j], j);

  return g_steal_pointer (&self);
}

void
tailor_check_free (TailorCheck *self)
{
  tailor_scored_sample_free (self->sample);
  g_clear_pointer (&self->structure, tailor_structure_free);
  g_free (self->concerns);
  g_free (self->fits);
  g_free (self->mean_squares);
  g_free (self->persons);
  g_free (self->pairs);
  g_free (self->pair_cells);
  g_free (self);
}

static char *
name_place (const TailorCheck *self, guint32 place)
{
  return tailor_name_abridge (
      tailor_labels_get (self->answers->item_labels, self->structure->items[place]), MAX_NAME);
}

static char *
name_places (const TailorCheck *self, const guint32 *places, gsize n)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  const guint32 *items = self->structure->items;

  for (gsize first = 0, last = 0; first < n; first = last = last + 1)
    {
      g_autofree char *from = name_place (self, places[first]);
      g_autofree char *to = NULL;

      while (last + 1 < n && items[places[last + 1]] == items[places[last]] + 1)
        last++;
      if (last - first < 2)
        last = first;
      to = name_place (self, places[last]);
      g_ptr_array_add (names, last > first ? g_strconcat (from, " – ", to, NULL) : g_strdup (from));
    }

  return tailor_names_join (names);
}

char *
tailor_check_name_ability (const TailorCheck *self, guint ability)
{
  g_autofree guint32 *places = g_new (guint32, self->structure->n_items);
  gsize n = 0;

  for (guint32 place = 0; place < self->structure->n_items; place++)
    if (self->structure->areas->area_of_item[place] == ability)
      places[n++] = place;

  return name_places (self, places, n);
}

char *
tailor_check_name_set (const TailorCheck *self, const TailorDependentSet *set)
{
  return name_places (self, &g_array_index (set->places, guint32, 0), set->places->len);
}
