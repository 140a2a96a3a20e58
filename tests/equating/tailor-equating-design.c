#include "equating/tailor-equating-design.h"

#include "forms/equating/tailor-equipercentile.h"
#include "tailor-testing.h"

#define PASSAGE_LENGTH 5
#define MAX_ITEMS 200
/* Both forms are judged on the same persons, so their sampling error cancels from the truth. */
#define N_TRUTH_PERSONS 4000

static gsize
or_else (gsize value, gsize fallback)
{
  return value > 0 ? value : fallback;
}

static TailorBank *
draw_bank (const TailorEquatingDesign *design,
           TailorTestSide side,
           const TailorBank *y,
           TailorRandom *random)
{
  TailorBank *bank = tailor_bank_new (or_else (side == TAILOR_X ? design->n_x : design->n_y, 40));

  bank->labels = tailor_labels_new ();
  for (gsize j = 0; j < bank->n_items; j++)
    {
      const gboolean common = j < design->n_common;
      g_autofree char *label =
          g_strdup_printf ("%s%zu", common ? "C" : tailor_side_get_name (side), j + 1);
      TailorItem *item = &bank->items[j];

      tailor_labels_append (bank->labels, label, -1);
      if (common && side == TAILOR_X)
        {
          *item = y->items[j];
          item->b += design->scatter * tailor_random_normal (random);
          item->b -= j < design->n_drifting ? design->drift : 0;
          continue;
        }
      item->a = 1.3 * exp (0.3 * tailor_random_normal (random));
      item->b = tailor_random_normal (random) + (side == TAILOR_X ? design->harder : 0);
      item->c = design->guessing * (0.6 + 0.8 * tailor_random_uniform (random));
      item->d = 1 - design->slips;
    }

  return bank;
}

/* Fills @chances with those of a person at @theta. */
static void
draw_chances (const TailorEquatingDesign *design,
              const TailorEquatingSample *sample,
              TailorTestSide side,
              double theta,
              TailorRandom *random,
              double *chances)
{
  const TailorBank *bank = sample->banks[side];
  const double passages = side == TAILOR_Y && design->plain_y ? 0 : design->passages;
  double in_passage = theta;

  for (gsize j = 0; j < bank->n_items; j++)
    {
      if (passages > 0 && j >= design->n_common && (j - design->n_common) % PASSAGE_LENGTH == 0)
        in_passage = theta + passages * tailor_random_normal (random);
      chances[j] = tailor_item_probability (&bank->items[j], in_passage, NULL);
    }
}

static TailorAnswers *
draw_answers (const TailorEquatingDesign *design,
              const TailorEquatingSample *sample,
              TailorTestSide side,
              const double *abilities,
              gsize n_persons,
              TailorRandom *random)
{
  const TailorBank *bank = sample->banks[side];
  TailorAnswers *answers = tailor_answers_new (n_persons, bank->n_items);
  double chances[MAX_ITEMS];

  answers->item_labels = tailor_labels_ref (bank->labels);
  tailor_answers_ensure_labels (answers);
  for (gsize i = 0; i < n_persons; i++)
    {
      draw_chances (design, sample, side, abilities[i], random, chances);
      for (gsize j = 0; j < bank->n_items; j++)
        if (tailor_random_uniform (random) >= design->missing)
          tailor_answers_set (answers, i, j,
                              tailor_random_uniform (random) < chances[j] ? TAILOR_RIGHT
                                                                          : TAILOR_WRONG);
    }

  return answers;
}

/* Adds one person's chance of each score to @scores. */
static void
add_person (TailorScores *scores, const double *chances)
{
  double own[MAX_ITEMS + 1] = { 1.0 / N_TRUTH_PERSONS };

  for (gsize j = 0; j < scores->n_items; j++)
    for (gsize x = j + 1; x-- > 0;)
      {
        own[x + 1] += own[x] * chances[j];
        own[x] *= 1 - chances[j];
      }
  for (gsize x = 0; x <= scores->n_items; x++)
    scores->counts[x] += own[x];
}

