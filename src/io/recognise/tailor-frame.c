#include "io/recognise/tailor-frame.h"

#include <glib/gi18n.h>

#include "io/recognise/tailor-sample.h"

/* Summaries are looked for this far from the end, and titles this far from the start. */
#define EDGE_ROWS 16

typedef struct
{
  TailorFrame *frame;
  TailorSample sample;
  GPtrArray *aside; /* The labels of the rows left out. */
  gsize n_key_rows;
} Search;

static gssize
row_number (const TailorGrid *grid, gsize row)
{
  return row + 1 + grid->row_shift;
}

static gboolean
is_empty_row (const TailorGrid *grid, gsize row)
{
  return tailor_grid_get_code (grid, row, 0) == TAILOR_CODE_EMPTY
         && tailor_grid_count_filled (grid, row) == 0;
}

/* The width of @row without the empty cells at its end. */
static gsize
row_extent (const TailorGrid *grid, gsize row)
{
  gsize extent = tailor_grid_get_width (grid, row);

  while (extent > 0 && tailor_grid_get_code (grid, row, extent - 1) == TAILOR_CODE_EMPTY)
    extent--;

  return extent;
}

static gboolean
find_header (Search *self, TailorReading *reading, GError **error)
{
  const TailorGrid *grid = self->frame->grid;
  const gint64 number = tailor_settings_get_integer (reading->settings, "header-row");

  if (grid->has_header)
    self->frame->header = 0;
  else if (tailor_reading_get (reading, "header-row") == NULL || grid->is_transposed)
    self->frame->header = tailor_sample_find_header (&self->sample);
  else if ((gsize) number <= grid->n_rows)
    self->frame->header = number - 1;
  else
    return tailor_reading_ask (reading, "header-row", error,
                               _ ("There is no row %zu to be the header."), (gsize) number);

  return TRUE;
}

static void
set_row_aside (Search *self, gsize row, TailorRowKind kind)
{
  self->n_key_rows += kind == TAILOR_ROW_KEY;
  if (kind == TAILOR_ROW_KEY)
    self->frame->key_row = row;
  else if (kind == TAILOR_ROW_MAXIMUM && self->frame->maximum_row < 0)
    self->frame->maximum_row = row;
  else
    g_ptr_array_add (self->aside, (char *) tailor_row_get_label (self->frame->grid, row));
}

static gboolean
repeats_header (const TailorFrame *self, gsize row)
{
  for (gsize c = 0; self->header >= 0 && c < tailor_grid_get_width (self->grid, self->header); c++)
    if (tailor_grid_get_code (self->grid, row, c)
        != tailor_grid_get_code (self->grid, self->header, c))
      return FALSE;

  return self->header >= 0;
}

/* The rows that can be told anywhere in the table, at little cost. */
static TailorRowKind
classify_inner_row (const TailorFrame *self, gsize row)
{
  const guint8 first = tailor_grid_get_code (self->grid, row, 0);
  const char *label = first == TAILOR_CODE_SPILLED ? tailor_grid_peek_spilled (self->grid, row)
                                                   : tailor_row_get_label (self->grid, row);

  if ((label[0] | ' ') == 'k' && g_ascii_strcasecmp (label, "key") == 0
      && tailor_grid_get_width (self->grid, row) > 3
      && !tailor_row_is_person_called_key (self->grid, row))
    return TAILOR_ROW_KEY;
  if ((label[0] == '#' && tailor_grid_get_width (self->grid, row) == 1 && self->grid->n_columns > 1)
      || repeats_header (self, row))
    return TAILOR_ROW_ASIDE;

  return TAILOR_ROW_DATA;
}

static TailorRowKind
classify_upper_row (const Search *self, gsize row)
{
  return tailor_sample_could_be_bare_key (&self->sample, row, self->frame->header)
             ? TAILOR_ROW_KEY
             : tailor_sample_classify_row (&self->sample, row, row, TRUE, TRUE);
}

static void
collect_rows (Search *self)
{
  TailorFrame *frame = self->frame;

  frame->rows = g_new (guint32, frame->grid->n_rows);
  for (gsize row = 0; row < frame->grid->n_rows; row++)
    if ((gssize) row != frame->header && !is_empty_row (frame->grid, row))
      {
        const TailorRowKind kind = (gssize) row < frame->header ? classify_upper_row (self, row)
                                                                : classify_inner_row (frame, row);

        if (kind == TAILOR_ROW_DATA && (gssize) row > frame->header)
          frame->rows[frame->n_rows++] = row;
        else
          set_row_aside (self, row, kind);
      }
}

