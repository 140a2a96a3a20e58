/* What each value of each item means: right, wrong or missing. */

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

  gint8 answers[TAILOR_N_CODES]; /* (out): a TailorAnswer for each code. */
} TailorCoding;

/* Fills the answers of @n @items and the preview's codes. Asks where a meaning is not certain. */
gboolean tailor_coding_decide (TailorCoding *items,
                               gsize n,
                               const TailorFrame *frame,
                               TailorReading *reading,
                               GError **error);
