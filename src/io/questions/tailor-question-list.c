#include "io/questions/tailor-question-list.h"

#include <glib/gi18n.h>

#include "core/tailor-names.h"
#include "core/tailor-statistics.h"
#include "data/tailor-answers.h"
#include "io/questions/tailor-question-images.h"
#include "io/tailor-reading.h"

#define MAX_ATTRIBUTES 100
#define MAX_TEXT_BYTES 50000

/* A choice that speaks of the others by their place, in English or German. */
#define REFERS_TO_OTHERS                                                                           \
  "(?i:\\b(of the (above|below|preceding|previous|following|foregoing)|all the above|oben "        \
  "?genannten|obigen)\\b)"                                                                         \
  "|^((?i:both|only|neither|either|nur|weder|sowohl) )?\\(?[A-H]\\)?(, ?\\(?[A-H]\\)?)*,? "        \
  "(and|or|nor|&|und|oder|noch|als auch) \\(?[A-H]\\)?( only)?\\.?$"

/* What spreadsheets make of a typed fraction: 2024-01-02, 01/02/24, 2-Jan or Jan-20. */
#define MONTH "(Jan|Feb|Mar|Mär|Mrz|Apr|May|Mai|Jun|Jul|Aug|Sep|Oct|Okt|Nov|Dec|Dez)"
#define DATE_PATTERN                                                                               \
  "^(\\d{4}-\\d\\d-\\d\\d|\\d\\d[./]\\d\\d[./]\\d\\d|\\d\\d?(-|\\. ?)" MONTH "|" MONTH "-\\d\\d)$"

struct _TailorQuestionList
{
  TailorQuestions *questions;
  TailorQuestionImages *images;
  GRegex *refers_to_others;
  gsize n_drafts;
  GHashTable *name_counts; /* How often each name was asked for. */
  GPtrArray *attribute_names;
  GPtrArray *attribute_values; /* For each name, TailorLabels up to its last value. */

  /* The names of questions, for the notes. */
  GPtrArray *omitted[TAILOR_N_OMISSIONS];
  GPtrArray *renamed;
  GPtrArray *with_partial_credit;
};

static const char *const omission_notes[TAILOR_N_OMISSIONS] = {
  [TAILOR_OMIT_OTHER_KIND] = N_ ("Left out, as neither single choice nor true/false: %s."),
  [TAILOR_OMIT_SEVERAL_KEYS] = N_ ("Left out, for having more than one right choice: %s."),
  [TAILOR_OMIT_NO_TEXT] = N_ ("Left out, for having no text: %s."),
  [TAILOR_OMIT_MANY_CHOICES] = N_ ("Left out, for having more than 26 choices: %s."),
  [TAILOR_OMIT_IMAGE] = N_ ("Left out, for an image that cannot be shown: %s."),
};

TailorRawQuestion *
tailor_raw_question_new (void)
{
  TailorRawQuestion *self = g_new (TailorRawQuestion, 1);

  *self = (TailorRawQuestion){
    .choices = g_ptr_array_new_with_free_func (g_free),
    .key = TAILOR_NO_KEY,
    .difficulty = NAN,
    .attributes = g_ptr_array_new_with_free_func (g_free),
    .images =
        g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_bytes_unref),
  };

  return self;
}

void
tailor_raw_question_free (TailorRawQuestion *self)
{
  g_free (self->name);
  g_free (self->text);
  g_ptr_array_unref (self->choices);
  g_ptr_array_unref (self->attributes);
  g_hash_table_unref (self->images);
  g_free (self);
}

void
tailor_raw_question_add_choice (TailorRawQuestion *self, char *text, double share)
{
  if (*g_strstrip (text) == '\0')
    {
      g_free (text);
      return;
    }

  if (share >= 1 && self->key != TAILOR_NO_KEY && self->omission == TAILOR_KEPT)
    self->omission = TAILOR_OMIT_SEVERAL_KEYS;
  if (share >= 1)
    self->key = (gint) self->choices->len;
  self->has_partial_credit |= share > 0 && share < 1;
  g_ptr_array_add (self->choices, text);
}

void
tailor_raw_question_add_true_false (TailorRawQuestion *self, gboolean is_true)
{
  /* Translators: the choices of a true/false question. */
  tailor_raw_question_add_choice (self, g_strdup (C_ ("choice", "True")), is_true);
  tailor_raw_question_add_choice (self, g_strdup (C_ ("choice", "False")), !is_true);
  self->keeps_order = TRUE;
}

