/* The outcomes of a study so far: the detail of a `study` result.
 *
 * The work is a fixed sequence of units, each one replication of one condition under all its arms;
 * the conditions change fastest. A study holds the first n_units of them, so all cells fill evenly,
 * and where it stopped is all that must be known to continue. */

#pragma once

#include "commands/study/tailor-study-design.h"
#include "jobs/tailor-job.h"

/* Which definitions of the measures a unit follows. Raise it when a measure changes its meaning,
 * and say which in tailor_study_design_get_redefined(): no mean may mix two definitions. */
#define TAILOR_STUDY_DEFINITION 2

/* The state after a round, summed over replications. Whole numbers add alike in any order. */
typedef struct
{
  guint64 n_responses;
  guint64 n_filled;
} TailorFillSum;

/* Owns every member. Copies share the rows, of which the finished ones never change. */
typedef struct
{
  TailorStudyDesign *design;
  gsize n_units;
  gsize width;          /* Values in a row: one for each of the design's measures. */
  GBytes *rows;         /* Row r is cell r % n_cells in the shard's replication r / n_cells. */
  GBytes *definitions;  /* A byte for each unit, shared like the rows. */
  GHashTable *failures; /* From the code in a failed row to the message. */
  TailorFillSum *fill;  /* The design's n_fill_points for each cell. */
  gsize n_fill;
} TailorStudy;

extern const TailorJobClass tailor_study_job;
extern const TailorDetailClass tailor_study_detail;

/* With room for all the rows of @design, and none finished. */
TailorStudy *tailor_study_new (const TailorStudyDesign *design, GError **error);
/* With the finished @rows, which must be whole units and no more than are due. */
TailorStudy *tailor_study_new_with_rows (const TailorStudyDesign *design, GBytes *rows);
TailorStudy *tailor_study_copy (const TailorStudy *self);
void tailor_study_free (TailorStudy *self);

/* Returns: (transfer none): NULL unless @result (nullable) is of a study. */
const TailorStudy *tailor_result_get_study (const TailorResult *result);

/* The units that it has when it is finished. */
gsize tailor_study_count_due (const TailorStudy *self);
/* The bytes that the rows of one unit take. */
gsize tailor_study_get_unit_size (const TailorStudyDesign *design);
/* The finished replications of @cell. */
gsize tailor_study_count_runs (const TailorStudy *self, gsize cell);

/* Reading returns (transfer none) the reason why the run failed, or NULL; what was not measured is
 * NAN. Threads may store different rows at once. */
const char *tailor_study_read_row (const TailorStudy *self, gsize row, TailorMeasures *measures);
void tailor_study_store_row (TailorStudy *self, gsize row, const TailorMeasures *measures);
guint tailor_study_get_definition (const TailorStudy *self, gsize unit);
void tailor_study_set_definition (TailorStudy *self, gsize unit, guint definition);
/* Not for several threads at once. */
void tailor_study_store_failure (TailorStudy *self, gsize row, const char *message);
/* Adds n_fill sums. */
void tailor_study_add_fill (TailorStudy *self, const TailorFillSum *fill);

/* Whether @self is a beginning of the study of @design. */
gboolean tailor_study_leads_to (const TailorStudy *self, const TailorStudyDesign *design);
/* Copies what @part has into @self, which is of the same shard or is the whole study. The caller
 * sets n_units. */
void tailor_study_absorb (TailorStudy *self, const TailorStudy *part);

/* Writes tidy CSV, a row for each run. */
gboolean tailor_study_write_csv (const TailorStudy *self,
                                 GOutputStream *stream,
                                 GCancellable *cancellable,
                                 GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorStudy, tailor_study_free)
