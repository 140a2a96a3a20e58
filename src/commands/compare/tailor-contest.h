/* Methods run on the same examinees, replication after replication, and what they have come to. */

#pragma once

#include "commands/compare/tailor-heat.h"
#include "commands/compare/tailor-validity-curve.h"
#include "stats/tailor-regression.h"
#include "tailoring/tailor-method.h"

/* One method. All but the curve describes its own test: the one that the settings ask for. */
typedef struct
{
  char *name;
  TailorSettings *settings;
  char *failure;                        /* (nullable): why it could not be run. */
  TailorPrecalibration *precalibration; /* (nullable): of its first run. */

  TailorMoments responses;
  TailorMoments validity;
  TailorMoments agreement; /* With the full score, on real answers. */
  TailorMoments baseline;  /* The validity of a random fixed test of the same length. */
  TailorMoments gain;      /* Validity less baseline. */
  TailorMoments overlap;   /* The share of one person's items that another also gets. */
  TailorMoments unused;    /* The share of items that nobody was asked. */
  TailorMoments *exposure; /* For each item, from the most used down. */
  double *length_counts;   /* Persons asked 0 to n_items items. */
  TailorValidityCurve curve;

  /* From simulated examinees: its scores, and those of the fixed test of the same length. */
  TailorRegression *regressions;
} TailorEntrant;

typedef struct
{
  gsize n_items; /* Those that may be asked. */
  gsize n_entrants;
  TailorEntrant *entrants;
  TailorValidityCurve fixed; /* Averaged over draws, up to the whole test. */
  gsize n_heats;
} TailorContest;

/* @settings has the list of methods. Curves reach @longest, and are densest around @length. */
TailorContest *
tailor_contest_new (const TailorSettings *settings, gsize n_items, gsize length, gsize longest);
void tailor_contest_free (TailorContest *self);

typedef enum
{
  TAILOR_COMPARE_VALIDITY = 1 << 0,
  TAILOR_COMPARE_INFORMATION = 1 << 1, /* The regressions; it needs simulated examinees. */
} TailorCompareAims;

/* Runs every method on every one of @heats. If cancelled, it adds nothing. */
gboolean tailor_contest_add (TailorContest *self,
                             const TailorHeat *heats,
                             gsize n_heats,
                             TailorCompareAims aims,
                             TailorContext *context,
                             GError **error);

/* Returns: (nullable): the method called @name, if it was chosen and ran. */
const TailorEntrant *tailor_contest_find (const TailorContest *self, const char *name);
/* The validity of number right on every item that may be asked. */
double tailor_contest_get_full_validity (const TailorContest *self);
/* Whether it gives different persons different items. */
gboolean tailor_entrant_is_tailored (const TailorEntrant *self);
/* Its curve; that of `fixed` is the one averaged over draws. */
const TailorValidityCurve *tailor_contest_get_curve (const TailorContest *self,
                                                     const TailorEntrant *entrant);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorContest, tailor_contest_free)
