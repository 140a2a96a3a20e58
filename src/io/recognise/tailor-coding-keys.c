/* Scoring raw choices against their keys. */

#include <glib/gi18n.h>

#include "io/recognise/tailor-coding-private.h"
#include "io/recognise/tailor-side-file.h"

#define MIN_ITEMS_TO_JUDGE_KEY 4

/* A choice of one character, with 1.0 as 1 and a as A; else 0. */
static guint8
option_of (const char *text)
{
  const TailorCellValue cell = tailor_cell_classify (text);

  if (cell.kind == TAILOR_CELL_LETTER)
    return g_ascii_toupper (*text);

  return cell.kind == TAILOR_CELL_NUMBER && cell.number >= 0 && cell.number <= 9
                 && cell.number == floor (cell.number)
             ? '0' + cell.number
             : 0;
}

/* Makes all of @set options, if a key is one of @keys. */
static void
add_options (guint8 *options, const char *keys, const char *set)
{
  while (*keys != '\0' && !options[(guint8) *keys])
    keys++;
  for (; *keys != '\0' && *set != '\0'; set++)
    options[(guint8) *set] = TRUE;
}

/* The options are the keys, their usual companions, and the values that carry on from those: with
 * keys from 1 to 5, 6 is a choice, but 8 is some other code. So is 0, unless all are 0 or 1. */
static void
find_options (const Decision *self, guint8 *options)
{
  guint8 seen[TAILOR_N_CODES] = { 0 };

  for (const Value *value = self->values; value < self->end; value++)
    if (value->item->key != NULL)
      {
        g_auto (GStrv) keys = g_strsplit (value->item->key, "|", -1);

        seen[option_of (value->text)] |= is_open (value);
        for (gsize i = 0; keys[i] != NULL; i++)
          options[option_of (keys[i])] = TRUE;
      }

  options[0] = FALSE;
  add_options (options, seen['2'] || seen['3'] ? "" : "01", "01");
  add_options (options, options['A'] ? "" : "TF", "TF");
  add_options (options, "YN", "YN");
  add_options (options, "12345", "12345");
  add_options (options, "ABCDE", "ABCDE");
  for (guint c = '1'; c <= 'Z'; c++)
    options[c] |= seen[c] && options[c - 1];
}

static gboolean
is_among (char **keys, const char *text)
{
  for (; *keys != NULL; keys++)
    if (tailor_cell_equal (*keys, text))
      return TRUE;

  return FALSE;
}

static void
score_item (const Decision *item, const guint8 *options)
{
  g_auto (GStrv) keys = g_strsplit (item->values->item->key, "|", -1);
  /* A column that is scored already may have the key 1 beside columns of choices. */
  const gboolean is_scored = option_of (keys[0]) == '1' && count_pending (item, 2, INFINITY) == 0;

  for (Value *value = item->values; value < item->end; value++)
    if (!is_open (value))
      continue;
    else if (is_among (keys, value->text))
      value->points = FULL_MARKS;
    else if (options[option_of (value->text)] || option_of (keys[0]) == 0
             || (is_scored && value->cell.number == 0))
      value->points = 0;
    else
      value->doubt = DOUBT_CODE;
}

/* Whether nobody chose the key while some agree on another choice; or whether one wrong choice is
 * over twice as common as the key, and by more than two standard errors. */
static gboolean
prefers_other_choice (const Decision *item)
{
  double n_right = 0, n_rival = 0;

  for (const Value *value = item->values; value < item->end; value++)
    if (value->points == FULL_MARKS)
      n_right += value->count;
    else if (value->points == 0)
      n_rival = fmax (n_rival, value->count);

  return (n_right == 0 && n_rival >= 2)
         || (n_rival > 2 * n_right && n_rival - n_right > 2 * sqrt (n_rival + n_right));
}

/* A hard item may have a favourite wrong choice, but half of a test has not. */
static gboolean
check_fit (const Decision *self, gsize n_keyed, gsize n_misfits, GError **error)
{
  TailorReading *reading = self->reading;
  const TailorOffers *offers =
      tailor_reading_list_offers (reading, "key", NULL, "accept-reading", NULL, NULL);

  if (n_keyed < MIN_ITEMS_TO_JUDGE_KEY || 2 * n_misfits < n_keyed
      || tailor_settings_get_flag (reading->settings, "accept-reading"))
    return TRUE;
  if (tailor_reading_get (reading, "key") == NULL)
    return tailor_reading_ask_among (reading, offers, error,
                                     _ ("The file’s own key does not seem to fit: in %zu of %zu "
                                        "items, one wrong choice is far more common than the key. "
                                        "Give another key, or accept the reading."),
                                     n_misfits, n_keyed);

  return tailor_reading_ask_among (reading, offers, error,
                                   _ ("The key %s does not seem to fit: in %zu of %zu items, one "
                                      "wrong choice is far more common than the key. It may "
                                      "belong to another form, or be in another order. Give "
                                      "another key, or accept the reading."),
                                   tailor_side_file_quote ("key", reading), n_misfits, n_keyed);
}

gboolean
tailor_coding_apply_keys (const Decision *self, GError **error)
{
  guint8 options[TAILOR_N_CODES] = { 0 };
  gsize n_keyed = 0, n_misfits = 0;

  find_options (self, options);
  for (Decision item = { 0 }; next_item (self, &item);)
    if (item.values->item->key != NULL)
      {
        score_item (&item, options);
        n_keyed++;
        n_misfits += prefers_other_choice (&item);
      }

  return check_fit (self, n_keyed, n_misfits, error);
}
