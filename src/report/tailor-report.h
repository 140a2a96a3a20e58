/* A PDF report of results. Its first page has the title, every finding and the contents. Each
 * result then has a section, and the sources of the methods come last. */

#pragma once

#include "jobs/tailor-result.h"

/* It borrows every member. */
typedef struct
{
  const char *title; /* (nullable): else it is named after the data. */
  const TailorResult *const *results;
  gsize n_results;
  gboolean is_brief; /* A section has only its warnings, figures, main table and short tables. */
} TailorReport;

/* A TailorWriteFunc for a TailorReport. Safe in any thread. */
gboolean tailor_report_write (GOutputStream *stream,
                              gconstpointer report,
                              GCancellable *cancellable,
                              GError **error);

/* Returns: (transfer full) (nullable): the values of @result that are not headlines, as a table
 * of their titles and their text. */
TailorTable *tailor_report_list_values (const TailorResult *result);
/* Returns: (transfer full) (nullable): the settings that mattered to @result, each with its group.
 */
TailorTable *tailor_report_list_settings (const TailorResult *result);
