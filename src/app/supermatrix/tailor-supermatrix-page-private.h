/* tailor-supermatrix-page.c builds the page from its actions and its state. The actions use the
 * state, and neither calls back. */

#pragma once

#include "app/model/tailor-refresher.h"
#include "app/page/tailor-page.h"
#include "app/supermatrix/tailor-explanation-view.h"
#include "app/supermatrix/tailor-matrix-view.h"

#define TAILOR_TYPE_SUPERMATRIX_PAGE (tailor_supermatrix_page_get_type ())
G_DECLARE_FINAL_TYPE (TailorSupermatrixPage,
                      tailor_supermatrix_page,
                      TAILOR,
                      SUPERMATRIX_PAGE,
                      TailorPage)

#define TAILOR_NO_LESSON (-1)

struct _TailorSupermatrixPage
{
  TailorPage parent_instance;

  GtkStack *stack;
  GtkLabel *sentence;
  GtkBox *stages;
  GtkSearchEntry *search_entry;
  TailorMatrixView *view;
  GtkSpinner *spinner;
  GtkWidget *lesson_card;
  GtkLabel *lesson_progress;
  GtkLabel *lesson_title;
  GtkLabel *lesson_text;
  GtkWidget *stage_card;
  GtkLabel *stage_title;
  GtkLabel *stage_text;
  GtkWidget *hint;
  TailorExplanationView *explanation_view;

  GSimpleActionGroup *actions;
  TailorRefresher *maker; /* Of the matrix. */
  guint spinner_timer;
  TailorMatrixSource *source; /* (nullable): the run's, or the lesson's. */
  int step;                   /* Of the lesson, or TAILOR_NO_LESSON. */

  TailorSupermatrix *matrix;      /* (nullable): the one on show. */
  TailorExplanation *explanation; /* (nullable): of the chosen cell, in that matrix. */
  TailorElement found;            /* The last match of the search. */
  gboolean choosing;              /* The session's selection is being set from here. */
};

/* tailor-supermatrix-page-state.c */
void tailor_supermatrix_page_follow_session (TailorSupermatrixPage *self);
/* Has the matrix made anew, from the source, the round and the actions' states. */
void tailor_supermatrix_page_update (TailorSupermatrixPage *self);
/* Goes to @step of the lesson, or with TAILOR_NO_LESSON back to the run. */
void tailor_supermatrix_page_set_step (TailorSupermatrixPage *self, int step);
/* Selects @element (nullable) in place of any cell, on every page. */
void tailor_supermatrix_page_select (TailorSupermatrixPage *self, const TailorElement *element);
/* Returns: (transfer full) (nullable): what is on show. */
TailorFigure *tailor_supermatrix_page_dup_figure (TailorPage *page);

/* The stage, the sorting and the marking of changes are the states of actions. */
GSimpleAction *tailor_supermatrix_page_get_action (TailorSupermatrixPage *self, const char *name);
TailorMatrixOptions tailor_supermatrix_page_get_options (TailorSupermatrixPage *self);
void
tailor_supermatrix_page_set_option (TailorSupermatrixPage *self, const char *name, GVariant *state);
void tailor_supermatrix_page_set_stage (TailorSupermatrixPage *self, TailorStage stage);
void tailor_supermatrix_page_update_actions (TailorSupermatrixPage *self);

/* tailor-supermatrix-page-actions.c */
void tailor_supermatrix_page_add_actions (TailorSupermatrixPage *self);
