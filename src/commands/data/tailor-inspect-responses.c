#include <glib/gi18n.h>

#include "commands/data/tailor-inspect.h"
#include "core/tailor-statistics.h"
#include "io/tailor-reading.h"

/* The one-sided 5% point of the normal distribution. */
#define CRITICAL_Z 1.645
#define WEAK_CORRELATION 0.1
/* Below this many persons, reliability and scalability are mostly noise. */
#define FEW_PERSONS 10
/* Past this share of missing answers, counting them as wrong misleads. */
#define MUCH_MISSING 0.1

static const char *const remarks[TAILOR_N_VERDICTS] = {
  [TAILOR_VERDICT_UNANSWERED] = N_ ("Not answered"),
  [TAILOR_VERDICT_ALL_RIGHT] = N_ ("Always right"),
  [TAILOR_VERDICT_ALL_WRONG] = N_ ("Always wrong"),
  [TAILOR_VERDICT_MISKEYED] = N_ ("Probably miskeyed"),
  [TAILOR_VERDICT_WEAK] = N_ ("Check the key"),
};

/* An item is doubted if its correlation is below 0.1 and, beyond sampling error, below half that of
 * the median item. Nearly everyone passing lowers a correlation too, and is no sign of a bad key.
 */
static TailorItemVerdict
judge_item (const TailorItemAnalysis *analysis, gsize j, double median)
{
  const double share = analysis->item_share[j], r = analysis->item_rest[j];
  const double highest =
      tanh (atanh (MAX (r, -0.999)) + CRITICAL_Z / sqrt (analysis->item_answered[j] - 3));

  if (isnan (share))
    return TAILOR_VERDICT_UNANSWERED;
  if (share == 0 || share == 1)
    return share == 1 ? TAILOR_VERDICT_ALL_RIGHT : TAILOR_VERDICT_ALL_WRONG;
  if (!(r < WEAK_CORRELATION && highest < (share > 0.9 ? 0 : fmax (median / 2, 0))))
    return TAILOR_VERDICT_SOUND;

  return r < 0 ? TAILOR_VERDICT_MISKEYED : TAILOR_VERDICT_WEAK;
}

/* Returns: (transfer full): a TailorItemVerdict for each item. */
static guint8 *
judge_items (const TailorItemAnalysis *analysis, gsize n_items)
{
  g_autofree guint32 *order = g_new (guint32, n_items);
  const gsize n = tailor_order (analysis->item_rest, n_items, order);
  guint8 *verdicts = g_malloc (n_items);

  for (gsize j = 0; j < n_items; j++)
    verdicts[j] = judge_item (analysis, j, n > 0 ? analysis->item_rest[order[n / 2]] : NAN);

  return verdicts;
}

static const char *
verdict_note (TailorItemVerdict verdict, gsize n)
{
  switch (verdict)
    {
    case TAILOR_VERDICT_UNANSWERED:
      return ngettext ("Nobody answered the item %s.", "Nobody answered the items %s.", n);
    case TAILOR_VERDICT_ALL_RIGHT:
      return ngettext ("The item %s is constant: every answer to it is right.",
                       "The items %s are constant: every answer to them is right.", n);
    case TAILOR_VERDICT_ALL_WRONG:
      return ngettext ("The item %s is constant: every answer to it is wrong.",
                       "The items %s are constant: every answer to them is wrong.", n);
    case TAILOR_VERDICT_MISKEYED:
      return ngettext ("The item %s is probably miskeyed: abler persons do worse on it.",
                       "The items %s are probably miskeyed: abler persons do worse on them.", n);
    default:
      return ngettext (
          "The item %s may be miskeyed or flawed: abler persons do hardly better on it.",
          "The items %s may be miskeyed or flawed: abler persons do hardly better on them.", n);
    }
}

static void
add_notes (TailorResult *result,
           const TailorAnswers *answers,
           const TailorItemAnalysis *analysis,
           const guint8 *verdicts)
{
  g_autoptr (TailorReading) quoter = tailor_reading_new (NULL, NULL);
  g_autoptr (GPtrArray) names = g_ptr_array_new ();

  for (TailorItemVerdict verdict = TAILOR_VERDICT_UNANSWERED; verdict < TAILOR_N_VERDICTS;
       verdict++)
    {
      for (gsize j = 0; j < answers->n_items; j++)
        if (verdicts[j] == verdict)
          g_ptr_array_add (names, (char *) tailor_labels_get (answers->item_labels, j));
      if (names->len > 0)
        tailor_notes_add (result->notes, TAILOR_NOTE_INFO, verdict_note (verdict, names->len),
                          tailor_reading_quote_all (quoter, names));
      g_ptr_array_set_size (names, 0);
    }

  for (gsize i = 0; i < answers->n_persons; i++)
    if (analysis->person_answered[i] == 0)
      g_ptr_array_add (names, (char *) tailor_labels_get (answers->person_labels, i));
  if (names->len > 0)
    tailor_notes_add (result->notes, TAILOR_NOTE_INFO,
                      ngettext ("%u person answered nothing: %s.",
                                "%u persons answered nothing: %s.", names->len),
                      names->len, tailor_reading_quote_all (quoter, names));
  if (tailor_result_get_value (result, "share_missing") > 0)
    tailor_notes_add (result->notes, TAILOR_NOTE_INFO,
                      _ ("The scores and KR-20 count a missing answer as not right. The items’ "
                         "statistics, H and the Guttman errors use only the answers given."));
}

