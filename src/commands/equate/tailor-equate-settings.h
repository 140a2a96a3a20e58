/* The settings of the `equate` job. Its first file is form X, and its second form Y. */

#pragma once

#include "forms/tailor-side.h"
#include "jobs/tailor-job.h"

extern const TailorChoice tailor_equating_method_choices[];
extern const TailorChoice tailor_linking_choices[];

void tailor_equate_declare (TailorSettings *settings);
/* Whether the setting called @name can matter, given the files of the forms @x and @y. */
gboolean
tailor_equate_uses_setting (const TailorDataset *x, const TailorDataset *y, const char *name);

/* The place of a form among the job's files. */
static inline gsize
tailor_equate_get_slot (TailorTestSide side)
{
  return side == TAILOR_X ? 0 : 1;
}

/* The name of the setting that gives a score table's number of items. */
static inline const char *
tailor_equate_length_setting (TailorTestSide side)
{
  return side == TAILOR_X ? "x-items" : "y-items";
}
