/* GIFT: questions between blank lines, as in "::Name:: Text {=right ~wrong#feedback}". */

#include <glib/gi18n.h>

#include "io/questions/tailor-question-formats.h"
#include "io/recognise/tailor-words.h"

#define CATEGORY_MARK "$CATEGORY:"
#define BLANK "_____"

/* A piece of the file, from @start to before @end. */
typedef struct
{
  const char *start;
  const char *end;
} Span;

gboolean
tailor_gift_matches (const char *text)
{
  return g_regex_match_simple ("\\{\\s*+([=~#}]|(T|F|TRUE|FALSE)\\s*+[#}])", text, G_REGEX_CASELESS,
                               0);
}

/* Returns the first of @marks in @span that no backslash escapes, or else its end. */
static const char *
find_any (Span span, const char *marks)
{
  for (const char *at = span.start; at < span.end; at += *at == '\\' ? 2 : 1)
    if (strchr (marks, *at) != NULL)
      return at;

  return span.end;
}

/* The same for a @mark of one character several times. */
static const char *
find_run (Span span, const char *mark)
{
  const char first[] = { *mark, '\0' };
  const char *at = find_any (span, first);

  while (at < span.end && !g_str_has_prefix (at, mark))
    at = find_any ((Span){ at + 1, span.end }, first);

  return at;
}

static Span
trim (Span span)
{
  while (span.start < span.end && g_ascii_isspace (*span.start))
    span.start++;
  while (span.start < span.end && g_ascii_isspace (span.end[-1]))
    span.end--;

  return span;
}

static char *
dup_unescaped (Span span)
{
  GString *text = g_string_new (NULL);

  for (const char *at = span.start; at < span.end; at++)
    if (*at == '\\' && at + 1 < span.end && strchr ("~=#{}:\\n", at[1]) != NULL)
      g_string_append_c (text, *++at == 'n' ? '\n' : *at);
    else
      g_string_append_c (text, *at);

  return g_string_free (text, FALSE);
}

/* Moves @span past a format such as "[html]". Returns its name in Moodle XML, or else @usual. */
static const char *
take_format (Span *span, const char *usual)
{
  static const char *const formats[][2] = {
    { "[html]", "html" },
    { "[plain]", "plain_text" },
    { "[markdown]", "markdown" },
    { "[moodle]", "" },
  };

  *span = trim (*span);
  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    if (span->start < span->end && g_str_has_prefix (span->start, formats[i][0]))
      {
        span->start += strlen (formats[i][0]);
        return formats[i][1];
      }

  return usual;
}

/* @span starts at its "=" or "~". */
static void
read_choice (TailorRawQuestion *draft, Span span, const char *format)
{
  double share = *span.start == '=';
  g_autofree char *text = NULL;

  span = trim ((Span){ span.start + 1, find_any (span, "#") });
  if (span.start < span.end && *span.start == '%')
    {
      char *end;
      const double percent = g_ascii_strtod (span.start + 1, &end);

      if (end > span.start + 1 && end < span.end && *end == '%')
        {
          share = percent / 100;
          span.start = end + 1;
        }
    }
  format = take_format (&span, format);
  text = dup_unescaped (span);
  tailor_raw_question_add_choice (draft, tailor_moodle_text_to_markdown (text, format), share);
}

/* Returns the end of the choice that starts @span. Where every choice has a line of its own, an "="
 * within a line belongs to its text or its feedback, as in "~x = 3". */
static const char *
find_choice_end (Span span, gboolean is_by_lines)
{
  const char *at = span.start;

  while ((at = find_any ((Span){ at + 1, span.end }, "=~")) < span.end)
    {
      const char *before = at - 1;

      while (*before == ' ' || *before == '\t')
        before--;
      if (!is_by_lines || *at == '~' || *before == '\n')
        break;
    }

  return at;
}

