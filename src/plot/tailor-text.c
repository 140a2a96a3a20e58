#include "plot/tailor-text.h"

#include <math.h>
#include <pango/pangocairo.h>

#define DEFAULT_FONT "Helvetica,Arial,sans-serif"
#define HALO_WIDTH 3.0

struct _TailorText
{
  TailorTheme theme;
  PangoLayout *layout;
  PangoFontDescription *font;
};

TailorText *
tailor_text_new (const TailorTheme *theme)
{
  TailorText *self = g_new0 (TailorText, 1);
  PangoContext *context = pango_font_map_create_context (pango_cairo_font_map_get_default ());
  cairo_font_options_t *options = cairo_font_options_create ();

  cairo_font_options_set_antialias (options, CAIRO_ANTIALIAS_GRAY);
  cairo_font_options_set_hint_style (options, theme->screen ? CAIRO_HINT_STYLE_SLIGHT
                                                            : CAIRO_HINT_STYLE_NONE);
  cairo_font_options_set_hint_metrics (options, theme->screen ? CAIRO_HINT_METRICS_ON
                                                              : CAIRO_HINT_METRICS_OFF);
  pango_cairo_context_set_font_options (context, options);
  pango_context_set_round_glyph_positions (context, theme->screen);
  cairo_font_options_destroy (options);

  self->theme = *theme;
  self->font = pango_font_description_new ();
  pango_font_description_set_family (self->font, theme->font[0] ? theme->font : DEFAULT_FONT);
  self->layout = pango_layout_new (context);
  pango_layout_set_wrap (self->layout, PANGO_WRAP_WORD_CHAR);
  pango_layout_set_ellipsize (self->layout, PANGO_ELLIPSIZE_END);
  pango_layout_set_auto_dir (self->layout, FALSE);
  g_object_unref (context);

  return self;
}

void
tailor_text_free (TailorText *self)
{
  g_object_unref (self->layout);
  pango_font_description_free (self->font);
  g_free (self);
}

/* Returns where in its text an ellipsized @layout is cut off. */
static gsize
find_ellipsis (PangoLayout *layout)
{
  for (const GSList *line = pango_layout_get_lines_readonly (layout); line != NULL;
       line = line->next)
    for (const GSList *run = ((const PangoLayoutLine *) line->data)->runs; run != NULL;
         run = run->next)
      {
        const PangoItem *item = ((const PangoLayoutRun *) run->data)->item;

        if (item->analysis.flags & PANGO_ANALYSIS_FLAG_IS_ELLIPSIS)
          return item->offset;
      }

  return 0;
}

static gboolean
is_in_number (char c)
{
  return g_ascii_isdigit (c) || c == '.' || c == ',';
}

/* Part of a number reads as another number, so “Persons = 100” is shortened to “Persons = …” and
 * never to “Persons = 10…”. */
static void
keep_numbers_whole (PangoLayout *layout, const char *text)
{
  const gsize cut = find_ellipsis (layout);
  g_autofree char *shortened = NULL;
  gsize start = cut;

  while (start > 0 && is_in_number (text[start - 1]))
    start--;
  if (start == 0 || start == cut || text[start - 1] != ' ' || !is_in_number (text[cut]))
    return;

  shortened = g_strdup_printf ("%.*s…", (int) start, text);
  pango_layout_set_text (layout, shortened, -1);
}

/* Returns the box of the text within its layout. */
static cairo_rectangle_t
lay_out (TailorText *self, const char *text, const TailorTextStyle *style)
{
  double size = tailor_theme_get_font_size (&self->theme) * (style->scale > 0 ? style->scale : 1);
  gboolean wraps = style->max_lines > 1;
  PangoRectangle box;

  pango_font_description_set_absolute_size (self->font, size * PANGO_SCALE);
  pango_font_description_set_weight (self->font,
                                     style->bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
  pango_layout_set_font_description (self->layout, self->font);
  pango_layout_set_width (self->layout,
                          style->max_width != 0 ? MAX (style->max_width, 1) * PANGO_SCALE : -1);
  pango_layout_set_height (self->layout, -MAX (style->max_lines, 1));
  pango_layout_set_single_paragraph_mode (self->layout, !wraps);
  /* Some fonts come with no leading at all. */
  pango_layout_set_spacing (self->layout, self->theme.screen ? 0 : 0.25 * size * PANGO_SCALE);
  pango_layout_set_alignment (self->layout, style->x_anchor == 0.5 ? PANGO_ALIGN_CENTER
                                            : style->x_anchor == 1 ? PANGO_ALIGN_RIGHT
                                                                   : PANGO_ALIGN_LEFT);
  pango_layout_set_text (self->layout, text, -1);
  if (pango_layout_is_ellipsized (self->layout))
    keep_numbers_whole (self->layout, text);
  pango_layout_get_extents (self->layout, NULL, &box);

  /* Fonts differ in the room that they leave above and below. This box has the first baseline in
   * the same place for all of them, so that capitals and digits are centred. */
  return (cairo_rectangle_t){
    pango_units_to_double (box.x),
    pango_units_to_double (pango_layout_get_baseline (self->layout)) - 0.96 * size,
    pango_units_to_double (box.width),
    1.2 * size
        + pango_units_to_double (box.height)
              * (1 - 1.0 / pango_layout_get_line_count (self->layout)),
  };
}

double
tailor_text_measure (TailorText *self,
                     const char *text,
                     const TailorTextStyle *style,
                     double *height)
{
  cairo_rectangle_t box = lay_out (self, text, style);

  if (height != NULL)
    *height = box.height;

  return box.width;
}

double
tailor_text_draw (TailorText *self,
                  cairo_t *cr,
                  const char *text,
                  const TailorTextStyle *style,
                  double x,
                  double y)
{
  cairo_rectangle_t box = lay_out (self, text, style);
  double left = -box.x - style->x_anchor * box.width;
  double top = -box.y - style->y_anchor * box.height;

  cairo_save (cr);
  cairo_new_path (cr);
  cairo_translate (cr, x, y);
  cairo_rotate (cr, style->angle);
  cairo_translate (cr, left, top);
  if (style->halo)
    {
      cairo_save (cr);
      pango_cairo_layout_path (cr, self->layout);
      tailor_theme_set_source (&self->theme, cr, TAILOR_COLOUR_PAPER, 0.9);
      cairo_set_dash (cr, NULL, 0, 0);
      cairo_set_line_width (cr, HALO_WIDTH);
      cairo_set_line_join (cr, CAIRO_LINE_JOIN_ROUND);
      cairo_stroke (cr);
      cairo_restore (cr);
    }
  cairo_move_to (cr, 0, 0);
  pango_cairo_show_layout (cr, self->layout);
  cairo_new_path (cr);
  cairo_restore (cr);

  return box.height;
}
