#include <glib/gi18n.h>

#include "app/page/tailor-page.h"

#define TAILOR_TYPE_COMPARE_PAGE (tailor_compare_page_get_type ())
G_DECLARE_FINAL_TYPE (TailorComparePage, tailor_compare_page, TAILOR, COMPARE_PAGE, TailorPage)

struct _TailorComparePage
{
  TailorPage parent_instance;
};

G_DEFINE_FINAL_TYPE (TailorComparePage, tailor_compare_page, TAILOR_TYPE_PAGE)

static const TailorAnalysisSpec analysis = {
  .name = "compare",
  .job = "compare",
  .flags = TAILOR_ANALYSIS_CHOOSES_EXAMINEES,
};

static void
tailor_compare_page_class_init (TailorComparePageClass *klass)
{
  TailorPageClass *page_class = TAILOR_PAGE_CLASS (klass);

  page_class->name = "compare";
  page_class->title = N_ ("Compare");
  page_class->icon_name = "tailor-compare-symbolic";
  page_class->summary =
      N_ ("Give several methods the same examinees, and see how many answers each one needs.");
  page_class->help = N_ (
      "Every method that you tick tests the same examinees. Validity is plotted against the "
      "answers that each person gave, so the curve that lies higher and further left is the better "
      "method.\n\n"
      "In a simulation, validity is the rank correlation with true ability. On real answers there "
      "is no truth, so some items are held out, and each method is judged by how well it predicts "
      "them.\n\n"
      "The conventional adaptive test and the best short form need a calibration sample first. The "
      "other methods need none.");
  page_class->question = N_ ("How much shorter could this test be?");
  page_class->group = TAILOR_PAGE_GROUP_TAILORING;
  page_class->number = 3;
  page_class->analysis = &analysis;
}

static void
tailor_compare_page_init (TailorComparePage *self)
{
}
