/* Properties that every item model has, and banks of them. */

#include "irt/tailor-deal.h"
#include "irt/tailor-item-terms.h"
#include "tailor-testing.h"

#define STEP 1e-5
#define MOST 8

static const double rising[] = { -1.7, -0.4, -0.3, 0.9, 2.2 };
static const double falling[] = { 1.1, 0.2, -0.8 };
static const double disordered[] = { 0.8, -0.6, 1.5, 0.1 };

static const struct
{
  const char *name;
  TailorItem item;
} examples[] = {
  { "2pl", { 1.3, 0.4, 0, 1 } },
  { "4pl", { 2.1, -0.7, 0.2, 0.93 } },
  { "reversed", { -0.8, 0.3, 0.1, 1 } },
  { "partial-credit", { 0.9, 0.45, 0, 1, TAILOR_ITEM_PARTIAL_CREDIT, 4, disordered } },
  { "graded", { 1.6, 0.14, 0, 1, TAILOR_ITEM_GRADED, 5, rising } },
  { "graded-reversed", { -1.1, 0.5 / 3, 0, 1, TAILOR_ITEM_GRADED, 3, falling } },
};

static const double thetas[] = { -4, -1.2, 0, 0.35, 2.5 };

static double
get_chance (const TailorItem *item, double theta, guint category)
{
  TailorCategory categories[MOST];

  tailor_item_evaluate (item, theta, categories);

  return categories[category].chance;
}

static void
test_chances_sum_to_one (gconstpointer data)
{
  static const double points[] = { -1e4, -40, -3, 0, 0.7, 6, 40, 1e4 };
  const TailorItem *item = data;
  const gsize n = G_N_ELEMENTS (points);
  double chances[MOST * G_N_ELEMENTS (points)];

  g_assert_true (tailor_item_is_valid (item));
  tailor_item_tabulate (item, &(TailorQuadrature){ n, 1, points }, chances);
  for (gsize q = 0; q < n; q++)
    {
      double total = 0;

      for (guint k = 0; k < tailor_item_get_n_categories (item); k++)
        {
          g_assert_cmpfloat (chances[k * n + q], >, 0);
          g_assert_cmpfloat (chances[k * n + q], ==, get_chance (item, points[q], k));
          total += chances[k * n + q];
        }
      g_assert_cmpfloat_with_epsilon (total, 1, 1e-12);
    }
}

static void
test_derivatives_by_ability (gconstpointer data)
{
  const TailorItem *item = data;
  const double h = 1e-4;

  for (gsize t = 0; t < G_N_ELEMENTS (thetas); t++)
    {
      const TailorItemPoints points = tailor_item_expect_points (item, thetas[t]);
      const double rise = tailor_item_expect_points (item, thetas[t] + h).mean
                          - tailor_item_expect_points (item, thetas[t] - h).mean;
      TailorCategory categories[MOST];
      double information = 0;

      tailor_item_evaluate (item, thetas[t], categories);
      for (guint k = 0; k < tailor_item_get_n_categories (item); k++)
        {
          const double at = categories[k].chance;
          const double above = get_chance (item, thetas[t] + h, k) / at;
          const double below = get_chance (item, thetas[t] - h, k) / at;

          g_assert_cmpfloat_with_epsilon (categories[k].score, (above - below) / (2 * h), 1e-6);
          g_assert_cmpfloat_with_epsilon (categories[k].curvature, (above + below - 2) / (h * h),
                                          1e-5);
          information -= at * log (above * below) / (h * h);
        }
      g_assert_cmpfloat_with_epsilon (tailor_item_information (item, thetas[t]), information, 1e-5);
      g_assert_cmpfloat_with_epsilon (points.slope, rise / (2 * h), 1e-6);

      /* The bound of Cramér and Rao, which only a graded item does not reach. */
      if (item->model == TAILOR_ITEM_GRADED)
        g_assert_cmpfloat (pow (points.slope, 2) / points.variance, <, points.information);
      else
        g_assert_cmpfloat_with_epsilon (pow (points.slope, 2) / points.variance, points.information,
                                        1e-9);
    }
}

/* ln P(@category), with parameter number @parameter moved by @change. */
static double
get_moved_log (TailorItem item, double theta, guint category, guint parameter, double change)
{
  double *const logistic[] = { &item.a, &item.b, &item.c, &item.d };
  double thresholds[MOST];

  for (guint k = 0; k < item.n_thresholds; k++)
    thresholds[k] = item.thresholds[k] + (k + 1 == parameter ? change : 0);
  item.thresholds = thresholds;
  if (item.n_thresholds == 0 || parameter == 0)
    *logistic[parameter] += change;

  return log (get_chance (&item, theta, category));
}

