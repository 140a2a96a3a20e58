/* The sentence and the notes of an item analysis. */

#include <glib/gi18n.h>
#include <math.h>

#include "commands/data/tailor-inspect.h"
#include "core/tailor-names.h"
#include "core/tailor-sentences.h"
#include "stats/tailor-item-options.h"

/* Below this many persons, reliability and scalability are mostly noise. */
#define FEW_PERSONS 10
/* The least reliability that is called high, enough for most uses, and moderate. */
#define HIGH_RELIABILITY 0.9
#define ENOUGH_RELIABILITY 0.7
#define MODERATE_RELIABILITY 0.5
/* A reliability that may be as low as this, and may also be enough, gets no verdict. */
#define POOR_RELIABILITY 0.3
/* An interval that is wider than this is spelled out. */
#define WIDE_INTERVAL 0.2
/* So is the range of the booklets' reliabilities, if it is wider than this among those that enough
 * persons took. */
#define WIDE_RANGE 0.15
#define ENOUGH_PERSONS 50
#define MAX_NAMED_SETS 4
#define NEARLY_ALL 0.95

/* Returns: (transfer full): such as “Q1” … “Q10” (300 persons). */
static char *
name_set (const GPtrArray *items, const TailorBooklets *design, guint32 set)
{
  g_autofree char *first = tailor_name_quote (items->pdata[0]);
  g_autofree char *last = tailor_name_quote (items->pdata[items->len - 1]);
  g_autofree char *range =
      items->len > 2 ? g_strjoin (" … ", first, last, NULL) : tailor_names_quote (items);
  const gsize n = design->set_sizes[set].n_persons;

  /* Translators: some items, and how many answered them. */
  return g_strdup_printf (ngettext ("%s (%'zu person)", "%s (%'zu persons)", n), range, n);
}

static void
describe_linked_sets (GString *text, const TailorAnswers *answers, const TailorBooklets *design)
{
  const gsize n = design->n_linked_sets;
  g_autoptr (GPtrArray) sets = tailor_inspect_list_set_items (answers, design);
  g_autoptr (GString) names = g_string_new (NULL);

  for (guint32 set = 0; set < MIN (n, MAX_NAMED_SETS); set++)
    {
      g_autofree char *name = name_set (sets->pdata[set], design, set);

      g_string_append_printf (names, "%s%s", set > 0 ? "; " : "", name);
    }
  if (n > MAX_NAMED_SETS)
    g_string_append (names, "; …");

  tailor_sentences_add (
      text,
      ngettext ("The answers fall into %zu unlinked set, and nothing compares the "
                "persons or items of one with those of another: %s.",
                "The answers fall into %zu unlinked sets, and nothing compares the "
                "persons or items of one with those of another: %s.",
                n),
      n, names->str);
}

static void
describe_booklets (GString *text, const TailorBooklets *design)
{
  const gsize n = design->n_booklets;
  gsize shortest = G_MAXSIZE, longest = 0;

  for (gsize b = 0; b < n; b++)
    {
      shortest = MIN (shortest, design->booklet_sizes[b].n_items);
      longest = MAX (longest, design->booklet_sizes[b].n_items);
    }

  if (shortest == longest)
    tailor_sentences_add (text,
                          ngettext ("The persons took %zu booklets of %zu item each.",
                                    "The persons took %zu booklets of %zu items each.", longest),
                          n, longest);
  else
    tailor_sentences_add (text, _ ("The persons took %zu booklets of %zu to %zu items."), n,
                          shortest, longest);
}

/* In a platform's log, nearly everyone is linked, but a few persons answered only items that nobody
 * else did. Returns whether that is so. */
