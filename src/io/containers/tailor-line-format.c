#include "io/containers/tailor-line-format.h"

#include <glib/gi18n.h>

#include "data/tailor-answers.h"

#define SAMPLE_LINES 5000
#define MAX_POSITIONS (4 * TAILOR_MAX_ITEMS)

/* What one position holds over the lines. */
typedef struct
{
  gsize n_filled;
  gsize n_blanks; /* With more of the line after them. */
  gsize n_marks;  /* For missing. */
  gsize n_letters;
  gsize n_high;    /* Digits from 2 to 8: a 9 may mean missing. */
  gsize n_choices; /* Letters from A to E. */
  char highest;
} Position;

typedef enum
{
  BLANK,
  SCORED, /* Mostly 0, 1 and marks for missing. */
  DIGITS,
  CHOICES,
  TEXT,
} Content;

static gboolean
is_answer_string (const char *token, gsize length, gboolean first)
{
  gsize n_scored = 0, n_digits = 0, n_choices = 0, n_marks = 0;

  for (gsize i = 0; i < length; i++)
    {
      n_scored += token[i] == '0' || token[i] == '1' || token[i] == '9';
      n_digits += g_ascii_isdigit (token[i]);
      n_choices += g_ascii_toupper (token[i]) >= 'A' && g_ascii_toupper (token[i]) <= 'E';
      n_marks += strchr (".*-_?xX", token[i]) != NULL;
    }

  /* 1.000 and -999 are numbers. */
  if (length < 3 || (n_marks == 1 && (token[1] == '.' || token[0] == '-') && length < 8))
    return FALSE;
  if (n_digits > n_scored && memchr (token, '.', length) == token + 1 + (*token == '-')
      && n_marks <= 1 + (gsize) (*token == '-'))
    return FALSE;
  if (memmem (token, length, "e+", 2) != NULL
      || (n_digits > 0 && memmem (token, length, "e-0", 3) != NULL))
    return FALSE;
  if (first && length >= 8)
    return 2 * (n_digits + n_choices + n_marks) > length;

  return n_scored + n_marks == length || n_choices + n_marks == length
         || (length >= 5 && n_digits + n_marks == length && (n_marks != 1 || token[1] != '.'));
}

gboolean
tailor_line_has_string (const TailorLines *line, gsize *n_words)
{
  gsize n_tokens = 0, in_first = 0, in_others = 0;

  for (gsize at = 0, end; at < line->length; at = end + 1)
    {
      for (end = at; end < line->length && line->text[end] != ' '; end++)
        continue;
      if (end == at)
        continue;
      if (is_answer_string (line->text + at, end - at, n_tokens == 0))
        *(n_tokens == 0 ? &in_first : &in_others) += end - at;
      n_tokens++;
    }

  if (n_words != NULL)
    *n_words = n_tokens;

  /* A long first word is an id, unless nothing else is there or it is too long for one. */
  return 2 * (in_others + (n_tokens == 1 || in_first > 12 ? in_first : 0)) > 3 * n_tokens - 1;
}

char *
tailor_line_dup_span (const TailorLines *line, TailorLineSpan span)
{
  const char *limit = line->text + line->length;
  const char *first = tailor_characters_skip (line->text, limit, span.first);
  const char *end = tailor_characters_skip (first, limit, span.end - span.first);

  return g_strstrip (g_strndup (first, end - first));
}

static Content
classify (const Position *self, gsize n_lines)
{
  if (self->n_filled == 0)
    return BLANK;
  if (4 * self->n_letters > self->n_filled)
    return self->n_choices >= self->n_letters - self->n_letters / 10 ? CHOICES : TEXT;

  return 4 * self->n_high > self->n_filled && (self->highest > '2' || n_lines < 4) ? DIGITS
                                                                                   : SCORED;
}

static void
count_character (Position *self, char character)
{
  const char letter = g_ascii_toupper (character);

  self->n_blanks += character == ' ';
  self->n_filled += character != ' ';
  self->n_marks += character == '.' || character == '*' || character == '9';
  self->n_letters += (g_ascii_isalpha (letter) && letter != 'X') || (gint8) character < 0;
  self->n_choices += letter >= 'A' && letter <= 'E';
  if (character >= '2' && character <= '8')
    {
      self->n_high++;
      self->highest = MAX (self->highest, character);
    }
}

/* Fills @positions. Returns: (transfer full): the Content of each in use, and of one more. */
static guint8 *
survey (TailorLines lines, Position *positions, gsize *n_positions)
{
  gsize n_lines = 0;
  guint8 *contents;

  *n_positions = 0;
  for (; n_lines < SAMPLE_LINES && tailor_lines_next (&lines); n_lines++)
    {
      const char *limit = lines.text + lines.length, *at = lines.text;

      for (gsize p = 0; at < limit && p < MAX_POSITIONS;
           at += tailor_character_length (at, limit), p++)
        {
          count_character (&positions[p], *at);
          *n_positions = *at != ' ' ? MAX (*n_positions, p + 1) : *n_positions;
        }
    }

  contents = g_malloc0 (*n_positions + 1);
  for (gsize p = 0; p < *n_positions; p++)
    contents[p] = classify (&positions[p], n_lines);

  return contents;
}

