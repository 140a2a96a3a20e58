/* A PDF report of results: for each its sentence, values, figures, notes, tables, settings and
 * seed, and then the sources of the methods. */

#pragma once

#include "jobs/tailor-result.h"

/* A TailorWriteFunc. @results is a GPtrArray of TailorResult. Safe in any thread. */
gboolean tailor_report_write (GOutputStream *stream,
                              gconstpointer results,
                              GCancellable *cancellable,
                              GError **error);

/* Returns: (transfer full) (nullable): the values of @result that are not headlines, as a table
 * of their titles and their text. */
TailorTable *tailor_report_list_values (const TailorResult *result);
/* Returns: (transfer full) (nullable): the settings that mattered to @result, each with its group.
 */
TailorTable *tailor_report_list_settings (const TailorResult *result);
