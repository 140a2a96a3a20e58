/* What a job returns: a sentence, headline values, notes, tables and figures. Reference counted;
 * the job fills it, and from then on it does not change. All of its text is plain, never markup. */

#pragma once

#include "core/tailor-note.h"
#include "core/tailor-random.h"
#include "core/tailor-settings.h"
#include "core/tailor-table.h"
#include "io/tailor-file.h"
#include "plot/tailor-figure.h"

typedef struct _TailorJobClass TailorJobClass;

/* What a job keeps beyond tables and figures, such as a run's log. */
typedef struct
{
  GDestroyNotify free;
  /* Both (nullable), for a detail that is not stored in projects. */
  GVariant *(*to_variant) (gconstpointer detail);
  gpointer (*from_variant) (GVariant *variant, GError **error);
  /* (nullable): for work that accumulates over runs, whether @detail has all that @other has. */
  gboolean (*includes) (gconstpointer detail, gconstpointer other);
} TailorDetailClass;

/* For a job whose detail is a TailorBank. */
extern const TailorDetailClass tailor_bank_detail;

typedef struct
{
  const TailorJobClass *job;
  /* Those for which tailor_settings_applies() are the ones that mattered. A setting that the job
   * never looked at is marked as unused when the job returns. The job itself marks one that it
   * looked at and did without. */
  TailorSettings *settings;
  char *command;             /* (nullable): the tailor-cli command that repeats it. */
  gsize command_head_length; /* Of what that has before the job's own options. */
  char *subject;    /* (nullable): the data, such as a file's name or "40 × 40, errorless". */
  char *sentence;   /* (nullable): the finding, for a non-specialist. */
  GPtrArray *notes; /* Of TailorNote. */
  /* One row of single values, each a top-level key in JSON. The first n_headlines of them are the
   * headline figures. */
  TailorTable *values;
  gsize n_headlines;
  GPtrArray *tables;         /* Of TailorTable; the main one first. */
  GPtrArray *figures;        /* Of TailorFigure; the main one first. */
  gpointer detail;           /* (nullable): of the job's detail class. */
  gboolean partial;          /* Still running, or stopped early. */
  gboolean lacks_main_table; /* It was stopped before that table, so its first is another. */
} TailorResult;

/* Copies @settings. Jobs call tailor_request_new_result() instead. */
TailorResult *tailor_result_new (const TailorJobClass *job, const TailorSettings *settings);
TailorResult *tailor_result_ref (const TailorResult *self);
void tailor_result_unref (TailorResult *self);

/* Headlines are added before any other value. */
void tailor_result_add_headline (TailorResult *self, const TailorColumn *column, double value);
void tailor_result_add_value (TailorResult *self, const TailorColumn *column, double value);
void tailor_result_add_text (TailorResult *self, const TailorColumn *column, const char *text);
/* Both (transfer full). A figure gets the result's command and seed as its provenance. */
void tailor_result_add_table (TailorResult *self, TailorTable *table);
void tailor_result_add_figure (TailorResult *self, TailorFigure *figure);

/* Sets the command to @head, which ends with the files and how they are read, and then the options
 * for the settings that apply. */
void tailor_result_set_command (TailorResult *self, const char *head);
/* Marks the settings that were not read as unused, and takes all unused ones out of the command. */
void tailor_result_drop_unused_settings (TailorResult *self);
/* Returns: (transfer full) (nullable): the command, less the folders of its files: an export
 * must not tell where its author keeps things. */
char *tailor_result_get_provenance (const TailorResult *self);

/* NAN, or NULL, where there is none of that name. All (transfer none). */
double tailor_result_get_value (const TailorResult *self, const char *key);
const TailorTable *tailor_result_find_table (const TailorResult *self, const char *name);
const TailorFigure *tailor_result_find_figure (const TailorResult *self, const char *name);

GVariant *tailor_result_to_variant (const TailorResult *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorResult, tailor_result_unref)