/* Whether an empty row lies between two rows of the body, in a table that is not double-spaced. */
static gboolean
is_set_apart (const TailorFrame *self, gsize near, gsize far)
{
  const gsize middle = self->n_rows / 2;

  return self->n_rows > 2 && self->rows[middle] + 1 == self->rows[middle + 1]
         && self->rows[far] - self->rows[near] > far - near;
}

static void
trim_rows (Search *self)
{
  TailorFrame *frame = self->frame;
  const gsize n = frame->n_rows, edge = MIN (EDGE_ROWS, n / 2);
  gsize first = 0, end = n;

  for (; first < MIN (EDGE_ROWS, n - 1); first++)
    {
      const TailorRowKind kind = tailor_sample_classify_row (
          &self->sample, frame->rows[first], frame->rows[MAX (n / 2, first + 1)], TRUE,
          frame->header < 0 && first < edge && is_set_apart (frame, first, edge));

      if (kind == TAILOR_ROW_DATA)
        break;
      set_row_aside (self, frame->rows[first], kind);
    }
  for (; end > first + 1 && n - end < EDGE_ROWS; end--)
    {
      const TailorRowKind kind = tailor_sample_classify_row (
          &self->sample, frame->rows[end - 1], frame->rows[first], FALSE,
          end > n - edge && is_set_apart (frame, n - edge - 1, end - 1));

      if (kind == TAILOR_ROW_DATA)
        break;
      set_row_aside (self, frame->rows[end - 1], kind);
    }

  frame->n_rows = end - first;
  memmove (frame->rows, frame->rows + first, frame->n_rows * sizeof (guint32));
}

/* R names no column of row names: every row then has one cell more than the header. */
static gboolean
has_row_names (const TailorFrame *self)
{
  const gsize width = tailor_grid_get_width (self->grid, self->header) + 1;
  gboolean used = FALSE;

  for (gsize i = 0; i < self->n_rows; i++)
    {
      if (tailor_grid_get_width (self->grid, self->rows[i]) != width)
        return FALSE;
      used |= tailor_grid_get_code (self->grid, self->rows[i], width - 1) != TAILOR_CODE_EMPTY;
    }

  return used && tailor_name_rank_as_id (tailor_grid_get_text (self->grid, self->header, 0)) < 3;
}

static gboolean
measure_columns (TailorFrame *self, gsize typical_width, TailorReading *reading, GError **error)
{
  const TailorGrid *grid = self->grid;
  const gboolean pad = tailor_settings_get_flag (reading->settings, "pad-rows");
  gsize most = typical_width;

  if (self->header >= 0)
    {
      self->name_shift = grid->is_delimited && !grid->has_header && has_row_names (self);
      self->n_columns = row_extent (grid, self->header) + self->name_shift;
      most = tailor_grid_get_width (grid, self->header) + self->name_shift;
    }
  if (!grid->is_delimited || (pad && self->header < 0))
    most = grid->n_columns;
  for (gsize i = 0; i < self->n_rows && self->n_columns < most; i++)
    self->n_columns = CLAMP (row_extent (grid, self->rows[i]), self->n_columns, most);

  for (gsize i = 0; i < self->n_rows && grid->is_delimited; i++)
    {
      const gsize row = self->rows[i], width = tailor_grid_get_width (grid, row);

      if (width > self->n_columns && row_extent (grid, row) > self->n_columns)
        return tailor_input_error (
            error,
            _ ("Row %zd has %'zu cells, but the table has %zu columns: column %zu holds %s. Look "
               "for a stray separator, or a label that needs quotation marks."),
            row_number (grid, row), width, self->n_columns, row_extent (grid, row),
            tailor_reading_quote (reading,
                                  tailor_grid_get_text (grid, row, row_extent (grid, row) - 1)));
      if (width < self->n_columns && !pad)
        return tailor_reading_ask (
            reading, "pad-rows", error,
            _ ("Row %zd ends after column %zu, but the table has %zu columns. Mend the row, or "
               "have the cells it lacks at its end read as missing."),
            row_number (grid, row), width, self->n_columns);
    }

  return TRUE;
}

static gboolean
is_bare_row (const TailorFrame *self, gsize row)
{
  return self->grid->is_delimited && self->n_columns > 1
         && tailor_grid_get_width (self->grid, row) >= self->n_columns
         && is_empty_row (self->grid, row);
}

