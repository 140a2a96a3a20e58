#include "commands/dif/tailor-person-groups.h"

#include "core/tailor-statistics.h"
#include "io/tailor-number.h"

/* Numbers are a measure, and no codes, if they have more values than this and those have fewer
 * persons each than the next on average, or if they have too many values to be groups. */
#define MAX_CODES 12
#define PERSONS_PER_CODE 100
/* Variables are listed from so many persons' values. They lie a large prime apart, and so follow no
 * pattern that the file has. */
#define SAMPLE 2000
#define SCATTER G_GUINT64_CONSTANT (2654435761)

/* The distinct values, up to one more than there can be groups. */
typedef struct
{
  gsize n;
  const char *texts[TAILOR_MAX_PERSON_GROUPS + 1]; /* As each was first written. */
  gboolean are_numbers;
  gsize n_persons;
} Values;

/* Returns: (transfer full): what is left of @text for telling values apart. */
static char *
simplify (const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  g_autofree char *stripped = g_strstrip (g_utf8_normalize (valid, -1, G_NORMALIZE_ALL_COMPOSE));
  char number[TAILOR_NUMBER_SIZE];

  return tailor_number_serialize (number, tailor_number_parse (stripped)) > 0
             ? g_strdup (number)
             : g_utf8_casefold (stripped, -1);
}

/* Numbers rise, and come before words. */
static int
compare_texts (gconstpointer a, gconstpointer b)
{
  g_autofree char *first = simplify (*(const char *const *) a);
  g_autofree char *second = simplify (*(const char *const *) b);
  const double x = tailor_number_parse (first), y = tailor_number_parse (second);

  if (isnan (x) || isnan (y))
    return isnan (x) && isnan (y) ? strcmp (first, second) : isnan (x) ? 1 : -1;

  return (x > y) - (x < y);
}

/* Returns: (transfer full): the place of each of the first @n @texts among the @values, which it
 * finds. */
static guint32 *
code_values (const char *const *texts, gsize n, Values *values)
{
  /* Both map to a place plus one. The first spares simplifying a text that was seen before. */
  g_autoptr (GHashTable) by_text = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) by_key = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  guint32 *codes = g_new (guint32, n);

  *values = (Values){ .are_numbers = TRUE };
  g_hash_table_insert (by_key, g_strdup (""), GUINT_TO_POINTER (0));
  for (gsize i = 0; i < n; i++)
    {
      gpointer number = NULL;

      if (values->n > TAILOR_MAX_PERSON_GROUPS)
        values->are_numbers &= texts[i][0] == '\0' || !isnan (tailor_number_parse (texts[i]));
      else if (!g_hash_table_lookup_extended (by_text, texts[i], NULL, &number))
        {
          g_autofree char *key = simplify (texts[i]);

          if (!g_hash_table_lookup_extended (by_key, key, NULL, &number))
            {
              values->texts[values->n++] = texts[i];
              values->are_numbers &= !isnan (tailor_number_parse (key));
              number = GSIZE_TO_POINTER (values->n);
              g_hash_table_insert (by_key, g_steal_pointer (&key), number);
            }
          g_hash_table_insert (by_text, (gpointer) texts[i], number);
        }
      codes[i] = number != NULL ? GPOINTER_TO_UINT (number) - 1 : TAILOR_NO_GROUP;
      values->n_persons += number != NULL;
    }

  return codes;
}

static gboolean
is_measure (const Values *values)
{
  return values->are_numbers && values->n > MAX_CODES
         && (values->n > TAILOR_MAX_PERSON_GROUPS
             || values->n_persons < PERSONS_PER_CODE * values->n);
}

static void
name_groups (TailorPersonGroups *self, const Values *values, gsize n_persons)
{
  const char *sorted[TAILOR_MAX_PERSON_GROUPS];
  guint32 places[TAILOR_MAX_PERSON_GROUPS] = { 0 };

  self->n_groups = values->n;
  qsort (memcpy (sorted, values->texts, values->n * sizeof *sorted), values->n, sizeof *sorted,
         compare_texts);
  for (guint32 g = 0; g < values->n; g++)
    {
      g_autofree char *name = g_strstrip (g_strdup (sorted[g]));

      tailor_labels_append (self->names, name, -1);
      for (gsize v = 0; v < values->n; v++)
        places[v] = values->texts[v] == sorted[g] ? g : places[v];
    }
  for (gsize i = 0; i < n_persons; i++)
    if (self->of_person[i] != TAILOR_NO_GROUP)
      self->of_person[i] = places[self->of_person[i]];
}

