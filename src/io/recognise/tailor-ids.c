#include "io/recognise/tailor-ids.h"

#include <glib/gi18n.h>

#define ROWS_COMPARED 4096
#define FEW_ROWS 12

/* Why a column could be the ids, the weakest reason first. */
typedef enum
{
  CLAIM_NONE,
  CLAIM_FIRST_TIME,  /* It comes first, but is a date or a time. */
  CLAIM_ROW_NUMBERS, /* It comes first and has no name, as R and pandas write it. */
  CLAIM_ABBREVIATED, /* EID, IDSTUD. */
  CLAIM_FIRST,
  CLAIM_NAME,      /* A name or an address. */
  CLAIM_SOME_ID,   /* Centre_id as well as Response_id. */
  CLAIM_PERSON,    /* Student, username. */
  CLAIM_PERSON_ID, /* Id, student_id. */
} Claim;

static gboolean
is_varied (const TailorFrame *frame, const TailorFrameColumn *column)
{
  return 2 * column->n_values > frame->n_rows || column->has_spilled;
}

static gboolean
is_binary_or_blank (const TailorFrameColumn *column)
{
  return column->n_binary == column->n_filled;
}

static gboolean
could_be_ids (const TailorFrame *frame, const TailorFrameColumn *column)
{
  return !is_binary_or_blank (column) && is_varied (frame, column)
         && (column->has_text || column->n_values + 3 >= column->n_filled)
         && !tailor_name_is_covariate (column->name) && !tailor_name_is_total (column->name);
}

/* In a small table an item's values may all differ too, but it is numbered along with the next. */
static gboolean
is_first_of_series (const TailorFrame *frame, gsize c)
{
  g_autofree char *stem = tailor_name_dup_stem (frame->columns[c].name);
  g_autofree char *next_stem =
      c + 1 < frame->n_columns ? tailor_name_dup_stem (frame->columns[c + 1].name) : NULL;

  return *stem != '\0' && frame->n_rows <= FEW_ROWS && g_strcmp0 (stem, next_stem) == 0
         && frame->columns[c].n_values < frame->n_rows;
}

static gboolean
abbreviates_id (const char *name)
{
  return g_str_has_suffix (name, "ID") || g_str_has_prefix (name, "ID")
         || (strlen (name) == 3 && g_str_has_suffix (name, "id"));
}

static Claim
find_claim (const TailorFrame *frame, gsize c, gboolean is_first)
{
  const TailorFrameColumn *column = &frame->columns[c];
  const guint rank = frame->counts[TAILOR_CODE_EMPTY * frame->n_columns + c] < frame->n_rows
                         ? tailor_name_rank_as_id (column->name)
                         : 0;
  const gboolean tells_apart =
      is_varied (frame, column) && (!is_binary_or_blank (column) || (c == 0 && frame->n_rows <= 2));

  if (rank == 3)
    return CLAIM_PERSON_ID;
  if (rank == 2 && tells_apart)
    return tailor_name_has (column->name, "id")
                   && !tailor_name_has (
                       column->name, "person student user candidate examinee participant subject")
               ? CLAIM_SOME_ID
               : CLAIM_PERSON;
  if (rank == 1 && tells_apart)
    return CLAIM_NAME;
  if (c == 0 && frame->header >= 0 && *column->name == '\0')
    return column->n_filled > 0 ? CLAIM_ROW_NUMBERS : CLAIM_NONE;
  if (!could_be_ids (frame, column))
    return CLAIM_NONE;
  if (is_first && !is_first_of_series (frame, c))
    return tailor_name_has (column->name, "timestamp time date") ? CLAIM_FIRST_TIME : CLAIM_FIRST;

  return abbreviates_id (column->name) ? CLAIM_ABBREVIATED : CLAIM_NONE;
}

static gsize
count_different (const TailorFrame *frame, gsize column)
{
  g_autoptr (GHashTable) texts = g_hash_table_new (g_str_hash, g_str_equal);

  for (gsize i = 0; i < MIN (frame->n_rows, ROWS_COMPARED); i++)
    g_hash_table_add (texts, (char *) tailor_frame_get_text (frame, i, column));
  g_hash_table_remove (texts, "");

  return g_hash_table_size (texts);
}

/* The strongest claim wins among the columns that tell the most persons apart. A column that is
 * named after persons may fall short of that, since some may have two attempts; and row numbers,
 * which always differ, do not count against it. */
gsize
tailor_ids_find (const TailorFrame *frame, const TailorColumnFacts *facts)
{
  g_autofree Claim *claims = g_new0 (Claim, frame->n_columns);
  g_autofree gsize *n_different = g_new0 (gsize, frame->n_columns);
  gsize first = 0, most = 0, most_named = 0, best = TAILOR_NO_COLUMN;

  while (first + 1 < frame->n_columns && frame->columns[first].is_empty)
    first++;
  for (gsize c = 0; c < frame->n_columns; c++)
    {
      claims[c] =
          facts[c].place == TAILOR_PLACE_UNKNOWN ? find_claim (frame, c, c == first) : CLAIM_NONE;
      n_different[c] = claims[c] > CLAIM_FIRST_TIME ? count_different (frame, c) : 0;
      most = MAX (most, n_different[c]);
      if (claims[c] > CLAIM_ROW_NUMBERS)
        most_named = MAX (most_named, n_different[c]);
    }

  for (gsize c = 0; c < frame->n_columns; c++)
    {
      const gboolean suffices = n_different[c] == most
                                || (claims[c] >= CLAIM_PERSON && 2 * n_different[c] > most_named)
                                || (claims[c] == CLAIM_NAME && n_different[c] == most_named);

      if (claims[c] != CLAIM_NONE && suffices
          && (best == TAILOR_NO_COLUMN || claims[c] > claims[best]))
        best = c;
    }

  return best;
}

/* Ids that rise, as most do, cannot repeat: that spares the hash table. */
static gboolean
labels_rise (const TailorLabels *labels)
{
  const char *previous = "";
  gsize previous_length = 0;

  for (gsize i = 0; i < tailor_labels_get_length (labels); i++)
    {
      const char *label = tailor_labels_get (labels, i);
      const gsize length = strlen (label);

      if (length < previous_length || (length == previous_length && strcmp (label, previous) <= 0))
        return FALSE;
      previous = label;
      previous_length = length;
    }

  return TRUE;
}

void
tailor_ids_note_repeats (const TailorLabels *labels, TailorReading *reading)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GPtrArray) repeated = g_ptr_array_new ();

  if (labels_rise (labels))
    return;

  for (gsize i = 0; i < tailor_labels_get_length (labels); i++)
    if (!g_hash_table_add (seen, (char *) tailor_labels_get (labels, i)))
      g_ptr_array_add (repeated, (char *) tailor_labels_get (labels, i));
  if (repeated->len == 0)
    return;

  tailor_reading_warn (
      reading,
      ngettext ("%'u row repeats an earlier id, and was read as another person: %s.",
                "%'u rows repeat an earlier id, and were read as other persons: %s.",
                repeated->len),
      repeated->len, tailor_reading_quote_all (reading, repeated));
}