static void
test_derivatives_by_parameters (gconstpointer data)
{
  const TailorItem *item = data;
  const guint n_parameters = item->n_thresholds > 0 ? item->n_thresholds + 1 : 4;

  for (gsize t = 0; t < G_N_ELEMENTS (thetas); t++)
    for (guint k = 0; k < tailor_item_get_n_categories (item); k++)
      {
        double gradient[MOST];

        tailor_item_differentiate (item, thetas[t], k, gradient);
        for (guint p = 0; p < n_parameters; p++)
          {
            const double difference = get_moved_log (*item, thetas[t], k, p, STEP)
                                      - get_moved_log (*item, thetas[t], k, p, -STEP);

            g_assert_cmpfloat_with_epsilon (gradient[p], difference / (2 * STEP),
                                            1e-5 * (1 + fabs (gradient[p])));
          }
      }
}

static void
test_draws (gconstpointer data)
{
  const TailorItem *item = data;
  const double theta = 0.2, n = 20000;
  guint counts[MOST] = { 0 };
  TailorRandom random;

  tailor_random_init (&random, &(TailorSeed){ 1 }, TAILOR_PURPOSE_TEST, 0);
  for (guint i = 0; i < n; i++)
    counts[tailor_item_draw (item, &theta, &random)]++;
  for (guint k = 0; k < tailor_item_get_n_categories (item); k++)
    {
      const double p = get_chance (item, theta, k);

      g_assert_cmpfloat_with_epsilon (counts[k] / n, p, 4 * sqrt (p * (1 - p) / n));
    }
}

/* Each model's defining log odds are a (θ - threshold). */
static void
test_definitions (void)
{
  const TailorItem partial =
      tailor_item_with_thresholds (TAILOR_ITEM_PARTIAL_CREDIT, 0.9, disordered, 4);
  const TailorItem graded = tailor_item_with_thresholds (TAILOR_ITEM_GRADED, 1.6, rising, 5);
  const double theta = 0.6;
  double at_least = 0;

  for (guint k = 1; k <= 4; k++)
    g_assert_cmpfloat_with_epsilon (
        log (get_chance (&partial, theta, k) / get_chance (&partial, theta, k - 1)),
        0.9 * (theta - disordered[k - 1]), 1e-12);
  for (guint k = 5; k >= 1; k--)
    {
      at_least += get_chance (&graded, theta, k);
      g_assert_cmpfloat_with_epsilon (log (at_least / (1 - at_least)),
                                      1.6 * (theta - rising[k - 1]), 1e-12);
    }
  g_assert_cmpfloat_with_epsilon (graded.b, 0.14, 1e-12);
  g_assert_cmpfloat_with_epsilon (get_chance (&(TailorItem){ 2, 1, 0.2, 0.9 }, 1 + log (3) / 2, 1),
                                  0.2 + 0.7 * 0.75, 1e-12);
}

static void
test_degenerate_items (void)
{
  const TailorItem errorless = { INFINITY, 0.5, 0, 1 };
  const TailorItem disorderly = tailor_item_with_thresholds (TAILOR_ITEM_GRADED, 1, disordered, 4);

  g_assert_cmpfloat_with_epsilon (get_chance (&errorless, 0.51, 1), 1, 1e-12);
  g_assert_cmpfloat_with_epsilon (get_chance (&errorless, 0.49, 1), 0, 1e-12);
  g_assert_cmpfloat (tailor_item_information (&errorless, 0.4), ==, 0);
  g_assert_cmpfloat (tailor_item_information (&(TailorItem){ NAN, NAN, 0, 1 }, 0), ==, 0);
  g_assert_false (tailor_item_is_valid (&disorderly));
}

static void
test_inverse (void)
{
  const TailorItemMatrix information = { { { 4, 1, -2 }, { 1, 3, 0.5 }, { -2, 0.5, 6 } } };
  const double precisions[] = { 0.5, 0, 2 };
  const TailorItemMatrix inverse = tailor_item_matrix_invert (&information, precisions);

  for (int r = 0; r < 3; r++)
    for (int c = 0; c < 3; c++)
      {
        double product = precisions[r] * inverse.at[r][c];

        for (int k = 0; k < 3; k++)
          product += information.at[r][k] * inverse.at[k][c];
        g_assert_cmpfloat_with_epsilon (product, r == c, 1e-12);
      }
}

