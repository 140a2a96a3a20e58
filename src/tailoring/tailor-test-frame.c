#include "tailoring/tailor-test-frame.h"

#include <glib/gi18n.h>

#include "assembly/tailor-assembly.h"
#include "assembly/tailor-programme.h"

/* The search for a person's first shadow test has so many moves, and two for each of its items. */
#define MOVES_TO_START 100

/* Looks for a test of @least to @most items (0 for any), and if there is one fills @items. */
static TailorProgrammeStatus
find_test (const TailorRules *rules,
           gsize least,
           gsize most,
           guint64 *items,
           const TailorContext *context)
{
  const TailorAssemblyTask task = { rules, .n_forms = 1, .least = least, .most = most };
  g_autofree gboolean *used = g_new (gboolean, rules->n_items);
  const TailorProgrammeStatus status = tailor_programme_find_any (&task, used, context);

  if (status != TAILOR_PROGRAMME_SOLVED)
    return status;

  memset (items, 0, tailor_bits_words (rules->n_items) * sizeof (guint64));
  for (gsize j = 0; j < rules->n_items; j++)
    if (used[j])
      tailor_bits_set (items, j);

  return status;
}

static gboolean
find_example (TailorTestFrame *self, const TailorContext *context, GError **error)
{
  const TailorAssemblyTask task = { self->rules, .n_forms = 1, .least = 1 };
  const TailorProgrammeStatus status = find_test (self->rules, 1, 0, self->example, context);
  g_autoptr (GPtrArray) conflict = NULL;
  g_autofree char *rules = NULL;

  if (status == TAILOR_PROGRAMME_SOLVED || !tailor_context_check (context, error))
    return status == TAILOR_PROGRAMME_SOLVED;

  if (status == TAILOR_PROGRAMME_UNDECIDED)
    {
      g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
                   _ ("The search found no test that meets the blueprint, though it could not "
                      "prove that there is none. Relax its tightest rules."));
      return FALSE;
    }

  conflict = tailor_programme_find_conflict (&task, context);
  rules = tailor_rules_describe (conflict);
  g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE, _ ("No test can meet these rules: %s."),
               rules);

  return FALSE;
}

/* The @usual length, or the shortest above it at which a test meets the rules. The example meets
 * them, and is replaced by one of at most that length. */
static gsize
stretch_length (TailorTestFrame *self, gsize usual, const TailorContext *context)
{
  const TailorAssemblyTask task = { self->rules, .n_forms = 1 };
  const gsize enough = tailor_bits_count (self->example, tailor_bits_words (self->rules->n_items));
  gsize length = usual < enough ? MAX (tailor_assembly_fit_length (&task, usual), usual) : usual;

  while (length < enough
         && find_test (self->rules, 1, length, self->example, context) != TAILOR_PROGRAMME_SOLVED)
    length++;

  return length;
}

static void
lighten_example (TailorTestFrame *self)
{
  g_autoptr (TailorShadow) shadow = tailor_shadow_new (self->index);
  const gsize size = self->index->stride * sizeof (guint64);

  memcpy (shadow->items, self->example, size);
  memcpy (shadow->allowed, tailor_rule_index_get_members (self->index, TAILOR_LENGTH_LIMIT), size);
  tailor_shadow_begin (shadow);
  tailor_shadow_lighten (shadow);
  memcpy (self->example, shadow->items, size);
}

TailorTestFrame *
tailor_test_frame_new (const TailorRules *blueprint,
                       TailorTestLength length,
                       const TailorContext *context,
                       GError **error)
{
  TailorTestFrame *self = g_new0 (TailorTestFrame, 1);
  const gboolean has_length = length.is_given || tailor_rules_limit (blueprint, TAILOR_RULE_LENGTH);
  double most = blueprint->n_items;
  gboolean is_exact;

  self->rules = tailor_rules_select (blueprint, NULL, 0);
  self->example = g_new0 (guint64, tailor_bits_words (blueprint->n_items));
  if (length.is_given)
    tailor_rules_add_length (self->rules, -INFINITY, length.most);
  if (!find_example (self, context, error))
    {
      tailor_test_frame_free (self);
      return NULL;
    }
  if (!has_length)
    tailor_rules_add_length (self->rules, -INFINITY, stretch_length (self, length.most, context));

  for (gsize r = 0; r < self->rules->list->len; r++)
    if (tailor_rules_get (self->rules, r)->kind == TAILOR_RULE_LENGTH)
      {
        most = MIN (most, tailor_rules_get (self->rules, r)->most);
        self->least_length = MAX (self->least_length, tailor_rules_get (self->rules, r)->least);
      }
  self->max_length = floor (most);
  is_exact = !length.ends_early
             && find_test (self->rules, self->max_length, 0, self->example, context)
                    == TAILOR_PROGRAMME_SOLVED;
  self->index =
      tailor_rule_index_new (self->rules, is_exact ? self->max_length : 0, self->max_length);
  lighten_example (self);

  return self;
}

