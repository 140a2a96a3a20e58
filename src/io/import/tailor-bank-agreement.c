#include "io/import/tailor-bank-agreement.h"

#include <glib/gi18n.h>

#include "core/tailor-error.h"
#include "core/tailor-names.h"
#include "io/tailor-reading.h"
#include "irt/tailor-bank-match.h"
#include "irt/tailor-keying.h"

/* The answers overrule the bank's reversed items by so many standard errors. Short of that, such a
 * log-likelihood ratio leaves the matter to the user. */
#define OVERRULING_Z 2.5
#define DOUBTFUL_LOG_RATIO 5
/* Fewer persons may show neither the reversed items nor the lowest rating. */
#define ENOUGH_PERSONS 30

/* Every array is by item of the answers, and owned. */
typedef struct
{
  const TailorAnswers *as_read;
  TailorBank *items;  /* The bank's, without parameters where it has none. */
  guint32 *places;    /* In the bank. */
  guint8 *has_points; /* Whether the bank has the item, with several thresholds. */
  guint8 *reversed;   /* Whether the file has its points the other way round. */
  int shift;          /* What is added to the points of the file. */
} Keys;

static void
keys_clear (Keys *self)
{
  g_clear_pointer (&self->items, tailor_bank_unref);
  g_free (self->places);
  g_free (self->has_points);
  g_free (self->reversed);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Keys, keys_clear)

int
tailor_dataset_get_lowest_rating (const TailorDataset *responses)
{
  return tailor_settings_get_text (responses->import, "lowest-rating") != NULL
             ? tailor_settings_get_integer (responses->import, "lowest-rating")
             : 0;
}

static gboolean
is_reversed (const TailorAnswers *answers, gsize item)
{
  return answers->reversed != NULL && answers->reversed[item];
}

/* The points of an answer before any reversal. */
static int
get_file_points (const TailorAnswers *answers, gsize person, gsize item)
{
  const guint points = tailor_answers_get_points (answers, person, item);

  return is_reversed (answers, item) ? tailor_answers_get_full_points (answers, item) - points
                                     : points;
}

/* Returns: (transfer full): a dataset of the same file, still without its contents. */
static TailorDataset *
new_like (const TailorDataset *original)
{
  TailorDataset *copy = tailor_dataset_new (original->kind, original->name);

  copy->path = g_strdup (original->path);
  tailor_settings_merge (copy->import, original->import);
  tailor_notes_extend (copy->notes, original->notes);

  return copy;
}

/* Returns: (transfer full): @bank with its falling items turned, so that raw scores rise with
 * ability. If the user named the reversed items, only those are turned. */
static TailorDataset *
turn_falling_items (const TailorDataset *bank, const Keys *keys, gboolean are_named)
{
  g_autofree guint8 *turned = g_malloc0 (bank->bank->n_items);
  TailorDataset *copy;

  for (gsize j = 0; j < keys->as_read->n_items; j++)
    if (keys->places[j] != TAILOR_NOT_IN_BANK && (!are_named || is_reversed (keys->as_read, j)))
      turned[keys->places[j]] = tailor_keying_is_falling (bank->bank, keys->places[j]);
  if (memchr (turned, TRUE, bank->bank->n_items) == NULL)
    return tailor_dataset_ref (bank);

  copy = new_like (bank);
  copy->bank = tailor_keying_turn (bank->bank, turned);

  return copy;
}

static void
take_items (Keys *self, const TailorBank *bank, gboolean are_named)
{
  const gsize n = self->as_read->n_items;

  self->items = tailor_bank_select_places (bank, self->places, n);
  self->has_points = g_malloc (n);
  self->reversed = g_malloc (n);
  for (gsize j = 0; j < n; j++)
    {
      self->has_points[j] = self->items->items[j].n_thresholds > 1;
      self->reversed[j] = self->places[j] != TAILOR_NOT_IN_BANK && !are_named
                              ? tailor_keying_is_reversed (bank, self->places[j])
                              : is_reversed (self->as_read, j);
    }
}

/* Whether all answers lie within the bank's categories once @shift is added to their points. */
static gboolean
fits_categories (const Keys *self, int shift)
{
  for (gsize i = 0; i < self->as_read->n_persons; i++)
    for (TailorWalk at = tailor_answers_walk (self->as_read, i); tailor_walk_next (&at);)
      {
        const gsize j = at.item;
        const int points = get_file_points (self->as_read, i, j) + shift;
        const int most = tailor_item_is_usable (&self->items->items[j])
                             ? (int) tailor_item_get_n_categories (&self->items->items[j]) - 1
                             : G_MAXUINT8;

        if (points < 0 || points > most)
          return FALSE;
      }

  return TRUE;
}

/* The ratings start where the bank's did, if they can. A bank that does not say shows only that
 * ratings which go past its categories may start at 1. */
