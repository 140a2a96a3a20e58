/* Tells LeakSanitizer of two leaks that are not ours. The libraries keep no frame pointers, so a
 * suppression by name would never match. Without the sanitizer nothing here is called. */

#include <glib-object.h>

#define QUARK_TABLE_SIZE (2048 * sizeof (gpointer))

void __sanitizer_malloc_hook (const volatile void *block, size_t size);
int __lsan_is_turned_off (void);

/* GLib allocates its table of quarks before main(), and abandons it on outgrowing it. */
void
__sanitizer_malloc_hook (const volatile void *block, size_t size)
{
  static const volatile void *volatile quark_table;

  if (size == QUARK_TABLE_SIZE && quark_table == NULL)
    quark_table = block;
}

/* GTK 4.8's file chooser leaks in many places, so a program that opened one is not checked. */
int
__lsan_is_turned_off (void)
{
  return g_type_from_name ("GtkFileChooserWidget") != 0;
}
