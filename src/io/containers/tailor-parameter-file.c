#include "io/containers/tailor-parameter-file.h"

#include <glib/gi18n.h>
#include <math.h>

#include "io/containers/tailor-line-format.h"
#include "io/tailor-number.h"
#include "io/tailor-reading.h"

#define BILOG_TITLE_LINES 4
#define MAX_WINSTEPS_TITLE_LINES 8

/* Of the name, a, b and c. */
static const TailorLineSpan bilog_spans[] = { { 0, 8 }, { 36, 46 }, { 56, 66 }, { 96, 106 } };

static gboolean
is_bilog_line (const TailorLines *line)
{
  for (gsize i = 1; i < G_N_ELEMENTS (bilog_spans); i++)
    {
      g_autofree char *text = tailor_line_dup_span (line, bilog_spans[i]);

      if (strlen (text) < 7 || text[strlen (text) - 6] != '.' || isnan (tailor_number_parse (text)))
        return FALSE;
    }

  return TRUE;
}

static gboolean
is_bilog_file (TailorLines lines)
{
  while (tailor_lines_next (&lines) && lines.number <= BILOG_TITLE_LINES)
    if (is_bilog_line (&lines))
      return FALSE;

  return lines.number > BILOG_TITLE_LINES && is_bilog_line (&lines);
}

static void
read_bilog (TailorGrid *grid, TailorLines lines)
{
  static const char *const names[] = { "item", "a", "b", "c" };

  grid->lacks_scaling = TRUE;
  grid->row_shift = BILOG_TITLE_LINES - 1;
  while (tailor_lines_next (&lines) && tailor_grid_check (grid, NULL))
    if (lines.number >= BILOG_TITLE_LINES)
      {
        for (gsize i = 0; i < G_N_ELEMENTS (bilog_spans); i++)
          {
            g_autofree char *text = tailor_line_dup_span (&lines, bilog_spans[i]);

            tailor_grid_add_string (grid, lines.number == BILOG_TITLE_LINES ? names[i] : text);
          }
        tailor_grid_end_row (grid);
      }
}

/* Moves @lines to the header of a Winsteps file of measures. Returns FALSE if there is none, or if
 * it is an item file in delimited text. @is_of_persons is set where the title says so. */
static gboolean
find_winsteps_header (TailorLines *lines, gboolean *is_of_persons)
{
  *is_of_persons = FALSE;
  while (lines->number < MAX_WINSTEPS_TITLE_LINES && tailor_lines_next (lines))
    {
      g_autofree char *line = g_strndup (lines->text, lines->length);
      const char *start = line + strspn (line, "\";, \t");

      if (g_str_has_prefix (start, "ENTRY") && strstr (start, "MEASURE") != NULL)
        return *is_of_persons || strpbrk (start, ",;\t") == NULL;
      *is_of_persons |= g_str_has_prefix (start, "PERSON ");
    }

  return FALSE;
}

/* Adds a row of the words in @line. The last of @n_columns is a name, which may have spaces in it.
 * A semicolon before the first word marks a header, or an item that was not estimated. */
static void
add_words (TailorGrid *grid, const TailorLines *line, gsize n_columns)
{
  const char *at = line->text + (line->length > 0 && *line->text == ';');
  const char *limit = line->text + line->length;

  for (gsize c = 0; c < n_columns && at < limit;)
    {
      const char *end = c + 1 < n_columns ? memchr (at, ' ', limit - at) : NULL;

      end = end != NULL ? end : limit;
      if (end > at)
        {
          tailor_grid_add_text (grid, at, end - at);
          c++;
        }
      at = end + (end < limit);
    }
  tailor_grid_end_row (grid);
}

gboolean
tailor_parameter_file_matches (TailorLines lines)
{
  gboolean is_of_persons;

  return is_bilog_file (lines) || find_winsteps_header (&lines, &is_of_persons);
}

gboolean
tailor_parameter_file_read (TailorGrid *grid, TailorLines lines, GError **error)
{
  gboolean is_of_persons;

  if (is_bilog_file (lines))
    {
      read_bilog (grid, lines);
      return TRUE;
    }

  find_winsteps_header (&lines, &is_of_persons);
  if (is_of_persons)
    return tailor_input_error (error, _ ("This is a Winsteps file of persons’ measures. For a "
                                         "bank, open the item file, which IFILE= writes."));

  grid->row_shift = lines.number - 1;
  add_words (grid, &lines, G_MAXSIZE);
  for (const gsize n_columns = grid->n_columns;
       tailor_lines_next (&lines) && tailor_grid_check (grid, NULL);)
    add_words (grid, &lines, n_columns);

  return TRUE;
}
