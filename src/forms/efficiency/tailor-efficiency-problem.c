#include "forms/efficiency/tailor-efficiency-problem.h"

TailorEfficiencyProblem *
tailor_efficiency_problem_new (void)
{
  TailorEfficiencyProblem *self = g_new0 (TailorEfficiencyProblem, 1);

  self->pair = tailor_form_pair_new ();

  return self;
}

void
tailor_efficiency_problem_free (TailorEfficiencyProblem *self)
{
  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    g_free (self->tests[side].items);
  g_clear_pointer (&self->passages, tailor_passages_free);
  tailor_form_pair_free (self->pair);
  g_free (self);
}

static gboolean
is_data_chosen (const TailorEfficiencyProblem *self, TailorTestSide side)
{
  const TailorAnswers *answers = self->pair->forms[side].answers;
  const TailorSubset *subset = &self->tests[side].subset;

  return answers != NULL && tailor_subset_needs_parameters (subset)
         && subset->n_items < answers->n_items;
}

gboolean
tailor_efficiency_problem_is_data_chosen (const TailorEfficiencyProblem *self)
{
  return is_data_chosen (self, TAILOR_Y) || is_data_chosen (self, TAILOR_X);
}

gboolean
tailor_efficiency_problem_has_points (const TailorEfficiencyProblem *self)
{
  for (const TailorForm *form = self->pair->forms; form < self->pair->forms + TAILOR_SIDES; form++)
    for (gsize j = 0; j < tailor_form_get_n_items (form); j++)
      if (tailor_form_get_full_points (form, j) > 1)
        return TRUE;

  return FALSE;
}

double
tailor_efficiency_problem_get_missing_share (const TailorEfficiencyProblem *self,
                                             TailorTestSide side)
{
  return tailor_form_get_missing_share (&self->pair->forms[side], self->tests[side].items,
                                        self->tests[side].subset.n_items);
}

guint32 *
tailor_efficiency_problem_choose (const TailorEfficiencyProblem *self,
                                  TailorTestSide side,
                                  const double *weights)
{
  const TailorForm *form = &self->pair->forms[side];
  const TailorEfficiencyTest *test = &self->tests[side];
  g_autoptr (TailorBank) rated = NULL;

  if (test->items != NULL && !is_data_chosen (self, side))
    return g_memdup2 (test->items, test->subset.n_items * sizeof (guint32));
  if (form->answers == NULL && form->bank == NULL)
    return NULL;

  if (form->answers != NULL && tailor_subset_needs_parameters (&test->subset))
    rated = tailor_subset_rate_items (form->answers, weights + form->first_person);

  return tailor_subset_choose (&test->subset, tailor_form_get_n_items (form),
                               rated != NULL ? rated : form->bank, &self->seed);
}

gint8 *
tailor_efficiency_problem_new_kinds (const TailorEfficiencyProblem *self, guint32 *const *items)
{
  gint8 *kinds = g_new0 (gint8, self->pair->pool->n_items);

  if (items == NULL && tailor_efficiency_problem_is_data_chosen (self))
    {
      if (self->pair->kinds != NULL)
        memcpy (kinds, self->pair->kinds, self->pair->pool->n_items);
      return kinds;
    }

  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    {
      const TailorForm *form = &self->pair->forms[side];
      const guint32 *own = items != NULL ? items[side] : self->tests[side].items;

      for (gsize j = 0; form->answers != NULL && j < self->tests[side].subset.n_items; j++)
        kinds[form->columns[own[j]]] += side == TAILOR_Y ? 1 : -1;
    }

  return kinds;
}

TailorCalibrationOptions
tailor_efficiency_problem_get_options (const TailorEfficiencyProblem *self, const gint8 *kinds)
{
  TailorCalibrationOptions options = tailor_form_pair_get_options (self->pair, self->model);

  options.kinds = kinds;
  options.slips = self->model == TAILOR_FIT_AUTO;
  options.equivalent_booklets = self->equivalent_booklets;

  return options;
}

static double
find_overlap (const TailorEfficiencyProblem *self)
{
  const TailorForm *forms = self->pair->forms;
  const TailorEfficiencyTest *y = &self->tests[TAILOR_Y];
  const TailorEfficiencyTest *x = &self->tests[TAILOR_X];
  g_autofree gboolean *in_y = g_new0 (gboolean, self->pair->pool->n_items);
  double n_both = 0;

  for (gsize j = 0; j < y->subset.n_items; j++)
    in_y[forms[TAILOR_Y].columns[y->items[j]]] = TRUE;
  for (gsize j = 0; j < x->subset.n_items; j++)
    n_both += in_y[forms[TAILOR_X].columns[x->items[j]]];

  return n_both / sqrt ((double) y->subset.n_items * x->subset.n_items);
}

void
tailor_efficiency_problem_choose_items (TailorEfficiencyProblem *self)
{
  const TailorForm *forms = self->pair->forms;
  g_autofree double *weights = tailor_form_pair_new_weights (self->pair, 1);

  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    if (self->tests[side].items == NULL)
      self->tests[side].items = tailor_efficiency_problem_choose (self, side, weights);
  if (forms[TAILOR_Y].answers != NULL && forms[TAILOR_X].answers != NULL)
    self->overlap = find_overlap (self);
}