/* The lower group ends at the median, or just below it if nobody lies above. */
static void
split_at_median (TailorPersonGroups *self, const char *const *texts, gsize n_persons)
{
  g_autofree double *numbers = g_new (double, n_persons);
  g_autofree guint32 *order = g_new (guint32, n_persons);
  char bound[G_ASCII_DTOSTR_BUF_SIZE];
  gsize n, middle;

  for (gsize i = 0; i < n_persons; i++)
    numbers[i] = tailor_number_parse (texts[i]);
  n = tailor_order (numbers, n_persons, order);
  middle = (n - 1) / 2;
  while (middle > 0 && numbers[order[middle]] == numbers[order[n - 1]])
    middle--;

  for (gsize i = 0; i < n_persons; i++)
    self->of_person[i] = isnan (numbers[i]) ? TAILOR_NO_GROUP : numbers[i] > numbers[order[middle]];
  g_ascii_formatd (bound, sizeof bound, "%g", numbers[order[middle]]);
  for (gsize g = 0; g < 2; g++)
    {
      g_autofree char *name = g_strconcat (g == 0 ? "≤ " : "> ", bound, NULL);

      tailor_labels_append (self->names, name, -1);
    }
  self->n_groups = 2;
  self->is_split = TRUE;
}

static gboolean
has_answers (const TailorAnswers *answers, gsize person)
{
  return tailor_answers_count_right (answers, person) + tailor_answers_count_wrong (answers, person)
         > 0;
}

static gboolean
make_groups (const Values *values)
{
  return is_measure (values) || (values->n >= 2 && values->n <= TAILOR_MAX_PERSON_GROUPS);
}

static TailorPersonGroups *
find_groups (const TailorAnswers *answers, const TailorLabels *values, gboolean by_value)
{
  const gsize n = answers->n_persons;
  g_autoptr (TailorPersonGroups) self = g_new0 (TailorPersonGroups, 1);
  g_autofree const char **texts = g_new (const char *, n);
  Values distinct;

  for (gsize i = 0; i < n; i++)
    texts[i] = has_answers (answers, i) ? tailor_labels_get (values, i) : "";
  self->names = tailor_labels_new ();
  self->of_person = code_values (texts, n, &distinct);
  if (by_value ? distinct.n == 0 || distinct.n > TAILOR_MAX_PERSON_GROUPS
               : !make_groups (&distinct))
    return NULL;

  if (!by_value && is_measure (&distinct))
    split_at_median (self, texts, n);
  else
    name_groups (self, &distinct, n);
  for (gsize i = 0; i < n; i++)
    if (self->of_person[i] != TAILOR_NO_GROUP)
      self->sizes[self->of_person[i]]++;
    else
      self->n_unknown += has_answers (answers, i);

  return g_steal_pointer (&self);
}

TailorPersonGroups *
tailor_person_groups_new (const TailorAnswers *answers, const TailorLabels *values)
{
  return find_groups (answers, values, FALSE);
}

TailorPersonGroups *
tailor_person_groups_new_by_value (const TailorAnswers *answers, const TailorLabels *values)
{
  return find_groups (answers, values, TRUE);
}

void
tailor_person_groups_free (TailorPersonGroups *self)
{
  tailor_labels_unref (self->names);
  g_free (self->of_person);
  g_free (self);
}

guint32
tailor_person_groups_find (const TailorPersonGroups *self, const char *value)
{
  g_autofree char *key = simplify (value);

  for (guint32 g = 0; g < self->n_groups; g++)
    {
      g_autofree char *own = simplify (tailor_labels_get (self->names, g));

      if (g_str_equal (own, key))
        return g;
    }

  return TAILOR_NO_GROUP;
}

GStrv
tailor_person_groups_list_variables (const TailorAnswers *answers)
{
  const TailorAttributes *variables = answers->person_variables;
  const gsize n = MIN (answers->n_persons, SAMPLE);
  g_autofree const char **texts = g_new (const char *, n);
  GPtrArray *names = g_ptr_array_new ();
  int n_with_few = 0;

  for (gsize c = 0; c < tailor_attributes_get_n_columns (variables); c++)
    {
      Values distinct;

      for (gsize i = 0; i < n; i++)
        texts[i] = tailor_attributes_get (
            variables, n < answers->n_persons ? i * SCATTER % answers->n_persons : i, c);
      g_free (code_values (texts, n, &distinct));
      if (make_groups (&distinct))
        g_ptr_array_insert (names, distinct.n <= MAX_CODES ? n_with_few++ : -1,
                            g_strdup (tailor_attributes_get_name (variables, c)));
    }
  g_ptr_array_add (names, NULL);

  return (GStrv) g_ptr_array_free (names, FALSE);
}
