#include "plot/tailor-export.h"

#include "io/tailor-file.h"
#include "plot/tailor-surface.h"

#include <glib/gi18n.h>
#include <math.h>

#define POINTS_PER_INCH 72.0
#define UNITS_PER_INCH 96.0 /* Scenes are laid out in the pixels of a usual screen. */
#define DEFAULT_WIDTH 180
#define DEFAULT_RESOLUTION 300
#define MAX_SIDE 32767 /* Of a cairo image. */
#define MAX_PIXELS 1.5e8

static const TailorSettingSpec specs[] = {
  { "plot-width", TAILOR_SETTING_REAL, N_ ("Width"),
    N_ ("In millimetres; a journal’s column is about 85"), G_STRINGIFY (DEFAULT_WIDTH), 40, 1200 },
  { "plot-height", TAILOR_SETTING_REAL, N_ ("Height"),
    N_ ("In millimetres; unless set, what suits the figure"), NULL, 30, 1200 },
  { "plot-resolution", TAILOR_SETTING_INTEGER, N_ ("Resolution"),
    N_ ("Dots per inch of a PNG image"), G_STRINGIFY (DEFAULT_RESOLUTION), 36, 2400 },
  { "plot-greyscale", TAILOR_SETTING_FLAG, N_ ("Greyscale"),
    N_ ("Tell series apart by dashes and markers, without colour"), "false" },
  { "plot-bare", TAILOR_SETTING_FLAG, N_ ("No title or caption"),
    N_ ("For a journal that sets its own; the file’s metadata keep both"), "false" },
  { NULL },
};

const TailorSettingGroup tailor_export_settings = { N_ ("Figure"), specs };

typedef struct
{
  const TailorFigure *figure;
  TailorExportOptions options;
  TailorFormat format;
} Export;

TailorExportOptions
tailor_export_options_read (const TailorSettings *settings)
{
  double height = tailor_settings_get_real (settings, "plot-height");

  return (TailorExportOptions){
    .width = tailor_settings_get_real (settings, "plot-width"),
    .height = isnan (height) ? 0 : height,
    .resolution = tailor_settings_get_integer (settings, "plot-resolution"),
    .greyscale = tailor_settings_get_flag (settings, "plot-greyscale"),
    .bare = tailor_settings_get_flag (settings, "plot-bare"),
  };
}

TailorExportOptions
tailor_export_options_complete (const TailorExportOptions *options, const TailorFigure *figure)
{
  TailorExportOptions full = options != NULL ? *options : (TailorExportOptions){ 0 };

  if (full.width <= 0)
    full.width = DEFAULT_WIDTH;
  /* Titles, legend and caption take the same height at any width. */
  if (full.height <= 0)
    full.height =
        round (0.9 * full.width / tailor_figure_get_aspect (figure)) + (full.bare ? 8 : 20);
  if (full.resolution <= 0)
    full.resolution = DEFAULT_RESOLUTION;

  return full;
}

/* Draws on white, in the scene's units. */
static void
draw (cairo_t *cr, const TailorFigure *figure, const TailorExportOptions *options)
{
  /* From 7 points in a single column to 9 on a full page, and in proportion on a poster. */
  double font_size = fmax (CLAMP (7.6 + options->width / 45, 9.3, 12), options->width / 20);
  const TailorSceneOptions layout = {
    .width = options->width / TAILOR_MM_PER_INCH * UNITS_PER_INCH,
    .height = options->height / TAILOR_MM_PER_INCH * UNITS_PER_INCH,
    .theme = { .greyscale = options->greyscale, .font_size = font_size },
    .title = !options->bare,
    .caption = !options->bare,
  };
  g_autoptr (TailorScene) scene = tailor_scene_new (figure, &layout);

  cairo_set_source_rgb (cr, 1, 1, 1);
  cairo_paint (cr);
  tailor_scene_draw (scene, cr);
}

static void
draw_in_points (cairo_t *cr, gconstpointer data)
{
  const Export *self = data;

  cairo_scale (cr, POINTS_PER_INCH / UNITS_PER_INCH, POINTS_PER_INCH / UNITS_PER_INCH);
  draw (cr, self->figure, &self->options);
}

