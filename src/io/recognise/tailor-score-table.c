/* A row for each number-right score, with the number of persons who got it. */

#include <glib/gi18n.h>

#include "io/recognise/tailor-layouts.h"
#include "io/tailor-number.h"

/* Score tables serve to compare two forms, which have at most so many items. */
#define MAX_SCORE 5000

/* With fewer, the counts may run one way by chance. */
#define MIN_ROWS_FOR_SHAPE 12

static const char score_words[] =
    "score scores raw scale scaled total points mark marks right correct x";
static const char count_words[] =
    "count counts freq frequency frequencies n f persons examinees students candidates cases";
static const char derived_words[] =
    "cum cumulative cumul rel relative percent pct percentile prop proportion";

static gboolean
is_numeric (const TailorFrameColumn *column)
{
  return column->n_filled > 0 && !column->has_text;
}

static gboolean
names_counts (const char *name)
{
  return tailor_name_has (name, count_words) && !tailor_name_has (name, derived_words)
         && !tailor_name_has (name, "right correct score");
}

/* Raw scores are preferred to scaled ones beside them. */
static gsize
find_score_column (const TailorFrame *frame)
{
  gsize found = TAILOR_NO_COLUMN;

  for (gsize c = frame->n_columns; c-- > 0;)
    if (tailor_name_has (frame->columns[c].name, score_words)
        && !names_counts (frame->columns[c].name)
        && (found == TAILOR_NO_COLUMN || !tailor_name_has (frame->columns[c].name, "scale scaled")))
      found = c;

  return found;
}

/* Whether the numbers of @column go up, or down, in equal steps for the most part. */
static gboolean
runs_evenly (const TailorFrame *frame, gsize column)
{
  double previous = NAN, previous_step = NAN;
  gsize n_even = 0;

  for (gsize i = 0; i < frame->n_rows; i++)
    {
      const double score = tailor_number_parse (tailor_frame_get_text (frame, i, column));

      if (isnan (score) || score == previous)
        return FALSE;
      n_even += score - previous == previous_step;
      previous_step = score - previous;
      previous = score;
    }

  return 2 * n_even >= frame->n_rows;
}

gboolean
tailor_score_table_matches (const TailorFrame *frame)
{
  const gsize score = find_score_column (frame);
  gsize n_numeric = 0, n_binary = 0, n_counts = 0;

  for (gsize c = 0; c < frame->n_columns; c++)
    {
      const TailorFrameColumn *column = &frame->columns[c];

      n_numeric += is_numeric (column) && (frame->header < 0 || *column->name != '\0');
      n_binary += column->is_binary;
      n_counts += c != score && names_counts (column->name);
    }

  if (tailor_columns_find (frame, "pattern patterns responsepattern") != TAILOR_NO_COLUMN)
    return FALSE;
  /* Winsteps lists each item's count of answers and its score beside its difficulty. */
  if (tailor_columns_find (frame, "entry name item") != TAILOR_NO_COLUMN
      && tailor_bank_table_matches (frame))
    return FALSE;
  if (score != TAILOR_NO_COLUMN)
    return n_binary <= 2
           && (n_counts > 0 || (n_binary == 0 && n_numeric >= 2 && runs_evenly (frame, score)));
  if (n_counts > 0 && n_binary == 0 && n_numeric <= 2 && frame->n_columns <= 3)
    return TRUE;

  return frame->header < 0 && frame->n_columns == 2 && n_numeric == 2 && n_binary == 0
         && runs_evenly (frame, 0);
}

/* Returns: (transfer none): the offers to take the counts from each column from @first to @last
 * that could hold them. */
