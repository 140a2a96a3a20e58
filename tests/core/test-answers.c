#include "tailor-testing.h"

static void
test_transpose (void)
{
  static const char *const sizes[] = { "persons=1 items=1", "persons=63 items=65",
                                       "persons=64 items=64", "persons=130 items=7",
                                       "persons=5 items=200" };

  for (gsize s = 0; s < G_N_ELEMENTS (sizes); s++)
    {
      g_autofree char *settings = g_strconcat ("model=2pl missing-share=0.3 ", sizes[s], NULL);
      g_autoptr (TailorCohort) cohort = tailor_test_simulate (settings, s);
      const TailorAnswers *answers = cohort->answers;
      g_autoptr (TailorAnswers) turned = tailor_answers_transpose (answers);

      g_assert_cmpuint (tailor_answers_count (turned), ==, tailor_answers_count (answers));
      for (gsize i = 0; i < answers->n_persons; i++)
        for (gsize j = 0; j < answers->n_items; j++)
          g_assert_cmpint (tailor_answers_get (turned, j, i), ==,
                           tailor_answers_get (answers, i, j));
    }
}

static void
test_column_sums (void)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("model=2pl persons=6170 items=75", 1);
  const TailorAnswers *answers = cohort->answers;
  g_autofree double *weights = g_new (double, answers->n_persons);
  double sums[128];

  for (gsize i = 0; i < answers->n_persons; i++)
    weights[i] = (double) (i % 3) / 2;
  tailor_bits_sum_columns (answers->right, answers->n_persons, answers->stride, weights, sums);

  for (gsize j = 0; j < G_N_ELEMENTS (sums); j++)
    {
      double expected = 0;

      for (gsize i = 0; i < answers->n_persons; i++)
        expected += weights[i] * tailor_bits_get (tailor_answers_right_row (answers, i), j);
      g_assert_cmpfloat (sums[j], ==, expected);
    }
}

static void
test_select (void)
{
  g_autoptr (TailorAnswers) answers = tailor_test_answers ("10. 011 .00");
  g_autoptr (TailorAnswers) expected = tailor_test_answers ("0. .1 0.");
  g_autoptr (TailorAnswers) chosen = tailor_answers_select (answers, (const guint32[]){ 2, 0, 2 },
                                                            3, (const guint32[]){ 2, 0 }, 2);

  tailor_test_assert_same_answers (chosen, expected);
  g_assert_cmpstr (tailor_labels_get (chosen->person_labels, 2), ==, "P3");
  g_assert_cmpstr (tailor_labels_get (chosen->item_labels, 1), ==, "I1");
}

static void
test_select_across_words (void)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("model=2pl persons=9 items=200", 1);
  g_autoptr (TailorAnswers) chosen = NULL;
  guint32 kept[200];
  gsize n = 0;

  for (guint32 j = 0; j < G_N_ELEMENTS (kept); j++)
    if (j != 70 && j != 127 && j != 190)
      kept[n++] = j;

  chosen = tailor_answers_select (cohort->answers, NULL, 0, kept, n);
  for (gsize i = 0; i < chosen->n_persons; i++)
    for (gsize j = 0; j < n; j++)
      g_assert_cmpint (tailor_answers_get (chosen, i, j), ==,
                       tailor_answers_get (cohort->answers, i, kept[j]));
}

static void
test_numbered_labels (void)
{
  g_autoptr (TailorLabels) labels = tailor_labels_new_numbered ("P", 1200);

  for (gsize i = 0; i < 1200; i++)
    {
      g_autofree char *expected = g_strdup_printf ("P%zu", i + 1);

      g_assert_cmpstr (tailor_labels_get (labels, i), ==, expected);
    }
}

