/* Moodle's texts as Markdown. Emphasis, code, lists, images, powers and indices are kept; a table
 * becomes a line for each row; colours, fonts and links are dropped. */

#include "data/tailor-markdown.h"
#include "io/questions/tailor-question-formats.h"
#include "io/recognise/tailor-words.h"

#define TAG_PATTERN "<!--(?s:.*?)(?:-->|\\z)|<(/?)([a-zA-Z][a-zA-Z0-9:]*+)((?:\\s[^<>]*+)?)/?>"
#define BLOCK_TAGS "p div h1 h2 h3 h4 h5 h6 ul ol table blockquote hr"
#define SILENT_TAGS "span font a tbody thead small"

typedef struct
{
  GString *out;
  gboolean is_html; /* Otherwise white space counts, and an unknown tag is text. */
  gboolean is_code; /* Within <code> or <pre>, where nothing is escaped. */
  gboolean is_pre;
  gboolean is_hidden; /* Within <script> or <style>. */
  gssize starts[2];   /* In @out: of the emphasis that is open, by its strength; or -1. */
  gssize index_start; /* Of the power or index that is open, or -1. */
  guint number;       /* Of the next entry in a numbered list; 0 in another. */
} Writer;

/* cmark knows every entity of HTML. */
static void
append_entity (GString *text, const char *entity, gsize length)
{
  g_autoptr (cmark_node) tree = cmark_parse_document (entity, length, CMARK_OPT_VALIDATE_UTF8);
  const char *literal =
      cmark_node_get_literal (cmark_node_first_child (cmark_node_first_child (tree)));

  g_string_append (text, literal != NULL ? literal : " ");
}

static char *
dup_decoded (const char *html, gsize length, gboolean folds_space)
{
  GString *text = g_string_new (NULL);

  for (const char *at = html; at < html + length; at++)
    {
      const gsize n = *at == '&' ? strspn (at + 1, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "#") : 0;

      if (n > 0 && at[n + 1] == ';')
        {
          append_entity (text, at, n + 2);
          at += n + 1;
        }
      else if (!folds_space || !g_ascii_isspace (*at))
        {
          g_string_append_c (text, *at);
        }
      else if (text->len == 0 || text->str[text->len - 1] != ' ')
        {
          g_string_append_c (text, ' ');
        }
    }
  g_string_replace (text, "\u00a0", " ", 0);

  return g_string_free (text, FALSE);
}

static void
write_text (Writer *self, const char *html, gsize length)
{
  g_autofree char *text = dup_decoded (html, length, self->is_html && !self->is_pre);
  g_autofree char *escaped =
      self->is_html && !self->is_code ? tailor_markdown_escape (text) : g_strdup (text);
  const gboolean starts_line = self->out->len == 0 || self->out->str[self->out->len - 1] == '\n';
  const char *start = starts_line && !self->is_pre ? escaped + strspn (escaped, " ") : escaped;

  if (self->is_hidden)
    return;
  if (starts_line && self->is_html && !self->is_code && *start != '\0'
      && strchr ("#>+-", *start) != NULL)
    g_string_append_c (self->out, '\\');
  g_string_append (self->out, start);
}

/* Ends the line, with @n line feeds in all. */
static void
break_line (Writer *self, gsize n)
{
  GString *out = self->out;

  while (out->len > 0 && g_ascii_isspace (out->str[out->len - 1]))
    g_string_truncate (out, out->len - 1);
  if (out->len > 0)
    g_string_append_len (out, "\n\n", (gssize) n);
}

/* Returns: (transfer full) (nullable): what was written since *@start, which is taken back. */
static char *
take_back (Writer *self, gssize *start)
{
  char *text =
      *start >= 0 && (gsize) *start <= self->out->len ? g_strdup (self->out->str + *start) : NULL;

  if (text != NULL)
    g_string_truncate (self->out, *start);
  *start = -1;

  return text;
}

/* Markdown wants the spaces outside the stars, and has no emphasis within a word or over lines. */
static void
end_emphasis (Writer *self, gboolean is_strong)
{
  g_autofree char *text = take_back (self, &self->starts[is_strong]);
  g_autofree char *core = text != NULL ? g_strstrip (g_strdup (text)) : NULL;
  const char *stars = is_strong ? "**" : "*";
  gsize indent;

  if (text == NULL)
    return;

  indent = strspn (text, " \n");
  g_string_append_len (self->out, text, (gssize) indent);
  if (*core == '\0' || strchr (core, '\n') != NULL || strpbrk (text, "\t\r\f\v") != NULL
      || (self->out->len > 0 && strchr (" \n(", self->out->str[self->out->len - 1]) == NULL))
    g_string_append (self->out, text + indent);
  else
    g_string_append_printf (self->out, "%s%s%s%s", stars, core, stars,
                            text + indent + strlen (core));
}

