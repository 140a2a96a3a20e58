#include "tailor-testing.h"

typedef struct
{
  TailorContext *context;
  guint visits[1000];
} Visits;

static void
visit (gsize first, gsize end, guint worker, gpointer user_data)
{
  guint *visits = user_data;

  for (gsize i = first; i < end; i++)
    visits[i]++;
}

static void
visit_nested (gsize first, gsize end, guint worker, gpointer user_data)
{
  Visits *self = user_data;

  g_assert_cmpuint (worker, <, tailor_context_get_n_threads (self->context));
  g_assert_cmpuint (first % 37, ==, 0);
  tailor_parallel_for (self->context, end - first, 5, visit, self->visits + first);
}

static void
test_each_index_once (void)
{
  for (guint n_threads = 1; n_threads <= 4; n_threads++)
    {
      g_autoptr (TailorContext) context = tailor_context_new (n_threads, NULL);
      Visits self = { context };

      for (guint loop = 0; loop < 200; loop++)
        tailor_parallel_for (context, G_N_ELEMENTS (self.visits), 37, visit_nested, &self);
      for (gsize i = 0; i < G_N_ELEMENTS (self.visits); i++)
        g_assert_cmpuint (self.visits[i], ==, 200);
    }
}

static void
cancel_at_ten (gsize first, gsize end, guint worker, gpointer user_data)
{
  Visits *self = user_data;

  self->visits[first]++;
  if (first >= 10)
    g_cancellable_cancel (tailor_context_get_cancellable (self->context));
}

static void
test_cancel (void)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (TailorContext) context = tailor_context_new (3, cancellable);
  g_autoptr (GError) error = NULL;
  Visits self = { context };

  tailor_parallel_for (context, 1000, 1, cancel_at_ten, &self);
  g_assert_cmpuint (self.visits[10], ==, 1);
  g_assert_cmpuint (self.visits[20], ==, 0);
  g_assert_false (tailor_context_check (context, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void
keep_fraction (double fraction, const char *message, gpointer user_data)
{
  *(double *) user_data = fraction;
}

static void
test_stages (void)
{
  g_autoptr (TailorContext) context = tailor_context_new (1, NULL);
  double fraction = 0;

  tailor_context_set_progress_func (context, keep_fraction, &fraction);
  tailor_context_set_stage (context, 0.5, 0.75);
  tailor_context_report (context, 0.5, NULL);
  g_assert_cmpfloat (fraction, ==, 0.625);
}

static void
keep_message (double fraction, const char *message, gpointer user_data)
{
  g_assert_cmpfloat (fraction, <, 0);
  g_ptr_array_add (user_data, g_strdup (message));
}

static void
test_long_work_is_announced_once (void)
{
  g_autoptr (TailorContext) context = tailor_context_new (4, NULL);
  g_autoptr (GPtrArray) messages = g_ptr_array_new_with_free_func (g_free);

  tailor_context_set_progress_func (context, keep_message, messages);
  tailor_context_expect (context, 20);
  g_assert_cmpuint (messages->len, ==, 0);
  tailor_context_expect (context, 4 * 180);
  tailor_context_expect (context, 4 * 600);
  g_assert_cmpuint (messages->len, ==, 1);
  g_assert_cmpstr (messages->pdata[0], ==, "This may take about 3 minutes.");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/Tailor/Context/each-index-once", test_each_index_once);
  g_test_add_func ("/Tailor/Context/cancel", test_cancel);
  g_test_add_func ("/Tailor/Context/stages", test_stages);
  g_test_add_func ("/Tailor/Context/long-work", test_long_work_is_announced_once);

  return g_test_run ();
}
