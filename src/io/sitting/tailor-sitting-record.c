#include "io/sitting/tailor-sitting-record.h"

static void
clear_person (gpointer data)
{
  TailorSittingPerson *person = data;

  g_free (person->name);
  g_free (person->token_digest);
  g_free (person->nonce_digest);
  g_free (person->personal_code);
}

TailorSittingRecord *
tailor_sitting_record_new (const TailorQuestions *questions)
{
  TailorSittingRecord *self = g_new0 (TailorSittingRecord, 1);

  self->questions = tailor_questions_ref (questions);
  self->roster = g_ptr_array_new_with_free_func (g_free);
  self->items = g_new0 (TailorSittingItem, questions->n_questions);
  for (gsize j = 0; j < questions->n_questions; j++)
    self->items[j].key = questions->questions[j].key;
  self->persons = g_array_new (FALSE, FALSE, sizeof (TailorSittingPerson));
  g_array_set_clear_func (self->persons, clear_person);
  self->answers = g_array_new (FALSE, FALSE, sizeof (TailorSittingAnswer));

  return self;
}

void
tailor_sitting_record_free (TailorSittingRecord *self)
{
  tailor_questions_unref (self->questions);
  g_clear_pointer (&self->options, g_variant_unref);
  g_clear_pointer (&self->settings, g_variant_unref);
  g_clear_pointer (&self->bank, tailor_bank_unref);
  g_clear_pointer (&self->prior_bank, tailor_bank_unref);
  g_free (self->code);
  g_ptr_array_unref (self->roster);
  g_free (self->items);
  g_array_unref (self->persons);
  g_array_unref (self->answers);
  g_free (self);
}

gsize
tailor_sitting_record_list_items (const TailorSittingRecord *self, guint32 *items)
{
  gsize n = 0;

  for (gsize j = 0; j < self->questions->n_questions; j++)
    if (!self->items[j].is_withdrawn)
      items[n++] = j;

  return n;
}

/* The choices go by their letters. Slot 0 is no answer, and slot k + 1 is choice k. A question with
 * more choices than there are slots has none kept. */
static TailorRawChoices *
list_choices (const TailorSittingRecord *self)
{
  const TailorQuestions *questions = self->questions;
  TailorRawChoices *choices = tailor_raw_choices_new (self->persons->len, questions->n_questions);

  for (gsize j = 0; j < questions->n_questions; j++)
    {
      const guint n = questions->questions[j].n_choices;
      gint8 of_slot[TAILOR_N_SLOTS];
      TailorLabels *letters;

      if (n > TAILOR_MAX_OPTIONS)
        continue;

      letters = tailor_labels_new ();
      memset (of_slot, TAILOR_NO_OPTION, sizeof of_slot);
      for (guint k = 0; k < n; k++)
        {
          tailor_labels_append (letters, &(const char){ (char) ('A' + k) }, 1);
          of_slot[k + 1] = (gint8) k;
        }
      tailor_raw_choices_set_options (choices, j, letters, 1U << self->items[j].key, of_slot);
    }

  return choices;
}

TailorAnswers *
tailor_sitting_record_score (const TailorSittingRecord *self)
{
  const TailorQuestions *questions = self->questions;
  g_autoptr (TailorAnswers) all = tailor_answers_new (self->persons->len, questions->n_questions);
  g_autofree guint32 *items = g_new (guint32, questions->n_questions);
  const gsize n_items = tailor_sitting_record_list_items (self, items);

  all->item_labels = tailor_questions_dup_names (questions);
  all->item_attributes =
      tailor_attributes_select (questions->attributes, NULL, questions->n_questions);
  all->choices = list_choices (self);
  all->person_labels = tailor_labels_new ();
  for (guint i = 0; i < self->persons->len; i++)
    tailor_labels_append (all->person_labels, tailor_sitting_record_get_person (self, i)->name, -1);

  for (guint k = 0; k < self->answers->len; k++)
    {
      const TailorSittingAnswer *answer = tailor_sitting_record_get_answer (self, k);

      tailor_answers_set (all, answer->person, answer->item,
                          tailor_sitting_record_judge (self, answer));
      if (all->choices->items[answer->item].labels != NULL)
        tailor_raw_choices_set_slot (all->choices, answer->person, answer->item,
                                     answer->choice + 1);
    }

  return tailor_answers_select (all, NULL, 0, items, n_items);
}
