#include "io/recognise/tailor-sample.h"

#include <math.h>

static const char summary_labels[] =
    "total totals grandtotal sum mean means average averages avg overallaverage groupaverage "
    "classaverage overall median stdev stddev "
    "standarddeviation variance pvalue pvalues difficulty facility percentcorrect "
    "proportioncorrect numbercorrect "
    "summe gesamt mittelwert durchschnitt moyenne promedio";
/* These could be a person's name or an item's, so the cells must agree. */
static const char doubtful_labels[] = "max min n p m sd count correct percent";
static const char maximum_labels[] = "maximum marks points weight maximummarks fullmarks "
                                     "marksavailable maxpoints maxscore maxmarks maximumpoints "
                                     "maximumscore pointspossible possiblepoints outof";

/* How a row's cells fit the columns of codes that they stand in. */
typedef struct
{
  gsize n_filled;
  gsize n_values;  /* Filled cells that are no mark for missing. */
  gsize n_coded;   /* Filled cells in columns of codes. */
  gsize n_words;   /* Of those, text where codes belong. */
  gsize n_numbers; /* Of those, other numbers where 0 and 1 belong. */
  gsize n_truths;  /* Of those, words such as “correct” where numbers belong. */
  gsize n_fractions;
  gsize n_zeros;
  gsize n_counted;
  gboolean counts_up; /* So many coded cells are numbers or letters that rise in steps of one. */
  gboolean names_ids;
  gboolean has_label; /* A cell is no answer, so that the table has ids or parameters. */
} Fit;

static void
survey_column (TailorSample *self, gsize column)
{
  gsize counts[TAILOR_N_CELL_KINDS] = { 0 }, n = 0, n_binary = 0, n_other = 0;
  TailorCellKind best = TAILOR_CELL_NUMBER;

  for (gsize i = 0; i < self->n_rows; i++)
    {
      const TailorCellValue cell =
          tailor_cell_classify (tailor_grid_get_text (self->grid, self->rows[i], column));

      if (cell.kind == TAILOR_CELL_MISSING)
        continue;
      n++;
      counts[cell.kind]++;
      n_binary += tailor_cell_is_binary (cell);
      n_other += cell.kind == TAILOR_CELL_NUMBER && !tailor_cell_is_binary (cell)
                 && !tailor_number_is_missing_code (cell.number);
    }

  for (TailorCellKind kind = TAILOR_CELL_TRUTH; kind <= TAILOR_CELL_LETTER; kind++)
    if (counts[kind] > counts[best])
      best = kind;
  self->kinds[column] = n > 0 && 3 * counts[best] >= n ? best : TAILOR_CELL_WORD;
  self->binary[column] = n_binary > 0 && n_other <= MAX (n_binary / 4, 1) + (n_binary > 3);
}

static int
compare_sizes (const void *a, const void *b)
{
  return (*(const gsize *) a > *(const gsize *) b) - (*(const gsize *) a < *(const gsize *) b);
}

void
tailor_sample_init (TailorSample *self, const TailorGrid *grid)
{
  gsize widths[TAILOR_SAMPLE_ROWS] = { 0 };

  *self = (TailorSample){ .grid = grid, .n_columns = MIN (grid->n_columns, TAILOR_SAMPLE_COLUMNS) };
  for (gsize row = 0; row < grid->n_rows && self->n_rows < TAILOR_SAMPLE_ROWS; row++)
    if (tailor_grid_count_filled (grid, row) > 0)
      {
        widths[self->n_rows] = tailor_grid_get_width (grid, row);
        self->rows[self->n_rows++] = row;
      }

  qsort (widths, self->n_rows, sizeof (gsize), compare_sizes);
  self->width = widths[self->n_rows / 2];
  for (gsize column = 0; column < self->n_columns; column++)
    survey_column (self, column);
}

/* Whether @text is a usual heading of persons or items, and so hardly one of them. */
static gboolean
names_ids (const char *text)
{
  return tailor_name_is (text, "person student name") || tailor_name_is_item (text)
         || tailor_name_rank_as_id (text) == 3;
}

