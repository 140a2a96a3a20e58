/* The interface between the round loop and a way of choosing items.
 *
 * The loop holds the answers and the truth. A method knows which cells can be asked, and learns an
 * answer only by asking for it at the desk. */

#pragma once

#include "irt/tailor-simulation.h"
#include "tailoring/tailor-precalibration.h"

typedef struct _TailorMethodClass TailorMethodClass;
typedef struct _TailorDesk TailorDesk;

/* A method's state and workspace begin with this. */
typedef struct
{
  const TailorMethodClass *klass;
} TailorMethod;

/* What a method is told. It stays valid, and the loop keeps it up to date, until the run ends. */
typedef struct
{
  gsize n_persons;
  gsize n_items;
  gsize stride; /* Words in a row of bits. */
  /* For each person, the items that can still be asked: those with an answer on file and not yet
   * asked. The row is empty once the person has answered @length items. */
  const guint64 *askable;
  const TailorAnswers *seen; /* The answers given so far. */
  const guint32 *n_asked;    /* By person. */
  gsize length;              /* The most that a person is asked: --length, or n_items without it. */
  TailorSeed seed;
  const TailorPrecalibration *precalibration; /* (nullable): what prepare() returned. */
  TailorContext *context;                     /* (nullable) */
} TailorSitting;

/* Puts an askable @item to @person, who answers at most once in a round. Threads may ask different
 * persons at once. */
TailorAnswer tailor_desk_ask (TailorDesk *desk, gsize person, gsize item);

/* Where everyone stands after a round. The arrays belong to the caller. */
typedef struct
{
  float *person_scores; /* On one scale with the items; higher is abler. */
  float *item_scores;   /* Higher is harder. */
  float *memo;          /* memo_size() values: whatever else relate() needs. */
  guint64 n_filled;     /* Cells observed or implied. */
} TailorStanding;

typedef enum
{
  TAILOR_STOP_SETTLED, /* No pair was open. */
  TAILOR_STOP_LENGTH,
  TAILOR_STOP_PRECISION,
  TAILOR_STOP_NO_ITEMS, /* Nothing was left to ask. */
} TailorStop;

/* A run's final results. The arrays belong to the loop, which afterwards sets the scores of persons
 * and items without any answer to NAN. */
typedef struct
{
  double *person_scores;
  double *item_scores;
  double *person_errors; /* Standard errors; NAN unless the method sets them. */
  guint8 *stops;         /* A TailorStop for each person; preset from the number of answers. */
  guint8 *extreme;  /* Preset to 0. 1 where all answers were alike and the estimate is a bound. */
  TailorBank *bank; /* To be filled by methods with TAILOR_METHOD_LEARNS_BANK. */
  TailorAnswers *relations; /* To be filled: observed and implied answers. */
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
  TAILOR_METHOD_STOPS_AT_PRECISION = 1 << 9, /* It heeds --precision. */
  TAILOR_METHOD_PREDICTS_ANSWERS = 1 << 10,  /* It implies answers at --confidence. */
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
   * for a person rests on other persons only. @bank (nullable) is the user's --bank. */
  TailorPrecalibration *(*prepare) (const TailorSettings *settings,
                                    const TailorCohort *cohort,
                                    const TailorBank *bank,
                                    const TailorSeed *seed,
                                    TailorContext *context,
                                    GError **error);

  /* Reads the settings and allocates all the workspace, for @n_threads workers. A study runs one
   * method object millions of times, so start(), play() and finish() allocate nothing. */
  TailorMethod *(*create) (const TailorSettings *settings,
                           gsize n_persons,
                           gsize n_items,
                           guint n_threads,
                           GError **error);
  void (*destroy) (TailorMethod *self);

  void (*start) (TailorMethod *self, const TailorSitting *sitting);
  /* Plays a round: asks, and learns from the answers. The run ends with a round that asks nothing.
   * Once the context is cancelled it may return at any point, and only start() or destroy() follow.
   */
  void (*play) (TailorMethod *self, TailorDesk *desk);
  /* The cells observed or implied so far. Like observe(), it is called after start() and after
   * each round, only where the caller wants it, and changes no result. */
  guint64 (*count_filled) (TailorMethod *self);
  /* Fills all of @standing but n_filled. */
  void (*observe) (TailorMethod *self, TailorStanding *standing);
  void (*finish) (TailorMethod *self, TailorEstimates *estimates);

  /* (nullable): roughly the seconds that a run takes one thread, where that can be long. */
  double (*estimate_seconds) (const TailorSettings *settings, gsize n_persons, gsize n_items);
  /* (nullable) */
  gsize (*memo_size) (const TailorSettings *settings, gsize n_persons, gsize n_items);
  /* Rebuilds the observed and implied answers of a past round into @relations, from the answers
   * @seen by then and that round's @standing. (nullable) where nothing is ever implied. */
  void (*relate) (const TailorSettings *settings,
                  const TailorAnswers *seen,
                  const TailorStanding *standing,
                  TailorAnswers *relations,
                  TailorContext *context);
};

/* Declares --method, --length, --precision, --confidence and --bank, and every method's own. */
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
