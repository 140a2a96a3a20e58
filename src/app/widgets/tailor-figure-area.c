#include "app/widgets/tailor-figure-area-private.h"

#include "app/widgets/tailor-sharing.h"
#include "app/widgets/tailor-style.h"

#include <math.h>

#define MIN_WIDTH 220
#define MIN_HEIGHT 130
#define USUAL_HEIGHT 260
#define COMPACT_HEIGHT 195
#define MAX_SIDE 8192 /* In pixels: what any graphics card takes as one texture. */
#define READOUT_GAP 14

struct _TailorFigurePicture
{
  TailorFigure *figure;
  TailorSceneOptions options;
  int scale;
  TailorScene *scene;
  /* Both (nullable). They share their pixels. */
  cairo_surface_t *image;
  GdkTexture *texture;
};

enum
{
  POINT_ACTIVATED,
  ZOOM_CHANGED,
  N_SIGNALS,
};

static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE (TailorFigureArea, tailor_figure_area, GTK_TYPE_WIDGET)

static void
picture_free (gpointer data)
{
  TailorFigurePicture *self = data;

  tailor_figure_unref (self->figure);
  g_clear_pointer (&self->scene, tailor_scene_free);
  g_clear_pointer (&self->image, cairo_surface_destroy);
  g_clear_object (&self->texture);
  g_free (self);
}

static void
drop_picture (TailorFigureArea *self)
{
  g_clear_pointer (&self->picture, picture_free);
  self->scene = NULL;
  self->hit.layer = NULL;
}

static TailorSceneOptions
get_options (TailorFigureArea *self)
{
  return (TailorSceneOptions){
    .width = gtk_widget_get_width (GTK_WIDGET (self)),
    .height = gtk_widget_get_height (GTK_WIDGET (self)),
    .theme = tailor_widget_get_theme (GTK_WIDGET (self)),
    .zoom = self->zoom,
  };
}

static gboolean
is_up_to_date (TailorFigureArea *self)
{
  const TailorSceneOptions wanted = get_options (self);

  return self->picture != NULL && self->picture->figure == self->figure
         && self->picture->scale == gtk_widget_get_scale_factor (GTK_WIDGET (self))
         && tailor_scene_options_equal (&self->picture->options, &wanted);
}

/* The input is a picture that has yet to be drawn. */
static gpointer
draw_in_thread (gpointer input, TailorContext *context, GError **error)
{
  TailorFigurePicture *picture = g_memdup2 (input, sizeof *picture);
  const TailorSceneOptions *options = &picture->options;
  double scale = fmin (picture->scale, MAX_SIDE / fmax (options->width, options->height));
  cairo_surface_t *surface = cairo_image_surface_create (
      CAIRO_FORMAT_ARGB32, ceil (options->width * scale), ceil (options->height * scale));
  cairo_t *cr = cairo_create (surface);

  tailor_figure_ref (picture->figure);
  cairo_scale (cr, scale, scale);
  picture->scene = tailor_scene_new (picture->figure, options);
  tailor_scene_draw (picture->scene, cr);
  cairo_destroy (cr);
  picture->image = surface;
  if (cairo_surface_status (surface) == CAIRO_STATUS_SUCCESS)
    picture->texture = tailor_texture_new_for_surface (cairo_surface_reference (surface));

  return picture;
}

static gboolean
have_same_name (const TailorFigure *a, const TailorFigure *b)
{
  return a != NULL && b != NULL
         && g_str_equal (tailor_figure_get_name (a), tailor_figure_get_name (b));
}

static void
show_picture (gpointer owner, gpointer picture)
{
  TailorFigureArea *self = owner;

  drop_picture (self);
  self->picture = picture;
  self->scene = self->picture->scene;
  if (self->pointing)
    tailor_figure_area_point_at (self, self->pointer_x, self->pointer_y);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static gpointer
prepare_picture (gpointer owner)
{
  TailorFigureArea *self = owner;
  TailorFigurePicture *picture;

  if (self->figure == NULL || gtk_widget_get_width (owner) == 0
      || gtk_widget_get_height (owner) == 0 || is_up_to_date (self))
    return NULL;

  picture = g_new0 (TailorFigurePicture, 1);
  picture->figure = tailor_figure_ref (self->figure);
  picture->options = get_options (self);
  picture->scale = gtk_widget_get_scale_factor (owner);

  return picture;
}

/* A graphics card keeps a texture. Without one, GTK 4.8 converts all its pixels in every frame,
 * which takes many times as long as painting them. */
static void
append_picture (TailorFigureArea *self, GtkSnapshot *snapshot, const graphene_rect_t *bounds)
{
  GdkTexture *texture = self->picture->texture;
  cairo_t *cr;

  if (!GSK_IS_CAIRO_RENDERER (gtk_native_get_renderer (gtk_widget_get_native (GTK_WIDGET (self)))))
    {
      gtk_snapshot_append_texture (snapshot, texture, bounds);
      return;
    }

  cr = gtk_snapshot_append_cairo (snapshot, bounds);
  cairo_scale (cr, bounds->size.width / gdk_texture_get_width (texture),
               bounds->size.height / gdk_texture_get_height (texture));
  cairo_set_source_surface (cr, self->picture->image, 0, 0);
  cairo_pattern_set_filter (cairo_get_source (cr), CAIRO_FILTER_BILINEAR);
  cairo_paint (cr);
  cairo_destroy (cr);
}

static void
tailor_figure_area_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  TailorFigureArea *self = TAILOR_FIGURE_AREA (widget);
  const graphene_rect_t bounds =
      GRAPHENE_RECT_INIT (0, 0, gtk_widget_get_width (widget), gtk_widget_get_height (widget));

  tailor_refresher_request (self->painter);
  if (self->picture != NULL && self->picture->texture != NULL)
    append_picture (self, snapshot, &bounds);
  if (self->hit.layer != NULL)
    {
      cairo_t *cr = gtk_snapshot_append_cairo (snapshot, &bounds);

      tailor_scene_draw_hit (self->scene, cr, &self->hit);
      cairo_destroy (cr);
      gtk_widget_snapshot_child (widget, self->readout, snapshot);
    }
}

