#include "report/tailor-typesetter.h"

#include "plot/tailor-scene.h"

#include <cairo-pdf.h>
#include <math.h>

#define POINTS_PER_UNIT 0.75
#define PAGE_WIDTH 793.7
#define PAGE_HEIGHT 1122.5
#define MARGIN 72.0
#define BOTTOM (PAGE_HEIGHT - 2 * MARGIN - 8)
#define INDENT 14.0
#define DESCRIPTION_ROOM 42.0
#define MAX_LINES 50 /* Of a paragraph: what a page holds. */
#define MAX_HEADLINES_ACROSS 5

void
tailor_typesetter_init (TailorTypesetter *self, TailorSurfaceSink *sink, const char *footer)
{
  cairo_t *cr =
      tailor_surface_begin_pdf (sink, PAGE_WIDTH * POINTS_PER_UNIT, PAGE_HEIGHT * POINTS_PER_UNIT);

  *self = (TailorTypesetter){ cr, .theme = { .font_size = 11.5 }, .footer = footer,
                              .width = PAGE_WIDTH - 2 * MARGIN };
  self->text = tailor_text_new (&self->theme);
  cairo_scale (self->cr, POINTS_PER_UNIT, POINTS_PER_UNIT);
  cairo_translate (self->cr, MARGIN, MARGIN);
}

gboolean
tailor_typesetter_finish (TailorTypesetter *self, TailorSurfaceSink *sink, GError **error)
{
  tailor_text_free (self->text);

  return tailor_surface_finish (sink, self->cr, error);
}

static void
turn_page (TailorTypesetter *self)
{
  g_autofree char *number = g_strdup_printf ("%d", self->page + 1);

  if (self->page++ > 0)
    cairo_show_page (self->cr);
  self->y = 0;
  tailor_theme_set_source (&self->theme, self->cr, TAILOR_COLOUR_MUTED, 1);
  tailor_text_draw (self->text, self->cr, self->footer, &(TailorTextStyle){ 0.8 }, 0, BOTTOM + 30);
  tailor_text_draw (self->text, self->cr, number, &(TailorTextStyle){ 0.8, .x_anchor = 1 },
                    self->width, BOTTOM + 30);
}

gboolean
tailor_typesetter_reserve (TailorTypesetter *self, double height)
{
  gboolean full = self->page == 0 || (self->y > 0 && self->y + height > BOTTOM);

  if (full)
    turn_page (self);

  return full;
}

static void
add_to_outline (TailorTypesetter *self, const char *title)
{
  g_autofree char *link = g_strdup_printf ("page=%d", self->page);

  cairo_pdf_surface_add_outline (cairo_get_target (self->cr), CAIRO_PDF_OUTLINE_ROOT, title, link,
                                 0);
}

void
tailor_typesetter_add_text (TailorTypesetter *self, TailorParagraph kind, const char *text)
{
  static const struct
  {
    double scale;
    gboolean bold;
    double before;
    double after;
    double kept_with; /* The room that must be left below it on the page. */
  } looks[] = {
    [TAILOR_PARAGRAPH_TITLE] = { 1.7, TRUE, 0, 4, INFINITY },
    [TAILOR_PARAGRAPH_HEADING] = { 1.18, TRUE, 14, 6, 90 },
    [TAILOR_PARAGRAPH_LEAD] = { 1.3, FALSE, 10, 10 },
    [TAILOR_PARAGRAPH_BODY] = { 1, FALSE, 0, 6 },
    [TAILOR_PARAGRAPH_ITEM] = { 1, FALSE, 0, 4 },
    [TAILOR_PARAGRAPH_ASIDE] = { 0.92, FALSE, 0, 6 },
  };
  double indent = kind == TAILOR_PARAGRAPH_ITEM ? INDENT : 0, height;
  const TailorTextStyle style = { looks[kind].scale, looks[kind].bold, self->width - indent,
                                  MAX_LINES };

  tailor_text_measure (self->text, text, &style, &height);
  self->y += looks[kind].before;
  tailor_typesetter_reserve (self, height + looks[kind].kept_with);
  if (kind == TAILOR_PARAGRAPH_TITLE)
    add_to_outline (self, text);

  tailor_theme_set_source (&self->theme, self->cr,
                           kind == TAILOR_PARAGRAPH_ASIDE ? TAILOR_COLOUR_MUTED : TAILOR_COLOUR_INK,
                           1);
  if (kind == TAILOR_PARAGRAPH_ITEM)
    tailor_text_draw (self->text, self->cr, "•", &style, 2, self->y);
  tailor_text_draw (self->text, self->cr, text, &style, indent, self->y);
  self->y += height + looks[kind].after;
}

