/* The method `bayes`: tailoring with no calibration sample. It stands for one of two methods,
 * depending on whether the answers are taken to be errorless. */

#include "tailoring/bayes/tailor-bayes.h"

#include <glib/gi18n.h>

static const TailorSettingSpec specs[] = {
  { "errorless", TAILOR_SETTING_FLAG, N_ ("Errorless answers"),
    N_ ("Trust every answer, imply by transitivity, and go on until every pair is settled"),
    "false", .when = "method=bayes" },
  { NULL },
};

static const TailorSettingGroup group = { N_ ("Bayesian"), specs };

static const TailorMethodClass *
variant (const TailorSettings *settings)
{
  return tailor_settings_get_flag (settings, "errorless") ? &tailor_errorless_method
                                                          : &tailor_noisy_method;
}

static TailorMethodTraits
bayes_traits (const TailorSettings *settings)
{
  return variant (settings) == &tailor_noisy_method
             ? TAILOR_METHOD_ESTIMATES_ABILITY | TAILOR_METHOD_LEARNS_BANK
             : 0;
}

static TailorMethod *
bayes_create (const TailorSettings *settings,
              gsize n_persons,
              gsize n_items,
              guint n_threads,
              GError **error)
{
  TailorMethod *self = variant (settings)->create (settings, n_persons, n_items, n_threads, error);

  ((TailorBayesMethod *) self)->variant = variant (settings);

  return self;
}

static void
bayes_destroy (TailorMethod *self)
{
  ((TailorBayesMethod *) self)->variant->destroy (self);
}

static void
bayes_start (TailorMethod *self, const TailorSitting *sitting)
{
  ((TailorBayesMethod *) self)->variant->start (self, sitting);
}

static void
bayes_play (TailorMethod *self, TailorDesk *desk)
{
  ((TailorBayesMethod *) self)->variant->play (self, desk);
}

static guint64
bayes_count_filled (TailorMethod *self)
{
  return ((TailorBayesMethod *) self)->variant->count_filled (self);
}

static void
bayes_observe (TailorMethod *self, TailorStanding *standing)
{
  ((TailorBayesMethod *) self)->variant->observe (self, standing);
}

static void
bayes_finish (TailorMethod *self, TailorEstimates *estimates)
{
  ((TailorBayesMethod *) self)->variant->finish (self, estimates);
}

/* Errorless sorting gains nothing from wide registers, and has more rounds with more items. */
static double
bayes_estimate_seconds (const TailorSettings *settings, gsize n_persons, gsize n_items)
{
  return variant (settings) == &tailor_noisy_method
             ? tailor_method_estimate_adaptive (settings, n_persons, n_items, 1)
             : 7e-8 * (n_persons + n_items) * n_items;
}

static gsize
bayes_memo_size (const TailorSettings *settings, gsize n_persons, gsize n_items)
{
  const TailorMethodClass *klass = variant (settings);

  return klass->memo_size != NULL ? klass->memo_size (settings, n_persons, n_items) : 0;
}

static void
bayes_relate (const TailorSettings *settings,
              const TailorAnswers *seen,
              const TailorStanding *standing,
              TailorAnswers *relations,
              TailorContext *context)
{
  variant (settings)->relate (settings, seen, standing, relations, context);
}

const TailorMethodClass tailor_bayes_method = {
  .name = "bayes",
  .settings = &group,
  .traits = bayes_traits,
  .create = bayes_create,
  .destroy = bayes_destroy,
  .start = bayes_start,
  .play = bayes_play,
  .count_filled = bayes_count_filled,
  .observe = bayes_observe,
  .finish = bayes_finish,
  .estimate_seconds = bayes_estimate_seconds,
  .memo_size = bayes_memo_size,
  .relate = bayes_relate,
};
