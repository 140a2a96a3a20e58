#include "core/tailor-setting-text.h"

#include <glib/gi18n.h>
#include <langinfo.h>

static gboolean
locale_has_decimal_comma (void)
{
  return g_str_equal (nl_langinfo (RADIXCHAR), ",");
}

/* In a list, "0,5" is one number where something else parts the values, or the locale says so. */
static gboolean
commas_are_decimal (const char *typed, gboolean is_list)
{
  if (!is_list)
    return TRUE;

  return strchr (typed, '.') == NULL
         && (locale_has_decimal_comma () || strpbrk (typed, "; ") != NULL);
}

static void
replace_decimal_commas (char *text)
{
  for (char *comma = strchr (text, ','); comma != NULL; comma = strchr (comma + 1, ','))
    if (g_ascii_isdigit (comma[1]))
      *comma = '.';
}

static char *
join_with_commas (const char *text)
{
  g_auto (GStrv) parts = g_strsplit_set (text, ",; ", -1);
  GString *list = g_string_new (NULL);

  for (gsize i = 0; parts[i] != NULL; i++)
    if (parts[i][0] != '\0')
      g_string_append_printf (list, list->len > 0 ? ",%s" : "%s", parts[i]);

  return g_string_free (list, FALSE);
}

gboolean
tailor_setting_parse (TailorSettings *settings, const char *name, const char *typed, GError **error)
{
  const TailorSettingKind kind = tailor_settings_find (settings, name)->kind;
  const gboolean is_list = tailor_settings_is_list (settings, name);
  g_autofree char *text = g_strstrip (g_strdup (typed));
  g_autofree char *list = NULL;

  if (text[0] == '\0')
    return tailor_settings_set (settings, name, NULL, error);

  /* "1.000" is a thousand to many people, and would pass as 1. */
  if (kind == TAILOR_SETTING_INTEGER && strchr (text, '.') != NULL)
    {
      g_set_error_literal (error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
                           _ ("Write a whole number, without a point."));
      return FALSE;
    }

  if (kind == TAILOR_SETTING_REAL && commas_are_decimal (text, is_list))
    replace_decimal_commas (text);
  if (is_list && kind != TAILOR_SETTING_TEXT)
    list = join_with_commas (text);

  return tailor_settings_set (settings, name, list != NULL ? list : text, error);
}

char *
tailor_setting_format (const TailorSettings *settings, const char *name, const char *text)
{
  const gboolean decimal_comma = tailor_settings_find (settings, name)->kind == TAILOR_SETTING_REAL
                                 && locale_has_decimal_comma ();
  GString *shown = g_string_new (text);

  if (tailor_settings_is_list (settings, name))
    g_string_replace (shown, ",", decimal_comma ? "; " : ", ", 0);
  if (decimal_comma)
    g_string_replace (shown, ".", ",", 0);

  return g_string_free (shown, FALSE);
}
