#include "commands/study/tailor-study-report.h"

#include <glib/gi18n.h>

/* Returns: (nullable) */
static const TailorPresetReport *
get_preset_report (const TailorStudyDesign *design)
{
  return design->preset == TAILOR_PRESET_CUDECK_1979 ? &tailor_paper_report : NULL;
}

static char *
describe (const TailorStudyDesign *design, const char *data)
{
  const TailorPresetReport *preset = get_preset_report (design);
  g_autofree char *n = tailor_format_number (design->n_replications, TAILOR_COLUMN_NUMBER, 0);
  g_autofree char *cells =
      g_strdup_printf (ngettext ("%zu cell", "%zu cells", design->n_cells), design->n_cells);
  g_autofree char *replications =
      g_strdup_printf (ngettext ("%s replication", "%s replications", design->n_replications), n);

  if (data == NULL)
    data = preset != NULL ? _ (preset->subject) : _ ("Simulated examinees");

  return g_strdup_printf ("%s · %s × %s", data, cells, replications);
}

/* An arm's mean over the conditions. */
static double
average (const TailorStudyDesign *design,
         const TailorStudyMeans *means,
         TailorMeasure measure,
         gsize arm)
{
  return tailor_study_means_average (means, measure, arm, design->n_arms);
}

/* The standard error of the difference between two arms' averages: paired where they are a pair,
 * and else as if they had seen different examinees, which overstates it. */
static double
get_contrast_se (const TailorStudyDesign *design,
                 const TailorStudyMeans *means,
                 TailorMeasure measure,
                 gsize a,
                 gsize b)
{
  for (gsize p = 0; p < design->n_pairs; p++)
    if (design->pairs[p].first == MAX (a, b) && design->pairs[p].second == MIN (a, b))
      return tailor_totals_pool_se (means->pairs, means->n_pairs, measure, p, design->n_pairs);

  return hypot (tailor_study_means_get_average_se (means, measure, a, design->n_arms),
                tailor_study_means_get_average_se (means, measure, b, design->n_arms));
}

static char *
conclude_one (const TailorStudyDesign *design,
              const TailorStudyMeans *means,
              TailorMeasure measure,
              gsize arm)
{
  g_autofree char *name = tailor_study_design_describe_arm (design, arm);
  const double share = 100 * average (design, means, TAILOR_MEASURE_SHARE_ASKED, arm);
  const double validity = average (design, means, measure, arm);

  if (isnan (validity))
    return g_strdup_printf (_ ("On average, “%s” asked %.0f%% of the questions. The persons could "
                               "not be ranked, so there is no validity."),
                            name, share);

  return g_strdup_printf (
      tailor_study_design_is_real (design) && measure == TAILOR_MEASURE_PERSON_VALIDITY
          ? _ ("On average, “%s” asked %.0f%% of the questions, and its order of the persons "
               "correlated %.3f with that of the full test.")
          : _ ("On average, “%s” asked %.0f%% of the questions and ordered the persons with a "
               "validity of %.3f."),
      name, share, validity);
}

static char *
conclude_two (const TailorStudyDesign *design,
              const TailorStudyMeans *means,
              TailorMeasure measure,
              gsize best,
              gsize worst)
{
  g_autofree char *best_name = tailor_study_design_describe_arm (design, best);
  g_autofree char *worst_name = tailor_study_design_describe_arm (design, worst);
  const double high = average (design, means, measure, best);
  const double low = average (design, means, measure, worst);

  return g_strdup_printf (
      high - low > 2 * get_contrast_se (design, means, measure, best, worst)
          ? _ ("On average, “%s” ordered the persons best (a correlation of %.3f from %.1f "
               "responses each) and “%s” worst (%.3f from %.1f).")
          : _ ("These replications cannot tell which orders the persons better: “%s” (a "
               "correlation of %.3f from "
               "%.1f responses each) and “%s” (%.3f from %.1f) are within sampling error."),
      best_name, high, average (design, means, TAILOR_MEASURE_RESPONSES_PER_PERSON, best),
      worst_name, low, average (design, means, TAILOR_MEASURE_RESPONSES_PER_PERSON, worst));
}

static gsize
count_means (const TailorStudyDesign *design,
             const TailorStudyMeans *means,
             TailorMeasure measure,
             gsize arm)
{
  gsize n = 0;

  for (gsize cell = arm; cell < design->n_cells; cell += design->n_arms)
    n += (means->cells[cell].measures[measure].n > 0)
         + (means->cells[cell].measures[TAILOR_MEASURE_SHARE_ASKED].n > 0);

  return n;
}

