/* Workbooks, statistical packages' files, encodings, limits, and the shared sample files. */

#include <gsf/gsf.h>
#include <readstat.h>

#include "io/containers/tailor-container.h"
#include "tailor-io-testing.h"
#include "tailor-testing.h"

#define CLEAN "id,Q1,Q2\nP1,1,0\nP2,,1\nP3,0,0\n"
#define TEXT(text) "<c t='inlineStr'><is><t>" text "</t></is></c>"
#define DATA_SHEET                                                                                 \
  "<row r='2'><c t='s'><v>0</v></c><c t='s'><v>1</v></c>" TEXT (                                   \
      "Q2") "</row>"                                                                               \
            "<row>" TEXT (                                                                         \
                "P1") "<c t='b'><v>1</v></c><c><f>1-1</f><v>0</v></c></row>"                       \
                      "<x:row r='5'>" TEXT (                                                       \
                          "P2") "<c r='C5'><v>1</v></c></x:row>"                                   \
                                "<row>" TEXT (                                                     \
                                    "P3") "<c><v>0</v></c><c><v>0</v></c><c r='XFD6'/></row>"
#define NOTES_SHEET "<row>" TEXT ("Read me") "</row><row>" TEXT ("Scored on Monday") "</row>"

static void
add_member (GsfOutfile *folder, const char *name, const char *text)
{
  g_autoptr (GObject) member = G_OBJECT (gsf_outfile_new_child (folder, name, FALSE));

  gsf_output_puts (GSF_OUTPUT (member), text);
  gsf_output_close (GSF_OUTPUT (member));
}

static void
add_sheet (GsfOutfile *folder, const char *name, const char *rows)
{
  g_autofree char *text =
      g_strconcat ("<worksheet><cols><col min='4' max='9' hidden='1'/></cols><sheetData>", rows,
                   "</sheetData></worksheet>", NULL);

  add_member (folder, name, text);
}

static GBytes *
pack_workbook (const char *folder,
               const char *settings,
               const char *first_rows,
               const char *second_rows)
{
  g_autofree char *place =
      g_strdup_printf ("<R><R Type='x/officeDocument' Target='%s/book.xml'/></R>", folder);
  g_autofree char *links = g_strdup_printf (
      "<R><R Id='a' Type='x/worksheet' Target='a.xml'/><R Id='b' Type='x/worksheet' "
      "Target='/%s/b.xml'/>"
      "<R Type='x/sharedStrings' Target='s.xml'/><R Type='x/styles' Target='f.xml'/></R>",
      folder);
  g_autofree char *index = g_strdup_printf (
      "\xef\xbb\xbf<w><sheet name='One' r:id='a'/><sheet name='Two' r:id='b'/>%s</w>", settings);
  g_autoptr (GObject) memory = G_OBJECT (gsf_output_memory_new ());
  g_autoptr (GObject) zip = G_OBJECT (gsf_outfile_zip_new (GSF_OUTPUT (memory), NULL));
  g_autoptr (GObject) xl = G_OBJECT (gsf_outfile_new_child (GSF_OUTFILE (zip), folder, TRUE));
  g_autoptr (GObject) top_rels =
      G_OBJECT (gsf_outfile_new_child (GSF_OUTFILE (zip), "_rels", TRUE));
  g_autoptr (GObject) rels = G_OBJECT (gsf_outfile_new_child (GSF_OUTFILE (xl), "_rels", TRUE));

  add_member (GSF_OUTFILE (top_rels), ".rels", place);
  add_member (GSF_OUTFILE (rels), "book.xml.rels", links);
  add_member (GSF_OUTFILE (xl), "book.xml", index);
  add_member (GSF_OUTFILE (xl), "f.xml",
              "<s><numFmts><numFmt numFmtId='164' formatCode='0000'/><numFmt numFmtId='165' "
              "formatCode='&quot;P&quot;0\\-00'/>"
              "<numFmt numFmtId='166' formatCode='00.0'/></numFmts><cellStyleXfs><xf "
              "numFmtId='164'/></cellStyleXfs>"
              "<cellXfs><xf numFmtId='0'/><xf numFmtId='164'/><xf numFmtId='165'/><xf "
              "numFmtId='166'/></cellXfs></s>");
  add_member (GSF_OUTFILE (xl), "s.xml",
              "<sst><si><t>id</t></si><si><r><t>Q</t></r><r><t>1</t></r><rPh><t>x</t></rPh></si>"
              "<si><t>Q_x00E9__x005F_x0041_</t></si></sst>");
  add_sheet (GSF_OUTFILE (xl), "a.xml", first_rows);
  add_sheet (GSF_OUTFILE (xl), "b.xml", second_rows);
  gsf_output_close (GSF_OUTPUT (top_rels));
  gsf_output_close (GSF_OUTPUT (rels));
  gsf_output_close (GSF_OUTPUT (xl));
  gsf_output_close (GSF_OUTPUT (zip));

  return g_bytes_new (gsf_output_memory_get_bytes (GSF_OUTPUT_MEMORY (memory)),
                      gsf_output_size (GSF_OUTPUT (memory)));
}

