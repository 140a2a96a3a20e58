#include "io/recognise/tailor-reversal.h"

#include <glib/gi18n.h>
#include <math.h>

#include "core/tailor-vectors.h"

/* A sample of this size decides. */
#define MAX_PERSONS 1000
#define MIN_ITEMS 3
/* More items are no questionnaire, and among so many, some would run against the rest by chance. */
#define MAX_ITEMS 1000
#define N_ITERATIONS 30
#define SETTLED 1e-5
/* A reversed item correlates with the rest below this, and so many standard errors below 0. */
#define MAX_CORRELATION (-0.1)
#define MIN_STANDARD_ERRORS 2.5

/* The points of a sample of persons. Owns every member. */
typedef struct
{
  gsize n_persons;
  gsize n_items;
  guint32 *persons;
  float *scores;   /* A row for each item: centred and of length 1, and 0 for a missing answer. */
  float *loadings; /* Of each item on the first principal component. */
  float *totals;   /* Each person's scores, weighted by the loadings. */
} Sample;

static void
sample_clear (Sample *self)
{
  g_free (self->persons);
  g_free (self->scores);
  g_free (self->loadings);
  g_free (self->totals);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Sample, sample_clear)

static void
normalise (float *values, gsize n)
{
  const float length = sqrtf (tailor_dot_product (values, values, n));

  for (gsize i = 0; i < n && length > 0; i++)
    values[i] /= length;
}

static void
read_item (Sample *self, const TailorAnswers *answers, gsize item)
{
  float *scores = self->scores + item * self->n_persons;
  double n = 0, sum = 0;

  for (gsize i = 0; i < self->n_persons; i++)
    {
      const gsize person = self->persons[i];

      n += tailor_answers_get (answers, person, item) != TAILOR_MISSING;
      sum += scores[i] = tailor_answers_get_points (answers, person, item);
    }
  for (gsize i = 0; i < self->n_persons; i++)
    if (tailor_answers_get (answers, self->persons[i], item) != TAILOR_MISSING)
      scores[i] -= sum / n;
  normalise (scores, self->n_persons);
}

static void
add_up_totals (Sample *self)
{
  memset (self->totals, 0, self->n_persons * sizeof (float));
  for (gsize j = 0; j < self->n_items; j++)
#pragma omp simd
    for (gsize i = 0; i < self->n_persons; i++)
      self->totals[i] += self->loadings[j] * self->scores[j * self->n_persons + i];
}

/* The plain total is no guide where half of the items are reversed, for it then measures nothing.
 * The first principal component does, and is found by power iteration. Its sign is that of most
 * items, and in a tie that of the first. */
static void
find_component (Sample *self)
{
  double votes, change = 1;

  for (gsize j = 0; j < self->n_items; j++)
    self->loadings[j] = 1 + 1.0f / (j + 1);
  for (guint iteration = 0; iteration < N_ITERATIONS && change > SETTLED; iteration++)
    {
      g_autofree float *before = g_memdup2 (self->loadings, self->n_items * sizeof (float));

      add_up_totals (self);
      for (gsize j = 0; j < self->n_items; j++)
        self->loadings[j] =
            tailor_dot_product (self->scores + j * self->n_persons, self->totals, self->n_persons);
      normalise (self->loadings, self->n_items);
      change = fabsf (1 - tailor_dot_product (before, self->loadings, self->n_items));
    }

  votes = copysign (0.5, self->loadings[0]);
  for (gsize j = 0; j < self->n_items; j++)
    votes += (self->loadings[j] > 0) - (self->loadings[j] < 0);
  for (gsize j = 0; j < self->n_items && votes < 0; j++)
    self->loadings[j] = -self->loadings[j];
  add_up_totals (self);
}

/* Whether @item correlates negatively with the other items' weighted total, beyond doubt. */
static gboolean
runs_against_rest (const Sample *self, const TailorAnswers *answers, gsize item)
{
  const float *scores = self->scores + item * self->n_persons;
  double n = 0, products = 0, squares = 0, correlation;

  for (gsize i = 0; i < self->n_persons; i++)
    if (tailor_answers_get (answers, self->persons[i], item) != TAILOR_MISSING)
      {
        const double rest = self->totals[i] - self->loadings[item] * scores[i];

        n++;
        products += rest * scores[i];
        squares += rest * rest;
      }
  correlation = products / sqrt (squares);

  return correlation < MAX_CORRELATION && correlation * sqrt (n - 1) < -MIN_STANDARD_ERRORS;
}