static int
find_shift (const Keys *self, const TailorBank *bank, int lowest_as_read)
{
  const guint8 *first = memchr (self->has_points, TRUE, self->as_read->n_items);
  double lowest = tailor_keying_get_lowest (bank, self->places[first - self->has_points]);

  if (isnan (lowest))
    lowest = fits_categories (self, 0) ? lowest_as_read : 1;

  return lowest != lowest_as_read && fits_categories (self, lowest_as_read - lowest)
             ? lowest_as_read - lowest
             : 0;
}

/* Returns: (transfer full): the answers under these keys. Points that go past the bank's stay, and
 * are refused later. */
static TailorAnswers *
apply_keys (const Keys *self)
{
  const TailorAnswers *as_read = self->as_read;
  TailorAnswers *answers = tailor_answers_select (as_read, NULL, 0, NULL, 0);
  g_autofree guint8 *full_points = g_malloc (as_read->n_items);

  for (gsize j = 0; j < as_read->n_items; j++)
    full_points[j] = CLAMP ((int) tailor_answers_get_full_points (as_read, j) + self->shift,
                            (int) MAX (self->items->items[j].n_thresholds, 1), G_MAXUINT8);
  g_clear_pointer (&answers->points, g_free);
  g_clear_pointer (&answers->full_points, g_free);
  g_clear_pointer (&answers->reversed, g_free);
  tailor_answers_set_full_points (answers, full_points);
  if (memchr (self->reversed, TRUE, as_read->n_items) != NULL)
    answers->reversed = g_memdup2 (self->reversed, as_read->n_items);

  for (gsize i = 0; i < as_read->n_persons; i++)
    for (TailorWalk at = tailor_answers_walk (as_read, i); tailor_walk_next (&at);)
      {
        const gsize j = at.item;
        const int points = get_file_points (as_read, i, j) + self->shift;

        tailor_answers_set_points (answers, i, j,
                                   self->reversed[j] ? full_points[j] - points : points);
      }

  return answers;
}

static gboolean
changes_answers (const Keys *self)
{
  for (gsize j = 0; j < self->as_read->n_items; j++)
    if (self->reversed[j] != is_reversed (self->as_read, j)
        || self->items->items[j].n_thresholds > tailor_answers_get_full_points (self->as_read, j))
      return TRUE;

  return self->shift != 0;
}

/* Returns: (transfer container): the names of the reversed items. */
static GPtrArray *
list_reversed (const Keys *self)
{
  GPtrArray *names = g_ptr_array_new ();

  for (gsize j = 0; j < self->as_read->n_items; j++)
    if (self->reversed[j])
      g_ptr_array_add (names, (char *) tailor_labels_get (self->as_read->item_labels, j));

  return names;
}

static gboolean
ask_which_are_reversed (const Keys *self, const char *bank_name, GError **error)
{
  g_autoptr (GPtrArray) names = list_reversed (self);
  g_autoptr (GString) list = g_string_new (NULL);

  for (guint k = 0; k < names->len; k++)
    tailor_list_append (list, names->pdata[k]);
  g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_AMBIGUOUS,
               _ ("The answers do not seem to have the same reversed items as the bank “%s”, but "
                  "they are too few to tell. Say which items this file has the other way round."),
               bank_name);
  tailor_error_offer (error, "reverse-items", names->len > 0 ? list->str : NULL);
  tailor_error_offer (error, "reverse-items", "none");

  return FALSE;
}

/* The file may have been recoded since the bank was made, or the bank made from recoded answers. So
 * the bank's reversed items have two rivals: none at all, and those that the reader found. */
static gboolean
weigh_rivals (Keys *self, const char *bank_name, GError **error)
{
  const gsize n = self->as_read->n_items;
  g_autoptr (TailorAnswers) answers = NULL;
  g_autofree guint8 *best = NULL;
  TailorKeyingEvidence most = { 0 };

  for (int as_found = FALSE; as_found <= TRUE; as_found++)
    {
      g_autofree guint8 *turned = g_malloc (n);
      TailorKeyingEvidence evidence;

      for (gsize j = 0; j < n; j++)
        turned[j] = self->has_points[j]
                    && self->reversed[j] != (as_found && is_reversed (self->as_read, j));
      if (memchr (turned, TRUE, n) == NULL)
        continue;
      if (answers == NULL)
        answers = apply_keys (self);
      evidence = tailor_keying_weigh (self->items, answers, turned);
      if (evidence.log_ratio > most.log_ratio)
        {
          most = evidence;
          g_free (best);
          best = g_steal_pointer (&turned);
        }
    }

  if (best == NULL || most.z < OVERRULING_Z)
    return most.log_ratio < DOUBTFUL_LOG_RATIO || ask_which_are_reversed (self, bank_name, error);

  for (gsize j = 0; j < n; j++)
    self->reversed[j] ^= best[j];

  return TRUE;
}

