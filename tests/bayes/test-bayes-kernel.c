/* The kernel of each instruction set, against plain integrals of the item model. */

#include "tailor-testing.h"
#include "tailoring/bayes/tailor-bayes-kernel.h"

#define N_ITEMS 120
#define N_PERSONS 12
#define N_CATEGORIES 4
#define GRID_END 40
#define GRID_STEP 0.12

typedef struct
{
  TailorIsa isa;
  const char *design;
} Case;

typedef struct
{
  TailorBayesInferKernel *infer;
  TailorCohort *cohort;
  guint32 first_category[N_ITEMS + 1];
  TailorTranscript *transcripts;
  TailorBayesModel model;
  TailorBayesEvidence *evidence;
} Fixture;

static TailorBayesCategory
describe_category (const TailorItem *item, guint points)
{
  TailorBayesCategory category = { .span = 1,
                                   .slopes = { item->a, tailor_item_get_slope (item, 1) } };

  if (item->model == TAILOR_ITEM_GRADED)
    {
      category.is_graded = 1;
      category.upper = points > 0 ? -item->a * item->thresholds[points - 1] : TAILOR_BAYES_BEYOND;
      category.lower =
          points < item->n_thresholds ? -item->a * item->thresholds[points] : -TAILOR_BAYES_BEYOND;
    }
  else
    {
      category.upper = -item->a * item->b;
      category.lower = -TAILOR_BAYES_BEYOND;
      category.base = points == 1 ? item->c : 1 - item->c;
      category.span = points == 1 ? item->d - item->c : item->c - item->d;
    }

  return category;
}

/* Person i has answered i² items, or all. They come from every content area. */
static gboolean
is_answered (gsize person, gsize item)
{
  return item * 67 % N_ITEMS < person * person;
}

/* The model holds the true items. */
static void
set_up (Fixture *self, gconstpointer data)
{
  const Case *test = data;
  g_autofree char *design = g_strdup_printf ("%s persons=%d items=%d categories=%d", test->design,
                                             N_PERSONS, N_ITEMS, N_CATEGORIES);

  self->infer = TAILOR_KERNEL_SELECT (tailor_bayes_infer, test->isa);
  self->cohort = tailor_test_simulate (design, 1);
  self->evidence = tailor_vector_new0 (TailorBayesEvidence, N_CATEGORIES * N_ITEMS + 1);
  self->transcripts = g_new0 (TailorTranscript, N_PERSONS);
  self->model = (TailorBayesModel){
    .n_abilities = tailor_bank_get_n_abilities (self->cohort->bank),
    .has_graded = self->cohort->answers->points != NULL,
    .first_category = self->first_category,
    .categories = tailor_vector_new0 (TailorBayesCategory, N_CATEGORIES * N_ITEMS + 1),
  };
  self->model.categories[0].base = 0.5;
  self->first_category[0] = 1;
  for (gsize j = 0; j < N_ITEMS; j++)
    {
      const TailorItem *item = &self->cohort->bank->items[j];

      self->first_category[j + 1] = self->first_category[j] + tailor_item_get_n_categories (item);
      for (guint k = 0; k < tailor_item_get_n_categories (item); k++)
        self->model.categories[self->first_category[j] + k] = describe_category (item, k);
      for (gsize i = 0; i < N_PERSONS; i++)
        if (is_answered (i, j))
          tailor_transcript_add (
              &self->transcripts[i],
              (TailorMark){ j, tailor_answers_get_points (self->cohort->answers, i, j) });
    }
}

static void
tear_down (Fixture *self, gconstpointer data)
{
  g_aligned_free (self->model.categories);
  g_aligned_free (self->evidence);
  tailor_transcripts_free (self->transcripts, N_PERSONS);
  tailor_cohort_unref (self->cohort);
}

static double
get_likelihood (const TailorCohort *cohort, gsize person, const double *abilities)
{
  double likelihood = 1;

  for (gsize j = 0; j < N_ITEMS; j++)
    if (is_answered (person, j))
      {
        const TailorItem *item = &cohort->bank->items[j];
        TailorCategory categories[N_CATEGORIES];

        tailor_item_evaluate (item, tailor_item_project (item, abilities), categories);
        likelihood *= categories[tailor_answers_get_points (cohort->answers, person, j)].chance;
      }

  return likelihood;
}

/* Integrals of the prior times the likelihood: alone, and times each ability and its square. */
typedef struct
{
  double total;
  double first[2];
  double second[2];
} Integrals;

static Integrals
integrate (const Fixture *self, gsize person)
{
  const int further_end = self->model.n_abilities > 1 ? GRID_END / 2 : 0;
  Integrals sums = { 0 };

  for (int p = -GRID_END; p <= GRID_END; p++)
    for (int q = -further_end; q <= further_end; q++)
      {
        const double u[] = { p * GRID_STEP, 2 * q * GRID_STEP };
        const double weight =
            exp (-(u[0] * u[0] + u[1] * u[1]) / 2) * get_likelihood (self->cohort, person, u);

        sums.total += weight;
        for (guint k = 0; k < 2; k++)
          {
            sums.first[k] += weight * u[k];
            sums.second[k] += weight * u[k] * u[k];
          }
      }

  return sums;
}

static void
infer (Fixture *self, const guint32 *persons, gsize n, TailorBayesPosterior *posteriors)
{
  const TailorBayesBatch batch = { self->transcripts, persons, n, 2, .prior_variance = 1 };

  self->infer (&self->model, &batch, posteriors, self->evidence);
}

