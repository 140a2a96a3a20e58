/* The items of a test, each with a tick box. The ticks are kept in a setting, as a list of items.
 *
 * Signal: "changed" (), after the user's ticks were stored. */

#pragma once

#include <adwaita.h>

#include "core/tailor-labels.h"
#include "core/tailor-settings.h"

#define TAILOR_TYPE_TICK_LIST (tailor_tick_list_get_type ())
G_DECLARE_FINAL_TYPE (TailorTickList, tailor_tick_list, TAILOR, TICK_LIST, AdwPreferencesRow)

/* @settings must outlive the list, whose widget name is the static @name of its setting. */
TailorTickList *tailor_tick_list_new (TailorSettings *settings, const char *name);

/* Shows @labels, ticked as the setting says. */
void tailor_tick_list_sync (TailorTickList *self, TailorLabels *labels);
