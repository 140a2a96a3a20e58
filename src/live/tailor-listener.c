#include "live/tailor-listener.h"

#include <glib/gi18n.h>

#include "live/tailor-network.h"

/* A whole class connects at once, and a connection that finds the queue full waits a second. */
#define BACKLOG 4096

static const TailorSettingSpec specs[] = {
  { "listen", TAILOR_SETTING_TEXT, N_ ("Network"),
    N_ ("This computer’s address on the examinees’ network, or 0.0.0.0 for all its networks"),
    "127.0.0.1" },
  { "port", TAILOR_SETTING_INTEGER, N_ ("Port"),
    N_ ("With 0, the sitting’s last port if that is free, or else any"), "0", 0, G_MAXUINT16,
    .advanced = TRUE },
  { "certificate", TAILOR_SETTING_FILE, N_ ("Certificate"),
    N_ ("Encrypt the traffic with this certificate, in PEM"), .advanced = TRUE },
  { "private-key", TAILOR_SETTING_FILE, N_ ("Private key"),
    N_ ("The certificate’s key, unless that file holds it too"), .advanced = TRUE },
  { "host-name", TAILOR_SETTING_TEXT, N_ ("Host name"),
    N_ ("The name in the address that examinees are given, such as the certificate’s"),
    .advanced = TRUE },
  { NULL },
};

const TailorSettingGroup tailor_listener_settings = { N_ ("Server"), specs };

static gboolean
read_certificate (TailorListener *self, const TailorSettings *settings, GError **error)
{
  const char *certificate = tailor_settings_get_text (settings, "certificate");
  const char *key = tailor_settings_get_text (settings, "private-key");

  if (certificate != NULL)
    return g_file_get_contents (certificate, &self->certificate, NULL, error)
           && g_file_get_contents (key != NULL ? key : certificate, &self->private_key, NULL,
                                   error);
  if (key == NULL)
    return TRUE;

  g_set_error_literal (error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
                       _ ("A private key encrypts nothing without its certificate."));
  tailor_error_offer (error, "certificate", NULL);

  return FALSE;
}

static gboolean
listen_at (TailorListener *self, GInetAddress *address, guint16 port, GError **error)
{
  g_autoptr (GSocketAddress) wanted = g_inet_socket_address_new (address, port);
  g_autoptr (GSocketAddress) bound = NULL;
  g_autoptr (GSocket) socket = g_socket_new (g_inet_address_get_family (address),
                                             G_SOCKET_TYPE_STREAM, G_SOCKET_PROTOCOL_TCP, error);

  if (socket == NULL)
    return FALSE;

  g_socket_set_listen_backlog (socket, BACKLOG);
  if (!g_socket_bind (socket, wanted, TRUE, error) || !g_socket_listen (socket, error)
      || (bound = g_socket_get_local_address (socket, error)) == NULL)
    return FALSE;

  self->port = g_inet_socket_address_get_port (G_INET_SOCKET_ADDRESS (bound));
  self->socket = g_steal_pointer (&socket);

  return TRUE;
}

/* Returns: (transfer full): an address at which a listener on @address is reached. */
static char *
name_host (GInetAddress *address)
{
  g_autoptr (GPtrArray) networks = NULL;

  if (!g_inet_address_get_is_any (address))
    return g_inet_address_to_string (address);

  networks = tailor_networks_list ();

  return g_strdup (networks->len > 0 ? ((TailorNetwork *) networks->pdata[0])->address
                                     : "127.0.0.1");
}

void
tailor_listener_note_exposure (GInetAddress *address, gboolean is_encrypted, GPtrArray *notes)
{
  if (g_inet_address_get_is_loopback (address))
    tailor_offers_add (tailor_notes_add (notes, TAILOR_NOTE_INFO,
                                         _ ("Only this computer can reach the test. Choose a "
                                            "network to let other devices join."))
                           ->offers,
                       "listen", NULL);
  else if (!is_encrypted)
    tailor_offers_add (
        tailor_notes_add (notes, TAILOR_NOTE_WARNING,
                          _ ("Traffic on this network is unencrypted. Whoever can listen in on it "
                             "can read names, questions and answers, and answer in another’s "
                             "place. Use a network that you trust, or give a certificate."))
            ->offers,
        "certificate", NULL);
}

TailorListener *
tailor_listener_new (const TailorSettings *settings,
                     guint16 last_port,
                     GPtrArray *notes,
                     GError **error)
{
  const char *text = tailor_settings_get_text (settings, "listen");
  const char *host_name = tailor_settings_get_text (settings, "host-name");
  const guint16 port = tailor_settings_get_integer (settings, "port");
  g_autoptr (TailorListener) self = g_new0 (TailorListener, 1);
  g_autoptr (GInetAddress) address = g_str_equal (text, "localhost")
                                         ? g_inet_address_new_loopback (G_SOCKET_FAMILY_IPV4)
                                         : g_inet_address_new_from_string (text);
  g_autofree char *host = NULL;

  if (address == NULL)
    {
      g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
                   _ ("“%s” is not a numeric address, such as 192.168.1.20."), text);
      tailor_error_offer (error, "listen", NULL);
      return NULL;
    }
  if (!read_certificate (self, settings, error))
    return NULL;
  if (!(port == 0 && listen_at (self, address, last_port, NULL))
      && !listen_at (self, address, port, error))
    return NULL;

  host = host_name != NULL ? g_strdup (host_name) : name_host (address);
  self->url = g_uri_join (G_URI_FLAGS_NONE, self->certificate != NULL ? "https" : "http", NULL,
                          host, self->port, "/", NULL, NULL);
  tailor_listener_note_exposure (address, self->certificate != NULL, notes);
  if (last_port != 0 && self->port != last_port)
    tailor_notes_add (notes, TAILOR_NOTE_WARNING,
                      _ ("The test was last served on port %u. Those who joined there will not "
                         "find it at its new address unless they are readmitted."),
                      last_port);

  return g_steal_pointer (&self);
}

void
tailor_listener_free (TailorListener *self)
{
  g_clear_object (&self->socket);
  g_free (self->url);
  g_free (self->certificate);
  g_free (self->private_key);
  g_free (self);
}
