/* A job leads from settings and data to a result. The window and the command line both fill in a
 * request, run it, and show what comes back; neither knows what a job computes. */

#pragma once

#include "io/tailor-dataset.h"
#include "jobs/tailor-result.h"

typedef struct _TailorRequest TailorRequest;

/* A file that can be written from a result, beside its tables and figures: an option of the
 * command line and an entry in the window's export menu. */
typedef struct
{
  const char *name;      /* The option, such as "log". */
  const char *label;     /* Marked with N_(). */
  const char *file_name; /* Suggested in the file chooser. */
  /* (nullable): whether this result has the output. */
  gboolean (*available) (const TailorResult *result);
  /* Its data is the TailorResult. */
  TailorWriteFunc write;
} TailorOutput;

struct _TailorJobClass
{
  const char *name;     /* The command. */
  const char *title;    /* Heads its result in a report. Marked with N_(). */
  const char *summary;  /* One line, marked with N_(). */
  const char *operands; /* For the usage line, such as "FILE". */
  guint min_inputs;
  guint max_inputs;
  /* What its operands may hold. With 0 they are not read, and the job gets their paths. */
  TailorDatasetKind input_kinds;

  /* (nullable): declares its settings. --seed is added for every job. */
  void (*declare) (TailorSettings *settings);
  /* Runs on a worker thread. If cancelled it fails with G_IO_ERROR_CANCELLED, or returns what is
   * finished, marked as partial. */
  TailorResult *(*run) (const TailorRequest *request, TailorContext *context, GError **error);
  /* (nullable): writes the command line's standard output, in place of the usual report. */
  gboolean (*print) (const TailorResult *result,
                     gboolean json,
                     GOutputStream *stream,
                     GError **error);

  /* It runs until it is stopped, which is no failure. The command line prints what it publishes,
   * and not what it returns. */
  gboolean is_service;
  /* It has no partial result and writes no file as it runs, so Ctrl+C need not wait for it. */
  gboolean is_all_or_nothing;

  const TailorOutput *outputs;     /* (nullable): ends with a NULL name. */
  const TailorDetailClass *detail; /* (nullable): the kind of detail that its results carry. */
};

/* Takes over @partial. Called on any thread. */
typedef void (*TailorPublishFunc) (TailorResult *partial, gpointer user_data);

/* Owns every member. It is not changed while it runs. */
struct _TailorRequest
{
  const TailorJobClass *job;
  TailorSettings *settings;
  GPtrArray *inputs;      /* Of TailorDataset. */
  GStrv paths;            /* (nullable): the operands of a job that reads them itself. */
  TailorSettings *import; /* (nullable): how to read those. */
  TailorDataset *bank;    /* (nullable): --bank, where it is loaded already. */
  TailorResult *previous; /* (nullable): a result to continue, or whose work may be reused. */

  TailorPublishFunc publish; /* (nullable) */
  gpointer publish_data;
};

/* Sets up the locale, the translations, GSL and libgsf. A program calls it before any thread. */
void tailor_init (void);

/* Returns: (transfer none): every job, ending with NULL. */
const TailorJobClass *const *tailor_job_list (void);
/* Returns NULL for an unknown @name. */
const TailorJobClass *tailor_job_find (const char *name);
/* Returns: (transfer full): the job's settings, all at their defaults. */
TailorSettings *tailor_job_new_settings (const TailorJobClass *job);
/* Fails with TAILOR_ERROR_USAGE unless the job takes that many files. */
gboolean tailor_job_check_operands (const TailorJobClass *job, guint n_operands, GError **error);

TailorRequest *tailor_request_new (const TailorJobClass *job);
/* Copies the job, settings, inputs, paths and bank: what is asked for, and not who watches. */
TailorRequest *tailor_request_copy (const TailorRequest *self);
void tailor_request_free (TailorRequest *self);
/* Keeps a reference to @dataset. */
void tailor_request_add_input (TailorRequest *self, const TailorDataset *dataset);
/* Returns: (transfer none): NULL past the last one. */
const TailorDataset *tailor_request_get_input (const TailorRequest *self, gsize index);
TailorSeed tailor_request_get_seed (const TailorRequest *self);

/* Reads the file that --bank names into self->bank, unless there is none or it is there already.
 * @import (nullable) holds tailor_import_settings. */
gboolean tailor_request_load_bank (TailorRequest *self,
                                   const TailorSettings *import,
                                   TailorContext *context,
                                   GError **error);

/* Checks the inputs and runs the job. A bank that is named but not loaded is read for the run. */
TailorResult *
tailor_request_run (const TailorRequest *self, TailorContext *context, GError **error);

/* For jobs: an empty result that carries the request's settings, the names of its inputs and the
 * command that repeats it. */
TailorResult *tailor_request_new_result (const TailorRequest *self);
/* For jobs: marks @partial (transfer full) as such and hands it to whoever watches. Build one only
 * if request->publish is set, and only a few times a second. */
void tailor_request_publish (const TailorRequest *self, TailorResult *partial);

/* Reads back what tailor_result_to_variant() wrote. Nothing is recomputed. */
TailorResult *tailor_job_load_result (GVariant *variant, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorRequest, tailor_request_free)
