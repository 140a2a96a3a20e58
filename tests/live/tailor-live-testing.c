#include "tailor-live-testing.h"

#include <math.h>

#include "commands/live/tailor-live-jobs.h"
#include "live/tailor-sitting-engine.h"
#include "live/tailor-sitting-setup.h"

TailorQuestions *
tailor_test_questions (gsize n)
{
  TailorQuestions *questions = tailor_questions_new ("Trial");
  g_autoptr (TailorLabels) areas = tailor_labels_new ();

  for (gsize j = 0; j < n; j++)
    {
      tailor_questions_add (
          questions, &(TailorQuestion){ g_strdup_printf ("Q%zu", j),
                                        g_strdup_printf ("Question number %zu?", j),
                                        g_strsplit ("right,wrong 1,wrong 2,wrong 3", ",", -1),
                                        .difficulty = NAN });
      tailor_labels_append (areas, j % 2 == 0 ? "even" : "odd", -1);
    }
  questions->attributes = tailor_attributes_new (n);
  tailor_attributes_add (questions->attributes, "area", areas);

  return questions;
}

void
tailor_test_put_questions (gsize n)
{
  g_autoptr (GString) sheet = g_string_new ("item,question,A,B,C,D,key\n");

  for (gsize j = 0; j < n; j++)
    g_string_append_printf (sheet, "Q%zu,Question number %zu?,right,wrong 1,wrong 2,wrong 3,A\n", j,
                            j);
  g_assert_true (g_file_set_contents ("questions.csv", sheet->str, -1, NULL));
}

TailorSettings *
tailor_test_sitting_settings (const char *assignments)
{
  TailorSettings *settings = tailor_job_new_settings (&tailor_serve_job);

  tailor_test_set (settings, assignments);

  return settings;
}

TailorSitting *
tailor_test_try_serving (gsize n_questions, const char *assignments, GError **error)
{
  g_autoptr (TailorQuestions) questions = tailor_test_questions (n_questions);
  g_autoptr (TailorSettings) settings = tailor_test_sitting_settings (assignments);
  g_autoptr (GPtrArray) notes = tailor_notes_new ();

  return tailor_sitting_start (TAILOR_TEST_SITTING, questions, settings, notes, error);
}

TailorSitting *
tailor_test_serve (gsize n_questions, const char *assignments)
{
  g_autoptr (GError) error = NULL;
  TailorSitting *sitting = tailor_test_try_serving (n_questions, assignments, &error);

  g_assert_no_error (error);

  return sitting;
}

void
tailor_test_control (TailorControlKind kind, const char *name, guint key)
{
  g_autoptr (GError) error = NULL;

  tailor_sitting_control (TAILOR_TEST_SITTING, &(TailorControl){ kind, name, key }, 1, &error);
  g_assert_no_error (error);
}

TailorSittingRecord *
tailor_test_load_record (void)
{
  g_autoptr (GError) error = NULL;
  TailorSittingRecord *record = tailor_sitting_file_load (TAILOR_TEST_SITTING, NULL, &error);

  g_assert_no_error (error);

  return record;
}

TailorResult *
tailor_test_get_results (void)
{
  g_autoptr (TailorRequest) request = tailor_request_new (&tailor_results_job);
  g_autoptr (GError) error = NULL;
  TailorResult *result;

  request->paths = g_strsplit (TAILOR_TEST_SITTING, " ", -1);
  result = tailor_request_run (request, NULL, &error);
  g_assert_no_error (error);

  return result;
}

/* Every wrong answer is the first wrong choice. */
TailorGrades *
tailor_test_grade_class (const TailorQuestions *questions,
                         const TailorAnswers *answers,
                         const char *assignments)
{
  g_autoptr (TailorSettings) settings = tailor_test_sitting_settings (assignments);
  g_autoptr (GPtrArray) notes = tailor_notes_new ();
  g_autoptr (TailorSittingRecord) record =
      tailor_sitting_setup_new (questions, settings, notes, NULL);
  g_autoptr (TailorSittingEngine) live =
      tailor_sitting_engine_new (record, NULL, MAX (answers->n_persons, 32), NULL, NULL);

  for (gsize i = 0; i < answers->n_persons; i++)
    {
      const TailorSittingPerson joined = { g_strdup_printf ("P%zu", i), .pending = TAILOR_NO_ITEM };
      const guint32 person = tailor_engine_add_persons (live->engine, 1, NULL);
      TailorResponse response;

      g_array_append_val (record->persons, joined);
      while (tailor_engine_select (live->engine, &person, 1, &response) == 1)
        {
          const TailorAnswer answer = tailor_answers_get (answers, person, response.item);
          const TailorSittingAnswer stored = { person, response.item, answer != TAILOR_RIGHT };

          response.answer = answer;
          g_array_append_val (record->answers, stored);
          tailor_engine_record (live->engine, &response, 1);
          tailor_engine_learn (live->engine);
        }
    }

  return tailor_grades_new (record, NULL, NULL);
}

TailorTestClient *
tailor_test_client_connect (const char *url, const char *code)
{
  g_autoptr (TailorTestClient) self = g_new0 (TailorTestClient, 1);
  g_autoptr (GUri) uri = g_uri_parse (url, G_URI_FLAGS_NONE, NULL);
  g_autoptr (GSocketAddress) address =
      g_inet_socket_address_new_from_string ("127.0.0.1", g_uri_get_port (uri));

  self->code = g_strdup (code);
  self->reply = g_string_new (NULL);
  self->socket =
      g_socket_new (G_SOCKET_FAMILY_IPV4, G_SOCKET_TYPE_STREAM, G_SOCKET_PROTOCOL_TCP, NULL);

  return g_socket_connect (self->socket, address, NULL, NULL) ? g_steal_pointer (&self) : NULL;
}

