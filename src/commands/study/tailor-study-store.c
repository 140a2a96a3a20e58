/* A study's rows in files: as tidy CSV, and as projects store them. */

#include "commands/study/tailor-study.h"
#include "core/tailor-variant.h"
#include "io/tailor-csv-writer.h"

static void
write_header (const TailorStudyDesign *design, gboolean with_definition, TailorCsvWriter *writer)
{
  tailor_csv_writer_add_label (writer, "cell");
  for (gsize f = 0; f < design->n_factors; f++)
    {
      g_autofree char *key = g_strdup (design->factors[f].spec->name);

      tailor_csv_writer_add_label (writer, g_strdelimit (key, "-", '_'));
    }
  tailor_csv_writer_add_label (writer, "seed");
  tailor_csv_writer_add_label (writer, "replication");
  for (TailorMeasure m = 0; m < TAILOR_N_MEASURES; m++)
    if (tailor_study_design_has_measure (design, m))
      tailor_csv_writer_add_label (writer, tailor_study_design_get_column (design, m)->key);
  tailor_csv_writer_add_label (writer, "failure");
  if (with_definition)
    tailor_csv_writer_add_label (writer, "definition");
}

static void
write_row (const TailorStudy *self, gsize row, gboolean with_definition, TailorCsvWriter *writer)
{
  const TailorStudyDesign *design = self->design;
  const gsize cell = row % design->n_cells;
  TailorMeasures measures;
  const char *failure = tailor_study_read_row (self, row, &measures);

  tailor_csv_writer_add_number (writer, cell + 1);
  for (gsize f = 0; f < design->n_factors; f++)
    {
      const char *level = tailor_study_design_get_level (design, cell, f);

      if (level != NULL && !design->factors[f].is_number)
        tailor_csv_writer_add_label (writer, level);
      else
        tailor_csv_writer_add_number (writer, level != NULL ? g_ascii_strtod (level, NULL) : NAN);
    }
  tailor_csv_writer_add_number (writer, design->seed);
  tailor_csv_writer_add_number (
      writer, tailor_study_design_get_replication (design, row / design->n_cells));
  for (TailorMeasure m = 0; m < TAILOR_N_MEASURES; m++)
    if (tailor_study_design_has_measure (design, m))
      tailor_csv_writer_add_number (writer, tailor_measures_get (&measures, m));
  tailor_csv_writer_add_label (writer, failure != NULL ? failure : "");
  if (with_definition)
    tailor_csv_writer_add_number (writer, tailor_study_get_definition (self, row / design->n_arms));
}

gboolean
tailor_study_write_csv (const TailorStudy *self,
                        GOutputStream *stream,
                        GCancellable *cancellable,
                        GError **error)
{
  g_autoptr (TailorCsvWriter) writer = tailor_csv_writer_new (stream, ',', cancellable);
  gboolean with_definition = FALSE;

  for (gsize unit = 0; unit < self->n_units; unit++)
    with_definition |= tailor_study_get_definition (self, unit) != TAILOR_STUDY_DEFINITION;

  write_header (self->design, with_definition, writer);
  for (gsize row = 0;
       tailor_csv_writer_end_row (writer) && row < self->n_units * self->design->n_arms; row++)
    write_row (self, row, with_definition, writer);

  return tailor_csv_writer_finish (writer, error);
}

static void
add_failure (gpointer code, gpointer message, gpointer builder)
{
  g_variant_builder_add (builder, "{us}", GPOINTER_TO_UINT (code), message);
}

/* Returns a floating "as": the names of the measures in a row. */
static GVariant *
name_measures (const TailorStudyDesign *design)
{
  GVariantBuilder names;

  g_variant_builder_init (&names, G_VARIANT_TYPE_STRING_ARRAY);
  for (TailorMeasureSet left = design->measures; left != 0;)
    g_variant_builder_add (&names, "s",
                           tailor_measure_column (tailor_bits_pop (&left), FALSE)->key);

  return g_variant_builder_end (&names);
}

static GVariant *
study_to_variant (gconstpointer detail)
{
  const TailorStudy *self = detail;
  const TailorStudyDesign *design = self->design;
  g_autoptr (GBytes) finished =
      g_bytes_new_from_bytes (self->rows, 0, self->n_units * tailor_study_get_unit_size (design));
  GVariantBuilder failures;
  GVariantDict members;

  g_variant_builder_init (&failures, G_VARIANT_TYPE ("a{us}"));
  g_hash_table_foreach (self->failures, add_failure, &failures);

  g_variant_dict_init (&members, NULL);
  g_variant_dict_insert_value (&members, "settings", tailor_settings_to_variant (design->settings));
  g_variant_dict_insert (&members, "data", "(ttt)", (guint64) design->data.n_persons,
                         (guint64) design->data.n_items, design->data.digest);
  g_variant_dict_insert_value (&members, "measures", name_measures (design));
  g_variant_dict_insert_value (&members, "rows",
                               g_variant_new_from_bytes (G_VARIANT_TYPE ("ad"), finished, TRUE));
  g_variant_dict_insert_value (
      &members, "definitions",
      tailor_variant_new_bytes (g_bytes_get_data (self->definitions, NULL), self->n_units));
  g_variant_dict_insert_value (&members, "failures", g_variant_builder_end (&failures));
  g_variant_dict_insert_value (&members, "fill",
                               g_variant_new_fixed_array (G_VARIANT_TYPE_UINT64, self->fill,
                                                          2 * self->n_fill, sizeof (guint64)));

  return g_variant_dict_end (&members);
}