static gboolean
describe_stragglers (GString *text, const TailorBooklets *design)
{
  gsize n_persons = 0, n_linked = 0;

  for (gsize set = 0; set < design->n_linked_sets; set++)
    {
      n_persons += design->set_sizes[set].n_persons;
      n_linked = MAX (n_linked, design->set_sizes[set].n_persons);
    }
  if (design->kind != TAILOR_DESIGN_SCATTERED || n_linked < NEARLY_ALL * n_persons)
    return FALSE;

  tailor_sentences_add (
      text,
      ngettext (
          "%'zu person shares no item with the great majority, and cannot be compared with them.",
          "%'zu persons share no item with the great majority, and cannot be compared with them.",
          n_persons - n_linked),
      n_persons - n_linked);

  return TRUE;
}

static void
describe_design (GString *text, const TailorAnswers *answers, const TailorItemAnalysis *analysis)
{
  const TailorBooklets *design = analysis->design;

  if (design->kind == TAILOR_DESIGN_BOOKLETS)
    describe_booklets (text, design);
  else if (design->kind == TAILOR_DESIGN_SCATTERED)
    tailor_sentences_add (text,
                          _ ("The persons answered different items, on average %.1f of the %zu."),
                          analysis->n_answers / answers->n_persons, answers->n_items);

  if (design->n_linked_sets > 1 && !describe_stragglers (text, design))
    describe_linked_sets (text, answers, design);
}

/* The bounds are Mokken's (1971). */
static const char *
describe_scale (double h)
{
  if (h == 1)
    return _ ("The answers form a perfect Guttman scale, which is what TAILOR assumes.");
  if (h >= 0.5)
    return _ ("The answers form a strong scale, near to the one that TAILOR assumes.");
  if (h >= 0.4)
    return _ ("The answers form a medium scale, fairly near to the one that TAILOR assumes.");
  if (h >= 0.3)
    return _ ("The answers form a weak scale, some way from the one that TAILOR assumes.");

  return _ ("The answers are far from the scale that TAILOR assumes.");
}

/* Returns whether the answers allow a verdict. */
static gboolean
describe_reliability (GString *text, const TailorScoreModel *model)
{
  const double lower = fmax (model->reliability_lower, 0), upper = model->reliability_upper;
  /* The verdict goes by the figure as it is shown. */
  const double value = round (100 * fmax (model->reliability, 0)) / 100;

  if (lower < POOR_RELIABILITY && upper >= ENOUGH_RELIABILITY)
    {
      tailor_sentences_add (
          text,
          _ ("There are too few answers to judge the reliability of the scores: it may "
             "be anything from %.2f to %.2f."),
          lower, upper);
      return FALSE;
    }

  if (value >= HIGH_RELIABILITY)
    tailor_sentences_add (text, _ ("The scores are highly reliable (%.2f)."), value);
  else if (value >= ENOUGH_RELIABILITY)
    tailor_sentences_add (text, _ ("The scores are reliable enough for most uses (%.2f)."), value);
  else if (value >= MODERATE_RELIABILITY)
    tailor_sentences_add (text, _ ("The scores are only moderately reliable (%.2f)."), value);
  else
    tailor_sentences_add (text, _ ("The scores are not reliable (%.2f)."), value);

  if (upper - lower > WIDE_INTERVAL)
    tailor_sentences_add (
        text, _ ("With so few answers, the true figure may lie from %.2f to %.2f."), lower, upper);

  return TRUE;
}

static void
describe_unlike_booklets (GString *text, const TailorItemAnalysis *analysis)
{
  double least = 1, most = 0;

  for (gsize b = 0; b < analysis->design->n_booklets; b++)
    if (analysis->design->booklet_sizes[b].n_persons >= ENOUGH_PERSONS)
      {
        least = fmin (least, analysis->booklet_kr20[b]);
        most = fmax (most, analysis->booklet_kr20[b]);
      }

  if (most - least > WIDE_RANGE)
    tailor_sentences_add (text, _ ("Within single booklets the figure runs from %.2f to %.2f."),
                          fmax (least, 0), most);
}

/* H gets a verdict only in a complete design. Where earlier answers decide what is asked, those who
 * answered both items of a pair are a selection, and H misleads. */
