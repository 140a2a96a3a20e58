/* What the user is shown of the codes, and asked about them. */

#include <glib/gi18n.h>

#include "io/recognise/tailor-coding-private.h"
#include "io/recognise/tailor-side-file.h"
#include "io/tailor-number.h"

/* A longer list is no help on a command line, so the offer then names the setting alone. */
#define MAX_OFFER_BYTES 2000

static int
compare_codes (gconstpointer a, gconstpointer b)
{
  const TailorPreviewCode *first = a, *second = b;

  return (first->count < second->count) - (first->count > second->count);
}

void
tailor_coding_show_codes (const Decision *self)
{
  GArray *codes = self->reading->preview->codes;
  g_autoptr (GPtrArray) texts = g_ptr_array_new ();

  for (const Value *value = self->values; value < self->end; value++)
    {
      TailorPreviewCode *code;
      guint index;

      if (!g_ptr_array_find_with_equal_func (texts, value->text, g_str_equal, &index)
          && !g_ptr_array_find_with_equal_func (texts, value->text, (GEqualFunc) tailor_cell_equal,
                                                &index))
        {
          if ((index = texts->len) == MAX_PREVIEW_CODES)
            continue;
          g_ptr_array_add (texts, (char *) value->text);
          g_array_append_val (codes, ((TailorPreviewCode){ g_utf8_make_valid (value->text, -1), 0,
                                                           value->meaning }));
        }
      code = &g_array_index (codes, TailorPreviewCode, index);
      code->count += value->count;
      if (code->meaning != value->meaning)
        code->meaning =
            value->meaning == TAILOR_MEANING_UNKNOWN || code->meaning == TAILOR_MEANING_UNKNOWN
                ? TAILOR_MEANING_UNKNOWN
                : TAILOR_MEANING_BY_ITEM;
    }

  g_array_sort (codes, compare_codes);
}

/* The values that one question is about. */
typedef struct
{
  const Decision *all;
  TailorReading *reading;
  Doubt doubt;
  const Value *first;
  GPtrArray *texts; /* The different ones, sorted. */
  GPtrArray *items; /* The names of their items. */
  gsize n_cells;
  TailorOffers *offers;
} Question;

static gboolean
concerns (const Question *self, const Value *value)
{
  return value->meaning == TAILOR_MEANING_UNKNOWN && value->doubt == self->doubt;
}

static const char *
name_first_cell (const Question *self)
{
  const TailorFrame *frame = self->all->frame;
  const gsize column = self->first->item->column;
  gsize i = 0;

  while (i + 1 < frame->n_rows && tailor_frame_get_code (frame, i, column) != self->first->code)
    i++;

  return tailor_frame_name_cell (frame, frame->rows[i], column, self->reading);
}

/* Offers @list, which starts with what the user has given for @setting already. Frees @list. */
static void
offer_list (const Question *self, const char *setting, GString *list)
{
  g_autofree char *text = g_string_free (list, FALSE);

  tailor_offers_add (self->offers, setting,
                     strlen (text) <= MAX_OFFER_BYTES && g_utf8_validate (text, -1, NULL) ? text
                                                                                          : NULL);
}

static void
append_for_item (GString *list, const TailorCoding *item, const char *text)
{
  g_autofree char *entry = g_strconcat (item->name, "=", text, NULL);

  tailor_list_append (list, entry);
}

/* Whether naming the code @text for all items would change one that is not in question. */
static gboolean
is_settled_elsewhere (const Question *self, const char *text)
{
  for (const Value *value = self->all->values; value < self->all->end; value++)
    if (!concerns (self, value) && !value->is_missing && tailor_cell_equal (value->text, text))
      return TRUE;

  return FALSE;
}

/* Appends the code @text to @list: once, or with @by_item for each item that is in question. */
static void
append_code (const Question *self, GString *list, const char *text, gboolean by_item)
{
  if (!by_item)
    tailor_list_append (list, text);
  for (const Value *value = self->all->values;
       value < self->all->end && by_item && list->len <= MAX_OFFER_BYTES; value++)
    if (concerns (self, value) && tailor_cell_equal (value->text, text))
      append_for_item (list, value->item, text);
}

/* Offers to give all the codes in question the meaning of @setting. */
static void
offer_codes (const Question *self, const char *setting)
{
  GString *list = g_string_new (tailor_reading_get (self->reading, setting));

  for (guint i = 0; i < self->texts->len; i++)
    append_code (self, list, self->texts->pdata[i],
                 is_settled_elsewhere (self, self->texts->pdata[i]));
  offer_list (self, setting, list);
}

