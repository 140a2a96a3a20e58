/* An offered remedy works: for each file that gets a question, every offer is taken in turn, and
 * must give the answers that it promises. Sound files get no question. */

#include <math.h>

#include "tailor-io-testing.h"

#define MAX_OUTCOMES 5
#define HEADER "id,Q1,Q2\n"
#define TWICE(rows) rows rows
#define FOUR_TIMES(rows) TWICE (TWICE (rows))

typedef struct
{
  const char *offer; /* "setting=value", or the setting alone. */
  const char *input; /* (nullable): what the user supplies where the offer has no value. */
  const char *cells; /* The answers, with a space after each person and "." for missing. */
} Outcome;

typedef struct
{
  const char *name;
  const char *text;
  const char *options; /* (nullable) */
  const char *cause;   /* A part of the question. */
  Outcome outcomes[MAX_OUTCOMES];
} Case;

static const Case cases[] = {
  { "stray-codes",
    "Q1,Q2,Q3\n1,0,2\n8,1,1\n0,7,2\n1,1,0\n9,0,2\n",
    "partial-credit=wrong",
    "“8” lies apart",
    { { "missing-codes=7,8", NULL, "101 .10 0.1 110 .01 " },
      { "incorrect=7,8", NULL, "101 010 001 110 .01 " } } },
  { "rare-two",
    "Q1,Q2,Q3\n" FOUR_TIMES ("1,2,0\n0,0,1\n") "2,2,1\n",
    NULL,
    "“2” lies apart",
    { { "missing-codes=Q1=2", NULL, FOUR_TIMES ("110 001 ") ".11 " },
      { "incorrect=Q1=2", NULL, FOUR_TIMES ("110 001 ") "011 " },
      { "full-marks=Q1=2", NULL, NULL } } },
  { "common-code",
    "Q1,Q2\n" FOUR_TIMES ("1,0\n5,1\n0,5\n1,1\n"),
    "partial-credit=wrong",
    "“5” lies apart",
    { { "missing-codes=5", NULL, FOUR_TIMES ("10 .1 0. 11 ") },
      { "incorrect=5", NULL, FOUR_TIMES ("10 01 00 11 ") },
      { "full-marks=Q1=5,Q2=5", NULL, FOUR_TIMES ("00 10 01 00 ") } } },
  { "unusual-marks",
    "Q1,Q2\n1,8\n0,0\n1,8\n",
    NULL,
    "“8”",
    { { "missing-codes=8", NULL, "1. 00 1. " },
      { "incorrect=8", NULL, "10 00 10 " },
      { "full-marks=Q2=8", NULL, "11 00 11 " } } },
  { "second-code",
    "Q1,Q2\n1,x\n0,y\n1,1\n0,0\n1,0\n",
    "missing-codes=x",
    "“y” is not a known code",
    { { "missing-codes=x,y", NULL, "1. 0. 11 00 10 " },
      { "incorrect=y", NULL, "1. 00 11 00 10 " } } },
  { "partial",
    "Q1,Q2\n2,1\n1,0\n0,1\n2,0\n",
    NULL,
    "“1” is partial credit, as the item’s full marks are 2",
    { { "partial-credit=keep", NULL, "21 10 01 20 " },
      { "partial-credit=wrong", NULL, "11 00 01 10 " },
      { "partial-credit=right", NULL, "11 10 01 10 " } } },
  { "two-codes",
    "Q1,Q2\n2,1\n1,1\n2,2\n",
    NULL,
    "“1” and “2”",
    { { "correct=2", NULL, "10 00 11 " },
      { "correct=1", NULL, "01 11 00 " },
      { "key", "2,1", "11 01 10 " } } },
  { "choices-beside-scores",
    "Q1,Q2\n" FOUR_TIMES ("1,2\n0,1\n0,3\n"),
    "partial-credit=wrong",
    "“Q2” seem to hold raw choices",
    { { "key", "Q2\n2", FOUR_TIMES ("11 00 00 ") },
      { "full-marks=Q2=3", NULL, FOUR_TIMES ("10 00 01 ") } } },
  { "words-beside-scores",
    "Q1,Q2,Q3\n1,0,yes\n0,1,no\n1,1,no\n",
    NULL,
    "“no” and “yes”",
    { { "correct=Q3=yes", NULL, "101 010 110 " },
      { "correct=Q3=no", NULL, "100 011 111 " },
      { "key", "Q3\nyes", "101 010 110 " } } },
  { "questionnaire",
    "A1,A2,A3,S1,S2,S3,S4,S5,S6,S7\n1,0,1,2,3,4,2,3,4,2\n0,1,0,3,4,2,3,4,2,4\n",
    NULL,
    "need a key",
    { { "key", "2,3,4,3,4,2,2", "1110001 0001110 " },
      { "partial-credit=keep", NULL, "1231231 2312313 " },
      { "correct", "4", "0010010 0100101 " },
      { "full-marks", "4", NULL },
      { "item-columns=A*", NULL, "101 010 " } } },
  { "two-scorings",
    "solved.a,solved.b,credits.a,credits.b\n" TWICE (FOUR_TIMES ("1,0,2,1\n0,1,0,2\n")),
    "partial-credit=right",
    "several columns",
    { { "item-columns=solved.*", NULL, TWICE (FOUR_TIMES ("10 01 ")) },
      { "item-columns=credits.*", NULL, TWICE (FOUR_TIMES ("11 01 ")) } } },
  { "versions",
    "id,Version,Stu1,Key1,Points1,Stu2,Key2,Points2\nP1,A,B,B,1,C,D,0\nP2,B,D,D,1,B,B,1\nP3,A,A,B,"
    "0,D,D,1\nP4,B,A,D,0,A,B,0\n",
    NULL,
    "different keys",
    { { "keep-rows=Version=A", NULL, "10 01 " }, { "keep-rows=Version=B", NULL, "11 00 " } } },
  { "one-key-for-two-forms",
    "id,form,Q1,Q2\nKEY,,A,B\n" TWICE (FOUR_TIMES ("p,X,A,B\nq,Y,B,A\n")),
    NULL,
    "several versions",
    { { "keep-rows=form=X", NULL, TWICE (FOUR_TIMES ("11 ")) },
      { "accept-reading", "true", TWICE (FOUR_TIMES ("11 00 ")) } } },
  { "other-key",
    "Q1,Q2,Q3,Q4\n" TWICE (FOUR_TIMES ("A,B,C,D\n")) "B,C,D,A\n",
    "key=B,C,D,A",
    "The key “key-",
    { { "key", "A,B,C,D", TWICE (FOUR_TIMES ("1111 ")) "0000 " },
      { "accept-reading", "true", TWICE (FOUR_TIMES ("0000 ")) "1111 " } } },
  { "short-key",
    "Q1,Q2\nA,B\nB,C\nB,A\n",
    "key=Q1\nA",
    "The key “key-",
    { { "key", "A,C", "10 01 00 " }, { "exclude-items=Q2", NULL, "1 0 0 " } } },
  { "counts",
    "Q1,Q2,n\n0,0,2\n1,0,1\n1,1,3\n",
    NULL,
    "patterns",
    { { "count-column=n", NULL, "00 00 10 11 11 11 " },
      { "count-column=none", NULL, "00 10 11 " } } },
  { "counted-strings",
    "pattern,count\n000,2\n100,1\n110,3\n",
    NULL,
    "patterns",
    { { "count-column=count", NULL, "000 000 100 110 110 110 " },
      { "count-column=none", NULL, "000 100 110 " } } },
  { "everyone-passes",
    "Q1,Q2\n" FOUR_TIMES (FOUR_TIMES ("1,2\n0,1\n")),
    "partial-credit=right",
    "everyone passes “Q2”",
    { { "partial-credit=wrong", NULL, FOUR_TIMES (FOUR_TIMES ("11 00 ")) },
      { "key", "Q2\n1", FOUR_TIMES (FOUR_TIMES ("10 01 ")) },
      { "accept-reading", "true", FOUR_TIMES (FOUR_TIMES ("11 01 ")) } } },
  { "repeats",
    "id,item,resp\nP1,Q1,1\nP1,Q1,0\n",
    NULL,
    "twice",
    { { "repeats=first", NULL, "1 " }, { "repeats=last", NULL, "0 " } } },
  { "two-value-columns",
    "id,item,resp,score\nP1,Q1,1,0\nP1,Q2,0,1\n",
    NULL,
    "Both",
    { { "value-column=resp", NULL, "10 " }, { "value-column=score", NULL, "01 " } } },
  { "turned",
    "item,P1,P2\nQ1,1,1\nQ2,0,1\n",
    NULL,
    "rows may be items",
    { { "layout=items-in-rows", NULL, "10 11 " }, { "layout=wide", NULL, "11 01 " } } },
  { "short-row",
    HEADER "P1,1,0\nP2,0,1\nP3,1\n",
    NULL,
    "ends after",
    { { "pad-rows", "true", "10 01 1. " } } },
  { "code-page",
    HEADER "Jos\xe9,1,0\n",
    NULL,
    "UTF-8",
    { { "encoding=Windows-1252", NULL, "10 " } } },
};

