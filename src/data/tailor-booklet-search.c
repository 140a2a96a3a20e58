/* A person's pattern is the set of items that they answered: their booklet, less what they left
 * out. The longest patterns are therefore the nearest to whole booklets. The search takes the
 * longest pattern that no booklet explains yet, completes it from the persons who resemble it, and
 * repeats. It then looks for short booklets that lie inside longer ones. */

#include "data/tailor-booklet-search.h"

/* The search looks at this many persons at most, spread over the file. */
#define SAMPLE_SIZE 4000
#define MAX_BOOKLETS 200
/* It ends after this many patterns that led to no booklet. */
#define MAX_FAILURES 24
/* Fewer persons than this make no booklet. */
#define MIN_PERSONS 5
/* A person fits a booklet if at most this share of their answers lies outside it. */
#define STRAY_SHARE 0.1
#define N_NEIGHBOURS 15
/* An item belongs to a booklet if this share of the booklet's persons answered it. */
#define MEMBER_SHARE 0.4

/* The persons of the sample who answered the same items. */
typedef struct
{
  TailorAnswerRow row; /* That of one of them. */
  gsize n_items;
  gsize n_persons;
  gsize n_strays; /* Its items outside the booklet that fits it best so far. */
} Pattern;

typedef struct
{
  gsize stride;
  gsize n_items;
  gsize n_sampled;
  GArray *patterns; /* The longest first. */
  GArray *booklets;
} Search;

/* Returns: (transfer full): the items of @pattern as a full row of bits. */
static guint64 *
expand (const Search *self, const Pattern *pattern)
{
  guint64 *items = g_new0 (guint64, self->stride);

  tailor_answer_row_mark_items (&pattern->row, items);

  return items;
}

static Pattern *
get_pattern (const Search *self, gsize index)
{
  return &g_array_index (self->patterns, Pattern, index);
}

/* The next word of @row, from *@w on, that holds an answer. Returns 0 at the end. */
static guint64
next_word (const TailorAnswerRow *row, gsize *w, gsize *place)
{
  for (*place = G_MAXSIZE; *w < row->n_words; ++*w)
    if ((row->right[*w] | row->wrong[*w]) != 0)
      {
        const gsize found = (*w)++;

        *place = tailor_answer_row_get_place (row, found);
        return row->right[found] | row->wrong[found];
      }

  return 0;
}

/* The longest first, and then as the bytes of their full rows. */
static int
compare_patterns (gconstpointer a, gconstpointer b)
{
  const Pattern *first = a, *second = b;

  if (first->n_items != second->n_items)
    return first->n_items > second->n_items ? -1 : 1;

  for (gsize v = 0, w = 0, first_place, second_place;;)
    {
      const guint64 first_word = next_word (&first->row, &v, &first_place);
      const guint64 second_word = next_word (&second->row, &w, &second_place);

      if (first_place != second_place)
        return first_place < second_place ? 1 : -1;
      if (first_word != second_word || first_word == 0)
        return memcmp (&first_word, &second_word, sizeof first_word);
    }
}

static void
collect_patterns (Search *self, const TailorAnswers *answers)
{
  /* Steps of a large prime visit persons evenly without falling in with a rotation of booklets. */
  const guint64 step = answers->n_persons > SAMPLE_SIZE ? 2654435761U : 1;
  gsize n_distinct = 0;

  for (gsize k = 0; k < MIN (answers->n_persons, SAMPLE_SIZE); k++)
    {
      const gsize person = k * step % answers->n_persons;
      const gsize n = tailor_answers_count_answered (answers, person);
      const Pattern pattern = {
        .row = tailor_answers_get_row (answers, person), .n_items = n, .n_persons = 1, .n_strays = n
      };

      if (n > 0)
        g_array_append_val (self->patterns, pattern);
    }
  self->n_sampled = self->patterns->len;

  g_array_sort (self->patterns, compare_patterns);
  for (gsize p = 0; p < self->n_sampled; p++)
    if (n_distinct > 0
        && compare_patterns (get_pattern (self, n_distinct - 1), get_pattern (self, p)) == 0)
      get_pattern (self, n_distinct - 1)->n_persons++;
    else
      *get_pattern (self, n_distinct++) = *get_pattern (self, p);
  g_array_set_size (self->patterns, n_distinct);
}

static gboolean
fits (const Pattern *pattern, gsize n_strays)
{
  /* Many persons do not stray to the same items by chance: those are a version of their own. */
  if (pattern->n_persons >= MIN_PERSONS && n_strays > 1)
    return FALSE;

  return n_strays <= STRAY_SHARE * pattern->n_items;
}

/* Adds to @booklet the items that more than @share of the persons answered, where each pattern
 * stands for its number of persons in @weights. */
static void
add_common_items (const Search *self, const gsize *weights, double share, guint64 *booklet)
{
  g_autofree gsize *counts = g_new0 (gsize, self->n_items);
  gsize total = 0;

  for (guint p = 0; p < self->patterns->len; p++)
    {
      const TailorAnswerRow *row = &get_pattern (self, p)->row;

      total += weights[p];
      for (gsize w = 0; weights[p] > 0 && w < row->n_words; w++)
        for (guint64 word = row->right[w] | row->wrong[w]; word != 0;)
          counts[64 * tailor_answer_row_get_place (row, w) + tailor_bits_pop (&word)] += weights[p];
    }

  for (gsize j = 0; j < self->n_items; j++)
    if (counts[j] > share * total)
      tailor_bits_set (booklet, j);
}

