/* Finding a frame's columns by the user's choice or by name, and taking labels from them. */

#pragma once

#include "core/tailor-labels.h"
#include "io/recognise/tailor-frame.h"

#define TAILOR_NO_COLUMN G_MAXSIZE

/* The first column whose name tailor_name_is() in @list, or TAILOR_NO_COLUMN. */
gsize tailor_columns_find (const TailorFrame *frame, const char *list);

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

/* Both pass over TAILOR_NO_COLUMN. */
void tailor_columns_set_role (TailorReading *reading, gsize column, TailorRole role);
TailorRole tailor_columns_get_role (const TailorReading *reading, gsize column);
/* Names the columns that have no role in a note. */
void tailor_columns_note_left_out (const TailorFrame *frame, TailorReading *reading);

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
