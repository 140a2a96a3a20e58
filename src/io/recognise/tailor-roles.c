/* Items come in series (Q1, Q2, …) or have names of their own. A series is taken or left as a
 * whole, so that one bad cell is reported instead of costing its item. */

#include "io/recognise/tailor-roles.h"

#include <glib/gi18n.h>
#include <math.h>

#include "io/tailor-number.h"

#define MAX_ANSWER_VALUES 12

/* What is no item even if it holds 0 and 1. */
static const char covariate_words[] =
    "total totals sex gender female male geschlecht sexe sexo passed pass failed fail bestanden "
    "group grp treatment treated "
    "treat condition cov covariate dif focal minority race ethnicity hispanic ell esl iep frl ses "
    "cohort booklet "
    "consent completed finished flag flagged excluded attempt";
/* What is no item unless it holds 0 and 1. */
static const char background_words[] =
    "age alter school class teacher grade form version site country region language wave year "
    "weight date time duration "
    "rt started state status email name sum mean average percent pct result rank theta ability "
    "comment comments note notes";
static const char total_names[] =
    "score rawscore sumscore testscore points marks mark grade result correct ncorrect "
    "numbercorrect age school class form version wave";
/* What learning platforms set beside each answer. */
static const char platform_words[] =
    "answer response key correct point points pts score scored mark marks max possible time seen";

typedef struct
{
  gsize n_members;
  gsize n_scored;  /* Members that hold scores. */
  gsize n_choices; /* Members that hold a few other values. */
  gsize n_keyed;
  gsize first;
  gsize last;
  gboolean numbered;
  gboolean covariate;
  gboolean taken;
} Series;

typedef struct
{
  const TailorFrame *frame;
  const char *const *keys;
  TailorReading *reading;
  gsize id;
  Series *series; /* At the index of its first member. */
  gsize
      *leaders; /* Each column's first fellow, or TAILOR_NO_COLUMN for one that is no candidate. */
  guint8 *items;
} Roles;

double
tailor_roles_parse_maximum (const char *name)
{
  const char *slash = g_strrstr (name, " /");
  const char *bracket = strrchr (name, '(');
  g_autofree char *number = NULL;

  if (slash != NULL)
    number = g_strdup (slash + 2);
  else if (bracket != NULL && tailor_name_has (bracket, "pt pts point points mark marks"))
    number = g_strndup (bracket + 1, strspn (bracket + 1, "0123456789.,"));

  return number != NULL && tailor_number_parse (g_strstrip (number)) > 0
             ? tailor_number_parse (number)
             : NAN;
}

static gboolean
is_binary_or_blank (const TailorFrameColumn *column)
{
  return column->n_binary == column->n_filled;
}

/* Mostly 0 and 1, or no points and full marks, or out of a stated maximum. */
static gboolean
holds_scores (const TailorFrameColumn *column)
{
  if (column->n_filled == 0 || column->n_values > MAX_ANSWER_VALUES)
    return FALSE;

  return (2 * column->n_binary >= column->n_filled
          && (column->n_zeros > 0 || column->has_text || is_binary_or_blank (column)))
         || (!column->has_text && column->n_zeros > 0 && column->n_values == 2)
         || (!column->has_text && !isnan (tailor_roles_parse_maximum (column->name)));
}

static gboolean
is_varied (const TailorFrame *frame, const TailorFrameColumn *column)
{
  return 2 * column->n_values > frame->n_rows || column->has_spilled;
}

static gboolean
could_be_ids (const TailorFrame *frame, gsize c)
{
  const TailorFrameColumn *column = &frame->columns[c];

  /* The index that pandas writes is 0, 1, …, and has no name where the other columns have. */
  if (c == 0 && frame->header >= 0 && *column->name == '\0')
    return column->n_filled > 0;

  return !is_binary_or_blank (column) && is_varied (frame, column)
         && (column->has_text || column->n_values + 3 >= column->n_filled)
         && !tailor_name_has (column->name, covariate_words)
         && !tailor_name_is (column->name, total_names);
}

