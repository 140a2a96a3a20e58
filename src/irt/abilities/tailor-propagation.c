#include "irt/abilities/tailor-propagation.h"

#include "irt/abilities/tailor-propagation-kernel.h"
#include "irt/tailor-posterior.h"

/* The squads are summed in at most this many parts, whatever the number of threads. */
#define MAX_PARTS 16
#define LEAST_SQUADS_IN_PART 32

static guint64
get_answered (const TailorAnswers *answers, gsize person, gsize word)
{
  return tailor_answers_right_row (answers, person)[word]
         | tailor_answers_wrong_row (answers, person)[word];
}

/* Brings together the persons who answered the same items, so that few lanes are empty. */
static int
compare_patterns (gconstpointer a, gconstpointer b, gpointer user_data)
{
  const TailorAnswers *answers = user_data;

  for (gsize w = 0; w < answers->stride; w++)
    {
      const guint64 x = get_answered (answers, *(const guint32 *) a, w);
      const guint64 y = get_answered (answers, *(const guint32 *) b, w);

      if (x != y)
        return x < y ? -1 : 1;
    }

  return 0;
}

static gsize
count_persons (const TailorPropagation *self, gsize squad)
{
  return MIN (TAILOR_SQUAD, self->n_persons - squad * TAILOR_SQUAD);
}

static void
list_entries (TailorPropagation *self, const TailorAnswers *answers, const TailorBank *bank)
{
  GArray *items = g_array_new (FALSE, FALSE, sizeof (guint16));

  for (gsize p = 0; p < self->n_squads; p++)
    {
      TailorSquad *squad = &self->squads[p];

      squad->first_entry = items->len;
      for (gsize w = 0; w < answers->stride; w++)
        {
          guint64 word = 0;

          for (gsize lane = 0; lane < count_persons (self, p); lane++)
            word |= get_answered (answers, squad->persons[lane], w);
          while (word != 0)
            {
              const guint16 j = 64 * w + tailor_bits_pop (&word);

              if (tailor_item_is_usable (&bank->items[j]))
                g_array_append_val (items, j);
            }
        }
      squad->end_entry = items->len;
    }
  self->n_entries = items->len;
  self->items = (guint16 *) g_array_free (items, FALSE);
}

/* Each word of a person's answers is read a byte at a time, so that the loop over lanes vectorises.
 */
static void
read_codes (TailorPropagation *self, gsize p, const TailorAnswers *answers, const TailorBank *bank)
{
  const TailorSquad *squad = &self->squads[p];
  guint8 given[TAILOR_SQUAD] = { 0 }, right[TAILOR_SQUAD] = { 0 };
  gsize byte = G_MAXSIZE;

  for (gsize e = squad->first_entry; e < squad->end_entry; e++)
    {
      const gsize j = self->items[e];
      const guint8 bit = 1 << j % 8;
      guint8 *codes = self->codes[e];

      for (gsize lane = 0; j / 8 != byte && lane < count_persons (self, p); lane++)
        {
          given[lane] = get_answered (answers, squad->persons[lane], j / 64) >> (j & 56);
          right[lane] =
              tailor_answers_right_row (answers, squad->persons[lane])[j / 64] >> (j & 56);
        }
      byte = j / 8;
#pragma omp simd
      for (gsize lane = 0; lane < TAILOR_SQUAD; lane++)
        codes[lane] = ((given[lane] & bit) != 0) + ((right[lane] & bit) != 0);
      for (gsize lane = 0; bank->items[j].n_thresholds > 0 && lane < TAILOR_SQUAD; lane++)
        if (codes[lane] != 0)
          codes[lane] =
              1 + tailor_item_read_answer (&bank->items[j], answers, squad->persons[lane], j);
    }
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
  self->codes = g_malloc_n (self->n_entries, sizeof *self->codes);
  for (gsize p = 0; p < self->n_squads; p++)
    read_codes (self, p, answers, bank);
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
