#include "app/run/tailor-player.h"

#include <glib/gi18n.h>
#include <math.h>

/* Its place in the list of paces, each of which is twice the one before. */
#define USUAL_PACE 2

struct _TailorPlayer
{
  GtkBox parent_instance;

  GtkButton *play_button;
  GtkRange *scale;
  GtkLabel *round_label;
  GtkDropDown *pace;

  TailorPlayback *playback;
  guint tick;
  gint64 last_frame;
};

G_DEFINE_FINAL_TYPE (TailorPlayer, tailor_player, GTK_TYPE_BOX)

static gboolean
tick_cb (GtkWidget *widget, GdkFrameClock *clock, gpointer user_data)
{
  TailorPlayer *self = TAILOR_PLAYER (widget);
  const gint64 now = gdk_frame_clock_get_frame_time (clock);
  const double seconds = (double) MAX (now - self->last_frame, 0) / G_USEC_PER_SEC;

  self->last_frame = now;
  tailor_playback_advance (self->playback, seconds,
                           ldexp (1, (int) gtk_drop_down_get_selected (self->pace) - USUAL_PACE));
  if (tailor_playback_is_moving (self->playback))
    return G_SOURCE_CONTINUE;

  self->tick = 0;

  return G_SOURCE_REMOVE;
}

static void
moving_changed_cb (TailorPlayer *self)
{
  if (self->tick != 0 || !tailor_playback_is_moving (self->playback))
    return;

  self->last_frame = g_get_monotonic_time ();
  self->tick = gtk_widget_add_tick_callback (GTK_WIDGET (self), tick_cb, NULL, NULL);
}

static void
playing_changed_cb (TailorPlayer *self)
{
  const gboolean playing = tailor_playback_is_playing (self->playback);
  const char *name = playing ? _ ("Pause") : _ ("Play");

  gtk_button_set_icon_name (self->play_button, playing ? "media-playback-pause-symbolic"
                                                       : "media-playback-start-symbolic");
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->play_button), name);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->play_button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  name, -1);
}

static void
show_position (TailorPlayer *self)
{
  const guint n_rounds = tailor_playback_get_n_rounds (self->playback);
  g_autofree char *text = g_strdup_printf (
      _ ("Round %u of %u"), (guint) tailor_playback_get_round (self->playback), n_rounds);

  gtk_range_set_range (self->scale, 0, MAX (n_rounds, 1));
  gtk_range_set_value (self->scale, tailor_playback_get_position (self->playback));
  if (!g_str_equal (text, gtk_label_get_text (self->round_label)))
    gtk_label_set_text (self->round_label, text);
}

static gboolean
scrubbed_cb (TailorPlayer *self, GtkScrollType scroll, double value)
{
  tailor_playback_glide (self->playback, round (value));

  return GDK_EVENT_STOP;
}

static void
tailor_player_dispose (GObject *object)
{
  TailorPlayer *self = TAILOR_PLAYER (object);

  g_clear_object (&self->playback);

  G_OBJECT_CLASS (tailor_player_parent_class)->dispose (object);
}

static void
tailor_player_class_init (TailorPlayerClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tailor_player_dispose;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               TAILOR_RESOURCE_PATH "/tailor-player.ui");
  gtk_widget_class_bind_template_child (widget_class, TailorPlayer, play_button);
  gtk_widget_class_bind_template_child (widget_class, TailorPlayer, scale);
  gtk_widget_class_bind_template_child (widget_class, TailorPlayer, round_label);
  gtk_widget_class_bind_template_child (widget_class, TailorPlayer, pace);
  gtk_widget_class_bind_template_callback (widget_class, scrubbed_cb);
}

static void
tailor_player_init (TailorPlayer *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_drop_down_set_selected (self->pace, USUAL_PACE);
}

GtkWidget *
tailor_player_new (TailorPlayback *playback)
{
  TailorPlayer *self = g_object_new (TAILOR_TYPE_PLAYER, NULL);

  self->playback = g_object_ref (playback);
  g_object_bind_property (gtk_widget_get_settings (GTK_WIDGET (self)), "gtk-enable-animations",
                          playback, "animated", G_BINDING_SYNC_CREATE);
  g_signal_connect_object (playback, "notify::moving", G_CALLBACK (moving_changed_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (playback, "notify::playing", G_CALLBACK (playing_changed_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (playback, "notify::position", G_CALLBACK (show_position), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (playback, "notify::n-rounds", G_CALLBACK (show_position), self,
                           G_CONNECT_SWAPPED);

  return GTK_WIDGET (self);
}