void
tailor_raw_question_add_attribute (TailorRawQuestion *self, const char *name, const char *value)
{
  g_ptr_array_add (self->attributes, g_strdup (name));
  g_ptr_array_add (self->attributes, g_strdup (value));
}

TailorQuestionList *
tailor_question_list_new (const char *title, const char *folder)
{
  TailorQuestionList *self = g_new0 (TailorQuestionList, 1);

  self->questions = tailor_questions_new (title);
  self->images = tailor_question_images_new (self->questions, folder);
  self->refers_to_others = g_regex_new (REFERS_TO_OTHERS, 0, 0, NULL);
  self->name_counts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->attribute_names = g_ptr_array_new_with_free_func (g_free);
  self->attribute_values = g_ptr_array_new_with_free_func ((GDestroyNotify) tailor_labels_unref);
  for (gsize i = 0; i < TAILOR_N_OMISSIONS; i++)
    self->omitted[i] = g_ptr_array_new_with_free_func (g_free);
  self->renamed = g_ptr_array_new ();
  self->with_partial_credit = g_ptr_array_new ();

  return self;
}

void
tailor_question_list_free (TailorQuestionList *self)
{
  tailor_question_images_free (self->images);
  tailor_questions_unref (self->questions);
  g_regex_unref (self->refers_to_others);
  g_hash_table_unref (self->name_counts);
  g_ptr_array_unref (self->attribute_names);
  g_ptr_array_unref (self->attribute_values);
  for (gsize i = 0; i < TAILOR_N_OMISSIONS; i++)
    g_ptr_array_unref (self->omitted[i]);
  g_ptr_array_unref (self->renamed);
  g_ptr_array_unref (self->with_partial_credit);
  g_free (self);
}

/* Returns: (transfer full): @wanted or, if that is taken, the same with a number, as in "Sums (2)".
 */
static char *
claim_name (TailorQuestionList *self, const char *wanted)
{
  guint count = GPOINTER_TO_UINT (g_hash_table_lookup (self->name_counts, wanted));
  char *name = g_strdup (wanted);

  while (g_hash_table_contains (self->name_counts, name))
    {
      g_free (name);
      name = g_strdup_printf ("%s (%u)", wanted, ++count);
    }
  g_hash_table_insert (self->name_counts, g_strdup (name), GUINT_TO_POINTER (1));
  if (count > 0)
    {
      g_hash_table_insert (self->name_counts, g_strdup (wanted), GUINT_TO_POINTER (count));
      g_ptr_array_add (self->renamed, name);
    }

  return name;
}

static void
pad_values (TailorLabels *values, gsize length)
{
  while (tailor_labels_get_length (values) < length)
    tailor_labels_append (values, "", 0);
}

static void
keep_attributes (TailorQuestionList *self, const TailorRawQuestion *draft)
{
  const gsize row = self->questions->n_questions;

  for (guint i = 0; i < draft->attributes->len; i += 2)
    {
      const char *name = draft->attributes->pdata[i], *value = draft->attributes->pdata[i + 1];
      guint column = self->attribute_names->len;

      if (*value == '\0')
        continue;
      if (!g_ptr_array_find_with_equal_func (self->attribute_names, name, g_str_equal, &column))
        {
          if (column == MAX_ATTRIBUTES)
            continue;
          g_ptr_array_add (self->attribute_names, g_strdup (name));
          g_ptr_array_add (self->attribute_values, tailor_labels_new ());
        }
      pad_values (self->attribute_values->pdata[column], row);
      if (tailor_labels_get_length (self->attribute_values->pdata[column]) == row)
        tailor_labels_append (self->attribute_values->pdata[column], value, -1);
    }
}

static TailorOmission
find_omission (const TailorRawQuestion *draft)
{
  if (draft->omission != TAILOR_KEPT)
    return draft->omission;
  if (draft->choices->len < 2)
    return TAILOR_OMIT_OTHER_KIND;
  if (draft->choices->len > TAILOR_MAX_CHOICES)
    return TAILOR_OMIT_MANY_CHOICES;
  /* Choices that share the points between them are to be ticked together. */
  if (draft->has_partial_credit && draft->key == TAILOR_NO_KEY)
    return TAILOR_OMIT_SEVERAL_KEYS;

  return draft->text == NULL || *draft->text == '\0' ? TAILOR_OMIT_NO_TEXT : TAILOR_KEPT;
}

