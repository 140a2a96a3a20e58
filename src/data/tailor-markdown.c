#include "data/tailor-markdown.h"

/* A mark that must stay text is swapped for a stand-in while cmark parses, and swapped back in the
 * tree. Unlike a backslash, that works inside code too. The stand-ins are Unicode's noncharacters,
 * which it sets aside for such use. */
#define MARKS "<&[*_\\"
#define FIRST_STAND_IN 0xFDD0

/* Put before a single line, so that its first characters start no block. */
#define LEAD "x "

/* Whether the star at @at is one of those in a*b or (a+b)**2. */
static gboolean
is_operator (const char *text, const char *at)
{
  const char *first = at > text && at[-1] == '*' ? at - 1 : at;
  const char *after = first[1] == '*' ? first + 2 : first + 1;
  const gunichar left = first > text ? g_utf8_get_char (g_utf8_prev_char (first)) : ' ';
  const gunichar right = g_utf8_get_char (after);

  return (g_unichar_isalnum (left) || left == ')') && (g_unichar_isalnum (right) || right == '(');
}

/* Whether the mark at @at in @text is meant as itself. */
static gboolean
is_literal (const char *text, const char *at)
{
  const char before = at > text ? at[-1] : ' ';

  switch (*at)
    {
    case '<':
    case '&':
      return TRUE;
    case '[':
      return before != '!' || (at - text >= 2 && at[-2] == '\\');
    case '*':
      return is_operator (text, at);
    case '_':
      return g_str_has_prefix (at, "___") || (before == '_' && at[1] == '_')
             || (at - text >= 2 && g_str_has_prefix (at - 2, "___"));
    case '\\':
      return at[1] == '\0' || strchr ("\\*_`#!>+-.", at[1]) == NULL;
    default:
      return FALSE;
    }
}

static void
append_protected (GString *source, const char *text)
{
  for (const char *at = text; *at != '\0'; at++)
    if (is_literal (text, at))
      {
        g_string_append_unichar (source, FIRST_STAND_IN + (strchr (MARKS, *at) - MARKS));
      }
    else
      {
        if (*at == '\\')
          g_string_append_c (source, *at++);
        g_string_append_c (source, *at);
      }
}

static void
restore_marks (cmark_node *node, gsize skipped)
{
  g_autoptr (GString) text = g_string_new (NULL);
  const char *literal = cmark_node_get_literal (node);

  for (const char *at = literal + MIN (skipped, strlen (literal)); *at != '\0';
       at = g_utf8_next_char (at))
    {
      const gunichar c = g_utf8_get_char (at);
      const gboolean stands_in = c >= FIRST_STAND_IN && c < FIRST_STAND_IN + strlen (MARKS);

      g_string_append_unichar (text, stands_in ? (gunichar) MARKS[c - FIRST_STAND_IN] : c);
    }
  cmark_node_set_literal (node, text->str);
}

static void
replace_by_children (cmark_node *node)
{
  while (cmark_node_first_child (node) != NULL)
    cmark_node_insert_before (node, cmark_node_first_child (node));
  cmark_node_free (node);
}

cmark_node *
tailor_markdown_parse (const char *text, const TailorQuestions *questions)
{
  g_autoptr (GString) source = g_string_new (strchr (text, '\n') == NULL ? LEAD : "");
  g_autoptr (cmark_iter) iter = NULL;
  gsize skipped = source->len;
  cmark_event_type event;
  cmark_node *tree;

  append_protected (source, text);
  tree = cmark_parse_document (source->str, source->len, CMARK_OPT_VALIDATE_UTF8);
  iter = cmark_iter_new (tree);
  while ((event = cmark_iter_next (iter)) != CMARK_EVENT_DONE)
    {
      cmark_node *node = cmark_iter_get_node (iter);
      const cmark_node_type type = cmark_node_get_type (node);

      if (cmark_node_get_literal (node) != NULL)
        {
          restore_marks (node, skipped);
          skipped = 0;
        }
      else if (event == CMARK_EVENT_EXIT
               && (type == CMARK_NODE_LINK
                   || (type == CMARK_NODE_IMAGE
                       && tailor_questions_find_image (questions, cmark_node_get_url (node))
                              == NULL)))
        {
          replace_by_children (node);
        }
    }

  return tree;
}

static void
embed_image (cmark_node *node, const TailorQuestions *questions)
{
  const TailorImage *image = tailor_questions_find_image (questions, cmark_node_get_url (node));
  g_autofree char *data =
      g_base64_encode (g_bytes_get_data (image->bytes, NULL), g_bytes_get_size (image->bytes));
  g_autofree char *address = g_strconcat ("data:", image->media_type, ";base64,", data, NULL);

  cmark_node_set_url (node, address);
  cmark_node_set_title (node, "");
}

char *
tailor_markdown_to_html (const char *text, const TailorQuestions *questions)
{
  g_autoptr (cmark_node) tree = tailor_markdown_parse (text, questions);
  g_autoptr (cmark_iter) iter = cmark_iter_new (tree);
  cmark_event_type event;

  while ((event = cmark_iter_next (iter)) != CMARK_EVENT_DONE)
    if (event == CMARK_EVENT_ENTER
        && cmark_node_get_type (cmark_iter_get_node (iter)) == CMARK_NODE_IMAGE)
      embed_image (cmark_iter_get_node (iter), questions);

  /* The tree has no HTML and no foreign address. The safe mode would only drop images in SVG, which
   * run no script inside an <img>. */
  return cmark_render_html (tree, CMARK_OPT_HARDBREAKS | CMARK_OPT_UNSAFE);
}

char *
tailor_markdown_to_line (const char *text, const TailorQuestions *questions)
{
  g_autoptr (cmark_node) tree = tailor_markdown_parse (text, questions);
  g_autoptr (cmark_iter) iter = cmark_iter_new (tree);
  GString *line = g_string_new (NULL);

  while (cmark_iter_next (iter) != CMARK_EVENT_DONE)
    {
      cmark_node *node = cmark_iter_get_node (iter);
      const cmark_node_type type = cmark_node_get_type (node);
      const gboolean parts_words = type <= CMARK_NODE_LAST_BLOCK || type == CMARK_NODE_SOFTBREAK
                                   || type == CMARK_NODE_LINEBREAK;

      if (parts_words && line->len > 0 && line->str[line->len - 1] != ' ')
        g_string_append_c (line, ' ');
      if (cmark_node_get_literal (node) != NULL)
        g_string_append (line, cmark_node_get_literal (node));
    }

  return g_strstrip (g_strdelimit (g_string_free (line, FALSE), "\n", ' '));
}

char *
tailor_markdown_escape (const char *text)
{
  GString *escaped = g_string_new (NULL);

  for (const char *at = text; *at != '\0'; at++)
    {
      const gboolean starts_line = at > text && at[-1] == '\n';

      if (strchr ("\\*_`", *at) != NULL || g_str_has_prefix (at, "![")
          || (starts_line && strchr ("#>+-", *at) != NULL))
        g_string_append_c (escaped, '\\');
      g_string_append_c (escaped, *at);
    }

  return g_string_free (escaped, FALSE);
}
