#include <glib/gi18n.h>

#include "commands/compare/tailor-compare-views.h"
#include "commands/run/tailor-measure-columns.h"
#include "commands/run/tailor-run-summary.h"

/* The default target, as a share of the whole test's validity. */
#define TARGET_SHARE 0.95

static const TailorChoice unreached[] = { { "", N_ ("Not reached") }, { NULL } };

static double
mean (const TailorMoments *moments)
{
  return tailor_moments_get_mean (moments);
}

TailorColumn
tailor_compare_method_column (const TailorContest *contest)
{
  const TailorSettingSpec *spec = tailor_settings_find (contest->entrants[0].settings, "method");

  return (TailorColumn){ spec->name, spec->label, .wording = spec->choices };
}

static const TailorColumn *
get_validity_column (gboolean real)
{
  static const TailorColumn columns[] = {
    { "validity", N_ ("Validity"), TAILOR_COLUMN_NUMBER, 3,
      N_ ("Spearman’s correlation of the persons’ scores with their true ability") },
    { "validity", N_ ("Validity"), TAILOR_COLUMN_NUMBER, 3,
      N_ ("Spearman’s correlation of the persons’ scores with their share right on held-out "
          "items") },
  };

  return &columns[real];
}

/* What it cost beforehand. A bank's own calibration, and true parameters, have no known cost. */
static double
get_cost (const TailorEntrant *entrant)
{
  if (entrant->precalibration == NULL)
    return 0;

  return entrant->precalibration->n_sample_responses > 0
             ? (double) entrant->precalibration->n_sample_responses
             : NAN;
}

static TailorTable *
new_methods_table (const TailorContest *contest, gboolean real, double target)
{
  const TailorColumn columns[] = {
    tailor_compare_method_column (contest),
    *tailor_measure_column (TAILOR_MEASURE_RESPONSES_PER_PERSON, real),
    *get_validity_column (real),
    { "validity_se", N_ ("SE"), TAILOR_COLUMN_NUMBER, 3,
      N_ ("The standard error of the validity, over replications") },
    { "fixed_validity", N_ ("Validity of random items"), TAILOR_COLUMN_NUMBER, 3,
      N_ ("The validity of as many random items, the same for everyone, averaged over draws") },
    { "equivalent_length", N_ ("Worth in random items"), TAILOR_COLUMN_NUMBER, 1,
      N_ ("The length of a random fixed test with the same validity; empty where even the whole "
          "test falls short") },
    { "length_needed", N_ ("Length for the target"), TAILOR_COLUMN_NUMBER, 1,
      N_ ("The responses per person that reach the target validity"), .wording = unreached },
    { "calibration_responses", N_ ("Calibration responses"), TAILOR_COLUMN_NUMBER, 0,
      N_ ("The responses of other persons that it needed beforehand; empty where it was handed the "
          "parameters") },
    { "max_exposure", N_ ("Top exposure"), TAILOR_COLUMN_PERCENT, 0,
      N_ ("The share of persons who were asked the most used item") },
    { "overlap", N_ ("Overlap"), TAILOR_COLUMN_PERCENT, 0,
      N_ ("The share of one person’s items that another person is also asked") },
    { "unused", N_ ("Unused"), TAILOR_COLUMN_PERCENT, 0,
      N_ ("The share of items that nobody was asked") },
    real ? *tailor_measure_column (TAILOR_MEASURE_PERSON_VALIDITY, TRUE) : (TailorColumn){ NULL },
    { NULL },
  };
  TailorTable *table = tailor_table_new ("methods", _ ("Methods"), TAILOR_JSON_OBJECTS, columns);

  for (gsize m = 0; m < contest->n_entrants; m++)
    {
      const TailorEntrant *entrant = &contest->entrants[m];
      const double numbers[] = {
        mean (&entrant->responses),
        mean (&entrant->validity),
        tailor_moments_get_se (&entrant->validity),
        mean (&entrant->baseline),
        tailor_validity_curve_find_responses (&contest->fixed, mean (&entrant->validity)),
        tailor_validity_curve_find_responses (tailor_contest_get_curve (contest, entrant), target),
        get_cost (entrant),
        mean (&entrant->exposure[0]),
        mean (&entrant->overlap),
        mean (&entrant->unused),
        mean (&entrant->agreement),
      };
      const gsize row = tailor_table_add_rows (table, 1);

      tailor_table_set_text (table, row, 0, entrant->name);
      for (gsize c = 1; c < tailor_table_get_n_columns (table) && entrant->failure == NULL; c++)
        tailor_table_set_number (table, row, c, numbers[c - 1]);
    }

  return table;
}

