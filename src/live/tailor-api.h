/* The JSON of the three requests and their replies: see docs/live-api.md. One thread uses it. */

#pragma once

#include "live/tailor-call.h"

/* In bytes. */
#define TAILOR_MAX_BODY 2048

typedef struct _TailorApi TailorApi;

TailorApi *tailor_api_new (const TailorQuestions *questions);
void tailor_api_free (TailorApi *self);

/* Fills in @call, which has its kind, from the Authorization header (nullable) and the @size bytes
 * of
 * @body. Neither is trusted. Refuses the call if they do not have what its kind needs. */
void tailor_api_read (TailorApi *self,
                      TailorCall *call,
                      const char *authorization,
                      const char *body,
                      gsize size);
/* Appends the reply to a decided @call to @json, and returns its HTTP status. The question's texts
 * are left out if it is the one called @shown (nullable). */
guint tailor_api_write (TailorApi *self, const TailorCall *call, const char *shown, GString *json);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorApi, tailor_api_free)
