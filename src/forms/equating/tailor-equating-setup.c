/* From a pair of forms to what the methods work on: the linked items and the groups' scores. */

#include <glib/gi18n.h>

#include "core/tailor-names.h"
#include "forms/equating/tailor-equating-private.h"
#include "irt/tailor-score-distribution.h"

/* Past this share of missing answers, a score would owe too much to a model. */
#define MAX_MISSING 0.3
/* An anchor that correlates less than this with the rest of a form says nothing of it. */
#define LEAST_CORRELATION 0.15

/* Sets an unsupported @error with @message, and offers @setting and @value. Returns FALSE. */
static gboolean
refuse (GError **error, const char *message, const char *setting, const char *value)
{
  g_set_error_literal (error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED, message);
  tailor_error_offer (error, setting, value);

  return FALSE;
}

/* Returns: (transfer full) */
static char *
quote_item (const TailorForm *form, gsize item)
{
  return tailor_name_quote (tailor_labels_get (tailor_form_get_labels (form), item));
}

static void
choose_scored_items (TailorEquating *self, TailorTestSide side)
{
  const TailorForm *form = &self->pair->forms[side];
  const gsize n_items = tailor_form_get_n_items (form);
  TailorScoredForm *scored = &self->forms[side];
  g_autofree gboolean *is_external = g_new0 (gboolean, n_items + 1);

  scored->items = g_array_new (FALSE, FALSE, sizeof (guint32));
  for (guint c = 0; c < self->pair->common->len; c++)
    is_external[g_array_index (self->pair->common, TailorIndexPair, c)[side]] =
        self->options.external;
  for (guint32 j = 0; j < n_items; j++)
    if (!is_external[j])
      {
        g_array_append_val (scored->items, j);
        scored->top += tailor_form_get_full_points (form, j);
      }
}

static gboolean
check_form (const TailorEquating *self, TailorTestSide side, GError **error)
{
  const TailorForm *form = &self->pair->forms[side];
  const gsize top = self->forms[side].top;

  if (top == 0 && self->options.external)
    return refuse (error,
                   _ ("All of a form’s items are common, so an external anchor leaves none to "
                      "score."),
                   "external-anchor", "false");
  if (top == 0 || top > TAILOR_MAX_EQUATED_SCORE)
    {
      g_set_error (error, TAILOR_ERROR, top == 0 ? TAILOR_ERROR_UNSUPPORTED : TAILOR_ERROR_LIMIT,
                   _ ("The highest score on “%s” is %zu. Forms of 1 to %d points can be equated."),
                   form->name, top, TAILOR_MAX_EQUATED_SCORE);
      return FALSE;
    }
  if (tailor_form_get_n_persons (form) < TAILOR_MIN_EQUATED_PERSONS)
    {
      g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED,
                   _ ("Equating needs at least %d persons for each form, and “%s” has %.0f."),
                   TAILOR_MIN_EQUATED_PERSONS, form->name, tailor_form_get_n_persons (form));
      return FALSE;
    }

  for (gsize j = 0; form->bank != NULL && j < form->bank->n_items; j++)
    if (!tailor_item_is_usable (&form->bank->items[j]))
      {
        g_autofree char *item = quote_item (form, j);

        g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED,
                     _ ("The item %s of “%s” has no parameters, so the scores on that form cannot "
                        "be foreseen. Give them, or remove the item."),
                     item, form->name);
        return FALSE;
      }

  return TRUE;
}

static gboolean
check_common_items (const TailorEquating *self, GError **error)
{
  const TailorForm *x = &self->pair->forms[TAILOR_X], *y = &self->pair->forms[TAILOR_Y];
  gsize n_points = 0;

  for (guint c = 0; c < self->pair->common->len; c++)
    {
      const guint32 *items = g_array_index (self->pair->common, TailorIndexPair, c);
      const guint in_x = tailor_form_get_full_points (x, items[TAILOR_X]);
      const guint in_y = tailor_form_get_full_points (y, items[TAILOR_Y]);

      n_points += in_x;
      if (in_x != in_y)
        {
          g_autofree char *item = quote_item (x, items[TAILOR_X]);

          g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_INPUT,
                       _ ("The full points of the common item %s are %u in “%s” but %u in “%s”. "
                          "Score it alike in both, or leave it out of the link."),
                       item, in_x, x->name, in_y, y->name);
          tailor_error_offer (error, "leave-out", NULL);
          return FALSE;
        }
    }

  if (n_points <= TAILOR_MAX_EQUATED_SCORE)
    return TRUE;

  g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_LIMIT,
               _ ("The common items have %zu points, and the limit is %d."), n_points,
               TAILOR_MAX_EQUATED_SCORE);

  return FALSE;
}

