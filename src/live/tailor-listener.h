/* Where a sitting listens, and the address that examinees are given. */

#pragma once

#include "core/tailor-note.h"
#include "core/tailor-settings.h"

/* Owns every member. */
typedef struct
{
  GSocket *socket;
  guint16 port;
  char *url;
  char *certificate; /* Both (nullable): in PEM. */
  char *private_key;
} TailorListener;

extern const TailorSettingGroup tailor_listener_settings;

/* Listens as @settings say. Where they leave the port open, it takes @last_port if that is free, so
 * that the examinees' pages find it again. Who can reach and read it is added to @notes. */
TailorListener *tailor_listener_new (const TailorSettings *settings,
                                     guint16 last_port,
                                     GPtrArray *notes,
                                     GError **error);
void tailor_listener_free (TailorListener *self);

/* Adds to @notes who can reach and read what is served at @address. */
void tailor_listener_note_exposure (GInetAddress *address, gboolean is_encrypted, GPtrArray *notes);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorListener, tailor_listener_free)
