/* What each value of each item means: how many points, out of how many. Right and wrong follow. */

#pragma once

#include "io/recognise/tailor-frame.h"

typedef struct
{
  const char *name;
  gsize column;
  const guint32 *counts; /* Of each code among the item's answers, @stride apart. */
  gsize stride;
  const char *key; /* (nullable) */
  double maximum;  /* As the file states it, or NAN. */

  /* (out) */
  double full_marks;
  float points[TAILOR_N_CODES];  /* For each code; NAN for a missing answer. */
  gint8 answers[TAILOR_N_CODES]; /* For each code, the TailorAnswer that its points come to. */
} TailorCoding;

/* Fills in @n @items and the preview's codes. Asks where a meaning is not certain. */
gboolean tailor_coding_decide (TailorCoding *items,
                               gsize n,
                               const TailorFrame *frame,
                               TailorReading *reading,
                               GError **error);
