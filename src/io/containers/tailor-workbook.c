#include "io/containers/tailor-workbook.h"

#include <glib/gi18n.h>
#include <gsf/gsf.h>
#include <zlib.h>

#include "core/tailor-labels.h"
#include "io/tailor-reading.h"

#define CHUNK_SIZE (1 << 16)
/* Real sheets pack about 15 to 1; one of nothing but equal cells reaches some 300 to 1. */
#define MAX_COMPRESSION 200
#define ALWAYS_UNPACKED_BYTES (16 << 20)
#define MAX_ELEMENT_BYTES (1 << 20)
#define MAX_SHARED_BYTES (1 << 28)
#define MAX_DEPTH 64
#define MAX_SHEETS 1000
#define MAX_SHEET_ROWS (1 << 20)
#define MAX_SHEET_COLUMNS (1 << 14)
/* A member's entry in a zip archive's directory: how it starts, and where its CRC-32 stands. */
#define ENTRY_SIGNATURE "PK\1\2"
#define ENTRY_CHECKSUM 16

struct _TailorWorkbook
{
  GBytes *bytes;
  GsfInfile *archive;
  TailorContext *context;
  GHashTable *checksums; /* The set of the members' CRC-32s. */
  GHashTable *targets;   /* A relationship's id → the path of a worksheet. */
  char *shared_path;     /* (nullable) */
  GPtrArray *names;      /* Ends with NULL. */
  GPtrArray *paths;
  TailorLabels *shared;
  gsize shared_bytes;
};

typedef struct _Part Part;

typedef struct
{
  const char **names;
  const char **values;
} Attributes;

/* The reading of one XML file. Its functions get names without a namespace prefix, and return FALSE
 * for what no sound workbook holds. */
struct _Part
{
  gboolean (*start) (Part *self, const char *element, const Attributes *attributes);
  gboolean (*end) (Part *self, const char *element);
  TailorWorkbook *workbook;
  TailorGrid *grid; /* For a worksheet. */

  GString *text; /* Of the <v> and <t> elements since it was last cleared. */
  gboolean collecting;
  gboolean phonetic;
  gsize depth;
  gsize bytes_in_element;

  gsize column; /* Of the current cell. */
  gsize next_column;
  char type;
  gboolean lacks_result;
};

static const char *
local_name (const char *name)
{
  const char *colon = strchr (name, ':');

  return colon != NULL ? colon + 1 : name;
}

/* Returns "" for an attribute that is absent. */
static const char *
attribute (const Attributes *self, const char *name)
{
  for (gsize i = 0; self->names[i] != NULL; i++)
    if (g_str_equal (local_name (self->names[i]), name))
      return self->values[i];

  return "";
}

static gboolean
refuse_damaged (GError **error)
{
  return tailor_input_error (
      error, _ ("The workbook is damaged or cut short. Save it again, as .xlsx or CSV."));
}

static void
start_cb (GMarkupParseContext *context,
          const char *name,
          const char **names,
          const char **values,
          gpointer user_data,
          GError **error)
{
  Part *self = user_data;
  const char *element = local_name (name);

  self->bytes_in_element = 0;
  self->phonetic |= g_str_equal (element, "rPh");
  self->collecting = !self->phonetic && (g_str_equal (element, "v") || g_str_equal (element, "t"));
  if (++self->depth > MAX_DEPTH
      || (self->start != NULL && !self->start (self, element, &(Attributes){ names, values })))
    refuse_damaged (error);
}

static void
end_cb (GMarkupParseContext *context, const char *name, gpointer user_data, GError **error)
{
  Part *self = user_data;
  const char *element = local_name (name);

  self->depth--;
  self->collecting = FALSE;
  self->phonetic &= !g_str_equal (element, "rPh");
  if (self->end != NULL && !self->end (self, element))
    refuse_damaged (error);
}

static void
text_cb (GMarkupParseContext *context,
         const char *text,
         gsize length,
         gpointer user_data,
         GError **error)
{
  Part *self = user_data;

  if (self->collecting && self->text->len < MAX_ELEMENT_BYTES)
    g_string_append_len (self->text, text, length);
}

/* Returns: (transfer full) (nullable) */
static GsfInput *
open_member (const TailorWorkbook *self, const char *path)
{
  g_auto (GStrv) steps = g_strsplit (path, "/", -1);
  GsfInput *input = g_object_ref (GSF_INPUT (self->archive));

  for (gsize i = 0; steps[i] != NULL && input != NULL; i++)
    if (*steps[i] != '\0')
      {
        GsfInput *child = gsf_infile_child_by_name (GSF_INFILE (input), steps[i]);

        g_object_unref (input);
        input = child;
      }

  return input;
}

/* libgsf neither checks these nor hands them out, and a damaged member often unpacks to sound XML
 * with other digits in it. */