/* Arms are ranked only if they have means under as many conditions as any other has, and the best
 * is set only against those of its own length. */
static char *
rank_arms (const TailorStudyDesign *design, const TailorStudyMeans *means)
{
  const TailorMeasure measure = tailor_study_design_get_validity (design);
  const gssize length = tailor_study_design_find_factor (design, "length");
  gsize best = 0, worst, most = 0;

  for (gsize arm = 0; arm < design->n_arms; arm++)
    {
      const gsize n = count_means (design, means, measure, arm);

      if (n > most
          || (n == most
              && average (design, means, measure, arm) > average (design, means, measure, best)))
        best = arm;
      most = MAX (most, n);
    }

  worst = best;
  for (gsize arm = 0; arm < design->n_arms; arm++)
    if (count_means (design, means, measure, arm) == most
        && (length < 0
            || tailor_study_design_cells_agree (design, arm, best, TAILOR_FACTOR_BIT (length)))
        && average (design, means, measure, arm) <= average (design, means, measure, worst))
      worst = arm;

  return best == worst ? conclude_one (design, means, measure, best)
                       : conclude_two (design, means, measure, best, worst);
}

static gboolean
is_tailor_and_baseline (const char *method, const char *other)
{
  return tailor_method_has_traits (method, TAILOR_METHOD_USES_NET_SCORES)
         && tailor_method_has_traits (other, TAILOR_METHOD_IS_BASELINE);
}

/* Returns: (transfer full) (nullable): how TAILOR fared against the random fixed test. */
static char *
judge_tailoring (const TailorStudyDesign *design, const TailorStudyMeans *means)
{
  gsize n = 0, n_better = 0, n_worse = 0;

  for (gsize i = 0; i < means->n_pairs; i++)
    {
      const TailorPair *pair = &design->pairs[i % design->n_pairs];
      const char *first = tailor_study_design_get_method (design, pair->first);
      const char *second = tailor_study_design_get_method (design, pair->second);
      const int sign =
          is_tailor_and_baseline (first, second) - is_tailor_and_baseline (second, first);
      const TailorMoments *gain =
          &means->pairs[i].measures[tailor_study_design_get_validity (design)];

      n += sign != 0 && gain->n > 1;
      n_better += sign * gain->mean > 2 * tailor_moments_get_se (gain);
      n_worse += sign * gain->mean < -2 * tailor_moments_get_se (gain);
    }
  if (n == 0 || !tailor_settings_is_given (design->settings, "length"))
    return NULL;

  return g_strdup_printf (ngettext ("In %zu comparison with a random fixed test, TAILOR did "
                                    "clearly better in %zu and clearly worse in %zu.",
                                    "In %zu comparisons with a random fixed test, TAILOR did "
                                    "clearly better in %zu and clearly worse in %zu.",
                                    n),
                          n, n_better, n_worse);
}

static char *
conclude (const TailorStudy *study, const TailorStudyMeans *means)
{
  g_autofree char *ranking = NULL;
  g_autofree char *verdict = NULL;

  if (study->n_units < study->design->n_conditions)
    return g_strdup (_ ("No replication is finished for every cell."));
  if (isnan (tailor_study_means_average (means, TAILOR_MEASURE_SHARE_ASKED, 0, 1)))
    return g_strdup (_ ("No replication gave an outcome."));

  ranking = rank_arms (study->design, means);
  verdict = judge_tailoring (study->design, means);

  return g_strjoin (" ", ranking, verdict, NULL);
}

