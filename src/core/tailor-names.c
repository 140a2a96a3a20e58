#include "core/tailor-names.h"

#include <glib/gi18n.h>

#define MAX_QUOTED_CHARACTERS 40
#define MAX_LISTED 20

char *
tailor_name_abridge (const char *name, gsize n_characters)
{
  /* A character has at most four bytes, so the rest of a huge cell need not be looked at. */
  g_autofree char *valid = g_utf8_make_valid (name, strnlen (name, 4 * (n_characters + 1)));

  for (char *at = valid; *at != '\0'; at++)
    if (g_ascii_iscntrl (*at))
      *at = ' ';
  if ((gsize) g_utf8_strlen (valid, -1) <= n_characters)
    return g_steal_pointer (&valid);

  *g_utf8_offset_to_pointer (valid, n_characters - 1) = '\0';

  return g_strconcat (valid, "…", NULL);
}

char *
tailor_name_quote (const char *name)
{
  g_autofree char *abridged = tailor_name_abridge (name, MAX_QUOTED_CHARACTERS);

  /* Translators: quotation marks around a name or a value from the user's file. */
  return g_strdup_printf (_ ("“%s”"), abridged);
}

static char *
list_names (const GPtrArray *names, char *(*show) (const char *name))
{
  const guint n_listed = MIN (names->len, MAX_LISTED);
  const guint n_more = names->len - n_listed;
  g_autoptr (GString) list = g_string_new (NULL);

  for (guint i = 0; i < n_listed; i++)
    {
      g_autofree char *shown = show (names->pdata[i]);

      g_string_append_printf (list, "%s%s", i > 0 ? ", " : "", shown);
    }
  if (n_more == 0)
    return g_strdup (list->str);

  /* Translators: the first names of a long list, and the number of the others. */
  return g_strdup_printf (ngettext ("%s and %u more", "%s and %u more", n_more), list->str, n_more);
}

char *
tailor_names_quote (const GPtrArray *names)
{
  return list_names (names, tailor_name_quote);
}

char *
tailor_names_join (const GPtrArray *names)
{
  return list_names (names, g_strdup);
}

char *
tailor_name_simplify (const char *name)
{
  g_autofree char *valid = g_utf8_make_valid (name, -1);
  g_autofree char *folded = g_utf8_casefold (valid, -1);
  GString *simple = g_string_new (NULL);
  gboolean after_mark = FALSE;

  for (const char *at = folded; *at != '\0'; at = g_utf8_next_char (at))
    {
      const gunichar character = g_utf8_get_char (at);
      const gboolean is_kept = g_unichar_isalnum (character);

      if (after_mark && g_ascii_isdigit (*at) && simple->len > 0
          && g_ascii_isdigit (simple->str[simple->len - 1]))
        g_string_append_c (simple, '.');
      if (is_kept)
        g_string_append_unichar (simple, character);
      after_mark = !is_kept;
    }
  if (simple->str[0] == 'x' && g_ascii_isdigit (simple->str[1]))
    g_string_erase (simple, 0, 1);

  return g_string_free (simple, FALSE);
}
