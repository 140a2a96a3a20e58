/* How many persons each item of a bank was calibrated on. The numbers are an attribute of the
 * items, so they stay with the bank in files, projects and selections. */

#pragma once

#include "data/tailor-answers.h"
#include "irt/tailor-bank.h"

#define TAILOR_SAMPLE_ATTRIBUTE "calibration_n"

/* Notes in @bank the number of persons in @answers who answered each item. Only
 * those count who have @weights (nullable). */
void tailor_bank_set_sample (TailorBank *bank, const TailorAnswers *answers, const double *weights);
/* Fills @sizes, by item. An item that has no such number is taken as exact, and gets INFINITY. */
void tailor_bank_get_sample_sizes (const TailorBank *bank, float *sizes);

/* Adds to @counts, by item, the persons who answered it and have @weights (nullable). */
void
tailor_sample_count_answers (const TailorAnswers *answers, const double *weights, guint32 *counts);

/* Whether the items have so many @answers that their errors are too small to matter to what is done
 * with their parameters. A rough calibration then serves. */
static inline gboolean
tailor_sample_is_ample (const TailorAnswers *answers)
{
  return tailor_answers_count (answers) >= 30000 * answers->n_items;
}