static void
describe_scores (GString *text, const TailorItemAnalysis *analysis)
{
  if (!describe_reliability (text, analysis->model))
    return;

  if (analysis->design->kind == TAILOR_DESIGN_BOOKLETS)
    describe_unlike_booklets (text, analysis);
  else if (analysis->design->kind == TAILOR_DESIGN_COMPLETE && !isnan (analysis->h))
    tailor_sentences_add (text, "%s", describe_scale (analysis->h));
}

static char *
write_sentence (const TailorAnswers *answers, const TailorItemAnalysis *analysis)
{
  const TailorBooklets *design = analysis->design;
  GString *text = g_string_new (NULL);
  gsize n_persons = 0;

  for (gsize set = 0; set < design->n_linked_sets; set++)
    n_persons += design->set_sizes[set].n_persons;
  if (n_persons > 0)
    describe_design (text, answers, analysis);

  if (n_persons < FEW_PERSONS || answers->n_items < 2)
    tailor_sentences_add (
        text, "%s",
        _ ("There are too few persons or items to judge the test’s reliability or its scale."));
  else if (isnan (analysis->model->reliability))
    tailor_sentences_add (
        text, "%s",
        _ ("The answers are too few, or vary too little, to judge the test’s reliability "
           "or its scale."));
  else
    describe_scores (text, analysis);

  return g_string_free (text, FALSE);
}

/* Returns a format that takes the names of @n items. */
static const char *
describe_verdict (TailorItemVerdict verdict, gsize n)
{
  switch (verdict)
    {
    case TAILOR_VERDICT_UNANSWERED:
      return ngettext ("Nobody answered the item %s.", "Nobody answered the items %s.", n);
    case TAILOR_VERDICT_FEW_ANSWERS:
      return ngettext ("The item %s has too few answers to be judged.",
                       "The items %s have too few answers to be judged.", n);
    case TAILOR_VERDICT_ALL_RIGHT:
      return ngettext ("The item %s is constant: every answer to it is right.",
                       "The items %s are constant: every answer to them is right.", n);
    case TAILOR_VERDICT_ALL_WRONG:
      return ngettext ("The item %s is constant: every answer to it is wrong.",
                       "The items %s are constant: every answer to them is wrong.", n);
    case TAILOR_VERDICT_MISKEYED:
      return ngettext ("The item %s is probably miskeyed: abler persons do worse on it.",
                       "The items %s are probably miskeyed: abler persons do worse on them.", n);
    default:
      return ngettext ("The item %s needs a look: abler persons do hardly better on it. It may be "
                       "too hard for all of them, be unclear, or have the wrong key.",
                       "The items %s need a look: abler persons do hardly better on them. They may "
                       "be too hard for all, be unclear, or have the wrong key.",
                       n);
    }
}

char *
tailor_inspect_describe_verdict (TailorItemVerdict verdict, const GPtrArray *names)
{
  g_autofree char *list = tailor_names_quote (names);

  return g_strdup_printf (describe_verdict (verdict, names->len), list);
}

static void
add_key_note (GPtrArray *notes, const TailorItemAnalysis *analysis)
{
  g_autoptr (GPtrArray) keys = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *list = NULL;

  for (gsize j = 0; j < analysis->answers->n_items; j++)
    {
      g_autofree char *key = tailor_item_find_likelier_key (analysis, j);

      if (key != NULL)
        g_ptr_array_add (
            keys, g_strdup_printf ("%s = %s", tailor_labels_get (analysis->answers->item_labels, j),
                                   key));
    }
  if (keys->len == 0)
    return;

  list = tailor_names_quote (keys);
  tailor_notes_add (notes, TAILOR_NOTE_WARNING,
                    ngettext ("The abler persons’ choices point to another key: %s. Read the item "
                              "before you change it.",
                              "The abler persons’ choices point to other keys: %s. Read the items "
                              "before you change them.",
                              keys->len),
                    list);
}

