/* Numbers as points. An item's points run up from 0 to its full marks; a number that lies apart
 * from that run is some other code, and never becomes the full marks unasked. */

#include <glib/gi18n.h>

#include "io/recognise/tailor-coding-private.h"

/* Items are commonly worth up to so many points, or else a multiple of 5. */
#define USUAL_POINTS 6
#define MOST_POINTS 100
/* A value that occurs less often than this may be a slip. */
#define ENOUGH_CELLS 3
#define MIN_ANSWERS_TO_TELL_CHOICES 10
/* A pool of more items than this has usual full marks if so many of its well-answered items, and
 * this share of them, reach the same number. */
#define LARGE_POOL 512
#define MIN_ALIKE 20
#define SHARE_ALIKE 0.8
#define WELL_ANSWERED 30
#define MOST_USUAL_TOP 10

/* What the test as a whole shows. */
typedef struct
{
  gboolean has_zeros;
  double lowest;         /* The number that earns no points: 0, or the lowest of a rating scale. */
  double top_rating;     /* Of such a scale: the end of its unbroken run of numbers. */
  gboolean gives_points; /* Half of its items or more have several cells from 2 to 6. */
  double usual_top; /* In a large pool: the highest number of most items, if above 1. Else 0. */
  gsize counts[2 * MOST_POINTS + 1]; /* Of each number of half points. */
} Survey;

gboolean
tailor_coding_could_be_missing_code (double number)
{
  return number == floor (number)
         && ((number >= 6 && number <= 9) || (number >= 66 && fmod (number, 5) != 0));
}

/* 9 is an answer on a scale that reaches it, and may be the full marks of an item that has no other
 * points, in a test that gives points. @is_rating says that the whole file has a long scale. */
static gboolean
could_nine_be_answer (const Decision *item, gboolean is_rating, gboolean gives_points)
{
  const TailorCoding *coding = item->values->item;

  if (coding->key != NULL || is_rating)
    return is_rating;

  return isnan (coding->maximum)
         && ((count_pending (item, 2, 5) > 0 && count_pending (item, 6, 8) > 0)
             || count_pending (item, 10, 65) > 0
             || (gives_points && count_pending (item, G_MINDOUBLE, 8) == 0));
}

/* Whether the ratings run through 0, as from −2 to 2. Negative codes for missing answers mirror no
 * points. */
static gboolean
is_bipolar (const Decision *self)
{
  return keeps_points (self) && count_pending (self, -2, -2) > 0 && count_pending (self, -1, -1) > 0
         && count_pending (self, 2, 2) > 0
         && (count_pending (self, 3, 3) > 0) == (count_pending (self, -3, -3) > 0);
}

void
tailor_coding_apply_missing_codes (const Decision *self)
{
  const gsize n_zeros = count_pending (self, 0, 0);
  const gboolean is_rating = count_pending (self, 7, 7) > 0 && count_pending (self, 8, 8) > 0
                             && count_pending (self, 2, 6) > 2 * n_zeros;
  const gboolean gives_points = count_pending (self, 2, USUAL_POINTS) > 0 && n_zeros > 0;
  /* -1 is a penalty, not a missing answer, unless it is rare beside 0. */
  const gboolean rare_minus_one = 2 * count_pending (self, -1, -1) < n_zeros && !is_bipolar (self);
  g_autoptr (GPtrArray) codes = g_ptr_array_new ();
  gsize n = 0;

  for (Decision item = { 0 }; next_item (self, &item);)
    {
      const TailorCoding *coding = item.values->item;
      const gboolean keeps_nine = could_nine_be_answer (&item, is_rating, gives_points);

      for (Value *value = item.values; value < item.end; value++)
        {
          const double number = value->cell.number;
          const gboolean is_customary =
              (tailor_number_is_missing_code (number) && !(number == 9 && keeps_nine))
              || (number == -1 && rare_minus_one && isnan (coding->maximum));
          const gboolean is_answer =
              (number > 0 && number <= coding->maximum)
              || (coding->key != NULL && tailor_cell_equal (coding->key, value->text));

          if (is_pending (value) && is_customary && !is_answer)
            {
              value->is_missing = TRUE;
              add_text_once (codes, value->text);
              n += value->count;
            }
        }
    }

  if (codes->len > 0)
    tailor_reading_note (self->reading,
                         ngettext ("The code %s was read as missing (cells: %zu).",
                                   "The codes %s were read as missing (cells: %zu).", codes->len),
                         tailor_reading_quote_all (self->reading, codes), n);
}