static gboolean
concerns_every_item (const Question *self)
{
  for (const Value *value = self->all->values; value < self->all->end; value++)
    if (!concerns (self, value) && !value->is_missing)
      return FALSE;

  return TRUE;
}

/* Offers each of the two codes in question as the right one, the higher first. */
static void
offer_either_as_right (const Question *self)
{
  for (guint i = self->texts->len; i-- > 0;)
    {
      GString *list = g_string_new (tailor_reading_get (self->reading, "correct"));

      append_code (self, list, self->texts->pdata[i], !concerns_every_item (self));
      offer_list (self, "correct", list);
    }
}

/* Offers each item's highest number as its full marks, if all the values are numbers above 0. */
static void
offer_full_marks (const Question *self)
{
  g_autoptr (GString) list = g_string_new (tailor_reading_get (self->reading, "full-marks"));

  for (Decision item = { 0 }; next_item (self->all, &item);)
    {
      const Value *highest = NULL;
      char number[TAILOR_NUMBER_SIZE];

      for (const Value *value = item.values; value < item.end; value++)
        if (concerns (self, value))
          highest = value;
      if (highest == NULL)
        continue;
      if (!(highest->cell.number > 0))
        return;
      tailor_number_serialize (number, highest->cell.number);
      append_for_item (list, highest->item, number);
    }
  offer_list (self, "full-marks", g_steal_pointer (&list));
}

static gboolean
ask_about_choices (const Question *self, GError **error)
{
  TailorReading *reading = self->reading;
  const char *codes = tailor_reading_quote_all (reading, self->texts);
  const gboolean could_be_ratings =
      self->first->cell.kind == TAILOR_CELL_NUMBER && !keeps_points (self->all);

  if (self->texts->len == 2)
    offer_either_as_right (self);
  tailor_offers_add (self->offers, "key", NULL);
  if (self->texts->len == 2)
    return tailor_reading_ask_among (
        reading, self->offers, error,
        _ ("The values are %s and %s, and the file does not say which is right. Choose the right "
           "one, or give a key if they are raw choices."),
        tailor_reading_quote (reading, self->texts->pdata[0]),
        tailor_reading_quote (reading, self->texts->pdata[1]));

  if (!concerns_every_item (self))
    {
      offer_full_marks (self);
      return tailor_reading_ask_among (
          reading, self->offers, error,
          _ ("Beside the scored items, %s seem to hold raw choices (%s), and need a key. If they "
             "hold points, state their full marks."),
          tailor_reading_quote_all (reading, self->items), codes);
    }

  if (could_be_ratings)
    tailor_offers_add (self->offers, "partial-credit", "keep");
  if (self->first->cell.kind != TAILOR_CELL_LETTER)
    tailor_offers_add (self->offers, "correct", NULL);
  if (self->first->cell.kind == TAILOR_CELL_NUMBER)
    tailor_offers_add (self->offers, "full-marks", NULL);
  if (could_be_ratings)
    return tailor_reading_ask_among (
        reading, self->offers, error,
        _ ("The answers (%s) are ratings or raw choices. For ratings, keep the points. Raw choices "
           "need a key: give a key file, or add a row whose id is KEY. If they are codes, say "
           "which are right; if they are points, state the full marks."),
        codes);

  return tailor_reading_ask_among (
      reading, self->offers, error,
      _ ("The answers are raw choices (%s) and need a key. Give a key file, or add a row whose id "
         "is KEY. If they are codes, "
         "say which are right; if they are points, state the full marks."),
      codes);
}

static gboolean
ask_about_label (const Question *self, GError **error)
{
  const Value *labelled = self->first;

  if (labelled->label == NULL && labelled + 1 < self->all->end && labelled[1].label != NULL)
    labelled++;
  offer_either_as_right (self);

  return tailor_reading_ask_among (
      self->reading, self->offers, error,
      _ ("In %s, the value %s is labelled %s, which does not say whether it is right or wrong. "
         "Choose the right value."),
      tailor_reading_quote (self->reading, labelled->item->name),
      tailor_reading_quote (self->reading, labelled->text),
      tailor_reading_quote (self->reading, labelled->label != NULL ? labelled->label : ""));
}

/* Whether the stray numbers could be points: a 7 or an 8 in an item of 0 and 1 is not. */
static gboolean
could_be_points (const Question *self)
{
  for (const Value *value = self->all->values + 1; value < self->all->end; value++)
    if (concerns (self, value) && tailor_coding_could_be_missing_code (value->cell.number)
        && value[-1].item == value->item && value[-1].points == 1)
      return FALSE;

  return TRUE;
}

