/* Where the id and the answers stand in a fixed-width line. Positions count characters from 0. */

#pragma once

#include "io/containers/tailor-lines.h"
#include "io/tailor-reading.h"

typedef struct
{
  gsize first;
  gsize end;
} TailorLineSpan;

typedef struct
{
  TailorLineSpan id;
  TailorLineSpan answers;
  gsize skipped[512]; /* The blank positions between blocks of answers. */
  gsize n_skipped;
  gboolean has_full_lines; /* A short line is a fault, not trailing blanks trimmed. */
} TailorLineFormat;

/* Whether the current line holds a string of answers, as against words or separate numbers.
 * @n_words is (out) (optional). */
gboolean tailor_line_has_string (const TailorLines *line, gsize *n_words);

/* Returns: (transfer full): @span of the current line, without the spaces around it. */
char *tailor_line_dup_span (const TailorLines *line, TailorLineSpan span);

/* Works @self out from what each position holds in the lines that follow @lines. */
gboolean tailor_line_format_infer (TailorLineFormat *self,
                                   TailorLines lines,
                                   TailorReading *reading,
                                   GError **error);

/* The bytes that the character at @text takes. Anything but valid UTF-8 takes one. */
static inline gsize
tailor_character_length (const char *text, const char *limit)
{
  return (gint8) *text < 0 && g_utf8_get_char_validated (text, limit - text) < (gunichar) -2
             ? (gsize) g_utf8_skip[(guint8) *text]
             : 1;
}

/* Moves @n characters on from @at, and no further than @limit. */
static inline const char *
tailor_characters_skip (const char *at, const char *limit, gsize n)
{
  for (; n > 0 && at < limit; n--)
    at += tailor_character_length (at, limit);

  return at;
}
