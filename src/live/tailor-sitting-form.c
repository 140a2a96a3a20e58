#include "live/tailor-sitting-form.h"

#include <glib/gi18n.h>

#include "core/tailor-error.h"
#include "core/tailor-names.h"
#include "tailoring/tailor-method.h"

/* A form comes from another file, whose items may stand in another order. So it has only names, and
 * neither the numbers nor the ranges of other lists of items. */
static GArray *
find_places (const TailorQuestions *questions, const char *form, GError **error)
{
  g_autoptr (TailorLabels) labels = tailor_questions_dup_names (questions);
  g_autoptr (GHashTable) index = tailor_labels_index (labels);
  g_autoptr (GPtrArray) unknown = g_ptr_array_new ();
  g_autoptr (GArray) places = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_auto (GStrv) names = g_strsplit_set (form, ",\n", -1);
  g_autofree gboolean *is_named = g_new0 (gboolean, questions->n_questions);
  g_autofree char *quoted = NULL;

  for (gsize k = 0; names[k] != NULL; k++)
    {
      const gsize number = GPOINTER_TO_SIZE (g_hash_table_lookup (index, g_strstrip (names[k])));

      if (number > 0)
        is_named[number - 1] = TRUE;
      else if (*names[k] != '\0')
        g_ptr_array_add (unknown, names[k]);
    }
  for (guint32 j = 0; j < questions->n_questions; j++)
    if (is_named[j])
      g_array_append_val (places, j);
  if (unknown->len == 0 && places->len > 0)
    return g_steal_pointer (&places);

  quoted = tailor_names_quote (unknown);
  g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
               unknown->len == 0
                   ? _ ("The form names no question.")
                   : ngettext ("The form has the item %s, and no question has that name.",
                               "The form has the items %s, and no questions have those names.",
                               unknown->len),
               quoted);
  tailor_error_offer (error, "form", NULL);

  return NULL;
}

TailorQuestions *
tailor_sitting_form_take (const TailorQuestions *questions,
                          TailorSettings *settings,
                          GError **error)
{
  const char *form = tailor_settings_get_text (settings, "form");
  g_autoptr (GArray) places = NULL;

  if (form == NULL)
    return tailor_questions_ref (questions);
  if ((places = find_places (questions, form, error)) == NULL)
    return NULL;

  if (!tailor_settings_is_given (settings, "method"))
    tailor_settings_put (settings, "method",
                         tailor_method_find_by_traits (TAILOR_METHOD_IS_BASELINE)->name);
  if (tailor_method_get_traits (settings) & TAILOR_METHOD_IS_BASELINE
      && !tailor_settings_is_given (settings, "length"))
    tailor_settings_put_number (settings, "length", places->len);

  return tailor_questions_select (questions, (const guint32 *) places->data, places->len);
}