/* Each posterior has nearly the exact moments, and is the same with or without the others. */
static void
test_posterior (Fixture *self, gconstpointer data)
{
  static const guint32 everyone[N_PERSONS] = { 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11 };
  const guint n = self->model.n_abilities;
  TailorBayesPosterior together[N_PERSONS], alone;

  infer (self, everyone, N_PERSONS, together);
  for (guint32 i = 0; i < N_PERSONS; i++)
    {
      const Integrals sums = integrate (self, i);

      infer (self, &i, 1, &alone);
      for (guint k = 0; k < n; k++)
        {
          const double mean = sums.first[k] / sums.total;
          const double sd = sqrt (sums.second[k] / sums.total - mean * mean);

          g_assert_cmpfloat (alone.mean[k], ==, together[i].mean[k]);
          g_assert_cmpfloat_with_epsilon (alone.mean[k], mean, 0.1 * sd);
          g_assert_cmpfloat_with_epsilon (sqrtf (alone.covariance[k * n + k]), sd, 0.12 * sd);
        }
    }
}

/* The derivative of the marginal log likelihood of @person by *@parameter. */
static double
differentiate (const Fixture *self, gsize person, double *parameter)
{
  const double before = integrate (self, person).total;
  double after;

  *parameter += 1e-6;
  after = integrate (self, person).total;
  *parameter -= 1e-6;

  return log (after / before) / 1e-6;
}

static void
test_gradient (Fixture *self, gconstpointer data)
{
  const guint32 person = 3;
  TailorBayesPosterior posterior;

  infer (self, &person, 1, &posterior);
  for (gsize j = 0; j < N_ITEMS; j++)
    {
      TailorItem *item = &self->cohort->bank->items[j];
      const guint points = tailor_answers_get_points (self->cohort->answers, person, j);
      const TailorBayesEvidence *evidence = &self->evidence[self->first_category[j] + points];
      const float *gradient = evidence->gradient;

      g_assert_cmpfloat (evidence->n_answers, ==, is_answered (person, j));
      if (!is_answered (person, j))
        continue;

      if (item->model == TAILOR_ITEM_LOGISTIC)
        {
          g_assert_cmpfloat_with_epsilon (gradient[0] - item->b * gradient[1],
                                          differentiate (self, person, &item->a), 0.05);
          g_assert_cmpfloat_with_epsilon (-item->a * gradient[1],
                                          differentiate (self, person, &item->b), 0.1);
          g_assert_cmpfloat_with_epsilon (gradient[2], differentiate (self, person, &item->c),
                                          0.1 * MAX (fabsf (gradient[2]), 1));
        }
      else if (points > 0)
        g_assert_cmpfloat_with_epsilon (
            -item->a * gradient[2],
            differentiate (self, person, (double *) &item->thresholds[points - 1]), 0.1);
      if (item->n_further > 0)
        g_assert_cmpfloat_with_epsilon (
            evidence->further[0].gradient,
            differentiate (self, person, (double *) item->further_slopes), 0.05);
    }
}

/* On steep items with guessing, random answers contradict each other. Some sites then have a
 * negative precision, which can leave another site without a proper cavity. */
static void
test_contradictions (Fixture *self, gconstpointer data)
{
  const guint32 person = 0;
  TailorRandom random;

  tailor_random_init (&random, &(TailorSeed){ 1 }, TAILOR_PURPOSE_TEST, 0);
  for (guint trial = 0; trial < 5000; trial++)
    {
      TailorBayesPosterior posterior;

      tailor_transcript_reset (&self->transcripts[person]);
      for (gsize j = tailor_random_below (&random, 12); j < N_ITEMS;
           j += 1 + tailor_random_below (&random, 24))
        tailor_transcript_add (&self->transcripts[person],
                               (TailorMark){ j, tailor_random_below (&random, 2) });
      infer (self, &person, 1, &posterior);
      g_assert_cmpfloat (fabsf (posterior.mean[0]), <, 5);
      g_assert_cmpfloat_with_epsilon (posterior.covariance[0], 2, 2);
    }
}

static void
add_test (TailorIsa isa,
          const char *name,
          const char *design,
          void (*func) (Fixture *, gconstpointer))
{
  static Case cases[32];
  static gsize n_cases;
  g_autofree char *path =
      g_strdup_printf ("/Tailor/BayesKernel/%s/%s", tailor_isa_get_name (isa), name);

  cases[n_cases] = (Case){ isa, design };
  g_test_add (path, Fixture, &cases[n_cases++], set_up, func, tear_down);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (TailorIsa isa = TAILOR_ISA_PORTABLE; isa <= tailor_isa_get (); isa++)
    {
      add_test (isa, "posterior/guessing", "model=4pl guessing=0.1", test_posterior);
      add_test (isa, "posterior/areas", "model=2pl areas=2", test_posterior);
      add_test (isa, "posterior/points", "model=grm partial-share=0.5", test_posterior);
      add_test (isa, "contradictions", "model=4pl guessing=0.15 discrimination=4",
                test_contradictions);
      add_test (isa, "gradient/guessing", "model=4pl guessing=0.1 discrimination=1", test_gradient);
      add_test (isa, "gradient/areas", "model=2pl areas=2 discrimination=1", test_gradient);
      add_test (isa, "gradient/points", "model=grm partial-share=0.5 discrimination=1",
                test_gradient);
    }

  return g_test_run ();
}
