#pragma once

#include <adwaita.h>

#define TAILOR_TYPE_APPLICATION (tailor_application_get_type ())
G_DECLARE_FINAL_TYPE (TailorApplication, tailor_application, TAILOR, APPLICATION, AdwApplication)

/* @flags are added to those that it needs. */
TailorApplication *tailor_application_new (GApplicationFlags flags);

/* Returns: (transfer none): NULL where the schema is not installed; nothing is then remembered. */
GSettings *tailor_application_get_preferences (TailorApplication *self);
