/* A project: the data, settings and results of every page, in one .tailor file. Its members are
 * copies or references to things that do not change, so a project gathered on the main thread can
 * be saved on another. docs/project-format.md describes the file. */

#pragma once

#include "jobs/tailor-job.h"

#define TAILOR_PROJECT_SUFFIX ".tailor"

/* Owns every member. */
typedef struct
{
  char *name;            /* Chosen by the window; the command line uses the job's name. */
  TailorRequest *draft;  /* (nullable): the job, settings and data that the page is set to. */
  TailorRequest *origin; /* (nullable): those that the result came from. */
  TailorResult *result;  /* (nullable) */
  GVariant *state;       /* An "a{sv}" of the page's own, such as the round on view. */
} TailorProjectPage;

/* Owns every member. */
typedef struct
{
  GPtrArray *datasets; /* Of TailorDataset. Requests that shared one share it after loading too. */
  GPtrArray *pages;    /* Of TailorProjectPage. */
} TailorProject;

TailorProject *tailor_project_new (void);
void tailor_project_free (TailorProject *self);

/* Keeps a reference to @dataset, unless it has one already. Pages add their own datasets. */
void tailor_project_add_dataset (TailorProject *self, const TailorDataset *dataset);
/* All but @name are (nullable). Of the requests it copies job, settings, inputs, bank and paths.
 * A floating @state is consumed. */
void tailor_project_add_page (TailorProject *self,
                              const char *name,
                              const TailorRequest *draft,
                              const TailorRequest *origin,
                              const TailorResult *result,
                              GVariant *state);
/* Both (transfer none) (nullable): the page of @name; the first page with a result of @job. */
const TailorProjectPage *tailor_project_find_page (const TailorProject *self, const char *name);
const TailorProjectPage *tailor_project_find_result (const TailorProject *self,
                                                     const TailorJobClass *job);

/* Replaces @file, whole or not at all. */
gboolean tailor_project_save (const TailorProject *self,
                              GFile *file,
                              GCancellable *cancellable,
                              GError **error);
/* Saves a project of one page, named after the job of @request, which gave @result. */
gboolean tailor_project_save_result (const TailorRequest *request,
                                     const TailorResult *result,
                                     GFile *file,
                                     GCancellable *cancellable,
                                     GError **error);
/* Whether @file is meant as a project: by its suffix or, if it is a regular file, its signature. */
gboolean tailor_project_is_file (GFile *file);
/* Nothing is recomputed. A damaged or foreign file fails with TAILOR_ERROR_INPUT, a newer one with
 * TAILOR_ERROR_UNSUPPORTED and one that is too large with TAILOR_ERROR_LIMIT. */
TailorProject *tailor_project_load (GFile *file, GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorProject, tailor_project_free)
