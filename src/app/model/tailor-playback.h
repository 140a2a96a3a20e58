/* Where the display stands in the rounds of a run. A small run ends in microseconds, so the display
 * moves through its rounds at a pace of its own, whenever a frame clock advances it.
 *
 * Properties: "position" (with a fraction, between rounds), "round", "n-rounds", "playing" and
 * "moving" are read-only. With "animated" off, a new run is shown at its last round. */

#pragma once

#include "commands/run/tailor-run.h"

#define TAILOR_TYPE_PLAYBACK (tailor_playback_get_type ())
G_DECLARE_FINAL_TYPE (TailorPlayback, tailor_playback, TAILOR, PLAYBACK, GObject)

/* Plays a new @run (nullable) from its start, and goes on through more rounds of the same one. */
void tailor_playback_follow (TailorPlayback *self, const TailorRun *run);
/* While more rounds are to come, playing waits for them at the last one. */
void tailor_playback_set_live (TailorPlayback *self, gboolean live);

/* Jumps to @position, or as near as the run allows, and pauses. */
void tailor_playback_seek (TailorPlayback *self, double position);
/* Moves smoothly to @round, and pauses there. */
void tailor_playback_glide (TailorPlayback *self, double round);
/* The same for the round that lies @n_rounds on, or back. */
void tailor_playback_step (TailorPlayback *self, int n_rounds);
/* Pauses or plays; from the last round it starts again. */
void tailor_playback_toggle (TailorPlayback *self);
/* Moves on by @seconds. While it plays, @pace multiplies the usual speed. */
void tailor_playback_advance (TailorPlayback *self, double seconds, double pace);

double tailor_playback_get_position (TailorPlayback *self);
gsize tailor_playback_get_round (TailorPlayback *self);
gsize tailor_playback_get_n_rounds (TailorPlayback *self);
gboolean tailor_playback_is_playing (TailorPlayback *self);
/* Whether it has somewhere to go, and so needs advancing. */
gboolean tailor_playback_is_moving (TailorPlayback *self);
