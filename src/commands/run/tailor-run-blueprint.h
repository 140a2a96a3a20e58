/* How the tests of a run met their blueprint, counted afresh from the items that were asked. */

#pragma once

#include "core/tailor-table.h"
#include "tailoring/tailor-runner.h"

/* Returns: (transfer full): "blueprint", with a row for each rule of @outcome, which has some. All
 * enemies share one row, and so do the items that must be given, and those that must not. */
TailorTable *tailor_run_blueprint_table (const TailorOutcome *outcome);
