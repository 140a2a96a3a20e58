/* The design of a test, shown: who was offered what. */

#include <glib/gi18n.h>
#include <math.h>

#include "commands/data/tailor-inspect.h"
#include "core/tailor-names.h"

/* Half the height of a booklet's bar, where rows are 1 apart. */
#define HALF_BAR 0.36
/* A scattered design is drawn from an even sample of persons, with about this many answers. */
#define MAX_POINTS 20000

static const TailorChoice kinds[] = {
  { "complete", N_ ("Complete"), TAILOR_DESIGN_COMPLETE },
  { "booklets", N_ ("Booklets"), TAILOR_DESIGN_BOOKLETS },
  { "scattered", N_ ("Scattered"), TAILOR_DESIGN_SCATTERED },
  { NULL },
};

GPtrArray *
tailor_inspect_list_set_items (const TailorAnswers *answers, const TailorBooklets *design)
{
  GPtrArray *sets = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);

  for (gsize set = 0; set < design->n_linked_sets; set++)
    g_ptr_array_add (sets, g_ptr_array_sized_new (design->set_sizes[set].n_items));
  for (gsize j = 0; j < answers->n_items; j++)
    if (design->set_of_item[j] != TAILOR_UNPLACED)
      g_ptr_array_add (sets->pdata[design->set_of_item[j]],
                       (char *) tailor_labels_get (answers->item_labels, j));

  return sets;
}

static const guint64 *
get_items (const TailorBooklets *design, gsize booklet)
{
  return design->booklet_items + booklet * design->stride;
}

static guint32
get_set (const TailorBooklets *design, gsize booklet)
{
  return design->set_of_item[tailor_bits_find (get_items (design, booklet), 0)];
}

/* The number of the items of @booklet that are in some other booklet too. */
static gsize
count_shared (const TailorBooklets *design, gsize booklet)
{
  g_autofree guint64 *elsewhere = g_new0 (guint64, design->stride);

  for (gsize other = 0; other < design->n_booklets; other++)
    for (gsize w = 0; other != booklet && w < design->stride; w++)
      elsewhere[w] |= get_items (design, other)[w];

  return tailor_bits_count_both (get_items (design, booklet), elsewhere, design->stride);
}

static TailorTable *
make_booklet_table (const TailorItemAnalysis *analysis)
{
  static const TailorColumn columns[] = {
    { "booklet", N_ ("Booklet"), TAILOR_COLUMN_NUMBER },
    { "persons", N_ ("Persons"), TAILOR_COLUMN_NUMBER },
    { "items", N_ ("Items"), TAILOR_COLUMN_NUMBER },
    { "shared_items", N_ ("Shared items"), TAILOR_COLUMN_NUMBER, 0,
      N_ ("Those that another booklet has too") },
    { "mean_score", N_ ("Mean score"), TAILOR_COLUMN_NUMBER, 2 },
    { "kr20", N_ ("Reliability"), TAILOR_COLUMN_NUMBER, 3,
      N_ ("KR-20 or Cronbach’s alpha, among those who took the booklet") },
    { "linked_set", N_ ("Linked set"), TAILOR_COLUMN_NUMBER },
    { NULL },
  };
  const TailorBooklets *design = analysis->design;
  TailorTable *table =
      tailor_table_new (TAILOR_INSPECT_BOOKLET_TABLE, _ ("Booklets"), TAILOR_JSON_OBJECTS, columns);

  tailor_table_add_rows (table, design->n_booklets);
  for (gsize b = 0; b < design->n_booklets; b++)
    {
      const double cells[] = {
        b + 1,
        design->booklet_sizes[b].n_persons,
        design->booklet_sizes[b].n_items,
        count_shared (design, b),
        analysis->booklet_right[b],
        analysis->booklet_kr20[b],
        get_set (design, b) + 1,
      };

      for (gsize c = 0; c < G_N_ELEMENTS (cells); c++)
        tailor_table_set_number (table, b, c, cells[c]);
    }

  return table;
}

