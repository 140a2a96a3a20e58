/* The job `item`: one item alone. A previous result on the same answers saves all the work. */

#include <glib/gi18n.h>

#include "commands/data/tailor-inspect.h"
#include "commands/item/tailor-item-figures.h"
#include "core/tailor-names.h"
#include "core/tailor-sentences.h"

/* The least correlations with the rest that are called good and fair. */
#define GOOD_CORRELATION 0.3
#define FAIR_CORRELATION 0.15

static const TailorSettingSpec specs[] = {
  { "item", TAILOR_SETTING_TEXT, N_ ("Item"),
    N_ ("The item to show, by name; the first if unset") },
  { NULL },
};

static const TailorSettingGroup group = { N_ ("Item"), specs };

static void
declare (TailorSettings *settings)
{
  tailor_settings_add_group (settings, &group);
}

static gssize
find_item (const TailorAnswers *answers, const char *name, GError **error)
{
  g_autofree char *quoted = NULL;

  for (gsize j = 0; j < answers->n_items; j++)
    if (name == NULL || g_str_equal (name, tailor_labels_get (answers->item_labels, j)))
      return (gssize) j;

  quoted = tailor_name_quote (name);
  g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE, _ ("There is no item called %s."), quoted);
  tailor_error_offer (error, "item", NULL);

  return -1;
}

/* Returns a format that takes the item's name. It claims no more than a 90% interval bears out. */
static const char *
describe_correlation (double correlation, double n)
{
  const double margin = 1.645 / sqrt (fmax (n - 3, 1));
  const double lower = tanh (atanh (correlation) - margin),
               upper = tanh (atanh (correlation) + margin);

  if (correlation >= GOOD_CORRELATION && lower >= FAIR_CORRELATION)
    return _ ("The item %s tells abler persons from weaker ones well.");
  if (correlation >= FAIR_CORRELATION && lower > 0)
    return _ ("On the item %s, abler persons do somewhat better than weaker ones.");
  if (upper < GOOD_CORRELATION)
    return _ ("The item %s does little to tell abler persons from weaker ones.");

  return _ ("The answers are too few to say how well the item %s works.");
}

static char *
write_sentence (const TailorItemContext *context, gsize item)
{
  const TailorItemAnalysis *analysis = context->analysis;
  const char *name = tailor_labels_get (analysis->answers->item_labels, item);
  g_autofree char *key = tailor_item_find_likelier_key (analysis, item);
  g_autofree char *quoted = tailor_name_quote (name);
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  GString *text = g_string_new (NULL);

  g_ptr_array_add (names, (char *) name);
  if (key != NULL)
    {
      g_autofree char *quoted_key = tailor_name_quote (key);

      tailor_sentences_add (text,
                            _ ("The item %s may have the wrong key: the abler persons choose %s."),
                            quoted, quoted_key);
    }
  else if (context->verdicts[item] != TAILOR_VERDICT_SOUND)
    {
      g_autofree char *verdict = tailor_inspect_describe_verdict (context->verdicts[item], names);

      g_string_append (text, verdict);
    }
  else
    {
      tailor_sentences_add (
          text, describe_correlation (analysis->item_rest[item], analysis->item_answered[item]),
          quoted);
    }

  return g_string_free (text, FALSE);
}

