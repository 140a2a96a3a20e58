/* Keeps runs that go on side by side within the memory that there is. */

#pragma once

#include "tailoring/tailor-run-size.h"

/* Roughly the bytes that it takes to draw one replication, run the method of @settings on it with
 * one thread, and measure the outcome. */
guint64 tailor_run_memory_estimate (const TailorSettings *settings, const TailorRunSize *size);
/* The same for a run that keeps its log, with the tables of its result. */
guint64 tailor_run_memory_estimate_logged (const TailorSettings *settings,
                                           const TailorRunSize *size);

/* Lowers the threads of @context (nullable) until each has @run_bytes. Fails with
 * TAILOR_ERROR_LIMIT if not even one run fits. */
gboolean tailor_run_memory_fit (guint64 run_bytes, TailorContext *context, GError **error);
