/* The files that can be written from a run: its log, the simulated answers and their true values,
 * and a bank that the method learned. */

#pragma once

#include "jobs/tailor-job.h"

extern const TailorOutput tailor_run_outputs[];
