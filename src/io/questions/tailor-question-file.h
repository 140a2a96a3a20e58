/* Reading a test's questions: a sheet, Aiken, GIFT or Moodle XML. See docs/questions.md. */

#pragma once

#include "core/tailor-context.h"
#include "core/tailor-note.h"
#include "data/tailor-questions.h"

/* With its images. */
#define TAILOR_MAX_QUESTION_BYTES (100 * 1000 * 1000)

/* Tells the format by the content. @import (nullable) may hold any of tailor_import_settings. What
 * was left out, and what needs a look, is added to @notes. A question may lack its key. */
TailorQuestions *tailor_questions_load (GFile *file,
                                        const TailorSettings *import,
                                        GPtrArray *notes,
                                        TailorContext *context,
                                        GError **error);
/* The same from memory. Images are looked for in @folder (nullable) and below it. */
TailorQuestions *tailor_questions_parse (GBytes *bytes,
                                         const char *title,
                                         const char *folder,
                                         const TailorSettings *import,
                                         GPtrArray *notes,
                                         TailorContext *context,
                                         GError **error);

/* Whether @file is a sheet of questions and not of answers, or is in one of the other formats. It
 * looks at small files only, and waits for the disk. */
gboolean tailor_file_holds_questions (GFile *file);
