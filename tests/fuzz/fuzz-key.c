/* Any bytes as the key file for a fixed table of raw choices. */

#include <sys/mman.h>
#include <unistd.h>

#include "tailor-fuzz.h"

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  static const char *const tables[] = { "id,Q1,Q2,Q3\nP1,A,B,\nP2,C,1,D\n", "A,B,C\nB,B,A\n",
                                        "id,item,resp\nP1,Q1,A\nP1,Q2,2\n" };
  const char *table = tables[size % G_N_ELEMENTS (tables)];
  const int fd = memfd_create ("key", 0);
  g_autofree char *path = g_strdup_printf ("/proc/self/fd/%d", fd);
  g_autoptr (TailorSettings) settings = tailor_settings_new ();
  g_autoptr (GBytes) bytes = g_bytes_new_static (table, strlen (table));

  tailor_settings_add_group (settings, &tailor_import_settings);
  tailor_settings_put (settings, "key", path);
  if (write (fd, data, size) == (gssize) size)
    tailor_fuzz_read (bytes, settings);
  close (fd);

  return 0;
}