static TailorTable *
make_set_table (const TailorAnswers *answers, const TailorBooklets *design)
{
  static const TailorColumn columns[] = {
    { "linked_set", N_ ("Linked set"), TAILOR_COLUMN_NUMBER },
    { "persons", N_ ("Persons"), TAILOR_COLUMN_NUMBER },
    { "items", N_ ("Items"), TAILOR_COLUMN_NUMBER },
    { "item_names", N_ ("Names of the items"), TAILOR_COLUMN_TEXT },
    { NULL },
  };
  TailorTable *table =
      tailor_table_new (TAILOR_INSPECT_SET_TABLE, _ ("Linked sets"), TAILOR_JSON_OBJECTS, columns);
  g_autoptr (GPtrArray) sets = tailor_inspect_list_set_items (answers, design);

  tailor_table_add_rows (table, design->n_linked_sets);
  for (guint32 set = 0; set < design->n_linked_sets; set++)
    {
      g_autofree char *names = tailor_names_join (sets->pdata[set]);

      tailor_table_set_number (table, set, 0, set + 1);
      tailor_table_set_number (table, set, 1, design->set_sizes[set].n_persons);
      tailor_table_set_number (table, set, 2, design->set_sizes[set].n_items);
      tailor_table_set_text (table, set, 3, names);
    }

  return table;
}

/* Each linked set has its own colour, until the colours run out. */
static TailorColour
get_colour (guint32 set)
{
  return set % TAILOR_N_SERIES_COLOURS;
}

/* Returns: (transfer full) (nullable): the legend's entry for @colour, if it stands for one set of
 * several. */
static char *
name_colour (const TailorBooklets *design, TailorColour colour)
{
  if (design->n_linked_sets < 2 || design->n_linked_sets > TAILOR_N_SERIES_COLOURS)
    return NULL;

  return g_strdup_printf (_ ("Linked set %u"), colour + 1);
}

static void
append_number (GArray *numbers, double number)
{
  g_array_append_val (numbers, number);
}

static GArray *
new_numbers (void)
{
  return g_array_new (FALSE, FALSE, sizeof (double));
}

/* A bar in the booklet's row over each run of its items. Item j lies at j + 1. */
static void
add_bars (TailorFigure *figure, const TailorBooklets *design, gsize booklet, gsize n_items)
{
  const guint64 *items = get_items (design, booklet);
  const TailorColour colour = get_colour (get_set (design, booklet));
  g_autofree char *label = name_colour (design, colour);
  g_autoptr (GArray) x = new_numbers ();
  g_autoptr (GArray) lower = new_numbers ();
  g_autoptr (GArray) upper = new_numbers ();

  for (gsize j = 0; j < n_items; j++)
    {
      if (!tailor_bits_get (items, j))
        continue;
      if (j == 0 || !tailor_bits_get (items, j - 1))
        append_number (x, j + 0.5);
      if (j + 1 == n_items || !tailor_bits_get (items, j + 1))
        {
          append_number (x, j + 1.5);
          append_number (x, NAN);
        }
    }
  for (guint k = 0; k < x->len; k++)
    {
      const double row = isnan (g_array_index (x, double, k)) ? NAN : (double) booklet;

      append_number (lower, row - HALF_BAR);
      append_number (upper, row + HALF_BAR);
    }

  tailor_figure_add_layer (
      figure, &(TailorLayer){ TAILOR_LAYER_BAND, label, colour, .emphasis = TAILOR_EMPHASIS_STRONG,
                              .n = x->len, .x = (double *) x->data, .lower = (double *) lower->data,
                              .upper = (double *) upper->data });
}

static TailorAxis
make_item_axis (const TailorAnswers *answers)
{
  return (TailorAxis){ _ ("Item, in the order of the file"), TAILOR_AXIS_WHOLE, 0.5,
                       answers->n_items + 0.5 };
}

