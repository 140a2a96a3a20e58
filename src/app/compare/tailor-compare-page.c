#include "app/compare/tailor-compare-page.h"

#include <glib/gi18n.h>

#include "app/widgets/tailor-result-view.h"

struct _TailorComparePage
{
  TailorPage parent_instance;

  TailorResultView *view;
};

G_DEFINE_FINAL_TYPE (TailorComparePage, tailor_compare_page, TAILOR_TYPE_PAGE)

static void
tailor_compare_page_show_result (TailorPage *page, const TailorResult *result)
{
  tailor_result_view_set_result (TAILOR_COMPARE_PAGE (page)->view, result);
}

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
  page_class->flags = TAILOR_PAGE_CHOOSES_EXAMINEES;
  page_class->show_result = tailor_compare_page_show_result;
}

static void
tailor_compare_page_init (TailorComparePage *self)
{
  self->view = TAILOR_RESULT_VIEW (tailor_result_view_new (TAILOR_RESULT_ALL));
  adw_bin_set_child (ADW_BIN (self), tailor_scrolled_page_new (GTK_WIDGET (self->view)));
}
