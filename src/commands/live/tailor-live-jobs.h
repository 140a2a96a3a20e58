/* The commands of a live test. Each reads its one operand itself, from the request's paths. */

#pragma once

#include "jobs/tailor-job.h"

extern const TailorJobClass tailor_serve_job;
extern const TailorJobClass tailor_proctor_job;
/* Its result has a TailorRun once there is an answer. */
extern const TailorJobClass tailor_results_job;
