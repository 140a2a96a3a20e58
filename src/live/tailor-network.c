#include "live/tailor-network.h"

#include <ifaddrs.h>
#include <net/if.h>
#include <netinet/in.h>
#include <qrencode.h>

static void
network_free (gpointer data)
{
  TailorNetwork *network = data;

  g_free (network->interface);
  g_free (network->address);
  g_free (network);
}

/* A link-local address of IPv6 cannot be written in a browser. */
static void
add_network (GPtrArray *networks, const struct ifaddrs *entry)
{
  g_autoptr (GSocketAddress) end = g_socket_address_new_from_native (
      entry->ifa_addr, entry->ifa_addr->sa_family == AF_INET ? sizeof (struct sockaddr_in)
                                                             : sizeof (struct sockaddr_in6));
  GInetAddress *address = g_inet_socket_address_get_address (G_INET_SOCKET_ADDRESS (end));
  TailorNetwork *network;

  if (entry->ifa_addr->sa_family == AF_INET6 && g_inet_address_get_is_link_local (address))
    return;

  network = g_new (TailorNetwork, 1);
  *network = (TailorNetwork){ g_strdup (entry->ifa_name), g_inet_address_to_string (address) };
  g_ptr_array_add (networks, network);
}

GPtrArray *
tailor_networks_list (void)
{
  static const sa_family_t families[] = { AF_INET, AF_INET6 };
  GPtrArray *networks = g_ptr_array_new_with_free_func (network_free);
  struct ifaddrs *entries;

  if (getifaddrs (&entries) != 0)
    return networks;

  for (gsize k = 0; k < G_N_ELEMENTS (families); k++)
    for (const struct ifaddrs *entry = entries; entry != NULL; entry = entry->ifa_next)
      if (entry->ifa_addr != NULL && entry->ifa_addr->sa_family == families[k]
          && (entry->ifa_flags & (IFF_RUNNING | IFF_LOOPBACK)) == IFF_RUNNING)
        add_network (networks, entry);
  freeifaddrs (entries);

  return networks;
}

guint8 *
tailor_qr_encode (const char *text, gsize *size)
{
  QRcode *code = QRcode_encodeString (text, 0, QR_ECLEVEL_M, QR_MODE_8, TRUE);
  guint8 *modules;

  if (code == NULL)
    return NULL;

  *size = code->width;
  modules = g_malloc (*size * *size);
  for (gsize k = 0; k < *size * *size; k++)
    modules[k] = code->data[k] & 1;
  QRcode_free (code);

  return modules;
}
