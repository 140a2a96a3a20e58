/* The methods that need known items: `cat`, the conventional adaptive test, and `short`, the best
 * fixed form. */

#include <glib/gi18n.h>

#include "tailoring/calibrated/tailor-examiner.h"

/* The stopping rule of `cat` when neither a length nor a precision is given. */
#define USUAL_PRECISION 0.3
#define SHORTEST_CAP 10
#define LONGEST_CAP 50

#define USUAL_FORM_LENGTH 20
/* A simulated calibration sample is as large as the cohort, within these. */
#define SMALLEST_SAMPLE 200
#define LARGEST_SAMPLE 2000

static const TailorChoice selections[] = {
  { "information", N_ ("Maximum information"), TAILOR_SELECT_INFORMATION },
  { "difficulty", N_ ("Nearest difficulty"), TAILOR_SELECT_DIFFICULTY },
  { "random", N_ ("At random"), TAILOR_SELECT_RANDOM },
  { NULL },
};

static const TailorChoice estimators[] = {
  { "eap", N_ ("Posterior mean (EAP)"), TAILOR_ABILITY_EAP },
  { "map", N_ ("Posterior mode (MAP)"), TAILOR_ABILITY_MAP },
  { "ml", N_ ("Maximum likelihood (ML)"), TAILOR_ABILITY_ML },
  { "wle", N_ ("Weighted likelihood (WLE)"), TAILOR_ABILITY_WLE },
  { NULL },
};

static const TailorSettingSpec cat_specs[] = {
  { "selection", TAILOR_SETTING_CHOICE, N_ ("Item selection"), N_ ("How the next item is picked"),
    "information", .choices = selections, .when = "method=cat" },
  { "estimator", TAILOR_SETTING_CHOICE, N_ ("Estimator"), N_ ("How ability is estimated"), "eap",
    .choices = estimators, .when = "method=cat" },
  { "min-length", TAILOR_SETTING_INTEGER, N_ ("Minimum length"),
    N_ ("Precision stops no test before this many answers"), "5", 1, TAILOR_MAX_ITEMS,
    .when = "method=cat", .advanced = TRUE },
  { "randomesque", TAILOR_SETTING_INTEGER, N_ ("Randomesque choice"),
    N_ ("Draw the next item from this many of the best"), "1", 1, 50, .when = "method=cat",
    .advanced = TRUE },
  { "max-exposure", TAILOR_SETTING_REAL, N_ ("Exposure cap"),
    N_ ("The largest share of persons who may see one item"), "1", 0.001, 1, .when = "method=cat",
    .advanced = TRUE },
  { NULL },
};

static const TailorSettingSpec short_specs[] = {
  { "calibration-persons", TAILOR_SETTING_INTEGER, N_ ("Calibration sample"),
    N_ ("Simulated persons on whom the form is chosen; unless set, as many as are tested, from 200 "
        "to 2,000"),
    NULL, 10, TAILOR_MAX_PERSONS, .when = "method=short", .advanced = TRUE },
  { NULL },
};

static const TailorSettingGroup cat_settings = { N_ ("Calibrated Adaptive Test"), cat_specs };
static const TailorSettingGroup short_settings = { N_ ("Short Form"), short_specs };

static TailorPrecalibration *
cat_prepare (const TailorSettings *settings,
             const TailorCohort *cohort,
             const TailorBank *bank,
             const TailorSeed *seed,
             TailorContext *context,
             GError **error)
{
  return tailor_preparation_run (&(TailorPreparation){ cohort, bank, seed }, context, error);
}

static TailorMethod *
cat_create (const TailorSettings *settings,
            gsize n_persons,
            gsize n_items,
            guint n_threads,
            GError **error)
{
  const gsize length = tailor_settings_get_integer (settings, "length");
  TailorTestRules rules = {
    .selection = tailor_settings_get_choice (settings, "selection"),
    .n_candidates = tailor_settings_get_integer (settings, "randomesque"),
    .max_exposure = tailor_settings_get_real (settings, "max-exposure"),
    .estimator = tailor_settings_get_choice (settings, "estimator"),
    .min_length = tailor_settings_get_integer (settings, "min-length"),
    .max_length = length > 0 ? length : TAILOR_MAX_ITEMS + 1,
    .precision = tailor_settings_get_real (settings, "precision"),
    .confidence = tailor_settings_get_real (settings, "confidence"),
  };

  if (length == 0 && isnan (rules.precision))
    {
      rules.usual_stop = TRUE;
      rules.precision = USUAL_PRECISION;
      rules.max_length = MAX (CLAMP (n_items / 2, SHORTEST_CAP, LONGEST_CAP), rules.min_length);
    }

  if (rules.max_exposure * n_items + 1e-9 < CLAMP (length, 1, n_items))
    {
      g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
                   _ ("Under this exposure cap the items run out before the tests end. Raise the "
                      "cap to at least %.3f, or shorten the tests."),
                   ceil (1000.0 * CLAMP (length, 1, n_items) / n_items) / 1000);
      return NULL;
    }

  return tailor_examiner_new (&rules, n_persons, n_items);
}

static gsize
get_form_length (const TailorSettings *settings, gsize n_items)
{
  const gsize length = tailor_settings_get_integer (settings, "length");

  return length > 0 ? MIN (length, n_items) : MIN (USUAL_FORM_LENGTH, (n_items + 1) / 2);
}

static TailorPrecalibration *
short_prepare (const TailorSettings *settings,
               const TailorCohort *cohort,
               const TailorBank *bank,
               const TailorSeed *seed,
               TailorContext *context,
               GError **error)
{
  const gsize n_asked_for = tailor_settings_get_integer (settings, "calibration-persons");
  const TailorPreparation preparation = {
    cohort,
    bank,
    seed,
    n_asked_for > 0 ? n_asked_for
                    : CLAMP (cohort->answers->n_persons, SMALLEST_SAMPLE, LARGEST_SAMPLE),
    get_form_length (settings, cohort->answers->n_items),
  };

  return tailor_preparation_run (&preparation, context, error);
}