/* In Unicode's raised or lowered characters where it has them all, and else as ^(…) or _(…). */
static void
end_index (Writer *self, gboolean is_raised)
{
  static const char plain[] = "0123456789+-=()n";
  const char *shifted = is_raised ? "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿ" : "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₙ";
  g_autofree char *text = take_back (self, &self->index_start);

  if (text != NULL && text[strspn (text, plain)] != '\0')
    g_string_append_printf (self->out, is_raised ? "^(%s)" : "\\_(%s)", text);
  else
    for (const char *at = text; at != NULL && *at != '\0'; at++)
      g_string_append_unichar (self->out, g_utf8_get_char (g_utf8_offset_to_pointer (
                                              shifted, strchr (plain, *at) - plain)));
}

static char *
dup_attribute (const char *attributes, const char *name)
{
  g_autofree char *pattern =
      g_strdup_printf ("\\s%s\\s*=\\s*(?|\"([^\"]*+)\"|'([^']*+)'|(\\S++))", name);
  g_auto (GStrv) parts = g_regex_split_simple (pattern, attributes, G_REGEX_CASELESS, 0);

  return g_strv_length (parts) > 1 ? dup_decoded (parts[1], strlen (parts[1]), TRUE)
                                   : g_strdup ("");
}

static void
write_image (Writer *self, const char *attributes)
{
  g_autofree char *description = dup_attribute (attributes, "alt");
  g_autofree char *address = dup_attribute (attributes, "src");

  g_string_append_printf (self->out, "![%s](%s)", g_strdelimit (description, "[]", ' '), address);
}

/* Returns FALSE unless @tag is one that shapes words within a line. */
static gboolean
write_inline_tag (Writer *self, const char *tag, gboolean closes)
{
  const gboolean is_strong = tailor_name_is (tag, "b strong");

  if (is_strong || tailor_name_is (tag, "i em u"))
    {
      if (closes)
        end_emphasis (self, is_strong);
      else if (!self->is_code)
        self->starts[is_strong] = (gssize) self->out->len;
    }
  else if (tailor_name_is (tag, "sup sub"))
    {
      if (closes)
        end_index (self, tailor_name_is (tag, "sup"));
      else
        self->index_start = (gssize) self->out->len;
    }
  else if (tailor_name_is (tag, "code tt kbd"))
    {
      g_string_append (self->out, self->is_pre ? "" : "`");
      self->is_code = self->is_pre || !closes;
    }
  else
    {
      return tailor_name_is (tag, SILENT_TAGS);
    }

  return TRUE;
}

/* Returns FALSE for a @tag that it does not know. */
static gboolean
write_tag (Writer *self, const char *tag, gboolean closes, const char *attributes)
{
  if (tailor_name_is (tag, BLOCK_TAGS))
    {
      if (tailor_name_is (tag, "ul ol"))
        self->number = !closes && tailor_name_is (tag, "ol");
      break_line (self, 2);
    }
  else if (tailor_name_is (tag, "br tr li"))
    {
      break_line (self, 1);
      if (!closes && tailor_name_is (tag, "li") && self->number > 0)
        g_string_append_printf (self->out, "%u. ", self->number++);
      else if (!closes && tailor_name_is (tag, "li"))
        g_string_append (self->out, "- ");
    }
  else if (tailor_name_is (tag, "td th"))
    {
      if (!closes && self->out->len > 0 && self->out->str[self->out->len - 1] != '\n')
        g_string_append (self->out, " | ");
    }
  else if (tailor_name_is (tag, "pre"))
    {
      break_line (self, 1);
      g_string_append (self->out, "```\n");
      self->is_code = self->is_pre = !closes;
    }
  else if (tailor_name_is (tag, "img"))
    {
      write_image (self, attributes);
    }
  else if (self->is_html && tailor_name_is (tag, "script style"))
    {
      self->is_hidden = !closes;
    }
  else
    {
      return write_inline_tag (self, tag, closes);
    }

  return TRUE;
}

char *
tailor_moodle_text_to_markdown (const char *text, const char *format)
{
  static GRegex *tags;
  g_autoptr (GMatchInfo) match = NULL;
  Writer self = { .is_html = g_strcmp0 (format, "html") == 0,
                  .starts = { -1, -1 },
                  .index_start = -1 };
  int done = 0;

  if (g_strcmp0 (format, "markdown") == 0)
    return g_strstrip (g_strdup (text));
  if (g_strcmp0 (format, "plain_text") == 0)
    return g_strstrip (tailor_markdown_escape (text));

  if (g_once_init_enter (&tags))
    g_once_init_leave (&tags, g_regex_new (TAG_PATTERN, G_REGEX_RAW, 0, NULL));
  self.out = g_string_new (NULL);
  for (g_regex_match (tags, text, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL))
    {
      g_autofree char *tag = g_match_info_fetch (match, 2);
      g_autofree char *attributes = g_match_info_fetch (match, 3);
      int start, end;

      g_match_info_fetch_pos (match, 0, &start, &end);
      write_text (&self, text + done, start - done);
      if (tag != NULL && attributes != NULL
          && !write_tag (&self, tag, text[start + 1] == '/', attributes) && !self.is_html)
        write_text (&self, text + start, end - start);
      done = end;
    }
  write_text (&self, text + done, strlen (text + done));

  return g_strstrip (g_string_free (self.out, FALSE));
}
