/* Reading points as a bank's own answers were read.
 *
 * The reader infers the lowest rating, the full points and the reversed items from the file alone,
 * and a few persons do not show them. Beside a bank, the bank decides. */

#pragma once

#include "io/tailor-dataset.h"

/* Owns both members. They are NULL until an agreement is reached. */
typedef struct
{
  TailorDataset *responses;
  TailorDataset *bank;
} TailorBankAgreement;

/* Fills @self with @responses and @bank, or with copies whose points mean the same. What changed is
 * added to @notes. Fails with TAILOR_ERROR_AMBIGUOUS if the answers speak against the bank's
 * reversed items, but are too few to overrule them, and with TAILOR_ERROR_INPUT if full points
 * differ. */
gboolean tailor_bank_agreement_reach (TailorBankAgreement *self,
                                      const TailorDataset *responses,
                                      const TailorDataset *bank,
                                      GPtrArray *notes,
                                      GError **error);
void tailor_bank_agreement_clear (TailorBankAgreement *self);

/* The rating of the file that earns no points. */
int tailor_dataset_get_lowest_rating (const TailorDataset *responses);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TailorBankAgreement, tailor_bank_agreement_clear)
