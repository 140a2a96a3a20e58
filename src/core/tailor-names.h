/* Names and values from a user's file, as messages show them. All results are (transfer full),
 * valid UTF-8 and on one line. */

#pragma once

#include <glib.h>

/* @name in at most @n_characters, the last of them an ellipsis if it was longer. */
char *tailor_name_abridge (const char *name, gsize n_characters);
/* @name in quotation marks, abridged if long. */
char *tailor_name_quote (const char *name);
/* The strings in @names, each quoted: “a”, “b”, “c”. A long list ends in “and 12 more”. */
char *tailor_names_quote (const GPtrArray *names);
/* The same without quotation marks, for numbers and the program's own words. */
char *tailor_names_join (const GPtrArray *names);

/* For comparing names: what is left of @name once R, SPSS or Stata have made it a variable's name.
 * Case, spaces, punctuation and an X before a first digit are dropped. A mark between two digits
 * becomes a full stop, so that Q1-1 and Q11 stay apart. */
char *tailor_name_simplify (const char *name);