static Fit
measure_fit (const TailorSample *self, gsize row)
{
  Fit fit = { .counts_up = TRUE };
  double previous = NAN;

  for (gsize c = 0; c < MIN (self->n_columns, tailor_grid_get_width (self->grid, row)); c++)
    {
      const char *text = tailor_grid_get_text (self->grid, row, c);
      const TailorCellValue cell = tailor_cell_classify (text);

      fit.n_filled += *text != '\0';
      fit.n_values += cell.kind != TAILOR_CELL_MISSING;
      fit.has_label |= cell.kind == TAILOR_CELL_WORD
                       || (cell.number > 1 && !tailor_number_is_missing_code (cell.number));
      fit.names_ids |= cell.kind == TAILOR_CELL_WORD && names_ids (text);
      fit.n_truths += cell.kind == TAILOR_CELL_TRUTH && self->kinds[c] == TAILOR_CELL_NUMBER;
      if (cell.kind == TAILOR_CELL_MISSING || self->kinds[c] == TAILOR_CELL_WORD)
        continue;

      fit.n_coded++;
      fit.n_zeros += cell.number == 0 && self->binary[c];
      fit.n_words += cell.kind >= TAILOR_CELL_LETTER && cell.kind > self->kinds[c];
      if (cell.kind == TAILOR_CELL_NUMBER && !tailor_cell_is_binary (cell)
          && !tailor_number_is_missing_code (cell.number))
        {
          fit.n_numbers += self->binary[c] || self->kinds[c] == TAILOR_CELL_LETTER;
          fit.n_fractions += self->binary[c] && cell.number != floor (cell.number);
        }
      if (cell.kind != TAILOR_CELL_WORD)
        {
          const double place =
              cell.kind == TAILOR_CELL_LETTER ? g_ascii_tolower (*text) : cell.number;

          fit.counts_up &=
              cell.kind != TAILOR_CELL_TRUTH && (fit.n_counted++ == 0 || place == previous + 1);
          previous = place;
        }
    }

  return fit;
}

static gsize
count_different (const TailorSample *self, gsize row)
{
  g_autoptr (GHashTable) texts = g_hash_table_new (g_str_hash, g_str_equal);

  for (gsize c = 0; c < self->n_columns; c++)
    g_hash_table_add (texts, (char *) tailor_grid_get_text (self->grid, row, c));
  g_hash_table_remove (texts, "");

  return g_hash_table_size (texts);
}

static gboolean
is_wordy (Fit fit)
{
  return fit.n_words > 0 && 2 * fit.n_words >= fit.n_coded;
}

/* A lone cell at the start of a row is a title, not a name. */
static gboolean
could_be_header (const TailorSample *self, gsize row, Fit fit)
{
  const gboolean different = count_different (self, row) == fit.n_filled;
  const gboolean has_corner =
      fit.n_words > 0 || tailor_grid_get_code (self->grid, row, 0) == TAILOR_CODE_EMPTY;

  if (fit.n_filled == 1 && self->width > 1
      && (tailor_grid_get_code (self->grid, row, 0) != TAILOR_CODE_EMPTY || self->width > 2))
    return FALSE;
  if (is_wordy (fit) || fit.names_ids)
    return TRUE;
  if (fit.n_coded == 0 || (fit.n_coded == 1 && fit.n_truths == 1))
    return different && fit.n_filled >= MIN (self->width - 1, self->n_columns) && fit.n_filled > 1
           && row == self->rows[0];

  return different
         && ((fit.counts_up
              && fit.n_counted >= (fit.n_numbers == 0 ? 6
                                   : has_corner       ? 2
                                                      : 3))
             || (fit.n_fractions == 0 && fit.n_numbers >= 3 && 2 * fit.n_numbers > fit.n_coded));
}

gboolean
tailor_sample_could_be_bare_key (const TailorSample *self, gsize row, gsize header)
{
  const Fit fit = measure_fit (self, row);
  const Fit names = measure_fit (self, header);
  gsize n_choices = 0;

  /* Choices are letters or digits from 1 up. Above points, such a row would be their maxima. */
  for (gsize c = 0; c < self->n_columns; c++)
    {
      const TailorCellValue cell = tailor_cell_classify (tailor_grid_get_text (self->grid, row, c));
      gboolean has_zero = FALSE, occurs = FALSE;

      for (gsize i = 0; i < self->n_rows && cell.kind == self->kinds[c]; i++)
        if (self->rows[i] > header)
          {
            const char *text = tailor_grid_get_text (self->grid, self->rows[i], c);

            has_zero |= g_str_equal (text, "0");
            occurs |= tailor_cell_equal (text, tailor_grid_get_text (self->grid, row, c));
          }
      n_choices += occurs && !has_zero
                   && (cell.kind == TAILOR_CELL_LETTER || (cell.number >= 1 && cell.number <= 9));
    }

  return row < header && n_choices >= 3 && 3 * n_choices >= 2 * fit.n_filled
         && 2 * n_choices > names.n_coded && fit.n_words == 0
         && !(fit.counts_up && fit.n_counted > 4);
}

