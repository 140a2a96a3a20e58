/* JSON is read and quoted by SQLite's functions, which are strict and made for untrusted text. */

#include "live/tailor-api.h"

#include <math.h>
#include <sqlite3.h>

#include "data/tailor-markdown.h"

#define BEARER "Bearer "

/* The messages are for programmers. The page has its own, in the examinee's language. */
static const struct
{
  guint status;
  const char *name;
  const char *message;
} refusals[] = {
  [TAILOR_REFUSAL_NOT_FOUND] = { 404, "not-found", "There is nothing here." },
  [TAILOR_REFUSAL_WRONG_METHOD] = { 405, "wrong-method", "This takes another HTTP method." },
  [TAILOR_REFUSAL_TOO_LARGE] = { 413, "too-large", "The request is too large." },
  [TAILOR_REFUSAL_MALFORMED] = { 400, "malformed", "The body is not the JSON that is needed." },
  [TAILOR_REFUSAL_WRONG_CODE] = { 403, "wrong-code", "The code is wrong." },
  [TAILOR_REFUSAL_BAD_NAME] = { 400, "bad-name", "The name is empty, too long or not plain text." },
  [TAILOR_REFUSAL_NAME_TAKEN] = { 409, "name-taken", "Somebody has joined under this name." },
  [TAILOR_REFUSAL_NOT_ON_ROSTER] = { 403, "not-on-roster", "The name is not on the roster." },
  [TAILOR_REFUSAL_CLOSED] = { 403, "closed", "The test is closed to newcomers." },
  [TAILOR_REFUSAL_FULL] = { 403, "full", "The test has as many examinees as it takes." },
  [TAILOR_REFUSAL_UNKNOWN_TOKEN] = { 401, "unknown-token", "The token is missing or not valid." },
  [TAILOR_REFUSAL_NOT_ASKED] = { 409, "not-asked", "No such question waits for your answer." },
  [TAILOR_REFUSAL_NO_SUCH_CHOICE] = { 400, "no-such-choice", "The question has no such choice." },
  [TAILOR_REFUSAL_PAUSED] = { 503, "paused", "The test is paused." },
  [TAILOR_REFUSAL_NOT_STORED] = { 503, "not-stored",
                                  "The test is paused, since the teacher's computer cannot store "
                                  "answers. Its disk may be full." },
  [TAILOR_REFUSAL_STOPPED] = { 503, "stopped", "The server is stopping." },
};

static const char *const reasons[] = {
  [TAILOR_DONE_FINISHED] = "finished",
  [TAILOR_DONE_OUT_OF_TIME] = "out-of-time",
  [TAILOR_DONE_ENDED] = "ended",
};

/* A question's texts as JSON strings: its own first, and then its choices'. */
typedef struct
{
  char *name;
  GStrv markdown;
  GStrv html;
} Quoted;

struct _TailorApi
{
  TailorQuestions *questions;
  Quoted *quoted; /* By question; each is filled when it is first asked. */
  char *title;
  sqlite3 *database; /* In memory, and empty. */
  sqlite3_stmt *quote;
  sqlite3_stmt *members;
};

/* Returns: (transfer full): @text as a JSON string. */
static char *
quote (TailorApi *self, const char *text)
{
  char *quoted;

  sqlite3_bind_text (self->quote, 1, text, -1, SQLITE_STATIC);
  quoted = g_strdup (sqlite3_step (self->quote) == SQLITE_ROW
                         ? (const char *) sqlite3_column_text (self->quote, 0)
                         : "null");
  sqlite3_reset (self->quote);

  return quoted;
}

TailorApi *
tailor_api_new (const TailorQuestions *questions)
{
  TailorApi *self = g_new0 (TailorApi, 1);

  if (sqlite3_open_v2 (":memory:", &self->database, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX,
                       NULL)
      || sqlite3_prepare_v2 (self->database, "SELECT json_quote(?)", -1, &self->quote, NULL)
      || sqlite3_prepare_v2 (self->database, "SELECT key, type, atom FROM json_each(?)", -1,
                             &self->members, NULL))
    g_error ("SQLite cannot read JSON: %s", sqlite3_errmsg (self->database));

  self->questions = tailor_questions_ref (questions);
  self->quoted = g_new0 (Quoted, questions->n_questions);
  self->title = quote (self, questions->title);

  return self;
}

void
tailor_api_free (TailorApi *self)
{
  for (gsize j = 0; j < self->questions->n_questions; j++)
    {
      g_free (self->quoted[j].name);
      g_strfreev (self->quoted[j].markdown);
      g_strfreev (self->quoted[j].html);
    }
  g_free (self->quoted);
  g_free (self->title);
  tailor_questions_unref (self->questions);
  sqlite3_finalize (self->quote);
  sqlite3_finalize (self->members);
  sqlite3_close (self->database);
  g_free (self);
}

/* Returns: (nullable): where @call keeps the text called @key. */
static char **
find_text (TailorCall *call, const char *key)
{
  if (call->kind == TAILOR_CALL_ANSWER)
    return g_strcmp0 (key, "item") == 0 ? &call->item : NULL;
  if (g_strcmp0 (key, "code") == 0)
    return &call->code;
  if (g_strcmp0 (key, "name") == 0)
    return &call->name;

  return g_strcmp0 (key, "nonce") == 0 ? &call->nonce : NULL;
}

