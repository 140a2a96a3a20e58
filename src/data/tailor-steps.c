#include "data/tailor-steps.h"

#include <glib/gi18n.h>

#include "core/tailor-error.h"
#include "core/tailor-note.h"
#include "data/tailor-answers-builder.h"

guint32 *
tailor_steps_list_first (const TailorAnswers *answers)
{
  guint32 *first = g_new0 (guint32, answers->n_items + 1);

  for (gsize j = 0; j < answers->n_items; j++)
    first[j + 1] = first[j] + tailor_answers_get_full_points (answers, j);

  return first;
}

TailorSteps *
tailor_steps_new (const TailorAnswers *answers)
{
  TailorSteps *self;

  if (answers->full_points == NULL)
    return NULL;

  self = g_new (TailorSteps, 1);
  self->n_items = answers->n_items;
  self->first = tailor_steps_list_first (answers);
  self->n_steps = self->first[self->n_items];
  self->item_of_step = g_new (guint32, self->n_steps);
  for (gsize j = 0; j < self->n_items; j++)
    for (gsize step = self->first[j]; step < self->first[j + 1]; step++)
      self->item_of_step[step] = j;

  return self;
}

void
tailor_steps_free (TailorSteps *self)
{
  g_free (self->first);
  g_free (self->item_of_step);
  g_free (self);
}

TailorAnswers *
tailor_steps_new_answers (const TailorSteps *self, const TailorAnswers *by_item)
{
  TailorAnswersBuilder *builder;
  TailorAnswers *by_step;

  if (by_item->shape == NULL)
    return tailor_answers_new (by_item->n_persons, self->n_steps);

  builder =
      tailor_answers_builder_new (by_item->n_persons, self->n_steps, NULL, by_item->shape->n_cells);
  for (gsize i = 0; i < by_item->n_persons; i++)
    for (TailorWalk at = tailor_answers_walk_bits (by_item, i, by_item->shape->room);
         tailor_walk_next (&at);)
      for (gsize step = self->first[at.item]; step < self->first[at.item + 1]; step++)
        tailor_answers_builder_add (builder, i, step, 0);
  by_step = tailor_answers_builder_end (builder, TAILOR_STORAGE_COMPACT);
  tailor_answers_reset (by_step);

  return by_step;
}

/* A word with its lowest @n bits set, which may be all 64. */
static inline guint64
get_low_bits (gsize n)
{
  return ((guint64) (n < 64) << (n % 64)) - 1;
}

void
tailor_steps_set_points (const TailorSteps *self,
                         TailorAnswers *by_step,
                         gsize person,
                         gsize item,
                         guint points)
{
  const gsize first_failed = self->first[item] + points, end = self->first[item + 1];

  /* The steps lie side by side, and are set a word at a time. */
  for (gsize step = self->first[item], n; step < end; step += n)
    {
      const gsize word = tailor_answers_find_word (by_step, person, step);
      guint64 all, passed;

      g_assert (word != TAILOR_NOT_KEPT);
      n = MIN (end - step, 64 - step % 64);
      all = get_low_bits (n) << (step % 64);
      passed = get_low_bits (MIN (MAX (first_failed, step) - step, n)) << (step % 64);
      by_step->right_words[word] = (by_step->right_words[word] & ~all) | passed;
      by_step->wrong_words[word] = (by_step->wrong_words[word] & ~all) | (all & ~passed);
    }
}

static TailorLabels *
label_steps (const TailorSteps *self, const TailorLabels *items)
{
  TailorLabels *labels = tailor_labels_new ();
  g_autoptr (GString) label = g_string_new (NULL);

  for (gsize step = 0; step < self->n_steps; step++)
    {
      const gsize item = self->item_of_step[step];

      g_string_assign (label, tailor_labels_get (items, item));
      if (self->first[item + 1] - self->first[item] > 1)
        g_string_append_printf (label, " ≥ %zu", step - self->first[item] + 1);
      tailor_labels_append (labels, label->str, -1);
    }

  return labels;
}

TailorAnswers *
tailor_answers_split_steps (const TailorAnswers *answers)
{
  g_autoptr (TailorSteps) steps = tailor_steps_new (answers);
  TailorAnswers *by_step;

  if (steps == NULL)
    return tailor_answers_ref (answers);

  by_step = tailor_steps_new_answers (steps, answers);
  for (gsize i = 0; i < answers->n_persons; i++)
    for (TailorWalk at = tailor_answers_walk (answers, i); tailor_walk_next (&at);)
      tailor_steps_set_points (steps, by_step, i, at.item, tailor_walk_get_points (&at));
  if (answers->item_labels != NULL)
    by_step->item_labels = label_steps (steps, answers->item_labels);
  if (answers->person_labels != NULL)
    by_step->person_labels = tailor_labels_ref (answers->person_labels);

  return by_step;
}

void
tailor_steps_join (const TailorSteps *self, const TailorAnswers *by_step, TailorAnswers *by_item)
{
  for (gsize i = 0; i < by_step->n_persons; i++)
    {
      gsize n_known = 0, n_passed = 0, last_item = 0;

      tailor_answers_reset_person (by_item, i);
      for (TailorWalk at = tailor_answers_walk (by_step, i); tailor_walk_next (&at);)
        {
          const gsize item = self->item_of_step[at.item];

          if (item != last_item)
            n_known = n_passed = 0;
          last_item = item;
          n_passed += tailor_walk_is_right (&at);
          if (++n_known == self->first[item + 1] - self->first[item])
            tailor_answers_set (by_item, i, item,
                                n_passed == n_known ? TAILOR_RIGHT : TAILOR_WRONG);
        }
    }
}

void
tailor_steps_add_note (const TailorAnswers *answers, GPtrArray *notes)
{
  g_autoptr (TailorSteps) steps = tailor_steps_new (answers);

  if (steps != NULL)
    tailor_notes_add (
        notes, TAILOR_NOTE_INFO,
        _ ("TAILOR knows only right and wrong, so it takes each step of an item, such "
           "as “2 points or more”, as one item: %zu steps in all."),
        steps->n_steps);
}
