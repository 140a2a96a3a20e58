#include "simulation/tailor-full-score.h"

#include "core/tailor-statistics.h"
#include "irt/calibration/tailor-calibration.h"
#include "irt/tailor-posterior.h"

/* Posteriors are summed over this many abilities, out to this many standard deviations. */
#define N_POINTS 41
#define REACH 4.0
#define PERSON_BLOCK 4096
/* For Fibonacci hashing into 2 to the power SLOT_BITS slots. */
#define GOLDEN_RATIO G_GUINT64_CONSTANT (0x9e3779b97f4a7c15)
#define SLOT_BITS 10

struct _TailorRaschScale
{
  double abilities[N_POINTS];
  double weights[N_POINTS];
  TailorQuadrature quadrature;
  TailorLikelihoods *likelihoods;
};

TailorPointCount
tailor_full_score_count (const TailorAnswers *answers, gsize person)
{
  TailorPointCount count = { 0 };

  if (answers->points == NULL)
    {
      count.earned = tailor_answers_count_right (answers, person);
      count.possible = count.earned + tailor_answers_count_wrong (answers, person);
      return count;
    }

  for (TailorWalk at = tailor_answers_walk (answers, person); tailor_walk_next (&at);)
    {
      count.earned += tailor_walk_get_points (&at);
      count.possible += answers->full_points[at.item];
    }

  return count;
}

void
tailor_full_score_get_shares (const TailorAnswers *answers, double *shares)
{
  for (gsize i = 0; i < answers->n_persons; i++)
    {
      const TailorPointCount count = tailor_full_score_count (answers, i);

      shares[i] = tailor_ratio (count.earned, count.possible);
    }
}

static TailorRaschScale *
rasch_scale_new (const TailorBank *bank, const TailorDistribution *population)
{
  TailorRaschScale *self = g_new (TailorRaschScale, 1);

  for (gsize q = 0; q < N_POINTS; q++)
    {
      const double z = REACH * (2.0 * q / (N_POINTS - 1) - 1);

      self->abilities[q] = population->mean + population->sd * z;
      self->weights[q] = exp (-z * z / 2);
    }
  self->quadrature = (TailorQuadrature){ N_POINTS, 1, self->abilities, self->weights };
  self->likelihoods = tailor_likelihoods_new (bank, &self->quadrature);

  return self;
}

TailorRaschScale *
tailor_rasch_scale_new_for_cohort (const TailorCohort *cohort)
{
  return cohort->rasch_bank != NULL ? rasch_scale_new (cohort->rasch_bank, &cohort->population)
                                    : NULL;
}

void
tailor_rasch_scale_free (TailorRaschScale *self)
{
  tailor_likelihoods_free (self->likelihoods);
  g_free (self);
}

typedef struct
{
  const TailorRaschScale *scale;
  const TailorAnswers *answers;
  double *scores;
} Scoring;

/* Whether two persons answered the same items, for as many points: all that a score depends on. */
static gboolean
score_alike (const TailorAnswers *answers, gsize a, gsize b)
{
  const TailorAnswerRow of_a = tailor_answers_get_row (answers, a);
  const TailorAnswerRow of_b = tailor_answers_get_row (answers, b);

  if (of_a.n_words != of_b.n_words)
    return FALSE;
  for (gsize w = 0; w < of_a.n_words; w++)
    if ((of_a.right[w] | of_a.wrong[w]) != (of_b.right[w] | of_b.wrong[w])
        || tailor_answer_row_get_place (&of_a, w) != tailor_answer_row_get_place (&of_b, w))
      return FALSE;

  return tailor_full_score_count (answers, a).earned == tailor_full_score_count (answers, b).earned;
}

/* A hash, which is the same for persons who score alike. */
static gsize
find_slot (const TailorAnswers *answers, gsize person)
{
  const TailorAnswerRow row = tailor_answers_get_row (answers, person);
  guint64 hash = tailor_full_score_count (answers, person).earned * GOLDEN_RATIO;

  for (gsize w = 0; w < row.n_words; w++)
    hash = (hash ^ (row.right[w] | row.wrong[w])) * GOLDEN_RATIO;

  return hash >> (64 - SLOT_BITS);
}

