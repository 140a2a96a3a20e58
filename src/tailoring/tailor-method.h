/* A method: a way of choosing items and of scoring persons.
 *
 * The engine calls it. It adds persons, selects items for some of them, records answers, learns and
 * estimates. It never waits for an answer, so it cannot tell a replay from a live test. */

#pragma once

#include "irt/tailor-simulation.h"
#include "tailoring/tailor-run-state.h"

typedef struct _TailorMethodClass TailorMethodClass;

/* A method's own state and workspace begin with this. */
typedef struct
{
  const TailorRunState *state;
} TailorMethod;

/* How far a round has come. */
typedef struct
{
  gsize number;    /* From 0. */
  gsize n_batches; /* Those that are over. */
  gsize n_responses;
} TailorRoundProgress;

/* Persons who are asked together, before the method learns from their answers. */
typedef struct
{
  const guint32 *persons; /* Borrowed until the next batch is planned. */
  gsize n_persons;
} TailorBatch;

/* Where everyone stands after a round. Every member belongs to the caller. */
typedef struct
{
  float *person_scores; /* On one scale with the items; higher is abler. */
  float *item_scores;   /* Higher is harder. */
  float *person_errors; /* (nullable): standard errors, from a method that has them. */
  /* (nullable): whatever else relate() needs, as an "a{sv}" that docs/project-format.md describes.
   */
  GVariant *method_state;
  guint64 n_filled; /* Cells observed or implied. */
} TailorRoundScores;

/* A run's results. The arrays belong to the engine, which afterwards sets the scores of persons and
 * items without any answer to NAN. */
typedef struct
{
  double *person_scores;
  double *item_scores;
  double *person_errors; /* Standard errors; NAN unless the method sets them. */
  double *whole_scores; /* The points expected on all the items; NAN unless the method sets them. */
  double *whole_errors; /* Their standard errors. */
  double *pass_chances; /* With a cut: the chance of reaching it; NAN unless the method sets it. */
  guint8 *passes;       /* With a cut: 1 for a pass. The engine decides. */
  /* A TailorStop for each person. It is preset to say whether any item is left, and a stop rule
   * that holds has the last word. */
  guint8 *stops;
  guint8 *extreme;  /* Preset to 0. 1 where all answers were alike and the estimate is a bound. */
  TailorBank *bank; /* To be filled by methods with TAILOR_METHOD_LEARNS_BANK. */
  /* To be filled: observed and implied answers. They have the shape of the run's own, so compact
   * ones hold only what is implied in the words that are kept. */
  TailorAnswers *relations;
  /* The cells observed or implied, of all persons and items. Preset to 0, which has the engine
   * count the relations. */
  guint64 n_filled;
  /* Whether only the persons' scores and errors will be read, so that a method may skip the rest.
   * It is never set with a cut. */
  gboolean scores_only;
} TailorEstimates;

/* What jobs and pages may want to know of a method. None of them tests a method's name. */
typedef enum
{
  TAILOR_METHOD_ESTIMATES_ABILITY = 1 << 0, /* Scores are θ, so bias and RMSE mean something. */
  TAILOR_METHOD_LEARNS_BANK = 1 << 1,       /* It estimates item parameters as it goes. */
  TAILOR_METHOD_KNOWS_ITEMS = 1 << 2,       /* Even an item that nobody was asked has a score. */
  TAILOR_METHOD_ADAPTS = 1 << 3,            /* A person's items depend on their answers. */
  TAILOR_METHOD_IS_BASELINE = 1 << 4,       /* Random items: what the others are held against. */
  TAILOR_METHOD_IS_BEST_FORM = 1 << 5,      /* The best that can be done without adapting. */
  TAILOR_METHOD_USES_NET_SCORES = 1 << 6,   /* Its order is the supermatrix's own. */
  TAILOR_METHOD_RESCORES_AT_END = 1 << 7,   /* The final scores are one step past the last round. */
  TAILOR_METHOD_TAKES_TRUE_ITEMS = 1 << 8,  /* In a simulation it is told the true parameters. */
  TAILOR_METHOD_STOPS_AT_PRECISION = 1 << 9, /* It reports errors, so --precision applies. */
  TAILOR_METHOD_PREDICTS_ANSWERS = 1 << 10,  /* It implies answers at --confidence. */
  TAILOR_METHOD_CAPS_EXPOSURE = 1 << 11,     /* --max-exposure applies. */
  /* It can work on compact rows. Any other method gets dense ones, up to the limit on cells. */
  TAILOR_METHOD_RUNS_COMPACT = 1 << 12,
} TailorMethodTraits;

