#include "supermatrix/tailor-matrix-legend.h"

#include <glib/gi18n.h>
#include <math.h>

#include "supermatrix/tailor-matrix-words.h"

/* In ems. */
#define ROW_HEIGHT 1.6
#define SWATCH 1.1
#define RAMP 4.0
#define SPACING 1.2
#define NEAR 0.4

#define RAMP_STEPS 16
/* A matrix with a longer axis than this may have to be averaged. */
#define LONGEST_UNAVERAGED 200

/* A mark, or else the ramp of a block's counts. */
typedef struct
{
  TailorMark mark;
  TailorBlock block;
  char label[128];
  double width;
} Entry;

typedef struct
{
  const TailorMatrixLayout *layout;
  TailorText *text;
  Entry entries[TAILOR_N_MARKS + TAILOR_N_BLOCKS];
  gsize n;
} Legend;

static const TailorTextStyle label_style = { TAILOR_MATRIX_SMALL_TEXT, .y_anchor = 0.5 };

static double
get_swatch_width (const Legend *self, const Entry *entry)
{
  return round ((entry->mark == TAILOR_N_MARKS ? RAMP : SWATCH) * self->layout->em);
}

static void
add_entry (Legend *self, TailorMark mark, TailorBlock block, const char *label)
{
  Entry *entry = &self->entries[self->n++];

  *entry = (Entry){ mark, block };
  g_strlcpy (entry->label, label, sizeof entry->label);
  entry->width = get_swatch_width (self, entry) + NEAR * self->layout->em
                 + tailor_text_measure (self->text, label, &label_style, NULL);
}

static void
add_marks (Legend *self, guint marks)
{
  for (TailorMark mark = 0; mark < TAILOR_N_MARKS; mark++)
    if (marks & TAILOR_MARK_BIT (mark))
      add_entry (self, mark, 0, tailor_matrix_get_mark_name (self->layout->matrix, mark));
}

static void
add_ramp (Legend *self, TailorBlock block)
{
  const TailorSupermatrix *matrix = self->layout->matrix;
  g_autofree char *label = g_strdup_printf (
      /* Translators: a block of the matrix, such as N, and the range of its counts. */
      matrix->peak_is_sampled[block] ? _ ("%s: 0 to %u or more") : _ ("%s: 0 to %u"),
      tailor_block_is_square (block) ? tailor_matrix_get_block_symbol (matrix, block)
      : block == TAILOR_BLOCK_RIGHT  ? _ ("Wins")
                                     : _ ("Losses"),
      matrix->peaks[block]);

  add_entry (self, TAILOR_N_MARKS, block, label);
}

/* Returns the end of the row that starts with entry @first, and gives its @width. */
static gsize
break_row (const Legend *self, gsize first, double *width)
{
  const double spacing = SPACING * self->layout->em;
  gsize end = first + 1;

  *width = self->entries[first].width;
  while (end < self->n && *width + spacing + self->entries[end].width <= self->layout->width)
    *width += spacing + self->entries[end++].width;

  return end;
}

static gboolean
has_note (const TailorMatrixLayout *layout)
{
  return tailor_supermatrix_get_size (layout->matrix) > LONGEST_UNAVERAGED;
}

double
tailor_matrix_legend_measure (const TailorMatrixLayout *layout, TailorText *text)
{
  TailorSupermatrix fullest = *layout->matrix;
  TailorMatrixLayout of_fullest = *layout;
  Legend legend = { &of_fullest, text };
  gsize n_rows = has_note (layout);
  double width;

  fullest.options.stage = TAILOR_STAGE_G;
  of_fullest.matrix = &fullest;
  add_marks (&legend,
             TAILOR_MARK_BIT (fullest.options.changes ? TAILOR_N_MARKS : TAILOR_MARK_CHANGED) - 1);
  for (gsize first = 0; first < legend.n; n_rows++)
    first = break_row (&legend, first, &width);

  return n_rows * ROW_HEIGHT * layout->em;
}

