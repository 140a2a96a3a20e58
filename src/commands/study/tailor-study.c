#include "commands/study/tailor-study.h"

#include <glib/gi18n.h>

#include "core/tailor-variant.h"
#include "io/tailor-csv-writer.h"

/* Leaves room for the tables in a project of 4 GiB. */
#define MAX_ROW_BYTES G_GUINT64_CONSTANT (4000000000)

/* Settings, the source, the set of metrics, the rows, the failures and the fill. */
#define STUDY_TYPE "(a{ss}(ttt)uada{us}at)"

static gsize
unit_size (const TailorStudy *self)
{
  return self->design->n_arms * self->width * sizeof (double);
}

static double *
row_at (const TailorStudy *self, gsize row)
{
  return (double *) g_bytes_get_data (self->rows, NULL) + row * self->width;
}

static TailorStudy *
new_without_rows (const TailorDesign *design)
{
  TailorStudy *self = g_new0 (TailorStudy, 1);

  self->design = tailor_design_ref (design);
  self->width = __builtin_popcount (design->metrics);
  self->failures = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  self->n_fill = design->is_paper ? design->n_cells * TAILOR_N_FILL_POINTS : 0;
  self->fill = g_new0 (TailorFillSum, self->n_fill);

  return self;
}

TailorStudy *
tailor_study_new (const TailorDesign *design, GError **error)
{
  g_autoptr (TailorStudy) self = new_without_rows (design);
  const gsize size = tailor_study_count_due (self) * unit_size (self);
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

  return g_steal_pointer (&self);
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
  g_hash_table_foreach (self->failures, copy_failure, copy->failures);
  tailor_study_add_fill (copy, self->fill);

  return copy;
}

void
tailor_study_free (TailorStudy *self)
{
  tailor_design_unref (self->design);
  g_clear_pointer (&self->rows, g_bytes_unref);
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
  return tailor_design_count_own (self->design) * self->design->n_conditions;
}

gsize
tailor_study_count_runs (const TailorStudy *self, gsize cell)
{
  const gsize n_conditions = self->design->n_conditions;

  return self->n_units / n_conditions
         + (cell / self->design->n_arms < self->n_units % n_conditions);
}

/* A failed row begins with a negative number, as no count of responses can: -1 less its code. */
const char *
tailor_study_read_row (const TailorStudy *self, gsize row, double *values)
{
  const double *stored = row_at (self, row);
  const double first = stored[0];
  const char *message;

  for (TailorMetric m = 0; m < TAILOR_N_METRICS; m++)
    values[m] = !(first < 0) && tailor_design_measures (self->design, m) ? *stored++ : NAN;
  if (!(first < 0))
    return NULL;

  message = g_hash_table_lookup (self->failures,
                                 GUINT_TO_POINTER ((guint) MIN (-1 - first, G_MAXUINT32)));

  return message != NULL ? message : "";
}

void
tailor_study_store_row (TailorStudy *self, gsize row, const double *values)
{
  double *stored = row_at (self, row);

  for (TailorMetric m = 0; m < TAILOR_N_METRICS; m++)
    if (tailor_design_measures (self->design, m))
      *stored++ = values[m];
}