static GBytes *
make_workbook (const char *first_rows, const char *second_rows)
{
  return pack_workbook ("xl", "", first_rows, second_rows);
}

/* Takes over @bytes. */
static void
expect (GBytes *bytes, const char *options, const char *expected, const char *message)
{
  tailor_test_read_bytes (bytes, &(TailorReadCase){ NULL, NULL, options, expected, message });
  g_bytes_unref (bytes);
}

/* Takes over @bytes. */
static GBytes *
cut_short (GBytes *bytes, gsize n_lost)
{
  g_autoptr (GBytes) whole = bytes;

  return g_bytes_new_from_bytes (whole, 0, g_bytes_get_size (whole) - n_lost);
}

static void
test_workbook (void)
{
  expect (make_workbook (NOTES_SHEET, DATA_SHEET), NULL, CLEAN, "“Two” was read");
  expect (make_workbook (DATA_SHEET, ""), NULL, CLEAN, "“One” was read");
  expect (make_workbook (DATA_SHEET, DATA_SHEET), NULL, NULL, "both hold data");
  expect (make_workbook (DATA_SHEET, DATA_SHEET), "sheet=two", CLEAN, "“Two” was read");
  expect (make_workbook (DATA_SHEET, DATA_SHEET), "sheet=3", NULL, "no sheet");
  expect (pack_workbook ("elsewhere", "", DATA_SHEET, ""), NULL, CLEAN, NULL);
}

/* clang-format off */
#define ROW(cells) "<row>" cells "</row>"
#define VALUE(number) "<c><v>" number "</v></c>"
#define FORMULA(result) "<c><f>A1</f><v>" result "</v></c>"
#define STYLED(style, number) "<c s='" style "'><v>" number "</v></c>"
#define HEADER(more) ROW (TEXT ("id") TEXT ("Q1") TEXT ("Q2") more)
#define UNCALCULATED "<calcPr fullCalcOnLoad='1'/>"

static void
test_formulas (void)
{
  static const char zeros[] = HEADER ("") ROW (TEXT ("P1") VALUE ("1") FORMULA ("0"))
                                          ROW (TEXT ("P2") VALUE ("0") FORMULA ("0"));
  static const char results[] = HEADER ("") ROW (TEXT ("P1") VALUE ("1") FORMULA ("0"))
                                            ROW (TEXT ("P2") VALUE ("0") FORMULA ("1"));
  static const char totals[] = HEADER (TEXT ("Total"))
                               ROW (TEXT ("P1") VALUE ("1") VALUE ("0") FORMULA (""))
                               ROW (TEXT ("P2") VALUE ("0") VALUE ("1") FORMULA (""))
                               ROW (TEXT ("Mean") FORMULA ("") FORMULA (""));

  expect (make_workbook (DATA_SHEET ROW (TEXT ("P4") FORMULA ("")), ""), NULL, NULL, "Cell B7");
  expect (pack_workbook ("xl", UNCALCULATED, zeros, ""), NULL, NULL, "Cell C2");
  expect (make_workbook (zeros, ""), NULL, "id,Q1,Q2\nP1,1,0\nP2,0,0\n", NULL);
  expect (pack_workbook ("xl", UNCALCULATED, results, ""), NULL, "id,Q1,Q2\nP1,1,0\nP2,0,1\n", NULL);
  expect (pack_workbook ("xl", UNCALCULATED, totals, ""), NULL, "id,Q1,Q2\nP1,1,0\nP2,0,1\n", NULL);
}

