/* Any bytes as a file, through every container and the recogniser. The first two bytes pick
 * settings.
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
  { "bank-difficulty", "share" }, { "bank-difficulty", "easiness" },
  { "ignore", "KEY2,b" },         { "missing-codes", "B,0" },
};

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  g_autoptr (TailorSettings) settings = tailor_settings_new ();
  g_autoptr (GBytes) bytes = NULL;

  if (size < 2)
    return 0;

  tailor_settings_add_group (settings, &tailor_import_settings);
  for (gsize i = 0; i < 2; i++)
    {
      const char *const *choice = choices[data[i] % G_N_ELEMENTS (choices)];

      tailor_settings_put (settings, choice[0], choice[1]);
    }
  bytes = g_bytes_new (data + 2, size - 2);
  tailor_fuzz_read (bytes, settings);

  return 0;
}
