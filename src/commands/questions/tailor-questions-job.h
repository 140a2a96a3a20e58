/* The job `questions`: what a file of questions holds, and what needs a look before it is given. */

#pragma once

#include "data/tailor-questions.h"
#include "jobs/tailor-job.h"

#define TAILOR_QUESTION_TABLE "items"

/* Its result's detail is the TailorQuestions. */
extern const TailorJobClass tailor_questions_job;

/* Returns: (transfer full): the result for @questions, whose reading gave @notes. */
TailorResult *tailor_questions_describe (const TailorRequest *request,
                                         const TailorQuestions *questions,
                                         const GPtrArray *notes);
