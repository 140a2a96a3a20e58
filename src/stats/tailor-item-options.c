#include "stats/tailor-item-options.h"

#include "core/tailor-statistics.h"

/* A key whose correlation with the rest is this high is not doubted. */
#define SOUND_CORRELATION 0.2
/* Those who chose the likelier key are abler than those who chose the key by this many standard
 * errors, and abler than all others by that many. */
#define Z_AGAINST_KEY 2.5
#define Z_AGAINST_ALL 3

static void
clear_option (gpointer option)
{
  g_free (((TailorOption *) option)->label);
}

gboolean
tailor_item_has_choices (const TailorAnswers *answers, gsize item)
{
  return answers->choices != NULL && answers->choices->items[item].labels != NULL;
}

int
tailor_item_get_option (const TailorAnswers *answers, gsize person, gsize item)
{
  if (tailor_answers_get (answers, person, item) == TAILOR_MISSING)
    return TAILOR_NO_OPTION;

  return tailor_item_has_choices (answers, item)
             ? tailor_raw_choices_get (answers->choices, person, item)
             : (int) tailor_answers_get_points (answers, person, item);
}

static GArray *
name_options (const TailorAnswers *answers, gsize item)
{
  const TailorItemOptions *choices =
      tailor_item_has_choices (answers, item) ? &answers->choices->items[item] : NULL;
  const guint n = choices != NULL ? tailor_labels_get_length (choices->labels)
                                  : tailor_answers_get_full_points (answers, item) + 1;
  GArray *options = g_array_sized_new (FALSE, FALSE, sizeof (TailorOption), n);

  g_array_set_clear_func (options, clear_option);
  for (guint k = 0; k < n; k++)
    {
      const TailorOption option = {
        .label = choices != NULL ? g_strdup (tailor_labels_get (choices->labels, k))
                                 : g_strdup_printf ("%u", k),
        .is_right = choices != NULL ? (choices->keys >> k & 1) != 0 : k == n - 1,
      };

      g_array_append_val (options, option);
    }

  return options;
}

GArray *
tailor_item_list_options (const TailorItemAnalysis *analysis, gsize item)
{
  GArray *list = name_options (analysis->answers, item);
  TailorOption *options = &g_array_index (list, TailorOption, 0);
  g_autofree double *sums = g_new0 (double, list->len);
  g_auto (TailorItemColumn) column = { 0 };
  TailorMoments all = { 0 };
  double sd;

  tailor_column_reader_read (analysis->columns, item, &column);
  for (gsize a = 0; a < column.n; a++)
    {
      const int k = tailor_item_get_option (analysis->answers, column.persons[a], item);
      const double rest =
          tailor_item_analysis_get_rest (analysis, column.persons[a], item, column.points[a]);

      if (k == TAILOR_NO_OPTION)
        continue;
      options[k].n++;
      sums[k] += rest;
      tailor_moments_add (&all, rest);
    }

  sd = all.squares > 1e-12 ? sqrt (all.squares / all.n) : NAN;
  for (guint k = 0; k < list->len; k++)
    {
      options[k].mean_rest = (tailor_ratio (sums[k], options[k].n) - all.mean) / sd;
      options[k].correlation =
          options[k].mean_rest * sqrt (tailor_ratio (options[k].n, all.n - options[k].n));
    }

  return list;
}

char *
tailor_item_find_likelier_key (const TailorItemAnalysis *analysis, gsize item)
{
  g_autoptr (GArray) list = NULL;
  const TailorOption *key = NULL, *rival = NULL;

  if (!tailor_item_has_choices (analysis->answers, item)
      || analysis->item_rest[item] >= SOUND_CORRELATION)
    return NULL;

  list = tailor_item_list_options (analysis, item);
  for (guint k = 0; k < list->len; k++)
    {
      const TailorOption *option = &g_array_index (list, TailorOption, k);
      const TailorOption **best = option->is_right ? &key : &rival;

      if (!isnan (option->correlation)
          && (*best == NULL || option->correlation > (*best)->correlation))
        *best = option;
    }

  if (rival == NULL || rival->correlation * sqrt (analysis->item_answered[item]) < Z_AGAINST_ALL
      || (key != NULL
          && (rival->mean_rest - key->mean_rest) / sqrt (1 / rival->n + 1 / key->n)
                 < Z_AGAINST_KEY))
    return NULL;

  return g_strdup (rival->label);
}