static void
note_reversed (const Keys *self, const char *bank_name, GPtrArray *notes)
{
  g_autoptr (GPtrArray) names = list_reversed (self);
  g_autofree char *list = names->len > 0 ? tailor_names_quote (names) : NULL;
  gboolean differs = FALSE;

  for (gsize j = 0; j < self->as_read->n_items; j++)
    differs |= self->reversed[j] != is_reversed (self->as_read, j);
  if (differs && list != NULL)
    tailor_notes_add (
        notes, TAILOR_NOTE_INFO,
        _ ("To agree with the bank “%s”, these items and no others were reversed: %s."), bank_name,
        list);
  else if (differs)
    tailor_notes_add (notes, TAILOR_NOTE_INFO,
                      _ ("To agree with the bank “%s”, no item was reversed after all."),
                      bank_name);
}

/* Replaces the responses of @self if the bank's keys change them. */
static gboolean
read_again (TailorBankAgreement *self,
            Keys *keys,
            gboolean are_named,
            GPtrArray *notes,
            GError **error)
{
  const int lowest = tailor_dataset_get_lowest_rating (self->responses);
  const char *bank_name = self->bank->name;
  TailorDataset *copy;

  keys->shift = find_shift (keys, self->bank->bank, lowest);
  if (!are_named && !weigh_rivals (keys, bank_name, error))
    return FALSE;
  if (lowest != keys->shift && !are_named && keys->as_read->n_persons < ENOUGH_PERSONS
      && tailor_attributes_find (self->bank->bank->attributes, TAILOR_REVERSED_ATTRIBUTE) == NULL)
    tailor_offers_add (
        tailor_notes_add (
            notes, TAILOR_NOTE_WARNING,
            _ ("The bank “%s” does not say which items were reversed for it, or where their "
               "ratings start, and so few persons may not show that. Check the reading."),
            bank_name)
            ->offers,
        "reverse-items", NULL);
  if (!changes_answers (keys))
    return TRUE;

  copy = new_like (self->responses);
  copy->answers = apply_keys (keys);
  note_reversed (keys, bank_name, notes);
  if (keys->shift != 0)
    {
      tailor_settings_put_number (copy->import, "lowest-rating", lowest - keys->shift);
      tailor_notes_add (notes, TAILOR_NOTE_INFO,
                        _ ("To agree with the bank “%s”, the rating %d earns no points."),
                        bank_name, lowest - keys->shift);
    }
  tailor_dataset_unref (self->responses);
  self->responses = copy;

  return TRUE;
}

static gboolean
check_full_points (const TailorBank *items, const TailorAnswers *answers, GError **error)
{
  for (gsize j = 0; j < answers->n_items; j++)
    {
      const guint in_bank = tailor_item_get_n_categories (&items->items[j]) - 1;
      const guint in_answers = tailor_answers_get_full_points (answers, j);

      if (!tailor_item_is_usable (&items->items[j]) || in_answers == in_bank)
        continue;
      g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_INPUT,
                   _ ("The full points of item “%s” are %u in the bank and %u in the answers. "
                      "Read the answers as they were read for the bank."),
                   tailor_labels_get (answers->item_labels, j), in_bank, in_answers);
      if (in_bank == 1 || in_answers == 1)
        tailor_error_offer (error, "partial-credit", in_bank == 1 ? "wrong" : "keep");
      return FALSE;
    }

  return TRUE;
}

gboolean
tailor_bank_agreement_reach (TailorBankAgreement *self,
                             const TailorDataset *responses,
                             const TailorDataset *bank,
                             GPtrArray *notes,
                             GError **error)
{
  const TailorAnswers *answers = responses->answers;
  const gboolean are_named = tailor_settings_get_text (responses->import, "reverse-items") != NULL;
  g_auto (Keys) keys = { answers };
  gboolean keeps_points;

  self->responses = tailor_dataset_ref (responses);
  if (answers == NULL || answers->item_labels == NULL || bank->bank->labels == NULL)
    {
      self->bank = tailor_dataset_ref (bank);
      return TRUE;
    }

  keys.places = tailor_bank_find_places (bank->bank, answers->item_labels);
  self->bank = turn_falling_items (bank, &keys, are_named);
  take_items (&keys, self->bank->bank, are_named);
  if (self->bank != bank)
    tailor_notes_add (notes, TAILOR_NOTE_INFO,
                      _ ("Items with negative slopes in the bank “%s” count as reversed: their "
                         "lowest rating earns the most points, and their slopes are positive."),
                      bank->name);

  keeps_points = answers->points != NULL
                 || tailor_settings_get_choice (responses->import, "partial-credit")
                        == TAILOR_PARTIAL_CREDIT_KEEP;
  if (keeps_points && memchr (keys.has_points, TRUE, answers->n_items) != NULL
      && !read_again (self, &keys, are_named, notes, error))
    return FALSE;

  return check_full_points (keys.items, self->responses->answers, error);
}

void
tailor_bank_agreement_clear (TailorBankAgreement *self)
{
  g_clear_pointer (&self->responses, tailor_dataset_unref);
  g_clear_pointer (&self->bank, tailor_dataset_unref);
}