/* How a method is presented. The texts are marked with N_(). */
typedef struct
{
  const char *label;
  const char *score_title; /* What its scores are, for persons and items alike. */
  guint score_digits;      /* The decimals worth showing. */
  guint series; /* Which of the figures' series styles is its own, from 1; 0 is the plain one. */
} TailorMethodStyle;

struct _TailorMethodClass
{
  const char *name; /* As --method takes it. */
  TailorMethodStyle style;
  TailorMethodTraits traits;
  const TailorSettingGroup *settings; /* (nullable): its own, each with a `when`. */
  /* (nullable): the class, of the same name, that stands in for this one under @settings. */
  const TailorMethodClass *(*get_variant) (const TailorSettings *settings);

  /* (nullable): the separate step before the run. It may see all of @cohort, but what it returns
   * for a person rests on other persons only. @bank (nullable) is the user's --bank. @state
   * (nullable) has the run's stop rules and blueprint; without it the items are only calibrated. */
  TailorPrecalibration *(*prepare) (const TailorSettings *settings,
                                    const TailorRunState *state,
                                    const TailorCohort *cohort,
                                    const TailorBank *bank,
                                    const TailorSeed *seed,
                                    TailorContext *context,
                                    GError **error);

  /* (nullable): the greatest length of a test where the user sets no stop. */
  gsize (*get_usual_length) (gsize n_items);
  /* (nullable): roughly the seconds that a run takes one thread, where that can be long. */
  double (*estimate_seconds) (const TailorSettings *settings, gsize n_persons, gsize n_items);
  /* Roughly the memory that create() and a run take. */
  gsize (*estimate_bytes) (const TailorSettings *settings,
                           gsize n_persons,
                           gsize n_items,
                           guint n_threads);

  /* Reads the settings and allocates all the workspace, for the sizes and the context of @state. A
   * study runs one method object millions of times, so a run without a log allocates nothing. */
  TailorMethod *(*create) (const TailorSettings *settings, const TailorRunState *state);
  void (*destroy) (TailorMethod *self);

  /* Begins a run, with no persons. */
  void (*start) (TailorMethod *self);
  /* (nullable): the persons from @first to before @end have joined. */
  void (*add_persons) (TailorMethod *self, gsize first, gsize end);
  /* Chooses an eligible item for each of @persons, unless a stop rule ends their test or nothing is
   * worth asking. Fills @questions, in the order of @persons, and returns their number. If the
   * blueprint refuses the item, it is called again. If it passes over someone whose test does not
   * meet the blueprint yet, the engine chooses. */
  gsize (*select) (TailorMethod *self, const guint32 *persons, gsize n, TailorResponse *questions);
  /* (nullable): fills @gains with what each item would tell of @person now, in units that add up
   * over a test, or returns FALSE if it does not select by that. There is room for 64 · stride of
   * them, aligned to 64 bytes. Threads call it as they call select(). */
  gboolean (*weigh) (TailorMethod *self, gsize person, float *gains);
  /* (nullable): returns (transfer none) the @length (out) items that @person is meant to get. The
   * engine keeps to them if they meet the blueprint. */
  const guint32 *(*get_form) (TailorMethod *self, gsize person, gsize *length);
  /* Takes in answers of different persons, which the run state has already. Others may have
   * answered since they were selected, and they may not have been selected by this method at all.
   */
  void (*record) (TailorMethod *self, const TailorResponse *responses, gsize n);
  /* Whether threads may call select(), or record(), for different persons at once. */
  gboolean treats_persons_apart;
  /* (nullable): learns from the recorded answers, if enough have come since it last did. */
  void (*learn) (TailorMethod *self);
  /* (nullable): see tailor_engine_plan_batch(). Without it, a round is one batch of everyone. Not
   * every driver has rounds, so the other functions must work without it. */
  gboolean (*plan_batch) (TailorMethod *self, const TailorRoundProgress *round, TailorBatch *batch);

