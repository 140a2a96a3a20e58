#include "io/import/tailor-import.h"

#include <glib/gi18n.h>

#include "io/containers/tailor-container.h"
#include "io/recognise/tailor-answer-strings.h"
#include "io/recognise/tailor-info-files.h"
#include "io/recognise/tailor-items.h"
#include "io/recognise/tailor-layouts.h"
#include "io/sitting/tailor-sitting-file.h"
#include "io/sitting/tailor-sitting-import.h"

/* The outcome of reading one table. */
typedef struct
{
  TailorReading *reading;
  TailorDataset *dataset; /* One of these two. */
  GError *error;
  gsize size; /* Its cells, if it could be what the user is after; else 0. */
} Attempt;

static const struct
{
  TailorDatasetKind kind;
  gboolean (*read) (TailorFrame *frame,
                    TailorDataset *dataset,
                    TailorReading *reading,
                    GError **error);
  const char *refusal;
} layouts[] = {
#define NOT_RESPONSES N_ ("It holds responses, which cannot be used here.")
  [TAILOR_LAYOUT_WIDE] = { TAILOR_DATASET_RESPONSES, tailor_wide_read, NOT_RESPONSES },
  [TAILOR_LAYOUT_LONG] = { TAILOR_DATASET_RESPONSES, tailor_long_read, NOT_RESPONSES },
  [TAILOR_LAYOUT_ITEMS_IN_ROWS] = { TAILOR_DATASET_RESPONSES, tailor_wide_read, NOT_RESPONSES },
  [TAILOR_LAYOUT_SCORES] = { TAILOR_DATASET_SCORES, tailor_score_table_read,
                             N_ ("It is a score table, which serves only for comparing the "
                                 "efficiency of tests. Each person’s answers are needed here.") },
  [TAILOR_LAYOUT_BANK] = { TAILOR_DATASET_BANK, tailor_bank_table_read,
                           N_ ("It is an item bank, which holds the items’ parameters. Each "
                               "person’s answers are needed here.") },
};

static void
attempt_clear (Attempt *self)
{
  g_clear_pointer (&self->reading, tailor_reading_free);
  g_clear_pointer (&self->dataset, tailor_dataset_unref);
  g_clear_error (&self->error);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Attempt, attempt_clear)

static TailorLayout
find_layout (const TailorFrame *frame, TailorDatasetKind kinds)
{
  if (frame->grid->lacks_scaling)
    return TAILOR_LAYOUT_BANK;
  if (kinds == TAILOR_DATASET_SCORES)
    return TAILOR_LAYOUT_SCORES;
  if (frame->grid->n_items > 0)
    return TAILOR_LAYOUT_WIDE;
  if (tailor_long_matches (frame))
    return TAILOR_LAYOUT_LONG;
  if (tailor_score_table_matches (frame))
    return TAILOR_LAYOUT_SCORES;

  return tailor_bank_table_matches (frame) ? TAILOR_LAYOUT_BANK : TAILOR_LAYOUT_WIDE;
}

/* Returns: (transfer full): @grid with its table turned, so that the persons are rows. */
static TailorGrid *
turn_grid (const TailorGrid *grid, TailorReading *reading, GError **error)
{
  g_autoptr (TailorFrame) frame = tailor_frame_new (grid, reading, error);
  g_autoptr (TailorGrid) turned = NULL;

  if (frame == NULL)
    return NULL;

  turned = tailor_grid_transpose (grid, frame->header >= 0 ? (gsize) frame->header : frame->rows[0],
                                  frame->name_shift);

  return tailor_grid_check (turned, error) ? g_steal_pointer (&turned) : NULL;
}

static void
recognise (Attempt *self, const TailorGrid *grid, TailorDatasetKind kinds, const char *name)
{
  TailorLayout layout = tailor_settings_get_choice (self->reading->settings, "layout");
  g_autoptr (TailorGrid) turned = NULL;
  g_autoptr (TailorGrid) spread = NULL;
  g_autoptr (TailorFrame) frame = NULL;
  g_autoptr (TailorDataset) dataset = NULL;

  /* A bank that goes with responses gets their settings, but their layout is not its own. */
  if (kinds == TAILOR_DATASET_BANK)
    layout = TAILOR_LAYOUT_BANK;
  if (layout == TAILOR_LAYOUT_ITEMS_IN_ROWS
      && (grid = turned = turn_grid (grid, self->reading, &self->error)) == NULL)
    return;
  frame = tailor_frame_new (grid, self->reading, &self->error);
  if (frame == NULL || !tailor_frame_count (frame, self->reading, &self->error))
    return;

  layout = self->reading->preview->layout =
      layout != TAILOR_LAYOUT_AUTO ? layout : find_layout (frame, kinds);
  if (layout == TAILOR_LAYOUT_WIDE && (spread = tailor_answer_strings_spread (frame)) != NULL)
    {
      if (tailor_grid_check (spread, &self->error))
        recognise (self, spread, kinds, name);
      return;
    }

  dataset = tailor_dataset_new (layouts[layout].kind, name);
  if (!(kinds & dataset->kind))
    tailor_input_error (&self->error, "%s", _ (layouts[layout].refusal));
  else if (layouts[layout].read (frame, dataset, self->reading, &self->error))
    self->dataset = g_steal_pointer (&dataset);

  if (frame->n_rows >= 3
      && (self->dataset != NULL ? frame->n_columns >= 2
                                : self->reading->preview->codes->len > 0 && frame->n_columns >= 4))
    self->size = frame->n_rows * frame->n_columns;
}

