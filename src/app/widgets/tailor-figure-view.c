#include "app/widgets/tailor-figure-view.h"

#include "app/widgets/tailor-export-dialog.h"
#include "app/widgets/tailor-figure-area.h"
#include "app/widgets/tailor-sharing.h"
#include "app/widgets/tailor-style.h"

#define ZOOM_STEP 1.5

struct _TailorFigureView
{
  AdwBin parent_instance;

  GtkLabel *title;
  GtkMenuButton *menu_button;
  GMenuModel *menu;
  GtkWidget *reset_button;
  TailorFigureArea *area;
};

static guint point_activated_signal;

G_DEFINE_FINAL_TYPE (TailorFigureView, tailor_figure_view, ADW_TYPE_BIN)

static void
share_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  const TailorFigure *figure = tailor_figure_view_get_figure (TAILOR_FIGURE_VIEW (widget));

  if (g_str_equal (action, "figure.copy"))
    tailor_copy_figure (widget, figure);
  else if (g_str_equal (action, "figure.export"))
    tailor_export_dialog_present (widget, figure);
  else
    tailor_save_figure_numbers (widget, figure);
}

static void
zoom_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  tailor_figure_area_magnify (TAILOR_FIGURE_VIEW (widget)->area,
                              g_str_equal (action, "figure.zoom-in")    ? ZOOM_STEP
                              : g_str_equal (action, "figure.zoom-out") ? 1 / ZOOM_STEP
                                                                        : 0);
}

static void
update_actions (TailorFigureView *self)
{
  const TailorFigure *figure = tailor_figure_view_get_figure (self);
  gboolean drawn = figure != NULL && tailor_figure_get_empty_reason (figure) == NULL;
  gboolean zoomed = tailor_figure_area_is_zoomed (self->area);
  GtkWidget *widget = GTK_WIDGET (self);

  gtk_widget_action_set_enabled (widget, "figure.copy", drawn);
  gtk_widget_action_set_enabled (widget, "figure.export", drawn);
  gtk_widget_action_set_enabled (widget, "figure.save-numbers", drawn);
  gtk_widget_action_set_enabled (widget, "figure.zoom-in",
                                 drawn && tailor_figure_get_n_panels (figure) > 0);
  gtk_widget_action_set_enabled (widget, "figure.zoom-out", zoomed);
  gtk_widget_action_set_enabled (widget, "figure.zoom-reset", zoomed);
  gtk_widget_set_visible (self->reset_button, zoomed);
}

static void
point_activated_cb (TailorFigureView *self, int tag, guint index)
{
  g_signal_emit (self, point_activated_signal, 0, tag, index);
}

/* What a screen reader hears also helps whoever wonders what the figure shows. */
static gboolean
query_tooltip_cb (TailorFigureView *self, int x, int y, gboolean keyboard, GtkTooltip *tooltip)
{
  const TailorFigure *figure = tailor_figure_view_get_figure (self);
  const char *description = figure != NULL ? tailor_figure_get_description (figure) : NULL;

  gtk_tooltip_set_text (tooltip, description);

  return description != NULL;
}

static void
install_keys (GtkWidgetClass *widget_class)
{
  static const struct
  {
    guint key;
    const char *action;
  } keys[] = {
    { GDK_KEY_plus, "figure.zoom-in" },         { GDK_KEY_equal, "figure.zoom-in" },
    { GDK_KEY_KP_Add, "figure.zoom-in" },       { GDK_KEY_minus, "figure.zoom-out" },
    { GDK_KEY_KP_Subtract, "figure.zoom-out" }, { GDK_KEY_0, "figure.zoom-reset" },
    { GDK_KEY_KP_0, "figure.zoom-reset" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    {
      gtk_widget_class_add_binding_action (widget_class, keys[i].key, 0, keys[i].action, NULL);
      gtk_widget_class_add_binding_action (widget_class, keys[i].key, GDK_CONTROL_MASK,
                                           keys[i].action, NULL);
    }
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "figure.copy",
                                       NULL);
}

static void
tailor_figure_view_class_init (TailorFigureViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  point_activated_signal =
      g_signal_new ("point-activated", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                    NULL, G_TYPE_NONE, 2, G_TYPE_INT, G_TYPE_UINT);

  gtk_widget_class_install_action (widget_class, "figure.copy", NULL, share_cb);
  gtk_widget_class_install_action (widget_class, "figure.export", NULL, share_cb);
  gtk_widget_class_install_action (widget_class, "figure.save-numbers", NULL, share_cb);
  gtk_widget_class_install_action (widget_class, "figure.zoom-in", NULL, zoom_cb);
  gtk_widget_class_install_action (widget_class, "figure.zoom-out", NULL, zoom_cb);
  gtk_widget_class_install_action (widget_class, "figure.zoom-reset", NULL, zoom_cb);
  install_keys (widget_class);

  g_type_ensure (TAILOR_TYPE_FIGURE_AREA);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               TAILOR_RESOURCE_PATH "/tailor-figure-view.ui");
  gtk_widget_class_bind_template_child (widget_class, TailorFigureView, title);
  gtk_widget_class_bind_template_child (widget_class, TailorFigureView, menu_button);
  gtk_widget_class_bind_template_child (widget_class, TailorFigureView, menu);
  gtk_widget_class_bind_template_child (widget_class, TailorFigureView, reset_button);
  gtk_widget_class_bind_template_child (widget_class, TailorFigureView, area);
  gtk_widget_class_bind_template_callback (widget_class, update_actions);
  gtk_widget_class_bind_template_callback (widget_class, point_activated_cb);
  gtk_widget_class_bind_template_callback (widget_class, query_tooltip_cb);
}

static void
tailor_figure_view_init (TailorFigureView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  tailor_menu_button_set_lazily (self->menu_button, self->menu);
  update_actions (self);
}

GtkWidget *
tailor_figure_view_new (void)
{
  return g_object_new (TAILOR_TYPE_FIGURE_VIEW, NULL);
}

void
tailor_figure_view_set_figure (TailorFigureView *self, const TailorFigure *figure)
{
  g_return_if_fail (TAILOR_IS_FIGURE_VIEW (self));

  gtk_label_set_label (self->title, figure != NULL ? tailor_figure_get_title (figure) : "");
  tailor_figure_area_set_figure (self->area, figure);
  update_actions (self);
}

void
tailor_figure_view_set_compact (TailorFigureView *self, gboolean compact)
{
  tailor_figure_area_set_compact (self->area, compact);
}

const TailorFigure *
tailor_figure_view_get_figure (TailorFigureView *self)
{
  g_return_val_if_fail (TAILOR_IS_FIGURE_VIEW (self), NULL);

  return tailor_figure_area_get_figure (self->area);
}
