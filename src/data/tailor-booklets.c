#include "data/tailor-booklets.h"

#include "data/tailor-booklet-search.h"

/* Booklets account for the answers if at most this share lies outside the persons' booklets, */
#define MAX_STRAY_SHARE 0.02
/* and persons answered at least this share of their booklets' items. */
#define MIN_ANSWERED_SHARE 0.6

static guint32 *
new_unplaced (gsize n)
{
  guint32 *places = g_new (guint32, n);

  for (gsize i = 0; i < n; i++)
    places[i] = TAILOR_UNPLACED;

  return places;
}

/* Items that are linked form a tree in @parents. Returns the root of @item's, and shortens the way
 * there. */
static guint32
find_root (guint32 *parents, guint32 item)
{
  while (parents[item] != item)
    item = parents[item] = parents[parents[item]];

  return item;
}

/* Links the items of @person, who has some. Returns one of them. */
static guint32
link_items (guint32 *parents, const TailorAnswers *answers, gsize person)
{
  guint32 root = TAILOR_UNPLACED;

  for (TailorWalk at = tailor_answers_walk (answers, person); tailor_walk_next (&at);)
    {
      const guint32 other = find_root (parents, at.item);

      /* The lower number stays the root, which keeps the trees flat. */
      if (root != TAILOR_UNPLACED)
        parents[MAX (root, other)] = MIN (root, other);
      root = MIN (root, other);
    }

  return root;
}

/* Also fills @answered with the items that anybody answered. */
static void
find_linked_sets (TailorBooklets *self, const TailorAnswers *answers, guint64 *answered)
{
  g_autofree guint32 *parents = g_new (guint32, answers->n_items);
  g_autofree guint32 *set_of_root = new_unplaced (answers->n_items);
  g_autofree guint32 *item_of_person = new_unplaced (answers->n_persons);
  /* Items that are known to be linked with the first person's. Soon nearly every row lies inside.
   */
  g_autofree guint64 *known = g_new0 (guint64, self->stride);
  guint32 known_item = TAILOR_UNPLACED;

  for (gsize j = 0; j < answers->n_items; j++)
    parents[j] = j;
  for (gsize i = 0; i < answers->n_persons; i++)
    {
      const TailorAnswerRow row = tailor_answers_get_row (answers, i);
      guint64 inside = 0, outside = 0;

      for (gsize w = 0; w < row.n_words; w++)
        {
          inside |= (row.right[w] | row.wrong[w]) & known[tailor_answer_row_get_place (&row, w)];
          outside |= (row.right[w] | row.wrong[w]) & ~known[tailor_answer_row_get_place (&row, w)];
        }
      if (outside == 0)
        {
          item_of_person[i] = inside != 0 ? known_item : TAILOR_UNPLACED;
          continue;
        }

      item_of_person[i] = link_items (parents, answers, i);
      tailor_answer_row_mark_items (&row, answered);
      if (inside != 0 || known_item == TAILOR_UNPLACED)
        {
          known_item = item_of_person[i];
          tailor_answer_row_mark_items (&row, known);
        }
    }

  self->set_sizes = g_new0 (TailorGroupSize, answers->n_items);
  self->set_of_person = new_unplaced (answers->n_persons);
  self->set_of_item = new_unplaced (answers->n_items);
  for (gsize i = 0; i < answers->n_persons; i++)
    if (item_of_person[i] != TAILOR_UNPLACED)
      {
        const guint32 root = find_root (parents, item_of_person[i]);

        if (set_of_root[root] == TAILOR_UNPLACED)
          set_of_root[root] = self->n_linked_sets++;
        self->set_of_person[i] = set_of_root[root];
        self->set_sizes[set_of_root[root]].n_persons++;
      }
  for (gsize j = 0; j < answers->n_items; j++)
    if (tailor_bits_get (answered, j))
      {
        self->set_of_item[j] = set_of_root[find_root (parents, j)];
        self->set_sizes[self->set_of_item[j]].n_items++;
      }
}

typedef struct
{
  const guint64 *rows;
  const gsize *lengths;
  gsize n;
} Candidates;

/* The shortest of the candidates that leave the fewest of @row's items out, which number
 * @n_strays (out). */
