#include "app/model/tailor-session.h"

struct _TailorSession
{
  GObject parent_instance;

  TailorDataset *dataset;
  TailorDataset *whole;
  gboolean *excluded; /* For each item of the whole. */
  gboolean simulated;

  GPtrArray *analyses;
  gboolean sharing; /* An analysis is passing an edit on to its partner. */
  TailorPlayback *playback;
  TailorSelectionKind selection;
  gsize selected;
};

enum
{
  PROP_DATASET = 1,
  PROP_EXAMINEES,
  PROP_SELECTION,
  N_PROPERTIES,
};

static GParamSpec *properties[N_PROPERTIES];
static guint work_changed_signal;
static guint settings_edited_signal;

G_DEFINE_FINAL_TYPE (TailorSession, tailor_session, G_TYPE_OBJECT)

static void
tailor_session_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  TailorSession *self = TAILOR_SESSION (object);

  if (id == PROP_DATASET)
    g_value_set_pointer (value, self->dataset);
  else if (id == PROP_EXAMINEES)
    g_value_set_pointer (value, (gpointer) tailor_session_get_examinees (self));
  else
    g_value_set_uint (value, self->selection);
}

static void
tailor_session_finalize (GObject *object)
{
  TailorSession *self = TAILOR_SESSION (object);

  tailor_session_abandon_work (self);
  g_ptr_array_unref (self->analyses);
  g_object_unref (self->playback);
  g_clear_pointer (&self->dataset, tailor_dataset_unref);
  g_clear_pointer (&self->whole, tailor_dataset_unref);
  g_free (self->excluded);

  G_OBJECT_CLASS (tailor_session_parent_class)->finalize (object);
}

static void
tailor_session_class_init (TailorSessionClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  const GParamFlags flags = G_PARAM_READABLE | G_PARAM_STATIC_STRINGS;

  object_class->get_property = tailor_session_get_property;
  object_class->finalize = tailor_session_finalize;

  properties[PROP_DATASET] = g_param_spec_pointer ("dataset", NULL, NULL, flags);
  properties[PROP_EXAMINEES] = g_param_spec_pointer ("examinees", NULL, NULL, flags);
  properties[PROP_SELECTION] =
      g_param_spec_uint ("selection", NULL, NULL, 0, TAILOR_SELECTION_ITEM, 0, flags);
  g_object_class_install_properties (object_class, N_PROPERTIES, properties);

  work_changed_signal = g_signal_new ("work-changed", TAILOR_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0,
                                      NULL, NULL, NULL, G_TYPE_NONE, 1, TAILOR_TYPE_ANALYSIS);
  settings_edited_signal = g_signal_new ("settings-edited", TAILOR_TYPE_SESSION, G_SIGNAL_RUN_LAST,
                                         0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
tailor_session_init (TailorSession *self)
{
  self->analyses = g_ptr_array_new_with_free_func (g_object_unref);
  self->playback = g_object_new (TAILOR_TYPE_PLAYBACK, NULL);
}

TailorSession *
tailor_session_new (void)
{
  return g_object_new (TAILOR_TYPE_SESSION, NULL);
}

void
tailor_session_freeze (TailorSession *self)
{
  g_object_freeze_notify (G_OBJECT (self));
  g_object_freeze_notify (G_OBJECT (self->playback));
  for (guint i = 0; i < self->analyses->len; i++)
    g_object_freeze_notify (self->analyses->pdata[i]);
}

void
tailor_session_thaw (TailorSession *self)
{
  for (guint i = 0; i < self->analyses->len; i++)
    g_object_thaw_notify (self->analyses->pdata[i]);
  g_object_thaw_notify (G_OBJECT (self->playback));
  g_object_thaw_notify (G_OBJECT (self));
}

static void
work_changed_cb (TailorSession *self, TailorAnalysis *analysis)
{
  const TailorResult *result = tailor_analysis_get_result (analysis);

  if (tailor_analysis_has_flag (analysis, TAILOR_ANALYSIS_HAS_ROUNDS))
    tailor_playback_follow (self->playback, result != NULL ? tailor_result_get_run (result) : NULL);
  g_signal_emit (self, work_changed_signal, 0, analysis);
}

static void
share_with_partners (TailorSession *self, TailorAnalysis *edited)
{
  const TailorAnalysisSpec *spec = tailor_analysis_get_spec (edited);

  if (self->sharing)
    return;

  self->sharing = TRUE;
  for (guint i = 0; i < self->analyses->len; i++)
    {
      TailorAnalysis *other = self->analyses->pdata[i];
      const TailorAnalysisSpec *other_spec = tailor_analysis_get_spec (other);

      if (spec->partner == other_spec)
        spec->share (edited, other);
      else if (other_spec->partner == spec)
        other_spec->share (edited, other);
    }
  self->sharing = FALSE;
}

static void
settings_edited_cb (TailorSession *self, TailorAnalysis *analysis)
{
  share_with_partners (self, analysis);
  g_signal_emit (self, settings_edited_signal, 0);
}

static void
rounds_busy_cb (TailorSession *self, GParamSpec *pspec, TailorAnalysis *analysis)
{
  tailor_playback_set_live (self->playback, tailor_analysis_is_busy (analysis));
}

TailorAnalysis *
tailor_session_add_analysis (TailorSession *self, const TailorAnalysisSpec *spec)
{
  TailorAnalysis *analysis;

  g_return_val_if_fail (TAILOR_IS_SESSION (self) && spec != NULL, NULL);

  for (guint i = 0; i < self->analyses->len; i++)
    if (tailor_analysis_get_spec (self->analyses->pdata[i]) == spec)
      return self->analyses->pdata[i];

  analysis = tailor_analysis_new (spec);
  tailor_analysis_set_data (analysis, self->dataset, self->simulated);
  g_ptr_array_add (self->analyses, analysis);
  g_signal_connect_object (analysis, "work-changed", G_CALLBACK (work_changed_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (analysis, "settings-edited", G_CALLBACK (settings_edited_cb), self,
                           G_CONNECT_SWAPPED);
  if (spec->flags & TAILOR_ANALYSIS_HAS_ROUNDS)
    g_signal_connect_object (analysis, "notify::busy", G_CALLBACK (rounds_busy_cb), self,
                             G_CONNECT_SWAPPED);

  return analysis;
}

const GPtrArray *
tailor_session_get_analyses (TailorSession *self)
{
  return self->analyses;
}

TailorAnalysis *
tailor_session_find_analysis (TailorSession *self, const TailorJobClass *job)
{
  for (guint i = 0; i < self->analyses->len; i++)
    if (tailor_analysis_find_settings (self->analyses->pdata[i], job) != NULL)
      return self->analyses->pdata[i];

  return NULL;
}

TailorPlayback *
tailor_session_get_playback (TailorSession *self)
{
  return self->playback;
}

void
tailor_session_abandon_work (TailorSession *self)
{
  for (guint i = 0; i < self->analyses->len; i++)
    tailor_analysis_abandon (self->analyses->pdata[i]);
}

static void
set_data (TailorSession *self, const TailorDataset *dataset, gboolean simulated)
{
  tailor_session_freeze (self);
  if (tailor_set_dataset (&self->dataset, dataset))
    {
      tailor_session_select (self, TAILOR_SELECTION_NONE, 0);
      g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_DATASET]);
    }
  self->simulated = simulated;
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_EXAMINEES]);

  for (guint i = 0; i < self->analyses->len; i++)
    tailor_analysis_set_data (self->analyses->pdata[i], dataset, simulated);
  tailor_session_thaw (self);
}

