#include "config.h"

#include "plot/tailor-surface.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <math.h>
#include <png.h>

#define CREATOR "Tailor " PACKAGE_VERSION
#define METRES_PER_INCH 0.0254

static cairo_status_t
write_cb (void *sink, const unsigned char *data, unsigned int length)
{
  TailorSurfaceSink *self = sink;

  if (self->error == NULL
      && !g_cancellable_set_error_if_cancelled (self->cancellable, &self->error))
    g_output_stream_write_all (self->stream, data, length, NULL, self->cancellable, &self->error);

  return self->error == NULL ? CAIRO_STATUS_SUCCESS : CAIRO_STATUS_WRITE_ERROR;
}

static gboolean
report (TailorSurfaceSink *self, cairo_status_t status, GError **error)
{
  if (self->error == NULL && status == CAIRO_STATUS_SUCCESS)
    return TRUE;

  if (self->error != NULL)
    g_propagate_error (error, g_steal_pointer (&self->error));
  else
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_FAILED, cairo_status_to_string (status));

  return FALSE;
}

/* Returns a context that holds the only reference to @surface. */
static cairo_t *
take_surface (cairo_surface_t *surface)
{
  cairo_t *cr = cairo_create (surface);

  cairo_surface_destroy (surface);

  return cr;
}

cairo_t *
tailor_surface_begin_pdf (TailorSurfaceSink *self, double width, double height)
{
  cairo_surface_t *surface = cairo_pdf_surface_create_for_stream (write_cb, self, width, height);

  cairo_pdf_surface_set_metadata (surface, CAIRO_PDF_METADATA_CREATOR, CREATOR);
  cairo_pdf_surface_set_metadata (surface, CAIRO_PDF_METADATA_TITLE, self->title);
  if (self->description != NULL)
    cairo_pdf_surface_set_metadata (surface, CAIRO_PDF_METADATA_SUBJECT, self->description);

  return take_surface (surface);
}

/* A context that meets an error stops drawing, and its surface is not told. */
gboolean
tailor_surface_finish (TailorSurfaceSink *self, cairo_t *cr, GError **error)
{
  cairo_surface_t *surface = cairo_get_target (cr);
  cairo_status_t status = cairo_status (cr);

  cairo_surface_finish (surface);
  if (status == CAIRO_STATUS_SUCCESS)
    status = cairo_surface_status (surface);
  cairo_destroy (cr);

  return report (self, status, error);
}

static cairo_status_t
append_cb (void *text, const unsigned char *data, unsigned int length)
{
  g_string_append_len (text, (const char *) data, length);

  return CAIRO_STATUS_SUCCESS;
}

/* cairo has no call for an SVG's title, so it is put in behind the root element's tag. */
static void
insert_metadata (const TailorSurfaceSink *self, GString *svg)
{
  g_autofree char *title = g_strdup (self->title);
  g_autofree char *description = g_strdup (self->description != NULL ? self->description : "");
  g_autofree char *elements = NULL;
  const char *root = strstr (svg->str, "<svg");
  /* XML cannot hold these in any form. */
  const char *controls =
      "\1\2\3\4\5\6\7\10\13\14\16\17\20\21\22\23\24\25\26\27\30\31\32\33\34\35\36\37";

  elements = g_markup_printf_escaped ("\n<title>%s</title>\n<desc>%s</desc>",
                                      g_strdelimit (title, controls, ' '),
                                      g_strdelimit (description, controls, ' '));
  if (root != NULL)
    g_string_insert (svg, strchr (root, '>') + 1 - svg->str, elements);
}

gboolean
tailor_surface_write_svg (TailorSurfaceSink *self,
                          double width,
                          double height,
                          void (*draw) (cairo_t *cr, gconstpointer data),
                          gconstpointer data,
                          GError **error)
{
  g_autoptr (GString) svg = g_string_new (NULL);
  cairo_t *cr = take_surface (cairo_svg_surface_create_for_stream (append_cb, svg, width, height));

  cairo_svg_surface_set_document_unit (cairo_get_target (cr), CAIRO_SVG_UNIT_PT);
  draw (cr, data);
  if (!tailor_surface_finish (self, cr, error))
    return FALSE;

  insert_metadata (self, svg);

  return report (self, write_cb (self, (const guchar *) svg->str, svg->len), error);
}

static void
png_write_cb (png_structp png, png_bytep data, size_t length)
{
  if (write_cb (png_get_io_ptr (png), data, length) != CAIRO_STATUS_SUCCESS)
    png_longjmp (png, 1);
}

static void
png_flush_cb (png_structp png)
{
}

static void
encode_png (const TailorSurfaceSink *self,
            png_structp png,
            png_infop info,
            cairo_surface_t *image,
            double resolution)
{
  png_text texts[] = {
    { PNG_TEXT_COMPRESSION_NONE, "Software", CREATOR },
    { PNG_ITXT_COMPRESSION_NONE, "Title", (char *) self->title },
    { PNG_ITXT_COMPRESSION_NONE, "Description", (char *) self->description },
  };
  png_uint_32 per_metre = lround (resolution / METRES_PER_INCH);
  int height = cairo_image_surface_get_height (image);

  png_set_IHDR (png, info, cairo_image_surface_get_width (image), height, 8, PNG_COLOR_TYPE_RGB,
                PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_set_pHYs (png, info, per_metre, per_metre, PNG_RESOLUTION_METER);
  png_set_text (png, info, texts, self->description != NULL ? 3 : 2);
  /* Figures are mostly flat colour: trying filters costs much time and gains little. */
  png_set_filter (png, 0, PNG_FILTER_NONE);
  png_set_compression_level (png, 3);
  png_write_info (png, info);

  png_set_filler (png, 0, G_BYTE_ORDER == G_LITTLE_ENDIAN ? PNG_FILLER_AFTER : PNG_FILLER_BEFORE);
  if (G_BYTE_ORDER == G_LITTLE_ENDIAN)
    png_set_bgr (png);
  for (int y = 0; y < height; y++)
    png_write_row (png, cairo_image_surface_get_data (image)
                            + (gsize) y * cairo_image_surface_get_stride (image));
  png_write_end (png, info);
}

/* cairo's own PNG writer can store neither a resolution nor text. */
gboolean
tailor_surface_write_png (TailorSurfaceSink *self,
                          cairo_surface_t *image,
                          double resolution,
                          GError **error)
{
  png_structp png = png_create_write_struct (PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
  png_infop info = png_create_info_struct (png);
  volatile cairo_status_t status = CAIRO_STATUS_PNG_ERROR;

  if (info != NULL)
    {
      if (setjmp (png_jmpbuf (png)) == 0)
        {
          png_set_write_fn (png, self, png_write_cb, png_flush_cb);
          encode_png (self, png, info, image, resolution);
          status = CAIRO_STATUS_SUCCESS;
        }
    }
  png_destroy_write_struct (&png, &info);

  return report (self, status, error);
}
