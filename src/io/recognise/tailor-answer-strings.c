#include "io/recognise/tailor-answer-strings.h"

#include "data/tailor-answers.h"

#define MIN_LENGTH 5
#define MIN_PATTERN_LENGTH 3
#define MAX_OTHER_COLUMNS 16
#define MARKS ".*-_ 9"

/* The length of the strings in @column, or 0. Ids and dates are digits too, so the strings must be
 * of 0 and 1 or of letters, unless the column's name says that they are answers. */
static gsize
string_length (const TailorFrame *frame, gsize column)
{
  const char *name = frame->columns[column].name;
  const gboolean named = tailor_name_has (name, "responses answers response answer pattern string");
  const gsize length = strlen (tailor_frame_get_text (frame, 0, column));

  if (length < (tailor_name_has (name, "pattern") ? MIN_PATTERN_LENGTH : MIN_LENGTH)
      || length > TAILOR_MAX_ITEMS || tailor_name_rank_as_id (name) > 0 || (column == 0 && !named))
    return 0;

  for (gsize i = 0; i < frame->n_rows; i++)
    {
      const char *text = tailor_frame_get_text (frame, i, column);

      if (strlen (text) != length || (text[1] == '.' && !named)
          || (strspn (text, named ? MARKS "012345678" : MARKS "01") < length
              && strspn (text, MARKS "ABCDEabcde") < length))
        return 0;
    }

  return length;
}

static void
spread_row (TailorGrid *grid, const TailorFrame *frame, gsize row)
{
  const gboolean is_header = (gssize) row == frame->header;

  for (gsize c = 0; c < frame->n_columns; c++)
    {
      const char *text =
          is_header ? frame->columns[c].name : tailor_grid_get_text (frame->grid, row, c);

      if (c != grid->first_item)
        tailor_grid_add_string (grid, text);
      for (gsize j = 0; c == grid->first_item && j < grid->n_items; j++)
        {
          tailor_grid_add (grid, text, !is_header && *text != '\0');
          text += *text != '\0';
        }
    }
}

TailorGrid *
tailor_answer_strings_spread (const TailorFrame *frame)
{
  gsize column = 0, length = 0, n_binary = 0;
  TailorGrid *grid;

  for (gsize c = 0; c < frame->n_columns && frame->n_columns <= MAX_OTHER_COLUMNS; c++)
    {
      const gsize found = string_length (frame, c);

      if (found > 0 && length > 0)
        return NULL;
      column = found > 0 ? c : column;
      length = MAX (length, found);
      n_binary += frame->columns[c].is_binary;
    }
  if (length == 0 || n_binary > 1 || (n_binary > 0 && length < 2 * MIN_LENGTH)
      || frame->grid->n_items > 0)
    return NULL;

  grid = tailor_grid_new ();
  grid->has_header = frame->header >= 0;
  grid->first_item = column;
  grid->n_items = length;
  grid->row_shift = frame->grid->row_shift + MAX (frame->header, 0);
  for (gsize row = MAX (frame->header, 0), i = 0; row < frame->grid->n_rows; row++)
    {
      const gboolean in_body = i < frame->n_rows && frame->rows[i] == row;

      if (in_body || (gssize) row == frame->header || (gssize) row == frame->key_row)
        spread_row (grid, frame, row);
      i += in_body;
      tailor_grid_end_row (grid);
    }

  return grid;
}
