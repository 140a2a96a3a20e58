/* The leading sentence and the single values. */

#include <glib/gi18n.h>

#include "commands/equate/tailor-equate.h"
#include "core/tailor-sentences.h"
#include "core/tailor-statistics.h"

/* The sentence compares the forms over the middle nine tenths of X's group. */
#define TAIL 0.05
/* It looks at many scores, so it asks more of each than its own interval does. */
#define MANY_SCORES 1.3
/* Points. A smaller difference is not called one. */
#define NEGLIGIBLE 0.1

TailorScoreRange
tailor_equate_get_range (const TailorEquateFindings *self, double share)
{
  const TailorScores *scores = self->scores[TAILOR_X];
  const double cut = share * tailor_scores_get_moments (scores).n_persons;
  TailorScoreRange range = { 0, scores->n_items };

  for (double below = scores->counts[0]; below <= cut && range.first < range.last;)
    below += scores->counts[++range.first];
  for (double above = scores->counts[range.last]; above <= cut && range.last > range.first;)
    above += scores->counts[--range.last];

  return range;
}

double
tailor_equate_get_margin (const TailorEquateFindings *self, gsize score)
{
  if (self->errors != NULL)
    return TAILOR_Z_95 * hypot (self->errors[score], self->link_error);

  /* Between two banks, the scatter of the common items holds the sampling error too. */
  return self->pair->pool == NULL && self->link_error > 0 ? TAILOR_Z_95 * self->link_error : NAN;
}

/* Returns: (transfer none): how forms of the same length compare. */
static const char *
compare_forms (const TailorEquateFindings *self)
{
  const TailorScoreRange range = tailor_equate_get_range (self, TAIL);
  gboolean harder = FALSE, easier = FALSE, sizeable = FALSE;

  for (gsize x = range.first; x <= range.last; x++)
    {
      const double gain = tailor_equate_get_equivalents (self)[x] - x;
      const double least = fmax (MANY_SCORES * tailor_equate_get_margin (self, x), NEGLIGIBLE);

      harder |= gain > least;
      easier |= gain < -least;
      sizeable |= fabs (gain) > NEGLIGIBLE;
    }

  if (harder && easier)
    return _ ("Form X is harder than form Y at some scores, and easier at others.");
  if (harder)
    return _ ("Form X is harder than form Y.");
  if (easier)
    return _ ("Form X is easier than form Y.");

  return sizeable ? _ ("The data do not show that either form is harder.")
                  : _ ("The two forms are about equally hard.");
}

static gboolean
has_warning (const GPtrArray *notes)
{
  for (guint i = 0; i < notes->len; i++)
    if (((const TailorNote *) notes->pdata[i])->severity == TAILOR_NOTE_WARNING)
      return TRUE;

  return FALSE;
}

static char *
write_sentence (const TailorEquateFindings *self, const GPtrArray *notes)
{
  const gsize median = tailor_equate_get_range (self, 0.5).first;
  const gsize x_top = tailor_equate_get_top (self, TAILOR_X);
  const gsize y_top = tailor_equate_get_top (self, TAILOR_Y);
  const double equivalent = tailor_equate_get_equivalents (self)[median];
  const double margin = tailor_equate_get_margin (self, median);
  const gboolean has_persons =
      isfinite (tailor_form_get_n_persons (&self->pair->forms[TAILOR_X]))
      || isfinite (tailor_form_get_n_persons (&self->pair->forms[TAILOR_Y]));
  GString *text = g_string_new (NULL);

  /* Without its error, a sample's difference could be chance. */
  if (x_top == y_top && (!isnan (margin) || !has_persons))
    tailor_sentences_add (text, "%s", compare_forms (self));
  if (isnan (margin))
    tailor_sentences_add (
        text, _ ("A middling score of %zu out of %zu on X is worth %.1f out of %zu on Y."), median,
        x_top, equivalent, y_top);
  else
    tailor_sentences_add (text,
                          _ ("A middling score of %zu out of %zu on X is worth %.1f out of %zu on "
                             "Y, give or take %.1f."),
                          median, x_top, equivalent, y_top, fmax (margin, 0.1));
  if (has_warning (notes))
    tailor_sentences_add (text, "%s", _ ("Read the warnings before relying on the table."));

  return g_string_free (text, FALSE);
}

