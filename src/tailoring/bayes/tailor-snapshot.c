#include "tailoring/bayes/tailor-snapshot.h"

#include <string.h>

/* What stands before each copy. */
typedef struct
{
  gpointer memory;
  gsize size;
} Header;

void
tailor_snapshot_add (GByteArray *snapshot, gpointer memory, gsize size)
{
  const Header header = { memory, size };

  g_byte_array_append (snapshot, (const guint8 *) &header, sizeof header);
  g_byte_array_append (snapshot, memory, size);
}

void
tailor_snapshot_restore (GByteArray *snapshot)
{
  Header header;

  for (gsize place = 0; place < snapshot->len; place += sizeof header + header.size)
    {
      memcpy (&header, snapshot->data + place, sizeof header);
      memcpy (header.memory, snapshot->data + place + sizeof header, header.size);
    }
  g_byte_array_set_size (snapshot, 0);
}
