#include "app/widgets/tailor-style.h"

#define FONT_SHARE 0.88 /* Of the interface's font size. */

TailorTheme
tailor_widget_get_theme (GtkWidget *widget)
{
  AdwStyleManager *manager = adw_style_manager_get_default ();
  const PangoFontDescription *font =
      pango_context_get_font_description (gtk_widget_get_pango_context (widget));
  double size = pango_units_to_double (pango_font_description_get_size (font));
  const char *family = pango_font_description_get_family (font);
  TailorTheme theme = {
    .dark = adw_style_manager_get_dark (manager),
    .high_contrast = adw_style_manager_get_high_contrast (manager),
    .screen = TRUE,
    .font_size =
        FONT_SHARE * size * (pango_font_description_get_size_is_absolute (font) ? 1 : 96 / 72.0),
  };

  g_strlcpy (theme.font, family != NULL ? family : "", sizeof theme.font);

  return theme;
}

void
tailor_widget_follow_style (GtkWidget *widget)
{
  g_signal_connect_object (adw_style_manager_get_default (), "notify",
                           G_CALLBACK (gtk_widget_queue_draw), widget, G_CONNECT_SWAPPED);
  g_signal_connect_object (gtk_widget_get_settings (widget), "notify",
                           G_CALLBACK (gtk_widget_queue_draw), widget, G_CONNECT_SWAPPED);
}

void
tailor_drop_down_shorten (GtkDropDown *drop_down)
{
  g_autoptr (GtkListItemFactory) short_labels = gtk_builder_list_item_factory_new_from_resource (
      NULL, TAILOR_RESOURCE_PATH "/tailor-short-label.ui");

  gtk_drop_down_set_list_factory (drop_down, gtk_drop_down_get_factory (drop_down));
  gtk_drop_down_set_factory (drop_down, short_labels);
}

void
tailor_widget_set_css_class (GtkWidget *widget, const char *name, gboolean wanted)
{
  if (wanted)
    gtk_widget_add_css_class (widget, name);
  else
    gtk_widget_remove_css_class (widget, name);
}