static gboolean
ask_about_codes (const Question *self, GError **error)
{
  TailorReading *reading = self->reading;
  const char *place = name_first_cell (self);
  const char *text = tailor_reading_quote (reading, self->first->text);
  g_autofree char *extent =
      g_strdup_printf (ngettext ("This concerns %'zu answer (%s).",
                                 "This concerns %'zu answers (%s).", self->n_cells),
                       self->n_cells, tailor_reading_quote_all (reading, self->texts));
  g_autofree char *problem = NULL;

  offer_codes (self, "missing-codes");
  offer_codes (self, "incorrect");
  if (self->doubt == DOUBT_STRAY)
    {
      if (could_be_points (self))
        offer_full_marks (self);
      problem =
          g_strdup_printf (_ ("%s: %s lies apart from the item’s other points, or is too rare to "
                              "be its full marks. Mend the cell, or say what it means."),
                           place, text);
    }
  else if (self->first->item->key != NULL && tailor_reading_get (reading, "key") != NULL)
    problem = g_strdup_printf (_ ("%s: %s is not among the choices that the key %s suggests. Mend "
                                  "the cell or the key, or say what it means."),
                               place, text, tailor_side_file_quote ("key", reading));
  else if (self->first->item->key != NULL)
    problem = g_strdup_printf (_ ("%s: %s is not among the choices that the key suggests. Mend the "
                                  "cell, or say what it means."),
                               place, text);
  else
    problem = g_strdup_printf (_ ("%s: %s is not a known code. Mend the cell, or add it to the "
                                  "missing, wrong or right codes."),
                               place, text);

  return tailor_reading_ask_among (reading, self->offers, error, "%s %s", problem, extent);
}

static gboolean
ask_about_partial_credit (const Question *self, GError **error)
{
  TailorReading *reading = self->reading;
  const Value *value = self->first;
  g_autofree char *extent = g_strdup_printf (
      ngettext ("Choose how that counts. It concerns %'zu answer, in %s.",
                "Choose how that counts. It concerns %'zu answers, in %s.", self->n_cells),
      self->n_cells, tailor_reading_quote_all (reading, self->items));
  g_autofree char *problem = NULL;

  tailor_offers_add (self->offers, "partial-credit", "keep");
  tailor_offers_add (self->offers, "partial-credit", "wrong");
  tailor_offers_add (self->offers, "partial-credit", "right");
  if (value->label != NULL)
    problem = g_strdup_printf (_ ("%s: %s is labelled %s, and is partial credit."),
                               name_first_cell (self), tailor_reading_quote (reading, value->text),
                               tailor_reading_quote (reading, value->label));
  else
    problem = g_strdup_printf (_ ("%s: %s is partial credit, as the item’s full marks are %g."),
                               name_first_cell (self), tailor_reading_quote (reading, value->text),
                               value->item->full_marks);

  return tailor_reading_ask_among (reading, self->offers, error, "%s %s", problem, extent);
}

static int
compare_texts (gconstpointer a, gconstpointer b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
}

gboolean
tailor_coding_check_settled (const Decision *self, GError **error)
{
  g_autoptr (GPtrArray) texts = g_ptr_array_new ();
  g_autoptr (GPtrArray) items = g_ptr_array_new ();
  g_autoptr (TailorOffers) offers = tailor_offers_new ();
  Question question = {
    .all = self, .reading = self->reading, .texts = texts, .items = items, .offers = offers
  };

  for (const Value *value = self->values; value < self->end; value++)
    if (value->meaning == TAILOR_MEANING_UNKNOWN
        && (question.first == NULL || value->doubt > question.doubt))
      {
        question.first = value;
        question.doubt = value->doubt;
      }
  if (question.first == NULL)
    return TRUE;

  for (const Value *value = question.first; value < self->end; value++)
    if (concerns (&question, value))
      {
        add_text_once (texts, value->text);
        if (items->len == 0 || items->pdata[items->len - 1] != value->item->name)
          g_ptr_array_add (items, (char *) value->item->name);
        question.n_cells += value->count;
      }
  g_ptr_array_sort (texts, compare_texts);

  switch (question.doubt)
    {
    case DOUBT_CHOICES:
      return ask_about_choices (&question, error);
    case DOUBT_LABEL:
      return ask_about_label (&question, error);
    case DOUBT_NONE: /* Its points are known, and lie between none and full marks. */
      return ask_about_partial_credit (&question, error);
    default:
      return ask_about_codes (&question, error);
    }
}
