#include "commands/study/tailor-study-runner.h"

#include <pthread.h>

#include "simulation/tailor-decisions.h"
#include "simulation/tailor-run-memory.h"

#define NEWS_INTERVAL 250000 /* Microseconds. */
/* A block of units has about this many pairs of a person and an item. */
#define BLOCK_PAIRS 30000
/* A worker keeps the workspaces of this many cells, and pairs in all, from run to run. Beyond that
 * the runs are long enough, or the cells many enough, for memory to matter more. */
#define KEPT_CELLS 128
#define KEPT_PAIRS 500000

/* Units that are finished, and wait for those before them. */
typedef struct
{
  gsize first;
  gsize end;
  TailorFillSum fill[];
} Block;

typedef struct
{
  TailorContext *context;
  TailorReplication *replications; /* By condition. */
  TailorRunner **runners;          /* By cell. */
  TailorWholeTest *whole;          /* (nullable): that of the present unit, once a cell needs it. */
} Worker;

typedef struct
{
  const TailorStudyRunner *study_runner;
  const TailorStudyDesign *design;
  TailorContext *context;
  Worker *workers;
  gsize n_kept_conditions;
  gsize first_unit;
  gint64 started;

  pthread_mutex_t lock; /* Over the rest, the means, and all of the study but its rows. */
  GHashTable *waiting;  /* From its first unit to a Block. */
  gint64 next_news;
  gint64 longest_block;
} Schedule;

static void
add_fill (TailorFillSum *sums, gsize n_points, const TailorOutcome *outcome)
{
  for (gsize round = 0; round < n_points; round++)
    {
      const TailorRoundTotals *totals = &outcome->totals[MIN (round, outcome->n_rounds)];

      sums[round].n_responses += totals->n_responses;
      sums[round].n_filled += totals->n_filled;
    }
}

static TailorRunner *
new_runner (const TailorStudyDesign *design, gsize cell, TailorContext *context, GError **error)
{
  const TailorSimulation *size = &design->conditions[cell / design->n_arms].simulation;

  return tailor_runner_new (design->cells[cell].settings, size->n_persons, size->n_items,
                            design->n_fill_points > 0 ? TAILOR_RECORD_FILL : TAILOR_RECORD_OUTCOME,
                            context, error);
}

/* Tells @runner what is laid down for the items of @replication. @plan is (nullable). */
static gboolean
prepare_runner (TailorRunner *runner,
                const TailorTestPlan *plan,
                const TailorReplication *replication,
                GError **error)
{
  g_autoptr (TailorTestPlan) selected =
      plan != NULL ? tailor_replication_select_plan (replication, plan) : NULL;

  tailor_runner_set_bank (runner, replication->bank);

  return selected == NULL || tailor_runner_set_plan (runner, selected, error);
}

/* Afterwards @outcome is that of the retest. */
static void
measure_decisions (Worker *worker,
                   TailorRunner *runner,
                   const TailorReplication *replication,
                   const TailorOutcome *outcome,
                   TailorMeasures *measures)
{
  if (worker->whole == NULL)
    worker->whole =
        tailor_whole_test_new (replication->cohort, &replication->seed, worker->context);

  tailor_whole_test_judge (worker->whole, outcome, measures);
  measures->decision_consistency =
      tailor_whole_test_retest (worker->whole, outcome, runner, &replication->seed);
}

/* Runs one cell on @replication, and stores the outcome or the failure in @row. Returns FALSE
 * if it was cancelled instead. */
static gboolean
run_cell (Schedule *self,
          Worker *worker,
          const TailorReplication *replication,
          gsize row,
          Block *block)
{
  const TailorStudyDesign *design = self->design;
  const gsize cell = row % design->n_cells;
  TailorStudy *study = self->study_runner->study;
  TailorRunner **runner = &worker->runners[cell];
  const TailorOutcome *outcome = NULL;
  g_autoptr (GError) error = NULL;
  TailorMeasures measures;

  if (*runner == NULL)
    *runner = new_runner (design, cell, worker->context, &error);
  if (*runner != NULL
      && prepare_runner (*runner, self->study_runner->plans->pdata[cell], replication, &error))
    outcome = tailor_runner_run (*runner, replication->cohort, &replication->seed, &error);
  if (tailor_context_is_cancelled (self->context))
    return FALSE;

  if (outcome == NULL
      || !tailor_outcome_check_offered (outcome, design->cells[cell].traits, 0, &error))
    {
      pthread_mutex_lock (&self->lock);
      tailor_study_store_failure (study, row, error->message);
      pthread_mutex_unlock (&self->lock);
      return TRUE;
    }

  tailor_measure (outcome, replication->cohort, design->cells[cell].traits, &measures);
  add_fill (block->fill + cell * design->n_fill_points, design->n_fill_points, outcome);
  if (!isnan (outcome->rules.cut))
    measure_decisions (worker, *runner, replication, outcome, &measures);
  tailor_study_store_row (study, row, &measures);

  /* A retest that was cut short has no consistency. */
  return worker->whole == NULL || !tailor_context_is_cancelled (self->context);
}

