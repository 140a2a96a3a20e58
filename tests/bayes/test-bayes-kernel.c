/* The kernels of each instruction set, against plain integrals in double precision. */

#include "tailor-testing.h"
#include "tailoring/bayes/tailor-learner.h"

#define N_ITEMS 300
#define N_PERSONS 12

typedef struct
{
  TailorCohort *cohort;
  TailorLearner *learner;
  TailorBayesTables *tables;
  TailorIsa isa;
} Fixture;

/* The tables hold the true items, and person i has answered the first 2 i² of them. */
static void
set_up (Fixture *self, gconstpointer isa)
{
  self->isa = GPOINTER_TO_INT (isa);
  self->cohort = tailor_test_simulate ("model=3pl persons=12 items=300 guessing=0.1", 1);
  self->learner = tailor_learner_new (N_PERSONS, N_ITEMS);
  self->tables = tailor_learner_get_tables (self->learner);
  for (gsize j = 0; j < N_ITEMS; j++)
    {
      TailorItem *item = &self->cohort->bank->items[j];

      item->d = 1 - TAILOR_BAYES_LAPSE;
      self->tables->appeal[j] = 1;
      TAILOR_KERNEL_SELECT (tailor_bayes_tabulate, self->isa)
      (self->tables, j, &(TailorBayesItem){ { item->a, -item->a * item->b, item->c } });
      for (gsize i = 0; i < N_PERSONS; i++)
        if (j >= 2 * i * i)
          tailor_answers_set (self->cohort->answers, i, j, TAILOR_MISSING);
    }
}

static void
tear_down (Fixture *self, gconstpointer isa)
{
  tailor_learner_free (self->learner);
  tailor_cohort_unref (self->cohort);
}

/* The integral of θ to the @power, times the prior and the likelihood of @person. */
static double
integrate (const TailorCohort *cohort, gsize person, guint power)
{
  double sum = 0;

  for (int k = -125; k <= 125; k++)
    {
      const double theta = k * 0.04;
      double weight = exp (-theta * theta / 2) * pow (theta, power);

      for (gsize j = 0; j < 2 * person * person; j++)
        {
          const double pass = tailor_item_probability (&cohort->bank->items[j], theta, NULL);

          weight *=
              tailor_answers_get (cohort->answers, person, j) == TAILOR_RIGHT ? pass : 1 - pass;
        }
      sum += weight;
    }

  return sum;
}

static void
score (const Fixture *self,
       gsize person,
       TailorBayesPosterior *posterior,
       TailorBayesEvidence *evidence)
{
  TAILOR_KERNEL_SELECT (tailor_bayes_score, self->isa)
  (self->tables, self->tables->log_prior, self->cohort->answers, person, posterior, evidence);
}

/* The longest tests give posteriors narrower than the grid. */
static void
test_posterior (Fixture *self, gconstpointer isa)
{
  for (gsize i = 0; i < N_PERSONS; i++)
    {
      const double total = integrate (self->cohort, i, 0);
      const double mean = integrate (self->cohort, i, 1) / total;
      const double sd = sqrt (integrate (self->cohort, i, 2) / total - mean * mean);
      TailorBayesPosterior posterior;

      score (self, i, &posterior, NULL);
      g_assert_cmpuint (posterior.n_answers, ==, 2 * i * i);
      g_assert_cmpfloat_with_epsilon (posterior.mean, mean, 0.1 * sd);
      g_assert_cmpfloat_with_epsilon (sqrtf (posterior.variance), sd, 0.05 * sd);
    }
}

/* The derivative of the marginal log-likelihood of @person by *@parameter. */
static double
differentiate (const TailorCohort *cohort, gsize person, double *parameter)
{
  const double before = integrate (cohort, person, 0);
  double after;

  *parameter += 1e-6;
  after = integrate (cohort, person, 0);
  *parameter -= 1e-6;

  return log (after / before) / 1e-6;
}

static void
test_gradient (Fixture *self, gconstpointer isa)
{
  TailorBayesEvidence *evidence = tailor_vector_new0 (TailorBayesEvidence, N_ITEMS);
  TailorBayesPosterior posterior;

  score (self, 2, &posterior, evidence);
  for (gsize j = 0; j < 8; j++)
    {
      TailorItem *item = &self->cohort->bank->items[j];
      const float *gradient = evidence[j].gradient;

      g_assert_cmpfloat_with_epsilon (gradient[0] - item->b * gradient[1],
                                      differentiate (self->cohort, 2, &item->a), 1e-3);
      g_assert_cmpfloat_with_epsilon (-item->a * gradient[1],
                                      differentiate (self->cohort, 2, &item->b), 1e-3);
      g_assert_cmpfloat_with_epsilon (gradient[2], differentiate (self->cohort, 2, &item->c), 1e-3);
    }
  g_assert_cmpfloat (evidence[8].gradient[3], ==, 0);
  g_aligned_free (evidence);
}

static double
plain_gain (const Fixture *self, const TailorBayesPosterior *posterior, gsize item)
{
  double pass = 0, target = 0, product = 0;

  for (guint q = 0; q < TAILOR_BAYES_POINTS; q++)
    {
      const double chance = tailor_item_probability (&self->cohort->bank->items[item],
                                                     self->tables->ability[q], NULL);

      pass += posterior->weights[q] * chance;
      target += posterior->weights[q] * (double) self->tables->target[q];
      product += posterior->weights[q] * chance * self->tables->target[q];
    }

  return pow (product - pass * target, 2) / (pass * (1 - pass));
}

static void
test_choice (Fixture *self, gconstpointer isa)
{
  for (gsize i = 0; i < N_PERSONS; i++)
    {
      guint64 askable[(N_ITEMS + 63) / 64] = { 0 };
      TailorBayesPosterior posterior;
      double best = 0;
      gsize chosen;

      score (self, i, &posterior, NULL);
      for (gsize j = i; j < N_ITEMS; j += 1 + 3 * i * i)
        {
          tailor_bits_set (askable, j);
          best = MAX (best, plain_gain (self, &posterior, j));
        }

      chosen = TAILOR_KERNEL_SELECT (tailor_bayes_choose, self->isa) (self->tables, &posterior,
                                                                      askable, 0);
      g_assert_true (tailor_bits_get (askable, chosen));
      g_assert_cmpfloat (plain_gain (self, &posterior, chosen), >, 0.95 * best);
    }
}

int
main (int argc, char **argv)
{
  static const struct
  {
    const char *name;
    void (*func) (Fixture *, gconstpointer);
  } tests[] = { { "posterior", test_posterior },
                { "gradient", test_gradient },
                { "choice", test_choice } };

  g_test_init (&argc, &argv, NULL);
  for (TailorIsa isa = TAILOR_ISA_PORTABLE; isa <= tailor_isa_get (); isa++)
    for (gsize t = 0; t < G_N_ELEMENTS (tests); t++)
      {
        g_autofree char *path =
            g_strdup_printf ("/Tailor/BayesKernel/%s/%s", tailor_isa_get_name (isa), tests[t].name);

        g_test_add (path, Fixture, GINT_TO_POINTER (isa), set_up, tests[t].func, tear_down);
      }

  return g_test_run ();
}