/* The stored copy of a selection outlives the bank that it came from. */
static void
test_stored_bank (void)
{
  static const guint32 chosen[] = { 4, 1, 3 };
  g_autoptr (TailorAnswers) named = tailor_test_answers ("111111");
  TailorBank *bank = tailor_bank_new (G_N_ELEMENTS (examples));
  g_autoptr (TailorBank) selection = NULL;
  g_autoptr (TailorBank) read = NULL;
  g_autoptr (GVariant) stored = NULL;

  for (gsize j = 0; j < bank->n_items; j++)
    tailor_bank_set_item (bank, j, &examples[j].item);
  bank->attributes = tailor_attributes_new (bank->n_items);
  tailor_attributes_add (bank->attributes, "area", named->item_labels);
  selection = tailor_bank_select (bank, chosen, G_N_ELEMENTS (chosen));
  tailor_bank_unref (bank);
  stored = g_variant_ref_sink (tailor_bank_to_variant (selection));
  read = tailor_bank_new_from_variant (stored, NULL);

  g_assert_cmpuint (read->n_items, ==, G_N_ELEMENTS (chosen));
  for (gsize j = 0; j < read->n_items; j++)
    {
      const TailorItem *item = &examples[chosen[j]].item;

      g_assert_cmpstr (tailor_labels_get (tailor_attributes_find (read->attributes, "area"), j), ==,
                       tailor_labels_get (named->item_labels, chosen[j]));
      for (guint k = 0; k < tailor_item_get_n_categories (item); k++)
        g_assert_cmpfloat (get_chance (&read->items[j], 0.3, k), ==, get_chance (item, 0.3, k));
    }
}

static void
test_damaged_bank (void)
{
  static const char *const entries[] = {
    "(@u 1, 'grm', [0.0])",   "(@u 0, 'nominal', [0.0])",  "(@u 0, 'grm', [1.0, 0.0])",
    "(@u 0, 'gpcm', @ad [])", "(@u 0, 'logistic', [0.0])",
  };

  for (gsize k = 0; k < G_N_ELEMENTS (entries); k++)
    {
      g_autofree char *text = g_strdup_printf (
          "{'parameters': <[(1.0, 0.0, 0.0, 1.0)]>, 'thresholds': <[%s]>}", entries[k]);
      g_autoptr (GVariant) stored = g_variant_ref_sink (g_variant_new_parsed (text, NULL));
      g_autoptr (GError) error = NULL;

      g_assert_null (tailor_bank_new_from_variant (stored, &error));
      g_assert_nonnull (error);
    }
}

static void
test_folds (void)
{
  g_autofree guint8 *folds = tailor_deal_folds (&(TailorSeed){ 1 }, 103, 5);
  g_autofree guint8 *others = tailor_deal_folds (&(TailorSeed){ 2 }, 103, 5);
  guint sizes[5] = { 0 };

  for (gsize i = 0; i < 103; i++)
    sizes[folds[i]]++;
  for (guint fold = 0; fold < 5; fold++)
    g_assert_cmpuint (sizes[fold], ==, fold < 3 ? 21 : 20);
  g_assert_cmpint (memcmp (folds, others, 103), !=, 0);
}

int
main (int argc, char **argv)
{
  static const struct
  {
    const char *name;
    GTestDataFunc func;
  } properties[] = {
    { "chances-sum-to-one", test_chances_sum_to_one },
    { "derivatives-by-ability", test_derivatives_by_ability },
    { "derivatives-by-parameters", test_derivatives_by_parameters },
    { "draws", test_draws },
  };

  g_test_init (&argc, &argv, NULL);
  for (gsize e = 0; e < G_N_ELEMENTS (examples); e++)
    for (gsize p = 0; p < G_N_ELEMENTS (properties); p++)
      {
        g_autofree char *path =
            g_strdup_printf ("/Tailor/Item/%s/%s", examples[e].name, properties[p].name);

        g_test_add_data_func (path, &examples[e].item, properties[p].func);
      }
  g_test_add_func ("/Tailor/Item/definitions", test_definitions);
  g_test_add_func ("/Tailor/Item/degenerate", test_degenerate_items);
  g_test_add_func ("/Tailor/Item/inverse", test_inverse);
  g_test_add_func ("/Tailor/Bank/stored", test_stored_bank);
  g_test_add_func ("/Tailor/Bank/damaged", test_damaged_bank);
  g_test_add_func ("/Tailor/Deal/folds", test_folds);

  return g_test_run ();
}
