#include "stats/structure/tailor-dependent-sets.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

#define DIGITS "0123456789"

/* An ability has this many items, or in a short test the next number and more than a quarter. */
#define ABILITY_ITEMS 8
#define FEWEST_ABILITY_ITEMS 4
/* A set matters if it raises the error variance of its items' sum by this share, which is its mean
 * Q3 times the number of an item's partners. */
#define MIN_INFLATION 0.15
/* A set also needs this mean Q3 if it is as large as an ability, or if there are several abilities:
 * those leave slight traces among their easy and their hard items. */
#define MIN_PLAIN_Q3 0.1
/* The chance that any named passage of independent items is called dependent, if their z
 * were normal. Its tail is somewhat longer. */
#define NAMED_FALSE_ALARMS 0.004
/* The same for a pair outside the sets, which also needs this Q3. */
#define PAIR_FALSE_ALARMS 0.001
#define MIN_PAIR_Q3 0.2

gboolean
tailor_is_ability_size (gsize size, gsize n_items)
{
  return size >= ABILITY_ITEMS || (size >= FEWEST_ABILITY_ITEMS && 4 * size > n_items);
}

gsize *
tailor_units_count (const guint32 *units, gsize n)
{
  gsize *sizes = g_new0 (gsize, n);

  for (gsize j = 0; j < n; j++)
    sizes[units[j]]++;

  return sizes;
}

/* Returns: (transfer full): each of @names up to the end of its first number, if more follows, and
 * else nothing. The items of a passage are often named so, as in R12Q1 and R12Q2, or 7a and 7b. */
static TailorLabels *
take_stems (const TailorLabels *names)
{
  TailorLabels *stems = tailor_labels_new ();

  for (gsize j = 0; j < tailor_labels_get_length (names); j++)
    {
      const char *name = tailor_labels_get (names, j);
      gsize length = strcspn (name, DIGITS);

      length += strspn (name + length, DIGITS);
      tailor_labels_append (stems, name, name[length] != '\0' ? (gssize) length : 0);
    }

  return stems;
}

/* A name that most items have, such as “none”, marks those that stand alone. A stem that many have
 * may name an ability, which must not be left out of the search. */
guint32 *
tailor_units_name (const guint32 *items,
                   gsize n_items,
                   const TailorLabels *passages,
                   const TailorLabels *names)
{
  g_autoptr (TailorLabels) stems = passages == NULL && names != NULL ? take_stems (names) : NULL;
  const TailorLabels *keys = passages != NULL ? passages : stems;
  g_autoptr (GHashTable) firsts = g_hash_table_new (g_str_hash, g_str_equal);
  guint32 *units = g_new (guint32, n_items);
  g_autofree gsize *sizes = NULL;

  for (guint32 j = 0; j < n_items; j++)
    {
      const char *key = keys != NULL ? tailor_labels_get (keys, items[j]) : "";
      const guint32 *first = g_hash_table_lookup (firsts, key);

      units[j] = first != NULL ? *first : j;
      if (first == NULL && key[0] != '\0')
        g_hash_table_insert (firsts, (gpointer) key, &units[j]);
    }
  sizes = tailor_units_count (units, n_items);
  for (guint32 j = 0; j < n_items; j++)
    if (2 * sizes[units[j]] > n_items
        || (stems != NULL && tailor_is_ability_size (sizes[units[j]], n_items)))
      units[j] = j;

  return units;
}

/* The set of the items whose bits are in @members. */
static TailorDependentSet
measure_set (const TailorResiduals *residuals, const guint64 *members)
{
  TailorDependentSet set = { g_array_new (FALSE, FALSE, sizeof (guint32)) };
  double n_pairs = 0;

  for (guint32 j = 0; j < residuals->n_items; j++)
    if (tailor_bits_get (members, j))
      {
        for (guint p = 0; p < set.places->len; p++)
          {
            const guint32 k = g_array_index (set.places, guint32, p);

            n_pairs += isfinite (residuals->errors[j * residuals->n_items + k]) ? 1 : 0;
            set.q3 += tailor_residuals_get_q3 (residuals, j, k);
            set.z += tailor_residuals_get_z (residuals, j, k);
          }
        g_array_append_val (set.places, j);
      }
  set.q3 /= MAX (n_pairs, 1);
  set.z /= sqrt (MAX (n_pairs, 1));

  return set;
}

/* Returns: (transfer full): a bit for each item of @unit. */
static guint64 *
mark_unit (const guint32 *units, gsize n, guint32 unit)
{
  guint64 *members = g_new0 (guint64, tailor_bits_words (n));

  for (gsize j = unit; j < n; j++)
    if (units[j] == unit)
      tailor_bits_set (members, j);

  return members;
}

