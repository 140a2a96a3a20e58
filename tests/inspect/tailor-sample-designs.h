/* Simulated answers in the designs that item analysis must cope with, with the truth known. */

#pragma once

#include "stats/tailor-item-verdicts.h"

typedef enum
{
  TAILOR_SAMPLE_COMPLETE,
  TAILOR_SAMPLE_OMISSIONS, /* Each person leaves out up to half of the items, at random. */
  TAILOR_SAMPLE_EASY_HARD, /* Like groups take the easiest or the hardest 60% of the items. */
  TAILOR_SAMPLE_GRADES,    /* The same, with the second group 1.5 logits abler. */
  TAILOR_SAMPLE_UNLINKED,  /* Like groups take the easier or the harder half. */
  TAILOR_SAMPLE_TWO_STAGE, /* The middle third decides between the easy and the hard third. */
  TAILOR_SAMPLE_SCATTERED, /* Each person gets @length items at random. */
  TAILOR_SAMPLE_ADAPTIVE,  /* Each gets @length items near the running estimate of their ability. */
  TAILOR_N_SAMPLE_DESIGNS,
} TailorSampleDesign;

/* Abilities and difficulties are standard normal, and the items are in order of difficulty. */
typedef struct
{
  TailorSampleDesign design;
  gsize n_persons;
  gsize n_items;
  gsize length;
  double
      slope; /* The median; ln a has a standard deviation of 0.3. With 0 the answers are noise. */
  double guessing;
  gboolean has_reversed_item;
} TailorSamplePlan;

/* Owns every member. */
typedef struct
{
  TailorAnswers *answers;
  double *abilities;
  gsize reversed_item; /* Drawn at random; reversed only if the plan says so. */
} TailorSample;

TailorSample tailor_sample_draw (const TailorSamplePlan *plan, guint32 seed);
void tailor_sample_clear (TailorSample *self);

/* Means over several samples. */
typedef struct
{
  double reliability;
  double true_reliability; /* The squared correlation of the adjusted scores with the abilities. */
  double false_miskeys;    /* The share of samples in which a sound item is called miskeyed, */
  double false_doubts;     /* in which one is said to need a look, */
  double found;            /* and in which the reversed item is called miskeyed. */
} TailorSampleRates;

TailorSampleRates tailor_sample_measure (const TailorSamplePlan *plan, guint n_samples);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TailorSample, tailor_sample_clear)
