/* Files in which few cells hold an answer, in each layout. */

#include "io/tailor-writers.h"
#include "tailor-io-testing.h"
#include "tailor-testing.h"

/* Enough cells for the later rows of a wide file to be packed, either way round. */
#define N_PERSONS 1100
#define N_ITEMS 1200
#define FULL_POINTS 3

/* The points in a cell, or -1. One person answers most items, so that their row cannot be packed;
 * the last items have only the first person's answer, which falls short of the full points. */
static int
get_cell (gsize person, gsize item)
{
  const guint32 hash =
      (guint32) ((person * N_ITEMS + item + 1) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15) >> 32);

  if (item >= N_ITEMS - 10 || person == 0)
    return person == 0 ? (int) item % FULL_POINTS : -1;

  return hash % 1000 < (person == N_PERSONS - 50 ? 900 : 22)
             ? (int) (hash / 1000 % (FULL_POINTS + 1))
             : -1;
}

static GString *
write_wide (gboolean has_items_in_rows, const char *missing, const char *line_end)
{
  const gsize n_rows = has_items_in_rows ? N_ITEMS : N_PERSONS,
              n_columns = N_ITEMS + N_PERSONS - n_rows;
  GString *text = g_string_new (has_items_in_rows ? "item" : "id");

  for (gsize c = 0; c < n_columns; c++)
    g_string_append_printf (text, ",%c%zu", "QP"[has_items_in_rows], c);
  for (gsize r = 0; r < n_rows; r++)
    {
      g_string_append_printf (text, "%s%c%zu", line_end, "PQ"[has_items_in_rows], r);
      for (gsize c = 0; c < n_columns; c++)
        {
          const int points = has_items_in_rows ? get_cell (c, r) : get_cell (r, c);

          g_string_append_c (text, ',');
          g_string_append (text, points >= 0 ? (char[]){ '0' + points, '\0' } : missing);
        }
    }

  return g_string_append (text, line_end);
}

static GString *
write_long (const char *const *values)
{
  GString *text = g_string_new ("id,item,resp\n");

  for (gsize i = 0; i < N_PERSONS; i++)
    for (gsize j = 0; j < N_ITEMS; j++)
      if (get_cell (i, j) >= 0)
        g_string_append_printf (text, "P%zu,Q%zu,%s\n", i, j, values[get_cell (i, j)]);

  return text;
}

/* Takes over @text. */
static TailorDataset *
read_text (GString *text, const char *options, GError **error)
{
  g_autoptr (GBytes) bytes = g_string_free_to_bytes (text);
  g_autoptr (TailorSettings) settings = tailor_test_import_settings (options);

  return tailor_test_import (bytes, settings, error);
}

static void
check_points (GString *text, const char *options)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (TailorDataset) dataset = read_text (text, options, &error);
  const TailorAnswers *answers;
  gsize n = 0;

  g_assert_no_error (error);
  answers = dataset->answers;
  g_assert_nonnull (answers->shape);
  g_assert_cmpuint (answers->n_persons, ==, N_PERSONS);
  g_assert_cmpuint (answers->n_items, ==, N_ITEMS);
  g_assert_cmpstr (tailor_labels_get (answers->person_labels, 1099), ==, "P1099");
  g_assert_cmpuint (answers->full_points[N_ITEMS - 1], ==, FULL_POINTS);
  for (gsize i = 0; i < N_PERSONS; i++)
    for (gsize j = 0; j < N_ITEMS; j++)
      if (get_cell (i, j) >= 0)
        {
          g_assert_cmpint (tailor_answers_get (answers, i, j), !=, TAILOR_MISSING);
          g_assert_cmpint (tailor_answers_get_points (answers, i, j), ==, get_cell (i, j));
          n++;
        }
  g_assert_cmpuint (tailor_answers_count (answers), ==, n);
}

static const char *const numbers[] = { "0", "1", "2", "3" };

static void
test_layouts (void)
{
  check_points (write_long (numbers), "partial-credit=keep");
  check_points (write_wide (FALSE, "", "\n"), "partial-credit=keep");
  check_points (write_wide (FALSE, "NA", "\r\n"), "partial-credit=keep");
  check_points (write_wide (TRUE, ".", "\n"), "partial-credit=keep layout=items-in-rows");
}

/* The highest points that a lone answer happens to have are not the item's full marks. */
static void
test_partial_credit_as_wrong (void)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (TailorDataset) dataset =
      read_text (write_long (numbers), "partial-credit=wrong", &error);

  g_assert_no_error (error);
  for (gsize j = N_ITEMS - 10; j < N_ITEMS; j++)
    g_assert_cmpint (tailor_answers_get (dataset->answers, 0, j), ==, TAILOR_WRONG);
}

