#include <glib/gi18n.h>

#include "app/page/tailor-page.h"
#include "app/widgets/tailor-result-view.h"

#define TAILOR_TYPE_COMPARE_PAGE (tailor_compare_page_get_type ())
G_DECLARE_FINAL_TYPE (TailorComparePage, tailor_compare_page, TAILOR, COMPARE_PAGE, TailorPage)

struct _TailorComparePage
{
  TailorPage parent_instance;

  TailorResultView *findings;
  TailorResultView *tables;
};

G_DEFINE_FINAL_TYPE (TailorComparePage, tailor_compare_page, TAILOR_TYPE_PAGE)

static const TailorAnalysisSpec analysis = {
  .name = "compare",
  .job = "compare",
  .flags = TAILOR_ANALYSIS_CHOOSES_EXAMINEES | TAILOR_ANALYSIS_FOLLOWS_IF_QUICK,
};

/* The table of methods has too many columns for a window, so it is shown in parts. Each part has
 * the methods' names, and the columns from its key up to that of the next. */
static const struct
{
  const char *name;
  const char *title; /* NULL for the table's own. */
  const char *first_key;
} parts[] = {
  { "methods", NULL, "responses_per_person" },
  { "worth", N_ ("Against random items"), "fixed_decision_agreement" },
  { "usage", N_ ("Costs, and use of the items"), "calibration_responses" },
};

static void
copy_column (TailorTable *part, const TailorTable *whole, gsize column)
{
  const gsize added = tailor_table_add_column (part, tailor_table_get_column (whole, column));

  if (tailor_table_get_column (whole, column)->kind != TAILOR_COLUMN_TEXT)
    tailor_table_set_numbers (part, added, tailor_table_get_numbers (whole, column));
  else
    for (gsize row = 0; row < tailor_table_get_n_rows (whole); row++)
      tailor_table_set_text (part, row, added, tailor_table_get_text (whole, row, column));
}

static void
add_parts (TailorResult *shown, const TailorTable *whole)
{
  TailorTable *part = NULL;

  for (gsize column = 1; column < tailor_table_get_n_columns (whole); column++)
    {
      for (gsize p = 0; p < G_N_ELEMENTS (parts); p++)
        if (g_str_equal (parts[p].first_key, tailor_table_get_column (whole, column)->key))
          {
            part = tailor_table_new (parts[p].name,
                                     parts[p].title != NULL ? _ (parts[p].title)
                                                            : tailor_table_get_title (whole),
                                     TAILOR_JSON_NONE, NULL);
            tailor_table_add_rows (part, tailor_table_get_n_rows (whole));
            copy_column (part, whole, 0);
            tailor_result_add_table (shown, part);
          }
      if (part != NULL)
        copy_column (part, whole, column);
    }
}

/* Returns: (transfer full): the values and the tables of @result, as the window shows them. */
static TailorResult *
narrow_tables (const TailorResult *result)
{
  TailorResult *shown = tailor_result_new (result->job, result->settings);

  tailor_table_unref (shown->values);
  shown->values = tailor_table_ref (result->values);
  shown->n_headlines = result->n_headlines;
  for (guint t = 0; t < result->tables->len; t++)
    if (g_str_equal (tailor_table_get_name (result->tables->pdata[t]), parts[0].name))
      add_parts (shown, result->tables->pdata[t]);
    else
      tailor_result_add_table (shown, tailor_table_ref (result->tables->pdata[t]));

  return shown;
}

static void
tailor_compare_page_show_result (TailorPage *page, const TailorResult *result)
{
  TailorComparePage *self = TAILOR_COMPARE_PAGE (page);
  g_autoptr (TailorResult) narrowed = result != NULL ? narrow_tables (result) : NULL;

  tailor_result_view_set_result (self->findings, result);
  tailor_result_view_set_result (self->tables, narrowed);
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
      "Give a cut between pass and fail, and the methods are judged instead by how often they "
      "reach the whole test’s decision.\n\n"
      "The conventional adaptive test and the best short form need a calibration sample first. The "
      "other methods need none.");
  page_class->question = N_ ("How much shorter could this test be?");
  page_class->group = TAILOR_PAGE_GROUP_TAILORING;
  page_class->number = 3;
  page_class->analysis = &analysis;
  page_class->show_result = tailor_compare_page_show_result;
}

static void
tailor_compare_page_init (TailorComparePage *self)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 12);

  self->findings =
      TAILOR_RESULT_VIEW (tailor_result_view_new (TAILOR_RESULT_ALL & ~TAILOR_RESULT_TABLES));
  self->tables = TAILOR_RESULT_VIEW (tailor_result_view_new (TAILOR_RESULT_TABLES));
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (self->findings));
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (self->tables));
  adw_bin_set_child (ADW_BIN (self), tailor_scrolled_page_new (box));
}
