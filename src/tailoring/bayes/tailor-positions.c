#include "tailoring/bayes/tailor-positions.h"

#include <math.h>
#include <string.h>

#define TIE_BREAK 1e-4
/* No position is taken to be surer than this, and no answer a greater surprise, in deviations. */
#define LEAST_VARIANCE 1e-12
#define GREATEST_SURPRISE 6.0
/* A person with more sites than this is revised only every so many calls. */
#define SITES_PER_REVISION 12
/* The sites that there is room for at first, for each element. */
#define USUAL_SITES 4

/* A normal factor, as its precision and its precision times its mean. */
typedef struct
{
  double precision;
  double shift;
} Factor;

/* An answer that no others imply, and what it contributes to the two positions. */
typedef struct
{
  Factor on_person;
  Factor on_item;
  guint32 next; /* The person's next site, or the next free one; 0 for none. */
  guint16 item;
  gint16 answer;
} Site;

struct _TailorPositions
{
  gsize n_persons;
  gsize n_items;
  TailorClosure *closure;
  TailorPosition *positions;
  Factor *products; /* For each element, its prior times all its sites. */
  GArray *sites;    /* The first is unused. */
  guint32 *first_sites;
  guint32 first_free;
  guint16 *debts; /* By person: the sites last weighed, less SITES_PER_REVISION a call since. */
};

TailorPositions *
tailor_positions_new (gsize n_persons, gsize n_items)
{
  TailorPositions *self = g_new0 (TailorPositions, 1);

  self->n_persons = n_persons;
  self->n_items = n_items;
  self->closure = tailor_closure_new (n_items);
  self->positions = g_new (TailorPosition, n_persons + n_items);
  self->products = g_new (Factor, n_persons + n_items);
  self->sites = g_array_sized_new (FALSE, TRUE, sizeof (Site), USUAL_SITES * (n_persons + n_items));
  self->first_sites = g_new (guint32, n_persons);
  self->debts = g_new (guint16, n_persons);

  return self;
}

void
tailor_positions_free (TailorPositions *self)
{
  tailor_closure_free (self->closure);
  g_free (self->positions);
  g_free (self->products);
  g_array_unref (self->sites);
  g_free (self->first_sites);
  g_free (self->debts);
  g_free (self);
}

/* The array of sites may double. */
gsize
tailor_positions_estimate_bytes (gsize n_persons, gsize n_items)
{
  const gsize per_element = sizeof (TailorPosition) + sizeof (Factor)
                            + 2 * USUAL_SITES * sizeof (Site) + sizeof (guint32) + sizeof (guint16);

  return (n_persons + n_items) * per_element
         + 2 * n_items * tailor_bits_words (n_items) * sizeof (guint64);
}

void
tailor_positions_reset (TailorPositions *self, TailorRandom *random)
{
  tailor_closure_reset (self->closure);
  g_array_set_size (self->sites, 1);
  memset (self->first_sites, 0, self->n_persons * sizeof (guint32));
  memset (self->debts, 0, self->n_persons * sizeof (guint16));
  self->first_free = 0;
  for (gsize e = 0; e < self->n_persons + self->n_items; e++)
    {
      const double mean = TIE_BREAK * (tailor_random_uniform (random) - 0.5);

      self->positions[e] = (TailorPosition){ mean, 1 };
      self->products[e] = (Factor){ 1, mean };
    }
}

const TailorPosition *
tailor_positions_get (const TailorPositions *self)
{
  return self->positions;
}

static Site *
get_site (const TailorPositions *self, guint32 index)
{
  return &g_array_index (self->sites, Site, index);
}

/* The position of @element without @factor. */
static TailorPosition
cavity (const TailorPositions *self, gsize element, const Factor *factor)
{
  const double variance = 1 / MAX (self->products[element].precision - factor->precision, 1);

  return (TailorPosition){ (self->products[element].shift - factor->shift) * variance, variance };
}

/* Changes @factor so that @element comes to lie at @to. */
static void
move (TailorPositions *self, gsize element, Factor *factor, TailorPosition to)
{
  Factor *product = &self->products[element];
  const double variance = MAX (to.variance, LEAST_VARIANCE);
  const double precision = 1 / variance;

  factor->precision += precision - product->precision;
  factor->shift += to.mean * precision - product->shift;
  *product = (Factor){ precision, to.mean * precision };
  self->positions[element] = (TailorPosition){ to.mean, variance };
}