static GHashTable *
list_checksums (GBytes *bytes)
{
  GHashTable *checksums = g_hash_table_new (NULL, NULL);
  const guint8 *at = g_bytes_get_data (bytes, NULL);
  const guint8 *end = at + g_bytes_get_size (bytes);

  for (; (at = memmem (at, end - at, ENTRY_SIGNATURE, strlen (ENTRY_SIGNATURE))) != NULL; at++)
    if ((gsize) (end - at) >= ENTRY_CHECKSUM + sizeof (guint32))
      g_hash_table_add (checksums, GUINT_TO_POINTER (GSF_LE_GET_GUINT32 (at + ENTRY_CHECKSUM)));

  return checksums;
}

static gboolean
feed (Part *self, GsfInput *input, GMarkupParseContext *markup, GError **error)
{
  const gsf_off_t size = gsf_input_size (input);
  guint32 checksum = 0;

  if (size > ALWAYS_UNPACKED_BYTES
      && (gsize) size / MAX_COMPRESSION > g_bytes_get_size (self->workbook->bytes))
    {
      g_set_error_literal (error, TAILOR_ERROR, TAILOR_ERROR_LIMIT,
                           _ ("The workbook is over-compressed: it would unpack to over 200 times "
                              "its size. If it is sound, save it as CSV."));
      return FALSE;
    }

  for (gsf_off_t done = 0; done < size; done += CHUNK_SIZE)
    {
      const gsize n = MIN (size - done, CHUNK_SIZE);
      const char *data = (const char *) gsf_input_read (input, n, NULL);
      const gsize mark = data != NULL && done == 0 && n >= 3 && data[0] == '\xef' ? 3 : 0;

      self->bytes_in_element += n;
      if (data == NULL || self->bytes_in_element > MAX_ELEMENT_BYTES
          || !g_markup_parse_context_parse (markup, data + mark, n - mark, NULL))
        return refuse_damaged (error);
      checksum = crc32_z (checksum, (const guint8 *) data, n);
      if (!tailor_context_check (self->workbook->context, error)
          || (self->grid != NULL && !tailor_grid_check (self->grid, error)))
        return FALSE;
      if (self->grid != NULL)
        tailor_context_report (self->workbook->context, (double) done / size, NULL);
    }

  return (g_hash_table_contains (self->workbook->checksums, GUINT_TO_POINTER (checksum))
          && g_markup_parse_context_end_parse (markup, NULL))
         || refuse_damaged (error);
}

static gboolean
read_part (Part *self, const char *path, GError **error)
{
  static const GMarkupParser parser = { start_cb, end_cb, text_cb };
  g_autoptr (GMarkupParseContext) markup =
      g_markup_parse_context_new (&parser, G_MARKUP_TREAT_CDATA_AS_TEXT, self, NULL);
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GObject) input = (GObject *) open_member (self->workbook, path);

  self->text = text;

  return input != NULL ? feed (self, GSF_INPUT (input), markup, error) : refuse_damaged (error);
}

static gboolean
start_relationship (Part *self, const char *element, const Attributes *attributes)
{
  const char *type = attribute (attributes, "Type");
  g_autofree char *path = g_canonicalize_filename (attribute (attributes, "Target"), "/xl");
  TailorWorkbook *workbook = self->workbook;

  if (g_str_has_suffix (type, "/worksheet"))
    g_hash_table_insert (workbook->targets, g_strdup (attribute (attributes, "Id")),
                         g_steal_pointer (&path));
  else if (g_str_has_suffix (type, "/sharedStrings") && workbook->shared_path == NULL)
    workbook->shared_path = g_steal_pointer (&path);

  return g_hash_table_size (workbook->targets) <= MAX_SHEETS;
}

static gboolean
start_sheet_entry (Part *self, const char *element, const Attributes *attributes)
{
  TailorWorkbook *workbook = self->workbook;
  char *path = g_hash_table_lookup (workbook->targets, attribute (attributes, "id"));
  const char *state = attribute (attributes, "state");

  if (!g_str_equal (element, "sheet") || path == NULL
      || (*state != '\0' && !g_str_equal (state, "visible")))
    return TRUE;
  if (g_ptr_array_find_with_equal_func (workbook->paths, path, g_str_equal, NULL))
    return FALSE;

  g_ptr_array_add (workbook->names, g_utf8_make_valid (attribute (attributes, "name"), -1));
  g_ptr_array_add (workbook->paths, path);

  return TRUE;
}

static gboolean
end_shared_string (Part *self, const char *element)
{
  if (g_str_equal (element, "si"))
    {
      tailor_labels_append (self->workbook->shared, self->text->str, self->text->len);
      self->workbook->shared_bytes += self->text->len + sizeof (gsize);
      g_string_truncate (self->text, 0);
    }

  return self->workbook->shared_bytes <= MAX_SHARED_BYTES;
}

