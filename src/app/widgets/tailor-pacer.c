#include "app/widgets/tailor-pacer.h"

/* A little more than a frame. */
#define INTERVAL_MS 18

typedef struct
{
  GtkWidget *widget; /* (nullable) (weak) */
  TailorPacedFunc func;
} Step;

static GQueue steps = G_QUEUE_INIT;
static guint timer;

static void schedule (void);

static gboolean
step_cb (gpointer unused)
{
  gboolean has_built = FALSE;

  while (!has_built && !g_queue_is_empty (&steps))
    {
      g_autofree Step *step = g_queue_pop_head (&steps);
      GtkWidget *widget = step->widget;

      g_clear_weak_pointer (&step->widget);
      has_built = widget != NULL && gtk_widget_get_mapped (widget);
      if (has_built)
        step->func (widget);
    }
  timer = 0;
  schedule ();

  return G_SOURCE_REMOVE;
}

/* At this priority, a frame that is due comes first. */
static void
schedule (void)
{
  if (timer == 0 && !g_queue_is_empty (&steps))
    timer = g_timeout_add_full (GDK_PRIORITY_REDRAW + 1, INTERVAL_MS, step_cb, NULL, NULL);
}

void
tailor_pacer_add (GtkWidget *widget, TailorPacedFunc func)
{
  Step *step;

  for (const GList *link = steps.head; link != NULL; link = link->next)
    if (((const Step *) link->data)->widget == widget && ((const Step *) link->data)->func == func)
      return;

  step = g_new0 (Step, 1);
  g_set_weak_pointer (&step->widget, widget);
  step->func = func;
  g_queue_push_tail (&steps, step);
  schedule ();
}

gboolean
tailor_pacer_is_busy (void)
{
  return timer != 0;
}