static void
tailor_figure_area_measure (GtkWidget *widget,
                            GtkOrientation orientation,
                            int for_size,
                            int *minimum,
                            int *natural,
                            int *minimum_baseline,
                            int *natural_baseline)
{
  TailorFigureArea *self = TAILOR_FIGURE_AREA (widget);
  double aspect = self->figure != NULL ? tailor_figure_get_aspect (self->figure) : 1.5;
  gsize n_panels = self->figure != NULL ? tailor_figure_get_n_panels (self->figure) : 1;
  double usual =
      USUAL_HEIGHT * (n_panels > 3 || (n_panels > 1 && aspect < 1.6) ? sqrt (n_panels) : 1);

  *minimum = orientation == GTK_ORIENTATION_HORIZONTAL ? MIN_WIDTH : MIN_HEIGHT;
  if (self->is_compact)
    usual = COMPACT_HEIGHT;
  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    *natural = usual * aspect;
  else if (for_size < 0 || self->is_compact)
    *natural = usual;
  else
    /* A wide card grows flatter, so that it still fits on the screen. */
    *natural = fmax (sqrt (usual * for_size / aspect), for_size / aspect / 2);
  *natural = MAX (*natural, *minimum);
}

static GtkSizeRequestMode
tailor_figure_area_get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

/* Puts the read-out beside its point, on the side that has more room. */
static void
tailor_figure_area_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  TailorFigureArea *self = TAILOR_FIGURE_AREA (widget);
  GtkRequisition size;
  int x, y;

  gtk_widget_get_preferred_size (self->readout, NULL, &size);
  x = self->hit.x + (self->hit.x > width / 2.0 ? -READOUT_GAP - size.width : READOUT_GAP);
  y = self->hit.y
      + (self->hit.y > size.height + READOUT_GAP ? -READOUT_GAP - size.height : READOUT_GAP);
  gtk_widget_size_allocate (self->readout,
                            &(GtkAllocation){ MAX (MIN (x, width - size.width), 0),
                                              MAX (MIN (y, height - size.height), 0), size.width,
                                              size.height },
                            -1);
}

static void
tailor_figure_area_dispose (GObject *object)
{
  TailorFigureArea *self = TAILOR_FIGURE_AREA (object);

  g_clear_pointer (&self->painter, tailor_refresher_free);
  g_clear_pointer (&self->readout, gtk_widget_unparent);
  g_clear_pointer (&self->figure, tailor_figure_unref);
  drop_picture (self);

  G_OBJECT_CLASS (tailor_figure_area_parent_class)->dispose (object);
}

