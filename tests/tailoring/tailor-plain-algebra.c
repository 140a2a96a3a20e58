#include "tailor-plain-algebra.h"

#include <math.h>

static int *
multiply (const int *a, const int *b, gsize n_rows, gsize n_inner, gsize n_columns)
{
  int *product = g_new0 (int, n_rows *n_columns);

  for (gsize r = 0; r < n_rows; r++)
    for (gsize k = 0; k < n_inner; k++)
      for (gsize c = 0; a[r * n_inner + k] != 0 && c < n_columns; c++)
        product[r * n_columns + c] += a[r * n_inner + k] * b[k * n_columns + c];

  return product;
}

static int *
transpose (const int *a, gsize n_rows, gsize n_columns)
{
  int *turned = g_new (int, n_rows *n_columns);

  for (gsize k = 0; k < n_rows * n_columns; k++)
    turned[k % n_columns * n_rows + k / n_columns] = a[k];

  return turned;
}

static int *
mark (const TailorAnswers *answers, TailorAnswer answer)
{
  int *marks = g_new (int, answers->n_persons * answers->n_items);

  for (gsize k = 0; k < answers->n_persons * answers->n_items; k++)
    marks[k] = tailor_answers_get (answers, k / answers->n_items, k % answers->n_items) == answer;

  return marks;
}

static gboolean
reaches (int wins, int losses, double criterion)
{
  return wins > losses && (wins - losses) / sqrt (wins + losses) >= criterion;
}

/* Makes square @counts binary, and adds its row sums less its column sums to @scores. */
static int *
dichotomise (const int *counts, gsize n, double criterion, int *scores)
{
  int *binary = g_new (int, n *n);

  for (gsize a = 0; a < n; a++)
    for (gsize b = 0; b < n; b++)
      {
        binary[a * n + b] = reaches (counts[a * n + b], counts[b * n + a], criterion);
        scores[a] += binary[a * n + b];
        scores[b] -= binary[a * n + b];
      }

  return binary;
}

TailorPlainPass *
tailor_plain_pass_new (const TailorAnswers *answers, TailorPassRule rule)
{
  const gsize p = answers->n_persons, n = answers->n_items;
  TailorPlainPass *self = g_new (TailorPlainPass, 1);
  g_autofree int *right = mark (answers, TAILOR_RIGHT);
  g_autofree int *wrong = mark (answers, TAILOR_WRONG);
  g_autofree int *wrong_turned = transpose (wrong, p, n);
  g_autofree int *harder = NULL;
  g_autofree int *easier = NULL;
  g_autofree int *abler = NULL;

  self->person_scores = g_new0 (int, p);
  self->item_scores = g_new0 (int, n);
  self->item_counts = multiply (wrong_turned, right, n, p, n);
  self->person_counts = multiply (right, wrong_turned, p, n, p);
  harder = dichotomise (self->item_counts, n, rule.criterion, self->item_scores);
  abler = dichotomise (self->person_counts, p, rule.criterion, self->person_scores);
  easier = transpose (harder, n, n);
  self->wins = rule.route == TAILOR_ROUTE_ITEMS ? multiply (right, harder, p, n, n)
                                                : multiply (abler, right, p, p, n);
  self->losses = multiply (wrong, easier, p, n, n);

  self->relations = tailor_answers_new (p, n);
  for (gsize k = 0; k < p * n; k++)
    {
      const int implied = reaches (self->wins[k], self->losses[k], rule.criterion)
                          - reaches (self->losses[k], self->wins[k], rule.criterion);
      const int relation = right[k] + wrong[k] > 0 ? right[k] - wrong[k] : implied;

      tailor_answers_set (self->relations, k / n, k % n, relation);
      self->person_scores[k / n] += relation;
      self->item_scores[k % n] -= relation;
    }

  return self;
}

void
tailor_plain_pass_free (TailorPlainPass *self)
{
  g_free (self->item_counts);
  g_free (self->person_counts);
  g_free (self->wins);
  g_free (self->losses);
  g_free (self->person_scores);
  g_free (self->item_scores);
  tailor_answers_unref (self->relations);
  g_free (self);
}
