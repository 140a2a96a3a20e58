#include <glib/gstdio.h>
#include <unistd.h>

#include "io/tailor-file-guard.h"
#include "tailor-testing.h"

static void
make_links (void)
{
  g_assert_no_errno (g_mkdir ("folder", 0700));
  g_assert_no_errno (symlink (".", "here"));
  g_assert_no_errno (symlink ("../a", "folder/link"));
}

static const char *const spellings[] = { "a", "./a", "folder/../a", "here/a", "folder/link" };

static void
test_input_by_any_name (void)
{
  g_autoptr (TailorFileGuard) guard = tailor_file_guard_new ();

  make_links ();
  tailor_file_guard_add_input (guard, "a");
  g_assert_true (g_file_set_contents ("a", "data", -1, NULL));
  g_assert_no_errno (link ("a", "twin"));

  for (gsize i = 0; i < G_N_ELEMENTS (spellings); i++)
    g_assert_false (tailor_file_guard_add_output (guard, spellings[i], NULL));
  g_assert_false (tailor_file_guard_add_output (guard, "twin", NULL));
  g_assert_true (tailor_file_guard_add_output (guard, "folder/a", NULL));
  g_assert_no_errno (g_remove ("folder/link"));
}

static void
test_outputs_that_do_not_exist_yet (void)
{
  make_links ();
  for (gsize i = 0; i < G_N_ELEMENTS (spellings); i++)
    for (gsize k = 0; k < G_N_ELEMENTS (spellings); k++)
      {
        g_autoptr (TailorFileGuard) guard = tailor_file_guard_new ();
        g_autoptr (GError) error = NULL;

        g_assert_true (tailor_file_guard_add_output (guard, spellings[i], NULL));
        g_assert_true (tailor_file_guard_add_output (guard, "b", NULL));
        g_assert_false (tailor_file_guard_add_output (guard, spellings[k], &error));
        g_assert_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE);
      }
  g_assert_no_errno (g_remove ("folder/link"));
}

static void
test_devices_pass (void)
{
  g_autoptr (TailorFileGuard) guard = tailor_file_guard_new ();

  g_assert_true (tailor_file_guard_add_output (guard, "/dev/null", NULL));
  g_assert_true (tailor_file_guard_add_output (guard, "/dev/null", NULL));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_test_add_in_folder ("/Tailor/FileGuard/input-by-any-name", test_input_by_any_name);
  tailor_test_add_in_folder ("/Tailor/FileGuard/new-outputs", test_outputs_that_do_not_exist_yet);
  g_test_add_func ("/Tailor/FileGuard/devices-pass", test_devices_pass);

  return g_test_run ();
}