static void
tailor_figure_area_class_init (TailorFigureAreaClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tailor_figure_area_dispose;
  widget_class->snapshot = tailor_figure_area_snapshot;
  widget_class->measure = tailor_figure_area_measure;
  widget_class->get_request_mode = tailor_figure_area_get_request_mode;
  widget_class->size_allocate = tailor_figure_area_size_allocate;
  gtk_widget_class_set_css_name (widget_class, "figure");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);

  signals[POINT_ACTIVATED] =
      g_signal_new ("point-activated", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                    NULL, G_TYPE_NONE, 2, G_TYPE_INT, G_TYPE_UINT);
  signals[ZOOM_CHANGED] = g_signal_new ("zoom-changed", G_TYPE_FROM_CLASS (klass),
                                        G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
tailor_figure_area_init (TailorFigureArea *self)
{
  static const TailorRefresherClass painter = {
    .work = { draw_in_thread, picture_free, picture_free },
    .prepare = prepare_picture,
    .deliver = show_picture,
  };

  self->painter = tailor_refresher_new (&painter, self);
  self->readout = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "can-target", FALSE, "ellipsize",
                                PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", 52, NULL);
  gtk_widget_add_css_class (self->readout, "readout");
  gtk_widget_set_parent (self->readout, GTK_WIDGET (self));
  gtk_widget_set_focusable (GTK_WIDGET (self), TRUE);
  tailor_widget_follow_style (GTK_WIDGET (self));
  tailor_figure_area_add_controllers (self);
}

static void
show_readout (TailorFigureArea *self)
{
  g_autofree char *text = tailor_scene_describe (self->scene, &self->hit);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  PangoAttribute *bold = pango_attr_weight_new (PANGO_WEIGHT_BOLD);

  bold->end_index = strcspn (text, "\n");
  pango_attr_list_insert (attributes, bold);
  gtk_label_set_text (GTK_LABEL (self->readout), text);
  gtk_label_set_attributes (GTK_LABEL (self->readout), attributes);
  gtk_widget_queue_allocate (GTK_WIDGET (self));
}

void
tailor_figure_area_point_at (TailorFigureArea *self, double x, double y)
{
  const TailorHit before = self->hit;

  self->pointing = !isnan (x);
  self->pointer_x = x;
  self->pointer_y = y;
  if (!self->pointing || self->scene == NULL || !tailor_scene_pick (self->scene, x, y, &self->hit))
    self->hit.layer = NULL;
  if (self->hit.layer == before.layer && self->hit.index == before.index
      && self->hit.step == before.step)
    return;

  if (self->hit.layer != NULL)
    show_readout (self);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

gboolean
tailor_figure_area_activate_hit (TailorFigureArea *self)
{
  if (self->hit.layer == NULL)
    return FALSE;

  g_signal_emit (self, signals[POINT_ACTIVATED], 0, self->hit.layer->tag, (guint) self->hit.index);

  return TRUE;
}

void
tailor_figure_area_set_zoom (TailorFigureArea *self, const TailorZoom *zoom)
{
  self->zoom = *zoom;
  gtk_widget_set_cursor_from_name (GTK_WIDGET (self), tailor_zoom_is_active (zoom) ? "grab" : NULL);
  gtk_widget_queue_draw (GTK_WIDGET (self));
  g_signal_emit (self, signals[ZOOM_CHANGED], 0);
}

void
tailor_figure_area_magnify (TailorFigureArea *self, double factor)
{
  TailorZoom zoom = self->zoom;
  double x = 0.5, y = 0.5;
  gsize panel;

  if (self->pointing && self->scene != NULL
      && tailor_scene_find_panel (self->scene, self->pointer_x, self->pointer_y, &panel))
    {
      cairo_rectangle_t area = tailor_scene_get_area (self->scene, panel);

      x = CLAMP ((self->pointer_x - area.x) / area.width, 0, 1);
      y = CLAMP (1 - (self->pointer_y - area.y) / area.height, 0, 1);
      if (panel != zoom.panel)
        zoom = (TailorZoom){ panel };
    }
  tailor_zoom_magnify (&zoom, fmax (factor, G_MINFLOAT), x, y);
  tailor_figure_area_set_zoom (self, &zoom);
}

gboolean
tailor_figure_area_is_zoomed (TailorFigureArea *self)
{
  return tailor_zoom_is_active (&self->zoom);
}

static void
describe (TailorFigureArea *self)
{
  const char *text = tailor_figure_get_empty_reason (self->figure);

  if (text == NULL)
    text = tailor_figure_get_description (self->figure);
  gtk_accessible_update_property (
      GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, tailor_figure_get_title (self->figure),
      GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text != NULL ? text : "", -1);
}

void
tailor_figure_area_set_figure (TailorFigureArea *self, const TailorFigure *figure)
{
  g_autoptr (TailorFigure) before = self->figure;

  self->figure = figure != NULL ? tailor_figure_ref (figure) : NULL;
  if (figure != NULL)
    describe (self);
  if (!have_same_name (before, figure))
    {
      tailor_refresher_abandon (self->painter);
      drop_picture (self);
      tailor_figure_area_set_zoom (self, &(TailorZoom){ 0 });
    }
  if (before == NULL || figure == NULL
      || tailor_figure_get_aspect (before) != tailor_figure_get_aspect (figure)
      || tailor_figure_get_n_panels (before) != tailor_figure_get_n_panels (figure))
    gtk_widget_queue_resize (GTK_WIDGET (self));
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
tailor_figure_area_set_compact (TailorFigureArea *self, gboolean compact)
{
  self->is_compact = compact;
  gtk_widget_queue_resize (GTK_WIDGET (self));
}

const TailorFigure *
tailor_figure_area_get_figure (TailorFigureArea *self)
{
  return self->figure;
}

const TailorScene *
tailor_figure_area_get_scene (TailorFigureArea *self)
{
  return is_up_to_date (self) ? self->scene : NULL;
}
