#include "io/recognise/tailor-families.h"

#define MAX_AFFIX_BYTES 24
/* More than these are the parts of a test, not the columns of a question. */
#define MAX_FAMILIES 64
#define N_MERITS 7
#define NONE G_MAXSIZE

typedef struct
{
  TailorFamily family;
  gsize support;  /* Its columns whose question has other columns too. */
  gsize n_chosen; /* Those of them that fit no other affix better. */
  gsize index;    /* Among the families, or NONE. */
} Affix;

typedef struct
{
  char *name;
  gsize n_columns; /* That could be about it. */
  gsize index;     /* Among the questions, or NONE. */
} Question;

/* One way to cut a column's name in two. */
typedef struct
{
  gsize column;
  Affix *affix;
  Question *question;
} Split;

typedef struct
{
  GHashTable *affixes;
  GHashTable *questions;
  GArray *splits; /* Those of a column lie together. */
} Search;

static void
question_free (gpointer data)
{
  g_free (((Question *) data)->name);
  g_free (data);
}

static gboolean
is_mark (char byte)
{
  return byte > 0 && !g_ascii_isalnum (byte);
}

/* Whether a word or a number starts at @at, which is inside a name. */
static gboolean
starts_word (const char *at)
{
  return !is_mark (*at)
         && (is_mark (at[-1]) || g_ascii_isdigit (*at) != g_ascii_isdigit (at[-1])
             || (g_ascii_isupper (*at) && g_ascii_islower (at[-1])));
}

/* Returns: (transfer full): @length bytes of @text without the marks around them. */
static char *
dup_trimmed (const char *text, gsize length)
{
  for (; length > 0 && is_mark (*text); length--)
    text++;
  while (length > 0 && is_mark (text[length - 1]))
    length--;

  return g_strndup (text, length);
}

/* Takes over @affix and @question. @side tells a prefix from a suffix, and @use counts the earlier
 * columns of the very same name: a form may ask the same question twice. */
static void
add_split (Search *self, gsize column, char side, char *affix, char *question, guint use)
{
  g_autofree char *words = affix;
  g_autofree char *name = question;
  g_autofree char *affix_key = g_strdup_printf ("%c%s", side, words);
  g_autofree char *question_key = g_strdup_printf ("%u:%s", use, name);
  Split split = { column, g_hash_table_lookup (self->affixes, affix_key),
                  g_hash_table_lookup (self->questions, question_key) };

  if (*name == '\0' || (*words == '\0') != (side == '='))
    return;

  if (split.affix == NULL)
    {
      const TailorFamily family = { .part = *words != '\0' ? tailor_name_get_part (words)
                                                           : TAILOR_PART_ANSWER,
                                    .is_bare = *words == '\0' };

      split.affix = g_memdup2 (&(Affix){ .family = family, .index = NONE }, sizeof (Affix));
      g_hash_table_insert (self->affixes, g_steal_pointer (&affix_key), split.affix);
    }
  if (split.question == NULL)
    {
      split.question = g_memdup2 (&(Question){ .name = g_steal_pointer (&name), .index = NONE },
                                  sizeof (Question));
      g_hash_table_insert (self->questions, g_steal_pointer (&question_key), split.question);
    }
  split.question->n_columns++;
  g_array_append_val (self->splits, split);
}

/* An affix is a few words without a number, at either end. */
static void
split_name (Search *self, gsize column, const char *name, guint use)
{
  const gsize length = strlen (name), first_digit = strcspn (name, "0123456789");

  add_split (self, column, '=', g_strdup (""), dup_trimmed (name, length), use);
  for (gsize at = 1; at < length; at++)
    {
      if (!starts_word (name + at))
        continue;
      if (at <= MIN (first_digit, MAX_AFFIX_BYTES))
        add_split (self, column, '<', dup_trimmed (name, at), dup_trimmed (name + at, length - at),
                   use);
      if (length - at <= MAX_AFFIX_BYTES && strpbrk (name + at, "0123456789") == NULL)
        add_split (self, column, '>', dup_trimmed (name + at, length - at), dup_trimmed (name, at),
                   use);
    }
}

static gboolean
is_shared (const Split *split)
{
  return split->question->n_columns > 1 && split->affix->support > 1;
}

/* What speaks for a split. Each value counts only where all before it are tied. */
typedef struct
{
  gsize values[N_MERITS];
} Merits;

