#include "tailoring/tailor/tailor-pass.h"

#include <glib/gi18n.h>

#include "tailoring/tailor/tailor-algebra.h"

struct _TailorPass
{
  double criterion;
  TailorAlgebra *algebra;
  TailorAnswers *relations;
};

static const TailorChoice routes[] = {
  { "items", N_ ("Through items (S·N)"), TAILOR_ROUTE_ITEMS },
  { "supermatrix", N_ ("Through persons (A²A)"), TAILOR_ROUTE_SUPERMATRIX },
  { NULL },
};

static const TailorSettingSpec specs[] = {
  { "criterion", TAILOR_SETTING_REAL, N_ ("Criterion"),
    N_ ("How clearly wins must outnumber losses (McNemar’s z); a higher value asks more items"),
    "1", 0, 1000, .when = "method=tailor" },
  { "route", TAILOR_SETTING_CHOICE, N_ ("Route"),
    N_ ("What speaks for a right answer: harder items passed, or less able persons who passed"),
    "items", .choices = routes, .when = "method=tailor", .advanced = TRUE },
  { NULL },
};

const TailorSettingGroup tailor_rule_settings = { N_ ("Method"), specs };

TailorPassRule
tailor_rule_from_settings (const TailorSettings *settings)
{
  return (TailorPassRule){ tailor_settings_get_real (settings, "criterion"),
                           tailor_settings_get_choice (settings, "route") };
}

static TailorPass *
pass_new (const TailorAnswers *answers,
          TailorPassRule rule,
          gboolean scores,
          TailorContext *context,
          GError **error)
{
  g_autoptr (TailorPass) self = g_new (TailorPass, 1);

  self->criterion = rule.criterion;
  self->algebra = tailor_algebra_new (answers->n_persons, answers->n_items, rule, tailor_isa_get (),
                                      tailor_context_get_n_threads (context));
  self->relations = tailor_answers_new (answers->n_persons, answers->n_items);
  tailor_algebra_load (self->algebra, answers);
  tailor_algebra_update (self->algebra, scores, context);
  tailor_algebra_store_relations (self->algebra, self->relations);

  return tailor_context_check (context, error) ? g_steal_pointer (&self) : NULL;
}

TailorPass *
tailor_pass_new (const TailorAnswers *answers,
                 TailorPassRule rule,
                 TailorContext *context,
                 GError **error)
{
  return pass_new (answers, rule, TRUE, context, error);
}

TailorPass *
tailor_pass_new_unscored (const TailorAnswers *answers,
                          TailorPassRule rule,
                          TailorContext *context,
                          GError **error)
{
  return pass_new (answers, rule, FALSE, context, error);
}

void
tailor_pass_free (TailorPass *self)
{
  tailor_algebra_free (self->algebra);
  tailor_answers_unref (self->relations);
  g_free (self);
}

/* The counts of every one of @subjects against one of @opponents. */
static void
count_all (const TailorPass *self,
           const TailorBitColumns *subjects,
           const TailorBitColumns *opponents,
           gsize opponent,
           guint32 *counts)
{
  for (gsize first = 0; first < subjects->n_members; first += TAILOR_BLOCK)
    {
      guint32 block[TAILOR_BLOCK];

      self->algebra->kernels->count (&(TailorProduct){ subjects, first, opponents }, opponent,
                                     block);
      if (first + TAILOR_BLOCK <= subjects->n_members)
        memcpy (counts + first, block, sizeof block);
      else
        memcpy (counts + first, block, (subjects->n_members - first) * sizeof (guint32));
    }
}

void
tailor_pass_get_item_counts (const TailorPass *self, gsize item, guint32 *counts)
{
  count_all (self, &self->algebra->by_item.down, &self->algebra->by_item.up, item, counts);
}

void
tailor_pass_get_person_counts (const TailorPass *self, gsize person, guint32 *wins, guint32 *losses)
{
  const TailorLedger *answers = &self->algebra->by_person;

  count_all (self, &answers->down, &answers->up, person, wins);
  if (losses != NULL)
    count_all (self, &answers->up, &answers->down, person, losses);
}

/* A row of X·S: for each item, those whom @person dominates and who passed it. */
static void
count_wins_through_persons (const TailorPass *self, gsize person, guint32 *wins)
{
  const gsize n_persons = self->algebra->n_persons;
  g_autofree guint32 *counts = g_new (guint32, 2 * n_persons);
  g_autofree guint32 *words = g_new0 (guint32, tailor_count_chunks (n_persons));
  TailorBitColumns dominated = { 1, tailor_count_chunks (n_persons), 1, words, n_persons };

  tailor_pass_get_person_counts (self, person, counts, counts + n_persons);
  for (gsize h = 0; h < n_persons; h++)
    tailor_bit_columns_put (&dominated, 0, h,
                            tailor_dominates (counts[h], counts[n_persons + h], self->criterion));
  count_all (self, &self->algebra->by_item.down, &dominated, 0, wins);
}

void
tailor_pass_get_evidence (const TailorPass *self, gsize person, guint32 *wins, guint32 *losses)
{
  const TailorAlgebra *algebra = self->algebra;

  if (algebra->route == TAILOR_ROUTE_SUPERMATRIX)
    count_wins_through_persons (self, person, wins);
  else
    count_all (self, &algebra->harder.down, &algebra->by_person.up, person, wins);
  count_all (self, &algebra->harder.up, &algebra->by_person.down, person, losses);
}

const TailorAnswers *
tailor_pass_get_relations (const TailorPass *self)
{
  return self->relations;
}

const gint32 *
tailor_pass_get_person_scores (const TailorPass *self)
{
  return self->algebra->person_scores;
}

const gint32 *
tailor_pass_get_item_scores (const TailorPass *self)
{
  return self->algebra->item_scores;
}
