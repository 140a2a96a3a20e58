/* What the codes in a Winsteps file's answers are worth, by CODES=, MISSCORE=, the keys,
 * NEWSCORE= and IVALUEx=. */

#pragma once

#include "io/containers/tailor-control.h"
#include "io/tailor-grid.h"

#define TAILOR_MAX_CODE_WIDTH 16

typedef struct _TailorRescoring TailorRescoring;

/* For @n_items answers of @width characters each. */
TailorRescoring *tailor_rescoring_new (const TailorControl *control,
                                       gsize n_items,
                                       gsize width,
                                       TailorReading *reading,
                                       GError **error);
void tailor_rescoring_free (TailorRescoring *self);

/* Adds a cell to @grid for the answer to @item that is written as the @length bytes at @text. */
void tailor_rescoring_add_answer (TailorRescoring *self,
                                  TailorGrid *grid,
                                  gsize item,
                                  const char *text,
                                  gsize length);
/* Notes the answers that were no code. Fails if none was one. */
gboolean
tailor_rescoring_finish (const TailorRescoring *self, TailorReading *reading, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorRescoring, tailor_rescoring_free)
