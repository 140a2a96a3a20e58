/* Telling the items of a wide table from its ids, demographics and totals. */

#pragma once

#include "io/recognise/tailor-columns.h"

/* Gives the preview's columns their roles, by the user's choice or else by names and contents.
 * @keys (nullable) has each column's key, or NULL. Fails unless there is an item. */
gboolean tailor_roles_assign (const TailorFrame *frame,
                              const char *const *keys,
                              TailorReading *reading,
                              GError **error);

/* The number of points that a column's name says its item is worth, or NAN. */
double tailor_roles_parse_maximum (const char *name);
