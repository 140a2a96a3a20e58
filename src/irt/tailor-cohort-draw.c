/* Drawing the items, the persons and the answers of a simulated cohort. */

#include "irt/tailor-axes.h"
#include "irt/tailor-simulation-kernel.h"
#include "irt/tailor-simulation.h"

/* Persons who share a stream of abilities, and one of answers. */
#define PERSON_BLOCK 256
/* A retest has streams of its own, so it may use the seed of the first test. */
#define RETEST_STREAM 4
/* The mean distance between an item's thresholds, in standard deviations of ability. */
#define THRESHOLD_GAP 0.8
/* Standings are read from the test's curve at these points, within 8 deviations of the mean. */
#define CURVE_POINTS 321
#define CURVE_STEP 0.05

static gsize
get_area (const TailorSimulation *simulation, gsize item)
{
  return item * MAX (simulation->n_areas, 1) / simulation->n_items;
}

static gsize
get_passage (const TailorSimulation *simulation, gsize item)
{
  return item / simulation->passage_length;
}

/* Items with partial credit are spread evenly among the others. */
static gboolean
has_partial_credit (const TailorSimulation *simulation, gsize item)
{
  const double share = simulation->partial_share;

  return simulation->model >= TAILOR_MODEL_PCM
         && round (share * (double) (item + 1)) > round (share * (double) item);
}

/* Fills @thresholds with rising ones around the item's difficulty, and gives them to it. */
static void
draw_thresholds (const TailorSimulation *simulation,
                 TailorItem *item,
                 double *thresholds,
                 TailorRandom *random)
{
  const guint n = simulation->n_categories - 1;
  double mean = 0;

  thresholds[0] = 0;
  for (guint k = 1; k < n; k++)
    {
      thresholds[k] =
          thresholds[k - 1]
          + THRESHOLD_GAP * simulation->ability.sd * (0.5 + tailor_random_uniform (random));
      mean += thresholds[k] / n;
    }
  for (guint k = 0; k < n; k++)
    thresholds[k] += item->b - mean;
  item->model =
      simulation->model == TAILOR_MODEL_GRM ? TAILOR_ITEM_GRADED : TAILOR_ITEM_PARTIAL_CREDIT;
  item->n_thresholds = n;
  item->thresholds = thresholds;
}

/* Makes @item, whose parameters are on the scale of its area's ability, an item of the general
 * ability and further ones. The general ability is the standardised mean of the areas'. The next
 * are Helmert's contrasts between the areas, and then comes one for each passage. */
static void
spread_over_abilities (const TailorSimulation *simulation,
                       gsize index,
                       TailorItem *item,
                       double *thresholds,
                       double *further)
{
  const gsize n_areas = MAX (simulation->n_areas, 1), area = get_area (simulation, index);
  const double r = simulation->area_correlation, mean = simulation->ability.mean;
  const double slope = item->a * simulation->ability.sd;
  const double loading = sqrt ((1 + (n_areas - 1) * r) / n_areas);

  item->further_slopes = further;
  item->n_further = n_areas - 1;
  for (gsize k = 1; k < n_areas; k++)
    {
      const double contrast = area < k ? 1 : area == k ? -(double) k : 0;

      further[k - 1] = slope * contrast * sqrt ((1 - r) / (double) (k * (k + 1)));
    }
  if (simulation->passage_length > 1)
    {
      for (gsize k = 0; k < get_passage (simulation, index); k++)
        further[item->n_further++] = 0;
      further[item->n_further++] = slope * simulation->passage_effect;
    }
  if (n_areas == 1)
    return;

  item->a *= loading;
  item->b = mean + (item->b - mean) / loading;
  for (guint k = 0; k < item->n_thresholds; k++)
    thresholds[k] = mean + (thresholds[k] - mean) / loading;
}

static void
add_attribute (TailorAttributes *attributes,
               const char *name,
               const TailorSimulation *simulation,
               gsize (*get_level) (const TailorSimulation *simulation, gsize item))
{
  const gsize n_levels = get_level (simulation, simulation->n_items - 1) + 1;
  g_autoptr (TailorLabels) levels = tailor_labels_new_numbered ("", n_levels);
  guint8 *codes = g_new (guint8, simulation->n_items);

  for (gsize j = 0; j < simulation->n_items; j++)
    codes[j] = get_level (simulation, j);
  tailor_attributes_add_coded (attributes, name, levels, codes);
}

