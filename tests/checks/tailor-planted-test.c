#include "checks/tailor-planted-test.h"

#include "tailor-testing.h"

#define MAX_ABILITIES 8
#define MAX_POINTS 8

static TailorBank *
draw_bank (const TailorPlantedTest *self, TailorRandom *random)
{
  TailorBank *bank = tailor_bank_new (self->n_items);

  bank->labels = tailor_labels_new ();
  for (gsize j = 0; j < self->n_items; j++)
    {
      /* An item that is to show a fault is a middling one. */
      const gboolean is_planted = j < MAX (self->n_biased, self->fault != TAILOR_PLANTED_SOUND);
      const double spread = is_planted ? 0.4 : 1;
      const double a = (self->slope > 0 ? self->slope : 1.3)
                       * exp (0.25 * spread * tailor_random_normal (random));
      const double b = spread * tailor_random_normal (random);
      g_autofree char *name = self->names_passages
                                  ? g_strdup_printf ("T%zuQ%zu", j / self->passage_length, j + 1)
                                  : g_strdup_printf ("I%zu", j + 1);
      TailorItem item = { a, b, self->guessing, 1 };
      double thresholds[MAX_POINTS];

      for (guint k = 0; k < self->full_points; k++)
        thresholds[k] = b + 0.8 * (k - (self->full_points - 1) / 2.0);
      if (self->full_points > 1)
        item = tailor_item_with_thresholds (TAILOR_ITEM_GRADED, a, thresholds, self->full_points);
      tailor_bank_set_item (bank, j, &item);
      tailor_labels_append (bank->labels, name, -1);
    }

  return bank;
}

/* The skewed one is a gamma of shape 4. */
static double
draw_ability (const TailorPlantedTest *self, TailorRandom *random)
{
  double sum = 0;

  if (!self->skewed)
    return tailor_random_normal (random);

  for (int k = 0; k < 4; k++)
    sum -= log (tailor_random_uniform (random));

  return (sum - 4) / 2;
}

static void
draw_points (const TailorPlantedTest *self,
             const TailorBank *bank,
             gsize person,
             double general,
             TailorRandom *random,
             guint8 *points)
{
  const gboolean is_focal = self->n_groups > 0 && person % self->n_groups == 1;
  const guint n_abilities = MAX (self->n_abilities, 1);
  const double shared = n_abilities > 1 ? self->correlation : 1;
  double abilities[MAX_ABILITIES], passage = 0;

  for (guint k = 0; k < n_abilities; k++)
    abilities[k] = sqrt (shared) * general + sqrt (1 - shared) * tailor_random_normal (random)
                   - (is_focal ? self->impact : 0);

  for (gsize j = 0; j < self->n_items; j++)
    {
      const TailorItem *item = &bank->items[j];
      double theta;

      if (self->passage_length > 0 && j % self->passage_length == 0)
        passage = self->passage_sd * tailor_random_normal (random);
      theta = abilities[j % n_abilities] + passage;
      if (person < self->n_erratic)
        theta = 2 * item->b;
      if (is_focal && j < self->n_biased)
        theta -= self->bias / item->a + self->flattening * (theta - item->b);
      if (j == 0 && self->fault == TAILOR_PLANTED_RANDOM)
        theta = tailor_random_normal (random);
      if (j == 0 && self->fault == TAILOR_PLANTED_DIP)
        theta -= 3.5 * exp (-pow ((theta - 0.5) / 0.6, 2));
      points[j] = tailor_item_draw (item, &theta, random);
    }

  if (self->fault == TAILOR_PLANTED_REVERSED)
    points[0] = MAX (self->full_points, 1) - points[0];
  if (self->fault == TAILOR_PLANTED_COPY && tailor_random_uniform (random) < 0.4)
    points[0] = points[self->n_items / 2];
}

