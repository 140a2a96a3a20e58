#include "core/tailor-memory.h"

#include <sys/resource.h>

#define UNLIMITED G_MAXUINT64

/* Returns the number that follows @key in a file of the kernel's, or @otherwise. */
static guint64
read_number (const char *path, const char *key, guint64 otherwise)
{
  g_autofree char *text = NULL;
  const char *start;
  guint64 number;
  char *end;

  if (!g_file_get_contents (path, &text, NULL, NULL) || (start = strstr (text, key)) == NULL)
    return otherwise;

  start += strlen (key);
  number = g_ascii_strtoull (start, &end, 10);

  return end != start ? number : otherwise;
}

/* What is left of @limit after what this process has, by the @key of its status. */
static guint64
subtract_own (guint64 limit, const char *key)
{
  if (limit == UNLIMITED)
    return UNLIMITED;

  return limit - MIN (limit, 1024 * read_number ("/proc/self/status", key, 0));
}

static guint64
get_resource_limit (int resource)
{
  struct rlimit limit;

  return getrlimit (resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY ? limit.rlim_cur
                                                                              : UNLIMITED;
}

/* The least limit in the files called @name, from the control group @group up to the @root. */
static guint64
read_group_limit (const char *root, const char *group, const char *name)
{
  g_autofree char *path = g_build_filename (root, group, name, NULL);
  g_autofree char *parent = g_path_get_dirname (group);
  const guint64 own = read_number (path, "", UNLIMITED);
  const guint64 above =
      g_str_equal (parent, group) ? UNLIMITED : read_group_limit (root, parent, name);

  return MIN (own, above);
}

/* Each line of /proc/self/cgroup is "id:controllers:group". Version 2 names no controller. */
static guint64
get_group_limit (void)
{
  g_autofree char *text = NULL;
  g_auto (GStrv) lines = NULL;
  guint64 least = UNLIMITED;

  if (!g_file_get_contents ("/proc/self/cgroup", &text, NULL, NULL))
    return UNLIMITED;

  lines = g_strsplit (text, "\n", -1);
  for (gsize i = 0; lines[i] != NULL; i++)
    {
      g_auto (GStrv) fields = g_strsplit (lines[i], ":", 3);
      guint64 limit = UNLIMITED;

      if (g_strv_length (fields) < 3)
        continue;
      if (g_str_equal (fields[1], ""))
        limit = read_group_limit ("/sys/fs/cgroup", fields[2], "memory.max");
      else if (g_str_equal (fields[1], "memory"))
        limit = read_group_limit ("/sys/fs/cgroup/memory", fields[2], "memory.limit_in_bytes");
      least = MIN (least, limit);
    }

  return least;
}

guint64
tailor_memory_get_address_limit (void)
{
  return get_resource_limit (RLIMIT_AS);
}

guint64
tailor_memory_get_available (void)
{
  const guint64 bounds[] = {
    subtract_own (tailor_memory_get_address_limit (), "VmSize:"),
    subtract_own (get_resource_limit (RLIMIT_DATA), "VmData:"),
    subtract_own (get_group_limit (), "VmRSS:"),
    1024 * read_number ("/proc/meminfo", "MemAvailable:", UNLIMITED / 1024),
  };
  guint64 least = UNLIMITED;

  for (gsize i = 0; i < G_N_ELEMENTS (bounds); i++)
    least = MIN (least, bounds[i]);

  return least;
}
