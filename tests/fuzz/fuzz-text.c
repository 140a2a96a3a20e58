/* Any bytes as a file, through every container and the recogniser. The first byte picks settings.
 */

#include "tailor-fuzz.h"

static const char *const choices[][2] = {
  { "layout", "auto" },           { "layout", "long" },
  { "layout", "items-in-rows" },  { "layout", "scores" },
  { "layout", "bank" },           { "pad-rows", "true" },
  { "separator", "none" },        { "correct", "2" },
  { "omitted-wrong", "true" },    { "header-row", "2" },
  { "encoding", "Windows-1252" }, { "partial-credit", "wrong" },
  { "item-columns", "2:3" },      { "answer-positions", "3-9" },
  { "repeats", "last" },          { "bank-scaling", "1.7" },
};

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  g_autoptr (TailorSettings) settings = tailor_settings_new ();
  g_autoptr (GBytes) bytes = NULL;

  if (size == 0)
    return 0;

  tailor_settings_add_group (settings, &tailor_import_settings);
  tailor_settings_put (settings, choices[data[0] % 16][0], choices[data[0] % 16][1]);
  tailor_settings_put (settings, choices[data[0] / 16][0], choices[data[0] / 16][1]);
  bytes = g_bytes_new (data + 1, size - 1);
  tailor_fuzz_read (bytes, settings);

  return 0;
}
