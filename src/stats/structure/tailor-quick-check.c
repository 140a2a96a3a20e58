#include "stats/structure/tailor-quick-check.h"

#include <glib/gi18n.h>
#include <math.h>

#include "core/tailor-names.h"
#include "stats/structure/tailor-structure.h"

/* Fewer persons or items show nothing. */
#define MIN_PERSONS 50
#define MIN_ITEMS 5
/* An item is reversed if its correlation with ability is below this, and by so many errors. */
#define REVERSED_CORRELATION (-0.1)
#define REVERSED_Z (-4.0)

static gboolean
is_reversed (const TailorResiduals *residuals, gsize j)
{
  const double correlation = residuals->loadings[j] / sqrt (residuals->variances[j]);
  double n_answers = 0;

  for (gsize k = 0; k < residuals->n_items; k++)
    n_answers = MAX (n_answers, residuals->counts[j * residuals->n_items + k]);

  return correlation < REVERSED_CORRELATION && correlation * sqrt (n_answers) < REVERSED_Z;
}

static gboolean
note_abilities (const TailorStructure *structure, GPtrArray *notes)
{
  if (structure->areas->n_areas == 1)
    return FALSE;

  tailor_notes_add (notes, TAILOR_NOTE_INFO, "%s",
                    _ ("This test seems to measure more than one ability, while this result takes "
                       "it to measure one. Two sets of its items may then rank the same persons "
                       "differently. Checks shows the items of each ability."));

  return TRUE;
}

static gboolean
note_dependence (const TailorStructure *structure, GPtrArray *notes)
{
  for (guint s = 0; s < structure->sets->len; s++)
    if (g_array_index (structure->sets, TailorDependentSet, s).matters)
      {
        tailor_notes_add (
            notes, TAILOR_NOTE_INFO, "%s",
            _ ("Some items depend on each other, as the questions on one passage do. "
               "A second answer from such a set tells less than it seems to, so "
               "scores are less precise than their errors say. Checks lists the sets."));
        return TRUE;
      }

  return FALSE;
}

static gboolean
note_reversed (const TailorStructure *structure, const TailorLabels *labels, GPtrArray *notes)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  g_autofree char *list = NULL;

  for (gsize j = 0; j < structure->n_items; j++)
    if (is_reversed (structure->residuals, j))
      g_ptr_array_add (names, (char *) tailor_labels_get (labels, structure->items[j]));
  if (names->len == 0)
    return FALSE;

  list = tailor_names_quote (names);
  tailor_notes_add (
      notes, TAILOR_NOTE_WARNING,
      _ ("Abler persons do worse on these items, which may be miskeyed and weaken this "
         "result: %s. Checks says more."),
      list);

  return TRUE;
}

TailorFaults
tailor_quick_check_add_notes (const TailorAnswers *answers, TailorFaults wanted, GPtrArray *notes)
{
  g_autoptr (TailorStructure) structure = NULL;
  TailorFaults faults = 0;

  if (answers->n_persons < MIN_PERSONS || answers->n_items < MIN_ITEMS)
    return 0;

  structure = tailor_structure_find (answers, &(TailorStructureOptions){ .quick = TRUE }, NULL);
  if ((wanted & TAILOR_FAULT_REVERSED) && answers->item_labels != NULL
      && note_reversed (structure, answers->item_labels, notes))
    faults |= TAILOR_FAULT_REVERSED;
  if ((wanted & TAILOR_FAULT_ABILITIES) && note_abilities (structure, notes))
    faults |= TAILOR_FAULT_ABILITIES;
  if ((wanted & TAILOR_FAULT_DEPENDENCE) && note_dependence (structure, notes))
    faults |= TAILOR_FAULT_DEPENDENCE;

  return faults;
}
