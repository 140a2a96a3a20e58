#include "irt/tailor-bank-sample.h"

/* A word without gaps, as in complete answers, is counted once for all its items. */
void
tailor_sample_count_answers (const TailorAnswers *answers, const double *weights, guint32 *counts)
{
  g_autofree guint32 *n_full = g_new0 (guint32, answers->stride);

  for (gsize i = 0; i < answers->n_persons; i++)
    {
      const TailorAnswerRow row = tailor_answers_get_row (answers, i);

      for (gsize w = 0; w < row.n_words && (weights == NULL || weights[i] > 0); w++)
        {
          const gsize place = tailor_answer_row_get_place (&row, w);
          const gsize n_items = MIN (64, answers->n_items - 64 * place);
          guint64 answered = row.right[w] | row.wrong[w];

          if (answered == G_MAXUINT64 >> (64 - n_items))
            n_full[place]++;
          else
            while (answered != 0)
              counts[64 * place + tailor_bits_pop (&answered)]++;
        }
    }
  for (gsize j = 0; j < answers->n_items; j++)
    counts[j] += n_full[j / 64];
}

void
tailor_bank_set_sample (TailorBank *bank, const TailorAnswers *answers, const double *weights)
{
  g_autofree guint32 *counts = g_new0 (guint32, bank->n_items);
  g_autoptr (TailorLabels) values = tailor_labels_new ();
  g_autoptr (TailorAttributes) old = g_steal_pointer (&bank->attributes);

  tailor_sample_count_answers (answers, weights, counts);
  for (gsize j = 0; j < bank->n_items; j++)
    {
      char text[16];

      g_snprintf (text, sizeof text, "%u", counts[j]);
      tailor_labels_append (values, text, -1);
    }

  bank->attributes = tailor_attributes_new (bank->n_items);
  tailor_attributes_add (bank->attributes, TAILOR_SAMPLE_ATTRIBUTE, values);
  for (gsize c = 0; c < tailor_attributes_get_n_columns (old); c++)
    if (!g_str_equal (tailor_attributes_get_name (old, c), TAILOR_SAMPLE_ATTRIBUTE))
      tailor_attributes_add (bank->attributes, tailor_attributes_get_name (old, c),
                             tailor_attributes_get_values (old, c));
}

void
tailor_bank_get_sample_sizes (const TailorBank *bank, float *sizes)
{
  const TailorLabels *values = tailor_attributes_find (bank->attributes, TAILOR_SAMPLE_ATTRIBUTE);

  for (gsize j = 0; j < bank->n_items; j++)
    {
      const double size = values != NULL ? g_ascii_strtod (tailor_labels_get (values, j), NULL) : 0;

      sizes[j] = size >= 1 ? size : INFINITY;
    }
}
