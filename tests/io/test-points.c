/* Points, ratings and raw choices that are kept on reading. */

#include <math.h>

#include "tailor-io-testing.h"

#define HEADER "id,Q1,Q2,Q3\n"
#define POINTS HEADER "P1,2,0,1\nP2,1,,1\nP3,2,3,0\nP4,0,1,0\nP5,0,2,1\n"
#define RATINGS HEADER "P1,1,2,5\nP2,3,,4\nP3,5,4,3\nP4,2,1,2\nP5,4,3,4\n"
#define FROM_ZERO HEADER "P1,0,1,4\nP2,2,,3\nP3,4,3,2\nP4,1,0,1\nP5,3,2,3\n"
#define KEEP "partial-credit=keep"

static const TailorReadCase cases[] = {
  { "asked", POINTS, NULL, NULL, "--partial-credit keep" },
  { "kept", POINTS, KEEP, POINTS, "2 items are worth more than one, and the test 6" },
  { "long", "id,item,resp\nP1,Q1,2\nP1,Q2,1\nP2,Q1,1\nP3,Q1,0\nP3,Q2,0\nP4,Q1,2\n", KEEP,
    "id,Q1,Q2\nP1,2,1\nP2,1,\nP3,0,0\nP4,2,\n" },
  { "halves", "id,Q1,Q2\nP1,0.50,1.00\nP2,0.00,1.00\nP3,1.00,0.00\n", KEEP,
    "id,Q1,Q2\nP1,1,1\nP2,0,1\nP3,2,0\n", "each step of the marks" },
  { "thirds", "id,Q1\nP1,0.33\nP2,0\nP3,1\nP4,0.67\n", KEEP, "id,Q1\nP1,1\nP2,0\nP3,3\nP4,2\n" },
  { "odd-fractions", "id,Q1\nP1,0.07\nP2,0\nP3,1\nP4,0.93\n", KEEP,
    "id,Q1\nP1,1\nP2,0\nP3,3\nP4,2\n" },
  { "empty-category", "id,Q1,Q2\nP1,2,1\nP2,0,2\nP3,2,0\nP4,2,2\n", KEEP,
    "id,Q1,Q2\nP1,2,1\nP2,0,2\nP3,2,0\nP4,2,2\n", "points that nobody has, in “Q1”." },
  { "ratings-asked", RATINGS, NULL, NULL, "--partial-credit keep" },
  { "ratings", RATINGS, KEEP, FROM_ZERO, "The lowest, 1, earns no points" },
  { "ratings-with-a-code", RATINGS "P6,1,8,2\n", KEEP, NULL, "“8”" },
  { "nobody-at-zero", FROM_ZERO, KEEP, FROM_ZERO },
  { "one-person", HEADER "P1,4,0,2\n", KEEP, HEADER "P1,4,0,2\n" },
  { "stated-lowest", HEADER "P1,4,5,4\n", KEEP " lowest-rating=1", HEADER "P1,3,4,3\n" },
  { "stated-zero", RATINGS, KEEP " lowest-rating=0", RATINGS },
  { "bipolar", HEADER "P1,-2,-1,2\nP2,0,,1\nP3,2,1,0\nP4,-1,-2,-1\nP5,1,0,1\n", KEEP, FROM_ZERO },
  { "two-values", HEADER "P1,2,1,2\nP2,1,,2\nP3,2,2,1\n", KEEP, NULL, "which is right" },
  { "reversed-by-name", RATINGS, KEEP " reverse-items=Q1",
    HEADER "P1,4,1,4\nP2,2,,3\nP3,0,3,2\nP4,3,0,1\nP5,1,2,3\n", "1 item was reversed" },
  { "no-such-item", RATINGS, KEEP " reverse-items=Q9", NULL, "no item “Q9”" },
};

static TailorDataset *
read_text (const char *text, const char *options)
{
  g_autoptr (GBytes) bytes = g_bytes_new (text, strlen (text));
  g_autoptr (TailorSettings) settings = tailor_test_import_settings (options);
  g_autoptr (GError) error = NULL;
  TailorDataset *dataset = tailor_test_import (bytes, settings, &error);

  g_assert_no_error (error);

  return dataset;
}

/* Ratings from 1 to 5 on eight items, of which those in the mask @reversed run the other way. */
static char *
make_ratings (guint reversed)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (3);
  GString *text = g_string_new ("Q1,Q2,Q3,Q4,Q5,Q6,Q7,Q8\n");

  for (gsize i = 0; i < 200; i++)
    {
      const double trait = g_rand_double_range (random, 1, 5);

      for (guint j = 0; j < 8; j++)
        {
          const long drawn = lround (trait + g_rand_double_range (random, -2, 2));
          const long rating = CLAMP (drawn, 1, 5);

          g_string_append_printf (text, "%ld%c", reversed >> j & 1 ? 6 - rating : rating,
                                  j < 7 ? ',' : '\n');
        }
    }

  return g_string_free (text, FALSE);
}