static void
read_answers (TailorRawQuestion *draft, Span span, const char *format)
{
  g_autofree char *first = dup_unescaped (trim ((Span){ span.start, find_any (span, "#") }));
  g_autofree char *whole = g_strndup (span.start, span.end - span.start);
  const gboolean is_by_lines = g_regex_match_simple ("\\n\\h*=", whole, 0, 0)
                               || g_regex_match_simple ("^\\s*=.*\\n", whole, 0, 0);

  span = trim ((Span){ span.start, find_run (span, "####") });
  if (tailor_name_is (first, "t true f false") && g_ascii_isalpha (*first))
    tailor_raw_question_add_true_false (draft, g_ascii_toupper (*first) == 'T');
  else if (find_any (span, "~") == span.end || strchr ("=~", *span.start) == NULL)
    draft->omission = TAILOR_OMIT_OTHER_KIND;
  else
    for (const char *end; span.start < span.end; span.start = end)
      {
        end = find_choice_end (span, is_by_lines);
        read_choice (draft, (Span){ span.start, end }, format);
      }
}

/* @line is where it starts in the file. */
static gboolean
read_question (TailorQuestionList *list,
               const char *block,
               const char *category,
               gsize line,
               GError **error)
{
  g_autoptr (TailorRawQuestion) draft = tailor_raw_question_new ();
  Span rest = trim ((Span){ block, block + strlen (block) });
  const char *name_end = g_str_has_prefix (rest.start, "::")
                             ? find_run ((Span){ rest.start + 2, rest.end }, "::")
                             : rest.end;
  g_autofree char *before = NULL, *after = NULL, *text = NULL;
  const char *format, *open, *close;

  if (name_end < rest.end)
    {
      draft->name = dup_unescaped (trim ((Span){ rest.start + 2, name_end }));
      rest.start = name_end + 2;
    }
  format = take_format (&rest, "");
  open = find_any (rest, "{");
  close = find_any ((Span){ open, rest.end }, "}");
  if (open < rest.end && close == rest.end)
    return tailor_input_error (
        error, _ ("The question that starts in line %zu lacks its closing brace."), line);

  /* Where text follows the choices, they fill a blank in it. */
  before = dup_unescaped ((Span){ rest.start, open });
  after = dup_unescaped ((Span){ MIN (close + 1, rest.end), rest.end });
  text = g_strconcat (before, *after != '\0' ? BLANK : "", after, NULL);
  draft->text = tailor_moodle_text_to_markdown (text, format);
  tailor_raw_question_add_attribute (draft, "category", category);

  if (open == rest.end || find_any ((Span){ close, rest.end }, "{") < rest.end)
    draft->omission = TAILOR_OMIT_OTHER_KIND;
  else
    read_answers (draft, (Span){ open + 1, close }, format);

  return tailor_question_list_add (list, draft, error);
}

/* Whether a brace is open after @line, given whether one @is_open before it. */
static gboolean
follow_braces (const char *line, gboolean is_open)
{
  const char *end = line + strlen (line);

  for (const char *at = line; (at = find_any ((Span){ at, end }, "{}")) < end; at++)
    is_open = *at == '{';

  return is_open;
}

gboolean
tailor_gift_read (TailorQuestionList *list, const char *text, GError **error)
{
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
  g_autoptr (GString) block = g_string_new (NULL);
  g_autofree char *category = g_strdup ("");
  gboolean is_open = FALSE;
  gsize first_line = 0;

  for (gsize i = 0; i == 0 || lines[i - 1] != NULL; i++)
    {
      const char *line = lines[i] != NULL ? g_strchomp (lines[i]) + strspn (lines[i], " \t") : "";
      const gboolean is_category = g_str_has_prefix (line, CATEGORY_MARK);
      /* People leave out the blank line before a name, and put some among the choices. */
      const gboolean continues = is_open && lines[i] != NULL && *line == '\0';
      const gboolean ends =
          !continues && (*line == '\0' || is_category || g_str_has_prefix (line, "::"));

      if (ends && block->len > 0)
        {
          if (!read_question (list, block->str, category, first_line, error))
            return FALSE;
          g_string_truncate (block, 0);
        }

      if (is_category)
        {
          g_free (category);
          category = tailor_moodle_dup_category (line + strlen (CATEGORY_MARK));
        }
      else if (*line != '\0' && !g_str_has_prefix (line, "//"))
        {
          first_line = block->len > 0 ? first_line : i + 1;
          is_open = follow_braces (line, is_open && block->len > 0);
          g_string_append_printf (block, "%s\n", lines[i]);
        }
    }

  return TRUE;
}
