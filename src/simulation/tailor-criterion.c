#include "simulation/tailor-criterion.h"

#include "core/tailor-statistics.h"

#define N_GROUPS TAILOR_N_INFLUENCE_GROUPS

TailorSets
tailor_sets_of_persons (const TailorCohort *cohort)
{
  if (!tailor_cohort_is_unlinked (cohort))
    return (TailorSets){ 0 };

  return (TailorSets){ cohort->design->n_linked_sets, cohort->design->set_of_person };
}

TailorSets
tailor_sets_of_items (const TailorCohort *cohort)
{
  if (!tailor_cohort_is_unlinked (cohort))
    return (TailorSets){ 0 };

  return (TailorSets){ cohort->design->n_linked_sets, cohort->design->set_of_item };
}

static void
rank_one_set (const double *values, gsize n, gboolean as_shares, double *ranks)
{
  const gsize n_ranked = tailor_rank (values, n, ranks);

  for (gsize i = 0; as_shares && i < n; i++)
    ranks[i] = (ranks[i] - 0.5) / n_ranked;
}

/* Sorts the values by set, ranks each set's stretch, and puts the ranks back. */
static void
rank_each_set (TailorSets sets, const double *values, gsize n, gboolean as_shares, double *ranks)
{
  g_autofree double *sorted = NULL;
  g_autofree guint32 *order = NULL;
  gsize n_placed;

  if (sets.set_of == NULL)
    {
      rank_one_set (values, n, as_shares, ranks);
      return;
    }

  sorted = g_new (double, n);
  order = g_new (guint32, n);
  for (gsize i = 0; i < n; i++)
    sorted[i] = sets.set_of[i] != TAILOR_UNPLACED ? (double) sets.set_of[i] : NAN;
  n_placed = tailor_order (sorted, n, order);
  for (gsize k = 0; k < n_placed; k++)
    sorted[k] = values[order[k]];

  for (gsize first = 0, end = 0; first < n_placed; first = end)
    {
      while (end < n_placed && sets.set_of[order[end]] == sets.set_of[order[first]])
        end++;
      rank_one_set (sorted + first, end - first, as_shares, sorted + first);
    }
  for (gsize k = 0; k < n; k++)
    ranks[order[k]] = k < n_placed ? sorted[k] : NAN;
}

void
tailor_sets_rank (TailorSets sets, const double *values, gsize n, double *ranks)
{
  rank_each_set (sets, values, n, FALSE, ranks);
}

void
tailor_sets_find_percentiles (TailorSets sets, const double *values, gsize n, double *shares)
{
  rank_each_set (sets, values, n, TRUE, shares);
}

double
tailor_sets_correlate (TailorSets sets, const double *values, const double *scores, gsize n)
{
  g_autoptr (TailorCriterion) criterion = NULL;
  gboolean all_scored = TRUE;

  /* The usual case needs no allocation, which counts in a study of small cohorts. */
  for (gsize i = 0; i < n; i++)
    all_scored &= isnan (values[i]) || !isnan (scores[i]);
  if (sets.set_of == NULL && all_scored)
    return tailor_spearman (values, scores, n);

  criterion = tailor_criterion_new (values, n, sets);

  return tailor_criterion_validate (criterion, scores).value;
}

void
tailor_cohort_get_judged_positions (const TailorCohort *cohort, double *positions)
{
  const TailorAnswers *answers = cohort->answers;

  tailor_cohort_get_positions (cohort, positions);
  for (gsize i = 0; i < answers->n_persons; i++)
    if (tailor_answers_count_answered (answers, i) == 0
        || (cohort->held_out != NULL && isnan (cohort->held_out[i])))
      positions[i] = NAN;
}

TailorCriterion *
tailor_criterion_new (const double *values, gsize n, TailorSets sets)
{
  TailorCriterion *self = g_new (TailorCriterion, 1);

  *self = (TailorCriterion){ .n = n, .sets = sets, .percentiles = g_new (double, n) };
  tailor_sets_find_percentiles (sets, values, n, self->percentiles);
  for (gsize i = 0; i < n; i++)
    {
      self->percentiles[i] -= 0.5;
      self->n_judged += tailor_criterion_judges (self, i);
    }

  return self;
}

TailorCriterion *
tailor_criterion_new_for_cohort (const TailorCohort *cohort)
{
  const TailorAnswers *answers = cohort->answers;
  g_autofree double *positions = NULL;

  if (cohort->held_out != NULL)
    return tailor_criterion_new (cohort->held_out, answers->n_persons,
                                 tailor_sets_of_persons (cohort));

  positions = g_new (double, answers->n_persons + answers->n_items);
  tailor_cohort_get_judged_positions (cohort, positions);

  return tailor_criterion_new (positions, answers->n_persons, tailor_sets_of_persons (cohort));
}

