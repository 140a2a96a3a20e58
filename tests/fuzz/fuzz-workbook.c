/* Any bytes as the XML of a workbook's parts, packed soundly so that they reach our own code. The
 * parts are separated by form feeds: the sheet, the shared strings, the index, the relationships,
 * the styles.
 */

#include <gsf/gsf.h>

#include "tailor-fuzz.h"

static void
add_member (GsfOutfile *folder, const char *name, const char *text)
{
  g_autoptr (GObject) member = G_OBJECT (
      gsf_outfile_new_child_full (folder, name, FALSE, "compression-level", GSF_ZIP_STORED, NULL));

  gsf_output_puts (GSF_OUTPUT (member), text);
  gsf_output_close (GSF_OUTPUT (member));
}

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  g_autofree char *text = g_strndup ((const char *) data, size);
  g_auto (GStrv) parts = g_strsplit (text != NULL ? text : "", "\f", 5);
  const guint n = g_strv_length (parts);
  g_autoptr (GObject) memory = G_OBJECT (gsf_output_memory_new ());
  g_autoptr (GObject) zip = G_OBJECT (gsf_outfile_zip_new (GSF_OUTPUT (memory), NULL));
  g_autoptr (GObject) xl = G_OBJECT (gsf_outfile_new_child (GSF_OUTFILE (zip), "xl", TRUE));
  g_autoptr (GObject) rels = G_OBJECT (gsf_outfile_new_child (GSF_OUTFILE (xl), "_rels", TRUE));
  g_autoptr (GObject) top_rels =
      G_OBJECT (gsf_outfile_new_child (GSF_OUTFILE (zip), "_rels", TRUE));
  g_autoptr (GBytes) bytes = NULL;

  add_member (GSF_OUTFILE (top_rels), ".rels",
              "<R Type='/officeDocument' Target='xl/workbook.xml'/>");
  add_member (GSF_OUTFILE (xl), "f.xml", n > 4 ? parts[4] : "<s/>");
  add_member (GSF_OUTFILE (xl), "a.xml", n > 0 ? parts[0] : "");
  add_member (GSF_OUTFILE (xl), "s.xml", n > 1 ? parts[1] : "<sst/>");
  add_member (GSF_OUTFILE (xl), "workbook.xml", n > 2 ? parts[2] : "<sheet name='A' id='a'/>");
  add_member (GSF_OUTFILE (rels), "workbook.xml.rels",
              n > 3 ? parts[3]
                    : "<R><R Id='a' Type='/worksheet' Target='a.xml'/><R Type='/sharedStrings' "
                      "Target='s.xml'/></R>");
  gsf_output_close (GSF_OUTPUT (top_rels));
  gsf_output_close (GSF_OUTPUT (rels));
  gsf_output_close (GSF_OUTPUT (xl));
  gsf_output_close (GSF_OUTPUT (zip));

  bytes = g_bytes_new (gsf_output_memory_get_bytes (GSF_OUTPUT_MEMORY (memory)),
                       gsf_output_size (GSF_OUTPUT (memory)));
  tailor_fuzz_read (bytes, NULL);

  return 0;
}