static void
add_values (TailorResult *result, const TailorItemContext *context, gsize item)
{
  const TailorItemAnalysis *analysis = context->analysis;
  const TailorItem *fitted = context->calibration != NULL ? &context->calibration->bank->items[item]
                                                          : &(TailorItem){ NAN, NAN, NAN };
  const gboolean has_points = tailor_answers_get_full_points (analysis->answers, item) > 1;
  const struct
  {
    TailorColumn column;
    double value;
  } headlines[] = {
    { { "answered", N_ ("Answered"), TAILOR_COLUMN_NUMBER }, analysis->item_answered[item] },
    { { "proportion_right", has_points ? N_ ("Points") : N_ ("Right"), TAILOR_COLUMN_PERCENT, 1,
        N_ ("The share of its full points, among those who answered the item") },
      analysis->item_share[item] },
    { { "item_rest", N_ ("Item–rest r"), TAILOR_COLUMN_NUMBER, 2,
        N_ ("The correlation with the score from the other answers") },
      analysis->item_rest[item] },
    { { "a", N_ ("Slope a"), TAILOR_COLUMN_NUMBER, 2 }, fitted->a },
    { { "b", N_ ("Difficulty b"), TAILOR_COLUMN_NUMBER, 2 }, fitted->b },
    { { "alpha", N_ ("Alpha with"), TAILOR_COLUMN_NUMBER, 3,
        N_ ("The test’s reliability with the item") },
      analysis->kr20_answered },
    { { "alpha_without", N_ ("Alpha without"), TAILOR_COLUMN_NUMBER, 3,
        N_ ("The test’s reliability without the item") },
      analysis->item_alpha[item] },
  };
  g_autofree char *key = tailor_item_find_likelier_key (analysis, item);

  for (gsize i = 0; i < G_N_ELEMENTS (headlines); i++)
    tailor_result_add_headline (result, &headlines[i].column, headlines[i].value);
  if (fitted->c > 0)
    tailor_result_add_value (
        result, &(TailorColumn){ "c", N_ ("Guessing c"), TAILOR_COLUMN_NUMBER, 2 }, fitted->c);
  if (key != NULL)
    tailor_result_add_text (
        result, &(TailorColumn){ "likelier_key", N_ ("Likelier key"), TAILOR_COLUMN_TEXT }, key);
}

static TailorTable *
make_option_table (const GArray *options, gboolean has_choices, double n_answers)
{
  const TailorColumn columns[] = {
    { "option", has_choices ? N_ ("Choice") : N_ ("Points"), TAILOR_COLUMN_TEXT },
    { "right", N_ ("Right"), TAILOR_COLUMN_FLAG },
    { "persons", N_ ("Persons"), TAILOR_COLUMN_NUMBER },
    { "share", N_ ("Share"), TAILOR_COLUMN_PERCENT, 1 },
    { "mean_rest", N_ ("Their standing"), TAILOR_COLUMN_NUMBER, 2,
      N_ ("Their mean score on the other items, in standard deviations") },
    { "correlation", N_ ("Item–rest r"), TAILOR_COLUMN_NUMBER, 2,
      N_ ("The correlation with the score from the other answers") },
    { NULL },
  };
  TailorTable *table = tailor_table_new ("options", _ ("Answers"), TAILOR_JSON_OBJECTS, columns);

  tailor_table_add_rows (table, options->len);
  for (guint k = 0; k < options->len; k++)
    {
      const TailorOption *option = &g_array_index (options, TailorOption, k);
      const double cells[] = { option->is_right, option->n, option->n / n_answers,
                               option->mean_rest, option->correlation };

      tailor_table_set_text (table, k, 0, option->label);
      for (gsize c = 0; c < G_N_ELEMENTS (cells); c++)
        tailor_table_set_number (table, k, c + 1, cells[c]);
    }

  return table;
}

static TailorResult *
run (const TailorRequest *request, TailorContext *context, GError **error)
{
  const TailorAnswers *answers = tailor_request_get_input (request, 0)->answers;
  const TailorItemContext *known = request->previous != NULL ? request->previous->detail : NULL;
  const gssize item =
      find_item (answers, tailor_settings_get_text (request->settings, "item"), error);
  g_autoptr (GArray) options = NULL;
  TailorItemContext *whole;
  TailorResult *result;

  if (item < 0)
    return NULL;
  whole = known != NULL && known->analysis->answers == answers
              ? tailor_item_context_ref (known)
              : tailor_item_context_new (answers, context, error);
  if (whole == NULL)
    return NULL;

  options = tailor_item_list_options (whole->analysis, item);
  result = tailor_request_new_result (request);
  result->detail = whole;
  result->sentence = write_sentence (whole, item);
  add_values (result, whole, item);
  tailor_result_add_table (result,
                           make_option_table (options, tailor_item_has_choices (answers, item),
                                              whole->analysis->item_answered[item]));
  tailor_item_add_figures (result, whole, item, options);

  return result;
}

static const TailorDetailClass detail = { (GDestroyNotify) tailor_item_context_unref };

const TailorJobClass tailor_item_job = {
  .name = "item",
  .title = N_ ("One item"),
  .summary = N_ ("Show one item: its curve, its choices or points by ability, and its statistics"),
  .operands = "FILE",
  .min_inputs = 1,
  .max_inputs = 1,
  .input_kinds = TAILOR_DATASET_RESPONSES,
  .declare = declare,
  .run = run,
  .is_all_or_nothing = TRUE,
  .detail = &detail,
};
