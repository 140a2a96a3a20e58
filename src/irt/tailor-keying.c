#include "irt/tailor-keying.h"

#include "irt/tailor-axes.h"
#include "irt/tailor-bank-match.h"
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

/* Gives @bank an attribute with these whole @values, in place of any that has this @name. NAN
 * leaves a blank. */
static void
set_attribute (TailorBank *bank, const char *name, const double *values)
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
      char text[16] = "";

      if (!isnan (values[j]))
        g_snprintf (text, sizeof text, "%d", (int) values[j]);
      tailor_labels_append (texts, text, -1);
    }
  tailor_attributes_add (bank->attributes, name, texts);
}

TailorItemKey
tailor_item_key_of_answers (const TailorAnswers *answers, gsize item, int lowest_rating)
{
  const gboolean has_points = answers->points != NULL;

  return (TailorItemKey){ has_points, answers->reversed != NULL && answers->reversed[item],
                          has_points ? (double) lowest_rating : NAN };
}

TailorItemKey
tailor_item_key_of_bank (const TailorBank *bank, gsize item)
{
  return (TailorItemKey){ tailor_attributes_find (bank->attributes, TAILOR_REVERSED_ATTRIBUTE)
                              != NULL,
                          tailor_keying_is_reversed (bank, item),
                          tailor_keying_get_lowest (bank, item) };
}

void
tailor_keying_store_keys (TailorBank *bank, const TailorItemKey *keys)
{
  g_autofree double *reversed = g_new (double, bank->n_items);
  g_autofree double *lowest = g_new (double, bank->n_items);
  gboolean is_any_known = FALSE;

  for (gsize j = 0; j < bank->n_items; j++)
    {
      reversed[j] = keys[j].is_known ? (double) keys[j].is_reversed : NAN;
      lowest[j] = keys[j].lowest_rating;
      is_any_known |= keys[j].is_known;
    }
  if (!is_any_known)
    return;

  set_attribute (bank, TAILOR_REVERSED_ATTRIBUTE, reversed);
  set_attribute (bank, TAILOR_LOWEST_ATTRIBUTE, lowest);
}

void
tailor_keying_store (TailorBank *bank, const TailorAnswers *answers, int lowest_rating)
{
  g_autofree TailorItemKey *keys = g_new (TailorItemKey, bank->n_items);

  for (gsize j = 0; j < bank->n_items; j++)
    keys[j] = tailor_item_key_of_answers (answers, j, lowest_rating);
  tailor_keying_store_keys (bank, keys);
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
  g_autofree double *reversed = g_new (double, bank->n_items);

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
      reversed[j] = turned[j];
    }
  copy->labels = tailor_labels_ref (bank->labels);
  copy->attributes = bank->attributes != NULL ? tailor_attributes_ref (bank->attributes) : NULL;
  set_attribute (copy, TAILOR_REVERSED_ATTRIBUTE, reversed);

  return copy;
}

TailorBank *
tailor_keying_follow (const TailorBank *bank, const TailorAnswers *answers)
{
  g_autofree guint8 *turned = g_malloc0 (bank->n_items);
  g_autofree guint32 *places = NULL;

  if (answers == NULL || answers->reversed == NULL)
    return tailor_bank_ref (bank);

  places = tailor_bank_find_places (bank, answers->item_labels);
  for (gsize j = 0; j < answers->n_items; j++)
    if (places[j] != TAILOR_NOT_IN_BANK && answers->reversed[j])
      turned[places[j]] = tailor_keying_is_falling (bank, places[j]);

  return memchr (turned, TRUE, bank->n_items) != NULL ? tailor_keying_turn (bank, turned)
                                                      : tailor_bank_ref (bank);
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
      guint8 points[MAX_PERSONS];
      gsize places[MAX_PERSONS], n_answers = 0; /* In the sample, of those who answered it. */

      for (gsize i = 0; i < n && tailor_item_is_usable (&item); i++)
        {
          const gsize person = i * answers->n_persons / n;

          places[n_answers] = i;
          points[n_answers] = tailor_answers_get_points (answers, person, j);
          n_answers += tailor_answers_get (answers, person, j) != TAILOR_MISSING
                       && points[n_answers] <= full;
        }
      for (int q = 0; q < N_POINTS && n_answers > 0; q++)
        {
          TailorCategory categories[TAILOR_MAX_CATEGORIES];
          double log_chances[TAILOR_MAX_CATEGORIES];

          tailor_item_evaluate (&item, ABILITY (q), categories);
          for (guint k = 0; k <= full; k++)
            log_chances[k] = log (categories[k].chance + DBL_MIN);
          for (gsize k = 0; k < n_answers; k++)
            {
              double *own = logs + 2 * places[k] * N_POINTS + q;

              own[0] += log_chances[points[k]];
              own[N_POINTS] += log_chances[turned[j] ? full - points[k] : points[k]];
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
