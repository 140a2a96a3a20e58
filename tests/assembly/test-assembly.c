/* The search, its kernel and its linear programme, against enumeration of every form. */

#include "assembly/tailor-assembly.h"
#include "assembly/tailor-draft.h"
#include "core/tailor-bits.h"
#include "tailor-testing.h"

#define N_SMALL 12

static const double abilities[] = { -1, 0, 1 };

static TailorBank *
draw_bank (gsize n_items, GRand *random)
{
  TailorBank *bank = tailor_bank_new (n_items);

  for (gsize j = 0; j < n_items; j++)
    {
      bank->items[j].a = g_rand_double_range (random, 0.5, 2.5);
      bank->items[j].b = g_rand_double_range (random, -2, 2);
      bank->items[j].c = g_rand_double_range (random, 0, 0.2);
    }

  return bank;
}

static TailorAim *
make_aim (TailorAimKind kind, const TailorBank *bank)
{
  g_autoptr (TailorScoreStructure) structure = tailor_score_structure_imply (bank, NAN);

  switch (kind)
    {
    case TAILOR_AIM_LINEAR:
      return tailor_aim_new_information (bank, abilities, 3);
    case TAILOR_AIM_NUMBER_RIGHT:
      return tailor_aim_new_efficiency (bank, abilities, (const double[]){ 1, 1.5, 1 }, 3);
    case TAILOR_AIM_CORRELATION:
      return tailor_aim_new_correlation (structure);
    case TAILOR_AIM_PRECISION:
    default:
      return tailor_aim_new_precision (bank, 0, 1, NULL);
    }
}

/* Counts, a time, enemies, and perhaps a length, passages, and a pinned and a barred item. The time
 * is in a very small, a usual or a very large unit. */
static TailorRules *
draw_rules (GRand *random)
{
  TailorRules *rules = tailor_rules_new (N_SMALL);
  const double unit = pow (1e11, g_rand_int_range (random, -1, 2));
  TailorRule *time = tailor_rules_add (rules, TAILOR_RULE_SUM, "time", -INFINITY, 16 * unit);

  for (gsize j = 0; j < N_SMALL; j++)
    tailor_rule_add_term (time, j, unit * g_rand_double_range (random, 1, 5));
  for (gsize topic = 0; topic < 3; topic++)
    {
      const int least = g_rand_int_range (random, 0, 3);
      TailorRule *count = tailor_rules_add (rules, TAILOR_RULE_COUNT, "topic", least, least + 1);
      TailorRule *enemies = tailor_rules_add (rules, TAILOR_RULE_ENEMIES, "two", -INFINITY, 1);

      for (gsize j = topic; j < N_SMALL; j += 3)
        tailor_rule_add_term (count, j, 1);
      tailor_rule_add_term (enemies, g_rand_int_range (random, 0, 6), 1);
      tailor_rule_add_term (enemies, g_rand_int_range (random, 6, N_SMALL), 1);
    }
  if (g_rand_boolean (random))
    tailor_rules_add_length (rules, 5, 5);
  if (g_rand_boolean (random))
    {
      tailor_rules_fix_item (rules, g_rand_int_range (random, 0, N_SMALL), "pinned", TRUE);
      tailor_rules_fix_item (rules, g_rand_int_range (random, 0, N_SMALL), "barred", FALSE);
    }
  if (g_rand_boolean (random))
    {
      memcpy (rules->unit_of_item, (const guint32[]){ 0, 0, 0, 1, 1, 2, 2, 3, 4, 5, 6, 7 },
              N_SMALL * sizeof (guint32));
      rules->n_units = 8;
    }

  return rules;
}

/* The level of the form with these bits, or -INFINITY if it breaks a rule. */
static double
judge (const TailorAssemblyTask *task, guint64 form)
{
  const TailorAim *aim = task->aim;
  double sums[TAILOR_MAX_FEATURES], levels[TAILOR_MAX_LEVELS];
  gboolean given[64];

  memcpy (sums, aim->origin, sizeof sums);
  for (gsize j = 0; j < aim->n_items; j++)
    {
      given[j] = form >> j & 1;
      if (j > 0 && task->rules->unit_of_item[j] == task->rules->unit_of_item[j - 1]
          && given[j] != given[j - 1])
        return -INFINITY;
      for (gsize k = 0; given[j] && k < aim->n_features; k++)
        sums[k] += aim->features[j * aim->n_features + k];
    }
  for (gsize r = 0; r < task->rules->list->len; r++)
    {
      const TailorRule *rule = tailor_rules_get (task->rules, r);
      const double total = tailor_rule_total (rule, given);

      if (total < rule->least || total > rule->most)
        return -INFINITY;
    }

  return form != 0 ? tailor_aim_measure (aim, sums, levels) : -INFINITY;
}

