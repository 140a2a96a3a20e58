#include <glib/gi18n.h>

#include "app/page/tailor-page.h"

#define TAILOR_TYPE_SCORES_PAGE (tailor_scores_page_get_type ())
G_DECLARE_FINAL_TYPE (TailorScoresPage, tailor_scores_page, TAILOR, SCORES_PAGE, TailorPage)

struct _TailorScoresPage
{
  TailorPage parent_instance;
};

G_DEFINE_FINAL_TYPE (TailorScoresPage, tailor_scores_page, TAILOR_TYPE_PAGE)

static const TailorAnalysisSpec analysis = {
  .name = "score",
  .job = "score",
  .flags = TAILOR_ANALYSIS_AUTOMATIC,
};

/* The job draws nothing at random that would matter. */
static const char *const hidden_settings[] = { "seed", NULL };

/* A bank takes the place of a calibration, and needs its population stated. */
static gboolean
shows_setting (TailorPage *page, const char *name)
{
  const gboolean has_bank = tailor_settings_is_given (tailor_page_get_settings (page), "bank");

  if (g_str_equal (name, "model") || g_str_equal (name, "dimensions"))
    return !has_bank;

  return has_bank || !g_str_has_prefix (name, "population-");
}

static void
tailor_scores_page_class_init (TailorScoresPageClass *klass)
{
  TailorPageClass *page_class = TAILOR_PAGE_CLASS (klass);

  page_class->name = "scores";
  page_class->title = N_ ("Scores");
  page_class->icon_name = "tailor-scores-symbolic";
  page_class->summary = N_ (
      "Give each person a score with its error, and turn raw scores into percentiles and a scale.");
  page_class->help = N_ (
      "Each person’s ability is estimated from all their answers, so two persons with the same raw "
      "score may differ. "
      "The conversion table needs only the raw score, and suits a test that is marked by hand.\n\n"
      "With an item bank, the scores are on its scale and can be compared from year to year. "
      "Without one, the items are "
      "calibrated on these answers, and the scale refers to this group.\n\n"
      "With a cut score, the page says who passes, and how often such decisions are right.");
  page_class->question = N_ ("What does each score mean, and who passes?");
  page_class->group = TAILOR_PAGE_GROUP_DATA;
  page_class->is_about_answers = TRUE;
  page_class->analysis = &analysis;
  page_class->hidden_settings = hidden_settings;
  page_class->shows_setting = shows_setting;
}

static void
tailor_scores_page_init (TailorScoresPage *self)
{
}
