/* Aiken: the question, a line for each choice that starts with "A." or "A)", and "ANSWER: B". */

#include <glib/gi18n.h>

#include "io/questions/tailor-question-formats.h"

#define ANSWER_PATTERN "^(?i:answer|antwort)\\h*:\\h*(.*)$"
#define FEEDBACK_PATTERN "^(?i:feedback|explanation|rationale|erklärung|begründung)\\h*:"

typedef struct
{
  TailorQuestionList *list;
  GString *text;
  GPtrArray *choices; /* Of char *. */
} Reader;

gboolean
tailor_aiken_matches (const char *text)
{
  return g_regex_match_simple ("^\\h*A[.)].*\\n+\\h*B[.)]", text,
                               G_REGEX_MULTILINE | G_REGEX_CASELESS, 0)
         && (g_regex_match_simple ("^\\h*ANSWER\\h*:", text, G_REGEX_MULTILINE | G_REGEX_CASELESS,
                                   0)
             || !tailor_gift_matches (text));
}

static gboolean
is_choice (const char *line, gsize place)
{
  return place < TAILOR_MAX_CHOICES && g_ascii_toupper (line[0]) == 'A' + (int) place
         && (line[1] == '.' || line[1] == ')');
}

/* @answer is what follows "ANSWER:". */
static gboolean
end_question (Reader *self, const char *answer, GError **error)
{
  g_autoptr (TailorRawQuestion) draft = tailor_raw_question_new ();
  const gboolean is_letters =
      g_regex_match_simple ("^[a-z]([,; ]+[a-z])*[.)]?$", answer, G_REGEX_CASELESS, 0);

  draft->text = g_strstrip (g_strdup (self->text->str));
  for (guint k = 0; k < self->choices->len; k++)
    {
      const gboolean is_named = is_letters ? strchr (answer, 'A' + (int) k) != NULL
                                                 || strchr (answer, 'a' + (int) k) != NULL
                                           : is_choice (answer, k);

      tailor_raw_question_add_choice (draft, g_strdup (self->choices->pdata[k]), is_named);
    }
  g_string_truncate (self->text, 0);
  g_ptr_array_set_size (self->choices, 0);

  return tailor_question_list_add (self->list, draft, error);
}

/* A line among the choices that is neither the next one nor the answer. After a blank line it
 * starts another question, and this one has no key. Otherwise the last choice runs on. */
static gboolean
take_loose_line (Reader *self, char *const *lines, gsize i, GError **error)
{
  char **last = (char **) &self->choices->pdata[self->choices->len - 1];
  g_autofree char *before = NULL;

  if (*lines[i - 1] == '\0' || (lines[i + 1] != NULL && is_choice (lines[i + 1], 0)))
    {
      if (!end_question (self, "", error))
        return FALSE;
      g_string_assign (self->text, lines[i]);
      return TRUE;
    }
  if (g_ascii_isupper (lines[i][0]) && is_choice (lines[i], lines[i][0] - 'A'))
    return tailor_input_error (error, _ ("The choice in line %zu is out of order."), i + 1);
  if (strlen (*last) > G_MAXUINT16)
    return tailor_input_error (error, _ ("The choice before line %zu has no end."), i + 1);

  before = *last;
  *last = g_strconcat (before, " ", lines[i], NULL);

  return TRUE;
}

/* People add an explanation before or after the answer. As a part of the last choice or of the next
 * question it would tell examinees the key. Returns how many of @lines it takes: its paragraph or,
 * if a question follows without a blank line, its first line. */
static gsize
measure_feedback (char *const *lines, const GRegex *answer_line)
{
  gsize n = 1;

  for (; lines[n] != NULL && *lines[n] != '\0' && !g_regex_match (answer_line, lines[n], 0, NULL);
       n++)
    if (is_choice (lines[n], 0))
      return n > 1;

  return n;
}

gboolean
tailor_aiken_read (TailorQuestionList *list, const char *text, GError **error)
{
  g_autoptr (GRegex) answer_line = g_regex_new (ANSWER_PATTERN, 0, 0, NULL);
  g_autoptr (GRegex) feedback_line = g_regex_new (FEEDBACK_PATTERN, 0, 0, NULL);
  g_autoptr (GPtrArray) choices = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GString) question = g_string_new (NULL);
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
  Reader self = { list, question, choices };
  gboolean is_sound = TRUE;

  for (gsize i = 0; lines[i] != NULL; i++)
    g_strstrip (lines[i]);

  for (gsize i = 0; is_sound && lines[i] != NULL; i++)
    {
      g_autoptr (GMatchInfo) match = NULL;
      const gboolean is_in_text = question->len > 0 && choices->len == 0;
      const gsize n_feedback = !is_in_text && g_regex_match (feedback_line, lines[i], 0, NULL)
                                   ? measure_feedback (lines + i, answer_line)
                                   : 0;

      if (n_feedback > 0)
        {
          i += n_feedback - 1;
        }
      else if (g_regex_match (answer_line, lines[i], 0, &match))
        {
          g_autofree char *answer = g_match_info_fetch (match, 1);

          is_sound = end_question (&self, answer, error);
        }
      else if (question->len > 0 && is_choice (lines[i], choices->len))
        {
          g_ptr_array_add (choices, g_strdup (lines[i] + 2));
        }
      else if (choices->len == 0)
        {
          g_string_append_printf (question, question->len > 0 ? "\n%s" : "%s", lines[i]);
        }
      else if (*lines[i] != '\0')
        {
          is_sound = take_loose_line (&self, lines, i, error);
        }
    }

  return is_sound && (question->len == 0 || end_question (&self, "", error));
}
