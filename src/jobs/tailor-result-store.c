/* A result in the form that projects store: see docs/project-format.md. */

#include "core/tailor-variant.h"
#include "jobs/tailor-job.h"

/* @text is (nullable). A command may name a file in any encoding. */
static void
insert_text (GVariantDict *members, const char *key, const char *text)
{
  if (text != NULL)
    g_variant_dict_insert_value (members, key,
                                 g_variant_new_take_string (g_utf8_make_valid (text, -1)));
}

static GVariant *
list_unused (const TailorSettings *settings)
{
  GVariantBuilder names;

  g_variant_builder_init (&names, G_VARIANT_TYPE_STRING_ARRAY);
  for (gsize i = 0; i < tailor_settings_get_n_specs (settings); i++)
    {
      const char *name = tailor_settings_get_spec (settings, i, NULL)->name;

      if (!tailor_settings_applies (settings, name))
        g_variant_builder_add (&names, "s", name);
    }

  return g_variant_builder_end (&names);
}

GVariant *
tailor_result_to_variant (const TailorResult *self)
{
  GVariantBuilder tables, figures;
  GVariantDict members;

  g_variant_builder_init (&tables, G_VARIANT_TYPE ("av"));
  for (guint i = 0; i < self->tables->len; i++)
    g_variant_builder_add (&tables, "v", tailor_table_to_variant (self->tables->pdata[i]));

  g_variant_builder_init (&figures, G_VARIANT_TYPE ("av"));
  for (guint i = 0; i < self->figures->len; i++)
    if (tailor_figure_get_painter (self->figures->pdata[i], NULL) == NULL)
      g_variant_builder_add (&figures, "v", tailor_figure_to_variant (self->figures->pdata[i]));

  g_variant_dict_init (&members, NULL);
  insert_text (&members, "job", self->job->name);
  insert_text (&members, "command", self->command);
  insert_text (&members, "subject", self->subject);
  insert_text (&members, "sentence", self->sentence);
  g_variant_dict_insert_value (&members, "settings", tailor_settings_to_variant (self->settings));
  g_variant_dict_insert_value (&members, "unused-settings", list_unused (self->settings));
  g_variant_dict_insert_value (&members, "notes", tailor_notes_to_variant (self->notes));
  g_variant_dict_insert_value (&members, "values", tailor_table_to_variant (self->values));
  g_variant_dict_insert (&members, "headlines", "u", (guint32) self->n_headlines);
  g_variant_dict_insert (&members, "tables", "av", &tables);
  g_variant_dict_insert (&members, "figures", "av", &figures);
  g_variant_dict_insert (&members, "partial", "b", self->partial);
  if (self->detail != NULL && self->job->detail->to_variant != NULL)
    g_variant_dict_insert_value (&members, "detail", self->job->detail->to_variant (self->detail));

  return g_variant_dict_end (&members);
}

/* Each of these readers returns FALSE if its members are missing or make no sense. */

static gboolean
read_settings (TailorResult *self, GVariant *members)
{
  g_autoptr (GVariant) values = g_variant_lookup_value (members, "settings", NULL);
  g_auto (GStrv) unused = NULL;

  if (values == NULL || !tailor_settings_load_variant (self->settings, values, NULL))
    return FALSE;

  g_variant_lookup (members, "unused-settings", "^as", &unused);
  for (gsize i = 0; unused != NULL && unused[i] != NULL; i++)
    if (tailor_settings_find (self->settings, unused[i]) != NULL)
      tailor_settings_mark_unused (self->settings, unused[i]);

  return TRUE;
}

static gboolean
read_texts (TailorResult *self, GVariant *members)
{
  g_autoptr (GVariant) notes =
      g_variant_lookup_value (members, "notes", G_VARIANT_TYPE (TAILOR_NOTES_TYPE));

  if (notes == NULL)
    return FALSE;

  tailor_notes_load_variant (self->notes, notes);
  g_variant_lookup (members, "command", "s", &self->command);
  g_variant_lookup (members, "subject", "s", &self->subject);
  g_variant_lookup (members, "sentence", "s", &self->sentence);

  return TRUE;
}

static gboolean
read_values (TailorResult *self, GVariant *members)
{
  g_autoptr (GVariant) stored = g_variant_lookup_value (members, "values", NULL);
  g_autoptr (TailorTable) values =
      stored != NULL ? tailor_table_new_from_variant (stored, NULL) : NULL;
  guint32 n_headlines;
  gsize n_values;

  if (values == NULL || !g_variant_lookup (members, "headlines", "u", &n_headlines))
    return FALSE;

  n_values = tailor_table_get_n_columns (values);
  if (n_headlines > n_values || (n_values > 0 && tailor_table_get_n_rows (values) != 1))
    return FALSE;

  tailor_table_unref (self->values);
  self->values = g_steal_pointer (&values);
  self->n_headlines = n_headlines;

  return TRUE;
}

typedef gpointer (*ReadFunc) (GVariant *variant, GError **error);

static gboolean
read_each (GVariant *members, const char *key, ReadFunc read, GPtrArray *into)
{
  g_autoptr (GVariant) array = g_variant_lookup_value (members, key, G_VARIANT_TYPE ("av"));

  for (gsize i = 0; array != NULL && i < g_variant_n_children (array); i++)
    {
      g_autoptr (GVariant) child = NULL;
      gpointer element;

      g_variant_get_child (array, i, "v", &child);
      if ((element = read (child, NULL)) == NULL)
        return FALSE;
      g_ptr_array_add (into, element);
    }

  return array != NULL;
}

static gboolean
read_detail (TailorResult *self, GVariant *members)
{
  g_autoptr (GVariant) stored = g_variant_lookup_value (members, "detail", NULL);
  const TailorDetailClass *kind = self->job->detail;

  if (stored == NULL)
    return TRUE;
  if (kind != NULL && kind->from_variant != NULL)
    self->detail = kind->from_variant (stored, NULL);

  return self->detail != NULL;
}

TailorResult *
tailor_job_load_result (GVariant *variant, GError **error)
{
  g_autoptr (TailorResult) self = NULL;
  g_autoptr (TailorSettings) defaults = NULL;
  g_autofree char *name = NULL;
  const TailorJobClass *job;

  if (!tailor_variant_check (variant, "a{sv}", error))
    return NULL;
  if (!g_variant_lookup (variant, "job", "s", &name) || (job = tailor_job_find (name)) == NULL)
    return tailor_variant_damaged (error);

  defaults = tailor_job_new_settings (job);
  self = tailor_result_new (job, defaults);
  if (!read_settings (self, variant) || !read_texts (self, variant) || !read_values (self, variant)
      || !read_each (variant, "tables", (ReadFunc) tailor_table_new_from_variant, self->tables)
      || !read_each (variant, "figures", (ReadFunc) tailor_figure_new_from_variant, self->figures)
      || !read_detail (self, variant)
      || !g_variant_lookup (variant, "partial", "b", &self->partial))
    return tailor_variant_damaged (error);

  return g_steal_pointer (&self);
}

static GVariant *
store_bank (gconstpointer bank)
{
  return tailor_bank_to_variant (bank);
}

static gpointer
load_bank (GVariant *variant, GError **error)
{
  return tailor_bank_new_from_variant (variant, error);
}

const TailorDetailClass tailor_bank_detail = { (GDestroyNotify) tailor_bank_unref, store_bank,
                                               load_bank };