/* Matches the moments of the two cavities, cut to where the winner lies above the loser. */
static void
weigh (TailorPositions *self, gsize person, Site *site)
{
  const gsize item = self->n_persons + site->item;
  const TailorPosition p = cavity (self, person, &site->on_person);
  const TailorPosition q = cavity (self, item, &site->on_item);
  const double scale = 1 / sqrt (p.variance + q.variance);
  const double lead = site->answer * (p.mean - q.mean) * scale;
  const float z = CLAMP (lead, -GREATEST_SURPRISE, GREATEST_SURPRISE);
  const double hazard = M_2_SQRTPI * M_SQRT1_2 * expf (-z * z / 2) / erfcf (-z * (float) M_SQRT1_2);
  const double push = site->answer * (hazard + MAX (-GREATEST_SURPRISE - lead, 0)) * scale;
  const double shrink = hazard * (hazard + z) * scale * scale;

  move (self, person, &site->on_person,
        (TailorPosition){ p.mean + p.variance * push, p.variance * (1 - p.variance * shrink) });
  move (self, item, &site->on_item,
        (TailorPosition){ q.mean - q.variance * push, q.variance * (1 - q.variance * shrink) });
}

static void
withdraw (TailorPositions *self, gsize element, Factor *factor)
{
  move (self, element, factor, cavity (self, element, factor));
}

static void
imply (const TailorPositions *self, gsize person, TailorKnown *known)
{
  tailor_known_clear (known, self->closure->stride);
  for (guint32 s = self->first_sites[person]; s != 0; s = get_site (self, s)->next)
    tailor_closure_imply (self->closure, get_site (self, s)->item, get_site (self, s)->answer,
                          known);
}

void
tailor_positions_recall (const TailorPositions *self, gsize person, TailorKnown *known)
{
  imply (self, person, known);
  for (guint32 s = self->first_sites[person]; s != 0; s = get_site (self, s)->next)
    tailor_bits_set (tailor_known_row (known, get_site (self, s)->answer),
                     get_site (self, s)->item);
}

void
tailor_positions_add (TailorPositions *self,
                      gsize person,
                      gsize item,
                      TailorAnswer answer,
                      const TailorKnown *known)
{
  guint32 index = self->first_free;

  if (index != 0)
    self->first_free = get_site (self, index)->next;
  else
    g_array_set_size (self->sites, (index = self->sites->len) + 1);

  *get_site (self, index) =
      (Site){ .next = self->first_sites[person], .item = item, .answer = answer };
  self->first_sites[person] = index;
  tailor_closure_add (self->closure, item, answer, known);
  weigh (self, person, get_site (self, index));
}

/* An answer that others imply says nothing new, and would be counted twice. */
static void
drop_implied_sites (TailorPositions *self, gsize person)
{
  TailorKnown implied;

  imply (self, person, &implied);
  for (guint32 *link = &self->first_sites[person]; *link != 0;)
    {
      const guint32 index = *link;
      Site *site = get_site (self, index);

      if (!tailor_bits_get (tailor_known_row (&implied, site->answer), site->item))
        {
          link = &site->next;
          continue;
        }

      withdraw (self, person, &site->on_person);
      withdraw (self, self->n_persons + site->item, &site->on_item);
      *link = site->next;
      site->next = self->first_free;
      self->first_free = index;
    }
}

void
tailor_positions_revise (TailorPositions *self, gsize person)
{
  if (self->debts[person] > SITES_PER_REVISION)
    {
      self->debts[person] -= SITES_PER_REVISION;
      return;
    }

  drop_implied_sites (self, person);
  self->debts[person] = 0;
  for (guint32 s = self->first_sites[person]; s != 0; s = get_site (self, s)->next)
    {
      weigh (self, person, get_site (self, s));
      self->debts[person]++;
    }
}

gssize
tailor_positions_get_net (const TailorPositions *self, gsize item)
{
  const gsize stride = self->closure->stride;

  return (gssize) tailor_bits_count (self->closure->under + item * stride, stride)
         - (gssize) tailor_bits_count (self->closure->over + item * stride, stride);
}
