#include "io/recognise/tailor-items.h"

#include <glib/gi18n.h>

#include "io/recognise/tailor-columns.h"
#include "io/recognise/tailor-options.h"
#include "io/recognise/tailor-reversal.h"
#include "io/recognise/tailor-side-file.h"

/* Whether @item holds numbers with a 0 among them, or only 1s, and so needs no key. */
static gboolean
is_scored_already (const TailorCoding *item, const TailorFrame *frame)
{
  gboolean has_zero = FALSE, has_more = FALSE;

  for (guint code = 0; code < TAILOR_CODE_SPILLED; code++)
    if (item->counts[code * item->stride] > 0)
      {
        const TailorCellValue cell =
            tailor_cell_classify (tailor_grid_get_code_text (frame->grid, item->column, code));

        if (cell.kind > TAILOR_CELL_NUMBER)
          return FALSE;
        has_zero |= cell.number == 0;
        has_more |= cell.number > 1 && !tailor_number_is_missing_code (cell.number);
      }

  return has_zero || !has_more;
}

gboolean
tailor_items_apply_key (TailorCoding *items,
                        gsize n,
                        const TailorKey *key,
                        const TailorFrame *frame,
                        TailorReading *reading,
                        GError **error)
{
  g_autofree const char **names = g_new (const char *, n);
  g_autofree const char **keys = g_new0 (const char *, n);
  /* These are our own names, given to the answers of a fixed-width line. */
  const gboolean named = *items[0].name != '\0' && !g_str_equal (items[0].name, "I1");
  gsize n_raw = 0;

  for (gsize j = 0; j < n; j++)
    {
      names[j] = items[j].name;
      n_raw += !is_scored_already (&items[j], frame);
    }

  if (tailor_key_match_names (key, names, n, keys))
    n_raw = n;
  /* By order, there is a key for every item, or for those that are not scored already. */
  else if (n_raw == 0 || n_raw == n
           || !tailor_key_match_order (key, named, n_raw, keys, reading, NULL))
    {
      n_raw = n;
      if (!tailor_key_match_order (key, named, n, keys, reading, error))
        return FALSE;
    }

  for (gsize j = 0, next = 0; j < n; j++)
    items[j].key = n_raw == n || !is_scored_already (&items[j], frame) ? keys[next++] : NULL;

  return TRUE;
}

/* Later items of the same name become "Q1 (2)" and so on. */
static TailorLabels *
read_labels (const TailorCoding *items, gsize n, TailorReading *reading, GError **error)
{
  g_autoptr (TailorLabels) labels = tailor_labels_new ();
  g_autoptr (GHashTable) uses = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GPtrArray) repeated = g_ptr_array_new ();

  for (gsize j = 0; j < n; j++)
    {
      const char *name = items[j].name;
      const guint use = GPOINTER_TO_UINT (g_hash_table_lookup (uses, name)) + 1;
      g_autofree char *numbered =
          use > 1 && *name != '\0' ? g_strdup_printf ("%s (%u)", name, use) : NULL;

      g_hash_table_insert (uses, (char *) name, GUINT_TO_POINTER (use));
      if (use == 2 && numbered != NULL)
        g_ptr_array_add (repeated, (char *) name);
      if (!tailor_columns_add_label (labels, numbered != NULL ? numbered : name, "I", reading,
                                     error))
        return NULL;
    }

  if (repeated->len > 0)
    tailor_reading_note (reading, _ ("Several items have the same name, and were numbered: %s."),
                         tailor_reading_quote_all (reading, repeated));

  return g_steal_pointer (&labels);
}

void
tailor_items_note_excluded (const GPtrArray *excluded, TailorReading *reading)
{
  if (excluded->len > 0)
    tailor_reading_note (
        reading,
        ngettext ("%u item was excluded: %s.", "%u items were excluded: %s.", excluded->len),
        excluded->len, tailor_reading_quote_all (reading, excluded));
}

gsize
tailor_items_exclude (const TailorLabels *labels,
                      guint32 *kept,
                      TailorReading *reading,
                      GError **error)
{
  g_auto (GStrv) names = tailor_reading_get_list (reading, "exclude-items");
  g_autoptr (GHashTable) wanted = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GPtrArray) excluded = g_ptr_array_new ();
  gsize n = 0;

  for (gsize i = 0; names[i] != NULL; i++)
    g_hash_table_add (wanted, names[i]);
  for (gsize j = 0; j < tailor_labels_get_length (labels); j++)
    if (g_hash_table_remove (wanted, tailor_labels_get (labels, j)))
      g_ptr_array_add (excluded, (char *) tailor_labels_get (labels, j));
    else
      kept[n++] = j;

  for (gsize i = 0; names[i] != NULL; i++)
    if (g_hash_table_contains (wanted, names[i]))
      return tailor_reading_ask (reading, "exclude-items", error,
                                 _ ("There is no item %s to exclude."),
                                 tailor_reading_quote (reading, names[i]));
  if (n == 0)
    return tailor_reading_ask (reading, "exclude-items", error, _ ("Every item is excluded."));
  tailor_items_note_excluded (excluded, reading);

  return n;
}