/* A whole number serves as text, since questions and examinees may be numbered. */
static gboolean
read_body (TailorApi *self, TailorCall *call, const char *body, gsize size)
{
  sqlite3_stmt *row = self->members;
  gboolean has_choice = FALSE, is_valid = TRUE;

  if (size == 0 || size > TAILOR_MAX_BODY || !g_utf8_validate_len (body, size, NULL))
    return FALSE;

  sqlite3_bind_text (row, 1, body, (int) size, SQLITE_TRANSIENT);
  while (is_valid && sqlite3_step (row) == SQLITE_ROW)
    {
      const char *key = (const char *) sqlite3_column_text (row, 0);
      const char *type = (const char *) sqlite3_column_text (row, 1);
      const gboolean is_whole = g_strcmp0 (type, "integer") == 0;
      char **text = find_text (call, key);

      if (text != NULL)
        {
          g_free (*text);
          *text = g_strdup ((const char *) sqlite3_column_text (row, 2));
          is_valid = (is_whole || g_strcmp0 (type, "text") == 0) && *text != NULL
                     && g_utf8_validate (*text, -1, NULL);
        }
      else if (g_strcmp0 (key, "choice") == 0)
        {
          call->choice = sqlite3_column_int64 (row, 2);
          has_choice = is_whole;
        }
    }
  is_valid &= sqlite3_reset (row) == SQLITE_OK;

  return is_valid
         && (call->kind == TAILOR_CALL_JOIN ? call->code != NULL && call->name != NULL
                                            : call->item != NULL && has_choice);
}

void
tailor_api_read (TailorApi *self,
                 TailorCall *call,
                 const char *authorization,
                 const char *body,
                 gsize size)
{
  if (authorization != NULL && g_ascii_strncasecmp (authorization, BEARER, strlen (BEARER)) == 0)
    call->token = g_strstrip (g_strdup (authorization + strlen (BEARER)));

  if (call->kind != TAILOR_CALL_JOIN && call->token == NULL)
    call->refusal = TAILOR_REFUSAL_UNKNOWN_TOKEN;
  else if (call->kind != TAILOR_CALL_QUESTION && !read_body (self, call, body, size))
    call->refusal = TAILOR_REFUSAL_MALFORMED;
}

/* Returns: (transfer full): @markdown without its images' numbers. They follow the file of
 * questions, where the key often comes first, and so would undo the shuffling. */
static char *
hide_image_numbers (const char *markdown)
{
  g_auto (GStrv) parts =
      g_regex_split_simple ("\\]\\(" TAILOR_IMAGE_PREFIX "\\d+\\)", markdown, 0, 0);

  return g_strjoinv ("](image)", parts);
}

static const Quoted *
get_quoted (TailorApi *self, gsize item)
{
  const TailorQuestion *question = &self->questions->questions[item];
  Quoted *quoted = &self->quoted[item];

  if (quoted->name != NULL)
    return quoted;

  quoted->name = quote (self, question->name);
  quoted->markdown = g_new0 (char *, question->n_choices + 2);
  quoted->html = g_new0 (char *, question->n_choices + 2);
  for (guint k = 0; k <= question->n_choices; k++)
    {
      const char *text = k == 0 ? question->text : question->choices[k - 1];
      g_autofree char *html = tailor_markdown_to_html (text, self->questions);
      g_autofree char *markdown = hide_image_numbers (text);

      quoted->markdown[k] = quote (self, markdown);
      quoted->html[k] = quote (self, html);
    }

  return quoted;
}

static void
append_member (GString *json, const char *key, const char *value)
{
  g_string_append (json, ",\"");
  g_string_append (json, key);
  g_string_append (json, "\":");
  g_string_append (json, value);
}

static void
append_count (GString *json, const char *key, gsize count)
{
  char digits[24];

  g_snprintf (digits, sizeof digits, "%zu", count);
  append_member (json, key, digits);
}

/* @texts are those of a Quoted. */
static void
append_choices (GString *json, const char *key, GStrv texts, const guint32 *order)
{
  append_member (json, key, "[");
  for (gsize k = 0; texts[k + 1] != NULL; k++)
    {
      if (k > 0)
        g_string_append_c (json, ',');
      g_string_append (json, texts[order[k] + 1]);
    }
  g_string_append_c (json, ']');
}

static void
append_question (TailorApi *self, const TailorProspect *prospect, const char *shown, GString *json)
{
  const Quoted *quoted = get_quoted (self, prospect->item);

  append_member (json, "item", quoted->name);
  append_count (json, "most", prospect->max_length);
  if (!isnan (prospect->seconds_left))
    append_count (json, "seconds_left", (gsize) ceil (CLAMP (prospect->seconds_left, 0, G_MAXINT)));
  if (g_strcmp0 (shown, self->questions->questions[prospect->item].name) == 0)
    return;

  append_member (json, "text", quoted->markdown[0]);
  append_choices (json, "choices", quoted->markdown, prospect->order);
  append_member (json, "text_html", quoted->html[0]);
  append_choices (json, "choices_html", quoted->html, prospect->order);
}

guint
tailor_api_write (TailorApi *self, const TailorCall *call, const char *shown, GString *json)
{
  const TailorProspect *prospect = &call->prospect;

  if (call->refusal != TAILOR_REFUSAL_NONE)
    {
      g_string_append_printf (json, "{\"error\":\"%s\",\"message\":\"%s\"}",
                              refusals[call->refusal].name, refusals[call->refusal].message);
      return refusals[call->refusal].status;
    }

  if (call->kind == TAILOR_CALL_JOIN)
    {
      g_autofree char *name = quote (self, call->name);

      g_string_append_printf (json, "{\"token\":\"%s\",\"name\":%s", call->token, name);
    }
  else
    {
      if (prospect->done != TAILOR_DONE_NOT_YET)
        g_string_append_printf (json, "{\"done\":true,\"reason\":\"%s\"", reasons[prospect->done]);
      else
        {
          g_string_append (json, "{\"done\":false");
          append_question (self, prospect, shown, json);
        }
      append_count (json, "answered", prospect->n_answers);
    }
  append_member (json, "title", self->title);
  g_string_append_c (json, '}');

  return 200;
}
