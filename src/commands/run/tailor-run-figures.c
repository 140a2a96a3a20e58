#include "commands/run/tailor-run-figures.h"

#include <glib/gi18n.h>

#include "core/tailor-statistics.h"
#include "simulation/tailor-criterion.h"

/* More members than this add ink but no information. */
#define MAX_DRAWN 2500
/* Of many unlinked sets, only the largest are drawn. */
#define MAX_SETS_DRAWN 4
#define ALL_SETS G_MAXUINT32

/* The members of one kind that a figure draws: evenly spaced in file order. */
typedef struct
{
  TailorRunTag tag;
  gsize offset;
  gsize n_members;
  gsize n_drawn;
  TailorLabels *labels;
  TailorSets sets;
} Kind;

static Kind
get_kind (const TailorRun *run, TailorRunTag tag)
{
  const TailorAnswers *answers = run->cohort->answers;

  if (tag == TAILOR_RUN_TAG_PERSONS)
    return (Kind){ tag,
                   0,
                   answers->n_persons,
                   MIN (answers->n_persons, MAX_DRAWN),
                   answers->person_labels,
                   tailor_sets_of_persons (run->cohort) };

  return (Kind){ tag,
                 answers->n_persons,
                 answers->n_items,
                 MIN (answers->n_items, MAX_DRAWN),
                 answers->item_labels,
                 tailor_sets_of_items (run->cohort) };
}

static gsize
kind_get_member (const Kind *kind, gsize index)
{
  return kind->offset + index * kind->n_members / kind->n_drawn;
}

gssize
tailor_run_figure_get_member (const TailorRun *run, int tag, gsize index)
{
  const Kind kind = get_kind (run, tag);

  return (tag == TAILOR_RUN_TAG_PERSONS || tag == TAILOR_RUN_TAG_ITEMS) && index < kind.n_drawn
             ? (gssize) kind_get_member (&kind, index)
             : -1;
}

static TailorLayer
kind_get_style (const Kind *kind, TailorLayerKind layer_kind)
{
  const gboolean persons = kind->tag == TAILOR_RUN_TAG_PERSONS;

  return (TailorLayer){ layer_kind,
                        .colour = persons ? TAILOR_COLOUR_BLUE : TAILOR_COLOUR_VERMILION,
                        .marker = persons ? TAILOR_MARKER_CIRCLE : TAILOR_MARKER_DIAMOND };
}

/* Adds @layer, which has the data of the members drawn, with their names. */
static void
add_kind (TailorFigure *figure, const Kind *kind, TailorLayer layer)
{
  g_autofree guint32 *drawn =
      kind->n_drawn < kind->n_members ? g_new (guint32, kind->n_drawn) : NULL;
  g_autoptr (TailorLabels) labels = NULL;
  g_autofree char *label = NULL;
  const char *name = kind->tag == TAILOR_RUN_TAG_PERSONS ? _ ("Persons") : _ ("Items");

  for (gsize i = 0; drawn != NULL && i < kind->n_drawn; i++)
    drawn[i] = kind_get_member (kind, i) - kind->offset;
  /* Translators: such as “Persons (2,500 of 100,000)”. */
  label = drawn != NULL
              ? g_strdup_printf (_ ("%s (%'zu of %'zu)"), name, kind->n_drawn, kind->n_members)
              : g_strdup (name);
  labels = tailor_labels_select (kind->labels, drawn, kind->n_drawn);

  layer.label = label;
  layer.labels = labels;
  layer.tag = kind->tag;
  tailor_figure_add_layer (figure, &layer);
}

static void
add_selected (TailorFigure *figure, const Kind *kind, gsize member, TailorLayer layer)
{
  const guint32 index = member - kind->offset;
  g_autoptr (TailorLabels) labels = tailor_labels_select (kind->labels, &index, 1);

  layer.colour = TAILOR_COLOUR_INK;
  layer.emphasis = TAILOR_EMPHASIS_STRONG;
  layer.labels = labels;
  tailor_figure_add_layer (figure, &layer);
}

static gboolean
kind_has (const Kind *kind, gssize member)
{
  return member >= (gssize) kind->offset && member < (gssize) (kind->offset + kind->n_members);
}

static gboolean
is_in_set (const Kind *kind, gsize member, guint32 set)
{
  return set == ALL_SETS || kind->sets.set_of[member - kind->offset] == set;
}

/* The steps of a path are the rounds and, where it moves anyone, the final pass. */
static gsize
count_steps (const TailorRun *run)
{
  const gsize n_rounds = tailor_log_get_n_rounds (run->log);
  const gboolean has_pass =
      run->final_scores != NULL
      && (tailor_run_get_method (run)->traits & TAILOR_METHOD_RESCORES_AT_END);

  return n_rounds + has_pass;
}

