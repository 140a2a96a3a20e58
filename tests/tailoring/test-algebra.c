#include "tailor-plain-algebra.h"
#include "tailor-testing.h"
#include "tailoring/tailor/tailor-algebra.h"

/* They straddle the lanes, the chunks, the words, the unrolled loops, the partial counts, and the
 * size at which all pairs give way to patterns and to updates. */
static const gsize sizes[][2] = {
  { 1, 1 },  { 3, 4 },   { 5, 33 },  { 15, 31 },  { 16, 32 },  { 17, 64 }, { 33, 65 }, { 64, 97 },
  { 65, 9 }, { 9, 129 }, { 193, 3 }, { 200, 40 }, { 513, 17 }, { 7, 490 }, { 3, 700 },
};
static const double criteria[] = { 1, 0, 0.5, 1.5, 2 };

static TailorCohort *
simulate (gsize n_persons, gsize n_items, double missing, guint64 seed)
{
  const TailorSimulation simulation = { TAILOR_MODEL_2PL,  n_persons,   n_items,
                                        { .sd = 1 },       { .sd = 1 }, .slope = 1.5,
                                        .missing = missing };

  return tailor_cohort_simulate (&simulation, &(TailorSeed){ seed }, NULL);
}

static void
assert_algebra (const TailorAlgebra *algebra, const TailorPlainPass *plain)
{
  g_autoptr (TailorAnswers) relations = tailor_answers_new (algebra->n_persons, algebra->n_items);

  tailor_algebra_store_relations (algebra, relations);
  tailor_test_assert_same_answers (relations, plain->relations);
  g_assert_cmpuint (algebra->n_filled, ==, tailor_answers_count (relations));
  g_assert_cmpmem (algebra->person_scores, algebra->n_persons * sizeof (int), plain->person_scores,
                   algebra->n_persons * sizeof (int));
  g_assert_cmpmem (algebra->item_scores, algebra->n_items * sizeof (int), plain->item_scores,
                   algebra->n_items * sizeof (int));
}

static void
assert_counts (const TailorAnswers *answers, TailorPassRule rule, const TailorPlainPass *plain)
{
  const gsize p = answers->n_persons, n = answers->n_items;
  g_autoptr (TailorPass) pass = tailor_pass_new (answers, rule, NULL, NULL);
  g_autofree guint32 *wins = g_new (guint32, MAX (p, n));
  g_autofree guint32 *losses = g_new (guint32, MAX (p, n));

  for (gsize j = 0; j < n; j++)
    {
      tailor_pass_get_item_counts (pass, j, wins);
      g_assert_cmpmem (wins, n * sizeof (int), plain->item_counts + j * n, n * sizeof (int));
    }
  for (gsize i = 0; i < p; i++)
    {
      tailor_pass_get_person_counts (pass, i, wins, losses);
      g_assert_cmpmem (wins, p * sizeof (int), plain->person_counts + i * p, p * sizeof (int));
      g_assert_cmpint (losses[p - 1], ==, plain->person_counts[(p - 1) * p + i]);
      tailor_pass_get_evidence (pass, i, wins, losses);
      g_assert_cmpmem (wins, n * sizeof (int), plain->wins + i * n, n * sizeof (int));
      g_assert_cmpmem (losses, n * sizeof (int), plain->losses + i * n, n * sizeof (int));
    }
}

/* Among many persons with long rows, full ones are compared in slabs and sparse ones by lists. */
static void
test_long_rows (void)
{
  static const double missing[] = { 0.2, 0.985 };

  for (gsize c = 0; c < G_N_ELEMENTS (missing); c++)
    {
      const TailorPassRule rule = { criteria[2 * c], TAILOR_ROUTE_ITEMS };
      g_autoptr (TailorCohort) cohort = simulate (c == 0 ? 201 : 530, 270, missing[c], c);
      g_autoptr (TailorPlainPass) plain = tailor_plain_pass_new (cohort->answers, rule);

      for (TailorIsa isa = 0; isa <= tailor_isa_get (); isa++)
        {
          g_autoptr (TailorAlgebra) algebra =
              tailor_algebra_new (cohort->answers->n_persons, 270, rule, isa, 1);

          tailor_algebra_load (algebra, cohort->answers);
          tailor_algebra_update (algebra, TRUE, NULL);
          assert_algebra (algebra, plain);
        }
    }
}

static void
test_one_pass (void)
{
  for (gsize c = 0; c < 2 * G_N_ELEMENTS (sizes); c++)
    {
      const TailorPassRule rule = { criteria[c % G_N_ELEMENTS (criteria)], c % 2 };
      g_autoptr (TailorCohort) cohort =
          simulate (sizes[c / 2][0], sizes[c / 2][1], c % 3 == 1 ? 0.1 : 0.7, c);
      g_autoptr (TailorPlainPass) plain = tailor_plain_pass_new (cohort->answers, rule);

      assert_counts (cohort->answers, rule, plain);
      for (TailorIsa isa = 0; isa <= tailor_isa_get (); isa++)
        {
          g_autoptr (TailorAlgebra) algebra =
              tailor_algebra_new (sizes[c / 2][0], sizes[c / 2][1], rule, isa, 1);

          tailor_algebra_load (algebra, cohort->answers);
          tailor_algebra_update (algebra, TRUE, NULL);
          assert_algebra (algebra, plain);
        }
    }
}

