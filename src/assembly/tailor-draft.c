#include "assembly/tailor-draft.h"

#include "core/tailor-bits.h"

/* The scan's target is lower by this share, which is more than its rounding can add. */
#define SCAN_MARGIN 5e-6
/* A correlation's level comes from a difference of nearly equal numbers, which magnifies rounding.
 */
#define CORRELATION_MARGIN 2e-4

TailorDraft *
tailor_draft_new (const TailorSearchSpace *space)
{
  const TailorAim *aim = space->task->aim;
  TailorDraft *self = g_new (TailorDraft, 1);

  *self = (TailorDraft){
    .space = space,
    .n_forms = space->task->n_forms,
    .forms = g_new0 (TailorDraftForm, space->task->n_forms),
    .holders = g_new0 (guint64, space->n_candidates + 1),
    .prices = g_new0 (double, space->n_limits + 1),
    .kernel = TAILOR_KERNEL_SELECT (tailor_scan, tailor_isa_get ()),
    .losses = tailor_vector_new0 (float, space->stride),
    .passed = g_new0 (guint64, space->stride / 64 + 1),
  };

  for (TailorDraftForm *form = self->forms; form < self->forms + self->n_forms; form++)
    {
      form->members = g_new (guint32, space->n_candidates + 1);
      if (self->n_forms > 1)
        form->columns = tailor_vector_new0 (float, space->stride * aim->n_features);
      form->closed = g_new0 (guint64, space->stride / 64 + 1);
      form->totals = g_new0 (double, space->n_limits + 1);
      memcpy (form->sums, space->origin, sizeof form->sums);
      form->lowest = tailor_aim_measure (aim, form->sums, form->levels);
      for (gsize k = 0; k < aim->n_levels; k++)
        form->weights[k] = 1;
    }

  return self;
}

void
tailor_draft_free (TailorDraft *self)
{
  for (TailorDraftForm *form = self->forms; form < self->forms + self->n_forms; form++)
    {
      g_free (form->members);
      g_aligned_free (form->columns);
      g_free (form->closed);
      g_free (form->totals);
    }
  g_free (self->forms);
  g_free (self->holders);
  g_free (self->prices);
  g_aligned_free (self->losses);
  g_free (self->passed);
  g_free (self);
}

/* A sum that is only just over its limit counts as a quarter of a unit over, or no price would be
 * high enough to mend it. */
static inline double
find_excess (const TailorSearchLimit *limit, double total)
{
  const double excess = MAX (limit->least - total, total - limit->most);

  return excess > 0 ? excess + limit->unit / 4 : 0;
}

static inline gint32
find_overlap_excess (const TailorDraft *self, gint32 shared)
{
  return MAX (shared - (gint32) self->space->task->overlap, 0);
}

static double
weigh_levels (const TailorDraft *self, const TailorDraftForm *form, const double *levels)
{
  double loss = 0;

  for (gsize k = 0; k < self->space->task->aim->n_levels; k++)
    {
      const double shortfall = MAX (self->target - levels[k], 0);

      loss += form->weights[k] * shortfall * shortfall;
    }

  return loss;
}

void
tailor_draft_reprice (TailorDraft *self)
{
  const TailorSearchSpace *space = self->space;

  self->n_broken = 0;
  self->overlap_fine = 0;
  for (gsize f = 0; f < self->n_forms; f++)
    {
      TailorDraftForm *form = &self->forms[f];

      form->loss = weigh_levels (self, form, form->levels);
      form->fine = 0;
      for (gsize l = 0; l < space->n_limits; l++)
        {
          const double excess = find_excess (&space->limits[l], form->totals[l]);

          form->fine += self->prices[l] * excess;
          self->n_broken += excess > 0;
        }
      for (gsize g = 0; g < f; g++)
        {
          const gint32 excess = find_overlap_excess (self, form->shared[g]);

          self->overlap_fine += self->prices[space->n_limits] * excess;
          self->n_broken += excess > 0;
        }
    }
}

gboolean
tailor_draft_breaks (const TailorDraft *self, gsize index)
{
  for (gsize f = 0; f < self->n_forms; f++)
    if (index < self->space->n_limits)
      {
        if (find_excess (&self->space->limits[index], self->forms[f].totals[index]) > 0)
          return TRUE;
      }
    else
      for (gsize g = 0; g < f; g++)
        if (find_overlap_excess (self, self->forms[f].shared[g]) > 0)
          return TRUE;

  return FALSE;
}