/* Every step of the members of @kind that are drawn, or of the one @member. Those outside @set
 * get NAN. */
static float *
gather_paths (const TailorRun *run, const Kind *kind, gssize member, guint32 set)
{
  const gsize n_steps = count_steps (run), n_paths = member < 0 ? kind->n_drawn : 1;
  g_autofree gsize *members = g_new (gsize, n_paths);
  float *paths = g_new (float, (n_steps + 1) * n_paths);

  for (gsize p = 0; p < n_paths; p++)
    {
      members[p] = member < 0 ? kind_get_member (kind, p) : (gsize) member;
      paths[n_steps * n_paths + p] = run->final_scores != NULL ? run->final_scores[members[p]] : 0;
      if (!is_in_set (kind, members[p], set))
        paths[n_steps * n_paths + p] = NAN;
    }
  for (gsize step = 0; step < n_steps + (run->final_scores == NULL); step++)
    {
      const TailorRoundScores *round_scores = &tailor_log_get_round (run->log, step)->scores;
      const float *scores = kind->tag == TAILOR_RUN_TAG_PERSONS ? round_scores->person_scores
                                                                : round_scores->item_scores;

      for (gsize p = 0; p < n_paths; p++)
        paths[step * n_paths + p] =
            isnan (paths[n_steps * n_paths + p]) ? NAN : scores[members[p] - kind->offset];
    }

  return paths;
}

/* Cuts @paths off at @time, which it gives a step of its own, and fills in @layer's data. */
static TailorLayer
cut_paths (TailorLayer layer, float *paths, gsize n_paths, double time, const double *steps)
{
  const gsize last = (gsize) ceil (time);

  for (gsize p = 0; last > time && p < n_paths; p++)
    paths[last * n_paths + p] +=
        (last - time) * (paths[(last - 1) * n_paths + p] - paths[last * n_paths + p]);

  layer.n = last + 1;
  layer.x = steps;
  layer.n_paths = n_paths;
  layer.paths = paths;

  return layer;
}

static void
widen (const float *values, gsize n, TailorAxis *axis)
{
  float low = axis->minimum, high = axis->maximum;

#pragma omp simd reduction(min : low) reduction(max : high)
  for (gsize i = 0; i < n; i++)
    {
      low = values[i] < low ? values[i] : low;
      high = values[i] > high ? values[i] : high;
    }
  axis->minimum = low;
  axis->maximum = high;
}

static const char *
describe_steps (const TailorRun *run)
{
  if (tailor_method_is_one_by_one (tailor_log_get_settings (run->log)))
    return _ ("Round (in each, some persons take their whole test)");

  return count_steps (run) > tailor_log_get_n_rounds (run->log)
             ? _ ("Round (the last step is the final pass)")
             : _ ("Round");
}

/* @title is (nullable). */
static void
add_order_panel (TailorFigure *figure,
                 const TailorRun *run,
                 double round,
                 gssize selected,
                 guint32 set,
                 const char *title)
{
  const Kind kinds[] = { get_kind (run, TAILOR_RUN_TAG_PERSONS),
                         get_kind (run, TAILOR_RUN_TAG_ITEMS) };
  const gsize n_rounds = tailor_log_get_n_rounds (run->log), n_steps = count_steps (run);
  const double shown = CLAMP (round, 0, n_rounds);
  /* The final pass plays during the last round. */
  const double time =
      n_rounds > 0 ? shown + (n_steps - n_rounds) * MAX (shown - (n_rounds - 1), 0) : n_steps;
  g_autofree double *steps = g_new (double, n_steps + 1);
  TailorAxis scores = { tailor_run_get_score_title (run), .minimum = INFINITY,
                        .maximum = -INFINITY };
  float *paths[G_N_ELEMENTS (kinds)];
  double margin;

  for (gsize step = 0; step <= n_steps; step++)
    steps[step] = MIN (step, time);
  for (gsize k = 0; k < G_N_ELEMENTS (kinds); k++)
    {
      paths[k] = gather_paths (run, &kinds[k], -1, set);
      widen (paths[k], (n_steps + 1) * kinds[k].n_drawn, &scores);
    }
  if (scores.minimum > scores.maximum)
    scores.minimum = scores.maximum = 0;
  margin = scores.maximum > scores.minimum ? 0.03 * (scores.maximum - scores.minimum) : 1;
  scores.minimum -= margin;
  scores.maximum += margin;
  tailor_figure_add_panel (
      figure, &(TailorPanel){ .title = title,
                              .x = { describe_steps (run), TAILOR_AXIS_WHOLE, 0, MAX (n_steps, 1) },
                              .y = scores });

  for (gsize k = 0; k < G_N_ELEMENTS (kinds); k++)
    {
      add_kind (figure, &kinds[k],
                cut_paths (kind_get_style (&kinds[k], TAILOR_LAYER_PATHS), paths[k],
                           kinds[k].n_drawn, time, steps));
      g_free (paths[k]);
    }
  for (gsize k = 0; k < G_N_ELEMENTS (kinds); k++)
    if (kind_has (&kinds[k], selected) && is_in_set (&kinds[k], selected, set))
      {
        g_autofree float *path = gather_paths (run, &kinds[k], selected, set);

        add_selected (
            figure, &kinds[k], selected,
            cut_paths (kind_get_style (&kinds[k], TAILOR_LAYER_PATHS), path, 1, time, steps));
      }
}

