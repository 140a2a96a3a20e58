#include "io/sitting/tailor-sitting-import.h"

#include <glib/gi18n.h>

#include "io/recognise/tailor-items.h"
#include "io/sitting/tailor-sitting-file.h"

TailorDataset *
tailor_sitting_import (const char *path,
                       const char *name,
                       TailorDatasetKind kinds,
                       TailorReading *reading,
                       GError **error)
{
  g_autoptr (TailorSittingRecord) record = NULL;
  g_autoptr (TailorAnswers) answers = NULL;
  g_autofree guint32 *kept = NULL;
  TailorDataset *dataset;
  gsize n_kept;

  if (!(kinds & TAILOR_DATASET_RESPONSES))
    {
      tailor_input_error (error, _ ("It is a sitting, which holds answers. For a bank, save the "
                                    "learned one from its results."));
      return NULL;
    }
  if ((record = tailor_sitting_file_load (path, NULL, error)) == NULL)
    return NULL;

  answers = tailor_sitting_record_score (record);
  if (tailor_answers_count (answers) == 0)
    {
      tailor_input_error (error, _ ("Nobody has answered yet."));
      return NULL;
    }

  kept = g_new (guint32, answers->n_items);
  if ((n_kept = tailor_items_exclude (answers->item_labels, kept, reading, error)) == 0)
    return NULL;

  dataset = tailor_dataset_new (TAILOR_DATASET_RESPONSES, name);
  dataset->answers = tailor_answers_select (answers, NULL, 0, kept, n_kept);
  reading->preview->layout = TAILOR_LAYOUT_WIDE;
  tailor_reading_note (reading, _ ("These are the answers of a live test so far. Each person has "
                                   "only the questions that were put to them, and withdrawn "
                                   "questions are left out."));

  return dataset;
}
