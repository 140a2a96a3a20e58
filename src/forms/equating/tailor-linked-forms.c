#include "forms/equating/tailor-linked-forms.h"

#include <glib/gi18n.h>

#include "irt/calibration/tailor-anchors.h"
#include "irt/tailor-bank-sample.h"
#include "irt/tailor-keying.h"

/* Sets the group of @side to @population, which is on @grid, taken through @link. */
static void
set_group (TailorLinkedForms *self,
           TailorTestSide side,
           const double *grid,
           const TailorPopulation *population,
           TailorLink link)
{
  self->populations[side] = *population;
  self->populations[side].mean = tailor_link_convert (link, population->mean);
  self->populations[side].sd *= link.slope;
  for (int q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
    self->abilities[side][q] = tailor_link_convert (link, grid[q]);
}

static void
set_normal_group (TailorLinkedForms *self, TailorTestSide side, TailorLink link)
{
  TailorPopulation normal = { .sd = 1 };
  double grid[TAILOR_QUADRATURE_POINTS];

  for (int q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
    {
      grid[q] = tailor_quadrature_point (q);
      normal.weights[q] = TAILOR_QUADRATURE_STEP * exp (-grid[q] * grid[q] / 2) / sqrt (2 * G_PI);
    }
  set_group (self, side, grid, &normal, link);
}

/* X's group is the first, and Y's the last. */
static const TailorPopulation *
get_concurrent_group (const TailorCalibration *calibration, TailorTestSide side)
{
  return &calibration->populations[side == TAILOR_X ? 0 : MAX (calibration->n_groups, 1) - 1];
}

TailorLink
tailor_linked_forms_get_rescaling (const TailorLinkedForms *self)
{
  const TailorPopulation *y = get_concurrent_group (self->concurrent, TAILOR_Y);
  const double slope = self->concurrent->model == TAILOR_FIT_RASCH ? 1 : 1 / y->sd;

  return (TailorLink){ slope, -slope * y->mean };
}

static gboolean
check_linked (const TailorCalibration *calibration, GError **error)
{
  if (calibration->n_linked_sets <= 1)
    return TRUE;

  g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED,
               _ ("The answers fall into %zu sets of persons and items that nothing links, so they "
                  "cannot be put on one scale."),
               calibration->n_linked_sets);

  return FALSE;
}

/* The model to ask for, so that another calibration is like this one. */
static TailorFitModel
get_model (const TailorCalibration *calibration)
{
  return calibration->model == TAILOR_FIT_3PL ? TAILOR_FIT_3PL
                                              : tailor_calibration_get_named_model (calibration);
}

static gboolean
calibrate_together (TailorLinkedForms *self,
                    const TailorFormPair *pair,
                    const double *weights,
                    const TailorLinkedForms *start,
                    TailorContext *context,
                    GError **error)
{
  TailorCalibrationOptions options = tailor_form_pair_get_options (pair, self->model);
  g_autoptr (TailorBank) pooled = NULL;

  options.equivalent_booklets = pair->groups == TAILOR_GROUPS_EQUIVALENT;
  options.weights = weights;
  options.start = start != NULL ? start->concurrent : NULL;
  self->concurrent = tailor_calibrate (pair->pool, &options, context, error);
  if (self->concurrent == NULL
      || (start == NULL && !options.equivalent_booklets && !check_linked (self->concurrent, error)))
    return FALSE;

  self->model = get_model (self->concurrent);
  self->link = tailor_linked_forms_get_rescaling (self);
  pooled = tailor_link_convert_bank (self->link, self->concurrent->bank);
  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    {
      const TailorForm *form = &pair->forms[side];

      self->banks[side] = tailor_bank_select (pooled, form->columns, form->answers->n_items);
      set_group (self, side, self->concurrent->grid, get_concurrent_group (self->concurrent, side),
                 self->link);
    }

  return TRUE;
}

static gboolean
calibrate_apart (TailorLinkedForms *self,
                 const TailorFormPair *pair,
                 const double *weights,
                 const TailorLinkedForms *start,
                 TailorContext *context,
                 GError **error)
{
  /* Items with points are linked by their thresholds, which mean the same only within one model. */
  const TailorBank *bank =
      pair->forms[pair->forms[TAILOR_X].bank != NULL ? TAILOR_X : TAILOR_Y].bank;
  TailorItemModel points_model =
      bank != NULL ? tailor_anchors_get_points_model (bank) : TAILOR_ITEM_LOGISTIC;

  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    {
      const TailorForm *form = &pair->forms[side];
      const TailorCalibrationOptions options = {
        .model = self->model,
        .points_model = points_model,
        .weights = weights != NULL ? weights + form->first_person : NULL,
        .start = start != NULL ? start->separate[side] : NULL,
      };

      if (form->answers == NULL)
        continue;

      self->separate[side] = tailor_calibrate (form->answers, &options, context, error);
      if (self->separate[side] == NULL
          || (start == NULL && !check_linked (self->separate[side], error)))
        return FALSE;
      self->model = get_model (self->separate[side]);
      points_model = self->separate[side]->points_model;
    }

  return TRUE;
}

/* Returns: (transfer none): a form's items on its own scale. */
static const TailorBank *
get_own_bank (const TailorLinkedForms *self, const TailorFormPair *pair, TailorTestSide side)
{
  return self->separate[side] != NULL ? self->separate[side]->bank : pair->forms[side].bank;
}

/* Returns: (transfer full) */
static TailorBank *
select_common (const TailorLinkedForms *self, const TailorFormPair *pair, TailorTestSide side)
{
  g_autofree guint32 *items = g_new (guint32, pair->common->len);

  for (guint c = 0; c < pair->common->len; c++)
    items[c] = g_array_index (pair->common, TailorIndexPair, c)[side];

  return tailor_bank_select (get_own_bank (self, pair, side), items, pair->common->len);
}

TailorLink
tailor_linked_forms_find_link (const TailorLinkedForms *self,
                               const TailorFormPair *pair,
                               TailorLinkMethod method)
{
  g_autoptr (TailorBank) from = select_common (self, pair, TAILOR_X);
  g_autoptr (TailorBank) to = select_common (self, pair, TAILOR_Y);

  return tailor_link_find (method, from, to);
}

static gboolean
link_scales (TailorLinkedForms *self, const TailorFormPair *pair, GError **error)
{
  self->link = self->linking == TAILOR_LINKING_NONE
                   ? TAILOR_LINK_IDENTITY
                   : tailor_linked_forms_find_link (self, pair, self->linking);
  if (!tailor_link_is_sound (self->link))
    {
      g_set_error_literal (error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED,
                           _ ("The parameters of the common items do not fix a common scale. Check "
                              "that they are the same items in both forms."));
      tailor_error_offer (error, "common-list", NULL);
      return FALSE;
    }

  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    {
      const TailorLink link = side == TAILOR_X ? self->link : TAILOR_LINK_IDENTITY;
      const TailorCalibration *calibration = self->separate[side];

      self->banks[side] = tailor_link_convert_bank (link, get_own_bank (self, pair, side));
      if (calibration != NULL)
        set_group (self, side, calibration->grid, &calibration->populations[0], link);
      else
        set_normal_group (self, side, link);
    }

  return TRUE;
}

/* @weights and @start are both NULL, or both those of a resample. */
static TailorLinkedForms *
build (const TailorFormPair *pair,
       TailorLinking linking,
       TailorFitModel model,
       const double *weights,
       const TailorLinkedForms *start,
       TailorContext *context,
       GError **error)
{
  g_autoptr (TailorLinkedForms) self = g_new0 (TailorLinkedForms, 1);
  gboolean done;

  self->linking = linking;
  self->model = model;
  if (linking == TAILOR_LINKING_CONCURRENT)
    done = calibrate_together (self, pair, weights, start, context, error);
  else
    done = calibrate_apart (self, pair, weights, start, context, error)
           && link_scales (self, pair, error);

  return done ? g_steal_pointer (&self) : NULL;
}

TailorLinkedForms *
tailor_linked_forms_new (const TailorFormPair *pair,
                         TailorLinking linking,
                         TailorFitModel model,
                         TailorContext *context,
                         GError **error)
{
  return build (pair, linking, model, NULL, NULL, context, error);
}

TailorLinkedForms *
tailor_linked_forms_resample (const TailorLinkedForms *self,
                              const TailorFormPair *pair,
                              const double *weights,
                              TailorContext *context)
{
  return build (pair, self->linking, self->model, weights, self, context, NULL);
}

void
tailor_linked_forms_free (TailorLinkedForms *self)
{
  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    {
      g_clear_pointer (&self->banks[side], tailor_bank_unref);
      g_clear_pointer (&self->separate[side], tailor_calibration_free);
    }
  g_clear_pointer (&self->concurrent, tailor_calibration_free);

  g_free (self);
}

TailorQuadrature
tailor_linked_forms_get_group (const TailorLinkedForms *self, TailorTestSide side)
{
  return (TailorQuadrature){ TAILOR_QUADRATURE_POINTS, 1, self->abilities[side],
                             self->populations[side].weights };
}

/* Appends @label, marked as X's as often as it takes to be none of @taken, which it joins. */
static void
append_unique (TailorLabels *labels, GHashTable *taken, const char *label)
{
  GString *unique = g_string_new (label);

  while (g_hash_table_contains (taken, unique->str))
    g_string_append (unique, " (X)");
  tailor_labels_append (labels, unique->str, -1);
  g_hash_table_add (taken, g_string_free (unique, FALSE));
}

static TailorItemKey
get_key (const TailorForm *form, gsize item)
{
  return form->answers != NULL
             ? tailor_item_key_of_answers (form->answers, item, form->lowest_rating)
             : tailor_item_key_of_bank (form->bank, item);
}

TailorBank *
tailor_linked_forms_join (const TailorLinkedForms *self, const TailorFormPair *pair)
{
  const gsize n_x = self->banks[TAILOR_X]->n_items;
  TailorBank *joined = tailor_bank_new (self->banks[TAILOR_Y]->n_items + n_x - pair->common->len);
  g_autoptr (GHashTable) taken = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autofree gboolean *is_common = g_new0 (gboolean, n_x);
  g_autofree TailorItemKey *keys = g_new (TailorItemKey, joined->n_items);
  gsize n_joined = 0;

  for (guint c = 0; c < pair->common->len; c++)
    is_common[g_array_index (pair->common, TailorIndexPair, c)[TAILOR_X]] = TRUE;

  joined->labels = tailor_labels_new ();
  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    for (gsize j = 0; j < self->banks[side]->n_items; j++)
      if (side == TAILOR_Y || !is_common[j])
        {
          keys[n_joined] = get_key (&pair->forms[side], j);
          tailor_bank_set_item (joined, n_joined++, &self->banks[side]->items[j]);
          append_unique (joined->labels, taken,
                         tailor_labels_get (tailor_form_get_labels (&pair->forms[side]), j));
        }

  /* The pool has its items in the same order. */
  if (self->concurrent != NULL)
    tailor_bank_set_sample (joined, pair->pool, NULL);
  tailor_keying_store_keys (joined, keys);

  return joined;
}
