#include "data/tailor-answers-builder.h"

/* An entry has a cell's item above its points. */
#define POINT_BITS 8
/* Rows of up to so many entries are sorted by insertion. */
#define SHORT_ROW 64

struct _TailorAnswersBuilder
{
  gsize n_persons;
  gsize n_items;
  guint8 *full_points; /* (nullable) */
  gsize n;
  gsize capacity;
  guint32 *entries;
  guint32 *counts;  /* By person. */
  guint32 *persons; /* By entry. NULL as long as the persons have come in order. */
  gsize last_person;
};

TailorAnswersBuilder *
tailor_answers_builder_new (gsize n_persons,
                            gsize n_items,
                            const guint8 *full_points,
                            gsize n_expected)
{
  TailorAnswersBuilder *self = g_new0 (TailorAnswersBuilder, 1);

  g_assert (n_items <= G_MAXUINT32 >> POINT_BITS);

  self->n_persons = n_persons;
  self->n_items = n_items;
  self->full_points = g_memdup2 (full_points, n_items);
  self->capacity = MAX (n_expected, 64);
  self->entries = g_new (guint32, self->capacity);
  self->counts = g_new0 (guint32, n_persons + 1);

  return self;
}

void
tailor_answers_builder_free (TailorAnswersBuilder *self)
{
  g_free (self->full_points);
  g_free (self->entries);
  g_free (self->counts);
  g_free (self->persons);
  g_free (self);
}

/* Writes out the person of each entry so far, which their order has implied. */
static void
list_persons (TailorAnswersBuilder *self)
{
  gsize n = 0;

  self->persons = g_new (guint32, self->capacity);
  for (gsize i = 0; i <= self->last_person; i++)
    for (gsize k = 0; k < self->counts[i]; k++)
      self->persons[n++] = i;
}

void
tailor_answers_builder_add (TailorAnswersBuilder *self, gsize person, gsize item, guint points)
{
  if (self->n == self->capacity)
    {
      self->capacity *= 2;
      self->entries = g_renew (guint32, self->entries, self->capacity);
      if (self->persons != NULL)
        self->persons = g_renew (guint32, self->persons, self->capacity);
    }
  if (person < self->last_person && self->persons == NULL)
    list_persons (self);

  if (self->persons != NULL)
    self->persons[self->n] = person;
  self->entries[self->n++] = item << POINT_BITS | points;
  self->counts[person]++;
  self->last_person = person;
}

/* Puts each person's entries together, in the order in which they came. */
static void
group_by_person (TailorAnswersBuilder *self)
{
  g_autofree guint32 *next = g_new0 (guint32, self->n_persons);
  g_autofree guint32 *mixed = g_steal_pointer (&self->entries);

  self->entries = g_new0 (guint32, self->n);
  for (gsize i = 1; i < self->n_persons; i++)
    next[i] = next[i - 1] + self->counts[i - 1];
  for (gsize k = 0; k < self->n; k++)
    self->entries[next[self->persons[k]]++] = mixed[k];
  g_clear_pointer (&self->persons, g_free);
}

static int
compare_items (gconstpointer a, gconstpointer b, gpointer user_data)
{
  return (int) (*(const guint32 *) a >> POINT_BITS) - (int) (*(const guint32 *) b >> POINT_BITS);
}

/* Sorts by item. Entries of one item keep their order. */
static void
sort_row (guint32 *entries, gsize n)
{
  for (gsize k = 1; k < n; k++)
    {
      const guint32 entry = entries[k];
      gsize to = k;

      if (n > SHORT_ROW && compare_items (&entries[k - 1], &entry, NULL) > 0)
        {
          g_qsort_with_data (entries, n, sizeof entry, compare_items, NULL);
          return;
        }
      for (; to > 0 && compare_items (&entries[to - 1], &entry, NULL) > 0; to--)
        entries[to] = entries[to - 1];
      entries[to] = entry;
    }
}

/* Leaves in the entries only each person's items, rising and each once, and fills @points with what
 * they earned. Returns: (transfer full): where each person's begin. */
static guint32 *
split_entries (TailorAnswersBuilder *self, guint8 *points)
{
  guint32 *starts = g_new0 (guint32, self->n_persons + 1);
  guint32 *row = self->entries;
  gsize n = 0;

  for (gsize i = 0; i < self->n_persons; row += self->counts[i++])
    {
      sort_row (row, self->counts[i]);
      for (gsize k = 0; k < self->counts[i]; k++)
        {
          const guint32 entry = row[k];

          n -= n > starts[i] && self->entries[n - 1] == entry >> POINT_BITS;
          points[n] = entry;
          self->entries[n++] = entry >> POINT_BITS;
        }
      starts[i + 1] = n;
    }

  return starts;
}

static TailorAnswers *
make_compact (const TailorAnswersBuilder *self, const guint32 *starts, const guint8 *points)
{
  g_autoptr (TailorCompactShape) shape =
      tailor_compact_shape_new (self->n_persons, starts, self->entries);
  TailorAnswers *answers = tailor_answers_new_shaped (self->n_persons, self->n_items, shape);

  if (self->full_points != NULL)
    {
      answers->full_points = g_memdup2 (self->full_points, self->n_items);
      answers->points = g_memdup2 (points, shape->n_cells + 1);
    }
  for (gsize w = 0; w < shape->n_words; w++)
    {
      guint64 right = 0;

      for (gsize cell = shape->ranks[w]; cell < shape->ranks[w + 1]; cell++)
        {
          const guint32 item = self->entries[cell];

          right |= (guint64) (points[cell] == tailor_answers_get_full_points (answers, item))
                   << (item % 64);
        }
      answers->right_words[w] = right;
      answers->wrong_words[w] = shape->room[w] & ~right;
    }

  return answers;
}

static TailorAnswers *
make_dense (const TailorAnswersBuilder *self, const guint32 *starts, const guint8 *points)
{
  TailorAnswers *answers = tailor_answers_new (self->n_persons, self->n_items);

  if (self->full_points != NULL)
    tailor_answers_set_full_points (answers, self->full_points);
  for (gsize i = 0; i < self->n_persons; i++)
    for (gsize cell = starts[i]; cell < starts[i + 1]; cell++)
      tailor_answers_set_points (answers, i, self->entries[cell], points[cell]);

  return answers;
}

TailorAnswers *
tailor_answers_builder_end (TailorAnswersBuilder *self, TailorStorage storage)
{
  g_autoptr (TailorAnswersBuilder) ended = self;
  g_autofree guint8 *points = g_new0 (guint8, ended->n + 1);
  g_autofree guint32 *starts = NULL;

  if (self->persons != NULL)
    group_by_person (self);
  starts = split_entries (self, points);
  if (storage == TAILOR_STORAGE_BY_DENSITY)
    storage = tailor_storage_choose (self->n_persons, self->n_items, starts[self->n_persons]);

  return storage == TAILOR_STORAGE_COMPACT ? make_compact (self, starts, points)
                                           : make_dense (self, starts, points);
}
