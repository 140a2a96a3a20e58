#include "core/tailor-setting-value.h"

#include <glib/gi18n.h>
#include <math.h>

#include "core/tailor-names.h"

const TailorChoice *
tailor_setting_find_choice (const TailorSettingSpec *spec, const char *text)
{
  const gsize length = strcspn (text, ",");

  for (int i = 0; spec->choices[i].name != NULL; i++)
    if (strlen (spec->choices[i].name) == length
        && g_ascii_strncasecmp (spec->choices[i].name, text, length) == 0)
      return &spec->choices[i];

  return NULL;
}

char *
tailor_setting_list_choices (const TailorSettingSpec *spec)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();

  for (const TailorChoice *choice = spec->choices; choice->name != NULL; choice++)
    g_ptr_array_add (names, (char *) choice->name);

  return tailor_names_join (names);
}

static gboolean
append_choice (GString *value, const TailorSettingSpec *spec, const char *text, GError **error)
{
  const TailorChoice *choice =
      strchr (text, ',') == NULL ? tailor_setting_find_choice (spec, text) : NULL;
  g_autofree char *names = NULL;

  if (choice != NULL)
    {
      g_string_append (value, choice->name);
      return TRUE;
    }

  names = tailor_setting_list_choices (spec);
  g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE, _ ("%s must be one of %s, not “%s”."),
               _ (spec->label), names, text);

  return FALSE;
}

static gboolean
append_number (GString *value, const TailorSettingSpec *spec, const char *text, GError **error)
{
  const gboolean whole = spec->kind == TAILOR_SETTING_INTEGER;
  char low[G_ASCII_DTOSTR_BUF_SIZE], high[G_ASCII_DTOSTR_BUF_SIZE];
  char *end;
  const double number = g_ascii_strtod (text, &end);

  if (end != text && *end == '\0' && number >= spec->minimum && number <= spec->maximum
      && (!whole || number == floor (number)))
    {
      g_string_append (value, g_ascii_formatd (low, sizeof low, whole ? "%.0f" : "%.15g", number));
      return TRUE;
    }

  /* A command means the same in every locale, and its commas part the values of a list. */
  if (!whole && *end == ',')
    {
      g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
                   _ ("%s must be one number, with a decimal point, not “%s”."), _ (spec->label),
                   text);
      return FALSE;
    }

  g_ascii_formatd (low, sizeof low, "%.16g", spec->minimum);
  g_ascii_formatd (high, sizeof high, "%.16g", spec->maximum);
  g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
               whole ? _ ("%s must be a whole number from %s to %s, not “%s”.")
                     : _ ("%s must be a number from %s to %s, not “%s”."),
               _ (spec->label), low, high, text);

  return FALSE;
}

/* Checks one value and appends it in its standard spelling. */
static gboolean
append_value (GString *value, const TailorSettingSpec *spec, const char *text, GError **error)
{
  static const TailorChoice truth[] = { { "true" }, { "false" }, { NULL } };

  switch (spec->kind)
    {
    case TAILOR_SETTING_FLAG:
      return append_choice (
          value, &(TailorSettingSpec){ .name = spec->name, .label = spec->label, .choices = truth },
          text, error);
    case TAILOR_SETTING_CHOICE:
      return append_choice (value, spec, text, error);
    case TAILOR_SETTING_INTEGER:
    case TAILOR_SETTING_REAL:
      return append_number (value, spec, text, error);
    default:
      g_string_append (value, text);
      return TRUE;
    }
}

static gboolean
append_list (GString *value, const TailorSettingSpec *spec, const char *text, GError **error)
{
  g_auto (GStrv) parts = g_strsplit (text, ",", -1);

  if (parts[0] == NULL)
    return append_value (value, spec, text, error);

  for (gsize i = 0; parts[i] != NULL; i++)
    {
      if (i > 0)
        g_string_append_c (value, ',');
      if (!append_value (value, spec, g_strstrip (parts[i]), error))
        return FALSE;
    }

  return TRUE;
}

gboolean
tailor_setting_append_checked (GString *value,
                               const TailorSettingSpec *spec,
                               gboolean is_list,
                               const char *text,
                               GError **error)
{
  return is_list ? append_list (value, spec, text, error) : append_value (value, spec, text, error);
}