static void
test_cells_as_shown (void)
{
  static const char texts[] =
      ROW (TEXT ("id") "<c t='s'><v>2</v></c><c t='inlineStr'><v>Q2</v><is><t>Q2_x000D_</t></is></c>")
      ROW (TEXT ("P1") VALUE ("1") VALUE ("0"));
  static const char ids[] = HEADER ("") ROW (STYLED ("1", "7") VALUE ("1") VALUE ("0"))
                                        ROW (STYLED ("1", "12345") VALUE ("0") STYLED ("1", "1"))
                                        ROW (STYLED ("2", "42") VALUE ("1") VALUE ("1"))
                                        ROW (STYLED ("3", "5") VALUE ("0") VALUE ("0"));
  static const char hidden[] = HEADER (TEXT ("Q3"))
                               "<row hidden='1'>" TEXT ("P1") VALUE ("1") VALUE ("0") VALUE ("1") "</row>";

  expect (make_workbook (texts, ""), NULL, "id,Qé_x0041_,Q2\nP1,1,0\n", NULL);
  expect (make_workbook (ids, ""), NULL, "id,Q1,Q2\n0007,1,0\n12345,0,1\nP0-42,1,1\n5,0,0\n", NULL);
  expect (make_workbook (hidden, ""), NULL, "id,Q1,Q2,Q3\nP1,1,0,1\n", "all the same: row 2");
  expect (make_workbook (hidden, ""), NULL, "id,Q1,Q2,Q3\nP1,1,0,1\n", "all the same: “D”");
}
/* clang-format on */

/* Takes over @bytes, and returns them with @member at odds with the checksum in the directory. */
static GBytes *
spoil_checksum (GBytes *bytes, const char *member)
{
  const gsize checksum_to_name = 30;
  gsize size;
  char *data = g_bytes_unref_to_data (bytes, &size);
  char *directory = memmem (data, size, "PK\1\2", 4);
  char *name = memmem (directory, data + size - directory, member, strlen (member));

  *(name - checksum_to_name) ^= 1;

  return g_bytes_new_take (data, size);
}

static void
test_damaged_workbook (void)
{
  g_autofree char *spaces = g_strnfill (17 << 20, ' ');

  expect (cut_short (make_workbook (DATA_SHEET, ""), 100), NULL, NULL, "cut short");
  expect (make_workbook ("<row><c t='s'><v>3</v></c></row>", ""), "sheet=1", NULL, "damaged");
  expect (make_workbook ("<row r='4000000000'/>", ""), "sheet=1", NULL, "damaged");
  expect (spoil_checksum (make_workbook (DATA_SHEET, ""), "xl/a.xml"), NULL, NULL, "damaged");
  expect (spoil_checksum (make_workbook (DATA_SHEET, ""), "xl/s.xml"), NULL, NULL, "damaged");
  expect (make_workbook (spaces, ""), NULL, NULL, "over-compressed");
}

static ssize_t
append_cb (const void *data, size_t length, void *user_data)
{
  g_byte_array_append (user_data, data, length);

  return length;
}

/* With 1 and 2 labelled as right and wrong where @labelled, and 7 declared missing. */
static GBytes *
make_statistical (readstat_error_t (*begin) (readstat_writer_t *, void *, long),
                  int version,
                  gboolean labelled)
{
  static const char *const ids[] = { "P1", "P2", "P3" };
  static const double cells[][2] = { { 1, 0 }, { NAN, 1 }, { 0, 0 } };
  readstat_writer_t *writer = readstat_writer_init ();
  readstat_variable_t *id = readstat_add_variable (writer, "ID", READSTAT_TYPE_STRING, 8);
  readstat_variable_t *items[] = { readstat_add_variable (writer, "Q1", READSTAT_TYPE_DOUBLE, 8),
                                   readstat_add_variable (writer, "Q2", READSTAT_TYPE_DOUBLE, 8) };
  GByteArray *bytes = g_byte_array_new ();

  for (gsize j = 0; j < 2 && labelled; j++)
    {
      readstat_label_set_t *labels = readstat_add_label_set (writer, READSTAT_TYPE_DOUBLE, ids[j]);

      readstat_label_double_value (labels, 1, "Correct");
      readstat_label_double_value (labels, 2, "Incorrect");
      readstat_variable_set_label_set (items[j], labels);
      readstat_variable_add_missing_double_value (items[j], 7);
    }
  readstat_set_data_writer (writer, append_cb);
  readstat_writer_set_file_format_version (writer, version);
  g_assert_cmpint (begin (writer, bytes, 3), ==, READSTAT_OK);
  for (gsize i = 0; i < 3; i++)
    {
      g_assert_cmpint (readstat_begin_row (writer), ==, READSTAT_OK);
      readstat_insert_string_value (writer, id, ids[i]);
      for (gsize j = 0; j < 2; j++)
        if (isnan (cells[i][j]) && !labelled)
          readstat_insert_missing_value (writer, items[j]);
        else
          readstat_insert_double_value (writer, items[j],
                                        !labelled             ? cells[i][j]
                                        : isnan (cells[i][j]) ? 7
                                                              : 2 - cells[i][j]);
      readstat_end_row (writer);
    }
  g_assert_cmpint (readstat_end_writing (writer), ==, READSTAT_OK);
  readstat_writer_free (writer);

  return g_byte_array_free_to_bytes (bytes);
}

