#include "tailor-study-testing.h"

static TailorStudyDesign *
try_design (const char *assignments, GError **error)
{
  g_autoptr (TailorSettings) settings = tailor_job_new_settings (&tailor_study_job);

  tailor_test_set (settings, assignments);

  return tailor_study_design_new (settings, &(TailorStudyData){ 0 }, error);
}

static TailorStudyDesign *
new_design (const char *assignments)
{
  g_autoptr (GError) error = NULL;
  TailorStudyDesign *design = try_design (assignments, &error);

  g_assert_no_error (error);

  return design;
}

static void
test_crossing (void)
{
  static const struct
  {
    const char *assignments;
    gsize n_conditions, n_arms, n_pairs;
  } cases[] = {
    { "", 1, 1, 0 },
    { "persons=10,20,10 items=5,6,7", 6, 1, 0 },
    { "guessing=0,0.1,0.2", 1, 1, 0 },
    { "model=guttman,2pl,3pl guessing=0,0.2 discrimination=1,2", 1 + 2 + 4, 1, 0 },
    { "criterion=1,2,3", 1, 3, 2 },
    { "method=fixed criterion=1,2,3", 1, 1, 0 },
    { "method=tailor,fixed criterion=1,2,3", 1, 4, 3 },
    { "method=tailor,fixed criterion=1,2 length=5,10 items=20,30", 2, 6, 4 },
    { "method=tailor,bayes errorless=true,false", 1, 3, 2 },
    { "preset=cudeck-1979", 9, 1, 0 },
    { "preset=birnbaum", 9, 7, 18 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (TailorStudyDesign) design = new_design (cases[i].assignments);

      g_assert_cmpuint (design->n_conditions, ==, cases[i].n_conditions);
      g_assert_cmpuint (design->n_arms, ==, cases[i].n_arms);
      g_assert_cmpuint (design->n_pairs, ==, cases[i].n_pairs);
    }
}

static void
test_keys (void)
{
  g_autoptr (TailorStudyDesign) alone = new_design ("persons=20 model=2pl");
  g_autoptr (TailorStudyDesign) among =
      new_design ("persons=30,20 items=40 model=3pl,2pl guessing=0,0.1 method=fixed,tailor");

  g_assert_cmpuint (among->n_conditions, ==, 6);
  for (gsize c = 0; c < among->n_conditions; c++)
    {
      g_assert_cmpint (among->conditions[c].key == alone->conditions[0].key, ==, c == 5);
      g_assert_cmpuint (among->conditions[c].key, <, G_GUINT64_CONSTANT (1) << 53);
    }
}

static void
test_fingerprint (void)
{
  static const char *const same[] = { "replications=7", "shard=2/3", "out=x", "persons=40",
                                      "guessing=0.3" };
  static const char *const other[] = { "seed=2",      "persons=41",   "fixed-bank=true",
                                       "criterion=2", "method=fixed", "length=5" };
  g_autoptr (TailorStudyDesign) usual = new_design ("");

  for (gsize i = 0; i < G_N_ELEMENTS (same) + G_N_ELEMENTS (other); i++)
    {
      const gboolean is_same = i < G_N_ELEMENTS (same);
      g_autoptr (TailorStudyDesign) design =
          new_design (is_same ? same[i] : other[i - G_N_ELEMENTS (same)]);

      g_assert_cmpint (design->fingerprint == usual->fingerprint, ==, is_same);
    }
}

static void
test_amended_preset (void)
{
  g_autoptr (TailorResult) pure =
      tailor_test_run_job ("study", NULL, "preset=cudeck-1979 replications=1");
  g_autoptr (TailorResult) amended = tailor_test_run_job (
      "study", NULL, "preset=cudeck-1979 replications=1 items=5 ability=normal");

  g_assert_cmpstr (pure->command, ==,
                   "tailor-cli study --preset cudeck-1979 --replications 1 --seed 1");
  g_assert_cmpstr (amended->command, ==,
                   "tailor-cli study --replications 1 --persons 10,20,40 --items 5 "
                   "--difficulty uniform --seed 1");
  g_assert_nonnull (tailor_result_find_table (pure, "table1"));
  g_assert_null (tailor_result_find_table (amended, "table1"));
}

static void
test_refusals (void)
{
  static const struct
  {
    const char *assignments;
    TailorError code;
    const char *pattern;
  } cases[] = {
    { "shard=0/2", TAILOR_ERROR_USAGE, "*K/N*“0/2”*" },
    { "shard=3/2", TAILOR_ERROR_USAGE, "*K/N*" },
    { "shard=half", TAILOR_ERROR_USAGE, "*K/N*" },
    { "model=4pl guessing=0.1,0.8 ceiling=0.5", TAILOR_ERROR_USAGE, "*ceiling*" },
    { "persons=10,1000000 items=5000", TAILOR_ERROR_LIMIT, "*" },
    { "replications=100000000", TAILOR_ERROR_LIMIT, "*fewer replications*" },
    { "persons=1,2,3,4,5,6,7,8,9 items=1,2,3,4,5,6,7,8,9 length=1,2,3,4,5,6,7,8,9 "
      "criterion=1,2,3,4,5,6,7",
      TAILOR_ERROR_LIMIT, "*5000 cells*" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (TailorRequest) request = tailor_test_request ("study", NULL, cases[i].assignments);

      tailor_test_assert_refused (request, cases[i].code, cases[i].pattern);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_init ();

  g_test_add_func ("/Tailor/Design/crossing", test_crossing);
  g_test_add_func ("/Tailor/Design/keys", test_keys);
  g_test_add_func ("/Tailor/Design/fingerprint", test_fingerprint);
  g_test_add_func ("/Tailor/Design/amended-preset", test_amended_preset);
  g_test_add_func ("/Tailor/Design/refusals", test_refusals);

  return g_test_run ();
}