static TailorDataset *
read_text (const char *text, const TailorSettings *settings, GError **error)
{
  g_autoptr (GBytes) bytes = g_bytes_new (text, strlen (text));

  return tailor_test_import (bytes, settings, error);
}

static void
take_offer (const Case *example, const TailorOffer *offer, const Outcome *outcome)
{
  g_autofree char *named = g_strjoin ("=", offer->setting, offer->value, NULL);
  g_autoptr (TailorSettings) settings = tailor_test_import_settings (example->options);
  g_autoptr (GError) error = NULL;
  g_autoptr (TailorDataset) dataset = NULL;
  g_autofree char *cells = NULL;

  g_assert_cmpstr (named, ==, outcome->offer);
  tailor_settings_put (settings, offer->setting,
                       offer->value != NULL ? offer->value : outcome->input);
  dataset = read_text (example->text, settings, &error);
  /* An offer that makes the cells points leads on to the question of partial credit. */
  if (outcome->cells == NULL)
    {
      g_assert_null (dataset);
      g_assert_cmpstr (tailor_offers_get (tailor_error_get_offers (error), 0)->setting, ==,
                       "partial-credit");
      return;
    }

  g_assert_no_error (error);
  cells = tailor_test_answers_to_cells (dataset->answers);
  g_assert_cmpstr (cells, ==, outcome->cells);
}

