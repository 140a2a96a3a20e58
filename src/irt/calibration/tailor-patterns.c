#include "irt/calibration/tailor-patterns.h"

#define N_LEVELS 64
/* The rows of all bundles' tables together, at 256 bytes each, that stay in a core's cache. */
#define CACHED_ROWS 1200
/* Up to this many bundles, patterns repeat often enough to be merged, and their keys fit. */
#define MERGED_BUNDLES 3
G_STATIC_ASSERT (772LL * 772 * 772 <= G_MAXUINT32);

/* For each word of items, whether anyone has them right, wrong or missing. */
typedef struct
{
  guint64 right;
  guint64 wrong;
  guint64 missing;
} Presence;

/* Returns: (transfer full): the persons who count, by population and then by share right, so that
 * neighbours use the same parts of the tables. */
static guint32 *
sort_persons (TailorPatterns *self, const TailorAnswers *answers, const double *weights)
{
  const gsize n_keys = self->grouping->n_populations * N_LEVELS;
  g_autofree gsize *starts = g_new0 (gsize, n_keys + 1);
  guint32 *order = g_new (guint32, answers->n_persons);
  guint32 *keys = self->pattern_of;
  gsize top_score = 0;

  for (gsize j = 0; j < answers->n_items; j++)
    top_score += tailor_answers_get_full_points (answers, j);
  for (gsize i = 0; i < answers->n_persons; i++)
    {
      const guint right = tailor_answers_count_right (answers, i);
      const guint length = right + tailor_answers_count_wrong (answers, i);

      keys[i] = TAILOR_NO_PATTERN;
      if (length == 0 || (weights != NULL && !(weights[i] > 0)))
        continue;

      keys[i] = answers->points == NULL
                    ? right * (N_LEVELS - 1) / length
                    : MIN (tailor_answers_sum_points (answers, i) * answers->n_items
                               * (N_LEVELS - 1) / (top_score * length),
                           N_LEVELS - 1);
      keys[i] += self->grouping->population_of_person[i] * N_LEVELS;
      self->population_sizes[self->grouping->population_of_person[i]]++;
      starts[keys[i] + 1]++;
      self->n_persons++;
      self->mean_length += length;
    }
  self->mean_length /= MAX (self->n_persons, 1);

  for (gsize key = 1; key <= n_keys; key++)
    starts[key] += starts[key - 1];
  for (gsize i = 0; i < answers->n_persons; i++)
    if (keys[i] != TAILOR_NO_PATTERN)
      order[starts[keys[i]]++] = i;

  return order;
}

static Presence *
find_presence (const TailorPatterns *self, const TailorAnswers *answers)
{
  Presence *presence = g_new0 (Presence, answers->stride);

  for (gsize i = 0; i < answers->n_persons; i++)
    for (gsize w = 0; self->pattern_of[i] != TAILOR_NO_PATTERN && w < answers->stride; w++)
      {
        const guint64 right = tailor_answers_right_row (answers, i)[w];
        const guint64 wrong = tailor_answers_wrong_row (answers, i)[w];

        presence[w].right |= right;
        presence[w].wrong |= wrong;
        presence[w].missing |= ~(right | wrong);
      }

  return presence;
}

/* A larger table saves look-ups, but has to be built, folded and kept in the cache. */
static guint
choose_bundle_rows (const TailorPatterns *self)
{
  guint bits = 8;
  double all_bits = 0;

  for (gsize j = 0; j < self->n_items; j++)
    all_bits += tailor_categories_count (self->categories, j) > 2
                    ? log2 (tailor_categories_count (self->categories, j))
                    : 1;
  while (bits > 2 && (1u << bits) * 12 > self->n_persons)
    bits--;
  while (bits > 4 && ((gsize) all_bits << bits) / bits > CACHED_ROWS)
    bits--;

  return 1u << bits;
}

static void
add_to_bundle (TailorPatterns *self, gsize item, gboolean is_left_out, guint max_rows)
{
  const guint radix = MAX (tailor_categories_count (self->categories, item), 2) + is_left_out;
  TailorBundle *bundle;

  if (self->n_bundles == 0 || self->bundles[self->n_bundles - 1].n_rows * radix > max_rows)
    self->bundles[self->n_bundles++] =
        (TailorBundle){ .first_row = self->n_rows, .n_rows = 1, .can_be_empty = TRUE };

  bundle = &self->bundles[self->n_bundles - 1];
  bundle->items[bundle->n_items] = item;
  bundle->radices[bundle->n_items++] = radix;
  bundle->n_rows *= radix;
  bundle->can_be_empty &= is_left_out;
  self->n_rows = bundle->first_row + bundle->n_rows;
}

