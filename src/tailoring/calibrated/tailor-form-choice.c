#include "tailoring/calibrated/tailor-form-choice.h"

#include "assembly/tailor-assembly.h"
#include "irt/tailor-bank-sample.h"

/* An item that nobody answered still comes before one that has no parameters. */
#define LEAST_SHARE 1e-6

/* Returns: (transfer full) (nullable): by item, the share of @sample (nullable) who answered it,
 * among those with @weights (nullable). */
static double *
find_shares (const TailorAnswers *sample, const double *weights)
{
  g_autofree guint32 *n_answers = NULL;
  gsize n_persons = 0;
  double *shares;

  for (gsize i = 0; sample != NULL && i < sample->n_persons; i++)
    n_persons += weights == NULL || weights[i] > 0;
  if (n_persons == 0)
    return NULL;

  n_answers = g_new0 (guint32, sample->n_items);
  shares = g_new (double, sample->n_items);
  tailor_sample_count_answers (sample, weights, n_answers);
  for (gsize j = 0; j < sample->n_items; j++)
    shares[j] = MAX ((double) n_answers[j] / n_persons, LEAST_SHARE);

  return shares;
}

void
tailor_short_form_choose (TailorPrecalibration *precalibration,
                          gsize fold,
                          const TailorAnswers *sample,
                          const double *weights,
                          TailorContext *context)
{
  const gsize length = precalibration->form_length;
  g_autofree double *shares = find_shares (sample, weights);
  g_autoptr (TailorAim) aim = tailor_aim_new_precision (
      precalibration->banks[fold], precalibration->origin, precalibration->unit, shares);

  tailor_assemble_nested (aim, length, precalibration->forms + fold * length, context);
}
