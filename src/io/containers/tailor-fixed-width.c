#include "io/containers/tailor-fixed-width.h"

#include <glib/gi18n.h>

#include "data/tailor-answers.h"
#include "io/containers/tailor-control.h"
#include "io/containers/tailor-line-format.h"
#include "io/containers/tailor-parameter-file.h"
#include "io/containers/tailor-winsteps.h"

#define SAMPLE_LINES 64
#define MAX_POSITION 1000000

gboolean
tailor_fixed_width_is_declared (const char *head, gsize size)
{
  return tailor_control_matches (head, size)
         || tailor_parameter_file_matches ((TailorLines){ .next = head, .limit = head + size });
}

gboolean
tailor_fixed_width_matches (const char *head, gsize size)
{
  TailorLines lines = { .next = head, .limit = head + size };
  gsize n_lines = 0, n_strings = 0, n_changes = 0, previous = 0, n_words;

  while (n_lines < SAMPLE_LINES && tailor_lines_next (&lines))
    if (!tailor_lines_is_blank (&lines))
      {
        n_strings += tailor_line_has_string (&lines, &n_words);
        n_changes += n_lines++ > 0 && n_words != previous;
        previous = n_words;
      }

  /* Blanks for missing answers break the strings up, into a number of words that keeps changing. */
  return 2 * n_strings > n_lines || (n_strings > 0 && 3 * n_changes > n_lines && n_lines >= 8);
}

static gboolean
apply_positions (TailorLineFormat *format,
                 const char *positions,
                 TailorReading *reading,
                 GError **error)
{
  char *end;
  const guint64 first = g_ascii_strtoull (positions, &end, 10);
  const guint64 last = *end == '-' || *end == ':' ? g_ascii_strtoull (end + 1, &end, 10) : 0;

  if (first == 0 || last < first || last > MAX_POSITION || *end != '\0')
    return tailor_reading_ask (reading, "answer-positions", error,
                               _ ("%s is no range of positions. Give the first and the last, such "
                                  "as 7-18."),
                               tailor_reading_quote (reading, positions));

  *format = (TailorLineFormat){ .id = { 0, first - 1 }, .answers = { first - 1, last } };

  return TRUE;
}

/* Titles are the first lines that have no string of answers and are mostly letters. */
static void
skip_titles (TailorLines *lines, TailorReading *reading)
{
  for (TailorLines line = *lines;
       tailor_lines_next (&line) && !tailor_line_has_string (&line, NULL); *lines = line)
    {
      g_autofree char *text = tailor_control_dup_line (&line);
      gsize n_letters = 0;

      for (const char *at = text; *at != '\0'; at++)
        n_letters += g_ascii_isalpha (*at);
      if (line.number > SAMPLE_LINES
          || (2 * n_letters <= strlen (text) && *text != '\0' && *text != '('))
        return;
      if (*text != '\0')
        tailor_reading_note (reading,
                             _ ("Row %zu, %s, was left out: it holds no person’s answers."),
                             line.number, tailor_reading_quote (reading, text));
    }
}

static void
add_header (TailorGrid *grid)
{
  tailor_grid_add_string (grid, "id");
  for (gsize j = 0; j < grid->n_items; j++)
    {
      g_autofree char *name = g_strdup_printf ("I%zu", j + 1);

      tailor_grid_add_string (grid, name);
    }
  tailor_grid_end_row (grid);
}

static gboolean
add_persons (TailorGrid *grid,
             TailorLines lines,
             const TailorLineFormat *format,
             TailorContext *context,
             GError **error)
{
  const gsize n_positions = format->answers.end - format->answers.first;
  g_autofree guint8 *skipped = g_malloc0 (n_positions);

  for (gsize i = 0; i < format->n_skipped; i++)
    skipped[format->skipped[i] - format->answers.first] = TRUE;
  grid->row_shift = lines.number - grid->n_rows;

  while (tailor_lines_next (&lines))
    {
      const char *limit = lines.text + lines.length;
      const char *at = tailor_characters_skip (lines.text, limit, format->answers.first);
      g_autofree char *id = tailor_line_dup_span (&lines, format->id);

      tailor_grid_add_string (grid, id);
      for (gsize p = 0, length; p < n_positions && at < limit; p++, at += length)
        {
          length = tailor_character_length (at, limit);
          if (!skipped[p] || *at != ' ')
            tailor_grid_add (grid, at, length);
        }
      tailor_grid_end_row (grid);
      if (!tailor_grid_check (grid, error) || !tailor_context_check (context, error))
        return FALSE;
    }

  return TRUE;
}

static gboolean
read_strings (TailorGrid *grid, TailorLines lines, TailorReading *reading, GError **error)
{
  const char *positions = tailor_reading_get (reading, "answer-positions");
  TailorLineFormat format = { 0 };

  skip_titles (&lines, reading);
  if (positions != NULL ? !apply_positions (&format, positions, reading, error)
                        : !tailor_line_format_infer (&format, lines, reading, error))
    return FALSE;

  grid->is_delimited = format.has_full_lines;
  grid->first_item = 1;
  grid->n_items = format.answers.end - format.answers.first - format.n_skipped;
  grid->column_shift = (gssize) format.answers.first - 1;
  if (!tailor_answers_check_size (1, grid->n_items, error))
    return FALSE;

  add_header (grid);

  return add_persons (grid, lines, &format, reading->context, error);
}

TailorGrid *
tailor_fixed_width_read (GBytes *bytes, TailorReading *reading, GError **error)
{
  g_autoptr (TailorGrid) grid = tailor_grid_new ();
  const gsize size = g_bytes_get_size (bytes);
  const char *text = size > 0 ? g_bytes_get_data (bytes, NULL) : "";
  const TailorLines lines = { .next = text, .limit = text + size };
  gboolean done;

  grid->has_header = TRUE;
  if (tailor_control_matches (text, size))
    done = tailor_winsteps_read (grid, lines, reading, error);
  else if (tailor_parameter_file_matches (lines))
    done = tailor_parameter_file_read (grid, lines, error);
  else
    done = read_strings (grid, lines, reading, error);

  return done && tailor_grid_check (grid, error) ? g_steal_pointer (&grid) : NULL;
}
