/* Items are bundled in whichever of two ways makes an iteration cheaper. Either any neighbours
 * share a bundle, and an item that someone left out has a digit for that. Or only items that the
 * very same persons answered do, which needs no such digit. The second suits booklets without
 * omissions, and sparse answers, where each item stays alone. */

#include "irt/calibration/tailor-bundles.h"

#include "irt/tailor-bank-sample.h"

/* The rows of all bundles' tables together, at 256 bytes each, that stay in a core's cache. */
#define CACHED_ROWS 1200
/* Building and folding a row of the table costs about as much as looking it up this often, once for
 * each chunk of this many persons. */
#define LOOKUPS_PER_ROW 3.0
#define CHUNK_PERSONS 4096.0
#define NO_BUNDLE G_MAXUINT32

/* How an answer to an item enters the code of its bundle. */
struct _TailorBundlePlace
{
  guint32 empty_row;    /* That of its bundle if every item is missing, or NO_BUNDLE. */
  guint16 worth;        /* Of its digit. */
  guint8 missing_digit; /* 0 if it has none. */
  /* Ones for the run of right-or-wrong items that it begins. Their bits are their digits. */
  guint8 run;
};

/* Who answered what. */
typedef struct
{
  gsize n_persons;
  gsize n_items;
  const TailorCategories *categories;
  const guint8 *is_wanted;
  /* By item: the persons who answered it, and those of them who did not answer the one before. */
  guint32 *n_answered;
  guint32 *n_beginning;
} Census;

static void
count_beginnings (const TailorAnswers *answers, const double *weights, guint32 *n_beginning)
{
  for (gsize i = 0; i < answers->n_persons; i++)
    {
      const TailorAnswerRow row = tailor_answers_get_row (answers, i);
      gsize continued_place = G_MAXSIZE; /* Of the word after one whose last item was answered. */

      for (gsize w = 0; w < row.n_words && (weights == NULL || weights[i] > 0); w++)
        {
          const gsize place = tailor_answer_row_get_place (&row, w);
          const guint64 answered = row.right[w] | row.wrong[w];

          for (guint64 word = answered & ~(answered << 1 | (place == continued_place)); word != 0;)
            n_beginning[64 * place + tailor_bits_pop (&word)]++;
          continued_place = answered >> 63 != 0 ? place + 1 : G_MAXSIZE;
        }
    }
}

static guint
count_categories (const Census *census, gsize item)
{
  return MAX (tailor_categories_count (census->categories, item), 2);
}

/* A larger table saves look-ups, but has to be built, folded and kept in the cache. */
static guint
choose_bundle_rows (const Census *census)
{
  guint bits = 8;
  double all_bits = 0;

  for (gsize j = 0; j < census->n_items; j++)
    all_bits += count_categories (census, j) > 2 ? log2 (count_categories (census, j)) : 1;
  while (bits > 2 && (1u << bits) * 12 > census->n_persons)
    bits--;
  while (bits > 4 && ((gsize) all_bits << bits) / bits > CACHED_ROWS)
    bits--;

  return 1u << bits;
}

static TailorBundles *
form_bundles (const Census *census, gsize first_row, gboolean with_missing_digits)
{
  const guint max_rows = choose_bundle_rows (census);
  TailorBundles *self = g_new (TailorBundles, 1);
  TailorBundle *bundle = NULL;
  gsize n_users = 0; /* A bound on the persons who have an answer in that bundle. */

  *self = (TailorBundles){ g_new (TailorBundle, census->n_items), .end_row = first_row };
  for (gsize j = 0; j < census->n_items; j++)
    {
      const gsize n_answered = census->n_answered[j];
      const guint radix =
          count_categories (census, j) + (with_missing_digits && n_answered < census->n_persons);
      gsize n_new = j > 0 && census->is_wanted[j - 1] ? census->n_beginning[j] : n_answered;

      if (!census->is_wanted[j])
        continue;
      if (bundle == NULL || bundle->n_rows * radix > max_rows
          || (!with_missing_digits && (n_new > 0 || n_answered != n_users)))
        {
          bundle = &self->list[self->n++];
          *bundle = (TailorBundle){ .first_row = self->end_row, .n_rows = 1 };
          n_users = 0;
          n_new = n_answered;
        }

      n_new = MIN (n_new, census->n_persons - n_users);
      n_users += n_new;
      self->most_rows += n_new;
      bundle->items[bundle->n_items] = j;
      bundle->radices[bundle->n_items++] = radix;
      bundle->n_rows *= radix;
      self->end_row = bundle->first_row + bundle->n_rows;
    }

  return self;
}

