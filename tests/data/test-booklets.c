#include "data/tailor-booklets.h"
#include "tailor-testing.h"

typedef struct
{
  const char *name;
  const char *booklets; /* For each booklet, a letter for each block of items in it. */
  gsize block_length;
  gsize n_persons;
  double omitted;     /* The share of cells left out at random. */
  double not_reached; /* The share of persons who stop somewhere in their booklet's second half. */
} Design;

#define BALANCED "abd bce cdf deg efa fgb gac"

static const Design designs[] = {
  { "complete", "abcd", 10, 300 },
  { "omissions", "abcd", 10, 300, .25 },
  { "classroom", "abcd", 10, 20, .1 },
  { "speeded", "abcd", 10, 3000, .02, .6 },
  { "chain", "ab bc cd", 10, 300 },
  { "chain-with-omissions", "ab bc cd", 15, 600, .15, .1 },
  { "balanced", BALANCED, 12, 7000, .05, .1 },
  { "balanced-with-omissions", BALANCED, 25, 1400, .15 },
  { "pretest-items", "abcdefghijk abcdefghijl abcdefghijm", 4, 300 },
  { "short-form", "abcd ab", 10, 400, .01 },
  { "small", "ab ac", 8, 16 },
};

/* Person i gets booklet i modulo their number. */
static TailorAnswers *
simulate (const Design *design, GStrv booklets, guint64 seed)
{
  TailorAnswers *answers = tailor_answers_new (design->n_persons, 26 * design->block_length);
  TailorRandom random;

  tailor_random_init (&random, &(TailorSeed){ seed }, TAILOR_PURPOSE_TEST, 0);
  for (gsize i = 0; i < design->n_persons; i++)
    {
      const char *blocks = booklets[i % g_strv_length (booklets)];
      gsize n_reached = strlen (blocks) * design->block_length;

      if (tailor_random_uniform (&random) < design->not_reached)
        n_reached -= 1 + tailor_random_below (&random, n_reached / 2);
      for (gsize k = 0; k < n_reached; k++)
        if (tailor_random_uniform (&random) >= design->omitted)
          tailor_answers_set (answers, i,
                              (blocks[k / design->block_length] - 'a') * design->block_length
                                  + k % design->block_length,
                              TAILOR_RIGHT);
    }

  return answers;
}

static void
test_design (gconstpointer data)
{
  const Design *design = data;
  g_auto (GStrv) booklets = g_strsplit (design->booklets, " ", -1);
  const gsize n_booklets = g_strv_length (booklets);

  for (guint64 seed = 1; seed <= 10; seed++)
    {
      g_autoptr (TailorAnswers) answers = simulate (design, booklets, seed);
      g_autoptr (TailorBooklets) found = tailor_booklets_find (answers);

      g_assert_cmpint (found->kind, ==,
                       n_booklets > 1 ? TAILOR_DESIGN_BOOKLETS : TAILOR_DESIGN_COMPLETE);
      g_assert_cmpuint (found->n_booklets, ==, n_booklets);
      g_assert_cmpuint (found->n_linked_sets, ==, 1);
      for (gsize b = 0; b < n_booklets; b++)
        {
          g_assert_cmpuint (found->booklet_sizes[b].n_items, ==,
                            strlen (booklets[b]) * design->block_length);
          g_assert_cmpfloat_with_epsilon (
              found->booklet_sizes[b].n_persons * n_booklets / (double) design->n_persons, 1, .1);
        }
    }
}

static void
test_scattered (void)
{
  static const char *const settings[] = { "persons=500 items=300 missing-share=0.95",
                                          "persons=2000 items=40 missing-share=0.5",
                                          "persons=3000 items=12 missing-share=0.7" };

  for (gsize s = 0; s < G_N_ELEMENTS (settings); s++)
    {
      g_autoptr (TailorCohort) cohort = tailor_test_simulate (settings[s], 1);
      g_autoptr (TailorBooklets) found = tailor_booklets_find (cohort->answers);

      g_assert_cmpint (found->kind, ==, TAILOR_DESIGN_SCATTERED);
      g_assert_cmpuint (found->n_booklets, ==, 0);
      g_assert_cmpuint (found->booklet_of_person[0], ==, TAILOR_UNPLACED);
    }
}

static void
test_linked_sets (void)
{
  g_autoptr (TailorAnswers) answers =
      tailor_test_answers ("...10. 1..... ...... ..0... 10.... .11... ....1.");
  g_autoptr (TailorBooklets) found = tailor_booklets_find (answers);
  const guint32 persons[] = { 0, 1, TAILOR_UNPLACED, 1, 1, 1, 0 };
  const guint32 items[] = { 1, 1, 1, 0, 0, TAILOR_UNPLACED };

  g_assert_cmpuint (found->n_linked_sets, ==, 2);
  g_assert_cmpmem (found->set_of_person, sizeof persons, persons, sizeof persons);
  g_assert_cmpmem (found->set_of_item, sizeof items, items, sizeof items);
  g_assert_cmpuint (found->set_sizes[1].n_persons, ==, 4);
  g_assert_cmpuint (found->set_sizes[1].n_items, ==, 3);
}

static void
test_real (void)
{
  static const struct
  {
    const char *path;
    gsize n_booklets;
  } files[] = { { "data/real/pisa2012-booklets.csv", 13 }, { "data/real/pisa2006-booklets.csv", 3 },
                { "data/responses/icar16.csv", 1 },        { "data/responses/medical100.csv", 1 },
                { "cases/booklets-easy-hard.csv", 2 },     { "cases/unlinked-forms.csv", 2 },
                { "cases/four-answers-each.csv", 0 } };

  for (gsize f = 0; f < G_N_ELEMENTS (files); f++)
    {
      g_autoptr (TailorDataset) dataset =
          tailor_test_load_shared (files[f].path, TAILOR_DATASET_RESPONSES);
      g_autoptr (TailorBooklets) found = NULL;

      if (dataset == NULL)
        return;
      found = tailor_booklets_find (dataset->answers);
      g_assert_cmpuint (found->n_booklets, ==, files[f].n_booklets);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_init ();
  for (gsize d = 0; d < G_N_ELEMENTS (designs); d++)
    {
      g_autofree char *path = g_strconcat ("/Tailor/Booklets/", designs[d].name, NULL);

      g_test_add_data_func (path, &designs[d], test_design);
    }
  g_test_add_func ("/Tailor/Booklets/scattered", test_scattered);
  g_test_add_func ("/Tailor/Booklets/linked-sets", test_linked_sets);
  g_test_add_func ("/Tailor/Booklets/real", test_real);

  return g_test_run ();
}
