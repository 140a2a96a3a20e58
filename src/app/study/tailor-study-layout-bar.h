/* Lets the user say which varied setting of the study on a page goes along the axis of its figures,
 * and which tell the lines and the panels apart. */

#pragma once

#include "app/page/tailor-page.h"

#define TAILOR_TYPE_STUDY_LAYOUT_BAR (tailor_study_layout_bar_get_type ())
G_DECLARE_FINAL_TYPE (TailorStudyLayoutBar,
                      tailor_study_layout_bar,
                      TAILOR,
                      STUDY_LAYOUT_BAR,
                      GtkBox)

/* Follows the result and the work of @page, which must outlive it. */
void tailor_study_layout_bar_set_page (TailorStudyLayoutBar *self, TailorPage *page);
