/* One line of work in a session: a job, its settings and data, and its latest result. It builds
 * and runs its own requests. Several pages may show one analysis. Main thread only.
 *
 * Read-only properties: "result" (partial ones too), "settings" (also for another job or other
 * inputs), "busy" and "error".
 *
 * Signals for its owner, which come before those notifications:
 *   "work-changed" ()     it has another result or other inputs
 *   "settings-edited" () */

#pragma once

#include "app/model/tailor-worker.h"

#define TAILOR_TYPE_ANALYSIS (tailor_analysis_get_type ())
G_DECLARE_FINAL_TYPE (TailorAnalysis, tailor_analysis, TAILOR, ANALYSIS, GObject)

#define TAILOR_ANALYSIS_MAX_INPUTS 2
#define TAILOR_QUICK_SECONDS 3
/* A result that took this long is replaced only by Run, and that can be undone. */
#define TAILOR_COSTLY_SECONDS 10

typedef enum
{
  /* It takes simulated examinees or those of the open file, as the user chooses. */
  TAILOR_ANALYSIS_CHOOSES_EXAMINEES = 1 << 0,
  /* Opening another file neither stops its work nor clears its result. */
  TAILOR_ANALYSIS_OUTLASTS_DATA = 1 << 1,
  /* While it is watched, it runs by itself when its settings or data have changed. */
  TAILOR_ANALYSIS_AUTOMATIC = 1 << 2,
  /* Its result comes back by merely opening the file, so it never counts as unsaved work. */
  TAILOR_ANALYSIS_DESCRIBES_DATA = 1 << 3,
  /* Its result is a run, whose rounds the session's playback moves through. */
  TAILOR_ANALYSIS_HAS_ROUNDS = 1 << 4,
  /* It only holds the settings of a job that its page starts in another way. */
  TAILOR_ANALYSIS_NEVER_RUNS = 1 << 5,
  /* It gets its first result by Run. From then on, while it is watched, it runs by itself when its
   * settings change, unless the job forecasts more than TAILOR_QUICK_SECONDS. */
  TAILOR_ANALYSIS_FOLLOWS_IF_QUICK = 1 << 6,
} TailorAnalysisFlags;

/* Static data. */
typedef struct _TailorAnalysisSpec TailorAnalysisSpec;

struct _TailorAnalysisSpec
{
  const char *name;          /* Its key in projects. */
  const char *job;           /* The name of its job. */
  const char *simulated_job; /* (nullable): the job instead, while examinees are simulated. */
  TailorAnalysisFlags flags;

  /* The rest are (nullable). */

  /* Completes @request, which has the settings. The default is tailor_analysis_add_data(). */
  gboolean (*prepare) (TailorAnalysis *self, TailorRequest *request, GError **error);
  /* Fills in settings that follow from the others. Called after every change. */
  void (*complete_settings) (TailorAnalysis *self);
  /* For an analysis with inputs of its own: makes @dataset (nullable) its only one. */
  void (*start_over) (TailorAnalysis *self, const TailorDataset *dataset);
  /* Takes a score table or a bank that the user opened. */
  void (*take_dataset) (TailorAnalysis *self, const TailorDataset *dataset);
  /* For a job that reads its file itself: whether a @file that the user opened is of its kind.
   * Called on another thread. */
  gboolean (*takes_file) (GFile *file);
  /* For an analysis that has inputs and settings in common with a @partner. After either is edited,
   * the session has them brought from the one to the other. */
  const TailorAnalysisSpec *partner;
  void (*share) (TailorAnalysis *from, TailorAnalysis *to);
};

/* Those that several pages show. */
extern const TailorAnalysisSpec tailor_run_analysis;
extern const TailorAnalysisSpec tailor_inspect_analysis;

TailorAnalysis *tailor_analysis_new (const TailorAnalysisSpec *spec);
const TailorAnalysisSpec *tailor_analysis_get_spec (TailorAnalysis *self);
gboolean tailor_analysis_has_flag (TailorAnalysis *self, TailorAnalysisFlags flag);

