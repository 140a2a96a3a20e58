/* A zip archive of XML parts, as ECMA-376 packs a workbook, through libgsf and GMarkup. */

#pragma once

#include "core/tailor-context.h"
#include "io/tailor-grid.h"

typedef struct _TailorPackage TailorPackage;

/* An element's attributes. */
typedef struct
{
  const char **names;
  const char **values;
} TailorXmlAttributes;

/* The reading of one part. Its functions are (nullable), get names without a namespace prefix, and
 * return FALSE for what no sound workbook holds. */
typedef struct _TailorPart TailorPart;

struct _TailorPart
{
  gboolean (*start) (TailorPart *self, const char *element, const TailorXmlAttributes *attributes);
  gboolean (*end) (TailorPart *self, const char *element);
  gpointer user_data;
  const TailorGrid *grid; /* (nullable): the one being filled, whose limits end the reading. */

  /* Kept by the reader. */
  GString *text; /* Of the <v> and <t> elements since it was last emptied. */
  gsize depth;

  /*< private >*/
  gboolean collecting;
  gboolean phonetic;
  gsize bytes_in_element;
};

/* @context must outlive the package. */
TailorPackage *tailor_package_open (GBytes *bytes, TailorContext *context, GError **error);
void tailor_package_free (TailorPackage *self);

gboolean tailor_package_has_part (const TailorPackage *self, const char *path);
gboolean tailor_package_read_part (const TailorPackage *self,
                                   const char *path,
                                   TailorPart *part,
                                   GError **error);
/* Fails with the message for a damaged workbook. Returns FALSE. */
gboolean tailor_package_refuse_damaged (GError **error);

/* Returns: (transfer none): "" for an attribute that is absent. */
const char *tailor_xml_get (const TailorXmlAttributes *self, const char *name);
gboolean tailor_xml_get_flag (const TailorXmlAttributes *self, const char *name);
/* Replaces each escape in @text, such as _x000D_, by its character. */
void tailor_xml_unescape (GString *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorPackage, tailor_package_free)