static void
test_repeats (void)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (TailorDataset) last =
      read_text (g_string_append (write_long (numbers), "P0,Q4,2\nP0,Q5,\n"),
                 "partial-credit=keep repeats=last", NULL);

  g_assert_cmpuint (tailor_answers_get_points (last->answers, 0, 4), ==, 2);
  g_assert_cmpint (tailor_answers_get (last->answers, 0, 5), ==, TAILOR_MISSING);
  g_assert_null (read_text (g_string_append (write_long (numbers), "P0,Q4,2\n"),
                            "partial-credit=keep", &error));
  g_assert_nonnull (strstr (error->message, "twice"));
}

/* The header alone is longer than the part of a file that usually shows its separator. */
static void
test_title_over_long_rows (void)
{
  GString *text = g_string_new ("Results of the models\n\nid");
  g_autoptr (TailorDataset) dataset = NULL;

  for (gsize j = 0; j < 6000; j++)
    g_string_append_printf (text, ";benchmark_of_reasoning_in_many_subjects_item_%zu", j);
  for (gsize i = 0; i < 4; i++)
    {
      g_string_append_printf (text, "\nmodel%zu", i);
      for (gsize j = 0; j < 6000; j++)
        g_string_append (text, j % 5 > i ? ";0" : ";1");
    }
  dataset = read_text (text, "", NULL);
  g_assert_nonnull (dataset);
  g_assert_cmpuint (dataset->answers->n_items, ==, 6000);
  g_assert_cmpuint (tailor_answers_count (dataset->answers), ==, 24000);
}

/* Raw choices outlast a selection and a project. */
static void
test_choices (void)
{
  static const char *const letters[] = { "A,B", "B,B", "C,B", "D,B" };
  GString *text = write_long (letters);
  g_autoptr (TailorDataset) dataset = NULL;
  g_autoptr (TailorAnswers) chosen = NULL;
  g_autoptr (TailorAnswers) loaded = NULL;
  g_autoptr (GVariant) stored = NULL;
  const guint32 persons[] = { N_PERSONS - 50, 7, 0 };

  g_string_replace (text, "resp", "resp,key", 1);
  dataset = read_text (text, "accept-reading=true", NULL);
  chosen = tailor_answers_select (dataset->answers, persons, G_N_ELEMENTS (persons), NULL, 0);
  stored = g_variant_ref_sink (tailor_answers_to_variant (chosen));
  loaded = tailor_answers_new_from_variant (stored, NULL);
  g_assert_nonnull (loaded->shape);
  for (gsize i = 0; i < G_N_ELEMENTS (persons); i++)
    for (gsize j = 0; j < N_ITEMS; j++)
      {
        const int option = tailor_raw_choices_get (loaded->choices, i, j),
                  cell = get_cell (persons[i], j);

        g_assert_cmpint (option != TAILOR_NO_OPTION
                             ? *tailor_labels_get (loaded->choices->items[j].labels, option) - 'A'
                             : -1,
                         ==, cell);
        g_assert_cmpint (tailor_answers_get (loaded, i, j) == TAILOR_RIGHT, ==, cell == 1);
      }
}

/* Very many sparse items are written a row for each answer, and come back whole: with the persons
 * and items that have no answer, and in their order. */
static void
test_written_long (void)
{
  g_autoptr (TailorAnswers) answers = tailor_answers_new (6, 6000);
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();
  GMemoryOutputStream *memory = G_MEMORY_OUTPUT_STREAM (stream);
  g_autoptr (TailorDataset) dataset = NULL;

  tailor_answers_ensure_labels (answers);
  for (gsize k = 0; k < 200; k++)
    tailor_answers_set (answers, 1 + k % 4, k * 997 % 6000,
                        k % 3 == 0 ? TAILOR_WRONG : TAILOR_RIGHT);
  g_assert_true (tailor_answers_write_csv (answers, stream, NULL, NULL));
  g_assert_cmpmem (g_memory_output_stream_get_data (memory), 13, "id,item,resp\n", 13);
  dataset = read_text (g_string_new_len (g_memory_output_stream_get_data (memory),
                                         g_memory_output_stream_get_data_size (memory)),
                       "", NULL);
  tailor_test_assert_same_answers (dataset->answers, answers);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_init ();
  g_unsetenv ("TAILOR_STORAGE");
  g_test_add_func ("/Tailor/SparseFiles/layouts", test_layouts);
  g_test_add_func ("/Tailor/SparseFiles/partial-credit-as-wrong", test_partial_credit_as_wrong);
  g_test_add_func ("/Tailor/SparseFiles/repeats", test_repeats);
  g_test_add_func ("/Tailor/SparseFiles/title-over-long-rows", test_title_over_long_rows);
  g_test_add_func ("/Tailor/SparseFiles/choices", test_choices);
  g_test_add_func ("/Tailor/SparseFiles/written-long", test_written_long);

  return g_test_run ();
}