static void
find_reversed (const TailorAnswers *answers, guint8 *reversed)
{
  g_auto (Sample) sample = { MIN (answers->n_persons, MAX_PERSONS), answers->n_items };
  gsize n_with_points = 0;

  for (gsize j = 0; j < answers->n_items; j++)
    n_with_points += tailor_answers_get_full_points (answers, j) > 1;
  if (n_with_points < MIN_ITEMS || n_with_points > MAX_ITEMS
      || 4 * n_with_points < 3 * answers->n_items)
    return;

  sample.scores = g_new (float, sample.n_items *sample.n_persons);
  sample.persons = g_new (guint32, sample.n_persons);
  for (gsize i = 0; i < sample.n_persons; i++)
    sample.persons[i] = i * answers->n_persons / sample.n_persons;
  sample.loadings = g_new (float, sample.n_items);
  sample.totals = g_new (float, sample.n_persons);
  for (gsize j = 0; j < answers->n_items; j++)
    read_item (&sample, answers, j);
  find_component (&sample);
  for (gsize j = 0; j < answers->n_items; j++)
    reversed[j] = sample.loadings[j] < 0 && tailor_answers_get_full_points (answers, j) > 1
                  && runs_against_rest (&sample, answers, j);
}

static gboolean
read_list (const TailorAnswers *answers, guint8 *reversed, TailorReading *reading, GError **error)
{
  g_auto (GStrv) names = tailor_reading_get_list (reading, "reverse-items");
  g_auto (GStrv) excluded = tailor_reading_get_list (reading, "exclude-items");
  g_autoptr (GHashTable) places = tailor_labels_index (answers->item_labels);

  for (char **name = names; *name != NULL; name++)
    {
      const gsize place = GPOINTER_TO_SIZE (g_hash_table_lookup (places, *name));

      if (place > 0)
        reversed[place - 1] = TRUE;
      else if (!g_str_equal (*name, "none")
               && !g_strv_contains ((const char *const *) excluded, *name))
        return tailor_reading_ask (reading, "reverse-items", error,
                                   _ ("There is no item %s to reverse."),
                                   tailor_reading_quote (reading, *name));
    }

  return TRUE;
}

static void
note_reversed (const GPtrArray *names, gboolean were_named, TailorReading *reading)
{
  const char *list = tailor_reading_quote_all (reading, names);
  TailorNote *note;

  if (were_named)
    {
      tailor_reading_note (
          reading,
          ngettext ("%u item was reversed: %s.", "%u items were reversed: %s.", names->len),
          names->len, list);
      return;
    }

  note = tailor_reading_warn (
      reading,
      ngettext ("%u item runs against the rest, and was reversed so that its lowest rating earns "
                "the most points: %s. Check that it is worded the other way round.",
                "%u items run against the rest, and were reversed so that their lowest rating "
                "earns the most points: %s. Check that they are worded the other way round.",
                names->len),
      names->len, list);
  tailor_offers_add (note->offers, "reverse-items", "none");
}

gboolean
tailor_reversal_apply (TailorAnswers *answers, TailorReading *reading, GError **error)
{
  const gboolean are_named = tailor_reading_get (reading, "reverse-items") != NULL;
  g_autofree guint8 *reversed = g_malloc0 (answers->n_items);
  g_autoptr (GPtrArray) names = g_ptr_array_new ();

  if (!are_named)
    find_reversed (answers, reversed);
  else if (!read_list (answers, reversed, reading, error))
    return FALSE;

  for (gsize j = 0; j < answers->n_items; j++)
    if (reversed[j])
      g_ptr_array_add (names, (char *) tailor_labels_get (answers->item_labels, j));
  if (names->len == 0)
    return TRUE;

  for (gsize i = 0; i < answers->n_persons; i++)
    for (TailorWalk at = tailor_answers_walk (answers, i); tailor_walk_next (&at);)
      if (reversed[at.item])
        tailor_answers_set_points (answers, i, at.item,
                                   tailor_answers_get_full_points (answers, at.item)
                                       - tailor_walk_get_points (&at));
  answers->reversed = g_steal_pointer (&reversed);
  note_reversed (names, are_named, reading);

  return TRUE;
}
