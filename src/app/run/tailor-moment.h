/* What the Run page shows at one position. Ranking a large group takes longer than a frame, so a
 * worker makes it. */

#pragma once

#include "app/tailor-worker.h"

typedef struct
{
  const TailorResult *result; /* Of a run. */
  double position;
  gssize selected; /* A person, or the number of persons plus an item, or -1. */
  gsize audited;   /* A person. */
  gboolean with_numbers;
} TailorMomentQuery;

/* Owns every member. */
typedef struct
{
  TailorFigure *order;
  TailorFigure *ranks;
  TailorFigure *fill;
  /* Both NULL unless numbers were asked for. They change only from round to round. */
  TailorTable *audit;
  TailorResult *headlines;
} TailorMoment;

/* Copies @query. The worker's output is a TailorMoment. */
void tailor_moment_make_async (TailorWorker *worker,
                               const TailorMomentQuery *query,
                               GAsyncReadyCallback callback,
                               gpointer user_data);
void tailor_moment_free (TailorMoment *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorMoment, tailor_moment_free)
