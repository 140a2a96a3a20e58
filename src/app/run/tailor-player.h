/* The controls of a playback: play, pause, step, pace and the scrubber. Its frame clock moves the
 * playback on. */

#pragma once

#include <gtk/gtk.h>

#include "app/model/tailor-playback.h"

#define TAILOR_TYPE_PLAYER (tailor_player_get_type ())
G_DECLARE_FINAL_TYPE (TailorPlayer, tailor_player, TAILOR, PLAYER, GtkBox)

/* Keeps a reference to @playback. */
GtkWidget *tailor_player_new (TailorPlayback *playback);
