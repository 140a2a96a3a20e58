#include "io/recognise/tailor-wide-cells.h"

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

static void
fill_row (const Filling *self, const guint8 *codes, gsize person)
{
  const gsize n_items = self->answers->n_items;

  for (gsize w = 0; w < self->answers->stride; w++)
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
      tailor_answers_right_row (self->answers, person)[w] = right & used;
      tailor_answers_wrong_row (self->answers, person)[w] = wrong & used;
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
  g_autofree guint8 *padded = g_malloc0 (frame->n_columns + sizeof (guint64));

  for (gsize i = first; i < end; i++)
    {
      const guint8 *codes = tailor_grid_get_codes (frame->grid, frame->rows[i]);
      const gsize width = tailor_grid_get_width (frame->grid, frame->rows[i]);

      if (width < frame->n_columns)
        {
          memset (padded, TAILOR_CODE_EMPTY, frame->n_columns);
          codes = memcpy (padded, codes, width);
        }
      fill_row (self, codes, i);
      if (self->answers->points != NULL)
        fill_points (self, codes, i);
      if (self->answers->choices != NULL)
        fill_choices (self, codes, i);
    }
}

void
tailor_wide_cells_fill (TailorAnswers *answers,
                        const TailorFrame *frame,
                        const TailorCoding *items,
                        TailorContext *context)
{
  g_autofree Octet *octets = g_new (Octet, answers->n_items / 8 + 1);

  for (gsize first = 0; first < answers->n_items; first += 8)
    octets[first / 8] = plan_octet (items + first, MIN (answers->n_items - first, 8));
  tailor_parallel_for (context, frame->n_rows, CELLS_IN_BLOCK / frame->n_columns, fill_block,
                       &(Filling){ frame, items, octets, answers });
}
