/* Play, pause, step, pace and the scrubber. A small run ends in microseconds, so the display moves
 * through its rounds at a pace of its own. It moves the session's position, and pauses when anyone
 * else does. */

#pragma once

#include <gtk/gtk.h>

#include "app/tailor-session.h"

#define TAILOR_TYPE_PLAYER (tailor_player_get_type ())
G_DECLARE_FINAL_TYPE (TailorPlayer, tailor_player, TAILOR, PLAYER, GtkBox)

/* Call it once, before any page listens, so that pages find the position within the run. */
void tailor_player_set_session (TailorPlayer *self, TailorSession *session);

/* While more rounds are to come, playing waits for them at the last one. */
void tailor_player_set_live (TailorPlayer *self, gboolean live);

/* Pauses or plays; from the last round it starts again. */
void tailor_player_toggle (TailorPlayer *self);
/* Glides to the round that lies @n_rounds on, or back, and pauses there. */
void tailor_player_step (TailorPlayer *self, int n_rounds);
