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
  GCancellable *stop_writing; /* (nullable) (unowned) */
  char *help;                 /* (nullable): to be printed in place of running. */
} TailorInvocation;

/* @arguments start with the command. Fails with TAILOR_ERROR_USAGE. */
TailorInvocation *
tailor_invocation_new (const TailorJobClass *job, const char *const *arguments, GError **error);
void tailor_invocation_free (TailorInvocation *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorInvocation, tailor_invocation_free)
