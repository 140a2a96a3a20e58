/* Text that is put together from whole, separately translated sentences. */

#pragma once

#include <glib.h>

/* Appends a sentence to @text, after a space unless it is the first. */
void tailor_sentences_add (GString *text, const char *format, ...) G_GNUC_PRINTF (2, 3);
