/* The cut between pass and fail. A user gives it as a raw score on the whole test, a pass rate or
 * an ability, and everything else works with the raw score. */

#pragma once

#include "core/tailor-context.h"
#include "core/tailor-settings.h"
#include "data/tailor-answers.h"
#include "irt/tailor-bank.h"

/* --cut, --pass-rate and --cut-ability. */
extern const TailorSettingGroup tailor_cut_settings;

/* What turns a pass rate or an ability into a score. It borrows its members. */
typedef struct
{
  gsize top_score;
  const TailorAnswers *answers; /* (nullable) */
  const TailorBank *bank;       /* (nullable): without it, an ability has the answers calibrated. */
  /* (nullable): each person's points on the whole test, or NAN, for placing a pass rate. */
  const double *whole_scores;
} TailorCutEvidence;

gboolean tailor_cut_is_given (const TailorSettings *settings);
void tailor_cut_clear (TailorSettings *settings);
/* Fails with TAILOR_ERROR_USAGE if the cut is given in several ways. */
gboolean tailor_cut_check (const TailorSettings *settings, GError **error);

/* The lowest passing raw score by @settings, which give a cut. Returns NAN if it fails. */
double tailor_cut_find (const TailorSettings *settings,
                        const TailorCutEvidence *evidence,
                        TailorContext *context,
                        GError **error);

/* The score that comes nearest to passing @rate of the persons who answered, and the reverse.
 * Someone who lacks answers counts with their share of the points that they could earn. */
double tailor_cut_find_for_rate (const TailorAnswers *answers, double rate);
double tailor_cut_find_pass_rate (const TailorAnswers *answers, double cut);