/* The job that a run would start now. */
const TailorJobClass *tailor_analysis_get_job (TailorAnalysis *self);
/* Returns: (transfer none): the live settings of that job, which last as long as the analysis.
 * After changing them call tailor_analysis_settings_changed(). */
TailorSettings *tailor_analysis_get_settings (TailorAnalysis *self);
/* The same for either of its jobs; NULL for any other @job. */
TailorSettings *tailor_analysis_find_settings (TailorAnalysis *self, const TailorJobClass *job);
void tailor_analysis_settings_changed (TailorAnalysis *self);
/* Gives one of its jobs its defaults, and then every value given in @settings (nullable). */
void tailor_analysis_adopt_settings (TailorAnalysis *self,
                                     const TailorJobClass *job,
                                     const TailorSettings *settings);

/* Follows the session's @dataset (nullable). Another dataset clears the result. */
void
tailor_analysis_set_data (TailorAnalysis *self, const TailorDataset *dataset, gboolean simulated);
/* Adds the examinees to @request or, for a job that needs an input, the dataset or the path. */
gboolean tailor_analysis_add_data (TailorAnalysis *self, TailorRequest *request, GError **error);
/* Inputs of its own, all (nullable). Setting one clears the result. */
const TailorDataset *tailor_analysis_get_input (TailorAnalysis *self, gsize slot);
void tailor_analysis_set_input (TailorAnalysis *self, gsize slot, const TailorDataset *dataset);

/* The file (nullable) of a job that reads it itself. Setting it clears the result. */
const char *tailor_analysis_get_path (TailorAnalysis *self);
void tailor_analysis_set_path (TailorAnalysis *self, const char *path);

/* Returns: (transfer full) (nullable): what a run would be asked now. */
TailorRequest *tailor_analysis_build_request (TailorAnalysis *self, GError **error);
/* Runs @request (transfer full) in place of any work in progress. If it fails, the result from
 * before stays. */
void tailor_analysis_start (TailorAnalysis *self, TailorRequest *request);
/* Drops any work in progress, and keeps what it has published. */
void tailor_analysis_abandon (TailorAnalysis *self);
/* Drops any work in progress and holds @result, which came from @origin in @seconds. Both are
 * (nullable). */
void tailor_analysis_restore (TailorAnalysis *self,
                              const TailorResult *result,
                              const TailorRequest *origin,
                              double seconds);
void tailor_analysis_dismiss_error (TailorAnalysis *self);
/* Says that a page that shows it has come on screen, or gone. */
void tailor_analysis_watch (TailorAnalysis *self, gboolean watching);

/* All (transfer none) (nullable). The origin is the request that the result came from, and the
 * error is that of the last run, until the next one starts. */
const TailorResult *tailor_analysis_get_result (TailorAnalysis *self);
const TailorRequest *tailor_analysis_get_origin (TailorAnalysis *self);
const GError *tailor_analysis_get_error (TailorAnalysis *self);
/* The time that the result took, including that of the results that it continued. */
double tailor_analysis_get_seconds (TailorAnalysis *self);
/* Returns: (transfer none): its worker, for the progress and to stop it. */
TailorWorker *tailor_analysis_get_worker (TailorAnalysis *self);
gboolean tailor_analysis_is_busy (TailorAnalysis *self);
/* Whether it runs by itself, and its result has yet to catch up with its settings. */
gboolean tailor_analysis_is_behind (TailorAnalysis *self);
/* Whether only Run will give it a whole result: it does not run by itself, or it was stopped. */
gboolean tailor_analysis_waits_for_run (TailorAnalysis *self);
/* Whether it would have followed its settings, but leaves them to Run. */
gboolean tailor_analysis_is_held_back (TailorAnalysis *self);
/* Whether it holds a result or an input that opening the session's file would not bring back. */
gboolean tailor_analysis_holds_work (TailorAnalysis *self);

/* As g_set_object(), for a dataset (nullable). */
static inline gboolean
tailor_set_dataset (TailorDataset **slot, const TailorDataset *dataset)
{
  g_autoptr (TailorDataset) old = *slot;

  *slot = dataset != NULL ? tailor_dataset_ref (dataset) : NULL;

  return old != dataset;
}