static gsize
find_named_id (const TailorFrame *frame)
{
  gsize best = TAILOR_NO_COLUMN;
  guint best_rank = 0;

  for (gsize c = 0; c < frame->n_columns; c++)
    {
      const TailorFrameColumn *column = &frame->columns[c];
      const guint rank = tailor_name_rank_as_id (column->name);

      if (rank > best_rank && frame->counts[c] < frame->n_rows
          && (rank == 3
              || (is_varied (frame, column)
                  && (!is_binary_or_blank (column) || (c == 0 && frame->n_rows <= 2)))))
        {
          best = c;
          best_rank = rank;
        }
    }

  return best;
}

/* With no telling name, ids come first; and they are not numbered along with the next column. */
static gsize
find_id (const TailorFrame *frame)
{
  const gsize named = find_named_id (frame);
  gsize first = 0;

  if (named != TAILOR_NO_COLUMN)
    return named;

  while (first + 1 < frame->n_columns && frame->columns[first].is_empty)
    first++;
  if (first + 1 < frame->n_columns && *frame->columns[first].name != '\0'
      && frame->n_rows <= MAX_ANSWER_VALUES)
    {
      g_autofree char *stem = tailor_name_dup_stem (frame->columns[first].name);
      g_autofree char *next_stem = tailor_name_dup_stem (frame->columns[first + 1].name);

      if (g_str_equal (stem, next_stem) && frame->columns[first].n_values < frame->n_rows)
        return TAILOR_NO_COLUMN;
    }

  return could_be_ids (frame, first) ? first : TAILOR_NO_COLUMN;
}

static void
gather_series (Roles *self)
{
  g_autoptr (GHashTable) leaders = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (gsize c = 0; c < self->frame->n_columns; c++)
    {
      const TailorFrameColumn *column = &self->frame->columns[c];
      char *stem = tailor_name_dup_stem (column->name);
      Series *series = *stem != '\0' ? g_hash_table_lookup (leaders, stem) : NULL;

      self->leaders[c] = TAILOR_NO_COLUMN;
      if (c == self->id || (column->is_empty && self->frame->header >= 0))
        {
          g_free (stem);
          continue;
        }
      if (series == NULL)
        {
          series = &self->series[c];
          *series = (Series){ .first = c,
                              .numbered = strchr (stem, '#') != NULL,
                              .covariate = tailor_name_has (column->name, covariate_words) };
        }
      g_hash_table_insert (leaders, stem, series);

      self->leaders[c] = series->first;
      series->last = c;
      series->n_members++;
      series->n_scored += holds_scores (column);
      series->n_choices +=
          !holds_scores (column) && column->n_filled > 0 && column->n_values <= MAX_ANSWER_VALUES;
      series->n_keyed += self->keys != NULL && self->keys[c] != NULL;
    }
}

static gboolean
is_background (const Roles *self, const Series *series)
{
  const TailorFrameColumn *column = &self->frame->columns[series->first];

  return series->covariate
         || (series->n_members == 1
             && (tailor_name_is (column->name, total_names)
                 || tailor_name_rank_as_id (column->name) == 3))
         || (series->n_scored == 0
             && (tailor_name_has (column->name, background_words)
                 || tailor_name_rank_as_id (column->name) > 0))
         || (series->n_members == 1 && !is_binary_or_blank (column)
             && (tailor_name_has (column->name, background_words)
                 || tailor_name_has (column->name, "score")));
}

/* Blank columns go along with whatever else is taken. */
static gboolean
is_scored_series (const Roles *self, const Series *series)
{
  return series->n_scored > 0
             ? series->n_scored >= series->n_choices
             : series->n_choices == 0 && self->frame->columns[series->first].n_filled == 0;
}