static void
paint_swatch (const Legend *self, cairo_t *cr, const Entry *entry, const cairo_rectangle_t *box)
{
  const TailorMatrixLayout *layout = self->layout;
  const TailorMatrixPalette palette = tailor_matrix_palette_for_theme (&layout->theme);

  if (entry->mark == TAILOR_N_MARKS)
    for (int step = 0; step < RAMP_STEPS; step++)
      {
        const double x = step * box->width / RAMP_STEPS;

        tailor_matrix_set_source (
            cr, tailor_matrix_palette_get_heat (&palette, entry->block, step / (RAMP_STEPS - 1.0)));
        cairo_rectangle (cr, box->x + x, box->y, box->width - x, box->height);
        cairo_fill (cr);
      }
  else if (tailor_matrix_layout_has_shapes (layout)
           || tailor_supermatrix_has_counts (layout->matrix))
    {
      tailor_matrix_add_shape (cr, entry->mark, box);
      tailor_matrix_paint_shapes (cr, &palette, entry->mark, box->height);
    }
  else
    {
      TailorBin bin = { 0 };

      bin.shares[entry->mark] = 1;
      tailor_matrix_set_source (cr, tailor_matrix_palette_blend (&palette, &bin));
      cairo_rectangle (cr, box->x, box->y, box->width, box->height);
      cairo_fill (cr);
    }
}

static void
paint_entry (const Legend *self, cairo_t *cr, const Entry *entry, double x, double y)
{
  const double em = self->layout->em;
  const cairo_rectangle_t box = { round (x), round (y - SWATCH * em / 2),
                                  get_swatch_width (self, entry), round (SWATCH * em) };

  paint_swatch (self, cr, entry, &box);
  tailor_theme_set_source (&self->layout->theme, cr, TAILOR_COLOUR_INK, 1);
  tailor_text_draw (self->text, cr, entry->label, &label_style, box.x + box.width + NEAR * em, y);
}

static void
paint_note (const Legend *self, cairo_t *cr, gboolean sampled, double y)
{
  const TailorMatrixLayout *layout = self->layout;
  const TailorTextStyle style = { TAILOR_MATRIX_SMALL_TEXT, .max_width = layout->width,
                                  .x_anchor = 0.5, .y_anchor = 0.5 };

  if (!sampled && MIN (layout->cells[TAILOR_SIDE_ITEMS], layout->cells[TAILOR_SIDE_PERSONS]) >= 1)
    return;

  tailor_theme_set_source (&layout->theme, cr, TAILOR_COLOUR_MUTED, 1);
  tailor_text_draw (self->text, cr,
                    sampled ? _ ("Each point is the mean of a stratified sample of its cells.")
                            : _ ("Each point is the mean of all the cells that it covers."),
                    &style, layout->width / 2, y);
}

void
tailor_matrix_legend_paint (const TailorMatrixLayout *layout,
                            TailorText *text,
                            cairo_t *cr,
                            gboolean sampled)
{
  const TailorSupermatrix *matrix = layout->matrix;
  Legend legend = { layout, text };
  double y = layout->legend_top + ROW_HEIGHT * layout->em / 2;
  guint marks = 0;

  for (TailorBlock block = 0; block < TAILOR_N_BLOCKS; block++)
    {
      marks |= tailor_supermatrix_get_marks (matrix, block);
      if (tailor_supermatrix_has_counts (matrix) && !tailor_supermatrix_is_null (matrix, block))
        add_ramp (&legend, block);
    }
  /* Without a run, no answer is known but those that were observed. */
  if (matrix->now->source->log == NULL && matrix->options.stage == TAILOR_STAGE_G)
    marks &= ~TAILOR_MARK_BIT (TAILOR_MARK_MISTAKEN);
  add_marks (&legend, marks);

  for (gsize first = 0; first < legend.n; y += ROW_HEIGHT * layout->em)
    {
      double width;
      const gsize end = break_row (&legend, first, &width);

      for (double x = (layout->width - width) / 2; first < end; first++)
        {
          paint_entry (&legend, cr, &legend.entries[first], x, y);
          x += legend.entries[first].width + SPACING * layout->em;
        }
    }
  if (has_note (layout))
    paint_note (&legend, cr, sampled, y);
}