  /* The cells observed or implied so far. Like observe(), it changes no result. */
  guint64 (*count_filled) (TailorMethod *self);
  /* Fills all of @scores but n_filled. */
  void (*observe) (TailorMethod *self, TailorRoundScores *scores);
  /* (nullable): the same for one person. */
  TailorStanding (*observe_person) (TailorMethod *self, gsize person);
  /* Makes the most of the answers so far. More may follow, and the run goes on as if nobody had
   * looked. */
  void (*estimate) (TailorMethod *self, TailorEstimates *estimates);

  /* (nullable) where observe() gives no state: whether one from a file is fit for relate(). */
  gboolean (*check_state) (GVariant *method_state, gsize n_persons, gsize n_items);
  /* Rebuilds the observed and implied answers of a past round into @relations, from the answers
   * @seen by then and that round's @scores. (nullable) where nothing is ever implied. */
  void (*relate) (const TailorSettings *settings,
                  const TailorAnswers *seen,
                  const TailorRoundScores *scores,
                  TailorAnswers *relations,
                  TailorContext *context);
};

/* Declares --method, the stop rules, the cut, the constraints, the banks, --confidence, --arrival,
 * and every method's own. */
void tailor_method_declare_settings (TailorSettings *settings);
/* Returns: (transfer none): every method, in the order of --method's choices, and then NULL. */
const TailorMethodClass *const *tailor_method_list (void);
/* Returns: (transfer none) (nullable): the method called @name. */
const TailorMethodClass *tailor_method_find (const char *name);
/* Whether there is a method called @name, and it has all of @traits under its default settings. */
gboolean tailor_method_has_traits (const char *name, TailorMethodTraits traits);
/* Returns: (transfer none): the first method that has all of @traits. There must be one. */
const TailorMethodClass *tailor_method_find_by_traits (TailorMethodTraits traits);
/* Returns: (transfer none): the method that --method names, or its variant for @settings. */
const TailorMethodClass *tailor_method_from_settings (const TailorSettings *settings);
TailorMethodTraits tailor_method_get_traits (const TailorSettings *settings);
/* Whether the method takes its items, and so its scale, from the user's --bank. */
gboolean tailor_method_is_on_bank (const TailorSettings *settings);
/* Whether a replay takes the persons one by one, and not together in rounds. */
gboolean tailor_method_is_one_by_one (const TailorSettings *settings);
/* The rules that @settings give, or else those that are usual for the method. A blueprint may
 * change the length. The cut is NAN unless it is given as a score. */
TailorStopRules tailor_method_get_stop_rules (const TailorSettings *settings, gsize n_items);
/* The usual length of a test that does not adapt. */
gsize tailor_method_get_usual_form_length (gsize n_items);
/* Returns: (transfer full): the method's settings alone, from those of a job. */
TailorSettings *tailor_method_copy_settings (const TailorSettings *settings);
/* Returns: (transfer none): the translated name of the method called @name. */
const char *tailor_method_get_label (const char *name);
/* Roughly the seconds that a run takes one thread, for tailor_context_expect(). */
double
tailor_method_estimate_seconds (const TailorSettings *settings, gsize n_persons, gsize n_items);
/* The same for a method whose every response weighs all the items, at @cost times that of `bayes`.
 */
double tailor_method_estimate_adaptive (const TailorSettings *settings,
                                        gsize n_persons,
                                        gsize n_items,
                                        double cost);