/* How the pending values of some items divide. Those of an item with a stated maximum are points.
 */
typedef struct
{
  gsize n_cells;
  gsize n_words;
  gsize n_ones;
  gsize n_points; /* Cells that only points would hold: 0, a fraction, or under a stated maximum. */
  gsize n_small_numbers; /* Different whole numbers from 1 to 6. */
} Tally;

static Tally
tally_values (const Decision *self)
{
  Tally tally = { 0 };
  double previous = NAN;

  for (const Value *value = self->values; value < self->end; value++)
    if (is_pending (value))
      {
        const double number = value->cell.number;

        tally.n_cells += value->count;
        if (isnan (number))
          tally.n_words += value->count;
        else if (number == 0 || number > floor (number) || !isnan (value->item->maximum))
          tally.n_points += value->count;
        else if (number == 1)
          tally.n_ones += value->count;
        tally.n_small_numbers += number >= 1 && number <= USUAL_POINTS && number != previous;
        previous = number;
      }

  return tally;
}

/* Whether the whole file has a coding of its own: mostly words, or whole numbers without a 0. */
static gboolean
is_other_coding (const Decision *self)
{
  const Tally tally = tally_values (self);

  return tailor_reading_get (self->reading, "incorrect") == NULL
         && (2 * tally.n_words > tally.n_cells
             || (tally.n_points == 0 && tally.n_words == 0 && tally.n_cells > tally.n_ones));
}

/* The same for one item among scored ones, which takes more evidence. */
static gboolean
holds_choices (const Decision *item)
{
  const Tally tally = tally_values (item);

  return (tally.n_words >= ENOUGH_CELLS && tally.n_words > tally.n_cells - tally.n_words
          && tally.n_points == 0 && tailor_reading_get (item->reading, "incorrect") == NULL)
         || (tally.n_points == 0 && tally.n_ones > 0 && tally.n_small_numbers >= 3
             && tally.n_cells >= MIN_ANSWERS_TO_TELL_CHOICES
             && count_pending (item, 1, USUAL_POINTS)
                    > 4 * count_pending (item, USUAL_POINTS + 1, INFINITY));
}

static void
doubt_all (const Decision *self, Doubt doubt)
{
  for (Value *value = self->values; value < self->end; value++)
    if (is_pending (value))
      value->doubt = doubt;
}

static gboolean
has_stated_lowest (const Decision *self)
{
  return keeps_points (self) && tailor_reading_get (self->reading, "lowest-rating") != NULL;
}

/* Where points are kept and the whole file is on a scale such as 1 to 5 or −3 to 3, its lowest
 * rating; else 0. Two values make no scale: 1 may be yes and 2 no. */
static double
find_lowest_rating (const Decision *self)
{
  const Tally tally = tally_values (self);
  double lowest = -1;

  if (has_stated_lowest (self))
    return tailor_settings_get_integer (self->reading->settings, "lowest-rating");
  if (is_bipolar (self))
    {
      while (count_pending (self, lowest - 1, lowest - 1) > 0
             && count_pending (self, 1 - lowest, 1 - lowest) > 0)
        lowest--;
      return lowest;
    }

  return keeps_points (self) && count_pending (self, -INFINITY, 0.99) == 0
                 && count_pending (self, 1, 2) > 0 && count_pending (self, 3, MOST_POINTS) > 0
                 && tally.n_points < tally.n_cells && 2 * tally.n_words < tally.n_cells
             ? 1
             : 0;
}

/* Whether points are kept and so few persons answered @item that gaps between them mean nothing. */
static gboolean
has_few_points (const Decision *item)
{
  return keeps_points (item)
         && count_pending (item, -INFINITY, INFINITY) < MIN_ANSWERS_TO_TELL_CHOICES;
}

/* The number from 2 to 10 that is the highest of most items with @min_answers or more, or else 0.
 */
static double
find_usual_top (const Decision *all, gsize min_answers)
{
  gsize n_reaching[MOST_USUAL_TOP + 1] = { 0 }, n_items = 0;

  for (Decision item = { 0 }; next_item (all, &item);)
    if (count_pending (&item, -INFINITY, INFINITY) >= min_answers)
      {
        double top = 0;

        for (const Value *value = item.values; value < item.end; value++)
          top = is_pending (value) ? fmax (top, value->cell.number) : top;
        if (top == floor (top) && top <= MOST_USUAL_TOP)
          n_reaching[(gsize) top]++;
        n_items++;
      }
  for (gsize top = 2; top <= MOST_USUAL_TOP; top++)
    if (n_reaching[top] >= fmax (MIN_ALIKE, SHARE_ALIKE * n_items))
      return top;

  return 0;
}

