#include "app/model/tailor-refresher.h"

/* Reference counted, because abandoned work still calls back. */
struct _TailorRefresher
{
  const TailorRefresherClass *klass;
  gpointer owner;
  TailorWorker *worker; /* (nullable): that of the work in progress. */
  gboolean outdated;
};

TailorRefresher *
tailor_refresher_new (const TailorRefresherClass *klass, gpointer owner)
{
  TailorRefresher *self = g_rc_box_new0 (TailorRefresher);

  self->klass = klass;
  self->owner = owner;

  return self;
}

void
tailor_refresher_free (TailorRefresher *self)
{
  tailor_refresher_abandon (self);
  self->outdated = FALSE;
  g_rc_box_release (self);
}

static void
done_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  TailorRefresher *self = user_data;

  if (TAILOR_WORKER (source) == self->worker)
    {
      g_autoptr (GError) error = NULL;
      gpointer output = tailor_worker_run_finish (self->worker, result, &error);

      g_clear_object (&self->worker);
      if (output != NULL)
        self->klass->deliver (self->owner, output);
      else if (self->klass->fail != NULL)
        self->klass->fail (self->owner, error);
      tailor_refresher_resume (self);
    }

  g_rc_box_release (self);
}

void
tailor_refresher_outdate (TailorRefresher *self)
{
  self->outdated = TRUE;
}

void
tailor_refresher_resume (TailorRefresher *self)
{
  gpointer input;

  if (!self->outdated || self->worker != NULL)
    return;

  input = self->klass->prepare (self->owner);
  if (input == NULL)
    return;

  self->outdated = FALSE;
  self->worker = tailor_worker_new ();
  tailor_worker_run_async (self->worker, &self->klass->work, input, done_cb,
                           g_rc_box_acquire (self));
}

void
tailor_refresher_request (TailorRefresher *self)
{
  tailor_refresher_outdate (self);
  tailor_refresher_resume (self);
}

void
tailor_refresher_abandon (TailorRefresher *self)
{
  if (self->worker == NULL)
    return;

  tailor_worker_abandon (self->worker);
  g_clear_object (&self->worker);
  self->outdated = TRUE;
}

gboolean
tailor_refresher_is_busy (const TailorRefresher *self)
{
  return self->worker != NULL;
}

gboolean
tailor_refresher_is_outdated (const TailorRefresher *self)
{
  return self->outdated;
}