/* The bounds are Mokken's (1971). */
static const char *
describe_scale (double h)
{
  if (h == 1)
    return _ ("The answers form a perfect Guttman scale, which is what TAILOR assumes.");
  if (h >= 0.5)
    return _ ("The answers form a strong scale, near to the one that TAILOR assumes.");
  if (h >= 0.4)
    return _ ("The answers form a medium scale, fairly near to the one that TAILOR assumes.");
  if (h >= 0.3)
    return _ ("The answers form a weak scale, some way from the one that TAILOR assumes.");

  return _ ("The answers are far from the scale that TAILOR assumes.");
}

static const char *
describe_reliability (double value)
{
  if (value >= 0.9)
    return _ ("The test is highly reliable.");
  if (value >= 0.7)
    return _ ("The test is reliable enough for most uses.");
  if (value >= 0.5)
    return _ ("The test is only moderately reliable.");

  return _ ("The test is not reliable.");
}

static char *
write_sentence (const TailorAnswers *answers,
                const TailorItemAnalysis *analysis,
                double share_missing)
{
  const double reliability =
      share_missing > MUCH_MISSING ? analysis->kr20_answered : analysis->kr20;

  if (answers->n_persons < FEW_PERSONS || answers->n_items < 2)
    return g_strdup (
        _ ("There are too few persons or items to judge the test’s reliability or its scale."));
  if (isnan (reliability) || isnan (analysis->h))
    return g_strdup (
        _ ("The answers vary too little to judge the test’s reliability or its scale."));

  return g_strjoin (
      " ", describe_reliability (reliability), describe_scale (analysis->h),
      share_missing > MUCH_MISSING
          ? _ ("This rests on the answers given: with so many missing, KR-20 itself misleads.")
          : NULL,
      NULL);
}

static void
add_values (TailorResult *result, const TailorAnswers *answers, const TailorItemAnalysis *analysis)
{
  static const TailorColumn columns[] = {
    { "persons", N_ ("Persons"), TAILOR_COLUMN_NUMBER },
    { "items", N_ ("Items"), TAILOR_COLUMN_NUMBER },
    { "share_missing", N_ ("Missing"), TAILOR_COLUMN_PERCENT, 1,
      N_ ("The share of cells with no answer") },
    { "kr20", N_ ("KR-20"), TAILOR_COLUMN_NUMBER, 3,
      N_ ("The reliability of the number-right score") },
    { "loevinger_h", N_ ("Loevinger’s H"), TAILOR_COLUMN_NUMBER, 3,
      N_ ("1 for a perfect Guttman scale, 0 for unrelated items") },
    { "guttman_error_share", N_ ("Guttman errors"), TAILOR_COLUMN_PERCENT, 1,
      N_ ("Of the pairs of a right and a wrong answer by one person, the share where the harder "
          "item is the right one") },
    { "guttman_errors", N_ ("Number of Guttman errors"), TAILOR_COLUMN_NUMBER },
    { "mean_score", N_ ("Mean score"), TAILOR_COLUMN_NUMBER, 2 },
    { "score_sd", N_ ("Standard deviation of scores"), TAILOR_COLUMN_NUMBER, 2 },
    { "kr20_answered", N_ ("KR-20 from the answers given"), TAILOR_COLUMN_NUMBER, 3,
      N_ ("What the whole test’s reliability would be, from each pair of items among those who "
          "answered both") },
  };
  const gsize n_headlines = 6;
  TailorMoments scores = { 0 };
  double n_errors = 0, n_pairs = 0;

  for (gsize i = 0; i < answers->n_persons; i++)
    {
      tailor_moments_add (&scores, analysis->person_right[i]);
      n_errors += analysis->person_errors[i];
      n_pairs +=
          analysis->person_right[i] * (analysis->person_answered[i] - analysis->person_right[i]);
    }

  const double values[G_N_ELEMENTS (columns)] = {
    answers->n_persons,
    answers->n_items,
    1 - (double) tailor_answers_count (answers) / (answers->n_persons * answers->n_items),
    analysis->kr20,
    analysis->h,
    tailor_ratio (n_errors, n_pairs),
    n_errors,
    tailor_moments_get_mean (&scores),
    tailor_moments_get_sd (&scores),
    analysis->kr20_answered,
  };

  for (gsize v = 0; v < G_N_ELEMENTS (columns); v++)
    (v < n_headlines ? tailor_result_add_headline : tailor_result_add_value) (result, &columns[v],
                                                                              values[v]);
}

