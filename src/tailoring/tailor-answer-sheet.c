#include "tailoring/tailor-answer-sheet.h"

void
tailor_answer_sheet_init (TailorAnswerSheet *self,
                          gsize max_persons,
                          gsize n_items,
                          const TailorCompactShape *shape)
{
  self->seen = tailor_answers_new_shaped (max_persons, n_items, shape);
  self->n_asked = g_new0 (guint32, max_persons);
  self->unasked = g_new0 (guint64, self->seen->n_words);
}

void
tailor_answer_sheet_clear (TailorAnswerSheet *self)
{
  g_clear_pointer (&self->seen, tailor_answers_unref);
  g_clear_pointer (&self->n_asked, g_free);
  g_clear_pointer (&self->unasked, g_free);
}

void
tailor_answer_sheet_set_full_points (TailorAnswerSheet *self, const guint8 *full_points)
{
  g_clear_pointer (&self->seen->full_points, g_free);
  g_clear_pointer (&self->seen->points, g_free);
  if (full_points != NULL)
    tailor_answers_set_full_points (self->seen, full_points);
}

void
tailor_answer_sheet_reset (TailorAnswerSheet *self)
{
  tailor_answers_reset (self->seen);
  memset (self->n_asked, 0, self->seen->n_persons * sizeof (guint32));
}

static void
offer_every_item (TailorAnswerSheet *self, gsize person)
{
  const gsize n_items = self->seen->n_items, stride = self->seen->stride;

  for (gsize w = 0; w < stride; w++)
    self->unasked[person * stride + w] = G_MAXUINT64 >> (64 - MIN (64, n_items - 64 * w));
}

static void
offer_answered_items (TailorAnswerSheet *self, gsize person, const TailorAnswers *offered)
{
  const TailorAnswerRow own = tailor_answers_get_row (self->seen, person);
  const TailorAnswerRow row = tailor_answers_get_row (offered, person);
  const gboolean spreads = own.places == NULL && row.places != NULL;
  guint64 *unasked = self->unasked + own.first;

  if (spreads)
    memset (unasked, 0, own.n_words * sizeof (guint64));
  for (gsize w = 0; w < row.n_words; w++)
    unasked[spreads ? row.places[w] : w] = row.right[w] | row.wrong[w];
}

void
tailor_answer_sheet_offer (TailorAnswerSheet *self,
                           gsize first,
                           gsize end,
                           const TailorAnswers *offered)
{
  const TailorAnswers *seen = self->seen;

  g_assert (end <= seen->n_persons);
  g_assert (offered == NULL || (end <= offered->n_persons && offered->n_items == seen->n_items));
  g_assert (seen->shape == NULL || (offered != NULL && offered->shape == seen->shape));

  for (gsize i = first; i < end; i++)
    if (offered != NULL)
      offer_answered_items (self, i, offered);
    else
      offer_every_item (self, i);
}

static void
enter_points (TailorAnswers *seen, const TailorResponse *response)
{
  const guint full = seen->full_points[response->item];

  seen->points[tailor_answers_find_cell (seen, response->person, response->item)] =
      response->answer == TAILOR_RIGHT ? full : MIN (response->points, full - 1);
}

void
tailor_answer_sheet_enter (TailorAnswerSheet *self,
                           const TailorResponse *responses,
                           gsize n,
                           gsize max_length)
{
  /* A local copy, which the compiler knows that the stores below leave alone. */
  const TailorAnswers seen = *self->seen;
  guint64 *restrict unasked = self->unasked;
  guint32 *restrict n_asked = self->n_asked;

  for (gsize k = 0; k < n; k++)
    {
      const TailorResponse response = responses[k];
      const gsize word = tailor_answers_find_word (&seen, response.person, response.item);
      const guint64 bit = G_GUINT64_CONSTANT (1) << (response.item % 64);
      /* No branch depends on the answer, which a good test makes unpredictable. */
      const guint64 passed = (guint64) (response.answer == TAILOR_RIGHT) << (response.item % 64);

      g_assert (word < seen.n_words && !((seen.right_words[word] | seen.wrong_words[word]) & bit));
      seen.right_words[word] |= passed;
      seen.wrong_words[word] |= passed ^ bit;
      unasked[word] &= ~bit;
      if (++n_asked[response.person] == max_length)
        {
          const TailorAnswerRow row = tailor_answers_get_row (&seen, response.person);

          memset (unasked + row.first, 0, row.n_words * sizeof (guint64));
        }
    }
  for (gsize k = 0; seen.points != NULL && k < n; k++)
    enter_points (self->seen, &responses[k]);
}

void
tailor_answer_sheet_copy_unasked (const TailorAnswerSheet *self, gsize person, guint64 *words)
{
  const TailorAnswerRow row = tailor_answers_get_row (self->seen, person);

  memcpy (words + row.first, self->unasked + row.first, row.n_words * sizeof (guint64));
}
