/* How examinees find the server: this computer's addresses, and QR codes. None of it blocks. */

#pragma once

#include <gio/gio.h>

/* Owns both. */
typedef struct
{
  char *interface; /* Such as "wlan0". */
  char *address;   /* As the setting "listen" takes it. */
} TailorNetwork;

/* Returns: (transfer full): a TailorNetwork for each address at which other devices may reach this
 * computer, those of IPv4 first. Loopback is not among them. */
GPtrArray *tailor_networks_list (void);

/* Returns: (transfer full) (nullable): the modules of a QR code for @text, in *@size rows of
 * *@size, 1 for a dark one. Draw it dark on light, with a light margin of four modules. */
guint8 *tailor_qr_encode (const char *text, gsize *size);
