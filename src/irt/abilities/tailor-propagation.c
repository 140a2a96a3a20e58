#include "irt/abilities/tailor-propagation.h"

#include "irt/abilities/tailor-propagation-kernel.h"
#include "irt/tailor-posterior.h"

/* The squads are summed in at most this many parts, whatever the number of threads. */
#define MAX_PARTS 16
#define LEAST_SQUADS_IN_PART 32

/* Brings together the persons who answered the same items, so that few lanes are empty. Words
 * without an answer are passed over, so both kinds of storage give one order. */
static int
compare_patterns (gconstpointer a, gconstpointer b, gpointer user_data)
{
  const TailorAnswerRow x = tailor_answers_get_row (user_data, *(const guint32 *) a);
  const TailorAnswerRow y = tailor_answers_get_row (user_data, *(const guint32 *) b);

  for (gsize v = 0, w = 0; v < x.n_words || w < y.n_words;)
    {
      const gsize x_place = v < x.n_words ? tailor_answer_row_get_place (&x, v) : G_MAXSIZE;
      const gsize y_place = w < y.n_words ? tailor_answer_row_get_place (&y, w) : G_MAXSIZE;
      const guint64 x_word = x_place <= y_place ? x.right[v] | x.wrong[v] : 0;
      const guint64 y_word = y_place <= x_place ? y.right[w] | y.wrong[w] : 0;

      if (x_word != y_word)
        return x_word < y_word ? -1 : 1;
      v += x_place <= y_place;
      w += y_place <= x_place;
    }

  return 0;
}

static gsize
count_persons (const TailorPropagation *self, gsize squad)
{
  return MIN (TAILOR_SQUAD, self->n_persons - squad * TAILOR_SQUAD);
}

/* A squad's answers to 64 items. */
typedef struct
{
  gsize place; /* Of that word in a full row. */
  guint64 given[TAILOR_SQUAD];
  guint64 right[TAILOR_SQUAD];
  guint64 any;

  TailorAnswerRow rows[TAILOR_SQUAD];
  gsize next_words[TAILOR_SQUAD];
} SquadWord;

static void
squad_word_init (SquadWord *self,
                 const TailorPropagation *propagation,
                 gsize squad,
                 const TailorAnswers *answers)
{
  *self = (SquadWord){ 0 };
  for (gsize lane = 0; lane < count_persons (propagation, squad); lane++)
    self->rows[lane] = tailor_answers_get_row (answers, propagation->squads[squad].persons[lane]);
}

static gsize
get_next_place (const SquadWord *self, gsize lane)
{
  return self->next_words[lane] < self->rows[lane].n_words
             ? tailor_answer_row_get_place (&self->rows[lane], self->next_words[lane])
             : G_MAXSIZE;
}

/* Goes to the next word that any of the persons has. Returns FALSE if there is none. */
static gboolean
squad_word_next (SquadWord *self)
{
  self->place = G_MAXSIZE;
  self->any = 0;
  for (gsize lane = 0; lane < TAILOR_SQUAD; lane++)
    self->place = MIN (self->place, get_next_place (self, lane));

  for (gsize lane = 0; self->place != G_MAXSIZE && lane < TAILOR_SQUAD; lane++)
    {
      self->given[lane] = self->right[lane] = 0;
      if (get_next_place (self, lane) != self->place)
        continue;
      self->right[lane] = self->rows[lane].right[self->next_words[lane]];
      self->given[lane] = self->right[lane] | self->rows[lane].wrong[self->next_words[lane]++];
      self->any |= self->given[lane];
    }

  return self->place != G_MAXSIZE;
}

/* Fills the @codes of the @items of @word, in rising order. The answers are taken a byte at a time,
 * so that the loop over lanes vectorises. */
