/* What a piece of work runs in: its threads, its cancellable and its progress.
 *
 * Every function here takes a NULL context too, which means one thread, no cancelling and no
 * progress. One thread drives a context; the blocks of its loops may use it as well. */

#pragma once

#include "core/tailor-error.h"

typedef struct _TailorContext TailorContext;

/* @fraction is from 0 to 1, or negative where it is unknown. @message (nullable) is translated
 * news for the user, such as a warning that the work will be long. Called on any thread, often. */
typedef void (*TailorProgressFunc) (double fraction, const char *message, gpointer user_data);

/* @worker is below tailor_context_get_n_threads(), and no two blocks of a loop share it at once. */
typedef void (*TailorBlockFunc) (gsize first, gsize end, guint worker, gpointer user_data);

/* @n_threads is 0 for all cores. Fewer are granted where more would be of no use, or would not fit
 * the address space. Threads start with the first loop that needs them. */
TailorContext *tailor_context_new (guint n_threads, GCancellable *cancellable);
/* A context of one thread that is cancelled with @parent and reports no progress: for the parts of
 * a parallel loop. */
TailorContext *tailor_context_new_serial (TailorContext *parent);
void tailor_context_free (TailorContext *self);

guint tailor_context_get_n_threads (const TailorContext *self);
/* Lowers their number for good, to at least 1. Call it between loops, while nothing holds a
 * workspace for each thread. */
void tailor_context_limit_threads (TailorContext *self, gsize n_threads);
/* Returns: (transfer none) (nullable) */
GCancellable *tailor_context_get_cancellable (const TailorContext *self);
gboolean tailor_context_is_cancelled (const TailorContext *self);
/* Returns FALSE, with G_IO_ERROR_CANCELLED, once cancelled. */
gboolean tailor_context_check (const TailorContext *self, GError **error);

void
tailor_context_set_progress_func (TailorContext *self, TailorProgressFunc func, gpointer user_data);
/* Maps the fractions reported from now on into @from … @to: one stage of a longer job. */
void tailor_context_set_stage (TailorContext *self, double from, double to);
void tailor_context_report (const TailorContext *self, double fraction, const char *message);
/* Has the work cancelled as soon as it is forecast to take longer than @seconds. */
void tailor_context_set_patience (TailorContext *self, double seconds);
/* Forecasts that the work takes one thread about @seconds, and warns the user, once at most, if
 * that is long. */
void tailor_context_expect (TailorContext *self, double seconds);
/* The same from the pace of work that has done @n_done of @n steps since the monotonic time
 * @started. */
void tailor_context_expect_rest (TailorContext *self, gint64 started, gsize n_done, gsize n);

/* Calls @func on 0 … @n in blocks of @block_size, handed out in rising order, and waits for them.
 * The blocks are the same at any thread count. A loop inside a loop runs on its caller's thread.
 * Once cancelled, the remaining blocks are skipped: check before using what they were to fill.
 * A loop whose pace shows that it will be long warns the user by itself. */
void tailor_parallel_for (TailorContext *self,
                          gsize n,
                          gsize block_size,
                          TailorBlockFunc func,
                          gpointer user_data);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorContext, tailor_context_free)
