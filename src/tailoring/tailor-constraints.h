/* Constraints on the items that are eligible. They stand outside the methods: the engine narrows a
 * person's items just before the method selects one, and then reports the choice.
 *
 * The one constraint is exposure control: an item is withdrawn once it has been put to a given
 * share of the persons. */

#pragma once

#include "core/tailor-settings.h"
#include "tailoring/tailor-run-state.h"

typedef struct _TailorConstraints TailorConstraints;

/* Whether @settings constrain anything. Only then is a TailorConstraints needed. */
gboolean tailor_constraints_are_set (const TailorSettings *settings);

/* Fails with TAILOR_ERROR_USAGE if they cannot be met. */
TailorConstraints *tailor_constraints_new (const TailorSettings *settings,
                                           gsize max_persons,
                                           gsize n_items,
                                           GError **error);
void tailor_constraints_free (TailorConstraints *self);

/* Forgets every question. */
void tailor_constraints_reset (TailorConstraints *self);
/* Takes from the row @items those that may not be put to @person next. */
void tailor_constraints_narrow (const TailorConstraints *self,
                                const TailorRunState *state,
                                gsize person,
                                guint64 *items);
/* Takes note that a @question was put, whether or not it is ever answered. */
void tailor_constraints_count (TailorConstraints *self, const TailorResponse *question);
