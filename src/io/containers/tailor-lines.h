/* The lines of a text in memory, with any of the three line ends. */

#pragma once

#include <glib.h>

/* Start from { .next = text, .limit = text + size }. */
typedef struct
{
  const char *next;
  const char *limit;
  const char *text; /* The current line, without its end. It is not NUL-terminated. */
  gsize length;
  gsize number; /* From 1. */
} TailorLines;

static inline gboolean
tailor_lines_next (TailorLines *self)
{
  const char *at = self->next;

  /* DOS ends a file with Ctrl+Z. */
  if (at == self->limit || *at == '\x1a')
    return FALSE;

  while (at < self->limit && *at != '\n' && *at != '\r')
    at++;
  self->text = self->next;
  self->length = at - self->next;
  self->number++;
  at += at + 1 < self->limit && at[0] == '\r' && at[1] == '\n';
  self->next = at + (at < self->limit);

  return TRUE;
}

static inline gboolean
tailor_lines_is_blank (const TailorLines *self)
{
  for (gsize i = 0; i < self->length; i++)
    if (self->text[i] != ' ')
      return FALSE;

  return TRUE;
}
