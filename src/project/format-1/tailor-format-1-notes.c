/* Datasets and results, whose notes were bare sentences with options in brackets. A result was a
 * tuple. */

#include "core/tailor-note.h"
#include "project/format-1/tailor-format-1.h"

/* Returns a floating variant. “Choose a sheet (--sheet).” becomes “Choose a sheet.”, with an offer
 * of the setting "sheet". */
static GVariant *
convert_notes (GVariant *sentences)
{
  g_autoptr (GRegex) brackets = g_regex_new (" \\(--([a-z0-9-]+)[^)]*\\)", 0, 0, NULL);
  g_autoptr (GPtrArray) notes = tailor_notes_new ();
  const char *sentence;
  GVariantIter iter;

  g_variant_iter_init (&iter, sentences);
  while (g_variant_iter_next (&iter, "&s", &sentence))
    {
      g_autofree char *text = g_regex_replace_literal (brackets, sentence, -1, 0, "", 0, NULL);
      TailorNote *note = tailor_notes_add (notes, TAILOR_NOTE_INFO, "%s", text);
      g_autoptr (GMatchInfo) match = NULL;

      for (g_regex_match (brackets, sentence, 0, &match); g_match_info_matches (match);
           g_match_info_next (match, NULL))
        {
          g_autofree char *setting = g_match_info_fetch (match, 1);

          tailor_offers_add (note->offers, setting, NULL);
        }
    }

  return tailor_notes_to_variant (notes);
}

/* In a dataset and in a result, the notes are the only list of strings. */
static GVariant *
convert_holder (GVariant *tuple)
{
  GVariantBuilder builder;

  g_variant_builder_init (&builder, G_VARIANT_TYPE_TUPLE);
  for (gsize i = 0; i < g_variant_n_children (tuple); i++)
    {
      g_autoptr (GVariant) member = g_variant_get_child_value (tuple, i);
      const gboolean is_notes = g_variant_is_of_type (member, G_VARIANT_TYPE_STRING_ARRAY);

      g_variant_builder_add_value (&builder, is_notes ? convert_notes (member) : member);
    }

  return g_variant_builder_end (&builder);
}

/* Returns: (transfer full) (nullable): @value without the "m" and the "v" around it. */
static GVariant *
unwrap (GVariant *value)
{
  g_autoptr (GVariant) inner = g_variant_is_of_type (value, G_VARIANT_TYPE_MAYBE)
                                   ? g_variant_get_maybe (value)
                                   : g_variant_ref (value);

  if (inner != NULL && g_variant_is_of_type (inner, G_VARIANT_TYPE_VARIANT))
    return g_variant_get_variant (inner);

  return g_steal_pointer (&inner);
}

static GVariant *
convert_result (GVariant *old)
{
  static const char *const keys[] = { "job",      "settings", "command", "subject",
                                      "sentence", "notes",    "values",  "headlines",
                                      "tables",   "figures",  "detail",  "partial" };
  g_autoptr (GVariant) tuple = g_variant_ref_sink (convert_holder (old));
  GVariantDict members;

  g_variant_dict_init (&members, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    {
      g_autoptr (GVariant) child = g_variant_get_child_value (tuple, i);
      g_autoptr (GVariant) member = unwrap (child);

      if (member != NULL)
        g_variant_dict_insert_value (&members, keys[i], member);
    }

  return g_variant_dict_end (&members);
}

const TailorFormat1Part tailor_format_1_dataset = { "(usmaya{ss}asv)", convert_holder };
const TailorFormat1Part tailor_format_1_result = { "(sa{ss}msmsmsasvuavavmvb)", convert_result };
