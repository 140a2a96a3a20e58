/* What the parts of the `equate` job share. */

#pragma once

#include "commands/equate/tailor-equate-settings.h"
#include "forms/equating/tailor-equating.h"

/* Scores on X, from @first to @last. */
typedef struct
{
  gsize first;
  gsize last;
} TailorScoreRange;

/* It owns every member but the request. */
typedef struct
{
  const TailorRequest *request;
  GPtrArray *notes;
  TailorFormPair *pair;
  GArray *left_out;  /* (nullable): of guint32. */
  GArray *abilities; /* Of double: the user's quadrature, or empty. */
  GArray *weights;

  TailorEquating *equating;
  TailorEquatingMethod method;
  /* By method and score on X. NULL for a method that the data rule out. */
  double *conversions[TAILOR_N_EQUATING_METHODS];
  TailorScores *scores[TAILOR_SIDES]; /* Of each form's own group. */
  double *errors;                     /* (nullable): by score on X. */
  gboolean errors_failed;
  double link_error;
} TailorEquateFindings;

/* Reads the file that the setting "quadrature" names, if any. The weights come to sum to 1. */
gboolean
tailor_equate_read_quadrature (TailorEquateFindings *self, TailorContext *context, GError **error);

/* The scores that are left when @share of X's group is cut off at each end. */
TailorScoreRange tailor_equate_get_range (const TailorEquateFindings *self, double share);
/* Half the width of the 95% interval at @score, or NAN where no error is known. */
double tailor_equate_get_margin (const TailorEquateFindings *self, gsize score);

void tailor_equate_summarise (TailorResult *result, const TailorEquateFindings *self);
void tailor_equate_add_notes (TailorResult *result, const TailorEquateFindings *self);
void tailor_equate_add_tables (TailorResult *result, const TailorEquateFindings *self);
void tailor_equate_add_figures (TailorResult *result, const TailorEquateFindings *self);

static inline gsize
tailor_equate_get_top (const TailorEquateFindings *self, TailorTestSide side)
{
  return self->equating->forms[side].top;
}

/* Returns: (transfer none): the conversion by the method in force. */
static inline const double *
tailor_equate_get_equivalents (const TailorEquateFindings *self)
{
  return self->conversions[self->method];
}

static inline const TailorAnchorItem *
tailor_equate_get_common_item (const TailorEquateFindings *self, guint index)
{
  return &g_array_index (self->equating->anchor->items, TailorAnchorItem, index);
}

/* Returns: (transfer none) */
static inline const char *
tailor_equate_get_common_label (const TailorEquateFindings *self, guint index, TailorTestSide side)
{
  return tailor_labels_get (tailor_form_get_labels (&self->pair->forms[side]),
                            tailor_equate_get_common_item (self, index)->items[side]);
}