static TailorStudyDesign *
load_design (GVariant *members)
{
  g_autoptr (TailorSettings) settings = tailor_job_new_settings (&tailor_study_job);
  g_autoptr (GVariant) stored =
      g_variant_lookup_value (members, "settings", G_VARIANT_TYPE ("a{ss}"));
  guint64 n_persons, n_items, digest;

  if (stored == NULL || !tailor_settings_load_variant (settings, stored, NULL)
      || !g_variant_lookup (members, "data", "(ttt)", &n_persons, &n_items, &digest)
      || n_persons > TAILOR_MAX_PERSONS || n_items > TAILOR_MAX_ITEMS)
    return NULL;

  return tailor_study_design_new (settings, &(TailorStudyData){ n_persons, n_items, digest }, NULL);
}

/* Copies @n_units of @rows, which hold the measures called @names, into a new study. A measure that
 * they lack is NAN, and one that the design lacks is passed over. */
static TailorStudy *
rearrange_rows (const TailorStudyDesign *design, GVariant *names, GBytes *rows, gsize n_units)
{
  const gsize width = g_variant_n_children (names);
  const double *stored = g_bytes_get_data (rows, NULL);
  g_autofree const char **keys = g_variant_get_strv (names, NULL);
  g_autofree TailorMeasure *columns = g_new (TailorMeasure, width);
  TailorStudy *self = tailor_study_new (design, NULL);
  TailorMeasures measures;

  if (self == NULL)
    return NULL;

  for (gsize c = 0; c < width; c++)
    columns[c] = tailor_measure_find (keys[c]);
  tailor_measures_reset (&measures);
  for (gsize row = 0; row < n_units * design->n_arms; row++)
    {
      for (gsize c = 0; c < width; c++)
        if (columns[c] < TAILOR_N_MEASURES)
          tailor_measures_set (&measures, columns[c], stored[row * width + c]);
      tailor_study_store_row (self, row, &measures);
    }
  self->n_units = n_units;

  return self;
}

static TailorStudy *
load_rows (const TailorStudyDesign *design, GVariant *members)
{
  g_autoptr (GVariant) names =
      g_variant_lookup_value (members, "measures", G_VARIANT_TYPE_STRING_ARRAY);
  g_autoptr (GVariant) stored = g_variant_lookup_value (members, "rows", G_VARIANT_TYPE ("ad"));
  g_autoptr (GVariant) own_names = g_variant_ref_sink (name_measures (design));
  g_autoptr (GBytes) rows = NULL;
  gsize unit_size, n_units;

  if (names == NULL || stored == NULL || g_variant_n_children (names) == 0)
    return NULL;

  rows = g_variant_get_data_as_bytes (stored);
  unit_size = design->n_arms * g_variant_n_children (names) * sizeof (double);
  n_units = g_bytes_get_size (rows) / unit_size;
  if (g_bytes_get_size (rows) % unit_size != 0
      || n_units > tailor_study_design_count_own (design) * design->n_conditions)
    return NULL;

  return g_variant_equal (names, own_names) ? tailor_study_new_with_rows (design, rows)
                                            : rearrange_rows (design, names, rows, n_units);
}

/* Rows that were stored without their definitions follow the first. */
static void
load_definitions (TailorStudy *self, GVariant *members)
{
  g_autofree guint8 *stored = g_malloc (self->n_units + 1);
  const gboolean found =
      tailor_variant_read_member (members, "definitions", stored, self->n_units, 1);

  for (gsize unit = 0; unit < self->n_units; unit++)
    tailor_study_set_definition (self, unit, found ? stored[unit] : 1);
}

static gpointer
study_from_variant (GVariant *members, GError **error)
{
  g_autoptr (TailorStudyDesign) design = NULL;
  g_autoptr (TailorStudy) self = NULL;
  g_autoptr (GVariantIter) failures = NULL;
  g_autoptr (GVariant) fill = NULL;
  guint32 code;
  char *message;

  if (!g_variant_is_of_type (members, G_VARIANT_TYPE_VARDICT)
      || (design = load_design (members)) == NULL || (self = load_rows (design, members)) == NULL
      || !g_variant_lookup (members, "failures", "a{us}", &failures)
      || !g_variant_lookup (members, "fill", "@at", &fill)
      || g_variant_get_size (fill) < self->n_fill * sizeof (TailorFillSum))
    return tailor_variant_damaged (error);

  load_definitions (self, members);
  tailor_study_add_fill (self, g_variant_get_data (fill));
  while (g_variant_iter_next (failures, "{us}", &code, &message))
    g_hash_table_insert (self->failures, GUINT_TO_POINTER (code), message);

  return g_steal_pointer (&self);
}

static gboolean
study_includes (gconstpointer detail, gconstpointer other_detail)
{
  const TailorStudy *self = detail, *other = other_detail;

  return tailor_study_leads_to (other, self->design) && other->n_units <= self->n_units;
}

const TailorDetailClass tailor_study_detail = {
  (GDestroyNotify) tailor_study_free,
  study_to_variant,
  study_from_variant,
  study_includes,
};
