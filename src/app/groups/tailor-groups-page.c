/* The Groups page: which items favour a group, the selected item's curves, and the groups' scores.
 */

#include <glib/gi18n.h>

#include "app/groups/tailor-group-chooser.h"
#include "app/page/tailor-page.h"
#include "app/page/tailor-selection-link.h"
#include "app/widgets/tailor-figure-view.h"
#include "app/widgets/tailor-note-list.h"
#include "app/widgets/tailor-tiles.h"
#include "commands/dif/tailor-dif-report.h"

#define TAILOR_TYPE_GROUPS_PAGE (tailor_groups_page_get_type ())
G_DECLARE_FINAL_TYPE (TailorGroupsPage, tailor_groups_page, TAILOR, GROUPS_PAGE, TailorPage)

struct _TailorGroupsPage
{
  TailorPage parent_instance;

  TailorResultView *summary;
  TailorNoteList *warnings;
  TailorResultView *deltas;
  TailorFigureView *curves;
  TailorResultView *items;
  TailorResultView *scores;
  TailorNoteList *notes;
};

G_DEFINE_FINAL_TYPE (TailorGroupsPage, tailor_groups_page, TAILOR_TYPE_PAGE)

/* Until the user has chosen one of this file's variables, the page starts with the first. */
static gboolean
prepare (TailorAnalysis *analysis, TailorRequest *request, GError **error)
{
  const char *chosen = tailor_settings_get_text (request->settings, "group-column");
  const TailorAnswers *answers;
  g_auto (GStrv) variables = NULL;

  if (!tailor_analysis_add_data (analysis, request, error))
    return FALSE;

  answers = tailor_request_get_input (request, 0)->answers;
  if (chosen != NULL && tailor_attributes_find (answers->person_variables, chosen) != NULL)
    return TRUE;

  variables = tailor_person_groups_list_variables (answers);
  tailor_settings_put (request->settings, "group-column", variables[0]);
  tailor_settings_put (request->settings, "reference", NULL);
  tailor_settings_put (request->settings, "focal", NULL);

  return TRUE;
}

static const TailorAnalysisSpec analysis = {
  .name = "dif",
  .job = "dif",
  .flags = TAILOR_ANALYSIS_AUTOMATIC | TAILOR_ANALYSIS_DESCRIBES_DATA,
  .prepare = prepare,
};

/* The chooser and the selection stand for these. */
static const char *const hidden_settings[] = { "group-column", "reference", "focal",
                                               "item",         "seed",      NULL };

/* Without a selected item, it shows those that most need a look. */
static void
show_curves (TailorGroupsPage *self)
{
  const TailorResult *result = tailor_page_get_result (TAILOR_PAGE (self));
  const TailorTable *items =
      result != NULL ? tailor_result_find_table (result, TAILOR_DIF_ITEM_TABLE) : NULL;
  g_autoptr (TailorFigure) figure = NULL;
  gsize item;

  if (items != NULL
      && tailor_session_get_selection (tailor_page_get_session (TAILOR_PAGE (self)), &item)
             == TAILOR_SELECTION_ITEM
      && item < tailor_table_get_n_rows (items))
    {
      g_autofree char *provenance = tailor_result_get_provenance (result);

      figure = tailor_dif_plot_curves (result, &(guint32){ item }, 1);
      tailor_figure_set_provenance (figure, provenance);
    }
  tailor_figure_view_set_figure (self->curves,
                                 figure != NULL || items == NULL
                                     ? figure
                                     : tailor_result_find_figure (result, TAILOR_DIF_CURVE_FIGURE));
  gtk_widget_set_visible (GTK_WIDGET (self->curves), items != NULL);
}

static void
tailor_groups_page_show_result (TailorPage *page, const TailorResult *result)
{
  TailorGroupsPage *self = TAILOR_GROUPS_PAGE (page);

  tailor_result_view_set_result (self->summary, result);
  tailor_note_list_show (self->warnings, result, TAILOR_NOTES_WARNINGS);
  tailor_result_view_set_result (self->deltas, result);
  tailor_result_view_set_result (self->items, result);
  tailor_result_view_set_result (self->scores, result);
  tailor_note_list_show (self->notes, result, TAILOR_NOTES_PLAIN);
  show_curves (self);
}

