#include "supermatrix/tailor-supermatrix.h"

#include <glib/gi18n.h>

#include "core/tailor-statistics.h"
#include "supermatrix/tailor-matrix-tile.h"

const TailorChoice tailor_stage_choices[] = {
  { "a", N_ ("The answers"), TAILOR_STAGE_A },
  { "a2-counts", N_ ("Wins among items and among persons"), TAILOR_STAGE_A2_COUNTS },
  { "a2", N_ ("The order of items and of persons"), TAILOR_STAGE_A2_BINARY },
  { "a2a-counts", N_ ("Reasons for each answer"), TAILOR_STAGE_A2A_COUNTS },
  { "a2a", N_ ("Implied answers"), TAILOR_STAGE_A2A_BINARY },
  { "g", N_ ("All relations"), TAILOR_STAGE_G },
  { NULL },
};

const TailorChoice tailor_sort_choices[] = {
  { "computed", N_ ("Computed order"), TAILOR_SORT_COMPUTED },
  { "true", N_ ("True or full-test order"), TAILOR_SORT_TRUE },
  { "file", N_ ("File order"), TAILOR_SORT_FILE },
  { NULL },
};

static TailorMatrixState *
find_state (const TailorMatrixSource *source,
            gsize round,
            const TailorSupermatrix *previous,
            TailorContext *context,
            GError **error)
{
  if (previous != NULL && tailor_matrix_state_is (previous->now, source, round))
    return tailor_matrix_state_ref (previous->now);
  if (previous != NULL && previous->before != NULL
      && tailor_matrix_state_is (previous->before, source, round))
    return tailor_matrix_state_ref (previous->before);

  return tailor_matrix_state_new (source, round, context, error);
}

static int
compare_sets (gconstpointer a, gconstpointer b, gpointer user_data)
{
  const guint32 *set_of = user_data;
  const guint32 first = set_of[*(const guint32 *) a], second = set_of[*(const guint32 *) b];

  return (first > second) - (first < second);
}

/* From the greatest of @values (nullable) to the least; ties stay in file order. Values compare
 * only within a linked set, so the sets follow one another. */
static void
sort_side (TailorSupermatrix *self, TailorSide side, const double *values)
{
  const guint32 *sets = tailor_matrix_state_get_sets (self->now, side);
  const gsize n = self->n[side];
  g_autofree double *keys = g_new (double, n);

  for (gsize i = 0; i < n; i++)
    keys[i] = values != NULL ? -values[i] : 0;
  self->order[side] = g_new (guint32, n);
  self->places[side] = g_new (guint32, n);
  tailor_order (keys, n, self->order[side]);
  if (values != NULL && sets != NULL)
    g_qsort_with_data (self->order[side], n, sizeof (guint32), compare_sets, (gpointer) sets);
  for (gsize place = 0; place < n; place++)
    self->places[side][self->order[side][place]] = place;
}

/* A step lies by the share of the persons who fail it. */
static void
place_steps (const TailorMatrixState *state, double *positions)
{
  g_autoptr (TailorAnswers) by_step = tailor_answers_transpose (state->answers);

  tailor_answers_get_shares (by_step, TAILOR_WRONG, positions);
}

static void
sort (TailorSupermatrix *self)
{
  const double *values[TAILOR_N_SIDES] = { NULL };
  g_autofree double *positions = NULL;

  if (self->options.sort == TAILOR_SORT_TRUE)
    {
      positions = g_new (double, tailor_supermatrix_get_size (self));
      tailor_cohort_get_positions (self->now->source->cohort, positions);
      if (self->now->source->steps != NULL)
        place_steps (self->now, positions + self->n[TAILOR_SIDE_PERSONS]);
      values[TAILOR_SIDE_PERSONS] = positions;
      values[TAILOR_SIDE_ITEMS] = positions + self->n[TAILOR_SIDE_PERSONS];
    }
  for (TailorSide side = 0; side < TAILOR_N_SIDES; side++)
    sort_side (self, side,
               self->options.sort == TAILOR_SORT_COMPUTED ? self->now->scores[side] : values[side]);
}

static const char *
find_longest_label (const TailorSupermatrix *self)
{
  const char *longest = "";
  gsize most = 0;

  for (TailorSide side = 0; side < TAILOR_N_SIDES; side++)
    for (guint32 i = 0; i < self->n[side]; i++)
      {
        const char *label = tailor_supermatrix_get_label (self, (TailorElement){ side, i });
        const gsize length = strlen (label);

        if (length >= most)
          {
            longest = label;
            most = length;
          }
      }

  return longest;
}

