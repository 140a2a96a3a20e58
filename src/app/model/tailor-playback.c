#include "app/model/tailor-playback.h"

#include <math.h>

/* At the usual pace, a run of many rounds is shown faster so as to take no longer than this. */
#define LONGEST_SHOWING_SECONDS 6.0
#define ROUNDS_PER_SECOND 2.5
#define STEP_SECONDS 0.25

struct _TailorPlayback
{
  GObject parent_instance;

  TailorCohort *cohort; /* (nullable): tells a new run from more of the same one. */
  gsize n_rounds;
  gboolean live;
  gboolean animated;

  double position;
  double target; /* Where it comes to rest. */
  gboolean playing;
};

enum
{
  PROP_POSITION = 1,
  PROP_ROUND,
  PROP_N_ROUNDS,
  PROP_PLAYING,
  PROP_MOVING,
  PROP_ANIMATED,
  N_PROPERTIES,
};

static GParamSpec *properties[N_PROPERTIES];

G_DEFINE_FINAL_TYPE (TailorPlayback, tailor_playback, G_TYPE_OBJECT)

/* Every change goes through here. Playing ends on arrival, unless more rounds are to come. */
static void
set_state (TailorPlayback *self, double position, double target, gboolean playing)
{
  const TailorPlayback before = *self;
  GObject *object = G_OBJECT (self);

  self->position = CLAMP (position, 0, (double) self->n_rounds);
  self->target = CLAMP (target, 0, (double) self->n_rounds);
  self->playing = playing && (self->live || tailor_playback_is_moving (self));

  g_object_freeze_notify (object);
  if (self->position != before.position)
    g_object_notify_by_pspec (object, properties[PROP_POSITION]);
  if (floor (self->position) != floor (before.position))
    g_object_notify_by_pspec (object, properties[PROP_ROUND]);
  if (self->playing != before.playing)
    g_object_notify_by_pspec (object, properties[PROP_PLAYING]);
  if (tailor_playback_is_moving (self) != (before.position != before.target))
    g_object_notify_by_pspec (object, properties[PROP_MOVING]);
  g_object_thaw_notify (object);
}

static void
tailor_playback_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  TailorPlayback *self = TAILOR_PLAYBACK (object);

  if (id == PROP_POSITION)
    g_value_set_double (value, self->position);
  else if (id == PROP_ROUND)
    g_value_set_uint (value, tailor_playback_get_round (self));
  else if (id == PROP_N_ROUNDS)
    g_value_set_uint (value, self->n_rounds);
  else if (id == PROP_PLAYING)
    g_value_set_boolean (value, self->playing);
  else
    g_value_set_boolean (value, tailor_playback_is_moving (self));
}

static void
tailor_playback_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  g_assert (id == PROP_ANIMATED);

  TAILOR_PLAYBACK (object)->animated = g_value_get_boolean (value);
}

static void
tailor_playback_finalize (GObject *object)
{
  g_clear_pointer (&TAILOR_PLAYBACK (object)->cohort, tailor_cohort_unref);

  G_OBJECT_CLASS (tailor_playback_parent_class)->finalize (object);
}

static void
tailor_playback_class_init (TailorPlaybackClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  const GParamFlags flags = G_PARAM_READABLE | G_PARAM_STATIC_STRINGS;

  object_class->get_property = tailor_playback_get_property;
  object_class->set_property = tailor_playback_set_property;
  object_class->finalize = tailor_playback_finalize;

  properties[PROP_POSITION] = g_param_spec_double ("position", NULL, NULL, 0, G_MAXUINT, 0, flags);
  properties[PROP_ROUND] = g_param_spec_uint ("round", NULL, NULL, 0, G_MAXUINT, 0, flags);
  properties[PROP_N_ROUNDS] = g_param_spec_uint ("n-rounds", NULL, NULL, 0, G_MAXUINT, 0, flags);
  properties[PROP_PLAYING] = g_param_spec_boolean ("playing", NULL, NULL, FALSE, flags);
  properties[PROP_MOVING] = g_param_spec_boolean ("moving", NULL, NULL, FALSE, flags);
  properties[PROP_ANIMATED] = g_param_spec_boolean ("animated", NULL, NULL, FALSE,
                                                    G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS);
  g_object_class_install_properties (object_class, N_PROPERTIES, properties);
}

static void
tailor_playback_init (TailorPlayback *self)
{
}

void
tailor_playback_follow (TailorPlayback *self, const TailorRun *run)
{
  const gboolean is_new = run == NULL || run->cohort != self->cohort;
  const gboolean at_rest = is_new || !tailor_playback_is_moving (self);
  double end;

  g_clear_pointer (&self->cohort, tailor_cohort_unref);
  self->cohort = run != NULL ? tailor_cohort_ref (run->cohort) : NULL;
  self->n_rounds = run != NULL ? tailor_log_get_n_rounds (run->log) : 0;
  end = (double) self->n_rounds;

  if (!is_new && !self->playing)
    set_state (self, self->position, self->target, FALSE);
  else if (at_rest && !self->animated)
    set_state (self, end, end, run != NULL);
  else
    set_state (self, is_new ? 0 : self->position, end, run != NULL);
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_N_ROUNDS]);
}

void
tailor_playback_set_live (TailorPlayback *self, gboolean live)
{
  self->live = live;
  set_state (self, self->position, self->target, self->playing);
}

void
tailor_playback_seek (TailorPlayback *self, double position)
{
  set_state (self, position, position, FALSE);
}

void
tailor_playback_glide (TailorPlayback *self, double round)
{
  set_state (self, self->position, round, FALSE);
}

void
tailor_playback_step (TailorPlayback *self, int n_rounds)
{
  const gboolean gliding = tailor_playback_is_moving (self) && !self->playing;

  tailor_playback_glide (self, (gliding ? self->target : floor (self->position)) + n_rounds);
}

void
tailor_playback_toggle (TailorPlayback *self)
{
  const double end = (double) self->n_rounds;

  if (self->playing)
    tailor_playback_glide (self, ceil (self->position));
  else
    set_state (self, self->position >= end ? 0 : self->position, end, TRUE);
}

void
tailor_playback_advance (TailorPlayback *self, double seconds, double pace)
{
  const double distance = self->target - self->position;
  const double playing_speed =
      pace * MAX (ROUNDS_PER_SECOND, (double) self->n_rounds / LONGEST_SHOWING_SECONDS);
  const double gliding_speed = ceil (fabs (distance)) / STEP_SECONDS;
  const double stride = seconds * (self->playing ? playing_speed : gliding_speed);

  set_state (self,
             stride < fabs (distance) ? self->position + copysign (stride, distance) : self->target,
             self->target, self->playing);
}

double
tailor_playback_get_position (TailorPlayback *self)
{
  return self->position;
}

gsize
tailor_playback_get_round (TailorPlayback *self)
{
  return (gsize) self->position;
}

gsize
tailor_playback_get_n_rounds (TailorPlayback *self)
{
  return self->n_rounds;
}

gboolean
tailor_playback_is_playing (TailorPlayback *self)
{
  return self->playing;
}

gboolean
tailor_playback_is_moving (TailorPlayback *self)
{
  return self->position != self->target;
}
