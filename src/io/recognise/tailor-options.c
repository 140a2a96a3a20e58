#include "io/recognise/tailor-options.h"

#include <math.h>

#include "data/tailor-answers.h"

/* Stands for the rarest wrong choices of an item that has too many. */
#define OTHERS_LABEL "…"

typedef struct
{
  const char *text;
  const char *label; /* (nullable): the value label. */
  gsize count;
  gboolean is_key;
} Option;

static int
find_option (const GArray *options, const char *text)
{
  for (guint k = 0; k < options->len; k++)
    if (tailor_cell_equal (g_array_index (options, Option, k).text, text))
      return k;

  return TAILOR_NO_OPTION;
}

/* The keys, and then the commonest. */
static int
compare_importance (gconstpointer a, gconstpointer b)
{
  const Option *first = a, *second = b;

  if (first->is_key != second->is_key)
    return second->is_key - first->is_key;

  return (first->count < second->count) - (first->count > second->count);
}

/* Numbers in rising order, and the rest by the alphabet. */
static int
compare_texts (gconstpointer a, gconstpointer b)
{
  const Option *first = a, *second = b;
  const double x = tailor_cell_classify (first->text).number,
               y = tailor_cell_classify (second->text).number;

  if (!isnan (x) && !isnan (y))
    return (x > y) - (x < y);

  return isnan (x) != isnan (y) ? (isnan (x) ? 1 : -1)
                                : g_ascii_strcasecmp (first->text, second->text);
}

static gboolean
is_chosen (const TailorCoding *item, guint code)
{
  return item->counts[code * item->stride] > 0 && item->answers[code] != TAILOR_MISSING;
}

/* Returns: (transfer full): what was chosen, and the @keys even if nobody chose them. */
static GArray *
list_options (const TailorCoding *item, char **keys, const TailorGrid *grid)
{
  GArray *options = g_array_new (FALSE, FALSE, sizeof (Option));

  for (; *keys != NULL; keys++)
    if (find_option (options, *keys) == TAILOR_NO_OPTION)
      g_array_append_val (options, ((Option){ .text = *keys, .is_key = TRUE }));

  for (guint code = 0; code < TAILOR_CODE_SPILLED; code++)
    if (is_chosen (item, code))
      {
        const char *text = tailor_grid_get_code_text (grid, item->column, code);
        Option *option;

        if (find_option (options, text) == TAILOR_NO_OPTION)
          g_array_append_val (options, ((Option){ .text = text }));
        option = &g_array_index (options, Option, find_option (options, text));
        option->label = tailor_grid_get_value_label (grid, item->column, text);
        option->count += item->counts[code * item->stride];
        option->is_key |= item->answers[code] == TAILOR_RIGHT;
      }

  return options;
}

static void
append_label (TailorLabels *labels, const Option *option)
{
  const gboolean is_labelled = option->label != NULL && *option->label != '\0';
  g_autofree char *text = g_utf8_make_valid (is_labelled ? option->label : option->text, -1);

  /* A star marks the key, and letters are shown in one case. */
  if (is_labelled && g_str_has_suffix (text, "*"))
    text[strlen (text) - 1] = '\0';
  if (strlen (text) == 1)
    *text = g_ascii_toupper (*text);
  tailor_labels_append (labels, text, -1);
}

/* Where the lower halves of an item's codes tell its options apart, as those of A to E and of 1 to
 * 9 do, they are its slots: a row of such codes is then packed without looking at each. */
static void
assign_slots (TailorCoding *item, const gint8 *of_code, gint8 *of_slot)
{
  guint used = 0;

  memset (of_slot, TAILOR_NO_OPTION, TAILOR_N_SLOTS);
  item->slots_are_codes = TRUE;
  for (guint code = 0; code < TAILOR_CODE_SPILLED; code++)
    if (code == TAILOR_CODE_EMPTY || item->counts[code * item->stride] > 0)
      {
        const guint slot = code % TAILOR_N_SLOTS;

        item->slots_are_codes &= !(used >> slot & 1) || of_slot[slot] == of_code[code];
        item->slots[code] = slot;
        of_slot[slot] = of_code[code];
        used |= 1u << slot;
      }
  if (item->slots_are_codes)
    return;

  memset (of_slot, TAILOR_NO_OPTION, TAILOR_N_SLOTS);
  for (guint code = 0; code < TAILOR_CODE_SPILLED; code++)
    {
      item->slots[code] = of_code[code] + 1;
      of_slot[item->slots[code]] = of_code[code];
    }
}

static void
plan_item (TailorRawChoices *choices, gsize index, TailorCoding *item, const TailorGrid *grid)
{
  g_auto (GStrv) key_texts = g_strsplit (item->key != NULL ? item->key : "", "|", -1);
  g_autoptr (GArray) options = list_options (item, key_texts, grid);
  const gboolean has_too_many = options->len > TAILOR_MAX_OPTIONS;
  TailorLabels *labels = tailor_labels_new ();
  gint8 of_code[TAILOR_N_CODES], of_slot[TAILOR_N_SLOTS];
  guint32 keys = 0;

  if (has_too_many)
    {
      g_array_sort (options, compare_importance);
      g_array_set_size (options, TAILOR_MAX_OPTIONS - 1);
    }
  g_array_sort (options, compare_texts);
  for (guint k = 0; k < options->len; k++)
    {
      append_label (labels, &g_array_index (options, Option, k));
      keys |= (guint32) g_array_index (options, Option, k).is_key << k;
    }
  if (has_too_many)
    tailor_labels_append (labels, OTHERS_LABEL, -1);

  memset (of_code, TAILOR_NO_OPTION, sizeof of_code);
  for (guint code = 0; code < TAILOR_CODE_SPILLED; code++)
    if (is_chosen (item, code))
      {
        const int place =
            find_option (options, tailor_grid_get_code_text (grid, item->column, code));

        of_code[code] = place != TAILOR_NO_OPTION ? place : (int) options->len;
      }
  assign_slots (item, of_code, of_slot);
  tailor_raw_choices_set_options (choices, index, labels, keys, of_slot);
}

TailorRawChoices *
tailor_options_plan (TailorCoding *items, const TailorAnswers *answers, const TailorGrid *grid)
{
  TailorRawChoices *choices = NULL;

  for (gsize j = 0; j < answers->n_items; j++)
    {
      /* No slot of an item without options means anything, so any will do. */
      items[j].slots_are_codes = TRUE;
      if (items[j].key == NULL && !items[j].has_starred_choice)
        continue;
      if (choices == NULL)
        choices =
            tailor_raw_choices_new_shaped (answers->n_persons, answers->n_items, answers->shape);
      plan_item (choices, j, &items[j], grid);
    }

  return choices;
}
