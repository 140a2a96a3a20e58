/* The published sources of the methods that a report's results rest on. */

#pragma once

#include "jobs/tailor-result.h"
#include "report/tailor-typesetter.h"

void tailor_references_add (TailorTypesetter *document,
                            const TailorResult *const *results,
                            gsize n_results);
