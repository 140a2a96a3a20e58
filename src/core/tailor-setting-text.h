/* Between what people type, in their own locale, and the text of a setting. */

#pragma once

#include "core/tailor-settings.h"

/* Stores @typed in the setting @name; empty text restores its default. A decimal comma is accepted.
 * The numbers of a list may be parted by commas, semicolons or spaces. */
gboolean tailor_setting_parse (TailorSettings *settings,
                               const char *name,
                               const char *typed,
                               GError **error);

/* Returns: (transfer full): @text (nullable), a value of the setting @name, as people write it. */
char *tailor_setting_format (const TailorSettings *settings, const char *name, const char *text);