static void
test_statistical (void)
{
  expect (make_statistical (readstat_begin_writing_sav, 2, FALSE), NULL, CLEAN, NULL);
  expect (make_statistical (readstat_begin_writing_sav, 2, TRUE), NULL, CLEAN, "declares missing");
  expect (make_statistical (readstat_begin_writing_por, 0, FALSE), NULL, CLEAN, NULL);
  expect (make_statistical (readstat_begin_writing_dta, 114, FALSE), NULL, CLEAN, NULL);
  expect (make_statistical (readstat_begin_writing_dta, 118, FALSE), NULL, CLEAN, NULL);
  expect (make_statistical (readstat_begin_writing_sas7bdat, 9, FALSE), NULL, CLEAN, NULL);
  expect (make_statistical (readstat_begin_writing_xport, 5, FALSE), NULL, CLEAN, NULL);
  expect (cut_short (make_statistical (readstat_begin_writing_sav, 2, FALSE), 24), NULL, NULL,
          "cut short");
  expect (cut_short (make_statistical (readstat_begin_writing_dta, 114, FALSE), 10), NULL, NULL,
          "cut short");
}

/* Stata's .a is labelled as wrong, which says nothing about the cell that is simply missing. */
static void
test_labelled_missing (void)
{
  static const char *const ids[] = { "P1", "P2", "P3" };
  static const gint8 cells[][2] = { { 1, 0 }, { -1, 1 }, { 0, 0 } };
  readstat_writer_t *writer = readstat_writer_init ();
  readstat_label_set_t *labels = readstat_add_label_set (writer, READSTAT_TYPE_INT32, "marks");
  readstat_variable_t *id = readstat_add_variable (writer, "id", READSTAT_TYPE_STRING, 8);
  readstat_variable_t *items[] = { readstat_add_variable (writer, "Q1", READSTAT_TYPE_INT8, 0),
                                   readstat_add_variable (writer, "Q2", READSTAT_TYPE_INT8, 0) };
  GByteArray *bytes = g_byte_array_new ();

  readstat_label_tagged_value (labels, 'a', "Wrong");
  readstat_variable_set_label_set (items[0], labels);
  readstat_set_data_writer (writer, append_cb);
  g_assert_cmpint (readstat_begin_writing_dta (writer, bytes, 3), ==, READSTAT_OK);
  for (gsize i = 0; i < 3; i++)
    {
      g_assert_cmpint (readstat_begin_row (writer), ==, READSTAT_OK);
      readstat_insert_string_value (writer, id, ids[i]);
      for (gsize j = 0; j < 2; j++)
        if (cells[i][j] < 0)
          readstat_insert_missing_value (writer, items[j]);
        else
          readstat_insert_int8_value (writer, items[j], cells[i][j]);
      readstat_end_row (writer);
    }
  g_assert_cmpint (readstat_end_writing (writer), ==, READSTAT_OK);
  readstat_writer_free (writer);

  expect (g_byte_array_free_to_bytes (bytes), NULL, CLEAN, NULL);
}

