/* The base of every page. A page names its job and shows a result; the window gives it a sidebar
 * made from the job's settings, the Run and Stop button, progress, errors, an empty state, help,
 * the export menu and a place in projects.
 *
 * A subclass is an AdwBin: it sets its child from a template or in init(). The session is there
 * from constructed() on (chain up first); connect to it with g_signal_connect_object(). If the
 * bin's own child is a bound template child, unset it before gtk_widget_dispose_template(). */

#pragma once

#include <adwaita.h>

#include "app/tailor-session.h"

#define TAILOR_TYPE_PAGE (tailor_page_get_type ())
G_DECLARE_DERIVABLE_TYPE (TailorPage, tailor_page, TAILOR, PAGE, AdwBin)

typedef enum
{
  /* The sidebar offers the choice between simulated examinees and the open file. */
  TAILOR_PAGE_CHOOSES_EXAMINEES = 1 << 0,
  /* Opening another file neither stops its work nor clears its result. */
  TAILOR_PAGE_KEEPS_RESULT = 1 << 1,
  /* While it is on screen, it runs by itself when its settings or the dataset have changed. What
   * prepare() refuses is then not reported. */
  TAILOR_PAGE_AUTOMATIC = 1 << 2,
  /* It is shown even without a result, in place of the window's empty state. */
  TAILOR_PAGE_OWN_EMPTY_STATE = 1 << 3,
} TailorPageFlags;

struct _TailorPageClass
{
  AdwBinClass parent_class;

  const char *name;  /* Such as "study": its key in the session and in projects. */
  const char *title; /* This, summary and help are marked with N_(). */
  const char *icon_name;
  const char *summary; /* One sentence, for the empty state. */
  const char *help;    /* A few short paragraphs of plain text. */
  TailorPageFlags flags;
  /* (nullable): the page whose result it shows, and whose sidebar and Run button it borrows. */
  const char *follows;
  /* (nullable): settings that the sidebar leaves out, ending with NULL. */
  const char *const *hidden_settings;

  /* The job that Run starts now. By default, the one called like the page. */
  const TailorJobClass *(*get_job) (TailorPage *self);
  /* Completes @request, which has the sidebar's settings: inputs, previous and so on. By default
   * it adds the session's examinees, or for a job that needs an input, the session's dataset. */
  gboolean (*prepare) (TailorPage *self, TailorRequest *request, GError **error);
  /* Shows @result (nullable), which may be partial, and lasts until the next call. */
  void (*show_result) (TailorPage *self, const TailorResult *result);

  /* The rest are (nullable). */

  /* Runs the page's example, which was chosen on the start page. The page is on screen. */
  void (*open_example) (TailorPage *self);
  /* Offers a score table or a bank that was opened or dropped. Returns whether it was taken. */
  gboolean (*take_dataset) (TailorPage *self, const TailorDataset *dataset);
  /* Returns: (transfer full) (nullable): the figure on display, for the top of the export menu. */
  TailorFigure *(*dup_figure) (TailorPage *self);
  /* What a project should keep beyond settings and result, as a floating variant (nullable).
   * Datasets of the page's own go into the inputs of @draft, which is NULL for a page that follows
   * another. Loading comes after the dataset, and before the page's settings and result; check the
   * type. */
  GVariant *(*save_state) (TailorPage *self, TailorRequest *draft);
  void (*load_state) (TailorPage *self, GVariant *state, const TailorRequest *draft);
};

/* Returns: (transfer none) */
TailorSession *tailor_page_get_session (TailorPage *self);
const TailorJobClass *tailor_page_get_job (TailorPage *self);
/* Returns: (transfer none): the session's settings for the page's job. */
TailorSettings *tailor_page_get_settings (TailorPage *self);
/* Returns: (transfer none) (nullable) */
const TailorResult *tailor_page_get_result (TailorPage *self);
/* Returns: (transfer none): the worker of its job, for its progress and to stop it. */
TailorWorker *tailor_page_get_worker (TailorPage *self);

/* Puts @widget, such as an AdwPreferencesGroup that chooses the inputs, above the generated
 * settings. The page keeps a reference. */
void tailor_page_set_sidebar_header (TailorPage *self, GtkWidget *widget);
GtkWidget *tailor_page_get_sidebar_header (TailorPage *self);

/* Does what the Run button does, replacing any work in progress. If it fails, the error is shown
 * and the result from before stays. */
void tailor_page_run (TailorPage *self);
/* Runs @request (transfer full) as it stands. The sidebar does not change. */
void tailor_page_run_request (TailorPage *self, TailorRequest *request);
/* Resets the page's settings, sets "preset" to @preset and runs the job with no inputs. */
void tailor_page_run_preset (TailorPage *self, const char *preset);
/* Drops any work in progress and shows @result, which counts as up to date. It came from @origin.
 * Both are (nullable). */
void
tailor_page_restore (TailorPage *self, const TailorResult *result, const TailorRequest *origin);
/* Whether the page runs by itself, and its result has yet to catch up with its settings. */
gboolean tailor_page_is_behind (TailorPage *self);
/* Returns: (transfer none) (nullable): the job, settings and data that the result came from. */
const TailorRequest *tailor_page_get_origin (TailorPage *self);