/* Runs the unit that comes next in @block, and adds it to the block unless it is cancelled. */
static void
run_unit (Schedule *self, Worker *worker, Block *block)
{
  const TailorStudyDesign *design = self->design;
  const gsize unit = block->end, condition = unit % design->n_conditions;
  const gboolean keeps_workspace = condition < self->n_kept_conditions;
  TailorReplication *replication = &worker->replications[condition];
  gboolean finished = TRUE;

  tailor_study_design_draw (
      design, &self->study_runner->source, condition,
      tailor_study_design_get_replication (design, unit / design->n_conditions), replication,
      worker->context);
  for (gsize arm = 0; arm < design->n_arms && finished; arm++)
    {
      finished = run_cell (self, worker, replication, unit * design->n_arms + arm, block);
      if (!keeps_workspace)
        g_clear_pointer (&worker->runners[condition * design->n_arms + arm], tailor_runner_free);
    }

  g_clear_pointer (&worker->whole, tailor_whole_test_free);
  if (!keeps_workspace)
    tailor_replication_clear (replication);
  tailor_study_set_definition (self->study_runner->study, unit, TAILOR_STUDY_DEFINITION);
  block->end += finished;
}

/* Called with the lock held, which it lets go of meanwhile. Where the news takes long, as with
 * thousands of cells, it comes less often. */
static void
tell_news (Schedule *self, gint64 now)
{
  const TailorStudyRunner *study_runner = self->study_runner;
  g_autoptr (TailorStudy) study = tailor_study_copy (study_runner->study);
  g_autoptr (TailorStudyMeans) means = tailor_study_means_copy (study_runner->means);
  const gsize n_done = study->n_units - self->first_unit;
  const gsize n_left = tailor_study_count_due (study) - study->n_units;
  const double seconds_left =
      n_done >= self->design->n_conditions ? 1e-6 * (now - self->started) * n_left / n_done : NAN;
  const double seconds_to_next = 1e-6 * (self->longest_block + NEWS_INTERVAL);

  self->next_news = G_MAXINT64;
  pthread_mutex_unlock (&self->lock);
  study_runner->news (study, means, seconds_left, seconds_to_next, study_runner->news_data);
  pthread_mutex_lock (&self->lock);
  self->next_news =
      now + CLAMP (20 * (g_get_monotonic_time () - now), NEWS_INTERVAL, 20 * NEWS_INTERVAL);
}

/* Takes over @block, and moves into the study every block whose turn has come. */
static void
hand_in (Schedule *self, Block *block, gint64 started)
{
  TailorStudy *study = self->study_runner->study;
  const gint64 now = g_get_monotonic_time ();

  pthread_mutex_lock (&self->lock);
  self->longest_block = MAX (self->longest_block, now - started);
  g_hash_table_insert (self->waiting, GSIZE_TO_POINTER (block->first), block);
  while ((block = g_hash_table_lookup (self->waiting, GSIZE_TO_POINTER (study->n_units))) != NULL)
    {
      study->n_units = block->end;
      tailor_study_add_fill (study, block->fill);
      g_hash_table_remove (self->waiting, GSIZE_TO_POINTER (block->first));
    }

  tailor_study_means_update (self->study_runner->means, study);
  if (now >= self->next_news && study->n_units < tailor_study_count_due (study)
      && !tailor_context_is_cancelled (self->context))
    tell_news (self, now);
  pthread_mutex_unlock (&self->lock);
}

static void
run_block (gsize first, gsize end, guint index, gpointer user_data)
{
  Schedule *self = user_data;
  const gint64 started = g_get_monotonic_time ();
  Block *block =
      g_malloc0 (sizeof (Block) + self->study_runner->study->n_fill * sizeof *block->fill);

  block->first = block->end = self->first_unit + first;
  while (block->end < self->first_unit + end && !tailor_context_is_cancelled (self->context))
    run_unit (self, &self->workers[index], block);

  hand_in (self, block, started);
}

