/* A study's settings, crossed into cells.
 *
 * A condition is one combination of the settings that say who the examinees are; an arm is one of
 * those that say how they are tested. Cell c is arm c % n_arms under condition c / n_arms, and all
 * arms of a condition see the same examinees. */

#pragma once

#include "commands/study/tailor-study-settings.h"
#include "simulation/tailor-measures.h"
#include "simulation/tailor-replication.h"

#define TAILOR_MAX_STUDY_CELLS 5000

/* What a design needs to know of the files that it runs on. */
typedef struct
{
  gsize n_persons;   /* Of the real answers; 0 in a simulation. */
  gsize n_items;     /* Of those, or of the bank that is simulated; else 0. */
  guint64 digest;    /* Of those answers and of the user's banks; 0 with none. */
  gboolean has_gaps; /* Whether any real answer is missing. It is not stored, and no part of a
                      * design's fingerprint. */
} TailorStudyData;

/* A setting that tells cells apart: one with several values, or persons, items or method. */
typedef struct
{
  const TailorSettingSpec *spec;
  gboolean of_examinees;
  gboolean is_number; /* As against a choice or a flag. */
  GStrv levels;
  gsize n_levels;
} TailorFactor;

typedef struct
{
  /* The cell of its random streams. It follows from the condition's own settings, and so stays
   * when others are added. */
  guint64 key;
  TailorSimulation simulation; /* On real answers, only its size counts. */
} TailorCondition;

typedef struct
{
  TailorSettings *settings; /* Those of the study, each with a single value. */
  int *levels;              /* For each factor; -1 where it does not apply. */
  TailorMethodTraits traits;
} TailorStudyCell;

/* Two arms whose difference is reported. */
typedef struct
{
  gsize first;
  gsize second;
} TailorPair;

/* Reference counted and immutable. */
typedef struct
{
  TailorSettings *settings; /* Resolved: see tailor_study_resolve_settings(). */
  TailorStudyData data;
  guint64 seed;
  gboolean fixed_bank;
  TailorPreset preset;       /* The one that it is exactly, if any. */
  gsize n_fill_points;       /* The rounds, with the start, whose fill is kept for each cell. */
  TailorMeasureSet measures; /* Those that its runs can give. */
  guint64 fingerprint;       /* Equal where the same replication has the same outcomes. */

  gsize n_replications;
  gsize shard; /* From 1. It has the replications shard, shard + n_shards and so on. */
  gsize n_shards;

  TailorFactor *factors; /* Those of examinees first. */
  gsize n_factors;
  TailorCondition *conditions;
  gsize n_conditions;
  gsize n_arms;
  TailorStudyCell *cells;
  gsize n_cells;
  TailorPair *pairs;
  gsize n_pairs;
} TailorStudyDesign;

/* A set of factors has bit f for factor f. */
#define TAILOR_FACTOR_BIT(factor) (G_GUINT64_CONSTANT (1) << (factor))

/* @answers is (nullable). */
void tailor_study_data_find_gaps (TailorStudyData *self, const TailorAnswers *answers);
/* Both (nullable). */
void tailor_study_data_init (TailorStudyData *self,
                             const TailorAnswers *answers,
                             const TailorBank *bank);
/* Makes the digest follow the bank of --prior-bank too. */
void tailor_study_data_add_prior (TailorStudyData *self, const TailorBank *prior);

/* @settings are those of the `study` job. */
TailorStudyDesign *tailor_study_design_new (const TailorSettings *settings,
                                            const TailorStudyData *data,
                                            GError **error);
TailorStudyDesign *tailor_study_design_ref (const TailorStudyDesign *self);
void tailor_study_design_unref (TailorStudyDesign *self);

/* The number of replications that fall to its shard, and the number of the one at @index. */
gsize tailor_study_design_count_own (const TailorStudyDesign *self);
gsize tailor_study_design_get_replication (const TailorStudyDesign *self, gsize index);

/* Draws replication @number, from 1, of @condition. @source has the study's answers and bank. */
void tailor_study_design_draw (const TailorStudyDesign *self,
                               const TailorCohortSource *source,
                               gsize condition,
                               gsize number,
                               TailorReplication *replication,
                               TailorContext *context);
/* The seed of that replication's persons and methods, and that of its items. */
TailorSeed
tailor_study_design_get_seed (const TailorStudyDesign *self, gsize condition, gsize number);
TailorSeed
tailor_study_design_get_item_seed (const TailorStudyDesign *self, gsize condition, gsize number);

/* The factors with several levels, among those of the examinees or of the arms. */
guint64 tailor_study_design_get_varied (const TailorStudyDesign *self, gboolean of_examinees);
/* Whether the cells agree on each of the set @factors that applies to both. */
gboolean
tailor_study_design_cells_agree (const TailorStudyDesign *self, gsize a, gsize b, guint64 factors);
/* Returns: (transfer none): the name of the method of @cell. */
const char *tailor_study_design_get_method (const TailorStudyDesign *self, gsize cell);
/* Returns: (transfer none): NULL where the factor does not apply to the cell. */
const char *tailor_study_design_get_level (const TailorStudyDesign *self, gsize cell, gsize factor);
/* Returns: (transfer full): the levels of the set @factors in @cell, for people. */
char *tailor_study_design_describe (const TailorStudyDesign *self, gsize cell, guint64 factors);
/* Returns: (transfer full): the method of @cell, with whatever else tells its arm from others. */
char *tailor_study_design_describe_arm (const TailorStudyDesign *self, gsize cell);
/* The validity that persons are best judged by: on held-out items, if every cell has some. */
TailorMeasure tailor_study_design_get_validity (const TailorStudyDesign *self);
/* The measures of @cell that definition 1 gave another meaning: see TAILOR_STUDY_DEFINITION. */
TailorMeasureSet tailor_study_design_get_redefined (const TailorStudyDesign *self, gsize cell);
/* Whether the tests of @cell ended by another rule under definition 1. Its rows are sound by
 * themselves, but cannot be pooled with later ones. */
gboolean tailor_study_design_stopped_otherwise (const TailorStudyDesign *self, gsize cell);
/* Whether any condition has other items from one replication to the next, but for a fixed bank. */
gboolean tailor_study_design_draws_items (const TailorStudyDesign *self);
/* Returns -1 where @name is no factor. */
gssize tailor_study_design_find_factor (const TailorStudyDesign *self, const char *name);

static inline gboolean
tailor_study_design_is_real (const TailorStudyDesign *self)
{
  return self->data.n_persons > 0;
}

static inline gboolean
tailor_study_design_has_measure (const TailorStudyDesign *self, TailorMeasure measure)
{
  return (self->measures & TAILOR_MEASURE_BIT (measure)) != 0;
}

static inline const TailorColumn *
tailor_study_design_get_column (const TailorStudyDesign *self, TailorMeasure measure)
{
  return tailor_measure_column (measure, tailor_study_design_is_real (self));
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorStudyDesign, tailor_study_design_unref)
