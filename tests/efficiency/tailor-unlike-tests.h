/* Two simulated tests of one ability that may differ in every way, with their true efficiency. */

#pragma once

#include "tailor-lord-design.h"

/* Slopes are lognormal about @slope, with a deviation of 0.25, and difficulties are normal. */
typedef struct
{
  gsize n_items;
  double slope;
  double difficulty;
  double spread; /* The standard deviation of the difficulties. */
  double guessing;
  double slips; /* The chance that the ablest fail an item: 1 - d. */
  /* The first n_passages × passage_length items come in passages. Each passage adds to a person's
   * ability a normal deviate of @passage_sd. */
  gsize n_passages;
  gsize passage_length;
  double passage_sd;
} TailorTestRecipe;

typedef struct
{
  TailorTestRecipe recipes[TAILOR_SIDES];
  gsize n_persons;
  double skew;       /* Abilities are standardised exp (skew × z), and with 0 normal. */
  gboolean separate; /* Equivalent groups take the tests, instead of the same persons. */
} TailorUnlikeDesign;

typedef struct
{
  TailorDataset *responses[TAILOR_SIDES];
  TailorDataset *both; /* Y's items and then X's in one file. It suits the same persons only. */
  double truth[TAILOR_PERCENTILES]; /* ln RE by Lord's formula 1. */
} TailorUnlikeTests;

TailorUnlikeTests *tailor_unlike_tests_new (const TailorUnlikeDesign *design, guint64 seed);
void tailor_unlike_tests_free (TailorUnlikeTests *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorUnlikeTests, tailor_unlike_tests_free)
