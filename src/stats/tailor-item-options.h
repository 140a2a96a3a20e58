/* Who gave which answer to one item: its choices where a key was applied, or else its points. */

#pragma once

#include "stats/tailor-item-analysis.h"

typedef struct
{
  char *label;
  gboolean is_right; /* It is a key, or earns the full points. */
  double n;
  double mean_rest;   /* Of those who gave it, in standard deviations among all who answered. */
  double correlation; /* Of giving it with the rest score. */
} TailorOption;

/* Returns: (transfer full): a TailorOption for each answer that @item has. */
GArray *tailor_item_list_options (const TailorItemAnalysis *analysis, gsize item);
/* The place in that list of what @person gave, or TAILOR_NO_OPTION. */
int tailor_item_get_option (const TailorAnswers *answers, gsize person, gsize item);
gboolean tailor_item_has_choices (const TailorAnswers *answers, gsize item);

/* Returns: (transfer full) (nullable): the label of a choice that behaves like the right one, while
 * the key of @item does not. */
char *tailor_item_find_likelier_key (const TailorItemAnalysis *analysis, gsize item);
