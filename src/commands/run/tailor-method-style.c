#include "commands/run/tailor-method-style.h"

#include "tailoring/tailor-method.h"

static const struct
{
  const char *method;
  TailorColour colour;
  TailorDash dash;
  TailorMarker marker;
} styles[] = {
  { "tailor", TAILOR_COLOUR_VERMILION, TAILOR_DASH_SOLID, TAILOR_MARKER_DIAMOND },
  { "bayes", TAILOR_COLOUR_BLUE, TAILOR_DASH_SOLID, TAILOR_MARKER_CIRCLE },
  { "cat", TAILOR_COLOUR_GREEN, TAILOR_DASH_LONG, TAILOR_MARKER_TRIANGLE },
  { "short", TAILOR_COLOUR_PURPLE, TAILOR_DASH_DASH_DOT, TAILOR_MARKER_SQUARE },
};

TailorLayer
tailor_method_style (const char *method, TailorLayerKind kind)
{
  const char *label = tailor_method_get_label (method);

  for (gsize s = 0; s < G_N_ELEMENTS (styles); s++)
    if (g_str_equal (styles[s].method, method))
      return (TailorLayer){ kind, label, styles[s].colour, styles[s].dash, styles[s].marker };

  return (TailorLayer){ kind, label, TAILOR_COLOUR_INK, TAILOR_DASH_DOTTED };
}