static double
estimate_cost (const TailorBundles *self, const Census *census)
{
  return self->most_rows
         + LOOKUPS_PER_ROW * self->end_row * fmax (census->n_persons / CHUNK_PERSONS, 1);
}

static void
place_bundle (TailorBundles *self, const TailorBundle *bundle, const Census *census)
{
  guint worth = 1, empty_row = bundle->first_row;

  for (guint k = 0; k < bundle->n_items; worth *= bundle->radices[k++])
    {
      const guint n_categories = count_categories (census, bundle->items[k]);
      const guint missing_digit = bundle->radices[k] > n_categories ? n_categories : 0;

      self->places[bundle->items[k]] = (TailorBundlePlace){ 0, worth, missing_digit, 1 };
      empty_row += missing_digit * worth;
    }

  for (guint k = bundle->n_items; k-- > 0;)
    {
      const gsize item = bundle->items[k];

      self->places[item].empty_row = empty_row;
      if (self->digits == NULL && k + 1 < bundle->n_items && bundle->items[k + 1] == item + 1
          && item % 64 < 63 && bundle->radices[k] == 2 && bundle->radices[k + 1] == 2)
        self->places[item].run |= self->places[item + 1].run << 1;
    }
}

static guint8 *
list_digits (const TailorCategories *categories)
{
  guint8 *digits = g_new0 (guint8, categories->n_items * TAILOR_MAX_CATEGORIES);

  for (gsize j = 0; j < categories->n_items; j++)
    {
      guint8 *own = digits + j * TAILOR_MAX_CATEGORIES;

      own[1] = 1;
      for (guint k = 0; k < tailor_categories_count (categories, j); k++)
        own[categories->points[categories->first[j] + k]] = k;
    }

  return digits;
}

TailorBundles *
tailor_bundles_new (const TailorAnswers *answers,
                    const double *weights,
                    gsize n_persons,
                    const TailorCategories *categories,
                    const guint8 *is_wanted,
                    gsize first_row)
{
  g_autofree guint32 *n_answered = g_new0 (guint32, answers->n_items);
  g_autofree guint32 *n_beginning = g_new0 (guint32, answers->n_items);
  const Census census = { n_persons, answers->n_items, categories,
                          is_wanted, n_answered,       n_beginning };
  g_autoptr (TailorBundles) any = NULL;
  g_autoptr (TailorBundles) alike = NULL;
  TailorBundles *self;

  tailor_sample_count_answers (answers, weights, n_answered);
  count_beginnings (answers, weights, n_beginning);
  any = form_bundles (&census, first_row, TRUE);
  alike = form_bundles (&census, first_row, FALSE);
  self = estimate_cost (any, &census) <= estimate_cost (alike, &census) ? g_steal_pointer (&any)
                                                                        : g_steal_pointer (&alike);

  self->digits = categories != NULL ? list_digits (categories) : NULL;
  self->places = g_new (TailorBundlePlace, answers->n_items);
  for (gsize j = 0; j < answers->n_items; j++)
    self->places[j] = (TailorBundlePlace){ NO_BUNDLE, .run = 1 };
  for (gsize b = 0; b < self->n; b++)
    place_bundle (self, &self->list[b], &census);

  return self;
}

void
tailor_bundles_free (TailorBundles *self)
{
  g_free (self->list);
  g_free (self->places);
  g_free (self->digits);
  g_free (self);
}

/* A bundle's row starts as that of no answers, and each answer replaces its own digit. */
gsize
tailor_bundles_encode (const TailorBundles *self,
                       const TailorAnswers *answers,
                       gsize person,
                       guint32 *rows)
{
  guint32 empty_row = NO_BUNDLE, row = 0;
  gsize n = 0;

  for (TailorWalk at = tailor_answers_walk (answers, person); tailor_walk_next (&at);)
    {
      const TailorBundlePlace place = self->places[at.item];
      const guint bit = at.item % 64;
      const guint digits =
          self->digits != NULL
              ? self->digits[at.item * TAILOR_MAX_CATEGORIES + tailor_walk_get_points (&at)]
              : (answers->right_words[at.word] >> bit) & place.run;

      if (place.empty_row == NO_BUNDLE)
        continue;

      n += place.empty_row != empty_row;
      row = place.empty_row != empty_row ? place.empty_row : row;
      row += (digits - place.missing_digit) * place.worth;
      rows[n - 1] = row;
      empty_row = place.empty_row;
      at.ahead &= ~((guint64) place.run << bit); /* Passes over the rest of the run. */
    }

  return n;
}
