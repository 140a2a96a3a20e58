/* What the Run page shows at one position. Ranking a large group takes longer than a frame, so a
 * worker makes it. */

#pragma once

#include "app/model/tailor-worker.h"

typedef struct
{
  TailorResult *result; /* Of a run. Owned. */
  double position;
  gssize selected; /* A person, or the number of persons plus an item, or -1. */
  gsize audited;   /* A person. */
  gboolean with_numbers;
} TailorRunFrameQuery;

/* Owns every member. */
typedef struct
{
  TailorFigure *order;
  TailorFigure *ranks;
  TailorFigure *fill;
  /* Both NULL unless numbers were asked for. They change only from round to round. */
  TailorTable *audit;
  TailorResult *headlines;
} TailorRunFrame;

/* The parts of a TailorWork that makes a frame from a query. */
gpointer tailor_run_frame_make (gpointer input, TailorContext *context, GError **error);
void tailor_run_frame_query_free (TailorRunFrameQuery *query);
void tailor_run_frame_free (TailorRunFrame *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorRunFrame, tailor_run_frame_free)
