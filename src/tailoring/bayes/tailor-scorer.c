#include "tailoring/bayes/tailor-scorer.h"

#include "tailoring/tailor-score-error.h"
#include "tailoring/tailor-test-plan.h"

#define BATCH TAILOR_BAYES_BATCH
#define PERSON_BLOCK 256

/* The items that a cohort of n has left to answer are harder or easier than it seems, all together,
 * by about this share of their points over √n. It is fitted to simulations. */
#define COMMON_ERROR 0.1f

/* No version of the items has this number. */
#define NEVER 0

struct _TailorScorer
{
  const TailorLearner *learner;
  const TailorWholeScore *whole_score;
  const TailorRunState *state;
  guint32 version;   /* Of the items. */
  float n_anchors;   /* The persons that the items and their scale rest on. */
  gsize full_points; /* Of all the items. */

  /* By person. */
  float *means; /* Of the posterior of their standing. */
  float *sds;
  float *pass_log_odds;
  guint32 *scored_at; /* The version under which those were found. */
};

TailorScorer *
tailor_scorer_new (const TailorLearner *learner,
                   const TailorLearnedBank *bank,
                   const TailorRunState *state)
{
  TailorScorer *self = g_new (TailorScorer, 1);

  *self = (TailorScorer){
    .learner = learner,
    .whole_score = tailor_learned_bank_get_whole_score (bank),
    .state = state,
    .means = g_new0 (float, state->max_persons),
    .sds = g_new0 (float, state->max_persons),
    .pass_log_odds = g_new0 (float, state->max_persons),
    .scored_at = g_new0 (guint32, state->max_persons),
  };

  return self;
}

void
tailor_scorer_free (TailorScorer *self)
{
  g_free (self->means);
  g_free (self->sds);
  g_free (self->pass_log_odds);
  g_free (self->scored_at);
  g_free (self);
}

void
tailor_scorer_outdate_all (TailorScorer *self)
{
  self->version = self->version % G_MAXUINT32 + 1;
  self->full_points =
      tailor_count_full_points (self->state->seen->full_points, self->state->n_items);
  self->n_anchors = MAX (tailor_learner_get_crowd (self->learner)->n_persons, 1);
}

void
tailor_scorer_outdate (TailorScorer *self, gsize person)
{
  self->scored_at[person] = NEVER;
}

static gboolean
is_up_to_date (const TailorScorer *self, gsize person)
{
  return self->scored_at[person] == self->version;
}

static TailorBelief
get_belief (const TailorScorer *self, TailorBayesPosterior *posterior)
{
  return (TailorBelief){ tailor_learner_get_n_abilities (self->learner), posterior->mean,
                         posterior->covariance };
}

TailorCandidate
tailor_scorer_describe (const TailorScorer *self, gsize person, TailorBayesPosterior *posterior)
{
  const TailorAnswers *seen = self->state->seen;
  const TailorTranscript *transcript = tailor_learner_get_transcript (self->learner, person);
  const TailorAnswerRow row = tailor_answers_get_row (seen, person);
  gsize open_points = self->full_points - transcript->length;
  float common_error;

  for (gsize t = 0; seen->full_points != NULL && t < transcript->length; t++)
    open_points -= seen->full_points[transcript->marks[t].item] - 1;
  common_error = COMMON_ERROR * (float) open_points;

  return (TailorCandidate){
    .belief = get_belief (self, posterior),
    .answered = row,
    .eligible = self->state->eligible + row.first,
    .points = transcript->points,
    .doubt = tailor_item_doubt (self->n_anchors),
    .points_variance = common_error * common_error / self->n_anchors,
  };
}

static TailorForecast
forecast (const TailorScorer *self, gsize person, TailorBayesPosterior *posterior)
{
  const TailorCandidate candidate = tailor_scorer_describe (self, person, posterior);

  return tailor_whole_score_forecast (self->whole_score, &candidate, NULL);
}

