#include <csv.h>

#include "io/tailor-dataset.h"
#include "io/tailor-grid.h"

static void
cell_cb (void *text, size_t length, void *grid)
{
  tailor_grid_add (grid, text, length);
}

static void
row_cb (int terminator, void *grid)
{
  tailor_grid_end_row (grid);
}

TailorDataset *
tailor_dataset_load (GFile *file,
                     TailorDatasetKind kinds,
                     const TailorSettings *settings,
                     TailorContext *context,
                     GError **error)
{
  g_autoptr (GBytes) bytes = g_file_load_bytes (file, NULL, NULL, error);
  g_autoptr (TailorGrid) grid = tailor_grid_new ();
  g_autofree char *name = g_file_get_basename (file);
  TailorDataset *self;
  TailorAnswers *answers;
  struct csv_parser parser;

  if (bytes == NULL)
    return NULL;
  csv_init (&parser, 0);
  csv_parse (&parser, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), cell_cb, row_cb,
             grid);
  csv_fini (&parser, cell_cb, row_cb, grid);
  csv_free (&parser);
  if (grid->n_rows < 2 || grid->n_columns < 2)
    {
      g_set_error_literal (error, TAILOR_ERROR, TAILOR_ERROR_INPUT, "The file holds no responses.");
      return NULL;
    }

  self = tailor_dataset_new (TAILOR_DATASET_RESPONSES, name);
  self->path = g_file_get_path (file);
  self->answers = answers = tailor_answers_new (grid->n_rows - 1, grid->n_columns - 1);
  answers->person_labels = tailor_labels_new ();
  answers->item_labels = tailor_labels_new ();
  for (gsize j = 0; j < answers->n_items; j++)
    tailor_labels_append (answers->item_labels, tailor_grid_get_text (grid, 0, j + 1), -1);
  for (gsize i = 0; i < answers->n_persons; i++)
    {
      tailor_labels_append (answers->person_labels, tailor_grid_get_text (grid, i + 1, 0), -1);
      for (gsize j = 0; j < answers->n_items; j++)
        {
          const guint8 code = tailor_grid_get_code (grid, i + 1, j + 1);

          tailor_answers_set (answers, i, j, (code == '1') - (code == '0'));
        }
    }

  return self;
}
