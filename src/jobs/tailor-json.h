/* JSON, written as it goes: a result may hold a million scores, and X more than fits in memory.
 * Failures are kept, and reported at the end. */

#pragma once

#include "jobs/tailor-result.h"

typedef struct _TailorJson TailorJson;

/* Opens the top-level object. @stream must outlive the writer. */
TailorJson *tailor_json_new (GOutputStream *stream);
void tailor_json_free (TailorJson *self);
/* Closes the top-level object. The stream stays open. */
gboolean tailor_json_finish (TailorJson *self, GError **error);
gboolean tailor_json_has_failed (const TailorJson *self);

/* @key is NULL inside an array. @bracket is one of { [ and, to close, } ]. */
void tailor_json_open (TailorJson *self, const char *key, char bracket);
void tailor_json_close (TailorJson *self, char bracket);
/* A NULL @text is null. */
void tailor_json_add_text (TailorJson *self, const char *key, const char *text);
/* The cells of @row, as members of the open object. */
void tailor_json_add_row (TailorJson *self, const TailorTable *table, gsize row);
/* An array, inside an array. */
void tailor_json_add_integers (TailorJson *self, const gint32 *values, gsize n);

/* Adds the sentence, notes, settings, values and tables of @result as members. */
void tailor_json_add_result (TailorJson *self, const TailorResult *result);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorJson, tailor_json_free)
