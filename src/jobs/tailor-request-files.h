/* The files of a request, for the guard that keeps outputs off them. */

#pragma once

#include "io/tailor-file-guard.h"
#include "jobs/tailor-job.h"

/* Adds the files that @self reads, and then those that its job writes while it runs. Fails if one
 * of the latter may not be written. */
gboolean
tailor_request_guard_files (const TailorRequest *self, TailorFileGuard *guard, GError **error);