/* The status of an item with points, which someone answered. */
static TailorItemStatus
judge_points (const TailorPatterns *self, const TailorAnswers *answers, gsize item)
{
  int first = -1;

  for (gsize i = 0; i < answers->n_persons; i++)
    if (self->pattern_of[i] != TAILOR_NO_PATTERN
        && tailor_answers_get (answers, i, item) != TAILOR_MISSING)
      {
        const int points = tailor_answers_get_points (answers, i, item);

        if (first >= 0 && points != first)
          return TAILOR_ITEM_SOUND;
        first = points;
      }

  return first > 0 ? TAILOR_ITEM_ALL_RIGHT : TAILOR_ITEM_ALL_WRONG;
}

static void
bundle_items (TailorPatterns *self, const TailorAnswers *answers, gboolean with_constants)
{
  g_autofree Presence *presence = find_presence (self, answers);
  const guint max_rows = choose_bundle_rows (self);

  for (gsize j = 0; j < self->n_items; j++)
    {
      const Presence *word = &presence[j / 64];
      const gboolean right = tailor_bits_get (&word->right, j % 64);
      const gboolean wrong = tailor_bits_get (&word->wrong, j % 64);

      if (right)
        self->statuses[j] = wrong ? TAILOR_ITEM_SOUND : TAILOR_ITEM_ALL_RIGHT;
      else
        self->statuses[j] = wrong ? TAILOR_ITEM_ALL_WRONG : TAILOR_ITEM_UNANSWERED;
      if (self->statuses[j] == TAILOR_ITEM_ALL_WRONG
          && tailor_categories_count (self->categories, j) > 0)
        self->statuses[j] = judge_points (self, answers, j);
      self->n_sound += self->statuses[j] == TAILOR_ITEM_SOUND;

      if (with_constants ? right || wrong : self->statuses[j] == TAILOR_ITEM_SOUND)
        add_to_bundle (self, j, tailor_bits_get (&word->missing, j % 64), max_rows);
    }
}

static guint8
encode (const TailorBundle *bundle, const guint64 *right, const guint64 *wrong)
{
  const guint first = bundle->items[0];
  const guint last = bundle->items[bundle->n_items - 1];
  guint code = 0;

  /* Without gaps, the code is a run of the row's own bits. */
  if (bundle->n_rows == 2u << MIN (last - first, 8) && last - first + 1 == bundle->n_items
      && first / 64 == last / 64)
    return (right[first / 64] >> (first % 64)) & (bundle->n_rows - 1);

  for (guint k = bundle->n_items; k-- > 0;)
    code = code * bundle->radices[k] + 2 - tailor_bits_get (right, bundle->items[k])
           - 2 * tailor_bits_get (wrong, bundle->items[k]);

  return code;
}

/* Returns: (transfer full) (nullable): for each item and number of points, its digit in a code. */
static guint8 *
list_digits (const TailorCategories *categories)
{
  guint8 *digits =
      categories != NULL ? g_new0 (guint8, categories->n_items * TAILOR_MAX_CATEGORIES) : NULL;

  for (gsize j = 0; digits != NULL && j < categories->n_items; j++)
    {
      guint8 *own = digits + j * TAILOR_MAX_CATEGORIES;

      own[1] = 1;
      for (guint k = 0; k < tailor_categories_count (categories, j); k++)
        own[categories->points[categories->first[j] + k]] = k;
    }

  return digits;
}

static guint
encode_points (const TailorBundle *bundle,
               const TailorAnswers *answers,
               gsize person,
               const guint8 *digits)
{
  const guint8 *points = answers->points + person * answers->n_items;
  guint code = 0;

  for (guint k = bundle->n_items; k-- > 0;)
    {
      const gsize item = bundle->items[k];
      const guint digit = digits[item * TAILOR_MAX_CATEGORIES + points[item]];
      const gboolean is_missing = tailor_answers_get (answers, person, item) == TAILOR_MISSING;

      code = code * bundle->radices[k] + (is_missing ? bundle->radices[k] - 1u : digit);
    }

  return code;
}