static gsize
choose_booklet (const Candidates *candidates,
                const TailorAnswerRow *row,
                gsize stride,
                gsize *n_strays)
{
  gsize best = 0;

  *n_strays = G_MAXSIZE;
  for (gsize b = 0; b < candidates->n; b++)
    {
      const gsize n = tailor_answer_row_count_strays (row, candidates->rows + b * stride);

      if (n < *n_strays || (n == *n_strays && candidates->lengths[b] < candidates->lengths[best]))
        {
          best = b;
          *n_strays = n;
        }
    }

  return best;
}

/* Gives each person one of the @n booklets in @rows. Returns whether they account for the answers.
 */
static gboolean
assign_booklets (TailorBooklets *self, const TailorAnswers *answers, const guint64 *rows, gsize n)
{
  g_autofree guint32 *numbers = new_unplaced (n);
  g_autofree gsize *lengths = g_new (gsize, n);
  const Candidates candidates = { rows, lengths, n };
  const gsize n_answers = tailor_answers_count (answers);
  gsize n_all_strays = 0, n_offered = 0;

  for (gsize b = 0; b < n; b++)
    lengths[b] = tailor_bits_count (rows + b * self->stride, self->stride);
  self->booklet_sizes = g_new0 (TailorGroupSize, n);
  self->booklet_items = g_new (guint64, n * self->stride);

  for (gsize i = 0; i < answers->n_persons && n_all_strays <= MAX_STRAY_SHARE * n_answers; i++)
    {
      const TailorAnswerRow row = tailor_answers_get_row (answers, i);
      gsize chosen, n_strays;

      if (self->set_of_person[i] == TAILOR_UNPLACED)
        continue;

      chosen = choose_booklet (&candidates, &row, self->stride, &n_strays);
      if (numbers[chosen] == TAILOR_UNPLACED)
        {
          numbers[chosen] = self->n_booklets++;
          self->booklet_sizes[numbers[chosen]].n_items = lengths[chosen];
          memcpy (self->booklet_items + numbers[chosen] * self->stride,
                  rows + chosen * self->stride, self->stride * sizeof (guint64));
        }
      self->booklet_of_person[i] = numbers[chosen];
      self->booklet_sizes[numbers[chosen]].n_persons++;
      n_all_strays += n_strays;
      n_offered += lengths[chosen];
    }

  return n_all_strays <= MAX_STRAY_SHARE * n_answers && n_answers >= MIN_ANSWERED_SHARE * n_offered;
}

static void
forget_booklets (TailorBooklets *self, gsize n_persons)
{
  self->n_booklets = 0;
  g_clear_pointer (&self->booklet_sizes, g_free);
  g_clear_pointer (&self->booklet_items, g_free);
  g_free (self->booklet_of_person);
  self->booklet_of_person = new_unplaced (n_persons);
}

TailorBooklets *
tailor_booklets_find (const TailorAnswers *answers)
{
  TailorBooklets *self = g_new0 (TailorBooklets, 1);
  g_autoptr (GArray) found = tailor_booklet_search (answers);
  g_autofree guint64 *answered = g_new0 (guint64, answers->stride);

  self->stride = answers->stride;
  find_linked_sets (self, answers, answered);

  forget_booklets (self, answers->n_persons);
  self->kind = TAILOR_DESIGN_BOOKLETS;
  if (found->len > self->stride
      && assign_booklets (self, answers, (const guint64 *) found->data, found->len / self->stride)
      && self->n_booklets > 1)
    return self;

  forget_booklets (self, answers->n_persons);
  self->kind = TAILOR_DESIGN_COMPLETE;
  if (self->n_linked_sets <= 1 && assign_booklets (self, answers, answered, 1))
    return self;

  forget_booklets (self, answers->n_persons);
  self->kind = TAILOR_DESIGN_SCATTERED;

  return self;
}

void
tailor_booklets_free (TailorBooklets *self)
{
  g_free (self->booklet_sizes);
  g_free (self->booklet_items);
  g_free (self->booklet_of_person);
  g_free (self->set_sizes);
  g_free (self->set_of_person);
  g_free (self->set_of_item);
  g_free (self);
}