static void
add_values (TailorResult *result, const TailorStudy *study, const TailorStudyMeans *means)
{
  static const TailorColumn replications = { "replications", N_ ("Replications"),
                                             TAILOR_COLUMN_NUMBER, 0,
                                             N_ ("Finished in every cell") };
  static const TailorColumn failed = { "failed", N_ ("Failed runs"), TAILOR_COLUMN_NUMBER };
  const TailorStudyDesign *design = study->design;
  const TailorPresetReport *preset = get_preset_report (design);
  const TailorMeasure headlines[] = { preset != NULL ? preset->headline
                                                     : tailor_study_design_get_validity (design),
                                      TAILOR_MEASURE_SHARE_ASKED };
  gsize n_failed = 0;

  tailor_result_add_headline (result, &replications,
                              tailor_study_count_runs (study, design->n_cells - 1));
  /* A mean over different methods would say nothing. */
  for (gsize i = 0; design->n_arms == 1 && i < G_N_ELEMENTS (headlines); i++)
    tailor_result_add_headline (result, tailor_study_design_get_column (design, headlines[i]),
                                tailor_study_means_average (means, headlines[i], 0, 1));

  for (gsize cell = 0; cell < design->n_cells; cell++)
    n_failed += means->failures[cell].count;
  tailor_result_add_headline (result, &failed, n_failed);
  if (n_failed > 0)
    tailor_notes_add (
        result->notes, TAILOR_NOTE_INFO,
        ngettext ("%zu run failed and is left out of the means; the table of failures says why.",
                  "%zu runs failed and are left out of the means; the table of failures says why.",
                  n_failed),
        n_failed);
}

static void
note_idle_lists (TailorResult *result, const TailorSettings *settings)
{
  for (gsize i = 0; i < tailor_settings_get_n_specs (settings); i++)
    {
      const TailorSettingSpec *spec = tailor_settings_get_spec (settings, i, NULL);
      g_auto (GStrv) values = tailor_settings_get_list (settings, spec->name);

      if (g_strv_length (values) > 1 && !tailor_settings_applies (settings, spec->name))
        tailor_notes_add (
            result->notes, TAILOR_NOTE_INFO,
            _ ("%s applies to no model or method of this study, so it is not crossed."),
            _ (spec->label));
    }
}

static void
add_notes (TailorResult *result, const TailorStudy *study, const TailorStudyMeans *means)
{
  const TailorStudyDesign *design = study->design;
  const TailorMeasure validity = tailor_study_design_get_validity (design);
  gsize n_unranked = 0;

  for (gsize cell = 0; cell < design->n_cells; cell++)
    n_unranked += tailor_study_count_runs (study, cell) - means->failures[cell].count
                  - means->cells[cell].measures[validity].n;
  if (n_unranked > 0)
    tailor_notes_add (
        result->notes, TAILOR_NOTE_INFO,
        ngettext (
            "%zu run gave no validity, as when all persons tie, and is left out of its mean.",
            "%zu runs gave no validity, as when all persons tie, and are left out of its mean.",
            n_unranked),
        n_unranked);

  note_idle_lists (result, design->settings);
  for (gsize arm = 0; arm < design->n_arms && design->data.digest == 0; arm++)
    if (tailor_method_has_traits (tailor_study_design_get_method (design, arm),
                                  TAILOR_METHOD_TAKES_TRUE_ITEMS))
      {
        tailor_notes_add (result->notes, TAILOR_NOTE_INFO, "%s",
                          _ ("The calibrated adaptive test is given the true item "
                             "parameters: it shows a limit that no calibration reaches."));
        break;
      }
  if (design->n_shards > 1)
    tailor_notes_add (result->notes, TAILOR_NOTE_INFO,
                      _ ("This is shard %zu of %zu. Merge them for the whole study."),
                      design->shard, design->n_shards);
  if (tailor_study_design_is_real (design))
    tailor_notes_add (
        result->notes, TAILOR_NOTE_INFO, "%s",
        _ ("The samples all come from one file, so the standard errors describe that file and not "
           "a population."));
  if (tailor_study_design_is_real (design) && validity == TAILOR_MEASURE_PERSON_VALIDITY)
    tailor_notes_add (
        result->notes, TAILOR_NOTE_INFO, "%s",
        _ ("Agreement with the full score flatters every method, because the items asked are part "
           "of that score. Sample fewer items than the file has to judge by the rest."));
}

TailorResult *
tailor_study_report (const TailorStudy *study,
                     const TailorStudyMeans *means,
                     const TailorRequest *origin)
{
  const TailorPresetReport *preset = get_preset_report (study->design);
  TailorResult *result = tailor_request_new_result (origin);
  g_autofree char *data = g_steal_pointer (&result->subject);

  result->subject = describe (study->design, data);
  result->detail = tailor_study_copy (study);
  result->partial = study->n_units < tailor_study_count_due (study);

  add_values (result, study, means);
  if (preset != NULL)
    preset->add_findings (result, study, means);
  if (result->sentence == NULL)
    result->sentence = conclude (study, means);
  add_notes (result, study, means);
  tailor_study_add_tables (result, study, means, preset == NULL);
  tailor_study_add_figures (result, study, means);

  return result;
}
