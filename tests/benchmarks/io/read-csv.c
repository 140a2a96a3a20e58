/* One pass over a CSV file: `read-csv bare FILE` through libcsv alone, with callbacks that count,
 * or `read-csv THREADS FILE` into labelled answers. */

#include <csv.h>
#include <stdio.h>

#include "io/import/tailor-import.h"

static void
count_cb (void *text, size_t length, void *user_data)
{
  ++*(gsize *) user_data;
}

static gsize
read_bare (const char *path)
{
  FILE *file = fopen (path, "rb");
  struct csv_parser parser;
  char buffer[1 << 16];
  gsize n_cells = 0;

  if (file == NULL)
    return 0;

  csv_init (&parser, 0);
  for (gsize n; (n = fread (buffer, 1, sizeof buffer, file)) > 0;)
    csv_parse (&parser, buffer, n, count_cb, NULL, &n_cells);
  csv_fini (&parser, count_cb, NULL, &n_cells);
  csv_free (&parser);
  fclose (file);

  return n_cells;
}

static gsize
read_answers (const char *path, guint n_threads)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (TailorContext) context = tailor_context_new (n_threads, NULL);
  g_autoptr (TailorDataset) dataset =
      tailor_dataset_load (file, TAILOR_DATASET_RESPONSES, NULL, context, NULL);

  return dataset != NULL ? dataset->answers->n_persons * dataset->answers->n_items : 0;
}

int
main (int argc, char **argv)
{
  if (argc != 3)
    return 2;

  return (g_str_equal (argv[1], "bare")
              ? read_bare (argv[2])
              : read_answers (argv[2], g_ascii_strtoull (argv[1], NULL, 10)))
         == 0;
}
