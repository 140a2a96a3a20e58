/* Ties a view of a result to the session's selection, both ways. */

#pragma once

#include "app/model/tailor-session.h"
#include "app/widgets/tailor-result-view.h"

/* Where a result has a row, or a point, for each item or person of the session's dataset. A table
 * may be NULL, and a tag 0. Static data. */
typedef struct
{
  const char *item_table;
  int item_tag;
  const char *person_table;
  int person_tag;
  /* Its figures have some of the items, by their labels, and mark the selected one. */
  gboolean names_items;
} TailorSelectionPlaces;

/* The link lasts as long as @view, and keeps a reference to @session. */
void tailor_selection_link (TailorSession *session,
                            TailorResultView *view,
                            const TailorSelectionPlaces *places);
