#include "app/page/tailor-selection-link.h"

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

static void
point_activated_cb (const Link *self, const char *figure, int tag, guint index)
{
  if (tag != 0 && tag == self->places->item_tag)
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

  tailor_result_view_select_row (
      view, kind == TAILOR_SELECTION_PERSON ? self->places->person_table : self->places->item_table,
      dataset != NULL && kind != TAILOR_SELECTION_NONE
          ? tailor_session_get_selected (self->session, kind, dataset->answers)
          : -1);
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
