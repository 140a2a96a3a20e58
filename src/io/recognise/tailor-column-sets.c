#include "io/recognise/tailor-column-sets.h"

#include <glib/gi18n.h>
#include <math.h>

#include "io/recognise/tailor-families.h"
#include "io/recognise/tailor-versions.h"
#include "io/tailor-number.h"

#define MAX_QUESTIONS_COMPARED 32
/* So many cells must follow from another column before that is taken for more than chance. */
#define MIN_CELLS_PREDICTED 16
#define MAX_POINTS_VALUES 48

/* What a family's cells show. */
typedef struct
{
  TailorColumnPart part;
  gboolean is_scored;
  gboolean is_varied;   /* Its columns have too many values for answers. */
  gboolean is_constant; /* Each of its columns has one value, which is not 0. */
  gboolean is_beside;   /* Another family holds the answers that it is about. */
  gboolean leads;       /* It is such another family. */
  gboolean has_rival;
} Standing;

typedef struct
{
  const TailorFrame *frame;
  const TailorFamilies *table;
  Standing *standings;
  TailorColumnFacts *facts;
  TailorReading *reading;
} Sets;

/* How two families lie to each other. */
typedef struct
{
  gboolean is_parallel;    /* They are about the same questions. */
  gboolean is_interleaved; /* Each question's columns stand together. */
  gboolean is_linked; /* More than a number joins them, unlike the subtests math1… and read1…. */
  gboolean overlaps;  /* Some question has cells in both. */
} Relation;

static gsize
get_column (const Sets *self, gsize question, gsize family)
{
  return tailor_families_get_column (self->table, question, family);
}

static gboolean
is_filled (const Sets *self, gsize column)
{
  return column != TAILOR_NO_COLUMN && self->frame->columns[column].n_filled > 0;
}

static gboolean
is_numbered (const Sets *self, gsize question)
{
  return g_ascii_isdigit (*(const char *) self->table->questions->pdata[question]);
}

static gboolean
holds_points (const TailorFrameColumn *column)
{
  return column->holds_scores || (!column->has_text && column->n_values <= MAX_POINTS_VALUES);
}

static Standing
survey_family (const Sets *self, gsize family)
{
  const TailorColumnPart part = self->table->families[family].part;
  gsize n = 0, n_scored = 0, n_varied = 0, n_constant = 0;

  for (gsize q = 0; q < self->table->n_questions; q++)
    if (is_filled (self, get_column (self, q, family)))
      {
        const TailorFrameColumn *column = &self->frame->columns[get_column (self, q, family)];

        n++;
        n_scored += part == TAILOR_PART_SCORE ? holds_points (column) : column->holds_scores;
        n_varied += !column->could_hold_answers;
        n_constant += column->n_values == 1 && column->n_zeros == 0;
      }

  return (Standing){ .part = part,
                     .is_scored = n > 0 && 2 * n_scored >= n,
                     .is_varied = 2 * n_varied > n,
                     .is_constant = n > 0 && n_constant == n };
}

static Relation
relate (const Sets *self, gsize a, gsize b)
{
  const gsize size_a = self->table->families[a].size, size_b = self->table->families[b].size;
  gsize n_shared = 0, n_named = 0, last_start = 0, first_end = TAILOR_NO_COLUMN;
  Relation relation = { 0 };

  for (gsize q = 0; q < self->table->n_questions && a != b; q++)
    {
      const gsize of_a = get_column (self, q, a), of_b = get_column (self, q, b);

      if (of_a == TAILOR_NO_COLUMN || of_b == TAILOR_NO_COLUMN)
        continue;
      n_shared++;
      n_named += !is_numbered (self, q);
      last_start = MAX (last_start, MIN (of_a, of_b));
      first_end = MIN (first_end, MAX (of_a, of_b));
      relation.overlaps |= is_filled (self, of_a) && is_filled (self, of_b);
    }

  relation.is_interleaved = first_end < last_start;
  relation.is_linked = relation.is_interleaved || 2 * n_named > n_shared;
  relation.is_parallel =
      n_shared >= 2
      && 2 * n_shared > (relation.is_linked ? MIN (size_a, size_b) : MAX (size_a, size_b));

  return relation;
}

