#include <json-glib/json-glib.h>

#include "commands/assemble/tailor-assemble.h"
#include "io/import/tailor-import.h"
#include "io/recognise/tailor-blueprint-file.h"
#include "irt/tailor-simulation.h"
#include "tailor-testing.h"

#define BANK "bank=bank.csv effort=0.1 "

static void
put_file (const char *name, const char *text)
{
  g_assert_true (g_file_set_contents (name, text, -1, NULL));
}

/* 24 items in three topics, of which the first twelve are in passages of three. */
static void
put_bank (void)
{
  g_autoptr (GString) text = g_string_new ("item,a,b,topic,seconds,text\n");

  for (int j = 0; j < 24; j++)
    g_string_append_printf (text, "Q%d,1.%d,%.1f,%c,%d,%.*s\n", j + 1, j * 7 % 10, j % 5 - 2.0,
                            'a' + j % 3, 30 + j, j < 12, &"wxyz"[j / 3 % 4]);
  put_file ("bank.csv", text->str);
}

/* Returns: (transfer full): the names of the items of @form, each between spaces. */
static char *
dup_items (const TailorResult *result, gsize form)
{
  g_autoptr (GPtrArray) names = tailor_assemble_result_list_items (result, form);
  GString *text = g_string_new (" ");

  for (gsize i = 0; i < names->len; i++)
    g_string_append_printf (text, "%s ", (const char *) names->pdata[i]);

  return g_string_free (text, FALSE);
}

static void
assert_refused (const char *assignments, const char *words)
{
  g_autoptr (TailorRequest) request = tailor_test_request ("assemble", NULL, assignments);
  g_autoptr (GError) error = NULL;

  g_assert_null (tailor_request_run (request, NULL, &error));
  if (strstr (error->message, words) == NULL)
    g_test_fail_printf ("“%s” lacks “%s”", error->message, words);
}

/* Only one pair of items takes 30 seconds, though four others take 60 together. */
static void
test_too_many_forms (void)
{
  put_file ("bank.csv", "item,a,b,seconds\nA,1,0,10\nB,1,0,20\nC,1,0,5\nD,1,0,12\nE,1,0,17\n"
                        "F,1,0,26\n");
  assert_refused (BANK "length=2 forms=2 rules=seconds,sum,30,30", "One form can meet every rule");
}

static void
test_two_banks (void)
{
  g_autoptr (TailorRequest) request = tailor_test_request ("assemble", NULL, BANK);
  g_autoptr (GFile) file = g_file_new_for_path ("bank.csv");
  g_autoptr (TailorDataset) second = NULL;
  g_autoptr (GError) error = NULL;

  put_bank ();
  second = tailor_dataset_load (file, TAILOR_DATASET_BANK, NULL, NULL, NULL);
  tailor_request_add_input (request, second);
  g_assert_null (tailor_request_run (request, NULL, &error));
  g_assert_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE);
}

static void
test_rules (void)
{
  g_autoptr (TailorResult) result = NULL;
  g_autoptr (TailorResult) loaded = NULL;
  g_autoptr (GVariant) stored = NULL;
  g_autofree char *items = NULL;
  const TailorTable *counts;

  put_bank ();
  put_file ("blueprint.csv", "attribute,value,min,max\nTopic,A,3,3\nitem,q20,0,0\n");
  put_file ("enemies.csv", "item1,item2\nQ1,Q14\n");
  result = tailor_test_run_job ("assemble", NULL,
                                BANK "blueprint=blueprint.csv enemies=enemies.csv time=400 pin=Q2 "
                                     "bar=Q13 passages=text");
  items = dup_items (result, 0);
  g_assert_true (g_str_has_prefix (items, " Q1 Q2 Q3 "));
  g_assert_false (strstr (items, " Q13 ") || strstr (items, " Q14 ") || strstr (items, " Q20 "));
  counts = tailor_result_find_table (result, "blueprint");
  g_assert_cmpfloat (tailor_table_get_number (counts, 0, 3), ==, 8);
  g_assert_cmpfloat (tailor_table_get_number (counts, 0, 4), ==, 3);
  g_assert_cmpfloat (tailor_table_get_number (counts, 1, 4), <=, 400);
  g_assert_cmpfloat (tailor_table_get_number (counts, 1, 4), >, 350);

  stored = g_variant_ref_sink (tailor_result_to_variant (result));
  loaded = tailor_job_load_result (stored, NULL);
  g_assert_cmpstr (tailor_assemble_result_get_blueprint (loaded, "rules"), ==,
                   "Topic,A,3,3;item,q20,0,0");
  g_assert_cmpstr (tailor_assemble_result_get_blueprint (loaded, "enemy-sets"), ==, "Q1,Q14");
}

