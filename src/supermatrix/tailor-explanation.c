#include "supermatrix/tailor-explanation.h"

#include <glib/gi18n.h>

#include "core/tailor-sentences.h"
#include <math.h>

#include "core/tailor-table.h"
#include "supermatrix/tailor-matrix-words.h"

/* Whether @a dominates @b: in A if they differ in kind, and else in the binary A². */
static gboolean
dominates (const TailorMatrixState *state, TailorElement a, TailorElement b)
{
  const TailorRecordBits first = tailor_matrix_state_get_record (state, a);
  const TailorRecordBits second = tailor_matrix_state_get_record (state, b);

  if (a.side != b.side)
    return tailor_bits_get (first.over, b.index);

  return tailor_dominates (tailor_bits_count_both (first.over, second.under, first.n_words),
                           tailor_bits_count_both (first.under, second.over, first.n_words),
                           state->source->rule.criterion);
}

static char *
make_heading (TailorSide from, TailorSide through, TailorSide to, const char *a, const char *b)
{
  if (from == TAILOR_SIDE_ITEMS && to == TAILOR_SIDE_ITEMS)
    return g_strdup_printf (_ ("Persons who failed %s and passed %s"), a, b);
  if (from == TAILOR_SIDE_PERSONS && to == TAILOR_SIDE_PERSONS)
    return g_strdup_printf (_ ("Items that %s passed and %s failed"), a, b);
  if (from == TAILOR_SIDE_ITEMS)
    return g_strdup_printf (_ ("Items easier than %s that %s failed"), a, b);
  if (through == TAILOR_SIDE_PERSONS)
    return g_strdup_printf (_ ("Persons less able than %s who passed %s"), a, b);

  return g_strdup_printf (_ ("Items harder than %s that %s passed"), b, a);
}

static TailorEvidence
gather_evidence (const TailorSupermatrix *matrix, TailorElement from, TailorElement to)
{
  const TailorMatrixState *state = matrix->now;
  const gboolean through_persons =
      to.side == TAILOR_SIDE_ITEMS
      && (from.side == TAILOR_SIDE_ITEMS || state->source->rule.route == TAILOR_ROUTE_SUPERMATRIX);
  const TailorSide side = through_persons ? TAILOR_SIDE_PERSONS : TAILOR_SIDE_ITEMS;
  const TailorEvidence evidence = {
    make_heading (from.side, side, to.side, tailor_supermatrix_get_label (matrix, from),
                  tailor_supermatrix_get_label (matrix, to)),
    side,
    g_array_new (FALSE, FALSE, sizeof (guint32)),
  };

  for (gsize place = 0; place < matrix->n[side]; place++)
    {
      const TailorElement link = { side, matrix->order[side][place] };

      /* The step that is a single answer is the cheaper one to look up. */
      if (from.side != side ? dominates (state, from, link) && dominates (state, link, to)
                            : dominates (state, link, to) && dominates (state, from, link))
        g_array_append_val (evidence.indices, link.index);
    }

  return evidence;
}

/* 1 if the test finds for the row, -1 for the column, and otherwise 0. */
static int
get_finding (const TailorExplanation *self)
{
  const guint wins = self->wins.indices->len, losses = self->losses.indices->len;

  return tailor_dominates (wins, losses, self->criterion)
         - tailor_dominates (losses, wins, self->criterion);
}

static void
say_test (GString *text, const TailorExplanation *self)
{
  g_autofree char *z = tailor_format_number (fabs (self->z), TAILOR_COLUMN_NUMBER, 2);
  g_autofree char *criterion = tailor_format_number (self->criterion, TAILOR_COLUMN_NUMBER, 2);

  if (isnan (self->z))
    tailor_sentences_add (text, "%s", _ ("No other answers bear on the pair."));
  else if (self->z == 0)
    tailor_sentences_add (text, "%s", _ ("The wins and the losses are equal."));
  else if (get_finding (self) != 0)
    tailor_sentences_add (text, _ ("The lead (z) of %s reaches the criterion of %s."), z,
                          criterion);
  else
    tailor_sentences_add (text, _ ("The lead (z) of %s falls short of the criterion of %s."), z,
                          criterion);
}

static void
say_order (GString *text, const TailorExplanation *self, const TailorSupermatrix *matrix)
{
  const TailorCell *cell = &self->cell;
  const double *scores = matrix->now->scores[cell->row.side];
  const guint32 *sets = tailor_matrix_state_get_sets (matrix->now, cell->row.side);
  const double lead = scores[cell->row.index] - scores[cell->column.index];
  const int finding =
      tailor_supermatrix_shows_own_order (matrix) ? (lead > 0) - (lead < 0) : get_finding (self);
  const char *first = tailor_supermatrix_get_label (matrix, finding < 0 ? cell->column : cell->row);
  const char *second =
      tailor_supermatrix_get_label (matrix, finding < 0 ? cell->row : cell->column);

  if (sets != NULL && sets[cell->row.index] != sets[cell->column.index])
    tailor_sentences_add (text,
                          _ ("No chain of answers links %s and %s, so they cannot be compared."),
                          first, second);
  else if (finding == 0)
    tailor_sentences_add (text, _ ("Neither of %s and %s is placed above the other."), first,
                          second);
  else if (cell->row.side == TAILOR_SIDE_ITEMS)
    tailor_sentences_add (text, _ ("%s counts as harder than %s."), first, second);
  else
    tailor_sentences_add (text, _ ("%s counts as abler than %s."), first, second);
}