static guint64
get_bits (const GArray *form)
{
  guint64 bits = 0;

  for (gsize k = 0; k < form->len; k++)
    tailor_bits_set (&bits, g_array_index (form, guint32, k));

  return bits;
}

static void
test_best_form (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  guint n_impossible = 0;

  for (guint trial = 0; trial < 40; trial++)
    {
      g_autoptr (TailorBank) bank = draw_bank (N_SMALL, random);
      g_autoptr (TailorAim) aim = make_aim (trial % 4, bank);
      g_autoptr (TailorRules) rules = draw_rules (random);
      g_autoptr (GError) error = NULL;
      const TailorAssemblyTask task = { rules, aim, 1, .effort = 0.5 };
      g_autoptr (TailorAssembly) assembly = tailor_assemble (&task, NULL, &error);
      double best = -INFINITY;

      for (guint64 form = 0; form < 1 << N_SMALL; form++)
        best = fmax (best, judge (&task, form));
      if (isinf (best))
        {
          g_assert_error (error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED);
          g_assert_true (g_str_has_prefix (error->message, "No form can meet"));
          n_impossible++;
          continue;
        }

      g_assert_no_error (error);
      g_assert_cmpfloat_with_epsilon (judge (&task, get_bits (assembly->forms[0])), best, 1e-9);
      g_assert_cmpfloat_with_epsilon (assembly->level, best, 1e-9);
      g_assert_cmpint (isnan (assembly->bound), ==, aim->ceilings == NULL);
    }
  g_assert_cmpuint (n_impossible, >, 2);
  g_assert_cmpuint (n_impossible, <, 25);
}

static void
test_shortest (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (2);

  for (guint trial = 0; trial < 8; trial++)
    {
      g_autoptr (TailorBank) bank = draw_bank (N_SMALL, random);
      g_autoptr (TailorAim) aim = make_aim (TAILOR_AIM_NUMBER_RIGHT, bank);
      g_autoptr (TailorRules) rules = tailor_rules_new (N_SMALL);
      const TailorAssemblyTask task = { rules, aim, 1, .effort = 0.1 };
      g_autoptr (TailorAssembly) assembly = tailor_assemble_shortest (&task, NULL, NULL);
      guint fewest = G_MAXUINT;

      for (guint64 form = 0; form < 1 << N_SMALL; form++)
        if (judge (&task, form) >= 1)
          fewest = MIN (fewest, tailor_bits_count_word (form));
      if (fewest == G_MAXUINT)
        g_assert_cmpfloat (assembly->level, <, 1);
      else
        {
          g_assert_cmpuint (assembly->forms[0]->len, ==, fewest);
          g_assert_cmpfloat (assembly->shortest_bound, <=, fewest);
        }
    }
}

/* Five forms of 16 from 50 items must share some. The same seed gives them on any threads. */
static void
test_parallel_forms (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (3);
  g_autoptr (TailorBank) bank = draw_bank (50, random);
  g_autoptr (TailorAim) aim = make_aim (TAILOR_AIM_LINEAR, bank);
  g_autoptr (TailorRules) rules = tailor_rules_new (50);
  g_autoptr (TailorContext) context = tailor_context_new (3, NULL);
  TailorAssemblyTask task = { rules, aim, 5, .overlap = 4, .effort = 0.3 };
  g_autoptr (TailorAssembly) assembly = NULL;
  g_autoptr (TailorAssembly) threaded = NULL;
  g_autoptr (GError) error = NULL;

  tailor_rules_add_length (rules, 16, 16);
  tailor_rules_fix_item (rules, 0, "first", TRUE);
  assembly = tailor_assemble (&task, NULL, NULL);
  threaded = tailor_assemble (&task, context, NULL);
  for (gsize f = 0; f < 5; f++)
    {
      const guint64 form = get_bits (assembly->forms[f]);

      g_assert_cmphex (form, ==, get_bits (threaded->forms[f]));
      g_assert_cmpfloat (judge (&task, form), >, assembly->level - 1e-9);
      for (gsize g = 0; g < f; g++)
        g_assert_cmpuint (tailor_bits_count_word (form & get_bits (assembly->forms[g])), <=, 4 + 1);
    }
  g_assert_cmpfloat (assembly->level, >, 0.9 * assembly->bound);

  task.overlap = 2;
  g_assert_null (tailor_assemble (&task, NULL, &error));
  g_assert_nonnull (strstr (error->message, "5 forms with an overlap of at most 2"));
}