void
tailor_test_frame_free (TailorTestFrame *self)
{
  tailor_rules_free (self->rules);
  g_clear_pointer (&self->index, tailor_rule_index_free);
  g_free (self->example);
  g_free (self);
}

/* An item that must be given is exempt from the cap. */
gboolean
tailor_test_frame_check_exposure (const TailorTestFrame *self, double share, GError **error)
{
  g_autofree gboolean *is_pinned = tailor_rules_mark_units (self->rules, TAILOR_RULE_PINNED);
  g_autofree gboolean *is_barred = tailor_rules_mark_units (self->rules, TAILOR_RULE_BARRED);

  for (gsize r = 0; r < self->rules->list->len; r++)
    {
      const TailorRule *rule = tailor_rules_get (self->rules, r);
      const double all = tailor_rule_total (rule, NULL) - tailor_rule_total (rule, is_barred);
      const double pinned = tailor_rule_total (rule, is_pinned);
      const double needed = (rule->least - pinned) / (all - pinned);

      if (rule->kind <= TAILOR_RULE_COUNT && rule->least > pinned && needed > share + 1e-9)
        {
          g_autofree char *phrase = tailor_rule_describe (rule);

          g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
                       _ ("Under this exposure cap there are too few items for the rule “%s”. "
                          "Raise the cap to at least %.3f, or lower the rule’s minimum."),
                       phrase, ceil (1000 * needed) / 1000);
          tailor_error_offer (error, "max-exposure", NULL);
          return FALSE;
        }
    }

  return TRUE;
}

/* Whether the allowed items are too few for a minimum, which spares the search and the solver. */
static gboolean
is_plainly_short (const TailorTestFrame *self, const TailorShadow *shadow)
{
  const TailorRuleIndex *index = self->index;

  for (gsize l = 0; l < index->n_limits; l++)
    {
      const double least = l == TAILOR_LENGTH_LIMIT ? self->least_length : shadow->least[l];
      const gsize n_left = tailor_bits_count_both (tailor_rule_index_get_members (index, l),
                                                   shadow->allowed, index->stride);

      if (index->limits[l].kind != TAILOR_RULE_SUM && shadow->given_totals[l] + n_left < least)
        return TRUE;
    }

  return FALSE;
}

/* Has the solver look for a test of the items @given and of @allowed ones, and fill @items. Where
 * tests have one length, a shorter one is the second choice. */
static gboolean
solve (const TailorTestFrame *self, const guint64 *given, const guint64 *allowed, guint64 *items)
{
  const gsize length = self->index->limits[TAILOR_LENGTH_LIMIT].least;
  g_autoptr (TailorRules) rules = tailor_rules_select (self->rules, NULL, 0);
  TailorRule *others = tailor_rules_add (rules, TAILOR_RULE_BARRED, "", -INFINITY, 0);

  for (gsize j = 0; j < rules->n_items; j++)
    if (tailor_bits_get (given, j))
      tailor_rules_fix_item (rules, j, "", TRUE);
    else if (!tailor_bits_get (allowed, j))
      tailor_rule_add_term (others, j, 1);

  return (length > self->least_length
          && find_test (rules, length, 0, items, NULL) == TAILOR_PROGRAMME_SOLVED)
         || find_test (rules, 0, 0, items, NULL) == TAILOR_PROGRAMME_SOLVED;
}

gboolean
tailor_test_frame_complete (const TailorTestFrame *self, TailorShadow *shadow)
{
  if (is_plainly_short (self, shadow))
    return FALSE;
  if (tailor_shadow_mend (shadow, MOVES_TO_START + 2 * self->max_length))
    return TRUE;
  if (!solve (self, shadow->given, shadow->allowed, shadow->items))
    return FALSE;

  tailor_shadow_begin (shadow);

  return TRUE;
}