/* Lists the rows of the next pattern. Where a bundle can be empty, that is its highest code. */
static void
list_rows (TailorPatterns *self, const TailorAnswers *answers, gsize person, const guint8 *digits)
{
  const guint64 *right = tailor_answers_right_row (answers, person);
  const guint64 *wrong = tailor_answers_wrong_row (answers, person);
  guint32 end = self->starts[self->n_patterns];

  self->rows[end++] = self->grouping->population_of_person[person];
  for (gsize b = 0; b < self->n_bundles; b++)
    {
      const TailorBundle *bundle = &self->bundles[b];
      const guint code = digits != NULL ? encode_points (bundle, answers, person, digits)
                                        : encode (bundle, right, wrong);

      self->rows[end] = bundle->first_row + code;
      end += !bundle->can_be_empty || code != bundle->n_rows - 1;
    }
  self->starts[self->n_patterns + 1] = end;
}

/* Returns the pattern that is like the one just listed at the end, which is that one if it is new.
 * @known holds the patterns of its population.
 */
static guint32
find_twin (const TailorPatterns *self, GHashTable *known)
{
  const gsize n_populations = self->grouping->n_populations;
  guint32 key = 0;
  gpointer twin;

  for (gsize r = self->starts[self->n_patterns] + 1; r < self->starts[self->n_patterns + 1]; r++)
    key = key * (self->n_rows - n_populations + 1) + self->rows[r] - n_populations + 1;
  if (g_hash_table_lookup_extended (known, GUINT_TO_POINTER (key), NULL, &twin))
    return GPOINTER_TO_UINT (twin);

  g_hash_table_insert (known, GUINT_TO_POINTER (key), GUINT_TO_POINTER (self->n_patterns));

  return self->n_patterns;
}

TailorPatterns *
tailor_patterns_new (const TailorAnswers *answers,
                     const TailorGrouping *grouping,
                     const TailorCategories *categories,
                     const double *weights,
                     gboolean with_constants,
                     TailorContext *context)
{
  TailorPatterns *self = g_new0 (TailorPatterns, 1);
  g_autoptr (GHashTable) known = g_hash_table_new (NULL, NULL);
  g_autofree guint8 *digits = list_digits (categories);
  g_autofree guint32 *order = NULL;

  self->n_items = answers->n_items;
  self->grouping = grouping;
  self->categories = tailor_categories_ref (categories);
  self->population_sizes = g_new0 (gsize, grouping->n_populations);
  self->n_rows = grouping->n_populations;
  self->statuses = g_new (TailorItemStatus, answers->n_items);
  self->bundles = g_new (TailorBundle, answers->n_items);
  self->pattern_of = g_new (guint32, answers->n_persons);
  order = sort_persons (self, answers, weights);
  bundle_items (self, answers, with_constants);
  if (self->n_rows > TAILOR_MAX_ROWS)
    return self;

  self->rows = g_new (guint16, self->n_persons * (1 + self->n_bundles));
  self->starts = g_new0 (guint32, self->n_persons + 1);
  self->weights = g_new0 (float, self->n_persons);
  for (gsize k = 0; k < self->n_persons && (k % 256 != 0 || !tailor_context_is_cancelled (context));
       k++)
    {
      const guint32 person = order[k];
      const guint population = grouping->population_of_person[person];
      guint32 pattern = self->n_patterns;

      if (k > 0 && population != grouping->population_of_person[order[k - 1]])
        g_hash_table_remove_all (known);
      list_rows (self, answers, person, digits);
      if (self->n_bundles <= MERGED_BUNDLES)
        pattern = find_twin (self, known);
      if (pattern == self->n_patterns)
        self->n_patterns++;

      self->pattern_of[person] = pattern;
      self->weights[pattern] += weights != NULL ? weights[person] : 1;
    }

  return self;
}

void
tailor_patterns_free (TailorPatterns *self)
{
  tailor_categories_unref (self->categories);
  g_free (self->statuses);
  g_free (self->bundles);
  g_free (self->rows);
  g_free (self->starts);
  g_free (self->weights);
  g_free (self->pattern_of);
  g_free (self->population_sizes);
  g_free (self);
}
