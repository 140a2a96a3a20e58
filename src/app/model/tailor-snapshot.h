/* A document's work at one time, with the file that it belongs to, and reading and writing that
 * file off the main thread. */

#pragma once

#include "app/model/tailor-worker.h"
#include "project/tailor-project.h"

/* A project's file, as it was when it was last read or written. A project ends with a checksum, so
 * size and checksum tell whether its contents have changed, even where its dates do not. */
typedef struct
{
  goffset size;
  guint32 checksum;
} TailorFileStamp;

/* Reference counted. It owns every member; other threads read only the project and the name. */
typedef struct
{
  TailorProject *project;
  char *name;  /* (nullable): of its project or its data, for people. */
  GFile *file; /* (nullable) */
  TailorFileStamp stamp;
} TailorSnapshot;

/* Takes over @project. */
TailorSnapshot *tailor_snapshot_new (TailorProject *project, const char *name);
TailorSnapshot *tailor_snapshot_ref (TailorSnapshot *self);
void tailor_snapshot_unref (TailorSnapshot *self);

/* The worker's output is a TailorSnapshot. */
void tailor_snapshot_load_async (GFile *file,
                                 TailorWorker *worker,
                                 GAsyncReadyCallback callback,
                                 gpointer user_data);
/* The worker's output is the file's new TailorFileStamp, for g_free(). If @file exists and does not
 * match @expected (nullable), it is left alone, and this fails with G_IO_ERROR_WRONG_ETAG. */
void tailor_snapshot_save_async (TailorSnapshot *self,
                                 GFile *file,
                                 const TailorFileStamp *expected,
                                 TailorWorker *worker,
                                 GAsyncReadyCallback callback,
                                 gpointer user_data);

/* Returns: (transfer full): the name of @file without its folder, for people. */
char *tailor_file_dup_name (GFile *file);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorSnapshot, tailor_snapshot_unref)
