/* The base of every page. A page names its analysis and shows the result; the window gives it a row
 * in the navigation list, a sidebar made from the job's settings, Run and Stop, progress, errors,
 * an empty state, help, the export menu and a place in projects.
 *
 * A subclass is an AdwBin: it sets its child from a template or in init(), or leaves it to show the
 * whole result. The document is there from constructed() on (chain up first); connect to the model
 * with g_signal_connect_object().
 *
 * Property: "analysis". Signal: "analysis-notify::PROPERTY" (), for that of its present analysis,
 * and for every property when it turns to another. */

#pragma once

#include <adwaita.h>

#include "app/model/tailor-document.h"
#include "assembly/tailor-blueprint.h"

#define TAILOR_TYPE_PAGE (tailor_page_get_type ())
G_DECLARE_DERIVABLE_TYPE (TailorPage, tailor_page, TAILOR, PAGE, AdwBin)

/* In the order of the navigation list, which shows those that have a page. */
typedef enum
{
  TAILOR_PAGE_GROUP_DATA,
  TAILOR_PAGE_GROUP_TAILORING,
  TAILOR_PAGE_GROUP_FORMS,
  TAILOR_PAGE_GROUP_LIVE,
  TAILOR_N_PAGE_GROUPS,
} TailorPageGroup;

/* All text is marked with N_(). */
struct _TailorPageClass
{
  AdwBinClass parent_class;

  const char *name; /* Such as "study": its key in actions and in projects. */
  const char *title;
  const char *icon_name;
  const char *summary; /* One sentence, for the empty state and the overview. */
  const char *help;    /* A few short paragraphs of plain text. */
  TailorPageGroup group;
  const TailorAnalysisSpec *analysis;

  /* The rest are optional. */

  int number; /* Alt and this digit lead to it. */
  const char
      *question; /* What it answers about real data. The overview offers it as a next step. */
  /* It is shown even without a result, in place of the usual empty state. */
  gboolean has_own_empty_state;
  /* It is about the open answers as they are, whatever its settings. Answers that do not suit it
   * are thus no error of the user's. */
  gboolean is_about_answers;
  /* A selected item's figures open under it at once. Elsewhere there is a bar that opens them. */
  gboolean opens_item;
  /* The settings that the sidebar never shows, ending with NULL. */
  const char *const *hidden_settings;
  /* Whether the sidebar shows another setting, called @name, just now. By default it does. */
  gboolean (*shows_setting) (TailorPage *self, const char *name);
  /* Whether it edits its job's blueprint itself. Otherwise the sidebar does. */
  gboolean has_own_blueprint;
  /* Returns: (transfer none): the items that the sidebar's blueprint is for, if they are not those
   * of the analysis's examinees. */
  TailorItemPool (*get_pool) (TailorPage *self);
  /* Shows @result (nullable), which may be partial, and lasts until the next call. */
  void (*show_result) (TailorPage *self, const TailorResult *result);
  /* What Run does, in place of running its analysis. */
  void (*run) (TailorPage *self);
  /* Returns: (transfer none) (nullable): why the window must stay open for now, translated. */
  const char *(*object_to_closing) (TailorPage *self);
  /* Runs the page's example, which was chosen on the start page. */
  void (*open_example) (TailorPage *self);
  /* Returns: (transfer full) (nullable): the figure on display, for the top of the export menu. */
  TailorFigure *(*dup_figure) (TailorPage *self);
  /* How it shows its result, for a project. Restoring comes after the result, and its @view may be
   * empty. */
  void (*store_view) (TailorPage *self, GVariantDict *view);
  void (*restore_view) (TailorPage *self, GVariantDict *view);
};

/* Returns: (transfer none): the TailorPageClass of every page, in the order of the navigation
 * list. */
const GPtrArray *tailor_page_list_classes (void);
/* Returns: (transfer none): translated. */
const char *tailor_page_group_get_title (TailorPageGroup group);

/* All (transfer none). */
TailorDocument *tailor_page_get_document (TailorPage *self);
TailorSession *tailor_page_get_session (TailorPage *self);
TailorAnalysis *tailor_page_get_analysis (TailorPage *self);
TailorSettings *tailor_page_get_settings (TailorPage *self);
/* Returns: (transfer none) (nullable) */
const TailorResult *tailor_page_get_result (TailorPage *self);

/* For a page that switches between analyses of its session. */
void tailor_page_set_analysis (TailorPage *self, TailorAnalysis *analysis);

/* Puts @widget, such as an AdwPreferencesGroup that chooses the inputs, above the generated
 * settings. The page keeps a reference. */
void tailor_page_set_sidebar_header (TailorPage *self, GtkWidget *widget);
GtkWidget *tailor_page_get_sidebar_header (TailorPage *self);

/* Gives its settings the @values, an "a{ss}", and runs it. Widgets on a page do this through the
 * action page.take-offer. */
void tailor_page_take_offer (TailorPage *self, GVariant *values);
