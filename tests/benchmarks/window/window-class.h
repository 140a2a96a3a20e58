/* A class that takes a live test on loopback, in a thread of its own. */

#pragma once

#include <glib.h>

typedef struct _Class Class;

/* @n_examinees join at @url with @code, and answer as fast as they are served until they are done.
 */
Class *class_start (const char *url, const char *code, guint n_examinees);
gboolean class_is_done (Class *self);
/* Waits for it and frees it. Returns the number of its answers. */
guint class_finish (Class *self);
