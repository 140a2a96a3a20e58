/* What makes one form better than another. Each item has a few features, which add up over a form.
 * The sums give one level or several, each of which grows as information does, and a form is as
 * good as its lowest level. */

#pragma once

#include "assembly/tailor-score-structure.h"
#include "irt/tailor-bank.h"

#define TAILOR_MAX_FEATURES 64
#define TAILOR_MAX_LEVELS (TAILOR_MAX_FEATURES / 2)

/* Keeps a divisor above zero. */
#define TAILOR_AIM_FLOOR 1e-12f
/* A form's unexplained share of variance counts as this much more, so that a perfect form has a
 * finite level. */
#define TAILOR_AIM_SLACK 0.01f

/* How the levels follow from the sums s₀, s₁, … */
typedef enum
{
  /* Each sum is a level. */
  TAILOR_AIM_LINEAR,
  /* Level k is s₂ₖ² / s₂ₖ₊₁: the information in the number right, (Σ P')² / Σ PQ (Lord 1973). */
  TAILOR_AIM_NUMBER_RIGHT,
  /* One level, r² / (1 - r²). The form's covariance with a target of variance 1 is s₀, and its own
   * variance s₁ + s₂² + s₃² + …, as in a factor model. */
  TAILOR_AIM_CORRELATION,
  /* One level, 1 / Σ (1 / sₖ): the inverse of a mean error variance. */
  TAILOR_AIM_PRECISION,
} TailorAimKind;

/* Owns its arrays. */
typedef struct
{
  TailorAimKind kind;
  gsize n_items;
  gsize n_features;
  gsize n_levels;
  double *features;                   /* A row for each item. */
  double origin[TAILOR_MAX_FEATURES]; /* The sums of a form without items. */
  /* (nullable): a row of n_levels for each item. No level of a form exceeds their sum, so a linear
   * programme over them bounds the best form. */
  double *ceilings;
} TailorAim;

/* The greatest total of the items' @merits. For tailor_assemble_nested(), they may be negative or
 * NAN, which is the worst. */
TailorAim *tailor_aim_new_merit (const double *merits, gsize n_items);
/* The most Fisher information at the weakest of @n @abilities, at most TAILOR_MAX_LEVELS. An item
 * that abler persons do worse on counts as having none. */
TailorAim *tailor_aim_new_information (const TailorBank *bank, const double *abilities, gsize n);
/* The same for the efficiency of the number right, relative to a test that has the @targets as its
 * information there. They are above 0. */
TailorAim *tailor_aim_new_efficiency (const TailorBank *bank,
                                      const double *abilities,
                                      const double *targets,
                                      gsize n);
/* The highest correlation of the number right with that on all items. */
TailorAim *tailor_aim_new_correlation (const TailorScoreStructure *structure);
/* The least error variance 1 / (1 + information), on average over a normal population of that
 * @mean and @sd. An item's information is multiplied by its entry in @shares (nullable). */
TailorAim *
tailor_aim_new_precision (const TailorBank *bank, double mean, double sd, const double *shares);
void tailor_aim_free (TailorAim *self);

/* Fills @levels from the @sums of a form's features, and returns the lowest. */
double tailor_aim_measure (const TailorAim *self, const double *sums, double *levels);

/* The correlation that a @level of TAILOR_AIM_CORRELATION stands for. */
double tailor_aim_level_to_correlation (double level);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorAim, tailor_aim_free)