static void
read_table (Attempt *self,
            TailorContainer *container,
            gsize sheet,
            TailorDatasetKind kinds,
            const char *name)
{
  g_autoptr (TailorGrid) grid =
      tailor_container_take_grid (container, sheet, self->reading, &self->error);

  self->reading->preview->sheet = sheet;
  if (grid != NULL)
    recognise (self, grid, kinds, name);
}

/* How well a sheet serves: as data, as something that was at least read or understood, as a table
 * at all. */
static guint
rank_attempt (const Attempt *self)
{
  return self->size > 0 ? 3
         : self->dataset != NULL
                 || g_error_matches (self->error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED)
             ? 2
             : self->reading->preview->columns->len > 1 || self->reading->preview->question != NULL;
}

static gboolean
ends_search (const GError *error)
{
  return g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED)
         || g_error_matches (error, TAILOR_ERROR, TAILOR_ERROR_LIMIT);
}

/* Takes the one sheet that holds data. Of several, it shows the first and asks. */
static void
search_sheets (Attempt *self, TailorContainer *container, TailorDatasetKind kinds, const char *name)
{
  const char *const *sheets = tailor_container_get_sheets (container);

  read_table (self, container, 0, kinds, name);
  for (gsize sheet = 1; sheets[sheet] != NULL && !ends_search (self->error); sheet++)
    {
      g_auto (Attempt) other = { tailor_reading_new (self->reading->settings,
                                                     self->reading->context) };

      read_table (&other, container, sheet, kinds, name);
      if (self->size > 0 && other.size > 0)
        {
          g_clear_pointer (&self->dataset, tailor_dataset_unref);
          g_clear_error (&self->error);
          tailor_reading_ask_among (
              self->reading,
              tailor_reading_list_offers (self->reading, "sheet",
                                          sheets[self->reading->preview->sheet], "sheet",
                                          sheets[sheet], NULL),
              &self->error, _ ("The sheets %s and %s both hold data. Choose one."),
              tailor_reading_quote (self->reading, sheets[self->reading->preview->sheet]),
              tailor_reading_quote (self->reading, sheets[sheet]));
          return;
        }
      if (rank_attempt (&other) > rank_attempt (self) || ends_search (other.error))
        {
          const Attempt worse = *self;

          *self = other;
          other = worse;
        }
    }
}

static gssize
find_sheet (const char *const *sheets, const char *wanted)
{
  guint64 number = 0;

  for (gsize sheet = 0; sheets[sheet] != NULL; sheet++)
    if (g_ascii_strcasecmp (sheets[sheet], wanted) == 0)
      return sheet;
  g_ascii_string_to_unsigned (wanted, 10, 1, g_strv_length ((GStrv) sheets), &number, NULL);

  return (gssize) number - 1;
}

static void
read_workbook (Attempt *self, TailorContainer *container, TailorDatasetKind kinds, const char *name)
{
  const char *const *sheets = tailor_container_get_sheets (container);
  const char *wanted = tailor_reading_get (self->reading, "sheet");
  g_autoptr (GPtrArray) others = g_ptr_array_new ();
  const char *used;

  if (wanted == NULL)
    search_sheets (self, container, kinds, name);
  else if (find_sheet (sheets, wanted) >= 0)
    read_table (self, container, find_sheet (sheets, wanted), kinds, name);
  else
    tailor_reading_ask (self->reading, "sheet", &self->error,
                        _ ("There is no sheet %s. Give a sheet’s name or its number."),
                        tailor_reading_quote (self->reading, wanted));

  self->reading->preview->sheets = g_strdupv ((GStrv) sheets);
  for (gsize sheet = 0; sheets[sheet] != NULL; sheet++)
    if (sheet != self->reading->preview->sheet)
      g_ptr_array_add (others, (char *) sheets[sheet]);
  if (others->len == 0)
    return;

  used = tailor_reading_quote (self->reading, sheets[self->reading->preview->sheet]);
  tailor_reading_note (self->reading, _ ("The sheet %s was read, and not %s."), used,
                       tailor_reading_quote_all (self->reading, others));
  if (g_strcmp0 (self->reading->preview->question, "sheet") != 0)
    g_prefix_error (&self->error, _ ("Sheet %s: "), used);
}

