#include "tailor-trial.h"

#include "core/tailor-statistics.h"

static double
get_booklet_mean (const TailorTrial *self, double booklet)
{
  return self->gap * (booklet - (self->n_booklets - 1.0) / 2);
}

/* The number of items from the start of one booklet of a chain to that of the next. */
static gsize
get_chain_step (const TailorTrial *self)
{
  return (self->n_items - self->n_shared) / self->n_booklets;
}

static double
draw_difficulty (const TailorTrial *self, gsize item, TailorRandom *random)
{
  const double noise = tailor_random_normal (random);
  const double place = (item + 0.5) / self->n_items - 0.5;

  switch (self->plan)
    {
    case TAILOR_PLAN_CHAIN:
      return 0.8 * noise + place * self->n_booklets * self->gap;
    case TAILOR_PLAN_TWO_STAGE:
    case TAILOR_PLAN_WEIGHTED:
      return item < self->n_shared ? 0.8 * noise : 0.5 * noise + 3 * place;
    case TAILOR_PLAN_MULTISTAGE:
    case TAILOR_PLAN_ADAPTIVE:
    case TAILOR_PLAN_DISCONTINUED:
      return 0.2 * noise + 4 * place;
    default:
      return noise;
    }
}

static double
draw_guessing (const TailorTrial *self, gsize item, TailorRandom *random)
{
  const gsize n = strlen (self->formats);
  const char format = self->formats[self->interleaved ? item % n : item * n / self->n_items];
  const double uniform = tailor_random_uniform (random);

  if (format == 'v' || format == 'w')
    return format == 'v' ? 0.05 + 0.3 * uniform : 0.4 * uniform;

  return format == '0' ? 0 : 1.0 / (format - '0');
}

/* Gives @person the items from @first to @end, and returns the number right. */
static gsize
ask (TailorCohort *cohort, gsize person, gsize first, gsize end, TailorRandom *random)
{
  gsize n_right = 0;

  for (gsize j = first; j < MIN (end, cohort->bank->n_items); j++)
    {
      const guint points =
          tailor_item_draw (&cohort->bank->items[j], &cohort->abilities[person], random);

      tailor_answers_set_points (cohort->answers, person, j, points);
      n_right += points;
    }

  return n_right;
}

static void
ask_two_stages (const TailorTrial *self, TailorCohort *cohort, gsize person, TailorRandom *random)
{
  const gsize length = get_chain_step (self);
  double score = 0, most = 0;
  gsize first;

  for (gsize j = 0; j < self->n_shared; j++)
    {
      const double weight = self->plan == TAILOR_PLAN_WEIGHTED ? cohort->bank->items[j].a : 1;

      score += weight * ask (cohort, person, j, j + 1, random);
      most += weight;
    }
  first = self->n_shared + length * (gsize) (0.999 * self->n_booklets * score / most);
  ask (cohort, person, first, first + length, random);
}

static void
ask_by_halving (const TailorTrial *self, TailorCohort *cohort, gsize person, TailorRandom *random)
{
  const gsize width = self->n_shared;

  for (gsize low = 0, high = self->n_items / width; low < high;)
    {
      const gsize middle = (low + high) / 2;

      if (2 * ask (cohort, person, middle * width, (middle + 1) * width, random) > width)
        low = middle + 1;
      else
        high = middle;
    }
}

/* The estimate moves by shrinking steps (Robbins & Monro 1951). */
static void
ask_adaptively (const TailorTrial *self, TailorCohort *cohort, gsize person, TailorRandom *random)
{
  double estimate = 0;

  for (gsize k = 0; k < self->n_shared; k++)
    {
      const double aim = estimate + 0.1 * tailor_random_normal (random);
      double least = INFINITY;
      gsize nearest = 0;

      for (gsize j = 0; j < self->n_items; j++)
        if (fabs (cohort->bank->items[j].b - aim) < least
            && tailor_answers_get (cohort->answers, person, j) == TAILOR_MISSING)
          {
            least = fabs (cohort->bank->items[j].b - aim);
            nearest = j;
          }
      estimate += (ask (cohort, person, nearest, nearest + 1, random) ? 1.5 : -1.5) / (k + 2.5);
    }
}

