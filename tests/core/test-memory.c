#include <sys/resource.h>

#include "core/tailor-context.h"
#include "core/tailor-memory.h"

#define MEBIBYTE (G_GUINT64_CONSTANT (1) << 20)

/* The limit is lifted again before anything is asserted. */
static void
test_address_limit_counts (void)
{
  g_autoptr (TailorContext) context = NULL;
  struct rlimit usual;
  guint64 available;

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  g_test_skip ("A sanitizer reserves terabytes of address space");
  return;
#endif
  g_assert_no_errno (getrlimit (RLIMIT_AS, &usual));
  g_assert_no_errno (setrlimit (RLIMIT_AS, &(struct rlimit){ 500 * MEBIBYTE, usual.rlim_max }));
  available = tailor_memory_get_available ();
  context = tailor_context_new (1024, NULL);
  g_assert_no_errno (setrlimit (RLIMIT_AS, &usual));

  g_assert_cmpuint (available, <, 500 * MEBIBYTE);
  g_assert_cmpuint (available, >, 10 * MEBIBYTE);
  g_assert_cmpuint (tailor_context_get_n_threads (context), ==, 1);
}

static void
assert_worker_is_granted (gsize first, gsize end, guint worker, gpointer context)
{
  g_assert_cmpuint (worker, <, tailor_context_get_n_threads (context));
  g_usleep (100);
}

static void
test_threads_are_capped (void)
{
  g_autoptr (TailorContext) context = tailor_context_new (1024, NULL);

  g_assert_cmpuint (tailor_context_get_n_threads (context), <=, MAX (8, g_get_num_processors ()));
  tailor_parallel_for (context, 100, 1, assert_worker_is_granted, context);
  tailor_context_limit_threads (context, 2);
  g_assert_cmpuint (tailor_context_get_n_threads (context), ==, 2);
  tailor_parallel_for (context, 100, 1, assert_worker_is_granted, context);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/Tailor/Memory/address-limit-counts", test_address_limit_counts);
  g_test_add_func ("/Tailor/Memory/threads-are-capped", test_threads_are_capped);

  return g_test_run ();
}