char *
tailor_source_dup_name (const TailorSource *self)
{
  g_autofree char *basename = self->file != NULL ? g_file_get_basename (self->file) : NULL;

  return basename != NULL ? g_filename_display_name (basename) : g_strdup (self->name);
}

static TailorContainer *
open_source (const TailorSource *source, TailorReading *reading, GError **error)
{
  g_autoptr (GInputStream) stream = NULL;

  if (source->file != NULL)
    return tailor_container_open_file (source->file, reading, error);

  stream = g_memory_input_stream_new_from_bytes (source->bytes);

  return tailor_container_open (stream, g_bytes_get_size (source->bytes), reading, error);
}

TailorDataset *
tailor_import (const TailorSource *source,
               TailorDatasetKind kinds,
               const TailorSettings *settings,
               TailorContext *context,
               TailorPreview **preview,
               GError **error)
{
  g_autofree char *name = tailor_source_dup_name (source);
  g_autofree char *path = source->file != NULL ? g_file_get_path (source->file) : NULL;
  g_autoptr (TailorSettings) choices = tailor_settings_new ();
  g_auto (Attempt) attempt = { tailor_reading_new (choices, context) };
  g_autoptr (TailorContainer) container = NULL;

  tailor_settings_add_group (choices, &tailor_import_settings);
  if (settings != NULL)
    tailor_settings_merge (choices, settings);

  if (tailor_sitting_file_matches (path))
    attempt.dataset = tailor_sitting_import (path, name, kinds, attempt.reading, &attempt.error);
  else
    container = open_source (source, attempt.reading, &attempt.error);
  if (container != NULL && tailor_container_get_sheets (container) != NULL)
    read_workbook (&attempt, container, kinds, name);
  else if (container != NULL)
    read_table (&attempt, container, 0, kinds, name);

  if (attempt.dataset != NULL && attempt.dataset->kind == TAILOR_DATASET_RESPONSES
      && !tailor_info_files_apply (attempt.dataset->answers, attempt.reading, &attempt.error))
    g_clear_pointer (&attempt.dataset, tailor_dataset_unref);

  if (attempt.dataset == NULL)
    attempt.reading->preview->problem = g_strdup (attempt.error->message);
  if (preview != NULL)
    *preview = g_steal_pointer (&attempt.reading->preview);
  if (attempt.dataset == NULL)
    {
      g_propagate_prefixed_error (error, g_steal_pointer (&attempt.error),
                                  _ ("Could not read “%s”: "), name);
      return NULL;
    }

  if (attempt.dataset->answers != NULL)
    {
      g_autoptr (TailorAnswers) read = attempt.dataset->answers;

      attempt.dataset->answers = tailor_answers_convert (read, TAILOR_STORAGE_BY_DENSITY);
    }
  attempt.dataset->path = g_steal_pointer (&path);
  tailor_settings_merge (attempt.dataset->import, choices);
  if (attempt.reading->lowest_rating != 0)
    tailor_settings_put_number (attempt.dataset->import, "lowest-rating",
                                attempt.reading->lowest_rating);
  tailor_notes_extend (attempt.dataset->notes, attempt.reading->notes);

  return g_steal_pointer (&attempt.dataset);
}

TailorDataset *
tailor_dataset_load (GFile *file,
                     TailorDatasetKind kinds,
                     const TailorSettings *settings,
                     TailorContext *context,
                     GError **error)
{
  return tailor_import (&(TailorSource){ .file = file }, kinds, settings, context, NULL, error);
}

TailorDataset *
tailor_dataset_exclude_items (const TailorDataset *responses, const gboolean *excluded)
{
  const TailorAnswers *answers = responses->answers;
  TailorDataset *self = tailor_dataset_new (TAILOR_DATASET_RESPONSES, responses->name);
  g_autoptr (TailorReading) reading = tailor_reading_new (responses->import, NULL);
  g_autoptr (GString) list = g_string_new (tailor_reading_get (reading, "exclude-items"));
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  g_autofree guint32 *kept = g_new (guint32, answers->n_items);
  gsize n = 0;

  for (gsize j = 0; j < answers->n_items; j++)
    if (excluded[j])
      {
        g_ptr_array_add (names, (char *) tailor_labels_get (answers->item_labels, j));
        tailor_list_append (list, tailor_labels_get (answers->item_labels, j));
      }
    else
      kept[n++] = j;

  self->answers = tailor_answers_select (answers, NULL, 0, kept, n);
  self->path = g_strdup (responses->path);
  tailor_settings_merge (self->import, responses->import);
  tailor_settings_put (self->import, "exclude-items", list->len > 0 ? list->str : NULL);
  tailor_items_note_excluded (names, reading);
  tailor_notes_extend (self->notes, responses->notes);
  tailor_notes_extend (self->notes, reading->notes);

  return self;
}
