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

void
tailor_typesetter_start_drawing (TailorTypesetter *self)
{
  self->draws = TRUE;
  self->page = 0;
}

double
tailor_typesetter_place_text (TailorTypesetter *self,
                              const char *text,
                              const TailorTextStyle *style,
                              TailorColour colour,
                              double x,
                              double y)
{
  double height;

  tailor_theme_set_source (&self->theme, self->cr, colour, 1);
  if (self->draws)
    return tailor_text_draw (self->text, self->cr, text, style, x, y);
  tailor_text_measure (self->text, text, style, &height);

  return height;
}

void
tailor_typesetter_place_rule (TailorTypesetter *self,
                              TailorColour colour,
                              double x,
                              double width,
                              double thickness)
{
  if (!self->draws)
    return;

  tailor_theme_set_source (&self->theme, self->cr, colour, 1);
  cairo_rectangle (self->cr, x, self->y - thickness / 2, width, thickness);
  cairo_fill (self->cr);
}

static void
turn_page (TailorTypesetter *self)
{
  g_autofree char *number = g_strdup_printf ("%d", self->page + 1);

  if (self->page++ > 0 && self->draws)
    cairo_show_page (self->cr);
  self->y = 0;
  tailor_typesetter_place_text (self, self->footer, &(TailorTextStyle){ 0.8 }, TAILOR_COLOUR_MUTED,
                                0, BOTTOM + 30);
  tailor_typesetter_place_text (self, number, &(TailorTextStyle){ 0.8, .x_anchor = 1 },
                                TAILOR_COLOUR_MUTED, self->width, BOTTOM + 30);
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
    [TAILOR_PARAGRAPH_COVER] = { 2.3, TRUE, 0, 9 },
    [TAILOR_PARAGRAPH_TITLE] = { 1.7, TRUE, 0, 4, INFINITY },
    [TAILOR_PARAGRAPH_HEADING] = { 1.18, TRUE, 14, 6, 90 },
    [TAILOR_PARAGRAPH_LEAD] = { 1.3, FALSE, 10, 10 },
    [TAILOR_PARAGRAPH_BODY] = { 1, FALSE, 0, 6 },
    [TAILOR_PARAGRAPH_ITEM] = { 1, FALSE, 0, 4 },
    [TAILOR_PARAGRAPH_WARNING] = { 1, FALSE, 0, 4 },
    [TAILOR_PARAGRAPH_ASIDE] = { 0.92, FALSE, 0, 6 },
  };
  double indent = kind == TAILOR_PARAGRAPH_ITEM || kind == TAILOR_PARAGRAPH_WARNING ? INDENT : 0,
         height;
  const TailorTextStyle style = { looks[kind].scale, looks[kind].bold, self->width - indent,
                                  MAX_LINES };

  tailor_text_measure (self->text, text, &style, &height);
  self->y += looks[kind].before;
  tailor_typesetter_reserve (self, height + looks[kind].kept_with);
  if (kind == TAILOR_PARAGRAPH_TITLE && self->draws)
    add_to_outline (self, text);

  if (kind == TAILOR_PARAGRAPH_ITEM)
    tailor_typesetter_place_text (self, "•", &style, TAILOR_COLOUR_INK, 2, self->y);
  if (kind == TAILOR_PARAGRAPH_WARNING)
    tailor_typesetter_place_text (self, "!", &(TailorTextStyle){ 1, TRUE }, TAILOR_COLOUR_VERMILION,
                                  3, self->y);
  tailor_typesetter_place_text (
      self, text, &style, kind == TAILOR_PARAGRAPH_ASIDE ? TAILOR_COLOUR_MUTED : TAILOR_COLOUR_INK,
      indent, self->y);
  self->y += height + looks[kind].after;
  if (kind == TAILOR_PARAGRAPH_COVER)
    {
      tailor_typesetter_place_rule (self, TAILOR_COLOUR_BLUE, 0, self->width, 2);
      self->y += 9;
    }
}

void
tailor_typesetter_add_contents_line (TailorTypesetter *self, const char *heading, int page)
{
  g_autofree char *number = g_strdup_printf ("%d", page);

  tailor_typesetter_reserve (self, 20);
  tailor_typesetter_place_text (self, number, &(TailorTextStyle){ 1, .x_anchor = 1 },
                                TAILOR_COLOUR_INK, self->width, self->y);
  self->y += tailor_typesetter_place_text (self, heading, &(TailorTextStyle){ 1 },
                                           TAILOR_COLOUR_INK, 0, self->y)
             + 2;
  tailor_typesetter_place_rule (self, TAILOR_COLOUR_GRID, 0, self->width, 0.5);
  self->y += 2;
}

/* A value in words is set smaller, and wraps, rather than be cut. Returns its height. */
static double
draw_headline (TailorTypesetter *self,
               const TailorTable *values,
               gsize column,
               double x,
               double width)
{
  g_autofree char *value = tailor_table_format (values, 0, column);
  const gboolean fits =
      tailor_text_measure (self->text, value, &(TailorTextStyle){ 1.75, TRUE }, NULL) < width;
  double height = fits ? 7 : 13;

  tailor_typesetter_place_rule (self, TAILOR_COLOUR_BLUE, x, width, 1.2);
  height += tailor_typesetter_place_text (self, value,
                                          &(TailorTextStyle){ fits ? 1.75 : 1.25, TRUE, width, 4 },
                                          TAILOR_COLOUR_INK, x, self->y + height);

  return height
         + tailor_typesetter_place_text (self, tailor_table_get_column (values, column)->title,
                                         &(TailorTextStyle){ 0.92, FALSE, width, 4 },
                                         TAILOR_COLOUR_MUTED, x, self->y + height);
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

  /* It gives up some height rather than leave a gap at the foot of the page. */
  self->y += 6;
  tailor_typesetter_reserve (self, 0.65 * height + DESCRIPTION_ROOM);
  options.height = fmin (height, BOTTOM - DESCRIPTION_ROOM - self->y);
  if (self->draws)
    {
      g_autoptr (TailorScene) scene = tailor_scene_new (figure, &options);

      cairo_save (self->cr);
      cairo_translate (self->cr, -border, self->y);
      tailor_scene_draw (scene, self->cr);
      cairo_restore (self->cr);
    }
  self->y += options.height;
  if (description != NULL && !empty)
    tailor_typesetter_add_text (self, TAILOR_PARAGRAPH_ASIDE, description);
}
