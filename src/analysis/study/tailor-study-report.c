#include "analysis/study/tailor-study-report.h"

#include <glib/gi18n.h>

static char *
describe (const TailorDesign *design, const char *data)
{
  g_autofree char *n = tailor_format_number (design->n_replications, TAILOR_COLUMN_NUMBER, 0);
  g_autofree char *cells =
      g_strdup_printf (ngettext ("%zu cell", "%zu cells", design->n_cells), design->n_cells);
  g_autofree char *replications =
      g_strdup_printf (ngettext ("%s replication", "%s replications", design->n_replications), n);

  if (data == NULL)
    data = design->is_paper ? _ ("Cudeck, McCormick and Cliff (1979)") : _ ("Simulated examinees");

  return g_strdup_printf ("%s · %s × %s", data, cells, replications);
}

/* An arm's mean over the conditions. */
static double
average (const TailorDesign *design, const TailorTally *tally, TailorMetric metric, gsize arm)
{
  return tailor_tally_average (tally, metric, arm, design->n_arms);
}

/* The standard error of the difference between two arms' averages: paired where they are a pair,
 * and else as if they had seen different examinees, which overstates it. */
static double
get_contrast_se (const TailorDesign *design,
                 const TailorTally *tally,
                 TailorMetric metric,
                 gsize a,
                 gsize b)
{
  TailorMoments variances = { 0 };
  gsize p = 0;

  while (p < design->n_pairs
         && (design->pairs[p].first != MAX (a, b) || design->pairs[p].second != MIN (a, b)))
    p++;

  for (gsize c = 0; c < design->n_conditions; c++)
    {
      const double se =
          p < design->n_pairs
              ? tailor_moments_get_se (&tally->pairs[c * design->n_pairs + p].metrics[metric])
              : hypot (tailor_tally_get_se (tally, c * design->n_arms + a, metric),
                       tailor_tally_get_se (tally, c * design->n_arms + b, metric));

      tailor_moments_add (&variances, se * se);
    }

  return sqrt (tailor_moments_get_mean (&variances) / variances.n);
}

static char *
conclude_one (const TailorDesign *design, const TailorTally *tally, TailorMetric metric, gsize arm)
{
  g_autofree char *name = tailor_design_describe_arm (design, arm);
  const double share = 100 * average (design, tally, TAILOR_METRIC_SHARE_ASKED, arm);
  const double validity = average (design, tally, metric, arm);

  if (isnan (validity))
    return g_strdup_printf (_ ("On average, “%s” asked %.0f%% of the questions. The persons could "
                               "not be ranked, so there is no validity."),
                            name, share);

  return g_strdup_printf (
      tailor_design_is_real (design) && metric == TAILOR_METRIC_PERSON_VALIDITY
          ? _ ("On average, “%s” asked %.0f%% of the questions, and its order of the persons "
               "correlated %.3f with that of the full test.")
          : _ ("On average, “%s” asked %.0f%% of the questions and ordered the persons with a "
               "validity of %.3f."),
      name, share, validity);
}

static char *
conclude_two (const TailorDesign *design,
              const TailorTally *tally,
              TailorMetric metric,
              gsize best,
              gsize worst)
{
  g_autofree char *best_name = tailor_design_describe_arm (design, best);
  g_autofree char *worst_name = tailor_design_describe_arm (design, worst);
  const double high = average (design, tally, metric, best);
  const double low = average (design, tally, metric, worst);

  return g_strdup_printf (
      high - low > 2 * get_contrast_se (design, tally, metric, best, worst)
          ? _ ("On average, “%s” ordered the persons best (%.3f from %.1f responses each) and “%s” "
               "worst (%.3f from %.1f).")
          : _ ("These replications cannot tell which orders the persons better: “%s” (%.3f from "
               "%.1f responses each) and “%s” (%.3f from %.1f) are within sampling error."),
      best_name, high, average (design, tally, TAILOR_METRIC_RESPONSES, best), worst_name, low,
      average (design, tally, TAILOR_METRIC_RESPONSES, worst));
}

