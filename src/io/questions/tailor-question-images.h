/* Brings the images that questions show into their TailorQuestions. Only images are read, and only
 * from the folder of the questions or below it: a file from elsewhere cannot have a teacher's other
 * files shown to a class. */

#pragma once

#include "data/tailor-questions.h"

typedef struct _TailorQuestionImages TailorQuestionImages;

/* @questions must outlive it. @folder is (nullable). */
TailorQuestionImages *tailor_question_images_new (TailorQuestions *questions, const char *folder);
void tailor_question_images_free (TailorQuestionImages *self);

/* Returns: (transfer full) (nullable): @markdown with each image's new address, or NULL if one is
 * lacking. @embedded holds GBytes by name, and is looked in first. */
char *tailor_question_images_take_in (TailorQuestionImages *self,
                                      const char *markdown,
                                      GHashTable *embedded);
/* Returns: (transfer none): the old addresses of those that were lacking. */
const GPtrArray *tailor_question_images_get_lacking (const TailorQuestionImages *self);
