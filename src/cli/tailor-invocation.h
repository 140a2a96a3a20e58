/* A command line, understood. Its options follow from the job's declarations. */

#pragma once

#include "jobs/tailor-job.h"

typedef struct
{
  TailorRequest *request;  /* With its settings; the files are not read yet. */
  TailorSettings *import;  /* How to read them. */
  TailorSettings *general; /* Threads, and what to print and write. */
  GHashTable *outputs;     /* From TailorOutput to its path. */
  GStrv operands;
  gboolean prints_file;       /* A file goes to standard output, in place of the report. */
  GCancellable *stop_writing; /* (nullable) (unowned) */
  char *help;                 /* (nullable): to be printed in place of running. */
} TailorInvocation;

/* @arguments start with the command. Fails with TAILOR_ERROR_USAGE. */
TailorInvocation *
tailor_invocation_new (const TailorJobClass *job, const char *const *arguments, GError **error);
void tailor_invocation_free (TailorInvocation *self);

/* Reads the operands and the bank into the request. */
gboolean
tailor_invocation_read_files (TailorInvocation *self, TailorContext *context, GError **error);

/* Returns: (transfer none) (nullable): those of its settings that declare @name. */
TailorSettings *tailor_invocation_find_owner (const TailorInvocation *self, const char *name);
/* Whether a table is printed in place of the report. */
gboolean tailor_invocation_prints_table (const TailorInvocation *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorInvocation, tailor_invocation_free)
