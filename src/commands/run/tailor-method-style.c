#include "commands/run/tailor-method-style.h"

#include "tailoring/tailor-method.h"

/* By a method's `series`. Dashes and markers tell them apart without colour. */
static const struct
{
  TailorColour colour;
  TailorDash dash;
  TailorMarker marker;
} series_styles[] = {
  { TAILOR_COLOUR_INK, TAILOR_DASH_DOTTED, TAILOR_MARKER_NONE },
  { TAILOR_COLOUR_VERMILION, TAILOR_DASH_SOLID, TAILOR_MARKER_DIAMOND },
  { TAILOR_COLOUR_BLUE, TAILOR_DASH_SOLID, TAILOR_MARKER_CIRCLE },
  { TAILOR_COLOUR_GREEN, TAILOR_DASH_LONG, TAILOR_MARKER_TRIANGLE },
  { TAILOR_COLOUR_PURPLE, TAILOR_DASH_DASH_DOT, TAILOR_MARKER_SQUARE },
  { TAILOR_COLOUR_AMBER, TAILOR_DASH_DASHED, TAILOR_MARKER_CROSS },
  { TAILOR_COLOUR_SKY, TAILOR_DASH_LONG, TAILOR_MARKER_RING },
};

TailorLayer
tailor_method_style (const char *method, TailorLayerKind kind)
{
  const TailorMethodClass *klass = tailor_method_find (method);
  const gsize series = klass != NULL ? klass->style.series % G_N_ELEMENTS (series_styles) : 0;

  return (TailorLayer){ kind, tailor_method_get_label (method), series_styles[series].colour,
                        series_styles[series].dash, series_styles[series].marker };
}
