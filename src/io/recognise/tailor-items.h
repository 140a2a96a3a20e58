/* The steps that wide and long responses share: labels, exclusions and keys of their items. */

#pragma once

#include "data/tailor-answers.h"
#include "io/recognise/tailor-coding.h"
#include "io/recognise/tailor-key.h"

/* Gives the @n @items their keys from @key, by name or else by order. */
gboolean tailor_items_apply_key (TailorCoding *items,
                                 gsize n,
                                 const TailorKey *key,
                                 const TailorFrame *frame,
                                 TailorReading *reading,
                                 GError **error);

/* Fills @kept with the places of the @labels that the user has not excluded. Returns their number,
 * or 0 on failure. */
gsize tailor_items_exclude (const TailorLabels *labels,
                            guint32 *kept,
                            TailorReading *reading,
                            GError **error);

/* Moves the items that the user has not excluded to the front, sets @n to their number, and decides
 * what their codes mean. Returns: (transfer full): their labels, all different, into which
 * their names then point. */
TailorLabels *tailor_items_settle (TailorCoding *items,
                                   gsize *n,
                                   const TailorFrame *frame,
                                   TailorReading *reading,
                                   GError **error);

/* Sets @storage (out) to the one for a table with so many answers. Fails past the limits. */
gboolean tailor_items_choose_storage (gsize n_persons,
                                      gsize n_items,
                                      gsize n_answers,
                                      const TailorReading *reading,
                                      TailorStorage *storage,
                                      GError **error);

/* Gives @answers to the settled @items room for the points and raw choices that these keep. */
void tailor_items_make_room (TailorCoding *items, const TailorFrame *frame, TailorAnswers *answers);

/* Once the cells are filled: reverses items, and makes every missing answer wrong if the user has
 * chosen so. */
gboolean tailor_items_finish (TailorAnswers *answers, TailorReading *reading, GError **error);

/* Names the @excluded items, if there are any, in a note. */
void tailor_items_note_excluded (const GPtrArray *excluded, TailorReading *reading);
