#include "app/page/tailor-selection-link.h"
#include "plot/tailor-figure-highlight.h"

#define KEY "tailor-selection-link"

typedef struct
{
  TailorSession *session;
  const TailorSelectionPlaces *places;
} Link;

static void
free_link (gpointer link)
{
  g_object_unref (((Link *) link)->session);
  g_free (link);
}

static void
row_selected_cb (const Link *self, const char *table, guint row)
{
  if (g_strcmp0 (table, self->places->item_table) == 0)
    tailor_session_select (self->session, TAILOR_SELECTION_ITEM, row);
  else if (g_strcmp0 (table, self->places->person_table) == 0)
    tailor_session_select (self->session, TAILOR_SELECTION_PERSON, row);
}

/* @label is (nullable). */
static void
select_by_label (const Link *self, const char *label)
{
  const TailorAnswers *answers = tailor_session_get_dataset (self->session)->answers;

  for (gsize j = 0; label != NULL && j < answers->n_items; j++)
    if (g_str_equal (label, tailor_labels_get (answers->item_labels, j)))
      tailor_session_select (self->session, TAILOR_SELECTION_ITEM, j);
}

static void
point_activated_cb (const Link *self, const TailorFigure *figure, int tag, guint index)
{
  if (self->places->names_items)
    select_by_label (self, tailor_figure_find_label (figure, tag, index));
  else if (tag != 0 && tag == self->places->item_tag)
    tailor_session_select (self->session, TAILOR_SELECTION_ITEM, index);
  else if (tag != 0 && tag == self->places->person_tag)
    tailor_session_select (self->session, TAILOR_SELECTION_PERSON, index);
}

static void
session_changed_cb (TailorResultView *view)
{
  const Link *self = g_object_get_data (G_OBJECT (view), KEY);
  const TailorDataset *dataset = tailor_session_get_dataset (self->session);
  const TailorSelectionKind kind = tailor_session_get_selection (self->session, NULL);
  const gssize index = dataset != NULL && kind != TAILOR_SELECTION_NONE
                           ? tailor_session_get_selected (self->session, kind, dataset->answers)
                           : -1;

  tailor_result_view_select_row (
      view, kind == TAILOR_SELECTION_PERSON ? self->places->person_table : self->places->item_table,
      index);
  if (self->places->names_items)
    tailor_result_view_highlight (view,
                                  kind == TAILOR_SELECTION_ITEM && index >= 0
                                      ? tailor_labels_get (dataset->answers->item_labels, index)
                                      : NULL);
}

void
tailor_selection_link (TailorSession *session,
                       TailorResultView *view,
                       const TailorSelectionPlaces *places)
{
  Link *link = g_new (Link, 1);

  *link = (Link){ g_object_ref (session), places };
  g_object_set_data_full (G_OBJECT (view), KEY, link, free_link);
  g_signal_connect_swapped (view, "row-selected", G_CALLBACK (row_selected_cb), link);
  g_signal_connect_swapped (view, "point-activated", G_CALLBACK (point_activated_cb), link);
  g_signal_connect_object (session, "notify", G_CALLBACK (session_changed_cb), view,
                           G_CONNECT_SWAPPED);
}
