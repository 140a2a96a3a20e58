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
  guint8 full_points;            /* 1 unless the points are kept. */
  guint8 points[TAILOR_N_CODES]; /* For each code, out of those. */
  gint8 answers[TAILOR_N_CODES]; /* For each code, the TailorAnswer that its points come to. */
  gboolean has_starred_choice;   /* Its value labels give the key. */

  /* From tailor_options_plan(). */
  guint8 slots[TAILOR_N_CODES]; /* For each code, its slot among the raw choices. */
  gboolean slots_are_codes;     /* Each is the lower half of its code. */
} TailorCoding;

/* Fills in @n @items and the preview's codes. Asks where a meaning is not certain. */
gboolean tailor_coding_decide (TailorCoding *items,
                               gsize n,
                               const TailorFrame *frame,
                               TailorReading *reading,
                               GError **error);
