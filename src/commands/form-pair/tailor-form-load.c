#include "commands/form-pair/tailor-form-pair-request.h"

#include <glib/gi18n.h>

#include "io/import/tailor-bank-agreement.h"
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

  if (n_items > TAILOR_MAX_FORM_ITEMS)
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

static gboolean
check_size (const TailorDataset *source, GError **error)
{
  const TailorAnswers *answers = source->answers;
  const gsize n_items = answers != NULL ? answers->n_items : source->bank->n_items;
  const gsize n_persons = answers != NULL ? answers->n_persons : 0;

  if (n_items <= TAILOR_MAX_FORM_ITEMS && n_persons * n_items <= TAILOR_MAX_CELLS)
    return TRUE;

  g_set_error (
      error, TAILOR_ERROR, TAILOR_ERROR_LIMIT,
      _ ("“%s” is too large to be compared as a form, with %zu items. A form has at most %d "
         "items, and its persons times its items are at most %d million. Choose the "
         "form’s own items."),
      source->name, n_items, TAILOR_MAX_FORM_ITEMS, TAILOR_MAX_CELLS / 1000000);

  return FALSE;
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

  if (!check_size (source, error))
    return FALSE;

  if (source->kind != TAILOR_DATASET_RESPONSES)
    {
      form->bank = tailor_bank_reduce (source->bank, 1);
      return TRUE;
    }

  form->answers = tailor_answers_convert (source->answers, TAILOR_STORAGE_DENSE);
  form->lowest_rating = tailor_dataset_get_lowest_rating (source);

  return TRUE;
}
