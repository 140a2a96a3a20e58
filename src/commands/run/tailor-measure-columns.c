#include "commands/run/tailor-measure-columns.h"

#include <glib/gi18n.h>

#define AT(member) offsetof (TailorMeasures, member)

static const struct
{
  gsize offset;
  TailorColumn column;
  TailorColumn on_real_answers;
} declarations[TAILOR_N_MEASURES] = {
  { AT (responses),
    { "responses", N_ ("Responses"), TAILOR_COLUMN_NUMBER, 0, N_ ("Of all persons together") } },
  { AT (responses_per_person),
    { "responses_per_person", N_ ("Responses per person"), TAILOR_COLUMN_NUMBER, 1,
      N_ ("The mean length of the test") } },
  { AT (share_asked),
    { "share_asked", N_ ("Share asked"), TAILOR_COLUMN_PERCENT, 1,
      N_ ("Of the answers that could have been asked") } },
  { AT (fill),
    { "share_filled", N_ ("Pairs filled"), TAILOR_COLUMN_PERCENT, 1,
      N_ ("The share of person–item pairs observed or implied") } },
  { AT (implied_right),
    { "implied_right", N_ ("Implied correctly"), TAILOR_COLUMN_PERCENT, 1,
      N_ ("How often an implied answer was the one that the person would have given") } },
  { AT (tau_b),
    { "tau_b", N_ ("Tau-b"), TAILOR_COLUMN_NUMBER, 3,
      N_ ("Kendall’s rank correlation between the true and the computed joint order") } },
  { AT (person_validity),
    { "person_validity", N_ ("Validity"), TAILOR_COLUMN_NUMBER, 3,
      N_ ("Spearman’s correlation of the persons’ scores with their true ability") },
    { "person_agreement", N_ ("Agreement with the full score"), TAILOR_COLUMN_NUMBER, 3,
      N_ ("Spearman’s correlation with the share right on all items, which include those "
          "asked") } },
  { AT (item_validity),
    { "item_validity", N_ ("Validity for items"), TAILOR_COLUMN_NUMBER, 3,
      N_ ("Spearman’s correlation of the items’ scores with their true positions") },
    { "item_agreement", N_ ("Agreement for items"), TAILOR_COLUMN_NUMBER, 3,
      N_ ("Spearman’s correlation of the items’ scores with the share of all persons who fail "
          "them") } },
  { AT (bias),
    { "bias", N_ ("Bias"), TAILOR_COLUMN_NUMBER, 3,
      N_ ("The mean of estimated less true ability") } },
  { AT (rmse),
    { "rmse", N_ ("RMSE"), TAILOR_COLUMN_NUMBER, 3,
      N_ ("The root mean square error of the ability estimates") } },
  { AT (sorting_bound),
    { "sorting_bound", N_ ("Sorting bound"), TAILOR_COLUMN_PERCENT, 1,
      N_ ("The paper’s log₂ (persons + items)!, as a share of the pairs") } },
  { AT (entropy_bound),
    { "entropy_bound", N_ ("Entropy bound"), TAILOR_COLUMN_PERCENT, 1,
      N_ ("The least share of the pairs that any method needs on average") } },
};

const TailorColumn *
tailor_measure_column (TailorMeasure measure, gboolean real)
{
  return real && declarations[measure].on_real_answers.key != NULL
             ? &declarations[measure].on_real_answers
             : &declarations[measure].column;
}

double
tailor_measures_get (const TailorMeasures *measures, TailorMeasure measure)
{
  return G_STRUCT_MEMBER (const double, measures, declarations[measure].offset);
}