void
tailor_study_store_failure (TailorStudy *self, gsize row, const char *message)
{
  const guint code = g_str_hash (message);

  g_hash_table_insert (self->failures, GUINT_TO_POINTER (code), g_utf8_make_valid (message, -1));
  tailor_study_store_row (self, row, (const double[TAILOR_N_METRICS]){ -1.0 - code });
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
tailor_study_leads_to (const TailorStudy *self, const TailorDesign *design)
{
  return self->design->fingerprint == design->fingerprint && self->design->shard == design->shard
         && self->design->n_shards == design->n_shards
         && self->n_units <= tailor_design_count_own (design) * design->n_conditions;
}

void
tailor_study_absorb (TailorStudy *self, const TailorStudy *part)
{
  const TailorDesign *design = self->design;

  for (gsize unit = 0; unit < part->n_units; unit++)
    {
      const gsize replication =
          tailor_design_get_replication (part->design, unit / design->n_conditions);
      const gsize index = (replication - design->shard) / design->n_shards;

      memcpy (row_at (self, index * design->n_cells + unit % design->n_conditions * design->n_arms),
              row_at (part, unit * design->n_arms), unit_size (self));
    }

  g_hash_table_foreach (part->failures, copy_failure, self->failures);
  tailor_study_add_fill (self, part->fill);
}

static void
write_header (const TailorDesign *design, TailorCsvWriter *writer)
{
  tailor_csv_writer_add_label (writer, "cell");
  for (gsize f = 0; f < design->n_factors; f++)
    {
      g_autofree char *key = g_strdup (design->factors[f].spec->name);

      tailor_csv_writer_add_label (writer, g_strdelimit (key, "-", '_'));
    }
  tailor_csv_writer_add_label (writer, "seed");
  tailor_csv_writer_add_label (writer, "replication");
  for (TailorMetric m = 0; m < TAILOR_N_METRICS; m++)
    if (tailor_design_measures (design, m))
      tailor_csv_writer_add_label (writer, tailor_design_get_column (design, m)->key);
  tailor_csv_writer_add_label (writer, "failure");
}

static void
write_row (const TailorStudy *self, gsize row, TailorCsvWriter *writer)
{
  const TailorDesign *design = self->design;
  const gsize cell = row % design->n_cells;
  double values[TAILOR_N_METRICS];
  const char *failure = tailor_study_read_row (self, row, values);

  tailor_csv_writer_add_number (writer, cell + 1);
  for (gsize f = 0; f < design->n_factors; f++)
    {
      const char *level = tailor_design_get_level (design, cell, f);

      if (level != NULL && !design->factors[f].is_number)
        tailor_csv_writer_add_label (writer, level);
      else
        tailor_csv_writer_add_number (writer, level != NULL ? g_ascii_strtod (level, NULL) : NAN);
    }
  tailor_csv_writer_add_number (writer, design->seed);
  tailor_csv_writer_add_number (writer,
                                tailor_design_get_replication (design, row / design->n_cells));
  for (TailorMetric m = 0; m < TAILOR_N_METRICS; m++)
    if (tailor_design_measures (design, m))
      tailor_csv_writer_add_number (writer, values[m]);
  tailor_csv_writer_add_label (writer, failure != NULL ? failure : "");
}

gboolean
tailor_study_write_csv (const TailorStudy *self,
                        GOutputStream *stream,
                        GCancellable *cancellable,
                        GError **error)
{
  g_autoptr (TailorCsvWriter) writer = tailor_csv_writer_new (stream, ',', cancellable);

  write_header (self->design, writer);
  for (gsize row = 0;
       tailor_csv_writer_end_row (writer) && row < self->n_units * self->design->n_arms; row++)
    write_row (self, row, writer);

  return tailor_csv_writer_finish (writer, error);
}

static void
add_failure (gpointer code, gpointer message, gpointer builder)
{
  g_variant_builder_add (builder, "{us}", GPOINTER_TO_UINT (code), message);
}

static GVariant *
study_to_variant (gconstpointer detail)
{
  const TailorStudy *self = detail;
  const TailorDesign *design = self->design;
  g_autoptr (GBytes) finished =
      g_bytes_new_from_bytes (self->rows, 0, self->n_units * unit_size (self));
  GVariantBuilder failures;

  g_variant_builder_init (&failures, G_VARIANT_TYPE ("a{us}"));
  g_hash_table_foreach (self->failures, add_failure, &failures);

  return g_variant_new ("(@a{ss}(ttt)u@ada{us}@at)", tailor_settings_to_variant (design->settings),
                        (guint64) design->source.n_persons, (guint64) design->source.n_items,
                        design->source.digest, design->metrics,
                        g_variant_new_from_bytes (G_VARIANT_TYPE ("ad"), finished, TRUE), &failures,
                        g_variant_new_fixed_array (G_VARIANT_TYPE_UINT64, self->fill,
                                                   2 * self->n_fill, sizeof (guint64)));
}

static TailorDesign *
design_from_variant (GVariant *variant)
{
  g_autoptr (TailorSettings) settings = tailor_job_new_settings (&tailor_study_job);
  g_autoptr (GVariant) stored = g_variant_get_child_value (variant, 0);
  guint64 n_persons, n_items, digest;

  g_variant_get_child (variant, 1, "(ttt)", &n_persons, &n_items, &digest);
  if (!tailor_settings_load_variant (settings, stored, NULL))
    return NULL;

  return tailor_design_new (settings, &(TailorDesignSource){ n_persons, n_items, digest }, NULL);
}

static gpointer
study_from_variant (GVariant *variant, GError **error)
{
  g_autoptr (TailorDesign) design = NULL;
  g_autoptr (TailorStudy) self = NULL;
  g_autoptr (GVariant) rows = NULL;
  g_autoptr (GVariantIter) failures = NULL;
  g_autoptr (GVariant) fill = NULL;
  guint32 metrics, code;
  char *message;

  if (!g_variant_is_of_type (variant, G_VARIANT_TYPE (STUDY_TYPE))
      || (design = design_from_variant (variant)) == NULL)
    return tailor_variant_damaged (error);

  g_variant_get (variant, "(@a{ss}@(ttt)u@ada{us}@at)", NULL, NULL, &metrics, &rows, &failures,
                 &fill);
  self = new_without_rows (design);
  self->rows = g_variant_get_data_as_bytes (rows);
  self->n_units = g_bytes_get_size (self->rows) / unit_size (self);
  if (metrics != design->metrics || self->n_units > tailor_study_count_due (self)
      || g_bytes_get_size (self->rows) % unit_size (self) != 0
      || g_variant_get_size (fill) < self->n_fill * sizeof (TailorFillSum))
    return tailor_variant_damaged (error);

  tailor_study_add_fill (self, g_variant_get_data (fill));
  while (g_variant_iter_next (failures, "{us}", &code, &message))
    g_hash_table_insert (self->failures, GUINT_TO_POINTER (code), message);

  return g_steal_pointer (&self);
}

const TailorDetailClass tailor_study_detail = {
  (GDestroyNotify) tailor_study_free,
  study_to_variant,
  study_from_variant,
};