static TailorTable *
new_curves_table (const TailorContest *contest, gboolean real)
{
  const TailorColumn columns[] = {
    tailor_compare_method_column (contest),
    { "length", N_ ("Length"), TAILOR_COLUMN_NUMBER, 0, N_ ("The most that a person was asked") },
    *tailor_measure_column (TAILOR_MEASURE_RESPONSES_PER_PERSON, real),
    *get_validity_column (real),
    { NULL },
  };
  TailorTable *table =
      tailor_table_new ("curves", _ ("Validity by length"), TAILOR_JSON_OBJECTS, columns);

  for (gsize m = 0; m < contest->n_entrants; m++)
    {
      const TailorValidityCurve *curve = tailor_contest_get_curve (contest, &contest->entrants[m]);

      for (gsize k = 0; k < curve->n_points && contest->entrants[m].failure == NULL; k++)
        {
          const gsize row = tailor_table_add_rows (table, 1);

          tailor_table_set_text (table, row, 0, contest->entrants[m].name);
          tailor_table_set_number (table, row, 1, curve->lengths[k]);
          tailor_table_set_number (table, row, 2, mean (&curve->responses[k]));
          tailor_table_set_number (table, row, 3, mean (&curve->validity[k]));
        }
    }

  return table;
}

/* By enough to matter, and by more than the replications differ. */
static gboolean
beats_fixed (const TailorEntrant *entrant)
{
  return tailor_validity_beats (mean (&entrant->validity), mean (&entrant->baseline))
         && !(mean (&entrant->gain) < 2 * tailor_moments_get_se (&entrant->gain));
}

/* How many random items each of its responses is worth; the whole test is the most that counts. */
static double
get_worth (const TailorContest *contest, const TailorEntrant *entrant)
{
  const double length = tailor_validity_curve_find_responses (
      &contest->fixed, MIN (mean (&entrant->validity), tailor_contest_get_full_validity (contest)));

  return length / mean (&entrant->responses);
}

/* The method to lead with: of those that beat a fixed test, the best that needs no calibration, and
 * else the best of all. */
static const TailorEntrant *
find_leader (const TailorContest *contest)
{
  const TailorEntrant *leader = NULL;

  for (const TailorEntrant *entrant = contest->entrants;
       entrant < contest->entrants + contest->n_entrants; entrant++)
    {
      if (entrant->failure != NULL
          || tailor_method_has_traits (entrant->name, TAILOR_METHOD_IS_BASELINE)
          || !beats_fixed (entrant))
        continue;
      if (leader == NULL || (leader->precalibration != NULL && entrant->precalibration == NULL)
          || ((leader->precalibration == NULL) == (entrant->precalibration == NULL)
              && get_worth (contest, entrant) > get_worth (contest, leader)))
        leader = entrant;
    }

  return leader;
}

/* The best short form's validity at the length of @entrant, or NAN. */
static double
get_short_validity (const TailorContest *contest, const TailorEntrant *entrant)
{
  const TailorEntrant *form = tailor_contest_find (
      contest, tailor_method_find_by_traits (TAILOR_METHOD_IS_BEST_FORM)->name);

  return form != NULL
             ? tailor_validity_curve_find_validity (&form->curve, mean (&entrant->responses))
             : NAN;
}

static void
append_lead (GString *sentence, const TailorContest *contest, const TailorEntrant *leader)
{
  const double worth =
      tailor_validity_curve_find_responses (&contest->fixed, mean (&leader->validity));
  const char *label = tailor_method_get_label (leader->name);

  if (isnan (worth))
    g_string_append_printf (
        sentence,
        _ ("%s: %.1f responses per person measure better than number right on the whole test."),
        label, mean (&leader->responses));
  else
    g_string_append_printf (
        sentence, _ ("%s: %.1f responses per person measure as well as %.0f random items."), label,
        mean (&leader->responses), worth);
  if (leader->precalibration == NULL)
    g_string_append_printf (sentence, " %s", _ ("It needs no calibration sample."));
}

