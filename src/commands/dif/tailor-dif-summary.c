#include <glib/gi18n.h>

#include "commands/dif/tailor-dif-report.h"
#include "core/tailor-names.h"
#include "core/tailor-sentences.h"

/* With a smaller group, only large differences are found. */
#define AMPLE_PERSONS 200
/* Only so many focal groups get warnings of their own. */
#define MAX_WARNED 6

/* The items, each in the comparison in which it most needs a look. */
typedef struct
{
  gsize n_flagged;
  gsize n_doubtful; /* Of class B or C, and not flagged. */
  gsize n_by_class[TAILOR_ETS_C + 1];
} Tally;

static Tally
count_items (const TailorDifReport *report)
{
  Tally tally = { 0 };

  for (gsize j = 0; j < report->answers->n_items; j++)
    {
      const TailorItemDif *item = &tailor_dif_report_find_gravest (report, j)->dif->items[j];

      tally.n_flagged += tailor_item_dif_is_flagged (item);
      tally.n_doubtful += item->ets >= TAILOR_ETS_B && !tailor_item_dif_is_flagged (item);
      tally.n_by_class[item->ets]++;
    }

  return tally;
}

static char *
quote_group (const TailorDifReport *report, guint32 group)
{
  return tailor_name_quote (tailor_dif_report_name_group (report, group));
}

static void
compare_means (GString *text, const TailorResult *result, const TailorDifReport *report)
{
  const TailorTable *table = tailor_result_find_table (result, TAILOR_DIF_GROUP_TABLE);
  const double *means = tailor_table_get_numbers (table, tailor_table_find_column (table, "mean"));
  const guint32 focal = report->comparisons[0].focal;
  g_autofree char *focal_name = quote_group (report, focal);
  g_autofree char *reference_name = quote_group (report, report->reference);

  tailor_sentences_add (text,
                        _ ("On average, group %s scores %.1f points and group %s scores %.1f."),
                        focal_name, means[focal], reference_name, means[report->reference]);
}

static char *
write_sentence (const TailorResult *result, const TailorDifReport *report, const Tally *tally)
{
  GString *text = g_string_new (NULL);
  g_autofree char *variable = tailor_name_quote (report->variable);
  gsize largest_focal = 0;

  for (gsize c = 0; c < report->n_comparisons; c++)
    largest_focal = MAX (largest_focal, report->groups->sizes[report->comparisons[c].focal]);

  if (tally->n_by_class[TAILOR_ETS_NONE] == report->answers->n_items)
    tailor_sentences_add (
        text,
        _ ("No item gets a verdict by %s: that takes %d persons of each group who answered it, "
           "with scores that overlap."),
        variable, TAILOR_DIF_MIN_PERSONS);
  else if (tally->n_flagged > 0)
    tailor_sentences_add (text,
                          ngettext ("By %s, equally able persons fare differently on %zu item.",
                                    "By %s, equally able persons fare differently on %zu items.",
                                    tally->n_flagged),
                          variable, tally->n_flagged);
  else if (MIN (largest_focal, report->groups->sizes[report->reference]) < AMPLE_PERSONS)
    tailor_sentences_add (
        text,
        _ ("By %s, no item is shown to favour a group, though groups this small reveal only "
           "large differences."),
        variable);
  else
    tailor_sentences_add (text, _ ("By %s, no item is shown to favour a group."), variable);
  if (report->n_comparisons == 1)
    compare_means (text, result, report);

  return g_string_free (text, FALSE);
}

/* Returns: (transfer full) (nullable): the flagged items of @comparison, in this @order, whose
 * delta has this
 * @sign; with 0, those whose curves differ only in slope. */
static char *
name_flagged (const TailorDifReport *report,
              const TailorDifComparison *comparison,
              const guint32 *order,
              int sign)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();

  for (gsize place = 0; place < report->answers->n_items; place++)
    {
      const TailorItemDif *item = &comparison->dif->items[order[place]];

      if (item->is_uniform ? sign * item->mh.delta > 0 : item->is_nonuniform && sign == 0)
        g_ptr_array_add (names,
                         (char *) tailor_labels_get (report->answers->item_labels, order[place]));
    }

  return names->len > 0 ? tailor_names_quote (names) : NULL;
}

