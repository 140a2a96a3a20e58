#include <math.h>

#include "app/supermatrix/tailor-matrix-view-private.h"
#include "app/widgets/tailor-style.h"
#include "supermatrix/tailor-matrix-legend.h"
#include "supermatrix/tailor-matrix-paint.h"

/* A first picture comes at once, from a sample if need be. Once the view has rested, a second takes
 * in every cell, up to some 150,000 persons by 100 items. */
#define QUICK_EFFORT 1e7
#define FULL_EFFORT 1e11
#define REST_MS 300

/* In ems: the cells that tailor_matrix_view_zoom_to() zooms to. */
#define READABLE_CELL 1.9
#define LEAST_SIZE 280

G_DEFINE_FINAL_TYPE (TailorMatrixView, tailor_matrix_view, GTK_TYPE_WIDGET)

static void
refine_cb (gpointer user_data)
{
  TailorMatrixView *self = user_data;

  self->refine_timer = 0;
  self->refining = TRUE;
  tailor_refresher_request (self->painter);
}

static void
show_picture (gpointer owner, gpointer output)
{
  TailorMatrixView *self = owner;
  TailorMatrixPicture *picture = output;

  g_clear_pointer (&self->picture, tailor_matrix_picture_unref);
  self->picture = picture;
  if (tailor_matrix_layout_is_whole (&picture->layout))
    {
      g_clear_pointer (&self->overview, tailor_matrix_picture_unref);
      self->overview = tailor_matrix_picture_ref (picture);
    }
  if (picture->sampled && !self->refining && !tailor_refresher_is_outdated (self->painter))
    self->refine_timer = g_timeout_add_once (REST_MS, refine_cb, self);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static gpointer
prepare_picture (gpointer owner)
{
  TailorMatrixView *self = owner;
  const TailorMatrixLayout *layout =
      gtk_widget_get_mapped (owner) ? tailor_matrix_view_get_layout (self) : NULL;

  if (layout == NULL)
    return NULL;

  return tailor_matrix_picture_new (layout, gtk_widget_get_scale_factor (owner),
                                    self->refining ? FULL_EFFORT : QUICK_EFFORT);
}

/* A quick picture is left to finish, or a view in motion would never get one. */
static void
outdate (TailorMatrixView *self)
{
  tailor_refresher_outdate (self->painter);
  g_clear_handle_id (&self->refine_timer, g_source_remove);
  if (self->refining)
    tailor_refresher_abandon (self->painter);
  self->refining = FALSE;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
forget_pictures (TailorMatrixView *self)
{
  outdate (self);
  tailor_refresher_abandon (self->painter);
  g_clear_pointer (&self->picture, tailor_matrix_picture_unref);
  g_clear_pointer (&self->overview, tailor_matrix_picture_unref);
}

const TailorMatrixLayout *
tailor_matrix_view_get_layout (TailorMatrixView *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  const TailorViewport viewport = self->layout.viewport;
  TailorTheme theme;

  g_return_val_if_fail (TAILOR_IS_MATRIX_VIEW (self), NULL);

  if (self->matrix == NULL || gtk_widget_get_width (widget) == 0)
    return NULL;

  theme = tailor_widget_get_theme (widget);
  if (self->text == NULL || !tailor_theme_equal (&theme, &self->layout.theme))
    {
      g_clear_pointer (&self->text, tailor_text_free);
      self->text = tailor_text_new (&theme);
      self->layout.matrix = NULL;
      forget_pictures (self);
    }
  if (self->layout.matrix == NULL)
    {
      tailor_matrix_layout_init (&self->layout, self->matrix, &theme, self->text,
                                 gtk_widget_get_width (widget), gtk_widget_get_height (widget));
      tailor_matrix_layout_set_viewport (&self->layout, &viewport);
    }

  return &self->layout;
}

void
tailor_matrix_view_move (TailorMatrixView *self, const TailorMatrixLayout *layout)
{
  const TailorViewport *from = &self->layout.viewport, *to = &layout->viewport;
  const gboolean zoomed = from->cell != to->cell;

  if (!zoomed && from->scroll[TAILOR_MATRIX_ROWS] == to->scroll[TAILOR_MATRIX_ROWS]
      && from->scroll[TAILOR_MATRIX_COLUMNS] == to->scroll[TAILOR_MATRIX_COLUMNS])
    return;

  self->layout = *layout;
  outdate (self);
  if (zoomed)
    g_signal_emit_by_name (self, "zoom-changed");
}

static void
tailor_matrix_view_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  TailorMatrixView *self = TAILOR_MATRIX_VIEW (widget);
  const TailorMatrixLayout *layout = tailor_matrix_view_get_layout (self);
  TailorCell focus = { self->selection, self->selection };
  cairo_t *cr;

  if (layout == NULL)
    return;
  tailor_refresher_resume (self->painter);

  cr = gtk_snapshot_append_cairo (snapshot,
                                  &GRAPHENE_RECT_INIT (0, 0, layout->width, layout->height));
  if (self->overview != NULL && self->overview != self->picture
      && self->overview->layout.matrix == self->matrix && !tailor_matrix_view_is_current (self))
    tailor_matrix_picture_draw (self->overview, cr, layout);
  if (self->picture != NULL)
    tailor_matrix_picture_draw (self->picture, cr, layout);

  if (self->explanation != NULL)
    focus = self->explanation->cell;
  tailor_matrix_paint_frame (layout, self->text, cr,
                             self->explanation != NULL || self->has_selection ? &focus : NULL);
  tailor_matrix_legend_paint (layout, self->text, cr,
                              self->picture != NULL && self->picture->sampled);
  tailor_matrix_view_paint_marks (self, cr);
  cairo_destroy (cr);
}

static void
tailor_matrix_view_measure (GtkWidget *widget,
                            GtkOrientation orientation,
                            int for_size,
                            int *minimum,
                            int *natural,
                            int *minimum_baseline,
                            int *natural_baseline)
{
  *minimum = *natural = LEAST_SIZE;
}

static void
tailor_matrix_view_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  TailorMatrixView *self = TAILOR_MATRIX_VIEW (widget);

  if (width == self->layout.width && height == self->layout.height)
    return;

  self->layout.matrix = NULL;
  outdate (self);
}