static const TailorOffers *
offer_counts (const TailorFrame *frame, gsize first, gsize last, TailorReading *reading)
{
  TailorOffers *offers = tailor_reading_list_offers (reading, NULL);

  for (gsize c = first; c <= last; c++)
    if (c == first || c == last
        || (names_counts (frame->columns[c].name)
            && tailor_columns_get_role (reading, c) != TAILOR_ROLE_ID))
      {
        const char *name = frame->columns[c].name;
        g_autofree char *number = g_strdup_printf ("#%zu", c + 1);
        const gboolean name_serves =
            g_ascii_isalpha (*name) && g_utf8_validate (name, -1, NULL)
            && !g_str_equal (frame->columns[c == first ? last : first].name, name);

        tailor_offers_add (offers, "value-column", name_serves ? name : number);
      }

  return offers;
}

static gboolean
choose_columns (const TailorFrame *frame,
                gsize *score,
                gsize *count,
                TailorReading *reading,
                GError **error)
{
  gsize rival = TAILOR_NO_COLUMN;
  guint best_rank = 0;

  *score = find_score_column (frame);
  for (gsize c = frame->n_columns; c-- > 0 && find_score_column (frame) == TAILOR_NO_COLUMN;)
    if (is_numeric (&frame->columns[c]) && !names_counts (frame->columns[c].name)
        && (*score == TAILOR_NO_COLUMN || frame->header < 0 || *frame->columns[c].name != '\0'))
      *score = c;
  if (!tailor_columns_choose (frame, "id-column", score, reading, error))
    return FALSE;

  for (gsize c = 0; c < frame->n_columns; c++)
    {
      const TailorFrameColumn *column = &frame->columns[c];
      const guint rank = names_counts (column->name)
                             ? 2
                             : is_numeric (column) && !tailor_name_has (column->name, derived_words)
                                   && (frame->header < 0 || *column->name != '\0');

      if (c == *score || rank == 0 || rank < best_rank)
        continue;
      rival = rank == best_rank ? c : TAILOR_NO_COLUMN;
      *count = rank > best_rank ? c : *count;
      best_rank = rank;
    }
  if (!tailor_columns_choose (frame, "value-column", count, reading, error))
    return FALSE;

  tailor_columns_set_role (reading, *score, TAILOR_ROLE_ID);
  tailor_columns_set_role (reading, *count, TAILOR_ROLE_VALUE);
  if (*score == TAILOR_NO_COLUMN || *count == TAILOR_NO_COLUMN || *score == *count)
    return tailor_reading_ask_among (
        reading,
        tailor_reading_list_offers (reading, "value-column", NULL, "id-column", NULL, NULL), error,
        _ ("A score table needs a column of scores and one of counts. Choose them: the scores as "
           "the id column, and the counts as the value column."));

  return rival == TAILOR_NO_COLUMN || tailor_reading_get (reading, "value-column") != NULL
         || tailor_reading_ask_among (reading, offer_counts (frame, *count, rival, reading), error,
                                      _ ("Both %s and %s could hold the counts. Choose one."),
                                      tailor_frame_name_column (frame, *count, reading),
                                      tailor_frame_name_column (frame, rival, reading));
}

/* Returns NAN unless @text is digits in groups of three, such as 12,345 or 1 234. */
static double
parse_grouped (const char *text)
{
  const gsize lead = strspn (text, "0123456789");
  double value = g_ascii_strtoull (text, NULL, 10);
  const char *at = text + lead;

  if (lead == 0 || lead > 3 || *text == '0' || *at == '\0')
    return NAN;

  for (; *at != '\0'; at += 3)
    {
      at += g_str_has_prefix (at, "\u202f") || g_str_has_prefix (at, "’") ? 3
            : g_str_has_prefix (at, "\u00a0")                             ? 2
                                              : strchr (",.' ", *at) != NULL;
      if (strspn (at, "0123456789") != 3)
        return NAN;
      value = 1000 * value + g_ascii_strtoull (at, NULL, 10);
    }

  return value;
}

/* 1,234 is a thousand and more where some counts are whole and below 1,000, and none is anything
 * else. Otherwise the counts are weighted, and it is a fraction. */