static void
test_declarations (void)
{
  readstat_writer_t *writer = readstat_writer_init ();
  readstat_variable_t *columns[] = { readstat_add_variable (writer, "V1", READSTAT_TYPE_DOUBLE, 8),
                                     readstat_add_variable (writer, "V2", READSTAT_TYPE_DOUBLE,
                                                            8) };
  g_autoptr (GByteArray) bytes = g_byte_array_new ();
  g_autoptr (TailorSettings) settings = tailor_test_import_settings (NULL);
  g_autoptr (TailorReading) reading = tailor_reading_new (settings, NULL);
  g_autoptr (GInputStream) stream = NULL;
  g_autoptr (TailorContainer) container = NULL;
  g_autoptr (TailorGrid) grid = NULL;

  readstat_variable_set_label (columns[0], "Gender");
  readstat_writer_set_fweight_variable (writer, columns[1]);
  readstat_set_data_writer (writer, append_cb);
  g_assert_cmpint (readstat_begin_writing_sav (writer, bytes, 1), ==, READSTAT_OK);
  readstat_begin_row (writer);
  readstat_insert_double_value (writer, columns[0], 1);
  readstat_insert_double_value (writer, columns[1], 3);
  readstat_end_row (writer);
  g_assert_cmpint (readstat_end_writing (writer), ==, READSTAT_OK);
  readstat_writer_free (writer);

  stream = g_memory_input_stream_new_from_data (bytes->data, bytes->len, NULL);
  container = tailor_container_open (stream, 0, reading, NULL);
  grid = tailor_container_take_grid (container, 0, reading, NULL);
  g_assert_cmpstr (tailor_grid_get_column_label (grid, 0), ==, "Gender");
  g_assert_cmpint (grid->weight_column, ==, 1);
}

static const TailorReadCase texts[] = {
  { "json-lines", "{\"id\": 1, \"q1\": 0}\n{\"id\": 2, \"q1\": 1}\n", NULL, NULL, "JSON" },
  { "json-array", "\ufeff[\n  [0, 1],\n  [1, 1]\n]\n", NULL, NULL, "JSON" },
  { "brackets", "[id],[Q1],[Q2]\nP1,1,0\n", NULL, "id,[Q1],[Q2]\nP1,1,0\n" },
  { "cells-of-many-lines",
    "id,essay,Q1,Q2\nP1,\"one; two\n\nthree \"\"and\"\"; four\nfive; six\nseven; eight\nnine; "
    "ten\",1,0\nP2,\"a; b\nc; d\",,1\nP3,5\" long,0,0\n",
    NULL, CLEAN },
};

static GBytes *
encode (const char *text, const char *encoding)
{
  gsize size;
  char *data = g_convert (text, -1, encoding, "UTF-8", NULL, &size, NULL);

  return g_bytes_new_take (data, size);
}

static void
test_encodings (void)
{
  expect (encode ("\ufeff" CLEAN, "UTF-16LE"), NULL, CLEAN, NULL);
  expect (encode ("\ufeff" CLEAN, "UTF-16BE"), "encoding=Windows-1252", CLEAN, NULL);
  expect (encode ("\ufeff" CLEAN, "UTF-32LE"), NULL, CLEAN, NULL);
  expect (encode (CLEAN, "UTF-16LE"), NULL, NULL, "binary");
  expect (encode (CLEAN, "UTF-16LE"), "encoding=UTF-16LE", CLEAN, NULL);
  expect (cut_short (encode ("\ufeff" CLEAN, "UTF-16LE"), 1), NULL, NULL, "cut short");
}

static GBytes *
repeat (const char *start, const char *piece, gsize n)
{
  GString *text = g_string_new (start);

  while (n-- > 0)
    g_string_append (text, piece);

  return g_string_free_to_bytes (text);
}

static void
test_limits (void)
{
  expect (repeat ("1", ",0", TAILOR_MAX_ITEMS), NULL, NULL, "65,000 items");
  expect (repeat ("1", ",0", 300000), NULL, NULL, "65,000 items");
  expect (repeat ("", "1\n", TAILOR_MAX_PERSONS + 1), NULL, NULL, "1,000,000 persons");
  expect (repeat ("id,Q1\nP1,", "words ", 1 << 18), NULL, NULL, "megabyte");
}

