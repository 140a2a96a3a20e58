#include "stats/tailor-guttman-errors.h"

#include "core/tailor-statistics.h"
#include "data/tailor-steps.h"

#define WORDS_IN_BLOCK (1 << 13)
/* So many pairs are compared in the time that one step is looked up. */
#define PAIRS_PER_STEP 8

typedef struct
{
  const TailorAnswers *answers;
  const guint32 *first_step;
  const guint32 *easiest_first;
  gsize n_steps;
  gsize n_ordered;     /* The others are left out, and come last. */
  const gint32 *ranks; /* By step: its place in that order. */
  double *errors;
  double *pairs;
} Work;

typedef struct
{
  gsize errors;
  gsize pairs;
} Count;

/* Goes through all steps of a full row, from the easiest. */
static Count
count_in_order (const Work *work, const guint64 *passed, const guint64 *failed)
{
  gsize n_passed = 0, n_failed = 0, n_errors = 0;

  for (gsize k = 0; k < work->n_ordered; k++)
    {
      const gsize is_passed = tailor_bits_get (passed, work->easiest_first[k]);

      n_errors += n_failed * is_passed;
      n_passed += is_passed;
      n_failed += tailor_bits_get (failed, work->easiest_first[k]);
    }

  return (Count){ n_errors, n_passed * n_failed };
}

/* The ranks of the steps that a person passed, or failed. */
typedef struct
{
  gint32 *ranks;
  gsize n;
} Steps;

static Count
count_by_pairs (const Steps *passed, const Steps *failed)
{
  gsize n_errors = 0;

  for (gsize p = 0; p < passed->n; p++)
    {
      const gint32 rank = passed->ranks[p];
      guint32 n = 0;

#pragma omp simd reduction(+ : n)
      for (gsize f = 0; f < failed->n; f++)
        n += failed->ranks[f] < rank;
      n_errors += n;
    }

  return (Count){ n_errors, passed->n * failed->n };
}

/* Returns: (transfer full): a full row with the bits of @steps. */
static guint64 *
mark_steps (const Work *work, const Steps *steps)
{
  guint64 *row = g_new0 (guint64, tailor_bits_words (work->n_steps));

  for (gsize k = 0; k < steps->n; k++)
    tailor_bits_set (row, work->easiest_first[steps->ranks[k]]);

  return row;
}

/* @passed and @failed have room for every step. */
static Count
count_listed (const Work *work, gsize person, Steps passed, Steps failed)
{
  g_autofree guint64 *passed_row = NULL;
  g_autofree guint64 *failed_row = NULL;

  for (TailorWalk at = tailor_answers_walk (work->answers, person); tailor_walk_next (&at);)
    {
      const gsize first = work->first_step[at.item],
                  first_failed = first + tailor_walk_get_points (&at);

      if (work->ranks[first] >= (gint32) work->n_ordered)
        continue;
      /* Each step goes to both lists, and stays in one: a branch would often be mispredicted. */
      for (gsize step = first; step < work->first_step[at.item + 1]; step++)
        {
          passed.ranks[passed.n] = failed.ranks[failed.n] = work->ranks[step];
          passed.n += step < first_failed;
          failed.n += step >= first_failed;
        }
    }
  if (passed.n * failed.n <= PAIRS_PER_STEP * work->n_steps)
    return count_by_pairs (&passed, &failed);

  passed_row = mark_steps (work, &passed);
  failed_row = mark_steps (work, &failed);

  return count_in_order (work, passed_row, failed_row);
}

static void
count_block (gsize first, gsize end, guint worker, gpointer user_data)
{
  const Work *work = user_data;
  const TailorAnswers *answers = work->answers;
  g_autofree gint32 *passed = g_new (gint32, work->n_steps);
  g_autofree gint32 *failed = g_new (gint32, work->n_steps);

  for (gsize i = first; i < end; i++)
    {
      const Count count = answers->shape == NULL
                              ? count_in_order (work, tailor_answers_right_row (answers, i),
                                                tailor_answers_wrong_row (answers, i))
                              : count_listed (work, i, (Steps){ passed }, (Steps){ failed });

      work->errors[i] = count.errors;
      work->pairs[i] = count.pairs;
    }
}

void
tailor_guttman_errors_count (const TailorAnswers *answers,
                             const double *difficulties,
                             double *errors,
                             double *pairs,
                             TailorContext *context)
{
  /* Dense answers are quickest as rows of steps. Compact ones are listed person by person. */
  g_autoptr (TailorAnswers) rows =
      answers->shape == NULL ? tailor_answers_split_steps (answers) : tailor_answers_ref (answers);
  g_autofree guint32 *first_step = tailor_steps_list_first (answers);
  const gsize n_steps = first_step[answers->n_items];
  g_autofree guint32 *easiest_first = g_new (guint32, n_steps);
  g_autofree gint32 *ranks = g_new (gint32, n_steps);
  const gsize n_ordered = tailor_order (difficulties, n_steps, easiest_first);

  for (gsize k = 0; k < n_steps; k++)
    ranks[easiest_first[k]] = k;
  tailor_parallel_for (
      context, answers->n_persons,
      WORDS_IN_BLOCK * answers->n_persons / MAX (answers->n_words, 1) + 1, count_block,
      &(Work){ rows, first_step, easiest_first, n_steps, n_ordered, ranks, errors, pairs });
}