static void
survey_init (Survey *self, const Decision *all)
{
  gsize n_items = 0, n_with_points = 0;

  *self = (Survey){ .lowest = find_lowest_rating (all) };
  self->has_zeros = count_pending (all, 0, 0) > 0 || self->lowest != 0 || has_stated_lowest (all)
                    || tailor_reading_get (all->reading, "incorrect") != NULL;
  for (Decision item = { 0 }; next_item (all, &item); n_items++)
    n_with_points += count_pending (&item, 1.5, USUAL_POINTS) > (has_few_points (&item) ? 0 : 1);
  self->gives_points = 2 * n_with_points >= n_items || has_stated_lowest (all);
  if (n_items > LARGE_POOL && self->has_zeros
      && (self->usual_top = find_usual_top (all, WELL_ANSWERED)) == 0)
    self->usual_top = find_usual_top (all, MIN_ANSWERS_TO_TELL_CHOICES);

  for (const Value *value = all->values; value < all->end; value++)
    if (is_pending (value) && value->cell.number > 0 && value->cell.number <= MOST_POINTS)
      self->counts[lround (2 * value->cell.number)] += value->count;
  self->top_rating = 1;
  while (self->top_rating < MOST_POINTS
         && self->counts[lround (2 * self->top_rating) + 2] >= ENOUGH_CELLS)
    self->top_rating++;
}

/* Whether every pending number of @item from @first on could be a code for a missing answer. */
static gboolean
could_rest_be_missing (const Decision *item, const Value *first)
{
  for (const Value *value = first; value < item->end; value++)
    if (is_pending (value) && !isnan (value->cell.number)
        && !tailor_coding_could_be_missing_code (value->cell.number))
      return FALSE;

  return TRUE;
}

/* Whether an item that has only 0 and @number could be worth that much, all or nothing. */
static gboolean
could_be_worth (double number, const Survey *survey)
{
  const gboolean is_usual = number <= USUAL_POINTS;

  return (is_usual || (number <= MOST_POINTS && fmod (number, 5) == 0)) && survey->has_zeros
         && (survey->counts[lround (2 * number)] >= ENOUGH_CELLS
             || (survey->gives_points && is_usual));
}

/* Among many 0s and 1s, a 5 is a code however common it is. So is a 3, unless the test gives
 * points. */
static gboolean
is_code_among_ones (const Decision *item, double number, const Survey *survey)
{
  return (number > 3 || !survey->gives_points)
         && count_pending (item, 1, 1) > count_pending (item, number, INFINITY)
         && count_pending (item, 2, USUAL_POINTS) <= count_pending (item, number, number);
}

/* Whether @n_above cells would turn so many more 1s into partial credit that they may be slips. It
 * takes two more 1s once the user has said that there is partial credit. */
static gboolean
is_outnumbered_by_ones (const Decision *item, gsize n_above)
{
  const gboolean expects_points =
      tailor_settings_get_choice (item->reading->settings, "partial-credit")
      != TAILOR_PARTIAL_CREDIT_ASK;

  return count_pending (item, 1, 1) >= n_above * n_above + (expects_points ? 2 : 0);
}

/* Whether @value, which is above 1, carries on the points of @item. So far these have reached
 * @reached, which is 0 if there are none, in steps of up to @step. */
static gboolean
continues_points (const Decision *item,
                  const Value *value,
                  double reached,
                  double step,
                  const Survey *survey)
{
  const double number = value->cell.number;
  const gsize n_above = count_pending (item, number, INFINITY),
              n_answers = count_pending (item, 0, INFINITY);
  const gboolean is_rare = n_above < ENOUGH_CELLS || 200 * n_above < n_answers;
  const gboolean jumps = number - reached > fmax (step, 1) && number > 1.5 * reached;

  if ((survey->lowest != 0 && number <= survey->top_rating) || number <= survey->usual_top)
    return TRUE;
  if (survey->gives_points && number <= USUAL_POINTS && has_few_points (item))
    return TRUE;
  if (reached == 0 && n_above == count_pending (item, number, number))
    return could_be_worth (number, survey);
  if (jumps && reached < USUAL_POINTS - 1 && could_rest_be_missing (item, value))
    return FALSE;
  if (jumps && reached == 1 && is_code_among_ones (item, number, survey))
    return FALSE;
  if (!is_rare || reached == 0 || (survey->gives_points && number <= USUAL_POINTS))
    return TRUE;

  return !jumps && !(reached == 1 && is_outnumbered_by_ones (item, n_above));
}