static void
tailor_groups_page_constructed (GObject *object)
{
  static const TailorSelectionPlaces places = { TAILOR_DIF_ITEM_TABLE, TAILOR_DIF_ITEM_TAG };
  TailorGroupsPage *self = TAILOR_GROUPS_PAGE (object);
  TailorPage *page = TAILOR_PAGE (object);

  G_OBJECT_CLASS (tailor_groups_page_parent_class)->constructed (object);

  tailor_page_set_sidebar_header (page, tailor_group_chooser_new (tailor_page_get_analysis (page)));
  tailor_selection_link (tailor_page_get_session (page), self->deltas, &places);
  tailor_selection_link (tailor_page_get_session (page), self->items, &places);
  g_signal_connect_object (tailor_page_get_session (page), "notify::selection",
                           G_CALLBACK (show_curves), self, G_CONNECT_SWAPPED);
  tailor_groups_page_show_result (page, NULL);
}

static void
tailor_groups_page_class_init (TailorGroupsPageClass *klass)
{
  TailorPageClass *page_class = TAILOR_PAGE_CLASS (klass);

  G_OBJECT_CLASS (klass)->constructed = tailor_groups_page_constructed;

  page_class->name = "groups";
  page_class->title = N_ ("Groups");
  page_class->icon_name = "tailor-groups-symbolic";
  page_class->summary = N_ ("Compare groups of persons, and find items that favour one of them.");
  page_class->help = N_ ("Groups may differ in ability, so each person is compared only with those "
                         "of the other group who have the "
                         "same score. An item on which they still fare differently shows "
                         "differential item functioning (DIF).\n\n"
                         "Delta is the size of that difference: below 1 it is negligible, and from "
                         "1.5 it is large. An item is "
                         "flagged only if neither chance nor the groups’ abilities explain it. "
                         "Select an item to see its curves.\n\n"
                         "The groups come from a column of the file that is no item, such as "
                         "gender or school. With a cut score, "
                         "their pass rates are given too.");
  page_class->question = N_ ("Is it fair to each group?");
  page_class->group = TAILOR_PAGE_GROUP_DATA;
  page_class->is_about_answers = TRUE;
  page_class->analysis = &analysis;
  page_class->hidden_settings = hidden_settings;
  page_class->show_result = tailor_groups_page_show_result;
}

/* @names is static and (nullable). */
static TailorResultView *
add_view (GtkWidget *parent, TailorResultParts parts, const char *const *names)
{
  TailorResultView *view = TAILOR_RESULT_VIEW (tailor_result_view_new (parts));

  tailor_result_view_choose (view, names);
  gtk_widget_set_parent (GTK_WIDGET (view), parent);

  return view;
}

static TailorNoteList *
add_notes (GtkWidget *box, const char *title)
{
  TailorNoteList *notes = g_object_new (TAILOR_TYPE_NOTE_LIST, NULL);

  tailor_note_list_set_title (notes, title);
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (notes));

  return notes;
}

static void
tailor_groups_page_init (TailorGroupsPage *self)
{
  static const char *const of_items[] = { TAILOR_DIF_ITEM_FIGURE, TAILOR_DIF_ITEM_TABLE,
                                          "comparisons", NULL };
  static const char *const of_groups[] = { "scores", TAILOR_DIF_GROUP_TABLE, NULL };
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 12);
  GtkWidget *figures = g_object_new (TAILOR_TYPE_TILES, NULL);

  self->summary = add_view (box, TAILOR_RESULT_SENTENCE | TAILOR_RESULT_HEADLINES, NULL);
  self->warnings = add_notes (box, _ ("Needs a Look"));
  self->deltas = add_view (figures, TAILOR_RESULT_FIGURES, of_items);
  self->curves = TAILOR_FIGURE_VIEW (tailor_figure_view_new ());
  gtk_widget_set_name (GTK_WIDGET (self->curves), TAILOR_DIF_CURVE_FIGURE);
  gtk_widget_set_parent (GTK_WIDGET (self->curves), figures);
  gtk_box_append (GTK_BOX (box), figures);
  self->items = add_view (box, TAILOR_RESULT_TABLES, of_items);
  self->scores = add_view (box, TAILOR_RESULT_FIGURES | TAILOR_RESULT_TABLES, of_groups);
  self->notes = add_notes (box, _ ("Notes"));
  adw_bin_set_child (ADW_BIN (self), tailor_scrolled_page_new (box));
}
