/* The files of the items' attributes and of the persons' variables. Each has a header, and a row
 * for each item or person with its name and then what is known of it. */

#pragma once

#include "data/tailor-answers.h"
#include "io/tailor-reading.h"

/* Adds to @answers what is in the files that the settings "item-info" and "person-info" name, if
 * any. */
gboolean tailor_info_files_apply (TailorAnswers *answers, TailorReading *reading, GError **error);
