#include "window-files.h"

#include <math.h>

#include "tailor-app-testing.h"

static char *
write_text (const char *name, const GString *text)
{
  char *path = tailor_test_scratch_path (name);

  g_assert_true (g_file_set_contents (path, text->str, (gssize) text->len, NULL));

  return path;
}

char *
write_with_groups (const char *path)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autofree char *original = NULL;
  const char *line;

  g_assert_true (g_file_get_contents (path, &original, NULL, NULL));
  line = original;
  for (gsize row = 0; *line != '\0'; row++)
    {
      const gsize length = strcspn (line, "\r\n");

      g_string_append_len (text, line, (gssize) length);
      g_string_append (text, row == 0 ? ",school\n" : row % 2 == 0 ? ",north\n" : ",south\n");
      line += length + strspn (line + length, "\r\n");
    }

  return write_text ("groups.csv", text);
}

char *
write_simulated (const char *assignments)
{
  g_autofree char *path = tailor_test_write_responses ("simulated.csv", assignments);

  return write_with_groups (path);
}

/* Answers follow the Rasch model. A person's items lie a fixed stride apart, so that none repeats.
 */
char *
write_sparse (guint n_persons, guint n_items, guint length)
{
  g_autoptr (GString) text = g_string_new ("person,item,response\n");
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (guint person = 0; person < n_persons; person++)
    {
      const double ability = g_rand_double_range (random, -2, 2);
      const guint first = g_rand_int_range (random, 0, (gint32) n_items);
      const guint stride = g_rand_int_range (random, 1, (gint32) (n_items / length) + 1);

      for (guint k = 0; k < length; k++)
        {
          const guint item = (first + k * stride) % n_items;

          g_string_append_printf (text, "P%u,I%u,%d\n", person + 1, item + 1,
                                  g_rand_double (random)
                                      < 1 / (1 + exp (1.5 * sin (item) - ability)));
        }
    }

  return write_text ("sparse.csv", text);
}