static gboolean
start_row (Part *self, const char *reference)
{
  const guint64 number =
      *reference != '\0' ? g_ascii_strtoull (reference, NULL, 10) : self->grid->n_rows + 1;

  if (number <= self->grid->n_rows || number > MAX_SHEET_ROWS)
    return FALSE;

  for (gsize row = self->grid->n_rows + 1; row < number; row++)
    tailor_grid_end_row (self->grid);
  self->next_column = 0;

  return TRUE;
}

static gboolean
start_cell (Part *self, const char *reference, const char *type)
{
  gsize number = 0;

  for (; g_ascii_isupper (*reference) && number <= MAX_SHEET_COLUMNS; reference++)
    number = 26 * number + (*reference - 'A' + 1);
  self->column = number > 0 ? number - 1 : self->next_column;
  self->type = type[0] == '\0' ? 'n' : type[1] == '\0' ? type[0] : 't';
  self->lacks_result = FALSE;
  g_string_truncate (self->text, 0);

  return self->column >= self->next_column && self->column < MAX_SHEET_COLUMNS;
}

static gboolean
start_in_sheet (Part *self, const char *element, const Attributes *attributes)
{
  if (g_str_equal (element, "c"))
    return start_cell (self, attribute (attributes, "r"), attribute (attributes, "t"));
  if (g_str_equal (element, "row") && self->depth == 3)
    return start_row (self, attribute (attributes, "r"));
  /* A formula that gave text, even empty text, has a type. */
  if (g_str_equal (element, "f"))
    self->lacks_result = self->type == 'n';

  return TRUE;
}

static gboolean
end_cell (Part *self)
{
  const char *text = self->text->str;

  self->next_column = self->column + 1;
  if (*text == '\0' && !self->lacks_result)
    return TRUE;

  if (*text == '\0')
    text = "=?";
  else if (self->type == 'b')
    text = *text == '0' ? "FALSE" : "TRUE";
  else if (self->type == 's')
    {
      const guint64 index = g_ascii_strtoull (text, NULL, 10);

      if (index >= tailor_labels_get_length (self->workbook->shared))
        return FALSE;
      text = tailor_labels_get (self->workbook->shared, index);
    }
  tailor_grid_skip_to (self->grid, self->column);
  tailor_grid_add_string (self->grid, text);

  return TRUE;
}

static gboolean
end_in_sheet (Part *self, const char *element)
{
  if (g_str_equal (element, "row") && self->depth == 2)
    tailor_grid_end_row (self->grid);

  return !g_str_equal (element, "c") || end_cell (self);
}

TailorWorkbook *
tailor_workbook_open (GBytes *bytes, TailorContext *context, GError **error)
{
  g_autoptr (TailorWorkbook) self = g_new0 (TailorWorkbook, 1);
  g_autoptr (GObject) memory = G_OBJECT (
      gsf_input_memory_new (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), FALSE));
  g_autoptr (GObject) index = NULL;

  self->bytes = g_bytes_ref (bytes);
  self->context = context;
  self->checksums = list_checksums (bytes);
  self->targets = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  self->names = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  self->paths = g_ptr_array_new ();
  self->shared = tailor_labels_new ();
  self->archive = gsf_infile_zip_new (GSF_INPUT (memory), NULL);

  if (self->archive == NULL)
    refuse_damaged (error);
  else if ((index = (GObject *) open_member (self, "xl/workbook.xml")) == NULL)
    tailor_input_error (error, _ ("This is a zip archive, but no Excel workbook. Unpack it, or "
                                  "save the table as .xlsx or CSV."));
  if (index == NULL
      || !read_part (&(Part){ start_relationship, NULL, self }, "xl/_rels/workbook.xml.rels", error)
      || !read_part (&(Part){ start_sheet_entry, NULL, self }, "xl/workbook.xml", error)
      || (self->shared_path != NULL
          && !read_part (&(Part){ NULL, end_shared_string, self }, self->shared_path, error)))
    return NULL;

  return self->names->len > 0 || refuse_damaged (error) ? g_steal_pointer (&self) : NULL;
}

void
tailor_workbook_free (TailorWorkbook *self)
{
  g_clear_object (&self->archive);
  g_bytes_unref (self->bytes);
  g_hash_table_unref (self->checksums);
  g_hash_table_unref (self->targets);
  g_free (self->shared_path);
  g_ptr_array_unref (self->names);
  g_ptr_array_unref (self->paths);
  tailor_labels_unref (self->shared);
  g_free (self);
}

const char *const *
tailor_workbook_get_sheets (const TailorWorkbook *self)
{
  return (const char *const *) self->names->pdata;
}

TailorGrid *
tailor_workbook_read_sheet (TailorWorkbook *self, gsize sheet, GError **error)
{
  g_autoptr (TailorGrid) grid = tailor_grid_new ();

  g_return_val_if_fail (sheet < self->paths->len, NULL);

  if (!read_part (&(Part){ start_in_sheet, end_in_sheet, self, grid }, self->paths->pdata[sheet],
                  error))
    return NULL;

  return g_steal_pointer (&grid);
}