/* Whether the cells of family @b follow from those of @a, as a score does from an answer. */
static gboolean
follows_from (const Sets *self, gsize b, gsize a)
{
  TailorPrediction total = { 0 };

  for (gsize q = 0; q < MIN (self->table->n_questions, MAX_QUESTIONS_COMPARED); q++)
    if (is_filled (self, get_column (self, q, a)) && is_filled (self, get_column (self, q, b))
        && self->frame->columns[get_column (self, q, b)].n_values > 1)
      tailor_columns_predict (self->frame, get_column (self, q, a), get_column (self, q, b),
                              &total);

  return total.n_cells >= MIN_CELLS_PREDICTED && 50 * total.n_errors <= total.n_errors_by_chance
         && total.n_errors_by_chance >= MIN_CELLS_PREDICTED / 2;
}

static gboolean
could_hold_answers (const Standing *standing)
{
  return standing->part == TAILOR_PART_OTHER || standing->part == TAILOR_PART_ANSWER
         || standing->part == TAILOR_PART_SCORE || standing->part == TAILOR_PART_QUESTION;
}

/* Whether family @b only accompanies family @a. */
static gboolean
accompanies (const Sets *self, gsize b, gsize a, Relation relation)
{
  const Standing *leader = &self->standings[a], *other = &self->standings[b];
  const gboolean are_scores = leader->is_scored && leader->part == TAILOR_PART_SCORE;

  if (!could_hold_answers (other))
    return relation.is_linked || are_scores || !other->is_scored;
  if (!leader->is_scored)
    return FALSE;
  if (other->is_scored)
    return are_scores && (other->part == TAILOR_PART_ANSWER || other->part == TAILOR_PART_QUESTION);

  return are_scores || other->is_varied || follows_from (self, a, b);
}

/* Beside other scores, “Points 1” with one value is what the question is worth. */
static void
find_maxima (const Sets *self)
{
  for (gsize b = 0; b < self->table->n_families; b++)
    for (gsize a = 0; a < self->table->n_families && self->standings[b].part == TAILOR_PART_SCORE
                      && self->standings[b].is_constant;
         a++)
      if (self->standings[a].part == TAILOR_PART_SCORE && self->standings[a].is_scored
          && !self->standings[a].is_constant && relate (self, a, b).is_parallel
          && relate (self, a, b).overlaps)
        self->standings[b].part = TAILOR_PART_MAXIMUM;
}

/* In any language, scores are what follows from the choices or the texts that stand beside them. */
static void
find_scores (const Sets *self)
{
  for (gsize a = 0; a < self->table->n_families; a++)
    for (gsize b = 0; b < self->table->n_families && self->standings[a].part == TAILOR_PART_OTHER
                      && self->standings[a].is_scored;
         b++)
      if (self->standings[b].part == TAILOR_PART_ANSWER && !self->standings[b].is_scored
          && relate (self, a, b).is_parallel && relate (self, a, b).is_interleaved
          && follows_from (self, a, b))
        self->standings[a].part = TAILOR_PART_SCORE;
}

static void
find_leaders (const Sets *self)
{
  for (gsize a = 0; a < self->table->n_families; a++)
    {
      Standing *leader = &self->standings[a];

      for (gsize b = 0; b < self->table->n_families && could_hold_answers (leader); b++)
        {
          const Relation relation = relate (self, a, b);

          if (relation.is_parallel && accompanies (self, b, a, relation))
            leader->leads = self->standings[b].is_beside = TRUE;
        }
      /* Once questions are known to have sets of columns, the rest of a set is no further test. */
      for (gsize b = 0; b < self->table->n_families && leader->leads && leader->is_scored; b++)
        if (!self->standings[b].is_scored && relate (self, a, b).is_parallel
            && relate (self, a, b).is_linked)
          self->standings[b].is_beside = TRUE;
    }
}

