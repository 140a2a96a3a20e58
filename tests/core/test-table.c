#include "core/tailor-table.h"
#include "tailor-testing.h"

static void
assert_shown (const TailorTable *table, gsize row, gsize column, const char *expected)
{
  g_autofree char *text = tailor_table_format (table, row, column);

  g_assert_cmpstr (text, ==, expected);
}

static void
test_stored_and_shown (void)
{
  static const TailorColumn columns[] = {
    { "name", "Name", TAILOR_COLUMN_TEXT },
    { "share", "Share", TAILOR_COLUMN_PERCENT, 1 },
    { "bias", "Bias", TAILOR_COLUMN_NUMBER, 2 },
    { NULL },
  };
  g_autoptr (TailorTable) table = tailor_table_new ("t", "Title", TAILOR_JSON_OBJECTS, columns);
  g_autoptr (TailorTable) loaded = NULL;
  g_autoptr (GVariant) stored = NULL;

  tailor_table_add_rows (table, 2);
  tailor_table_set_text (table, 1, 0, "名前");
  tailor_table_set_number (table, 0, 1, 0.4886);
  tailor_table_set_number (table, 0, 2, -0.001);
  stored = g_variant_ref_sink (tailor_table_to_variant (table));
  loaded = tailor_table_new_from_variant (stored, NULL);

  assert_shown (loaded, 0, 0, "");
  assert_shown (loaded, 1, 0, "名前");
  assert_shown (loaded, 0, 1, "48.9%");
  assert_shown (loaded, 1, 1, "–");
  assert_shown (loaded, 0, 2, "0.00");
  g_assert_cmpfloat (tailor_table_get_number (loaded, 0, tailor_table_find_column (loaded, "bias")),
                     ==, -0.001);
}

static void
test_wording (void)
{
  static const TailorChoice wording[] = { { "cat", "Adaptive" }, { "", "Not reached" }, { NULL } };
  static const TailorColumn columns[] = {
    { "method", "Method", TAILOR_COLUMN_TEXT, .wording = wording },
    { "length", "Length", TAILOR_COLUMN_NUMBER, .wording = wording },
    { NULL },
  };
  g_autoptr (TailorTable) table = tailor_table_new ("t", "Title", TAILOR_JSON_OBJECTS, columns);
  g_autoptr (TailorTable) loaded = NULL;
  g_autoptr (GVariant) stored = NULL;

  tailor_table_add_rows (table, 2);
  tailor_table_set_text (table, 0, 0, "cat");
  tailor_table_set_text (table, 1, 0, "other");
  tailor_table_set_number (table, 0, 1, 9);
  stored = g_variant_ref_sink (tailor_table_to_variant (table));
  loaded = tailor_table_new_from_variant (stored, NULL);

  g_assert_cmpstr (tailor_table_get_text (loaded, 0, 0), ==, "cat");
  assert_shown (loaded, 0, 0, "Adaptive");
  assert_shown (loaded, 1, 0, "other");
  assert_shown (loaded, 0, 1, "9");
  assert_shown (loaded, 1, 1, "Not reached");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/Tailor/Table/stored-and-shown", test_stored_and_shown);
  g_test_add_func ("/Tailor/Table/wording", test_wording);

  return g_test_run ();
}
