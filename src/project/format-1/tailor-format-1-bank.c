/* A bank, which was a tuple of the items' parameters and their labels. */

#include "project/format-1/tailor-format-1.h"

static GVariant *
convert_bank (GVariant *bank)
{
  g_autoptr (GVariant) parameters = NULL;
  g_autoptr (GVariant) labels = NULL;
  GVariantDict members;

  g_variant_get (bank, "(@a(dddd)m@ay)", &parameters, &labels);
  g_variant_dict_init (&members, NULL);
  g_variant_dict_insert_value (&members, "parameters", parameters);
  if (labels != NULL)
    g_variant_dict_insert_value (&members, "labels", labels);

  return g_variant_dict_end (&members);
}

const TailorFormat1Part tailor_format_1_bank = { "(a(dddd)may)", convert_bank };
