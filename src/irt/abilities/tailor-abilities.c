/* The model grows from one ability. Each round looks at what the items' residuals have in common,
 * adds the abilities that explain the most of it, and fits the items again. */

#include "irt/abilities/tailor-abilities.h"

#include <glib/gi18n.h>

#include "irt/abilities/tailor-factor-fit.h"
#include "irt/abilities/tailor-item-groups.h"
#include "irt/tailor-axes.h"

/* A sample of persons stands for all where their squads would have more cells than this. */
#define MAX_CELLS 8e6
#define MAX_ROUGH_CELLS 2e6
/* In sparse answers that would leave each item too few. The sample then grows towards so many for
 * each, within the most cells; but a rough search is not worth that, and is left out. */
#define LEAST_ANSWERS 100
#define MAX_SPARSE_CELLS 3e7
#define MAX_ROUNDS 14
#define MAX_BROAD 8
#define ITEMS_PER_BROAD 3
/* An ability on which the whole test has less information than this is not worth its cost, however
 * sure a large sample makes it. */
#define LEAST_BROAD_INFORMATION 0.4
#define LEAST_GROUP_INFORMATION 0.15
/* Nor is one with less than this share of what its items have on the general ability. */
#define LEAST_SHARE 0.015
/* Groups go before a broad ability if the best has this share of its size. Others join that one if
 * they have this share of the best. */
#define GROUP_SHARE 0.6
/* Passes that bring new posteriors close enough for a look at the residuals, and for scores. */
#define FIRST_PASSES 2
#define SCORING_PASSES 14

typedef struct
{
  TailorAbilities *result;
  const TailorAbilitiesOptions *options;
  TailorFactorFit fit;
  const TailorDependence *dependence; /* Of the present round. */
} Search;

/* The share of the persons who are to be used, if all have these answers and cells. */
static double
choose_share (const TailorAbilitiesOptions *options, double answers_per_item, double n_cells)
{
  const double usual = MIN ((options->rough ? MAX_ROUGH_CELLS : MAX_CELLS) / n_cells, 1);
  const double needed = MIN (LEAST_ANSWERS / answers_per_item, 1);

  if (options->rough && options->n_abilities == TAILOR_DIMENSIONS_AUTO && needed > 2 * usual)
    return 0;

  return MAX (usual, MIN (needed, MAX_SPARSE_CELLS / n_cells));
}

/* Returns: (transfer full): the guint32 persons who count, or a sample of them, which may be empty.
 * @share (out) gets the sample's share of them. */
static GArray *
choose_persons (const TailorAnswers *answers, const TailorAbilitiesOptions *options, double *share)
{
  GArray *persons = g_array_new (FALSE, FALSE, sizeof (guint32));
  double n_answers = 0, n_cells = 0;
  gsize n_kept = 0;
  TailorRandom random;

  for (guint32 i = 0; i < answers->n_persons; i++)
    if ((options->weights == NULL || options->weights[i] > 0)
        && tailor_answers_count_answered (answers, i) > 1)
      {
        g_array_append_val (persons, i);
        n_answers += tailor_answers_count_answered (answers, i);
        n_cells +=
            MIN (answers->n_items, TAILOR_SQUAD * tailor_answers_count_answered (answers, i));
      }

  *share = choose_share (options, n_answers / answers->n_items, n_cells);
  tailor_random_init (&random, &(TailorSeed){ 0 }, TAILOR_PURPOSE_SUBSAMPLE, 0);
  for (guint k = 0; k < persons->len; k++)
    if (*share == 1 || tailor_random_uniform (&random) < *share)
      g_array_index (persons, guint32, n_kept++) = g_array_index (persons, guint32, k);
  *share = n_kept / (double) persons->len;

  return g_array_set_size (persons, n_kept);
}

/* Adds an ability along @direction, if there is room and the test has the @least information on it.
 */
static gboolean
add_ability (Search *self, const float *direction, gboolean broad, double least)
{
  TailorFactorModel *model = self->fit.model;
  g_autofree float *slopes = g_new0 (float, model->n_items);
  double general = 0;

  for (gsize j = 0; least > 0 && j < self->dependence->n; j++)
    if (direction[j] != 0)
      general += pow (model->items[self->dependence->items[j]].slopes[0], 2)
                 * self->dependence->variances[j];
  if (model->n_abilities == TAILOR_MAX_FACTORS
      || tailor_dependence_fit_slopes (self->dependence, direction, slopes)
             < MAX (least, LEAST_SHARE * general))
    return FALSE;
  tailor_factor_model_add (model, slopes, broad);

  return TRUE;
}

static gboolean
has_name (const TailorAbilities *result, const char *name)
{
  for (int k = 0; name != NULL && k < TAILOR_MAX_FACTORS; k++)
    if (g_strcmp0 (result->names[k], name) == 0)
      return TRUE;

  return FALSE;
}