static gboolean
is_candidate (const Standing *standing)
{
  return standing->is_scored && !standing->is_beside && could_hold_answers (standing);
}

/* Two scorings of the same answers are rivals. Two tests, such as pre and post, are not. Returns
 * whether there are any. */
static gboolean
find_rivals (const Sets *self)
{
  gboolean found = FALSE;

  for (gsize a = 0; a < self->table->n_families; a++)
    for (gsize b = 0; b < a && is_candidate (&self->standings[a]); b++)
      {
        const Relation relation =
            is_candidate (&self->standings[b]) ? relate (self, a, b) : (Relation){ 0 };
        const gsize n_named_scores = (self->standings[a].part == TAILOR_PART_SCORE)
                                     + (self->standings[b].part == TAILOR_PART_SCORE);

        if (relation.is_parallel && relation.overlaps
            && ((relation.is_interleaved && n_named_scores > 0) || follows_from (self, a, b)
                || follows_from (self, b, a)))
          found = self->standings[a].has_rival = self->standings[b].has_rival = TRUE;
      }

  return found;
}

static gboolean
ask_about_rivals (const Sets *self, GError **error)
{
  TailorOffers *offers = tailor_reading_list_offers (self->reading, NULL);
  g_autoptr (GPtrArray) examples = g_ptr_array_new ();

  for (gsize family = 0; family < self->table->n_families; family++)
    {
      g_autofree guint8 *chosen = g_malloc0 (self->frame->n_columns);
      gsize first = TAILOR_NO_COLUMN;

      for (gsize q = 0; q < self->table->n_questions && self->standings[family].has_rival; q++)
        if (get_column (self, q, family) != TAILOR_NO_COLUMN)
          {
            chosen[get_column (self, q, family)] = TRUE;
            first = MIN (first, get_column (self, q, family));
          }
      if (first == TAILOR_NO_COLUMN)
        continue;
      g_ptr_array_add (examples, (char *) self->frame->columns[first].name);
      tailor_columns_offer (self->frame, chosen, offers);
    }

  return tailor_reading_ask_among (
      self->reading, offers, error,
      _ ("Each question has several columns, such as %s, and the file does not say which holds its "
         "score. Choose one set of columns as the items."),
      tailor_reading_quote_all (self->reading, examples));
}

/* The column of @question that holds @part beside its score, or TAILOR_NO_COLUMN. */
static gsize
find_part (const Sets *self, gsize question, TailorColumnPart part)
{
  for (gsize family = 0; family < self->table->n_families; family++)
    {
      const Standing *standing = &self->standings[family];

      if (standing->part == part && (standing->is_beside || standing->leads)
          && get_column (self, question, family) != TAILOR_NO_COLUMN)
        return get_column (self, question, family);
    }

  return TAILOR_NO_COLUMN;
}

/* The one text of @column, or NULL. A column with several is added to @varying (nullable). */
static const char *
get_constant (const Sets *self, gsize column, GArray *varying)
{
  if (!is_filled (self, column))
    return NULL;
  if (self->frame->columns[column].n_values > 1)
    {
      if (varying != NULL)
        g_array_append_val (varying, column);
      return NULL;
    }

  for (gsize i = 0;; i++)
    {
      const TailorCellValue cell =
          tailor_cell_classify (tailor_frame_get_text (self->frame, i, column));

      if (cell.kind != TAILOR_CELL_MISSING && !tailor_number_is_missing_code (cell.number))
        return tailor_frame_get_text (self->frame, i, column);
    }
}

/* Where no column holds the answers, one called “Question 1” or “key1” does, and says nothing else.
 */
