/* A sitting as a file of responses. */

#pragma once

#include "io/tailor-dataset.h"
#include "io/tailor-reading.h"

/* The answers so far, under the present keys and without the withdrawn questions. Of the reading's
 * settings, only the excluded items apply: a question that was not asked is no omission. */
TailorDataset *tailor_sitting_import (const char *path,
                                      const char *name,
                                      TailorDatasetKind kinds,
                                      TailorReading *reading,
                                      GError **error);
