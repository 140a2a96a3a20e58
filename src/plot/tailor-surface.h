/* The step from cairo to a stream, with a title and a description in the file's metadata. */

#pragma once

#include <cairo.h>
#include <gio/gio.h>

/* Lives as long as the surface that writes to it. */
typedef struct
{
  GOutputStream *stream;
  GCancellable *cancellable; /* (nullable) */
  const char *title;
  const char *description; /* (nullable) */
  GError *error;           /* The first that writing met. */
} TailorSurfaceSink;

/* Sizes are in points. Hand the context to tailor_surface_finish(). */
cairo_t *tailor_surface_begin_pdf (TailorSurfaceSink *self, double width, double height);
/* Finishes the surface and destroys @cr. Fails if drawing or writing did. */
gboolean tailor_surface_finish (TailorSurfaceSink *self, cairo_t *cr, GError **error);

/* Writes the SVG of what @draw draws. */
gboolean tailor_surface_write_svg (TailorSurfaceSink *self,
                                   double width,
                                   double height,
                                   void (*draw) (cairo_t *cr, gconstpointer data),
                                   gconstpointer data,
                                   GError **error);
/* Writes the opaque ARGB32 @image, with its @resolution in dots per inch. */
gboolean tailor_surface_write_png (TailorSurfaceSink *self,
                                   cairo_surface_t *image,
                                   double resolution,
                                   GError **error);