void
tailor_scorer_score (TailorScorer *self,
                     const guint32 *persons,
                     gsize n,
                     TailorBayesPosterior *posteriors)
{
  const gboolean has_cut = !isnan (self->state->rules.cut);

  tailor_learner_score (self->learner, persons, n, FALSE, posteriors);
  for (gsize k = 0; k < n; k++)
    {
      const guint32 person = persons[k];
      const TailorBelief belief = get_belief (self, &posteriors[k]);
      const TailorStanding standing = tailor_whole_score_find_standing (self->whole_score, &belief);

      self->means[person] = standing.score;
      self->sds[person] = standing.error;
      self->pass_log_odds[person] =
          has_cut ? forecast (self, person, &posteriors[k]).pass_log_odds : 0;
      self->scored_at[person] = self->version;
    }
}

static float
get_error (const TailorScorer *self, gsize person)
{
  const float error = tailor_score_error (self->means[person], self->sds[person],
                                          tailor_item_doubt (self->n_anchors), self->n_anchors);

  return sqrt (error * error + tailor_learner_get_link_variance (self->learner, person));
}

gboolean
tailor_scorer_has_stopped (const TailorScorer *self, gsize person)
{
  /* No error is below the posterior's deviation, which is at hand. */
  return is_up_to_date (self, person)
         && tailor_run_state_stops_with (self->state, person, self->sds[person],
                                         self->pass_log_odds[person])
         && tailor_run_state_stops_with (self->state, person, get_error (self, person),
                                         self->pass_log_odds[person]);
}

TailorStanding
tailor_scorer_get_standing (TailorScorer *self, gsize person)
{
  TailorBayesPosterior posterior;

  if (!is_up_to_date (self, person))
    tailor_scorer_score (self, &(guint32){ person }, 1, &posterior);

  return (TailorStanding){ self->means[person], get_error (self, person) };
}

static void
fill_estimates (const TailorScorer *self,
                gsize person,
                TailorBayesPosterior *posterior,
                TailorEstimates *estimates)
{
  const TailorProgress progress = { self->state->n_asked[person], NAN,
                                    self->pass_log_odds[person] };
  TailorForecast whole;

  estimates->person_scores[person] = self->means[person];
  estimates->person_errors[person] = get_error (self, person);
  if (estimates->scores_only)
    return;

  whole = forecast (self, person, posterior);
  estimates->whole_scores[person] = whole.points;
  estimates->whole_errors[person] = whole.error;
  estimates->pass_chances[person] = whole.pass_chance;
  if (tailor_stop_rules_judge (&self->state->rules, progress) == TAILOR_STOP_DECIDED)
    estimates->stops[person] = TAILOR_STOP_DECIDED;
}

typedef struct
{
  TailorScorer *scorer;
  TailorEstimates *estimates; /* (nullable) */
} Scoring;

/* Scores those who are out of date or, as the estimates need their posteriors, everyone. */
static void
score_block (gsize first, gsize end, guint worker, gpointer user_data)
{
  const Scoring *scoring = user_data;

  for (gsize next = first; next < end;)
    {
      guint32 batch[BATCH];
      TailorBayesPosterior posteriors[BATCH];
      gsize n = 0;

      for (; next < end && n < BATCH; next++)
        if (scoring->estimates != NULL || !is_up_to_date (scoring->scorer, next))
          batch[n++] = next;
      tailor_scorer_score (scoring->scorer, batch, n, posteriors);
      for (gsize k = 0; k < n && scoring->estimates != NULL; k++)
        fill_estimates (scoring->scorer, batch[k], &posteriors[k], scoring->estimates);
    }
}

void
tailor_scorer_score_everyone (TailorScorer *self, TailorEstimates *estimates)
{
  tailor_parallel_for (self->state->context, self->state->n_persons, PERSON_BLOCK, score_block,
                       &(Scoring){ self, estimates });
}

TailorImplication
tailor_scorer_imply (const TailorScorer *self, const TailorLimitWord *limits)
{
  const TailorRunState *state = self->state;

  return (TailorImplication){ .seen = state->seen,
                              .thetas = self->means,
                              .sds = self->sds,
                              .n_folds = 1,
                              .limits = limits,
                              .unlinked = &state->unlinked };
}