static void
test_reversed (void)
{
  static const guint masks[] = { 0x01, 0x24, 0xaa };
  g_autofree char *straight = make_ratings (0);
  g_autoptr (TailorDataset) truth = read_text (straight, KEEP);

  g_assert_null (truth->answers->reversed);
  for (gsize m = 0; m < G_N_ELEMENTS (masks); m++)
    {
      g_autofree char *text = make_ratings (masks[m]);
      g_autoptr (TailorDataset) found = read_text (text, KEEP);
      g_autoptr (TailorDataset) left =
          read_text (text, KEEP " reverse-items=none accept-reading=true");

      g_assert_cmpmem (found->answers->points, 1600, truth->answers->points, 1600);
      for (guint j = 0; j < 8; j++)
        g_assert_cmpuint (found->answers->reversed[j], ==, masks[m] >> j & 1);
      g_assert_nonnull (tailor_notes_find (found->notes, "reversed"));
      g_assert_null (left->answers->reversed);
    }
}

/* Returns: (transfer full): each cell's label, with a star for a key, and "." for no choice. */
static char *
list_choices (const TailorAnswers *answers)
{
  GString *text = g_string_new (NULL);

  for (gsize i = 0; i < answers->n_persons; i++)
    for (gsize j = 0; j < answers->n_items; j++)
      {
        const TailorItemOptions *options = &answers->choices->items[j];
        const int option = tailor_raw_choices_get (answers->choices, i, j);

        g_string_append_printf (
            text, "%s%s ",
            option != TAILOR_NO_OPTION ? tailor_labels_get (options->labels, option) : ".",
            option != TAILOR_NO_OPTION && options->keys >> option & 1 ? "*" : "");
      }

  return g_string_free (text, FALSE);
}

static void
assert_choices (const TailorAnswers *answers, const char *expected)
{
  g_autoptr (GVariant) stored = g_variant_ref_sink (tailor_answers_to_variant (answers));
  g_autoptr (TailorAnswers) loaded = tailor_answers_new_from_variant (stored, NULL);
  g_autofree char *before = list_choices (answers);
  g_autofree char *after = list_choices (loaded);

  g_assert_cmpstr (before, ==, expected);
  g_assert_cmpstr (after, ==, expected);
}

/* In Q2, the code of NA shares its lower half with that of a choice. Nobody chose the key of Q3. */
static void
test_choices (void)
{
  g_autoptr (TailorDataset) wide = read_text (
      HEADER "KEY,A,B,E\nP1,A,n/a,C\nP2,b,NA,c\nP3,,B,D\nP4,B,A,A\n", "omitted-wrong=true");
  g_autoptr (TailorDataset) rows = read_text (
      "id,item,answer,key\nP1,Q1,A,A\nP1,Q2,C,B\nP2,Q1,D,A\nP2,Q2,B,B\nP3,Q2,A,B\nP1,Q1,B,A\n",
      "repeats=last");
  g_autoptr (TailorAnswers) some = tailor_answers_select (
      wide->answers, (const guint32[]){ 3, 0, 2 }, 3, (const guint32[]){ 1, 0 }, 2);
  g_autoptr (TailorAnswers) fewer =
      tailor_answers_select (some, (const guint32[]){ 2, 1 }, 2, NULL, 0);

  assert_choices (wide->answers, "A* . C B . C . B* D B A A ");
  g_assert_cmpstr (tailor_labels_get (wide->answers->choices->items[2].labels, 3), ==, "E");
  assert_choices (fewer, "B* . . A* ");
  assert_choices (rows->answers, "B C D B* . A ");
}

static void
test_many_choices (void)
{
  g_autoptr (GString) text = g_string_new ("id,Q1\nKEY,w19\n");
  g_autoptr (TailorDataset) dataset = NULL;
  const TailorRawChoices *choices;

  for (guint i = 0; i < 20; i++)
    g_string_append_printf (text, "P%u,w%02u\n", i, i);
  dataset = read_text (text->str, NULL);
  choices = dataset->answers->choices;

  g_assert_cmpuint (tailor_labels_get_length (choices->items->labels), ==, TAILOR_MAX_OPTIONS);
  g_assert_cmpuint (choices->items->keys, ==, 1u << tailor_raw_choices_get (choices, 19, 0));
  g_assert_cmpint (tailor_raw_choices_get (choices, 18, 0), ==, TAILOR_MAX_OPTIONS - 1);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_test_add_read_cases ("/Tailor/Points", cases, G_N_ELEMENTS (cases));
  g_test_add_func ("/Tailor/Points/reversed", test_reversed);
  g_test_add_func ("/Tailor/Points/choices", test_choices);
  g_test_add_func ("/Tailor/Points/many-choices", test_many_choices);

  return g_test_run ();
}
