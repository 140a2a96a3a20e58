/* Answers, which were a tuple of the sizes, the bits and the labels. */

#include "project/format-1/tailor-format-1.h"

static GVariant *
convert_answers (GVariant *answers)
{
  g_autoptr (GVariant) right = NULL;
  g_autoptr (GVariant) wrong = NULL;
  g_autoptr (GVariant) person_labels = NULL;
  g_autoptr (GVariant) item_labels = NULL;
  guint32 n_persons, n_items;
  GVariantDict members;

  g_variant_get (answers, "(uu@ay@aym@aym@ay)", &n_persons, &n_items, &right, &wrong,
                 &person_labels, &item_labels);
  g_variant_dict_init (&members, NULL);
  g_variant_dict_insert (&members, "persons", "u", n_persons);
  g_variant_dict_insert (&members, "items", "u", n_items);
  g_variant_dict_insert_value (&members, "right", right);
  g_variant_dict_insert_value (&members, "wrong", wrong);
  if (person_labels != NULL)
    g_variant_dict_insert_value (&members, "person-labels", person_labels);
  if (item_labels != NULL)
    g_variant_dict_insert_value (&members, "item-labels", item_labels);

  return g_variant_dict_end (&members);
}

const TailorFormat1Part tailor_format_1_answers = { "(uuayaymaymay)", convert_answers };