static void
test_conflicts (void)
{
  put_bank ();
  assert_refused (BANK "length=8 rules=topic,a,5,;topic,c,,4;topic,b,4,",
                  "rules: Length: exactly 8 (the pool has 24); topic = a: at least 5 (the pool has "
                  "8); topic = b: at least 4 (the pool has 8).");
  assert_refused (BANK "pin=Q1,Q2,Q3 enemy-sets=Q5,Q6;Q1,Q3",
                  "rules: “Q1”, “Q3” are enemies; “Q1” must be given; “Q3” must be given.");
  assert_refused (BANK "length=4 passages=text bar=Q13:Q24", "Passages are kept whole");
  assert_refused (BANK "length=9 forms=3", "3 forms with an overlap of at most 0");
  assert_refused (BANK "rules=topic,a,3,2", "topic = a: 3 to 2");
  assert_refused (BANK "rules=level,1,1,2", "They have “topic”");
  assert_refused (BANK "rules=topic,a,0.2,0.4", "whole numbers");
  assert_refused (BANK "rules=seconds,,,90", "has no value");
  assert_refused (BANK "passages=text rules=topic,z,1,", "topic = z: at least 1 (the pool has 0).");
  assert_refused (BANK "cut=25", "from 1 to 24");
}

static void
test_files (void)
{
  static const char *const spellings[] = {
    "attribute,value,min,max\nlength,,8,8\ntopic,\"a;b\",1,\ntopic,c,,2.5\n",
    "length,,8,8\ntopic,\"a;b\",1,Inf\ntopic,c,NA,2.5\n",
    ("Blueprint of the spring form\n\nMax\tMin\tAttribute\tValue\tNote\n8\t8\tlength\tNA\t\n"
     "\t1\ttopic\ta;b\tnew\n2,5\t\t\tc\t\n"),
  };
  g_autoptr (TailorBlueprint) parsed = tailor_blueprint_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (spellings); i++)
    {
      g_autoptr (TailorBlueprint) blueprint = tailor_blueprint_new ();
      g_autoptr (GError) error = NULL;
      g_autofree char *text = NULL;

      put_file ("blueprint.csv", spellings[i]);
      tailor_blueprint_read_rows (blueprint, "blueprint.csv", NULL, &error);
      g_assert_no_error (error);
      text = tailor_blueprint_write_rows (blueprint);
      g_assert_cmpstr (text, ==, "length,,8,8;topic,a\\;b,1,;topic,c,,2.5");
      g_assert_true (tailor_blueprint_parse_rows (parsed, text, NULL));
    }
  g_assert_cmpuint (parsed->rows->len, ==, 9);
  g_assert_cmpstr (g_array_index (parsed->rows, TailorBlueprintRow, 1).value, ==, "a;b");

  put_bank ();
  put_file ("blueprint.csv", "attribute,value,min,max\nseconds,sum,0,\"2,280\"\n");
  assert_refused (BANK "blueprint=blueprint.csv", "decimals or thousands");
}

