#include "io/recognise/tailor-wide-cells.h"

#include "data/tailor-answers-builder.h"
#include "io/recognise/tailor-items.h"
#include "io/tailor-bytes.h"

#define CELLS_IN_BLOCK (1 << 20)

/* Eight items in a row. If they are adjacent columns with one code for right, and one for wrong or
 * else for missing, as they nearly always are, a word of cells is scored at once. */
typedef struct
{
  gboolean at_once;
  guint64 right_codes;
  guint64 other_codes;
  guint64 own_bytes;      /* Those of a word of cells that are its items'. The rest may be unset. */
  guint64 by_missing;     /* A bit for each item whose other code is that for missing. */
  gboolean packs_at_once; /* Their raw choices are the lower halves of adjacent codes. */
} Octet;

typedef struct
{
  const TailorFrame *frame;
  const TailorCoding *items;
  const Octet *octets;
  TailorAnswers *answers;
} Filling;

/* The one code of @item that means @answer; a code that no item has if there is none; else -1. */
static int
sole_code (const TailorCoding *item, TailorAnswer answer)
{
  int found = TAILOR_CODE_SPILLED;

  for (int code = 0; code < TAILOR_CODE_SPILLED && found >= 0; code++)
    if (item->answers[code] == answer && item->counts[code * item->stride] > 0)
      found = found == TAILOR_CODE_SPILLED ? code : -1;

  return found;
}

static Octet
plan_octet (const TailorCoding *items, gsize n)
{
  Octet octet = { TRUE, G_MAXUINT64, G_MAXUINT64, .own_bytes = G_MAXUINT64 >> (64 - 8 * n),
                  .packs_at_once = TRUE };

  for (gsize j = 0; j < n; j++)
    {
      const int right = sole_code (&items[j], TAILOR_RIGHT),
                wrong = sole_code (&items[j], TAILOR_WRONG);
      const gboolean by_missing = wrong < 0;
      const int other = by_missing ? sole_code (&items[j], TAILOR_MISSING) : wrong;

      octet.at_once &= right >= 0 && other >= 0 && items[j].column == items[0].column + j;
      octet.packs_at_once &= items[j].slots_are_codes && items[j].column == items[0].column + j;
      octet.right_codes ^= (guint64) (guint8) ~right << (8 * j);
      octet.other_codes ^= (guint64) (guint8) ~other << (8 * j);
      octet.by_missing |= (guint64) by_missing << j;
    }

  return octet;
}

/* Returns: (transfer full) */
static Octet *
plan_octets (const TailorCoding *items, gsize n_items)
{
  Octet *octets = g_new (Octet, n_items / 8 + 1);

  for (gsize first = 0; first < n_items; first += 8)
    octets[first / 8] = plan_octet (items + first, MIN (n_items - first, 8));

  return octets;
}

static void
fill_row (const Filling *self, const guint8 *codes, gsize person)
{
  const gsize n_items = self->answers->n_items;
  const TailorAnswerRow row = tailor_answers_get_row (self->answers, person);

  for (gsize w = 0; w < row.n_words; w++)
    {
      const gsize end = MIN (64 * w + 64, n_items);
      const guint64 used = G_MAXUINT64 >> (64 * w + 64 - end);
      guint64 right = 0, wrong = 0;

      for (gsize first = 64 * w; first < end; first += 8)
        {
          const Octet *octet = &self->octets[first / 8];
          guint64 cells, passed, others;

          if (!octet->at_once)
            {
              for (gsize j = first; j < MIN (first + 8, end); j++)
                {
                  const gint8 answer = self->items[j].answers[codes[self->items[j].column]];

                  right |= (guint64) (answer == TAILOR_RIGHT) << (j % 64);
                  wrong |= (guint64) (answer == TAILOR_WRONG) << (j % 64);
                }
              continue;
            }
          cells = tailor_bytes_load (codes + self->items[first].column) & octet->own_bytes;
          passed = tailor_bytes_gather (tailor_bytes_equal (cells, octet->right_codes));
          others = tailor_bytes_gather (tailor_bytes_equal (cells, octet->other_codes));
          right |= passed << (first % 64);
          wrong |= ((others ^ octet->by_missing) & ~passed) << (first % 64);
        }
      row.right[w] = right & used;
      row.wrong[w] = wrong & used;
    }
}

static void
fill_points (const Filling *self, const guint8 *codes, gsize person)
{
  const gsize n_items = self->answers->n_items;
  guint8 *points = self->answers->points + person * n_items;

  for (gsize j = 0; j < n_items; j++)
    points[j] = self->items[j].points[codes[self->items[j].column]];
}

