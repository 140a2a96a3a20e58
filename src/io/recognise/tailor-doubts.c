#include "io/recognise/tailor-doubts.h"

#include <glib/gi18n.h>
#include <math.h>

#include "io/recognise/tailor-columns.h"
#include "io/recognise/tailor-versions.h"
#include "stats/tailor-item-analysis.h"

/* A sample of this size decides, so that the check costs nothing beside the reading. */
#define MAX_PERSONS 2000
#define MAX_ITEMS 128
#define MIN_PERSONS 30
#define MIN_PERSONS_TO_ASK 100
#define MIN_ITEMS 5
#define MIN_PERSONS_IN_VERSION 5
#define MAX_VERSIONS 8
/* An item–rest correlation, and a reliability, that are as good as none. */
#define NO_CORRELATION 0.12
#define NO_RELIABILITY 0.1

typedef struct
{
  const TailorAnswers *answers;
  const TailorCoding *items;
  const TailorFrame *frame;
  TailorReading *reading;
  gboolean chose_items; /* The user did, or the file itself. */

  /* Of the sample. */
  guint32 sampled_items[MAX_ITEMS];
  gsize n_items;
  const TailorItemAnalysis *analysis;
} Check;

/* One item in a table of many columns is more likely a 0/1 variable beside answers of another kind.
 */
static gboolean
check_lone_item (const Check *self, GError **error)
{
  gsize n_others = 0;

  for (gsize c = 0; c < self->frame->n_columns; c++)
    n_others += self->frame->columns[c].n_filled > 0
                && !tailor_name_is_background (self->frame->columns[c].name);
  if (self->answers->n_items > 1 || n_others < MIN_ITEMS || self->chose_items
      || tailor_reading_get (self->reading, "exclude-items") != NULL)
    return TRUE;

  return tailor_reading_ask_among (self->reading,
                                   tailor_reading_list_offers (self->reading, "item-columns", NULL,
                                                               "accept-reading", NULL, NULL),
                                   error,
                                   _ ("Of %zu columns, only %s holds right and wrong answers. "
                                      "Choose the items, or accept the reading."),
                                   self->frame->n_columns,
                                   tailor_reading_quote (self->reading, self->items->name));
}

/* The shares right of the persons who have each value of a variable. */
typedef struct
{
  const char *value;
  double n_persons;
  double sum;
} Group;

/* Returns the number of groups, or 0 if there are too many. */
static gsize
sum_groups (const TailorAnswers *answers, gsize variable, const double *shares, Group *groups)
{
  gsize n = 0;

  for (gsize i = 0; i < answers->n_persons; i++)
    {
      const char *value = tailor_attributes_get (answers->person_variables, i, variable);
      gsize g = 0;

      while (g < n && !g_str_equal (groups[g].value, value))
        g++;
      if (g == MAX_VERSIONS)
        return 0;
      if (g == n)
        groups[n++] = (Group){ .value = value };
      groups[g].n_persons += !isnan (shares[i]);
      groups[g].sum += isnan (shares[i]) ? 0 : shares[i];
    }

  return n;
}

/* Under another version's key, a version scores as if by chance: under two thirds of the best one.
 */
static gboolean
check_version (const Check *self, gsize variable, GError **error)
{
  const char *name = tailor_attributes_get_name (self->answers->person_variables, variable);
  g_autofree double *shares = g_new (double, self->answers->n_persons);
  double best = 0, worst = 1;
  const char *best_value = NULL, *worst_value = NULL;
  Group groups[MAX_VERSIONS];
  TailorOffers *offers;

  tailor_answers_get_shares (self->answers, TAILOR_RIGHT, shares);
  for (gsize g = sum_groups (self->answers, variable, shares, groups); g-- > 0;)
    {
      const double mean =
          groups[g].n_persons >= MIN_PERSONS_IN_VERSION ? groups[g].sum / groups[g].n_persons : NAN;

      best_value = mean > best ? groups[g].value : best_value;
      worst_value = mean < worst ? groups[g].value : worst_value;
      best = fmax (best, mean);
      worst = fmin (worst, mean);
    }
  if (!(worst < 0.4 && 3 * worst < 2 * best))
    return TRUE;

  offers = tailor_reading_list_offers (self->reading, NULL);
  tailor_versions_offer (offers, name, best_value);
  tailor_offers_add (offers, "accept-reading", NULL);

  return tailor_reading_ask_among (
      self->reading, offers, error,
      _ ("There is one key, but %s has several versions: under it, %s gets %.0f%% right and %s "
         "only %.0f%%. Read each version with its own key, or accept the reading."),
      tailor_reading_quote (self->reading, name), tailor_reading_quote (self->reading, best_value),
      100 * best, tailor_reading_quote (self->reading, worst_value), 100 * worst);
}

static gboolean
check_versions (const Check *self, GError **error)
{
  const TailorAttributes *variables = self->answers->person_variables;

  for (gsize v = 0; v < tailor_attributes_get_n_columns (variables) && self->items->key != NULL;
       v++)
    if (tailor_name_is_version (tailor_attributes_get_name (variables, v))
        && !check_version (self, v, error))
      return FALSE;

  return TRUE;
}

/* Whether nothing but its 0s and 1s makes the item at @index one: it stands at an end, and its name
 * is not built like its neighbour's. */
