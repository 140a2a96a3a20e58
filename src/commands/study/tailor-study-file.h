/* Studies in files: checkpoints, shards and merged studies are all projects. */

#pragma once

#include "commands/study/tailor-study.h"
#include "project/tailor-project.h"

/* Owns its project. */
typedef struct
{
  char *name; /* Of the file, for messages. */
  TailorProject *project;
  const TailorRequest *origin;
  const TailorStudy *study;
} TailorStudyFile;

/* What can be exported from a study, ending with a NULL name. */
extern const TailorOutput tailor_study_outputs[];

/* Fails unless @path is a project that holds a study. */
TailorStudyFile *tailor_study_file_load (const char *path, TailorContext *context, GError **error);
void tailor_study_file_free (TailorStudyFile *self);

/* Checks that writing the study of @design to the file of --out loses nothing: the file is absent
 * or empty, or holds only a beginning of that study, or --overwrite is set. @settings has both
 * options. @found (out) (optional) gets that beginning, or NULL. */
gboolean tailor_study_file_check_out (const TailorSettings *settings,
                                      const TailorStudyDesign *design,
                                      TailorStudyFile **found,
                                      TailorContext *context,
                                      GError **error);

/* Saves to the file of --out in @settings, if there is one. It cannot be cancelled. */
gboolean tailor_study_file_save_out (const TailorSettings *settings,
                                     const TailorRequest *origin,
                                     const TailorResult *result,
                                     GError **error);

/* Whether @origin has the real answers, if any, that @study was run on. */
gboolean tailor_study_has_data (const TailorStudy *study, const TailorRequest *origin);

/* Returns: (transfer full): a request for the study of @design on the data of @origin. */
TailorRequest *tailor_study_new_request (const TailorStudyDesign *design,
                                         const TailorRequest *origin);

/* Returns: (transfer full): the `simulate` or `replay` request that gives replication @number, from
 * 1, of @cell. @origin is the request that the study came from, for its answers and its bank. */
TailorRequest *tailor_study_new_run_request (const TailorStudyDesign *design,
                                             const TailorRequest *origin,
                                             gsize cell,
                                             gsize number);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorStudyFile, tailor_study_file_free)
