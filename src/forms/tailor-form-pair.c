#include "forms/tailor-form-pair.h"

#include "forms/tailor-imputation.h"
#include "irt/tailor-deal.h"

/* With fewer right or wrong answers than this, two items may be answered alike by chance. */
#define MIN_EVIDENCE 10
/* A bag has this many answers to each item, and at most this share of the persons. */
#define BAG_ANSWERS 3000.0
#define LARGEST_BAG 0.5

TailorFormPair *
tailor_form_pair_new (void)
{
  TailorFormPair *self = g_new0 (TailorFormPair, 1);

  self->common = g_array_new (FALSE, FALSE, sizeof (TailorIndexPair));

  return self;
}

static void
clear_pool (TailorFormPair *self)
{
  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    g_clear_pointer (&self->forms[side].columns, g_free);
  g_clear_pointer (&self->pool, tailor_answers_unref);
  g_clear_pointer (&self->memberships, g_free);
  g_clear_pointer (&self->kinds, g_free);
  self->n_persons = 0;
}

void
tailor_form_pair_free (TailorFormPair *self)
{
  clear_pool (self);
  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    {
      TailorForm *form = &self->forms[side];

      g_clear_pointer (&form->answers, tailor_answers_unref);
      g_clear_pointer (&form->filled, tailor_answers_unref);
      g_clear_pointer (&form->bank, tailor_bank_unref);
      tailor_scores_free (form->table);
      g_free (form->name);
    }
  g_array_unref (self->common);

  g_free (self);
}

TailorLabels *
tailor_form_get_labels (const TailorForm *self)
{
  if (self->answers != NULL)
    return self->answers->item_labels;

  return self->bank != NULL ? self->bank->labels : NULL;
}

gsize
tailor_form_get_n_items (const TailorForm *self)
{
  if (self->answers != NULL)
    return self->answers->n_items;
  if (self->table != NULL)
    return self->table->n_items;

  return self->bank != NULL ? self->bank->n_items : 0;
}

guint
tailor_form_get_full_points (const TailorForm *self, gsize item)
{
  if (self->answers != NULL)
    return tailor_answers_get_full_points (self->answers, item);

  return self->bank != NULL ? tailor_item_get_n_categories (&self->bank->items[item]) - 1 : 1;
}

double
tailor_form_get_n_persons (const TailorForm *self)
{
  if (self->answers != NULL)
    return self->answers->n_persons;

  return self->table != NULL ? tailor_scores_get_moments (self->table).n_persons : INFINITY;
}

double
tailor_form_get_missing_share (const TailorForm *self, const guint32 *items, gsize n_items)
{
  const TailorAnswers *answers = self->answers;
  g_autofree guint64 *mask = NULL;
  gsize n_given = 0;

  if (answers == NULL || answers->n_persons == 0)
    return 0;
  if (items == NULL)
    return 1 - (double) tailor_answers_count (answers) / answers->n_persons / answers->n_items;

  mask = g_new0 (guint64, answers->stride);
  for (gsize j = 0; j < n_items; j++)
    tailor_bits_set (mask, items[j]);
  for (gsize i = 0; i < answers->n_persons; i++)
    n_given +=
        tailor_bits_count_both (tailor_answers_right_row (answers, i), mask, answers->stride)
        + tailor_bits_count_both (tailor_answers_wrong_row (answers, i), mask, answers->stride);

  return 1 - (double) n_given / answers->n_persons / n_items;
}

/* Whether row @i of @y and row @j of @x, both transposed so that rows are items, are identical. */
static gboolean
are_twins (const TailorAnswers *y, gsize i, const TailorAnswers *x, gsize j)
{
  const gsize size = y->stride * sizeof (guint64);

  return memcmp (tailor_answers_right_row (y, i), tailor_answers_right_row (x, j), size) == 0
         && memcmp (tailor_answers_wrong_row (y, i), tailor_answers_wrong_row (x, j), size) == 0
         && MIN (tailor_answers_count_right (y, i), tailor_answers_count_wrong (y, i))
                >= MIN_EVIDENCE;
}