/* No scan may overstate a loss, on any instruction set, or the choice would depend on it. */
static void
test_kernel (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (4);
  g_autoptr (TailorBank) bank = draw_bank (150, random);
  g_autoptr (TailorRules) rules = tailor_rules_new (150);

  for (TailorAimKind kind = 0; kind <= TAILOR_AIM_PRECISION; kind++)
    for (TailorIsa isa = 0; isa <= tailor_isa_get (); isa++)
      {
        g_autoptr (TailorAim) aim = make_aim (kind, bank);
        const TailorAssemblyTask task = { rules, aim, 2 };
        g_autoptr (TailorSearchSpace) space = tailor_search_space_new (&task, NULL);
        g_autoptr (TailorDraft) draft = tailor_draft_new (space);

        draft->kernel = TAILOR_KERNEL_SELECT (tailor_scan, isa);
        for (guint32 c = 0; c < 70; c++)
          tailor_draft_move (draft, &(TailorMove){ &draft->forms[c % 2], NULL, 150, c });
        draft->target = 1.5 * MAX (draft->forms[0].lowest, draft->forms[1].lowest);

        for (guint exchanges = 0; exchanges < 2; exchanges++)
          {
            TailorMove move = { draft->forms, exchanges ? &draft->forms[1] : NULL, 0 };
            const gsize n = tailor_draft_scan (draft, &move, INFINITY);

            g_assert_cmpuint (tailor_bits_count (draft->passed, tailor_bits_words (n)), ==,
                              exchanges ? 35 : 80);
            for (gsize place = 0; place < n; place++)
              {
                move.in = exchanges ? move.partner->members[place] : place;
                g_assert_cmpfloat (draft->losses[place], <=, tailor_draft_find_loss (draft, &move));
                g_assert_cmpfloat (draft->losses[place], >=,
                                   0.99 * tailor_draft_find_loss (draft, &move));
              }
          }
      }
}

/* Two content areas of 30 items, whose abilities are independent. */
static void
test_structure (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (5);
  g_autoptr (TailorAnswers) answers = tailor_answers_new (1500, 60);
  g_autoptr (TailorScoreStructure) structure = NULL;
  g_autoptr (TailorAim) aim = NULL;
  guint32 items[20];
  guint n_first = 0;

  for (gsize i = 0; i < answers->n_persons; i++)
    {
      const double first = g_rand_double_range (random, 0.05, 0.95);
      const double second = g_rand_double_range (random, 0.15, 0.85);

      for (gsize j = 0; j < 60; j++)
        tailor_answers_set_points (answers, i, j,
                                   g_rand_double (random) < (j < 30 ? first : second));
    }
  structure = tailor_score_structure_fit (answers, NAN, NULL);
  g_assert_cmpuint (structure->n_factors, >=, 2);
  g_assert_cmpuint (structure->n_factors, <=, 3);
  g_assert_cmpfloat_with_epsilon (structure->uniquenesses[0], 0.25 - 0.9 * 0.9 / 12, 0.015);

  /* The steepest items are all in the first area, but the whole score needs both. */
  aim = tailor_aim_new_correlation (structure);
  tailor_assemble_nested (aim, 20, items, NULL);
  for (gsize k = 0; k < 20; k++)
    n_first += items[k] < 30;
  g_assert_cmpuint (n_first, >=, 9);
  g_assert_cmpuint (n_first, <=, 13);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_init ();
  g_test_add_func ("/Tailor/Assembly/best-form", test_best_form);
  g_test_add_func ("/Tailor/Assembly/shortest", test_shortest);
  g_test_add_func ("/Tailor/Assembly/parallel-forms", test_parallel_forms);
  g_test_add_func ("/Tailor/Assembly/kernel", test_kernel);
  g_test_add_func ("/Tailor/Assembly/structure", test_structure);

  return g_test_run ();
}
