#include "supermatrix/tailor-matrix-words.h"

#include <glib/gi18n.h>

#include "core/tailor-table.h"

static TailorRoute
get_route (const TailorSupermatrix *matrix)
{
  return matrix->now->source->rule.route;
}

const char *
tailor_stage_get_symbol (TailorStage stage, TailorRoute route)
{
  switch (stage)
    {
    case TAILOR_STAGE_A:
      return "A";
    case TAILOR_STAGE_A2_COUNTS:
    case TAILOR_STAGE_A2_BINARY:
      return "A²";
    case TAILOR_STAGE_A2A_COUNTS:
    case TAILOR_STAGE_A2A_BINARY:
      return route == TAILOR_ROUTE_ITEMS ? "S·N" : "A²A";
    default:
      return "G";
    }
}

const char *
tailor_stage_get_name (TailorStage stage)
{
  static const char *const names[TAILOR_N_STAGES] = {
    N_ ("Answers"), N_ ("Wins"), N_ ("Order"), N_ ("Reasons"), N_ ("Implied"), N_ ("All"),
  };

  return _ (names[stage]);
}

const char *
tailor_matrix_describe_stage (const TailorSupermatrix *matrix)
{
  switch (matrix->options.stage)
    {
    case TAILOR_STAGE_A:
      return _ ("The answers alone. A person dominates an item by passing it, and an item "
                "dominates a person who fails it.");
    case TAILOR_STAGE_A2_COUNTS:
      return _ ("Between items (N), a win is a person who failed the row’s item and passed the "
                "column’s. Between persons (X), it is an item that the row’s person passed and the "
                "column’s failed.");
    case TAILOR_STAGE_A2_BINARY:
      return _ ("A 1 says that the row is the harder item or the abler person: its lead of wins "
                "over losses (McNemar’s z) reaches the criterion.");
    case TAILOR_STAGE_A2A_COUNTS:
      return get_route (matrix) == TAILOR_ROUTE_ITEMS
                 ? _ ("A person gains a win over an item for each harder item passed, and a loss "
                      "for each easier item failed.")
                 : _ ("A person gains a win over an item for each less able person who passed it, "
                      "and a loss for each easier item failed.");
    case TAILOR_STAGE_A2A_BINARY:
      return _ ("An answer is implied where the reasons for it lead those against it by enough (z "
                "reaches the criterion).");
    default:
      return matrix->now->source->own_order
                 ? _ ("The answers, with what the run’s method implies and the order of its "
                      "scores. The other stages apply TAILOR’s algebra to the same answers.")
                 : _ ("Observed and implied answers, with the order among items and among persons. "
                      "A net score is the ones in a row less the ones in the same column.");
    }
}

const char *
tailor_matrix_get_block_symbol (const TailorSupermatrix *matrix, TailorBlock block)
{
  static const char *const symbols[TAILOR_N_BLOCKS] = { "N", "S̃′", "S", "X" };
  const TailorStage stage = matrix->options.stage;

  if (tailor_block_is_square (block)
      || (stage != TAILOR_STAGE_A2A_COUNTS && stage != TAILOR_STAGE_A2A_BINARY))
    return symbols[block];
  if (block == TAILOR_BLOCK_WRONG)
    return "N·S̃′";

  return get_route (matrix) == TAILOR_ROUTE_ITEMS ? "S·N" : "X·S";
}

const char *
tailor_matrix_get_block_name (const TailorSupermatrix *matrix, TailorBlock block)
{
  static const char *const names[TAILOR_N_BLOCKS] = {
    N_ ("harder item"),
    N_ ("item failed"),
    N_ ("item passed"),
    N_ ("abler person"),
  };
  const TailorStage stage = matrix->options.stage;
  const gboolean is_right = block == TAILOR_BLOCK_RIGHT;

  if (tailor_supermatrix_is_null (matrix, block))
    return _ ("not used here");
  if (stage == TAILOR_STAGE_A2A_COUNTS)
    return is_right ? _ ("reasons to pass") : _ ("reasons to fail");
  if (stage == TAILOR_STAGE_A2A_BINARY)
    return is_right ? _ ("pass implied") : _ ("failure implied");

  return _ (names[block]);
}

