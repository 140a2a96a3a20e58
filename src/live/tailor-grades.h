/* The grades of a sitting, from all its answers so far.
 *
 * A grade is the share of all the questions that a person would get right: those that they did get
 * right, and what is expected of them on the others. That needs a model of the items. Where the
 * sitting's method has none, its answers are scored by the method that learns one. This is sound,
 * because which questions a person got depends only on answers that are on file.
 */

#pragma once

#include "io/sitting/tailor-sitting-record.h"
#include "tailoring/tailor-log.h"

/* A class that is smaller teaches too little of the questions to be ranked on different ones. */
#define TAILOR_LEAST_RANKED 10

/* All NAN for a person who has no answer. */
typedef struct
{
  double share;
  double error;
  double lower; /* The 95% interval. */
  double upper;
  double rank;        /* 1 is the best; NAN in a class that is too small. */
  double pass_chance; /* Both NAN without a cut. */
  double passes;
} TailorGrade;

/* Owns every member. The items are the questions that are not withdrawn. */
typedef struct
{
  TailorAnswers *answers;
  TailorGrade *grades; /* By person. */
  gsize n_graded;
  gboolean is_too_small; /* To rank. */
  double reliability;    /* The share of the true grades' variance that the grades explain. */
  double cut;            /* The lowest passing number of these items right; NAN for none. */

  /* The rest is NULL while there is no answer. */
  TailorLog *log;           /* Of the sitting's method. Round r has everyone's r-th answer. */
  double *final_scores;     /* On that method's scale: persons and then items. */
  TailorBank *learned_bank; /* NULL too where the method works from a given bank. */
} TailorGrades;

TailorGrades *
tailor_grades_new (const TailorSittingRecord *record, TailorContext *context, GError **error);
void tailor_grades_free (TailorGrades *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorGrades, tailor_grades_free)
