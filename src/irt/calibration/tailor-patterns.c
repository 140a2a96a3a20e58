#include "irt/calibration/tailor-patterns.h"

#define N_LEVELS 64
/* Up to this many bundles, patterns repeat often enough to be merged, and their keys fit. */
#define MERGED_BUNDLES 3
G_STATIC_ASSERT (772LL * 772 * 772 <= G_MAXUINT32);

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
      const gboolean has_weight = weights == NULL || weights[i] > 0;
      const guint right = has_weight ? tailor_answers_count_right (answers, i) : 0;
      const guint length = has_weight ? right + tailor_answers_count_wrong (answers, i) : 0;

      keys[i] = TAILOR_NO_PATTERN;
      if (length == 0)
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

/* Finds the items that nobody answered, and those that everyone answered alike. */
static void
judge_items (TailorPatterns *self, const TailorAnswers *answers)
{
  g_autofree guint64 *right = g_new0 (guint64, answers->stride);
  g_autofree guint64 *wrong = g_new0 (guint64, answers->stride);
  /* By item: the fewest and the most points of an answer that lacks the full ones. */
  g_autofree guint8 *fewest = memset (g_malloc (self->n_items), G_MAXUINT8, self->n_items);
  g_autofree guint8 *most = g_malloc0 (self->n_items);

  for (gsize i = 0; i < answers->n_persons; i++)
    {
      const TailorAnswerRow row = tailor_answers_get_row (answers, i);

      if (self->pattern_of[i] == TAILOR_NO_PATTERN)
        continue;
      for (gsize w = 0; w < row.n_words; w++)
        {
          const gsize place = tailor_answer_row_get_place (&row, w);

          right[place] |= row.right[w];
          wrong[place] |= row.wrong[w];
          /* Points decide only for an item that nobody has right. */
          for (guint64 word = self->categories != NULL ? row.wrong[w] & ~right[place] : 0;
               word != 0;)
            {
              const gsize j = 64 * place + tailor_bits_pop (&word);
              const guint points = tailor_answers_get_points (answers, i, j);

              fewest[j] = MIN (fewest[j], points);
              most[j] = MAX (most[j], points);
            }
        }
    }

  for (gsize j = 0; j < self->n_items; j++)
    {
      if (!tailor_bits_get (wrong, j))
        self->statuses[j] =
            tailor_bits_get (right, j) ? TAILOR_ITEM_ALL_RIGHT : TAILOR_ITEM_UNANSWERED;
      else if (tailor_bits_get (right, j) || fewest[j] < most[j])
        self->statuses[j] = TAILOR_ITEM_SOUND;
      else
        self->statuses[j] = most[j] > 0 ? TAILOR_ITEM_ALL_RIGHT : TAILOR_ITEM_ALL_WRONG;
      self->n_sound += self->statuses[j] == TAILOR_ITEM_SOUND;
    }
}

static void
bundle_items (TailorPatterns *self,
              const TailorAnswers *answers,
              const double *weights,
              gboolean with_constants)
{
  g_autofree guint8 *is_wanted = g_malloc (self->n_items);

  for (gsize j = 0; j < self->n_items; j++)
    is_wanted[j] = with_constants ? self->statuses[j] != TAILOR_ITEM_UNANSWERED
                                  : self->statuses[j] == TAILOR_ITEM_SOUND;
  self->bundles = tailor_bundles_new (answers, weights, self->n_persons, self->categories,
                                      is_wanted, self->grouping->n_populations);
}

/* Lists the rows of the next pattern. */
static void
list_rows (TailorPatterns *self, const TailorAnswers *answers, gsize person)
{
  const guint32 start = self->starts[self->n_patterns];

  self->rows[start] = self->grouping->population_of_person[person];
  self->starts[self->n_patterns + 1] =
      start + 1 + tailor_bundles_encode (self->bundles, answers, person, self->rows + start + 1);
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
    key = key * (self->bundles->end_row - n_populations + 1) + self->rows[r] - n_populations + 1;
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
  g_autofree guint32 *order = NULL;

  self->n_items = answers->n_items;
  self->grouping = grouping;
  self->categories = tailor_categories_ref (categories);
  self->population_sizes = g_new0 (gsize, grouping->n_populations);
  self->statuses = g_new (TailorItemStatus, answers->n_items);
  self->pattern_of = g_new (guint32, answers->n_persons);
  order = sort_persons (self, answers, weights);
  judge_items (self, answers);
  bundle_items (self, answers, weights, with_constants);

  self->rows = g_new (guint32, self->n_persons + self->bundles->most_rows);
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
      list_rows (self, answers, person);
      if (self->bundles->n <= MERGED_BUNDLES)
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
  tailor_bundles_free (self->bundles);
  g_free (self->rows);
  g_free (self->starts);
  g_free (self->weights);
  g_free (self->pattern_of);
  g_free (self->population_sizes);
  g_free (self);
}
