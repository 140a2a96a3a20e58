/* The files that the window benchmark opens. All are in the scratch folder, and each function
 * returns (transfer full) the path. */

#pragma once

#include <glib.h>

/* Copies the wide table at @path, with a variable that puts the persons into two groups. */
char *write_with_groups (const char *path);
/* Simulates such a table from @assignments, as tailor_test_write_responses() does. */
char *write_simulated (const char *assignments);
/* A long table, in which each person answers @length items that are drawn at random. */
char *write_sparse (guint n_persons, guint n_items, guint length);
