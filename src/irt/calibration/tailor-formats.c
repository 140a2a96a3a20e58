#include "irt/calibration/tailor-formats.h"

#include <string.h>

#include "irt/calibration/tailor-guess-profile.h"
#include "irt/calibration/tailor-item-step.h"

#define POINTS TAILOR_PROFILE_POINTS
#define N_FORMATS TAILOR_N_FORMATS
/* The spread of guessing among items of one format. */
#define FORMAT_SPREAD 0.025
#define N_ROUNDS 4
/* The log odds that each of two tests has one format throughout. They are high because an easy item
 * fits any format, and a chain would give some of them the other test's. */
#define ODDS_OF_WHOLE_KINDS 4.0

typedef double Evidence[N_FORMATS];

/* A Markov chain over the items. Each keeps the format of the one before with the chance @stay, and
 * else draws its own by @shares. */
typedef struct
{
  double stay;
  double shares[N_FORMATS];
} Chain;

/* Fills @weights with a normal prior on the profile's points. What lies below 0 counts as 0. */
static void
spread_prior (double centre, double spread, double *weights)
{
  double below = 0;

  for (int g = 0; g < POINTS; g++)
    {
      const double edge = (g + 0.5) * TAILOR_PROFILE_STEP;
      const double share = g + 1 < POINTS ? erfc ((centre - edge) / (spread * G_SQRT2)) / 2 : 1;

      weights[g] = share - below;
      below = share;
    }
}

static double
weigh (const TailorGuessProfile *profile, const double *weights)
{
  double sum = 0;

  for (int g = 0; g < POINTS; g++)
    sum += weights[g] * profile->evidence[g];

  return sum;
}

/* The log-evidence of the best single normal prior. No item adds more than 0, so a sum is given up
 * once it is below the best. */
static double
rate_single_prior (const TailorGuessProfile *profiles, gsize n_items)
{
  static const double spreads[] = { 0.015, 0.04, 0.06, 0.1 };
  double best = -INFINITY;

  for (int centre = 0; centre <= 55; centre += centre < 30 ? 2 : 5)
    for (gsize s = 0; s < G_N_ELEMENTS (spreads); s++)
      {
        double weights[POINTS], sum = 0;

        spread_prior (centre / 100.0, spreads[s], weights);
        for (gsize j = 0; j < n_items && sum > best; j++)
          sum += log (weigh (&profiles[j], weights));
        best = fmax (best, sum);
      }

  return best;
}

/* The forward and backward passes of a hidden Markov model. Fills @formats with the posteriors, and
 * returns the log-evidence. */
static double
run_chain (const Chain *chain, Evidence *evidence, gsize n_items, TailorFormatShares *formats)
{
  double later[N_FORMATS] = { 1, 1, 1 }; /* The evidence of the items after one, by its format. */
  double log_evidence = 0;

  for (gsize j = 0; j < n_items; j++)
    {
      double total = 0;

      for (int f = 0; f < N_FORMATS; f++)
        {
          const double kept = j > 0 ? formats[j - 1].shares[f] : chain->shares[f];

          formats[j].shares[f] =
              evidence[j][f] * (chain->stay * kept + (1 - chain->stay) * chain->shares[f]);
          total += formats[j].shares[f];
        }
      for (int f = 0; f < N_FORMATS; f++)
        formats[j].shares[f] /= total;
      log_evidence += log (total);
    }

  for (gsize j = n_items; j-- > 0;)
    {
      double total = 0, drawn = 0;

      for (int f = 0; f < N_FORMATS; f++)
        {
          total += formats[j].shares[f] * later[f];
          drawn += chain->shares[f] * evidence[j][f] * later[f];
        }
      for (int f = 0; f < N_FORMATS; f++)
        {
          formats[j].shares[f] *= later[f] / total;
          later[f] = chain->stay * evidence[j][f] * later[f] / drawn + 1 - chain->stay;
        }
    }

  return log_evidence;
}

/* Learns the formats' shares by the EM algorithm. Otherwise as run_chain(). */
static double
fit_chain (double stay, Evidence *evidence, gsize n_items, TailorFormatShares *formats)
{
  Chain chain = { stay, { 1.0 / N_FORMATS, 1.0 / N_FORMATS, 1.0 / N_FORMATS } };

  for (int round = 1; round < N_ROUNDS; round++)
    {
      run_chain (&chain, evidence, n_items, formats);
      for (int f = 0; f < N_FORMATS; f++)
        {
          chain.shares[f] = 0.5 / (n_items + 0.5 * N_FORMATS);
          for (gsize j = 0; j < n_items; j++)
            chain.shares[f] += formats[j].shares[f] / (n_items + 0.5 * N_FORMATS);
        }
    }

  return run_chain (&chain, evidence, n_items, formats);
}

static TailorItemFormat
find_likeliest (const TailorFormatShares *formats)
{
  TailorItemFormat best = 0;

  for (TailorItemFormat f = 1; f < N_FORMATS; f++)
    best = formats->shares[f] > formats->shares[best] ? f : best;

  return best;
}

/* Gives all the items of a kind the same format. The items are in @order. Otherwise as run_chain(),
 * but it returns minus infinity unless the kinds' likeliest formats differ. */