/* Arms are ranked only if they have a mean under as many conditions as any other has. */
static char *
conclude (const TailorStudy *study, const TailorTally *tally)
{
  const TailorDesign *design = study->design;
  const TailorMetric metric = tailor_design_get_validity (design);
  gsize best = 0, worst = 0, most = 0;

  if (study->n_units < design->n_conditions)
    return g_strdup (_ ("No replication is finished for every cell."));
  if (isnan (tailor_tally_average (tally, TAILOR_METRIC_SHARE_ASKED, 0, 1)))
    return g_strdup (_ ("No replication gave an outcome."));

  for (gsize arm = 0; arm < design->n_arms; arm++)
    {
      const double mean = average (design, tally, metric, arm);
      gsize n = 0;

      for (gsize cell = arm; cell < design->n_cells; cell += design->n_arms)
        n += (tally->cells[cell].metrics[metric].n > 0)
             + (tally->cells[cell].metrics[TAILOR_METRIC_SHARE_ASKED].n > 0);
      if (n > most || (n == most && mean > average (design, tally, metric, best)))
        best = arm;
      if (n > most || (n == most && mean <= average (design, tally, metric, worst)))
        worst = arm;
      most = MAX (most, n);
    }

  return best == worst ? conclude_one (design, tally, metric, best)
                       : conclude_two (design, tally, metric, best, worst);
}

static void
add_values (TailorResult *result, const TailorStudy *study, const TailorTally *tally)
{
  static const TailorColumn replications = { "replications", N_ ("Replications"),
                                             TAILOR_COLUMN_NUMBER, 0,
                                             N_ ("Finished in every cell") };
  static const TailorColumn failed = { "failed", N_ ("Failed runs"), TAILOR_COLUMN_NUMBER };
  const TailorDesign *design = study->design;
  const TailorMetric headlines[] = { design->is_paper ? TAILOR_METRIC_TAU_B
                                                      : tailor_design_get_validity (design),
                                     TAILOR_METRIC_SHARE_ASKED };
  gsize n_failed = 0;

  tailor_result_add_headline (result, &replications,
                              tailor_study_count_runs (study, design->n_cells - 1));
  /* A mean over different methods would say nothing. */
  for (gsize i = 0; design->n_arms == 1 && i < G_N_ELEMENTS (headlines); i++)
    tailor_result_add_headline (result, tailor_design_get_column (design, headlines[i]),
                                tailor_tally_average (tally, headlines[i], 0, 1));

  for (gsize cell = 0; cell < design->n_cells; cell++)
    n_failed += tally->cells[cell].n_failed;
  tailor_result_add_headline (result, &failed, n_failed);
  if (n_failed > 0)
    tailor_result_add_note (
        result,
        ngettext ("%zu run failed and is left out of the means; the table of failures says why.",
                  "%zu runs failed and are left out of the means; the table of failures says why.",
                  n_failed),
        n_failed);
}

static void
add_notes (TailorResult *result, const TailorStudy *study, const TailorTally *tally)
{
  const TailorDesign *design = study->design;
  const TailorMetric validity = tailor_design_get_validity (design);
  gsize n_unranked = 0;

  for (gsize cell = 0; cell < design->n_cells; cell++)
    n_unranked += tailor_study_count_runs (study, cell) - tally->cells[cell].n_failed
                  - tally->cells[cell].metrics[validity].n;
  if (n_unranked > 0)
    tailor_result_add_note (
        result,
        ngettext ("In %zu run all persons tied, so it is left out of the mean validity.",
                  "In %zu runs all persons tied, so they are left out of the mean validity.",
                  n_unranked),
        n_unranked);

  if (design->n_shards > 1)
    tailor_result_add_note (result, _ ("This is shard %zu of %zu. Merge them for the whole study."),
                            design->shard, design->n_shards);
  if (tailor_design_is_real (design))
    tailor_result_add_note (
        result, "%s",
        _ ("The samples all come from one file, so the standard errors describe that file and not "
           "a population."));
  if (tailor_design_is_real (design) && validity == TAILOR_METRIC_PERSON_VALIDITY)
    tailor_result_add_note (
        result, "%s",
        _ ("Agreement with the full score flatters every method, because the items asked are part "
           "of that score. Sample fewer items than the file has to judge by the rest."));
}

TailorResult *
tailor_study_report (const TailorStudy *study,
                     const TailorTally *tally,
                     const TailorRequest *origin)
{
  TailorResult *result = tailor_request_new_result (origin);
  g_autofree char *data = g_steal_pointer (&result->subject);

  result->subject = describe (study->design, data);
  result->detail = tailor_study_copy (study);
  result->partial = study->n_units < tailor_study_count_due (study);

  add_values (result, study, tally);
  if (study->design->is_paper)
    tailor_paper_report (result, study, tally);
  if (result->sentence == NULL)
    result->sentence = conclude (study, tally);
  add_notes (result, study, tally);
  tailor_study_add_tables (result, study, tally);
  tailor_study_add_figures (result, study, tally);

  return result;
}