/* Returns whether there was anything to warn of. */
static gboolean
warn_of_items (GPtrArray *notes,
               const TailorDifReport *report,
               const TailorDifComparison *comparison,
               const guint32 *order)
{
  g_autofree char *focal = quote_group (report, comparison->focal);
  g_autofree char *reference = quote_group (report, report->reference);
  g_autofree char *crossing = name_flagged (report, comparison, order, 0);
  g_autoptr (GString) text = g_string_new (NULL);

  for (int sign = -1; sign <= 1; sign += 2)
    {
      g_autofree char *names = name_flagged (report, comparison, order, sign);

      if (names != NULL)
        tailor_sentences_add (
            text, _ ("Easier for group %s than for equally able persons of group %s: %s."),
            sign > 0 ? focal : reference, sign > 0 ? reference : focal, names);
    }
  if (crossing != NULL)
    tailor_sentences_add (
        text,
        _ ("Telling persons apart better in one of the groups %s and %s than in the other: %s."),
        focal, reference, crossing);
  if (comparison->dif->anchor_is_short)
    tailor_sentences_add (
        text, "%s",
        _ ("More than half of the items differ, so the score may not mean the same in both groups, "
           "and it is unsure which items are at fault."));
  if (text->len > 0)
    tailor_notes_add (notes, TAILOR_NOTE_WARNING, "%s", text->str);

  return text->len > 0;
}

static void
note_items (GPtrArray *notes, const TailorDifReport *report, const Tally *tally)
{
  g_autofree guint32 *order = g_new (guint32, report->answers->n_items);
  const gsize n_unjudged = tally->n_by_class[TAILOR_ETS_NONE];
  gsize n_warned = 0;

  tailor_dif_report_order_items (report, order);
  for (gsize c = 0; c < report->n_comparisons && n_warned < MAX_WARNED; c++)
    n_warned += warn_of_items (notes, report, &report->comparisons[c], order);

  if (tally->n_flagged > 0)
    tailor_notes_add (notes, TAILOR_NOTE_INFO, "%s",
                      _ ("A difference is not yet unfairness. Read each flagged item, and revise "
                         "or exclude it if its "
                         "cause is no part of what the test should measure."));
  if (tally->n_doubtful > 0)
    tailor_notes_add (
        notes, TAILOR_NOTE_INFO,
        ngettext (
            "%zu item of class B or C is not flagged: chance among so many items, or the groups’ "
            "difference in ability, could explain it.",
            "%zu items of class B or C are not flagged: chance among so many items, or the groups’ "
            "difference in ability, could explain them.",
            tally->n_doubtful),
        tally->n_doubtful);
  if (n_unjudged > 0 && n_unjudged < report->answers->n_items)
    tailor_notes_add (
        notes, TAILOR_NOTE_INFO,
        ngettext (
            "%zu item gets no verdict: too few persons of a group answered it, or all alike.",
            "%zu items get no verdict: too few persons of a group answered them, or all alike.",
            n_unjudged),
        n_unjudged);
}