static gsize
first_body_row (const TailorFrame *self)
{
  return self->header >= 0 ? (gsize) self->header + 1 : self->rows[0];
}

TailorFrame *
tailor_frame_new (const TailorGrid *grid, TailorReading *reading, GError **error)
{
  g_autoptr (TailorFrame) self = g_new (TailorFrame, 1);
  g_autoptr (GPtrArray) aside = g_ptr_array_new ();
  Search search = { .frame = self, .aside = aside };

  *self = (TailorFrame){ .grid = grid, .header = -1, .key_row = -1, .maximum_row = -1 };
  tailor_sample_init (&search.sample, grid);
  if (search.sample.n_rows == 0)
    {
      tailor_input_error (error, _ ("It is empty."));
      return NULL;
    }
  if (!find_header (&search, reading, error))
    return NULL;

  collect_rows (&search);
  if (self->n_rows == 0)
    {
      tailor_input_error (error, _ ("It has a header, but no rows of data below that."));
      return NULL;
    }
  trim_rows (&search);
  if (search.n_key_rows > 1)
    {
      tailor_input_error (error,
                          _ ("There are several rows of keys, such as row %zd. Give each form a "
                             "file of its own, with one key."),
                          row_number (grid, self->key_row));
      return NULL;
    }
  if (aside->len > 0)
    tailor_reading_note (reading,
                         ngettext ("%'u row was left out as a title, summary or remark: %s.",
                                   "%'u rows were left out as titles, summaries or remarks: %s.",
                                   aside->len),
                         aside->len, tailor_reading_quote_all (reading, aside));
  if (self->key_row >= 0 && self->key_row < self->header)
    tailor_reading_note (reading, _ ("Row %zd, above the header, was read as the key."),
                         row_number (grid, self->key_row));
  if (self->maximum_row >= 0)
    tailor_reading_note (reading, _ ("Row %zd was read as the items’ full marks, not as a person."),
                         row_number (grid, self->maximum_row));
  if (!measure_columns (self, search.sample.width, reading, error))
    return NULL;

  for (gsize i = 0, row = first_body_row (self); i < self->n_rows; i++, row++)
    for (; row < self->rows[i]; row++)
      self->n_bare_rows += is_bare_row (self, row);

  return g_steal_pointer (&self);
}

void
tailor_frame_free (TailorFrame *self)
{
  g_free (self->rows);
  g_free (self->columns);
  g_free (self->counts);
  g_free (self);
}

void
tailor_frame_restore_bare_rows (TailorFrame *self)
{
  const gsize first = first_body_row (self);
  gsize kept = self->n_rows, to = self->n_rows + self->n_bare_rows;

  self->n_rows = to;
  for (gsize row = self->rows[kept - 1] + 1; row-- > first && to > kept;)
    if (kept > 0 && self->rows[kept - 1] == row)
      self->rows[--to] = self->rows[--kept];
    else if (is_bare_row (self, row))
      self->rows[--to] = row;
  for (gsize c = 0; c < self->n_columns; c++)
    self->counts[TAILOR_CODE_EMPTY * self->n_columns + c] += self->n_bare_rows;
  self->n_bare_rows = 0;
}

const char *
tailor_frame_get_name (const TailorFrame *self, gsize column)
{
  return self->header >= 0 && column >= self->name_shift
             ? tailor_grid_get_text (self->grid, self->header, column - self->name_shift)
             : "";
}

const char *
tailor_frame_name_column (const TailorFrame *self, gsize column, TailorReading *reading)
{
  const char *name = tailor_frame_get_name (self, column);
  g_autofree char *number = g_strdup_printf ("#%zu", column + 1);

  return tailor_reading_quote (reading, *name != '\0' ? name : number);
}

const char *
tailor_frame_name_cell (const TailorFrame *self,
                        gsize grid_row,
                        gsize column,
                        TailorReading *reading)
{
  const gssize across = column + 1 + self->grid->column_shift,
               down = row_number (self->grid, grid_row);
  const gssize row = self->grid->is_transposed ? across : down,
               place = self->grid->is_transposed ? down : across;
  const char *name = tailor_frame_get_name (self, column);
  g_autofree char *text = *name != '\0'
                              ? g_strdup_printf (_ ("Row %zd, column %zd (%s)"), row, place,
                                                 tailor_reading_quote (reading, name))
                              : g_strdup_printf (_ ("Row %zd, column %zd"), row, place);

  return g_string_chunk_insert (reading->scratch, text);
}
