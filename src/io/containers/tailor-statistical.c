#include "io/containers/tailor-statistical.h"

#include <glib/gi18n.h>
#include <readstat.h>

#include "io/tailor-number.h"

#define CELLS_BETWEEN_CHECKS (1 << 14)
/* An item has few values; a longer set of labels belongs to some other variable. */
#define MAX_LABELS_IN_SET 16

struct _TailorStatisticalFormat
{
  const char *program;
  readstat_error_t (*parse) (readstat_parser_t *parser, const char *path, void *user_data);
  gsize offset;
  const char *signature;
};

static const TailorStatisticalFormat formats[] = {
  { "Stata", readstat_parse_dta, 0, "<stata_dta>" },
  { "SPSS", readstat_parse_sav, 0, "$FL2" },
  { "SPSS", readstat_parse_sav, 0, "$FL3" },
  { "SPSS", readstat_parse_por, 40, "ASCII SPSS PORT FILE" },
  { "SAS", readstat_parse_sas7bdat, 12, "\xc2\xea\x81\x60\xb3\x14\x11\xcf" },
  { "SAS", readstat_parse_xport, 0, "HEADER RECORD*******LIB" },
};

typedef struct
{
  const char *data;
  gsize size;
  gsize position;

  TailorGrid *grid;
  TailorContext *context;
  GError *error;
  gsize n_cells;
  gsize n_declared_missing;
  GPtrArray *set_names;   /* Each variable's set of value labels; (nullable) elements. */
  GHashTable *label_sets; /* A set's name → a GPtrArray of values and labels in turn. */
} Parse;

const TailorStatisticalFormat *
tailor_statistical_find_format (const char *head, gsize size)
{
  /* Before Stata 13: the release, the byte order, and a 1. */
  if (size > 4 && head[0] >= 104 && head[0] <= 115 && (head[1] == 1 || head[1] == 2)
      && head[2] == 1)
    return &formats[0];

  for (const TailorStatisticalFormat *format = formats; format < formats + G_N_ELEMENTS (formats);
       format++)
    if (size >= format->offset + strlen (format->signature)
        && memcmp (head + format->offset, format->signature, strlen (format->signature)) == 0)
      return format;

  return NULL;
}

static int
open_cb (const char *path, void *user_data)
{
  return 0;
}

static int
close_cb (void *user_data)
{
  return 0;
}

static readstat_off_t
seek_cb (readstat_off_t offset, readstat_io_flags_t whence, void *user_data)
{
  Parse *parse = user_data;
  const gsize base = whence == READSTAT_SEEK_SET   ? 0
                     : whence == READSTAT_SEEK_CUR ? parse->position
                                                   : parse->size;

  if (offset < -(readstat_off_t) base || offset > (readstat_off_t) (parse->size - base))
    return -1;
  parse->position = base + offset;

  return parse->position;
}

static ssize_t
read_cb (void *buffer, size_t wanted, void *user_data)
{
  Parse *parse = user_data;
  const gsize n = MIN (wanted, parse->size - parse->position);

  if (n > 0)
    memcpy (buffer, parse->data + parse->position, n);
  parse->position += n;

  return n;
}

static readstat_error_t
update_cb (long size, readstat_progress_handler handler, void *user_data, void *io_data)
{
  return READSTAT_OK;
}

/* Returns: (transfer none): @buffer, or the value's own string. */
static const char *
value_text (readstat_value_t value, char *buffer)
{
  if (readstat_value_type_class (value) == READSTAT_TYPE_CLASS_STRING)
    return readstat_string_value (value) != NULL ? readstat_string_value (value) : "";

  tailor_number_serialize (buffer, readstat_double_value (value));

  return buffer;
}

static int
variable_cb (int index, readstat_variable_t *variable, const char *set_name, void *user_data)
{
  Parse *parse = user_data;
  const char *name = readstat_variable_get_name (variable);
  const char *label = readstat_variable_get_label (variable);

  tailor_grid_add_string (parse->grid, name != NULL ? name : "");
  g_ptr_array_add (parse->set_names, g_strdup (set_name));
  if (label != NULL)
    tailor_grid_set_column_label (parse->grid, parse->set_names->len - 1, label);

  return READSTAT_HANDLER_OK;
}

static int
weight_cb (readstat_variable_t *variable, void *user_data)
{
  Parse *parse = user_data;

  parse->grid->weight_column = readstat_variable_get_index (variable);

  return READSTAT_HANDLER_OK;
}