static void
test_offers (gconstpointer data)
{
  const Case *example = data;
  g_autoptr (TailorSettings) settings = tailor_test_import_settings (example->options);
  g_autoptr (GError) error = NULL;
  const TailorOffers *offers;
  gsize n = 0;

  g_assert_null (read_text (example->text, settings, &error));
  g_assert_error (error, TAILOR_ERROR, TAILOR_ERROR_AMBIGUOUS);
  g_test_message ("%s", error->message);
  g_assert_nonnull (strstr (error->message, example->cause));
  g_assert_null (strstr (error->message, "(--"));

  offers = tailor_error_get_offers (error);
  while (n < MAX_OUTCOMES && example->outcomes[n].offer != NULL)
    n++;
  g_assert_cmpuint (tailor_offers_get_length (offers), ==, n);
  for (gsize i = 0; i < n; i++)
    take_offer (example, tailor_offers_get (offers, i), &example->outcomes[i]);
}

static const char *const words[] = { "dog", "cat", "house", "tree", "apple", "car", "sun", "boat" };

/* A test of eight named items, each worth @points. The first @n_variables are coin tosses. */
static char *
draw_test (GRand *random, guint n_persons, guint points, guint n_variables)
{
  GString *text = g_string_new ("id");

  for (gsize j = 0; j < G_N_ELEMENTS (words); j++)
    g_string_append_printf (text, ",%s", words[j]);
  for (guint i = 0; i < n_persons; i++)
    {
      const double ability = g_rand_double_range (random, -2, 2);

      g_string_append_printf (text, "\nP%u", i + 1);
      for (gsize j = 0; j < G_N_ELEMENTS (words); j++)
        {
          const double chance = j < n_variables ? 0.5 : 1 / (1 + exp (0.2 * j - 0.7 - ability));
          guint earned = 0;

          for (guint point = 0; point < points; point++)
            earned += g_rand_double (random) < chance;
          g_string_append_printf (text, ",%u", earned);
        }
    }

  return g_string_free (text, FALSE);
}

