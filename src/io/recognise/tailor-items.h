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

/* Moves the items that the user has not excluded to the front, sets @n to their number, and decides
 * what their codes mean. Returns: (transfer full): their labels, all different, into which
 * their names then point. */
TailorLabels *tailor_items_settle (TailorCoding *items,
                                   gsize *n,
                                   const TailorFrame *frame,
                                   TailorReading *reading,
                                   GError **error);

/* Makes every missing answer wrong, if the user has chosen so. */
void tailor_items_apply_omissions (TailorAnswers *answers, TailorReading *reading);

/* Names the @excluded items, if there are any, in a note. */
void tailor_items_note_excluded (const GPtrArray *excluded, TailorReading *reading);
