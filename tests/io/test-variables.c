/* Persons' variables and items' attributes, from the file to tables, exports and projects. */

#include "io/tailor-writers.h"
#include "tailor-io-testing.h"

#define WIDE "id,school,sex,Q1,Q2,Q3\nP1,\"Elm, North\",1,1,0,1\nP2,NA,0,0,,1\nP3,None,1,1,1,0\n"
#define WIDE_CLEAN                                                                                 \
  "id,school,sex,Q1,Q2,Q3\nP1,\"Elm, North\",1,1,0,1\nP2,,0,0,,1\nP3,None,1,1,1,0\n"
#define INFO "item,topic\nQ1,sums\nQ2,angles\nQ3,sums\n"

typedef gboolean (*Writer) (const TailorAnswers *, GOutputStream *, GCancellable *, GError **);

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

static void
assert_written (Writer write, const TailorAnswers *answers, const char *expected)
{
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();

  g_assert_true (write (answers, stream, NULL, NULL));
  g_assert_true (g_output_stream_write_all (stream, "", 1, NULL, NULL, NULL));
  g_assert_cmpstr (g_memory_output_stream_get_data (G_MEMORY_OUTPUT_STREAM (stream)), ==, expected);
}

static void
test_kept (void)
{
  g_autoptr (TailorDataset) dataset = read_text (WIDE, "item-info=" INFO);
  g_autoptr (TailorDataset) fewer =
      tailor_dataset_exclude_items (dataset, (const gboolean[]){ TRUE, FALSE, FALSE });
  g_autoptr (GVariant) stored = g_variant_ref_sink (tailor_dataset_to_variant (fewer));
  g_autoptr (TailorDataset) loaded = tailor_dataset_new_from_variant (stored, NULL);
  g_autoptr (TailorAnswers) subset = tailor_answers_select (
      dataset->answers, (const guint32[]){ 2, 0 }, 2, (const guint32[]){ 1 }, 1);

  assert_written (tailor_answers_write_csv, dataset->answers,
                  "id,Q1,Q2,Q3\nP1,1,0,1\nP2,0,,1\nP3,1,1,0\n");
  assert_written (tailor_answers_write_csv_with_variables, dataset->answers, WIDE_CLEAN);
  assert_written (tailor_answers_write_csv_with_variables, loaded->answers,
                  "id,school,sex,Q2,Q3\nP1,\"Elm, North\",1,0,1\nP2,,0,,1\nP3,None,1,1,0\n");
  assert_written (tailor_answers_write_item_info, loaded->answers,
                  "item,topic\nQ2,angles\nQ3,sums\n");
  assert_written (tailor_answers_write_csv_with_variables, subset,
                  "id,school,sex,Q2\nP3,None,1,1\nP1,\"Elm, North\",1,0\n");
}

/* The codes in its first column are ids too, and it has a person who did not answer. */
static void
test_person_info (void)
{
  g_autoptr (TailorDataset) dataset = read_text ("id,Q1,Q2\n1,1,0\n2,0,0\n3,1,1\n4,1,0\n",
                                                 "person-info=sex,id\n2,3\n1,9\n1,1\n2,2\n");

  assert_written (tailor_answers_write_csv_with_variables, dataset->answers,
                  "id,sex,Q1,Q2\n1,1,1,0\n2,2,0,0\n3,2,1,1\n4,,1,0\n");
  g_assert_nonnull (tailor_notes_find (dataset->notes, "no row for these persons"));
}

static void
test_many_values (void)
{
  g_autoptr (GString) text = g_string_new ("id,weight,Q1\n");
  g_autoptr (TailorDataset) dataset = NULL;

  for (guint i = 0; i < 300; i++)
    g_string_append_printf (text, "P%u,0.%03u,%u\n", i, i, i % 2);
  dataset = read_text (text->str, NULL);
  assert_written (tailor_answers_write_csv_with_variables, dataset->answers, text->str);
}

static void
test_long (void)
{
  g_autoptr (TailorDataset) dataset =
      read_text ("id,item,resp,rt,age,topic\nP1,Q1,1,2.5,9,sums\nP2,Q1,0,1.5,11,sums\nP1,Q2,0,3.5,"
                 "9,angles\nP2,Q2,1,2.5,11,angles\nP2,Q3,1,2.5,11,sums\n",
                 "exclude-items=Q1 item-info=item,page\nQ2,4\nQ3,5\n");

  assert_written (tailor_answers_write_csv_with_variables, dataset->answers,
                  "id,age,Q2,Q3\nP1,9,0,\nP2,11,1,1\n");
  assert_written (tailor_answers_write_item_info, dataset->answers,
                  "item,page,topic\nQ2,4,angles\nQ3,5,sums\n");
}