/* Scores are preferred, unless they are few beside what looks like raw choices. */
static void
take_series (Roles *self)
{
  gsize n_scored = 0, n_single_choices = 0, most_choices = 0;
  gboolean raw;

  for (const Series *series = self->series; series < self->series + self->frame->n_columns;
       series++)
    if (series->n_members == 0 || is_background (self, series))
      continue;
    else if (is_scored_series (self, series))
      n_scored += series->n_scored;
    else if (series->n_members > 1)
      most_choices = MAX (most_choices, series->n_members);
    else
      n_single_choices += series->n_choices;

  raw = 2 * n_scored < most_choices || (n_scored < 3 && 2 * n_scored < n_single_choices)
        || (tailor_reading_get (self->reading, "correct") != NULL
            && n_scored < MAX (most_choices, n_single_choices));
  for (Series *series = self->series; series < self->series + self->frame->n_columns; series++)
    if (series->n_members == 0)
      continue;
    else if (self->keys != NULL)
      series->taken = series->n_keyed > 0;
    else if (is_background (self, series))
      series->taken = series->n_scored > MAX (n_scored, 1) && !raw;
    else if (raw && most_choices > 0)
      series->taken = series->n_members > 1
                          ? series->n_choices > 0
                          : series->numbered && series->n_scored + series->n_choices > 0;
    else
      series->taken = is_scored_series (self, series) || (raw && series->n_choices > 0);
}

/* Answers, keys and points that all hold 0 and 1 cannot be told apart by their contents. */
static gboolean
check_interleaving (const Roles *self, GError **error)
{
  const Series *previous = NULL;

  for (const Series *series = self->series; series < self->series + self->frame->n_columns;
       series++)
    if (series->taken && series->n_members > 1)
      {
        const char *name = self->frame->columns[series->first].name;

        if (previous != NULL && previous->last > series->first
            && previous->n_members == series->n_members
            && (tailor_name_has (name, platform_words)
                || tailor_name_has (self->frame->columns[previous->first].name, platform_words)))
          return tailor_reading_ask (
              self->reading, "item-columns", error,
              _ ("Each question has several columns, such as %s and %s, and the file does not say "
                 "which holds its score. Choose the items (--item-columns)."),
              tailor_frame_name_column (self->frame, previous->first, self->reading),
              tailor_frame_name_column (self->frame, series->first, self->reading));
        previous = series;
      }

  return TRUE;
}

static gboolean
is_plain_word (const char *name)
{
  for (const char *at = name; *at != '\0'; at++)
    if (!g_ascii_isalpha (*at) && strchr ("_.- ?$", *at) == NULL)
      return FALSE;

  return *name != '\0';
}

static const Series *
series_of (const Roles *self, gsize column)
{
  static const Series none;

  return self->leaders[column] != TAILOR_NO_COLUMN ? &self->series[self->leaders[column]] : &none;
}

/* Beside a numbered series, a plain word is no item, unless the numbering leaves room for it. */
static void
drop_words_beside (Roles *self, gsize first, gsize last)
{
  const char *name = self->frame->columns[first].name;
  const guint64 first_number = g_ascii_strtoull (name + strcspn (name, "0123456789"), NULL, 10);
  gsize n_before = 0;

  for (gsize c = 0; c < first; c++)
    n_before += self->items[c];
  for (gsize c = first_number == n_before + 1 ? first : 0; c < self->frame->n_columns; c++)
    if ((c < first || c > last)
        && (is_plain_word (self->frame->columns[c].name)
            || (series_of (self, c)->n_members == 1
                && tailor_name_has (self->frame->columns[c].name, background_words))
            || *self->frame->columns[c].name == '\0'))
      self->items[c] = FALSE;
    else if ((c < first || c > last) && self->items[c])
      {
        self->reading->preview->doubtful = TRUE;
        tailor_reading_note (self->reading,
                             _ ("Column %s was taken as an item, though it is not numbered with "
                                "the others. If it is none, exclude it (--exclude-items)."),
                             tailor_frame_name_column (self->frame, c, self->reading));
      }
}

/* Where most items state their points, a column that states none is no item. */
static void
drop_columns_without_points (Roles *self, gsize n_items)
{
  gsize n_stated = 0;

  for (gsize c = 0; c < self->frame->n_columns; c++)
    n_stated +=
        self->items[c] && !isnan (tailor_roles_parse_maximum (self->frame->columns[c].name));
  for (gsize c = 0; c < self->frame->n_columns && n_stated >= 3 && 2 * n_stated > n_items; c++)
    self->items[c] &= !isnan (tailor_roles_parse_maximum (self->frame->columns[c].name));
}

