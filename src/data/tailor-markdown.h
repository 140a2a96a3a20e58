/* The Markdown of questions.
 *
 * It is CommonMark, less whatever would change a question that was typed with no thought of
 * Markdown: HTML, entities and links stay as text; so do the stars of 2*3*4, a blank of underscores
 * and the backslashes of \(x\); a single line such as "> 5" or "1." is no quotation or list; and
 * every line break counts. */

#pragma once

#include <cmark.h>

#include "data/tailor-questions.h"

/* Returns: (transfer full): a tree with no HTML and no links. Its images are those of @questions;
 * any other gives way to its description. */
cmark_node *tailor_markdown_parse (const char *text, const TailorQuestions *questions);

/* Returns: (transfer full): HTML that is safe to put in a page. Images are in it as data:
 * addresses, so it fetches nothing. */
char *tailor_markdown_to_html (const char *text, const TailorQuestions *questions);
/* Returns: (transfer full): the words alone, on one line. */
char *tailor_markdown_to_line (const char *text, const TailorQuestions *questions);

/* Returns: (transfer full): Markdown that shows as @text. */
char *tailor_markdown_escape (const char *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (cmark_node, cmark_node_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (cmark_iter, cmark_iter_free)