static void
fill_choices (const Filling *self, const guint8 *codes, gsize person)
{
  const gsize n_items = self->answers->n_items;
  guint8 *row = tailor_raw_choices_get_row (self->answers->choices, person);

  for (gsize first = 0; first < n_items; first += 8)
    {
      guint32 slots = 0;

      if (self->octets[first / 8].packs_at_once)
        slots = tailor_bytes_pack_halves (tailor_bytes_load (codes + self->items[first].column));
      else
        for (gsize j = first; j < MIN (first + 8, n_items); j++)
          slots |= (guint32) self->items[j].slots[codes[self->items[j].column]] << 4 * (j % 8);
      slots = GUINT32_TO_LE (slots);
      memcpy (row + first / 2, &slots, sizeof slots);
    }
}

static void
fill_block (gsize first, gsize end, guint worker, gpointer user_data)
{
  const Filling *self = user_data;
  const TailorFrame *frame = self->frame;
  g_autofree guint8 *scratch = tailor_frame_new_scratch (frame);

  for (gsize i = first; i < end; i++)
    {
      const guint8 *codes = tailor_frame_read_row (frame, i, scratch);

      fill_row (self, codes, i);
      if (self->answers->points != NULL)
        fill_points (self, codes, i);
      if (self->answers->choices != NULL)
        fill_choices (self, codes, i);
    }
}

static TailorAnswers *
read_dense (const TailorFrame *frame, TailorCoding *items, gsize n_items, TailorContext *context)
{
  TailorAnswers *answers = tailor_answers_new (frame->n_rows, n_items);
  g_autofree Octet *octets = NULL;

  tailor_items_make_room (items, frame, answers);
  octets = plan_octets (items, n_items);
  tailor_parallel_for (context, frame->n_rows, CELLS_IN_BLOCK / frame->n_columns, fill_block,
                       &(Filling){ frame, items, octets, answers });

  return answers;
}

/* Gives compact @answers their points and raw choices. */
static void
fill_details (const TailorFrame *frame, const TailorCoding *items, TailorAnswers *answers)
{
  for (gsize i = 0; i < answers->n_persons; i++)
    for (TailorWalk at = tailor_answers_walk (answers, i); tailor_walk_next (&at);)
      {
        const TailorCoding *item = &items[at.item];
        const guint8 code = tailor_frame_get_code (frame, i, item->column);

        if (answers->points != NULL)
          answers->points[tailor_walk_get_cell (&at)] = item->points[code];
        if (answers->choices != NULL)
          tailor_raw_choices_set_cell (answers->choices, tailor_walk_get_cell (&at),
                                       item->slots[code]);
      }
}

/* Each row is scored as a dense one, and then listed. */
static TailorAnswers *
read_compact (const TailorFrame *frame,
              TailorCoding *items,
              gsize n_items,
              gsize n_answers,
              TailorContext *context)
{
  TailorAnswersBuilder *builder =
      tailor_answers_builder_new (frame->n_rows, n_items, NULL, n_answers);
  g_autoptr (TailorAnswers) row = tailor_answers_new (1, n_items);
  g_autofree Octet *octets = plan_octets (items, n_items);
  g_autofree guint8 *scratch = tailor_frame_new_scratch (frame);
  TailorAnswers *answers;

  for (gsize i = 0; i < frame->n_rows && !tailor_context_is_cancelled (context); i++)
    {
      fill_row (&(Filling){ frame, items, octets, row }, tailor_frame_read_row (frame, i, scratch),
                0);
      for (TailorWalk at = tailor_answers_walk (row, 0); tailor_walk_next (&at);)
        tailor_answers_builder_add (builder, i, at.item, tailor_walk_is_right (&at));
    }
  answers = tailor_answers_builder_end (builder, TAILOR_STORAGE_COMPACT);
  tailor_items_make_room (items, frame, answers);
  if (answers->points != NULL || answers->choices != NULL)
    fill_details (frame, items, answers);

  return answers;
}

static gsize
count_answers (const TailorCoding *items, gsize n_items)
{
  gsize n = 0;

  for (const TailorCoding *item = items; item < items + n_items; item++)
    for (gsize code = 0; code < TAILOR_CODE_SPILLED; code++)
      if (item->answers[code] != TAILOR_MISSING)
        n += item->counts[code * item->stride];

  return n;
}

TailorAnswers *
tailor_wide_cells_read (const TailorFrame *frame,
                        TailorCoding *items,
                        gsize n_items,
                        TailorReading *reading,
                        GError **error)
{
  const gsize n_answers = count_answers (items, n_items);
  g_autoptr (TailorAnswers) answers = NULL;
  TailorStorage storage;

  if (!tailor_items_choose_storage (frame->n_rows, n_items, n_answers, reading, &storage, error))
    return NULL;

  answers = storage == TAILOR_STORAGE_DENSE
                ? read_dense (frame, items, n_items, reading->context)
                : read_compact (frame, items, n_items, n_answers, reading->context);

  return tailor_context_check (reading->context, error) ? g_steal_pointer (&answers) : NULL;
}