static void
tell_parts (TailorCohort *self)
{
  const TailorSimulation *simulation = &self->simulation;

  self->answers->item_attributes = tailor_attributes_new (simulation->n_items);
  if (simulation->tells_areas)
    add_attribute (self->answers->item_attributes, "area", simulation, get_area);
  if (simulation->tells_passages)
    add_attribute (self->answers->item_attributes, "passage", simulation, get_passage);
  self->bank->attributes = tailor_attributes_ref (self->answers->item_attributes);
}

/* Each parameter has a stream of its own, so models that share a parameter share its values. */
void
tailor_cohort_draw_items (TailorCohort *self, const TailorSeed *seed)
{
  const TailorSimulation *simulation = &self->simulation;
  const TailorModel model = simulation->model;
  double thresholds[TAILOR_MAX_CATEGORIES], further[TAILOR_MAX_ABILITIES];
  TailorRandom difficulties, slopes, guesses, steps;

  tailor_random_init (&difficulties, seed, TAILOR_PURPOSE_ITEMS, 0);
  tailor_random_init (&slopes, seed, TAILOR_PURPOSE_ITEMS, 1);
  tailor_random_init (&guesses, seed, TAILOR_PURPOSE_ITEMS, 2);
  tailor_random_init (&steps, seed, TAILOR_PURPOSE_ITEMS, 3);
  for (gsize j = 0; j < simulation->n_items; j++)
    {
      TailorItem item = {
        .a = model == TAILOR_MODEL_GUTTMAN ? INFINITY : simulation->slope,
        .b = tailor_distribution_draw (&simulation->difficulty, &difficulties),
        .d = model == TAILOR_MODEL_4PL ? simulation->ceiling : 1,
      };

      if (model >= TAILOR_MODEL_2PL && model != TAILOR_MODEL_PCM)
        item.a *= exp (simulation->slope_spread * tailor_random_normal (&slopes));
      if (model == TAILOR_MODEL_3PL || model == TAILOR_MODEL_4PL)
        item.c = simulation->guessing
                 + simulation->guessing_spread * (2 * tailor_random_uniform (&guesses) - 1);
      if (has_partial_credit (simulation, j))
        draw_thresholds (simulation, &item, thresholds, &steps);
      if (simulation->n_areas > 1 || simulation->passage_length > 1)
        spread_over_abilities (simulation, j, &item, thresholds, further);
      tailor_bank_set_item (self->bank, j, &item);
    }
  if ((simulation->tells_areas || simulation->tells_passages)
      && self->answers->item_attributes == NULL)
    tell_parts (self);
}

typedef struct
{
  TailorCohort *cohort;
  const TailorSeed *answer_seed;
  guint64 stream; /* Added to the positions of the answers' streams. */
  gsize n_abilities;
  double curve[CURVE_POINTS]; /* With several abilities: the reduced bank's expected scores. */
} Draw;

static double
expect_score (const TailorBank *bank, const double *abilities)
{
  double score = 0;

  for (gsize j = 0; j < bank->n_items; j++)
    {
      const TailorItem *item = &bank->items[j];
      const double theta = tailor_item_project (item, abilities);

      score += item->model == TAILOR_ITEM_LOGISTIC ? tailor_item_probability (item, theta, NULL)
                                                   : tailor_item_expect_points (item, theta).mean;
    }

  return score;
}

static double
get_curve_ability (const TailorSimulation *simulation, double point)
{
  return simulation->ability.mean
         + simulation->ability.sd * CURVE_STEP * (point - (CURVE_POINTS - 1) / 2.0);
}

/* Items with negative slopes could make the curve fall in places, so it is kept rising. */
static void
tabulate_curve (Draw *draw)
{
  const TailorDistribution *ability = &draw->cohort->simulation.ability;
  g_autoptr (TailorBank) reduced =
      tailor_bank_reduce_on_scale (draw->cohort->bank, 1, ability->mean, ability->sd);

  for (gsize q = 0; q < CURVE_POINTS; q++)
    {
      const double theta = get_curve_ability (&draw->cohort->simulation, q);

      draw->curve[q] = MAX (expect_score (reduced, &theta), q > 0 ? draw->curve[q - 1] + 1e-9 : 0);
    }
}

