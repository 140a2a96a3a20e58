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

static TailorRaschScale *
rasch_scale_new (const double *difficulties, gsize n_items, const TailorDistribution *population)
{
  TailorRaschScale *self = g_new (TailorRaschScale, 1);
  g_autoptr (TailorBank) bank = tailor_bank_new (n_items);

  for (gsize q = 0; q < N_POINTS; q++)
    {
      const double z = REACH * (2.0 * q / (N_POINTS - 1) - 1);

      self->abilities[q] = population->mean + population->sd * z;
      self->weights[q] = exp (-z * z / 2);
    }
  for (gsize j = 0; j < n_items; j++)
    bank->items[j].b = difficulties[j];
  self->quadrature = (TailorQuadrature){ N_POINTS, 1, self->abilities, self->weights };
  self->likelihoods = tailor_likelihoods_new (bank, &self->quadrature);

  return self;
}

TailorRaschScale *
tailor_rasch_scale_new_for_cohort (const TailorCohort *cohort)
{
  if (cohort->population.sd == 0)
    return NULL;

  return rasch_scale_new (cohort->positions + cohort->answers->n_persons, cohort->answers->n_items,
                          &cohort->population);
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

static guint64
get_answered (const TailorAnswers *answers, gsize person, gsize word)
{
  return tailor_answers_right_row (answers, person)[word]
         | tailor_answers_wrong_row (answers, person)[word];
}

/* Whether two persons answered the same items, with as many right: all that a score depends on. */
static gboolean
score_alike (const TailorAnswers *answers, gsize a, gsize b)
{
  for (gsize w = 0; w < answers->stride; w++)
    if (get_answered (answers, a, w) != get_answered (answers, b, w))
      return FALSE;

  return tailor_answers_count_right (answers, a) == tailor_answers_count_right (answers, b);
}

/* A hash, which is the same for persons who score alike. */
static gsize
find_slot (const TailorAnswers *answers, gsize person)
{
  guint64 hash = tailor_answers_count_right (answers, person) * GOLDEN_RATIO;

  for (gsize w = 0; w < answers->stride; w++)
    hash = (hash ^ get_answered (answers, person, w)) * GOLDEN_RATIO;

  return hash >> (64 - SLOT_BITS);
}

static double
score_person (const TailorRaschScale *self, const TailorAnswers *answers, gsize person)
{
  double posterior[N_POINTS];

  if (tailor_answers_count_right (answers, person) + tailor_answers_count_wrong (answers, person)
      == 0)
    return NAN;

  tailor_posterior_find (self->likelihoods, NULL, answers, person, posterior);

  return tailor_posterior_measure (&self->quadrature, posterior).mean;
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

TailorCohort *
tailor_full_score_new_cohort (const TailorAnswers *answers, TailorContext *context)
{
  const TailorCalibrationOptions options = { .model = TAILOR_FIT_RASCH,
                                             .form = TAILOR_POPULATION_NORMAL };
  TailorCohort *cohort = tailor_cohort_new_real (answers);
  g_autoptr (TailorCalibration) calibration = NULL;
  g_autoptr (TailorRaschScale) scale = NULL;

  /* Answers that cannot be calibrated hardly vary, and their shares will do. */
  tailor_cohort_find_design (cohort);
  if (cohort->design == NULL
      || (calibration = tailor_calibrate (answers, &options, context, NULL)) == NULL
      || !(calibration->populations[0].sd > 0))
    return cohort;

  cohort->population = (TailorDistribution){ TAILOR_SHAPE_NORMAL, calibration->populations[0].mean,
                                             calibration->populations[0].sd };
  cohort->positions = g_new0 (double, answers->n_persons + answers->n_items);
  for (gsize j = 0; j < answers->n_items; j++)
    cohort->positions[answers->n_persons + j] = calibration->bank->items[j].b;
  scale = tailor_rasch_scale_new_for_cohort (cohort);
  tailor_rasch_scale_score (scale, answers, cohort->positions, context);

  return cohort;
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
  g_autofree double *difficulties = g_new (double, n_items);
  g_autoptr (TailorRaschScale) scale = NULL;

  for (gsize j = 0; j < n_items; j++)
    difficulties[j] = whole->positions[whole->answers->n_persons + items[j]];
  scale = rasch_scale_new (difficulties, n_items, &whole->population);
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
      const gsize asked_right = tailor_answers_count_right (sample, i);
      const gsize asked_wrong = tailor_answers_count_wrong (sample, i);
      const gsize right = tailor_answers_count_right (whole->answers, persons[i]) - asked_right;
      const gsize wrong = tailor_answers_count_wrong (whole->answers, persons[i]) - asked_wrong;

      if (asked_right + asked_wrong == 0)
        scores[i] = NAN;
      else if (whole->positions == NULL)
        scores[i] = tailor_ratio (right, right + wrong);
    }

  return scores;
}
