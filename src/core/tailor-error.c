#include "core/tailor-error.h"

GQuark
tailor_error_quark (void)
{
  return g_quark_from_static_string ("tailor-error-quark");
}

char *
tailor_message_drop_options (const char *message)
{
  g_auto (GStrv) parts = g_regex_split_simple (" \\(--[^)]*\\)", message, 0, 0);

  return g_strjoinv (NULL, parts);
}