static void
read_question (const Sets *self, gsize question, GArray *varying)
{
  const gsize answer = find_part (self, question, TAILOR_PART_ANSWER);
  const gboolean has_answer = answer != TAILOR_NO_COLUMN;
  const char *text =
      has_answer ? get_constant (self, find_part (self, question, TAILOR_PART_QUESTION), varying)
                 : NULL;
  const char *key =
      has_answer ? get_constant (self, find_part (self, question, TAILOR_PART_KEY), varying) : NULL;
  const char *maximum = get_constant (self, find_part (self, question, TAILOR_PART_MAXIMUM), NULL);
  gsize blank_score = TAILOR_NO_COLUMN;
  gboolean has_score = FALSE;

  for (gsize family = 0; family < self->table->n_families; family++)
    if (self->table->families[family].is_bare && text == NULL
        && get_column (self, question, family) == answer && has_answer)
      text = self->frame->columns[answer].name;

  for (gsize family = 0; family < self->table->n_families; family++)
    {
      const Standing *standing = &self->standings[family];
      const gsize column = get_column (self, question, family);
      const gboolean is_score =
          is_candidate (standing) && standing->leads && standing->part == TAILOR_PART_SCORE;

      if (column == TAILOR_NO_COLUMN
          || !(standing->is_beside || standing->has_rival || standing->leads))
        continue;
      if (standing->is_beside || standing->has_rival || is_score)
        self->facts[column].place = is_score && is_filled (self, column) && !standing->has_rival
                                        ? TAILOR_PLACE_ITEM
                                        : TAILOR_PLACE_BESIDE;
      if (text != NULL && (standing->part == TAILOR_PART_SCORE || column == answer))
        self->facts[column].name = text;
      if (maximum != NULL && column != answer && tailor_number_parse (maximum) > 0)
        self->facts[column].maximum = tailor_number_parse (maximum);
      has_score |= self->facts[column].place == TAILOR_PLACE_ITEM;
      if (is_score && blank_score == TAILOR_NO_COLUMN)
        blank_score = column;
    }

  /* A numbered question that nobody answered is an item. A form's field for the name or the class
   * has no score either, and is about the persons. */
  if (!has_score && blank_score != TAILOR_NO_COLUMN && !is_filled (self, blank_score))
    {
      if (is_numbered (self, question))
        self->facts[blank_score].place = TAILOR_PLACE_ITEM;
      else if (has_answer)
        self->facts[answer].place = TAILOR_PLACE_UNKNOWN;
    }
  if (key != NULL)
    {
      self->facts[answer].key = key;
      if (self->facts[answer].place == TAILOR_PLACE_UNKNOWN)
        self->facts[answer].place = TAILOR_PLACE_ITEM;
    }
}

static gboolean
read_families (const TailorFrame *frame,
               const TailorFamilies *table,
               TailorColumnFacts *facts,
               TailorReading *reading,
               GError **error)
{
  g_autofree Standing *standings = g_new (Standing, table->n_families);
  g_autoptr (GArray) varying = g_array_new (FALSE, FALSE, sizeof (gsize));
  const Sets self = { frame, table, standings, facts, reading };

  for (gsize family = 0; family < table->n_families; family++)
    standings[family] = survey_family (&self, family);
  find_scores (&self);
  find_maxima (&self);
  find_leaders (&self);
  if (find_rivals (&self) && tailor_reading_get (reading, "item-columns") == NULL
      && tailor_reading_get (reading, "key") == NULL)
    return ask_about_rivals (&self, error);

  for (gsize q = 0; q < table->n_questions; q++)
    read_question (&self, q, varying);

  return tailor_versions_check (frame, varying, reading, error);
}

/* Some exports head every question's score alike: with the points that it is worth, or with a word
 * such as “EarnedPoints”. */
