/* A file of the items' attributes: a header, and a row for each item with its name and then its
 * attributes. */

#pragma once

#include "data/tailor-answers.h"
#include "io/tailor-reading.h"

/* Adds the attributes from the file that the setting "item-info" names, if any, to @answers. */
gboolean tailor_item_info_apply (TailorAnswers *answers, TailorReading *reading, GError **error);
