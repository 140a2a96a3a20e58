/* Any bytes as an examinee's request: the first says which, then comes a line for the Authorization
 * header, and then the body. What is accepted must be whole, and every reply valid JSON. */

#include <json-glib/json-glib.h>

#include "live/tailor-api.h"
#include "live/tailor-register.h"
#include "tailor-fuzz.h"

static TailorQuestions *
make_questions (void)
{
  TailorQuestions *questions = tailor_questions_new ("Fuzz");

  tailor_questions_add (questions, &(TailorQuestion){ g_strdup ("Q1"), g_strdup ("Why?"),
                                                      g_strsplit ("a,b", ",", -1) });

  return questions;
}

/* Whoever gets in is found again, by name and by token. */
static void
admit (const TailorQuestions *questions, TailorCall *call)
{
  g_autoptr (TailorSittingRecord) record = tailor_sitting_record_new (questions);
  g_autoptr (TailorRegister) names = tailor_register_new (record);

  record->code = g_strdup ("ABCD2345");
  record->max_examinees = 1;
  if (tailor_register_admit (names, call) < 0)
    return;

  g_assert_cmpint (tailor_register_find_name (names, call->name), ==, 0);
  g_assert_cmpint (tailor_register_find_token (names, call->token), ==, 0);
}

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  static TailorQuestions *questions;
  static TailorApi *api;
  const char *text = (const char *) data;
  const char *end_of_line = size > 1 ? memchr (text + 1, '\n', size - 1) : NULL;
  g_autofree char *authorization = NULL;
  g_auto (TailorCall) call = { .prospect.order = { 1, 0 } };
  g_autoptr (GString) json = g_string_new (NULL);
  g_autoptr (JsonNode) reply = NULL;

  if (api == NULL)
    {
      questions = make_questions ();
      api = tailor_api_new (questions);
    }
  if (end_of_line == NULL)
    return 0;

  call.kind = data[0] % 3;
  authorization = g_strndup (text + 1, end_of_line - text - 1);
  tailor_api_read (api, &call, authorization, end_of_line + 1, text + size - end_of_line - 1);
  if (call.refusal == TAILOR_REFUSAL_NONE && call.kind == TAILOR_CALL_JOIN)
    admit (questions, &call);
  if (call.refusal == TAILOR_REFUSAL_NONE && call.kind == TAILOR_CALL_ANSWER)
    g_assert_true (call.token != NULL && g_utf8_validate (call.item, -1, NULL));

  tailor_api_write (api, &call, call.item, json);
  reply = json_from_string (json->str, NULL);
  g_assert_nonnull (reply);

  return 0;
}
