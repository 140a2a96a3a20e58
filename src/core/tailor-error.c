#include "core/tailor-error.h"

GQuark
tailor_error_quark (void)
{
  return g_quark_from_static_string ("tailor-error-quark");
}
