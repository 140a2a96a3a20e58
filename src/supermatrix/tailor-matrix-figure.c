#include "supermatrix/tailor-matrix-figure.h"

#include <glib/gi18n.h>

#include "supermatrix/tailor-matrix-legend.h"
#include "supermatrix/tailor-matrix-numbers.h"
#include "supermatrix/tailor-matrix-paint.h"
#include "supermatrix/tailor-matrix-words.h"

#define ASPECT 0.92

typedef struct
{
  TailorMatrixSource *source;
  TailorSupermatrix *matrix; /* Made when it is first needed. */
  TailorMatrixLayout view;   /* Its matrix is NULL for the whole. */
} Subject;

/* Returns: (transfer full): a context that ends with the export for which the figure is drawn. */
static TailorContext *
new_context (void)
{
  return tailor_context_new (1, g_cancellable_get_current ());
}

/* Returns: (transfer none): NULL if cancelled. Of two threads that make it at once, one wins. */
static const TailorSupermatrix *
get_matrix (const Subject *subject, TailorContext *context)
{
  Subject *self = (Subject *) subject;
  const TailorMatrixOptions options = { G_MAXSIZE, TAILOR_STAGE_G, TAILOR_SORT_COMPUTED };
  TailorSupermatrix *made = NULL;

  if (g_atomic_pointer_get (&self->matrix) == NULL)
    made = tailor_supermatrix_new (self->source, &options, NULL, context, NULL);
  if (made != NULL && !g_atomic_pointer_compare_and_exchange (&self->matrix, NULL, made))
    tailor_supermatrix_unref (made);

  return g_atomic_pointer_get (&self->matrix);
}

/* Zooms as far as still shows all that @view does, around the same middle. */
static void
follow_view (TailorMatrixLayout *layout, const TailorMatrixLayout *view)
{
  TailorViewport viewport = { 0 };
  double scale = G_MAXDOUBLE;

  for (TailorMatrixAxis axis = 0; axis < TAILOR_N_MATRIX_AXES; axis++)
    scale = MIN (scale, (layout->room[axis].end - layout->room[axis].start)
                            / (view->area[axis].end - view->area[axis].start));
  viewport.cell = view->viewport.cell * scale;
  tailor_matrix_layout_set_viewport (layout, &viewport);
  for (TailorMatrixAxis axis = 0; axis < TAILOR_N_MATRIX_AXES; axis++)
    viewport.scroll[axis] = tailor_matrix_layout_match_middle (layout, view, axis);
  tailor_matrix_layout_set_viewport (layout, &viewport);
}

static void
paint (gconstpointer data, cairo_t *cr, double width, double height, const TailorTheme *theme)
{
  const Subject *self = data;
  g_autoptr (TailorContext) context = new_context ();
  const TailorSupermatrix *matrix = get_matrix (self, context);
  g_autoptr (TailorText) text = tailor_text_new (theme);
  TailorMatrixLayout layout;
  const TailorExtent *x = &layout.area[TAILOR_MATRIX_COLUMNS],
                     *y = &layout.area[TAILOR_MATRIX_ROWS];
  gboolean sampled = FALSE;
  TailorTile tile;

  if (matrix == NULL)
    return;

  tailor_matrix_layout_init (&layout, matrix, theme, text, width, height);
  if (self->view.matrix != NULL)
    follow_view (&layout, &self->view);

  cairo_save (cr);
  cairo_rectangle (cr, x->start, y->start, x->end - x->start, y->end - y->start);
  cairo_clip (cr);
  for (TailorBlock block = 0; block < TAILOR_N_BLOCKS && !tailor_context_is_cancelled (context);
       block++)
    if (tailor_matrix_layout_get_tile (&layout, block, 0, &tile))
      sampled |= tailor_matrix_paint_tile (&layout, &tile, cr, TAILOR_EFFORT_EXPORT, context);
  cairo_restore (cr);
  if (tailor_context_is_cancelled (context))
    return;

  tailor_matrix_paint_frame (&layout, text, cr, NULL);
  tailor_matrix_legend_paint (&layout, text, cr, sampled);
}

static TailorTable *
to_table (gconstpointer data)
{
  const Subject *self = data;
  g_autoptr (TailorContext) context = new_context ();
  const TailorSupermatrix *matrix = get_matrix (self, context);
  TailorTile tiles[TAILOR_N_BLOCKS];
  gsize n_tiles = 0;

  for (TailorBlock block = 0; matrix != NULL && block < TAILOR_N_BLOCKS; block++)
    if (self->view.matrix == NULL)
      tiles[n_tiles++] = tailor_tile_for_block (matrix, block);
    else
      n_tiles += tailor_matrix_layout_get_tile (&self->view, block, 0, &tiles[n_tiles]);

  return tailor_matrix_to_table (matrix, tiles, n_tiles, context);
}

static void
subject_free (gpointer data)
{
  Subject *self = data;

  g_clear_pointer (&self->source, tailor_matrix_source_unref);
  g_clear_pointer (&self->matrix, tailor_supermatrix_unref);
  g_free (self);
}

static TailorFigure *
figure_new (const char *title, const char *description, const Subject *subject)
{
  static const TailorPainter painter = { paint, to_table, subject_free };
  TailorFigure *figure = tailor_figure_new_painted ("supermatrix", title, description, &painter,
                                                    g_memdup2 (subject, sizeof (Subject)));

  tailor_figure_set_aspect (figure, ASPECT);

  return figure;
}

/* Takes over the @source. */
static TailorFigure *
figure_new_for_source (TailorMatrixSource *source)
{
  const char *description = _ ("Which items and persons dominate which, observed or implied, from "
                               "the hardest item and the ablest person down.");
  g_autoptr (GError) refusal = NULL;
  TailorFigure *figure;

  if (tailor_matrix_source_check_size (source, &refusal))
    return figure_new (_ ("Supermatrix"), description, &(Subject){ source });

  figure = tailor_figure_new ("supermatrix", _ ("Supermatrix"), description);
  tailor_figure_set_empty_reason (figure, refusal->message);
  tailor_matrix_source_unref (source);

  return figure;
}

TailorFigure *
tailor_matrix_figure_new_for_run (const TailorCohort *cohort, const TailorLog *log)
{
  return figure_new_for_source (tailor_matrix_source_new_for_run (cohort, log));
}

TailorFigure *
tailor_matrix_figure_new_for_answers (const TailorAnswers *answers, TailorPassRule rule)
{
  return figure_new_for_source (tailor_matrix_source_new_for_answers (answers, rule));
}

TailorFigure *
tailor_matrix_figure_new (const TailorSupermatrix *matrix, const TailorMatrixLayout *view)
{
  g_autofree char *title = tailor_matrix_make_title (matrix);
  Subject subject = { .matrix = tailor_supermatrix_ref (matrix) };

  if (view != NULL && !tailor_matrix_layout_is_whole (view))
    subject.view = *view;

  return figure_new (title, tailor_matrix_describe_stage (matrix), &subject);
}