/* Ever fewer persons answer, so that later rounds leave most blocks untouched. */
static void
check_rounds (gsize n_persons, gsize n_items, TailorPassRule rule, guint n_rounds)
{
  g_autoptr (TailorContext) context = tailor_context_new (3, NULL);
  g_autoptr (TailorCohort) cohort = simulate (n_persons, n_items, 0, n_persons);
  g_autoptr (TailorAnswers) seen = tailor_answers_new (n_persons, n_items);
  g_autoptr (GPtrArray) algebras =
      g_ptr_array_new_with_free_func ((GDestroyNotify) tailor_algebra_free);
  TailorRandom random;

  tailor_random_init (&random, &(TailorSeed){ n_items }, TAILOR_PURPOSE_TEST, 0);
  for (TailorIsa isa = 0; isa <= tailor_isa_get (); isa++)
    {
      g_ptr_array_add (algebras, tailor_algebra_new (n_persons, n_items, rule, isa, 3));
      tailor_algebra_reset (algebras->pdata[isa]);
    }

  for (guint round = 0; round < n_rounds; round++)
    {
      g_autoptr (TailorPlainPass) plain = NULL;

      for (gsize i = 0; i < n_persons; i++)
        {
          const gsize j = tailor_random_below (&random, n_items);

          if (tailor_answers_get (seen, i, j) != TAILOR_MISSING
              || (2 * round > n_rounds && tailor_random_below (&random, 3 * round) > 0))
            continue;
          tailor_answers_set (seen, i, j, tailor_answers_get (cohort->answers, i, j));
          for (guint a = 0; a < algebras->len; a++)
            tailor_algebra_add (algebras->pdata[a], i, j, tailor_answers_get (seen, i, j));
        }
      plain = tailor_plain_pass_new (seen, rule);
      for (guint a = 0; a < algebras->len; a++)
        {
          tailor_algebra_update (algebras->pdata[a], TRUE, context);
          assert_algebra (algebras->pdata[a], plain);
        }
    }
}

static void
test_round_by_round (void)
{
  for (gsize c = 0; c < G_N_ELEMENTS (sizes) - 2; c++)
    check_rounds (sizes[c][0], sizes[c][1],
                  (TailorPassRule){ criteria[c % G_N_ELEMENTS (criteria)], c % 3 == 2 && c < 10 },
                  10);
  check_rounds (40, 121, (TailorPassRule){ 1 }, 40);
  check_rounds (260, 140, (TailorPassRule){ 1 }, 12);
  check_rounds (20, 530, (TailorPassRule){ 1 }, 8);
  check_rounds (1300, 2, (TailorPassRule){ 1 }, 3);
  check_rounds (300, 12, (TailorPassRule){ 0 }, 16);
}

/* Figures 2 to 4 of the paper. */
static void
test_worked_example (void)
{
  static const guint32 item_counts[4][4] = {
    { 0, 1, 1, 3 }, { 0, 0, 1, 2 }, { 0, 0, 0, 1 }, { 0 }
  };
  static const guint32 person_counts[5][5] = {
    { 0, 1, 2, 3, 1 }, { 0, 0, 1, 1, 1 }, { 0, 0, 0, 1, 2 }, { 0, 0, 0, 0, 1 }, { 0 }
  };
  static const guint32 wins[5][4] = {
    { 0, 1, 1, 3 }, { 0, 0, 1, 2 }, { 0, 0, 0, 1 }, { 0 }, { 0 }
  };
  static const guint32 losses[5][4] = {
    { 0 }, { 0 }, { 1, 0, 0, 0 }, { 2, 1, 0, 0 }, { 2, 2, 1, 0 }
  };
  g_autoptr (TailorAnswers) answers = tailor_test_answers ("111. 01.1 0011 0001 ..00");
  g_autoptr (TailorAnswers) staircase = tailor_test_answers ("1111 0111 0011 0001 0000");
  g_autoptr (TailorPass) pass =
      tailor_pass_new (answers, (TailorPassRule){ 1, TAILOR_ROUTE_SUPERMATRIX }, NULL, NULL);
  g_autoptr (TailorPass) by_items =
      tailor_pass_new (answers, (TailorPassRule){ 1, TAILOR_ROUTE_ITEMS }, NULL, NULL);
  guint32 row[5], other[5];

  for (gsize j = 0; j < 4; j++)
    {
      tailor_pass_get_item_counts (pass, j, row);
      g_assert_cmpmem (row, sizeof item_counts[j], item_counts[j], sizeof item_counts[j]);
    }
  for (gsize i = 0; i < 5; i++)
    {
      tailor_pass_get_person_counts (pass, i, row, NULL);
      g_assert_cmpmem (row, sizeof row, person_counts[i], sizeof row);
      tailor_pass_get_evidence (pass, i, row, other);
      g_assert_cmpmem (row, sizeof wins[i], wins[i], sizeof wins[i]);
      g_assert_cmpmem (other, sizeof losses[i], losses[i], sizeof losses[i]);
    }
  tailor_test_assert_same_answers (tailor_pass_get_relations (pass), staircase);
  tailor_test_assert_same_answers (tailor_pass_get_relations (by_items), staircase);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/Tailor/Algebra/worked-example", test_worked_example);
  g_test_add_func ("/Tailor/Algebra/one-pass", test_one_pass);
  g_test_add_func ("/Tailor/Algebra/long-rows", test_long_rows);
  g_test_add_func ("/Tailor/Algebra/round-by-round", test_round_by_round);

  return g_test_run ();
}