static void
read_codes (const SquadWord *word, guint64 items, guint8 (*codes)[TAILOR_SQUAD])
{
  for (guint first = 0; first < 64; first += 8)
    {
      guint64 left = items >> first & 0xff;
      guint8 given[TAILOR_SQUAD], right[TAILOR_SQUAD];

      for (gsize lane = 0; left != 0 && lane < TAILOR_SQUAD; lane++)
        {
          given[lane] = word->given[lane] >> first;
          right[lane] = word->right[lane] >> first;
        }
      for (; left != 0; codes++)
        {
          const guint8 bit = 1 << tailor_bits_pop (&left);

#pragma omp simd
          for (gsize lane = 0; lane < TAILOR_SQUAD; lane++)
            (*codes)[lane] = ((given[lane] & bit) != 0) + ((right[lane] & bit) != 0);
        }
    }
}

/* Gives the codes of items with thresholds their categories. */
static void
read_points (TailorPropagation *self, const TailorAnswers *answers, const TailorBank *bank)
{
  for (const TailorSquad *squad = self->squads; squad < self->squads + self->n_squads; squad++)
    for (gsize e = squad->first_entry; e < squad->end_entry; e++)
      {
        const TailorItem *item = &bank->items[self->items[e]];

        for (gsize lane = 0; item->n_thresholds > 0 && lane < TAILOR_SQUAD; lane++)
          if (self->codes[e][lane] != 0)
            self->codes[e][lane] =
                1 + tailor_item_read_answer (item, answers, squad->persons[lane], self->items[e]);
      }
}

static void
list_entries (TailorPropagation *self, const TailorAnswers *answers, const TailorBank *bank)
{
  GArray *items = g_array_new (FALSE, FALSE, sizeof *self->items);
  GArray *codes = g_array_new (FALSE, FALSE, sizeof *self->codes);
  g_autofree guint64 *usable = g_new0 (guint64, answers->stride);
  SquadWord word;

  for (gsize j = 0; j < bank->n_items; j++)
    if (tailor_item_is_usable (&bank->items[j]))
      tailor_bits_set (usable, j);

  for (gsize p = 0; p < self->n_squads; p++)
    {
      self->squads[p].first_entry = items->len;
      for (squad_word_init (&word, self, p, answers); squad_word_next (&word);)
        {
          guint64 left = word.any & usable[word.place];
          gsize e = items->len;

          if (left == 0)
            continue;
          g_array_set_size (items, e + tailor_bits_count_word (left));
          g_array_set_size (codes, items->len);
          read_codes (&word, left, (guint8 (*)[TAILOR_SQUAD]) codes->data + e);
          while (left != 0)
            g_array_index (items, guint16, e++) = 64 * word.place + tailor_bits_pop (&left);
        }
      self->squads[p].end_entry = items->len;
    }
  self->n_entries = items->len;
  self->items = (guint16 *) g_array_free (items, FALSE);
  self->codes = (gpointer) g_array_free (codes, FALSE);
  read_points (self, answers, bank);
}

TailorPropagation *
tailor_propagation_new (const TailorAnswers *answers,
                        const TailorBank *bank,
                        const guint32 *persons,
                        gsize n_persons,
                        const double *weights,
                        const TailorCalibration *origin)
{
  TailorPropagation *self = g_new0 (TailorPropagation, 1);
  g_autofree guint32 *sorted = g_memdup2 (persons, n_persons * sizeof *persons);

  g_qsort_with_data (sorted, n_persons, sizeof *sorted, compare_patterns, (gpointer) answers);
  self->n_persons = n_persons;
  self->n_squads = (n_persons + TAILOR_SQUAD - 1) / TAILOR_SQUAD;
  self->squads = tailor_vector_new0 (TailorSquad, self->n_squads);
  for (gsize k = 0; k < self->n_squads * TAILOR_SQUAD; k++)
    {
      TailorSquad *squad = &self->squads[k / TAILOR_SQUAD];
      const gsize lane = k % TAILOR_SQUAD;

      squad->prior_precisions[lane] = 1;
      if (k >= n_persons)
        continue;

      squad->persons[lane] = sorted[k];
      squad->weights[lane] = weights != NULL ? weights[sorted[k]] : 1;
      if (origin != NULL)
        {
          const TailorPopulation *prior = tailor_calibration_get_prior (origin, sorted[k]);

          squad->means[0][lane] = squad->prior_means[lane] = prior->mean;
          squad->prior_precisions[lane] = 1 / (prior->sd * prior->sd);
        }
    }

  list_entries (self, answers, bank);
  self->sites = tailor_vector_new0 (TailorSites, self->n_entries);

  return self;
}

