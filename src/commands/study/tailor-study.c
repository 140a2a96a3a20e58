#include "commands/study/tailor-study.h"

#include <glib/gi18n.h>

/* Leaves room for the tables in a project of 4 GiB. */
#define MAX_ROW_BYTES G_GUINT64_CONSTANT (4000000000)

gsize
tailor_study_get_unit_size (const TailorStudyDesign *design)
{
  return design->n_arms * tailor_bits_count_word (design->measures) * sizeof (double);
}

static double *
row_at (const TailorStudy *self, gsize row)
{
  return (double *) g_bytes_get_data (self->rows, NULL) + row * self->width;
}

static TailorStudy *
new_without_rows (const TailorStudyDesign *design)
{
  TailorStudy *self = g_new0 (TailorStudy, 1);

  self->design = tailor_study_design_ref (design);
  self->width = tailor_bits_count_word (design->measures);
  self->failures = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  self->n_fill = design->n_cells * design->n_fill_points;
  self->fill = g_new0 (TailorFillSum, self->n_fill);

  return self;
}

static void
allocate_definitions (TailorStudy *self, gsize n_units)
{
  self->definitions = g_bytes_new_take (g_malloc0 (n_units + 1), n_units);
}

TailorStudy *
tailor_study_new (const TailorStudyDesign *design, GError **error)
{
  g_autoptr (TailorStudy) self = new_without_rows (design);
  const gsize size = tailor_study_count_due (self) * tailor_study_get_unit_size (design);
  /* The system supplies the pages only as they are written. */
  gpointer rows = size <= MAX_ROW_BYTES ? g_try_malloc (size + 1) : NULL;

  if (rows == NULL)
    {
      g_autofree char *needed = g_format_size (size);

      g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_LIMIT,
                   _ ("The outcomes would take %s, and a study holds at most 4 GB, or less where "
                      "memory is short. Choose fewer replications or cells."),
                   needed);
      return NULL;
    }

  self->rows = g_bytes_new_take (rows, size);
  allocate_definitions (self, tailor_study_count_due (self));

  return g_steal_pointer (&self);
}

TailorStudy *
tailor_study_new_with_rows (const TailorStudyDesign *design, GBytes *rows)
{
  TailorStudy *self = new_without_rows (design);

  self->rows = g_bytes_ref (rows);
  self->n_units = g_bytes_get_size (rows) / tailor_study_get_unit_size (design);
  allocate_definitions (self, self->n_units);

  return self;
}

static void
copy_failure (gpointer code, gpointer message, gpointer failures)
{
  g_hash_table_insert (failures, code, g_strdup (message));
}

TailorStudy *
tailor_study_copy (const TailorStudy *self)
{
  TailorStudy *copy = new_without_rows (self->design);

  copy->n_units = self->n_units;
  copy->rows = g_bytes_ref (self->rows);
  copy->definitions = g_bytes_ref (self->definitions);
  g_hash_table_foreach (self->failures, copy_failure, copy->failures);
  tailor_study_add_fill (copy, self->fill);

  return copy;
}

void
tailor_study_free (TailorStudy *self)
{
  tailor_study_design_unref (self->design);
  g_clear_pointer (&self->rows, g_bytes_unref);
  g_clear_pointer (&self->definitions, g_bytes_unref);
  g_hash_table_unref (self->failures);
  g_free (self->fill);
  g_free (self);
}

const TailorStudy *
tailor_result_get_study (const TailorResult *result)
{
  return result != NULL && result->job->detail == &tailor_study_detail ? result->detail : NULL;
}

gsize
tailor_study_count_due (const TailorStudy *self)
{
  return tailor_study_design_count_own (self->design) * self->design->n_conditions;
}

gsize
tailor_study_count_runs (const TailorStudy *self, gsize cell)
{
  const gsize n_conditions = self->design->n_conditions;

  return self->n_units / n_conditions
         + (cell / self->design->n_arms < self->n_units % n_conditions);
}

/* A row begins with the responses per person. A failed run has a negative number there instead:
 * -1 less the code of its message. */
const char *
tailor_study_read_row (const TailorStudy *self, gsize row, TailorMeasures *measures)
{
  const double *stored = row_at (self, row);

  tailor_measures_reset (measures);
  if (stored[0] < 0)
    {
      const guint code = (guint) MIN (-1 - stored[0], G_MAXUINT32);
      const char *message = g_hash_table_lookup (self->failures, GUINT_TO_POINTER (code));

      return message != NULL ? message : "";
    }

  for (TailorMeasureSet left = self->design->measures; left != 0; stored++)
    tailor_measures_set (measures, tailor_bits_pop (&left), *stored);

  return NULL;
}

void
tailor_study_store_row (TailorStudy *self, gsize row, const TailorMeasures *measures)
{
  double *stored = row_at (self, row);

  for (TailorMeasureSet left = self->design->measures; left != 0; stored++)
    *stored = tailor_measures_get (measures, tailor_bits_pop (&left));
}

guint
tailor_study_get_definition (const TailorStudy *self, gsize unit)
{
  return ((const guint8 *) g_bytes_get_data (self->definitions, NULL))[unit];
}

void
tailor_study_set_definition (TailorStudy *self, gsize unit, guint definition)
{
  ((guint8 *) g_bytes_get_data (self->definitions, NULL))[unit] = definition;
}

void
tailor_study_store_failure (TailorStudy *self, gsize row, const char *message)
{
  const guint code = g_str_hash (message);

  g_hash_table_insert (self->failures, GUINT_TO_POINTER (code), g_utf8_make_valid (message, -1));
  tailor_study_store_row (self, row, &(TailorMeasures){ .responses_per_person = -1.0 - code });
}

void
tailor_study_add_fill (TailorStudy *self, const TailorFillSum *fill)
{
  for (gsize i = 0; i < self->n_fill; i++)
    {
      self->fill[i].n_responses += fill[i].n_responses;
      self->fill[i].n_filled += fill[i].n_filled;
    }
}

gboolean
tailor_study_leads_to (const TailorStudy *self, const TailorStudyDesign *design)
{
  return self->design->fingerprint == design->fingerprint && self->design->shard == design->shard
         && self->design->n_shards == design->n_shards
         && self->n_units <= tailor_study_design_count_own (design) * design->n_conditions;
}

void
tailor_study_absorb (TailorStudy *self, const TailorStudy *part)
{
  const TailorStudyDesign *design = self->design;

  for (gsize unit = 0; unit < part->n_units; unit++)
    {
      const gsize replication =
          tailor_study_design_get_replication (part->design, unit / design->n_conditions);
      const gsize index = (replication - design->shard) / design->n_shards;
      const gsize place = index * design->n_conditions + unit % design->n_conditions;

      memcpy (row_at (self, place * design->n_arms), row_at (part, unit * design->n_arms),
              tailor_study_get_unit_size (design));
      tailor_study_set_definition (self, place, tailor_study_get_definition (part, unit));
    }

  g_hash_table_foreach (part->failures, copy_failure, self->failures);
  tailor_study_add_fill (self, part->fill);
}
