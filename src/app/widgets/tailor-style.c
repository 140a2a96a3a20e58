#include "app/widgets/tailor-style.h"

#define HINT_KEY "tailor-hint"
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

static gboolean
query_tooltip_cb (GObject *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  gtk_tooltip_set_text (tooltip, g_object_get_data (widget, HINT_KEY));

  return g_object_get_data (widget, HINT_KEY) != NULL;
}

void
tailor_widget_set_hint (GtkWidget *widget, const char *text)
{
  g_object_set_data_full (G_OBJECT (widget), HINT_KEY, g_strdup (text), g_free);
  if (text == NULL || gtk_widget_get_has_tooltip (widget))
    return;

  gtk_widget_set_has_tooltip (widget, TRUE);
  g_signal_connect (widget, "query-tooltip", G_CALLBACK (query_tooltip_cb), NULL);
}

static void
create_popup_cb (GtkMenuButton *button, gpointer menu)
{
  if (gtk_menu_button_get_menu_model (button) == NULL)
    gtk_menu_button_set_menu_model (button, menu);
}

void
tailor_menu_button_set_lazily (GtkMenuButton *button, GMenuModel *menu)
{
  gtk_menu_button_set_create_popup_func (button, create_popup_cb, g_object_ref (menu),
                                         g_object_unref);
}

void
tailor_widget_set_css_class (GtkWidget *widget, const char *name, gboolean wanted)
{
  if (wanted)
    gtk_widget_add_css_class (widget, name);
  else
    gtk_widget_remove_css_class (widget, name);
}
