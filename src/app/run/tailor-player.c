#include "app/run/tailor-player.h"

#include <glib/gi18n.h>

#include "commands/run/tailor-run.h"

/* At the usual pace, a run of many rounds is shown faster so as to take no longer than this. */
#define LONGEST_SHOWING_SECONDS 6.0
#define ROUNDS_PER_SECOND 2.5
#define STEP_SECONDS 0.25
#define USUAL_PACE 2

struct _TailorPlayer
{
  GtkBox parent_instance;

  GtkButton *play_button;
  GtkRange *scale;
  GtkLabel *round_label;
  GtkDropDown *pace;

  TailorSession *session;
  TailorCohort *cohort; /* Tells a new run from more of the same one. */
  gsize n_rounds;
  gboolean live;

  gboolean playing;
  double target; /* Where a step or a pause comes to rest. */
  gboolean moving_it;
  guint tick;
  gint64 last_frame;
};

G_DEFINE_FINAL_TYPE (TailorPlayer, tailor_player, GTK_TYPE_BOX)

static gboolean
animations_are_wanted (TailorPlayer *self)
{
  gboolean wanted;

  g_object_get (gtk_widget_get_settings (GTK_WIDGET (self)), "gtk-enable-animations", &wanted,
                NULL);

  return wanted;
}

static void
move_to (TailorPlayer *self, double position)
{
  self->moving_it = TRUE;
  tailor_session_set_position (self->session, position);
  self->moving_it = FALSE;
}

static void
set_playing (TailorPlayer *self, gboolean playing)
{
  const char *name = playing ? _ ("Pause") : _ ("Play");

  if (self->playing == playing)
    return;

  self->playing = playing;
  gtk_button_set_icon_name (self->play_button, playing ? "media-playback-pause-symbolic"
                                                       : "media-playback-start-symbolic");
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->play_button), name);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->play_button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  name, -1);
}

/* In rounds a second, with @distance still to go. */
static double
get_speed (TailorPlayer *self, double distance)
{
  if (!self->playing)
    return ceil (fabs (distance)) / STEP_SECONDS;

  return ldexp (MAX (ROUNDS_PER_SECOND, self->n_rounds / LONGEST_SHOWING_SECONDS),
                (int) gtk_drop_down_get_selected (self->pace) - USUAL_PACE);
}

static gboolean
tick_cb (GtkWidget *widget, GdkFrameClock *clock, gpointer user_data)
{
  TailorPlayer *self = TAILOR_PLAYER (widget);
  const gint64 now = gdk_frame_clock_get_frame_time (clock);
  const double position = tailor_session_get_position (self->session);
  const double distance = self->target - position;
  const double stride =
      get_speed (self, distance) * MAX (now - self->last_frame, 0) / G_USEC_PER_SEC;

  self->last_frame = now;
  if (stride < fabs (distance))
    {
      move_to (self, position + copysign (stride, distance));
      return G_SOURCE_CONTINUE;
    }

  self->tick = 0;
  set_playing (self, self->playing && self->live);
  move_to (self, self->target);

  return G_SOURCE_REMOVE;
}

static void
head_for (TailorPlayer *self, double target)
{
  self->target = CLAMP (target, 0, (double) self->n_rounds);
  if (self->tick != 0)
    return;

  self->last_frame = g_get_monotonic_time ();
  self->tick = gtk_widget_add_tick_callback (GTK_WIDGET (self), tick_cb, NULL, NULL);
}

static void
halt (TailorPlayer *self)
{
  set_playing (self, FALSE);
  if (self->tick != 0)
    gtk_widget_remove_tick_callback (GTK_WIDGET (self), self->tick);
  self->tick = 0;
}

static void
position_changed_cb (TailorPlayer *self)
{
  g_autofree char *text =
      g_strdup_printf (_ ("Round %u of %u"), (guint) tailor_session_get_round (self->session),
                       (guint) self->n_rounds);

  if (!self->moving_it)
    halt (self);

  gtk_range_set_value (self->scale, tailor_session_get_position (self->session));
  if (!g_str_equal (text, gtk_label_get_text (self->round_label)))
    gtk_label_set_text (self->round_label, text);
}

static gboolean
scrubbed_cb (TailorPlayer *self, GtkScrollType scroll, double value)
{
  halt (self);
  head_for (self, round (value));

  return GDK_EVENT_STOP;
}

static void
result_changed_cb (TailorPlayer *self)
{
  const TailorResult *result = tailor_session_get_result (self->session, "run");
  const TailorRun *run = result != NULL ? tailor_result_get_run (result) : NULL;
  const gboolean is_new = run == NULL || run->cohort != self->cohort;
  double position = is_new ? 0 : tailor_session_get_position (self->session);

  g_clear_pointer (&self->cohort, tailor_cohort_unref);
  self->cohort = run != NULL ? tailor_cohort_ref (run->cohort) : NULL;
  self->n_rounds = run != NULL ? tailor_log_get_n_rounds (run->log) : 0;
  gtk_range_set_range (self->scale, 0, (double) MAX (self->n_rounds, 1));

  if (is_new)
    {
      halt (self);
      set_playing (self, run != NULL);
    }
  if (self->playing && (is_new || position == self->target) && !animations_are_wanted (self))
    position = (double) self->n_rounds;
  if (self->playing)
    head_for (self, (double) self->n_rounds);

  move_to (self, MIN (position, (double) self->n_rounds));
}

static void
tailor_player_dispose (GObject *object)
{
  TailorPlayer *self = TAILOR_PLAYER (object);

  g_clear_object (&self->session);
  g_clear_pointer (&self->cohort, tailor_cohort_unref);
  gtk_widget_dispose_template (GTK_WIDGET (self), TAILOR_TYPE_PLAYER);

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

void
tailor_player_set_session (TailorPlayer *self, TailorSession *session)
{
  g_return_if_fail (TAILOR_IS_PLAYER (self) && self->session == NULL);

  self->session = g_object_ref (session);
  g_signal_connect_object (session, "result-changed::run", G_CALLBACK (result_changed_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "position-changed", G_CALLBACK (position_changed_cb), self,
                           G_CONNECT_SWAPPED);
}

void
tailor_player_set_live (TailorPlayer *self, gboolean live)
{
  self->live = live;
}

void
tailor_player_toggle (TailorPlayer *self)
{
  const double position = tailor_session_get_position (self->session);

  set_playing (self, !self->playing);
  if (self->playing && position >= (double) self->n_rounds)
    move_to (self, 0);
  head_for (self, self->playing ? (double) self->n_rounds : ceil (position));
}

void
tailor_player_step (TailorPlayer *self, int n_rounds)
{
  const gboolean gliding = self->tick != 0 && !self->playing;
  const double from = gliding ? self->target : (double) tailor_session_get_round (self->session);

  set_playing (self, FALSE);
  head_for (self, from + n_rounds);
}