static void
say_relation (GString *text, const TailorExplanation *self, const TailorSupermatrix *matrix)
{
  const TailorMatrixState *now = matrix->now;
  const gboolean by_person = self->cell.row.side == TAILOR_SIDE_PERSONS;
  const TailorElement person = by_person ? self->cell.row : self->cell.column;
  const TailorElement item = by_person ? self->cell.column : self->cell.row;
  const char *who = tailor_supermatrix_get_label (matrix, person);
  const char *what = tailor_supermatrix_get_label (matrix, item);
  const gboolean own = tailor_supermatrix_shows_own_order (matrix);
  const TailorAnswer seen = tailor_answers_get (now->seen, person.index, item.index);
  const TailorAnswer known = tailor_answers_get (now->answers, person.index, item.index);
  const TailorAnswer expected =
      tailor_answers_get (own ? now->expected : now->verdicts, person.index, item.index);
  const TailorAnswer implied =
      own ? tailor_answers_get (now->relations, person.index, item.index) : expected;

  if (seen != TAILOR_MISSING)
    {
      tailor_sentences_add (text,
                            seen == TAILOR_RIGHT ? _ ("%s was asked %s and passed.")
                                                 : _ ("%s was asked %s and failed."),
                            who, what);
      if (expected == -seen)
        tailor_sentences_add (
            text, "%s",
            _ ("The other answers point the opposite way, but an observed answer stands."));
    }
  else if (implied != TAILOR_MISSING)
    {
      tailor_sentences_add (text,
                            implied == TAILOR_RIGHT
                                ? _ ("%s was not asked %s, and is implied to pass.")
                                : _ ("%s was not asked %s, and is implied to fail."),
                            who, what);
      if (known == -implied)
        tailor_sentences_add (text, "%s",
                              _ ("That is a mistake: the real answer is the opposite."));
    }
  else
    tailor_sentences_add (text, _ ("%s was not asked %s, and nothing is implied."), who, what);
}

static char *
make_verdict (const TailorExplanation *self, const TailorSupermatrix *matrix)
{
  const TailorCell *cell = &self->cell;
  GString *text;

  if (tailor_element_equal (cell->row, cell->column))
    return g_strdup (_ ("Nothing dominates itself, so the diagonal is always 0."));

  text = g_string_new (NULL);
  if (cell->row.side == cell->column.side)
    say_order (text, self, matrix);
  else
    say_relation (text, self, matrix);

  if (tailor_supermatrix_shows_own_order (matrix))
    {
      g_autofree char *row_score = tailor_matrix_format_score (matrix, cell->row);
      g_autofree char *column_score = tailor_matrix_format_score (matrix, cell->column);

      tailor_sentences_add (
          text,
          _ ("The method scores %s at %s and %s at %s. It does not use TAILOR’s counts, "
             "which are given for comparison."),
          tailor_supermatrix_get_label (matrix, cell->row), row_score,
          tailor_supermatrix_get_label (matrix, cell->column), column_score);
    }
  else
    say_test (text, self);

  if (self->value.marks & TAILOR_MARK_BIT (TAILOR_MARK_CHANGED))
    tailor_sentences_add (text, _ ("The cell changed in round %zu."), matrix->options.round);

  return g_string_free (text, FALSE);
}

TailorExplanation *
tailor_explanation_new (const TailorSupermatrix *matrix, const TailorCell *cell)
{
  TailorExplanation *self = g_new0 (TailorExplanation, 1);
  double wins, losses;

  self->cell = *cell;
  self->value = tailor_matrix_read_cell (matrix, cell);
  self->wins = gather_evidence (matrix, cell->row, cell->column);
  self->losses = gather_evidence (matrix, cell->column, cell->row);
  wins = self->wins.indices->len;
  losses = self->losses.indices->len;
  self->z = wins + losses > 0 ? (wins - losses) / sqrt (wins + losses) : NAN;
  self->criterion = matrix->now->source->rule.criterion;
  /* Translators: a person or an item, set against another. */
  self->title =
      g_strdup_printf (_ ("%s against %s"), tailor_supermatrix_get_label (matrix, cell->row),
                       tailor_supermatrix_get_label (matrix, cell->column));
  self->verdict = make_verdict (self, matrix);

  return self;
}

void
tailor_explanation_free (TailorExplanation *self)
{
  g_free (self->title);
  g_free (self->verdict);
  g_free (self->wins.heading);
  g_free (self->losses.heading);
  g_array_unref (self->wins.indices);
  g_array_unref (self->losses.indices);
  g_free (self);
}