/* Among items with names of their own, whatever could be an item is one. */
static void
fill_gaps (Roles *self, gsize first, gsize last)
{
  for (gsize c = first; c < last; c++)
    {
      const Series *series = series_of (self, c);
      const TailorFrameColumn *column = &self->frame->columns[c];

      if (series->n_members == 1 && column->n_values <= MAX_ANSWER_VALUES)
        self->items[c] |=
            !is_background (self, series)
            || (is_binary_or_blank (column) && !tailor_name_has (column->name, "total sex gender"));
    }
}

static void
choose_items (Roles *self)
{
  gsize n = 0, n_in_series = 0, first = 0, last = 0, first_in_series = 0, last_in_series = 0;

  for (gsize c = 0; c < self->frame->n_columns; c++)
    {
      const Series *series = series_of (self, c);

      self->items[c] = series->taken && !(n == 0 && self->frame->columns[c].is_empty);
      if (!self->items[c])
        continue;
      first = n++ == 0 ? c : first;
      last = c;
      if (series->n_members > 1)
        {
          first_in_series = n_in_series++ == 0 ? c : first_in_series;
          last_in_series = c;
        }
    }

  if (self->keys != NULL && self->frame->key_row < 0)
    return;
  if (n_in_series >= 5 && 10 * n_in_series >= 6 * n)
    drop_words_beside (self, first_in_series, last_in_series);
  if (2 * n_in_series <= n && self->keys == NULL)
    fill_gaps (self, first, last);
  drop_columns_without_points (self, n);
}

/* The user should see it when a column that could be an item is left out. */
static gboolean
leaves_doubt (const Roles *self)
{
  for (gsize c = 0; c < self->frame->n_columns; c++)
    if (!self->items[c] && c != self->id
        && (holds_scores (&self->frame->columns[c])
            || (series_of (self, c)->n_choices > 0 && !is_background (self, series_of (self, c)))))
      return TRUE;

  return FALSE;
}

static gboolean
find_items (Roles *self, GError **error)
{
  const TailorGrid *grid = self->frame->grid;

  if (tailor_reading_get (self->reading, "item-columns") != NULL)
    return tailor_columns_choose_all (self->frame, "item-columns", self->items, self->reading,
                                      error);
  if (grid->n_items > 0)
    {
      memset (self->items + grid->first_item, TRUE, grid->n_items);
      return TRUE;
    }

  gather_series (self);
  take_series (self);
  choose_items (self);
  self->reading->preview->doubtful |= leaves_doubt (self);

  return check_interleaving (self, error);
}

gboolean
tailor_roles_assign (const TailorFrame *frame,
                     const char *const *keys,
                     TailorReading *reading,
                     GError **error)
{
  g_autofree Series *series = g_new0 (Series, frame->n_columns);
  g_autofree gsize *leaders = g_new (gsize, frame->n_columns);
  g_autofree guint8 *items = g_malloc0 (frame->n_columns);
  Roles self = { frame, keys, reading, find_id (frame), series, leaders, items };
  gboolean found, any = FALSE;

  if (!tailor_columns_choose (frame, "id-column", &self.id, reading, error))
    return FALSE;

  found = find_items (&self, error);
  tailor_columns_set_role (reading, self.id, TAILOR_ROLE_ID);
  for (gsize c = 0; c < frame->n_columns; c++)
    if (items[c] && (c != self.id || tailor_reading_get (reading, "id-column") == NULL))
      {
        tailor_columns_set_role (reading, c, TAILOR_ROLE_ITEM);
        any = TRUE;
      }

  return found
         && (any
             || tailor_reading_ask (
                 reading, "item-columns", error,
                 _ ("No column holds right and wrong answers. A response file has a row for each "
                    "person and a column of 1 and 0 for each item. If the items are there, name "
                    "them (--item-columns).")));
}