/* Returns its height. */
static double
draw_headline (TailorTypesetter *self,
               const TailorTable *values,
               gsize column,
               double x,
               double width)
{
  g_autofree char *value = tailor_table_format (values, 0, column);
  double height;

  tailor_theme_set_source (&self->theme, self->cr, TAILOR_COLOUR_BLUE, 1);
  cairo_rectangle (self->cr, x, self->y, width, 1.2);
  cairo_fill (self->cr);
  tailor_theme_set_source (&self->theme, self->cr, TAILOR_COLOUR_INK, 1);
  height = 7
           + tailor_text_draw (self->text, self->cr, value, &(TailorTextStyle){ 1.75, TRUE, width },
                               x, self->y + 7);
  tailor_theme_set_source (&self->theme, self->cr, TAILOR_COLOUR_MUTED, 1);

  return height
         + tailor_text_draw (self->text, self->cr, tailor_table_get_column (values, column)->title,
                             &(TailorTextStyle){ 0.92, FALSE, width, 3 }, x, self->y + height);
}

void
tailor_typesetter_add_headlines (TailorTypesetter *self, const TailorTable *values, gsize n)
{
  gsize n_rows = MAX ((n + MAX_HEADLINES_ACROSS - 1) / MAX_HEADLINES_ACROSS, 1);
  gsize across = MAX ((n + n_rows - 1) / n_rows, 3);
  double pitch = (self->width + INDENT) / across;

  for (gsize first = 0; first < n; first += across)
    {
      double height = 0;

      self->y += 4;
      tailor_typesetter_reserve (self, 75);
      for (gsize i = first; i < MIN (first + across, n); i++)
        height =
            fmax (height, draw_headline (self, values, i, (i - first) * pitch, pitch - INDENT));
      self->y += height + 10;
    }
}

void
tailor_typesetter_add_figure (TailorTypesetter *self, const TailorFigure *figure)
{
  /* A scene has a border of its own, which goes into the margins. */
  const double border = 8;
  const char *description = tailor_figure_get_description (figure);
  gboolean empty = tailor_figure_get_empty_reason (figure) != NULL;
  double height =
      empty ? 90 : fmin (0.75 * self->width / tailor_figure_get_aspect (figure) + 70, 0.9 * BOTTOM);
  TailorSceneOptions options = { self->width + 2 * border, .theme = self->theme, .title = TRUE };
  g_autoptr (TailorScene) scene = NULL;

  /* It gives up some height rather than leave a gap at the foot of the page. */
  self->y += 6;
  tailor_typesetter_reserve (self, 0.65 * height + DESCRIPTION_ROOM);
  options.height = fmin (height, BOTTOM - DESCRIPTION_ROOM - self->y);
  scene = tailor_scene_new (figure, &options);
  cairo_save (self->cr);
  cairo_translate (self->cr, -border, self->y);
  tailor_scene_draw (scene, self->cr);
  cairo_restore (self->cr);
  self->y += options.height;
  if (description != NULL && !empty)
    tailor_typesetter_add_text (self, TAILOR_PARAGRAPH_ASIDE, description);
}
