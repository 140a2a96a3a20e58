#include "irt/calibration/tailor-anchors.h"

#include <glib/gi18n.h>

#include "irt/calibration/tailor-steps.h"

/* In standard deviations of the persons, and as a share of the unit. */
#define LONGEST_SHIFT 0.7
#define LONGEST_STRETCH 0.3
/* Both moves are believed to be about 0 with this precision, which only keeps them finite. */
#define PRECISION 0.01

static gboolean
check_item (const TailorItem *item, const TailorAnswers *answers, gsize index, GError **error)
{
  const char *name =
      answers->item_labels != NULL ? tailor_labels_get (answers->item_labels, index) : "";
  const guint known = tailor_item_get_n_categories (item) - 1;
  const guint given = tailor_answers_get_full_points (answers, index);

  if (isinf (item->a))
    g_set_error (
        error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED,
        _ ("The anchor “%s” is errorless, so it cannot set a scale. Leave it out of the bank."),
        name);
  else if (given > known || (known > 1 && answers->points == NULL))
    {
      g_set_error (
          error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED,
          _ ("The full points of the anchor “%s” are %u in the bank, but %u in the answers. "
             "Read the answers as the bank’s were scored."),
          name, known, given);
      tailor_error_offer (error, "partial-credit", given > known ? "wrong" : "keep");
    }
  else
    return TRUE;

  return FALSE;
}

gboolean
tailor_anchors_check (const TailorBank *anchors,
                      const TailorAnswers *answers,
                      const TailorItemStatus *statuses,
                      GError **error)
{
  gsize n_sound = 0;

  for (gsize j = 0; j < anchors->n_items; j++)
    if (tailor_item_is_usable (&anchors->items[j]))
      {
        if (!check_item (&anchors->items[j], answers, j, error))
          return FALSE;
        n_sound += statuses[j] == TAILOR_ITEM_SOUND;
      }
  if (n_sound > 0)
    return TRUE;

  g_set_error_literal (error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED,
                       _ ("No anchor has answers that differ between persons, so nothing leads to "
                          "the bank’s scale."));

  return FALSE;
}

double
tailor_anchors_get_mean_slope (const TailorBank *anchors)
{
  double sum = 0, n = 0;

  for (const TailorItem *item = anchors->items; item < anchors->items + anchors->n_items; item++)
    if (tailor_item_is_usable (item))
      {
        sum += item->a;
        n++;
      }

  return sum / n;
}

double
tailor_anchors_get_common_slope (const TailorBank *anchors)
{
  const double mean = tailor_anchors_get_mean_slope (anchors);
  gsize n = 0;

  for (const TailorItem *item = anchors->items; item < anchors->items + anchors->n_items; item++)
    if (!tailor_item_is_usable (item))
      continue;
    else if (fabs (item->a - mean) > 1e-6 || item->c > 0 || item->model == TAILOR_ITEM_GRADED)
      return NAN;
    else
      n++;

  return n > 1 ? mean : NAN;
}

TailorItemModel
tailor_anchors_get_points_model (const TailorBank *anchors)
{
  for (const TailorItem *item = anchors->items; item < anchors->items + anchors->n_items; item++)
    if (tailor_item_is_usable (item) && item->n_thresholds > 1)
      return item->model;

  return TAILOR_ITEM_LOGISTIC;
}

void
tailor_anchors_place (TailorState *state)
{
  const double origin = state->shared->origin, unit = state->shared->unit;

  if (state->anchors == NULL)
    return;

  for (gsize j = 0; j < state->n_items; j++)
    if (tailor_state_is_anchor (state, j))
      {
        const TailorItem *item = &state->anchors->items[j];

        state->items[j][TAILOR_SLOPE] = item->a * unit;
        state->items[j][TAILOR_INTERCEPT] = item->a * (origin - item->b);
        state->items[j][TAILOR_GUESS] = item->c;
        for (guint k = 1; k < item->n_thresholds; k++)
          tailor_state_get_gaps (state, j)[k] =
              item->a * (item->thresholds[k] - item->thresholds[k - 1]);
      }
  if (state->model == TAILOR_FIT_RASCH)
    state->shared->slope_centre = unit * tailor_anchors_get_mean_slope (state->anchors);
}

/* The equations for a stretch and a shift of the persons, in the places of a slope and an
 * intercept. Each changes that term of an anchor in proportion to its slope. Under the Rasch model
 * the other items' slopes stretch too, while their intercepts are free. */
static TailorItemScore
score_moves (const TailorState *state, const TailorItemScore *scores)
{
  TailorItemScore moves = { 0 };

  for (gsize j = 0; j < state->n_items; j++)
    {
      const double slope = state->items[j][TAILOR_SLOPE];
      const double (*at)[TAILOR_N_TERMS] = scores[j].information.at;
      const double *gradient = scores[j].gradient;

      if (tailor_state_is_anchor (state, j))
        for (int k = TAILOR_SLOPE; k <= TAILOR_INTERCEPT; k++)
          {
            moves.gradient[k] += slope * gradient[k];
            for (int l = TAILOR_SLOPE; l <= TAILOR_INTERCEPT; l++)
              moves.information.at[k][l] += slope * slope * at[k][l];
          }
      else if (state->model == TAILOR_FIT_RASCH && at[1][1] > 0)
        {
          moves.gradient[0] += slope * (gradient[0] - at[0][1] / at[1][1] * gradient[1]);
          moves.information.at[0][0] += slope * slope * (at[0][0] - at[0][1] * at[0][1] / at[1][1]);
        }
    }

  return moves;
}

void
tailor_anchors_step (TailorState *state, const TailorItemScore *scores)
{
  const TailorItemScore moves = score_moves (state, scores);
  const TailorItemMatrix inverse = tailor_item_matrix_invert (
      &moves.information, (const double[]){ PRECISION, PRECISION, INFINITY });
  const double stretch =
      inverse.at[0][0] * moves.gradient[0] + inverse.at[0][1] * moves.gradient[1];
  const double shift = inverse.at[1][0] * moves.gradient[0] + inverse.at[1][1] * moves.gradient[1];
  const double length =
      fmax (fmax (fabs (stretch) / LONGEST_STRETCH, fabs (shift) / LONGEST_SHIFT), 1);

  state->shared->origin += state->shared->unit * shift / length;
  state->shared->unit *= 1 + stretch / length;
  tailor_anchors_place (state);
}

/* The anchors give the two moves an information S. Errors that hold the population still count on a
 * further precision K from sampling, so S⁻¹ - (S + K)⁻¹ is missing from them. */
void
tailor_anchors_add_errors (const TailorState *state,
                           const TailorExpectation *expectation,
                           TailorItemMatrix *covariances)
{
  const double n = expectation->patterns->n_persons;
  const TailorItemScore moves = score_moves (state, expectation->scores);
  const TailorItemMatrix whole = tailor_item_matrix_invert (
      &moves.information, (const double[]){ PRECISION, PRECISION, INFINITY });
  const TailorItemMatrix counted =
      tailor_item_matrix_invert (&moves.information, (const double[]){ 2 * n, n, INFINITY });

  for (gsize j = 0; j < state->n_items; j++)
    for (int k = TAILOR_SLOPE; k <= TAILOR_INTERCEPT; k++)
      for (int l = TAILOR_SLOPE; l <= TAILOR_INTERCEPT && !tailor_state_is_anchor (state, j); l++)
        covariances[j].at[k][l] +=
            pow (state->items[j][TAILOR_SLOPE], 2) * (whole.at[k][l] - counted.at[k][l]);
}