TailorSupermatrix *
tailor_supermatrix_new (const TailorMatrixSource *source,
                        const TailorMatrixOptions *options,
                        const TailorSupermatrix *previous,
                        TailorContext *context,
                        GError **error)
{
  const gsize round = MIN (options->round, tailor_matrix_source_get_n_rounds (source));
  g_autoptr (TailorSupermatrix) self = g_atomic_rc_box_new0 (TailorSupermatrix);

  self->options = *options;
  self->options.round = round;
  self->n[TAILOR_SIDE_ITEMS] =
      source->steps != NULL ? source->steps->n_steps : source->cohort->answers->n_items;
  self->n[TAILOR_SIDE_PERSONS] = source->cohort->answers->n_persons;
  if ((self->now = find_state (source, round, previous, context, error)) == NULL)
    return NULL;
  if (options->changes && round > 0
      && (self->before = find_state (source, round - 1, previous, context, error)) == NULL)
    return NULL;

  sort (self);
  self->totals = tailor_matrix_count_totals (self->now);
  self->longest_label = find_longest_label (self);
  for (TailorBlock block = 0; block < TAILOR_N_BLOCKS; block++)
    if (tailor_supermatrix_has_counts (self) && !tailor_supermatrix_is_null (self, block))
      self->peak_is_sampled[block] = tailor_matrix_find_peak (self, block, &self->peaks[block]);

  return tailor_context_check (context, error) ? g_steal_pointer (&self) : NULL;
}

TailorSupermatrix *
tailor_supermatrix_ref (const TailorSupermatrix *self)
{
  return g_atomic_rc_box_acquire ((TailorSupermatrix *) self);
}

static void
supermatrix_clear (gpointer data)
{
  TailorSupermatrix *self = data;

  g_clear_pointer (&self->now, tailor_matrix_state_unref);
  g_clear_pointer (&self->before, tailor_matrix_state_unref);
  for (TailorSide side = 0; side < TAILOR_N_SIDES; side++)
    {
      g_free (self->order[side]);
      g_free (self->places[side]);
    }
}

void
tailor_supermatrix_unref (TailorSupermatrix *self)
{
  g_atomic_rc_box_release_full (self, supermatrix_clear);
}

const char *
tailor_supermatrix_get_label (const TailorSupermatrix *self, TailorElement element)
{
  const TailorAnswers *answers = self->now->answers;

  return tailor_labels_get (element.side == TAILOR_SIDE_PERSONS ? answers->person_labels
                                                                : answers->item_labels,
                            element.index);
}

gboolean
tailor_supermatrix_find (const TailorSupermatrix *self,
                         const char *text,
                         const TailorElement *after,
                         TailorElement *found)
{
  const gsize size = tailor_supermatrix_get_size (self);
  const gsize start = after != NULL ? tailor_supermatrix_get_position (self, *after) + 1 : 0;
  gboolean any = FALSE;

  for (gsize step = 0; step < size; step++)
    {
      const TailorElement element = tailor_supermatrix_get_element (self, (start + step) % size);
      const char *label = tailor_supermatrix_get_label (self, element);

      if (after == NULL && g_ascii_strcasecmp (label, text) == 0)
        {
          *found = element;
          return TRUE;
        }
      if (!any && strcasestr (label, text) != NULL)
        {
          *found = element;
          any = TRUE;
        }
    }

  return any;
}

gboolean
tailor_supermatrix_has_counts (const TailorSupermatrix *self)
{
  return self->options.stage == TAILOR_STAGE_A2_COUNTS
         || self->options.stage == TAILOR_STAGE_A2A_COUNTS;
}

gboolean
tailor_supermatrix_is_null (const TailorSupermatrix *self, TailorBlock block)
{
  const TailorStage stage = self->options.stage;

  return stage != TAILOR_STAGE_G
         && tailor_block_is_square (block)
                != (stage == TAILOR_STAGE_A2_COUNTS || stage == TAILOR_STAGE_A2_BINARY);
}

guint
tailor_supermatrix_get_marks (const TailorSupermatrix *self, TailorBlock block)
{
  const TailorStage stage = self->options.stage;
  guint marks = self->before != NULL ? TAILOR_MARK_BIT (TAILOR_MARK_CHANGED) : 0;

  if (tailor_supermatrix_is_null (self, block))
    return 0;
  if (tailor_supermatrix_has_counts (self))
    return marks;
  if (tailor_block_is_square (block))
    return marks | TAILOR_MARK_BIT (TAILOR_MARK_ORDERED);

  marks |= TAILOR_MARK_BIT (TAILOR_MARK_OPEN);
  if (stage != TAILOR_STAGE_A2A_BINARY)
    marks |= TAILOR_MARK_BIT (TAILOR_MARK_OBSERVED);
  if (stage != TAILOR_STAGE_A)
    marks |= TAILOR_MARK_BIT (TAILOR_MARK_IMPLIED) | TAILOR_MARK_BIT (TAILOR_MARK_MISTAKEN);
  if (stage == TAILOR_STAGE_G)
    marks |= TAILOR_MARK_BIT (TAILOR_MARK_CONTRADICTED);

  return marks;
}
