/* What a user's file holds, once it is read and recognised. */

#pragma once

#include "core/tailor-context.h"
#include "core/tailor-note.h"
#include "data/tailor-answers.h"
#include "io/tailor-import-settings.h"
#include "irt/tailor-bank.h"

typedef enum
{
  TAILOR_DATASET_RESPONSES = 1 << 0,
  TAILOR_DATASET_SCORES = 1 << 1,
  TAILOR_DATASET_BANK = 1 << 2,
} TailorDatasetKind;

/* Reference counted. Fill it while you hold the only reference. It owns every member. */
typedef struct
{
  TailorDatasetKind kind;
  char *name;             /* For people: the file's name, as UTF-8. */
  char *path;             /* (nullable): for a command line that reads it again. */
  TailorSettings *import; /* The choices it was read with. */
  GPtrArray *notes;       /* Of TailorNote: what was read, assumed and left out. */

  TailorAnswers *answers; /* For responses, with labels. */
  TailorBank *bank;       /* For a bank, with labels and D = 1. */
  double *score_counts;   /* For a score table: persons at each score from 0 to top_score. */
  gsize top_score;        /* The highest score listed, which the number of items may exceed. */
} TailorDataset;

TailorDataset *tailor_dataset_new (TailorDatasetKind kind, const char *name);
TailorDataset *tailor_dataset_ref (const TailorDataset *self);
void tailor_dataset_unref (TailorDataset *self);

GVariant *tailor_dataset_to_variant (const TailorDataset *self);
TailorDataset *tailor_dataset_new_from_variant (GVariant *variant, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorDataset, tailor_dataset_unref)