static double
score_person (const TailorRaschScale *self, const TailorAnswers *answers, gsize person)
{
  double posterior[N_POINTS];

  if (tailor_answers_count_answered (answers, person) == 0)
    return NAN;

  return tailor_posterior_estimate (self->likelihoods, NULL, answers, person, posterior).mean;
}

/* In booklets most persons can take the score of an earlier one. */
static void
score_block (gsize first, gsize end, guint worker, gpointer user_data)
{
  const Scoring *self = user_data;
  guint16 latest[1 << SLOT_BITS] = { 0 }; /* The latest person in each slot, counted from @first. */

  for (gsize i = first; i < end; i++)
    {
      const gsize slot = find_slot (self->answers, i), earlier = first + latest[slot];

      self->scores[i] = earlier < i && score_alike (self->answers, earlier, i)
                            ? self->scores[earlier]
                            : score_person (self->scale, self->answers, i);
      latest[slot] = i - first;
    }
}

void
tailor_rasch_scale_score (const TailorRaschScale *self,
                          const TailorAnswers *answers,
                          double *scores,
                          TailorContext *context)
{
  tailor_parallel_for (context, answers->n_persons, PERSON_BLOCK, score_block,
                       &(Scoring){ self, answers, scores });
}

/* Returns: (transfer full) (nullable): the Rasch items of @answers, whose @population it fills in.
 * Answers that cannot be calibrated hardly vary. */
static TailorBank *
calibrate (const TailorAnswers *answers, TailorDistribution *population, TailorContext *context)
{
  const TailorCalibrationOptions options = { .model = TAILOR_FIT_RASCH,
                                             .form = TAILOR_POPULATION_NORMAL };
  g_autoptr (TailorCalibration) calibration = tailor_calibrate (answers, &options, context, NULL);

  if (calibration == NULL || !(calibration->populations[0].sd > 0))
    return NULL;

  *population = (TailorDistribution){ TAILOR_SHAPE_NORMAL, calibration->populations[0].mean,
                                      calibration->populations[0].sd };

  return tailor_bank_ref (calibration->bank);
}

TailorCohort *
tailor_full_score_new_cohort (const TailorAnswers *answers, TailorContext *context)
{
  TailorCohort *cohort = tailor_cohort_new_real (answers);
  g_autoptr (TailorRaschScale) scale = NULL;

  tailor_cohort_find_design (cohort);
  if (cohort->design == NULL
      || (cohort->rasch_bank = calibrate (answers, &cohort->population, context)) == NULL)
    return cohort;

  cohort->positions = g_new0 (double, answers->n_persons + answers->n_items);
  for (gsize j = 0; j < answers->n_items; j++)
    cohort->positions[answers->n_persons + j] = cohort->rasch_bank->items[j].b;
  scale = tailor_rasch_scale_new_for_cohort (cohort);
  tailor_rasch_scale_score (scale, answers, cohort->positions, context);

  return cohort;
}

/* The points that are expected on the items that persons have no answer to. */
typedef struct
{
  const TailorAnswers *answers;
  const TailorRaschScale *scale; /* (nullable) */
  const guint64 *modelled;       /* The items that it has parameters for, as bits. */
  const double *by_item;         /* For each of those, a row with its points at each ability, */
  double in_all[N_POINTS];       /* and the sum of those rows. */
  gsize modelled_points;         /* Their full points, */
  gsize top_score;               /* and those of all the items. */
  double *scores;
} Projection;

/* The gaps are all the modelled items less the answered ones, so the time follows the answers. An
 * item that nobody answered has no parameters, and counts with the share of the points that the
 * person has on the rest. */
static double
project_person (const Projection *self, gsize person)
{
  const TailorAnswers *answers = self->answers;
  const TailorPointCount count = tailor_full_score_count (answers, person);
  double posterior[N_POINTS], in_gaps[N_POINTS], points = count.earned, covered = count.possible;

  if (count.possible > 0 && count.possible < self->top_score && self->scale != NULL)
    {
      memcpy (in_gaps, self->in_all, sizeof in_gaps);
      covered += self->modelled_points;
      for (TailorWalk at = tailor_answers_walk (answers, person); tailor_walk_next (&at);)
        if (tailor_bits_get (self->modelled, at.item))
          {
            covered -= tailor_answers_get_full_points (answers, at.item);
            for (gsize q = 0; q < N_POINTS; q++)
              in_gaps[q] -= self->by_item[at.item * N_POINTS + q];
          }
      tailor_posterior_find (self->scale->likelihoods, NULL, answers, person, posterior);
      for (gsize q = 0; q < N_POINTS; q++)
        points += posterior[q] * in_gaps[q];
    }

  return tailor_ratio (points * self->top_score, covered);
}

