#include "simulation/tailor-random-forms.h"

/* Returns: (transfer full): an engine that gives one person a random form. */
static TailorEngine *
new_engine (const TailorTestPlan *plan, gsize length, GError **error)
{
  g_autoptr (TailorSettings) settings = tailor_settings_new ();
  g_autoptr (TailorEngine) engine = NULL;

  tailor_method_declare_settings (settings);
  tailor_settings_put (settings, "method",
                       tailor_method_find_by_traits (TAILOR_METHOD_IS_BASELINE)->name);
  tailor_settings_put_number (settings, "length", length);
  engine = tailor_engine_new (settings, 1, plan->n_items, NULL, error);

  return engine != NULL && tailor_engine_set_plan (engine, plan, error) ? g_steal_pointer (&engine)
                                                                        : NULL;
}

/* Has the fixed test of @engine put a form to one person, out of the items that they have an answer
 * to in @left. Takes those items out of @left, fills @form with them, and returns their number. */
static gsize
draw_form (TailorEngine *engine, TailorAnswers *left, TailorRandom *random, guint32 *form)
{
  const TailorSeed seed = { tailor_random_bits (random) };
  TailorResponse question;
  gsize length = 0;
  guint32 person;

  tailor_engine_start (engine, &seed, NULL);
  person = tailor_engine_add_persons (engine, 1, left);
  while (tailor_engine_select (engine, &person, 1, &question) == 1)
    {
      /* The items that a blueprint forces come last, so each goes to a random place. */
      const gsize place = tailor_random_below (random, length + 1);

      form[length++] = form[place];
      form[place] = question.item;
      question.answer = TAILOR_WRONG;
      tailor_engine_record (engine, &question, 1);
    }
  for (gsize k = 0; k < length; k++)
    tailor_answers_set (left, 0, form[k], TAILOR_MISSING);

  return length;
}

/* Returns: (transfer full): one person, who has an answer to every item. */
static TailorAnswers *
offer_all (gsize n_items)
{
  TailorAnswers *answers = tailor_answers_new (1, n_items);

  for (gsize j = 0; j < n_items; j++)
    tailor_answers_set (answers, 0, j, TAILOR_WRONG);

  return answers;
}

gsize
tailor_random_forms_find_length (const TailorTestPlan *plan, gsize limit, GError **error)
{
  g_autoptr (TailorEngine) engine = new_engine (plan, limit, error);
  g_autoptr (TailorAnswers) left = offer_all (plan->n_items);
  g_autofree guint32 *form = g_new0 (guint32, plan->n_items);
  TailorRandom random;

  tailor_random_init (&random, &(TailorSeed){ 0 }, TAILOR_PURPOSE_FIXED_TEST, 0);

  return engine != NULL ? draw_form (engine, left, &random, form) : 0;
}

static void
draw_order (TailorEngine *engine,
            gsize n_items,
            gsize longest,
            TailorRandom *random,
            guint32 *order)
{
  g_autoptr (TailorAnswers) left = offer_all (n_items);
  g_autofree guint32 *shuffled = g_new (guint32, n_items);
  gsize n_placed = 0;

  for (gsize length = 1; length > 0 && n_placed < longest; n_placed += length)
    length = draw_form (engine, left, random, order + n_placed);

  tailor_random_sample (random, shuffled, n_items, n_items);
  for (gsize j = 0; j < n_items; j++)
    if (tailor_answers_get (left, 0, shuffled[j]) != TAILOR_MISSING)
      order[n_placed++] = shuffled[j];
}

guint32 *
tailor_random_forms_draw (const TailorTestPlan *plan,
                          gsize length,
                          gsize longest,
                          gsize n_orders,
                          const TailorSeed *seed,
                          TailorContext *context)
{
  g_autoptr (TailorEngine) engine = NULL;
  guint32 *orders;

  if (plan->rules == NULL || length == 0 || (engine = new_engine (plan, length, NULL)) == NULL)
    return NULL;

  orders = g_new0 (guint32, n_orders * plan->n_items);
  for (gsize k = 0; k < n_orders; k++)
    {
      TailorRandom random;

      tailor_random_init (&random, seed, TAILOR_PURPOSE_FIXED_TEST, k + 1);
      draw_order (engine, plan->n_items, tailor_context_is_cancelled (context) ? 0 : longest,
                  &random, orders + k * plan->n_items);
    }

  return orders;
}
