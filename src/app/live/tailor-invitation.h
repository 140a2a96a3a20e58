/* How to join a sitting: its address, its code and a QR code. It can fill a screen of its own, so
 * that a class sees that and nothing of the teacher's. */

#pragma once

#include <adwaita.h>

#include "live/tailor-sitting.h"

#define TAILOR_TYPE_INVITATION (tailor_invitation_get_type ())
G_DECLARE_FINAL_TYPE (TailorInvitation, tailor_invitation, TAILOR, INVITATION, GtkBox)

/* It hides itself without a @sitting (nullable). */
void
tailor_invitation_show (TailorInvitation *self, const TailorSitting *sitting, const char *code);
