#include "irt/tailor-keying.h"

#include "irt/tailor-axes.h"
#include "irt/tailor-bank-sample.h"

/* A slope between this and 0 is that of a poor item, and says nothing of its wording. */
#define FALLING_SLOPE (-0.3)
#define MAX_PERSONS 200
/* Likelihoods are summed over abilities from −5 to 5. */
#define N_POINTS 31
#define ABILITY(q) ((q) / 3.0 - 5)

const char *const tailor_calibration_attributes[] = { TAILOR_REVERSED_ATTRIBUTE,
                                                      TAILOR_LOWEST_ATTRIBUTE,
                                                      TAILOR_SAMPLE_ATTRIBUTE, NULL };

/* Gives @bank an attribute with each of @values (nullable, for 0) plus @offset, in place of any
 * that has this @name. */
static void
set_attribute (TailorBank *bank, const char *name, const guint8 *values, int offset)
{
  g_autoptr (TailorAttributes) old = g_steal_pointer (&bank->attributes);
  g_autoptr (TailorLabels) texts = tailor_labels_new ();

  bank->attributes = tailor_attributes_new (bank->n_items);
  for (gsize c = 0; c < tailor_attributes_get_n_columns (old); c++)
    if (!g_str_equal (tailor_attributes_get_name (old, c), name))
      tailor_attributes_add (bank->attributes, tailor_attributes_get_name (old, c),
                             tailor_attributes_get_values (old, c));
  for (gsize j = 0; j < bank->n_items; j++)
    {
      g_autofree char *text = g_strdup_printf ("%d", offset + (values != NULL ? values[j] : 0));

      tailor_labels_append (texts, text, -1);
    }
  tailor_attributes_add (bank->attributes, name, texts);
}

void
tailor_keying_store (TailorBank *bank, const TailorAnswers *answers, int lowest_rating)
{
  if (answers->points == NULL)
    return;

  set_attribute (bank, TAILOR_REVERSED_ATTRIBUTE, answers->reversed, 0);
  set_attribute (bank, TAILOR_LOWEST_ATTRIBUTE, NULL, lowest_rating);
}

static const char *
get_text (const TailorBank *bank, const char *name, gsize item)
{
  const TailorLabels *values = tailor_attributes_find (bank->attributes, name);

  return values != NULL ? tailor_labels_get (values, item) : "";
}

gboolean
tailor_keying_is_reversed (const TailorBank *bank, gsize item)
{
  const char *text = get_text (bank, TAILOR_REVERSED_ATTRIBUTE, item);

  return g_ascii_strtod (text, NULL) == 1 || g_ascii_strcasecmp (text, "true") == 0
         || g_ascii_strcasecmp (text, "yes") == 0;
}

double
tailor_keying_get_lowest (const TailorBank *bank, gsize item)
{
  const char *text = get_text (bank, TAILOR_LOWEST_ATTRIBUTE, item);
  char *end;
  const double lowest = g_ascii_strtod (text, &end);

  return end > text && fabs (lowest) < TAILOR_MAX_CATEGORIES ? round (lowest) : NAN;
}

gboolean
tailor_keying_is_falling (const TailorBank *bank, gsize item)
{
  gsize n_with_points = 0;

  if (bank->items[item].n_thresholds < 2 || !(bank->items[item].a < FALLING_SLOPE)
      || tailor_attributes_find (bank->attributes, TAILOR_REVERSED_ATTRIBUTE) != NULL)
    return FALSE;

  for (gsize j = 0; j < bank->n_items; j++)
    n_with_points += bank->items[j].n_thresholds > 1;

  return 4 * n_with_points >= 3 * bank->n_items;
}

TailorBank *
tailor_keying_turn (const TailorBank *bank, const guint8 *turned)
{
  TailorBank *copy = tailor_bank_new (bank->n_items);

  for (gsize j = 0; j < bank->n_items; j++)
    {
      double thresholds[TAILOR_MAX_CATEGORIES], further[TAILOR_MAX_ABILITIES];
      TailorItem item = bank->items[j];

      if (turned[j])
        {
          for (guint k = 0; k < item.n_thresholds; k++)
            thresholds[k] = item.thresholds[item.n_thresholds - 1 - k];
          for (guint k = 0; k < item.n_further; k++)
            further[k] = -item.further_slopes[k];
          item.a = -item.a;
          item.thresholds = thresholds;
          item.further_slopes = further;
        }
      tailor_bank_set_item (copy, j, &item);
    }
  copy->labels = tailor_labels_ref (bank->labels);
  copy->attributes = bank->attributes != NULL ? tailor_attributes_ref (bank->attributes) : NULL;
  set_attribute (copy, TAILOR_REVERSED_ATTRIBUTE, turned, 0);

  return copy;
}

/* ln Σ prior · likelihood for a standard normal prior, but for a constant. */
static double
get_log_marginal (const double *log_likelihoods)
{
  double peak = -INFINITY, sum = 0;

  for (int q = 0; q < N_POINTS; q++)
    peak = fmax (peak, log_likelihoods[q]);
  for (int q = 0; q < N_POINTS; q++)
    sum += exp (log_likelihoods[q] - peak - ABILITY (q) * ABILITY (q) / 2);

  return peak + log (sum);
}

TailorKeyingEvidence
tailor_keying_weigh (const TailorBank *bank, const TailorAnswers *answers, const guint8 *turned)
{
  const gsize n = MIN (answers->n_persons, MAX_PERSONS);
  /* For each person, a row as they are and a row after reversing. */
  g_autofree double *logs = g_new0 (double, 2 * n * N_POINTS);
  double sum = 0, squares = 0;

  for (gsize j = 0; j < bank->n_items; j++)
    {
      const TailorItem item = tailor_item_average_further (&bank->items[j]);
      const guint full = tailor_item_get_n_categories (&item) - 1;

      for (int q = 0; q < N_POINTS && tailor_item_is_usable (&item); q++)
        {
          TailorCategory categories[TAILOR_MAX_CATEGORIES];
          double log_chances[TAILOR_MAX_CATEGORIES];

          tailor_item_evaluate (&item, ABILITY (q), categories);
          for (guint k = 0; k <= full; k++)
            log_chances[k] = log (categories[k].chance + DBL_MIN);
          for (gsize i = 0; i < n; i++)
            {
              const gsize person = i * answers->n_persons / n;
              const guint points = tailor_answers_get_points (answers, person, j);

              if (tailor_answers_get (answers, person, j) == TAILOR_MISSING || points > full)
                continue;
              logs[2 * i * N_POINTS + q] += log_chances[points];
              logs[(2 * i + 1) * N_POINTS + q] += log_chances[turned[j] ? full - points : points];
            }
        }
    }
  for (gsize i = 0; i < n; i++)
    {
      const double gain = get_log_marginal (logs + (2 * i + 1) * N_POINTS)
                          - get_log_marginal (logs + 2 * i * N_POINTS);

      sum += gain;
      squares += gain * gain;
    }

  return (TailorKeyingEvidence){ sum, squares > 0 ? sum / sqrt (squares) : 0 };
}