/* Sets how many conditions keep their workspaces, and returns the number of units in a block: many
 * where they are short, but few enough that the threads finish together. */
static gsize
plan (Schedule *self, gsize n_units, guint n_threads)
{
  const TailorStudyDesign *design = self->design;
  gsize n_pairs = 0;

  for (gsize c = 0; c < design->n_conditions; c++)
    {
      const TailorSimulation *size = &design->conditions[c].simulation;

      n_pairs += size->n_persons * size->n_items * design->n_arms;
      if ((n_pairs <= KEPT_PAIRS && c * design->n_arms < KEPT_CELLS) || design->n_cells == 1)
        self->n_kept_conditions++;
    }

  return CLAMP (MIN (BLOCK_PAIRS * design->n_conditions / n_pairs, n_units / n_threads / 32), 1,
                256);
}

/* The loop finds its own pace only as runs end, so long runs are forecast. */
static void
expect_long_runs (const TailorStudyDesign *design, gsize n_units, TailorContext *context)
{
  double seconds = 0;

  for (gsize cell = 0; cell < design->n_cells; cell++)
    {
      const TailorSimulation *size = &design->conditions[cell / design->n_arms].simulation;

      if (size->n_persons * size->n_items > KEPT_PAIRS)
        seconds += tailor_method_estimate_seconds (design->cells[cell].settings, size->n_persons,
                                                   size->n_items);
    }
  tailor_context_expect (context, seconds * n_units / design->n_conditions);
}

static guint64
estimate_largest_run (const TailorStudyDesign *design)
{
  guint64 largest = 0;

  for (gsize cell = 0; cell < design->n_cells; cell++)
    {
      const TailorSimulation *size = &design->conditions[cell / design->n_arms].simulation;
      const guint64 bytes = tailor_run_memory_estimate (
          design->cells[cell].settings, &(TailorRunSize){ size->n_persons, size->n_items });

      largest = MAX (largest, bytes);
    }

  return largest;
}

gboolean
tailor_study_runner_check (const TailorStudyDesign *design,
                           const GPtrArray *plans,
                           TailorContext *context,
                           GError **error)
{
  if (!tailor_run_memory_fit (estimate_largest_run (design), context, error))
    return FALSE;

  for (gsize arm = 0; arm < design->n_arms; arm++)
    {
      g_autoptr (GError) local = NULL;
      g_autoptr (TailorRunner) runner = new_runner (design, arm, NULL, &local);
      const TailorTestPlan *plan = plans->pdata[arm];

      if (runner != NULL && plan != NULL
          && plan->n_items == design->conditions[0].simulation.n_items)
        tailor_runner_set_plan (runner, plan, &local);
      if (g_error_matches (local, TAILOR_ERROR, TAILOR_ERROR_USAGE))
        {
          g_propagate_error (error, g_steal_pointer (&local));
          return FALSE;
        }
    }

  return TRUE;
}

static void
worker_clear (Worker *self, const TailorStudyDesign *design)
{
  for (gsize cell = 0; cell < design->n_cells; cell++)
    g_clear_pointer (&self->runners[cell], tailor_runner_free);
  for (gsize c = 0; c < design->n_conditions; c++)
    tailor_replication_clear (&self->replications[c]);

  g_free (self->runners);
  g_free (self->replications);
  tailor_context_free (self->context);
}

void
tailor_study_runner_run (const TailorStudyRunner *self, TailorContext *context)
{
  const TailorStudyDesign *design = self->study->design;
  const gsize n_units = tailor_study_count_due (self->study) - self->study->n_units;
  const guint n_threads = tailor_context_get_n_threads (context);
  g_autofree Worker *workers = g_new (Worker, n_threads);
  g_autoptr (GHashTable) waiting = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  Schedule schedule = { self,
                        design,
                        context,
                        workers,
                        .first_unit = self->study->n_units,
                        .started = g_get_monotonic_time (),
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .waiting = waiting };

  for (guint i = 0; i < n_threads; i++)
    workers[i] = (Worker){ tailor_context_new_serial (context),
                           g_new0 (TailorReplication, design->n_conditions),
                           g_new0 (TailorRunner *, design->n_cells) };

  expect_long_runs (design, n_units, context);
  schedule.next_news = schedule.started + NEWS_INTERVAL;
  tailor_parallel_for (context, n_units, plan (&schedule, n_units, n_threads), run_block,
                       &schedule);

  for (guint i = 0; i < n_threads; i++)
    worker_clear (&workers[i], design);
  pthread_mutex_destroy (&schedule.lock);
}