static TailorMethod *
short_create (const TailorSettings *settings,
              gsize n_persons,
              gsize n_items,
              guint n_threads,
              GError **error)
{
  const TailorTestRules rules = {
    .selection = TAILOR_SELECT_FORM,
    .max_exposure = 1,
    .estimator = TAILOR_ABILITY_EAP,
    .max_length = get_form_length (settings, n_items),
    .precision = NAN,
    .confidence = tailor_settings_get_real (settings, "confidence"),
  };

  return tailor_examiner_new (&rules, n_persons, n_items);
}

static guint64
count_filled (TailorMethod *method)
{
  const TailorExaminer *self = (TailorExaminer *) method;

  return tailor_implication_find (&self->implication, NULL, self->sitting->context);
}

/* A round's memo holds each person's posterior deviation, then a byte for each person's fold, then
 * the limits of every fold. These are the places of the last two, and the end. */
typedef struct
{
  gsize folds;
  gsize limits;
  gsize size;
} Memo;

static Memo
lay_out_memo (gsize n_persons, gsize n_items)
{
  const gsize limits = n_persons + (n_persons + sizeof (float) - 1) / sizeof (float);

  return (Memo){ n_persons, limits,
                 limits
                     + TAILOR_MAX_FOLDS * tailor_bits_words (n_items) * sizeof (TailorLimitWord)
                           / sizeof (float) };
}

static gsize
get_memo_size (const TailorSettings *settings, gsize n_persons, gsize n_items)
{
  return lay_out_memo (n_persons, n_items).size;
}

/* An item without parameters stands in the middle while the run lasts. */
static void
observe (TailorMethod *method, TailorStanding *standing)
{
  const TailorExaminer *self = (TailorExaminer *) method;
  const TailorSitting *sitting = self->sitting;
  const Memo memo = lay_out_memo (sitting->n_persons, sitting->n_items);

  memcpy (standing->person_scores, self->thetas, sitting->n_persons * sizeof (float));
  for (gsize j = 0; j < sitting->n_items; j++)
    standing->item_scores[j] =
        isnan (self->item_scores[j]) ? sitting->precalibration->origin : self->item_scores[j];

  memcpy (standing->memo, self->sds, sitting->n_persons * sizeof (float));
  memset (standing->memo + memo.folds, 0, (memo.size - memo.folds) * sizeof (float));
  memcpy (standing->memo + memo.folds, self->folds, sitting->n_persons);
  memcpy (standing->memo + memo.limits, self->limits,
          sitting->precalibration->n_folds * sitting->stride * sizeof (TailorLimitWord));
}

/* The memo may come from a file, and is not aligned. */
static void
relate (const TailorSettings *settings,
        const TailorAnswers *seen,
        const TailorStanding *standing,
        TailorAnswers *relations,
        TailorContext *context)
{
  const Memo memo = lay_out_memo (seen->n_persons, seen->n_items);
  TailorLimitWord *limits = tailor_vector_new0 (TailorLimitWord, TAILOR_MAX_FOLDS * seen->stride);
  g_autofree guint8 *folds = g_memdup2 (standing->memo + memo.folds, seen->n_persons);

  memcpy (limits, standing->memo + memo.limits, (memo.size - memo.limits) * sizeof (float));
  for (gsize i = 0; i < seen->n_persons; i++)
    folds[i] %= TAILOR_MAX_FOLDS;
  tailor_implication_find (
      &(TailorImplication){ seen, standing->person_scores, standing->memo, folds, limits },
      relations, context);
  g_aligned_free (limits);
}

/* A calibration warns of its own time. */
static double
estimate_seconds (const TailorSettings *settings, gsize n_persons, gsize n_items)
{
  return tailor_method_estimate_adaptive (settings, n_persons, n_items, 0.4);
}

#define SHARED_MEMBERS                                                                             \
  .destroy = tailor_examiner_destroy, .start = tailor_examiner_start,                              \
  .play = tailor_examiner_play, .count_filled = count_filled, .observe = observe,                  \
  .finish = tailor_examiner_finish, .estimate_seconds = estimate_seconds,                          \
  .memo_size = get_memo_size, .relate = relate

const TailorMethodClass tailor_cat_method = {
  .name = "cat",
  .style = { .label = N_ ("Calibrated adaptive"),
             .score_title = N_ ("Ability or difficulty"),
             .score_digits = 2,
             .series = 3 },
  .traits = TAILOR_METHOD_ADAPTS | TAILOR_METHOD_ESTIMATES_ABILITY | TAILOR_METHOD_KNOWS_ITEMS
            | TAILOR_METHOD_TAKES_TRUE_ITEMS | TAILOR_METHOD_STOPS_AT_PRECISION
            | TAILOR_METHOD_PREDICTS_ANSWERS,
  .settings = &cat_settings,
  .prepare = cat_prepare,
  .create = cat_create,
  SHARED_MEMBERS,
};

const TailorMethodClass tailor_short_method = {
  .name = "short",
  .style = { .label = N_ ("Best short form"),
             .score_title = N_ ("Ability or difficulty"),
             .score_digits = 2,
             .series = 4 },
  .traits = TAILOR_METHOD_IS_BEST_FORM | TAILOR_METHOD_ESTIMATES_ABILITY | TAILOR_METHOD_KNOWS_ITEMS
            | TAILOR_METHOD_PREDICTS_ANSWERS,
  .settings = &short_settings,
  .prepare = short_prepare,
  .create = short_create,
  SHARED_MEMBERS,
};