/* Adds those of @groups that overlap no better one, if the first has the @least_size. The others
 * wait for a later round where they are much weaker, since they may be its echo. */
static gboolean
add_groups (Search *self, const GPtrArray *groups, double least_size)
{
  const gsize n = self->dependence->n;
  g_autofree gboolean *taken = g_new0 (gboolean, n);
  gboolean added = FALSE;

  for (guint g = 0; g < groups->len; g++)
    {
      const TailorItemGroup *group = groups->pdata[g];
      const guint32 *places = (const guint32 *) group->places->data;
      g_autofree float *direction = g_new0 (float, n);
      gboolean is_open = group->size >= least_size && !has_name (self->result, group->name);

      for (guint k = 0; k < group->places->len; k++)
        {
          is_open &= !taken[places[k]];
          direction[places[k]] = 1;
        }
      if (!is_open || !add_ability (self, direction, FALSE, LEAST_GROUP_INFORMATION))
        continue;

      self->result->names[self->fit.model->n_abilities - 1] = g_strdup (group->name);
      for (guint k = 0; k < group->places->len; k++)
        taken[places[k]] = TRUE;
      if (!added && group->name == NULL)
        least_size = GROUP_SHARE * GROUP_SHARE * group->size;
      added = TRUE;
    }

  return added;
}

static int
count_broad (const TailorFactorModel *model)
{
  int n = 0;

  for (int k = 0; k < model->n_abilities; k++)
    n += model->broad[k];

  return n;
}

/* Returns whether it added any ability. Named groups come first. */
static gboolean
extend (Search *self)
{
  const TailorDependence *dependence = self->dependence;
  g_autofree float *direction = g_new (float, dependence->n);
  const double value = tailor_dependence_find_eigenvector (dependence, direction);
  g_autoptr (GPtrArray) named = NULL;
  g_autoptr (GPtrArray) found = NULL;
  double excess, size = 0;

  if (self->options->n_abilities != TAILOR_DIMENSIONS_AUTO)
    return add_ability (self, direction, TRUE, 0);

  named = tailor_item_groups_test (dependence, self->options->areas);
  if (add_groups (self, named, 0))
    return TRUE;

  /* Chance raises an eigenvalue of size s to about s + degree / s + skew. */
  excess = value - dependence->skew;
  if (value > tailor_dependence_get_edge (dependence)
      && count_broad (self->fit.model) < (int) MIN (MAX_BROAD, dependence->n / ITEMS_PER_BROAD))
    size = (excess + sqrt (excess * excess - 4 * dependence->degree)) / 2;
  found = tailor_item_groups_search (dependence);

  return add_groups (self, found, GROUP_SHARE * size)
         || (size > 0
             && (add_ability (self, direction, TRUE, LEAST_BROAD_INFORMATION)
                 || add_groups (self, found, 0)));
}

static void
grow_model (Search *self)
{
  TailorFactorFit *fit = &self->fit;

  tailor_propagation_settle (fit->propagation, fit->model, FIRST_PASSES, fit->context);
  for (int round = 0; round < MAX_ROUNDS; round++)
    {
      g_autoptr (TailorDependence) dependence =
          tailor_dependence_measure (fit->propagation, fit->model, fit->context);

      self->dependence = dependence;
      if (dependence->n < 3 || tailor_context_is_cancelled (fit->context) || !extend (self))
        break;
      tailor_propagation_settle (fit->propagation, fit->model, 1, fit->context);
      tailor_factor_fit_run (fit, 0.15, 15);
      if ((gsize) fit->model->n_abilities == self->options->n_abilities)
        break;
    }
  self->dependence = NULL;
}

static gboolean
has_run_off (const TailorFactorModel *model)
{
  for (const TailorFactorItem *item = model->items; item < model->items + model->n_items; item++)
    if (item->n_loads > 0 && !isfinite (item->slopes[0] + item->intercepts[0]))
      return TRUE;

  return FALSE;
}

static void
describe_fit (Search *self, double share)
{
  const TailorFactorModel *model = self->fit.model;
  const int n_broad = count_broad (model);
  TailorAbilities *result = self->result;

  tailor_propagation_settle (self->fit.propagation, model, 2, self->fit.context);
  tailor_propagation_pass (self->fit.propagation, model,
                           &(TailorPassOutputs){ .log_likelihood = &result->log_likelihood },
                           self->fit.context);
  result->log_likelihood /= share;
  /* Turning the broad abilities changes nothing. */
  result->n_parameters = -n_broad * (n_broad - 1) / 2.0;
  for (gsize j = 0; j < model->n_items; j++)
    result->n_parameters += tailor_factor_item_count_terms (&model->items[j]);
}