/* Whether a key stands in the sample's row @index, and the names in the next. */
static gboolean
precedes_header (const TailorSample *self, gsize index)
{
  const gsize next = index + 1 < self->n_rows ? self->rows[index + 1] : 0;
  const Fit names = measure_fit (self, next);

  return next > 0 && is_wordy (names) && count_different (self, next) == names.n_filled
         && tailor_sample_could_be_bare_key (self, self->rows[index], next);
}

gssize
tailor_sample_find_header (const TailorSample *self)
{
  gssize best = -1;
  gsize best_score = 0;

  for (gsize i = 0; i < self->n_rows; i++)
    {
      const gsize row = self->rows[i];
      const Fit fit = measure_fit (self, row);
      gsize score;

      if (!could_be_header (self, row, fit))
        {
          if (best < 0 && precedes_header (self, i))
            continue;
          /* The data have begun, unless this is a line such as "Year, 2024" above a narrow table.
           */
          if (fit.n_coded >= 3 && 2 * fit.n_filled >= MIN (self->width, self->n_columns)
              && !tailor_name_is_key (tailor_row_get_label (self->grid, row)))
            break;
          if (fit.n_coded > 0 && i >= MIN (self->n_rows / 2, 12) && fit.n_filled > 1)
            break;
          continue;
        }

      /* Names are many and different, and a title cut up at its spaces is wider than the table. */
      score = count_different (self, row);
      score = 2 * (score > self->width ? self->width - 1 : score) + fit.names_ids;
      if (best < 0 || score > best_score
          || (score == best_score && self->rows[i - 1] + 1 < row && 2 * i < self->n_rows))
        {
          best = row;
          best_score = score;
        }
    }

  return best;
}

const char *
tailor_row_get_label (const TailorGrid *grid, gsize row)
{
  for (gsize c = 0; c < tailor_grid_get_width (grid, row); c++)
    if (tailor_grid_get_code (grid, row, c) != TAILOR_CODE_EMPTY)
      return tailor_grid_get_text (grid, row, c);

  return "";
}

/* Whether a cell of @row, outside the columns of codes or at either end, is in @list. */
static gboolean
is_labelled (const TailorSample *self, gsize row, const char *list)
{
  const gsize width = MIN (tailor_grid_get_width (self->grid, row), self->n_columns);

  for (gsize c = 0; c < width; c++)
    if ((c == 0 || c + 1 == width || !self->binary[c])
        && tailor_name_is (tailor_grid_get_text (self->grid, row, c), list))
      return TRUE;

  return FALSE;
}

/* Whether both rows start with ids of one series, such as P7 and P40. */
static gboolean
have_like_labels (const TailorGrid *grid, gsize row, gsize other)
{
  g_autofree char *stem = tailor_name_dup_stem (tailor_row_get_label (grid, row));
  g_autofree char *other_stem = tailor_name_dup_stem (tailor_row_get_label (grid, other));

  return g_str_equal (stem, other_stem) && tailor_grid_get_code (grid, row, 0) != TAILOR_CODE_EMPTY;
}

/* Beside ids such as P7, Max is no person's name. */
static gboolean
has_numbered_label (const TailorGrid *grid, gsize row)
{
  return strpbrk (tailor_row_get_label (grid, row), "0123456789") != NULL;
}

gboolean
tailor_row_is_person_called_key (const TailorGrid *grid, gsize row)
{
  gsize n_binary = 0, n_choices = 0;
  gboolean called_key = FALSE;

  for (gsize c = 0; c < MIN (tailor_grid_get_width (grid, row), TAILOR_SAMPLE_COLUMNS); c++)
    {
      const char *text = tailor_grid_get_text (grid, row, c);
      const TailorCellValue cell = tailor_cell_classify (text);

      called_key |= g_str_equal (text, "Key");
      n_binary += tailor_cell_is_binary (cell);
      n_choices += cell.kind == TAILOR_CELL_LETTER || (cell.number > 1 && cell.number < 9);
    }

  return called_key && n_binary > 4 * n_choices;
}

