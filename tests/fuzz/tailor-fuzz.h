/* What the fuzz targets share. */

#pragma once

#include "io/import/tailor-import.h"

int LLVMFuzzerTestOneInput (const guint8 *data, size_t size);

/* Reads @bytes, and asserts that the outcome is a valid message or a dataset that can be stored. */
static inline void
tailor_fuzz_read (GBytes *bytes, const TailorSettings *settings)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GVariant) stored = NULL;
  g_autoptr (TailorDataset) restored = NULL;
  g_autoptr (TailorDataset) dataset =
      tailor_import (&(TailorSource){ .bytes = bytes, .name = "fuzz" },
                     TAILOR_DATASET_RESPONSES | TAILOR_DATASET_SCORES | TAILOR_DATASET_BANK,
                     settings, NULL, NULL, &error);

  if (dataset == NULL)
    {
      g_assert_true (g_utf8_validate (error->message, -1, NULL));
      return;
    }

  stored = g_variant_ref_sink (tailor_dataset_to_variant (dataset));
  restored = tailor_dataset_new_from_variant (stored, &error);
  g_assert_no_error (error);
}
