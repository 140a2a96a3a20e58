#include "io/recognise/tailor-doubts.h"

#include <glib/gi18n.h>
#include <math.h>

#include "io/recognise/tailor-columns.h"
#include "io/recognise/tailor-side-file.h"
#include "io/recognise/tailor-versions.h"
#include "stats/tailor-item-analysis.h"

/* A sample of this size decides, so that the check costs nothing beside the reading. */
#define MAX_PERSONS 2000
#define MAX_ITEMS 128
#define MIN_PERSONS 20
#define MIN_PERSONS_TO_ASK 100
#define MIN_ITEMS 5
#define MIN_PERSONS_IN_VERSION 5
#define MAX_VERSIONS 8
/* An item–rest correlation, and a reliability, that are as good as none. */
#define NO_CORRELATION 0.12
#define NO_RELIABILITY 0.1
/* Mean correlations between the items: of a test that measures nothing, and of a weak sound one. */
#define VOID_TEST_CORRELATION 0.01
#define WEAK_TEST_CORRELATION 0.1
/* Sparser answers may be those of an adaptive test, whose items hardly correlate. */
#define MIN_SHARE_ANSWERED 0.8

typedef struct
{
  const TailorAnswers *answers;
  const TailorCoding *items;
  const TailorFrame *frame;
  TailorReading *reading;
  gboolean chose_items; /* The user did, or the file itself, as a long one does. */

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
has_key (const Check *self)
{
  for (gsize j = 0; j < self->answers->n_items; j++)
    if (self->items[j].key != NULL)
      return TRUE;

  return FALSE;
}

static gboolean
check_versions (const Check *self, GError **error)
{
  const TailorAttributes *variables = self->answers->person_variables;

  for (gsize v = 0; v < tailor_attributes_get_n_columns (variables) && has_key (self); v++)
    if (tailor_name_is_version (tailor_attributes_get_name (variables, v))
        && !check_version (self, v, error))
      return FALSE;

  return TRUE;
}

/* Whether nothing but its 0s and 1s makes the item at @index one: its name is a word without a
 * number, and is not built like that of its @neighbour. */
static gboolean
is_loner (const Check *self, gsize index, gsize neighbour)
{
  const TailorCoding *item = &self->items[index];
  const char *name = self->frame->columns[item->column].name,
             *other_name = self->frame->columns[self->items[neighbour].column].name;

  return !self->chose_items && item->key == NULL && item->full_marks == 1 && isnan (item->maximum)
         && g_str_equal (name, item->name) && strlen (name) > 2
         && strpbrk (name, "0123456789") == NULL && strncmp (name, other_name, 4) != 0;
}

static int
compare_numbers (const void *a, const void *b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

/* The items at the two ends of the test that may be variables of the persons. */
typedef struct
{
  double median;    /* Of all item–rest correlations. */
  double highest;   /* Of theirs. */
  gboolean is_sure; /* About one of them at least. */
  GPtrArray *names;
  guint8 *others; /* For each column, whether it is an item and none of these. */
} Suspects;

/* Adds the loners that hardly correlate with the rest, from place @j of the sample inwards by
 * @step. Each lies two standard errors below the median item. Three, among enough persons, leave no
 * doubt, unless the correlation is so negative that it suggests a reversed item. */
static void
add_suspects (const Check *self, gssize j, gssize step, Suspects *suspects)
{
  for (gsize n = 0; 2 * (n + 1) < self->n_items; n++, j += step)
    {
      const gsize index = self->sampled_items[j];
      const double correlation = self->analysis->item_rest[j],
                   n_answers = self->analysis->item_answered[j];
      const double standard_errors = (suspects->median - correlation) * sqrt (n_answers);

      if (!(is_loner (self, index, index + step) && standard_errors > 2
            && correlation < MIN (NO_CORRELATION, suspects->median / 2)))
        return;

      g_ptr_array_add (suspects->names, (char *) self->items[index].name);
      suspects->others[self->items[index].column] = FALSE;
      suspects->highest = fmax (suspects->highest, correlation);
      suspects->is_sure |= standard_errors > 3 && n_answers >= MIN_PERSONS_TO_ASK
                           && correlation > -2 * NO_CORRELATION;
    }
}

static gboolean
report_suspects (const Check *self, const Suspects *suspects, gboolean asks, GError **error)
{
  g_autofree char *text = g_strdup_printf (
      ngettext (
          "%s may be no item, for it correlates %.2f with the rest, where a typical item has "
          "%.2f. Choose the items without it, or accept the reading.",
          "%s may be no items, for they correlate at most %.2f with the rest, where a typical "
          "item has %.2f. Choose the items without them, or accept the reading.",
          suspects->names->len),
      tailor_reading_quote_all (self->reading, suspects->names), suspects->highest,
      suspects->median);
  TailorOffers *offers = tailor_reading_list_offers (self->reading, NULL);

  tailor_columns_offer (self->frame, suspects->others, offers);
  tailor_offers_add (offers, "accept-reading", NULL);
  if (asks)
    return tailor_reading_ask_among (self->reading, offers, error, "%s", text);

  tailor_offers_extend (tailor_reading_warn (self->reading, "%s", text)->offers, offers);

  return TRUE;
}

/* Loners stand out only where the typical item is sound. They are asked about if at most one other
 * item is as weak; otherwise it is a warning. */
static gboolean
check_loners (const Check *self, GError **error)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  g_autofree guint8 *others = g_malloc0 (self->frame->n_columns);
  Suspects suspects = { .highest = -1, .names = names, .others = others };
  double sorted[MAX_ITEMS];
  gsize n = 0, n_weak = 0;

  for (gsize j = 0; j < self->n_items; j++)
    if (!isnan (self->analysis->item_rest[j]))
      {
        sorted[n++] = self->analysis->item_rest[j];
        n_weak += self->analysis->item_rest[j] < NO_CORRELATION;
      }
  if (n < MIN_ITEMS || 2 * n_weak >= n)
    return TRUE;
  qsort (sorted, n, sizeof (double), compare_numbers);
  suspects.median = sorted[n / 2];

  for (gsize c = 0; c < self->frame->n_columns; c++)
    others[c] = tailor_columns_get_role (self->reading, c) == TAILOR_ROLE_ITEM;
  add_suspects (self, 0, 1, &suspects);
  add_suspects (self, self->n_items - 1, -1, &suspects);

  return names->len == 0
         || report_suspects (self, &suspects, suspects.is_sure && n_weak <= names->len + 1, error);
}

/* Whether the scores were made here: by a key, from codes, or by taking each item's highest number
 * as its full marks. */
static gboolean
was_recoded (const Check *self)
{
  for (gsize j = 0; j < self->answers->n_items; j++)
    if (self->items[j].full_marks != 1 && isnan (self->items[j].maximum))
      return TRUE;

  return has_key (self) || tailor_reading_get (self->reading, "correct") != NULL;
}

/* The Spearman–Brown formula. */
static double
predict_reliability (double n_items, double mean_correlation)
{
  return n_items * mean_correlation / (1 + (n_items - 1) * mean_correlation);
}

/* Returns: (transfer full) */
static char *
describe_unreliable (const Check *self, double reliability)
{
  if (tailor_reading_get (self->reading, "key") != NULL)
    return g_strdup_printf (_ ("Scored by the key %s, the items hardly go together (KR-20 %.2f). "
                               "It may belong to another form, or be in another order. Give "
                               "another key, or accept the reading."),
                            tailor_side_file_quote ("key", self->reading), reliability);

  return g_strdup_printf (
      _ ("Scored in this way, the items hardly go together (KR-20 %.2f). If the "
         "cells are raw choices, give their key. Otherwise check which codes "
         "are right, or accept the reading."),
      reliability);
}

/* A reliability that is near zero, or within two standard errors of it, is asked about if it is
 * also two standard errors below that of a weak test of this length. With n persons and k items,
 * the variance of ln (1 − KR-20) is about 2k / ((n − 1)(k − 1)). So a short test or a small class
 * gets at most a warning. */
static gboolean
check_reliability (const Check *self, double n_persons, GError **error)
{
  const double k = self->n_items, reliability = self->analysis->kr20_answered;
  const double margin = 2 * sqrt (2 * k / ((n_persons - 1) * (k - 1)));
  const double above_zero = -log (1 - reliability);
  const double below_weak = -log (1 - predict_reliability (k, WEAK_TEST_CORRELATION)) - above_zero;
  const gboolean is_near_zero =
      reliability < fmax (NO_RELIABILITY, predict_reliability (k, VOID_TEST_CORRELATION));
  const gboolean asks = (is_near_zero || above_zero < margin) && below_weak > margin
                        && self->analysis->n_answers >= MIN_SHARE_ANSWERED * n_persons * k;
  const TailorOffers *offers =
      tailor_reading_list_offers (self->reading, "key", NULL, "accept-reading", NULL, NULL);
  g_autofree char *text = NULL;

  if (!asks && !is_near_zero)
    return TRUE;

  text = describe_unreliable (self, reliability);
  if (asks)
    return tailor_reading_ask_among (self->reading, offers, error, "%s", text);

  tailor_offers_extend (tailor_reading_warn (self->reading, "%s", text)->offers, offers);

  return TRUE;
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

  return (!was_recoded (self) || check_reliability (self, n_persons, error))
         && check_loners (self, error);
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
    .chose_items = tailor_reading_get (reading, "item-columns") != NULL || frame->grid->n_items > 0
                   || reading->preview->layout == TAILOR_LAYOUT_LONG,
  };
  const gsize last = answers->n_items - 1;

  if (tailor_settings_get_flag (reading->settings, "accept-reading"))
    return TRUE;
  if (!check_lone_item (&self, error) || !check_versions (&self, error))
    return FALSE;
  if (answers->n_persons < MIN_PERSONS || answers->n_items < MIN_ITEMS
      || !(was_recoded (&self) || is_loner (&self, 0, 1) || is_loner (&self, last, last - 1)))
    return TRUE;

  return check_correlations (&self, error);
}
