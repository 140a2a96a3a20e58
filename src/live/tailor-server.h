/* The HTTP side of a sitting. It serves the page's files, turns the three requests into calls, and
 * knows nothing else: neither the sitting's file nor its controls. It has one thread of its own. */

#pragma once

#include "live/tailor-call.h"
#include "live/tailor-listener.h"

typedef struct _TailorServer TailorServer;

typedef struct
{
  guint max_connections; /* Half of them may come from one address. */
  guint idle_seconds;
} TailorServerLimits;

#define TAILOR_SERVER_LIMITS ((TailorServerLimits){ .max_connections = 8192, .idle_seconds = 20 })

/* Pushes each TailorCall onto @calls. Its examinee waits until it is finished. */
TailorServer *tailor_server_new (const TailorListener *listener,
                                 const TailorQuestions *questions,
                                 TailorServerLimits limits,
                                 GAsyncQueue *calls,
                                 GError **error);
/* Refuses the calls that are still in the queue. All that were taken from it must be finished. */
void tailor_server_free (TailorServer *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorServer, tailor_server_free)