/* Unlinks the common item that is @item in X. */
static gboolean
leave_out (TailorEquating *self, guint32 item, GError **error)
{
  g_autofree char *label = NULL;

  for (guint c = 0; c < self->anchor->items->len; c++)
    if (g_array_index (self->anchor->items, TailorAnchorItem, c).items[TAILOR_X] == item)
      {
        tailor_anchor_unlink (self->anchor, self->pair, c);
        return TRUE;
      }

  label = quote_item (&self->pair->forms[TAILOR_X], item);
  g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
               _ ("%s is not a common item, so it cannot be left out of the link."), label);
  tailor_error_offer (error, "leave-out", NULL);

  return FALSE;
}

static gboolean
has_all_answers (const TailorFormPair *pair)
{
  return pair->forms[TAILOR_X].answers != NULL && pair->forms[TAILOR_Y].answers != NULL;
}

static TailorLinking
choose_linking (const TailorFormPair *pair)
{
  if (has_all_answers (pair))
    return TAILOR_LINKING_CONCURRENT;

  return pair->groups == TAILOR_GROUPS_DIFFERENT ? TAILOR_LINK_STOCKING_LORD : TAILOR_LINKING_NONE;
}

static gboolean
check_linking (const TailorFormPair *pair, TailorLinking linking, GError **error)
{
  const gboolean different = pair->groups == TAILOR_GROUPS_DIFFERENT;

  if (linking == TAILOR_LINKING_CONCURRENT && !has_all_answers (pair))
    return refuse (error,
                   _ ("A concurrent calibration needs the answers to both forms. Choose another "
                      "method of linking."),
                   "link", "auto");
  if (linking == TAILOR_LINKING_NONE && different && pair->pool != NULL)
    return refuse (error,
                   _ ("Answers are calibrated on their own group’s scale, so different groups are "
                      "not on one scale already. Choose another method of linking."),
                   "link", "auto");
  if ((different || linking < TAILOR_N_LINK_METHODS) && pair->common->len < TAILOR_MIN_COMMON_ITEMS)
    return refuse (error, _ ("Nothing links the two forms: that takes two or more common items."),
                   "common-list", NULL);

  return TRUE;
}

/* Sets the linked forms, or else the reason why there are none. */
static void
relink (TailorEquating *self, TailorLinking linking, TailorFitModel model, TailorContext *context)
{
  g_clear_pointer (&self->linked, tailor_linked_forms_free);
  g_clear_error (&self->link_error);
  self->linked = tailor_linked_forms_new (self->pair, linking, model, context, &self->link_error);
}

/* Links the forms until no item drifts. Drift is judged under one way of linking, so that the
 * user's choice does not change the anchor. */
static gboolean
purify_anchor (TailorEquating *self, TailorContext *context, GError **error)
{
  TailorFormPair *pair = self->pair;
  const TailorLinking linking =
      pair->memberships != NULL ? TAILOR_LINKING_CONCURRENT : TAILOR_LINK_STOCKING_LORD;

  while (pair->common->len >= TAILOR_MIN_COMMON_ITEMS)
    {
      relink (self, linking, self->options.model, context);
      if (self->linked == NULL)
        break;
      if (!tailor_anchor_measure (self->anchor, pair, self->linked, context, error))
        return FALSE;
      if (self->options.keep_drifting || !tailor_anchor_unlink_drifting (self->anchor, pair))
        break;
      if (!tailor_form_pair_pool (pair, error))
        return FALSE;
    }

  return self->options.keep_drifting || tailor_anchor_check (self->anchor, pair, error);
}

static gboolean
link_forms (TailorEquating *self, TailorContext *context, GError **error)
{
  TailorFormPair *pair = self->pair;
  const TailorLinking linking =
      self->options.linking != TAILOR_CHOICE_UNSET ? self->options.linking : choose_linking (pair);

  if (!check_linking (pair, linking, error))
    return FALSE;
  if ((pair->memberships != NULL || linking < TAILOR_N_LINK_METHODS)
      && !purify_anchor (self, context, error))
    return FALSE;

  if (self->linked == NULL || self->linked->linking != linking)
    relink (self, linking, self->linked != NULL ? self->linked->model : self->options.model,
            context);

  return tailor_context_check (context, error);
}