static inline const double *
get_features (const TailorDraft *self, guint32 candidate)
{
  return self->space->features + candidate * self->space->task->aim->n_features;
}

/* Describes @form with @candidate added, or for a @sign of -1 taken away. */
static void
prepare_scan (const TailorDraft *self,
              const TailorDraftForm *form,
              guint32 candidate,
              double sign,
              TailorScanForm *prepared)
{
  const TailorAim *aim = self->space->task->aim;
  const double *features = get_features (self, candidate);

  for (gsize k = 0; k < aim->n_features; k++)
    prepared->sums[k] = form->sums[k] + sign * features[k];
  for (gsize k = 0; k < aim->n_levels; k++)
    prepared->weights[k] = form->weights[k] * (1 - SCAN_MARGIN);
}

gsize
tailor_draft_scan (TailorDraft *self, const TailorMove *move, double limit)
{
  const TailorSearchSpace *space = self->space;
  const double margin =
      space->task->aim->kind == TAILOR_AIM_CORRELATION ? CORRELATION_MARGIN : SCAN_MARGIN;
  TailorScanForm taker, giver;
  TailorScan scan = {
    .aim = space->task->aim,
    .target = self->target * (1 - margin),
    .taker = &taker,
    .columns = space->columns,
    .stride = space->stride,
    .n_candidates = space->n_candidates,
  };

  prepare_scan (self, move->form, move->out, -1, &taker);
  if (move->partner != NULL)
    {
      prepare_scan (self, move->partner, move->out, 1, &giver);
      scan.giver = &giver;
      scan.columns = move->partner->columns;
      scan.n_candidates = move->partner->n_members;
    }

  self->kernel (&scan, nextafterf (limit, INFINITY), self->losses, self->passed);
  for (gsize w = 0; move->partner == NULL && w < space->stride / 64; w++)
    self->passed[w] &= ~move->form->closed[w];

  return scan.n_candidates;
}

static double
find_form_loss (const TailorDraft *self, const TailorDraftForm *form, guint32 out, guint32 in)
{
  const TailorAim *aim = self->space->task->aim;
  const double *lost = get_features (self, out), *gained = get_features (self, in);
  double sums[TAILOR_MAX_FEATURES], levels[TAILOR_MAX_LEVELS];

  for (gsize k = 0; k < aim->n_features; k++)
    sums[k] = form->sums[k] - lost[k] + gained[k];
  tailor_aim_measure (aim, sums, levels);

  return weigh_levels (self, form, levels);
}

double
tailor_draft_find_loss (const TailorDraft *self, const TailorMove *move)
{
  return find_form_loss (self, move->form, move->out, move->in)
         + (move->partner != NULL ? find_form_loss (self, move->partner, move->in, move->out) : 0);
}

static inline const TailorTerm *
get_terms (const TailorDraft *self, guint32 candidate)
{
  return self->space->terms + self->space->first_terms[candidate];
}

/* Walks both candidates' terms together, as they are in the order of the limits. */
static double
find_form_fine (const TailorDraft *self, const TailorDraftForm *form, guint32 out, guint32 in)
{
  const TailorTerm *lost = get_terms (self, out), *gained = get_terms (self, in);
  double fine = 0;
  guint32 l;

  while ((l = MIN (lost->index, gained->index)) != G_MAXUINT32)
    {
      const TailorSearchLimit *limit = &self->space->limits[l];
      double total = form->totals[l];

      if (lost->index == l)
        total -= lost++->weight;
      if (gained->index == l)
        total += gained++->weight;
      fine += self->prices[l] * (find_excess (limit, total) - find_excess (limit, form->totals[l]));
    }

  return fine;
}

/* The change in the overlap of @form with each of the @others, a set of bits. */
static gint32
find_overlap_change (const TailorDraft *self,
                     const TailorDraftForm *form,
                     guint32 out,
                     guint32 in,
                     guint64 others)
{
  const guint32 *sizes = self->space->sizes;
  gint32 change = 0;

  others &= self->holders[out] | self->holders[in];
  while (others != 0)
    {
      const guint g = tailor_bits_pop (&others);
      const gint32 shared = form->shared[g] + (self->holders[in] >> g & 1) * sizes[in]
                            - (self->holders[out] >> g & 1) * sizes[out];

      change += find_overlap_excess (self, shared) - find_overlap_excess (self, form->shared[g]);
    }

  return change;
}

static inline guint64
get_bit (const TailorDraft *self, const TailorDraftForm *form)
{
  return form != NULL ? G_GUINT64_CONSTANT (1) << (form - self->forms) : 0;
}

