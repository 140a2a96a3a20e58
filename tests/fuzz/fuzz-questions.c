/* Any bytes as a file of questions. What is read must be valid text, and render to HTML with no tag
 * but Markdown's own. */

#include "data/tailor-markdown.h"
#include "io/questions/tailor-question-file.h"
#include "tailor-fuzz.h"

#define FOREIGN_TAG                                                                                \
  "<(?!/?(p|em|strong|code|pre|ul|ol|li|h[1-6]|blockquote|br|hr)[ >]|img src=\"data:image/)"

static void
render (const char *text, const TailorQuestions *questions)
{
  g_autofree char *html = NULL;

  g_assert_true (g_utf8_validate (text, -1, NULL));
  html = tailor_markdown_to_html (text, questions);
  g_assert_false (g_regex_match_simple (FOREIGN_TAG, html, G_REGEX_RAW, 0));
}

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  g_autoptr (GBytes) bytes = g_bytes_new (data, size);
  g_autoptr (GPtrArray) notes = tailor_notes_new ();
  g_autoptr (GError) error = NULL;
  g_autoptr (TailorQuestions) questions =
      tailor_questions_parse (bytes, "", NULL, NULL, notes, NULL, &error);
  g_autoptr (TailorQuestions) restored = NULL;
  g_autoptr (GVariant) stored = NULL;

  g_assert_true ((questions == NULL) == (error != NULL));
  if (questions == NULL)
    return 0;

  stored = g_variant_ref_sink (tailor_questions_to_variant (questions));
  restored = tailor_questions_new_from_variant (stored, NULL);
  g_assert_nonnull (restored);
  for (gsize j = 0; j < questions->n_questions; j++)
    {
      render (questions->questions[j].text, questions);
      for (guint k = 0; k < questions->questions[j].n_choices; k++)
        render (questions->questions[j].choices[k], questions);
    }

  return 0;
}
