#include "tailoring/calibrated/tailor-form-choice.h"

#include "irt/tailor-bank-sample.h"

/* A form is judged at these abilities, from -3 to 3 deviations. */
#define FORM_POINTS 32

static double
form_point (int index)
{
  return (index - (FORM_POINTS - 1) / 2.0) * 6 / FORM_POINTS;
}

/* Returns: (transfer full): each item's information at each point, times the share of @sample
 * (nullable) who answered it, among those with @weights (nullable). */
static float *
tabulate_information (const TailorPrecalibration *precalibration,
                      const TailorBank *bank,
                      const TailorAnswers *sample,
                      const double *weights)
{
  float *table = g_new (float, FORM_POINTS * bank->n_items);
  g_autofree guint32 *n_answers = g_new0 (guint32, bank->n_items);
  gsize n_persons = 0;

  if (sample != NULL)
    tailor_sample_count_answers (sample, weights, n_answers);
  for (gsize i = 0; sample != NULL && i < sample->n_persons; i++)
    n_persons += weights == NULL || weights[i] > 0;

  for (gsize j = 0; j < bank->n_items; j++)
    {
      const double share = n_persons > 0 ? (double) n_answers[j] / n_persons : 1;
      TailorItem item = bank->items[j];

      /* An errorless item has all its information at one point, which the points would miss. */
      item.a = CLAMP (item.a * precalibration->unit, -12, 12);
      item.b = (item.b - precalibration->origin) / precalibration->unit;
      for (int q = 0; q < FORM_POINTS; q++)
        table[j * FORM_POINTS + q] = share * tailor_item_information (&item, form_point (q));
    }

  return table;
}

/* Adds one item at a time: that which most lowers the mean over a normal population of the error
 * variance 1 / (1 + information). So every beginning of the form is a short form too. */
void
tailor_short_form_choose (TailorPrecalibration *precalibration,
                          gsize fold,
                          const TailorAnswers *sample,
                          const double *weights,
                          TailorContext *context)
{
  const TailorBank *bank = precalibration->banks[fold];
  guint32 *form = precalibration->forms + fold * precalibration->form_length;
  g_autofree float *table = tabulate_information (precalibration, bank, sample, weights);
  g_autofree guint8 *chosen = g_new0 (guint8, bank->n_items);
  float densities[FORM_POINTS], precisions[FORM_POINTS];

  for (int q = 0; q < FORM_POINTS; q++)
    {
      densities[q] = exp (-form_point (q) * form_point (q) / 2);
      precisions[q] = 1;
    }

  for (gsize k = 0; k < precalibration->form_length && !tailor_context_is_cancelled (context); k++)
    {
      float best = -2;

      for (gsize j = 0; j < bank->n_items; j++)
        {
          const float *row = table + j * FORM_POINTS;
          float gain = 0;

#pragma omp simd reduction(+ : gain)
          for (int q = 0; q < FORM_POINTS; q++)
            gain += densities[q] * row[q] / (precisions[q] * (precisions[q] + row[q]));
          gain = tailor_item_is_usable (&bank->items[j]) ? gain : -1;
          if (!chosen[j] && gain > best)
            {
              best = gain;
              form[k] = j;
            }
        }

      chosen[form[k]] = TRUE;
      for (int q = 0; q < FORM_POINTS; q++)
        precisions[q] += table[form[k] * FORM_POINTS + q];
    }
}