static int
value_cb (int row, readstat_variable_t *variable, readstat_value_t value, void *user_data)
{
  Parse *parse = user_data;
  const gboolean missing = readstat_value_is_missing (value, variable);
  char buffer[TAILOR_NUMBER_SIZE];

  if (readstat_variable_get_index (variable) == 0)
    tailor_grid_end_row (parse->grid);
  parse->n_declared_missing += missing && !readstat_value_is_system_missing (value);
  tailor_grid_add_string (parse->grid, missing ? "" : value_text (value, buffer));

  if (++parse->n_cells % CELLS_BETWEEN_CHECKS == 0)
    {
      tailor_context_report (parse->context, (double) parse->position / parse->size, NULL);
      if (!tailor_context_check (parse->context, &parse->error))
        return READSTAT_HANDLER_ABORT;
    }

  return tailor_grid_check (parse->grid, &parse->error) ? READSTAT_HANDLER_OK
                                                        : READSTAT_HANDLER_ABORT;
}

static int
value_label_cb (const char *set_name, readstat_value_t value, const char *label, void *user_data)
{
  Parse *parse = user_data;
  GPtrArray *set = g_hash_table_lookup (parse->label_sets, set_name);
  char buffer[TAILOR_NUMBER_SIZE];

  if (set == NULL)
    {
      set = g_ptr_array_new_with_free_func (g_free);
      g_hash_table_insert (parse->label_sets, g_strdup (set_name), set);
    }
  if (label != NULL && set->len < 2 * MAX_LABELS_IN_SET)
    {
      g_ptr_array_add (set, g_strdup (value_text (value, buffer)));
      g_ptr_array_add (set, g_strdup (label));
    }

  return READSTAT_HANDLER_OK;
}

static void
attach_value_labels (const Parse *parse)
{
  for (guint column = 0; column < parse->set_names->len; column++)
    {
      const char *name = parse->set_names->pdata[column];
      const GPtrArray *set = name != NULL ? g_hash_table_lookup (parse->label_sets, name) : NULL;

      for (guint i = 0; set != NULL && i < set->len; i += 2)
        tailor_grid_set_value_label (parse->grid, column, set->pdata[i], set->pdata[i + 1]);
    }
}

static readstat_error_t
run_parser (const TailorStatisticalFormat *format, Parse *parse, const char *encoding)
{
  readstat_parser_t *parser = readstat_parser_init ();
  readstat_error_t status;

  readstat_set_open_handler (parser, open_cb);
  readstat_set_close_handler (parser, close_cb);
  readstat_set_seek_handler (parser, seek_cb);
  readstat_set_read_handler (parser, read_cb);
  readstat_set_update_handler (parser, update_cb);
  readstat_set_io_ctx (parser, parse);
  readstat_set_variable_handler (parser, variable_cb);
  readstat_set_fweight_handler (parser, weight_cb);
  readstat_set_value_handler (parser, value_cb);
  readstat_set_value_label_handler (parser, value_label_cb);
  if (encoding != NULL)
    readstat_set_file_character_encoding (parser, encoding);
  status = format->parse (parser, "", parse);
  readstat_parser_free (parser);

  return status;
}

TailorGrid *
tailor_statistical_read (const TailorStatisticalFormat *format,
                         GBytes *bytes,
                         TailorReading *reading,
                         GError **error)
{
  g_autoptr (TailorGrid) grid = tailor_grid_new ();
  g_autoptr (GPtrArray) set_names = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GHashTable) label_sets =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_ptr_array_unref);
  Parse parse = { .data = g_bytes_get_data (bytes, NULL),
                  .size = g_bytes_get_size (bytes),
                  .grid = grid,
                  .context = reading->context,
                  .set_names = set_names,
                  .label_sets = label_sets };
  const readstat_error_t status =
      run_parser (format, &parse, tailor_reading_get (reading, "encoding"));

  if (parse.error != NULL)
    g_propagate_error (error, parse.error);
  else if (status == READSTAT_ERROR_CONVERT_BAD_STRING
           || status == READSTAT_ERROR_UNSUPPORTED_CHARSET)
    tailor_reading_ask (reading, "encoding", error,
                        _ ("The text in this %s file is not valid in its encoding. Choose another, "
                           "such as Windows-1252."),
                        format->program);
  else if (status != READSTAT_OK)
    tailor_input_error (error, _ ("This %s file is damaged or cut short (%s). Save it again."),
                        format->program, readstat_error_message (status));
  if (parse.error != NULL || status != READSTAT_OK)
    return NULL;

  tailor_grid_end_row (grid);
  grid->has_header = TRUE;
  grid->row_shift = -1;
  attach_value_labels (&parse);
  if (parse.n_declared_missing > 0)
    tailor_reading_note (reading,
                         ngettext ("%'zu cell holds a value that the file declares missing.",
                                   "%'zu cells hold values that the file declares missing.",
                                   parse.n_declared_missing),
                         parse.n_declared_missing);

  return tailor_grid_check (grid, error) ? g_steal_pointer (&grid) : NULL;
}
