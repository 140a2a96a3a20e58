#include "window-class.h"

#include <sys/resource.h>

#include "tailor-live-testing.h"

struct _Class
{
  GPtrArray *clients;
  GThread *thread;
  gint is_done;
};

/* Every examinee who is not done sends an answer, and only then are the replies read. Returns how
 * many answered. */
static guint
answer_once (Class *self, GRand *random)
{
  g_autoptr (GPtrArray) waiting = g_ptr_array_new ();

  for (guint i = 0; i < self->clients->len; i++)
    {
      TailorTestClient *client = self->clients->pdata[i];
      const gboolean is_right = g_rand_double (random) < (i + 0.5) / self->clients->len;
      g_autofree char *body = NULL;

      if (tailor_test_client_is_done (client))
        continue;

      body = g_strdup_printf (
          "{\"item\":\"%s\",\"choice\":%d}", tailor_test_client_get (client, "item"),
          tailor_test_client_find_choice (client, is_right ? "right" : "wrong 1"));
      tailor_test_client_send (client, "POST /api/answer", body);
      g_ptr_array_add (waiting, client);
    }
  for (guint i = 0; i < waiting->len; i++)
    g_assert_cmpuint (tailor_test_client_receive (waiting->pdata[i]), ==, 200);

  return waiting->len;
}

static gpointer
take_test (gpointer data)
{
  Class *self = data;
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  guint n_answers = 0;

  for (guint i = 0; i < self->clients->len; i++)
    {
      TailorTestClient *client = self->clients->pdata[i];
      g_autofree char *name = g_strdup_printf ("Examinee %u", i + 1);

      g_assert_cmpuint (tailor_test_client_join (client, client->code, name), ==, 200);
      g_assert_cmpuint (tailor_test_client_get_question (client), ==, 200);
    }
  for (guint n = answer_once (self, random); n > 0; n = answer_once (self, random))
    n_answers += n;
  g_atomic_int_set (&self->is_done, TRUE);

  return GUINT_TO_POINTER (n_answers);
}

/* Both ends of each connection are in this process. */
static void
allow_many_files (void)
{
  struct rlimit descriptors;

  getrlimit (RLIMIT_NOFILE, &descriptors);
  descriptors.rlim_cur = descriptors.rlim_max;
  setrlimit (RLIMIT_NOFILE, &descriptors);
}

Class *
class_start (const char *url, const char *code, guint n_examinees)
{
  Class *self = g_new0 (Class, 1);

  allow_many_files ();
  self->clients = g_ptr_array_new_with_free_func ((GDestroyNotify) tailor_test_client_free);
  for (guint i = 0; i < n_examinees; i++)
    g_ptr_array_add (self->clients, tailor_test_client_connect (url, code));
  self->thread = g_thread_new ("class", take_test, self);

  return self;
}

gboolean
class_is_done (Class *self)
{
  return g_atomic_int_get (&self->is_done);
}

guint
class_finish (Class *self)
{
  const guint n_answers = GPOINTER_TO_UINT (g_thread_join (self->thread));

  g_ptr_array_unref (self->clients);
  g_free (self);

  return n_answers;
}
