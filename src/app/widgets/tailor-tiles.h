/* Lays its children out in rows that fill its width. Each row takes as many as fit at their natural
 * widths, and the rows come out about equally full. */

#pragma once

#include <gtk/gtk.h>

#define TAILOR_TYPE_TILES (tailor_tiles_get_type ())
G_DECLARE_FINAL_TYPE (TailorTiles, tailor_tiles, TAILOR, TILES, GtkWidget)
