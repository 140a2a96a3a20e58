#include "io/containers/tailor-workbook.h"

#include <glib/gi18n.h>

#include "io/containers/tailor-number-format.h"
#include "io/containers/tailor-worksheet.h"

#define MAX_SHARED_BYTES (1 << 28)
#define MAX_SHEETS 1000
#define MAX_STYLES (1 << 16)
#define MAX_CODE_LENGTH 255

struct _TailorWorkbook
{
  TailorPackage *package;
  GPtrArray *names; /* Of the visible sheets. Ends with NULL. */
  GPtrArray *paths; /* Of the same. */
  TailorWorksheetCommons commons;
};

/* What is needed only while a workbook is opened. It owns every member but the workbook. */
typedef struct
{
  TailorWorkbook *workbook;
  char *folder;     /* Of the part whose relationships are being read. */
  char *index_path; /* (nullable), as are the next two. */
  char *strings_path;
  char *styles_path;
  GHashTable *sheet_paths;  /* A relationship's id → the path of a worksheet. */
  GHashTable *format_codes; /* A number format's id → its code. */
  gboolean in_cell_styles;
  gsize shared_bytes;
} Opening;

static void
opening_clear (Opening *self)
{
  g_free (self->folder);
  g_free (self->index_path);
  g_free (self->strings_path);
  g_free (self->styles_path);
  g_hash_table_unref (self->sheet_paths);
  g_hash_table_unref (self->format_codes);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Opening, opening_clear)

static gboolean
start_relationship (TailorPart *part, const char *element, const TailorXmlAttributes *attributes)
{
  Opening *self = part->user_data;
  const char *type = tailor_xml_get (attributes, "Type");
  g_autofree char *path =
      g_canonicalize_filename (tailor_xml_get (attributes, "Target"), self->folder);

  if (g_str_has_suffix (type, "/worksheet"))
    g_hash_table_insert (self->sheet_paths, g_strdup (tailor_xml_get (attributes, "Id")),
                         g_steal_pointer (&path));
  else if (g_str_has_suffix (type, "/officeDocument") && self->index_path == NULL)
    self->index_path = g_steal_pointer (&path);
  else if (g_str_has_suffix (type, "/sharedStrings") && self->strings_path == NULL)
    self->strings_path = g_steal_pointer (&path);
  else if (g_str_has_suffix (type, "/styles") && self->styles_path == NULL)
    self->styles_path = g_steal_pointer (&path);

  return g_hash_table_size (self->sheet_paths) <= MAX_SHEETS;
}

static gboolean
start_in_index (TailorPart *part, const char *element, const TailorXmlAttributes *attributes)
{
  const Opening *self = part->user_data;
  TailorWorkbook *workbook = self->workbook;
  const char *path = g_hash_table_lookup (self->sheet_paths, tailor_xml_get (attributes, "id"));
  const char *state = tailor_xml_get (attributes, "state");

  if (g_str_equal (element, "workbookPr"))
    workbook->commons.counts_from_1904 |= tailor_xml_get_flag (attributes, "date1904");
  if (g_str_equal (element, "calcPr"))
    workbook->commons.awaits_calculation = tailor_xml_get_flag (attributes, "fullCalcOnLoad");
  if (!g_str_equal (element, "sheet") || path == NULL
      || (*state != '\0' && !g_str_equal (state, "visible")))
    return TRUE;
  if (g_ptr_array_find_with_equal_func (workbook->paths, path, g_str_equal, NULL))
    return FALSE;

  g_ptr_array_add (workbook->names, g_utf8_make_valid (tailor_xml_get (attributes, "name"), -1));
  g_ptr_array_add (workbook->paths, g_strdup (path));

  return TRUE;
}

static gboolean
end_shared_string (TailorPart *part, const char *element)
{
  Opening *self = part->user_data;

  if (g_str_equal (element, "si"))
    {
      tailor_xml_unescape (part->text);
      tailor_labels_append (self->workbook->commons.strings, part->text->str, part->text->len);
      self->shared_bytes += part->text->len + sizeof (gsize);
      g_string_truncate (part->text, 0);
    }

  return self->shared_bytes <= MAX_SHARED_BYTES;
}

