/* The job `score`. */

#pragma once

#include "irt/scores/tailor-classification.h"
#include "jobs/tailor-job.h"

typedef enum
{
  TAILOR_SCALE_T,
  TAILOR_SCALE_STANDARD_SCORE,
  TAILOR_SCALE_500,
  TAILOR_SCALE_STANINE,
  TAILOR_SCALE_OWN,
} TailorScaleKind;

/* A scale for reports, on which the reference population has this mean and standard deviation. */
typedef struct
{
  TailorScaleKind kind;
  double mean;
  double sd;
} TailorScale;

/* What the job found. It owns every member. */
typedef struct
{
  GPtrArray *notes;
  TailorAnswers *answers; /* To the items that have parameters. */
  gboolean has_given_bank;
  TailorAbilityEstimator estimator;
  TailorConversion *conversion;
  TailorScale scale;

  /* By person; NAN for one without answers. */
  double *abilities;
  double *errors;
  double *raw_scores;
  double *whole_scores; /* The raw score plus what they can expect on the items that they lack. */
  double *n_answers;

  gsize n_scored;
  gsize n_complete;
  double *counts; /* By raw score: the persons who have it and answered every item. */
  double reliability;

  double cut; /* The lowest passing raw score, or NAN. */
  double cut_ability;
} TailorScoring;

TailorScoring *
tailor_scoring_new (const TailorRequest *request, TailorContext *context, GError **error);
void tailor_scoring_free (TailorScoring *self);

/* The scale's points for one unit of ability. */
static inline double
tailor_scoring_get_unit (const TailorScoring *self)
{
  return self->scale.sd / self->conversion->population.sd;
}

static inline double
tailor_scoring_to_scale (const TailorScoring *self, double ability)
{
  const double value =
      self->scale.mean
      + tailor_scoring_get_unit (self) * (ability - self->conversion->population.mean);

  return self->scale.kind == TAILOR_SCALE_STANINE ? CLAMP (round (value), 1, 9) : value;
}

/* 1 or 0; NAN for a person without answers. An expected score counts as the nearest whole one. */
static inline double
tailor_scoring_decide (const TailorScoring *self, gsize person)
{
  return isnan (self->whole_scores[person])
             ? NAN
             : (double) (round (self->whole_scores[person]) >= self->cut);
}

/* Adds the sentence, the single values and the notes. */
void tailor_score_summarise (TailorResult *result, const TailorScoring *scoring);
void tailor_score_add_tables (TailorResult *result, const TailorScoring *scoring);
void tailor_score_add_figures (TailorResult *result, const TailorScoring *scoring);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorScoring, tailor_scoring_free)