static void
add_item_notes (GPtrArray *notes, const TailorAnswers *answers, const TailorItemVerdict *verdicts)
{
  for (TailorItemVerdict verdict = TAILOR_VERDICT_UNANSWERED; verdict < TAILOR_N_VERDICTS;
       verdict++)
    {
      g_autoptr (GPtrArray) names = g_ptr_array_new ();
      g_autofree char *text = NULL;

      for (gsize j = 0; j < answers->n_items; j++)
        if (verdicts[j] == verdict)
          g_ptr_array_add (names, (char *) tailor_labels_get (answers->item_labels, j));
      if (names->len == 0)
        continue;

      text = tailor_inspect_describe_verdict (verdict, names);
      tailor_notes_add (
          notes, verdict == TAILOR_VERDICT_FEW_ANSWERS ? TAILOR_NOTE_INFO : TAILOR_NOTE_WARNING,
          "%s", text);
    }
}

static void
add_person_note (GPtrArray *notes, const TailorAnswers *answers, const TailorItemAnalysis *analysis)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  g_autofree char *list = NULL;

  for (gsize i = 0; i < answers->n_persons; i++)
    if (analysis->person_answered[i] == 0)
      g_ptr_array_add (names, (char *) tailor_labels_get (answers->person_labels, i));
  if (names->len == 0)
    return;

  list = tailor_names_quote (names);
  tailor_notes_add (notes, TAILOR_NOTE_INFO,
                    ngettext ("%'u person answered nothing: %s.",
                              "%'u persons answered nothing: %s.", names->len),
                    names->len, list);
}

/* How many persons answered both items of a pair, on average. */
static double
count_persons_per_pair (const TailorAnswers *answers, const TailorItemAnalysis *analysis)
{
  double n_pairs = 0;

  for (gsize i = 0; i < answers->n_persons; i++)
    n_pairs += analysis->person_answered[i] * (analysis->person_answered[i] - 1);

  return n_pairs / answers->n_items / (answers->n_items - 1);
}

static void
add_design_notes (GPtrArray *notes,
                  const TailorAnswers *answers,
                  const TailorItemAnalysis *analysis)
{
  const TailorBooklets *design = analysis->design;

  if (design->n_linked_sets > 1)
    tailor_notes_add (notes, TAILOR_NOTE_WARNING,
                      _ ("Compare scores and difficulties only within a linked set. Common items, "
                         "or persons who take items of several sets, would link the sets."));

  if (design->kind == TAILOR_DESIGN_SCATTERED && !isnan (analysis->h)
      && count_persons_per_pair (answers, analysis) < FEW_PERSONS)
    tailor_notes_add (notes, TAILOR_NOTE_INFO,
                      _ ("Few persons share any two items, which makes H too high."));
  if (analysis->pairs_are_sampled)
    tailor_notes_add (notes, TAILOR_NOTE_INFO,
                      _ ("There are very many pairs of items. H and alpha pair each item with a "
                         "random thousand others or more."));

  if (design->kind != TAILOR_DESIGN_COMPLETE)
    tailor_notes_add (
        notes, TAILOR_NOTE_INFO,
        _ ("The number right depends on which items a person got. The reliability and the items’ "
           "correlations are those of the adjusted scores, which allow for that."));
  else if (analysis->n_answers < answers->n_persons * answers->n_items)
    tailor_notes_add (
        notes, TAILOR_NOTE_INFO,
        _ ("The number right and KR-20 count a missing answer as not right. The reliability, the "
           "items’ statistics, H and the Guttman errors use only the answers given."));
}

void
tailor_inspect_add_words (TailorResult *result,
                          const TailorAnswers *answers,
                          const TailorItemAnalysis *analysis,
                          const TailorItemVerdict *verdicts)
{
  result->sentence = write_sentence (answers, analysis);
  add_item_notes (result->notes, answers, verdicts);
  add_key_note (result->notes, analysis);
  add_person_note (result->notes, answers, analysis);
  add_design_notes (result->notes, answers, analysis);
}