/* The mean over X's group of what @values (nullable) has for each score. */
static double
average (const TailorEquateFindings *self, const double *values)
{
  const TailorScores *scores = self->scores[TAILOR_X];
  double sum = 0;

  if (values == NULL)
    return NAN;

  for (gsize x = 0; x <= scores->n_items; x++)
    sum += scores->counts[x] * values[x];

  return sum / tailor_scores_get_moments (scores).n_persons;
}

static void
add_headlines (TailorResult *result, const TailorEquateFindings *self)
{
  tailor_result_add_headline (result,
                              &(TailorColumn){ "mean_x", N_ ("Mean on X"), TAILOR_COLUMN_NUMBER, 2,
                                               N_ ("Of those who took X") },
                              tailor_scores_get_moments (self->scores[TAILOR_X]).mean);
  tailor_result_add_headline (result,
                              &(TailorColumn){ "mean_equivalent", N_ ("Its worth on Y"),
                                               TAILOR_COLUMN_NUMBER, 2,
                                               N_ ("The mean of their equivalents") },
                              average (self, tailor_equate_get_equivalents (self)));
  tailor_result_add_headline (result,
                              &(TailorColumn){ "mean_y", N_ ("Mean on Y"), TAILOR_COLUMN_NUMBER, 2,
                                               N_ ("Of those who took Y") },
                              tailor_scores_get_moments (self->scores[TAILOR_Y]).mean);
  tailor_result_add_headline (result,
                              &(TailorColumn){ "mean_se", N_ ("Standard error"),
                                               TAILOR_COLUMN_NUMBER, 2,
                                               N_ ("Of an equivalent, on average over X’s group") },
                              average (self, self->errors));
}

static void
add_choice (TailorResult *result, TailorColumn column, int value)
{
  tailor_result_add_text (result, &column, tailor_choices_find (column.wording, value)->name);
}

static void
add_number (TailorResult *result, const char *key, const char *title, guint digits, double value)
{
  tailor_result_add_value (result, &(TailorColumn){ key, title, TAILOR_COLUMN_NUMBER, digits },
                           value);
}

/* The line of a linear method, unless limits have bent it. */
static void
add_line (TailorResult *result, const TailorEquateFindings *self)
{
  const double *equivalents = tailor_equate_get_equivalents (self);

  if (!tailor_equating_method_is_linear (self->method) || !isnan (self->equating->options.lowest)
      || !isnan (self->equating->options.highest))
    return;

  add_number (result, "slope", N_ ("Slope"), 4, equivalents[1] - equivalents[0]);
  add_number (result, "intercept", N_ ("Intercept"), 4, equivalents[0]);
}

static void
add_link (TailorResult *result, const TailorEquateFindings *self)
{
  const TailorLinkedForms *linked = self->equating->linked;

  if (self->pair->common->len > 0)
    add_number (result, "n_common", N_ ("Common items in the link"), 0, self->pair->common->len);
  if (!isnan (self->equating->anchor->scatter))
    add_number (result, "link_error", N_ ("Error from the choice of common items"), 2,
                self->link_error);
  if (linked == NULL)
    return;

  add_choice (result, (TailorColumn){ "link", N_ ("Linking"), .wording = tailor_linking_choices },
              linked->linking);
  add_number (result, "link_a", N_ ("Slope of the link (A)"), 4, linked->link.slope);
  add_number (result, "link_b", N_ ("Intercept of the link (B)"), 4, linked->link.intercept);
  if (self->pair->pool != NULL)
    add_choice (result,
                (TailorColumn){ "model", N_ ("Model"), .wording = tailor_fit_model_choices },
                linked->model);
}

void
tailor_equate_summarise (TailorResult *result, const TailorEquateFindings *self)
{
  const TailorChoice *method = tailor_choices_find (tailor_equating_method_choices, self->method);

  g_free (result->subject);
  result->subject = g_strdup_printf ("X: %s → Y: %s · %s", self->pair->forms[TAILOR_X].name,
                                     self->pair->forms[TAILOR_Y].name, _ (method->label));
  result->sentence = write_sentence (self, result->notes);

  add_headlines (result, self);
  add_choice (result,
              (TailorColumn){ "method", N_ ("Method"), .wording = tailor_equating_method_choices },
              self->method);
  add_line (result, self);
  add_link (result, self);
}