static gboolean
has_grouped_counts (const TailorFrame *frame, gsize column)
{
  gboolean has_whole = FALSE;

  for (gsize i = 0; i < frame->n_rows; i++)
    {
      const char *text = tailor_frame_get_text (frame, i, column);
      const gsize n_digits = strspn (text, "0123456789");

      if (text[n_digits] == '\0' ? n_digits > 3 : isnan (parse_grouped (text)))
        return FALSE;
      has_whole |= text[n_digits] == '\0';
    }

  return has_whole;
}

static gboolean
refuse_scaled (const char *evidence, GError **error)
{
  g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED,
               /* Translators: %s is a sentence that says what gave the scores away. */
               _ ("%s The method rests on the binomial errors of number-right scores, which scaled "
                  "and formula scores do not have. Give a table of raw scores."),
               evidence);

  return FALSE;
}

static gboolean
check_score (const TailorFrame *frame,
             gsize row,
             gsize column,
             double score,
             TailorReading *reading,
             GError **error)
{
  g_autofree char *evidence = NULL;
  const char *place, *text;

  if (score >= 0 && score == floor (score) && score <= MAX_SCORE)
    return TRUE;

  place = tailor_frame_name_cell (frame, frame->rows[row], column, reading);
  text = tailor_reading_quote (reading, tailor_frame_get_text (frame, row, column));
  if (isnan (score))
    return tailor_input_error (
        error, _ ("%s: %s is not a score. Each row needs one whole number, not a range."), place,
        text);

  evidence = g_strdup_printf (
      _ ("%s: %s is no number of right answers, so these are formula scores or scaled scores."),
      place, text);

  return refuse_scaled (evidence, error);
}

static gboolean
read_rows (const TailorFrame *frame,
           gsize score_column,
           gsize count_column,
           double *counts,
           TailorReading *reading,
           GError **error)
{
  const gboolean grouped = has_grouped_counts (frame, count_column);

  for (gsize i = 0; i < frame->n_rows; i++)
    {
      const double score = tailor_number_parse (tailor_frame_get_text (frame, i, score_column));
      const char *text = tailor_frame_get_text (frame, i, count_column);
      const double count = *text == '\0' || g_str_equal (text, "-")   ? 0
                           : grouped && !isnan (parse_grouped (text)) ? parse_grouped (text)
                                                                      : tailor_number_parse (text);

      if (!check_score (frame, i, score_column, score, reading, error))
        return FALSE;
      if (!(count >= 0 && count <= 1e12))
        return tailor_input_error (
            error, _ ("%s: %s is not a number of persons. Mend the cell."),
            tailor_frame_name_cell (frame, frame->rows[i], count_column, reading),
            tailor_reading_quote (reading, text));
      if (!isnan (counts[(gsize) score]))
        return tailor_input_error (
            error,
            _ ("%s: the score %.0f is listed twice. A file holds one test’s table, with a row for "
               "each score."),
            tailor_frame_name_cell (frame, frame->rows[i], score_column, reading), score);
      counts[(gsize) score] = count;
    }

  return TRUE;
}

static gsize
greatest_divisor (gsize a, gsize b)
{
  return b == 0 ? a : greatest_divisor (b, a % b);
}

/* @counts is NAN where a score is not listed. */
static gboolean
check_scale (const double *counts, gsize top, const char *name, GError **error)
{
  gsize lowest = top, step = 0, n_used = 0;

  for (gsize score = top + 1; score-- > 0;)
    {
      lowest = isnan (counts[score]) ? lowest : score;
      step = isnan (counts[score]) ? step : greatest_divisor (step, top - score);
      n_used += !isnan (counts[score]);
    }

  if (tailor_name_has (name, "scaled formula standard")
      || (tailor_name_has (name, "scale") && lowest > 0))
    return refuse_scaled (_ ("The column’s name says that these are scaled or formula scores."),
                          error);
  if ((step > 1 && n_used >= 5) || (n_used >= 8 && top - lowest > 3 * n_used))
    return refuse_scaled (
        _ ("The scores skip most whole numbers, so they are scaled, weighted or grouped."), error);
  if (tailor_number_is_missing_code (top) && top >= 99 && isnan (counts[top - 1])
      && isnan (counts[top - 2]) && isnan (counts[top - 3]))
    return tailor_input_error (
        error,
        _ ("The score %zu stands apart from the others, as a code for absent "
           "persons does. Delete its row; or if it is a score, list the "
           "score below it too."),
        top);
  if (lowest >= 100)
    return refuse_scaled (_ ("The scores start at 100 or more, as scaled scores do; if they are "
                             "raw, add a row for the score 0."),
                          error);

  return TRUE;
}