/* Each unlinked set has a continuum of its own. */
TailorFigure *
tailor_run_order_figure (const TailorRun *run, double round, gssize selected)
{
  const TailorBooklets *design = run->cohort->design;
  TailorFigure *figure = tailor_figure_new ("order", _ ("Joint order"),
                                            _ ("The path of each person and item over the rounds. "
                                               "A person above an item is expected to pass it."));
  g_autofree double *sizes = NULL;
  g_autofree guint32 *by_size = NULL;

  if (!tailor_run_is_split (run))
    {
      add_order_panel (figure, run, round, selected, ALL_SETS, NULL);
      return figure;
    }

  sizes = g_new (double, design->n_linked_sets);
  by_size = g_new (guint32, design->n_linked_sets);
  for (gsize set = 0; set < design->n_linked_sets; set++)
    sizes[set] = -(double) design->set_sizes[set].n_persons;
  tailor_order (sizes, design->n_linked_sets, by_size);
  for (gsize k = 0; k < MIN (design->n_linked_sets, MAX_SETS_DRAWN); k++)
    {
      g_autofree char *title = g_strdup_printf (_ ("Set %u of %zu, on its own scale"),
                                                by_size[k] + 1, design->n_linked_sets);

      add_order_panel (figure, run, round, selected, by_size[k], title);
    }

  return figure;
}

/* Replaces @values by ranks: in one joint order in a simulation; on real answers, which put persons
 * and items on no common scale, as percentiles within each kind and linked set. Only those who have
 * both a score and a true position are ranked. Returns the length of a joint order. */
static gsize
rank (const TailorRun *run, double *values)
{
  const gsize n_persons = run->cohort->answers->n_persons, n_items = run->cohort->answers->n_items;

  for (gsize m = 0; m < n_persons + n_items; m++)
    if (isnan (run->positions[m]) || (run->final_scores != NULL && isnan (run->final_scores[m])))
      values[m] = NAN;
  if (run->cohort->abilities != NULL)
    return tailor_rank (values, n_persons + n_items, values);

  tailor_sets_find_percentiles (tailor_sets_of_persons (run->cohort), values, n_persons, values);
  tailor_sets_find_percentiles (tailor_sets_of_items (run->cohort), values + n_persons, n_items,
                                values + n_persons);
  for (gsize m = 0; m < n_persons + n_items; m++)
    values[m] *= 100;

  return 0;
}

static double *
rank_at (const TailorRun *run, gsize round)
{
  double *ranks = g_new (double, run->cohort->answers->n_persons + run->cohort->answers->n_items);

  tailor_run_get_scores (run, round, ranks);
  rank (run, ranks);

  return ranks;
}

static TailorFigure *
new_ranks_figure (const TailorRun *run, gsize n)
{
  TailorFigure *figure;

  if (run->cohort->abilities != NULL)
    {
      figure = tailor_figure_new ("ranks", _ ("Computed against true rank"),
                                  _ ("Each person and item, by true and computed rank. A perfect "
                                     "order lies on the diagonal."));
      tailor_figure_add_panel (
          figure, &(TailorPanel){ .x = { _ ("True rank"), TAILOR_AXIS_WHOLE, 0, n + 1 },
                                  .y = { _ ("Computed rank"), TAILOR_AXIS_WHOLE, 0, n + 1 } });
    }
  else
    {
      figure = tailor_figure_new ("ranks", _ ("Agreement with the full test"),
                                  _ ("Each person and item, by percentile on all answers and on "
                                     "those asked. Full agreement lies on the diagonal."));
      tailor_figure_add_panel (
          figure,
          &(TailorPanel){ .title = tailor_cohort_is_unlinked (run->cohort)
                                       ? _ ("Within each linked set")
                                       : NULL,
                          .x = { _ ("Percentile on all answers"), TAILOR_AXIS_LINEAR, 0, 100 },
                          .y = { _ ("Computed percentile"), TAILOR_AXIS_LINEAR, 0, 100 } });
    }
  tailor_figure_set_aspect (figure, 1.2);
  tailor_figure_add_layer (figure,
                           &(TailorLayer){ TAILOR_LAYER_DIAGONAL, .dash = TAILOR_DASH_DASHED });

  return figure;
}