/* Where missing answers have a mark and no answer is blank, a short line has lost something. And
 * one line alone that is longer than the others has gained something. */
static gboolean
check_line_ends (TailorLineFormat *self,
                 const Position *positions,
                 TailorReading *reading,
                 GError **error)
{
  const Position *last = &positions[self->answers.end - 1];
  gsize n_marks = 0, n_blanks = 0;

  for (const Position *position = &positions[self->answers.first]; position <= last; position++)
    {
      n_marks += position->n_marks;
      n_blanks += position->n_filled > 0 ? position->n_blanks : 0;
    }
  self->has_full_lines = n_marks > 0 && n_blanks == 0;

  return last->n_filled > 1 || last[-1].n_filled < 15
         || tailor_reading_ask (
             reading, "answer-positions", error,
             _ ("Only one line reaches column %zu, so it may have a character too many. Mend it, "
                "or give the answers’ positions."),
             self->answers.end);
}

static gsize
span_length (TailorLineSpan span)
{
  return span.end - span.first;
}

/* The block of positions from @first that hold one of the @wanted contents, a bit for each. */
static TailorLineSpan
block_at (const guint8 *contents, gsize first, guint wanted)
{
  TailorLineSpan block = { first, first };

  while (wanted & (1 << contents[block.end]))
    block.end++;

  return block;
}

/* The longest block that ends a field. One that runs into other content is the start of an id. */
static TailorLineSpan
longest_block (const guint8 *contents, gsize n, guint wanted)
{
  TailorLineSpan best = { 0 };

  for (gsize p = 0; p < n; p++)
    {
      const TailorLineSpan block = block_at (contents, p, wanted);

      if (contents[block.end] == BLANK && span_length (block) >= MAX (span_length (best), 2))
        best = block;
      p = block.end;
    }

  return best;
}

/* Takes in the further blocks that stand one blank apart: answers are often typed in tens. The
 * first field is the id, unless it is as long as the rest. */
static void
join_blocks (TailorLineFormat *self, const guint8 *contents, gsize n, guint wanted)
{
  const gsize length = span_length (self->answers);

  while (self->answers.first > length && self->n_skipped < G_N_ELEMENTS (self->skipped))
    {
      const gsize gap = self->answers.first - 1;

      if (contents[gap] != BLANK || block_at (contents, gap - length, wanted).end != gap
          || (gap > length ? contents[gap - length - 1] != BLANK : wanted != 1 << SCORED))
        break;
      self->skipped[self->n_skipped++] = gap;
      self->answers.first = gap - length;
    }
  while (self->answers.end < n && self->n_skipped < G_N_ELEMENTS (self->skipped))
    {
      const TailorLineSpan block = block_at (contents, self->answers.end + 1, wanted);

      if (span_length (block) < 2 || contents[block.end] != BLANK)
        break;
      self->skipped[self->n_skipped++] = self->answers.end;
      self->answers.end = block.end;
    }
}

gboolean
tailor_line_format_infer (TailorLineFormat *self,
                          TailorLines lines,
                          TailorReading *reading,
                          GError **error)
{
  gsize n;
  g_autofree Position *positions = g_new0 (Position, MAX_POSITIONS);
  g_autofree guint8 *contents = survey (lines, positions, &n);
  const guint any_digits = 1 << SCORED | 1 << DIGITS;
  const TailorLineSpan digits = longest_block (contents, n, any_digits);
  const TailorLineSpan choices = longest_block (contents, n, 1 << CHOICES);
  guint wanted = 1 << SCORED;

  *self = (TailorLineFormat){ .answers = longest_block (contents, n, wanted) };
  if (span_length (choices) > span_length (self->answers))
    {
      self->answers = choices;
      wanted = 1 << CHOICES;
    }
  /* In a field after the id's, other digits are answers too: choices or points. */
  if (digits.first > 1 && contents[digits.first - 1] == BLANK
      && block_at (contents, 0, 1 << BLANK).end < digits.first
      && span_length (digits) > span_length (self->answers))
    {
      self->answers = digits;
      wanted = any_digits;
    }
  if (span_length (self->answers) == 0)
    return tailor_reading_ask (
        reading, "answer-positions", error,
        _ ("The lines do not show where the id ends and the answers begin. Give the answers’ "
           "positions, such as 7-18."));

  join_blocks (self, contents, n, wanted);
  if (self->n_skipped > 0)
    tailor_reading_note (reading, _ ("Columns that are blank in every line were taken as gaps "
                                     "between blocks of answers, not as items."));
  self->id.end = self->answers.first;
  if (self->id.end > 0 && contents[self->id.end - 1] != BLANK)
    {
      tailor_reading_note (reading,
                           _ ("No gap marks the end of the id. It was taken as columns 1-%zu, "
                              "since the columns after that hold only answers."),
                           self->id.end);
      reading->preview->doubtful = TRUE;
    }
  if (self->answers.end < n)
    {
      tailor_reading_note (reading, _ ("What follows column %zu was left out."), self->answers.end);
      reading->preview->doubtful = TRUE;
    }

  return check_line_ends (self, positions, reading, error);
}