static gboolean
check_total (const double *counts, gsize top, GError **error)
{
  gboolean whole = TRUE;
  double total = 0;

  for (gsize score = 0; score <= top; score++)
    {
      total += counts[score];
      whole &= counts[score] == floor (counts[score]);
    }

  if (total == 0)
    return tailor_input_error (error, _ ("Every count in the score table is 0."));
  if (!whole && (total < 1.5 || fabs (total - 100) < 1))
    return tailor_input_error (error, _ ("The score table holds shares, not counts, so the number "
                                         "of persons is unknown. Multiply them by that number."));

  return TRUE;
}

/* Running totals never fall, or never rise, and level off at their high end. The counts of a very
 * easy or very hard test may run one way too, but they are steepest there. */
static gboolean
are_running_totals (const double *counts, gsize top)
{
  double previous = NAN, first_step = NAN, step = NAN, least = 0, most = 0;
  gsize n = 0;

  for (gsize score = 0; score <= top; score++)
    if (!isnan (counts[score]))
      {
        step = counts[score] - previous;
        first_step = isnan (first_step) ? step : first_step;
        least = fmin (least, step);
        most = fmax (most, step);
        previous = counts[score];
        n++;
      }

  return n >= MIN_ROWS_FOR_SHAPE
         && ((least == 0 && 4 * step < most) || (most == 0 && 4 * first_step > least));
}

/* A scale such as 1 to 36 cannot be told from raw scores. A table that lists no 0 could be one,
 * unless its column says that the scores are raw; one that starts at 1 deserves a look. */
static void
note_assumption (const double *counts, gsize top, const char *name, TailorReading *reading)
{
  const gboolean starts_at_1 = !isnan (counts[1]);

  if (!isnan (counts[0]) || tailor_name_has (name, "raw right correct"))
    return;

  reading->preview->doubtful |= starts_at_1;
  tailor_notes_add (reading->notes, starts_at_1 ? TAILOR_NOTE_WARNING : TAILOR_NOTE_INFO,
                    _ ("The scores were taken as numbers of right answers on a test of at least "
                       "%zu items, although 0 is not listed. If they are scaled scores, the "
                       "results do not hold: give a table of raw scores."),
                    top);
}

gboolean
tailor_score_table_read (TailorFrame *frame,
                         TailorDataset *dataset,
                         TailorReading *reading,
                         GError **error)
{
  gsize score = TAILOR_NO_COLUMN, count = TAILOR_NO_COLUMN, top = MAX_SCORE;
  double *counts = dataset->score_counts = g_new (double, top + 1);

  for (gsize s = 0; s <= top; s++)
    counts[s] = NAN;
  if (!choose_columns (frame, &score, &count, reading, error)
      || !read_rows (frame, score, count, counts, reading, error))
    return FALSE;

  while (isnan (counts[top]))
    top--;
  if (!check_scale (counts, top, frame->columns[score].name, error))
    return FALSE;
  if (tailor_reading_get (reading, "value-column") == NULL && are_running_totals (counts, top))
    return tailor_reading_ask_among (
        reading, offer_counts (frame, count, count, reading), error,
        _ ("The counts in column %s look like running totals. Give the number of persons at each "
           "score, or choose this column to confirm that it holds those."),
        tailor_frame_name_column (frame, count, reading));

  note_assumption (counts, top, frame->columns[score].name, reading);
  for (gsize s = 0; s <= top; s++)
    counts[s] = isnan (counts[s]) ? 0 : counts[s];
  dataset->top_score = top;
  tailor_columns_note_left_out (frame, reading);

  return check_total (counts, top, error);
}
