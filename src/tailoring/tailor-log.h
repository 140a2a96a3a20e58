/* A run is its log: who was asked what in each round, and where everyone then stood. Round 0 is the
 * start. Where persons come one by one, a round is the whole tests of a group of them.
 * Relations are not stored; they are rebuilt for the round that is looked at. */

#pragma once

#include "tailoring/tailor-method.h"

/* Reference counted and immutable once in a log. */
typedef struct
{
  TailorResponse *responses; /* This round's, by rising person and then as they came. */
  /* (nullable), where persons come one by one: where each stood after each of the responses. */
  TailorStanding *standings;
  gsize n_responses;
  guint64 n_responses_so_far; /* This round's included. */
  TailorRoundScores scores;
} TailorRound;

/* Reference counted. Only the runner adds to one; others work on a snapshot. */
typedef struct _TailorLog TailorLog;

TailorLog *tailor_log_new (const TailorSettings *settings, gsize n_persons, gsize n_items);
/* Says that the items are worth @full_points (nullable), which are copied. */
void tailor_log_set_full_points (TailorLog *self, const guint8 *full_points);
/* Returns: (transfer none) (nullable): by item; NULL where each is worth one point. */
const guint8 *tailor_log_get_full_points (const TailorLog *self);
/* Appends a round with room for @n_responses and its scores, for the caller to fill. */
TailorRound *tailor_log_add_round (TailorLog *self, gsize n_responses);
/* Takes back the round just added, which was cancelled half filled. */
void tailor_log_drop_round (TailorLog *self);
/* A log that shares the rounds so far, and so costs next to nothing. */
TailorLog *tailor_log_snapshot (const TailorLog *self);
TailorLog *tailor_log_ref (const TailorLog *self);
void tailor_log_unref (TailorLog *self);

/* Returns: (transfer none): those of tailor_method_declare_settings(). */
const TailorSettings *tailor_log_get_settings (const TailorLog *self);
gsize tailor_log_get_n_persons (const TailorLog *self);
gsize tailor_log_get_n_items (const TailorLog *self);
/* Whether it lacks even round 0. */
gboolean tailor_log_is_empty (const TailorLog *self);
/* The number of the last round. */
gsize tailor_log_get_n_rounds (const TailorLog *self);
const TailorRound *tailor_log_get_round (const TailorLog *self, gsize round);
/* Returns: (nullable): the last that @person was asked in the round. O(log n). */
const TailorResponse *tailor_round_find (const TailorRound *self, gsize person);
/* Where the person who gave the round's response at @index then stood. */
TailorStanding tailor_round_get_standing (const TailorRound *self, gsize index);

/* Returns: (transfer full): the answers given up to and including @round, with no labels. */
TailorAnswers *tailor_log_rebuild_seen (const TailorLog *self, gsize round);
/* Returns: (transfer full): those answers, @seen, and the ones that the method then implied. */
TailorAnswers *tailor_log_rebuild_relations (const TailorLog *self,
                                             gsize round,
                                             const TailorAnswers *seen,
                                             TailorContext *context);

/* Returns a floating "a{sv}": see docs/project-format.md. */
GVariant *tailor_log_to_variant (const TailorLog *self);
TailorLog *
tailor_log_new_from_variant (GVariant *variant, gsize n_persons, gsize n_items, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorLog, tailor_log_unref)