TailorTestClient *
tailor_test_client_new (TailorSitting *sitting)
{
  g_autoptr (TailorSittingStatus) status = tailor_sitting_dup_status (sitting);

  return tailor_test_client_connect (tailor_sitting_get_url (sitting), status->code);
}

TailorTestClient *
tailor_test_client_new_joined (TailorSitting *sitting, const char *name)
{
  TailorTestClient *self = tailor_test_client_new (sitting);

  g_assert_cmpuint (tailor_test_client_join (self, self->code, name), ==, 200);
  g_assert_cmpuint (tailor_test_client_get_question (self), ==, 200);

  return self;
}

void
tailor_test_client_free (TailorTestClient *self)
{
  g_object_unref (self->socket);
  g_free (self->code);
  g_free (self->token);
  g_string_free (self->reply, TRUE);
  g_clear_pointer (&self->json, json_object_unref);
  g_free (self);
}

void
tailor_test_client_write (TailorTestClient *self, const char *text)
{
  for (gssize n = 0; *text != '\0' && n >= 0; text += MAX (n, 0))
    n = g_socket_send (self->socket, text, strlen (text), NULL, NULL);
}

void
tailor_test_client_send (TailorTestClient *self, const char *line, const char *body)
{
  g_autoptr (GString) request = g_string_new (line);

  g_string_append (request, " HTTP/1.1\r\nHost: localhost\r\n");
  if (self->token != NULL)
    g_string_append_printf (request, "Authorization: Bearer %s\r\n", self->token);
  if (body != NULL)
    g_string_append_printf (request, "Content-Length: %zu\r\n", strlen (body));
  g_string_append_printf (request, "\r\n%s", body != NULL ? body : "");
  tailor_test_client_write (self, request->str);
}

/* Returns: (nullable): the body, once all of it has come. */
static const char *
find_body (const GString *reply)
{
  const char *gap = strstr (reply->str, "\r\n\r\n");
  const char *length = strstr (reply->str, "Content-Length:");

  if (gap == NULL || length == NULL)
    return NULL;

  return strlen (gap + 4) >= g_ascii_strtoull (strchr (length, ':') + 1, NULL, 10) ? gap + 4 : NULL;
}

guint
tailor_test_client_receive (TailorTestClient *self)
{
  g_clear_pointer (&self->json, json_object_unref);
  g_string_truncate (self->reply, 0);
  while (find_body (self->reply) == NULL)
    {
      char buffer[4096];
      const gssize n = g_socket_receive (self->socket, buffer, sizeof buffer, NULL, NULL);

      if (n <= 0)
        return self->status = 0;
      g_string_append_len (self->reply, buffer, n);
    }

  if (strstr (self->reply->str, "Content-Type: application/json") != NULL)
    {
      g_autoptr (JsonNode) root = json_from_string (find_body (self->reply), NULL);

      g_assert_nonnull (root);
      self->json = json_node_dup_object (root);
    }

  return self->status = g_ascii_strtoull (strchr (self->reply->str, ' '), NULL, 10);
}

guint
tailor_test_client_ask (TailorTestClient *self, const char *line, const char *body)
{
  tailor_test_client_send (self, line, body);

  return tailor_test_client_receive (self);
}

guint
tailor_test_client_join (TailorTestClient *self, const char *code, const char *name)
{
  g_autofree char *body = g_strdup_printf ("{\"code\": \"%s\", \"name\": \"%s\"}", code, name);

  if (tailor_test_client_ask (self, "POST /api/join", body) == 200)
    {
      g_free (self->token);
      self->token = g_strdup (tailor_test_client_get (self, "token"));
    }

  return self->status;
}

guint
tailor_test_client_get_question (TailorTestClient *self)
{
  return tailor_test_client_ask (self, "GET /api/question", NULL);
}

guint
tailor_test_client_choose (TailorTestClient *self, const char *item, gint choice)
{
  g_autofree char *body = g_strdup_printf ("{\"item\": \"%s\", \"choice\": %d}", item, choice);

  return tailor_test_client_ask (self, "POST /api/answer", body);
}

guint
tailor_test_client_answer (TailorTestClient *self, const char *text)
{
  return tailor_test_client_choose (self, tailor_test_client_get (self, "item"),
                                    tailor_test_client_find_choice (self, text));
}

guint
tailor_test_client_finish (TailorTestClient *self, guint ability)
{
  guint n = 0;

  for (; !tailor_test_client_is_done (self); n++)
    {
      const guint64 number = g_ascii_strtoull (tailor_test_client_get (self, "item") + 1, NULL, 10);

      g_assert_cmpuint (tailor_test_client_answer (self, number < ability ? "right" : "wrong 1"),
                        ==, 200);
    }

  return n;
}

const char *
tailor_test_client_get (const TailorTestClient *self, const char *member)
{
  return json_object_get_string_member_with_default (self->json, member, NULL);
}

gboolean
tailor_test_client_is_done (const TailorTestClient *self)
{
  return json_object_get_boolean_member (self->json, "done");
}

gint
tailor_test_client_find_choice (const TailorTestClient *self, const char *text)
{
  JsonArray *choices = json_object_get_array_member (self->json, "choices");

  for (guint k = 0; k < json_array_get_length (choices); k++)
    if (g_str_equal (json_array_get_string_element (choices, k), text))
      return (gint) k;

  g_assert_not_reached ();
}
