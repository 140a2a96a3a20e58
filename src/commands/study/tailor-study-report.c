#include "commands/study/tailor-study-report.h"

#include <glib/gi18n.h>

#include "commands/run/tailor-run-decisions.h"
#include "core/tailor-sentences.h"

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
      g_strdup_printf (ngettext ("%'zu cell", "%'zu cells", design->n_cells), design->n_cells);
  g_autofree char *replications =
      g_strdup_printf (ngettext ("%s replication", "%s replications", design->n_replications), n);

  if (data == NULL)
    data = preset != NULL ? _ (preset->subject) : _ ("Simulated examinees");

  return g_strdup_printf ("%s · %s × %s", data, cells, replications);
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
      return tailor_study_means_get_pair_se (means, measure, p);

  return hypot (tailor_study_means_get_average_se (means, measure, a),
                tailor_study_means_get_average_se (means, measure, b));
}

/* Whether the study has nothing to judge by but the full score, of which the items asked are part.
 * That cannot tell which method measures better. */
static gboolean
is_agreement (const TailorStudyDesign *design, TailorMeasure measure)
{
  return tailor_study_design_is_real (design) && measure == TAILOR_MEASURE_PERSON_VALIDITY;
}

static char *
conclude_one (const TailorStudyDesign *design,
              const TailorStudyMeans *means,
              TailorMeasure measure,
              gsize arm)
{
  g_autofree char *name = tailor_study_design_describe_arm (design, arm);
  const double share = 100 * tailor_study_means_average (means, TAILOR_MEASURE_SHARE_ASKED, arm);
  const double validity = tailor_study_means_average (means, measure, arm);

  if (isnan (validity))
    return g_strdup_printf (_ ("On average, “%s” asked %.0f%% of the questions. The persons could "
                               "not be ranked, so there is no validity."),
                            name, share);

  return g_strdup_printf (
      is_agreement (design, measure)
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
  const double high = tailor_study_means_average (means, measure, best);
  const double low = tailor_study_means_average (means, measure, worst);
  const char *format =
      _ ("These replications cannot tell which orders the persons better: “%s” (a correlation of "
         "%.3f from %.1f responses each) and “%s” (%.3f from %.1f) are within sampling error.");

  if (is_agreement (design, measure))
    format = _ ("On average, “%s” agreed most with the full score (a correlation of %.3f from %.1f "
                "responses each) and “%s” least (%.3f from %.1f). To see which measures better, "
                "sample fewer items than the file has, or compare the methods.");
  else if (high - low > 2 * get_contrast_se (design, means, measure, best, worst))
    format = _ ("On average, “%s” ordered the persons best (a correlation of %.3f from %.1f "
                "responses each) and “%s” worst (%.3f from %.1f).");

  return g_strdup_printf (
      format, best_name, high,
      tailor_study_means_average (means, TAILOR_MEASURE_RESPONSES_PER_PERSON, best), worst_name,
      low, tailor_study_means_average (means, TAILOR_MEASURE_RESPONSES_PER_PERSON, worst));
}

/* Fills @averages by arm, and @order with the arms from the least up. Returns how many have one. */
static gsize
order_arms (const TailorStudyMeans *means, TailorMeasure measure, double *averages, guint32 *order)
{
  for (gsize arm = 0; arm < means->n_arms; arm++)
    averages[arm] = tailor_study_means_average (means, measure, arm);

  return tailor_order (averages, means->n_arms, order);
}

/* The best and the worst are those of the table of methods, at whatever lengths. */
static char *
rank_arms (const TailorStudyDesign *design, const TailorStudyMeans *means)
{
  const TailorMeasure measure = tailor_study_design_get_validity (design);
  g_autofree double *averages = g_new (double, design->n_arms);
  g_autofree guint32 *order = g_new (guint32, design->n_arms);
  const gsize n_ranked = order_arms (means, measure, averages, order);
  gsize arm = 0;

  if (n_ranked > 1)
    return conclude_two (design, means, measure, order[n_ranked - 1], order[0]);
  if (n_ranked == 1)
    return conclude_one (design, means, measure, order[0]);

  while (arm < design->n_arms
         && isnan (tailor_study_means_average (means, TAILOR_MEASURE_SHARE_ASKED, arm)))
    arm++;
  if (arm == design->n_arms || tailor_study_means_has (means, measure))
    return g_strdup (
        _ ("No method has a validity under every condition, so they cannot be ranked."));

  return conclude_one (design, means, measure, arm);
}

/* For a study of one cell. */
static char *
describe_decisions (const TailorStudyDesign *design, const TailorStudyMeans *means)
{
  GString *text = g_string_new (NULL);
  TailorMeasures mean;

  tailor_totals_get_means (&means->cells[0], &mean);
  tailor_decisions_describe (text, mean.responses_per_person,
                             design->conditions[0].simulation.n_items, FALSE,
                             mean.decision_agreement);
  tailor_decisions_describe_base_rate (text, mean.pass_rate - mean.false_passes + mean.false_fails);
  tailor_decisions_describe_errors (text, &mean);

  return g_string_free (text, FALSE);
}

static void
describe_arm_decisions (GString *text,
                        const TailorStudyDesign *design,
                        const TailorStudyMeans *means,
                        gsize arm)
{
  g_autofree char *name = tailor_study_design_describe_arm (design, arm);

  tailor_sentences_add (
      text,
      _ ("With “%s”, %.1f items on average give the whole test’s decision for %.1f%% of "
         "candidates."),
      name, tailor_study_means_average (means, TAILOR_MEASURE_RESPONSES_PER_PERSON, arm),
      100 * tailor_study_means_average (means, TAILOR_MEASURE_DECISION_AGREEMENT, arm));
}

/* Returns: (transfer full) (nullable): the arms that agree most and least with the whole test's
 * decisions. Their lengths may differ, so neither is called the better. */
static char *
rank_decisions (const TailorStudyDesign *design, const TailorStudyMeans *means)
{
  const TailorMeasure measure = TAILOR_MEASURE_DECISION_AGREEMENT;
  g_autofree double *averages = g_new (double, design->n_arms);
  g_autofree guint32 *order = g_new (guint32, design->n_arms);
  const gsize n_ranked = order_arms (means, measure, averages, order);
  GString *text;

  if (n_ranked == 0)
    return NULL;
  if (design->n_cells == 1)
    return describe_decisions (design, means);

  text = g_string_new (NULL);
  describe_arm_decisions (text, design, means, order[n_ranked - 1]);
  if (n_ranked > 1)
    {
      const gsize most = order[n_ranked - 1], least = order[0];

      describe_arm_decisions (text, design, means, least);
      if (!(averages[most] - averages[least]
            > 2 * get_contrast_se (design, means, measure, most, least)))
        tailor_sentences_add (text, "%s", _ ("The two shares are within sampling error."));
      else if (n_ranked > 2)
        tailor_sentences_add (text, "%s", _ ("The other shares lie between."));
    }

  return g_string_free (text, FALSE);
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
  if (n == 0 || !tailor_settings_is_given (design->settings, "length")
      || is_agreement (design, tailor_study_design_get_validity (design)))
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
  if (means->n_earlier_units == study->n_units
      && means->left_out & TAILOR_MEASURE_BIT (tailor_study_design_get_validity (study->design)))
    return g_strdup (_ ("An earlier version of Tailor judged these replications in a way that does "
                        "not suit incomplete answers. Add replications, or run the study afresh."));
  if (!tailor_study_means_has (means, TAILOR_MEASURE_SHARE_ASKED))
    return g_strdup (_ ("No replication gave an outcome."));

  if ((ranking = rank_decisions (study->design, means)) != NULL)
    return g_steal_pointer (&ranking);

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
  const TailorMeasure usual =
      tailor_study_design_has_measure (design, TAILOR_MEASURE_DECISION_AGREEMENT)
          ? TAILOR_MEASURE_DECISION_AGREEMENT
          : tailor_study_design_get_validity (design);
  const TailorMeasure headlines[] = { preset != NULL ? preset->headline : usual,
                                      TAILOR_MEASURE_SHARE_ASKED };
  gsize n_failed = 0;

  tailor_result_add_headline (result, &replications,
                              tailor_study_count_runs (study, design->n_cells - 1));
  /* A mean over different methods would say nothing. */
  for (gsize i = 0; design->n_arms == 1 && i < G_N_ELEMENTS (headlines); i++)
    tailor_result_add_headline (result, tailor_study_design_get_column (design, headlines[i]),
                                tailor_study_means_average (means, headlines[i], 0));

  for (gsize cell = 0; cell < design->n_cells; cell++)
    n_failed += means->failures[cell].count;
  tailor_result_add_headline (result, &failed, n_failed);
  if (n_failed > 0)
    tailor_notes_add (
        result->notes, TAILOR_NOTE_WARNING,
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
note_earlier_rows (TailorResult *result,
                   const TailorStudyDesign *design,
                   const TailorStudyMeans *means)
{
  g_autoptr (GString) names = g_string_new (NULL);

  for (TailorMeasureSet left =
           means->left_out & tailor_measures_select (TAILOR_SHOWN_IN_STUDY_MEANS, G_MAXINT);
       left != 0;)
    g_string_append_printf (
        names, names->len > 0 ? ", %s" : "%s",
        _ (tailor_study_design_get_column (design, tailor_bits_pop (&left))->title));

  if (means->left_out != 0)
    tailor_notes_add (
        result->notes, TAILOR_NOTE_WARNING,
        _ ("Runs by an earlier version of Tailor: %'zu. It defined some measures differently for "
           "this design. Those values stay in the rows, and are left out of the means: %s."),
        means->n_earlier_units * design->n_arms, names->str);
  else if (means->n_earlier_units > 0)
    tailor_notes_add (result->notes, TAILOR_NOTE_INFO,
                      _ ("Runs by an earlier version of Tailor: %'zu. The measures are the same, "
                         "but its methods may differ in detail."),
                      means->n_earlier_units * design->n_arms);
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
  if (n_unranked > 0 && !(means->left_out & TAILOR_MEASURE_BIT (validity)))
    tailor_notes_add (
        result->notes, TAILOR_NOTE_INFO,
        ngettext (
            "%zu run gave no validity, as when all persons tie, and is left out of its mean.",
            "%zu runs gave no validity, as when all persons tie, and are left out of its mean.",
            n_unranked),
        n_unranked);

  note_earlier_rows (result, design, means);
  note_idle_lists (result, design->settings);
  for (gsize arm = 0; arm < design->n_arms && design->data.n_items == 0; arm++)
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
  if (is_agreement (design, validity)
      && !tailor_study_design_has_measure (design, TAILOR_MEASURE_DECISION_AGREEMENT))
    tailor_offers_add (
        tailor_notes_add (
            result->notes, TAILOR_NOTE_INFO, "%s",
            _ ("Agreement with the full score flatters every method, because the items asked are "
               "part "
               "of that score. Sample fewer items than the file has to judge by the rest."))
            ->offers,
        "items", NULL);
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

  tailor_settings_mark_unused (result->settings, "overwrite");
  if (!tailor_study_design_draws_items (study->design))
    tailor_settings_mark_unused (result->settings, "fixed-bank");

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
