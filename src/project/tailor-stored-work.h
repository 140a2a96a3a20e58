/* Keeps an output from wiping out a project that holds more work than the output itself. */

#pragma once

#include "jobs/tailor-job.h"

/* Checks that @file may be replaced by a project of one @result of @job. Before the job has run,
 * @result is NULL and less can be told. For an output that is no project, both are NULL.
 *
 * Any file that is no project may be replaced. A project may if it has one page only, and its
 * result is not finished where @result is unfinished. Work that accumulates, such as a study's
 * replications, must be in @result too. Fails with TAILOR_ERROR_INPUT. */
gboolean tailor_stored_work_check (GFile *file,
                                   const TailorJobClass *job,
                                   const TailorResult *result,
                                   GError **error);
