/* Items come in series (Q1, Q2, …) or have names of their own. A series is taken or left as a
 * whole, so that one bad cell is reported instead of costing its item. */

#include "io/recognise/tailor-roles.h"

#include <glib/gi18n.h>
#include <math.h>

#include "io/recognise/tailor-ids.h"

#define MAX_COVARIATE_LABEL_BYTES 24

typedef struct
{
  gsize n_members;
  gsize n_scored;   /* Members that hold scores. */
  gsize n_choices;  /* Members that hold a few other values. */
  gsize n_measures; /* Members that hold fractions or many numbers, as weights and times do. */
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
  const TailorColumnFacts *facts;
  const char *const *keys;
  TailorReading *reading;
  gsize id;
  Series *series; /* At the index of its first member. */
  gsize
      *leaders; /* Each column's first fellow, or TAILOR_NO_COLUMN for one that is no candidate. */
  guint8 *items;
} Roles;

static gboolean
is_binary_or_blank (const TailorFrameColumn *column)
{
  return column->n_binary == column->n_filled;
}

static gboolean
holds_choices (const TailorFrameColumn *column)
{
  return !column->holds_scores && column->n_filled > 0 && column->could_hold_answers;
}

/* SPSS and Stata may call a column v3, and label it “Gender”. */
static gboolean
has_covariate_label (const TailorFrame *frame, gsize column)
{
  const char *label = tailor_grid_get_column_label (frame->grid, column);

  return label != NULL
         && ((strlen (label) <= MAX_COVARIATE_LABEL_BYTES
              && tailor_name_has (label, "sex gender geschlecht"))
             || tailor_name_is (
                 label,
                 "age alter total totalscore sumscore passed treatment treatmentgroup booklet"));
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
      if (c == self->id || (column->is_empty && self->frame->header >= 0)
          || has_covariate_label (self->frame, c)
          || (self->facts[c].place != TAILOR_PLACE_UNKNOWN
              && (self->keys == NULL || self->keys[c] == NULL)))
        {
          g_free (stem);
          continue;
        }
      if (series == NULL)
        {
          series = &self->series[c];
          *series = (Series){ .first = c,
                              .numbered = strchr (stem, '#') != NULL,
                              .covariate = tailor_name_is_covariate (column->name) };
        }
      g_hash_table_insert (leaders, stem, series);

      self->leaders[c] = series->first;
      series->last = c;
      series->n_members++;
      series->n_scored += column->holds_scores;
      series->n_choices += holds_choices (column);
      series->n_measures += column->n_filled > 0 && !column->holds_scores && !column->has_text
                            && (column->has_fractions || !column->could_hold_answers);
      series->n_keyed += self->keys != NULL && self->keys[c] != NULL;
    }
}

