/* Runs one piece of work at a time off the main thread. Starting another cancels the one before,
 * and nothing that the old one publishes or returns is ever delivered.
 *
 * Signals, on the main thread and merged, so that fast work cannot flood it:
 *   "changed" ()                     it became busy or idle, or its progress moved
 *   "partial" (const TailorResult *) a request published a result in progress */

#pragma once

#include "jobs/tailor-job.h"

#define TAILOR_TYPE_WORKER (tailor_worker_get_type ())
G_DECLARE_FINAL_TYPE (TailorWorker, tailor_worker, TAILOR, WORKER, GObject)

/* Static data that describes a kind of work. */
typedef struct
{
  /* On another thread: it must not touch a widget. Returns NULL only with @error set. */
  gpointer (*run) (gpointer input, TailorContext *context, GError **error);
  GDestroyNotify free_input;  /* (nullable) */
  GDestroyNotify free_output; /* (nullable) */
  /* It may take every core for long, and so yields them to the window and its figures. */
  gboolean is_heavy;
} TailorWork;

/* The initializer of the work that runs a TailorRequest, and gives a TailorResult. */
#define TAILOR_JOB_WORK                                                                            \
  {                                                                                                \
    tailor_job_work_run, (GDestroyNotify) tailor_request_free,                                     \
        (GDestroyNotify) tailor_result_unref, TRUE                                                 \
  }
gpointer tailor_job_work_run (gpointer request, TailorContext *context, GError **error);

TailorWorker *tailor_worker_new (void);

/* Takes over @input. @callback is always called, with @self as its source. */
void tailor_worker_run_async (TailorWorker *self,
                              const TailorWork *work,
                              gpointer input,
                              GAsyncReadyCallback callback,
                              gpointer user_data);
/* The same for a job. Takes over @request; the output is a TailorResult. It is stopped once it is
 * forecast to take longer than @patience, in seconds, which may be INFINITY. */
void tailor_worker_run_request_async (TailorWorker *self,
                                      TailorRequest *request,
                                      double patience,
                                      GAsyncReadyCallback callback,
                                      gpointer user_data);
/* Returns: (transfer full): the output. Work that was replaced or abandoned fails with
 * G_IO_ERROR_CANCELLED, whatever it returned. */
gpointer tailor_worker_run_finish (TailorWorker *self, GAsyncResult *result, GError **error);

/* Asks the work to end. What it still returns, such as a partial result, is delivered. */
void tailor_worker_stop (TailorWorker *self);
/* Cancels the work and forgets it: the worker is idle at once. */
void tailor_worker_abandon (TailorWorker *self);

gboolean tailor_worker_is_busy (TailorWorker *self);
/* From 0 to 1, or negative where it is unknown. */
double tailor_worker_get_fraction (TailorWorker *self);
/* Returns: (transfer none) (nullable): the latest news from the work. */
const char *tailor_worker_get_message (TailorWorker *self);
