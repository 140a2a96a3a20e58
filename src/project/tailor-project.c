#include "project/tailor-project.h"

#include "config.h"

#include "project/tailor-project-file.h"

/* Job, settings, the places of its inputs and of its bank (or -1) among the datasets, and paths. */
#define REQUEST_TYPE "(sa{ss}auiaay)"
/* Name, draft, origin, result and state. */
#define PAGE_TYPE "(sm" REQUEST_TYPE "m" REQUEST_TYPE "mva{sv})"
/* The program's version, the datasets and the pages. */
#define PROJECT_TYPE "(sava" PAGE_TYPE ")"

static void
page_free (TailorProjectPage *self)
{
  g_free (self->name);
  g_clear_pointer (&self->draft, tailor_request_free);
  g_clear_pointer (&self->origin, tailor_request_free);
  g_clear_pointer (&self->result, tailor_result_unref);
  g_variant_unref (self->state);
  g_free (self);
}

TailorProject *
tailor_project_new (void)
{
  TailorProject *self = g_new (TailorProject, 1);

  self->datasets = g_ptr_array_new_with_free_func ((GDestroyNotify) tailor_dataset_unref);
  self->pages = g_ptr_array_new_with_free_func ((GDestroyNotify) page_free);

  return self;
}

void
tailor_project_free (TailorProject *self)
{
  g_ptr_array_unref (self->pages);
  g_ptr_array_unref (self->datasets);
  g_free (self);
}

/* Returns -1 for a dataset that the project lacks, and so for NULL. */
static gint32
find_dataset (const TailorProject *self, const TailorDataset *dataset)
{
  guint index;

  return g_ptr_array_find (self->datasets, dataset, &index) ? (gint32) index : -1;
}

void
tailor_project_add_dataset (TailorProject *self, const TailorDataset *dataset)
{
  g_return_if_fail (dataset != NULL);

  if (find_dataset (self, dataset) < 0)
    g_ptr_array_add (self->datasets, tailor_dataset_ref (dataset));
}

static TailorRequest *
adopt_request (TailorProject *self, const TailorRequest *request)
{
  if (request == NULL)
    return NULL;

  for (guint i = 0; i < request->inputs->len; i++)
    tailor_project_add_dataset (self, tailor_request_get_input (request, i));
  if (request->bank != NULL)
    tailor_project_add_dataset (self, request->bank);

  return tailor_request_copy (request);
}

void
tailor_project_add_page (TailorProject *self,
                         const char *name,
                         const TailorRequest *draft,
                         const TailorRequest *origin,
                         const TailorResult *result,
                         GVariant *state)
{
  TailorProjectPage *page;

  g_return_if_fail (name != NULL);
  g_return_if_fail (state == NULL || g_variant_is_of_type (state, G_VARIANT_TYPE_VARDICT));

  page = g_new (TailorProjectPage, 1);
  page->name = g_strdup (name);
  page->draft = adopt_request (self, draft);
  page->origin = adopt_request (self, origin);
  page->result = result != NULL ? tailor_result_ref (result) : NULL;
  page->state = g_variant_ref_sink (state != NULL ? state : g_variant_new ("a{sv}", NULL));
  g_ptr_array_add (self->pages, page);
}

const TailorProjectPage *
tailor_project_find_page (const TailorProject *self, const char *name)
{
  for (guint i = 0; i < self->pages->len; i++)
    {
      const TailorProjectPage *page = self->pages->pdata[i];

      if (g_str_equal (page->name, name))
        return page;
    }

  return NULL;
}

const TailorProjectPage *
tailor_project_find_result (const TailorProject *self, const TailorJobClass *job)
{
  for (guint i = 0; i < self->pages->len; i++)
    {
      const TailorProjectPage *page = self->pages->pdata[i];

      if (page->result != NULL && page->result->job == job)
        return page;
    }

  return NULL;
}

static GVariant *
request_to_variant (const TailorProject *self, const TailorRequest *request)
{
  GVariantBuilder inputs;

  if (request == NULL)
    return NULL;

  g_variant_builder_init (&inputs, G_VARIANT_TYPE ("au"));
  for (guint i = 0; i < request->inputs->len; i++)
    g_variant_builder_add (&inputs, "u", find_dataset (self, request->inputs->pdata[i]));

  return g_variant_new ("(s@a{ss}aui@aay)", request->job->name,
                        tailor_settings_to_variant (request->settings), &inputs,
                        find_dataset (self, request->bank),
                        g_variant_new_bytestring_array ((const char *const *) request->paths,
                                                        request->paths != NULL ? -1 : 0));
}

