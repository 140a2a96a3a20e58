/* What SPSS, Stata and SAS declare beside their numbers: value labels, variable labels and weights.
 */

#include "io/recognise/tailor-layouts.h"
#include "tailor-io-testing.h"

typedef struct
{
  const char *name;
  const char
      *labels; /* One item's values and their labels: "0=wrong,1=right". Each person has one. */
  const char *options; /* (nullable) */
  const char *outcome; /* The answers, or a part of the question. */
} Case;

static const Case cases[] = {
  { "plain", "0=Incorrect,1=Correct,9=Omitted", NULL, "0 1 . " },
  { "reversed", "0=richtig,1=falsch", NULL, "1 0 " },
  { "negated", "1=gelöst,2=nicht gelöst,8=nicht bearbeitet", NULL, "1 0 . " },
  { "credit", "0=No credit,1=Full credit,6=Not Reached,7=Not Applicable,8=Invalid", NULL,
    "0 1 . . . " },
  { "partial", "0=Incorrect,1=Partially correct,2=Correct", NULL, "labelled “Partially correct”" },
  { "partial-wrong", "0=Incorrect,1=Partially correct,2=Correct", "partial-credit=wrong",
    "0 0 1 " },
  { "partial-right", "0=Incorrect,1=Partially correct,2=Correct", "partial-credit=right",
    "0 1 1 " },
  { "nobody-in-full", "0=Incorrect,1=Partially correct", "partial-credit=wrong", "0 0 " },
  { "two-digit-codes",
    "10=Partially correct response,20=Correct response,21=Correct response,70=Incorrect "
    "response,99=Omitted",
    "partial-credit=wrong", "0 1 1 0 . " },
  { "starred-choice", "1=A,2=B*,3=C,6=Not reached", NULL, "0 1 0 . " },
  { "numbers-again", "0=0 points,1=Score 1", NULL, "0 1 " },
  { "yes-as-one", "0=no,1=yes", NULL, "0 1 " },
  { "yes-as-zero", "0=yes,1=no", NULL, "(--correct 1, --correct 0)" },
  { "unknown-language", "0=oikein,1=väärin", NULL, "labelled “oikein”" },
  { "unknown-language-settled", "0=oikein,1=väärin", "correct=0", "1 0 " },
  { "half-labelled", "0=correct,1=", NULL, "“1” is not a known code" },
  { "further-value", "0=wrong,1=right,2=Do not know", "partial-credit=wrong",
    "“2” is not a known code" },
};

static void
add_row (TailorGrid *grid, const char *cells)
{
  g_auto (GStrv) texts = g_strsplit (cells, ",", -1);

  for (gsize c = 0; texts[c] != NULL; c++)
    tailor_grid_add_string (grid, texts[c]);
  tailor_grid_end_row (grid);
  grid->has_header = TRUE;
}

static void
assert_outcome (const TailorGrid *grid, const char *options, const char *expected)
{
  g_autoptr (TailorSettings) settings = tailor_test_import_settings (options);
  g_autoptr (TailorReading) reading = tailor_reading_new (settings, NULL);
  g_autoptr (TailorFrame) frame = tailor_frame_new (grid, reading, NULL);
  g_autoptr (TailorDataset) dataset = tailor_dataset_new (TAILOR_DATASET_RESPONSES, "test");
  g_autoptr (GError) error = NULL;
  g_autofree char *outcome = NULL;

  g_assert_true (tailor_frame_count (frame, reading, NULL));
  outcome = tailor_wide_read (frame, dataset, reading, &error)
                ? tailor_test_answers_to_cells (dataset->answers)
                : tailor_error_describe (error);
  if (error != NULL ? strstr (outcome, expected) == NULL : !g_str_equal (outcome, expected))
    g_test_fail_printf ("The outcome is: %s", outcome);
}

static void
test_labels (gconstpointer data)
{
  const Case *example = data;
  g_autoptr (TailorGrid) grid = tailor_grid_new ();
  g_auto (GStrv) entries = g_strsplit (example->labels, ",", -1);

  add_row (grid, "id,Q1");
  for (gsize i = 0; entries[i] != NULL; i++)
    {
      g_auto (GStrv) sides = g_strsplit (entries[i], "=", 2);
      g_autofree char *row = g_strdup_printf ("P%zu,%s", i + 1, sides[0]);

      add_row (grid, row);
      tailor_grid_set_value_label (grid, 1, sides[0], sides[1]);
    }
  assert_outcome (grid, example->options, example->outcome);
}

static void
test_variable_label (void)
{
  g_autoptr (TailorGrid) grid = tailor_grid_new ();

  add_row (grid, "v1,v2,v3");
  add_row (grid, "1,0,1");
  add_row (grid, "0,1,1");
  tailor_grid_set_column_label (grid, 0, "Gender of student");
  assert_outcome (grid, NULL, "01 11 ");
}

static void
test_weights (void)
{
  g_autoptr (TailorGrid) grid = tailor_grid_new ();

  add_row (grid, "v1,v2,v3");
  add_row (grid, "1,0,2");
  add_row (grid, "0,1,1");
  grid->weight_column = 2;
  assert_outcome (grid, NULL, "10 10 01 ");

  add_row (grid, "1,1,0.5");
  assert_outcome (grid, NULL, "(--count-column none)");
  assert_outcome (grid, "count-column=none", "10 01 11 ");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/Tailor/ValueLabels/label/", cases[i].name, NULL);

      g_test_add_data_func (path, &cases[i], test_labels);
    }
  g_test_add_func ("/Tailor/ValueLabels/variable-label", test_variable_label);
  g_test_add_func ("/Tailor/ValueLabels/weights", test_weights);

  return g_test_run ();
}