TailorFigure *
tailor_run_ranks_figure (const TailorRun *run, double round, gssize selected)
{
  const Kind kinds[] = { get_kind (run, TAILOR_RUN_TAG_PERSONS),
                         get_kind (run, TAILOR_RUN_TAG_ITEMS) };
  const double shown = CLAMP (round, 0, tailor_log_get_n_rounds (run->log));
  g_autofree double *ranks = rank_at (run, (gsize) shown);
  g_autofree double *next = shown > floor (shown) ? rank_at (run, (gsize) shown + 1) : NULL;
  g_autofree double *xy = g_new (double, 2 * MAX_DRAWN);
  g_autofree double *true_ranks =
      g_memdup2 (run->positions, (kinds[0].n_members + kinds[1].n_members) * sizeof (double));
  TailorFigure *figure = new_ranks_figure (run, rank (run, true_ranks));

  for (gsize m = 0; next != NULL && m < kinds[0].n_members + kinds[1].n_members; m++)
    ranks[m] += (shown - floor (shown)) * (next[m] - ranks[m]);

  for (gsize k = 0; k < G_N_ELEMENTS (kinds); k++)
    {
      TailorLayer layer = kind_get_style (&kinds[k], TAILOR_LAYER_POINTS);

      for (gsize i = 0; i < kinds[k].n_drawn; i++)
        {
          xy[i] = true_ranks[kind_get_member (&kinds[k], i)];
          xy[MAX_DRAWN + i] = ranks[kind_get_member (&kinds[k], i)];
        }
      layer.n = kinds[k].n_drawn;
      layer.x = xy;
      layer.y = xy + MAX_DRAWN;
      add_kind (figure, &kinds[k], layer);
    }
  for (gsize k = 0; k < G_N_ELEMENTS (kinds); k++)
    if (kind_has (&kinds[k], selected))
      add_selected (figure, &kinds[k], selected,
                    (TailorLayer){ TAILOR_LAYER_POINTS, .marker = TAILOR_MARKER_RING, .n = 1,
                                   .x = true_ranks + selected, .y = ranks + selected });

  return figure;
}

TailorFigure *
tailor_run_fill_figure (const TailorRun *run, double round)
{
  g_autoptr (TailorTable) table = tailor_run_fill_table (run);
  const gsize n_rounds = tailor_log_get_n_rounds (run->log);
  const double shown = CLAMP (round, 0, n_rounds);
  const gsize last = (gsize) ceil (shown);
  g_autofree double *x =
      g_memdup2 (tailor_table_get_numbers (table, 0), (n_rounds + 1) * sizeof (double));
  g_autofree double *y =
      g_memdup2 (tailor_table_get_numbers (table, 1), (n_rounds + 1) * sizeof (double));
  const double n_items = run->cohort->answers->n_items;
  const double reach = CLAMP (1.08 * x[n_rounds], 1, n_items);
  TailorFigure *figure = tailor_figure_new (
      "fill", _ ("Percent of fill"),
      _ ("The share of person–item pairs that are observed or implied, against the responses per "
         "person. The dashed base rate is what asking alone would fill."));

  tailor_figure_add_panel (
      figure, &(TailorPanel){ .x = { _ ("Responses per person"), TAILOR_AXIS_LINEAR, 0, reach },
                              .y = { _ ("Pairs filled"), TAILOR_AXIS_PERCENT, 0, 1.02 } });
  tailor_figure_add_layer (figure, &(TailorLayer){ TAILOR_LAYER_LINE, _ ("Base rate"),
                                                   TAILOR_COLOUR_MUTED, TAILOR_DASH_DASHED, .n = 2,
                                                   .x = (const double[]){ 0, reach },
                                                   .y = (const double[]){ 0, reach / n_items } });

  if (last > shown)
    {
      x[last] += (last - shown) * (x[last - 1] - x[last]);
      y[last] += (last - shown) * (y[last - 1] - y[last]);
    }
  tailor_figure_add_layer (figure,
                           &(TailorLayer){ TAILOR_LAYER_LINE, _ ("Observed and implied"),
                                           TAILOR_COLOUR_GREEN, .n = last + 1, .x = x, .y = y });
  tailor_figure_add_layer (figure,
                           &(TailorLayer){ TAILOR_LAYER_POINTS, .colour = TAILOR_COLOUR_GREEN,
                                           .n = 1, .x = x + last, .y = y + last });

  return figure;
}