static double
find_standing (const Draw *draw, double score)
{
  gsize q = 1;
  double part;

  while (q + 1 < CURVE_POINTS && draw->curve[q] < score)
    q++;
  part = (score - draw->curve[q - 1]) / (draw->curve[q] - draw->curve[q - 1]);

  return get_curve_ability (&draw->cohort->simulation, q - 1 + CLAMP (part, 0, 1));
}

/* A bit for each of @n_items, which is clear with the given @chance. */
static guint64
draw_spared (gsize n_items, double chance, TailorRandom *random)
{
  guint64 spared = G_MAXUINT64 >> (64 - n_items);

  for (gsize j = 0; chance > 0 && j < n_items; j++)
    spared ^= (guint64) (tailor_random_uniform (random) < chance) << j;

  return spared;
}

typedef struct
{
  TailorRandom answers;
  TailorRandom gaps;
  TailorRandom slips;
} Streams;

/* Answers the items that the design gives person @i. */
static void
draw_sparse_row (const TailorCohort *self, gsize i, const double *abilities, Streams *streams)
{
  const double slips = self->simulation.slips;

  for (TailorWalk at = tailor_answers_walk_bits (self->answers, i, self->answers->shape->room);
       tailor_walk_next (&at);)
    {
      const guint points =
          tailor_item_draw (&self->bank->items[at.item], abilities, &streams->answers);
      const gboolean has_slipped = slips > 0 && tailor_random_uniform (&streams->slips) < slips;

      tailor_answers_set_points (self->answers, i, at.item, has_slipped ? 0 : points);
    }
}

/* Answers every item, and then leaves some out. */
static void
draw_full_row (const Draw *draw, gsize i, const double *abilities, Streams *streams)
{
  const TailorCohort *self = draw->cohort;
  const TailorSimulation *simulation = &self->simulation;
  const gboolean plain = draw->n_abilities == 1 && self->answers->points == NULL;
  TailorRespondKernel *respond = TAILOR_KERNEL_SELECT (tailor_respond, tailor_isa_get ());

  for (gsize w = 0; w < self->answers->stride; w++)
    {
      const gsize n = MIN (64, simulation->n_items - 64 * w);
      const TailorItem *items = self->bank->items + 64 * w;
      const guint64 present = draw_spared (n, simulation->missing, &streams->gaps);
      const guint64 counts = present & draw_spared (n, simulation->slips, &streams->slips);
      guint64 passed = 0;

      if (plain)
        passed = respond (items, n, abilities[0],
                          simulation->model == TAILOR_MODEL_GUTTMAN ? NULL : &streams->answers);
      for (gsize j = 0; !plain && j < n; j++)
        {
          const guint points = tailor_item_draw (&items[j], abilities, &streams->answers);

          passed |= (guint64) (points + 1 == tailor_item_get_n_categories (&items[j])) << j;
          if (self->answers->points != NULL)
            self->answers->points[i * simulation->n_items + 64 * w + j] =
                counts >> j & 1 ? points : 0;
        }
      tailor_answers_right_row (self->answers, i)[w] = counts & passed;
      tailor_answers_wrong_row (self->answers, i)[w] = present & ~(counts & passed);
    }
}

static void
draw_block (gsize first, gsize end, guint worker, gpointer user_data)
{
  const Draw *draw = user_data;
  const TailorCohort *self = draw->cohort;
  const TailorSimulation *simulation = &self->simulation;
  TailorRandom general, further;
  Streams streams;
  double abilities[TAILOR_MAX_ABILITIES];

  tailor_random_init (&general, &self->person_seed, TAILOR_PURPOSE_ABILITY, first);
  tailor_random_init (&further, &self->person_seed, TAILOR_PURPOSE_ABILITY, first + 1);
  tailor_random_init (&streams.answers, draw->answer_seed, TAILOR_PURPOSE_ANSWERS,
                      first + draw->stream);
  tailor_random_init (&streams.gaps, &self->person_seed, TAILOR_PURPOSE_ANSWERS, first + 1);
  tailor_random_init (&streams.slips, draw->answer_seed, TAILOR_PURPOSE_ANSWERS,
                      first + draw->stream + 2);
  for (gsize i = first; i < end; i++)
    {
      self->abilities[i] = abilities[0] = tailor_distribution_draw (&simulation->ability, &general);
      for (gsize k = 1; k < draw->n_abilities; k++)
        abilities[k] = tailor_random_normal (&further);
      if (draw->n_abilities > 1)
        {
          self->true_scores[i] = expect_score (self->bank, abilities);
          self->abilities[i] = find_standing (draw, self->true_scores[i]);
        }

      if (self->answers->shape != NULL)
        draw_sparse_row (self, i, abilities, &streams);
      else
        draw_full_row (draw, i, abilities, &streams);
    }
}

