/* The answers that known items imply: those predicted beyond a confidence. */

#pragma once

#include "core/tailor-context.h"
#include "data/tailor-answers.h"
#include "irt/tailor-bank.h"
#include "tailoring/calibrated/tailor-examiner-kernel.h"

typedef struct
{
  const TailorAnswers *seen;
  const float *thetas; /* By person. */
  const float *sds;
  const guint8 *folds;
  const TailorLimitWord *limits; /* For each fold, a word for each word of answers. */
} TailorImplication;

/* Fills a word of @limits for each 64 of the @n_items @items. For an errorless item, a person is
 * taken to be uniform over an interval, and only what is certain is implied. */
void tailor_limits_fill (TailorLimitWord *limits,
                         const TailorItem *items,
                         gsize n_items,
                         double confidence);

/* Fills the rows @right and @wrong with @person's observed and implied answers, and returns their
 * number. Nothing is implied for a person who has not answered. */
gsize tailor_implication_find_row (const TailorImplication *self,
                                   TailorImplyKernel *imply,
                                   gsize person,
                                   guint64 *right,
                                   guint64 *wrong);
/* Returns the number of cells observed or implied, and fills @relations (nullable) with them. */
guint64 tailor_implication_find (const TailorImplication *self,
                                 TailorAnswers *relations,
                                 TailorContext *context);
