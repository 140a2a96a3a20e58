/* Simulated examinees. */

#pragma once

#include "core/tailor-context.h"
#include "core/tailor-random.h"
#include "core/tailor-settings.h"
#include "data/tailor-booklets.h"
#include "irt/tailor-bank.h"

#define TAILOR_MAX_PASSAGES 100

/* The values are stored in projects: add new ones at the end. */
typedef enum
{
  TAILOR_MODEL_GUTTMAN,
  TAILOR_MODEL_RASCH,
  TAILOR_MODEL_2PL,
  TAILOR_MODEL_3PL,
  TAILOR_MODEL_4PL,
  TAILOR_MODEL_PCM,  /* Beside Rasch items. */
  TAILOR_MODEL_GPCM, /* These two beside 2PL items. */
  TAILOR_MODEL_GRM,
} TailorModel;

typedef enum
{
  TAILOR_SHAPE_NORMAL,
  TAILOR_SHAPE_UNIFORM,
  TAILOR_SHAPE_SKEWED,      /* A gamma of shape 4: skewness 1. */
  TAILOR_SHAPE_SKEWED_LEFT, /* Its mirror image. */
  TAILOR_SHAPE_TWO_HUMPED,  /* Two equal normals, 3.5 of their own deviations apart. */
} TailorShape;

typedef struct
{
  TailorShape shape;
  double mean;
  double sd;
} TailorDistribution;

typedef struct
{
  TailorModel model;
  gsize n_persons;
  gsize n_items;
  TailorDistribution ability;
  TailorDistribution difficulty;
  double slope;           /* The median of a. */
  double slope_spread;    /* The standard deviation of ln a. */
  double guessing;        /* The mean of c. */
  double guessing_spread; /* c is uniform within this of its mean. */
  double ceiling;         /* d. */
  double missing;         /* The share of cells left out at random. */
  double slips;           /* The chance that an answer earns nothing. The bank does not show it. */
  guint n_categories;     /* Of an item with partial credit. */
  double partial_share;   /* The share of such items. */
  gsize n_areas;          /* Runs of items with an ability each; 0 counts as 1. */
  double area_correlation;
  gsize passage_length;    /* Below 2 there are no passages. */
  double passage_effect;   /* Its standard deviation, in those of ability. */
  gboolean tells_areas;    /* The answers get the item attribute "area". */
  gboolean tells_passages; /* Likewise "passage". */
} TailorSimulation;

static inline gboolean
tailor_simulation_is_errorless (const TailorSimulation *self)
{
  return self->model == TAILOR_MODEL_GUTTMAN && self->slips == 0;
}

/* Whether the answers are compact, and drawn in time that follows their number. Which cells they
 * fill is then a fixed design: the same for every seed. */
static inline gboolean
tailor_simulation_is_sparse (const TailorSimulation *self)
{
  return self->missing > 0.99
         || (self->missing > 0 && self->n_persons * self->n_items > TAILOR_MAX_CELLS);
}

/* Examinees and their answers. Reference counted; fill it while you hold the only reference. */
typedef struct
{
  TailorAnswers *answers;
  /* The truth, which real answers lack: both are NULL for those. Where the bank has several
   * abilities, a person's is their standing on the whole test: the ability at which the bank,
   * reduced to one, expects the score that all their abilities make them expect. */
  double *abilities;
  TailorBank *bank;
  double *true_scores;         /* Private: those expected scores, before slips. */
  TailorSimulation simulation; /* What the truth was drawn from. */
  TailorSeed person_seed;      /* Private: what the persons were drawn from. */

  /* Of real answers only. The pointers are (owned) (nullable). */
  TailorBooklets *design; /* Where not everyone was offered the same items. */
  double *positions; /* Where they are not the plain shares; see tailor_cohort_get_positions(). */
  TailorDistribution population; /* With a design: of ability, on the scale of the positions. */
  TailorBank *rasch_bank;        /* The items behind those positions. It is not stored. */
  double *held_out;              /* By person: the score on answers that no method may ask. */
  /* Where items are held out of a scattered design: the same persons' answers to the cohort's items
   * and then to the held-out ones. Held-out answers may have decided which items a person got, so a
   * calibration without them would be biased. No person's own may reach their score. */
  TailorAnswers *with_held_out;
} TailorCohort;

extern const TailorSettingGroup tailor_simulation_settings;

/* Reads the settings of tailor_simulation_settings, and checks them against each other. */
gboolean
tailor_simulation_init (TailorSimulation *self, const TailorSettings *settings, GError **error);

/* Whether the setting at @index is one of tailor_simulation_settings that makes no difference: any
 * of them for @real answers, and else those of the items, which a bank replaces. */
gboolean
tailor_simulation_setting_is_replaced (const TailorSettings *settings, gsize index, gboolean real);

double tailor_distribution_draw (const TailorDistribution *self, TailorRandom *random);

/* Real answers, which it keeps a reference to. */
TailorCohort *tailor_cohort_new_real (const TailorAnswers *answers);
/* Room for @simulation, with no labels. Draw its items and then its persons, as often as needed. */
TailorCohort *tailor_cohort_new_simulated (const TailorSimulation *simulation);
void tailor_cohort_draw_items (TailorCohort *self, const TailorSeed *seed);
/* Draws abilities, and their answers to the cohort's bank. */
void
tailor_cohort_draw_persons (TailorCohort *self, const TailorSeed *seed, TailorContext *context);
/* All three steps, with labels. */
TailorCohort *tailor_cohort_simulate (const TailorSimulation *simulation,
                                      const TailorSeed *seed,
                                      TailorContext *context);

/* The same persons and items with fresh answers. @self was drawn in this process, not read. */
TailorCohort *
tailor_cohort_new_retest (const TailorCohort *self, const TailorSeed *seed, TailorContext *context);
/* Fills @scores with each simulated person's expected points on all the items, after slips. */
void tailor_cohort_get_true_scores (const TailorCohort *self, double *scores);

/* Sets the design of a real cohort, unless everyone was offered the same items. */
void tailor_cohort_find_design (TailorCohort *self);
/* Whether it falls into sets of persons and items that nothing links. */
gboolean tailor_cohort_is_unlinked (const TailorCohort *self);

/* Fills @positions with what persons, and then items, are judged against: the true abilities and
 * the abilities at which the items are passed half the time. On real answers they are the cohort's
 * own positions or, without those, the shares of the points earned and of those lost. */
void tailor_cohort_get_positions (const TailorCohort *self, double *positions);

TailorCohort *tailor_cohort_ref (const TailorCohort *self);
void tailor_cohort_unref (TailorCohort *self);

/* Returns a floating "a{sv}" with the answers, the positions and the true values, and of the
 * simulation its model: see docs/project-format.md. */
GVariant *tailor_cohort_to_variant (const TailorCohort *self);
TailorCohort *tailor_cohort_new_from_variant (GVariant *variant, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorCohort, tailor_cohort_unref)