TailorCriterion *
tailor_criterion_new_for_decisions (const double *scores, gsize n, double cut)
{
  TailorCriterion *self = tailor_criterion_new (scores, n, (TailorSets){ 0 });
  gsize n_passes = 0;

  self->passes = g_new (guint8, n);
  for (gsize i = 0; i < n; i++)
    {
      self->passes[i] = tailor_score_passes (scores[i], cut);
      n_passes += self->passes[i];
    }
  self->pass_rate = tailor_ratio (n_passes, self->n_judged);

  return self;
}

void
tailor_criterion_free (TailorCriterion *self)
{
  g_free (self->percentiles);
  g_free (self->passes);
  g_free (self);
}

TailorValidity
tailor_criterion_validate (const TailorCriterion *self, const double *scores)
{
  g_autofree double *percentiles = g_new (double, self->n);

  for (gsize i = 0; i < self->n; i++)
    percentiles[i] = tailor_criterion_judges (self, i) ? scores[i] : NAN;
  tailor_sets_find_percentiles (self->sets, percentiles, self->n, percentiles);
  for (gsize i = 0; i < self->n; i++)
    percentiles[i] = isnan (percentiles[i]) ? 0 : percentiles[i] - 0.5;

  return tailor_criterion_validate_ranked (self, percentiles);
}

/* A person's influence on a share p is (1 - p) / n if they count towards it, and else -p / n. */
TailorValidity
tailor_criterion_validate_decisions (const TailorCriterion *self, const guint8 *passes)
{
  gsize n_judged[N_GROUPS] = { 0 }, n_agreed[N_GROUPS] = { 0 }, all_agreed = 0;
  TailorValidity agreement;

  for (gsize i = 0; i < self->n; i++)
    if (tailor_criterion_judges (self, i))
      {
        n_judged[i % N_GROUPS]++;
        n_agreed[i % N_GROUPS] += passes[i] == self->passes[i];
      }
  for (gsize g = 0; g < N_GROUPS; g++)
    all_agreed += n_agreed[g];

  agreement.value = tailor_ratio (all_agreed, self->n_judged);
  for (gsize g = 0; g < N_GROUPS; g++)
    agreement.influence[g] = (n_agreed[g] - agreement.value * n_judged[g]) / self->n_judged;

  return agreement;
}

double
tailor_criterion_get_floor (const TailorCriterion *self)
{
  return self->passes != NULL ? fmax (self->pass_rate, 1 - self->pass_rate) : 0;
}

static TailorValidity
decide_by_rank (const TailorCriterion *self, const double *percentiles)
{
  g_autofree guint8 *passes = g_new (guint8, self->n);

  for (gsize i = 0; i < self->n; i++)
    passes[i] = percentiles[i] > 0.5 - self->pass_rate;

  return tailor_criterion_validate_decisions (self, passes);
}

/* Both sides have a mean of 0. With x and y in standard units, a person's influence on Pearson's r
 * is (x y - r (x² + y²) / 2) / n. */
TailorValidity
tailor_criterion_validate_ranked (const TailorCriterion *self, const double *percentiles)
{
  double xx[N_GROUPS] = { 0 }, xy[N_GROUPS] = { 0 }, yy[N_GROUPS] = { 0 };
  double all_xx = 0, all_xy = 0, all_yy = 0;
  TailorValidity validity;

  if (self->passes != NULL)
    return decide_by_rank (self, percentiles);

  for (gsize first = 0; first < self->n; first += N_GROUPS)
    for (gsize g = 0; g < MIN (N_GROUPS, self->n - first); g++)
      if (tailor_criterion_judges (self, first + g))
        {
          const double x = self->percentiles[first + g], y = percentiles[first + g];

          xx[g] += x * x;
          xy[g] += x * y;
          yy[g] += y * y;
        }
  for (gsize g = 0; g < N_GROUPS; g++)
    {
      all_xx += xx[g];
      all_xy += xy[g];
      all_yy += yy[g];
    }

  validity.value = tailor_ratio (all_xy, sqrt (all_xx * all_yy));
  for (gsize g = 0; g < N_GROUPS; g++)
    validity.influence[g] =
        xy[g] / sqrt (all_xx * all_yy) - validity.value * (xx[g] / all_xx + yy[g] / all_yy) / 2;

  return validity;
}

void
tailor_validity_add (TailorValidity *self, const TailorValidity *other, double weight)
{
  self->value += weight * other->value;
  for (gsize g = 0; g < N_GROUPS; g++)
    self->influence[g] += weight * other->influence[g];
}

double
tailor_validity_get_difference_se (const TailorValidity *a, const TailorValidity *b)
{
  double squares = 0;

  for (gsize g = 0; g < N_GROUPS; g++)
    squares += pow (a->influence[g] - b->influence[g], 2);

  return sqrt (squares * N_GROUPS / (N_GROUPS - 1));
}

double
tailor_validity_get_hurdle (double baseline)
{
  return baseline + (1 - baseline) / 20;
}
