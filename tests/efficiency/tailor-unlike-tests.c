#include "tailor-unlike-tests.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>

/* A passage's effect is summed over this many steps on either side of 0. */
#define N_STEPS 10
#define STEP 0.4

static double
get_ability (const TailorUnlikeDesign *design, double normal_score)
{
  const double s = design->skew;

  return s == 0 ? normal_score
                : expm1 (s * normal_score - s * s / 2) / copysign (sqrt (expm1 (s * s)), s);
}

/* The number of items in the passage that starts at @item; 1 for an item that stands alone. */
static gsize
get_unit_length (const TailorTestRecipe *recipe, gsize item)
{
  return item < recipe->n_passages * recipe->passage_length ? recipe->passage_length : 1;
}

/* The squared slope of the true score, over the variance of the scores at @theta. */
static double
get_information (const TailorTestRecipe *recipe, const TailorItem *items, double theta)
{
  double rise = 0, variance = 0;

  for (gsize first = 0; first < recipe->n_items; first += get_unit_length (recipe, first))
    {
      const gsize length = get_unit_length (recipe, first);
      const int reach = length > 1 ? N_STEPS : 0;
      double mean = 0, squares = 0;

      for (int step = -reach; step <= reach; step++)
        {
          const double weight = length > 1 ? STEP * gsl_ran_ugaussian_pdf (step * STEP) : 1;
          double score = 0;

          for (gsize j = first; j < first + length; j++)
            {
              double slope;
              const double chance = tailor_item_probability (
                  &items[j], theta + step * STEP * recipe->passage_sd, &slope);

              score += chance;
              rise += weight * slope;
              variance += weight * chance * (1 - chance);
            }
          mean += weight * score;
          squares += weight * score * score;
        }
      variance += squares - mean * mean;
    }

  return rise * rise / variance;
}

static void
answer (TailorAnswers *answers,
        gsize first_column,
        const TailorTestRecipe *recipe,
        const TailorItem *items,
        const double *abilities,
        TailorRandom *random)
{
  for (gsize i = 0; i < answers->n_persons; i++)
    for (gsize first = 0; first < recipe->n_items; first += get_unit_length (recipe, first))
      {
        const gsize length = get_unit_length (recipe, first);
        const double theta =
            abilities[i] + (length > 1 ? recipe->passage_sd * tailor_random_normal (random) : 0);

        for (gsize j = first; j < first + length; j++)
          tailor_answers_set_points (answers, i, first_column + j,
                                     tailor_item_draw (&items[j], &theta, random));
      }
}

static TailorItem *
draw_items (const TailorTestRecipe *recipe, TailorRandom *random)
{
  TailorItem *items = g_new (TailorItem, recipe->n_items);

  for (gsize j = 0; j < recipe->n_items; j++)
    {
      const double a = recipe->slope * exp (0.25 * tailor_random_normal (random));
      const double b = recipe->difficulty + recipe->spread * tailor_random_normal (random);

      items[j] = (TailorItem){ a, b, recipe->guessing, 1 - recipe->slips };
    }

  return items;
}

TailorUnlikeTests *
tailor_unlike_tests_new (const TailorUnlikeDesign *design, guint64 seed)
{
  const gsize n_y = design->recipes[TAILOR_Y].n_items;
  const gsize n_items = n_y + design->recipes[TAILOR_X].n_items;
  TailorUnlikeTests *self = g_new0 (TailorUnlikeTests, 1);
  TailorAnswers *answers = tailor_answers_new (design->n_persons, n_items);
  g_autofree double *abilities = g_new0 (double, design->n_persons);
  g_autofree guint32 *columns = g_new (guint32, n_items);
  TailorRandom random;

  tailor_random_init (&random, &(TailorSeed){ seed }, TAILOR_PURPOSE_TEST, 0);
  tailor_answers_ensure_labels (answers);
  for (gsize j = 0; j < n_items; j++)
    columns[j] = j;

  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    {
      const TailorTestRecipe *recipe = &design->recipes[side];
      const gsize first = side == TAILOR_Y ? 0 : n_y;
      g_autofree TailorItem *items = draw_items (recipe, &random);

      for (gsize i = 0; (side == TAILOR_Y || design->separate) && i < design->n_persons; i++)
        abilities[i] = get_ability (design, tailor_random_normal (&random));
      answer (answers, first, recipe, items, abilities, &random);
      self->responses[side] = tailor_test_responses (
          tailor_answers_select (answers, NULL, 0, columns + first, recipe->n_items));

      for (gsize i = 0; i < TAILOR_PERCENTILES; i++)
        {
          const double theta =
              get_ability (design, gsl_cdf_ugaussian_Pinv (tailor_curve_share (i)));

          self->truth[i] +=
              (side == TAILOR_Y ? 1 : -1) * log (get_information (recipe, items, theta));
        }
    }
  self->both = tailor_test_responses (answers);

  return self;
}

void
tailor_unlike_tests_free (TailorUnlikeTests *self)
{
  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    tailor_dataset_unref (self->responses[side]);
  tailor_dataset_unref (self->both);
  g_free (self);
}
