#include "forms/equating/tailor-equating.h"

#include <glib/gi18n.h>

#include "forms/equating/tailor-equating-private.h"
#include "forms/equating/tailor-equipercentile.h"
#include "forms/equating/tailor-irt-equating.h"

/* In standard errors: see model_fits(). */
#define GROUPS_LIMIT 1.1
#define SAME_PERSONS_LIMIT 0.75

TailorJointScores *
tailor_equating_count_scores (const TailorEquating *self,
                              TailorTestSide side,
                              const double *weights,
                              TailorRandom *random)
{
  const TailorForm *form = &self->pair->forms[side];
  const TailorScoredForm *scored = &self->forms[side];
  TailorJointScores *group =
      tailor_joint_scores_new (scored->top, self->anchor_top, self->options.external);

  if (form->table != NULL)
    {
      g_autoptr (TailorScores) table = tailor_scores_copy (form->table);

      if (random != NULL)
        tailor_scores_resample (table, random);
      memcpy (group->counts, table->counts, (scored->top + 1) * sizeof (double));
    }
  else
    for (gsize i = 0; i < form->answers->n_persons; i++)
      *tailor_joint_scores_at (group, scored->totals[i], scored->anchors[i]) +=
          weights != NULL ? weights[form->first_person + i] : 1;

  return group;
}

/* Returns why the observed scores cannot serve @method, or NULL if they can. */
static const char *
find_objection (const TailorEquating *self, TailorEquatingMethod method)
{
  const TailorFormPair *pair = self->pair;

  if (pair->forms[TAILOR_X].bank != NULL || pair->forms[TAILOR_Y].bank != NULL)
    return _ ("An item bank has no observed scores. Choose one of the IRT methods.");
  if (self->groups[TAILOR_X] == NULL)
    /* xgettext:no-c-format */
    return _ ("More than 30% of a form’s answers are missing, too many to form its scores. Choose "
              "one of the IRT methods.");
  if (!tailor_equating_method_uses_anchor_scores (method))
    return pair->groups != TAILOR_GROUPS_DIFFERENT
               ? NULL
               : _ ("This method would mistake a difference between the groups for one between "
                    "the forms. Choose one that uses the common items.");
  if (pair->groups == TAILOR_GROUPS_SAME || pair->common->len < TAILOR_MIN_COMMON_ITEMS)
    return _ ("This method needs the answers of two separate groups, and two or more common "
              "items.");

  return NULL;
}

gboolean
tailor_equating_check_method (const TailorEquating *self,
                              TailorEquatingMethod method,
                              GError **error)
{
  const char *objection;

  if (tailor_equating_method_is_irt (method))
    {
      if (self->linked == NULL)
        g_propagate_error (error, g_error_copy (self->link_error));
      return self->linked != NULL;
    }

  objection = find_objection (self, method);
  if (objection != NULL)
    g_set_error_literal (error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED, objection);

  return objection == NULL;
}

double
tailor_equating_measure_distance (const TailorEquating *self,
                                  const double *first,
                                  const double *second)
{
  g_autoptr (TailorScores) scores = tailor_equating_get_scores (self, TAILOR_X);
  double squares = 0;

  for (gsize x = 0; x <= scores->n_items; x++)
    squares += scores->counts[x] * pow (first[x] - second[x], 2);

  return sqrt (squares / tailor_scores_get_moments (scores).n_persons);
}

/* With the same or equivalent groups, the equipercentile method needs no model, and so can check
 * one. By chance it lies from the model's conversion by somewhat less than the standard error of
 * the difference between the groups' means, and by less again for the same persons. */
static gboolean
model_fits (const TailorEquating *self)
{
  g_autofree double *plain = tailor_equating_convert (self, TAILOR_EQUATE_EQUIPERCENTILE);
  g_autofree double *modelled = tailor_equating_convert (self, TAILOR_EQUATE_IRT_OBSERVED_SCORE);
  g_autoptr (TailorScores) scores = tailor_equating_get_scores (self, TAILOR_Y);
  const TailorScoreMoments y = tailor_scores_get_moments (scores);
  const double n_x = tailor_form_get_n_persons (&self->pair->forms[TAILOR_X]);
  const double error = sqrt (y.variance / y.n_persons + y.variance / n_x);

  if (plain == NULL || modelled == NULL)
    return modelled != NULL;

  return tailor_equating_measure_distance (self, plain, modelled)
         < error * (self->pair->groups == TAILOR_GROUPS_SAME ? SAME_PERSONS_LIMIT : GROUPS_LIMIT);
}

TailorEquatingMethod
tailor_equating_choose_method (const TailorEquating *self)
{
  const gboolean different = self->pair->groups == TAILOR_GROUPS_DIFFERENT;

  if (self->linked == NULL)
    return different ? TAILOR_EQUATE_CHAINED_EQUIPERCENTILE : TAILOR_EQUATE_EQUIPERCENTILE;
  if (different || self->groups[TAILOR_X] == NULL || model_fits (self))
    return TAILOR_EQUATE_IRT_OBSERVED_SCORE;

  return TAILOR_EQUATE_EQUIPERCENTILE;
}

static TailorBank *
select_scored (const TailorEquating *self, const TailorLinkedForms *linked, TailorTestSide side)
{
  const GArray *items = self->forms[side].items;

  return tailor_bank_select (linked->banks[side], (const guint32 *) items->data, items->len);
}

TailorBank *
tailor_equating_get_bank (const TailorEquating *self, TailorTestSide side)
{
  return select_scored (self, self->linked, side);
}