/* Takes over @excluded, which is NULL where no item is. */
static void
set_whole (TailorSession *self, const TailorDataset *whole, gboolean *excluded)
{
  tailor_set_dataset (&self->whole, whole);
  g_free (self->excluded);
  self->excluded = excluded;
}

const TailorDataset *
tailor_session_get_dataset (TailorSession *self)
{
  g_return_val_if_fail (TAILOR_IS_SESSION (self), NULL);

  return self->dataset;
}

void
tailor_session_set_dataset (TailorSession *self, const TailorDataset *dataset)
{
  g_return_if_fail (TAILOR_IS_SESSION (self));

  set_whole (self, dataset, NULL);
  set_data (self, dataset, FALSE);
}

const TailorDataset *
tailor_session_get_examinees (TailorSession *self)
{
  g_return_val_if_fail (TAILOR_IS_SESSION (self), NULL);

  return self->simulated ? NULL : self->dataset;
}

void
tailor_session_set_simulated (TailorSession *self, gboolean simulated)
{
  g_return_if_fail (TAILOR_IS_SESSION (self));

  if (self->simulated != simulated)
    set_data (self, self->dataset, simulated);
}

const TailorDataset *
tailor_session_get_whole (TailorSession *self)
{
  return self->whole;
}

gboolean
tailor_session_is_excluded (TailorSession *self, gsize item)
{
  return self->excluded != NULL && self->excluded[item];
}

void
tailor_session_set_excluded (TailorSession *self,
                             gsize item,
                             gboolean excluded,
                             const TailorDataset *dataset)
{
  g_return_if_fail (self->whole != NULL && item < self->whole->answers->n_items);

  if (self->excluded == NULL)
    self->excluded = g_new0 (gboolean, self->whole->answers->n_items);
  self->excluded[item] = excluded;
  set_data (self, dataset, FALSE);
}

gsize
tailor_session_find_in_whole (TailorSession *self, gsize place)
{
  gsize n_kept = 0;

  for (gsize item = 0; item < self->whole->answers->n_items; item++)
    {
      if (tailor_session_is_excluded (self, item))
        continue;
      if (n_kept == place)
        return item;
      n_kept++;
    }

  g_return_val_if_reached (0);
}

void
tailor_session_restore_exclusions (TailorSession *self,
                                   const TailorDataset *whole,
                                   const guint32 *items,
                                   gsize n_items)
{
  g_autofree gboolean *excluded = NULL;

  if (self->dataset == NULL || whole->answers == NULL
      || whole->answers->n_items != self->dataset->answers->n_items + n_items)
    return;

  excluded = g_new0 (gboolean, whole->answers->n_items);
  for (gsize i = 0; i < n_items; i++)
    {
      if (items[i] >= whole->answers->n_items || excluded[items[i]])
        return;
      excluded[items[i]] = TRUE;
    }

  set_whole (self, whole, g_steal_pointer (&excluded));
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_DATASET]);
}

TailorSelectionKind
tailor_session_get_selection (TailorSession *self, gsize *index)
{
  g_return_val_if_fail (TAILOR_IS_SESSION (self), TAILOR_SELECTION_NONE);

  if (index != NULL)
    *index = self->selected;

  return self->selection;
}

gssize
tailor_session_get_selected (TailorSession *self,
                             TailorSelectionKind kind,
                             const TailorAnswers *answers)
{
  const gsize n = kind == TAILOR_SELECTION_PERSON ? answers->n_persons : answers->n_items;

  return self->selection == kind && self->selected < n ? (gssize) self->selected : -1;
}

void
tailor_session_select (TailorSession *self, TailorSelectionKind kind, gsize index)
{
  g_return_if_fail (TAILOR_IS_SESSION (self));

  if (self->selection == kind && self->selected == index)
    return;

  self->selection = kind;
  self->selected = index;
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_SELECTION]);
}