/* Sizes straddle the eight cells that are scored at once, a word of bits, and a column's codes. */
static void
test_round_trip (void)
{
  static const int sizes[][2] = { { 1, 1 },   { 2, 7 },   { 3, 8 },   { 126, 9 },   { 129, 63 },
                                  { 40, 64 }, { 17, 65 }, { 5, 600 }, { 9000, 130 } };
  g_autoptr (TailorContext) context = tailor_context_new (3, NULL);

  for (gsize i = 0; i < 2 * G_N_ELEMENTS (sizes); i++)
    {
      g_autofree char *design = g_strdup_printf (
          "model=2pl persons=%d items=%d", MAX (sizes[i / 2][0], 2), MAX (sizes[i / 2][1], 2));
      g_autoptr (TailorCohort) cohort = tailor_test_simulate (design, i);
      g_autofree char *csv = NULL;
      g_autoptr (GBytes) bytes = NULL;
      g_autoptr (TailorDataset) read = NULL;
      g_autoptr (TailorDataset) stored = NULL;
      g_autoptr (GVariant) variant = NULL;

      for (gsize p = 0; p < cohort->answers->n_persons * (i % 2); p++)
        for (gsize j = 0; j < cohort->answers->n_items; j++)
          if ((7 * p + 3 * j) % 10 < 7)
            tailor_answers_set (cohort->answers, p, j, TAILOR_MISSING);
      csv = tailor_test_dataset_to_csv (
          &(TailorDataset){ TAILOR_DATASET_RESPONSES, .answers = cohort->answers });
      bytes = g_bytes_new (csv, strlen (csv));
      read = tailor_import (&(TailorSource){ .bytes = bytes, .name = "x" }, TAILOR_ANY_KIND, NULL,
                            context, NULL, NULL);
      tailor_test_assert_same_answers (read->answers, cohort->answers);
      g_assert_true (read->notes->len == 0
                     || tailor_notes_find (read->notes, "No answer is wrong") != NULL);

      variant = g_variant_ref_sink (tailor_dataset_to_variant (read));
      stored = tailor_dataset_new_from_variant (variant, NULL);
      tailor_test_assert_same_answers (stored->answers, cohort->answers);
    }
}

/* Cells of every sort, at random, must come out as written, whichever way the reader takes. */
static void
test_short_cells (void)
{
  static const char *const written[] = { "0",  "1",           "",   "1",     ".",
                                         "NA", "1.0",         " 1", "\"0\"", "\"a,1,\n,\"",
                                         "é",  "a long cell", "!",  "x\"y" };
  static const char *const meant[] = { "0", "1", "",        "1", ".",           "NA", "1.0",
                                       "1", "0", "a,1,\n,", "é", "a long cell", "!",  "x\"y" };
  enum
  {
    N_ROWS = 2000,
    N_COLUMNS = 70
  };
  g_autoptr (TailorSettings) settings = tailor_test_import_settings ("separator=comma");
  g_autoptr (TailorReading) reading = tailor_reading_new (settings, NULL);
  g_autofree guint8 *cells = g_malloc (N_ROWS * N_COLUMNS);
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GInputStream) stream = NULL;
  g_autoptr (TailorContainer) container = NULL;
  g_autoptr (TailorGrid) grid = NULL;
  TailorRandom random;

  tailor_random_init (&random, &(TailorSeed){ 1 }, TAILOR_PURPOSE_TEST, 0);
  for (gsize i = 0; i < N_ROWS * N_COLUMNS; i++)
    {
      cells[i] = tailor_random_below (&random, 2 + i / N_COLUMNS % (G_N_ELEMENTS (written) - 1));
      g_string_append (text, written[cells[i]]);
      g_string_append (text, (i + 1) % N_COLUMNS > 0 ? "," : i % 3 == 0 ? "\r\n" : "\n");
    }

  stream = g_memory_input_stream_new_from_data (text->str, text->len, NULL);
  container = tailor_container_open (stream, 0, reading, NULL);
  grid = tailor_container_take_grid (container, 0, reading, NULL);
  g_assert_cmpuint (grid->n_rows, ==, N_ROWS);
  g_assert_cmpuint (grid->n_columns, ==, N_COLUMNS);
  for (gsize i = 0; i < N_ROWS * N_COLUMNS; i++)
    g_assert_cmpstr (tailor_grid_get_text (grid, i / N_COLUMNS, i % N_COLUMNS), ==,
                     meant[cells[i]]);
}