/* Returns: (transfer full): the scores to be expected on @form in the synthetic population. */
static TailorScores *
expect_scores (const TailorEquating *self, const TailorLinkedForms *linked, const TailorBank *form)
{
  double weights[TAILOR_SIDES][TAILOR_QUADRATURE_POINTS];
  TailorQuadrature groups[TAILOR_SIDES];
  gsize n_groups = 0;

  if (self->options.population.n_points > 0)
    return tailor_irt_equating_expect_scores (form, &self->options.population, 1);

  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    {
      const double weight = self->options.scores.weight;
      const double share = side == TAILOR_X ? weight : 1 - weight;

      if (share == 0)
        continue;

      for (int q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
        weights[side][q] = share * linked->populations[side].weights[q];
      groups[n_groups] = tailor_linked_forms_get_group (linked, side);
      groups[n_groups++].weights = weights[side];
    }

  return tailor_irt_equating_expect_scores (form, groups, n_groups);
}

static void
convert_by_items (const TailorEquating *self,
                  TailorEquatingMethod method,
                  const TailorLinkedForms *linked,
                  double *values,
                  gsize n)
{
  g_autoptr (TailorBank) x = select_scored (self, linked, TAILOR_X);
  g_autoptr (TailorBank) y = select_scored (self, linked, TAILOR_Y);

  if (method == TAILOR_EQUATE_IRT_TRUE_SCORE)
    tailor_irt_equating_convert_true_scores (x, y, values, n);
  else
    {
      g_autoptr (TailorScores) from = expect_scores (self, linked, x);
      g_autoptr (TailorScores) to = expect_scores (self, linked, y);

      tailor_equipercentile_convert (from, to, values, n);
    }
}

/* Returns: (transfer full) (nullable): the conversion by @linked or by @groups, whichever @method
 * takes. */
static double *
convert (const TailorEquating *self,
         TailorEquatingMethod method,
         const TailorLinkedForms *linked,
         TailorJointScores *const *groups)
{
  const gsize n = self->forms[TAILOR_X].top + 1;
  g_autofree double *values = g_new (double, n);

  for (gsize x = 0; x < n; x++)
    values[x] = x;
  if (tailor_equating_method_is_irt (method))
    convert_by_items (self, method, linked, values, n);
  else
    tailor_score_equating_convert (method, groups, &self->options.scores, values, n);

  if (!(values[n - 1] > values[0]))
    return NULL;
  for (gsize x = 0; x < n; x++)
    {
      if (!isfinite (values[x]))
        return NULL;
      values[x] = fmin (fmax (values[x], self->options.lowest), self->options.highest);
    }

  return g_steal_pointer (&values);
}

double *
tailor_equating_convert (const TailorEquating *self, TailorEquatingMethod method)
{
  return convert (self, method, self->linked, self->groups);
}

static gboolean
has_usable_items (const TailorLinkedForms *linked)
{
  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    for (gsize j = 0; j < linked->banks[side]->n_items; j++)
      if (!tailor_item_is_usable (&linked->banks[side]->items[j]))
        return FALSE;

  return TRUE;
}

double *
tailor_equating_convert_resample (const TailorEquating *self,
                                  TailorEquatingMethod method,
                                  const TailorLinkedForms *bag,
                                  TailorRandom *random,
                                  TailorContext *context)
{
  const double share = bag != NULL ? tailor_form_pair_get_bag_share (self->pair) : 1;
  g_autofree double *weights = tailor_form_pair_draw_weights (self->pair, share, random);
  g_autoptr (TailorLinkedForms) linked = NULL;

  if (!tailor_equating_method_is_irt (method))
    {
      g_autoptr (TailorJointScores) y =
          tailor_equating_count_scores (self, TAILOR_Y, weights, random);
      g_autoptr (TailorJointScores) x =
          tailor_equating_count_scores (self, TAILOR_X, weights, random);

      return convert (self, method, NULL,
                      (TailorJointScores *[]){ [TAILOR_Y] = y, [TAILOR_X] = x });
    }

  linked =
      tailor_linked_forms_resample (bag != NULL ? bag : self->linked, self->pair, weights, context);

  return linked != NULL && has_usable_items (linked) ? convert (self, method, linked, NULL) : NULL;
}

TailorScores *
tailor_equating_get_scores (const TailorEquating *self, TailorTestSide side)
{
  g_autoptr (TailorBank) form = NULL;
  TailorQuadrature group;

  if (self->groups[side] != NULL)
    return tailor_joint_scores_get_totals (self->groups[side]);

  form = tailor_equating_get_bank (self, side);
  group = tailor_linked_forms_get_group (self->linked, side);

  return tailor_irt_equating_expect_scores (form, &group, 1);
}

double
tailor_equating_get_anchor_correlation (const TailorEquating *self, TailorTestSide side)
{
  const TailorJointScores *group = self->groups[side];
  g_autoptr (TailorScores) totals = NULL;
  g_autoptr (TailorScores) anchors = NULL;
  double covariance, anchor, rest;

  if (group == NULL || self->anchor_top == 0)
    return NAN;

  totals = tailor_joint_scores_get_totals (group);
  anchors = tailor_joint_scores_get_anchors (group);
  covariance = tailor_joint_scores_get_covariance (group);
  anchor = tailor_scores_get_moments (anchors).variance;
  rest = tailor_scores_get_moments (totals).variance;
  if (!group->external)
    {
      rest += anchor - 2 * covariance;
      covariance -= anchor;
    }
  if (rest < 1e-9)
    return NAN;

  return anchor > 1e-9 ? covariance / sqrt (anchor * rest) : 0;
}