static TailorTable *
make_item_table (const TailorAnswers *answers,
                 const TailorItemAnalysis *analysis,
                 const guint8 *verdicts)
{
  static const TailorColumn columns[] = {
    { "item", N_ ("Item"), TAILOR_COLUMN_TEXT },
    { "proportion_right", N_ ("Right"), TAILOR_COLUMN_PERCENT, 1,
      N_ ("The share right, of those who answered the item") },
    { "item_rest", N_ ("Item–rest r"), TAILOR_COLUMN_NUMBER, 2,
      N_ ("The correlation with the share right of the other answers") },
    { "loevinger_h", N_ ("H"), TAILOR_COLUMN_NUMBER, 2,
      N_ ("Loevinger’s H over the pairs that the item is in") },
    { "share_missing", N_ ("Missing"), TAILOR_COLUMN_PERCENT, 1 },
    { "remark", N_ ("Remark"), TAILOR_COLUMN_TEXT },
    { NULL },
  };
  TailorTable *table =
      tailor_table_new (TAILOR_INSPECT_ITEM_TABLE, _ ("Items"), TAILOR_JSON_OBJECTS, columns);

  tailor_table_add_rows (table, answers->n_items);
  tailor_table_set_labels (table, 0, answers->item_labels);
  tailor_table_set_numbers (table, 1, analysis->item_share);
  tailor_table_set_numbers (table, 2, analysis->item_rest);
  tailor_table_set_numbers (table, 3, analysis->item_h);
  for (gsize j = 0; j < answers->n_items; j++)
    {
      tailor_table_set_number (table, j, 4, 1 - analysis->item_answered[j] / answers->n_persons);
      if (verdicts[j] != TAILOR_VERDICT_SOUND)
        tailor_table_set_text (table, j, 5, _ (remarks[verdicts[j]]));
    }

  return table;
}

static TailorTable *
make_person_table (const TailorAnswers *answers, const TailorItemAnalysis *analysis)
{
  static const TailorColumn columns[] = {
    { "person", N_ ("Person"), TAILOR_COLUMN_TEXT },
    { "score", N_ ("Number right"), TAILOR_COLUMN_NUMBER },
    { "answered", N_ ("Answered"), TAILOR_COLUMN_NUMBER },
    { "guttman_errors", N_ ("Guttman errors"), TAILOR_COLUMN_NUMBER, 0,
      N_ ("Pairs of an easier item failed and a harder one passed") },
    { "guttman_error_share", N_ ("Error share"), TAILOR_COLUMN_PERCENT, 1,
      N_ ("The errors, of the most that this score allows") },
    { NULL },
  };
  TailorTable *table =
      tailor_table_new ("person_statistics", _ ("Persons"), TAILOR_JSON_NONE, columns);

  tailor_table_add_rows (table, answers->n_persons);
  tailor_table_set_labels (table, 0, answers->person_labels);
  tailor_table_set_numbers (table, 1, analysis->person_right);
  tailor_table_set_numbers (table, 2, analysis->person_answered);
  tailor_table_set_numbers (table, 3, analysis->person_errors);
  for (gsize i = 0; i < answers->n_persons; i++)
    {
      const double most =
          analysis->person_right[i] * (analysis->person_answered[i] - analysis->person_right[i]);

      if (most > 0)
        tailor_table_set_number (table, i, 4, analysis->person_errors[i] / most);
    }

  return table;
}

gboolean
tailor_inspect_responses (TailorResult *result,
                          const TailorAnswers *answers,
                          TailorContext *context,
                          GError **error)
{
  g_autoptr (TailorItemAnalysis) analysis = tailor_item_analysis_new (answers, context, error);
  g_autofree double *counts = g_new0 (double, answers->n_items + 1);
  g_autofree guint8 *verdicts = NULL;

  if (analysis == NULL)
    return FALSE;

  verdicts = judge_items (analysis, answers->n_items);
  for (gsize i = 0; i < answers->n_persons; i++)
    counts[(gsize) analysis->person_right[i]]++;

  add_values (result, answers, analysis);
  result->sentence =
      write_sentence (answers, analysis, tailor_result_get_value (result, "share_missing"));
  add_notes (result, answers, analysis, verdicts);
  tailor_result_add_table (result, make_item_table (answers, analysis, verdicts));
  tailor_result_add_table (result, make_person_table (answers, analysis));
  tailor_inspect_add_scores (result, counts, answers->n_items);
  tailor_inspect_add_item_figure (result, answers, analysis, verdicts);

  return TRUE;
}