static void
find_truth (TailorEquatingSample *self, const TailorEquatingDesign *design, TailorRandom *random)
{
  const gsize n_x = self->banks[TAILOR_X]->n_items;
  g_autoptr (TailorScores) on_y = tailor_scores_new (self->banks[TAILOR_Y]->n_items);

  self->expected = tailor_scores_new (n_x);
  for (gsize i = 0; i < N_TRUTH_PERSONS; i++)
    {
      const double theta =
          tailor_distribution_draw (&(TailorDistribution){ design->shape, 0, 1 }, random);
      TailorRandom for_y = *random;
      double chances[MAX_ITEMS];

      draw_chances (design, self, TAILOR_X, theta, random, chances);
      add_person (self->expected, chances);
      draw_chances (design, self, TAILOR_Y, theta, &for_y, chances);
      add_person (on_y, chances);
    }

  self->truth = g_new (double, n_x + 1);
  for (gsize x = 0; x <= n_x; x++)
    self->truth[x] = x;
  tailor_equipercentile_convert (self->expected, on_y, self->truth, n_x + 1);
}

TailorEquatingSample *
tailor_equating_sample_new (const TailorEquatingDesign *design, guint64 seed)
{
  const gsize n_persons = or_else (design->n_persons, 2000);
  const TailorDistribution populations[] = {
    [TAILOR_Y] = { design->shape, design->gap, 1 + design->widening },
    [TAILOR_X] = { design->shape, 0, 1 },
  };
  TailorEquatingSample *self = g_new0 (TailorEquatingSample, 1);
  g_autofree double *abilities = g_new0 (double, n_persons);
  TailorRandom random;

  tailor_random_init (&random, &(TailorSeed){ seed }, TAILOR_PURPOSE_TEST, 0);
  self->groups = design->groups;
  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    {
      self->banks[side] = draw_bank (design, side, self->banks[TAILOR_Y], &random);
      if (side == TAILOR_Y || design->groups != TAILOR_GROUPS_SAME)
        for (gsize i = 0; i < n_persons; i++)
          abilities[i] = tailor_distribution_draw (&populations[side], &random);
      self->answers[side] = draw_answers (design, self, side, abilities, n_persons, &random);
    }
  find_truth (self, design, &random);

  return self;
}

void
tailor_equating_sample_free (TailorEquatingSample *self)
{
  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    {
      tailor_bank_unref (self->banks[side]);
      tailor_answers_unref (self->answers[side]);
    }
  tailor_scores_free (self->expected);
  g_free (self->truth);

  g_free (self);
}

TailorRequest *
tailor_equating_sample_request (const TailorEquatingSample *self, const char *assignments)
{
  static const char *const groups[] = { [TAILOR_GROUPS_SAME] = "same",
                                        [TAILOR_GROUPS_EQUIVALENT] = "equivalent",
                                        [TAILOR_GROUPS_DIFFERENT] = "different" };
  TailorRequest *request = tailor_request_new (tailor_job_find ("equate"));

  for (TailorTestSide side = TAILOR_SIDES; side-- > 0;)
    {
      g_autoptr (TailorDataset) dataset =
          tailor_dataset_new (TAILOR_DATASET_RESPONSES, tailor_side_get_name (side));

      dataset->answers = tailor_answers_ref (self->answers[side]);
      tailor_request_add_input (request, dataset);
    }
  tailor_settings_put (request->settings, "groups", groups[self->groups]);
  tailor_settings_put (request->settings, "common-items", "true");
  tailor_test_set (request->settings, assignments);

  return request;
}

double
tailor_equating_sample_judge (const TailorEquatingSample *self, const double *equivalents)
{
  double squares = 0;

  for (gsize x = 0; x <= self->expected->n_items; x++)
    squares += self->expected->counts[x] * pow (equivalents[x] - self->truth[x], 2);

  return squares;
}
