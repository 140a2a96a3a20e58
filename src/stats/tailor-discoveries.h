/* Many tests at once, with a bound on the expected share of false ones among those that are
 * significant (Benjamini & Hochberg 1995). Where nothing is to be found, that share is also the
 * chance of finding anything. */

#pragma once

#include <glib.h>

/* The largest of the @n p-values that is significant at this false discovery @rate, or -1 if none
 * is. NAN stands for no test. */
double tailor_discoveries_find_bound (const double *p, gsize n, double rate);