double
tailor_draft_find_fine (const TailorDraft *self, const TailorMove *move)
{
  const guint64 own = get_bit (self, move->form), partner = get_bit (self, move->partner);
  double fine;
  gint32 change;

  if ((self->holders[move->in] & own) != 0 || (self->holders[move->out] & partner) != 0)
    return INFINITY;

  fine = find_form_fine (self, move->form, move->out, move->in);
  change = find_overlap_change (self, move->form, move->out, move->in, ~(own | partner));
  if (move->partner != NULL)
    {
      fine += find_form_fine (self, move->partner, move->in, move->out);
      change += find_overlap_change (self, move->partner, move->in, move->out, ~(own | partner));
    }

  return fine + self->prices[self->space->n_limits] * change;
}

gboolean
tailor_draft_has_room (const TailorDraft *self, const TailorDraftForm *form, guint32 candidate)
{
  for (const TailorTerm *term = get_terms (self, candidate); term->index != G_MAXUINT32; term++)
    if (term->weight > 0
        && form->totals[term->index] + term->weight > self->space->limits[term->index].most)
      return FALSE;

  return find_overlap_change (self, form, self->space->n_candidates, candidate, G_MAXUINT64) == 0;
}

/* Lists @candidate among the members of @form, or for a @sign of -1 takes it off. */
static void
change_members (const TailorDraft *self, TailorDraftForm *form, guint32 candidate, int sign)
{
  const TailorSearchSpace *space = self->space;
  gsize place = 0;

  if (sign > 0)
    {
      place = form->n_members++;
      form->members[place] = candidate;
    }
  else
    {
      while (form->members[place] != candidate)
        place++;
      form->members[place] = form->members[--form->n_members];
    }

  for (gsize k = 0; form->columns != NULL && k < space->task->aim->n_features; k++)
    form->columns[k * space->stride + place] = get_features (self, form->members[place])[k];
}

/* Counts @candidate in, or for a @sign of -1 out, of the overlap of @form with the others. */
static void
change_overlap (TailorDraft *self, TailorDraftForm *form, guint32 candidate, int sign)
{
  const guint64 own = get_bit (self, form);

  self->holders[candidate] ^= own;
  for (guint64 others = self->holders[candidate] & ~own; others != 0;)
    {
      const guint g = tailor_bits_pop (&others);
      const gint32 before = find_overlap_excess (self, form->shared[g]);
      gint32 after;

      form->shared[g] += sign * (gint32) self->space->sizes[candidate];
      self->forms[g].shared[form - self->forms] = form->shared[g];
      after = find_overlap_excess (self, form->shared[g]);
      self->overlap_fine += self->prices[self->space->n_limits] * (after - before);
      self->n_broken += (after > 0) - (before > 0);
    }

  for (TailorDraftForm *other = self->forms; other < self->forms + self->n_forms; other++)
    if (other == form || self->space->task->overlap == 0)
      (sign > 0 ? tailor_bits_set : tailor_bits_clear) (other->closed, candidate);
}

static void
change (TailorDraft *self, TailorDraftForm *form, guint32 candidate, int sign)
{
  if (form == NULL || candidate == self->space->n_candidates)
    return;

  change_members (self, form, candidate, sign);
  change_overlap (self, form, candidate, sign);
  for (gsize k = 0; k < self->space->task->aim->n_features; k++)
    form->sums[k] += sign * get_features (self, candidate)[k];

  for (const TailorTerm *term = get_terms (self, candidate); term->index != G_MAXUINT32; term++)
    {
      const TailorSearchLimit *limit = &self->space->limits[term->index];
      const double before = find_excess (limit, form->totals[term->index]);
      double after;

      form->totals[term->index] += sign * term->weight;
      after = find_excess (limit, form->totals[term->index]);
      form->fine += self->prices[term->index] * (after - before);
      self->n_broken += (after > 0) - (before > 0);
    }
}

static void
measure (const TailorDraft *self, TailorDraftForm *form)
{
  form->lowest = tailor_aim_measure (self->space->task->aim, form->sums, form->levels);
  form->loss = weigh_levels (self, form, form->levels);
}

void
tailor_draft_move (TailorDraft *self, const TailorMove *move)
{
  change (self, move->form, move->out, -1);
  change (self, move->partner, move->in, -1);
  change (self, move->form, move->in, 1);
  change (self, move->partner, move->out, 1);
  measure (self, move->form);
  if (move->partner != NULL)
    measure (self, move->partner);
}
