/* The desktop's style, for what is drawn with cairo. */

#pragma once

#include <adwaita.h>

#include "plot/tailor-theme.h"

/* The dark and high-contrast styles, and the font, as they hold for @widget now. */
TailorTheme tailor_widget_get_theme (GtkWidget *widget);
/* Has @widget drawn anew whenever the style changes. */
void tailor_widget_follow_style (GtkWidget *widget);
/* Adds or removes the style class @name. */
void tailor_widget_set_css_class (GtkWidget *widget, const char *name, gboolean wanted);