static double
get_inflation (const TailorDependentSet *set)
{
  return set->q3 * (set->places->len - 1);
}

static void
list_named (GArray *sets, const TailorResiduals *residuals, const guint32 *named)
{
  g_autofree gsize *sizes = tailor_units_count (named, residuals->n_items);

  for (guint32 unit = 0; unit < residuals->n_items; unit++)
    if (sizes[unit] > 1)
      {
        g_autofree guint64 *members = mark_unit (named, residuals->n_items, unit);
        const TailorDependentSet set = measure_set (residuals, members);

        g_array_append_val (sets, set);
      }

  for (guint s = 0; s < sets->len; s++)
    {
      TailorDependentSet *set = &g_array_index (sets, TailorDependentSet, s);

      set->matters = get_inflation (set) >= MIN_INFLATION
                     && set->z > gsl_cdf_ugaussian_Qinv (NAMED_FALSE_ALARMS / sets->len);
    }
}

/* Lists @members, which matter. Any listed set that matters and shares an item with them joins
 * them, and one that lies wholly among them goes. */
static void
add_set (GArray *sets, const TailorResiduals *residuals, guint64 *members)
{
  TailorDependentSet joined;

  for (guint s = sets->len; s-- > 0;)
    {
      const TailorDependentSet *set = &g_array_index (sets, TailorDependentSet, s);
      guint n_shared = 0;

      for (guint p = 0; p < set->places->len; p++)
        n_shared += tailor_bits_get (members, g_array_index (set->places, guint32, p));
      if (n_shared < (set->matters ? 1 : set->places->len))
        continue;
      for (guint p = 0; p < set->places->len; p++)
        tailor_bits_set (members, g_array_index (set->places, guint32, p));
      g_array_remove_index (sets, s);
    }
  joined = measure_set (residuals, members);
  joined.matters = TRUE;
  g_array_append_val (sets, joined);
}

static void
list_found (GArray *sets, const TailorResiduals *residuals, const guint32 *found, gsize n_abilities)
{
  g_autofree gsize *sizes = tailor_units_count (found, residuals->n_items);

  for (guint32 unit = 0; unit < residuals->n_items; unit++)
    if (sizes[unit] > 1)
      {
        g_autofree guint64 *members = mark_unit (found, residuals->n_items, unit);
        const TailorDependentSet set = measure_set (residuals, members);
        const gboolean may_be_trace =
            tailor_is_ability_size (sizes[unit], residuals->n_items) || n_abilities > 1;

        if (get_inflation (&set) >= MIN_INFLATION && (set.q3 >= MIN_PLAIN_Q3 || !may_be_trace))
          add_set (sets, residuals, members);
        g_array_unref (set.places);
      }
}

/* A strong pair can be lost in a larger set that does not matter as a whole. */
static void
list_strong_pairs (GArray *sets, const TailorResiduals *residuals)
{
  const gsize n = residuals->n_items;
  const double min_z = gsl_cdf_ugaussian_Qinv (PAIR_FALSE_ALARMS / (n * n / 2.0));
  g_autofree gboolean *is_listed = g_new0 (gboolean, n);

  for (guint s = 0; s < sets->len; s++)
    {
      const TailorDependentSet *set = &g_array_index (sets, TailorDependentSet, s);

      for (guint p = 0; p < set->places->len && set->matters; p++)
        is_listed[g_array_index (set->places, guint32, p)] = TRUE;
    }

  for (gsize j = 0; j < n; j++)
    for (gsize k = j + 1; k < n; k++)
      if (!(is_listed[j] && is_listed[k]) && tailor_residuals_get_z (residuals, j, k) >= min_z
          && tailor_residuals_get_q3 (residuals, j, k) >= MIN_PAIR_Q3)
        {
          g_autofree guint64 *members = g_new0 (guint64, tailor_bits_words (n));

          tailor_bits_set (members, j);
          tailor_bits_set (members, k);
          add_set (sets, residuals, members);
          is_listed[j] = is_listed[k] = TRUE;
        }
}

static void
clear_set (gpointer set)
{
  g_array_unref (((TailorDependentSet *) set)->places);
}

static int
compare_sets (gconstpointer a, gconstpointer b)
{
  return (get_inflation (a) < get_inflation (b)) - (get_inflation (a) > get_inflation (b));
}

GArray *
tailor_dependent_sets_list (const TailorResiduals *residuals,
                            const guint32 *named,
                            const guint32 *found,
                            gsize n_abilities)
{
  GArray *sets = g_array_new (FALSE, FALSE, sizeof (TailorDependentSet));

  g_array_set_clear_func (sets, clear_set);
  list_named (sets, residuals, named);
  list_found (sets, residuals, found, n_abilities);
  list_strong_pairs (sets, residuals);
  g_array_sort (sets, compare_sets);

  return sets;
}
