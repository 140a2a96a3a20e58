/* A result in the form that projects store. */

#include "core/tailor-variant.h"
#include "jobs/tailor-job.h"

#define RESULT_TYPE "(sa{ss}msmsms" TAILOR_NOTES_TYPE "vuavavmvb)"

/* A command may name a file in any encoding. */
static GVariant *
text_to_variant (const char *text)
{
  return text != NULL ? g_variant_new_take_string (g_utf8_make_valid (text, -1)) : NULL;
}

GVariant *
tailor_result_to_variant (const TailorResult *self)
{
  const gboolean has_detail = self->detail != NULL && self->job->detail->to_variant != NULL;
  GVariantBuilder tables, figures;

  g_variant_builder_init (&tables, G_VARIANT_TYPE ("av"));
  for (guint i = 0; i < self->tables->len; i++)
    g_variant_builder_add (&tables, "v", tailor_table_to_variant (self->tables->pdata[i]));

  g_variant_builder_init (&figures, G_VARIANT_TYPE ("av"));
  for (guint i = 0; i < self->figures->len; i++)
    if (tailor_figure_get_painter (self->figures->pdata[i], NULL) == NULL)
      g_variant_builder_add (&figures, "v", tailor_figure_to_variant (self->figures->pdata[i]));

  return g_variant_new (
      "(s@a{ss}m@sm@sm@s@a*vuavavmvb)", self->job->name,
      tailor_settings_to_variant (self->settings), text_to_variant (self->command),
      text_to_variant (self->subject), text_to_variant (self->sentence),
      tailor_notes_to_variant (self->notes), tailor_table_to_variant (self->values),
      (guint32) self->n_headlines, &tables, &figures,
      has_detail ? self->job->detail->to_variant (self->detail) : NULL, self->partial);
}

typedef gpointer (*ReadFunc) (GVariant *variant, GError **error);

static gboolean
read_each (GVariant *array, ReadFunc read, GPtrArray *into, GError **error)
{
  for (gsize i = 0; i < g_variant_n_children (array); i++)
    {
      g_autoptr (GVariant) child = NULL;
      gpointer element;

      g_variant_get_child (array, i, "v", &child);
      if ((element = read (child, error)) == NULL)
        return FALSE;
      g_ptr_array_add (into, element);
    }

  return TRUE;
}

TailorResult *
tailor_job_load_result (GVariant *variant, GError **error)
{
  g_autoptr (TailorResult) self = NULL;
  g_autoptr (TailorSettings) defaults = NULL;
  g_autoptr (TailorTable) values = NULL;
  g_autoptr (GVariant) settings = NULL;
  g_autoptr (GVariant) stored_values = NULL;
  g_autoptr (GVariant) tables = NULL;
  g_autoptr (GVariant) figures = NULL;
  g_autoptr (GVariant) detail = NULL;
  g_autoptr (GVariant) notes = NULL;
  const TailorJobClass *job;
  const char *name;
  guint32 n_headlines;

  if (!tailor_variant_check (variant, RESULT_TYPE, error))
    return NULL;
  g_variant_get_child (variant, 0, "&s", &name);
  if ((job = tailor_job_find (name)) == NULL)
    return tailor_variant_damaged (error);

  defaults = tailor_job_new_settings (job);
  self = tailor_result_new (job, defaults);
  g_variant_get (variant, "(s@a{ss}msmsms@a*vu@av@avmvb)", NULL, &settings, &self->command,
                 &self->subject, &self->sentence, &notes, &stored_values, &n_headlines, &tables,
                 &figures, &detail, &self->partial);
  tailor_notes_load_variant (self->notes, notes);

  if (!tailor_settings_load_variant (self->settings, settings, error)
      || (values = tailor_table_new_from_variant (stored_values, error)) == NULL
      || !read_each (tables, (ReadFunc) tailor_table_new_from_variant, self->tables, error)
      || !read_each (figures, (ReadFunc) tailor_figure_new_from_variant, self->figures, error))
    return NULL;
  if (n_headlines > tailor_table_get_n_columns (values)
      || (tailor_table_get_n_columns (values) > 0 && tailor_table_get_n_rows (values) != 1)
      || (detail != NULL && (job->detail == NULL || job->detail->from_variant == NULL)))
    return tailor_variant_damaged (error);
  if (detail != NULL && (self->detail = job->detail->from_variant (detail, error)) == NULL)
    return NULL;

  tailor_table_unref (self->values);
  self->values = g_steal_pointer (&values);
  self->n_headlines = n_headlines;

  return g_steal_pointer (&self);
}