static void
test_unnamed_variable (gconstpointer data)
{
  const guint n_variables = GPOINTER_TO_UINT (data);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autofree char *text = draw_test (random, 400, 1, n_variables);
  g_autoptr (TailorSettings) settings = tailor_test_import_settings (NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (TailorDataset) dataset = read_text (text, settings, &error);
  const TailorOffer *offer;

  g_assert_error (error, TAILOR_ERROR, TAILOR_ERROR_AMBIGUOUS);
  g_assert_nonnull (strstr (error->message, n_variables == 1 ? "“dog” may be no item"
                                                             : "“dog”, “cat” may be no items"));
  offer = tailor_offers_get (tailor_error_get_offers (error), 0);
  tailor_settings_put (settings, offer->setting, offer->value);
  dataset = read_text (text, settings, NULL);
  g_assert_cmpuint (dataset->answers->n_items, ==, G_N_ELEMENTS (words) - n_variables);
  g_assert_nonnull (tailor_attributes_find (dataset->answers->person_variables, "dog"));
}

/* Coin tosses are read as they stand, but not once a key has made them, in either layout. */
static void
test_unreliable_scoring (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (3);
  g_autofree char *wide = draw_test (random, 300, 1, G_N_ELEMENTS (words));
  g_autoptr (GString) in_rows = g_string_new ("id,item,resp\n");
  g_autoptr (TailorSettings) plain = tailor_test_import_settings (NULL);
  g_autoptr (TailorSettings) keyed = tailor_test_import_settings ("key=1,0,1,0,1,0,1,0");

  for (guint i = 0; i < 300; i++)
    for (gsize j = 0; j < G_N_ELEMENTS (words); j++)
      g_string_append_printf (in_rows, "P%u,%s,%d\n", i, words[j], g_rand_boolean (random));

  for (guint layout = 0; layout < 2; layout++)
    {
      const char *text = layout == 0 ? wide : in_rows->str;
      g_autoptr (GError) error = NULL;
      g_autoptr (TailorDataset) as_it_stands = read_text (text, plain, &error);
      g_autoptr (TailorDataset) accepted = NULL;

      g_assert_no_error (error);
      g_assert_nonnull (as_it_stands);
      tailor_settings_put (keyed, "accept-reading", "true");
      accepted = read_text (text, keyed, &error);
      g_assert_no_error (error);

      tailor_settings_put (keyed, "accept-reading", "false");
      g_assert_null (read_text (text, keyed, &error));
      g_assert_error (error, TAILOR_ERROR, TAILOR_ERROR_AMBIGUOUS);
      g_assert_nonnull (strstr (error->message, "Scored by the key “key-"));
    }
}

static void
test_counts_in_first_column (void)
{
  g_autoptr (GString) text = g_string_new ("wt,Q1,Q2,Q3,Q4\n");
  g_autoptr (GBytes) bytes = NULL;

  for (guint pattern = 0; pattern < 16; pattern++)
    g_string_append_printf (text, "%u,%u,%u,%u,%u\n", 3 + pattern * 7 % 16, pattern >> 3,
                            pattern >> 2 & 1, pattern >> 1 & 1, pattern & 1);
  bytes = g_bytes_new (text->str, text->len);
  tailor_test_read_bytes (bytes, &(TailorReadCase){ .message = "“wt” counting the persons" });
}

static void
test_lone_item (void)
{
  g_autoptr (GString) text = g_string_new ("id,tutored,add,halve,square,root\n");
  g_autoptr (GBytes) bytes = NULL;

  for (guint i = 0; i < 20; i++)
    g_string_append_printf (text, "P%u,%u,%u,%u,%u,%u\n", i, i % 2, 10 + i, 30 + i, 50 + i, 70 + i);
  bytes = g_bytes_new (text->str, text->len);
  tailor_test_read_bytes (
      bytes, &(TailorReadCase){ .message = "only “tutored” holds right and wrong answers" });
}

static void
test_counted_patterns (void)
{
  g_autoptr (GString) text = g_string_new ("a,b,c,d,freq\n");
  g_autoptr (TailorSettings) settings = tailor_test_import_settings (NULL);
  g_autoptr (TailorDataset) dataset = NULL;

  for (guint pattern = 0; pattern < 16; pattern++)
    g_string_append_printf (text, "%u,%u,%u,%u,%u\n", pattern >> 3, pattern >> 2 & 1,
                            pattern >> 1 & 1, pattern & 1, pattern);
  dataset = read_text (text->str, settings, NULL);
  g_assert_cmpuint (dataset->answers->n_persons, ==, 120);
  g_assert_cmpuint (tailor_answers_count_right (dataset->answers, 0), ==, 1);
  g_assert_cmpuint (tailor_answers_count_right (dataset->answers, 105), ==, 4);
}

static void
test_sound_files (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (2);

  for (guint run = 0; run < 300; run++)
    {
      const guint points = 1 + run % 3;
      g_autofree char *text = draw_test (random, g_rand_int_range (random, 20, 200), points, 0);
      g_autoptr (TailorSettings) settings =
          tailor_test_import_settings (points > 1 ? "partial-credit=wrong" : NULL);
      g_autoptr (GError) error = NULL;
      g_autoptr (TailorDataset) dataset = read_text (text, settings, &error);

      g_assert_no_error (error);
      g_assert_cmpuint (dataset->answers->n_items, ==, G_N_ELEMENTS (words));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/Tailor/Remedies/offers/", cases[i].name, NULL);

      g_test_add_data_func (path, &cases[i], test_offers);
    }
  g_test_add_data_func ("/Tailor/Remedies/unnamed-variable", GUINT_TO_POINTER (1),
                        test_unnamed_variable);
  g_test_add_data_func ("/Tailor/Remedies/unnamed-variables", GUINT_TO_POINTER (2),
                        test_unnamed_variable);
  g_test_add_func ("/Tailor/Remedies/unreliable-scoring", test_unreliable_scoring);
  g_test_add_func ("/Tailor/Remedies/counts-in-first-column", test_counts_in_first_column);
  g_test_add_func ("/Tailor/Remedies/lone-item", test_lone_item);
  g_test_add_func ("/Tailor/Remedies/counted-patterns", test_counted_patterns);
  g_test_add_func ("/Tailor/Remedies/sound-files", test_sound_files);

  return g_test_run ();
}
