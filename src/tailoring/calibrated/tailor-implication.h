/* The answers that known items imply: those predicted beyond a confidence. */

#pragma once

#include "tailoring/calibrated/tailor-calibrated-kernel.h"
#include "tailoring/tailor-method.h"

typedef struct
{
  const TailorAnswers *seen;
  const float *thetas; /* By person. */
  const float *sds;
  gsize n_folds;
  const guint8 *folds;           /* (nullable) with one fold. */
  const TailorLimitWord *limits; /* For each fold, a word for each 64 items. */
  const TailorUnlinkedSets *unlinked;
} TailorImplication;

/* Fills a word of @limits for each 64 of the @n_items @items. For an errorless item, a person is
 * taken to be uniform over an interval, and only what is certain is implied. */
void tailor_limits_fill (TailorLimitWord *limits,
                         const TailorItem *items,
                         gsize n_items,
                         double confidence);

/* Fills the words @right and @wrong, which are laid out like the row of @person, with their
 * observed and implied answers. Nothing is implied for a person who has not answered, or across
 * unlinked sets. */
void tailor_implication_find_row (const TailorImplication *self,
                                  gsize person,
                                  guint64 *right,
                                  guint64 *wrong);
/* The number of all the items whose answer by @person is observed or implied. */
gsize tailor_implication_count_person (const TailorImplication *self, gsize person);
/* Fills @relations (nullable), which have the shape of the answers, with those observed or implied.
 * Returns their number among all the persons and items. Where compact answers have more than 16
 * million cells, that is estimated from a different slice of the items for each person. */
guint64 tailor_implication_find (const TailorImplication *self,
                                 TailorAnswers *relations,
                                 TailorContext *context);

/* Returns: (transfer full): the part of a round's state that tells of the items and folds. */
GVariant *tailor_implication_save_items (const TailorImplication *self);
/* Returns: (transfer full): a round's whole state, with that part, @items. */
GVariant *tailor_implication_save (const TailorImplication *self, GVariant *items);
/* The members of a TailorMethodClass for a method whose state that is. */
gboolean tailor_implication_check_state (GVariant *state, gsize n_persons, gsize n_items);
void tailor_implication_relate (const TailorSettings *settings,
                                const TailorAnswers *seen,
                                const TailorRoundScores *scores,
                                TailorAnswers *relations,
                                TailorContext *context);