static Merits
weigh (const Split *split)
{
  const Affix *affix = split->affix;
  const gboolean is_understood = affix->family.part != TAILOR_PART_OTHER;

  return (Merits){ {
      is_shared (split), /* Other columns have its question. */
      is_shared (split) || (!affix->family.is_bare && affix->support > 1), /* Or else its affix. */
      is_understood && affix->support > 2, /* The affix is known and common. */
      affix->support,
      is_understood,
      split->question->n_columns,
      strlen (split->question->name),
  } };
}

static gboolean
is_better (const Split *split, const Split *other)
{
  const Merits first = weigh (split), second = weigh (other);

  for (gsize m = 0; m < N_MERITS; m++)
    if (first.values[m] != second.values[m])
      return first.values[m] > second.values[m];

  return FALSE;
}

/* Keeps each column's best split only. */
static void
choose_splits (GArray *splits)
{
  Split *all = (Split *) splits->data;
  guint n = 0;

  for (guint i = 0; i < splits->len; i++)
    all[i].affix->support += all[i].question->n_columns > 1;
  for (guint i = 0; i < splits->len; i++)
    if (n == 0 || all[n - 1].column != all[i].column)
      all[n++] = all[i];
    else if (is_better (&all[i], &all[n - 1]))
      all[n - 1] = all[i];
  g_array_set_size (splits, n);

  for (guint i = 0; i < n; i++)
    all[i].affix->n_chosen += is_shared (&all[i]);
}

/* A column that has a family's affix but a question of its own may be a total, as “Total score” is.
 */
static gboolean
is_member (const Split *split, const TailorFrame *frame)
{
  const TailorFrameColumn *column = &frame->columns[split->column];

  return split->affix->n_chosen > 1
         && (is_shared (split)
             || (!split->affix->family.is_bare && column->holds_scores
                 && !tailor_name_is_covariate (column->name)));
}

static TailorFamilies *
tabulate (const GArray *splits, const TailorFrame *frame)
{
  g_autoptr (TailorFamilies) self = g_new0 (TailorFamilies, 1);
  const Split *all = (const Split *) splits->data;

  self->questions = g_ptr_array_new_with_free_func (g_free);
  for (const Split *split = all; split < all + splits->len; split++)
    {
      split->affix->family.size += is_shared (split) || !split->affix->family.is_bare;
      if (!is_member (split, frame))
        continue;
      if (split->affix->index == NONE)
        split->affix->index = self->n_families++;
      if (split->question->index == NONE)
        {
          split->question->index = self->n_questions++;
          g_ptr_array_add (self->questions, g_strdup (split->question->name));
        }
    }
  if (self->n_families < 2 || self->n_families > MAX_FAMILIES)
    return NULL;

  self->families = g_new (TailorFamily, self->n_families);
  self->columns = g_new (gsize, self->n_questions * self->n_families);
  for (gsize i = 0; i < self->n_questions * self->n_families; i++)
    self->columns[i] = TAILOR_NO_COLUMN;
  for (const Split *split = all; split < all + splits->len; split++)
    if (is_member (split, frame))
      {
        self->families[split->affix->index] = split->affix->family;
        self->columns[split->question->index * self->n_families + split->affix->index] =
            split->column;
      }

  return g_steal_pointer (&self);
}

TailorFamilies *
tailor_families_find (const TailorFrame *frame)
{
  g_autoptr (GHashTable) affixes = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_autoptr (GHashTable) questions =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, question_free);
  g_autoptr (GHashTable) uses = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GArray) splits = g_array_new (FALSE, FALSE, sizeof (Split));
  Search search = { affixes, questions, splits };

  for (gsize c = 0; c < frame->n_columns; c++)
    {
      const char *name = frame->columns[c].name;
      const guint use = GPOINTER_TO_UINT (g_hash_table_lookup (uses, name));

      g_hash_table_insert (uses, (char *) name, GUINT_TO_POINTER (use + 1));
      if (*name != '\0')
        split_name (&search, c, name, use);
    }
  if (splits->len == 0)
    return NULL;

  choose_splits (splits);

  return tabulate (splits, frame);
}

void
tailor_families_free (TailorFamilies *self)
{
  g_free (self->families);
  g_ptr_array_unref (self->questions);
  g_free (self->columns);
  g_free (self);
}
