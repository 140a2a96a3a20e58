#include "tailoring/bayes/tailor-step-gaps.h"

#include "tailoring/bayes/tailor-snapshot.h"

/* Before any answer, an item's steps share this many logits equally. */
#define USUAL_RANGE 4.0
/* The prior precisions of the logarithm of a gap, and of their mean over the test. */
#define GAP_PRECISION 3.0
#define MEAN_PRECISION 3.0
/* The gaps move at once though they depend on each other, so each takes only a part of its step. */
#define DAMPING 0.8
#define LONGEST_STEP 0.5
/* The gaps that a prior bank gives count as within these bounds. */
#define NARROWEST 0.1
#define WIDEST 6.0

/* The gap between the steps of k and k + 1 points. Both members are logarithms. */
typedef struct
{
  double size;
  double expected;
} Gap;

struct _TailorStepGaps
{
  TailorBayesItem *items;
  gsize n_items;
  gsize n_steps;
  /* Both have a place for each step, item after item. An item's last gap is not used. */
  double *offsets;
  Gap *gaps;
  double excess; /* By which the gaps exceed what was expected, on average. */
};

static gsize
get_place (const TailorStepGaps *self, const TailorBayesItem *item)
{
  return item->offsets - self->offsets;
}

static void
set_offsets (TailorStepGaps *self, const TailorBayesItem *item)
{
  double *offsets = self->offsets + get_place (self, item);
  const Gap *gaps = self->gaps + get_place (self, item);
  double sum = 0;

  offsets[0] = 0;
  for (guint k = 1; k < item->full_points; k++)
    {
      offsets[k] = offsets[k - 1] - exp (gaps[k - 1].size);
      sum += offsets[k];
    }
  for (guint k = 0; k < item->full_points; k++)
    offsets[k] -= sum / item->full_points;
}

TailorStepGaps *
tailor_step_gaps_new (TailorBayesItem *items, gsize n_items)
{
  TailorStepGaps *self = g_new0 (TailorStepGaps, 1);
  gsize n_steps = 0, place = 0;

  for (gsize j = 0; j < n_items; j++)
    n_steps += items[j].full_points;
  *self =
      (TailorStepGaps){ items, n_items, n_steps, g_new (double, n_steps), g_new (Gap, n_steps) };

  for (TailorBayesItem *item = items; item < items + n_items; item++)
    if (item->full_points > 1)
      {
        const double usual = log (USUAL_RANGE / item->full_points);

        item->offsets = self->offsets + place;
        for (guint k = 0; k < item->full_points; k++)
          self->gaps[place++] = (Gap){ usual, usual };
        set_offsets (self, item);
      }

  return self;
}

void
tailor_step_gaps_free (TailorStepGaps *self)
{
  g_free (self->offsets);
  g_free (self->gaps);
  g_free (self);
}

void
tailor_step_gaps_save (TailorStepGaps *self, GByteArray *snapshot)
{
  tailor_snapshot_add (snapshot, self, sizeof *self);
  tailor_snapshot_add (snapshot, self->offsets, self->n_steps * sizeof *self->offsets);
  tailor_snapshot_add (snapshot, self->gaps, self->n_steps * sizeof *self->gaps);
}

void
tailor_step_gaps_expect (TailorStepGaps *self, gsize index, const TailorItem *prior)
{
  const TailorBayesItem *item = &self->items[index];

  if (prior->model != TAILOR_ITEM_GRADED || prior->n_thresholds != item->full_points
      || item->offsets == NULL)
    return;

  for (guint k = 0; k + 1 < item->full_points; k++)
    {
      const double gap = prior->a * (prior->thresholds[k + 1] - prior->thresholds[k]);
      const double size = log (CLAMP (gap, NARROWEST, WIDEST));

      self->gaps[get_place (self, item) + k] = (Gap){ size, size };
    }
  set_offsets (self, item);
}

/* The gradient and the information of the gap that lies around category @inside, from the evidence
 * of an item's @categories. Widening it raises the steps before it and lowers those after it, in
 * such shares that their mean stays. */
static void
weigh_gap (const TailorBayesEvidence *categories,
           guint full_points,
           guint inside,
           double *gradient,
           double *information)
{
  const double rise = 1 - (double) inside / full_points;

  *gradient = *information = 0;
  for (guint k = 0; k <= full_points; k++)
    {
      const TailorBayesEvidence *category = &categories[k];
      /* How far both of the category's intercepts move, and the upper one besides. */
      const double both = k < inside ? rise : rise - 1, upper = k == inside;

      *gradient += both * category->gradient[1] + upper * category->gradient[2];
      *information += both * both * tailor_bayes_get_information (category, 1, 1)
                      + upper
                            * (2 * both * tailor_bayes_get_information (category, 1, 2)
                               + tailor_bayes_get_information (category, 2, 2));
    }
}

void
tailor_step_gaps_update (TailorStepGaps *self,
                         const TailorBayesModel *model,
                         const TailorBayesEvidence *evidence)
{
  double excess_gradient = -MEAN_PRECISION * self->excess, excess_information = MEAN_PRECISION;

  for (gsize j = 0; j < self->n_items; j++)
    {
      const TailorBayesItem *item = &self->items[j];

      for (guint k = 1; k < item->full_points; k++)
        {
          Gap *gap = &self->gaps[get_place (self, item) + k - 1];
          const double size = exp (gap->size);
          double gradient, information, step;

          weigh_gap (evidence + model->first_category[j], item->full_points, k, &gradient,
                     &information);
          gradient *= size;
          /* A category that nobody chose shows no information, but its gradient is its due. */
          information = MAX (information * size * size, 0) + MAX (-gradient, 0);
          step = (gradient - GAP_PRECISION * (gap->size - gap->expected - self->excess))
                 / (information + GAP_PRECISION);
          gap->size += CLAMP (DAMPING * step, -LONGEST_STEP, LONGEST_STEP);

          excess_gradient += GAP_PRECISION * (gap->size - gap->expected - self->excess);
          excess_information += GAP_PRECISION * information / (information + GAP_PRECISION);
        }
      if (item->offsets != NULL)
        set_offsets (self, item);
    }
  self->excess +=
      CLAMP (DAMPING * excess_gradient / excess_information, -LONGEST_STEP, LONGEST_STEP) / 2;
}
