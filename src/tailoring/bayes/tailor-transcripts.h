/* Each person's answers as a list, in the order of the items. Every step of learning reads all the
 * answers, and a list is quicker to read than rows of bits, whatever their shape. */

#pragma once

#include <glib.h>

typedef struct
{
  guint16 item;
  guint16 points;
} TailorMark;

typedef struct
{
  TailorMark *marks; /* (owned) (nullable) */
  guint32 points;    /* Their sum. */
  guint16 length;
  guint16 capacity;
} TailorTranscript;

/* Threads may add to different transcripts at once. */
void tailor_transcript_add (TailorTranscript *self, TailorMark mark);
/* Empties it, and keeps its memory. */
void tailor_transcript_reset (TailorTranscript *self);
/* Frees an array of @n, with their marks. */
void tailor_transcripts_free (TailorTranscript *transcripts, gsize n);
