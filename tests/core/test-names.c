#include "core/tailor-names.h"

static void
test_lists (void)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  g_autofree char *short_list = NULL;
  g_autofree char *long_list = NULL;

  g_ptr_array_add (names, (char *) "a\nb");
  g_ptr_array_add (names, (char *) "\xff");
  short_list = tailor_names_quote (names);
  g_assert_cmpstr (short_list, ==, "“a b”, “\uFFFD”");

  g_ptr_array_set_size (names, 0);
  while (names->len < 100)
    g_ptr_array_add (names, (char *) "7");
  long_list = tailor_names_join (names);
  g_assert_cmpstr (long_list, ==,
                   "7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7 and 80 more");
}

static void
test_abridge (void)
{
  g_autofree char *whole = tailor_name_abridge ("Zoë", 3);
  g_autofree char *cut = tailor_name_abridge ("Zoëlle", 4);

  g_assert_cmpstr (whole, ==, "Zoë");
  g_assert_cmpstr (cut, ==, "Zoë…");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/Tailor/Names/lists", test_lists);
  g_test_add_func ("/Tailor/Names/abridge", test_abridge);

  return g_test_run ();
}
