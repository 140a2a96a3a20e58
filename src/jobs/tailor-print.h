/* A result as the command line prints it. */

#pragma once

#include "jobs/tailor-result.h"

/* Writes one JSON object, or a short report: the sentence, the values and the short tables. */
gboolean tailor_result_print (const TailorResult *result,
                              gboolean json,
                              GOutputStream *stream,
                              GError **error);