/* Gives the answers the full points of the bank's items. */
static void
match_full_points (TailorCohort *self)
{
  g_autofree guint8 *full_points = g_new (guint8, self->bank->n_items);
  gboolean has_points = FALSE;

  for (gsize j = 0; j < self->bank->n_items; j++)
    {
      full_points[j] = tailor_item_get_n_categories (&self->bank->items[j]) - 1;
      has_points |= full_points[j] > 1;
    }
  if (self->answers->full_points != NULL)
    memcpy (self->answers->full_points, full_points, self->bank->n_items);
  else if (has_points)
    tailor_answers_set_full_points (self->answers, full_points);
}

static void
draw_cohort (TailorCohort *self,
             const TailorSeed *answer_seed,
             guint64 stream,
             TailorContext *context)
{
  Draw draw = { self, answer_seed, stream, tailor_bank_get_n_abilities (self->bank) };

  match_full_points (self);
  g_clear_pointer (&self->true_scores, g_free);
  if (draw.n_abilities > 1)
    {
      self->true_scores = g_new0 (double, self->simulation.n_persons);
      tabulate_curve (&draw);
    }
  tailor_parallel_for (context, self->simulation.n_persons, PERSON_BLOCK, draw_block, &draw);
}

void
tailor_cohort_draw_persons (TailorCohort *self, const TailorSeed *seed, TailorContext *context)
{
  self->person_seed = *seed;
  draw_cohort (self, seed, 0, context);
}

TailorCohort *
tailor_cohort_new_retest (const TailorCohort *self, const TailorSeed *seed, TailorContext *context)
{
  TailorCohort *retest = tailor_cohort_new_simulated (&self->simulation);

  tailor_bank_unref (retest->bank);
  retest->bank = tailor_bank_ref (self->bank);
  if (self->answers->item_attributes != NULL)
    retest->answers->item_attributes = tailor_attributes_ref (self->answers->item_attributes);
  retest->person_seed = self->person_seed;
  draw_cohort (retest, seed, RETEST_STREAM, context);

  return retest;
}

/* With one ability, from the test's curve. That spares a look at every item for every person. */
static void
interpolate_true_scores (const TailorCohort *self, double *scores)
{
  const TailorSimulation *simulation = &self->simulation;
  double curve[CURVE_POINTS];

  for (gsize q = 0; q < CURVE_POINTS; q++)
    curve[q] = expect_score (self->bank, &(double){ get_curve_ability (simulation, q) });
  for (gsize i = 0; i < simulation->n_persons; i++)
    {
      const double place = (self->abilities[i] - get_curve_ability (simulation, 0))
                           / (simulation->ability.sd * CURVE_STEP);
      const gsize q = CLAMP (place, 0, CURVE_POINTS - 2);

      scores[i] = (1 - simulation->slips)
                  * (curve[q] + CLAMP (place - q, 0, 1) * (curve[q + 1] - curve[q]));
    }
}

void
tailor_cohort_get_true_scores (const TailorCohort *self, double *scores)
{
  if (tailor_simulation_is_sparse (&self->simulation) && self->true_scores == NULL)
    {
      interpolate_true_scores (self, scores);
      return;
    }

  for (gsize i = 0; i < self->answers->n_persons; i++)
    {
      double abilities[TAILOR_MAX_ABILITIES] = { self->abilities[i] };

      scores[i] = (1 - self->simulation.slips)
                  * (self->true_scores != NULL ? self->true_scores[i]
                                               : expect_score (self->bank, abilities));
    }
}

TailorCohort *
tailor_cohort_simulate (const TailorSimulation *simulation,
                        const TailorSeed *seed,
                        TailorContext *context)
{
  TailorCohort *self = tailor_cohort_new_simulated (simulation);

  tailor_cohort_draw_items (self, seed);
  tailor_cohort_draw_persons (self, seed, context);
  tailor_answers_ensure_labels (self->answers);
  self->bank->labels = tailor_labels_ref (self->answers->item_labels);

  return self;
}