static double
fit_whole_kinds (const TailorState *state,
                 const guint32 *order,
                 gsize n_items,
                 Evidence *evidence,
                 TailorFormatShares *formats)
{
  const Chain chain = { 1, { 1.0 / N_FORMATS, 1.0 / N_FORMATS, 1.0 / N_FORMATS } };
  double log_evidence = ODDS_OF_WHOLE_KINDS;
  gboolean differ = FALSE;

  for (gsize first = 0, end = 0; first < n_items; first = end)
    {
      Evidence logs = { 0 };
      Evidence together;
      double peak = -INFINITY;

      for (; end < n_items && state->kinds[order[end]] == state->kinds[order[first]]; end++)
        for (int f = 0; f < N_FORMATS; f++)
          logs[f] += log (evidence[end][f]);
      for (int f = 0; f < N_FORMATS; f++)
        peak = fmax (peak, logs[f]);
      for (int f = 0; f < N_FORMATS; f++)
        together[f] = exp (logs[f] - peak);

      log_evidence += peak + run_chain (&chain, &together, 1, &formats[first]);
      for (gsize k = first + 1; k < end; k++)
        formats[k] = formats[first];
      differ |= find_likeliest (&formats[first]) != find_likeliest (&formats[0]);
    }

  return differ ? log_evidence : -INFINITY;
}

/* Fills @formats by the best of one format for each kind and a few chains, from no sections to long
 * ones. Returns its log-evidence. The items are in @order. */
static double
rate_mixture (const TailorState *state,
              const guint32 *order,
              gsize n_items,
              const TailorGuessProfile *profiles,
              TailorFormatShares *formats)
{
  static const double stays[] = { 0, 0.8, 0.95 };
  g_autofree Evidence *evidence = g_new (Evidence, n_items);
  g_autofree TailorFormatShares *tried = g_new (TailorFormatShares, n_items);
  double best;

  for (int f = 0; f < N_FORMATS; f++)
    {
      const TailorBelief centre = tailor_format_get_belief (f);
      double weights[POINTS];

      spread_prior (centre.mean, f == TAILOR_FORMAT_OPEN ? 0.015 : hypot (centre.sd, FORMAT_SPREAD),
                    weights);
      for (gsize j = 0; j < n_items; j++)
        evidence[j][f] = weigh (&profiles[j], weights);
    }

  best = fit_whole_kinds (state, order, n_items, evidence, formats);
  for (gsize s = 0; s < G_N_ELEMENTS (stays); s++)
    {
      const double log_evidence = fit_chain (stays[s], evidence, n_items, tried);

      if (!(log_evidence <= best))
        {
          best = log_evidence;
          memcpy (formats, tried, n_items * sizeof *formats);
        }
    }

  return best;
}

/* Whether at least one item is expected outside the commonest format. */
static gboolean
is_mixed (const TailorFormatShares *formats, gsize n_items)
{
  for (int f = 0; f < N_FORMATS; f++)
    {
      double n_others = 0;

      for (gsize j = 0; j < n_items; j++)
        n_others += 1 - formats[j].shares[f];
      if (n_others < 1)
        return FALSE;
    }

  return TRUE;
}

/* Fills @order with the items whose guessing is estimated: by kind, and within a kind in their own
 * order. Returns their number. */
static gsize
order_by_kind (const TailorState *state, guint32 *order)
{
  gsize n = 0;

  for (int kind = 1; kind >= -1; kind--)
    for (gsize j = 0; j < state->n_items; j++)
      if (state->kinds[j] == kind && tailor_state_has_free_asymptotes (state, j))
        order[n++] = j;

  return n;
}

TailorState *
tailor_formats_find (const TailorState *state,
                     const TailorExpectation *expectation,
                     double *log_factor)
{
  g_autofree guint32 *order = g_new0 (guint32, state->n_items);
  const gsize n_items = order_by_kind (state, order);
  g_autofree TailorGuessProfile *profiles = g_new (TailorGuessProfile, n_items);
  g_autofree TailorFormatShares *formats = g_new (TailorFormatShares, n_items);
  TailorState *mixed;

  if (n_items < 2)
    return NULL;

  for (gsize k = 0; k < n_items; k++)
    {
      if (tailor_context_is_cancelled (expectation->context))
        return NULL;
      tailor_guess_profile_find (&profiles[k], state, expectation, order[k]);
    }
  *log_factor = rate_mixture (state, order, n_items, profiles, formats);
  if (!is_mixed (formats, n_items))
    return NULL;
  *log_factor -= rate_single_prior (profiles, n_items);
  if (!(*log_factor > 0))
    return NULL;

  mixed = tailor_state_copy (state);
  g_free (mixed->formats);
  mixed->formats = g_new0 (TailorFormatShares, state->n_items);
  mixed->shared->contrasts[TAILOR_GUESS] = 0;
  mixed->shared->log_spreads[TAILOR_GUESS] = log (FORMAT_SPREAD);
  for (int f = 0; f < N_FORMATS; f++)
    mixed->shared->guess_centres[f] = tailor_format_get_belief (f).mean;
  for (gsize k = 0; k < n_items; k++)
    {
      const gsize j = order[k];
      int point;

      mixed->formats[j] = formats[k];
      point = lround (tailor_item_prior_get (mixed, j).centres[TAILOR_GUESS] / TAILOR_PROFILE_STEP);
      memcpy (mixed->items[j], profiles[k].terms[point], sizeof mixed->items[j]);
    }

  return mixed;
}

TailorItemFormat
tailor_formats_get_likeliest (const TailorState *state, gsize item)
{
  return find_likeliest (&state->formats[item]);
}