/* The highest of the item's points, and 1 at least. */
static double
find_full_marks (const Decision *item, const Survey *survey)
{
  double reached = 0, step = 0;

  for (const Value *value = item->values; value < item->end; value++)
    {
      const double number = value->cell.number;

      if (!is_pending (value) || !(number > reached))
        continue;
      if (number > 1 && !continues_points (item, value, reached, step, survey))
        break;
      step = fmax (step, number - reached);
      reached = number;
    }

  return fmax (reached, 1);
}

/* Whether the @highest number of @item falls short of the pool's usual one for lack of answers.
 * Only 0s and 1s soon show an item that is right or wrong. */
static gboolean
lacks_top (const Decision *item, double highest, const Survey *survey)
{
  return highest < survey->usual_top
         && count_pending (item, -INFINITY, INFINITY)
                < (highest > 1 ? WELL_ANSWERED : MIN_ANSWERS_TO_TELL_CHOICES);
}

/* Returns whether the item has points other than 0 and 1. Adds 1 to @n_raised if it gets the pool's
 * usual full marks for lack of answers. */
static gboolean
give_points (const Decision *item, const Survey *survey, gsize *n_raised)
{
  TailorCoding *coding = item->values->item;
  const gboolean is_stated = !isnan (coding->maximum);
  double highest;

  if (count_pending (item, -INFINITY, INFINITY) == 0)
    return FALSE;

  highest = is_stated ? coding->maximum : find_full_marks (item, survey);
  if (!is_stated && lacks_top (item, highest, survey))
    {
      highest = survey->usual_top;
      ++*n_raised;
    }
  coding->full_marks = highest > survey->lowest ? highest - survey->lowest : 1;
  for (Value *value = item->values; value < item->end; value++)
    if (!is_pending (value))
      continue;
    else if (value->cell.kind == TAILOR_CELL_TRUTH)
      value->points = value->cell.number == 1 ? FULL_MARKS : 0;
    else if (value->cell.number >= survey->lowest && value->cell.number <= highest)
      value->points = value->cell.number - survey->lowest;
    else if (value->cell.number > 0 && !is_stated)
      value->doubt = DOUBT_STRAY;

  return coding->full_marks != 1;
}

void
tailor_coding_apply_points (const Decision *self)
{
  gboolean has_points = FALSE;
  gsize n_raised = 0;
  Survey survey;

  survey_init (&survey, self);
  if (survey.lowest == 0 && !has_stated_lowest (self) && is_other_coding (self))
    doubt_all (self, DOUBT_CHOICES);
  /* Among items with points, one without a 0 is merely easy. */
  for (Decision item = { 0 }; next_item (self, &item);)
    if (holds_choices (&item)
        && !(((keeps_points (self) && survey.gives_points) || survey.usual_top > 0)
             && tally_values (&item).n_words == 0))
      doubt_all (&item, DOUBT_CHOICES);

  survey_init (&survey, self);
  for (Decision item = { 0 }; next_item (self, &item);)
    if (give_points (&item, &survey, &n_raised))
      {
        has_points = TRUE;
        self->reading->preview->doubtful |= isnan (item.values->item->maximum);
      }
  doubt_all (self, DOUBT_CODE);
  if (n_raised > 0)
    tailor_reading_note (self->reading,
                         ngettext ("%'zu item has too few answers to show its full marks, and was "
                                   "taken to go up to %g, as most items do.",
                                   "%'zu items have too few answers to show their full marks, and "
                                   "were taken to go up to %g, as most items do.",
                                   n_raised),
                         n_raised, survey.usual_top);

  self->reading->lowest_rating = survey.lowest;
  if (survey.lowest != 0)
    tailor_reading_note (self->reading,
                         _ ("The cells are ratings. The lowest, %g, earns no points, and each step "
                            "above it earns one."),
                         survey.lowest);
  else if (has_points && !keeps_points (self)
           && tailor_settings_get_choice (self->reading->settings, "partial-credit")
                  != TAILOR_PARTIAL_CREDIT_RIGHT)
    tailor_reading_note (self->reading,
                         _ ("The cells are points. Full marks were read as right: the item’s "
                            "stated maximum, or else its highest value."));
}
