/* What the tests of reading share. */

#pragma once

#include "io/import/tailor-import.h"

#define TAILOR_ANY_KIND (TAILOR_DATASET_RESPONSES | TAILOR_DATASET_SCORES | TAILOR_DATASET_BANK)

typedef struct
{
  const char *name;
  const char *text;
  const char *options;  /* (nullable): such as "correct=2". "key=" takes the key file's text. */
  const char *expected; /* The clean CSV, or NULL if reading must fail. */
  const char *message;  /* (nullable): a part of the error, or of a note. */
} TailorReadCase;

/* Reads @bytes. In @choices, "key" and "item-info" hold the texts of those files. */
TailorDataset *tailor_test_import (GBytes *bytes, const TailorSettings *choices, GError **error);
/* Reads @bytes as @expectation says, and asserts its outcome. Its text is not used. */
void tailor_test_read_bytes (GBytes *bytes, const TailorReadCase *expectation);
/* Adds a test under @prefix for each of @n @cases. */
void tailor_test_add_read_cases (const char *prefix, const TailorReadCase *cases, gsize n);
/* Returns: (transfer full) */
char *tailor_test_dataset_to_csv (const TailorDataset *dataset);
/* Returns: (transfer full): the points or "." for each answer, and a space after each person. */
char *tailor_test_answers_to_cells (const TailorAnswers *answers);
TailorSettings *tailor_test_import_settings (const char *options);
