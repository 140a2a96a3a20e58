/* The readers of each format of questions. Every text is UTF-8 whose lines end in a line feed. */

#pragma once

#include "io/questions/tailor-question-list.h"
#include "io/tailor-grid.h"
#include "io/tailor-reading.h"

gboolean tailor_question_sheet_has_headings (const TailorGrid *grid);
gboolean tailor_question_sheet_read (TailorQuestionList *list,
                                     const TailorGrid *grid,
                                     TailorReading *reading,
                                     GError **error);

gboolean tailor_aiken_matches (const char *text);
gboolean tailor_aiken_read (TailorQuestionList *list, const char *text, GError **error);

gboolean tailor_gift_matches (const char *text);
gboolean tailor_gift_read (TailorQuestionList *list, const char *text, GError **error);

gboolean tailor_moodle_xml_matches (const char *text);
gboolean tailor_moodle_xml_read (TailorQuestionList *list, const char *text, GError **error);

/* Returns: (transfer full): @text as Markdown. @format is Moodle's name for what it is written in:
 * "html", "plain_text", "markdown", or anything else for text that may have some tags. */
char *tailor_moodle_text_to_markdown (const char *text, const char *format);
/* Returns: (transfer full): the last part of a category's @path, such as "$course$/top/Algebra". */
char *tailor_moodle_dup_category (const char *path);