static void
note_groups (GPtrArray *notes, const TailorDifReport *report)
{
  const TailorPersonGroups *groups = report->groups;
  g_autoptr (GPtrArray) small = g_ptr_array_new ();
  g_autofree char *small_names = NULL;
  g_autofree char *reference = quote_group (report, report->reference);

  for (gsize c = 0; c <= report->n_comparisons; c++)
    {
      const guint32 g =
          c < report->n_comparisons ? report->comparisons[c].focal : report->reference;

      if (groups->sizes[g] < TAILOR_DIF_MIN_PERSONS)
        g_ptr_array_add (small, (char *) tailor_dif_report_name_group (report, g));
    }
  small_names = tailor_names_quote (small);

  if (small->len > 0)
    tailor_notes_add (notes, TAILOR_NOTE_INFO,
                      _ ("These groups have fewer than %d persons, and get no verdict: %s."),
                      TAILOR_DIF_MIN_PERSONS, small_names);
  if (report->n_comparisons > 1)
    tailor_notes_add (notes, TAILOR_NOTE_INFO,
                      _ ("Each group is compared with %s. An item is shown in the comparison in "
                         "which it differs most."),
                      reference);
  if (groups->is_split)
    tailor_notes_add (
        notes, TAILOR_NOTE_INFO, "%s",
        _ ("The variable is a number with many values, so it was cut at its median."));
  if (groups->n_unknown > 0)
    tailor_notes_add (notes, TAILOR_NOTE_INFO,
                      ngettext ("%'zu person has no value in the variable, and was left out.",
                                "%'zu persons have no value in the variable, and were left out.",
                                groups->n_unknown),
                      groups->n_unknown);
}

static void
note_design (GPtrArray *notes, const TailorDifReport *report)
{
  const TailorAnswers *answers = report->answers;
  TailorDesignKind design = TAILOR_DESIGN_COMPLETE;

  for (gsize c = 0; c < report->n_comparisons; c++)
    design = MAX (design, report->comparisons[c].dif->design);

  if (design == TAILOR_DESIGN_BOOKLETS)
    tailor_notes_add (notes, TAILOR_NOTE_INFO, "%s",
                      _ ("Persons are matched within their booklets."));
  if (design == TAILOR_DESIGN_SCATTERED)
    tailor_notes_add (notes, TAILOR_NOTE_INFO, "%s",
                      _ ("Nearly everyone answered other items, so persons are matched only "
                         "roughly, by scores that "
                         "allow for their items’ difficulty."));
  if (tailor_answers_count (answers) < answers->n_persons * answers->n_items)
    tailor_notes_add (notes, TAILOR_NOTE_INFO, "%s",
                      _ ("In scores on the whole test, an item that a person did not answer counts "
                         "with the points "
                         "that their other answers suggest."));
}

static void
add_values (TailorResult *result, const TailorDifReport *report, const Tally *tally)
{
  tailor_result_add_headline (
      result, &(TailorColumn){ "n_flagged_items", N_ ("Flagged items"), TAILOR_COLUMN_NUMBER },
      tally->n_flagged);
  tailor_result_add_headline (
      result, &(TailorColumn){ "n_class_c", N_ ("Large (C)"), TAILOR_COLUMN_NUMBER },
      tally->n_by_class[TAILOR_ETS_C]);
  tailor_result_add_headline (
      result, &(TailorColumn){ "n_class_b", N_ ("Moderate (B)"), TAILOR_COLUMN_NUMBER },
      tally->n_by_class[TAILOR_ETS_B]);
  tailor_result_add_headline (
      result, &(TailorColumn){ "n_class_a", N_ ("Negligible (A)"), TAILOR_COLUMN_NUMBER },
      tally->n_by_class[TAILOR_ETS_A]);
  tailor_result_add_text (result, &(TailorColumn){ "variable", N_ ("Variable") }, report->variable);
  tailor_result_add_text (result, &(TailorColumn){ "reference", N_ ("Reference group") },
                          tailor_dif_report_name_group (report, report->reference));
  if (report->n_comparisons == 1)
    tailor_result_add_text (result, &(TailorColumn){ "focal", N_ ("Focal group") },
                            tailor_dif_report_name_group (report, report->comparisons[0].focal));
  if (!isnan (report->cut))
    tailor_result_add_value (
        result, &(TailorColumn){ "cut", N_ ("Cut score"), TAILOR_COLUMN_NUMBER }, report->cut);
}

void
tailor_dif_summarise (TailorResult *result, const TailorDifReport *report)
{
  const Tally tally = count_items (report);

  result->sentence = write_sentence (result, report, &tally);
  add_values (result, report, &tally);
  note_items (result->notes, report, &tally);
  note_groups (result->notes, report);
  note_design (result->notes, report);
}
