/* A sitting that is being served: a live tailored test, kept in one file. See docs/live.md.
 *
 * It runs on threads of its own and needs no main loop. Whatever waits for the disk has an _async
 * form, and the rest returns at once, so a window's thread may call all of those. */

#pragma once

#include "data/tailor-questions.h"
#include "live/tailor-sitting-control.h"
#include "live/tailor-sitting-status.h"

#define TAILOR_SITTING_SUFFIX ".sitting"

typedef struct _TailorSitting TailorSitting;

/* Declares the method's settings with `bayes` as the default, those of the sitting (form, roster,
 * time-limit, max-examinees, paused) and those of the server (listen, port, certificate,
 * private-key). */
void tailor_sitting_declare_settings (TailorSettings *settings);

/* Serves the sitting in the file at @path. If there is none, it is made from the @pool of questions
 * and the @given settings. Otherwise it is continued, and fails if @pool (nullable) or a setting
 * that is given differ from those stored; the server's own settings may change. What the teacher
 * should know, such as that traffic is unencrypted, is added to @notes. */
TailorSitting *tailor_sitting_start (const char *path,
                                     const TailorQuestions *pool,
                                     const TailorSettings *given,
                                     GPtrArray *notes,
                                     GError **error);
void tailor_sitting_start_async (const char *path,
                                 const TailorQuestions *questions,
                                 const TailorSettings *settings,
                                 GAsyncReadyCallback callback,
                                 gpointer user_data);
TailorSitting *tailor_sitting_start_finish (GAsyncResult *result, GPtrArray *notes, GError **error);

/* Has the server stop, and returns at once. The sitting can be continued later. */
void tailor_sitting_stop (TailorSitting *self);
/* The same, but it waits until the server has stopped and the file is closed. */
void tailor_sitting_free (TailorSitting *self);

/* All return (transfer none). */
const char *tailor_sitting_get_path (const TailorSitting *self);
/* Such as "http://192.168.1.20:40123/". */
const char *tailor_sitting_get_url (const TailorSitting *self);
/* The same with the code filled in, for the QR code and for a browser on this computer. */
const char *tailor_sitting_get_join_url (const TailorSitting *self);

/* Returns: (transfer full): how things stand, at most a quarter of a second ago. It is the same
 * object for as long as nothing has changed, so poll it and compare. */
TailorSittingStatus *tailor_sitting_dup_status (TailorSitting *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorSitting, tailor_sitting_free)
