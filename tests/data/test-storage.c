/* Dense and compact answers must be the same to whoever uses them. */

#include "data/tailor-answers-builder.h"
#include "data/tailor-answers-by-item.h"
#include "data/tailor-steps.h"
#include "tailor-testing.h"

#define N_SEEDS 24

/* The same random cells, set one by one in dense answers and listed in any order for compact ones.
 * Odd seeds have partial credit. */
typedef struct
{
  TailorAnswers *dense;
  TailorAnswers *compact;
} Twins;

static void
twins_clear (Twins *self)
{
  tailor_answers_unref (self->dense);
  tailor_answers_unref (self->compact);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Twins, twins_clear)

static Twins
make_twins (guint32 seed)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  const gint32 n_persons = g_rand_int_range (random, 1, 70);
  const gint32 n_items = g_rand_int_range (random, 1, 400);
  const gint32 n_cells = g_rand_int_range (random, 0, n_persons * (seed % 3 == 0 ? 150 : 4));
  g_autofree guint8 *full_points = seed % 2 == 1 ? g_new (guint8, n_items) : NULL;
  TailorAnswers *dense = tailor_answers_new (n_persons, n_items);
  TailorAnswersBuilder *builder;

  for (gint32 j = 0; full_points != NULL && j < n_items; j++)
    full_points[j] = g_rand_int_range (random, 1, 5);
  if (full_points != NULL)
    tailor_answers_set_full_points (dense, full_points);
  builder = tailor_answers_builder_new (n_persons, n_items, full_points, 0);
  for (gint32 k = 0; k < n_cells; k++)
    {
      const gsize person = g_rand_int_range (random, 0, n_persons);
      const gsize item = g_rand_int_range (random, 0, n_items);
      const guint points = g_rand_int (random) % (tailor_answers_get_full_points (dense, item) + 1);

      tailor_answers_set_points (dense, person, item, points);
      tailor_answers_builder_add (builder, person, item, points);
    }

  return (Twins){ dense, tailor_answers_builder_end (builder, TAILOR_STORAGE_COMPACT) };
}

/* Holds the cells, counts and walks of @other to the cells of @dense. */
static void
assert_same (const TailorAnswers *dense, const TailorAnswers *other)
{
  g_assert_cmpuint (other->n_persons, ==, dense->n_persons);
  g_assert_cmpuint (other->n_items, ==, dense->n_items);
  g_assert_cmpuint (tailor_answers_count (other), ==, tailor_answers_count (dense));
  for (gsize i = 0; i < dense->n_persons; i++)
    {
      TailorWalk at = tailor_answers_walk (other, i);

      for (gsize j = 0; j < dense->n_items; j++)
        {
          const TailorAnswer answer = tailor_answers_get (dense, i, j);
          const guint points = tailor_answers_get_points (dense, i, j);

          g_assert_cmpint (tailor_answers_get (other, i, j), ==, answer);
          g_assert_cmpuint (tailor_answers_get_points (other, i, j), ==, points);
          if (answer == TAILOR_MISSING)
            continue;
          g_assert_true (tailor_walk_next (&at));
          g_assert_cmpuint (at.item, ==, j);
          g_assert_cmpint (tailor_walk_is_right (&at), ==, answer == TAILOR_RIGHT);
          g_assert_cmpuint (tailor_walk_get_points (&at), ==, points);
        }
      g_assert_false (tailor_walk_next (&at));
      g_assert_cmpuint (tailor_answers_sum_points (other, i), ==,
                        tailor_answers_sum_points (dense, i));
    }
}

/* Takes over both. */
static void
assert_same_copies (TailorAnswers *dense, TailorAnswers *compact)
{
  g_auto (Twins) twins = { dense, compact };

  g_assert_null (twins.dense->shape);
  g_assert_nonnull (twins.compact->shape);
  assert_same (twins.dense, twins.compact);
}

static void
test_cells (void)
{
  for (guint32 seed = 0; seed < N_SEEDS; seed++)
    {
      g_auto (Twins) twins = make_twins (seed);

      assert_same (twins.dense, twins.dense);
      assert_same (twins.dense, twins.compact);
    }
}

static void
test_copies (void)
{
  for (guint32 seed = 0; seed < N_SEEDS; seed++)
    {
      g_auto (Twins) twins = make_twins (seed);
      g_autoptr (GVariant) stored = g_variant_ref_sink (tailor_answers_to_variant (twins.compact));
      guint32 persons[20], items[150];

      for (gsize k = 0; k < G_N_ELEMENTS (items); k++)
        {
          persons[k % G_N_ELEMENTS (persons)] = k * 7919 % twins.dense->n_persons;
          items[k] = k * 104729 % twins.dense->n_items;
        }
      assert_same_copies (tailor_answers_select (twins.dense, persons, 20, items, 150),
                          tailor_answers_select (twins.compact, persons, 20, items, 150));
      assert_same_copies (tailor_answers_convert (twins.compact, TAILOR_STORAGE_DENSE),
                          tailor_answers_convert (twins.dense, TAILOR_STORAGE_COMPACT));
      assert_same_copies (tailor_answers_transpose (twins.dense),
                          tailor_answers_transpose (twins.compact));
      assert_same_copies (tailor_answers_split_steps (twins.dense),
                          tailor_answers_split_steps (twins.compact));
      assert_same_copies (tailor_answers_ref (twins.dense),
                          tailor_answers_new_from_variant (stored, NULL));
      /* A reader that knows only dense answers must not find any. */
      g_assert_null (g_variant_lookup_value (stored, "right", NULL));
    }
}

/* Answers that borrow a shape are filled item by item, as a tailored test fills them. */
static void
test_growing (void)
{
  for (guint32 seed = 0; seed < N_SEEDS; seed++)
    {
      g_auto (Twins) twins = make_twins (seed);
      const TailorAnswers *all = twins.compact;
      g_autoptr (TailorAnswers) seen =
          tailor_answers_new_shaped (all->n_persons, all->n_items, all->shape);
      g_autoptr (TailorAnswersByItem) by_item =
          tailor_answers_by_item_new (seed % 4 < 2 ? all : twins.dense);

      if (all->full_points != NULL)
        tailor_answers_set_full_points (seen, all->full_points);
      for (gsize j = all->n_items; j-- > 0;)
        for (gsize k = by_item->starts[j]; k < by_item->starts[j + 1]; k++)
          tailor_answers_set_points (seen, by_item->persons[k], j, by_item->points[k]);
      assert_same (twins.dense, seen);

      tailor_answers_reset_person (seen, 0);
      tailor_answers_reset_person (twins.dense, 0);
      assert_same (twins.dense, seen);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/Tailor/Storage/cells", test_cells);
  g_test_add_func ("/Tailor/Storage/copies", test_copies);
  g_test_add_func ("/Tailor/Storage/growing", test_growing);

  return g_test_run ();
}
