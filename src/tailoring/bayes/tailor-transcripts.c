#include "tailoring/bayes/tailor-transcripts.h"

/* A transcript grows by at least so many marks, which is enough for most tests. */
#define LEAST_GROWTH 30

void
tailor_transcript_add (TailorTranscript *self, TailorMark mark)
{
  guint32 place = self->length++;

  if (place == self->capacity)
    {
      self->capacity = MIN (self->capacity + MAX (self->capacity, LEAST_GROWTH), G_MAXUINT16);
      self->marks = g_renew (TailorMark, self->marks, self->capacity);
    }
  for (; place > 0 && self->marks[place - 1].item > mark.item; place--)
    self->marks[place] = self->marks[place - 1];
  self->marks[place] = mark;
  self->points += mark.points;
}

void
tailor_transcript_reset (TailorTranscript *self)
{
  self->points = self->length = 0;
}

void
tailor_transcripts_free (TailorTranscript *transcripts, gsize n)
{
  for (gsize i = 0; i < n; i++)
    g_free (transcripts[i].marks);
  g_free (transcripts);
}