static char *
build_sentence (const TailorContest *contest)
{
  const TailorEntrant *leader = find_leader (contest);
  GString *sentence = g_string_new (NULL);
  guint n_tailored = 0, n_behind_short = 0;

  if (isnan (tailor_contest_get_full_validity (contest)))
    g_string_append (sentence, _ ("The persons do not differ enough to compare methods on them."));
  else if (leader == NULL)
    g_string_append (
        sentence,
        _ ("No method measures clearly better here than a random fixed test of the same length."));
  else
    append_lead (sentence, contest, leader);

  for (const TailorEntrant *entrant = contest->entrants;
       leader != NULL && entrant < contest->entrants + contest->n_entrants; entrant++)
    if (entrant->failure == NULL && tailor_entrant_is_tailored (entrant))
      {
        n_tailored++;
        n_behind_short += mean (&entrant->validity) <= get_short_validity (contest, entrant);
        if (!beats_fixed (entrant))
          g_string_append_printf (g_string_append_c (sentence, ' '),
                                  _ ("%s: no clear gain over random items."),
                                  tailor_method_get_label (entrant->name));
      }

  if (n_tailored > 0 && n_behind_short == n_tailored)
    g_string_append_printf (
        sentence, " %s",
        _ ("Tailoring does not beat the best short form, which needs a calibration sample."));
  else if (leader != NULL && tailor_entrant_is_tailored (leader)
           && mean (&leader->validity) <= get_short_validity (contest, leader))
    g_string_append_printf (
        g_string_append_c (sentence, ' '),
        _ ("The best short form, which needs a calibration sample, does at least as well as “%s”."),
        tailor_method_get_label (leader->name));

  return g_string_free (sentence, FALSE);
}

static void
add_notes (TailorResult *result, const TailorContest *contest)
{
  for (const TailorEntrant *entrant = contest->entrants;
       entrant < contest->entrants + contest->n_entrants; entrant++)
    {
      const char *label = tailor_method_get_label (entrant->name);
      const double by_short_form = get_short_validity (contest, entrant);

      if (entrant->failure != NULL)
        {
          tailor_notes_add (result->notes, TAILOR_NOTE_INFO, _ ("%s could not be run. %s"), label,
                            entrant->failure);
          continue;
        }
      if (entrant->precalibration != NULL)
        {
          g_autofree char *cost =
              tailor_precalibration_describe (entrant->precalibration, entrant->name);

          tailor_notes_add (result->notes, TAILOR_NOTE_INFO, "%s", cost);
        }
      if (tailor_entrant_is_tailored (entrant) && mean (&entrant->validity) <= by_short_form)
        tailor_notes_add (result->notes, TAILOR_NOTE_INFO,
                          _ ("%s: its validity of %.3f does not beat the %.3f of the best "
                             "short form of the same length."),
                          label, mean (&entrant->validity), by_short_form);
    }
}

void
tailor_compare_summarise (TailorResult *result,
                          const TailorContest *contest,
                          gboolean real,
                          double target)
{
  const double full = tailor_contest_get_full_validity (contest);
  const double sought = isnan (target) ? floor (100 * TARGET_SHARE * full) / 100 : target;

  result->sentence = build_sentence (contest);
  for (gsize m = 0; m < contest->n_entrants; m++)
    if (contest->entrants[m].failure == NULL)
      {
        const TailorEntrant *entrant = &contest->entrants[m];
        g_autofree char *key = g_strconcat ("length_needed.", entrant->name, NULL);
        g_autofree char *title = g_strdup_printf (_ ("%s: length for validity %.2f"),
                                                  tailor_method_get_label (entrant->name), sought);

        if (!isnan (sought))
          tailor_result_add_headline (
              result,
              &(TailorColumn){ key, title, TAILOR_COLUMN_NUMBER, 1,
                               N_ ("The responses per person that reach the target validity"),
                               .wording = unreached },
              tailor_validity_curve_find_responses (tailor_contest_get_curve (contest, entrant),
                                                    sought));
      }
  tailor_result_add_value (
      result, &(TailorColumn){ "target_validity", N_ ("Target validity"), TAILOR_COLUMN_NUMBER, 3 },
      sought);
  tailor_result_add_value (
      result,
      &(TailorColumn){ "full_validity", N_ ("Validity of the whole test"), TAILOR_COLUMN_NUMBER, 3,
                       N_ ("Of number right on every item that could be asked") },
      full);
  tailor_result_add_value (
      result, &(TailorColumn){ "replications", N_ ("Replications"), TAILOR_COLUMN_NUMBER },
      contest->n_heats);
  add_notes (result, contest);
  tailor_result_add_table (result, new_methods_table (contest, real, sought));
  tailor_result_add_table (result, new_curves_table (contest, real));
}