static void
test_stored (void)
{
  g_autoptr (TailorAnswers) answers = tailor_test_answers ("10. 011");
  g_autoptr (GVariant) stored = g_variant_ref_sink (tailor_answers_to_variant (answers));
  g_autoptr (TailorAnswers) loaded = tailor_answers_new_from_variant (stored, NULL);
  g_autoptr (GVariant) contradictory = NULL;
  g_autoptr (GError) error = NULL;

  tailor_test_assert_same_answers (loaded, answers);
  g_assert_cmpstr (tailor_labels_get (loaded->item_labels, 2), ==, "I3");

  answers->wrong[0] = answers->right[0];
  contradictory = g_variant_ref_sink (tailor_answers_to_variant (answers));
  g_assert_null (tailor_answers_new_from_variant (contradictory, &error));
  g_assert_error (error, TAILOR_ERROR, TAILOR_ERROR_INPUT);
}

static void
test_limits (void)
{
  g_assert_true (tailor_answers_check_size (1000000, 200, NULL));
  g_assert_true (tailor_answers_check_size (40000, 5000, NULL));
  g_assert_false (tailor_answers_check_size (1000001, 1, NULL));
  g_assert_false (tailor_answers_check_size (1, 65001, NULL));
  g_assert_false (tailor_answers_check_size (1000000, 201, NULL));
}

/* Points, variables and attributes follow their persons and items into a subset and a project. */
static void
test_select_and_store_everything (void)
{
  g_autoptr (TailorAnswers) answers = tailor_test_answers ("10. 011");
  g_autoptr (TailorLabels) schools = tailor_labels_new_numbered ("School ", 2);
  g_autoptr (TailorLabels) areas = tailor_labels_new_numbered ("Area ", 3);
  g_autoptr (TailorAnswers) subset = NULL;
  g_autoptr (TailorAnswers) loaded = NULL;
  g_autoptr (GVariant) stored = NULL;

  answers->person_variables = tailor_attributes_new (2);
  tailor_attributes_add (answers->person_variables, "school", schools);
  answers->item_attributes = tailor_attributes_new (3);
  tailor_attributes_add (answers->item_attributes, "area", areas);
  tailor_answers_set_full_points (answers, (const guint8[]){ 1, 3, 2 });
  tailor_answers_set_points (answers, 0, 1, 2);

  subset =
      tailor_answers_select (answers, (const guint32[]){ 1, 0 }, 2, (const guint32[]){ 2, 1 }, 2);
  stored = g_variant_ref_sink (tailor_answers_to_variant (subset));
  loaded = tailor_answers_new_from_variant (stored, NULL);

  g_assert_cmpmem (loaded->full_points, 2, ((const guint8[]){ 2, 3 }), 2);
  g_assert_cmpmem (loaded->points, 4, ((const guint8[]){ 2, 3, 0, 2 }), 4);
  g_assert_cmpint (tailor_answers_get (loaded, 1, 0), ==, TAILOR_MISSING);
  g_assert_cmpint (tailor_answers_get (loaded, 1, 1), ==, TAILOR_WRONG);
  g_assert_cmpstr (
      tailor_labels_get (tailor_attributes_find (loaded->person_variables, "school"), 0), ==,
      "School 2");
  g_assert_cmpstr (tailor_labels_get (tailor_attributes_find (loaded->item_attributes, "area"), 0),
                   ==, "Area 3");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/Tailor/Answers/transpose", test_transpose);
  g_test_add_func ("/Tailor/Answers/column-sums", test_column_sums);
  g_test_add_func ("/Tailor/Answers/select", test_select);
  g_test_add_func ("/Tailor/Answers/select-across-words", test_select_across_words);
  g_test_add_func ("/Tailor/Answers/numbered-labels", test_numbered_labels);
  g_test_add_func ("/Tailor/Answers/stored", test_stored);
  g_test_add_func ("/Tailor/Answers/limits", test_limits);
  g_test_add_func ("/Tailor/Answers/select-and-store-everything", test_select_and_store_everything);

  return g_test_run ();
}