static gboolean
check_keys (const TailorCoding *items,
            gsize n,
            const TailorFrame *frame,
            TailorReading *reading,
            GError **error)
{
  const gboolean has_key_file = tailor_reading_get (reading, "key") != NULL;
  g_autoptr (GPtrArray) lacking = g_ptr_array_new ();
  g_autoptr (GPtrArray) scored = g_ptr_array_new ();
  g_autoptr (GString) excluded = g_string_new (tailor_reading_get (reading, "exclude-items"));
  const TailorOffers *offers;
  gboolean any_key = FALSE, zero_is_choice = FALSE;

  for (const TailorCoding *item = items; item < items + n; item++)
    {
      any_key |= item->key != NULL;
      zero_is_choice |= item->key != NULL && item->counts['0' * item->stride] > 0;
    }
  if (!any_key && !has_key_file)
    return TRUE;

  for (const TailorCoding *item = items; item < items + n; item++)
    if (item->key == NULL && !zero_is_choice && is_scored_already (item, frame))
      g_ptr_array_add (scored, (char *) item->name);
    else if (item->key == NULL)
      {
        g_ptr_array_add (lacking, (char *) item->name);
        tailor_list_append (excluded, item->name);
      }

  if (lacking->len == 0)
    {
      tailor_reading_note (reading,
                           _ ("The answers are raw choices, and were scored against the key."));
      if (scored->len > 0)
        tailor_reading_note (reading,
                             _ ("These items have no key, and were taken as scored already: %s."),
                             tailor_reading_quote_all (reading, scored));
      return TRUE;
    }

  offers = tailor_reading_list_offers (reading, "key", NULL, "exclude-items", excluded->str, NULL);
  if (!has_key_file)
    return tailor_reading_ask_among (
        reading, offers, error,
        _ ("The file’s own key has no entry for %s. Complete it, or leave that out."),
        tailor_reading_quote_all (reading, lacking));

  return tailor_reading_ask_among (
      reading, offers, error, _ ("The key %s has no entry for %s. Complete it, or leave that out."),
      tailor_side_file_quote ("key", reading), tailor_reading_quote_all (reading, lacking));
}

TailorLabels *
tailor_items_settle (TailorCoding *items,
                     gsize *n,
                     const TailorFrame *frame,
                     TailorReading *reading,
                     GError **error)
{
  g_autoptr (TailorLabels) all = read_labels (items, *n, reading, error);
  g_autoptr (TailorLabels) labels = NULL;
  g_autofree guint32 *kept = g_new (guint32, *n);

  if (all == NULL || (*n = tailor_items_exclude (all, kept, reading, error)) == 0)
    return NULL;

  labels = tailor_labels_select (all, kept, *n);
  for (gsize j = 0; j < *n; j++)
    {
      items[j] = items[kept[j]];
      items[j].name = tailor_labels_get (labels, j);
    }

  return check_keys (items, *n, frame, reading, error)
                 && tailor_coding_decide (items, *n, frame, reading, error)
             ? g_steal_pointer (&labels)
             : NULL;
}

gboolean
tailor_items_choose_storage (gsize n_persons,
                             gsize n_items,
                             gsize n_answers,
                             const TailorReading *reading,
                             TailorStorage *storage,
                             GError **error)
{
  /* Then every cell holds an answer. */
  if (tailor_settings_get_flag (reading->settings, "omitted-wrong"))
    {
      *storage = TAILOR_STORAGE_DENSE;
      return tailor_answers_check_size (n_persons, n_items, error);
    }

  *storage = tailor_storage_choose (n_persons, n_items, n_answers);

  return tailor_answers_check_count (n_persons, n_items, n_answers, error);
}

void
tailor_items_make_room (TailorCoding *items, const TailorFrame *frame, TailorAnswers *answers)
{
  const gsize n_items = answers->n_items;
  g_autofree guint8 *full_points = g_new (guint8, n_items);
  gboolean has_points = FALSE;

  for (gsize j = 0; j < n_items; j++)
    {
      full_points[j] = items[j].full_points;
      has_points |= full_points[j] > 1;
    }
  if (has_points)
    tailor_answers_set_full_points (answers, full_points);
  answers->choices = tailor_options_plan (items, answers, frame->grid);
}

static void
apply_omissions (TailorAnswers *answers, TailorReading *reading)
{
  const guint64 last_word = G_MAXUINT64 >> (64 * answers->stride - answers->n_items);
  gsize n;

  if (!tailor_settings_get_flag (reading->settings, "omitted-wrong"))
    return;

  n = answers->n_persons * answers->n_items - tailor_answers_count (answers);
  for (gsize i = 0; i < answers->n_persons; i++)
    for (gsize w = 0; w < answers->stride; w++)
      tailor_answers_wrong_row (answers, i)[w] =
          ~tailor_answers_right_row (answers, i)[w]
          & (w + 1 < answers->stride ? G_MAXUINT64 : last_word);
  tailor_reading_note (reading,
                       ngettext ("%'zu omitted answer was counted as wrong.",
                                 "%'zu omitted answers were counted as wrong.", n),
                       n);
}

gboolean
tailor_items_finish (TailorAnswers *answers, TailorReading *reading, GError **error)
{
  if (!tailor_reversal_apply (answers, reading, error))
    return FALSE;

  apply_omissions (answers, reading);

  return TRUE;
}