/* A spreadsheet's #DIV/0! or #NAME? stands for a cell, and starts no comment. */
static gboolean
is_error_value (const char *text)
{
  return g_ascii_isupper (text[1]) && strchr (text, ' ') == NULL
         && strchr ("!?", text[strlen (text) - 1]) != NULL;
}

/* Text with no answers beside it is a remark, or else a person who answered nothing. */
static gboolean
is_remark (const TailorSample *self, gsize row, Fit fit, gboolean set_apart)
{
  const char *label = tailor_row_get_label (self->grid, row);
  const gboolean cut_short =
      self->grid->is_delimited && tailor_grid_get_width (self->grid, row) < self->width;

  if (tailor_cell_classify (label).kind != TAILOR_CELL_WORD || self->width == 1)
    return FALSE;
  if (set_apart || (*label == '#' && !is_error_value (label)) || g_str_has_suffix (label, ":")
      || strstr (label, ": ") != NULL)
    return fit.n_filled <= 2 || fit.n_words == fit.n_coded;

  return fit.n_words == fit.n_coded
         && ((cut_short
              && (strchr (label, ' ') != NULL || !g_ascii_isalnum (*label)
                  || g_str_has_prefix (label, "sep=")))
             || (fit.n_words > 0 && fit.n_filled == 1));
}

static gsize
count_letters (const TailorGrid *grid, gsize row)
{
  gsize n = 0;

  for (gsize c = 0; c < tailor_grid_get_width (grid, row); c++)
    n += g_ascii_isalpha (tailor_grid_get_code (grid, row, c)) != 0;

  return n;
}

TailorRowKind
tailor_sample_classify_row (const TailorSample *self,
                            gsize row,
                            gsize neighbour,
                            gboolean at_top,
                            gboolean set_apart)
{
  const Fit fit = measure_fit (self, row);
  const gboolean odd = fit.n_numbers + fit.n_words > 0;
  const gboolean in_series =
      row != neighbour && !self->binary[0] && have_like_labels (self->grid, row, neighbour);
  const gboolean unlabelled =
      tailor_grid_get_code (self->grid, row, 0) == TAILOR_CODE_EMPTY && !self->binary[0];

  /* In a long file, "key" may be the name of an item. */
  if (is_labelled (self, row, "key answerkey") && !(in_series && fit.n_coded <= 3)
      && !tailor_row_is_person_called_key (self->grid, row))
    return TAILOR_ROW_KEY;
  /* With numbers in place of letters, a row called “Correct answers” may count them. */
  if (tailor_name_is_key (tailor_row_get_label (self->grid, row)) && !in_series
      && count_letters (self->grid, row) >= 3)
    return TAILOR_ROW_KEY;
  if ((fit.n_zeros == 0 && !in_series && is_labelled (self, row, maximum_labels))
      || ((2 * fit.n_numbers > fit.n_coded
           || (fit.n_zeros == 0 && has_numbered_label (self->grid, neighbour)))
          && is_labelled (self, row, "max")))
    return TAILOR_ROW_MAXIMUM;
  if (in_series)
    return TAILOR_ROW_DATA;

  if (is_labelled (self, row, summary_labels) || (odd && is_labelled (self, row, doubtful_labels))
      || is_remark (self, row, fit, set_apart)
      || (fit.n_values <= (unlabelled && fit.n_coded == 0)
          && measure_fit (self, neighbour).has_label))
    return TAILOR_ROW_ASIDE;
  if (at_top)
    return fit.n_words >= 2 && fit.n_words == fit.n_coded && (fit.n_counted == 0 || unlabelled)
               ? TAILOR_ROW_ASIDE
               : TAILOR_ROW_DATA;

  return fit.n_numbers >= 2 && 2 * fit.n_numbers > fit.n_coded && self->n_rows > 4
                 && (fit.n_fractions > 0 || unlabelled)
             ? TAILOR_ROW_ASIDE
             : TAILOR_ROW_DATA;
}