/* Fills in the text and the choices of @question. Returns FALSE if an image is lacking. */
static gboolean
copy_texts (TailorQuestionList *self, const TailorRawQuestion *draft, TailorQuestion *question)
{
  g_autofree char *text = tailor_question_images_take_in (self->images, draft->text, draft->images);
  g_auto (GStrv) choices = g_new0 (char *, draft->choices->len + 1);

  for (guint k = 0; k < draft->choices->len; k++)
    {
      choices[k] =
          tailor_question_images_take_in (self->images, draft->choices->pdata[k], draft->images);
      if (text == NULL || choices[k] == NULL)
        return FALSE;
      question->keeps_order |= g_regex_match (self->refers_to_others, choices[k], 0, NULL);
    }
  question->text = g_steal_pointer (&text);
  question->choices = g_steal_pointer (&choices);

  return TRUE;
}

/* Numbers go by their size, and choices that speak of the others come last. */
static int
compare_choices (gconstpointer a, gconstpointer b, gpointer refers_to_others)
{
  const char *first = *(char *const *) a, *second = *(char *const *) b;
  const int by_reference = g_regex_match (refers_to_others, first, 0, NULL)
                           - g_regex_match (refers_to_others, second, 0, NULL);

  return by_reference != 0 ? by_reference : strverscmp (first, second);
}

/* A key that was given apart stands first, which choices that are not shuffled would give away. */
static void
sort_choices (const TailorQuestionList *self, TailorQuestion *question)
{
  const guint n = g_strv_length (question->choices);
  const char *right = question->choices[question->key];

  g_qsort_with_data (question->choices, (gint) n, sizeof (char *), compare_choices,
                     self->refers_to_others);
  for (guint k = 0; k < n; k++)
    if (question->choices[k] == right)
      question->key = (gint) k;
}

static gboolean
check_limits (const TailorQuestionList *self, const TailorQuestion *question, GError **error)
{
  g_autofree char *quoted = tailor_name_quote (question->name);
  gsize size = strlen (question->text) + strlen (question->name);

  for (guint k = 0; k < question->n_choices; k++)
    size += strlen (question->choices[k]);

  if (self->questions->n_questions > TAILOR_MAX_QUESTIONS)
    g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_LIMIT,
                 _ ("A test can have at most %d questions."), TAILOR_MAX_QUESTIONS);
  else if (size > MAX_TEXT_BYTES)
    g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_LIMIT,
                 _ ("The question %s is longer than %d bytes."), quoted, MAX_TEXT_BYTES);
  else
    return TRUE;

  return FALSE;
}

gboolean
tailor_question_list_add (TailorQuestionList *self, const TailorRawQuestion *draft, GError **error)
{
  g_autofree char *numbered = g_strdup_printf ("Q%zu", ++self->n_drafts);
  const char *name = draft->name != NULL && *draft->name != '\0' ? draft->name : numbered;
  TailorQuestion question = { .key = draft->key,
                              .keeps_order = draft->keeps_order,
                              .difficulty = draft->difficulty };
  TailorOmission omission = find_omission (draft);

  if (omission == TAILOR_KEPT && !copy_texts (self, draft, &question))
    omission = TAILOR_OMIT_IMAGE;
  if (omission != TAILOR_KEPT)
    {
      /* A number of ours would not help to find it in the file. */
      g_ptr_array_add (self->omitted[omission],
                       g_strdup (name == numbered && draft->text != NULL && *draft->text != '\0'
                                     ? draft->text
                                     : name));
      return TRUE;
    }

  if (draft->has_key_apart && question.keeps_order && question.key != TAILOR_NO_KEY)
    sort_choices (self, &question);
  question.name = claim_name (self, name);
  if (draft->has_partial_credit)
    g_ptr_array_add (self->with_partial_credit, question.name);
  keep_attributes (self, draft);
  tailor_questions_add (self->questions, &question);

  return check_limits (self, &self->questions->questions[self->questions->n_questions - 1], error);
}

static void
standardise_difficulties (TailorQuestions *questions)
{
  TailorMoments moments = { 0 };
  double sd;

  for (gsize j = 0; j < questions->n_questions; j++)
    if (!isnan (questions->questions[j].difficulty))
      tailor_moments_add (&moments, questions->questions[j].difficulty);

  sd = tailor_moments_get_sd (&moments);
  for (gsize j = 0; j < questions->n_questions; j++)
    {
      double *difficulty = &questions->questions[j].difficulty;

      *difficulty = isnormal (sd) ? (*difficulty - tailor_moments_get_mean (&moments)) / sd : NAN;
    }
}

