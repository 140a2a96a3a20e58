/* A run's examinees and a study's outcomes, which were tuples. */

#include "project/format-1/tailor-format-1.h"

static GVariant *
convert_cohort (GVariant *cohort)
{
  g_autoptr (GVariant) answers = NULL;
  g_autoptr (GVariant) bank = NULL;
  g_autoptr (GVariant) abilities = NULL;
  GVariantDict members;
  guint32 model;

  g_variant_get (cohort, "(vmv@ayu)", &answers, &bank, &abilities, &model);
  g_variant_dict_init (&members, NULL);
  g_variant_dict_insert_value (&members, "answers", answers);
  if (bank != NULL)
    {
      g_variant_dict_insert_value (&members, "true-items", bank);
      g_variant_dict_insert_value (&members, "abilities", abilities);
      g_variant_dict_insert (&members, "model", "u", model);
    }

  return g_variant_dict_end (&members);
}

/* Returns a floating "as". Format 1 had a bit for each measure that a row holds. */
static GVariant *
name_measures (guint32 bits)
{
  static const char *const names[] = {
    "responses_per_person", "share_asked",   "tau_b",       "person_validity",
    "held_out_validity",    "item_validity", "bias",        "rmse",
    "implied_right",        "entropy_bound", "cpu_seconds",
  };
  GVariantBuilder builder;

  g_variant_builder_init (&builder, G_VARIANT_TYPE_STRING_ARRAY);
  for (gsize bit = 0; bit < G_N_ELEMENTS (names); bit++)
    if (bits & (1U << bit))
      g_variant_builder_add (&builder, "s", names[bit]);

  return g_variant_builder_end (&builder);
}

static GVariant *
convert_study (GVariant *study)
{
  static const char *const keys[] = { "settings", "data", "measures", "rows", "failures", "fill" };
  GVariantDict members;

  g_variant_dict_init (&members, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    {
      g_autoptr (GVariant) member = g_variant_get_child_value (study, i);

      g_variant_dict_insert_value (&members, keys[i],
                                   g_str_equal (keys[i], "measures")
                                       ? name_measures (g_variant_get_uint32 (member))
                                       : member);
    }

  return g_variant_dict_end (&members);
}

const TailorFormat1Part tailor_format_1_cohort = { "(vmvayu)", convert_cohort };
const TailorFormat1Part tailor_format_1_study = { "(a{ss}(ttt)uada{us}at)", convert_study };
