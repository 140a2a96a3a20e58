#include "tailoring/calibrated/tailor-beliefs.h"

/* Beliefs are kept from one answer to the next if they have at most so many abilities, or all fit
 * into so many bytes. Others are put together from their sites. */
#define FEW_ABILITIES 16
#define MOST_BYTES (1 << 28)
#define FIRST_ROOM 20

/* In floats. */
static gsize
get_size (gsize n_abilities)
{
  return (n_abilities + 1) * (n_abilities + tailor_sites_get_padding (n_abilities));
}

void
tailor_beliefs_reserve (TailorBeliefs *self, gsize n_persons, gsize n_abilities)
{
  const gsize size = get_size (n_abilities);
  const gboolean fits =
      n_abilities <= FEW_ABILITIES || n_persons * size * sizeof (float) <= MOST_BYTES;

  if (self->sites == NULL)
    {
      self->n_persons = n_persons;
      self->sites = g_new0 (TailorSite *, n_persons);
      self->rooms = g_new0 (guint32, n_persons);
    }
  if (fits && size > self->kept_size)
    {
      g_aligned_free (self->kept);
      self->kept = g_aligned_alloc (n_persons, size * sizeof (float), 64);
      self->kept_size = size;
    }
}

void
tailor_beliefs_clear (TailorBeliefs *self)
{
  for (gsize i = 0; i < self->n_persons; i++)
    g_free (self->sites[i]);
  g_free (self->sites);
  g_free (self->rooms);
  g_aligned_free (self->kept);
}

static TailorPersonSites
get_sites (const TailorBeliefs *self,
           const TailorFold *fold,
           gsize person,
           gsize n_answers,
           float *values)
{
  const gsize n = fold->n_abilities, padding = tailor_sites_get_padding (n);

  return (TailorPersonSites){ &fold->site_bank, self->sites[person], n_answers,
                              .belief = { n, values, values + n + padding, padding } };
}

static gboolean
is_kept (const TailorBeliefs *self, const TailorFold *fold)
{
  return get_size (fold->n_abilities) <= self->kept_size;
}

TailorBelief
tailor_beliefs_get (const TailorBeliefs *self,
                    const TailorFold *fold,
                    gsize person,
                    gsize n_answers,
                    TailorBeliefRoom *room)
{
  TailorPersonSites sites;

  if (is_kept (self, fold) && n_answers > 0)
    return get_sites (self, fold, person, n_answers, self->kept + person * self->kept_size).belief;

  sites = get_sites (self, fold, person, n_answers, room->values);
  TAILOR_KERNEL_SELECT (tailor_infer_belief, tailor_isa_get ()) (&sites);

  return sites.belief;
}

/* The first sites were fitted to a vague belief, so all are fitted anew as the answers grow by
 * about a quarter: after 2 to 8 of them, then after 10, 12, 14, 16, 20, 24, and so on. */
static gboolean
is_time_to_refit (gsize n_answers)
{
  return n_answers < 8 || n_answers % (1u << (g_bit_storage (n_answers) - 3)) == 0;
}

/* Adds the site of @answer, and returns what is to be fitted. */
static TailorPersonSites
add_site (TailorBeliefs *self, const TailorBeliefAnswer *answer, TailorBeliefRoom *room)
{
  const gsize person = answer->person, n = answer->n_answers;
  TailorPersonSites sites;

  if (n > self->rooms[person])
    {
      self->rooms[person] = MAX (2 * self->rooms[person], FIRST_ROOM);
      self->sites[person] = g_renew (TailorSite, self->sites[person], self->rooms[person]);
    }
  self->sites[person][n - 1] = answer->site;

  sites = get_sites (self, answer->fold, person, n, room->values);
  sites.n_fitted = is_time_to_refit (n) ? n : 1;
  sites.belief = tailor_beliefs_get (self, answer->fold, person, n, room);
  if (n == 1)
    tailor_belief_reset (&sites.belief);

  return sites;
}

/* There is one room, so a belief that is not kept ends its batch. */
void
tailor_beliefs_update (TailorBeliefs *self,
                       const TailorBeliefAnswer *answers,
                       gsize n,
                       TailorStanding *standings)
{
  TailorPersonSites batch[TAILOR_SITES_BATCH];
  TailorBeliefRoom room;
  gsize first = 0;

  for (gsize k = 0; k < n; k++)
    {
      batch[k - first] = add_site (self, &answers[k], &room);
      if (k + 1 < n && k + 1 - first < TAILOR_SITES_BATCH && is_kept (self, answers[k].fold))
        continue;

      TAILOR_KERNEL_SELECT (tailor_fit_sites, tailor_isa_get ()) (batch, k + 1 - first);
      for (const TailorPersonSites *done = batch; first <= k; first++, done++)
        standings[first] =
            tailor_whole_score_find_standing (answers[first].fold->whole, &done->belief);
    }
}
