/* Finding a frame's columns by the user's choice or by name, and taking labels from them. */

#pragma once

#include "core/tailor-labels.h"
#include "io/recognise/tailor-frame.h"

#define TAILOR_NO_COLUMN G_MAXSIZE

/* The first column whose name tailor_name_is() in @list, or TAILOR_NO_COLUMN. */
gsize tailor_columns_find (const TailorFrame *frame, const char *list);

/* The column that @reference gives by name, by number or as #number, or TAILOR_NO_COLUMN. */
gsize tailor_columns_resolve (const TailorFrame *frame, const char *reference);
/* Returns: (transfer full): such a reference to @column. */
char *tailor_columns_dup_reference (const TailorFrame *frame, gsize column);

/* Sets @column to the one that @setting gives by name, by number or as #number, or to
 * TAILOR_NO_COLUMN for "none". Where the setting is unset, @column stays. */
gboolean tailor_columns_choose (const TailorFrame *frame,
                                const char *setting,
                                gsize *column,
                                TailorReading *reading,
                                GError **error);
/* Sets @chosen for each column in the list @setting, where FIRST:LAST is a range, and a star
 * stands for any text. */
gboolean tailor_columns_choose_all (const TailorFrame *frame,
                                    const char *setting,
                                    guint8 *chosen,
                                    TailorReading *reading,
                                    GError **error);

/* Offers the @chosen columns as the items, by a pattern where one fits and else by ranges. */
void tailor_columns_offer (const TailorFrame *frame, const guint8 *chosen, TailorOffers *offers);

typedef struct
{
  gsize n_cells;
  gsize n_errors;
  gsize n_errors_by_chance; /* Those of always predicting the commonest value. */
} TailorPrediction;

/* Predicts each cell of column @target from the first row with the same value in @source, and adds
 * the outcome to @total. It looks at the first rows only. */
void tailor_columns_predict (const TailorFrame *frame,
                             gsize source,
                             gsize target,
                             TailorPrediction *total);

/* Both pass over TAILOR_NO_COLUMN. */
void tailor_columns_set_role (TailorReading *reading, gsize column, TailorRole role);
TailorRole tailor_columns_get_role (const TailorReading *reading, gsize column);
/* Names the columns that have no role in a note. */
void tailor_columns_note_left_out (const TailorFrame *frame, TailorReading *reading);
/* The same without the columns that are marked in @passed_over (nullable). */
void tailor_columns_note_left_out_except (const TailorFrame *frame,
                                          const guint8 *passed_over,
                                          TailorReading *reading);

/* Appends the label @text from a file, or @prefix and its number if it is empty. Asks for the
 * encoding if it is not UTF-8. */
gboolean tailor_columns_add_label (TailorLabels *labels,
                                   const char *text,
                                   const char *prefix,
                                   TailorReading *reading,
                                   GError **error);
/* Returns: (transfer full): the body's cells of @column as such labels. */
TailorLabels *tailor_columns_read_labels (const TailorFrame *frame,
                                          gsize column,
                                          const char *prefix,
                                          TailorReading *reading,
                                          GError **error);