gboolean
tailor_export_measure_image (const TailorExportOptions *options,
                             double *width,
                             double *height,
                             GError **error)
{
  *width = fmax (round (options->width / TAILOR_MM_PER_INCH * options->resolution), 1);
  *height = fmax (round (options->height / TAILOR_MM_PER_INCH * options->resolution), 1);
  if (*width <= MAX_SIDE && *height <= MAX_SIDE && *width * *height <= MAX_PIXELS)
    return TRUE;

  g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_LIMIT,
               _ ("An image of %.0f × %.0f pixels is too large. Lower the size or the resolution, "
                  "or export as SVG or PDF."),
               *width, *height);

  return FALSE;
}

cairo_surface_t *
tailor_figure_render (const TailorFigure *figure,
                      const TailorExportOptions *options,
                      GError **error)
{
  const TailorExportOptions full = tailor_export_options_complete (options, figure);
  double width, height;
  cairo_surface_t *image;
  cairo_status_t status;
  cairo_t *cr;

  if (!tailor_export_measure_image (&full, &width, &height, error))
    return NULL;

  image = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, width, height);
  cr = cairo_create (image);
  cairo_scale (cr, full.resolution / UNITS_PER_INCH, full.resolution / UNITS_PER_INCH);
  draw (cr, figure, &full);
  status = cairo_status (cr);
  cairo_destroy (cr);
  cairo_surface_flush (image);
  if (status == CAIRO_STATUS_SUCCESS)
    return image;

  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_FAILED, cairo_status_to_string (status));
  cairo_surface_destroy (image);

  return NULL;
}

static gboolean
write_png (const Export *self, TailorSurfaceSink *sink, GError **error)
{
  cairo_surface_t *image = tailor_figure_render (self->figure, &self->options, error);
  gboolean written =
      image != NULL && tailor_surface_write_png (sink, image, self->options.resolution, error);

  cairo_surface_destroy (image);

  return written;
}

static gboolean
write_cb (GOutputStream *stream, gconstpointer data, GCancellable *cancellable, GError **error)
{
  const Export *self = data;
  double width = self->options.width / TAILOR_MM_PER_INCH * POINTS_PER_INCH;
  double height = self->options.height / TAILOR_MM_PER_INCH * POINTS_PER_INCH;
  const char *description = tailor_figure_get_description (self->figure);
  const char *provenance = tailor_figure_get_provenance (self->figure);
  g_autofree char *about =
      g_strjoin (" ", description != NULL ? description : "", provenance, NULL);
  TailorSurfaceSink sink = { stream, cancellable, tailor_figure_get_title (self->figure),
                             g_strstrip (about) };
  cairo_t *cr;

  if (self->format == TAILOR_FORMAT_PNG)
    return write_png (self, &sink, error);
  if (self->format == TAILOR_FORMAT_SVG)
    return tailor_surface_write_svg (&sink, width, height, draw_in_points, self, error);

  cr = tailor_surface_begin_pdf (&sink, width, height);
  draw_in_points (cr, self);

  return tailor_surface_finish (&sink, cr, error);
}

const char *
tailor_format_get_suffix (TailorFormat format)
{
  static const char *const suffixes[TAILOR_N_FORMATS] = { "png", "svg", "pdf" };

  return suffixes[format];
}

gboolean
tailor_export_check_file (GFile *file, TailorFormat *format, GError **error)
{
  g_autofree char *name = g_file_get_parse_name (file);
  const char *dot = strrchr (name, '.');

  for (TailorFormat f = 0; dot != NULL && f < TAILOR_N_FORMATS; f++)
    if (g_ascii_strcasecmp (dot + 1, tailor_format_get_suffix (f)) == 0)
      {
        if (format != NULL)
          *format = f;
        return TRUE;
      }

  g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
               _ ("The name “%s” does not say which format the figure should have. End it with "
                  ".png, .svg or .pdf."),
               name);

  return FALSE;
}

gboolean
tailor_figure_export_as (const TailorFigure *figure,
                         GFile *file,
                         TailorFormat format,
                         const TailorExportOptions *options,
                         GCancellable *cancellable,
                         GError **error)
{
  const Export export = { figure, tailor_export_options_complete (options, figure), format };
  double width, height;

  if (format == TAILOR_FORMAT_PNG
      && !tailor_export_measure_image (&export.options, &width, &height, error))
    return FALSE;

  return tailor_file_write (file, write_cb, &export, cancellable, error);
}