/* Nobody waits for the cells of a page that is out of sight. */
static void
tailor_matrix_view_unmap (GtkWidget *widget)
{
  outdate (TAILOR_MATRIX_VIEW (widget));

  GTK_WIDGET_CLASS (tailor_matrix_view_parent_class)->unmap (widget);
}

static void
tailor_matrix_view_dispose (GObject *object)
{
  TailorMatrixView *self = TAILOR_MATRIX_VIEW (object);

  forget_pictures (self);
  g_clear_pointer (&self->matrix, tailor_supermatrix_unref);
  g_clear_pointer (&self->text, tailor_text_free);

  G_OBJECT_CLASS (tailor_matrix_view_parent_class)->dispose (object);
}

static void
tailor_matrix_view_finalize (GObject *object)
{
  tailor_refresher_free (TAILOR_MATRIX_VIEW (object)->painter);

  G_OBJECT_CLASS (tailor_matrix_view_parent_class)->finalize (object);
}

static void
tailor_matrix_view_class_init (TailorMatrixViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tailor_matrix_view_dispose;
  G_OBJECT_CLASS (klass)->finalize = tailor_matrix_view_finalize;
  widget_class->measure = tailor_matrix_view_measure;
  widget_class->size_allocate = tailor_matrix_view_size_allocate;
  widget_class->snapshot = tailor_matrix_view_snapshot;
  widget_class->unmap = tailor_matrix_view_unmap;

  g_signal_new ("cell-chosen", TAILOR_TYPE_MATRIX_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 1, G_TYPE_POINTER);
  g_signal_new ("element-chosen", TAILOR_TYPE_MATRIX_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 1, G_TYPE_POINTER);
  g_signal_new ("zoom-changed", TAILOR_TYPE_MATRIX_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 0);

  gtk_widget_class_set_css_name (widget_class, "matrixview");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void
tailor_matrix_view_init (TailorMatrixView *self)
{
  static const TailorRefresherClass painter = {
    .work = { tailor_matrix_picture_paint, (GDestroyNotify) tailor_matrix_picture_unref,
              (GDestroyNotify) tailor_matrix_picture_unref },
    .prepare = prepare_picture,
    .deliver = show_picture,
  };

  self->painter = tailor_refresher_new (&painter, self);
  gtk_widget_set_focusable (GTK_WIDGET (self), TRUE);
  tailor_widget_follow_style (GTK_WIDGET (self));
  g_signal_connect (self, "notify::scale-factor", G_CALLBACK (outdate), NULL);
  tailor_matrix_view_add_controllers (self);
}

void
tailor_matrix_view_set_matrix (TailorMatrixView *self, const TailorSupermatrix *matrix)
{
  g_autoptr (TailorSupermatrix) old = NULL;

  g_return_if_fail (TAILOR_IS_MATRIX_VIEW (self));

  old = self->matrix;
  self->matrix = matrix != NULL ? tailor_supermatrix_ref (matrix) : NULL;
  self->layout.matrix = NULL;
  self->explanation = NULL;
  self->has_selection = FALSE;
  outdate (self);
  if (old == NULL || matrix == NULL || memcmp (old->n, matrix->n, sizeof old->n) != 0)
    {
      self->layout.viewport = (TailorViewport){ 0 };
      forget_pictures (self);
      g_signal_emit_by_name (self, "zoom-changed");
    }
}

void
tailor_matrix_view_set_explanation (TailorMatrixView *self, const TailorExplanation *explanation)
{
  g_return_if_fail (TAILOR_IS_MATRIX_VIEW (self));

  self->explanation = explanation;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
tailor_matrix_view_set_selection (TailorMatrixView *self, const TailorElement *element)
{
  g_return_if_fail (TAILOR_IS_MATRIX_VIEW (self));

  self->has_selection = element != NULL;
  if (element != NULL)
    self->selection = *element;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static double
get_middle (TailorExtent extent)
{
  return (extent.start + extent.end) / 2;
}

static double
locate (const TailorMatrixLayout *layout, const TailorCell *cell, TailorMatrixAxis axis)
{
  return get_middle (
      tailor_matrix_layout_place_element (layout, axis, tailor_cell_get_element (cell, axis)));
}

void
tailor_matrix_view_zoom (TailorMatrixView *self, double factor)
{
  TailorMatrixLayout layout;
  double anchor[TAILOR_N_MATRIX_AXES];

  if (tailor_matrix_view_get_layout (self) == NULL)
    return;

  layout = self->layout;
  for (TailorMatrixAxis axis = 0; axis < TAILOR_N_MATRIX_AXES; axis++)
    {
      anchor[axis] =
          self->explanation != NULL ? locate (&layout, &self->explanation->cell, axis) : -1;
      if (anchor[axis] < layout.area[axis].start || anchor[axis] > layout.area[axis].end)
        anchor[axis] = get_middle (layout.area[axis]);
    }
  tailor_matrix_layout_zoom (&layout, factor, anchor);
  tailor_matrix_view_move (self, &layout);
}

void
tailor_matrix_view_zoom_to (TailorMatrixView *self, const TailorCell *cell)
{
  TailorMatrixLayout layout;
  TailorViewport viewport;

  if (tailor_matrix_view_get_layout (self) == NULL)
    return;

  layout = self->layout;
  viewport = (TailorViewport){ MAX (layout.viewport.cell, READABLE_CELL * layout.em) };
  tailor_matrix_layout_set_viewport (&layout, &viewport);
  for (TailorMatrixAxis axis = 0; axis < TAILOR_N_MATRIX_AXES; axis++)
    viewport.scroll[axis] = locate (&layout, cell, axis) - get_middle (layout.area[axis]);
  tailor_matrix_layout_set_viewport (&layout, &viewport);
  tailor_matrix_view_move (self, &layout);
}

void
tailor_matrix_view_reveal (TailorMatrixView *self, TailorElement element)
{
  TailorMatrixLayout layout;

  if (tailor_matrix_view_get_layout (self) == NULL)
    return;

  layout = self->layout;
  tailor_matrix_layout_reveal (&layout, TAILOR_MATRIX_ROWS, element);
  tailor_matrix_view_move (self, &layout);
}

gboolean
tailor_matrix_view_is_current (TailorMatrixView *self)
{
  g_return_val_if_fail (TAILOR_IS_MATRIX_VIEW (self), FALSE);

  return self->picture != NULL && !tailor_refresher_is_outdated (self->painter)
         && (self->refining || !tailor_refresher_is_busy (self->painter));
}