const char *
tailor_matrix_get_mark_name (const TailorSupermatrix *matrix, TailorMark mark)
{
  static const char *const names[TAILOR_N_MARKS] = {
    N_ ("Observed"),  N_ ("Implied"),    N_ ("Contradicted"),       N_ ("Wrongly implied"),
    N_ ("Dominates"), N_ ("Still open"), N_ ("Changed this round"),
  };

  if (mark == TAILOR_MARK_OPEN && matrix->options.stage == TAILOR_STAGE_A)
    return _ ("Not asked");
  if (mark == TAILOR_MARK_OPEN && matrix->options.stage != TAILOR_STAGE_G)
    return _ ("Nothing implied");

  return _ (names[mark]);
}

char *
tailor_matrix_format_score (const TailorSupermatrix *matrix, TailorElement element)
{
  g_autofree char *text =
      tailor_format_number (matrix->now->scores[element.side][element.index], TAILOR_COLUMN_NUMBER,
                            matrix->now->source->own_order ? 2 : 0);

  return text[0] == '-' ? g_strconcat ("−", text + 1, NULL) : g_steal_pointer (&text);
}

char *
tailor_matrix_make_title (const TailorSupermatrix *matrix)
{
  const TailorStage stage = matrix->options.stage;
  const char *symbol = tailor_stage_get_symbol (stage, get_route (matrix));
  const char *name = _ (tailor_choices_find (tailor_stage_choices, stage)->label);

  if (matrix->now->source->log == NULL)
    return g_strdup_printf (_ ("%s (supermatrix %s)"), name, symbol);

  return g_strdup_printf (_ ("%s (supermatrix %s) after round %zu"), name, symbol,
                          matrix->options.round);
}

static char *
describe_totals (const TailorSupermatrix *matrix)
{
  const TailorMatrixTotals *totals = &matrix->totals;
  const double n_pairs = totals->observed + totals->implied + totals->open;
  g_autofree char *observed =
      tailor_format_number (totals->observed / n_pairs, TAILOR_COLUMN_PERCENT, 1);
  g_autofree char *implied =
      tailor_format_number (totals->implied / n_pairs, TAILOR_COLUMN_PERCENT, 1);
  g_autofree char *open = tailor_format_number (totals->open / n_pairs, TAILOR_COLUMN_PERCENT, 1);

  if (matrix->now->source->log == NULL)
    return g_strdup_printf (
        _ ("Of all person–item pairs, %s are observed, %s implied and %s open."), observed, implied,
        open);

  return g_strdup_printf (
      _ ("After round %zu, %s of the pairs are observed, %s implied and %s open."),
      matrix->options.round, observed, implied, open);
}

char *
tailor_matrix_make_sentence (const TailorSupermatrix *matrix)
{
  const gsize n_sets = matrix->now->design->n_linked_sets;
  g_autofree char *of_pairs = describe_totals (matrix);
  /* Translators: %s is the sentence before this one. */
  g_autofree char *totals =
      matrix->now->source->steps != NULL ? g_strdup_printf (
          _ ("%s Each step of an item, such as “2 points or more”, counts as one item."), of_pairs)
                                         : g_strdup (of_pairs);

  if (tailor_matrix_state_get_sets (matrix->now, TAILOR_SIDE_ITEMS) == NULL)
    return g_steal_pointer (&totals);

  /* Translators: %s is the sentence before this one. There are two sets or more. */
  return g_strdup_printf (
      _ ("%s No answer links the %zu sets of persons and items, so each has an order of its own."),
      totals, n_sets);
}