gsize
tailor_form_pair_match_columns (TailorFormPair *self)
{
  g_autoptr (TailorAnswers) y = tailor_answers_transpose (self->forms[TAILOR_Y].answers);
  g_autoptr (TailorAnswers) x = tailor_answers_transpose (self->forms[TAILOR_X].answers);
  g_autofree gboolean *y_taken = g_new0 (gboolean, y->n_persons);
  g_autofree gboolean *x_taken = g_new0 (gboolean, x->n_persons);
  const gsize before = self->common->len;

  for (gsize c = 0; c < before; c++)
    {
      y_taken[g_array_index (self->common, TailorIndexPair, c)[TAILOR_Y]] = TRUE;
      x_taken[g_array_index (self->common, TailorIndexPair, c)[TAILOR_X]] = TRUE;
    }

  for (guint32 i = 0; i < y->n_persons; i++)
    for (guint32 j = 0; !y_taken[i] && j < x->n_persons; j++)
      if (!x_taken[j] && are_twins (y, i, x, j))
        {
          y_taken[i] = x_taken[j] = TRUE;
          g_array_append_vals (self->common, (TailorIndexPair){ i, j }, 1);
        }

  return self->common->len - before;
}

/* Gives each form its rows and columns in the pool, and returns the number of columns. */
static gsize
lay_out (TailorFormPair *self)
{
  const TailorForm *y = &self->forms[TAILOR_Y];
  gsize n_columns = 0;

  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    {
      TailorForm *form = &self->forms[side];
      const gboolean second = form != y && y->answers != NULL;

      if (form->answers == NULL)
        continue;

      form->first_person = self->groups == TAILOR_GROUPS_SAME ? 0 : self->n_persons;
      self->n_persons = form->first_person + form->answers->n_persons;
      form->columns = g_new (guint32, form->answers->n_items);
      memset (form->columns, 0xff, form->answers->n_items * sizeof (guint32));
      for (gsize c = 0; second && c < self->common->len; c++)
        {
          const guint32 *pair = g_array_index (self->common, TailorIndexPair, c);

          form->columns[pair[TAILOR_X]] = pair[TAILOR_Y];
        }
      for (gsize j = 0; j < form->answers->n_items; j++)
        if (form->columns[j] == G_MAXUINT32)
          form->columns[j] = n_columns++;
    }

  return n_columns;
}

/* The number of @form's items from @first on that stay neighbours in the pool, within one word on
 * either side. */
static gsize
measure_run (const TailorForm *form, gsize first)
{
  const gsize column = form->columns[first];
  const gsize most = MIN (form->answers->n_items - first, 64 - MAX (first % 64, column % 64));
  gsize n = 1;

  while (n < most && form->columns[first + n] == column + n)
    n++;

  return n;
}

/* Here and below, where a person answered a common item twice, the answer that is there stands. */
static void
copy_bits_into_pool (TailorAnswers *pool, const TailorForm *form)
{
  const TailorAnswers *answers = form->answers;

  for (gsize j = 0, n; j < answers->n_items; j += n)
    {
      const gsize column = form->columns[j], from = j % 64, to = column % 64;

      n = measure_run (form, j);
      for (gsize i = 0; i < answers->n_persons; i++)
        {
          guint64 *right = tailor_answers_right_row (pool, form->first_person + i) + column / 64;
          guint64 *wrong = tailor_answers_wrong_row (pool, form->first_person + i) + column / 64;
          const guint64 open = ((G_MAXUINT64 >> (64 - n)) << to) & ~(*right | *wrong);

          *right |= ((tailor_answers_right_row (answers, i)[j / 64] >> from) << to) & open;
          *wrong |= ((tailor_answers_wrong_row (answers, i)[j / 64] >> from) << to) & open;
        }
    }
}

static void
copy_points_into_pool (TailorAnswers *pool, const TailorForm *form)
{
  for (gsize i = 0; i < form->answers->n_persons; i++)
    for (TailorWalk at = tailor_answers_walk (form->answers, i); tailor_walk_next (&at);)
      if (tailor_answers_get (pool, form->first_person + i, form->columns[at.item])
          == TAILOR_MISSING)
        tailor_answers_set_points (pool, form->first_person + i, form->columns[at.item],
                                   tailor_walk_get_points (&at));
}

/* Nobody in one group may have reached a common item's full points, so the higher ones count. */
static void
give_pool_points (TailorFormPair *self)
{
  g_autofree guint8 *full_points = g_malloc0 (self->pool->n_items);

  for (const TailorForm *form = self->forms; form < self->forms + TAILOR_SIDES; form++)
    for (gsize j = 0; j < form->answers->n_items; j++)
      full_points[form->columns[j]] =
          MAX (full_points[form->columns[j]], tailor_answers_get_full_points (form->answers, j));
  tailor_answers_set_full_points (self->pool, full_points);
}