/* With many ids and times, rows share and copy their texts in every way. Quoted cells go through
 * libcsv, and plain ones through the short cut; both must give the same. */
static void
test_large_long (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (3);
  g_autoptr (GString) text = g_string_new ("id,item,resp,school,rt\n");
  g_autoptr (GString) clean = g_string_new ("id,school,Q1,Q2,Q3\n");
  g_autoptr (TailorDataset) dataset = NULL;

  for (guint i = 0; i < 3000; i++)
    {
      const char *prefix = i % 3 == 0 ? "a-long-name-" : "P";

      g_string_append_printf (clean, "%s%u,S%u", prefix, i, i / 7);
      for (guint j = 1; j <= 3; j++)
        {
          const guint answer = g_rand_boolean (random);
          const char *quote = g_rand_int_range (random, 0, 20) == 0 ? "\"" : "";

          g_string_append_printf (text, "%s%s%u%s,Q%u,%u,S%u,%d%s", quote, prefix, i, quote, j,
                                  answer, i / 7, g_rand_int_range (random, 0, 900),
                                  g_rand_boolean (random) ? "\n" : "\r\n");
          g_string_append_printf (clean, j < 3 ? ",%u" : ",%u\n", answer);
        }
    }
  dataset = read_text (text->str, NULL);
  assert_written (tailor_answers_write_csv_with_variables, dataset->answers, clean->str);
}

static void
test_forms_of_item_info (void)
{
  static const char *const forms[] = {
    "item-info=Blueprint\n\nitem;topic\nQ9;maps\nQ3;sums\nQ2;angles\nQ1;sums\n",
    ("item-info=\"\",\"item\",\"topic\"\n\"1\",\"q1\",\"sums\"\n\"2\",\"q2\",\"angles\"\n\"3\","
     "\"q3\",\"sums\"\n"),
    "item-info=topic\nQ1\tsums\nQ2\tangles\nQ3\tsums\n",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (forms); i++)
    {
      g_autoptr (TailorDataset) dataset = read_text (WIDE, forms[i]);

      assert_written (tailor_answers_write_item_info, dataset->answers, INFO);
    }
}

static void
test_table (void)
{
  static const TailorColumn columns[] = { { "sex", "Sex", TAILOR_COLUMN_NUMBER }, { NULL } };
  g_autoptr (TailorDataset) dataset =
      read_text ("id,home.town,sex,Q1\nP1,Ulm,f,1\nP2,Pau,m,0\n", "item-columns=Q1");
  g_autoptr (TailorTable) table =
      tailor_table_new ("persons", "Persons", TAILOR_JSON_OBJECTS, columns);

  tailor_table_add_rows (table, 2);
  tailor_attributes_add_to_table (dataset->answers->person_variables, table);
  g_assert_cmpstr (tailor_table_get_text (table, 1, tailor_table_find_column (table, "home_town")),
                   ==, "Pau");
  g_assert_cmpstr (tailor_table_get_text (table, 0, tailor_table_find_column (table, "sex_2")), ==,
                   "f");
}

static const TailorReadCase faults[] = {
  { "other-items", WIDE, "item-info=item,topic\nX1,sums\n", NULL, "names none of the items" },
  { "no-header", WIDE, "item-info=Q1,sums\nQ2,angles\n", NULL, "Give it a header" },
  { "twice", WIDE, "item-info=" INFO "Q1,maps\n", NULL, "rows 2 and 5" },
  { "stray-separator", WIDE, "item-info=item,topic\nQ1,sums\nQ2,angles,maps\nQ3,sums\n", NULL,
    "more cells than its header" },
  { "stray-separator-first", WIDE, "item-info=item,topic\nQ1,sums,maps\nQ2,angles\nQ3,sums\n", NULL,
    "more cells than its header" },
  { "lacking", "id,Q1,Q4\nP1,1,0\n", "item-info=" INFO, "id,Q1,Q4\nP1,1,0\n",
    "attributes are unknown: “Q4”" },
};

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/Tailor/Variables/kept", test_kept);
  g_test_add_func ("/Tailor/Variables/many-values", test_many_values);
  g_test_add_func ("/Tailor/Variables/long", test_long);
  g_test_add_func ("/Tailor/Variables/large-long", test_large_long);
  g_test_add_func ("/Tailor/Variables/forms-of-item-info", test_forms_of_item_info);
  g_test_add_func ("/Tailor/Variables/table", test_table);
  tailor_test_add_read_cases ("/Tailor/Variables/fault", faults, G_N_ELEMENTS (faults));
  g_test_add_func ("/Tailor/Variables/person-info", test_person_info);

  return g_test_run ();
}