void
tailor_propagation_free (TailorPropagation *self)
{
  g_aligned_free (self->squads);
  g_free (self->items);
  g_free (self->codes);
  g_aligned_free (self->sites);
  g_free (self);
}

gsize
tailor_factor_sums_count (const TailorFactorModel *model)
{
  gsize n = 0;

  for (gsize j = 0; j < model->n_items; j++)
    n += tailor_factor_item_count_sums (&model->items[j]);

  return n;
}

typedef struct
{
  TailorPass pass;
  gsize part_size;
  gsize n_totals;
  double *totals; /* A row for each part. */
} Work;

static void
run_part (gsize first, gsize end, guint worker, gpointer user_data)
{
  const Work *work = user_data;

  TAILOR_KERNEL_SELECT (tailor_propagate, tailor_isa_get ())
  (&work->pass, first, end, work->totals + first / work->part_size * work->n_totals);
}

static void
read_sums (const double *totals, const TailorPass *pass, TailorFactorSums *sums)
{
  const int n = pass->model->n_abilities;

  sums->n_persons = totals[TAILOR_TOTAL_PERSONS];
  for (int k = 0; k < n; k++)
    {
      sums->means[k] = totals[TAILOR_TOTAL_MOMENTS + k] / sums->n_persons;
      for (int l = 0; l <= k; l++)
        sums->products[k][l] = sums->products[l][k] =
            totals[TAILOR_TOTAL_MOMENTS + n + k * n + l] / sums->n_persons;
    }
  memcpy (sums->items, totals + pass->places[0],
          (pass->places[pass->model->n_items] - pass->places[0]) * sizeof (double));
}

void
tailor_propagation_pass (TailorPropagation *self,
                         const TailorFactorModel *model,
                         const TailorPassOutputs *outputs,
                         TailorContext *context)
{
  const gsize part_size = MAX ((self->n_squads + MAX_PARTS - 1) / MAX_PARTS, LEAST_SQUADS_IN_PART);
  const gsize n_parts = self->n_squads / part_size + 1;
  g_autofree gsize *places = g_new (gsize, model->n_items + 1);
  g_autofree double *totals = NULL;
  gsize n_totals;

  places[0] = TAILOR_TOTAL_MOMENTS + model->n_abilities * (model->n_abilities + 1);
  for (gsize j = 0; j < model->n_items; j++)
    places[j + 1] =
        places[j] + (outputs->sums != NULL ? tailor_factor_item_count_sums (&model->items[j]) : 0);
  n_totals = places[model->n_items];
  totals = g_new0 (double, n_parts *n_totals);

  {
    Work work = { { self, model, *outputs, places }, part_size, n_totals, totals };

    tailor_parallel_for (context, self->n_squads, part_size, run_part, &work);
    for (gsize part = 1; part < n_parts; part++)
      for (gsize k = 0; k < n_totals; k++)
        totals[k] += totals[part * n_totals + k];
    if (outputs->sums != NULL)
      read_sums (totals, &work.pass, outputs->sums);
  }
  if (outputs->log_likelihood != NULL)
    *outputs->log_likelihood = totals[TAILOR_TOTAL_LOG_LIKELIHOOD];
}

void
tailor_propagation_settle (TailorPropagation *self,
                           const TailorFactorModel *model,
                           int n_passes,
                           TailorContext *context)
{
  for (int pass = 0; pass < n_passes; pass++)
    tailor_propagation_pass (self, model, &(TailorPassOutputs){ 0 }, context);
}