gboolean
tailor_form_pair_pool (TailorFormPair *self, GError **error)
{
  const TailorAnswers *y = self->forms[TAILOR_Y].answers;
  const TailorAnswers *x = self->forms[TAILOR_X].answers;
  gsize n_columns;

  clear_pool (self);
  n_columns = lay_out (self);

  if (y != NULL && x != NULL && (n_columns > y->n_items || self->n_persons > y->n_persons))
    {
      if (!tailor_answers_check_size (self->n_persons, n_columns, error))
        return FALSE;
      self->pool = tailor_answers_new (self->n_persons, n_columns);
      if (y->points != NULL || x->points != NULL)
        give_pool_points (self);
      for (const TailorForm *form = self->forms; form < self->forms + TAILOR_SIDES; form++)
        if (self->pool->points != NULL)
          copy_points_into_pool (self->pool, form);
        else
          copy_bits_into_pool (self->pool, form);
      self->kinds = g_new0 (gint8, n_columns);
      for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
        for (gsize j = 0; j < self->forms[side].answers->n_items; j++)
          self->kinds[self->forms[side].columns[j]] += side == TAILOR_Y ? 1 : -1;
    }
  else if (y != NULL || x != NULL)
    self->pool = tailor_answers_ref (y != NULL ? y : x);

  if (y != NULL && x != NULL && self->groups == TAILOR_GROUPS_DIFFERENT)
    {
      self->memberships = g_new0 (guint8, self->n_persons);
      memset (self->memberships, 1, y->n_persons);
    }

  return TRUE;
}

gboolean
tailor_form_pair_fill (TailorFormPair *self,
                       const TailorSeed *seed,
                       TailorContext *context,
                       GError **error)
{
  const TailorForm *y = &self->forms[TAILOR_Y];

  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    {
      TailorForm *form = &self->forms[side];

      if (form->answers == NULL)
        continue;

      if (form != y && form->answers == y->answers)
        form->filled = tailor_answers_ref (y->filled);
      else
        form->filled = tailor_impute (form->answers, seed, side, context, error);
      if (form->filled == NULL)
        return FALSE;
    }

  return TRUE;
}

TailorCalibrationOptions
tailor_form_pair_get_options (const TailorFormPair *self, TailorFitModel model)
{
  return (TailorCalibrationOptions){ .model = model,
                                     .kinds = self->kinds,
                                     .groups = self->memberships,
                                     .n_groups = self->memberships != NULL ? TAILOR_SIDES : 0 };
}

double
tailor_form_pair_get_bag_share (const TailorFormPair *self)
{
  double share = 0;

  for (const TailorForm *form = self->forms; form < self->forms + TAILOR_SIDES; form++)
    if (form->answers != NULL)
      share = fmax (share, BAG_ANSWERS * form->answers->n_items
                               / MAX (tailor_answers_count (form->answers), 1));

  return share > 0 && share < LARGEST_BAG ? share : 1;
}

/* Gives each group's bag its whole weight: in equal parts, or by draws if there is a @random. */
static double *
weigh_bag (const TailorFormPair *self, double share, TailorRandom *random)
{
  const gsize ends[] = { 0, self->forms[TAILOR_X].first_person, self->n_persons };
  double *weights = g_new0 (double, self->n_persons + 1);

  for (int group = 0; group < TAILOR_SIDES; group++)
    {
      const gsize size = ends[group + 1] - ends[group];
      g_autofree guint32 *members = g_new (guint32, size + 1);
      gsize n = 0;

      for (gsize i = 0; i < size; i++)
        if (tailor_is_in_even_sample (i, share))
          members[n++] = ends[group] + i;
      for (gsize k = 0; k < n && random == NULL; k++)
        weights[members[k]] = (double) size / n;
      for (gsize i = 0; i < size && random != NULL; i++)
        weights[members[tailor_random_below (random, n)]]++;
    }

  return weights;
}

double *
tailor_form_pair_new_weights (const TailorFormPair *self, double share)
{
  return weigh_bag (self, share, NULL);
}

double *
tailor_form_pair_draw_weights (const TailorFormPair *self, double share, TailorRandom *random)
{
  return weigh_bag (self, share, random);
}
