#include "io/recognise/tailor-name-index.h"

#include "io/tailor-csv-writer.h"

/* Both map a name to its place plus one. */
struct _TailorNameIndex
{
  GHashTable *exact;
  GHashTable *loose; /* NULL where several names are rewritten alike. */
};

/* Returns: (transfer full): @name in lower case, with a dot for each mark, and no X before a digit.
 */
static char *
loosen (const char *name)
{
  char *loose = g_ascii_strdown (name[0] == 'X' && g_ascii_isdigit (name[1]) ? name + 1 : name, -1);

  for (char *at = loose; *at != '\0'; at++)
    if (g_ascii_ispunct (*at) || *at == ' ')
      *at = '.';

  return loose;
}

TailorNameIndex *
tailor_name_index_new (void)
{
  TailorNameIndex *self = g_new (TailorNameIndex, 1);

  self->exact = g_hash_table_new (g_str_hash, g_str_equal);
  self->loose = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  return self;
}

void
tailor_name_index_free (TailorNameIndex *self)
{
  g_hash_table_unref (self->exact);
  g_hash_table_unref (self->loose);
  g_free (self);
}

void
tailor_name_index_add (TailorNameIndex *self, const char *name, gsize place)
{
  char *loose;

  if (*name == '\0')
    return;

  name = tailor_csv_unguard (name);
  loose = loosen (name);
  g_hash_table_insert (self->exact, (char *) name, GSIZE_TO_POINTER (place + 1));
  g_hash_table_insert (self->loose, loose,
                       g_hash_table_contains (self->loose, loose) ? NULL
                                                                  : GSIZE_TO_POINTER (place + 1));
}

gssize
tailor_name_index_find (const TailorNameIndex *self, const char *name)
{
  gconstpointer number = g_hash_table_lookup (self->exact, tailor_csv_unguard (name));
  g_autofree char *loose = number == NULL ? loosen (tailor_csv_unguard (name)) : NULL;

  return (gssize) GPOINTER_TO_SIZE (loose != NULL ? g_hash_table_lookup (self->loose, loose)
                                                  : number)
         - 1;
}