static GVariant *
project_to_variant (const TailorProject *self)
{
  GVariantBuilder datasets, pages;

  g_variant_builder_init (&datasets, G_VARIANT_TYPE ("av"));
  for (guint i = 0; i < self->datasets->len; i++)
    g_variant_builder_add (&datasets, "v", tailor_dataset_to_variant (self->datasets->pdata[i]));

  g_variant_builder_init (&pages, G_VARIANT_TYPE ("a" PAGE_TYPE));
  for (guint i = 0; i < self->pages->len; i++)
    {
      const TailorProjectPage *page = self->pages->pdata[i];

      g_variant_builder_add (
          &pages, "(sm@" REQUEST_TYPE "m@" REQUEST_TYPE "mv@a{sv})", page->name,
          request_to_variant (self, page->draft), request_to_variant (self, page->origin),
          page->result != NULL ? tailor_result_to_variant (page->result) : NULL, page->state);
    }

  return g_variant_ref_sink (g_variant_new (PROJECT_TYPE, PACKAGE_VERSION, &datasets, &pages));
}

gboolean
tailor_project_save (const TailorProject *self,
                     GFile *file,
                     GCancellable *cancellable,
                     GError **error)
{
  g_autoptr (GVariant) contents = project_to_variant (self);

  return tailor_file_write (file, tailor_project_file_write, contents, cancellable, error);
}

gboolean
tailor_project_save_result (const TailorRequest *request,
                            const TailorResult *result,
                            GFile *file,
                            GCancellable *cancellable,
                            GError **error)
{
  g_autoptr (TailorProject) project = tailor_project_new ();

  tailor_project_add_page (project, request->job->name, request, request, result, NULL);

  return tailor_project_save (project, file, cancellable, error);
}

/* Returns NULL if @variant makes no sense. */
static TailorRequest *
request_from_variant (const TailorProject *self, GVariant *variant)
{
  g_autoptr (TailorRequest) request = NULL;
  g_autoptr (GVariant) settings = NULL;
  g_autoptr (GVariantIter) inputs = NULL;
  g_auto (GStrv) paths = NULL;
  const char *job;
  guint32 input;
  gint32 bank;

  g_variant_get (variant, "(&s@a{ss}aui^aay)", &job, &settings, &inputs, &bank, &paths);
  if (tailor_job_find (job) == NULL || bank >= (gint64) self->datasets->len)
    return NULL;

  request = tailor_request_new (tailor_job_find (job));
  if (!tailor_settings_load_variant (request->settings, settings, NULL))
    return NULL;
  if (bank >= 0)
    request->bank = tailor_dataset_ref (self->datasets->pdata[bank]);
  if (paths[0] != NULL)
    request->paths = g_steal_pointer (&paths);
  while (g_variant_iter_next (inputs, "u", &input))
    {
      if (input >= self->datasets->len)
        return NULL;
      tailor_request_add_input (request, self->datasets->pdata[input]);
    }

  return g_steal_pointer (&request);
}

static gboolean
load_page (TailorProject *self, GVariant *variant)
{
  TailorProjectPage *page = g_new0 (TailorProjectPage, 1);
  g_autoptr (GVariant) draft = NULL;
  g_autoptr (GVariant) origin = NULL;
  g_autoptr (GVariant) result = NULL;
  g_autoptr (GVariant) state = NULL;

  g_variant_get (variant, "(sm@" REQUEST_TYPE "m@" REQUEST_TYPE "mv@a{sv})", &page->name, &draft,
                 &origin, &result, &state);
  page->state = g_variant_get_normal_form (state);
  g_ptr_array_add (self->pages, page);

  return (draft == NULL || (page->draft = request_from_variant (self, draft)) != NULL)
         && (origin == NULL || (page->origin = request_from_variant (self, origin)) != NULL)
         && (result == NULL || (page->result = tailor_job_load_result (result, NULL)) != NULL);
}

static gboolean
load_dataset (TailorProject *self, GVariant *boxed)
{
  g_autoptr (GVariant) variant = g_variant_get_variant (boxed);
  TailorDataset *dataset = tailor_dataset_new_from_variant (variant, NULL);

  if (dataset != NULL)
    g_ptr_array_add (self->datasets, dataset);

  return dataset != NULL;
}

/* Calls @load on each member of the array that is child @index of @contents, until one fails. */
static gboolean
load_each (TailorProject *self,
           GVariant *contents,
           gsize index,
           gboolean (*load) (TailorProject *, GVariant *))
{
  g_autoptr (GVariant) array = g_variant_get_child_value (contents, index);

  for (gsize i = 0; i < g_variant_n_children (array); i++)
    {
      g_autoptr (GVariant) member = g_variant_get_child_value (array, i);

      if (!load (self, member))
        return FALSE;
    }

  return TRUE;
}

gboolean
tailor_project_is_file (GFile *file)
{
  g_autofree char *name = g_file_get_basename (file);

  return (name != NULL && g_str_has_suffix (name, TAILOR_PROJECT_SUFFIX))
         || tailor_project_file_is_signed (file);
}

TailorProject *
tailor_project_load (GFile *file, GCancellable *cancellable, GError **error)
{
  g_autoptr (GVariant) contents = tailor_project_file_read (file, PROJECT_TYPE, cancellable, error);
  g_autoptr (TailorProject) self = tailor_project_new ();

  if (contents == NULL)
    return NULL;
  if (!load_each (self, contents, 1, load_dataset) || !load_each (self, contents, 2, load_page))
    return tailor_project_file_damaged (file, error);

  return g_steal_pointer (&self);
}
