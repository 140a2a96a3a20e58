#include "live/tailor-microhttpd.h"

#include <glib/gi18n.h>
#include <gmodule.h>
#include <poll.h>
#include <sys/eventfd.h>

#include "core/tailor-error.h"

/* This version of the interface goes with the declarations in microhttpd.h. */
#define LIBRARY "libmicrohttpd.so.12"

gboolean
tailor_microhttpd_load (TailorMicrohttpd *self, GError **error)
{
  GModule *module = g_module_open (LIBRARY, G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);

#define FIND(name) &&g_module_symbol (module, "MHD_" #name, (gpointer *) &self->name)
  if (module != NULL TAILOR_EACH_MHD_FUNCTION (FIND))
    {
      g_module_make_resident (module);
      return TRUE;
    }

  g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED,
               _ ("Serving a test needs the library libmicrohttpd. Install it. (%s)"),
               g_module_error ());

  return FALSE;
}

void
tailor_microhttpd_take_turn (const TailorMicrohttpd *self, struct MHD_Daemon *daemon, int wakeup)
{
  struct pollfd sources[] = {
    { wakeup, POLLIN },
    { self->get_daemon_info (daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd, POLLIN },
  };
  MHD_UNSIGNED_LONG_LONG timeout;
  const gboolean has_timeout = self->get_timeout (daemon, &timeout) == MHD_YES;

  poll (sources, G_N_ELEMENTS (sources), has_timeout ? (int) MIN (timeout, G_MAXINT) : -1);
  if (sources[0].revents & POLLIN)
    eventfd_read (wakeup, &(eventfd_t){ 0 });
  self->run (daemon);
}