static gboolean
has_score_heading (const TailorFrame *frame, gsize c, GHashTable *uses)
{
  const TailorFrameColumn *column = &frame->columns[c];
  const gboolean names_question = c > 0 && strstr (column->name, column[-1].name) != NULL;
  const gboolean repeats = GPOINTER_TO_UINT (g_hash_table_lookup (uses, column->name)) > 1;

  return (column->n_filled == 0 || holds_points (column))
         && (tailor_number_parse (column->name) >= 0
             || (repeats && !names_question
                 && tailor_name_get_part (column->name) == TAILOR_PART_SCORE));
}

/* Whether such columns take turns with others that hold no scores, unlike items called 1, 2a,
 * 2b, 3.
 * @are_numbers says whether their headings count the questions, and so are no points. */
static gboolean
take_turns (const TailorFrame *frame, GHashTable *uses, gboolean *are_numbers)
{
  gsize n = 0, n_after_answers = 0;

  *are_numbers = TRUE;
  for (gsize c = 0; c < frame->n_columns; c++)
    if (has_score_heading (frame, c, uses))
      {
        if (c == 0 || has_score_heading (frame, c - 1, uses))
          return FALSE;
        n++;
        *are_numbers &= tailor_number_parse (frame->columns[c].name) == n
                        && strchr (frame->columns[c].name, '.') == NULL;
        n_after_answers +=
            !frame->columns[c - 1].holds_scores
            && (frame->columns[c - 1].has_text || frame->columns[c - 1].n_zeros == 0);
      }

  return n >= 2
         && (n_after_answers == n || (!*are_numbers && g_hash_table_size (uses) < frame->n_columns)
             || (n_after_answers >= 2 && 2 * n_after_answers > n));
}

/* Each such score belongs to the nearest column before it that has a name of its own. */
static void
read_by_position (const TailorFrame *frame, TailorColumnFacts *facts)
{
  g_autoptr (GHashTable) uses = g_hash_table_new (g_str_hash, g_str_equal);
  gsize question = TAILOR_NO_COLUMN;
  gboolean are_numbers;

  for (gsize c = 0; c < frame->n_columns; c++)
    if (*frame->columns[c].name != '\0')
      g_hash_table_insert (
          uses, (char *) frame->columns[c].name,
          GUINT_TO_POINTER (GPOINTER_TO_UINT (g_hash_table_lookup (uses, frame->columns[c].name))
                            + 1));
  if (!take_turns (frame, uses, &are_numbers))
    return;

  for (gsize c = 0; c < frame->n_columns; c++)
    if (has_score_heading (frame, c, uses))
      {
        const double worth = are_numbers ? NAN : tailor_number_parse (frame->columns[c].name);

        facts[c].place = worth == 0 ? TAILOR_PLACE_BESIDE : TAILOR_PLACE_ITEM;
        facts[c].maximum = worth > 0 ? worth : NAN;
        if (question != TAILOR_NO_COLUMN)
          {
            facts[c].name = frame->columns[question].name;
            facts[question].place = TAILOR_PLACE_BESIDE;
          }
        question = TAILOR_NO_COLUMN;
      }
    else if (GPOINTER_TO_UINT (g_hash_table_lookup (uses, frame->columns[c].name)) > 1)
      facts[c].place = TAILOR_PLACE_BESIDE;
    else
      question = c;
}

gboolean
tailor_column_sets_read (const TailorFrame *frame,
                         TailorColumnFacts *facts,
                         TailorReading *reading,
                         GError **error)
{
  g_autoptr (TailorFamilies) table = NULL;

  for (gsize c = 0; c < frame->n_columns; c++)
    facts[c] = (TailorColumnFacts){ .name = frame->columns[c].name,
                                    .maximum = tailor_name_parse_maximum (frame->columns[c].name) };
  if (frame->header < 0 || frame->grid->n_items > 0)
    return TRUE;

  read_by_position (frame, facts);
  for (gsize c = 0; c < frame->n_columns; c++)
    if (facts[c].place != TAILOR_PLACE_UNKNOWN)
      return TRUE;

  table = tailor_families_find (frame);

  return table == NULL || read_families (frame, table, facts, reading, error);
}