static gboolean
is_given (const TailorPlantedTest *self,
          gsize person,
          gsize item,
          double ability,
          const guint8 *points,
          TailorRandom *random)
{
  const gsize third = self->n_items / 3;
  gsize first_stage = 0;

  switch (self->design)
    {
    case TAILOR_PLANTED_OMISSIONS:
      return tailor_random_uniform (random) > (ability < 0 ? 0.11 : 0.055);
    case TAILOR_PLANTED_BOOKLETS:
      return (5 * item / self->n_items + person) % 5 < 2;
    case TAILOR_PLANTED_TWO_STAGE:
      for (gsize j = 0; j < third; j++)
        first_stage += points[j];
      return item < third
             || (item < 2 * third) == (2 * first_stage > third * MAX (self->full_points, 1));
    case TAILOR_PLANTED_SCATTERED:
      return tailor_random_uniform (random) < 0.4;
    default:
      return TRUE;
    }
}

static void
add_groups (TailorAnswers *answers, guint n_groups)
{
  g_autoptr (TailorLabels) groups = tailor_labels_new ();

  for (gsize i = 0; i < answers->n_persons; i++)
    tailor_labels_append (groups, &"abcdefgh"[i % n_groups], 1);
  answers->person_variables = tailor_attributes_new (answers->n_persons);
  tailor_attributes_add (answers->person_variables, "group", groups);
}

TailorAnswers *
tailor_planted_test_draw (const TailorPlantedTest *self, guint64 seed, TailorBank **bank)
{
  TailorAnswers *answers = tailor_answers_new (self->n_persons, self->n_items);
  g_autofree guint8 *points = g_new (guint8, self->n_items);
  g_autoptr (TailorBank) items = NULL;
  TailorRandom random;

  tailor_random_init (&random, &(TailorSeed){ seed }, TAILOR_PURPOSE_TEST, 0);
  items = draw_bank (self, &random);
  if (self->full_points > 1)
    tailor_answers_set_full_points (answers, memset (points, self->full_points, self->n_items));

  for (gsize i = 0; i < self->n_persons; i++)
    {
      const double ability = draw_ability (self, &random);

      draw_points (self, items, i, ability, &random, points);
      for (gsize j = 0; j < self->n_items; j++)
        if (is_given (self, i, j, ability, points, &random))
          tailor_answers_set_points (answers, i, j, points[j]);
    }

  answers->item_labels = tailor_labels_ref (items->labels);
  tailor_answers_ensure_labels (answers);
  if (self->n_groups > 0)
    add_groups (answers, self->n_groups);
  if (bank != NULL)
    *bank = g_steal_pointer (&items);

  return answers;
}

TailorResult *
tailor_planted_test_run (const TailorPlantedTest *self, guint64 seed, const char *name)
{
  g_autoptr (TailorAnswers) answers = tailor_planted_test_draw (self, seed, NULL);

  return tailor_test_run_job (name, answers, "");
}

double
tailor_planted_get_number (const TailorResult *result,
                           const char *table,
                           gsize row,
                           const char *key)
{
  const TailorTable *found = tailor_result_find_table (result, table);

  return tailor_table_get_number (found, row, tailor_table_find_column (found, key));
}

const char *
tailor_planted_get_text (const TailorResult *result, const char *table, gsize row, const char *key)
{
  const TailorTable *found = tailor_result_find_table (result, table);

  return tailor_table_get_text (found, row, tailor_table_find_column (found, key));
}

gboolean
tailor_planted_has_finding (const TailorResult *result, const char *kind)
{
  for (gsize row = 0; row < tailor_table_get_n_rows (tailor_result_find_table (result, "findings"));
       row++)
    if (g_str_equal (tailor_planted_get_text (result, "findings", row, "kind"), kind))
      return TRUE;

  return FALSE;
}

GStrv
tailor_planted_read_shared_lines (const char *relative_path)
{
  g_autofree char *path = tailor_test_shared_path (relative_path);
  g_autofree char *text = NULL;

  if (path == NULL)
    return NULL;
  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));

  return g_strsplit (g_strchomp (text), "\n", -1);
}