static gboolean
is_loner (const Check *self, gsize index)
{
  const gsize n = self->answers->n_items;
  const TailorCoding *item = &self->items[index], *neighbour = &self->items[index == 0 ? 1 : n - 2];
  const char *name = self->frame->columns[item->column].name,
             *other_name = self->frame->columns[neighbour->column].name;
  g_autofree char *stem = tailor_name_dup_stem (name);
  g_autofree char *other_stem = tailor_name_dup_stem (other_name);

  return (index == 0 || index + 1 == n) && !self->chose_items && item->key == NULL
         && item->full_marks == 1 && isnan (item->maximum) && item->name[0] != '\0'
         && strchr (stem, '#') == NULL && !g_str_equal (stem, other_stem)
         && strncmp (name, other_name, 4) != 0 && g_str_equal (name, item->name);
}

static int
compare_numbers (const void *a, const void *b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

static gboolean
report_loner (const Check *self,
              gsize index,
              double correlation,
              double median,
              gboolean is_sure,
              GError **error)
{
  g_autofree guint8 *others = g_malloc0 (self->frame->n_columns);
  g_autofree char *text = g_strdup_printf (
      _ ("%s may be no item: it correlates %.2f with the rest, where a typical item has %.2f. "
         "Choose the items without it, or accept the reading."),
      tailor_reading_quote (self->reading, self->items[index].name), correlation, median);
  TailorOffers *offers = tailor_reading_list_offers (self->reading, NULL);

  for (gsize c = 0; c < self->frame->n_columns; c++)
    others[c] = tailor_columns_get_role (self->reading, c) == TAILOR_ROLE_ITEM
                && c != self->items[index].column;
  tailor_columns_offer (self->frame, others, offers);
  tailor_offers_add (offers, "accept-reading", NULL);
  if (is_sure)
    return tailor_reading_ask_among (self->reading, offers, error, "%s", text);

  tailor_offers_extend (tailor_reading_warn (self->reading, "%s", text)->offers, offers);

  return TRUE;
}

/* A loner that hardly correlates with the rest may be a variable of the persons. That is asked if
 * it lies three standard errors below the median item, in a test whose other items are sound. Two
 * standard errors, few persons or weak items elsewhere make it a warning. */
static gboolean
check_loners (const Check *self, GError **error)
{
  const double *correlations = self->analysis->item_rest;
  double sorted[MAX_ITEMS], median;
  gsize n = 0;

  for (gsize j = 0; j < self->n_items; j++)
    if (!isnan (correlations[j]))
      sorted[n++] = correlations[j];
  if (n < MIN_ITEMS)
    return TRUE;
  qsort (sorted, n, sizeof (double), compare_numbers);
  median = sorted[n / 2];

  for (gsize j = 0; j < self->n_items; j += self->n_items - 1)
    {
      const double correlation = correlations[j];
      const double standard_errors =
          (median - correlation) * sqrt (self->analysis->item_answered[j]);
      const gboolean stands_out = correlation <= sorted[1] && sorted[2] > NO_CORRELATION
                                  && correlation > -2 * NO_CORRELATION;

      if (is_loner (self, self->sampled_items[j]) && correlation < MIN (NO_CORRELATION, median / 2)
          && standard_errors > 2
          && !report_loner (self, self->sampled_items[j], correlation, median,
                            standard_errors > 3 && stands_out
                                && self->analysis->item_answered[j] >= MIN_PERSONS_TO_ASK,
                            error))
        return FALSE;
    }

  return TRUE;
}

static gboolean
was_recoded (const Check *self)
{
  return self->items->key != NULL || tailor_reading_get (self->reading, "correct") != NULL;
}

static gboolean
check_correlations (Check *self, GError **error)
{
  const gsize n_persons = MIN (self->answers->n_persons, MAX_PERSONS),
              n_all = self->answers->n_items;
  g_autofree guint32 *persons = g_new (guint32, n_persons);
  g_autoptr (TailorAnswers) sample = NULL;
  g_autoptr (TailorItemAnalysis) analysis = NULL;

  self->n_items = MIN (n_all, MAX_ITEMS);
  for (gsize j = 0; j < self->n_items; j++)
    self->sampled_items[j] = j * (n_all - 1) / (self->n_items - 1);
  for (gsize i = 0; i < n_persons; i++)
    persons[i] = i * self->answers->n_persons / n_persons;
  sample =
      tailor_answers_select (self->answers, persons, n_persons, self->sampled_items, self->n_items);
  self->analysis = analysis = tailor_item_analysis_new (sample, self->reading->context, error);
  if (analysis == NULL)
    return FALSE;

  if (was_recoded (self) && analysis->kr20_answered < NO_RELIABILITY)
    tailor_reading_warn (self->reading,
                         _ ("Scored in this way, the items hardly go together (KR-20 %.2f). Check "
                            "the key or the right codes."),
                         analysis->kr20_answered);

  return check_loners (self, error);
}

gboolean
tailor_doubts_check (const TailorAnswers *answers,
                     const TailorCoding *items,
                     const TailorFrame *frame,
                     TailorReading *reading,
                     GError **error)
{
  Check self = {
    .answers = answers,
    .items = items,
    .frame = frame,
    .reading = reading,
    .chose_items = tailor_reading_get (reading, "item-columns") != NULL || frame->grid->n_items > 0,
  };

  if (tailor_settings_get_flag (reading->settings, "accept-reading"))
    return TRUE;
  if (!check_lone_item (&self, error) || !check_versions (&self, error))
    return FALSE;
  if (answers->n_persons < MIN_PERSONS || answers->n_items < MIN_ITEMS
      || !(was_recoded (&self) || is_loner (&self, 0) || is_loner (&self, answers->n_items - 1)))
    return TRUE;

  return check_correlations (&self, error);
}
