/* The window's state. Format 1 had it in a member "page" of each page's state, with a type of that
 * page's own. Format 2 has named members, mostly in the state of the page "window". */

#include "project/format-1/tailor-format-1.h"

/* The places of the members of a project's contents, and of a page. */
enum
{
  CONTENTS_VERSION,
  CONTENTS_DATASETS,
  CONTENTS_PAGES,
};

enum
{
  PAGE_NAME,
  PAGE_STATE = 4,
};

/* Returns: (transfer full) (nullable): the member @key, of @type, in the state of the page @name.
 */
static GVariant *
find_state (GVariant *pages, const char *name, const char *key, const char *type)
{
  for (gsize i = 0; i < g_variant_n_children (pages); i++)
    {
      g_autoptr (GVariant) page = g_variant_get_child_value (pages, i);
      g_autoptr (GVariant) state = g_variant_get_child_value (page, PAGE_STATE);
      const char *own_name;

      g_variant_get_child (page, PAGE_NAME, "&s", &own_name);
      if (g_str_equal (own_name, name))
        return g_variant_lookup_value (state, key, G_VARIANT_TYPE (type));
    }

  return NULL;
}

/* The Data page had whether it showed the calibration, the dataset with all its items, and a
 * gboolean for each of those that says whether it is excluded. */
static void
convert_data_page (GVariant *pages, GVariantDict *state, GVariantDict *view, GPtrArray *datasets)
{
  g_autoptr (GVariant) old = find_state (pages, "data", "page", "(bmvay)");
  g_auto (GVariantBuilder) excluded = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("au"));
  g_autoptr (GVariant) whole = NULL;
  g_autoptr (GVariant) marks = NULL;
  gboolean calibration;
  const guint8 *bytes;
  gsize size;

  if (old == NULL)
    return;

  g_variant_get (old, "(bmv@ay)", &calibration, &whole, &marks);
  g_variant_dict_insert_value (view, "items",
                               g_variant_new_parsed ("{'calibration': <%b>}", calibration));
  if (whole == NULL)
    return;

  bytes = g_variant_get_fixed_array (marks, &size, 1);
  for (guint32 item = 0; item < size / sizeof (gint32); item++)
    if (bytes[item * sizeof (gint32)] != 0)
      g_variant_builder_add (&excluded, "u", item);
  g_variant_dict_insert (state, "excluded", "au", &excluded);
  g_variant_dict_insert (state, "whole", "u", datasets->len);
  g_ptr_array_add (datasets, g_variant_ref_sink (g_variant_new_variant (whole)));
}

static void
convert_supermatrix_page (GVariant *pages, GVariantDict *view)
{
  g_autoptr (GVariant) old = find_state (pages, "supermatrix", "page", "(uubi)");
  guint32 stage, sort;
  gboolean changes;
  gint32 step;

  if (old == NULL)
    return;

  g_variant_get (old, "(uubi)", &stage, &sort, &changes, &step);
  g_variant_dict_insert_value (
      view, "supermatrix",
      g_variant_new_parsed ("{'stage': <%u>, 'sort': <%u>, 'changes': <%b>, 'lesson-step': <%i>}",
                            stage, sort, changes, step));
}

static void
convert_window (GVariant *pages, GVariantDict *state, GPtrArray *datasets)
{
  g_auto (GVariantDict) view = G_VARIANT_DICT_INIT (NULL);
  const char *shown;

  if (g_variant_dict_lookup (state, "page", "&s", &shown))
    g_variant_dict_insert (&view, "page", "s", g_str_equal (shown, "data") ? "items" : shown);
  convert_data_page (pages, state, &view, datasets);
  convert_supermatrix_page (pages, &view);
  g_variant_dict_insert_value (state, "view", g_variant_dict_end (&view));
}

/* Returns a floating copy of page @index with its state converted. */
static GVariant *
convert_page (GVariant *pages, gsize index, GPtrArray *datasets)
{
  g_autoptr (GVariant) page = g_variant_get_child_value (pages, index);
  g_autoptr (GVariant) old_state = g_variant_get_child_value (page, PAGE_STATE);
  g_autoptr (GVariantDict) state = g_variant_dict_new (old_state);
  g_auto (GVariantBuilder) members = G_VARIANT_BUILDER_INIT (g_variant_get_type (page));
  const char *name;
  gboolean has_y;

  g_variant_get_child (page, PAGE_NAME, "&s", &name);
  if (g_str_equal (name, "window"))
    convert_window (pages, state, datasets);
  /* The Efficiency page had whether the first of its inputs is that of test Y. */
  if (g_str_equal (name, "efficiency") && g_variant_dict_lookup (state, "page", "b", &has_y))
    g_variant_dict_insert (state, "first-slot", "u", has_y ? 0 : 1);
  g_variant_dict_remove (state, "page");

  for (gsize i = 0; i < PAGE_STATE; i++)
    {
      g_autoptr (GVariant) member = g_variant_get_child_value (page, i);

      g_variant_builder_add_value (&members, member);
    }
  g_variant_builder_add_value (&members, g_variant_dict_end (state));

  return g_variant_builder_end (&members);
}

GVariant *
tailor_format_1_convert_window (GVariant *contents)
{
  g_autoptr (GVariant) version = g_variant_get_child_value (contents, CONTENTS_VERSION);
  g_autoptr (GVariant) old_datasets = g_variant_get_child_value (contents, CONTENTS_DATASETS);
  g_autoptr (GVariant) old_pages = g_variant_get_child_value (contents, CONTENTS_PAGES);
  g_autoptr (GPtrArray) datasets =
      g_ptr_array_new_with_free_func ((GDestroyNotify) g_variant_unref);
  g_auto (GVariantBuilder) pages = G_VARIANT_BUILDER_INIT (g_variant_get_type (old_pages));

  for (gsize i = 0; i < g_variant_n_children (old_datasets); i++)
    g_ptr_array_add (datasets, g_variant_get_child_value (old_datasets, i));
  for (gsize i = 0; i < g_variant_n_children (old_pages); i++)
    g_variant_builder_add_value (&pages, convert_page (old_pages, i, datasets));

  return g_variant_ref_sink (g_variant_new (
      "(@s@av@*)", version,
      g_variant_new_array (G_VARIANT_TYPE_VARIANT, (GVariant **) datasets->pdata, datasets->len),
      g_variant_builder_end (&pages)));
}