/* The cross-validated figures are what the form achieves on new persons, and the bank's too. */
static void
test_new_persons (void)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("model=2pl persons=20800 items=40", 1);
  g_autofree guint32 *persons = g_new (guint32, 800);
  g_autoptr (TailorAnswers) sample = NULL;
  g_autoptr (TailorResult) result = NULL;
  g_autoptr (GPtrArray) names = NULL;
  g_autoptr (GHashTable) index = NULL;
  g_autoptr (GArray) form = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GArray) whole = g_array_new (FALSE, FALSE, sizeof (guint32));
  const TailorFormPlan plan = { .cut = 22, .whole = whole };
  TailorFormQuality truth, expected;

  for (guint32 i = 0; i < 800; i++)
    persons[i] = i;
  sample = tailor_answers_select (cohort->answers, persons, 800, NULL, 0);
  tailor_answers_ensure_labels (sample);
  result = tailor_test_run_job ("assemble", sample, "length=12 cut=22");
  names = tailor_assemble_result_list_items (result, 0);
  index = tailor_labels_index (sample->item_labels);
  for (guint32 j = 0; j < 40; j++)
    g_array_append_val (whole, j);
  for (gsize i = 0; i < names->len; i++)
    {
      const guint32 item = GPOINTER_TO_UINT (g_hash_table_lookup (index, names->pdata[i])) - 1;

      g_array_append_val (form, item);
    }

  truth = tailor_form_judge (&plan, &(TailorFormEvidence){ cohort->answers }, form,
                             tailor_result_get_value (result, "form_cut"));
  g_assert_cmpfloat_with_epsilon (tailor_result_get_value (result, "decision_agreement"),
                                  truth.agreement, 0.03);
  g_assert_cmpfloat_with_epsilon (tailor_result_get_value (result, "correlation"),
                                  truth.correlation, 0.015);
  g_assert_cmpfloat (truth.agreement, >, tailor_result_get_value (result, "random_agreement"));

  expected = tailor_form_judge (&plan, &(TailorFormEvidence){ NULL, cohort->bank }, form,
                                tailor_result_get_value (result, "form_cut"));
  g_assert_cmpfloat_with_epsilon (expected.false_passes, truth.false_passes, 0.006);
  g_assert_cmpfloat_with_epsilon (expected.false_fails, truth.false_fails, 0.006);
  g_assert_cmpfloat_with_epsilon (expected.correlation, truth.correlation, 0.004);
  g_assert_cmpfloat_with_epsilon (expected.reliability, truth.reliability, 0.015);
}

/* The items are all alike, so those that are chosen were only lucky. Cross-validation must show it.
 */
static void
test_luck (void)
{
  g_autoptr (TailorCohort) cohort =
      tailor_test_simulate ("model=rasch persons=500 items=60 difficulty-sd=0.01", 1);
  const double truth = 6 * tailor_item_information (&cohort->bank->items[0], 0);
  g_autoptr (TailorResult) result = NULL;

  tailor_answers_ensure_labels (cohort->answers);
  result = tailor_test_run_job ("assemble", cohort->answers, "length=6 abilities=0 effort=0.1");
  g_assert_cmpfloat (tailor_result_get_value (result, "validated_level"), <,
                     tailor_result_get_value (result, "objective"));
  g_assert_cmpfloat_with_epsilon (tailor_result_get_value (result, "validated_level") / truth, 1,
                                  0.2);
}

static void
test_json (void)
{
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();
  g_autoptr (TailorResult) result = NULL;
  g_autoptr (JsonNode) root = NULL;
  JsonObject *object, *form;

  put_bank ();
  result = tailor_test_run_job ("assemble", NULL, BANK "length=6 forms=2 cut=12 abilities=-1,1");
  g_assert_true (result->job->print (result, TRUE, stream, NULL));
  g_assert_true (g_output_stream_write_all (stream, "", 1, NULL, NULL, NULL));
  root = json_from_string (g_memory_output_stream_get_data (G_MEMORY_OUTPUT_STREAM (stream)), NULL);
  object = json_node_get_object (root);
  form = json_array_get_object_element (json_object_get_array_member (object, "forms"), 1);
  g_assert_cmpuint (json_array_get_length (json_object_get_array_member (form, "items")), ==, 6);
  g_assert_cmpint (json_object_get_int_member (form, "cut"), ==, 3);
  g_assert_cmpfloat (json_object_get_double_member (object, "objective"), <=,
                     json_object_get_double_member (object, "bound"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_init ();
  tailor_test_add_in_folder ("/Tailor/Assemble/rules", test_rules);
  tailor_test_add_in_folder ("/Tailor/Assemble/too-many-forms", test_too_many_forms);
  tailor_test_add_in_folder ("/Tailor/Assemble/two-banks", test_two_banks);
  tailor_test_add_in_folder ("/Tailor/Assemble/conflicts", test_conflicts);
  tailor_test_add_in_folder ("/Tailor/Assemble/files", test_files);
  tailor_test_add_in_folder ("/Tailor/Assemble/json", test_json);
  g_test_add_func ("/Tailor/Assemble/new-persons", test_new_persons);
  g_test_add_func ("/Tailor/Assemble/luck", test_luck);

  return g_test_run ();
}
