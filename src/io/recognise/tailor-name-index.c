#include "io/recognise/tailor-name-index.h"

#include "core/tailor-names.h"
#include "io/tailor-csv-writer.h"

/* Both map a name to its place plus one. */
struct _TailorNameIndex
{
  GHashTable *exact;
  GHashTable *loose; /* NULL where several names are rewritten alike. */
};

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
  loose = tailor_name_simplify (name);
  g_hash_table_insert (self->exact, (char *) name, GSIZE_TO_POINTER (place + 1));
  g_hash_table_insert (self->loose, loose,
                       *loose == '\0' || g_hash_table_contains (self->loose, loose)
                           ? NULL
                           : GSIZE_TO_POINTER (place + 1));
}

gssize
tailor_name_index_find (const TailorNameIndex *self, const char *name)
{
  gconstpointer number = g_hash_table_lookup (self->exact, tailor_csv_unguard (name));
  g_autofree char *loose = number == NULL ? tailor_name_simplify (tailor_csv_unguard (name)) : NULL;

  return (gssize) GPOINTER_TO_SIZE (loose != NULL ? g_hash_table_lookup (self->loose, loose)
                                                  : number)
         - 1;
}