static gboolean
is_background (const Roles *self, const Series *series)
{
  const TailorFrameColumn *column = &self->frame->columns[series->first];

  return series->covariate
         || (series->n_members == 1
             && (tailor_name_is_total (column->name) || tailor_name_rank_as_id (column->name) == 3))
         || (series->n_scored == 0
             && (tailor_name_is_background (column->name)
                 || tailor_name_rank_as_id (column->name) > 0))
         || (series->n_members == 1 && !is_binary_or_blank (column)
             && (tailor_name_is_background (column->name)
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

static gboolean
holds_measures (const Series *series)
{
  return 2 * series->n_measures > series->n_members;
}

/* Scores are preferred, unless they are few beside what looks like raw choices. */
static void
take_series (Roles *self)
{
  gsize n_scored = 0, n_single_choices = 0, most_choices = 0, most_measures = 0;
  gboolean raw;

  for (const Series *series = self->series; series < self->series + self->frame->n_columns;
       series++)
    if (series->n_members == 0 || is_background (self, series))
      continue;
    else if (is_scored_series (self, series))
      n_scored += series->n_scored;
    else if (series->n_members > 1 && holds_measures (series))
      most_measures = MAX (most_measures, series->n_members);
    else if (series->n_members > 1)
      most_choices = MAX (most_choices, series->n_members);
    else
      n_single_choices += series->n_choices;

  /* Weights and times are no rivals of scores. By themselves, fractions may be points. */
  if (n_scored < 2 && most_choices == 0)
    most_choices = most_measures;
  raw = 2 * n_scored < most_choices || (n_scored < 3 && 2 * n_scored < n_single_choices)
        || (tailor_reading_get (self->reading, "correct") != NULL
            && n_scored < MAX (most_choices, n_single_choices));
  for (Series *series = self->series; series < self->series + self->frame->n_columns; series++)
    if (series->n_members == 0)
      continue;
    else if (self->keys != NULL)
      series->taken = series->n_keyed > 0;
    else if (is_background (self, series))
      series->taken = series->n_scored > MAX (n_scored, 1) && !raw
                      && !tailor_name_is_weight (self->frame->columns[series->first].name);
    else if (raw && most_choices > 0)
      series->taken =
          series->n_members > 1
              ? series->n_choices > 0 && (!holds_measures (series) || most_choices == most_measures)
              : series->numbered && series->n_scored + series->n_choices > 0;
    else
      series->taken = is_scored_series (self, series) || (raw && series->n_choices > 0);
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

/* Whether two numbered names have one start, as PM00FQ01 and PM033Q01 have. */
static gboolean
starts_alike (const char *name, const char *other)
{
  const gsize length = strcspn (name, "0123456789");

  return name[length] != '\0' && strncmp (name, other, length) == 0
         && g_ascii_isdigit (other[length]);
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
                && tailor_name_is_background (self->frame->columns[c].name))
            || *self->frame->columns[c].name == '\0'))
      self->items[c] = FALSE;
    else if ((c < first || c > last) && self->items[c]
             && !starts_alike (self->frame->columns[c].name, name))
      {
        TailorNote *note =
            tailor_reading_warn (self->reading,
                                 _ ("Column %s was taken as an item, though it is not numbered "
                                    "with the others. If it is none, exclude it."),
                                 tailor_frame_name_column (self->frame, c, self->reading));

        tailor_offers_add (note->offers, "exclude-items", NULL);
      }
}

/* Where most items state their points, a column that states none is no item. */
static void
drop_columns_without_points (Roles *self, gsize n_items)
{
  gsize n_stated = 0;

  for (gsize c = 0; c < self->frame->n_columns; c++)
    n_stated += self->items[c] && !isnan (self->facts[c].maximum);
  for (gsize c = 0; c < self->frame->n_columns && n_stated >= 3 && 2 * n_stated > n_items; c++)
    self->items[c] &= !isnan (self->facts[c].maximum);
}

/* Whether column @c could be one more item of a test whose points reach @highest. */
static gboolean
continues_points (const Roles *self, gsize c, double highest)
{
  const TailorFrameColumn *column = &self->frame->columns[c];

  return highest > 1 && series_of (self, c)->n_members == 1
         && !is_background (self, series_of (self, c)) && holds_choices (column)
         && !column->has_text && column->highest <= highest + (column->n_zeros > 0);
}

/* Among items with names of their own, whatever could be an item is one. Where they give points, so
 * are the columns of like points at either end. */
static void
fill_gaps (Roles *self, gsize first, gsize last)
{
  double highest = 0;

  for (gsize c = first; c <= last; c++)
    {
      const Series *series = series_of (self, c);
      const TailorFrameColumn *column = &self->frame->columns[c];

      if (series->n_members == 1 && column->could_hold_answers)
        self->items[c] |=
            !is_background (self, series)
            || (is_binary_or_blank (column) && !tailor_name_has (column->name, "total sex gender"));
      if (self->items[c])
        highest = fmax (highest, column->highest);
    }

  while (first > 0 && continues_points (self, first - 1, highest))
    self->items[--first] = TRUE;
  while (last + 1 < self->frame->n_columns && continues_points (self, last + 1, highest))
    self->items[++last] = TRUE;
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
  if (n > 0 && 2 * n_in_series <= n && self->keys == NULL)
    fill_gaps (self, first, last);
  drop_columns_without_points (self, n);
}

/* Where sets of columns have given the scores, only further numbered series of scores join them. */
static gboolean
take_scores_of_sets (Roles *self)
{
  gboolean found = FALSE;

  for (gsize c = 0; c < self->frame->n_columns && self->keys == NULL; c++)
    found |= self->facts[c].place == TAILOR_PLACE_ITEM;
  for (gsize c = 0; c < self->frame->n_columns && found; c++)
    {
      const Series *series = series_of (self, c);

      self->items[c] = self->facts[c].place == TAILOR_PLACE_ITEM
                       || (series->n_members > 1 && series->numbered && series->n_scored > 0
                           && is_scored_series (self, series) && !is_background (self, series));
    }

  return found;
}

static gboolean
could_hold_points (const Roles *self, gsize c)
{
  const TailorFrameColumn *column = &self->frame->columns[c];
  const Series *series = series_of (self, c);

  return series->numbered && series->n_members > 1 && series->n_choices > 0 && column->n_zeros > 0
         && !column->has_text && !is_background (self, series);
}

/* Where points are kept, a numbered series of them is as good as one of 0 and 1. */
static void
take_series_of_points (Roles *self)
{
  for (gsize c = 0; c < self->frame->n_columns && self->keys == NULL; c++)
    {
      if (could_hold_points (self, c) && !holds_measures (series_of (self, c)))
        self->series[self->leaders[c]].taken = TRUE;
    }
}

/* The user should see it when a column that could be an item is left out, and be warned when it
 * holds points and has no name that explains it. */
static void
note_possible_items (const Roles *self)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  g_autofree guint8 *with_them = g_memdup2 (self->items, self->frame->n_columns);
  TailorNote *note;

  for (gsize c = 0; c < self->frame->n_columns; c++)
    {
      const TailorFrameColumn *column = &self->frame->columns[c];
      const Series *series = series_of (self, c);

      if (self->items[c] || series->n_members == 0)
        continue;
      self->reading->preview->doubtful |=
          column->holds_scores || (series->n_choices > 0 && !is_background (self, series));
      if (could_hold_points (self, c))
        {
          with_them[c] = TRUE;
          g_ptr_array_add (names, (char *) column->name);
        }
    }
  if (names->len == 0)
    return;

  note = tailor_reading_warn (self->reading,
                              _ ("These columns were not taken as items, but may hold points: %s."),
                              tailor_reading_quote_all (self->reading, names));
  tailor_columns_offer (self->frame, with_them, note->offers);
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
  if (!take_scores_of_sets (self))
    {
      take_series (self);
      if (tailor_settings_get_choice (self->reading->settings, "partial-credit")
          == TAILOR_PARTIAL_CREDIT_KEEP)
        take_series_of_points (self);
      choose_items (self);
    }
  note_possible_items (self);

  return TRUE;
}

gboolean
tailor_roles_assign (const TailorFrame *frame,
                     const TailorColumnFacts *facts,
                     const char *const *keys,
                     TailorReading *reading,
                     GError **error)
{
  g_autofree Series *series = g_new0 (Series, frame->n_columns);
  g_autofree gsize *leaders = g_new (gsize, frame->n_columns);
  g_autofree guint8 *items = g_malloc0 (frame->n_columns);
  Roles self = {
    .frame = frame,
    .facts = facts,
    .keys = keys,
    .reading = reading,
    .id = tailor_ids_find (frame, facts),
    .series = series,
    .leaders = leaders,
    .items = items,
  };
  gboolean found;

  if (!tailor_columns_choose (frame, "id-column", &self.id, reading, error))
    return FALSE;

  found = find_items (&self, error);
  tailor_columns_set_role (reading, self.id, TAILOR_ROLE_ID);
  for (gsize c = 0; c < frame->n_columns; c++)
    if (items[c] && (c != self.id || tailor_reading_get (reading, "id-column") == NULL))
      tailor_columns_set_role (reading, c, TAILOR_ROLE_ITEM);

  return found;
}