static void
project_block (gsize first, gsize end, guint worker, gpointer user_data)
{
  const Projection *self = user_data;

  for (gsize i = first; i < end; i++)
    self->scores[i] = project_person (self, i);
}

void
tailor_full_score_get_whole (const TailorCohort *cohort, double *scores, TailorContext *context)
{
  const TailorAnswers *answers = cohort->answers;
  const gboolean has_gaps = tailor_answers_count (answers) < answers->n_persons * answers->n_items;
  TailorDistribution population = cohort->population;
  g_autoptr (TailorBank) bank = NULL;
  g_autoptr (TailorRaschScale) scale = NULL;
  g_autofree guint64 *modelled = g_new0 (guint64, answers->stride);
  g_autofree double *by_item = has_gaps ? g_new (double, answers->n_items *N_POINTS) : NULL;
  Projection projection = { answers, .modelled = modelled, .by_item = by_item };

  if (has_gaps)
    bank = cohort->rasch_bank != NULL ? tailor_bank_ref (cohort->rasch_bank)
                                      : calibrate (answers, &population, context);
  if (bank != NULL)
    projection.scale = scale = rasch_scale_new (bank, &population);

  for (gsize j = 0; j < answers->n_items; j++)
    {
      projection.top_score += tailor_answers_get_full_points (answers, j);
      if (bank == NULL || !tailor_item_is_usable (&bank->items[j]))
        continue;

      tailor_bits_set (modelled, j);
      projection.modelled_points += tailor_answers_get_full_points (answers, j);
      for (gsize q = 0; q < N_POINTS; q++)
        {
          by_item[j * N_POINTS + q] =
              tailor_item_expect_points (&bank->items[j], scale->abilities[q]).mean;
          projection.in_all[q] += by_item[j * N_POINTS + q];
        }
    }

  projection.scores = scores;
  tailor_parallel_for (context, answers->n_persons, PERSON_BLOCK, project_block, &projection);
}

double *
tailor_full_score_get_for_cut (const TailorCohort *cohort,
                               const TailorSettings *settings,
                               TailorContext *context)
{
  double *scores;

  if (cohort->abilities != NULL || isnan (tailor_settings_get_real (settings, "pass-rate")))
    return NULL;

  scores = g_new0 (double, cohort->answers->n_persons);
  tailor_full_score_get_whole (cohort, scores, context);

  return scores;
}

/* Fills @scores with the posterior means of @persons, given the @items that are held out. */
static void
score_held_out (const TailorCohort *whole,
                const guint32 *persons,
                gsize n_persons,
                const guint32 *items,
                gsize n_items,
                double *scores,
                TailorContext *context)
{
  g_autoptr (TailorAnswers) held_out =
      tailor_answers_select (whole->answers, persons, n_persons, items, n_items);
  g_autoptr (TailorBank) bank = tailor_bank_select (whole->rasch_bank, items, n_items);
  g_autoptr (TailorRaschScale) scale = rasch_scale_new (bank, &whole->population);

  tailor_rasch_scale_score (scale, held_out, scores, context);
}

double *
tailor_full_score_hold_out (const TailorCohort *whole,
                            const TailorAnswers *sample,
                            const guint32 *persons,
                            const guint32 *items,
                            TailorContext *context)
{
  double *scores = g_new0 (double, sample->n_persons);

  if (whole->positions != NULL)
    score_held_out (whole, persons, sample->n_persons, items + sample->n_items,
                    whole->answers->n_items - sample->n_items, scores, context);

  for (gsize i = 0; i < sample->n_persons; i++)
    {
      const TailorPointCount asked = tailor_full_score_count (sample, i);
      const TailorPointCount all = tailor_full_score_count (whole->answers, persons[i]);

      if (asked.possible == 0)
        scores[i] = NAN;
      else if (whole->positions == NULL)
        scores[i] = tailor_ratio (all.earned - asked.earned, all.possible - asked.possible);
    }

  return scores;
}