static void
learn (TailorAbilities *result,
       const TailorAnswers *answers,
       const TailorCalibration *one,
       const TailorAbilitiesOptions *options,
       const GArray *persons,
       double share,
       TailorContext *context)
{
  g_autoptr (TailorFactorModel) model = tailor_factor_model_new (one->bank);
  g_autoptr (TailorPropagation) propagation = tailor_propagation_new (
      answers, one->bank, (const guint32 *) persons->data, persons->len, options->weights, one);
  Search search = { result,
                    options,
                    { model, propagation, one->bank, options->no_prior, context } };

  grow_model (&search);
  if (model->n_abilities == 1)
    return;

  result->converged = options->rough ? tailor_factor_fit_run (&search.fit, 0.05, 30)
                                     : tailor_factor_fit_run (&search.fit, 0.01, 300);
  if (has_run_off (model))
    return;

  if (options->details)
    describe_fit (&search, share);
  result->n_abilities = model->n_abilities;
  result->learned = tailor_factor_model_to_bank (model, one->bank);
  result->n_persons = persons->len;
  result->n_iterations = search.fit.n_iterations;
  memcpy (result->broad, model->broad, sizeof result->broad);
}

TailorAbilities *
tailor_abilities_learn (const TailorAnswers *answers,
                        const TailorCalibration *one,
                        const TailorAbilitiesOptions *options,
                        TailorContext *context,
                        GError **error)
{
  g_autoptr (TailorAbilities) self = g_new (TailorAbilities, 1);

  *self = (TailorAbilities){
    .n_abilities = 1, .broad = { TRUE }, .n_persons = one->n_persons, .converged = TRUE
  };
  if (options->n_abilities != 1)
    {
      double share;
      g_autoptr (GArray) persons = choose_persons (answers, options, &share);

      if (share != 0)
        learn (self, answers, one, options, persons, share, context);
    }
  if (!tailor_context_check (context, error))
    return NULL;

  if (self->learned == NULL)
    self->learned = tailor_bank_ref (one->bank);
  self->bank = tailor_bank_reduce (self->learned, G_MAXSIZE);

  return g_steal_pointer (&self);
}

gboolean
tailor_abilities_check_model (const TailorSettings *settings, TailorFitModel model, GError **error)
{
  if (tailor_dimensions_read (settings) == 1
      || (model != TAILOR_FIT_RASCH && model != TAILOR_FIT_PCM))
    return TRUE;

  g_set_error_literal (
      error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
      _ ("Several abilities are told apart by the items’ slopes, which this model holds equal."));
  tailor_error_offer (error, "model", "auto");
  tailor_error_offer (error, "dimensions", "1");

  return FALSE;
}

void
tailor_abilities_free (TailorAbilities *self)
{
  g_clear_pointer (&self->bank, tailor_bank_unref);
  g_clear_pointer (&self->learned, tailor_bank_unref);
  for (int k = 0; k < TAILOR_MAX_FACTORS; k++)
    g_free (self->names[k]);
  g_free (self);
}

typedef struct
{
  const TailorBank *bank;
  const TailorFactorModel *model;
  const TailorAnswers *answers;
  const TailorCalibration *one;
  double *scores;
  double *errors;
} Scoring;

#define SCORING_BLOCK 256

static void
score_block (gsize first, gsize end, guint worker, gpointer user_data)
{
  const Scoring *self = user_data;
  g_autoptr (TailorPropagation) propagation = NULL;
  guint32 persons[SCORING_BLOCK] = { 0 };

  for (gsize i = first; i < end; i++)
    persons[i - first] = i;
  propagation =
      tailor_propagation_new (self->answers, self->bank, persons, end - first, NULL, self->one);
  tailor_propagation_settle (propagation, self->model, SCORING_PASSES, NULL);

  for (gsize k = 0; k < end - first; k++)
    {
      const TailorSquad *squad = &propagation->squads[k / TAILOR_SQUAD];
      const gsize lane = k % TAILOR_SQUAD;
      gboolean answered = FALSE;

      for (gsize e = squad->first_entry; e < squad->end_entry && !answered; e++)
        answered = propagation->codes[e][lane] != 0;
      self->scores[squad->persons[lane]] = answered ? squad->means[0][lane] : NAN;
      self->errors[squad->persons[lane]] = answered ? sqrtf (squad->variances[lane]) : NAN;
    }
}

void
tailor_abilities_score (const TailorBank *bank,
                        const TailorAnswers *answers,
                        const TailorCalibration *one,
                        double *scores,
                        double *errors,
                        TailorContext *context)
{
  g_autoptr (TailorFactorModel) model = tailor_factor_model_new (bank);

  tailor_parallel_for (context, answers->n_persons, SCORING_BLOCK, score_block,
                       &(Scoring){ bank, model, answers, one, scores, errors });
}