/* The number formats come first, and then the cells' styles, which refer to them. */
static gboolean
start_in_styles (TailorPart *part, const char *element, const TailorXmlAttributes *attributes)
{
  Opening *self = part->user_data;
  const TailorWorksheetCommons *commons = &self->workbook->commons;
  const char *id = tailor_xml_get (attributes, "numFmtId");

  if (part->depth == 2)
    self->in_cell_styles = g_str_equal (element, "cellXfs");
  else if (g_str_equal (element, "numFmt") && g_hash_table_size (self->format_codes) < MAX_STYLES)
    g_hash_table_insert (self->format_codes, g_strdup (id),
                         g_strndup (tailor_xml_get (attributes, "formatCode"), MAX_CODE_LENGTH));
  else if (g_str_equal (element, "xf") && self->in_cell_styles
           && commons->id_formats->len < MAX_STYLES)
    {
      const char *declared = g_hash_table_lookup (self->format_codes, id);
      const char *code = declared != NULL ? declared : tailor_number_format_get_builtin (id);

      g_ptr_array_add (commons->id_formats, tailor_worksheet_dup_id_format (code));
      g_ptr_array_add (commons->format_codes, g_strdup (code));
    }

  return TRUE;
}

/* Reads the part at @path, unless that is NULL or the package lacks it and it is @optional. */
static gboolean
read_part (Opening *self, const char *path, TailorPart part, gboolean optional, GError **error)
{
  const TailorPackage *package = self->workbook->package;

  part.user_data = self;

  return path == NULL || (optional && !tailor_package_has_part (package, path))
         || tailor_package_read_part (package, path, &part, error);
}

/* The relationships of the part @name in @folder stand beside it, in _rels/NAME.rels. */
static gboolean
read_relationships (Opening *self, const char *folder, const char *name, GError **error)
{
  g_autofree char *path = g_strconcat (folder, "/_rels/", name, ".rels", NULL);

  g_free (self->folder);
  self->folder = g_strdup (folder);

  return read_part (self, path, (TailorPart){ .start = start_relationship }, TRUE, error);
}

/* The package's own relationships say where the workbook's index is, and the index's say where its
 * other parts are. */
static gboolean
find_parts (Opening *self, GError **error)
{
  if (!read_relationships (self, "/", "", error))
    return FALSE;

  if (self->index_path != NULL && g_str_has_suffix (self->index_path, ".xml"))
    {
      g_autofree char *folder = g_path_get_dirname (self->index_path);
      g_autofree char *name = g_path_get_basename (self->index_path);

      if (!read_relationships (self, folder, name, error))
        return FALSE;
      if (g_hash_table_size (self->sheet_paths) > 0)
        return TRUE;
    }

  return tailor_input_error (error,
                             _ ("This is a zip archive, but no Excel workbook. Unpack it, or "
                                "save the table as .xlsx or CSV."));
}

TailorWorkbook *
tailor_workbook_open (GBytes *bytes, TailorContext *context, GError **error)
{
  g_autoptr (TailorWorkbook) self = g_new0 (TailorWorkbook, 1);
  g_auto (Opening) opening = {
    .workbook = self,
    .sheet_paths = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free),
    .format_codes = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free),
  };

  self->names = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  self->paths = g_ptr_array_new_with_free_func (g_free);
  self->commons.strings = tailor_labels_new ();
  self->commons.id_formats = g_ptr_array_new_with_free_func (g_free);
  self->commons.format_codes = g_ptr_array_new_with_free_func (g_free);
  self->package = tailor_package_open (bytes, context, error);
  if (self->package == NULL || !find_parts (&opening, error)
      || !read_part (&opening, opening.index_path, (TailorPart){ .start = start_in_index }, FALSE,
                     error)
      || !read_part (&opening, opening.strings_path, (TailorPart){ .end = end_shared_string },
                     FALSE, error)
      || !read_part (&opening, opening.styles_path, (TailorPart){ .start = start_in_styles }, TRUE,
                     error))
    return NULL;

  return self->names->len > 0 || tailor_package_refuse_damaged (error) ? g_steal_pointer (&self)
                                                                       : NULL;
}

void
tailor_workbook_free (TailorWorkbook *self)
{
  g_clear_pointer (&self->package, tailor_package_free);
  g_ptr_array_unref (self->names);
  g_ptr_array_unref (self->paths);
  tailor_labels_unref (self->commons.strings);
  g_ptr_array_unref (self->commons.id_formats);
  g_ptr_array_unref (self->commons.format_codes);
  g_free (self);
}

const char *const *
tailor_workbook_get_sheets (const TailorWorkbook *self)
{
  return (const char *const *) self->names->pdata;
}

TailorGrid *
tailor_workbook_read_sheet (TailorWorkbook *self,
                            gsize sheet,
                            TailorReading *reading,
                            GError **error)
{
  g_return_val_if_fail (sheet < self->paths->len, NULL);

  return tailor_worksheet_read (self->package, self->paths->pdata[sheet], &self->commons, reading,
                                error);
}