static void
draw_booklets (TailorFigure *figure, const TailorAnswers *answers, const TailorBooklets *design)
{
  g_autoptr (TailorLabels) rows = tailor_labels_new ();

  for (gsize b = 0; b < design->n_booklets; b++)
    {
      g_autofree char *row =
          g_strdup_printf ("%zu (%zu)", b + 1, design->booklet_sizes[b].n_persons);

      tailor_labels_append (rows, row, -1);
    }
  tailor_figure_add_panel (figure,
                           &(TailorPanel){ .x = make_item_axis (answers),
                                           .y = { _ ("Booklet (persons)"), TAILOR_AXIS_CATEGORIES,
                                                  .categories = rows } });
  for (gsize b = 0; b < design->n_booklets; b++)
    add_bars (figure, design, b, answers->n_items);
}

/* A point for each answer of every @step-th person whose set has @colour. */
static void
add_points (TailorFigure *figure,
            const TailorAnswers *answers,
            const TailorBooklets *design,
            TailorColour colour,
            gsize step)
{
  g_autofree char *label = name_colour (design, colour);
  g_autoptr (GArray) x = new_numbers ();
  g_autoptr (GArray) y = new_numbers ();

  for (gsize i = 0; i < answers->n_persons; i += step)
    if (get_colour (design->set_of_person[i]) == colour)
      for (TailorWalk at = tailor_answers_walk (answers, i); tailor_walk_next (&at);)
        {
          append_number (x, at.item + 1);
          append_number (y, i + 1);
        }

  if (x->len > 0)
    tailor_figure_add_layer (
        figure, &(TailorLayer){ TAILOR_LAYER_POINTS, label, colour, .marker = TAILOR_MARKER_SQUARE,
                                .n = x->len, .x = (double *) x->data, .y = (double *) y->data });
}

static void
draw_scattered (TailorFigure *figure, const TailorAnswers *answers, const TailorBooklets *design)
{
  const gsize step = 1 + tailor_answers_count (answers) / MAX_POINTS;

  tailor_figure_add_panel (
      figure, &(TailorPanel){ .x = make_item_axis (answers),
                              .y = { step > 1 ? _ ("Person (an even sample)") : _ ("Person"),
                                     TAILOR_AXIS_WHOLE } });
  for (TailorColour colour = 0; colour < MIN (design->n_linked_sets, TAILOR_N_SERIES_COLOURS);
       colour++)
    add_points (figure, answers, design, colour, step);
}

static TailorFigure *
make_figure (const TailorAnswers *answers, const TailorBooklets *design)
{
  TailorFigure *figure =
      tailor_figure_new (TAILOR_INSPECT_DESIGN_FIGURE, _ ("Who was offered what"),
                         _ ("The items of each booklet or, where there are no booklets, those that "
                            "each person answered."));

  if (design->kind == TAILOR_DESIGN_BOOKLETS)
    draw_booklets (figure, answers, design);
  else
    draw_scattered (figure, answers, design);

  return figure;
}

void
tailor_inspect_add_design (TailorResult *result,
                           const TailorAnswers *answers,
                           const TailorItemAnalysis *analysis)
{
  static const TailorColumn kind = { "design", N_ ("Design"), TAILOR_COLUMN_TEXT,
                                     .wording = kinds };
  static const TailorColumn n_sets = { "n_linked_sets", N_ ("Linked sets"), TAILOR_COLUMN_NUMBER };
  const TailorBooklets *design = analysis->design;

  tailor_result_add_text (result, &kind, tailor_choices_find (kinds, design->kind)->name);
  tailor_result_add_value (result, &n_sets, design->n_linked_sets);
  if (design->kind == TAILOR_DESIGN_BOOKLETS)
    tailor_result_add_table (result, make_booklet_table (analysis));
  if (design->n_linked_sets > 1)
    tailor_result_add_table (result, make_set_table (answers, design));
  if (design->kind != TAILOR_DESIGN_COMPLETE)
    tailor_result_add_figure (result, make_figure (answers, design));
}