static void
score_persons (TailorEquating *self, TailorTestSide side)
{
  const TailorAnswers *answers = self->pair->forms[side].filled;
  const GArray *common = self->pair->common;
  TailorScoredForm *scored = &self->forms[side];

  scored->totals = g_new0 (guint16, answers->n_persons);
  scored->anchors = g_new0 (guint16, answers->n_persons);
  for (gsize i = 0; i < answers->n_persons; i++)
    {
      for (guint j = 0; j < scored->items->len; j++)
        scored->totals[i] +=
            tailor_answers_get_points (answers, i, g_array_index (scored->items, guint32, j));
      for (guint c = 0; c < common->len; c++)
        scored->anchors[i] += tailor_answers_get_points (
            answers, i, g_array_index (common, TailorIndexPair, c)[side]);
    }
}

static gboolean
check_group (const TailorEquating *self, TailorTestSide side, GError **error)
{
  g_autoptr (TailorScores) scores = tailor_equating_get_scores (self, side);
  const double correlation = tailor_equating_get_anchor_correlation (self, side);
  const char *name = self->pair->forms[side].name;

  if (tailor_scores_get_moments (scores).variance < 1e-9)
    g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED,
                 _ ("Everyone in “%s” has the same score, so the other scores cannot be equated."),
                 name);
  else if (self->pair->groups == TAILOR_GROUPS_DIFFERENT && correlation < LEAST_CORRELATION)
    g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED,
                 _ ("The forms are too badly linked to equate: in “%s”, the common items correlate "
                    "with the other items at only %.2f, so they do not measure the same thing."),
                 name, correlation);
  else
    return TRUE;

  return FALSE;
}

static gboolean
count_groups (TailorEquating *self, TailorContext *context, GError **error)
{
  TailorFormPair *pair = self->pair;

  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    if (pair->forms[side].bank != NULL
        || tailor_form_get_missing_share (&pair->forms[side], NULL, 0) > MAX_MISSING)
      return tailor_equating_check_method (self, TAILOR_EQUATE_IRT_OBSERVED_SCORE, error);

  if (!tailor_form_pair_fill (pair, &self->options.seed, context, error))
    return FALSE;

  for (guint c = 0; c < pair->common->len; c++)
    self->anchor_top += tailor_form_get_full_points (
        &pair->forms[TAILOR_Y], g_array_index (pair->common, TailorIndexPair, c)[TAILOR_Y]);
  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    {
      if (pair->forms[side].answers != NULL)
        score_persons (self, side);
      self->groups[side] = tailor_equating_count_scores (self, side, NULL, NULL);
      if (!check_group (self, side, error))
        return FALSE;
    }

  return TRUE;
}

TailorEquating *
tailor_equating_new (TailorFormPair *pair,
                     const TailorEquatingOptions *options,
                     TailorContext *context,
                     GError **error)
{
  g_autoptr (TailorEquating) self = g_new0 (TailorEquating, 1);

  self->pair = pair;
  self->options = *options;
  self->anchor = tailor_anchor_new (pair);
  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    {
      choose_scored_items (self, side);
      if (!check_form (self, side, error))
        return NULL;
    }

  for (guint i = 0; options->left_out != NULL && i < options->left_out->len; i++)
    if (!leave_out (self, g_array_index (options->left_out, guint32, i), error))
      return NULL;
  if (!check_common_items (self, error) || !tailor_form_pair_pool (pair, error))
    return NULL;

  if (pair->forms[TAILOR_X].table != NULL || pair->forms[TAILOR_Y].table != NULL)
    g_set_error_literal (&self->link_error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED,
                         _ ("A score table has no items, so it can be equated only with another "
                            "score table or with complete answers, and not by an IRT method."));
  else if (!link_forms (self, context, error))
    return NULL;

  return count_groups (self, context, error) ? g_steal_pointer (&self) : NULL;
}

void
tailor_equating_free (TailorEquating *self)
{
  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    {
      g_clear_pointer (&self->forms[side].items, g_array_unref);
      g_free (self->forms[side].totals);
      g_free (self->forms[side].anchors);
      tailor_joint_scores_free (self->groups[side]);
    }
  tailor_anchor_free (self->anchor);
  g_clear_pointer (&self->linked, tailor_linked_forms_free);
  g_clear_error (&self->link_error);

  g_free (self);
}
