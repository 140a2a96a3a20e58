/* A blueprint, fitted to the lengths that a method's tests may have. */

#pragma once

#include "assembly/tailor-shadow.h"
#include "core/tailor-context.h"
#include "tailoring/tailor-stop-rules.h"

/* How the length of a test is set, apart from its blueprint. */
typedef struct
{
  gsize most;
  gboolean is_given;   /* By the user. Else the blueprint may move it. */
  gboolean ends_early; /* Whether a test can end before it has that length. */
} TailorTestLength;

/* Owns every member. */
typedef struct
{
  TailorRules *rules; /* The blueprint's, and the greatest length. */
  gsize max_length;
  double least_length; /* The blueprint's own. */
  /* The same rules. Where tests have one length and the blueprint allows it, they ask for that. */
  TailorRuleIndex *index;
  guint64 *example; /* A row of items that meets them, with as little bulk as was found. */
} TailorTestFrame;

/* Fails with TAILOR_ERROR_USAGE, and names the rules that conflict, if no test can meet them. */
TailorTestFrame *tailor_test_frame_new (const TailorRules *blueprint,
                                        TailorTestLength length,
                                        const TailorContext *context,
                                        GError **error);
void tailor_test_frame_free (TailorTestFrame *self);

/* Fails likewise if the items cannot serve every test when each may be in a @share of them. */
gboolean
tailor_test_frame_check_exposure (const TailorTestFrame *self, double share, GError **error);

/* Makes @shadow, which has begun, meet the blueprint: by a search, or else by the solver, whose
 * test may be shorter than those of others. Returns FALSE if its allowed items cannot. */
gboolean tailor_test_frame_complete (const TailorTestFrame *self, TailorShadow *shadow);
