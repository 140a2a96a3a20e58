/* A run as it stood at any moment. @round may lie between two rounds, for smooth movement, and is
 * clamped to those there are. @selected is a person, or n_persons plus an item, or -1. Everything
 * returned is (transfer full). */

#pragma once

#include "commands/run/tailor-run-tables.h"

/* The tags of the layers that can be clicked. */
typedef enum
{
  TAILOR_RUN_TAG_PERSONS = 1,
  TAILOR_RUN_TAG_ITEMS,
} TailorRunTag;

/* The person, or n_persons plus the item, at @index of a clicked layer; else -1. A large group is
 * drawn by a sample, so the index is not the person's. */
gssize tailor_run_figure_get_member (const TailorRun *run, int tag, gsize index);

/* "order": the paths of persons and items on their one continuum. */
TailorFigure *tailor_run_order_figure (const TailorRun *run, double round, gssize selected);
/* "ranks": computed against true rank or, on real answers, against that in the full test. */
TailorFigure *tailor_run_ranks_figure (const TailorRun *run, double round, gssize selected);
/* "fill": the percent of fill, with its base rate. */
TailorFigure *tailor_run_fill_figure (const TailorRun *run, double round);
