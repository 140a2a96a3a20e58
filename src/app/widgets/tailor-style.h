/* The desktop's style, for what is drawn with cairo, and small matters of a widget's looks. */

#pragma once

#include <adwaita.h>

#include "plot/tailor-theme.h"

/* The dark and high-contrast styles, and the font, as they hold for @widget now. */
TailorTheme tailor_widget_get_theme (GtkWidget *widget);
/* Has @widget drawn anew whenever the style changes. */
void tailor_widget_follow_style (GtkWidget *widget);
/* Has the button of @drop_down shorten its label, so as not to widen the page. Its list shows whole
 * labels. */
void tailor_drop_down_shorten (GtkDropDown *drop_down);
/* Gives @widget a tooltip of @text (nullable). gtk_widget_set_tooltip_text() asks the display where
 * the pointer is, which is too slow for widgets that come by the hundred. */
void tailor_widget_set_hint (GtkWidget *widget, const char *text);
/* Has @button make the popover for @menu only when it is first opened. */
void tailor_menu_button_set_lazily (GtkMenuButton *button, GMenuModel *menu);
/* Adds or removes the style class @name. */
void tailor_widget_set_css_class (GtkWidget *widget, const char *name, gboolean wanted);
