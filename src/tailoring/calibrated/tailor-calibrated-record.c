/* How a test on calibrated items takes in answers. */

#include "tailoring/calibrated/tailor-calibrated-test.h"

#define BATCH TAILOR_UPDATE_BATCH

static void
narrow_range (TailorCalibratedTest *self, const TailorResponse *response)
{
  const gsize person = response->person;
  const TailorStanding standing =
      tailor_ability_range_narrow (&self->ranges[person], self->tables.positions[response->item],
                                   response->answer == TAILOR_RIGHT);

  self->thetas[person] = standing.score;
  self->sds[person] = self->errors[person] = standing.error;
}

/* A logistic item sees only whether the answer has full points. */
static guint
get_category (const TailorFold *fold, const TailorResponse *response)
{
  const guint n_thresholds =
      fold->has_thresholds ? fold->bank->items[response->item].n_thresholds : 0;

  return n_thresholds > 0 ? MIN (response->points, n_thresholds) : response->answer == TAILOR_RIGHT;
}

/* Replaces @person's posterior mean by the estimator's root. */
static void
apply_estimator (TailorCalibratedTest *self, gsize person)
{
  const TailorAbility ability = tailor_calibrated_test_solve (self, person);

  self->bounded[person] = ability.bounded;
  self->errors[person] = ability.bounded ? NAN : ability.error;
  /* An estimate at a bound would choose a useless item, so the mean stands in until the end. */
  if (!ability.bounded)
    self->thetas[person] = ability.theta;
}

/* Adds to Wald's ratio the answer's chance just above the cut, against that just below. */
static void
update_log_ratio (TailorCalibratedTest *self, const TailorResponse *response)
{
  const TailorRunState *state = self->parent.state;
  const TailorFold *fold = tailor_calibrated_test_get_fold (self, response->person);
  const double cut = tailor_whole_score_get_cut_standing (fold->whole);
  TailorCategory categories[TAILOR_MAX_CATEGORIES];

  for (int side = -1; side <= 1; side += 2)
    {
      const double z = cut + side * state->rules.indifference;

      tailor_item_evaluate (&fold->bank->items[response->item],
                            state->precalibration->origin + state->precalibration->unit * z,
                            categories);
      self->log_ratios[response->person] +=
          side * log (categories[get_category (fold, response)].chance);
    }
}

/* Scores the @n persons who gave @responses, whose posteriors have these @standings. */
static void
set_scores (TailorCalibratedTest *self,
            const TailorResponse *const *responses,
            gsize n,
            const TailorStanding *standings)
{
  const float origin = self->parent.state->precalibration->origin;
  const float unit = self->parent.state->precalibration->unit;

  for (gsize k = 0; k < n; k++)
    {
      const gsize person = responses[k]->person;

      self->means[person] = standings[k].score;
      self->thetas[person] = origin + unit * standings[k].score;
      self->sds[person] = self->errors[person] = unit * standings[k].error;
    }
  for (gsize k = 0; self->estimator != TAILOR_ABILITY_EAP && k < n; k++)
    apply_estimator (self, responses[k]->person);
  for (gsize k = 0; self->matched != NULL && k < n; k++)
    self->matched[responses[k]->person] = NAN;
}

/* Returns the work that the answer of @response takes off the tree. */
static inline TailorUpdate
plan_update (TailorCalibratedTest *self, const TailorResponse *response)
{
  const gsize person = response->person, node = self->nodes[person];
  const TailorFold *fold = tailor_calibrated_test_get_fold (self, person);
  const TailorAnswerTree *tree = &self->trees[self->folds[person]];
  float *posterior = self->posteriors + person * TAILOR_QUADRATURE_ROW;
  TailorUpdate update = {
    posterior, tailor_fold_get_chances (fold, response->item, get_category (fold, response)),
    posterior, &self->masses[person]
  };

  if (node != TAILOR_OFF_TREE)
    {
      update.prior = tailor_answer_tree_get_posterior (tree, node);
      self->masses[person] = tree->nodes[node].mass;
      self->nodes[person] = TAILOR_OFF_TREE;
    }

  return update;
}

static void
update_posteriors (TailorCalibratedTest *self, const TailorResponse *const *responses, gsize n)
{
  /* Those who are off the tree come first, and those who stay on it fill the arrays from the end.
   */
  const TailorResponse *sorted[BATCH];
  TailorStanding standings[BATCH];
  TailorUpdate updates[BATCH];
  gsize n_updates = 0, first_stayer = n;

  for (gsize k = 0; k < n; k++)
    {
      const TailorResponse *response = responses[k];
      const TailorAnswerNode *nodes = self->trees[self->folds[response->person]].nodes;
      guint16 *node = &self->nodes[response->person];

      if (nodes[*node].item == response->item)
        {
          *node = 2 * *node + (response->answer == TAILOR_RIGHT);
          sorted[--first_stayer] = response;
          standings[first_stayer] = nodes[*node].standing;
        }
      else
        {
          sorted[n_updates] = response;
          updates[n_updates++] = plan_update (self, response);
        }
    }
  TAILOR_KERNEL_SELECT (tailor_update_posteriors, tailor_isa_get ())
  (updates, n_updates, standings);
  set_scores (self, sorted, n, standings);

  for (gsize k = 0; tailor_calibrated_test_uses_sprt (self) && k < n; k++)
    update_log_ratio (self, responses[k]);
}

static void
update_beliefs (TailorCalibratedTest *self, const TailorResponse *const *responses, gsize n)
{
  TailorBeliefAnswer answers[BATCH];
  TailorStanding standings[BATCH];

  for (gsize k = 0; k < n; k++)
    {
      const gsize person = responses[k]->person;
      const TailorFold *fold = tailor_calibrated_test_get_fold (self, person);

      answers[k] =
          (TailorBeliefAnswer){ fold,
                                person,
                                self->n_counted[person],
                                { responses[k]->item, get_category (fold, responses[k]) } };
    }
  tailor_beliefs_update (&self->beliefs, answers, n, standings);
  set_scores (self, responses, n, standings);
}

/* A blueprint may ask for an item without parameters. Its answer earns points, and no more. */
static void
record_batch (TailorCalibratedTest *self, const TailorResponse *responses, gsize n)
{
  const gboolean has_points = self->parent.state->seen->full_points != NULL;
  const TailorResponse *on_one[BATCH], *on_several[BATCH];
  gsize n_on_one = 0, n_on_several = 0;

  for (const TailorResponse *response = responses; response < responses + n; response++)
    {
      const TailorFold *fold = tailor_calibrated_test_get_fold (self, response->person);

      self->points[response->person] +=
          has_points ? response->points : response->answer == TAILOR_RIGHT;
      if (!tailor_bits_get (fold->usable, response->item))
        continue;
      if (self->tables.errorless)
        {
          narrow_range (self, response);
          continue;
        }

      self->n_counted[response->person]++;
      self->doubts[response->person] += fold->doubts[response->item];
      if (fold->n_abilities == 1)
        on_one[n_on_one++] = response;
      else
        on_several[n_on_several++] = response;
    }

  if (n_on_one > 0)
    update_posteriors (self, on_one, n_on_one);
  if (n_on_several > 0)
    update_beliefs (self, on_several, n_on_several);
}

void
tailor_calibrated_test_record (TailorMethod *method, const TailorResponse *responses, gsize n)
{
  for (gsize first = 0; first < n; first += BATCH)
    record_batch ((TailorCalibratedTest *) method, responses + first, MIN (BATCH, n - first));
}
