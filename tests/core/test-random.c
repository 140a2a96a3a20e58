#include "tailor-testing.h"

static guint32
first_bits (TailorSeed seed, TailorPurpose purpose, guint64 position)
{
  TailorRandom random;

  tailor_random_init (&random, &seed, purpose, position);

  return tailor_random_bits (&random);
}

/* The last word of Philox4x64-10's published answer for a zero key and counter. Stored seeds keep
 * their meaning only while this holds. */
static void
test_known_answer (void)
{
  g_assert_cmphex (first_bits ((TailorSeed){ 0 }, 0, 0), ==, 0x7e68b68a);
}

static void
test_every_key_counts (void)
{
  const guint32 draws[] = {
    first_bits ((TailorSeed){ 0 }, 0, 0),    first_bits ((TailorSeed){ 1 }, 0, 0),
    first_bits ((TailorSeed){ 0, 1 }, 0, 0), first_bits ((TailorSeed){ 0, 0, 1 }, 0, 0),
    first_bits ((TailorSeed){ 0 }, 1, 0),    first_bits ((TailorSeed){ 0 }, 0, 1),
  };

  for (gsize a = 0; a < G_N_ELEMENTS (draws); a++)
    for (gsize b = 0; b < a; b++)
      g_assert_cmpuint (draws[a], !=, draws[b]);
}

static void
test_sample_is_even (void)
{
  guint counts[3][5] = { { 0 } };
  TailorRandom random;

  tailor_random_init (&random, &(TailorSeed){ 7 }, TAILOR_PURPOSE_TEST, 0);
  for (guint draw = 0; draw < 10000; draw++)
    {
      guint32 indices[5];

      tailor_random_sample (&random, indices, 5, 3);
      for (gsize place = 0; place < 3; place++)
        counts[place][indices[place]]++;
    }

  /* Four standard errors. */
  for (gsize place = 0; place < 3; place++)
    for (gsize index = 0; index < 5; index++)
      g_assert_cmpfloat_with_epsilon (counts[place][index], 2000.0, 160);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/Tailor/Random/known-answer", test_known_answer);
  g_test_add_func ("/Tailor/Random/every-key-counts", test_every_key_counts);
  g_test_add_func ("/Tailor/Random/sample-is-even", test_sample_is_even);

  return g_test_run ();
}