/* Fills @weights with the N_NEIGHBOURS persons whose patterns differ least from @seed. */
static void
weigh_neighbours (const Search *self, const Pattern *seed, gsize *weights)
{
  g_autofree gsize *distances = g_new (gsize, self->patterns->len);
  g_autofree guint64 *seed_items = expand (self, seed);

  for (guint p = 0; p < self->patterns->len; p++)
    {
      const Pattern *pattern = get_pattern (self, p);
      const gsize n_own = tailor_answer_row_count_strays (&pattern->row, seed_items);

      distances[p] = n_own + seed->n_items - (pattern->n_items - n_own);
      weights[p] = 0;
    }

  for (gsize n_left = MIN (N_NEIGHBOURS, self->n_sampled); n_left > 0;)
    {
      guint nearest = 0;

      for (guint p = 1; p < self->patterns->len; p++)
        if (distances[p] < distances[nearest])
          nearest = p;
      weights[nearest] = MIN (n_left, get_pattern (self, nearest)->n_persons);
      n_left -= weights[nearest];
      distances[nearest] = G_MAXSIZE;
    }
}

/* Fills @weights with the persons who fit @booklet, answered half of it or more, and fit no earlier
 * one. Returns their number. */
static gsize
weigh_members (const Search *self, const guint64 *booklet, gsize *weights)
{
  const gsize length = tailor_bits_count (booklet, self->stride);
  gsize n_members = 0;

  for (guint p = 0; p < self->patterns->len; p++)
    {
      const Pattern *pattern = get_pattern (self, p);
      const gboolean is_member =
          2 * pattern->n_items >= length && !fits (pattern, pattern->n_strays)
          && fits (pattern, tailor_answer_row_count_strays (&pattern->row, booklet));

      weights[p] = is_member ? pattern->n_persons : 0;
      n_members += weights[p];
    }

  return n_members;
}

/* Fills @booklet with the one that @seed is likely to come from, and returns its new members. */
static gsize
complete_booklet (const Search *self, const Pattern *seed, guint64 *booklet)
{
  g_autofree gsize *weights = g_new (gsize, self->patterns->len);

  memset (booklet, 0, self->stride * sizeof (guint64));
  if (seed->n_persons >= MIN_PERSONS)
    tailor_answer_row_mark_items (&seed->row, booklet);
  else
    {
      weigh_neighbours (self, seed, weights);
      add_common_items (self, weights, 0.5, booklet);
    }

  /* Each item that is added lets in more members, who may bring another. */
  for (gsize length = 0; length < tailor_bits_count (booklet, self->stride);)
    {
      length = tailor_bits_count (booklet, self->stride);
      weigh_members (self, booklet, weights);
      add_common_items (self, weights, MEMBER_SHARE, booklet);
    }

  return weigh_members (self, booklet, weights);
}

static gboolean
has_room (const Search *self)
{
  return self->booklets->len < MAX_BOOKLETS * self->stride;
}

static void
add_booklet (Search *self, const guint64 *booklet)
{
  g_array_append_vals (self->booklets, booklet, self->stride);
  for (guint p = 0; p < self->patterns->len; p++)
    {
      Pattern *pattern = get_pattern (self, p);

      pattern->n_strays =
          MIN (pattern->n_strays, tailor_answer_row_count_strays (&pattern->row, booklet));
    }
}

static void
find_longest_booklets (Search *self)
{
  g_autofree guint64 *booklet = g_new (guint64, self->stride);
  gsize n_failures = 0;

  for (guint p = 0; p < self->patterns->len && has_room (self); p++)
    {
      const Pattern *seed = get_pattern (self, p);

      if (fits (seed, seed->n_strays)
          || (n_failures >= MAX_FAILURES && seed->n_persons < MIN_PERSONS))
        continue;
      if (complete_booklet (self, seed, booklet) >= MIN_PERSONS)
        add_booklet (self, booklet);
      else
        n_failures++;
    }
}

/* Whether @pattern, which lies inside a booklet, is a shorter booklet. Persons who run out of time
 * stop at one item or the next, so their patterns have close relatives that are slightly longer. A
 * short booklet is common, and has few. */
static gboolean
is_short_booklet (const Search *self, const Pattern *pattern)
{
  g_autofree guint64 *items = NULL;
  gsize n_relatives = 0;

  if (pattern->n_persons < MAX (2 * MIN_PERSONS, self->n_sampled / 200))
    return FALSE;

  for (guint at = 0; at < self->booklets->len; at += self->stride)
    {
      const guint64 *booklet = &g_array_index (self->booklets, guint64, at);

      if (tailor_answer_row_count_strays (&pattern->row, booklet) == 0
          && tailor_bits_count (booklet, self->stride) - pattern->n_items
                 < MAX (3, pattern->n_items / 4))
        return FALSE;
    }

  items = expand (self, pattern);
  for (const Pattern *other = get_pattern (self, 0); other->n_items > pattern->n_items; other++)
    if (other->n_items <= pattern->n_items + 2
        && tailor_answer_row_count_strays (&other->row, items) == other->n_items - pattern->n_items)
      n_relatives += other->n_persons;

  return pattern->n_persons >= 5 * n_relatives;
}

GArray *
tailor_booklet_search (const TailorAnswers *answers)
{
  g_autoptr (GArray) patterns = g_array_new (FALSE, FALSE, sizeof (Pattern));
  Search search = { .stride = answers->stride,
                    .n_items = answers->n_items,
                    .patterns = patterns,
                    .booklets = g_array_new (FALSE, FALSE, sizeof (guint64)) };

  collect_patterns (&search, answers);
  find_longest_booklets (&search);
  for (guint p = 0; p < patterns->len && has_room (&search); p++)
    if (get_pattern (&search, p)->n_strays == 0
        && is_short_booklet (&search, get_pattern (&search, p)))
      {
        g_autofree guint64 *items = expand (&search, get_pattern (&search, p));

        add_booklet (&search, items);
      }

  return search.booklets;
}