/* Adds a note, whose @format has a place for the @names, unless there are none. */
static void
note_names (GPtrArray *notes, TailorSeverity severity, const char *format, const GPtrArray *names)
{
  g_autofree char *quoted = tailor_names_quote (names);

  if (names->len > 0)
    tailor_notes_add (notes, severity, format, quoted);
}

/* Whether a choice is a date among others that are none, or in a question about fractions. */
static gboolean
has_stray_dates (const TailorQuestion *question, const GRegex *date)
{
  guint n = 0;

  for (guint k = 0; k < question->n_choices; k++)
    n += g_regex_match (date, question->choices[k], 0, NULL);

  return n > 0 && (n < question->n_choices || strchr (question->text, '/') != NULL);
}

static void
note_faults (const TailorQuestions *questions, GPtrArray *notes)
{
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GPtrArray) keyless = g_ptr_array_new ();
  g_autoptr (GPtrArray) repeating = g_ptr_array_new ();
  g_autoptr (GPtrArray) copies = g_ptr_array_new ();
  g_autoptr (GPtrArray) dated = g_ptr_array_new ();
  g_autoptr (GRegex) date = g_regex_new (DATE_PATTERN, 0, 0, NULL);

  for (gsize j = 0; j < questions->n_questions; j++)
    {
      const TailorQuestion *question = &questions->questions[j];
      g_autofree char *choices = g_strjoinv ("\n", question->choices);

      if (question->key == TAILOR_NO_KEY)
        g_ptr_array_add (keyless, question->name);
      if (tailor_question_find_repeated_choice (question) >= 0)
        g_ptr_array_add (repeating, question->name);
      if (has_stray_dates (question, date))
        g_ptr_array_add (dated, question->name);
      if (!g_hash_table_add (seen, g_strconcat (question->text, "\n", choices, NULL)))
        g_ptr_array_add (copies, question->name);
    }

  note_names (notes, TAILOR_NOTE_WARNING,
              _ ("The key is missing, or names none of the choices: %s."), keyless);
  note_names (notes, TAILOR_NOTE_WARNING, _ ("A choice is repeated: %s."), repeating);
  note_names (notes, TAILOR_NOTE_WARNING, _ ("The same as an earlier question: %s."), copies);
  note_names (notes, TAILOR_NOTE_WARNING,
              _ ("A spreadsheet may have turned a choice such as 1/2 into a date: %s. Format the "
                 "cells as text, and type it again."),
              dated);
}

TailorQuestions *
tailor_question_list_finish (TailorQuestionList *self, GPtrArray *notes, GError **error)
{
  TailorQuestions *questions = self->questions;
  const guint n_before = notes->len;

  for (TailorOmission omission = TAILOR_KEPT + 1; omission < TAILOR_N_OMISSIONS; omission++)
    note_names (notes, TAILOR_NOTE_WARNING, _ (omission_notes[omission]), self->omitted[omission]);
  note_names (notes, TAILOR_NOTE_WARNING,
              _ ("An image must be PNG, JPEG, GIF, WebP or SVG, of at most 5 MB, and lie in the "
                 "folder of the questions or below it. "
                 "Not found or not usable: %s."),
              tailor_question_images_get_lacking (self->images));

  if (questions->n_questions == 0)
    {
      g_autoptr (GString) message = g_string_new (_ ("It holds no question that can be asked."));

      for (guint i = n_before; i < notes->len; i++)
        g_string_append_printf (message, " %s", ((const TailorNote *) notes->pdata[i])->text);
      tailor_input_error (error, "%s", message->str);
      return NULL;
    }

  note_faults (questions, notes);
  note_names (notes, TAILOR_NOTE_WARNING,
              _ ("Only the key counts, though other choices had partial credit: %s."),
              self->with_partial_credit);
  note_names (notes, TAILOR_NOTE_INFO, _ ("A name that was taken got a number: %s."),
              self->renamed);

  standardise_difficulties (questions);
  if (self->attribute_names->len > 0)
    questions->attributes = tailor_attributes_new (questions->n_questions);
  for (guint c = 0; c < self->attribute_names->len; c++)
    {
      pad_values (self->attribute_values->pdata[c], questions->n_questions);
      tailor_attributes_add (questions->attributes, self->attribute_names->pdata[c],
                             self->attribute_values->pdata[c]);
    }

  return tailor_questions_ref (questions);
}
