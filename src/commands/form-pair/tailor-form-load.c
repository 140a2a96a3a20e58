#include "commands/form-pair/tailor-form-pair-request.h"

#include <glib/gi18n.h>

#include "irt/tailor-axes.h"

static gboolean
load_table (TailorForm *form,
            const TailorDataset *source,
            const TailorSettings *settings,
            const char *length_setting,
            GPtrArray *notes,
            GError **error)
{
  const gsize given = tailor_settings_get_integer (settings, length_setting);
  const gsize n_items = given > 0 ? given : source->top_score;

  if (n_items > TAILOR_MAX_ITEMS)
    {
      g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_INPUT,
                   _ ("The scores in “%s” look scaled. Use a table of number-right scores."),
                   source->name);
      return FALSE;
    }

  form->table = tailor_scores_new (n_items);
  for (gsize x = 0; x <= source->top_score; x++)
    if (x <= n_items)
      form->table->counts[x] = source->score_counts[x];
    else if (source->score_counts[x] > 0)
      {
        g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
                     _ ("“%s” has a score of %zu, which is more than the number of items that was "
                        "given. Give the test’s full number of items."),
                     source->name, x);
        tailor_error_offer (error, length_setting, NULL);
        return FALSE;
      }

  if (given == 0)
    {
      TailorNote *note = tailor_notes_add (
          notes, TAILOR_NOTE_INFO,
          _ ("The number of items in “%s” is taken to be %zu, the highest score listed. If it is "
             "more, give it."),
          source->name, n_items);

      tailor_offers_add (note->offers, length_setting, NULL);
    }

  return TRUE;
}

gboolean
tailor_form_load (TailorForm *form,
                  const TailorDataset *source,
                  const TailorSettings *settings,
                  const char *length_setting,
                  GPtrArray *notes,
                  GError **error)
{
  form->name = g_strdup (source->name);
  if (source->kind == TAILOR_DATASET_SCORES)
    return load_table (form, source, settings, length_setting, notes, error);

  if (source->kind == TAILOR_DATASET_RESPONSES)
    form->answers = tailor_answers_ref (source->answers);
  else
    form->bank = tailor_bank_reduce (source->bank, 1);

  return TRUE;
}