static void
administer (const TailorTrial *self,
            TailorCohort *cohort,
            gsize person,
            gsize booklet,
            TailorRandom *random)
{
  static const gsize rotation[] = { 0, 1, 3 };
  const gsize n_items = self->n_items, n_shared = self->n_shared;

  switch (self->plan)
    {
    case TAILOR_PLAN_CHAIN:
      ask (cohort, person, booklet * get_chain_step (self),
           (booklet + 1) * get_chain_step (self) + n_shared, random);
      break;
    case TAILOR_PLAN_ROTATED:
      for (gsize k = 0; k < G_N_ELEMENTS (rotation); k++)
        {
          const gsize block = (booklet + rotation[k]) % self->n_booklets;

          ask (cohort, person, block * n_items / self->n_booklets,
               (block + 1) * n_items / self->n_booklets, random);
        }
      break;
    case TAILOR_PLAN_TWO_STAGE:
    case TAILOR_PLAN_WEIGHTED:
      ask_two_stages (self, cohort, person, random);
      break;
    case TAILOR_PLAN_MULTISTAGE:
      ask_by_halving (self, cohort, person, random);
      break;
    case TAILOR_PLAN_ADAPTIVE:
      ask_adaptively (self, cohort, person, random);
      break;
    case TAILOR_PLAN_DISCONTINUED:
      for (gsize j = 0; j < n_items; j += n_shared)
        if (2 * ask (cohort, person, j, j + n_shared, random) < n_shared)
          break;
      break;
    case TAILOR_PLAN_SCATTERED:
      for (gsize k = 0; k < n_shared; k++)
        {
          const gsize j = tailor_random_below (random, n_items);

          ask (cohort, person, j, j + 1, random);
        }
      break;
    default:
      ask (cohort, person, 0, n_items, random);
    }
}

TailorCohort *
tailor_trial_draw (const TailorTrial *self, guint64 seed)
{
  const TailorSimulation size = { .model = TAILOR_MODEL_4PL,
                                  .n_persons = self->n_persons,
                                  .n_items = self->n_items };
  TailorCohort *cohort = tailor_cohort_new_simulated (&size);
  TailorRandom random;

  tailor_random_init (&random, &(TailorSeed){ seed, g_str_hash (self->name) }, TAILOR_PURPOSE_TEST,
                      0);
  for (gsize j = 0; j < self->n_items; j++)
    {
      TailorItem *item = &cohort->bank->items[j];

      item->a = self->slope * exp (self->equal_slopes ? 0 : 0.3 * tailor_random_normal (&random));
      item->b = draw_difficulty (self, j, &random);
      item->c = draw_guessing (self, j, &random);
      item->d = 1 - self->slips;
      /* Items of pure noise still differ in difficulty. */
      if (self->slope == 0)
        item->c = item->d = 1 / (1 + exp (item->b));
    }

  for (gsize i = 0; i < self->n_persons; i++)
    {
      const gsize booklet = i % MAX (self->n_booklets, 1);
      const TailorDistribution population = { self->shape, get_booklet_mean (self, booklet), 1 };

      cohort->abilities[i] = tailor_distribution_draw (&population, &random);
      administer (self, cohort, i, booklet, &random);
    }
  tailor_answers_ensure_labels (cohort->answers);

  return cohort;
}

void
tailor_trial_add_errors (const TailorTrial *self,
                         const TailorCohort *truth,
                         const TailorCalibration *calibration,
                         double least_guess,
                         TailorTrialErrors *errors)
{
  const double between = self->gap * self->gap * (pow (self->n_booklets, 2) - 1) / 12;
  const double unit = calibration->model == TAILOR_FIT_RASCH ? 1 / self->slope : sqrt (1 + between);

  for (gsize j = 0; j < self->n_items; j++)
    {
      const TailorItem *true_item = &truth->bank->items[j], *item = &calibration->bank->items[j];
      const double distance = fabs (item->b * unit - true_item->b);

      if (true_item->c < least_guess || !tailor_item_is_usable (item))
        continue;
      errors->n_items++;
      errors->b_distance += distance;
      errors->b_squares += distance * distance;
      errors->a_covered += fabs (item->a - true_item->a * unit) < 1.96 * calibration->errors[j].a;
      errors->b_covered += distance < 1.96 * unit * calibration->errors[j].b;
    }
}

double
tailor_trial_get_true_reliability (const TailorCohort *truth, const TailorCalibration *calibration)
{
  return pow (tailor_pearson (truth->abilities, calibration->abilities, truth->answers->n_persons),
              2);
}
