#include "forms/efficiency/tailor-efficiency-estimate-private.h"

#include "forms/efficiency/tailor-quick.h"
#include "forms/efficiency/tailor-unknown-k.h"

/* For an unknown k: the 2k / n that a search starts from. */
#define USUAL_SHARE 0.2

/* Each person is scored on the items of their own fold, and all the scores make one distribution.
 */
static TailorScores *
gather_scores (const TailorEfficiencyEstimate *self,
               TailorTestSide side,
               const GArray *folds,
               TailorRandom *random)
{
  const TailorForm *form = &self->problem->pair->forms[side];
  TailorScores *scores;

  if (form->table != NULL)
    scores = tailor_scores_copy (form->table);
  else
    scores = tailor_scores_new (self->problem->tests[side].subset.n_items);

  for (gsize f = 0; form->table == NULL && f < folds->len; f++)
    {
      const TailorEfficiencyFold *fold = &g_array_index (folds, TailorEfficiencyFold, f);

      tailor_scores_add_answers (scores, form->filled, fold->items[side],
                                 fold->weights + form->first_person);
    }

  if (isnan (scores->item_variance))
    scores->k = USUAL_SHARE * scores->n_items / 2;
  else if (self->problem->plain_k)
    scores->k = tailor_scores_get_lord_k (scores);
  else
    scores->k = tailor_scores_get_corrected_k (scores);

  if (form->table != NULL && random != NULL)
    tailor_scores_resample (scores, random);

  return scores;
}

static void
fit (TailorEfficiencyEstimate *self, gboolean same_format)
{
  TailorAsymptotes asymptotes[TAILOR_SIDES];

  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    {
      const TailorAnswers *answers = self->problem->pair->forms[side].filled;
      const TailorEfficiencyTest *test = &self->problem->tests[side];

      asymptotes[side] = answers != NULL
                             ? tailor_find_asymptotes (answers, test->items, test->subset.n_items)
                             : TAILOR_UNKNOWN_ASYMPTOTES;
    }
  self->fit = tailor_true_scores_fit (self->scores[TAILOR_Y], self->scores[TAILOR_X], asymptotes,
                                      same_format);
}

static void
refit (TailorEfficiencyEstimate *self, const TailorTrueScores *from, TailorRandom *random)
{
  TailorTrueScores *next = tailor_true_scores_refit (
      from, self->scores[TAILOR_Y], self->scores[TAILOR_X], self->problem->overlap, random);

  tailor_true_scores_free (self->fit);
  self->fit = next;
}

gboolean
tailor_efficiency_estimate_lacks_k (const TailorEfficiencyEstimate *self)
{
  return self->method != TAILOR_EFFICIENCY_BY_ITEMS
         && (isnan (self->scores[TAILOR_Y]->item_variance)
             || isnan (self->scores[TAILOR_X]->item_variance));
}

static void
get_curve (const TailorEfficiencyEstimate *self, TailorEfficiencyCurve *curve)
{
  if (self->method == TAILOR_EFFICIENCY_QUICK)
    tailor_quick_get_curve (self->scores, curve);
  else
    tailor_true_scores_get_curve (self->fit, self->problem->plain_k, curve);
}

gboolean
tailor_efficiency_estimate_by_scores (TailorEfficiencyEstimate *self,
                                      const GArray *folds,
                                      const TailorEfficiencyEstimate *origin,
                                      TailorRandom *random,
                                      GError **error)
{

  gboolean lacks_k, infers_k;

  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    {
      double reliability;

      self->scores[side] = gather_scores (self, side, folds, random);
      reliability = tailor_scores_get_reliability (self->scores[side]);
      if (origin != NULL ? isnan (reliability)
                         : !tailor_check_reliability (reliability, side, error))
        return FALSE;
    }

  lacks_k = tailor_efficiency_estimate_lacks_k (self);
  infers_k = lacks_k && self->problem->like_items;
  if (origin != NULL && infers_k)
    tailor_unknown_k_infer (self->scores, origin->fit, random);

  if (origin == NULL && (lacks_k || self->method == TAILOR_EFFICIENCY_BY_SCORES))
    fit (self, infers_k);
  else if (self->method == TAILOR_EFFICIENCY_BY_SCORES)
    refit (self, origin->fit, random);

  if (origin == NULL && infers_k)
    {
      tailor_unknown_k_infer (self->scores, self->fit, NULL);
      refit (self, self->fit, NULL);
    }

  get_curve (self, &self->curve);

  return TRUE;
}

/* The efficiency of a test rises with its k, so the ends of the range have one k high, one low. */
static void
get_extreme (const TailorEfficiencyEstimate *self, TailorTestSide favoured, double *log_re)
{
  g_autoptr (TailorEfficiencyEstimate) trial = g_new0 (TailorEfficiencyEstimate, 1);
  TailorEfficiencyCurve curve;

  trial->problem = self->problem;
  trial->method = self->method;
  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    {
      TailorScores *scores = trial->scores[side] = tailor_scores_copy (self->scores[side]);

      if (isnan (scores->item_variance))
        scores->k = side == favoured ? tailor_unknown_k_get_highest (scores, self->fit, side) : 0;
    }

  refit (trial, self->fit, NULL);
  get_curve (trial, &curve);
  memcpy (log_re, curve.log_re, sizeof curve.log_re);
}

void
tailor_efficiency_estimate_get_k_range (const TailorEfficiencyEstimate *self,
                                        double *lowest,
                                        double *highest)
{
  get_extreme (self, TAILOR_X, lowest);
  get_extreme (self, TAILOR_Y, highest);
  for (gsize i = 0; i < TAILOR_PERCENTILES; i++)
    {
      const double own = self->curve.log_re[i];

      lowest[i] = isnan (own) ? NAN : fmin (lowest[i], own);
      highest[i] = isnan (own) ? NAN : fmax (highest[i], own);
    }
}