static TailorDataset *
load_form (const char *folder, const char *name, const TailorSettings *settings, GError **error)
{
  g_autoptr (GFile) file = g_file_new_build_filename (folder, name, NULL);

  return tailor_dataset_load (file, TAILOR_DATASET_RESPONSES, settings, NULL, error);
}

static void
assert_same_cells (const TailorAnswers *read, const TailorAnswers *expected, gboolean by_id)
{
  g_assert_cmpuint (read->n_persons, ==, expected->n_persons);
  g_assert_cmpuint (read->n_items, ==, expected->n_items);
  for (gsize i = 0; i < read->n_persons; i++)
    {
      const gsize place =
          by_id ? g_ascii_strtoull (tailor_labels_get (read->person_labels, i) + 1, NULL, 10) - 1
                : i;

      for (gsize j = 0; j < read->n_items; j++)
        g_assert_cmpint (tailor_answers_get (read, i, j), ==,
                         tailor_answers_get (expected, place, j));
    }
}

static void
test_shared_forms (void)
{
  g_autofree char *folder = tailor_test_shared_path ("forms");
  g_autoptr (GDir) files = folder != NULL ? g_dir_open (folder, 0, NULL) : NULL;
  g_autoptr (TailorDataset) expected =
      files != NULL ? load_form (folder, "expected.csv", NULL, NULL) : NULL;
  gsize n_read = 0;

  if (files == NULL)
    return;

  for (const char *name; (name = g_dir_read_name (files)) != NULL;)
    if (g_ascii_isdigit (*name) && !g_str_has_suffix (name, ".key.csv"))
      {
        g_autoptr (TailorSettings) settings =
            tailor_test_import_settings (g_str_has_prefix (name, "24") ? "correct=2" : NULL);
        g_autofree char *key = g_build_filename (folder, "25_choices_no_key.key.csv", NULL);
        g_autoptr (GError) error = NULL;
        g_autoptr (TailorDataset) dataset = load_form (folder, name, NULL, &error);

        if (*name == '2')
          {
            g_assert_error (error, TAILOR_ERROR, TAILOR_ERROR_AMBIGUOUS);
            g_clear_error (&error);
            tailor_settings_put (settings, "key", g_str_has_prefix (name, "25") ? key : NULL);
            dataset = load_form (folder, name, settings, &error);
          }
        g_assert_no_error (error);
        assert_same_cells (dataset->answers, expected->answers, g_str_has_prefix (name, "09"));
        n_read++;
      }

  g_assert_cmpuint (n_read, ==, 20);
}

static void
test_cancel (void)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (TailorContext) context = tailor_context_new (1, cancellable);
  g_autoptr (GBytes) bytes = repeat (CLEAN, "", 0);
  g_autoptr (GError) error = NULL;

  g_cancellable_cancel (cancellable);
  g_assert_null (tailor_import (&(TailorSource){ .bytes = bytes, .name = "x" }, TAILOR_ANY_KIND,
                                NULL, context, NULL, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/Tailor/Containers/labelled-missing", test_labelled_missing);
  g_test_add_func ("/Tailor/Containers/workbook", test_workbook);
  g_test_add_func ("/Tailor/Containers/formulas", test_formulas);
  g_test_add_func ("/Tailor/Containers/cells-as-shown", test_cells_as_shown);
  g_test_add_func ("/Tailor/Containers/declarations", test_declarations);
  tailor_test_add_read_cases ("/Tailor/Containers", texts, G_N_ELEMENTS (texts));
  g_test_add_func ("/Tailor/Containers/damaged-workbook", test_damaged_workbook);
  g_test_add_func ("/Tailor/Containers/statistical", test_statistical);
  g_test_add_func ("/Tailor/Containers/encodings", test_encodings);
  g_test_add_func ("/Tailor/Containers/limits", test_limits);
  g_test_add_func ("/Tailor/Containers/round-trip", test_round_trip);
  g_test_add_func ("/Tailor/Containers/short-cells", test_short_cells);
  g_test_add_func ("/Tailor/Containers/shared-forms", test_shared_forms);
  g_test_add_func ("/Tailor/Containers/cancel", test_cancel);

  return g_test_run ();
}
