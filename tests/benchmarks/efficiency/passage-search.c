/* How often the search for passages raises a false alarm on tests whose items are independent. It
 * fails where that is in more than one file in twenty. */

#include "core/tailor-statistics.h"
#include "stats/tailor-passages.h"
#include "tailor-testing.h"

#define FIRST_SEED 19840100
#define MAX_RATE 0.05

static const char *const designs[] = {
  "model=2pl persons=50 items=30",
  "model=2pl persons=300 items=12",
  "model=2pl persons=1000 items=80",
  "model=3pl persons=1600 items=36 guessing=0.25",
  "model=3pl persons=4000 items=20 discrimination=2.2 difficulty-sd=1.5",
  "model=2pl persons=4000 items=10 discrimination=2 difficulty-sd=1.3",
  "model=rasch persons=2000 items=80 discrimination=2.5 ability-mean=1.2",
  "model=4pl persons=4000 items=40 ability=skewed difficulty=uniform discrimination-spread=0.5",
  "model=3pl persons=2000 items=40 ability=two-humped discrimination=2",
  "model=2pl persons=2000 items=60 ability=skewed-left missing-share=0.6",
};

/* With the items in order of difficulty, where neighbours are most alike. */
static TailorAnswers *
simulate_sorted (const char *design, guint64 seed)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate (design, seed);
  const gsize n = cohort->bank->n_items;
  g_autofree double *difficulties = g_new (double, n);
  g_autofree guint32 *order = g_new (guint32, n);

  for (gsize j = 0; j < n; j++)
    difficulties[j] = cohort->bank->items[j].b;
  tailor_order (difficulties, n, order);

  return tailor_answers_select (cohort->answers, NULL, 0, order, n);
}

int
main (int argc, char **argv)
{
  const guint64 n_files = argc > 1 ? g_ascii_strtoull (argv[1], NULL, 10) : 200;
  const guint64 first_seed = argc > 2 ? g_ascii_strtoull (argv[2], NULL, 10) : FIRST_SEED;
  gboolean met = TRUE;

  for (gsize d = 0; d < G_N_ELEMENTS (designs); d++)
    {
      TailorMoments alarms = { 0 };

      for (guint64 r = 0; r < n_files; r++)
        {
          g_autoptr (TailorAnswers) answers = simulate_sorted (designs[d], first_seed + r);
          g_autoptr (TailorPassages) passages = tailor_passages_find (answers);

          tailor_moments_add (&alarms, passages->n_passages > 0);
        }
      g_print ("%.3f  %s\n", alarms.mean, designs[d]);
      met &= alarms.mean <= MAX_RATE;
    }

  return !met;
}
